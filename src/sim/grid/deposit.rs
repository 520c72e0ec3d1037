//! Adding many points to a grid. Each thread owns a band of rows, and goes through the points in their
//! order. So every cell gets its shares in that order, and has the same bits however many bands there are.

use std::ops::Range;

use super::axis::{Axis, FRACTION_BITS};
use super::values::{Grid, tidy};
use crate::math::Point;
use crate::math::simd::vectorized;
use crate::parallel::InParallel;
use crate::sim::agents::Located;

/// The points that are worked on together. A band passes over the runs that lie elsewhere.
pub(crate) const RUN: usize = 256;
/// With fewer points than this for each, more threads do not help.
const POINTS_PER_BAND: usize = 1 << 14;
/// A cell, in the units of [`Axis::fixed`].
const ONE: u32 = 1 << FRACTION_BITS;
/// Stands for the cell of a point that does not lie between the middles of four.
const AT_EDGE: u32 = u32::MAX;

/// Writes the x, the y and the amount of each of a range of points, which is one run.
pub(crate) type Source<'a> = dyn Fn(Range<usize>, [&mut [f32]; 3]) + Sync + 'a;

impl Grid {
    /// Adds `amount` for each point, shared among the four cells round it. A point that is not finite
    /// adds nothing, and nor does one beyond a wall.
    ///
    /// Very many points go in quicker, and on more threads, if they have been [sorted](Self::sort).
    pub fn deposit<T: Located>(&mut self, points: &[T], amount: f32) -> &mut Self {
        self.deposit_from(points.len(), &|range, [xs, ys, amounts]| {
            for (i, point) in points[range].iter().enumerate() {
                ([xs[i], ys[i]], amounts[i]) = (point.place().into(), amount * point.weight());
            }
        });
        self
    }

    pub(crate) fn deposit_from(&mut self, count: usize, source: &Source) {
        let (across, down, runs) = (self.across, self.down, count.div_ceil(RUN));
        let bands = rayon::current_num_threads().min(count / POINTS_PER_BAND).max(1);
        let reach = |run: &mut Run, index| run.read(source, index, count).rows_reached(down);
        let reaches = match bands {
            1 => vec![0..down.cells; runs],
            _ => (0..runs).in_parallel().map_init(Run::new, reach),
        };
        let rows = down.cells.div_ceil(bands);
        self.values.chunks_mut(rows * across.cells).enumerate().in_parallel().for_each(
            |(band, values)| {
                let (mut band, mut run) =
                    (Band { across, down, first: band * rows, values }, Run::new());
                for (index, reach) in reaches.iter().enumerate() {
                    if reach.start < band.first + rows && band.first < reach.end {
                        band.deposit(run.read(source, index, count));
                    }
                }
            },
        );
    }
}

struct Run {
    count: usize,
    xs: [f32; RUN],
    ys: [f32; RUN],
    amounts: [f32; RUN],
    /// Each point's top left cell, and its shares for that, the next, and the two below them.
    cells: [u32; RUN],
    shares: [[f32; RUN]; 4],
}

impl Run {
    fn new() -> Self {
        let zeros = [0.0; RUN];
        Self { count: 0, xs: zeros, ys: zeros, amounts: zeros, cells: [0; RUN], shares: [zeros; 4] }
    }

    /// Becomes the run with this index, of `total` points.
    fn read(&mut self, source: &Source, index: usize, total: usize) -> &mut Self {
        let range = index * RUN..total.min((index + 1) * RUN);
        self.count = range.len();
        source(
            range,
            [&mut self.xs, &mut self.ys, &mut self.amounts].map(|all| &mut all[..self.count]),
        );
        self
    }

    /// Rows that include all to which these points add.
    fn rows_reached(&self, down: Axis) -> Range<usize> {
        let ys = self.ys[..self.count].iter();
        let rows = ys.map(|&y| (down.fixed(y, 0.5) / ONE, !y.is_nan()));
        let widen = |(least, most): (u32, u32), (row, counts): (u32, bool)| match counts {
            true => (least.min(row), most.max(row)),
            false => (least, most),
        };
        let (least, most) = vectorized!(_simd => rows.fold((u32::MAX, 0), widen));
        // A point at a side has its rows worked out another way, and those may be one off.
        let (start, end) = ((least as usize).saturating_sub(1), most as usize + 3);
        if least > 0 && end <= down.cells { start..end } else { 0..down.cells }
    }

    #[inline(always)]
    fn share_out(&mut self, across: Axis, down: Axis) {
        let Self { cells, shares, .. } = self;
        let (columns, rows) = (across.cells as u32, down.cells as u32);
        for i in 0..RUN {
            let (x, y) = (across.fixed(self.xs[i], 0.5), down.fixed(self.ys[i], 0.5));
            let is_inner = (x / ONE < columns - 1) & (y / ONE < rows - 1);
            let cell = (y / ONE).wrapping_mul(columns).wrapping_add(x / ONE);
            cells[i] = if is_inner { cell } else { AT_EDGE };
            let (right, amount) = ((x % ONE) as f32 / ONE as f32, tidy(self.amounts[i]));
            let below = (y % ONE) as f32 / ONE as f32 * amount;
            (shares[0][i], shares[1][i]) =
                ((amount - below) * (1.0 - right), (amount - below) * right);
            (shares[2][i], shares[3][i]) = (below * (1.0 - right), below * right);
        }
    }
}

/// Some whole rows of a grid.
struct Band<'a> {
    across: Axis,
    down: Axis,
    first: usize,
    values: &'a mut [f32],
}

impl Band<'_> {
    fn deposit(&mut self, run: &mut Run) {
        vectorized!(_simd => run.share_out(self.across, self.down));
        let (columns, first) = (self.across.cells, self.first * self.across.cells);
        for (i, &cell) in run.cells[..run.count].iter().enumerate() {
            if cell == AT_EDGE {
                self.deposit_at_edge(Point::new(run.xs[i], run.ys[i]), tidy(run.amounts[i]));
                continue;
            }
            for (shares, by) in run.shares.iter().zip([0, 1, columns, columns + 1]) {
                if let Some(value) = self.values.get_mut((cell as usize + by).wrapping_sub(first)) {
                    *value += shares[i];
                }
            }
        }
    }

    #[cold]
    fn deposit_at_edge(&mut self, place: Point, amount: f32) {
        let is_on = |axis: Axis, at: f32| axis.wraps || (0.0..=axis.length).contains(&at);
        if !(place.is_finite() && is_on(self.across, place.x) && is_on(self.down, place.y)) {
            return;
        }
        let ([left, right], across) = self.across.between(place.x);
        let ([above, below], down) = self.down.between(place.y);
        for (row, amount) in [(above, amount * (1.0 - down)), (below, amount * down)] {
            let mut rows = self.values.chunks_exact_mut(self.across.cells);
            if let Some(cells) = row.checked_sub(self.first).and_then(|row| rows.nth(row)) {
                cells[left] += amount * (1.0 - across);
                cells[right] += amount * across;
            }
        }
    }
}
