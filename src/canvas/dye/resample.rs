//! A fluid's cells at the pixels of a patch, through a cubic filter that widens where pixels are larger than cells.

use std::ops::Range;

use fearless_simd::f32x4;

use crate::canvas::{Patch, TILE};
use crate::math::Point;
use crate::math::simd::*;
use crate::sim::{Cell, Layout};

/// The samples along a side: a patch's pixels, and one more at each end for the slopes.
pub(super) const SIDE: usize = TILE + 2;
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
    /// The columns and the rows of the cells that are read.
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
        for (cell, weight) in (first..).zip(&mut weights[..count]) {
            *weight = cubic((cell as f32 - at).abs() * 2.0 / reach);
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

/// The filter of Mitchell and Netravali (1988), with B = 0.7. The sharper ones show the cells in a slope.
fn cubic(t: f32) -> f32 {
    const B: f32 = 0.7;
    const C: f32 = (1.0 - B) / 2.0;
    match t {
        ..1.0 => {
            ((12.0 - 9.0 * B - 6.0 * C) * t + (12.0 * B + 6.0 * C - 18.0)) * t * t + (6.0 - 2.0 * B)
        }
        ..2.0 => (2.0 - t) * (2.0 - t) * ((2.0 * B + 6.0 * C) - (B + 6.0 * C) * t),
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
            // The samples between the corners may round differently.
            let start =
                ends.iter().map(|taps| taps.first.saturating_sub(1)).fold(usize::MAX, usize::min);
            start
                ..ends
                    .iter()
                    .map(|taps| taps.first + taps.count + 1)
                    .fold(0, usize::max)
                    .min(counts[axis])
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
        let mut line = vec![[0.0; 4]; xs.len()];
        vectorized!(simd => for (y, down) in rows.iter().enumerate() {
            let sums = line.as_flattened_mut();
            sums.fill(0.0);
            for (row, weight) in (down.first - ys.start..).zip(down.weights()) {
                for (sum, amount) in sums.iter_mut().zip(cells[row * stride..].as_flattened()) {
                    *sum += amount * weight;
                }
            }
            for (x, across) in columns.iter().enumerate() {
                let sample = weighted(simd, &line[across.first - xs.start..], across.weights());
                for part in 0..4 {
                    out[part][y * SIDE + x] = sample[part];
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

/// The sum of cells times weights, of which there are at least four.
#[inline(always)]
fn weighted<S: Simd>(simd: S, cells: &[Cell], weights: &[f32]) -> f32x4<S> {
    let (cells, mut sum) = (&cells[..weights.len()], f32x4::splat(simd, 0.0));
    for (cell, &weight) in cells[..4].iter().zip(&weights[..4]) {
        sum += f32x4::load_array_ref(simd, cell) * weight;
    }
    for (cell, &weight) in cells[4..].iter().zip(&weights[4..]) {
        sum += f32x4::load_array_ref(simd, cell) * weight;
    }
    sum
}
