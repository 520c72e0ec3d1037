//! An octave at a tile's points, wherever they lie. Each reads the four ramps of its cell from a
//! table, and blends them. Mostly sixteen neighbours lie in one cell, and read it together.

use fearless_simd::f32x4;

use super::corners::{Corners, SKEW};
use crate::math::simd::*;
use crate::noise::perlin::fade;

/// How many points go through each stage together.
pub(super) const RUN: usize = 256;
/// From the simplex lattice to the plane.
const UNSKEW: f32 = 0.211_324_87;
/// The top left, top right, bottom left and bottom right corner of a cell, from its middle.
const SQUARE: [[f32; 4]; 2] = [[-0.5, 0.5, -0.5, 0.5], [-0.5, -0.5, 0.5, 0.5]];
/// The same for a cell of the simplex lattice, which is two triangles.
const RHOMBUS: [[f32; 4]; 2] =
    [[UNSKEW - 0.5, 0.5, -0.5, 0.5 - UNSKEW], [UNSKEW - 0.5, -0.5, 0.5, 0.5 - UNSKEW]];

/// For each of four ramps: its slopes across and down, and its value in the middle of the cell.
#[derive(Clone, Copy)]
#[repr(align(16))]
struct Cell([[f32; 4]; 3]);

#[derive(Default)]
pub(super) struct CellTable {
    cells: Vec<Cell>,
    buffers: Option<Box<Buffers>>,
}

/// For a run of points.
#[repr(align(64))]
struct Buffers {
    /// Each point's way from the middle of its cell, and that cell's number in the low bits.
    places: [[f32; RUN]; 3],
    ramps: [[f32; RUN]; 4],
}

impl CellTable {
    pub fn add(&mut self, corners: &Corners, points: [&[f32]; 2], sum: &mut [f32]) {
        self.set(corners);
        let new = || Box::new(Buffers { places: [[0.0; RUN]; 3], ramps: [[0.0; RUN]; 4] });
        let mut buffers = self.buffers.take().unwrap_or_else(new);
        if corners.is_simplex {
            vectorized!(simd => self.add_runs::<_, true>(simd, corners, points, &mut buffers, sum));
        } else {
            vectorized!(simd => self.add_runs::<_, false>(simd, corners, points, &mut buffers, sum));
        }
        self.buffers = Some(buffers);
    }

    fn set(&mut self, corners: &Corners) {
        let ([to_xs, to_ys], [columns, rows]) =
            (if corners.is_simplex { RHOMBUS } else { SQUARE }, corners.size);
        self.cells.resize(self.cells.len().max(columns * rows), Cell([[0.0; 4]; 3]));
        vectorized!(simd => for (row, cells) in self.cells.chunks_exact_mut(columns).take(rows).enumerate() {
            let (above, below) = (corners.line(row), corners.line(row + 1));
            for (column, Cell([across, down, middle])) in cells.iter_mut().enumerate() {
                let mut fours = [f32x4::splat(simd, 0.0); 3];
                for (plane, four) in fours.iter_mut().enumerate() {
                    let (above, below) = (&above[plane][column..column + 2], &below[plane][column..column + 2]);
                    *four = f32x4::load_array(simd, [above[0], above[1], below[0], below[1]]);
                }
                fours[0].store_array(across);
                fours[1].store_array(down);
                (fours[2] - fours[0] * f32x4::load_array(simd, to_xs) - fours[1] * f32x4::load_array(simd, to_ys)).store_array(middle);
            }
        });
    }

    #[inline(always)]
    fn add_runs<S: Simd, const SIMPLEX: bool>(
        &self,
        simd: S,
        corners: &Corners,
        [xs, ys]: [&[f32]; 2],
        Buffers { places, ramps }: &mut Buffers,
        sum: &mut [f32],
    ) {
        let points = xs.as_chunks::<RUN>().0.iter().zip(ys.as_chunks::<RUN>().0);
        for ((xs, ys), sum) in points.zip(sum.as_chunks_mut::<RUN>().0) {
            locate::<S, SIMPLEX>(simd, corners, [xs, ys], places);
            let [us, vs, numbers] = &*places;
            let mut is_mixed = 0_u32;
            for (index, sixteen) in numbers.as_chunks::<16>().0.iter().enumerate() {
                let is_one = wide(simd, sixteen, 0).simd_eq(sixteen[0]).all_true();
                is_mixed |= u32::from(!is_one) << index;
            }
            for index in set_bits(is_mixed) {
                self.gather(simd, places, index % (RUN / 16), ramps);
            }
            for index in set_bits(is_mixed).map(|index| index % (RUN / 16)) {
                let [a, b, c, d] = &*ramps;
                let ramps = [
                    wide(simd, a, index),
                    wide(simd, b, index),
                    wide(simd, c, index),
                    wide(simd, d, index),
                ];
                blend::<S, SIMPLEX>(
                    [wide(simd, us, index), wide(simd, vs, index)],
                    ramps,
                    &mut sum.as_chunks_mut().0[index],
                );
            }
            for index in
                set_bits(!is_mixed & ((1 << (RUN / 16)) - 1)).map(|index| index % (RUN / 16))
            {
                let Cell([across, down, middle]) =
                    &self.cells[numbers[16 * index].to_bits() as u16 as usize];
                let (u, v) = (wide(simd, us, index), wide(simd, vs, index));
                let mut ramps = [u; 4];
                for (i, ramp) in ramps.iter_mut().enumerate() {
                    *ramp = u * across[i] + v * down[i] + middle[i];
                }
                blend::<S, SIMPLEX>([u, v], ramps, &mut sum.as_chunks_mut().0[index]);
            }
        }
    }

    /// Works out the ramps of the sixteen points with this number, a point's four at a time.
    #[inline(always)]
    fn gather<S: Simd>(
        &self,
        simd: S,
        [us, vs, numbers]: &[[f32; RUN]; 3],
        index: usize,
        ramps: &mut [[f32; RUN]; 4],
    ) {
        for first in [0, 4, 8, 12].map(|part| 16 * index + part) {
            let mut block = [0.0; 16];
            for (i, out) in (first..).zip(block.chunks_exact_mut(4)) {
                let Cell([across, down, middle]) =
                    &self.cells[numbers[i].to_bits() as u16 as usize];
                let (across, down) =
                    (f32x4::load_array_ref(simd, across), f32x4::load_array_ref(simd, down));
                (across * us[i] + down * vs[i] + f32x4::load_array_ref(simd, middle))
                    .store_slice(out);
            }
            for (ramp, plane) in f32x4::load_four_interleaved(simd, &block).iter().zip(&mut *ramps)
            {
                ramp.store_slice(&mut plane[first..][..4]);
            }
        }
    }
}

#[inline(always)]
fn set_bits(mut bits: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(
        #[inline(always)]
        move || {
            let lowest = (bits != 0).then_some(bits.trailing_zeros() as usize);
            bits &= bits.wrapping_sub(1);
            lowest
        },
    )
}

#[inline(always)]
fn locate<S: Simd, const SIMPLEX: bool>(
    simd: S,
    &Corners { octave, lattice, first, size, .. }: &Corners,
    points: [&[f32]; 2],
    [us, vs, numbers]: &mut [[f32; RUN]; 3],
) {
    let columns = size[0] as f32;
    sweep_wide(
        simd,
        points,
        [us, vs, numbers],
        #[inline(always)]
        |[x, y], _| {
            let (mut x, mut y) = (x * lattice.frequency[0], y * lattice.frequency[1]);
            if SIMPLEX {
                let skew = (x + y) * SKEW;
                (x, y) = (x + skew, y + skew);
            }
            let (x, y) = (x + octave.shift[0], y + octave.shift[1]);
            let (column, row) = (x + ROUNDER, y + ROUNDER);
            let (mut u, mut v) = (x - (column - ROUNDER), y - (row - ROUNDER));
            if SIMPLEX {
                let back = (u + v) * UNSKEW;
                (u, v) = (u - back, v - back);
            }
            [u, v, (row - (ROUNDER + first[1])) * columns + (column - first[0])]
        },
    );
}

#[inline(always)]
fn blend<S: Simd, const SIMPLEX: bool>(
    [u, v]: [Wide<S>; 2],
    [a, b, c, d]: [Wide<S>; 4],
    sum: &mut [f32; 16],
) {
    let value = if SIMPLEX {
        // A corner reaches as far as the root of a half, so the one of the other triangle adds nothing.
        let (square, near) = (u * u + v * v, RHOMBUS[0][3]);
        let (even, odd, aside) =
            (-square + (0.5 - 2.0 * near * near), (u + v) * (2.0 * near), u - v);
        let (ends, side) =
            (kernel(even - odd) * a + kernel(even + odd) * d, kernel(aside.abs() - square));
        ends + side * aside.simd_gt(0.0).select(b, c)
    } else {
        let across = fade(u);
        let (above, below) = (a + (b - a) * across, c + (d - c) * across);
        above + (below - above) * fade(v)
    };
    (wide(u.simd, sum, 0) + value).store_array(sum);
}

/// A corner's weight, from a half less the square of its distance.
#[inline(always)]
fn kernel<S: Simd>(reach: Wide<S>) -> Wide<S> {
    let square = reach.at_least(0.0) * reach;
    square * square
}
