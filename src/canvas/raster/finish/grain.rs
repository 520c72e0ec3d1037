//! Film grain. The specks belong to the canvas, and a pixel takes their mean, so every size agrees.

use super::super::tile::TILE;
use super::weights::{Tiling, Weights, tiling};
use crate::math::Point;
use crate::math::simd::*;

/// The specks along the side of a square canvas.
const SPECKS: f32 = 800.0;

pub(super) struct Grain {
    key: u32,
    to_pixels: Tiling,
}

/// Buffers that serve from tile to tile.
#[derive(Default)]
pub(super) struct GrainBuffers {
    /// Column by column, so that the sums across are of whole vectors.
    cells: Vec<f32>,
    column: Vec<f32>,
    /// Row by row, a value for each column of pixels.
    rows: Vec<f32>,
    /// From -1 to 1, for each pixel.
    pub pixels: Vec<f32>,
}

impl Grain {
    pub fn new(canvas: Point, size: [usize; 2], key: u32) -> Self {
        let pitch = (canvas.x * canvas.y).sqrt() / SPECKS;
        let cells = [canvas.x, canvas.y].map(|side| (side / pitch).ceil() as usize);
        Self { key, to_pixels: tiling(cells, size, Weights::to_pixels) }
    }

    /// Works out the grain of a tile.
    pub fn show(&self, column: usize, strip: usize, specks: &mut GrainBuffers) {
        let (across, down) = (&self.to_pixels[0][column], &self.to_pixels[1][strip]);
        let (height, GrainBuffers { cells, column, rows, pixels }) = (down.inputs.len(), specks);
        let stride = height.next_multiple_of(64);
        cells.resize(stride * across.inputs.len(), 0.0);
        column.resize(stride, 0.0);
        rows.resize(TILE * height, 0.0);
        pixels.resize(TILE * TILE, 0.0);
        vectorized!(simd => {
            for (x, cells) in across.inputs.clone().zip(cells.chunks_exact_mut(stride)) {
                let first = scramble(self.key ^ x as u32).wrapping_add(down.inputs.start as u32);
                for (y, cell) in (0..).zip(cells) {
                    let bits = scramble(first.wrapping_add(y));
                    *cell = ((bits >> 16) as i32 - (bits & 0xffff) as i32) as f32 / 65_536.0;
                }
            }
            for x in 0..across.outputs.len() {
                across.down(simd, x, cells, stride, column);
                rows.chunks_exact_mut(TILE).zip(&*column).for_each(|(row, &value)| row[x] = value);
            }
            for (y, out) in pixels.chunks_exact_mut(TILE).take(down.outputs.len()).enumerate() {
                down.down(simd, y, rows, TILE, out);
            }
        });
    }
}

/// The finaliser of MurmurHash3.
#[inline(always)]
fn scramble(bits: u32) -> u32 {
    let bits = (bits ^ (bits >> 16)).wrapping_mul(0x85eb_ca6b);
    let bits = (bits ^ (bits >> 13)).wrapping_mul(0xc2b2_ae35);
    bits ^ (bits >> 16)
}
