//! A swatch of each brush, for `docs/brushes.md`.
//!
//! `cargo run --example swatches -- --set brush=charcoal`

use flowfield::prelude::*;

params! {
    pub struct Params {
        /// What draws.
        brush: Medium = Medium::Watercolor;
        /// The roughness of the paper.
        tooth: f32 = 0.5, 0.0..=1.0;
        /// The width of the broadest stroke, in canvas units.
        width: f32 = 26.0, 1.0..=60.0, log;
        /// The colour of most marks.
        ink: Color = "#24508f";
        /// The colour of those that cross them.
        accent: Color = "#e8a823";
    }
}

struct Swatches;

impl Sketch for Swatches {
    const NAME: &str = "swatches";
    const CANVAS: [u32; 2] = [480, 240];
    type Params = Params;

    fn new(_: &Context, _: &Params) -> Self {
        Self
    }

    fn draw(&self, _: &Context, p: &Params, canvas: &mut Canvas) {
        let brush = |share: f32, color| Brush::new(p.brush, Stroke::new(share * p.width, color));
        let curve =
            |at: &dyn Fn(f32) -> Point| Vec::from_iter((0..=200).map(|i| at(i as f32 / 200.0)));
        let wave =
            |y: f32| curve(&|t| Point::new(30.0 + 250.0 * t, y - 10.0 * Point::from_turns(t).y));
        canvas.background(Color::hex(0xf7f3ea));
        canvas.tooth(p.tooth);
        canvas.brush(&wave(42.0), brush(1.0, p.ink));
        canvas.brush(&wave(82.0), brush(0.5, p.ink).pressure([0.1, 1.0, 0.3]));
        canvas.brush(&wave(108.0), brush(0.15, p.ink).taper(0.1, 0.4));
        let loops = curve(&|t| {
            Point::new(68.0 + 190.0 * t, 178.0) + Point::from_turns(0.45 + 2.9 * t) * 34.0
        });
        canvas.brush(&loops, brush(0.35, p.ink));
        canvas.brush_fill(&Shape::circle([402.0, 76.0], 46.0), brush(0.4, p.accent));
        canvas.brush_fill(&Shape::circle([360.0, 92.0], 46.0), brush(0.4, p.ink).opacity(0.7));
        canvas.hatch(&Shape::rect([325.0, 158.0], [120.0, 56.0]), 7.0, -0.14, brush(0.1, p.ink));
    }

    fn memory(_: &Params) -> Memory {
        Memory::NONE
    }
}

fn main() -> ExitCode {
    App::new().sketch::<Swatches>().run()
}
