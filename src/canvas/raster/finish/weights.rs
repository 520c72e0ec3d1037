//! Weighted sums along one axis, which is all that shrinking, enlarging and blurring come to.

use std::cell::RefCell;
use std::ops::Range;
use std::sync::Arc;

use fearless_simd::f32x4;

use super::super::tile::TILE;
use crate::math::simd::*;

/// How each of some outputs is made from a few neighbouring inputs.
pub(super) struct Weights {
    pub inputs: Range<usize>,
    pub outputs: Range<usize>,
    taps: usize,
    /// Each output's first input, counted from the start of `inputs`.
    firsts: Vec<usize>,
    all: Vec<f32>,
    /// The sum of each output's weights.
    pub totals: Vec<f32>,
}

/// Weights for each column of tiles, and for each row of them.
pub(super) type Tiling = Arc<[Vec<Weights>; 2]>;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Direction {
    /// From a row of cells to a part of a row of pixels of the same length.
    ToPixels,
    /// What a part of a row of pixels adds to the cells.
    ToCells,
}

/// As many tilings as one picture's finish can need.
const KEPT_TILINGS: usize = 5;

/// The next frame nearly always needs the same ones, so a thread keeps its latest.
pub(super) fn tiling(
    cells: [usize; 2],
    size: [usize; 2],
    tile: usize,
    direction: Direction,
    repeats: bool,
) -> Tiling {
    type Key = ([usize; 2], [usize; 2], usize, Direction, bool);
    thread_local! {
        static KEPT: RefCell<Vec<(Key, Tiling)>> = RefCell::default();
    }
    let along = |axis: usize| {
        let parts = (0..size[axis]).step_by(tile).map(|first| first..size[axis].min(first + tile));
        parts
            .map(|part| Weights::between(cells[axis], size[axis], part, direction, repeats))
            .collect()
    };
    KEPT.with_borrow_mut(|kept| {
        let key = (cells, size, tile, direction, repeats);
        let known = kept.iter().position(|(known, _)| *known == key);
        let tiling =
            known.map_or_else(|| Arc::new([0, 1].map(along)), |index| kept.remove(index).1);
        kept.truncate(KEPT_TILINGS - 1);
        kept.insert(0, (key, tiling.clone()));
        tiling
    })
}

/// A pixel, a cell, and how much of the cell the pixel shows.
type Overlap = (usize, usize, f64);

/// Each cell is a quadratic B-spline, and each pixel the mean of those over its own width. So a
/// picture of four times the size, scaled down, is the same one.
///
/// If the picture `repeats`, the cells have a border: one more at each end, which stands for the cell at
/// the other end. So the cells that a pixel shows still lie side by side.
fn overlaps(
    cells: usize,
    pixels: usize,
    part: Range<usize>,
    repeats: bool,
) -> impl Iterator<Item = Overlap> {
    let pitch = cells as f64 / pixels as f64;
    let area_until = |x: f64| {
        let cube = |from: f64| (x.min(1.5) - from).max(0.0);
        let [a, b, c] = [-1.5, -0.5, 0.5].map(|from| cube(from) * cube(from) * cube(from));
        (a - 3.0 * b + 3.0 * c) / 6.0
    };
    part.flat_map(move |pixel| {
        let [from, to] = [pixel, pixel + 1].map(|edge| edge as f64 * pitch);
        (from.floor() as i64 - 1..=to.ceil() as i64).map(move |cell| {
            let middle = cell as f64 + 0.5;
            let share = (area_until(to - middle) - area_until(from - middle)) / pitch;
            let border = i64::from(repeats);
            (pixel, (cell + border).clamp(0, cells as i64 - 1 + 2 * border) as usize, share)
        })
    })
}

impl Weights {
    pub fn between(
        cells: usize,
        pixels: usize,
        part: Range<usize>,
        direction: Direction,
        repeats: bool,
    ) -> Self {
        let directed = |overlap @ (pixel, cell, share): Overlap| match direction {
            Direction::ToPixels => overlap,
            Direction::ToCells => (cell, pixel, share * cells as f64 / pixels as f64),
        };
        Self::new(&overlaps(cells, pixels, part, repeats).map(directed).collect::<Vec<_>>())
    }

    /// From outputs, inputs and their weights.
    fn new(terms: &[Overlap]) -> Self {
        const NONE: Range<usize> = Range { start: usize::MAX, end: 0 };
        let grown = |range: Range<usize>, at: usize| range.start.min(at)..range.end.max(at + 1);
        let outputs = terms.iter().map(|term| term.0).fold(NONE, grown);
        let inputs = terms.iter().map(|term| term.1).fold(NONE, grown);
        let mut reaches = vec![NONE; outputs.len()];
        for &(output, input, _) in terms {
            let reach = &mut reaches[output - outputs.start];
            *reach = grown(reach.clone(), input - inputs.start);
        }
        let taps = reaches.iter().map(Range::len).max().unwrap_or(0);
        let firsts: Vec<_> =
            reaches.iter().map(|reach| reach.start.min(inputs.len() - taps)).collect();
        let mut all = vec![0.0; taps * outputs.len()];
        for &(output, input, weight) in terms {
            let output = output - outputs.start;
            all[output * taps + input - inputs.start - firsts[output]] += weight as f32;
        }
        let totals = all.chunks_exact(taps).map(|weights| weights.iter().sum()).collect();
        Self { inputs, outputs, taps, firsts, all, totals }
    }

    /// Works out row `y` of the output. The input's rows are `stride` floats apart.
    #[inline(always)]
    pub fn down<S: Simd>(&self, simd: S, y: usize, input: &[f32], stride: usize, out: &mut [f32]) {
        let weights = &self.all[y * self.taps..][..self.taps];
        weigh(simd, weights, &input[self.firsts[y] * stride..], stride, out);
    }

    /// Enlarges columns of `stride` floats, which is a multiple of four, into as many lines of a tile.
    pub fn enlarge(&self, columns: &[f32], stride: usize, buffers: &mut EnlargeBuffers) {
        let EnlargeBuffers { columns: enlarged, lines } = buffers;
        enlarged.resize(TILE * stride, 0.0);
        lines.resize(TILE * stride, 0.0);
        vectorized!(simd => {
            for (x, column) in enlarged.chunks_exact_mut(stride).take(self.outputs.len()).enumerate() {
                self.down(simd, x, columns, stride, column);
            }
            transpose(simd, enlarged, stride, lines);
        });
    }

    /// Works out a row of pixels of four channels from another.
    #[inline(always)]
    pub fn across<S: Simd>(&self, simd: S, input: &[f32], out: &mut [f32]) {
        let (input, out) = (input.as_chunks::<4>().0, out.as_chunks_mut::<4>().0);
        for ((out, &first), weights) in
            out.iter_mut().zip(&self.firsts).zip(self.all.chunks_exact(self.taps))
        {
            let mut sum = f32x4::splat(simd, 0.0);
            for (&weight, pixel) in weights.iter().zip(&input[first..]) {
                sum += f32x4::load_array_ref(simd, pixel) * weight;
            }
            sum.store_slice(out);
        }
    }
}

/// Buffers that serve from tile to tile.
#[derive(Default)]
pub(super) struct EnlargeBuffers {
    /// Sums across are made column by column, so that they are of whole vectors.
    columns: Vec<f32>,
    pub lines: Vec<f32>,
}

/// Turns rows of `width` floats into columns. Both sides are multiples of four.
#[inline(always)]
fn transpose<S: Simd>(simd: S, rows: &[f32], width: usize, out: &mut [f32]) {
    let (quads, height) = (width / 4, rows.len() / width);
    let (rows, out) = (rows.as_chunks::<4>().0, out.as_chunks_mut::<4>().0);
    for (y, rows) in rows.chunks_exact(4 * quads).enumerate() {
        for (x, out) in out.chunks_exact_mut(height).take(quads).enumerate() {
            let block = [rows[x], rows[quads + x], rows[2 * quads + x], rows[3 * quads + x]];
            for (i, column) in
                f32x4::load_four_interleaved(simd, block.as_flattened()).iter().enumerate()
            {
                column.store_array(&mut out[i * (height / 4) + y]);
            }
        }
    }
}

/// A tile of a smaller picture that has been enlarged across, and is enlarged down as it is read.
pub(super) struct Enlarged<'a> {
    pub down: &'a Weights,
    pub lines: &'a [f32],
    /// The floats in a line.
    pub stride: usize,
}

impl Enlarged<'_> {
    #[inline(always)]
    pub fn row<S: Simd>(&self, simd: S, y: usize, out: &mut [f32]) {
        self.down.down(simd, y, self.lines, self.stride, out);
    }

    /// Sets each row that lies on the picture.
    pub fn fill<'a>(&self, rows: impl Iterator<Item = &'a mut [f32]>) {
        let rows = rows.take(self.down.outputs.len()).enumerate();
        vectorized!(simd => for (y, out) in rows {
            self.row(simd, y, out);
        });
    }
}

/// Sets `out` to a weighted sum of runs of the input, which start `stride` floats apart. Its length
/// is a multiple of four.
#[inline(always)]
pub(super) fn weigh<S: Simd>(
    simd: S,
    weights: &[f32],
    input: &[f32],
    stride: usize,
    out: &mut [f32],
) {
    let (blocks, rest) = out.as_chunks_mut::<32>();
    let done = 32 * blocks.len();
    for (index, out) in blocks.iter_mut().enumerate() {
        let mut sums = [Wide::splat(simd, 0.0); 2];
        for (tap, &weight) in weights.iter().enumerate() {
            let run = &input[tap * stride + 32 * index..][..32];
            sums = [sums[0] + wide(simd, run, 0) * weight, sums[1] + wide(simd, run, 1) * weight];
        }
        sums[0].store_slice(&mut out[..16]);
        sums[1].store_slice(&mut out[16..]);
    }
    for (index, out) in rest.chunks_exact_mut(4).enumerate() {
        let mut sum = f32x4::splat(simd, 0.0);
        for (tap, &weight) in weights.iter().enumerate() {
            sum += f32x4::from_slice(simd, &input[tap * stride + done + 4 * index..][..4]) * weight;
        }
        sum.store_slice(out);
    }
}

/// The weights of a Gaussian with this variance, out to at most `reach` places each way.
pub(super) fn bell(variance: f32, reach: usize) -> Vec<f32> {
    // Sampled, so narrow a bell would be narrower still.
    if variance < 0.4 {
        return vec![variance.max(0.0) / 2.0, 1.0 - variance.max(0.0), variance.max(0.0) / 2.0];
    }
    let reach = ((3.5 * variance.sqrt()).ceil() as usize).min(reach) as i32;
    let height = |place: i32| libm::expf(-(place as f32 * place as f32) / (2.0 * variance));
    let total: f32 = (-reach..=reach).map(height).sum();
    (-reach..=reach).map(|place| height(place) / total).collect()
}
