//! A glowing loop under a title: a backdrop, two layers of trails, and type on the overlay.
//!
//! `cargo run --example title -- render examples/title.toml -o title.mp4`

use flowfield::prelude::*;

params! {
    pub struct Params {
        /// The large words.
        title: String = "SLOW CURRENTS";
        /// The small ones under them.
        caption: String = "a study in curl noise";
        /// A TTF or OTF file.
        font: Font = None;
        /// How quickly the eddies change.
        drift: Drift = 0.001, 0.0..=0.05;
        /// The colours of the trails.
        palette: Palette = "#1238c8, #0aa6e0, #40f0c8, #ff9a50";
    }
}

struct Title([Particles; 2]);

impl Sketch for Title {
    const NAME: &str = "title";
    const CANVAS: [u32; 2] = [960, 540];
    type Params = Params;

    fn new(cx: &Context, _: &Params) -> Self {
        Self([9000, 110].map(|count| Particles::scatter(cx, count).key(count.into()).lifetime(120)))
    }

    fn update(&mut self, cx: &Context, p: &Params) {
        let eddies = CurlField::new(cx.noise().octaves(2).drift(p.drift)).scale(0.003);
        let field = eddies.plus(|_| Point::new(0.8, 0.0));
        self.0.iter_mut().for_each(|particles| particles.advance(cx, &field));
    }

    fn draw(&self, cx: &Context, p: &Params, canvas: &mut Canvas) {
        let ([threads, sparks], middle) = (&self.0, cx.center());
        let deep = Palette::new([0x071a33, 0x02030a].map(Color::hex));
        canvas.backdrop(|c| c.rect(Point::ZERO, cx.size(), Fill::radial(middle, middle.x, &deep)));
        canvas.fade(0.03);
        canvas.trails(threads, Stroke::new(0.6, &p.palette).opacity(0.1).blend(Blend::Add));
        canvas.layer("sparks", |c| {
            c.blend(Blend::Add);
            c.fade(0.12);
            c.trails(sparks, Stroke::new(1.0, Color::from([2.4, 1.0, 0.3, 1.0])));
        });
        canvas.overlay(|c| {
            let text = |words: &str| Text::new(words).font(&p.font).align(Align::Center);
            c.write(&text(&p.title).size(56.0).tracking(0.22), middle, Color::hex(0xc8d4dc));
            let below = middle + Point::new(0.0, 44.0);
            c.write(&text(&p.caption).size(17.0).tracking(0.3), below, WHITE);
        });
    }

    fn memory(_: &Params) -> Memory {
        Memory::trails(120, 0.03)
    }
}

fn main() -> ExitCode {
    App::new().sketch::<Title>().run()
}
