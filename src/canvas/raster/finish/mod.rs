//! What is done to the whole picture after its layers, in linear light: blur, bloom, exposure,
//! vignette and grain, in that order.

mod blur;
mod downsampled;
mod grain;
mod weights;

use std::ops::Range;

use super::stack::LayerStack;
use super::tile::{ROW, TILE, Tile, add, deinterleave, interleave};
use crate::math::simd::*;
use crate::math::{Point, lerp};
use blur::{Blur, BlurBuffers};
use downsampled::Downsampled;
use grain::{Grain, GrainBuffers};

/// The cells of the glow along the side of a square canvas.
const GLOW_CELLS: f32 = 280.0;
/// What a setting of 1 comes to.
const FULL_BLOOM: f32 = 6.0;
const FULL_GRAIN: f32 = 0.5;
const FULL_VIGNETTE: f32 = 2.2;

/// The settings of one step.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) struct Finish {
    pub bloom: f32,
    pub grain: f32,
    pub vignette: f32,
    /// The Gaussian's standard deviation, in canvas units.
    pub blur: f32,
    /// In stops.
    pub exposure: f32,
    /// The share of the light, and of the alpha, that a blackout takes.
    pub dimming: f32,
    /// What the grain is drawn from.
    pub key: u32,
}

impl Finish {
    /// Whether a pixel depends on others, so that the ink is read more than once.
    pub fn looks_around(&self) -> bool {
        self.bloom > 0.0 || self.blur > 0.0
    }

    /// Whether both finishes make the same picture of any ink.
    pub fn looks_like(self, other: Self) -> bool {
        self == other || self.grain == 0.0 && Self { key: other.key, ..self } == other
    }

    /// The settings `t` of the way to the next step's, with this one's grain.
    pub fn toward(self, next: Self, t: f32) -> Self {
        Self {
            bloom: lerp(self.bloom, next.bloom, t),
            grain: lerp(self.grain, next.grain, t),
            vignette: lerp(self.vignette, next.vignette, t),
            blur: lerp(self.blur, next.blur, t),
            exposure: lerp(self.exposure, next.exposure, t),
            dimming: lerp(self.dimming, next.dimming, t),
            key: self.key,
        }
    }
}

/// Finishes one picture. A glow and a wide blur must [`downsample`](Self::downsample) all of it first.
#[derive(Default)]
pub(crate) struct Finisher {
    finish: Finish,
    size: [usize; 2],
    narrow: Option<Blur>,
    wide: Option<Downsampled>,
    glow: Option<Downsampled>,
    grain: Option<Grain>,
    has_downsampled: bool,
}

/// Buffers that serve from tile to tile.
#[derive(Default)]
pub(super) struct FinishBuffers {
    light: Tile,
    glow: Tile,
    between: Vec<f32>,
    around: BlurBuffers,
    specks: GrainBuffers,
}

impl Finisher {
    pub fn new(finish: Finish, canvas: [u32; 2], size: [u32; 2]) -> Self {
        let (canvas, size) =
            (Point::from(canvas.map(|side| side as f32)), size.map(|side| side as usize));
        let radius = Point::new(size[0] as f32 / canvas.x, size[1] as f32 / canvas.y) * finish.blur;
        let is_wide = radius.x.min(radius.y) > blur::WIDEST;
        let glow_pitch = (canvas.x * canvas.y).sqrt() / GLOW_CELLS;
        Self {
            finish,
            size,
            narrow: (finish.blur > 0.0 && !is_wide).then(|| Blur::new(radius, size)),
            wide: is_wide.then(|| Downsampled::new(canvas, 0.8 * finish.blur, size)),
            glow: (finish.bloom > 0.0).then(|| Downsampled::new(canvas, glow_pitch, size)),
            grain: (finish.grain > 0.0).then(|| Grain::new(canvas, size, finish.key)),
            has_downsampled: false,
        }
    }

    pub(super) fn does_nothing(&self) -> bool {
        let Finish { bloom, grain, vignette, blur, exposure, dimming, .. } = self.finish;
        [bloom, grain, vignette, blur, exposure, dimming] == [0.0; 6]
    }

    /// How many rows above and below a band it has to see.
    pub fn margin(&self) -> u32 {
        if self.narrow.is_some() { TILE as u32 } else { 0 }
    }

    pub fn is_ready(&self) -> bool {
        self.has_downsampled || self.wide.is_none() && self.glow.is_none()
    }

    /// Takes in the next rows, from the top down. After the last it is ready.
    pub fn downsample(&mut self, stack: &LayerStack, rows: Range<u32>, transparent: bool) {
        let strips = rows.start as usize / TILE..(rows.end as usize).div_ceil(TILE);
        self.has_downsampled = rows.end as usize == self.size[1];
        for small in self.wide.iter_mut().chain(&mut self.glow) {
            small.gather(stack, strips.clone(), transparent);
            if self.has_downsampled && self.finish.blur > 0.0 {
                small.blur(self.finish.blur);
            }
        }
        if let Some(glow) = self.glow.as_mut().filter(|_| self.has_downsampled) {
            glow.make_glow(FULL_BLOOM * self.finish.bloom);
        }
    }

    /// The finished light of the tile in this column and row of the picture's.
    pub(super) fn tile<'a>(
        &self,
        stack: &LayerStack,
        [column, strip]: [usize; 2],
        transparent: bool,
        spare: &mut Tile,
        buffers: &'a mut FinishBuffers,
    ) -> &'a [f32] {
        let light = buffers.light.overwrite();
        match (&self.wide, &self.narrow) {
            (Some(wide), _) => wide.show(column, strip, &mut buffers.between, light),
            (_, Some(blur)) => {
                blur.show(stack, [column, strip], transparent, (spare, &mut buffers.around), light)
            }
            _ => stack.compose(stack.index(column, strip), transparent, spare, light),
        }
        if self.does_nothing() {
            return light;
        }
        let glow = self.glow.as_ref().map(|glow| {
            glow.show(column, strip, &mut buffers.between, buffers.glow.overwrite());
            &*buffers.glow.overwrite()
        });
        let specks = self.grain.as_ref().map(|grain| {
            grain.show(column, strip, &mut buffers.specks);
            &buffers.specks.pixels[..]
        });
        vectorized!(simd => self.grade(simd, [column, strip], glow, specks, light));
        light
    }

    /// Adds the glow to a tile's light, and multiplies that by the exposure, vignette and grain.
    #[inline(always)]
    fn grade<S: Simd>(
        &self,
        simd: S,
        tile: [usize; 2],
        glow: Option<&[f32]>,
        specks: Option<&[f32]>,
        light: &mut [f32],
    ) {
        let (lanes, one) = (Floats::<S>::LEN, Floats::<S>::splat(simd, 1.0));
        // Each axis's part of the squared distance from the middle, which is 1 in a corner.
        let [across, down] = [0, 1].map(|axis| -> [f32; TILE] {
            let off = |i| ((tile[axis] * TILE + i) as f32 + 0.5) / self.size[axis] as f32 - 0.5;
            std::array::from_fn(|i| 2.0 * off(i) * off(i))
        });
        let Finish { grain, vignette, exposure, dimming, .. } = self.finish;
        let kept = one - dimming;
        let exposure = kept * libm::exp2f(exposure);
        for (y, row) in light.chunks_exact_mut(ROW).enumerate() {
            if let Some(glow) = glow {
                add(row, &glow[y * ROW..], 1.0);
            }
            for (index, pixels) in row.chunks_exact_mut(4 * lanes).enumerate() {
                let mut factor = exposure;
                if vignette > 0.0 {
                    let far = nth(simd, &across, index) + down[y];
                    let fall = far * (far + 0.35) * (FULL_VIGNETTE * vignette) + 1.0;
                    factor /= fall * fall;
                }
                if let Some(specks) = specks {
                    // As with photons, the noise grows with the root of the light. So it looks
                    // about as strong in the shadows as in the lights, and leaves the mean alone.
                    let [red, green, blue, _] = deinterleave(simd, pixels);
                    let level = ((red * 0.3 + green * 0.5 + blue * 0.2) * factor + 0.03).sqrt();
                    let speck = nth(simd, &specks[y * TILE..], index) * (FULL_GRAIN * grain);
                    factor *= (speck / level + 1.0).max(0.0);
                }
                let factors = interleave::<S>([factor, factor, factor, kept]);
                for (part, pixels) in pixels.chunks_exact_mut(lanes).enumerate() {
                    (Floats::<S>::from_slice(simd, pixels) * factors[part]).store_slice(pixels);
                }
            }
        }
    }
}
