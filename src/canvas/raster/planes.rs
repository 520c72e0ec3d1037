//! The two layouts of a row of a tile. Ink keeps a pixel's four channels together, since a line
//! touches few pixels. Work on whole rows is quicker with each channel in a plane of its own.

use fearless_simd::f32x4;

use crate::math::simd::*;

/// Pixels along a tile's side. Tiles lie on one grid for the whole picture, so bands agree.
pub(crate) const TILE: usize = 64;
/// Floats in a row of a tile: red, green, blue and alpha for each pixel.
pub(super) const ROW: usize = 4 * TILE;

/// One row of a tile: premultiplied red, green and blue, and alpha.
pub(super) type Planes = [[f32; TILE]; 4];

/// Floats as rows of planes.
pub(super) fn as_planes(floats: &mut [f32]) -> &mut [Planes] {
    floats.as_chunks_mut().0.as_chunks_mut().0
}

/// Sets planes from a row of pixels.
#[inline(always)]
pub(super) fn to_planes<S: Simd>(simd: S, pixels: &[[f32; 64]], planes: &mut Planes) {
    for (index, pixels) in pixels.as_flattened()[..ROW].chunks_exact(16).enumerate() {
        for (channel, plane) in f32x4::load_four_interleaved(simd, pixels).iter().zip(&mut *planes)
        {
            channel.store_slice(&mut plane[4 * index..][..4]);
        }
    }
}

/// Sets a row of pixels from planes.
#[inline(always)]
pub(super) fn to_pixels<S: Simd>(simd: S, planes: &Planes, pixels: &mut [f32; ROW]) {
    for (index, pixels) in pixels.chunks_exact_mut(16).enumerate() {
        let mut channels = [f32x4::splat(simd, 0.0); 4];
        for (channel, plane) in channels.iter_mut().zip(planes) {
            *channel = f32x4::from_slice(simd, &plane[4 * index..][..4]);
        }
        f32x4::store_four_interleaved(channels, pixels);
    }
}
