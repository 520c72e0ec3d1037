//! Poisson's equation on the water's grid, and a multigrid cycle that solves it roughly.
//!
//! The outermost cells hold a pressure of zero. Each face between two cells has a weight: the share of it
//! that is open.

use super::plane::Plane;
use crate::math::simd::*;

/// The factors of two Jacobi sweeps that together damp the upper three quarters of the spectrum best.
/// They are the reciprocals of the roots of a Chebyshev polynomial.
const DAMPING: [f32; 2] = [0.562, 1.389];

/// The equation on one grid.
pub(super) struct Level {
    /// The weight of each cell's left face.
    pub across: Plane,
    /// The weight of each cell's top face.
    pub down: Plane,
    /// One over the sum of a cell's four weights, or 0 if its pressure is not to be solved for.
    inverse: Plane,
}

/// What a cycle writes on one level.
pub(super) struct Buffers {
    pub wanted: Plane,
    pub solution: Plane,
    spare: Plane,
}

impl Buffers {
    pub fn new(level: &Level) -> Self {
        let [wanted, solution, spare] = [(); 3].map(|()| level.inverse.blank());
        Self { wanted, solution, spare }
    }
}

impl Level {
    /// The equation with these weights, and on ever coarser grids.
    pub fn hierarchy(across: Plane, down: Plane) -> Vec<Self> {
        let mut levels = vec![Self::new(across, down)];
        while let Some(coarser) = levels[levels.len() - 1].coarser(levels.len()) {
            levels.push(coarser);
        }
        levels
    }

    fn new(across: Plane, down: Plane) -> Self {
        let (columns, rows) = (across.columns, across.rows());
        let inverse = Plane::from_fn(columns, rows, &|x, y| {
            if x == 0 || y == 0 || x == columns - 1 || y == rows - 1 {
                return 0.0;
            }
            let sum = across.get(x, y) + across.get(x + 1, y) + down.get(x, y) + down.get(x, y + 1);
            if sum > 0.0 { 1.0 / sum } else { 0.0 }
        });
        Self { across, down, inverse }
    }

    /// The same on cells twice as wide, which makes this many halvings in all.
    fn coarser(&self, halvings: usize) -> Option<Self> {
        let fine = [self.inverse.columns, self.inverse.rows()];
        if fine[0].min(fine[1]) <= 4 {
            return None;
        }
        let coarse = fine.map(|count| (count - 2).div_ceil(2) + 2);
        // The pressure is zero half a fine cell beyond the edge, which is ever less of a coarse cell.
        let fine_cell = 1.0 / (1 << halvings) as f32;
        let at_edge = (1.0 + 2.0 * fine_cell) / (1.0 + fine_cell);
        let face = |axis: usize, at: usize, beside: usize, weight: &dyn Fn(usize, usize) -> f32| {
            if at == 0 || beside == 0 || beside == coarse[1 - axis] - 1 {
                return 0.0;
            }
            let line = (2 * at - 1).min(fine[axis] - 1);
            let mean = 0.5 * (weight(line, 2 * beside - 1) + weight(line, 2 * beside));
            if at == 1 || at == coarse[axis] - 1 { mean * at_edge } else { mean }
        };
        let [columns, rows] = coarse;
        Some(Self::new(
            Plane::from_fn(columns, rows, &|x, y| face(0, x, y, &|x, y| self.across.get(x, y))),
            Plane::from_fn(columns, rows, &|x, y| face(1, y, x, &|y, x| self.down.get(x, y))),
        ))
    }

    /// Sets `out` to what these pressures drive out of each cell.
    pub fn outflow(&self, pressure: &Plane, out: &mut Plane) {
        let (Self { across, down, inverse }, p) = (self, pressure);
        vectorized!(_simd => out.update(
            [
                p.own(), p.left(), p.right(), p.above(), p.below(),
                across.own(), across.right(), down.own(), down.below(), inverse.own(),
            ],
            #[inline(always)]
            |_, [p, left, right, above, below, a, b, c, d, inverse]| {
                let sum = (a * (p - left) + b * (p - right)) + (c * (p - above) + d * (p - below));
                if inverse > 0.0 { sum } else { 0.0 }
            },
        ));
    }

    /// Sets `out` to what flows into each cell, given the speeds through the left and the top faces.
    pub fn inflow(&self, [u, v]: &[Plane; 2], out: &mut Plane) {
        let Self { across, down, inverse } = self;
        out.update(
            [
                u.own(),
                u.right(),
                v.own(),
                v.below(),
                across.own(),
                across.right(),
                down.own(),
                down.below(),
                inverse.own(),
            ],
            |_, [left, right, top, bottom, a, b, c, d, inverse]| {
                let sum = (a * left - b * right) + (c * top - d * bottom);
                if inverse > 0.0 { sum } else { 0.0 }
            },
        );
    }

    /// One damped Jacobi sweep.
    fn relax(&self, Buffers { wanted, solution, spare }: &mut Buffers, damping: f32) {
        let (Self { across, down, inverse }, p) = (self, &*solution);
        vectorized!(_simd => spare.update(
            [
                p.own(), p.left(), p.right(), p.above(), p.below(),
                across.own(), across.right(), down.own(), down.below(), inverse.own(), wanted.own(),
            ],
            #[inline(always)]
            |_, [p, left, right, above, below, a, b, c, d, inverse, wanted]| {
                let balanced = (wanted + (a * left + b * right) + (c * above + d * below)) * inverse;
                p + (balanced - p) * damping
            },
        ));
        std::mem::swap(solution, spare);
    }
}

/// One V-cycle: sets the first buffers' `solution` to pressures whose outflow is about `wanted`.
pub(super) fn cycle(levels: &[Level], buffers: &mut [Buffers]) {
    let ([level, coarser @ ..], [own, rest @ ..]) = (levels, buffers) else { return };
    own.solution.update([own.wanted.own(), level.inverse.own()], |_, [wanted, inverse]| {
        wanted * inverse * DAMPING[0]
    });
    level.relax(own, DAMPING[1]);
    if !coarser.is_empty() {
        level.outflow(&own.solution, &mut own.spare);
        restrict(&own.wanted, &own.spare, &mut rest[0].wanted);
        cycle(coarser, rest);
        prolong(&rest[0].solution, &mut own.solution);
    }
    DAMPING.into_iter().for_each(|damping| level.relax(own, damping));
}

/// Sums what is still wanted over each two by two cells.
fn restrict(wanted: &Plane, reached: &Plane, coarse: &mut Plane) {
    let (columns, rows) = (coarse.columns, coarse.rows());
    for (y, out) in coarse.values.chunks_mut(columns).enumerate().take(rows - 1).skip(1) {
        let [upper, lower] = [2 * y - 1, 2 * y].map(|y| {
            let [wanted, reached] =
                [wanted, reached].map(|plane| plane.row(y)[1..].as_chunks::<2>().0);
            wanted.iter().zip(reached).map(|(a, b)| (a[0] - b[0]) + (a[1] - b[1]))
        });
        for (out, (upper, lower)) in out[1..].iter_mut().zip(upper.zip(lower)) {
            *out = upper + lower;
        }
    }
}

/// Adds each coarse cell's number to the fine cells in it.
fn prolong(coarse: &Plane, fine: &mut Plane) {
    let (columns, rows) = (fine.columns, fine.rows());
    for (y, row) in fine.values.chunks_mut(columns).enumerate().take(rows - 1).skip(1) {
        let (from, (pairs, odd)) =
            (&coarse.row(y.div_ceil(2))[1..], row[1..columns - 1].as_chunks_mut::<2>());
        odd.iter_mut().for_each(|last| *last += from[pairs.len()]);
        for (pair, more) in pairs.iter_mut().zip(from) {
            *pair = [pair[0] + more, pair[1] + more];
        }
    }
}
