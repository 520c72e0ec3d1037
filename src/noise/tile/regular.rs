//! An octave of Perlin noise at the crossings of a tile's columns and rows.
//!
//! Along one lattice line, the noise at a column is `level + slope · dy`. Between two lines it is
//! `p + q·t + w·(r + s·t)`, where `t` is the row's place in the cell and `w` its fade.

use fearless_simd::f32x8;

use super::corners::{Corners, SIDE};
use crate::math::simd::*;
use crate::noise::fractal::{USUAL, levelled};
use crate::noise::perlin::fade;

/// A number for each column or row. A vector may start at any of them, so there is room to spare.
type Line = [f32; SIDE + 16];

/// Where the columns, or the rows, lie in the lattice.
#[repr(align(64))]
struct Places {
    /// From the middle of the cell.
    offsets: Line,
    fades: Line,
    /// For each run that lies in one cell: that cell, and where the run starts and ends.
    runs: [[u16; 3]; SIDE],
    count: usize,
}

impl Places {
    #[inline(always)]
    fn new<S: Simd>(simd: S, corners: &Corners, axis: usize, coordinates: &[f32; SIDE]) -> Self {
        let mut places =
            Self { offsets: [0.0; _], fades: [0.0; _], runs: [[0; 3]; SIDE], count: 0 };
        let (octave, mut cells) = (&corners.octave, [0.0; SIDE]);
        let outputs = [&mut cells, &mut places.offsets[..SIDE], &mut places.fades[..SIDE]];
        sweep_wide(
            simd,
            [coordinates],
            outputs,
            #[inline(always)]
            |[coordinate], _| {
                let position = coordinate * octave.frequency + octave.shift[axis];
                let offset = position - (position + ROUNDER - ROUNDER);
                [position + ROUNDER - corners.first[axis], offset, fade(offset)]
            },
        );
        let mut start = 0;
        for (run, out) in cells.chunk_by(|a, b| a == b).zip(&mut places.runs) {
            *out = [run[0].to_bits() as u16, start, start + run.len() as u16];
            (start, places.count) = (out[2], places.count + 1);
        }
        places
    }
}

/// Adds the octave to `sum`. If it has a `folded` weight, it is folded first.
pub(super) fn add(
    corners: &Corners,
    grid: &[[f32; SIDE]; 2],
    folded: Option<f32>,
    sum: &mut [f32],
) {
    vectorized!(simd => add_rows(simd, corners, grid, folded, sum.as_chunks_mut().0));
}

#[inline(always)]
fn add_rows<S: Simd>(
    simd: S,
    corners: &Corners,
    [xs, ys]: &[[f32; SIDE]; 2],
    folded: Option<f32>,
    sums: &mut [[f32; SIDE]],
) {
    let (columns, rows) = (Places::new(simd, corners, 0, xs), Places::new(simd, corners, 1, ys));
    // The levels and the slopes on the even and on the odd lattice line, and which lines those are.
    let (mut lines, mut known) = (Aligned([[[0.0; SIDE + 16]; 2]; 2]), [usize::MAX; 2]);
    for &[cell, start, end] in &rows.runs[..rows.count] {
        let (cell, span) = (usize::from(cell), usize::from(start)..sums.len().min(end.into()));
        if span.is_empty() {
            break;
        }
        for line in cell..cell + 2 {
            if std::mem::replace(&mut known[line % 2], line) != line {
                set_line(simd, corners.line(line), &columns, &mut lines.0[line % 2]);
            }
        }
        let ([a, b], [c, d]) = (&lines.0[cell % 2], &lines.0[1 - cell % 2]);
        for index in 0..SIDE / 16 {
            let (b, d) = (wide(simd, b, index), wide(simd, d, index));
            let above = wide(simd, a, index) + b * 0.5;
            let (r, s) = (wide(simd, c, index) - d * 0.5 - above, d - b);
            // A folded octave is twice its size, less 1.
            let weight = folded.unwrap_or(0.0);
            let places = rows.offsets[span.clone()].iter().zip(&rows.fades[span.clone()]);
            for ((&t, &fade), sums) in places.zip(&mut sums[span.clone()]) {
                let mut value = above + b * t + (r + s * t) * fade;
                if folded.is_some() {
                    value = value.abs();
                    if value.simd_gt(USUAL).any_true() {
                        value = levelled(value);
                    }
                    value = value * (2.0 * weight) - weight;
                }
                (wide(simd, sums, index) + value).store_array(&mut sums.as_chunks_mut().0[index]);
            }
        }
    }
}

/// Each run of columns is written a vector at a time, and the next run writes over what is too much.
#[inline(always)]
fn set_line<S: Simd>(
    simd: S,
    [across, down, values]: [&[f32]; 3],
    columns: &Places,
    [levels, slopes]: &mut [Line; 2],
) {
    for &[cell, start, end] in &columns.runs[..columns.count] {
        let pair = |ramps: &[f32]| (ramps[usize::from(cell)], ramps[usize::from(cell) + 1]);
        let (across, down, values) = (pair(across), pair(down), pair(values));
        let middles = (values.0 + 0.5 * across.0, values.1 - 0.5 * across.1);
        let mut x = usize::from(start) % SIDE;
        loop {
            let t = f32x8::from_slice(simd, &columns.offsets[x..x + 8]);
            let fade = f32x8::from_slice(simd, &columns.fades[x..x + 8]);
            let rise = t * (across.1 - across.0) + (middles.1 - middles.0);
            (t * across.0 + middles.0 + rise * fade).store_slice(&mut levels[x..x + 8]);
            (fade * (down.1 - down.0) + down.0).store_slice(&mut slopes[x..x + 8]);
            x += 8;
            if x >= usize::from(end).min(SIDE) {
                break;
            }
        }
    }
}
