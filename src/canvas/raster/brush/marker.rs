//! The medium `marker`: an even film of dye from a felt tip. A wide tip is a chisel, and a fine one
//! is round.

use super::coordinates::{Coordinates, StrokePixels};
use super::kernel::Kernel;
use super::paper::PaperGrain;
use super::pigment::{Glaze, squared, stain};
use super::pixels::TileTarget;
use super::spine::{Spine, Vertex};
use super::texture::{key, noise_2d, visibility, waver};
use crate::canvas::Brush;
use crate::canvas::brush::BrushMark;
use crate::canvas::raster::blit::unit;
use crate::math::simd::*;
use crate::math::{self, lerp, smoothstep};

pub(super) const KERNEL: Kernel = Kernel { shape, merges: false, shade };

/// Afterwards a vertex's colour is an absorbance, and its pressure is the amount of dye.
fn shape(mark: &BrushMark, vertices: &mut [Vertex]) {
    let (speed, per_waver) = (key(mark.seed, 0), 1.0 / (50.0 + 6.0 * mark.brush.radius()));
    for vertex in vertices.iter_mut() {
        let pressed = vertex.pressure / Brush::USUAL_PRESSURE;
        // A slower hand leaves more dye.
        let lingering = 1.0 + 0.05 * waver(speed, vertex.along * per_waver);
        vertex.radius *= lerp(0.85, 1.0, pressed);
        vertex.pressure = lerp(0.2, 0.76, pressed) * lingering;
    }
    stain(vertices);
}

/// The shape of the tip, in shares of its radius.
struct Tip {
    /// The radius of its corners.
    rounding: f32,
    /// How far it overhangs an end of the line.
    overhang: f32,
    slant: f32,
}

impl Tip {
    /// How far the tip's slant moves the ends of the line forward, in canvas units.
    #[inline(always)]
    fn skew<S: Simd>(&self, at: &StrokePixels<S>) -> Wide<S> {
        at.across.at_least(-at.radius).at_most(at.radius) * self.slant
    }

    /// The distance inside the edge of a stroke of this length.
    #[inline(always)]
    fn depth<S: Simd>(&self, at: &StrokePixels<S>, length: f32) -> Wide<S> {
        if at.beyond.simd_eq(0.0).all_true() {
            return at.radius - at.across.abs();
        }
        // The tip turns at a corner of the line, so it leaves a round mark there.
        let is_end = (at.along - at.beyond - 0.5 * length).abs().simd_gt(0.4999 * length - 0.01);
        let skew = at.beyond.simd_lt(0.0).select(-self.skew(at), self.skew(at));
        let overhang = is_end.select(at.radius * self.overhang + skew, at.radius);
        let corner = is_end.select(at.radius * self.rounding, at.radius);
        let (aside, ahead) =
            (at.across.abs() - at.radius + corner, at.beyond.abs() - overhang + corner);
        let round = (squared(aside.at_least(0.0)) + squared(ahead)).sqrt();
        corner - (ahead.simd_gt(0.0) & at.beyond.abs().simd_gt(0.0)).select(round, aside)
    }

    /// The density of the dye that runs out while the tip rests at an end: a print of the tip, and a
    /// stretch where the hand is slow. `ragged` moves the print's edge.
    #[inline(always)]
    fn pool<S: Simd>(
        &self,
        at: &StrokePixels<S>,
        length: f32,
        ragged: Wide<S>,
        pixel: f32,
    ) -> Wide<S> {
        let (along, stretch) = (at.along - self.skew(at), at.radius * 5.0 + 4.0);
        let from_end = along.at_most(-along + length);
        if from_end.simd_gt(stretch + pixel).all_true() {
            return Wide::splat(along.simd, 0.0);
        }
        let edge = at.radius * (0.7 * self.overhang) - squared(at.across) / (at.radius * 5.0 + 0.1);
        let print = unit((edge + ragged - from_end) / (at.radius * 0.22 + (0.8 + pixel)) + 0.5);
        print * 0.3 + squared(unit(-from_end / stretch + 0.9)) * 0.2
    }
}

fn shade(
    mark: &BrushMark,
    spine: &Spine,
    coordinates: &Coordinates,
    paper: &mut PaperGrain,
    target: &mut TileTarget,
) {
    let (glaze, radius, pixel) = (Glaze::new(&mark.paper), mark.brush.radius(), target.pixel());
    let (half, chisel) = (0.5 * pixel, smoothstep((radius - 1.5) / 2.5));
    let slant = chisel * (0.12 + 0.18 * math::unit(key(mark.seed, 1)));
    let tip = Tip { rounding: lerp(1.0, 0.3, chisel), overhang: lerp(1.0, 0.5, chisel), slant };
    // `Brush::reach` allows for twice this.
    let wicking = (0.03 + 0.17 * mark.brush.bleed) * (0.5 + mark.paper.tooth);
    let (mottling, rim_width) = (0.02 + 0.05 * mark.paper.tooth, 0.9 + half);
    // The felt's fibres leave fine streaks, and its wear leaves broad ones.
    let streaks = [(2, 0.55 + 0.012 * radius), (3, 1.0 + 0.2 * radius)].map(|(number, width)| {
        let strength = 0.035 * visibility(pixel / width) * smoothstep(radius - 1.5);
        (key(mark.seed, number), 1.0 / (50.0 + 30.0 * width), 1.0 / width, strength)
    });
    vectorized!(simd => coordinates.each_block(simd, spine, #[inline(always)] |index, at| {
        let (depth, wicking) = (tip.depth(&at, spine.length), (at.radius * 0.5).at_most(1.0) * wicking);
        if (depth + wicking * 2.0).simd_lt(-half).all_true() {
            return;
        }
        let heights = paper.heights(simd, index, target);
        let shift = (-heights).at_most(2.0) * wicking;
        let inside = (depth + shift).at_most(half) + (at.radius * 2.0 - depth + shift).at_most(half);

        let mut density = tip.pool(&at, spine.length, shift * 3.0, pixel) - heights * mottling + 1.0;
        if chisel > 0.0 {
            let rim = squared(unit((depth + shift) * (-1.0 / rim_width) + 1.0));
            density += rim * (0.18 * chisel / rim_width);
            for (key, per_length, per_width, strength) in streaks {
                if strength > 0.0 {
                    density += noise_2d(key, at.along * per_length, at.across * per_width) * strength;
                }
            }
        }
        let [red, green, blue, opacity] = at.color;
        let density = density.at_least(0.0) * at.pressure * opacity;
        glaze.lay(target, index, [red, green, blue], density, unit(inside * (1.0 / pixel)));
    }))
}
