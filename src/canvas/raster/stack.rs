//! Layers are never flattened: each tile is blended, finished and encoded in one go. A lone layer
//! with no finish is only encoded.

use fearless_simd::f32x16;

use super::composite::{Backdrop, Beneath, StackLayer};
use super::source::{InkSource, Source};
use super::tile::{ROW, TILE, Tile, add};
use super::{Alpha, Ink, Raster};
use crate::canvas::{Blend, Color};
use crate::math::simd::*;
use crate::parallel::InParallel;

/// A picture, or a band of its rows, before its finish.
pub(crate) struct LayerStack<'a> {
    /// Any ink with the same rows as the layers.
    frame: &'a Ink,
    /// From the bottom up.
    pub layers: Vec<StackLayer<'a>>,
    pub background: Color,
    /// In a cross-fade, the pictures that it is the mean of, and their shares. It then has no layers.
    parts: Vec<(Self, f32)>,
    /// What is laid over the picture once that is finished. Its background is not drawn.
    pub(super) above: Option<Box<Self>>,
    /// If this is laid over a finished picture, the layers of that picture.
    beneath: Vec<StackLayer<'a>>,
}

/// The mean of some pictures, for a frame that falls between two steps.
pub(crate) struct FrameMean {
    sum: Raster,
    background: Color,
    alpha: Alpha,
    above: Option<Box<Self>>,
}

impl<'a> LayerStack<'a> {
    pub(in crate::canvas) fn new(
        like: &'a Raster,
        layers: Vec<StackLayer<'a>>,
        background: Color,
    ) -> Self {
        Self {
            frame: &like.ink,
            layers,
            background,
            parts: Vec::new(),
            above: None,
            beneath: Vec::new(),
        }
    }

    /// A picture of the same size with other layers.
    pub fn with(&self, layers: Vec<StackLayer<'a>>, background: Color) -> Self {
        Self {
            frame: self.frame,
            layers,
            background,
            parts: Vec::new(),
            above: None,
            beneath: Vec::new(),
        }
    }

    /// The same picture, with layers that are laid over it once it is finished.
    pub fn with_above(self, layers: Vec<StackLayer<'a>>) -> Self {
        let above = (!layers.is_empty()).then(|| {
            Self { beneath: self.layers.clone(), ..self.with(layers, self.background) }.into()
        });
        Self { above, ..self }
    }

    /// The mean of some pictures of one size, whose shares add up to 1 at most.
    pub fn mixed(mut parts: Vec<(Self, f32)>) -> Self {
        let light = |channel: usize| -> f32 {
            parts.iter().map(|(part, share)| share * part.background.rgb[channel]).sum()
        };
        let background = Color::linear(std::array::from_fn(light));
        let above = |(part, share): &mut (Self, f32)| Some((*part.above.take()?, *share));
        let above: Vec<_> = parts.iter_mut().filter_map(above).collect();
        let above = (!above.is_empty()).then(|| Self::mixed(above).into());
        Self {
            frame: parts[0].0.frame,
            layers: Vec::new(),
            background,
            parts,
            above,
            beneath: Vec::new(),
        }
    }

    pub(super) fn frame(&self) -> &'a Ink {
        self.frame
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
        let [only] = &self.layers[..] else { return None };
        only.plain()
    }

    /// What lies under the layers.
    pub(super) fn ground(&self, alpha: Alpha) -> [f32; 4] {
        let [red, green, blue] = self.background.rgb;
        if alpha == Alpha::Opaque { [red, green, blue, 1.0] } else { [0.0; 4] }
    }

    /// Calls `read` with the light of the tile with this number, over the background if `alpha` is opaque.
    pub(super) fn read(
        &self,
        index: usize,
        alpha: Alpha,
        [spare, composed]: &mut [Tile; 2],
        read: &mut dyn FnMut(Source),
    ) {
        let Some(raster) = self.alone() else {
            self.compose(index, alpha, spare, composed.overwrite());
            return read(Source::pixels(composed.stored()));
        };
        if let Some(shading) = raster.shading(index) {
            return read(Source::Shaded(shading));
        }
        let (fade_factor, ground) = (raster.ink.fade_factor, self.ground(alpha));
        raster.read(index, spare, |pixels, next| match pixels {
            Some(pixels) => read(Source::Ink(InkSource { pixels, fade_factor, ground, next })),
            None => read(Source::Flat(ground)),
        });
    }

    /// Sets `out` to the light of the tile with this number, over the background if `alpha` is opaque.
    pub(super) fn compose(&self, index: usize, alpha: Alpha, spare: &mut Tile, out: &mut [f32]) {
        self.lay(index, alpha, spare, out).written();
    }

    /// As [`compose`](Self::compose), but where there is no ink it only says what the colour is.
    pub(super) fn lay<'b>(
        &'b self,
        index: usize,
        alpha: Alpha,
        spare: &mut Tile,
        out: &'b mut [f32],
    ) -> Backdrop<'b> {
        if self.parts.is_empty() {
            // An sRGB alpha is worked out for the background. A linear alpha is the ink's own.
            let ground = self.ground(if alpha == Alpha::Srgb { Alpha::Opaque } else { alpha });
            let beneath = Beneath { ground, layers: &self.beneath };
            let mut under = Backdrop { flat: Some(self.ground(alpha)), pixels: out, beneath };
            self.layers.iter().for_each(|layer| layer.lay(index, spare, &mut under));
            return under;
        }
        let light = &mut [0.0; ROW * TILE];
        out.fill(0.0);
        for (part, share) in &self.parts {
            part.compose(index, alpha, spare, light);
            vectorized!(simd => add_share(simd, out, light, *share));
        }
        Backdrop { flat: None, pixels: out, beneath: Beneath::default() }
    }
}

/// Adds a share of one tile's light to another's.
#[inline(always)]
fn add_share<S: Simd>(simd: S, out: &mut [f32], light: &[f32], share: f32) {
    for (out, light) in out.chunks_exact_mut(16).zip(light.chunks_exact(16)) {
        (f32x16::from_slice(simd, out) + f32x16::from_slice(simd, light) * share).store_slice(out);
    }
}

impl FrameMean {
    /// A mean that has this share of a picture so far.
    pub fn new(stack: &LayerStack, share: f32, alpha: Alpha) -> Self {
        let sum = Raster::new(stack.frame().another());
        let mut mean = Self { sum, background: Color::BLACK, alpha, above: None };
        mean.add(stack, share);
        mean
    }

    pub fn add(&mut self, stack: &LayerStack, share: f32) {
        match (&stack.above, &mut self.above) {
            (Some(more), Some(mean)) => mean.add(more, share),
            (Some(first), None) => {
                self.above = Some(Self::new(first, share, self.alpha.or_srgb()).into())
            }
            (None, _) => {}
        }
        for (sum, light) in self.background.rgb.iter_mut().zip(stack.background.rgb) {
            *sum += share * light;
        }
        let buffers = || (Tile::default(), vec![0.0; ROW * TILE]);
        let tiles = self.sum.ink.tiles.iter_mut().enumerate();
        tiles.in_parallel().for_each_init(buffers, |(spare, composed), (index, tile)| {
            let mut include = |pixels: Option<&[f32]>, weight: f32| {
                if let Some(pixels) = pixels {
                    add(tile.open(), pixels, weight);
                }
            };
            if let Some(raster) = stack.alone() {
                let weight = share * raster.ink.fade_factor;
                raster.read(index, spare, |pixels, _| include(pixels, weight));
            } else {
                stack.compose(index, self.alpha, spare, composed);
                include(Some(composed), share);
            }
        });
    }

    pub fn stack(&self) -> LayerStack<'_> {
        let layers = vec![StackLayer::ink(&self.sum, 1.0, Blend::Over)];
        let above = self.above.as_ref().map(|above| above.stack().into());
        LayerStack { above, ..LayerStack::new(&self.sum, layers, self.background) }
    }
}
