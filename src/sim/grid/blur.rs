//! A blur of any width from passes of five taps, each with its taps twice as far apart as the last:
//! the "à trous" scheme. The passes' variances add up, so the width is exact, and its cost is its logarithm.

use super::axis::Axis;
use super::values::{Grid, JOB, tidy};
use crate::math::simd::vectorized;
use crate::parallel::InParallel;

/// A pass with less variance than this, in strides squared, would change next to nothing.
const LEAST_VARIANCE: f32 = 1e-4;

impl Grid {
    /// Spreads each cell over a bell curve whose standard deviation is `radius` canvas units. The sum
    /// of the cells stays the same. A radius below a cell is diffusion: its square is twice the rate.
    pub fn blur(&mut self, radius: f32) -> &mut Self {
        // Any wider, and the grid is level.
        let cells = |axis: Axis| radius.clamp(0.0, 2.0 * axis.length) * axis.density;
        let (mut left, mut stride) = ([self.across, self.down].map(|a| cells(a) * cells(a)), 1);
        loop {
            let area = stride as f32 * stride as f32;
            let shares = left.map(|left| left / area).map(|share| match share >= LEAST_VARIANCE {
                true => share.min(1.0),
                false => 0.0,
            });
            if shares == [0.0; 2] {
                return self;
            }
            self.blur_once(stride, shares.map(weights));
            (left, stride) = (left.map(|left| left - area), 2 * stride);
        }
    }

    fn blur_once(&mut self, stride: usize, [along_rows, along_columns]: [[f32; 3]; 2]) {
        let (columns, margin) = (self.columns(), 2 * stride);
        let mut blurred = std::mem::take(&mut self.spare);
        blurred.resize(self.values.len(), 0.0);
        let beyond = (0..margin).chain(margin + columns..2 * margin + columns);
        let source = |to: usize| margin + self.across.mirrored(to as isize - margin as isize);
        let copies: Vec<_> = beyond.map(|to| (to, source(to))).collect();
        let rows = JOB.div_ceil(columns);
        blurred.chunks_mut(rows * columns).enumerate().in_parallel().for_each(|(job, out)| {
            let mut line = vec![0.0; columns + 2 * margin];
            for (row, out) in (job * rows..).zip(out.chunks_exact_mut(columns)) {
                let beside = |tap: isize| self.down.mirrored(row as isize + tap * stride as isize);
                let taps = [-2, -1, 0, 1, 2].map(|tap| self.row(beside(tap)));
                weigh(taps, along_columns, &mut line[margin..][..columns]);
                copies.iter().for_each(|&(to, from)| line[to] = line[from]);
                weigh([0, 1, 2, 3, 4].map(|tap| &line[tap * stride..]), along_rows, out);
            }
        });
        self.spare = std::mem::replace(&mut self.values, blurred);
    }
}

/// The middle, near and far weights of three taps applied twice, for a variance of up to 1.
fn weights(variance: f32) -> [f32; 3] {
    let side = variance / 4.0;
    let (near, far) = (2.0 * side * (1.0 - 2.0 * side), side * side);
    [1.0 - 2.0 * (near + far), near, far]
}

fn weigh(taps: [&[f32]; 5], weights: [f32; 3], out: &mut [f32]) {
    vectorized!(_simd => weigh_cells(taps, weights, out));
}

#[inline(always)]
fn weigh_cells([a, b, c, d, e]: [&[f32]; 5], [middle, near, far]: [f32; 3], out: &mut [f32]) {
    let count = out.len();
    let (a, b, c, d, e) = (&a[..count], &b[..count], &c[..count], &d[..count], &e[..count]);
    for i in 0..count {
        out[i] = tidy(c[i] * middle + (b[i] + d[i]) * near + (a[i] + e[i]) * far);
    }
}
