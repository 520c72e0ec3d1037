//! The light of a tile, in whichever form it is kept, read as planes a few rows at a time.

use super::planes::{Planes, ROW, TILE, to_pixels, to_planes};
use super::shading::Shading;
use super::tile::Tile;
use crate::math::simd::*;

/// Where the light of a tile comes from.
#[derive(Clone, Copy)]
pub(super) enum Source<'a> {
    /// One colour all over.
    Flat([f32; 4]),
    Ink(InkSource<'a>),
    Shaded(&'a Shading),
    Planes(&'a [Planes]),
}

/// A tile's ink over a ground.
#[derive(Clone, Copy)]
pub(super) struct InkSource<'a> {
    pub pixels: &'a [f32],
    pub fade_factor: f32,
    pub ground: [f32; 4],
    /// The ink that will be wanted afterwards, if that is known.
    pub next: &'a [f32],
}

impl<'a> Source<'a> {
    /// Pixels that need nothing more.
    pub fn pixels(pixels: &'a [f32]) -> Self {
        Self::Ink(InkSource { pixels, fade_factor: 1.0, ground: [0.0; 4], next: &[] })
    }

    /// The same light as ink over a ground, which has no pixels if it is flat. Any that have to be
    /// worked out are put in `spare`.
    pub fn into_ink(self, spare: &'a mut Tile) -> InkSource<'a> {
        let bare = InkSource { pixels: &[], fade_factor: 1.0, ground: [0.0; 4], next: &[] };
        match self {
            Self::Flat(ground) => return InkSource { ground, ..bare },
            Self::Ink(ink) => return ink,
            Self::Shaded(shading) => shading.expand(spare.overwrite()),
            Self::Planes(rows) => vectorized!(simd => {
                for (planes, pixels) in rows.iter().zip(spare.overwrite().as_chunks_mut().0) {
                    to_pixels(simd, planes, pixels);
                }
            }),
        }
        InkSource { pixels: spare.stored(), ..bare }
    }

    /// Sets `out` to the rows from `first` on.
    pub fn read(self, first: usize, out: &mut [Planes]) {
        match self {
            Self::Flat(color) => out.fill(color.map(|light| [light; TILE])),
            Self::Ink(ink) => ink.read(first, out),
            Self::Shaded(shading) => shading.read(first, out),
            Self::Planes(rows) => out.copy_from_slice(&rows[first..][..out.len()]),
        }
    }
}

impl InkSource<'_> {
    /// A row, sixteen pixels at a time. Tiles lie anywhere in memory, so it asks for the next one's too.
    #[inline(always)]
    pub fn row(&self, y: usize) -> &[[f32; 64]] {
        if let Some(next) = self.next.get(y * ROW..(y + 1) * ROW) {
            prefetch(next, ROW / 16);
        }
        self.pixels[y * ROW..][..ROW].as_chunks().0
    }

    /// Sets `out` to the rows from `first` on.
    pub fn read(&self, first: usize, out: &mut [Planes]) {
        vectorized!(simd => for (y, planes) in (first..).zip(out) {
            to_planes(simd, self.row(y), planes);
            if self.fade_factor != 1.0 || self.ground != [0.0; 4] && !is_opaque(simd, &planes[3]) {
                self.lay_over(simd, planes);
            }
        });
    }

    #[inline(always)]
    fn lay_over<S: Simd>(&self, simd: S, [red, green, blue, alpha]: &mut Planes) {
        sweep_wide(
            simd,
            [],
            [red, green, blue, alpha],
            #[inline(always)]
            |[], mut planes| {
                let through = -(planes[3] * self.fade_factor).at_most(1.0) + 1.0;
                for (plane, ground) in planes.iter_mut().zip(self.ground) {
                    *plane = *plane * self.fade_factor + through * ground;
                }
                planes
            },
        );
    }
}

#[inline(always)]
fn is_opaque<S: Simd>(simd: S, alphas: &[f32; TILE]) -> bool {
    let least = wide(simd, alphas, 0).at_most(wide(simd, alphas, 1));
    least.at_most(wide(simd, alphas, 2).at_most(wide(simd, alphas, 3))).simd_ge(1.0).all_true()
}
