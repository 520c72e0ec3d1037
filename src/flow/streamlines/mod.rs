//! Jobard and Lefer, "Creating Evenly-Spaced Streamlines of Arbitrary Density" (1997).

mod layout;
mod shading;
mod smooth;
mod taken;

use std::ops::RangeInclusive;

use self::layout::{Layout, Spacing};
use super::grid::Grid;
use super::{Context, Field, Mask};
use crate::math::{Point, Random, hash};

/// The most points that the lines of one canvas may come to.
const MOST_POINTS: f32 = 5e7;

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
    seed: u32,
    canvas: Point,
    spacing: f32,
    length: RangeInclusive<f32>,
    margin: f32,
    scatter: u32,
    mask: Option<Mask>,
    confine: bool,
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

    /// Keeps lines inside the [`Mask`] with all of their width, and fills it evenly, where they would
    /// otherwise only start in it. For lettering, let the [`length`](Self::length) be as short as
    /// a stroke is wide.
    pub fn confine(self, confine: bool) -> Self {
        Self { confine, ..self }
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
        self.lay(field, &Spacing::Even, &mut width).lines
    }

    /// Traces lines whose spacing and width depend on the place. No two come closer, edge to edge,
    /// than the smaller of their two spacings there, which is held at [`spacing`](Self::spacing) or
    /// more. Set that to the least that you will ask for, since it also decides how finely lines
    /// are traced.
    ///
    /// ```
    /// use flowfield::prelude::*;
    ///
    /// let cx = Context::new(7, [200, 100], 0);
    /// let down = |_: Point| Point::new(0.0, 1.0);
    /// let lines = Streamlines::new(&cx).spacing(2.0).trace_varied(&down, |at| at.x / 10.0, |_| 1.0);
    /// let left = lines.iter().filter(|line| line.points[0].x < 100.0).count();
    /// assert!(left > 2 * (lines.len() - left));
    /// ```
    ///
    /// # Panics
    ///
    /// As [`trace`](Self::trace) does.
    pub fn trace_varied(
        &self,
        field: &impl Field,
        spacing: impl Fn(Point) -> f32,
        width: impl Fn(Point) -> f32,
    ) -> Vec<Streamline> {
        self.lay(field, &Spacing::Varied { gap: &spacing, width: &width }, &mut |_, _| 0.0).lines
    }

    /// Traces lines that swell and thin to make tones, as in an engraving. `cover` is the share of
    /// the paper that they should cover at a place, from 0 to 1: each takes that share of the room
    /// that its neighbours leave it, so the tone is right however they happen to lie.
    ///
    /// `spacing` is from the middle of one line to the middle of the next, and is held at
    /// [`spacing`](Self::spacing) or more. It is read every two of those, so it should change
    /// gently. Lines taper off where they converge, and the others shift to close the gap. So a margin,
    /// a mask and obstacles hold only to within about a spacing.
    ///
    /// # Panics
    ///
    /// As [`trace`](Self::trace) does.
    pub fn trace_shaded(
        &self,
        field: &impl Field,
        spacing: impl Fn(Point) -> f32 + Sync,
        cover: impl Fn(Point) -> f32 + Sync,
    ) -> Vec<Streamline> {
        // The layout asks on one thread, and far more often than this.
        let cell =
            (2.0 * self.spacing).max(self.canvas.length() / 1024.0).min(self.canvas.length());
        let spacings = Grid::from_fn(self.canvas, cell, &|point| [spacing(point)]);
        self.lay(field, &Spacing::Shaded(spacings), &mut |_, _| 0.0).shade(&cover)
    }

    /// Traces lines for a field that moves. Each is rooted at one place and bends with the field,
    /// thins where an earlier one comes near, and swells again when there is room; so lines are born
    /// and die gradually, where the other layouts flicker. Draw them with their
    /// [`widths`](Streamline::widths).
    ///
    /// `size` is asked for each root in turn, with its rank, and gives the most that the line's width and
    /// its length may be. Early roots have the most room. The far end of a long line whips about, so keep
    /// thin ones to a quarter of a cell of the noise. The spacing narrows along with the lines, and the
    /// faintest may be crossed.
    ///
    /// ```
    /// use flowfield::prelude::*;
    ///
    /// # fn draw(cx: &Context, drift: Drift, canvas: &mut Canvas) {
    /// let field = CurlField::new(cx.noise()).drift(drift);
    /// for line in Streamlines::new(cx).spacing(3.0).trace_smooth(&field, |_, _| [2.0, 70.0]) {
    ///     canvas.path(&line.points, Stroke::new(1.0, WHITE).widths(line.widths));
    /// }
    /// # }
    /// ```
    ///
    /// # Panics
    ///
    /// As [`trace`](Self::trace) does.
    pub fn trace_smooth(
        &self,
        field: &impl Field,
        mut size: impl FnMut(usize, &mut Random) -> [f32; 2],
    ) -> Vec<Streamline> {
        if self.mask.as_ref().is_some_and(Mask::is_black) {
            return Vec::new();
        }
        smooth::trace(self, field, &mut size)
    }

    fn assert_fits(&self, gap: f32, stride: f32) {
        assert!(
            self.canvas.x * self.canvas.y / (gap * stride) <= MOST_POINTS,
            "lines {gap} apart on a canvas this large would not fit in memory; use a larger spacing, or a smaller canvas with a larger --size"
        );
    }

    fn lay<'a>(
        &'a self,
        field: &'a dyn Field,
        spacing: &'a Spacing<'a>,
        width: &mut dyn FnMut(usize, &mut Random) -> f32,
    ) -> Layout<'a> {
        let mut random = Random::new(self.seed, u64::from_be_bytes(*b"  stream"));
        let mut layout = Layout::new(self, field, spacing);
        if self.mask.as_ref().is_some_and(Mask::is_black) {
            return layout;
        }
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
        // A stroke of a letter may pass between the middles of the cells.
        let parts = if layout.is_confined() { 3 } else { 1 };
        let ([columns, rows], side) =
            (layout.taken.cells.map(|cells| cells * parts), layout.taken.cell / parts as f32);
        let mut sweep = (0..columns * rows)
            .map(|cell| Point::new((cell % columns) as f32 + 0.5, (cell / columns) as f32 + 0.5));
        let mut grown = 0;
        loop {
            let Some(parent) = layout.lines.get(grown).cloned() else {
                let Some(cell) = sweep.next() else {
                    return layout;
                };
                layout.attempt_in_mask(cell * side, width(grown, &mut random));
                continue;
            };
            for (i, pair) in parent.points.windows(2).enumerate().step_by(2) {
                for side in [1.0, -1.0] {
                    let width = width(layout.lines.len(), &mut random);
                    let away = layout.beside(grown, i, width);
                    layout.attempt_in_mask(
                        pair[0] + (pair[1] - pair[0]).normalize().perpendicular() * (side * away),
                        width,
                    );
                }
            }
            grown += 1;
        }
    }
}
