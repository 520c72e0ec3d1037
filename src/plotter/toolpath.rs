//! The lines that a pen draws, in millimetres on the page.

use kurbo::Point;

use crate::canvas::Cap;
use crate::piece::Pen;

/// In millimetres. With the rounding of coordinates, a line strays by less than 0.05.
pub(super) const TOLERANCE: f64 = 0.049;

pub(crate) struct PenLayer {
    pub pen: Pen,
    pub toolpaths: Vec<Toolpath>,
}

/// A line on the page.
pub(crate) struct Toolpath {
    pub points: Vec<Point>,
    pub width: f64,
    pub cap: Cap,
}
