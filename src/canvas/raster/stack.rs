//! Layers are never flattened: each tile is blended, finished and encoded in one go. A lone layer
//! with no finish is only encoded.

use fearless_simd::{f32x4, f32x16};
use rayon::prelude::*;

use super::blit::row;
use super::source::{InkSource, Source};
use super::tile::{ROW, TILE, Tile, add};
use super::{Ink, Raster};
use crate::canvas::{Blend, Color};
use crate::math::simd::*;

/// One layer's pixels.
#[derive(Clone)]
pub(crate) struct StackLayer<'a> {
    pub(in crate::canvas) raster: &'a Raster,
    pub opacity: f32,
    pub blend: Blend,
}

/// A picture, or a band of its rows, before its finish.
pub(crate) struct LayerStack<'a> {
    /// From the bottom up. There is at least one, and all have the same rows.
    pub layers: Vec<StackLayer<'a>>,
    pub background: Color,
    /// In a cross-fade, the pictures that it is the mean of, and their shares. Its own layers then
    /// give only the size.
    pub parts: Vec<(Self, f32)>,
}

/// The mean of some pictures, for a frame that falls between two steps.
pub(crate) struct FrameMean {
    sum: Raster,
    background: Color,
    transparent: bool,
}

impl<'a> LayerStack<'a> {
    /// The mean of two or more pictures of one size, whose shares add up to 1.
    pub fn mixed(parts: Vec<(Self, f32)>) -> Self {
        let light = |channel: usize| -> f32 {
            parts.iter().map(|(part, share)| share * part.background.rgb[channel]).sum()
        };
        let background = Color::linear(std::array::from_fn(light));
        Self { layers: parts[0].0.layers.clone(), background, parts }
    }

    /// Any of the inks, for the size that they share.
    pub(super) fn frame(&self) -> &'a Ink {
        &self.layers[0].raster.ink
    }

    /// The pixels of a whole picture.
    pub fn size(&self) -> [u32; 2] {
        [self.frame().width, self.frame().rows.end]
    }

    /// The number of the tile in this column and row of the whole picture's.
    pub(super) fn index(&self, column: usize, strip: usize) -> usize {
        (strip - self.frame().rows.start as usize / TILE) * self.frame().columns() + column
    }

    /// The only layer, if it only has to be laid over the background.
    pub(super) fn alone(&self) -> Option<&'a Raster> {
        let [StackLayer { raster, opacity, blend }] = self.layers[..] else { return None };
        (opacity == 1.0 && blend == Blend::Over && self.parts.is_empty()).then_some(raster)
    }

    /// What lies under the layers.
    pub(super) fn ground(&self, transparent: bool) -> [f32; 4] {
        let [red, green, blue] = self.background.rgb;
        if transparent { [0.0; 4] } else { [red, green, blue, 1.0] }
    }

    /// Calls `read` with the light of the tile with this number, which is opaque unless `transparent`.
    pub(super) fn read(
        &self,
        index: usize,
        transparent: bool,
        [spare, composed]: &mut [Tile; 2],
        read: &mut dyn FnMut(Source),
    ) {
        let Some(raster) = self.alone() else {
            self.compose(index, transparent, spare, composed.overwrite());
            return read(Source::pixels(composed.stored()));
        };
        if let Some(shading) = raster.shading(index) {
            return read(Source::Shaded(shading));
        }
        let (fade_factor, ground) = (raster.ink.fade_factor, self.ground(transparent));
        raster.read(index, spare, |pixels, next| match pixels {
            Some(pixels) => read(Source::Ink(InkSource { pixels, fade_factor, ground, next })),
            None => read(Source::Flat(ground)),
        });
    }

    /// Sets `out` to the light of the tile with this number, which is opaque unless `transparent`.
    pub(super) fn compose(
        &self,
        index: usize,
        transparent: bool,
        spare: &mut Tile,
        out: &mut [f32],
    ) {
        if let [(first, share), rest @ ..] = &self.parts[..] {
            let (light, mut kept) = (&mut [0.0; ROW * TILE], *share);
            first.compose(index, transparent, spare, out);
            for (part, share) in rest {
                part.compose(index, transparent, spare, light);
                vectorized!(simd => mix(simd, out, kept, light, *share));
                kept = 1.0;
            }
            return;
        }
        let mut ground = Some(self.ground(transparent));
        for layer in self.layers.iter().filter(|layer| layer.opacity > 0.0) {
            layer.raster.read(index, spare, |pixels, next| {
                if let Some(pixels) = pixels {
                    let ground = ground.take();
                    vectorized!(simd => layer.composite(simd, [pixels, next], ground, out));
                }
            });
        }
        if let Some(ground) = ground {
            out.as_chunks_mut().0.fill(ground);
        }
    }
}

/// Keeps a share of one tile's light, and adds a share of another's.
#[inline(always)]
fn mix<S: Simd>(simd: S, out: &mut [f32], kept: f32, light: &[f32], share: f32) {
    for (out, light) in out.chunks_exact_mut(16).zip(light.chunks_exact(16)) {
        (f32x16::from_slice(simd, out) * kept + f32x16::from_slice(simd, light) * share)
            .store_slice(out);
    }
}

impl StackLayer<'_> {
    /// Blends a tile into `out`, or with `ground` if nothing is there yet. The formulas are those of
    /// the W3C's Compositing and Blending, for premultiplied colours.
    #[inline(always)]
    fn composite<S: Simd>(
        &self,
        simd: S,
        [pixels, next]: [&[f32]; 2],
        ground: Option<[f32; 4]>,
        out: &mut [f32],
    ) {
        let each = |pixel: [f32; 4]| f32x16::block_splat(f32x4::load_array(simd, pixel));
        let (flat, colors) = (each(ground.unwrap_or_default()), each([1.0, 1.0, 1.0, 0.0]));
        let ahead = if next.is_empty() { pixels } else { next }.chunks_exact(16);
        for ((new, out), ahead) in pixels.chunks_exact(16).zip(out.chunks_exact_mut(16)).zip(ahead)
        {
            prefetch(ahead, 1);
            let new = f32x16::from_slice(simd, new) * self.raster.ink.fade_factor;
            let old = if ground.is_some() { flat } else { f32x16::from_slice(simd, out) };
            let through = -row::<S, 3>(new).at_most(1.0) * self.opacity + 1.0;
            let blended = match self.blend {
                Blend::Over => old * through + new * self.opacity,
                Blend::Add => old + new * self.opacity * colors,
                Blend::Multiply => {
                    let bare = -row::<S, 3>(old).at_most(1.0) + 1.0;
                    old * through + new * self.opacity * (old + bare)
                }
                Blend::Screen => old + new.at_most(1.0) * self.opacity * (-old.at_most(1.0) + 1.0),
            };
            blended.store_slice(out);
        }
    }
}

impl FrameMean {
    /// A mean that has this share of a picture so far.
    pub fn new(stack: &LayerStack, share: f32, transparent: bool) -> Self {
        let sum = Raster::new(stack.frame().another());
        let mut mean = Self { sum, background: Color::BLACK, transparent };
        mean.add(stack, share);
        mean
    }

    pub fn add(&mut self, stack: &LayerStack, share: f32) {
        for (sum, light) in self.background.rgb.iter_mut().zip(stack.background.rgb) {
            *sum += share * light;
        }
        let buffers = || (Tile::default(), vec![0.0; ROW * TILE]);
        let tiles = self.sum.ink.tiles.par_iter_mut().enumerate();
        tiles.for_each_init(buffers, |(spare, composed), (index, tile)| {
            let mut include = |pixels: Option<&[f32]>, weight: f32| {
                if let Some(pixels) = pixels {
                    add(tile.open(), pixels, weight);
                }
            };
            if let Some(raster) = stack.alone() {
                let weight = share * raster.ink.fade_factor;
                raster.read(index, spare, |pixels, _| include(pixels, weight));
            } else {
                stack.compose(index, self.transparent, spare, composed);
                include(Some(composed), share);
            }
        });
    }

    pub fn stack(&self) -> LayerStack<'_> {
        let layer = StackLayer { raster: &self.sum, opacity: 1.0, blend: Blend::Over };
        LayerStack { layers: vec![layer], background: self.background, parts: Vec::new() }
    }
}
