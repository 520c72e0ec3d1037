//! The tile that a brush draws on, in blocks of 4 × 4 pixels.

use fearless_simd::{u32x4, u32x16};

use crate::canvas::raster::blit::{BLOCK, DARKEST, PixelSpace, block, row};
use crate::canvas::raster::tile::{ROW, TILE};
use crate::math::Point;
use crate::math::simd::*;

/// The blocks along a side of a tile.
pub(super) const ACROSS: usize = TILE / 4;
/// The blocks of a tile, which are numbered row by row.
pub(super) const BLOCKS: usize = ACROSS * ACROSS;

pub(super) struct TileTarget<'a> {
    pub space: &'a PixelSpace,
    /// The tile's first pixel.
    pub origin: [u32; 2],
    /// A pixel's width and height in canvas units.
    pub pitch: Point,
    pixels: &'a mut [f32],
}

impl<'a> TileTarget<'a> {
    pub fn new(space: &'a PixelSpace, origin: [u32; 2], pixels: &'a mut [f32]) -> Self {
        Self { space, origin, pitch: Point::new(1.0 / space.zoom.x, 1.0 / space.zoom.y), pixels }
    }

    /// The size of a pixel in canvas units.
    #[inline(always)]
    pub fn pixel(&self) -> f32 {
        0.5 * (self.pitch.x + self.pitch.y)
    }

    /// The centres of a block's pixels, in canvas units. They go column by column.
    #[inline(always)]
    pub fn places<S: Simd>(&self, simd: S, index: usize) -> [Wide<S>; 2] {
        let first =
            |axis: usize, count: usize| (self.origin[axis] as i32 + 4 * count as i32) as f32 + 0.5;
        let (x, y) = block(simd, Point::new(first(0, index % ACROSS), first(1, index / ACROSS)));
        [x * self.pitch.x, y * self.pitch.y]
    }

    /// A block's pixels as they are stored: four rows, each [`ROW`] floats after the last.
    #[inline(always)]
    pub fn block(&mut self, index: usize) -> &mut [f32] {
        &mut self.pixels[4 * (index / ACROSS) * ROW + 16 * (index % ACROSS)..][..BLOCK]
    }

    /// Covers a share of each pixel of a block with a colour. The shares are from 0 to 1.
    #[inline(always)]
    pub fn cover<S: Simd>(
        &mut self,
        index: usize,
        [red, green, blue]: [Wide<S>; 3],
        shares: Wide<S>,
    ) {
        let (simd, unfade) = (shares.simd, self.space.unfade);
        let colors = rows([red, green, blue, Wide::splat(simd, 1.0)]);
        let shares =
            [row::<S, 0>(shares), row::<S, 1>(shares), row::<S, 2>(shares), row::<S, 3>(shares)];
        let pixels = self.block(index);
        for y in 0..4 {
            let pixels = &mut pixels[y * ROW..][..16];
            let old = Wide::from_slice(simd, pixels);
            (old + shares[y] * (colors[y].at_least(DARKEST) * unfade - old)).store_slice(pixels);
        }
    }
}

/// A block's four channels as its four rows of pixels, or its rows as its channels: it transposes each
/// 4 × 4 floats. Each step is written so that it compiles to one shuffle.
#[inline(always)]
pub(super) fn rows<S: Simd>([a, b, c, d]: [Wide<S>; 4]) -> [Wide<S>; 4] {
    let (low, high) = ([0, 4, 1, 5], [2, 6, 3, 7]);
    let [e, f] = [shuffle(a, b, low), shuffle(c, d, low)];
    let [g, h] = [shuffle(a, b, high), shuffle(c, d, high)];
    let (low, high) = ([0, 1, 4, 5], [2, 3, 6, 7]);
    [shuffle(e, f, low), shuffle(e, f, high), shuffle(g, h, low), shuffle(g, h, high)]
}

/// In each group of four lanes, picks from those of `first`, numbered from 0, and those of `second`, from 4.
#[inline(always)]
fn shuffle<S: Simd>(first: Wide<S>, second: Wide<S>, [a, b, c, d]: [u32; 4]) -> Wide<S> {
    let picks = u32x16::block_splat(u32x4::load_array(first.simd, [a, b, c, d]));
    let bytes = ((picks & 3) * 0x0404_0404 + 0x0302_0100).to_bytes();
    picks
        .simd_lt(4)
        .select(first.swizzle_dyn_within_blocks(bytes), second.swizzle_dyn_within_blocks(bytes))
}
