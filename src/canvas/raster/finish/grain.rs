//! Film grain. The specks belong to the canvas, and a pixel takes their mean, so every size agrees.

use super::super::tile::TILE;
use super::weights::{Direction, EnlargeBuffers, Enlarged, Tiling, tiling};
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
    /// Column by column.
    cells: Vec<f32>,
    enlarged: EnlargeBuffers,
}

impl Grain {
    pub fn new(canvas: Point, size: [usize; 2], key: u32) -> Self {
        let pitch = (canvas.x * canvas.y).sqrt() / SPECKS;
        let cells = [canvas.x, canvas.y].map(|side| (side / pitch).ceil() as usize);
        Self { key, to_pixels: tiling(cells, size, TILE, Direction::ToPixels) }
    }

    /// The grain of the tile in this column and row, from -1 to 1.
    pub fn specks<'a>(
        &'a self,
        [column, strip]: [usize; 2],
        GrainBuffers { cells, enlarged }: &'a mut GrainBuffers,
    ) -> Enlarged<'a> {
        let (across, down) = (&self.to_pixels[0][column], &self.to_pixels[1][strip]);
        let stride = down.inputs.len().next_multiple_of(8);
        cells.resize(stride * across.inputs.len(), 0.0);
        vectorized!(_ => for (x, cells) in across.inputs.clone().zip(cells.chunks_exact_mut(stride)) {
            let first = scramble(self.key ^ x as u32).wrapping_add(down.inputs.start as u32);
            for (y, cells) in (0..).step_by(8).zip(cells.as_chunks_mut::<8>().0) {
                for (i, cell) in (0..8).zip(cells) {
                    let bits = scramble(first.wrapping_add(y + i));
                    *cell = ((bits >> 16) as i32 - (bits & 0xffff) as i32) as f32 / 65_536.0;
                }
            }
        });
        across.enlarge(cells, stride, enlarged);
        Enlarged { down, lines: &enlarged.lines, stride: TILE }
    }
}

/// The finaliser of MurmurHash3.
#[inline(always)]
fn scramble(bits: u32) -> u32 {
    let bits = (bits ^ (bits >> 16)).wrapping_mul(0x85eb_ca6b);
    let bits = (bits ^ (bits >> 13)).wrapping_mul(0xc2b2_ae35);
    bits ^ (bits >> 16)
}
