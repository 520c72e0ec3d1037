//! The grain of the paper, worked out once for each block of a tile that a mark touches.
//!
//! It is three octaves of gradient noise on triangular lattices, which have no direction that the eye
//! picks out. A rougher paper has more of the coarse octaves.

use fearless_simd::u32x16;

use super::pixels::{BLOCKS, Target};
use super::texture::{MIXER, STRIDES, WORD, signed, visibility};
use crate::canvas::brush::Paper;
use crate::math::simd::*;
use crate::math::{Point, lerp};

/// Each octave's cell in canvas units, and its weight on the smoothest and on the roughest paper.
const OCTAVES: [(f32, [f32; 2]); 3] =
    [(3.1, [0.1, 0.66]), (1.27, [0.4, 0.66]), (0.53, [0.9, 0.36])];
/// The distance between the rows of a triangular lattice whose sides are 1.
const ROW_HEIGHT: f32 = 0.866_025_4;
/// Gives an octave a variance of 1.
const GAIN: f32 = 21.50;

pub(super) struct PaperGrain {
    /// The paper, the tile's first pixel and the size of a pixel that the heights are for.
    key: Option<(Paper, [u32; 2], Point)>,
    octaves: [Lattice; 3],
    hidden_variance: f32,
    heights: Vec<Aligned<[f32; 16]>>,
    is_known: [bool; BLOCKS],
}

impl Default for PaperGrain {
    fn default() -> Self {
        Self {
            key: None,
            octaves: Default::default(),
            hidden_variance: 1.0,
            heights: vec![Aligned([0.0; 16]); BLOCKS],
            is_known: [false; BLOCKS],
        }
    }
}

impl PaperGrain {
    pub fn move_to(&mut self, paper: &Paper, target: &Target) {
        let key = Some((*paper, target.origin, target.pitch));
        if key == self.key {
            return;
        }
        (self.key, self.is_known, self.hidden_variance) = (key, [false; BLOCKS], 0.0);
        let weights = OCTAVES.map(|(_, [smooth, rough])| lerp(smooth, rough, paper.tooth));
        let total = weights.iter().map(|weight| weight * weight).sum::<f32>().sqrt();
        for (number, (cell, _)) in OCTAVES.into_iter().enumerate() {
            // Gradient noise has a peak and a trough in each cell.
            let (weight, seen) = (weights[number] / total, visibility(1.7 * target.pixel() / cell));
            self.hidden_variance += weight * weight * (1.0 - seen * seen);
            self.octaves[number] = Lattice::new(number, cell, weight * seen, paper.wrap.tile());
        }
    }

    /// The heights of a block's pixels, with a mean of 0. With the grain that is finer than a pixel,
    /// which they leave out, their variance would be 1.
    #[inline(always)]
    pub fn heights<S: Simd>(&mut self, simd: S, index: usize, target: &Target) -> Wide<S> {
        if !self.is_known[index] {
            self.work_out(index, target);
        }
        Wide::load_array_ref(simd, &self.heights[index].0)
    }

    /// The variance of the grain that is finer than a pixel, from 0 to 1.
    pub fn hidden_variance(&self) -> f32 {
        self.hidden_variance
    }

    #[inline(never)]
    fn work_out(&mut self, index: usize, target: &Target) {
        self.is_known[index] = true;
        vectorized!(simd => {
            let ([x, y], mut sum) = (target.places(simd, index), Wide::splat(simd, 0.0));
            for octave in self.octaves.iter().filter(|octave| octave.weight > 0.0) {
                sum += if octave.is_turned { octave.heights(y, x) } else { octave.heights(x, y) };
            }
            sum.store_array(&mut self.heights[index].0);
        })
    }
}

/// One octave. Its corners lie in rows, and every other row is moved along by half a cell.
#[derive(Clone, Copy, Default)]
struct Lattice {
    /// Whether its rows run down the canvas, so that they do not line up with the next octave's.
    is_turned: bool,
    /// Cells along a row, and rows, in a canvas unit.
    frequency: Point,
    /// On a tile: the half cells along a row, and the rows, after which it repeats. Both are even.
    period: Option<Point>,
    weight: f32,
    key: u32,
}

impl Lattice {
    fn new(number: usize, cell: f32, weight: f32, tile: Option<Point>) -> Self {
        let is_turned = number % 2 == 1;
        let mut frequency = Point::new(1.0 / cell, 1.0 / (cell * ROW_HEIGHT));
        let period = tile.map(|size| {
            let size = if is_turned { Point::new(size.y, size.x) } else { size };
            let cells = (size.x * frequency.x).round().max(1.0);
            let rows = 2.0 * (0.5 * size.y * frequency.y).round().max(1.0);
            frequency = Point::new(cells / size.x, rows / size.y);
            Point::new(2.0 * cells, rows)
        });
        Self { is_turned, frequency, period, weight, key: MIXER.wrapping_mul(number as u32 + 1) }
    }

    #[inline(always)]
    fn heights<S: Simd>(&self, x: Wide<S>, y: Wide<S>) -> Wide<S> {
        let (x, y) = (x * self.frequency.x, y * self.frequency.y);
        let row = y.floor();
        let down = y - row;
        // Sheared, the lattice is square, and a diagonal cuts each square into two triangles.
        let sheared = x + y * 0.5;
        let column = sheared.floor();
        let is_above = (sheared - column).simd_gt(down);
        let first = column + column - row;
        let (x, y) = (x - first * 0.5, down * ROW_HEIGHT);
        let one = Wide::splat(x.simd, 1.0);
        let (steps, rows) = (is_above.select(one + one, -one), is_above.select(one - one, one));
        let sum = self.corner([first, row], [x, y])
            + self.corner([first + steps, row + rows], [x - steps * 0.5, y - rows * ROW_HEIGHT])
            + self.corner([first + 1.0, row + 1.0], [x - 0.5, y - ROW_HEIGHT]);
        sum * (self.weight * GAIN * WORD)
    }

    /// What the corner at so many half cells and rows adds, at an offset from it.
    #[inline(always)]
    fn corner<S: Simd>(&self, [mut step, mut row]: [Wide<S>; 2], [x, y]: [Wide<S>; 2]) -> Wide<S> {
        if let Some(period) = self.period {
            step -= ((step + 0.5) / period.x).floor() * period.x;
            row -= ((row + 0.5) / period.y).floor() * period.y;
        }
        let [step, row]: [u32x16<S>; 2] = [(step + ROUNDER).bitcast(), (row + ROUNDER).bitcast()];
        let bits = step * STRIDES[0] + row * STRIDES[1] + self.key;
        let bits = (bits ^ (bits >> 15)) * MIXER;
        let near = (-(x * x + y * y) + 0.75).at_least(0.0);
        near * near * near * (signed(bits) * x + signed(bits << 10) * y)
    }
}
