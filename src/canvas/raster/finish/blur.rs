//! A blur of a few pixels, which is worked out from the pixels themselves.

use super::super::Alpha;
use super::super::stack::LayerStack;
use super::super::tile::{ROW, TILE, Tile};
use super::weights::{bell, weigh};
use crate::math::Point;
use crate::math::simd::*;

/// The widest, in pixels. It reaches less than a tile.
pub(super) const WIDEST: f32 = 8.0;

pub(super) struct Blur {
    across: Vec<f32>,
    down: Vec<f32>,
    size: [usize; 2],
}

/// Buffers that serve from tile to tile.
#[derive(Default)]
pub(super) struct BlurBuffers {
    /// A tile with as much of its neighbours as the blur reaches.
    pixels: Vec<f32>,
    between: Vec<f32>,
}

impl Blur {
    /// A Gaussian of this many pixels, for a picture of `size` pixels.
    pub fn new(radius: Point, size: [usize; 2]) -> Self {
        let [across, down] = [radius.x, radius.y].map(|radius| bell(radius * radius, TILE));
        Self { across, down, size }
    }

    /// Sets `out` to a tile's blurred light. Past its edges the picture goes on as it is at them.
    pub fn show(
        &self,
        stack: &LayerStack,
        tile: [usize; 2],
        alpha: Alpha,
        (spare, around): (&mut Tile, &mut BlurBuffers),
        out: &mut [f32],
    ) {
        // For each place around the tile, along each axis: the pixel of the picture that it holds.
        let [xs, ys] = [(0, &self.across), (1, &self.down)].map(|(axis, weights)| {
            let place = |i: usize| (tile[axis] * TILE + i).saturating_sub(weights.len() / 2);
            let places = (0..TILE + weights.len() - 1).map(|i| place(i).min(self.size[axis] - 1));
            places.enumerate().collect::<Vec<_>>()
        });
        let stride = 4 * xs.len();
        around.pixels.resize(stride * ys.len(), 0.0);
        let in_one_tile = |a: &(usize, usize), b: &(usize, usize)| a.1 / TILE == b.1 / TILE;
        for ys in ys.chunk_by(in_one_tile) {
            for xs in xs.chunk_by(in_one_tile) {
                stack.compose(stack.index(xs[0].1 / TILE, ys[0].1 / TILE), alpha, spare, out);
                for (row, y) in ys {
                    let from = out[y % TILE * ROW..][..ROW].as_chunks::<4>().0;
                    let to = around.pixels[row * stride..].as_chunks_mut::<4>().0;
                    xs.iter().for_each(|&(column, x)| to[column] = from[x % TILE]);
                }
            }
        }
        around.between.resize(ROW * ys.len(), 0.0);
        vectorized!(simd => {
            for (row, line) in around.pixels.chunks_exact(stride).zip(around.between.chunks_exact_mut(ROW)) {
                weigh(simd, &self.across, row, 4, line);
            }
            for (y, out) in out.chunks_exact_mut(ROW).enumerate() {
                weigh(simd, &self.down, &around.between[y * ROW..], ROW, out);
            }
        });
    }
}
