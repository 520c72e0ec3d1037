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
    /// The specks across and down, if the picture repeats.
    period: Option<[usize; 2]>,
}

/// Buffers that serve from tile to tile.
#[derive(Default)]
pub(super) struct GrainBuffers {
    /// Column by column.
    cells: Vec<f32>,
    enlarged: EnlargeBuffers,
}

impl Grain {
    pub fn new(canvas: Point, size: [usize; 2], key: u32, repeats: bool) -> Self {
        let pitch = (canvas.x * canvas.y).sqrt() / SPECKS;
        let cells = [canvas.x, canvas.y].map(|side| (side / pitch).ceil() as usize);
        let to_pixels = tiling(cells, size, TILE, Direction::ToPixels, repeats);
        Self { key, to_pixels, period: repeats.then_some(cells) }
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
            let column = scramble(self.key ^ self.period.map_or(x, |[columns, _]| x % columns) as u32);
            let first = column.wrapping_add(down.inputs.start as u32);
            for (y, cells) in (0..).step_by(8).zip(cells.as_chunks_mut::<8>().0) {
                for (i, cell) in (0..8).zip(cells) {
                    *cell = speck(first.wrapping_add(y + i));
                }
            }
            if let Some([_, rows]) = self.period {
                for y in down.inputs.start.max(rows)..down.inputs.end {
                    cells[y - down.inputs.start] = speck(column.wrapping_add((y % rows) as u32));
                }
            }
        });
        across.enlarge(cells, stride, enlarged);
        Enlarged { down, lines: &enlarged.lines, stride: TILE }
    }
}

#[inline(always)]
fn speck(number: u32) -> f32 {
    let bits = scramble(number);
    ((bits >> 16) as i32 - (bits & 0xffff) as i32) as f32 / 65_536.0
}

/// The finaliser of MurmurHash3.
#[inline(always)]
fn scramble(bits: u32) -> u32 {
    let bits = (bits ^ (bits >> 16)).wrapping_mul(0x85eb_ca6b);
    let bits = (bits ^ (bits >> 13)).wrapping_mul(0xc2b2_ae35);
    bits ^ (bits >> 16)
}
