//! The medium `dry`: a flat bristle brush that starts loaded, breaks into streaks, and runs out.

use super::coordinates::Coordinates;
use super::deposit::{Coat, Deposit};
use super::hand::Hand;
use super::kernel::Kernel;
use super::paper::PaperGrain;
use super::pixels::TileTarget;
use super::spine::{Spine, Vertex};
use super::texture::{key, noise_2d, streak_visibilities};
use crate::canvas::brush::BrushMark;
use crate::math::simd::*;
use crate::math::{lerp, smoothstep, unit};

pub(super) const KERNEL: Kernel = Kernel { shape, merges: false, shade };

const HAND: Hand = Hand { waver: 0.3, unevenness: 0.13, ends: [1.0, 0.6], thinning: 0.4 };

/// Each vertex's pressure becomes the flow of paint, which also goes by how much is left.
fn shape(mark: &BrushMark, vertices: &mut [Vertex]) {
    HAND.shape(mark, vertices);
    let Some(&Vertex { along: length, .. }) = vertices.last() else { return };
    // A painter loads the brush for the stroke, but cannot use it all up in a short one.
    let lasts = (length + 4.0 * mark.brush.radius() + 15.0) * (0.9 + 0.4 * unit(key(mark.seed, 9)));
    // A thin line has too few bristles to lose many, and would break up.
    let loss = lerp(0.82, 1.0, smoothstep(mark.brush.radius() / 5.0));
    for vertex in vertices {
        let spent = vertex.along / lasts;
        vertex.pressure *= 1.0 - loss * spent * (0.95 - 0.3 * spent);
    }
}

fn shade(
    mark: &BrushMark,
    spine: &Spine,
    coordinates: &Coordinates,
    paper: &mut PaperGrain,
    target: &mut TileTarget,
) {
    let (pixel, tooth, radius) = (target.pixel(), mark.paper.tooth, spine.radius);
    let broad = smoothstep((radius - 1.0) / 4.0);
    let [clump_key, hair_key] = [0, 1].map(|number| key(mark.seed, number));
    // How many of each there are from the middle of the brush to its side.
    let (clumps, hairs) = (0.7 + 0.9 * radius.sqrt(), radius / (0.3 + 0.011 * radius));
    let (per_clump, per_hair) = (1.0 / (25.0 + 5.0 * radius), 1.0 / (12.0 + 1.6 * radius));
    let fray = (2.5 * radius + 4.0).min(0.4 * spine.length);
    let (fraying, per_fray) = (spine.length - fray, smoothstep(spine.length / radius - 0.5) / fray);
    let (grain, paper_hidden) = (lerp(0.2, 0.62, tooth), paper.hidden_variance());
    let bristles = (1.0 - grain * grain).sqrt();
    let (clump_weight, hair_weight) = (0.74 * bristles, 0.67 * bristles);
    let coat = Coat::new(spine, 0.0, target);
    vectorized!(simd => coordinates.each_block(simd, spine, #[inline(always)] |index, at| {
        // Bristles close up where the stroke narrows.
        let per_radius = Wide::splat(simd, 1.0) / (at.radius + 0.05 * radius);
        let (place, step) = (at.across * per_radius, per_radius * pixel);
        let (clumps_seen, hairs_seen) = (streak_visibilities(step * clumps), streak_visibilities(step * hairs));
        let clump = noise_2d(clump_key, at.along * per_clump, place * clumps) * clumps_seen;
        let mut relief = clump * clump_weight + paper.heights(simd, index, target) * grain;
        if pixel * hairs < 4.8 * radius {
            let hair = noise_2d(hair_key, at.along * per_hair, place * hairs + clump * 0.4);
            relief += hair * hairs_seen * hair_weight;
        }
        let hidden = clumps_seen * clumps_seen * -(clump_weight * clump_weight)
            + hairs_seen * hairs_seen * -(hair_weight * hair_weight)
            + (bristles * bristles + grain * grain * paper_hidden);
        // The last bristles leave the paper one by one, and the outer ones starve first.
        let frayed = ((at.along - fraying) * per_fray).at_least(0.0);
        let outer = (place * place).at_most(1.5);
        let (across, beyond) = (at.across * at.across, at.beyond * at.beyond * 4.0);
        let deposit = Deposit {
            relief,
            hidden,
            depth: at.pressure * 6.0 - frayed * frayed * 2.2 - outer * outer * (0.9 * broad) - 1.65,
            softness: 0.16,
            // Fourth powers give the nearly square ends of a flat brush.
            distance: (across * across + beyond * beyond).sqrt().sqrt(),
            radius: at.radius,
            raggedness: (at.radius * 0.2).at_most(at.radius * 0.09 + 0.15),
        };
        let [shares, height] = deposit.shares(pixel);
        let thickness = (height * 0.014 + at.pressure * 0.08 + 0.945).at_most(1.0);
        coat.lay(target, index, &at, shares * thickness.at_most(at.pressure * 12.0));
    }))
}
