//! How a puddle of watercolour dries. Strokes and washes both shade with it, from each pixel's depth
//! inside their edge.
//!
//! The effects are those of Curtis and others, "Computer-generated watercolor" (1997): a dark rim,
//! blooms, granulation, and edges that bleed. They are drawn from noise here, and not simulated. The
//! noise goes by the place on the canvas and not by the place in a stroke, so it has no seam where a
//! stroke crosses itself.

use super::paper::PaperGrain;
use super::pigment::{Glaze, squared};
use super::pixels::TileTarget;
use super::puddle_noise::{Corners, NoiseValues, PuddleNoise};
use crate::canvas::brush::BrushMark;
use crate::canvas::raster::blit::unit;
use crate::math::simd::*;
use crate::math::smoothstep;

/// The root of the usual density away from the rim. It is below 1, so that pools and rims have room
/// to be darker.
const BODY: f32 = 0.8;

/// How much room a mark of this radius has for pools and bleeds, from 0 to 1. With none it needs no
/// noise.
pub(super) fn room_for_pools(radius: f32) -> f32 {
    smoothstep((radius - 2.0) / 1.5)
}

/// What is the same all over one mark.
pub(super) struct Puddle {
    glaze: Glaze,
    /// A thin line has none.
    noise: Option<PuddleNoise>,
    /// The corners of the blocks that were [prepared](Self::prepare), in their order.
    known: Vec<Corners>,
    /// The width of a pool of pigment, in canvas units.
    pool_width: f32,
    /// From 0 for a thin line to 1 for a mark with room for blooms.
    breadth: f32,
    bleed: f32,
    /// From 0 to 1: how wet the wettest part of the edge is.
    wetness: f32,
    tooth: f32,
    /// How far ink may lie outside the edge, as a share of the looseness.
    reach: f32,
    pixel: f32,
}

/// The pixels of one block, as a puddle sees them. Distances are in canvas units.
#[derive(Clone, Copy)]
pub(super) struct PuddlePixels<S: Simd> {
    /// The distance inside the edge, which is negative outside.
    pub depth: Wide<S>,
    /// The distance inside the opposite edge, which matters if the mark is thinner than a pixel.
    pub far_depth: Wide<S>,
    /// The greatest that the depth can be. The rim levels off there, so it has no crease down the middle.
    pub deepest: Wide<S>,
    /// The radius of the brush, by which the edge wanders and bleeds.
    pub looseness: Wide<S>,
}

impl Puddle {
    /// `radius` is about half the mark's width.
    pub fn new(mark: &BrushMark, radius: f32, target: &TileTarget) -> Self {
        let (pool_width, room) = (30.0 + 3.0 * radius.min(150.0), room_for_pools(radius));
        Self {
            glaze: Glaze::new(&mark.paper),
            noise: (room > 0.0).then(|| PuddleNoise::new(mark, pool_width, room, target)),
            known: Vec::new(),
            pool_width,
            breadth: ((radius - 2.0) / 5.0).clamp(0.0, 1.0),
            bleed: mark.brush.bleed,
            wetness: room * (8.0 * mark.brush.bleed).min(1.0),
            tooth: mark.paper.tooth,
            reach: mark.brush.reach(1.0) - 1.0,
            pixel: target.pixel(),
        }
    }

    /// Works out the slow noises of some blocks ahead. That is quicker, since nothing waits for each in turn.
    #[inline(always)]
    pub fn prepare<S: Simd>(&mut self, simd: S, blocks: &[u8], target: &TileTarget) {
        let Some(noise) = &self.noise else { return };
        self.known.reserve(blocks.len());
        for &index in blocks {
            self.known.push(noise.corners(simd, index.into(), target));
        }
    }

    /// Shades a block, which has a `number` among those that were prepared, if any were. `paint` gives the absorbance and the amount of pigment there. It gets a noise
    /// with frilled contours and a variance of about 1, with which to run colours together.
    #[inline(always)]
    pub fn shade<S: Simd>(
        &self,
        (number, index): (usize, usize),
        at: PuddlePixels<S>,
        paint: impl FnOnce(Wide<S>) -> [Wide<S>; 4],
        paper: &mut PaperGrain,
        target: &mut TileTarget,
    ) {
        let (simd, half, reach) = (at.depth.simd, 0.5 * self.pixel, at.looseness * self.reach);
        if (at.depth + reach).simd_lt(-half).all_true() {
            return;
        }
        let zero = Wide::splat(simd, 0.0);
        let snag = (at.looseness * 0.15).at_most(0.26) * (0.15 + self.tooth);
        let (heights, shift, density);
        let (mut settling, mut mingling, mut parting) = (zero + 1.0, zero, None);
        if let Some(source) = &self.noise {
            let mut noise = match self.known.get(number) {
                Some(corners) => PuddleNoise::slow(simd, corners),
                None => PuddleNoise::slow(simd, &source.corners(simd, index, target)),
            };
            let NoiseValues { pool, damp, flood, cloud, .. } = noise;
            // Where the paper was damp, the edge spreads by `blur` each way. Elsewhere it is hard.
            let wet = unit(damp * 0.6 + cloud * 0.15 + (1.9 * self.bleed - 0.3)) * self.wetness;
            let blur = squared(wet) * at.looseness * (0.16 + 0.42 * self.bleed);
            let wander = at.looseness * (cloud * 0.045 + pool * 0.03) + blur;
            let fraying = at.looseness * 0.014 + blur * 0.1;
            // The fine noises and the paper cost the most, and may add no more than this to the edge.
            let most = (wander + fraying * 3.5 + snag * 2.0).at_most(reach);
            if (at.depth + most).simd_lt(-half).all_true() {
                return;
            }
            source.add_fine(&mut noise, index, target);
            let NoiseValues { frill, fibre, .. } = noise;
            heights = paper.heights(simd, index, target);

            let snag = snag * unit(damp * -0.35 + 0.4) + blur * 0.05;
            shift = (wander + fraying * (frill + fibre * 0.65) - heights * snag).at_most(most);
            // The depth in the covered part of the pixel, a little towards its paler side.
            let covered = (at.depth + shift - half).at_least(0.0) * 0.6
                + (at.depth + shift + half).at_least(0.0) * 0.4;
            let ramp = ((covered + 0.15) / (blur * 2.4 + 0.15)).at_most(1.0);

            let pooling = pool * (0.09 + 0.03 * self.breadth) + cloud * 0.04 + frill * 0.014;
            let body = squared(pooling + BODY);
            let front = flood + source.lobes(&noise) + heights * 0.014;
            let stains = self.bloom(front, &noise) + self.tide(&noise, heights, ramp, blur);
            let rim = self.rim(&at, shift, unit(cloud * 0.3 + 0.5) + 0.5)
                * (-wet + 1.0)
                * (pool * 0.2 + 0.9);
            density =
                (body * (stains * self.breadth + 1.0) + rim) * squared(ramp) * (ramp * -2.0 + 3.0);
            (settling, mingling) = (flood * -0.25 + 1.0, front + cloud * 0.2 - 0.3);
            parting = Some(damp * 0.055 + cloud * 0.016);
        } else {
            // This is the other branch with every noise at 0.
            heights = paper.heights(simd, index, target);
            shift = ((heights * -0.4).at_most(2.0) * snag).at_most(reach);
            density = self.rim(&at, shift, zero + 1.0) * 0.9 + BODY * BODY;
        }

        let inside = (at.depth + shift).at_most(half) + (at.far_depth + shift).at_most(half);
        let granulation = -(heights * settling * (0.025 + 0.13 * self.tooth)) + 1.0;
        let [red, green, blue, amount] = paint(mingling);
        let absorbance = match parting {
            // A paint is a blend of pigments, which part a little as they flow.
            Some(parting) => [
                (red + (green - red) * (parting * 0.6)).at_least(0.0),
                (green + (blue - red) * parting).at_least(0.0),
                (blue + (blue - green) * (parting * 0.6)).at_least(0.0),
            ],
            None => [red, green, blue],
        };
        let density = (density * amount * granulation).at_least(0.0);
        self.glaze.lay(target, index, absorbance, density, unit(inside * (1.0 / self.pixel)));
    }

    /// The density of the pigment that drifts to a hard edge as it dries: a line, and a shoulder
    /// inside it.
    #[inline(always)]
    fn rim<S: Simd>(&self, at: &PuddlePixels<S>, shift: Wide<S>, widening: Wide<S>) -> Wide<S> {
        let depth = at.depth + shift - squared(at.depth.at_least(0.0)) / (at.deepest * 2.0 + 1e-3);
        let (width, half) =
            ((at.looseness * 0.035 + 0.4).at_most(1.6) * widening, 0.5 * self.pixel);
        // The mean of 1 / (1 + depth / width)² over the pixel.
        let (near, far) = ((depth - half).at_least(0.0), (depth + half).at_least(0.0));
        let line = squared(width) / ((width + near) * (width + far)) * (0.6 + 0.3 * self.breadth);
        if self.breadth == 0.0 {
            return line;
        }
        line + squared(unit(-depth / (at.looseness * 0.55 + 0.1) + 1.0)) * (0.24 * self.breadth)
    }

    /// The change in density from blooms. Water that runs back into a drying wash pushes the pigment
    /// ahead of it, and leaves a pale patch with a dark, frilled front. That is a contour of `front`.
    #[inline(always)]
    fn bloom<S: Simd>(&self, front: Wide<S>, noise: &NoiseValues<S>) -> Wide<S> {
        let (size, half) = (self.pool_width, 0.5 * self.pixel);
        // About the distance inside the front, in canvas units.
        let inside = (front - 1.1) * (0.22 * size) + 0.3 * half;
        let strength = unit(noise.pool * 0.3 - noise.damp * 0.35 + 0.6);
        let (behind, ahead) = (inside.at_least(0.0), (-inside).at_least(0.0));
        let (softness, width) = ((-strength + 1.35) * (0.024 * size) + half, 0.6 + 0.018 * size);
        // The ridge falls off ahead of the front, and gives way to the pale patch behind it.
        let (falloff, ridge) = (ahead + (width + half), softness * (0.7 * width));
        (ridge - behind * falloff * 0.58) / (falloff * (behind + softness)) * strength
    }

    /// The change in density from tide lines, which the water leaves at contours of its depth as it
    /// dries. A bleed has more of them, as if it were thin layers that reach less and less far.
    /// `ramp` rises from 0 to 1 across it.
    #[inline(always)]
    fn tide<S: Simd>(
        &self,
        noise: &NoiseValues<S>,
        heights: Wide<S>,
        ramp: Wide<S>,
        blur: Wide<S>,
    ) -> Wide<S> {
        let NoiseValues { pool, flood, cloud, frill, fibre, .. } = *noise;
        let is_wide = (blur * 0.3).at_most(1.0);
        let bleeding = (ramp * -3.0 + 3.0).at_most(1.0) * is_wide;
        let water = pool * 0.8 + cloud * 0.28 + frill * 0.06 + fibre * 0.028
            - heights * 0.008
            - ramp * is_wide * 1.5;
        let rise = water - water.floor();
        // Each line ends in a fall that is about a pixel wide.
        let spacing = (blur + 0.1) / (bleeding + (blur + 0.1) * (3.5 / self.pool_width));
        let fall = (-rise + 1.0) * spacing * (1.0 / (0.3 + self.pixel));
        let strength = unit(flood * -0.4 + cloud * 0.2 + 0.5) * (bleeding * 0.3 + 0.22);
        ((squared(rise) * rise).at_most(fall) - 0.25) * strength
    }
}
