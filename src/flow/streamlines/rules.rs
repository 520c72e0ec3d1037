//! A streamline, and the settings that a layout follows.

use std::ops::RangeInclusive;

use crate::flow::{Context, Mask};
use crate::math::{Point, Wrap};

/// The most points that the lines of one canvas may come to.
const MAX_POINTS: f32 = 5e7;

/// A line that follows a field.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Streamline {
    /// From upstream to downstream, at most two canvas units apart, or about that if they are shaded.
    pub points: Vec<Point>,
    /// The width that room was kept for, or the greatest if it varies.
    pub width: f32,
    /// The width at each point, in canvas units: draw it with `Stroke::new(1.0, …).widths(…)`.
    pub widths: Vec<f32>,
    /// The field's value where the line was started.
    pub value: f32,
    /// A number that no other line has. With [`trace_smooth`](Streamlines::trace_smooth) a line keeps it
    /// from step to step, so choose its colour by `cx.random(line.id)`.
    pub id: u64,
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
    pub(super) seed: u32,
    pub(super) canvas: Point,
    pub(super) wrap: Wrap,
    pub(super) spacing: f32,
    pub(super) length: RangeInclusive<f32>,
    pub(super) margin: f32,
    pub(super) scatter: u32,
    pub(super) mask: Option<Mask>,
    pub(super) confine: bool,
}

impl Streamlines {
    /// Lines 6 units apart and at least 12 long, out to the edges of the canvas.
    pub fn new(cx: &Context) -> Self {
        Self {
            seed: cx.seed(),
            canvas: cx.size(),
            wrap: cx.wrap(),
            spacing: 6.0,
            length: 12.0..=f32::MAX,
            margin: 0.0,
            scatter: 1,
            mask: None,
            confine: false,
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

    /// Keeps this many canvas units clear along the edges. A tile has no margin: its lines run on past
    /// the edges, and keep their distance from those at the opposite side.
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

    /// Keeps lines inside the [`Mask`] with all of their width, and fills it evenly, where they would
    /// otherwise only start in it. For lettering, let the [`length`](Self::length) be as short as
    /// a stroke is wide.
    pub fn confine(self, confine: bool) -> Self {
        Self { confine, ..self }
    }

    pub(super) fn assert_fits(&self, gap: f32, stride: f32) {
        assert!(
            self.canvas.x * self.canvas.y / (gap * stride) <= MAX_POINTS,
            "lines {gap} apart on a canvas this large would not fit in memory; use a larger spacing, or a smaller canvas with a larger --size"
        );
    }
}
