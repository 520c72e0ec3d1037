//! How a primitive reaches the pixels: four by four at a time, by how much of each it covers.
//!
//! A primitive covers the part of a pixel's length from `before` to `until`, and `across` of its
//! width. If earlier primitives of the same line covered the length up to `before`, this primitive
//! must lay `across · (until − before) / (1 − across · before)` over them for the sum to equal one
//! stroke. That is what joins segments without beads, even opaque ones.

use fearless_simd::{f32x4, f32x16, u32x16};

use super::tile::{ROW, TILE};
use crate::canvas::Blend;
use crate::math::Point;
use crate::math::simd::*;

/// More pixels than any primitive may reach.
pub(super) const FAR: f32 = 1e9;

/// The least light in a paint. It keeps a channel that is painted over and over from becoming
/// subnormal.
pub(super) const DARKEST: f32 = 1e-12;
/// The floats from the first of a block of 4 × 4 pixels to its last.
pub(super) const BLOCK: usize = 3 * ROW + 16;

/// The first and last pixel that a primitive may touch: left, top, right, bottom.
pub(super) type Bounds = [u16; 4];

/// Draws primitives of one kind, and holds what they have in common.
pub(super) trait Blitter: Sync {
    type Primitive: Copy + Send + Sync;

    /// What it keeps from primitive to primitive within a tile.
    type Scratch: Default;

    fn bounds(primitive: &Self::Primitive) -> Bounds;

    /// The number of the one tile that a primitive touches, if that is known already.
    #[inline(always)]
    fn only_tile(_: &Self::Primitive) -> Option<usize> {
        None
    }

    /// Whether primitives go through the soft edge of a clip one by one, instead of together.
    fn is_clipped_singly(&self) -> bool {
        false
    }

    /// Asks for whatever else must come from memory before these primitives can be drawn.
    #[inline(always)]
    fn prefetch(&self, _: &[Self::Primitive]) {}

    /// Draws on the tile whose first pixel is `origin`.
    fn draw<S: Simd>(
        &self,
        simd: S,
        primitive: &Self::Primitive,
        origin: [u32; 2],
        pixels: &mut [f32],
        scratch: &mut Self::Scratch,
    );
}

/// Calls `blit` for blocks of 4 × 4 pixels that cover a tile's part of some bounds. It gets the
/// centre of a block's first pixel, and the tile's pixels from there on.
#[inline(always)]
pub(super) fn each_block(
    [left, top, right, bottom]: Bounds,
    origin: [u32; 2],
    pixels: &mut [f32],
    mut blit: impl FnMut(Point, &mut [f32]),
) {
    let ((left, across), (top, down)) =
        (blocks(left, right, origin[0]), blocks(top, bottom, origin[1]));
    let (mut x, mut y) = (left, top);
    loop {
        let corner =
            Point::new((origin[0] as i32 + x) as f32 + 0.5, (origin[1] as i32 + y) as f32 + 0.5);
        blit(corner, &mut pixels[y as usize * ROW + 4 * x as usize..][..BLOCK]);
        x += 4;
        if x >= left + across {
            (x, y) = (left, y + 4);
            if y >= top + down {
                break;
            }
        }
    }
}

/// Along one axis of a tile: where the whole blocks that cover these pixels start, and how many
/// pixels they span. They are moved back if they would not fit.
#[inline(always)]
fn blocks(first: u16, last: u16, origin: u32) -> (i32, i32) {
    let first = (i32::from(first) - origin as i32).max(0);
    let last = (i32::from(last) - origin as i32).min(TILE as i32 - 1);
    let span = ((last - first).max(0) + 4) & !3;
    (first.min(TILE as i32 - span), span)
}

/// How canvas units and colours become the ink's pixels and stored values.
#[derive(Clone, Copy, Default)]
pub(super) struct PixelSpace {
    pub zoom: Point,
    /// Left, top, right and bottom, in pixels.
    pub clip: [f32; 4],
    /// Undoes the ink's fade factor.
    pub unfade: f32,
    /// Whether the pixels are for a sketch to read, and so may never change: see `sampled`.
    pub is_data: bool,
}

impl PixelSpace {
    #[inline(always)]
    pub fn point(&self, point: Point) -> Point {
        Point::new(point.x * self.zoom.x, point.y * self.zoom.y)
    }

    #[inline(always)]
    pub fn length(&self, length: f32) -> f32 {
        length * (0.5 * (self.zoom.x + self.zoom.y))
    }

    /// What full coverage leaves in a pixel. Added light has no alpha.
    #[inline(always)]
    pub fn stored(&self, rgb: [f32; 3], blend: Blend) -> [f32; 4] {
        let light = |light: f32| self.unfade * between(light, DARKEST, 1e6);
        let alpha = if blend.has_alpha() { self.unfade } else { 0.0 };
        [light(rgb[0]), light(rgb[1]), light(rgb[2]), alpha]
    }
}

/// Clamps in two instructions, and takes NaN to `least`.
#[inline(always)]
pub(super) fn between(value: f32, least: f32, most: f32) -> f32 {
    let value = if value > least { value } else { least };
    if value < most { value } else { most }
}

/// The centres of 4 × 4 pixels, given the first. They go column by column, so that [`blend_block`]
/// never has to move a value out of its own four lanes.
#[inline(always)]
pub(super) fn block<S: Simd>(simd: S, first: Point) -> (f32x16<S>, f32x16<S>) {
    const ACROSS: [f32; 16] = [0., 0., 0., 0., 1., 1., 1., 1., 2., 2., 2., 2., 3., 3., 3., 3.];
    const DOWN: [f32; 16] = [0., 1., 2., 3., 0., 1., 2., 3., 0., 1., 2., 3., 0., 1., 2., 3.];
    (f32x16::load_array(simd, ACROSS) + first.x, f32x16::load_array(simd, DOWN) + first.y)
}

#[inline(always)]
pub(super) fn unit<S: Simd, V: Bounded<S>>(value: V) -> V {
    value.at_least(0.0).at_most(1.0)
}

/// `joined` is 1 for a primitive that goes on from another, else 0.
#[inline(always)]
pub(super) fn coverage<S: Simd, V: Bounded<S>>(across: V, before: V, until: V, joined: f32) -> V {
    across * (until - before) / (-(across * before * joined) + 1.000_000_1)
}

/// [`Blend::has_alpha`], for a colour that [`PixelSpace::stored`] made.
#[inline(always)]
pub(super) fn has_alpha(color: &[f32; 4]) -> bool {
    color[3].to_bits() != 0
}

/// Blends a stored colour into 4 × 4 pixels, by how much of each it covers.
#[inline(always)]
pub(super) fn blend_block<S: Simd>(
    simd: S,
    shares: f32x16<S>,
    color: &[f32; 4],
    pixels: &mut [f32],
) {
    let adds = !has_alpha(color);
    let color = f32x16::block_splat(f32x4::load_array_ref(simd, color));
    // Written out, so that each row's shuffle is a constant.
    let rows = [row::<S, 0>(shares), row::<S, 1>(shares), row::<S, 2>(shares), row::<S, 3>(shares)];
    for (row, share) in rows.into_iter().enumerate() {
        let pixels = &mut pixels[row * ROW..][..16];
        let old = f32x16::from_slice(simd, pixels);
        (old + share * if adds { color } else { color - old }).store_slice(pixels);
    }
}

/// One row of a block, with each value repeated for the four channels. Of four pixels, row 3 is
/// their alphas.
#[inline(always)]
pub(super) fn row<S: Simd, const Y: u32>(block: f32x16<S>) -> f32x16<S> {
    let bytes = u32x16::splat(block.simd, 0x0302_0100 + Y * 0x0404_0404);
    block.swizzle_dyn_within_blocks(bytes.to_bytes())
}
