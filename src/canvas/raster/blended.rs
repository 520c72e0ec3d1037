//! Lines and fills that multiply or screen, drawn pixel by pixel, away from the fast kernels.
//!
//! The formulas are those of the W3C's Compositing and Blending, in linear light. Where a line
//! shares a pixel with its own earlier segment, the two together blend that pixel once.

use super::batch::{Batch, Call, Primitive};
use super::blit::{Blitter, Bounds, DARKEST, each_block};
use super::overlap::PathCapsule;
use super::tile::{ROW, TILE};
use crate::canvas::Blend;
use crate::math::simd::*;

/// Draws a batch whose calls all have this blend.
pub(super) struct Blended<'a>(pub &'a Batch, pub Blend);

impl Blended<'_> {
    /// Blends a stored colour into `share` of a pixel, of which the same line has covered `earlier`.
    fn blend(&self, color: &[f32; 4], earlier: f32, share: f32, pixel: &mut [f32]) {
        if share <= 0.0 {
            return;
        }
        let unfade = self.0.space.unfade;
        let alpha = (pixel[3] / unfade).min(1.0);
        // The earlier segment may have been faded or cleared since.
        let earlier = earlier.min(alpha).min(0.999_999);
        let bare = (1.0 - alpha) / (1.0 - earlier);
        for (value, light) in pixel.iter_mut().zip(color) {
            let (old, light) = (*value / unfade, (light / color[3]).min(1.0));
            // What full coverage would have added to the pixel as it was before the line came.
            let change = match self.1 {
                Blend::Multiply => (light * (old + bare) - old) / (1.0 - earlier * (1.0 - light)),
                _ => light * (1.0 - old.min(1.0)) / (1.0 - earlier * light),
            };
            *value = (old + share * change).max(DARKEST) * unfade;
        }
    }
}

impl Blitter for Blended<'_> {
    type Primitive = Primitive;
    type Scratch = <Batch as Blitter>::Scratch;

    fn bounds(primitive: &Primitive) -> Bounds {
        Batch::bounds(primitive)
    }

    fn is_clipped_singly(&self) -> bool {
        self.0.is_clipped_singly()
    }

    #[inline(always)]
    fn draw<S: Simd>(
        &self,
        simd: S,
        primitive: &Primitive,
        origin: [u32; 2],
        pixels: &mut [f32],
        ((passes, _), scanner): &mut Self::Scratch,
    ) {
        let Batch { calls, space, .. } = self.0;
        match primitive {
            Primitive::Line(PathCapsule { capsule, overlap }) => {
                each_block(Self::bounds(primitive), origin, pixels, |corner, pixels| {
                    let Some(block) = capsule.coverage(simd, corner) else { return };
                    let joined = block.across * block.before * capsule.joined;
                    let [old, new] = match overlap {
                        Some(path) => passes.add(block, path, 1.0 / space.length(1.0), corner),
                        None => [joined, joined + block.across * (block.until - block.before)],
                    };
                    let (earlier, share) = (old * capsule.opacity, (new - old) * capsule.opacity);
                    for lane in 0..16 {
                        let pixel = &mut pixels[lane % 4 * ROW + lane / 4 * 4..][..4];
                        self.blend(&capsule.color, earlier[lane], share[lane], pixel);
                    }
                })
            }
            Primitive::Area(number, _) => {
                let (_, Call::Area(area, _)) = &calls[*number as usize] else { return };
                let mut alone = vec![0.0; ROW * TILE];
                area.draw(simd, space, origin, &mut alone, scanner.get());
                for (color, pixel) in alone.as_chunks().0.iter().zip(pixels.chunks_exact_mut(4)) {
                    self.blend(color, 0.0, color[3] / space.unfade, pixel);
                }
            }
            Primitive::Brush(..) => unreachable!("a brush has no blend"),
        }
    }
}
