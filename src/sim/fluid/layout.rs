//! Where the cells of a fluid lie on the canvas.
//!
//! There are two grids over the same area: a coarse one for the water, and a fine one for the dye.

use std::ops::Range;

use crate::math::Point;

/// The dye's cells along a side of one of the water's.
pub(super) const RATIO: usize = 4;
/// The water's cells beyond each edge of the canvas. The outermost stand for still, clear water without end.
const MARGIN: usize = 3;

/// Square cells, row by row.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Layout {
    pub columns: usize,
    pub rows: usize,
    /// A cell's side, in canvas units.
    pub cell: f32,
    /// The top left corner of the first cell.
    corner: Point,
}

impl Layout {
    /// The water's grid, for dye in cells of this side, or as much larger as keeps their number within a limit.
    pub(super) fn within(canvas: Point, mut dye_cell: f32, limit: usize) -> Self {
        while Self::of_water(canvas, dye_cell).refined().count() > limit {
            dye_cell *= 1.02;
        }
        Self::of_water(canvas, dye_cell)
    }

    fn of_water(canvas: Point, dye_cell: f32) -> Self {
        let cell = dye_cell * RATIO as f32;
        let [columns, rows] =
            [canvas.x, canvas.y].map(|side| (side / cell).ceil() as usize + 2 * MARGIN);
        Self { columns, rows, cell, corner: Point::new(-cell, -cell) * MARGIN as f32 }
    }

    /// The dye's grid, given the water's.
    pub(super) fn refined(self) -> Self {
        let (columns, rows) = (self.columns * RATIO, self.rows * RATIO);
        Self { columns, rows, cell: self.cell / RATIO as f32, ..self }
    }

    pub(super) fn count(self) -> usize {
        self.columns.saturating_mul(self.rows)
    }

    /// The middle of a cell, on the canvas.
    #[inline]
    pub(super) fn center(self, x: usize, y: usize) -> Point {
        self.corner + Point::new(x as f32 + 0.5, y as f32 + 0.5) * self.cell
    }

    /// A point of the canvas in columns and rows, which are whole in the middle of a cell.
    #[inline]
    pub fn place(self, point: Point) -> Point {
        (point - self.corner) / self.cell - Point::new(0.5, 0.5)
    }

    /// The columns and the rows in a square round a point, and half a cell further, where faces are.
    pub(super) fn near(self, center: Point, radius: f32) -> [Range<usize>; 2] {
        let (place, reach) = (self.place(center), radius / self.cell + 0.5);
        let span = |at: f32, count: usize| {
            (at - reach + 1.0) as usize..count.min((at + reach + 1.0) as usize)
        };
        [span(place.x, self.columns), span(place.y, self.rows)]
    }

    /// A number that each cell has, taken as straight between their middles and as level beyond them.
    #[inline]
    pub(super) fn between(self, place: Point, number: impl Fn(usize) -> f32) -> f32 {
        let split = |at: f32, count: usize| {
            let at = if at > 0.0 { at.min((count - 1) as f32) } else { 0.0 };
            let whole = (at as usize).min(count - 2);
            (whole, at - whole as f32)
        };
        let ((x, across), (y, down)) = (split(place.x, self.columns), split(place.y, self.rows));
        let row = |first: usize| number(first) + (number(first + 1) - number(first)) * across;
        let (above, below) = (row(y * self.columns + x), row((y + 1) * self.columns + x));
        above + (below - above) * down
    }
}
