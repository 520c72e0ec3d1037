//! Poppies in watercolour, over a drawing in pencil.
use flowfield::prelude::*;

struct Poppies;

impl Sketch for Poppies {
    const NAME: &str = "poppies";
    type Params = ();

    fn new(_: &Context, (): &()) -> Self {
        Self
    }

    fn draw(&self, cx: &Context, (): &(), canvas: &mut Canvas) {
        let [red, gold, leaf, ink] = [0xe83848, 0xf8a040, 0x68a078, 0x242040].map(Color::hex);
        let (mut random, wet) = (cx.random(0), Brush::watercolor);
        canvas.background(Color::hex(0xf8f4ea));
        for head in Shape::rect([120.0, 120.0], [560.0, 230.0]).points_inside(8, &mut random) {
            let [size, root, spin] = [40.0..85.0, 250.0..550.0, 0.0..1.0].map(|r| random.range(r));
            let stem = Shape::new().move_to([root, 560.0]).quad_to([head.x, 440.0], head);
            canvas.brush_outline(&stem, wet(6.0, leaf).colors([leaf, leaf, gold]).taper(0.3, 0.4));
            let mut tip = |turns| head + Point::from_turns(turns) * size * random.range(0.75..1.2);
            let mut petal = |t| Shape::curve(&[head, tip(t), tip(t + 0.16), tip(t + 0.32), head]);
            for t in [0.0, 0.25, 0.5, 0.75].map(|quarter| quarter + spin) {
                canvas.brush_outline(&petal(t), Brush::pencil(1.2, ink).pressure([0.4, 0.8, 0.2]));
                canvas.brush_fill(&petal(t), wet(50.0, red).colors([red, red, gold]).opacity(0.7));
            }
            canvas.brush(&[head], wet(0.45 * size, ink).bleed(0.9));
        }
    }

    fn memory((): &()) -> Memory {
        Memory::NONE
    }
}

fn main() -> ExitCode {
    App::new().sketch::<Poppies>().run()
}
