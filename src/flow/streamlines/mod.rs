//! Jobard and Lefer, "Creating Evenly-Spaced Streamlines of Arbitrary Density" (1997).

mod layout;
mod taken;

use std::ops::RangeInclusive;

use self::layout::Layout;
use super::{Context, Field, Mask};
use crate::math::{Point, Random, hash};

/// A line that follows a field.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Streamline {
    /// From upstream to downstream, at most two canvas units apart.
    pub points: Vec<Point>,
    /// The width that room was kept for.
    pub width: f32,
    /// The field's value where the line was started.
    pub value: f32,
}

/// Fills the canvas with lines that follow a field and keep their distance from each other.
///
/// ```
/// use flowfield::prelude::*;
///
/// let cx = Context::new(7, [200, 100], 0);
/// let lines = Streamlines::new(&cx).spacing(8.0).trace(&CurlField::new(cx.noise()));
/// assert!(lines.len() > 5);
/// ```
#[derive(Debug, Clone)]
#[must_use]
pub struct Streamlines {
    seed: u32,
    canvas: Point,
    spacing: f32,
    length: RangeInclusive<f32>,
    margin: f32,
    scatter: u32,
    mask: Option<Mask>,
}

impl Streamlines {
    /// Lines 6 units apart and at least 12 long, out to the edges of the canvas.
    pub fn new(cx: &Context) -> Self {
        Self {
            seed: cx.seed(),
            canvas: cx.size(),
            spacing: 6.0,
            length: 12.0..=f32::MAX,
            margin: 0.0,
            scatter: 1,
            mask: None,
        }
    }

    /// Sets the least gap between the edges of two lines, in canvas units.
    pub fn spacing(self, spacing: f32) -> Self {
        Self { spacing, ..self }
    }

    /// Drops lines that are shorter than this range, and ends those that reach its end.
    pub fn length(self, length: RangeInclusive<f32>) -> Self {
        Self { length, ..self }
    }

    /// Keeps this many canvas units clear along the edges.
    pub fn margin(self, margin: f32) -> Self {
        Self { margin, ..self }
    }

    /// Starts up to this many lines at random places, before the rest are laid beside them.
    pub fn scatter(self, lines: u32) -> Self {
        Self { scatter: lines, ..self }
    }

    /// Sets where lines start. `None` is anywhere.
    pub fn mask(self, mask: Option<&Mask>) -> Self {
        Self { mask: mask.cloned(), ..self }
    }

    /// Traces lines of no width.
    ///
    /// # Panics
    ///
    /// If filling the canvas at this spacing could take more than fifty million points.
    pub fn trace(&self, field: &impl Field) -> Vec<Streamline> {
        self.trace_wide(field, |_, _| 0.0)
    }

    /// Traces lines with widths. `width` is asked at each attempt, with the number of lines so
    /// far. Early lines have the most room, so make those the wide ones.
    ///
    /// # Panics
    ///
    /// As [`trace`](Self::trace) does.
    pub fn trace_wide(
        &self,
        field: &impl Field,
        mut width: impl FnMut(usize, &mut Random) -> f32,
    ) -> Vec<Streamline> {
        self.lay(field, &mut width)
    }

    fn lay(
        &self,
        field: &dyn Field,
        width: &mut dyn FnMut(usize, &mut Random) -> f32,
    ) -> Vec<Streamline> {
        let mut random = Random::new(self.seed, u64::from_be_bytes(*b"  stream"));
        let mut layout = Layout::new(self, field);
        for attempt in 0..u64::from(self.scatter) * 20 {
            if layout.lines.len() == self.scatter as usize {
                break;
            }
            let start = match &self.mask {
                Some(mask) => mask.pick(self.canvas, hash(self.seed.into(), attempt)),
                None => random.point(self.canvas),
            };
            layout.attempt(start, width(layout.lines.len(), &mut random));
        }
        // Grow beside each line in turn. When that runs dry, sweep for places it never reached.
        let [columns, rows] = layout.taken.cells;
        let mut sweep = (0..columns * rows)
            .map(|cell| Point::new((cell % columns) as f32 + 0.5, (cell / columns) as f32 + 0.5));
        let mut grown = 0;
        loop {
            let Some(parent) = layout.lines.get(grown).cloned() else {
                let Some(cell) = sweep.next() else {
                    return layout.lines;
                };
                layout.attempt_in_mask(cell * layout.taken.cell, width(grown, &mut random));
                continue;
            };
            grown += 1;
            for pair in parent.points.windows(2).step_by(2) {
                for side in [1.0, -1.0] {
                    let width = width(layout.lines.len(), &mut random);
                    // With no more than the least gap, a line would end as soon as the flow narrowed.
                    let away = (parent.width + width) / 2.0 + 1.4 * layout.gap + 0.3;
                    layout.attempt_in_mask(
                        pair[0] + (pair[1] - pair[0]).normalize().perpendicular() * (side * away),
                        width,
                    );
                }
            }
        }
    }
}
