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

/// Buffers that serve from octave to octave.
#[repr(align(64))]
pub(super) struct GridBuffers {
    /// The levels and the slopes on the even and on the odd lattice line.
    lines: [[Line; 2]; 2],
    places: [Places; 2],
}

impl Default for GridBuffers {
    fn default() -> Self {
        const NONE: Places =
            Places { offsets: [0.0; _], fades: [0.0; _], runs: [[0; 3]; SIDE], count: 0 };
        Self { lines: [[[0.0; _]; 2]; 2], places: [NONE; 2] }
    }
}

impl Places {
    #[inline(always)]
    fn set<S: Simd>(&mut self, simd: S, corners: &Corners, axis: usize, coordinates: &[f32; SIDE]) {
        let (octave, mut cells) = (&corners.octave, [0.0; SIDE]);
        let outputs = [&mut cells, &mut self.offsets[..SIDE], &mut self.fades[..SIDE]];
        sweep_wide(
            simd,
            [coordinates],
            outputs,
            #[inline(always)]
            |[coordinate], _| {
                let position = coordinate * corners.lattice.frequency[axis] + octave.shift[axis];
                let offset = position - (position + ROUNDER - ROUNDER);
                [position + ROUNDER - corners.first[axis], offset, fade(offset)]
            },
        );
        let mut start = 0;
        self.count = 0;
        for (run, out) in cells.chunk_by(|a, b| a == b).zip(&mut self.runs) {
            *out = [run[0].to_bits() as u16, start, start + run.len() as u16];
            (start, self.count) = (out[2], self.count + 1);
        }
    }
}

/// Adds the octave to `sum`, or its size times a `folded` weight.
pub(super) fn add(
    corners: &Corners,
    grid: &[[f32; SIDE]; 2],
    folded: Option<f32>,
    buffers: &mut GridBuffers,
    sum: &mut [f32],
) {
    vectorized!(simd => add_rows(simd, corners, grid, folded, buffers, sum.as_chunks_mut().0));
}

#[inline(always)]
fn add_rows<S: Simd>(
    simd: S,
    corners: &Corners,
    [xs, ys]: &[[f32; SIDE]; 2],
    folded: Option<f32>,
    GridBuffers { lines, places: [columns, rows] }: &mut GridBuffers,
    sums: &mut [[f32; SIDE]],
) {
    columns.set(simd, corners, 0, xs);
    rows.set(simd, corners, 1, ys);
    // Which lines of the lattice are in `lines`.
    let mut known = [usize::MAX; 2];
    for &[cell, start, end] in &rows.runs[..rows.count] {
        let (cell, span) = (usize::from(cell), usize::from(start)..sums.len().min(end.into()));
        if span.is_empty() {
            break;
        }
        for line in cell..cell + 2 {
            if std::mem::replace(&mut known[line % 2], line) != line {
                set_line(simd, corners.line(line), columns, &mut lines[line % 2]);
            }
        }
        let ([a, b], [c, d]) = (&lines[cell % 2], &lines[1 - cell % 2]);
        for index in 0..SIDE / 16 {
            let (b, d) = (wide(simd, b, index), wide(simd, d, index));
            let above = wide(simd, a, index) + b * 0.5;
            let (r, s) = (wide(simd, c, index) - d * 0.5 - above, d - b);
            let places = rows.offsets[span.clone()].iter().zip(&rows.fades[span.clone()]);
            let sums = &mut sums[span.clone()];
            match folded {
                None => add_column(
                    places,
                    sums,
                    index,
                    #[inline(always)]
                    |t, fade| above + b * t + (r + s * t) * fade,
                ),
                Some(weight) => add_folded([above, b, r, s], weight, places, sums, index),
            }
        }
    }
}

/// Adds a value to the sixteen sums with this number in each row, given the row's place and its fade.
#[inline(always)]
fn add_column<'a, S: Simd>(
    places: impl Iterator<Item = (&'a f32, &'a f32)>,
    sums: &mut [[f32; SIDE]],
    index: usize,
    mut value: impl FnMut(f32, f32) -> Wide<S>,
) {
    for ((&t, &fade), sums) in places.zip(sums) {
        let value = value(t, fade);
        (wide(value.simd, sums, index) + value).store_array(&mut sums.as_chunks_mut().0[index]);
    }
}

/// Adds the sizes of values, times `weight`. Peaks are rare, so they are bent into range afterwards.
#[inline(always)]
fn add_folded<'a, S: Simd>(
    [p, q, r, s]: [Wide<S>; 4],
    weight: f32,
    places: impl Iterator<Item = (&'a f32, &'a f32)> + Clone,
    sums: &mut [[f32; SIDE]],
    index: usize,
) {
    let mut most = Wide::splat(p.simd, 0.0);
    add_column(
        places.clone(),
        sums,
        index,
        #[inline(always)]
        |t, fade| {
            let size = (p + q * t + (r + s * t) * fade).abs();
            most = most.at_least(size);
            size * weight
        },
    );
    if most.simd_gt(USUAL).any_true() {
        add_column(
            places,
            sums,
            index,
            #[inline(always)]
            |t, fade| {
                let size = (p + q * t + (r + s * t) * fade).abs();
                (levelled(size) - size) * weight
            },
        );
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
