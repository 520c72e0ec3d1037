//! The four by four cells from which a cell's new contents come, and their weights.
//!
//! Advection is semi-Lagrangian: Stam, "Stable Fluids" (1999). The weights are those of Lagrange's cubic,
//! which blurs far less than a straight line does, and does not leave terraces as Catmull and Rom's does.

use crate::math::simd::*;

/// How many cells are looked up at once.
pub(super) const RUN: usize = 128;

pub(super) struct Taps {
    /// The index of the top left cell of the sixteen.
    pub first: [u32; RUN],
    pub across: [[f32; RUN]; 4],
    pub down: [[f32; RUN]; 4],
}

impl Taps {
    pub fn new() -> Aligned<Self> {
        Aligned(Self { first: [0; RUN], across: [[0.0; RUN]; 4], down: [[0.0; RUN]; 4] })
    }

    /// Looks up the cells from `[x, y]` rightwards, whose contents come from this many cells away.
    pub fn look_up(
        &mut self,
        [columns, rows]: [usize; 2],
        [x, y]: [usize; 2],
        [dx, dy]: [&[f32]; 2],
    ) {
        let count = dx.len().min(RUN);
        let (dx, dy, columns) = (&dx[..count], &dy[..count], columns as i32);
        let (x, y, last_x, last_y) = (x as i32, y as i32, columns - 4, rows as i32 - 4);
        vectorized!(_simd => for i in 0..count {
            let ((left, across), (up, down)) = (split(dx[i]), split(dy[i]));
            let column = (x + i as i32 + left - 1).min(last_x).max(0);
            self.first[i] = ((y + up - 1).min(last_y).max(0) * columns + column) as u32;
            for tap in 0..4 {
                (self.across[tap][i], self.down[tap][i]) = (across[tap], down[tap]);
            }
        });
    }
}

/// The whole cells in an offset, and the weights for the rest of it.
#[inline(always)]
fn split(offset: f32) -> (i32, [f32; 4]) {
    let rounded = offset - 0.5 + ROUNDER;
    let t = offset - (rounded - ROUNDER);
    let (inner, outer) = (t * (t - 1.0) * (1.0 / 6.0), (t + 1.0) * (t - 2.0) * 0.5);
    let weights = [inner * (2.0 - t), outer * (t - 1.0), -outer * t, inner * (t + 1.0)];
    (rounded.to_bits().wrapping_sub(ROUNDER.to_bits()) as i32, weights)
}
