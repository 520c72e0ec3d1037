//! The medium `marker`: an even film of dye from a felt tip. A wide tip is a chisel, and a fine one is round.

use super::Kernel;
use super::coordinates::Coordinates;
use super::paper::PaperGrain;
use super::pigment::{Glaze, squared, stain};
use super::pixels::Target;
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

fn shade(
    mark: &BrushMark,
    spine: &Spine,
    coordinates: &Coordinates,
    paper: &mut PaperGrain,
    target: &mut Target,
) {
    let (glaze, radius, pixel) = (Glaze::new(&mark.paper), mark.brush.radius(), target.pixel());
    let (half, chisel) = (0.5 * pixel, smoothstep((radius - 1.5) / 2.5));
    // As shares of the radius: the rounding of the tip's corners, how far it overhangs an end, and its slant.
    let (rounding, overhang) = (lerp(1.0, 0.3, chisel), lerp(1.0, 0.5, chisel));
    let slant = chisel * (0.12 + 0.18 * math::unit(key(mark.seed, 1)));
    let wicking =
        (0.03 + 0.17 * mark.brush.bleed) * (0.5 + mark.paper.tooth) * (0.5 * radius).min(1.0);
    let mottling = 0.02 + 0.05 * mark.paper.tooth;
    let streaks = [(2, 0.55 + 0.012 * radius, 0.035), (3, 1.0 + 0.2 * radius, 0.035)].map(
        |(number, width, depth)| {
            let depth = depth * visibility(pixel / width) * smoothstep(radius - 1.2);
            (key(mark.seed, number), 1.0 / (50.0 + 30.0 * width), 1.0 / width, depth)
        },
    );
    vectorized!(simd => coordinates.each_block(simd, spine, #[inline(always)] |index, at| {
        let [red, green, blue, opacity] = at.color;
        // The tip turns at a corner of the line, so it leaves a round mark there.
        let from_middle = (at.along - at.beyond - 0.5 * spine.length).abs();
        let is_end = from_middle.simd_gt(0.4999 * spine.length - 0.01);
        let (side, corner) = (at.across.abs(), is_end.select(at.radius * rounding, at.radius));
        let skew = at.across.at_least(-at.radius).at_most(at.radius) * slant;
        let tip = is_end.select(at.radius * overhang + at.beyond.simd_lt(0.0).select(-skew, skew), at.radius);
        // The distance inside a box with round corners.
        let (aside, ahead) = (side - at.radius + corner, at.beyond.abs() - tip + corner);
        let round = (squared(aside.at_least(0.0)) + squared(ahead)).sqrt();
        let depth = corner - ahead.simd_gt(0.0).select(round, aside);
        if depth.simd_lt(-half - 2.0 * wicking).all_true() {
            return;
        }
        let heights = paper.heights(simd, index, target);
        let wicked = depth - heights.at_least(-2.0) * wicking * unit(at.radius * 2.0);
        let shares = unit((wicked.at_most(half) + (at.radius * 2.0 - depth).at_most(half)) * (1.0 / pixel));

        // Dye runs out of the tip for as long as it rests, so each end has a darker print of it.
        let rest = (at.along - skew).at_most(-at.along + spine.length + skew);
        let soft = at.radius * 0.22 + (0.8 + pixel);
        let print = unit((at.radius * (0.7 * overhang) - rest - heights * (3.0 * wicking) - squared(side) / (at.radius * 5.0 + 0.1)) / soft + 0.5);
        let rim = squared(unit(wicked * (-1.0 / (0.9 + half)) + 1.0)) * (0.2 * chisel * 0.9 / (0.9 + half));
        let mut density = print * 0.3 + squared(unit(-rest / (at.radius * 5.0 + 4.0) + 0.9)) * 0.2 + rim - heights * mottling + 1.0;
        for (key, per_length, per_width, depth) in streaks {
            if depth > 0.0 {
                density += noise_2d(key, at.along * per_length, at.across * per_width) * depth;
            }
        }
        glaze.lay(target, index, [red, green, blue], density.at_least(0.0) * at.pressure * opacity, shares);
    }))
}
