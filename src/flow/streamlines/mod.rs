//! Jobard and Lefer, "Creating Evenly-Spaced Streamlines of Arbitrary Density" (1997).

mod discs;
mod layout;
mod rules;
mod shading;
mod smooth;
mod smooth_shading;
mod taken;

use self::layout::{Layout, Spacing};
pub use self::rules::{Streamline, Streamlines};
use self::shading::Hatching;
use super::grid::SampleGrid;
use super::{Field, Mask};
use crate::math::{Point, Random, hash};

impl Streamlines {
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
        let spacings = SampleGrid::from_fn(self.canvas, cell, &|point| [spacing(point)]);
        let spacing = Spacing::Shaded(spacings);
        let Layout { mut lines, taken, spacings, stride, .. } =
            self.lay(field, &spacing, &mut |_, _| 0.0);
        Hatching { taken: &taken, spacings: &spacings, stride }.shade(&mut lines, &cover);
        lines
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

    /// Traces lines that make tones, as [`trace_shaded`](Self::trace_shaded) does, for a field or tones
    /// that move. They are rooted, as those of [`trace_smooth`](Self::trace_smooth) are, and lie about
    /// a [`spacing`](Self::spacing) apart everywhere. Longer lines flow better and sway more: try a
    /// `length` of 12 spacings. Their tips may pass a margin or an obstacle's edge by about a spacing.
    ///
    /// # Panics
    ///
    /// As [`trace`](Self::trace) does.
    pub fn trace_smooth_shaded(
        &self,
        field: &impl Field,
        length: f32,
        cover: impl Fn(Point) -> f32 + Sync,
    ) -> Vec<Streamline> {
        // Full lines are 1.2 spacings apart, since thinner ones come between them.
        let mut lines = self.trace_smooth(field, |_, _| [0.2 * self.spacing, length]);
        // Each takes the gap beside it too.
        lines.iter_mut().flat_map(|line| &mut line.widths).for_each(|width| *width *= 6.0);
        smooth_shading::shade(&mut lines, self, &smooth::Bounds::new(self, field), &cover);
        lines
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
                let Some(cell) = sweep.next() else { return layout };
                layout.attempt_in_mask(cell * side, width(grown, &mut random));
                continue;
            };
            for (i, pair) in parent.points.windows(2).enumerate().step_by(2) {
                let aside = (pair[1] - pair[0]).normalize().perpendicular();
                for side in [1.0, -1.0] {
                    let width = width(layout.lines.len(), &mut random);
                    let away = layout.beside(grown, i, width);
                    layout.attempt_in_mask(pair[0] + aside * (side * away), width);
                }
            }
            grown += 1;
        }
    }
}
