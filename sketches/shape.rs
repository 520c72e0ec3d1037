//! A rectangle or an ellipse in one colour: a panel behind type, a rule, or a matte.

use flowfield::prelude::*;

choice! {
    pub enum Form { Rectangle = "rectangle", Ellipse = "ellipse" }
}

params! {
    pub struct Params {
        /// An ellipse that is as high as it is wide is a disc.
        form: Form = Form::Rectangle;
        /// Where its middle is.
        at: Point = "50%,50%";
        /// How wide it is, in canvas units.
        width: f32 = 400.0, 0.1..=50_000.0, log;
        /// How high it is, in canvas units.
        height: f32 = 400.0, 0.1..=50_000.0, log;
        /// Draws only its edge, with a line this wide. At 0 it is filled.
        outline: f32 = 0.0, 0.0..=200.0, log;
        /// How far it is turned about its middle, in turns.
        turn: f32 = 0.0, -2.0..=2.0;
        /// Its colour.
        color: Color = "#ffffff";
        /// The colour around it, when this is the lowest layer.
        background: Color = "#0c0e14";
    }
}

pub struct Plain;

impl Sketch for Plain {
    const NAME: &str = "shape";
    const DESCRIPTION: &str = "A rectangle or an ellipse, for a panel, a rule or a matte";
    type Params = Params;

    fn new(_: &Context, _: &Params) -> Self {
        Self
    }

    fn draw(&self, _: &Context, p: &Params, canvas: &mut Canvas) {
        let grown = |by: f32| {
            let half = Point::new(p.width + by, p.height + by) / 2.0;
            match p.form {
                _ if half.x <= 0.0 || half.y <= 0.0 => Shape::new(),
                Form::Rectangle => Shape::rect(p.at - half, half * 2.0),
                Form::Ellipse => Shape::ellipse(p.at, half),
            }
        };
        let shape =
            if p.outline > 0.0 { grown(p.outline).cut(&grown(-p.outline)) } else { grown(0.0) };
        canvas.background(p.background);
        canvas.fill(&shape.transform(Transform::rotate(p.turn).about(p.at)), p.color);
    }

    fn memory(_: &Params) -> Memory {
        Memory::NONE
    }

    fn tiling(_: &Params, _: Point) -> Tiling {
        Tiling::Motif
    }
}
