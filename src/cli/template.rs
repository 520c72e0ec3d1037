use flowfield::prelude::*;

params! {
    pub struct Params {
        /// Smaller values give wider swirls.
        scale: f32 = 0.004, 0.0005..=0.05, log;
        /// How quickly the field itself changes.
        drift: Drift = 0.002, 0.0..=0.05;
        /// How much of a trail disappears each step.
        fade: f32 = 0.05, 0.0..=1.0;
    }
}

struct Wind(Particles);

impl Sketch for Wind {
    const NAME: &str = "wind";
    type Params = Params;

    fn new(cx: &Context, _: &Params) -> Self {
        Wind(Particles::scatter(cx, 1200).lifetime(90))
    }
    fn update(&mut self, cx: &Context, p: &Params) {
        let field = AngleField::new(cx.noise().falloff(0.25));
        self.0.advance(cx, &cx.guided(field.scale(p.scale).drift(p.drift)));
    }
    fn draw(&self, _: &Context, p: &Params, canvas: &mut Canvas) {
        canvas.fade(p.fade);
        canvas.trails(&self.0, Stroke::new(1.2, WHITE).opacity(0.4));
    }
    fn memory(p: &Params) -> Memory {
        Memory::trails(90, p.fade)
    }
}

fn main() -> ExitCode {
    App::new().sketch::<Wind>().run()
}
