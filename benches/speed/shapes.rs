//! A sketch that fills a scene's shapes, one call each, on a cleared canvas.

use flowfield::prelude::*;

use crate::scenes::{ALPHA, Figure, GROUND, SIDE, figures};

params! {
    pub struct Params {
        /// Which shapes.
        kind: String = "squares", restart;
        /// How many.
        count: u32 = 10_000, 1..=10_000_000, restart;
    }
}

pub struct Shapes(Vec<(Form, Color)>);

enum Form {
    Square(Point),
    Polygon(Vec<Point>),
    Curved(Shape),
}

impl Sketch for Shapes {
    const NAME: &str = "shapes";
    type Params = Params;

    fn new(_: &Context, p: &Params) -> Self {
        let ours = |Figure { corners, color: [red, green, blue] }| {
            let color = Color::rgb8(red, green, blue).with_alpha(f32::from(ALPHA) / 255.0);
            let form = match corners[..] {
                [corner] => Form::Square(corner.into()),
                [tip, left, tail, right] => Form::Curved(
                    Shape::new().move_to(tip).quad_to(left, tail).quad_to(right, tip).close(),
                ),
                _ => Form::Polygon(corners.into_iter().map(Point::from).collect()),
            };
            (form, color)
        };
        Self(figures(&p.kind, p.count).into_iter().map(ours).collect())
    }

    fn draw(&self, cx: &Context, _: &Params, canvas: &mut Canvas) {
        // A sketch that never asks for the time would be drawn only once.
        std::hint::black_box(cx.step());
        canvas.background(Color::rgb8(GROUND[0], GROUND[1], GROUND[2]));
        for (form, color) in &self.0 {
            match form {
                Form::Square(corner) => canvas.rect(*corner, Point::new(SIDE, SIDE), *color),
                Form::Polygon(corners) => canvas.polygon(corners, *color),
                Form::Curved(shape) => canvas.fill(shape, *color),
            }
        }
    }

    fn memory(_: &Params) -> Memory {
        Memory::NONE
    }
}
