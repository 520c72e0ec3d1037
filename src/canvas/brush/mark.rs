//! One mark of a brush, as a surface is given it.

use super::Brush;
use crate::canvas::{Blend, Color, Stroke};
use crate::math::{Point, Shape, Wrap};

/// The width that a plot gives a brush's middle line, in canvas units, unless the brush is thinner.
const MIDDLE_LINE: f32 = 0.5;

/// Everything is in canvas units.
pub(in crate::canvas) struct BrushMark {
    pub form: MarkForm,
    pub brush: Brush,
    pub seed: u64,
    /// Where the transform has put the sketch's origin. Noise that is measured from here moves with
    /// the mark, and is the same in each of its copies on a tile.
    pub origin: Point,
    pub paper: PaperStock,
}

pub(in crate::canvas) enum MarkForm {
    Line(Vec<Point>),
    /// A wash that fills a shape.
    Wash(Shape),
}

/// What the marks of one canvas lie on.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::canvas) struct PaperStock {
    /// From 0 for smooth to 1 for rough.
    pub tooth: f32,
    /// The background, or white if the sketch has not set one yet.
    pub color: Color,
    /// The tile on which its grain repeats.
    pub wrap: Wrap,
}

impl PaperStock {
    pub const USUAL_TOOTH: f32 = 0.5;
}

impl BrushMark {
    /// What a pen follows the middle line with. It hides nothing, and is too thin to need a second pass.
    pub fn pen_stroke(&self) -> Stroke {
        let Brush { stroke, .. } = &self.brush;
        let width = stroke.width * (0.5 * MIDDLE_LINE / self.brush.radius()).min(1.0);
        Stroke { width, blend: Blend::Multiply, ..stroke.clone() }
    }
}
