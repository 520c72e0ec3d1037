//! The four by four cells from which a cell's new contents come, and their weights.
//!
//! Advection is semi-Lagrangian: Stam, "Stable Fluids" (1999). The weights are those of Lagrange's cubic,
//! which blurs far less than a straight line does, and does not leave terraces as Catmull and Rom's does.

use crate::math::simd::*;

/// How many cells are looked up at once.
pub(super) const RUN: usize = 128;

/// The numbers from 0 up.
const COUNTING: [f32; RUN] = {
    let (mut numbers, mut i) = ([0.0; RUN], 0);
    while i < RUN {
        (numbers[i], i) = (i as f32, i + 1);
    }
    numbers
};

pub(super) struct Taps {
    /// The index of the top left cell of the sixteen, plus [`ROUNDER`].
    firsts: [f32; RUN],
    pub across: [[f32; RUN]; 4],
    pub down: [[f32; RUN]; 4],
}

impl Taps {
    pub fn new() -> Aligned<Self> {
        Aligned(Self { firsts: [0.0; RUN], across: [[0.0; RUN]; 4], down: [[0.0; RUN]; 4] })
    }

    /// The index of the top left cell of the sixteen.
    #[inline(always)]
    pub fn first(&self, i: usize) -> usize {
        self.firsts[i].to_bits().wrapping_sub(ROUNDER.to_bits()) as usize
    }

    /// Looks up the cells from `[x, y]` rightwards, whose contents come from this many cells away. The grid has
    /// at most 2²² cells.
    pub fn look_up(&mut self, size: [usize; 2], place: [usize; 2], [dx, dy]: [&[f32]; 2]) {
        let ([columns, rows], [x, y]) = (size.map(|count| count as f32), place.map(|at| at as f32));
        let Self { firsts, across: [a, b, c, d], down: [e, f, g, h] } = self;
        let outputs = [&mut firsts[..dx.len()], a, b, c, d, e, f, g, h];
        vectorized!(simd => sweep(simd, [&COUNTING, dx, dy], outputs, #[inline(always)] |[i, dx, dy], _| {
            let ((left, [a, b, c, d]), (up, [e, f, g, h])) = (split(simd, dx), split(simd, dy));
            let column = (i + left + (x - 1.0)).at_least(0.0).at_most(columns - 4.0);
            let row = (up + (y - 1.0)).at_least(0.0).at_most(rows - 4.0);
            [row * columns + column + ROUNDER, a, b, c, d, e, f, g, h]
        }));
    }
}

/// The whole cells in an offset, and the weights for the rest of it.
#[inline(always)]
fn split<S: Simd>(_: S, offset: Floats<S>) -> (Floats<S>, [Floats<S>; 4]) {
    let whole = offset - 0.5 + ROUNDER - ROUNDER;
    let t = offset - whole;
    let (inner, outer) = (t * (t - 1.0) * (1.0 / 6.0), (t + 1.0) * (t - 2.0) * 0.5);
    (whole, [-inner * (t - 2.0), outer * (t - 1.0), -outer * t, inner * (t + 1.0)])
}
