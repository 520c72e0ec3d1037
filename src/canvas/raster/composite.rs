//! Laying one layer over those under it, a tile at a time: blends, opacity, groups and mattes.

use fearless_simd::{f32x4, f32x16};

use super::Raster;
use super::blit::row;
use super::srgb_mix::to_linear_ink;
use super::tile::{ROW, TILE, Tile};
use crate::canvas::Blend;
use crate::math::simd::*;

/// One layer's pixels, and how they meet what is under them.
#[derive(Clone)]
pub(crate) struct StackLayer<'a> {
    content: Content<'a>,
    opacity: f32,
    blend: Blend,
    matte: Option<(Box<Self>, MatteMode)>,
}

/// How a layer is read as a matte.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct MatteMode {
    /// Whether it counts by its luminance, and not by its alpha.
    pub is_luma: bool,
    /// Whether the other layer shows where this one is not.
    pub is_inverse: bool,
}

#[derive(Clone)]
enum Content<'a> {
    Ink(&'a Raster),
    /// Ink that mixes by sRGB levels under [`Blend::Over`].
    SrgbInk(&'a Raster),
    /// From the bottom up. Under [`Blend::Over`] each blends with all that is under the group. Under any
    /// other they are put together first.
    Group(Vec<StackLayer<'a>>),
}

/// The light of a tile so far.
pub(super) struct Backdrop<'a> {
    /// The colour that it has all over, for as long as nothing has been written to `pixels`.
    pub flat: Option<[f32; 4]>,
    pub pixels: &'a mut [f32],
    pub beneath: Beneath<'a>,
}

/// What will show through a backdrop that is not opaque, as far as that is known: layers over a ground.
/// Only ink that mixes by sRGB levels reads it.
#[derive(Clone, Copy, Default)]
pub(super) struct Beneath<'a> {
    pub ground: [f32; 4],
    pub layers: &'a [StackLayer<'a>],
}

impl Beneath<'_> {
    fn tile(self, index: usize, spare: &mut Tile) -> Vec<f32> {
        let mut pixels = vec![0.0; ROW * TILE];
        let mut under =
            Backdrop { flat: Some(self.ground), pixels: &mut pixels, beneath: Self::default() };
        self.layers.iter().for_each(|layer| layer.lay(index, spare, &mut under));
        under.written();
        pixels
    }
}

impl Backdrop<'_> {
    pub fn written(&mut self) -> &mut [f32] {
        if let Some(color) = self.flat.take() {
            self.pixels.as_chunks_mut().0.fill(color);
        }
        self.pixels
    }

    fn blend(&mut self, blend: Blend, weights: [f32; 2], tiles: [&[f32]; 2]) {
        vectorized!(simd => composite(simd, blend, weights, tiles, self));
    }
}

impl<'a> StackLayer<'a> {
    pub(in crate::canvas) fn ink(raster: &'a Raster, opacity: f32, blend: Blend) -> Self {
        Self { content: Content::Ink(raster), opacity, blend, matte: None }
    }

    pub(in crate::canvas) fn srgb_ink(raster: &'a Raster, opacity: f32, blend: Blend) -> Self {
        Self { content: Content::SrgbInk(raster), opacity, blend, matte: None }
    }

    /// All of a canvas's layers as one.
    pub fn group(
        layers: Vec<Self>,
        opacity: f32,
        blend: Blend,
        matte: Option<(Self, MatteMode)>,
    ) -> Self {
        let matte = matte.map(|(layer, mode)| (Box::new(layer), mode));
        match layers[..] {
            [
                Self {
                    content: ref ink @ (Content::Ink(_) | Content::SrgbInk(_)),
                    opacity: own,
                    blend: Blend::Over,
                    matte: None,
                },
            ] => Self { content: ink.clone(), opacity: own * opacity, blend, matte },
            _ => Self { content: Content::Group(layers), opacity, blend, matte },
        }
    }

    /// Its pixels, if they only have to be laid over what is under them.
    pub(super) fn plain(&self) -> Option<&'a Raster> {
        match *self {
            Self {
                content: Content::Ink(raster),
                opacity: 1.0,
                blend: Blend::Over,
                matte: None,
            } => Some(raster),
            _ => None,
        }
    }

    /// Lays the tile with this number on a backdrop.
    pub(super) fn lay(&self, index: usize, spare: &mut Tile, under: &mut Backdrop) {
        let Self { content, opacity, blend, matte } = self;
        if *opacity <= 0.0 {
            return;
        }
        let is_direct =
            !matches!(content, Content::Group(_)) || (*opacity, *blend) == (1.0, Blend::Over);
        if matte.is_none() && is_direct {
            return self.lay_content(*opacity, index, spare, under);
        }
        let ink = matte
            .as_ref()
            .and_then(|(matte, _)| isolated(std::slice::from_ref(matte), index, spare));
        if ink.is_none() && matte.as_ref().is_some_and(|(_, mode)| !mode.is_inverse) {
            return;
        }
        let (beneath, old) = (under.beneath, under.written());
        let mut new = old.to_vec();
        self.lay_content(
            1.0,
            index,
            spare,
            &mut Backdrop { flat: None, pixels: &mut new, beneath },
        );
        let matte = ink.as_deref().zip(matte.as_ref().map(|matte| matte.1));
        vectorized!(simd => reveal(simd, old, &new, *opacity, matte));
    }

    /// The same with no matte, and with this opacity for its ink.
    fn lay_content(&self, opacity: f32, index: usize, spare: &mut Tile, under: &mut Backdrop) {
        match &self.content {
            // Shading is opaque, so blending it would give the same bits.
            Content::Ink(raster)
                if let Some(shading) = raster
                    .shading(index)
                    .filter(|_| (opacity, self.blend) == (1.0, Blend::Over)) =>
            {
                shading.expand(under.pixels);
                under.flat = None;
            }
            Content::SrgbInk(raster) if self.blend == Blend::Over => {
                let (mut ink, fade_factor) = (Vec::new(), raster.ink.fade_factor);
                raster.read(index, spare, |pixels, _| {
                    ink.extend(pixels.unwrap_or_default().iter().map(|value| value * fade_factor))
                });
                if !ink.is_empty() {
                    let beneath = under.beneath.tile(index, spare);
                    to_linear_ink(&mut ink, under.written(), &beneath);
                    under.blend(Blend::Over, [1.0, opacity], [&ink, &[]]);
                }
            }
            Content::Ink(raster) | Content::SrgbInk(raster) => {
                raster.read(index, spare, |pixels, next| {
                    if let Some(pixels) = pixels {
                        under.blend(self.blend, [raster.ink.fade_factor, opacity], [pixels, next]);
                    }
                })
            }
            Content::Group(layers) if self.blend == Blend::Over => {
                layers.iter().for_each(|layer| layer.lay(index, spare, under))
            }
            Content::Group(layers) => {
                if let Some(pixels) = isolated(layers, index, spare) {
                    under.blend(self.blend, [1.0, opacity], [&pixels, &[]]);
                }
            }
        }
    }
}

/// A tile of some layers with nothing under them, unless it is blank.
fn isolated(layers: &[StackLayer], index: usize, spare: &mut Tile) -> Option<Vec<f32>> {
    let mut pixels = vec![0.0; ROW * TILE];
    let mut clear =
        Backdrop { flat: Some([0.0; 4]), pixels: &mut pixels, beneath: Beneath::default() };
    layers.iter().for_each(|layer| layer.lay(index, spare, &mut clear));
    clear.flat.is_none().then_some(pixels)
}

/// Takes `old` toward `new`, as far as the opacity and a matte's ink allow. Added light has no alpha, so the
/// greatest of a pixel's four channels stands for that.
#[inline(always)]
fn reveal<S: Simd>(
    simd: S,
    old: &mut [f32],
    new: &[f32],
    opacity: f32,
    matte: Option<(&[f32], MatteMode)>,
) {
    for (index, (old, new)) in old.chunks_exact_mut(16).zip(new.chunks_exact(16)).enumerate() {
        let mut share = f32x16::splat(simd, opacity);
        if let Some((matte, MatteMode { is_luma, is_inverse })) = matte {
            let ink = f32x16::from_slice(simd, &matte[16 * index..][..16]);
            let [red, green, blue] = [row::<S, 0>(ink), row::<S, 1>(ink), row::<S, 2>(ink)];
            let cover = match is_luma {
                true => red * 0.2126 + green * 0.7152 + blue * 0.0722,
                false => red.at_least(green).at_least(blue).at_least(row::<S, 3>(ink)),
            };
            let cover = cover.at_most(1.0);
            share *= if is_inverse { -cover + 1.0 } else { cover };
        }
        let before = f32x16::from_slice(simd, old);
        (before + (f32x16::from_slice(simd, new) - before) * share).store_slice(old);
    }
}

/// Blends a tile, which has yet to be multiplied by its fade factor. The formulas are those of the
/// W3C's Compositing and Blending, for premultiplied colours.
#[inline(always)]
fn composite<S: Simd>(
    simd: S,
    blend: Blend,
    [fade_factor, opacity]: [f32; 2],
    [pixels, next]: [&[f32]; 2],
    under: &mut Backdrop,
) {
    let (ground, out) = (under.flat.take(), &mut *under.pixels);
    let each = |pixel: [f32; 4]| f32x16::block_splat(f32x4::load_array(simd, pixel));
    let (flat, colors) = (each(ground.unwrap_or_default()), each([1.0, 1.0, 1.0, 0.0]));
    let ahead = if next.is_empty() { pixels } else { next }.chunks_exact(16);
    for ((new, out), ahead) in pixels.chunks_exact(16).zip(out.chunks_exact_mut(16)).zip(ahead) {
        prefetch(ahead, 1);
        let new = f32x16::from_slice(simd, new) * fade_factor;
        let old = if ground.is_some() { flat } else { f32x16::from_slice(simd, out) };
        let through = -row::<S, 3>(new).at_most(1.0) * opacity + 1.0;
        let blended = match blend {
            Blend::Over => old * through + new * opacity,
            Blend::Add => old + new * opacity * colors,
            Blend::Multiply => {
                let bare = -row::<S, 3>(old).at_most(1.0) + 1.0;
                old * through + new * opacity * (old + bare)
            }
            Blend::Screen => old + new.at_most(1.0) * opacity * (-old.at_most(1.0) + 1.0),
        };
        blended.store_slice(out);
    }
}
