//! The areas that sides leave in the pixels which they cross; see `scan`. Walking a side from pixel to
//! pixel is all branches that cannot be guessed. So sides are cut into pieces of less than a pixel
//! each way. A piece changes two columns and three rows, by sums that are worked out in vectors.

use fearless_simd::{f32x8, i32x8};

use super::tile::TILE;
use crate::math::simd::*;

/// The steps along a pixel.
pub(super) const PIXEL: i32 = 256;
const STEPS: f32 = PIXEL as f32;
/// How many pieces are held, which is room for two of the longest sides.
const ROOM: usize = 2 * TILE + 32;

/// A place in a tile, in steps.
pub(super) type Place = [i32; 2];

#[repr(align(32))]
pub(super) struct Pieces {
    /// The x and y where each starts, and where each ends, in whole steps.
    ends: [[f32; ROOM]; 4],
    /// For each, its first pixel, and the changes of the three rows of its two columns.
    changes: [[i32; ROOM]; 7],
}

impl Default for Pieces {
    fn default() -> Self {
        Self { ends: [[0.0; ROOM]; 4], changes: [[0; ROOM]; 7] }
    }
}

impl Pieces {
    /// Adds the sides' areas to rows of changes, of which there are three more than a tile has.
    pub fn add(&mut self, mut sides: &[[Place; 2]], out: &mut [i32]) {
        while !sides.is_empty() {
            let count = vectorized!(simd => {
                let count = self.cut(simd, &mut sides);
                (0..count.div_ceil(8)).for_each(#[inline(always)] |index| self.measure(simd, index));
                count
            });
            for i in 0..count.min(ROOM) {
                let block = &mut out[self.changes[0][i] as usize..][..2 * TILE + 2];
                for (plane, place) in
                    self.changes[1..].iter().zip([0, TILE, 2 * TILE, 1, TILE + 1, 2 * TILE + 1])
                {
                    block[place] = block[place].wrapping_add(plane[i]);
                }
            }
        }
    }

    /// Takes sides while there is room, and returns the number of their pieces. Each is written a
    /// vector at a time, and the next writes over what is too much.
    #[inline(always)]
    fn cut<S: Simd>(&mut self, simd: S, sides: &mut &[[Place; 2]]) -> usize {
        let (mut count, numbers) = (0, f32x8::load_array(simd, [1., 2., 3., 4., 5., 6., 7., 8.]));
        while count < TILE
            && let Some(&[from, to]) = sides.split_off_first()
        {
            let (across, down) = (to[0] - from[0], to[1] - from[1]);
            // An upright side has no area below it.
            let parts =
                if across == 0 { 0 } else { across.abs().max(down.abs()) / (PIXEL - 2) + 1 };
            let share = 1.0 / parts.max(1) as f32;
            let (mut done, [xs, ys, next_xs, next_ys]) = (0, &mut self.ends);
            (xs[count], ys[count]) = (from[0] as f32, from[1] as f32);
            loop {
                let (part, at) = (numbers + done as f32, count + done as usize);
                let x = whole(part * (across as f32 * share) + from[0] as f32);
                let y = whole(part * (down as f32 * share) + from[1] as f32);
                x.store_slice(&mut next_xs[at..at + 8]);
                y.store_slice(&mut next_ys[at..at + 8]);
                x.store_slice(&mut xs[at + 1..at + 9]);
                y.store_slice(&mut ys[at + 1..at + 9]);
                done += 8;
                if done >= parts {
                    break;
                }
            }
            count += parts as usize;
        }
        count
    }

    /// Works out the changes of the eight pieces with this number.
    #[inline(always)]
    fn measure<S: Simd>(&mut self, simd: S, index: usize) {
        let mut ends = [f32x8::splat(simd, 0.0); 4];
        for (end, plane) in ends.iter_mut().zip(&self.ends) {
            *end = f32x8::load_array_ref(simd, &plane.as_chunks().0[index]);
        }
        let [x, y, next_x, next_y] = ends;
        let (left, right) = (x.at_most(next_x), x.at_least(next_x));
        let (column, row) = (pixel(left).at_most(TILE as f32 - 1.0), pixel(y.at_most(next_y)));
        let (y, next_y, border) =
            (y - row * STEPS, next_y - row * STEPS, (column * STEPS + STEPS).at_most(right));
        let width = next_x - x;
        let is_rightward = width.simd_gt(0.0);
        let (first, last) = (is_rightward.select(y, next_y), is_rightward.select(next_y, y));
        let middle = first + (last - first) * (border - left) / (right - left).at_least(1.0);
        let own = (border - left).copysign(width);
        let ([a, b, c], [d, e, f]) =
            (changes(own, first, middle), changes(width - own, middle, last));
        for (value, plane) in
            [row * TILE as f32 + column, a, b, c, d, e, f].iter().zip(&mut self.changes)
        {
            let bits = (*value + ROUNDER).to_bits() - ROUNDER.to_bits();
            bits.bitcast::<i32x8<S>>().store_array(&mut plane.as_chunks_mut().0[index]);
        }
    }
}

#[inline(always)]
fn whole<S: Simd>(value: f32x8<S>) -> f32x8<S> {
    value + ROUNDER - ROUNDER
}

/// The pixel that a whole number of steps lies in.
#[inline(always)]
fn pixel<S: Simd>(steps: f32x8<S>) -> f32x8<S> {
    whole(steps * (1.0 / STEPS) - (0.5 - 0.5 / STEPS))
}

/// The changes of three rows, for a line of this signed width between two depths in the first two.
/// They are whole, and add up to the area of a column of that width.
#[inline(always)]
fn changes<S: Simd>(width: f32x8<S>, from: f32x8<S>, to: f32x8<S>) -> [f32x8<S>; 3] {
    let (past, more) = ((from - STEPS).at_least(0.0), (to - STEPS).at_least(0.0));
    // The areas above it: all of that, and the part in the second row.
    let all = whole(width * (from + to));
    let second =
        whole(width * (past + more) * ((past - more).abs() + 1e-6) / ((from - to).abs() + 1e-6));
    [width * (2.0 * STEPS) - all + second, all - second - second, second]
}
