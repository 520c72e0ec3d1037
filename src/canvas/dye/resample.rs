//! A fluid's cells at the pixels of a patch, through a cubic filter that widens where pixels are larger than cells.

use std::ops::Range;

use fearless_simd::f32x4;

use crate::canvas::{Patch, TILE};
use crate::math::Point;
use crate::math::simd::*;
use crate::sim::{Cell, Layout};

/// The samples along a side: a patch's pixels, one more at each end for the slopes, and two to make a multiple of four.
pub(super) const SIDE: usize = TILE + 4;
/// The most that the filter widens. It then reaches as far as a fluid's margin does.
const MAX_WIDTH: f32 = 5.0;
const MAX_TAPS: usize = 4 * MAX_WIDTH as usize;

/// Each of a cell's four numbers at every sample, row by row.
pub(super) type Samples = [[f32; SIDE * SIDE]; 4];

/// Where the samples of a patch lie among the cells.
pub(super) struct Footprint {
    layout: Layout,
    first: Point,
    /// From a sample to the next in its row, and to the next in its column.
    steps: [Point; 2],
    /// The columns and the rows of the samples, if those are upright.
    lines: Option<[[Taps; SIDE]; 2]>,
    /// The columns and the rows of the cells that are read, in whole fours.
    pub spans: [Range<usize>; 2],
}

/// The cells that one sample reads along an axis.
struct Taps {
    first: usize,
    count: usize,
    weights: [f32; MAX_TAPS],
}

impl Taps {
    /// For a place among `cells` cells, and samples that are `pixel` cells apart.
    fn new(at: f32, cells: usize, pixel: f32) -> Self {
        let width = if pixel > 1.0 { pixel.min(MAX_WIDTH) } else { 1.0 };
        let count = (4.0 * width).round() as usize;
        let reach = count as f32 / 2.0;
        let at = at.max(reach - 1.0).min(cells as f32 - reach - 1.0);
        let (first, mut weights) = ((at - reach + 1.0) as usize, [0.0; MAX_TAPS]);
        // A sharp filter would show the cells in an enlarged edge.
        let blur = (1.25 - 0.75 * pixel).clamp(0.6, 1.0);
        for (cell, weight) in (first..).zip(&mut weights[..count]) {
            *weight = cubic((cell as f32 - at).abs() * 2.0 / reach, blur);
        }
        let total: f32 = weights[..count].iter().sum();
        weights[..count].iter_mut().for_each(|weight| *weight /= total);
        Self { first, count, weights }
    }

    #[inline]
    fn weights(&self) -> &[f32] {
        &self.weights[..self.count]
    }
}

/// Six times a filter of Mitchell and Netravali (1988). At `b` = 1 it is the B-spline, and below that sharper.
#[inline]
fn cubic(t: f32, b: f32) -> f32 {
    let c = (1.0 - b) / 2.0;
    match t {
        ..1.0 => {
            ((12.0 - 9.0 * b - 6.0 * c) * t + (12.0 * b + 6.0 * c - 18.0)) * t * t + (6.0 - 2.0 * b)
        }
        ..2.0 => (2.0 - t) * (2.0 - t) * ((2.0 * b + 6.0 * c) - (b + 6.0 * c) * t),
        _ => 0.0,
    }
}

impl Footprint {
    pub fn new(patch: &Patch, layout: Layout) -> Self {
        let place = |x: usize, y: usize| layout.place(patch.point(x, y));
        let steps = [place(TILE - 1, 0), place(0, TILE - 1)]
            .map(|end| (end - place(0, 0)) / (TILE - 1) as f32);
        let first = place(0, 0) - steps[0] - steps[1];
        let [across, down] = steps.map(|step| step * (SIDE - 1) as f32);
        let corners =
            [first, first + across, first + down, first + across + down].map(<[f32; 2]>::from);
        let counts = [layout.columns, layout.rows];
        let widths = Self::widths(steps);
        let spans = [0, 1].map(|axis| {
            let ends = corners.map(|corner| Taps::new(corner[axis], counts[axis], widths[axis]));
            let firsts = || ends.iter().map(|taps| taps.first);
            // The samples between the corners may round differently.
            let start = firsts().fold(usize::MAX, usize::min).saturating_sub(1);
            let end = firsts().fold(0, usize::max) + ends[0].count + 1;
            start - start % 4..end.next_multiple_of(4).min(counts[axis])
        });
        let line = |axis: usize| {
            let (first, step) =
                (<[f32; 2]>::from(first)[axis], <[f32; 2]>::from(steps[axis])[axis]);
            std::array::from_fn(|i| Taps::new(first + step * i as f32, counts[axis], widths[axis]))
        };
        Self { layout, first, steps, lines: (!patch.is_turned()).then(|| [0, 1].map(line)), spans }
    }

    /// The cells that a pixel spans along each of their axes.
    fn widths([across, down]: [Point; 2]) -> [f32; 2] {
        [Point::new(across.x, down.x).length(), Point::new(across.y, down.y).length()]
    }

    /// The cells from one pixel to the next.
    pub fn pixel(&self) -> f32 {
        self.steps[0].length().max(self.steps[1].length())
    }

    /// Sets the samples. `cells` starts with the first cell of the spans, and has rows of `stride`.
    pub fn resample(&self, cells: &[Cell], stride: usize, out: &mut Samples) {
        let Some(lines) = &self.lines else { return self.resample_turned(cells, stride, out) };
        let ([xs, ys], [columns, rows]) = (&self.spans, lines);
        // A vector holds four cells, so each weight stands four times.
        let fours = columns[0].count.div_ceil(4);
        let spread =
            |taps: &Taps, four: usize| std::array::from_fn(|i| taps.weights[4 * four + i / 4]);
        let weights = (0..fours).map(|four| columns.each_ref().map(|taps| spread(taps, four)));
        let weights: Vec<[[f32; 16]; SIDE]> = weights.collect();
        let starts = columns.each_ref().map(|taps| 4 * (taps.first - xs.start));
        let (mut line, mut samples) = (vec![0.0; 4 * xs.len() + 16], [[0.0; 4]; SIDE]);
        vectorized!(simd => for (y, down) in rows.iter().enumerate().take(TILE + 2) {
            let above = cells[(down.first - ys.start) * stride..].as_flattened();
            filter_down(simd, above, 4 * stride, down.weights(), &mut line[..4 * xs.len()]);
            samples.fill([0.0; 4]);
            for (four, weights) in weights.iter().enumerate() {
                filter_across(simd, &line[16 * four..], &starts, weights, &mut samples);
            }
            for (x, four) in (0..).step_by(4).zip(samples.as_flattened().chunks_exact(16)) {
                for (part, plane) in f32x4::load_four_interleaved(simd, four).iter().zip(&mut *out) {
                    part.store_slice(&mut plane[y * SIDE + x..][..4]);
                }
            }
        });
    }

    fn resample_turned(&self, cells: &[Cell], stride: usize, out: &mut Samples) {
        let ([xs, ys], widths) = (&self.spans, Self::widths(self.steps));
        for i in 0..SIDE * SIDE {
            let place =
                self.first + self.steps[0] * (i % SIDE) as f32 + self.steps[1] * (i / SIDE) as f32;
            let across = Taps::new(place.x, self.layout.columns, widths[0]);
            let (down, mut sum) = (Taps::new(place.y, self.layout.rows, widths[1]), [0.0; 4]);
            for (row, share) in (down.first - ys.start..).zip(down.weights()) {
                for (cell, weight) in
                    cells[row * stride + across.first - xs.start..].iter().zip(across.weights())
                {
                    sum.iter_mut()
                        .zip(cell)
                        .for_each(|(sum, amount)| *sum += amount * (weight * share));
                }
            }
            out.iter_mut().zip(sum).for_each(|(plane, sum)| plane[i] = sum);
        }
    }
}

/// Sets a line to the sum of some rows times their weights, of which there are at least four.
#[inline(always)]
fn filter_down<S: Simd>(simd: S, rows: &[f32], stride: usize, weights: &[f32], line: &mut [f32]) {
    let (row, [a, b, c, d]) =
        (|tap: usize| &rows[tap * stride..], [0, 1, 2, 3].map(|tap| weights[tap]));
    sweep_wide(
        simd,
        [row(0), row(1), row(2), row(3)],
        [line],
        #[inline(always)]
        |rows, _| [(rows[0] * a + rows[1] * b) + (rows[2] * c + rows[3] * d)],
    );
    for (tap, &weight) in weights.iter().enumerate().skip(4) {
        sweep_wide(
            simd,
            [row(tap)],
            [line],
            #[inline(always)]
            |[row], [sum]| [sum + row * weight],
        );
    }
}

/// Adds four cells of a line, times their weights, to each sample.
#[inline(always)]
fn filter_across<S: Simd>(
    simd: S,
    line: &[f32],
    starts: &[usize; SIDE],
    weights: &[[f32; 16]; SIDE],
    samples: &mut [Cell; SIDE],
) {
    for ((&start, weights), sample) in starts.iter().zip(weights).zip(samples) {
        let cells = Wide::from_slice(simd, &line[start..start + 16]);
        let (left, right) = (cells * Wide::load_array_ref(simd, weights)).split();
        let (even, odd) = (left + right).split();
        (f32x4::load_array_ref(simd, sample) + (even + odd)).store_array(sample);
    }
}
