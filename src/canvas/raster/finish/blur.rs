//! A blur of a few pixels, which is worked out from the pixels themselves.

use std::collections::BTreeMap;
use std::ops::Range;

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
    /// For a picture that repeats, the rows near its top and its bottom. A band at one end needs those
    /// of the other.
    edges: Option<BTreeMap<usize, Vec<f32>>>,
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
    pub fn new(radius: Point, size: [usize; 2], repeats: bool) -> Self {
        let [across, down] = [radius.x, radius.y].map(|radius| bell(radius * radius, TILE));
        Self { across, down, size, edges: repeats.then(BTreeMap::new) }
    }

    /// Takes the rows that it needs, if the picture repeats, from these rows of tiles.
    pub fn keep_edges(&mut self, stack: &LayerStack, strips: Range<usize>, alpha: Alpha) {
        let Some(edges) = &mut self.edges else { return };
        let ([width, height], reach) = (self.size, self.down.len() / 2);
        let (mut spare, mut light) = (Tile::default(), vec![0.0; ROW * TILE]);
        for strip in strips {
            let rows = strip * TILE..height.min((strip + 1) * TILE);
            let rows: Vec<_> = rows.filter(|&y| y < reach || y + reach >= height).collect();
            for column in (0..width.div_ceil(TILE)).filter(|_| !rows.is_empty()) {
                stack.compose(stack.index(column, strip), alpha, &mut spare, &mut light);
                for &y in &rows {
                    let row = edges.entry(y).or_default();
                    row.truncate(column * ROW);
                    row.extend(&light[y % TILE * ROW..][..ROW]);
                }
            }
        }
    }

    /// Sets `out` to a tile's blurred light. Past its edges the picture goes on as it is at them, or repeats.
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
            let (side, reach) = (self.size[axis], weights.len() / 2);
            let place = |i: usize| match self.edges {
                // No pixel of the picture needs those further on.
                Some(_) => {
                    ((tile[axis] * TILE + i).min(side + 2 * reach - 1) + side * reach - reach)
                        % side
                }
                None => (tile[axis] * TILE + i).saturating_sub(reach).min(side - 1),
            };
            (0..TILE + weights.len() - 1).map(place).enumerate().collect::<Vec<_>>()
        });
        let stride = 4 * xs.len();
        around.pixels.resize(stride * ys.len(), 0.0);
        let in_one_tile = |a: &(usize, usize), b: &(usize, usize)| a.1 / TILE == b.1 / TILE;
        let kept = |y: &usize| self.edges.as_ref()?.get(y);
        for (row, from) in ys.iter().filter_map(|(row, y)| Some((row, kept(y)?.as_chunks::<4>().0)))
        {
            let to = around.pixels[row * stride..].as_chunks_mut::<4>().0;
            xs.iter().for_each(|&(column, x)| to[column] = from[x]);
        }
        let others: Vec<_> = ys.iter().copied().filter(|(_, y)| kept(y).is_none()).collect();
        for ys in others.chunk_by(in_one_tile) {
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
