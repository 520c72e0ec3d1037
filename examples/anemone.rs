//! Tendrils in space, with depth of field. For motion blur, add `--loop 4 --shutter 180`.

use flowfield::prelude::*;

params! {
    pub struct Params { aperture: f32 = 20.0, 0.0..=60.0; palette: Palette = "ember"; }
}

struct Anemone;

impl Sketch for Anemone {
    const NAME: &str = "anemone";
    type Params = Params;

    fn new(_: &Context, _: &Params) -> Self {
        Self
    }
    fn draw(&self, cx: &Context, p: &Params, canvas: &mut Canvas) {
        let roots: Vec<_> = (0..400).map(|key| cx.random(key).on_sphere() * 0.2).collect();
        let curl = Curl3::new(cx.noise().octaves(1)).scale(2.0);
        let lines = curl.trace_steered(&roots, 48, |at, flow| flow * 0.8 + at.normalize());
        let camera = Camera::orbit(3.2, cx.phase_or(12.0)).focus(2.9).aperture(p.aperture);
        canvas.camera(&camera.fog(2.8..5.5), |c| {
            for line in &lines {
                c.path(line, Stroke::new(3.0, &p.palette).taper(0.1, 0.7));
                c.dot(line[48], 1.8, WHITE);
            }
        });
    }
    fn memory(_: &Params) -> Memory {
        Memory::NONE
    }
}

fn main() -> ExitCode {
    App::new().sketch::<Anemone>().run()
}
