//! The medium `charcoal`: a black core that crumbles at its edges, in a smudge of its own dust.

use super::coordinates::Coordinates;
use super::deposit::{Coat, Deposit};
use super::hand::Hand;
use super::kernel::Kernel;
use super::paper::PaperGrain;
use super::pixels::TileTarget;
use super::spine::Spine;
use super::texture::{key, noise_2d, soft_step, streak_visibility};
use crate::canvas::brush::BrushMark;
use crate::math::simd::*;
use crate::math::{lerp, smoothstep};

pub(super) const KERNEL: Kernel =
    Kernel { shape: |mark, vertices| HAND.shape(mark, vertices), merges: false, shade };

const HAND: Hand = Hand { waver: 0.35, unevenness: 0.17, ends: [0.75, 0.2], thinning: 0.45 };

fn shade(
    mark: &BrushMark,
    spine: &Spine,
    coordinates: &Coordinates,
    paper: &mut PaperGrain,
    target: &mut TileTarget,
) {
    let (pixel, tooth, radius) = (target.pixel(), mark.paper.tooth, spine.radius);
    // From the end of the stick, at 0, to its side, whose marks end flatter.
    let broad = smoothstep((radius - 1.5) / 6.0);
    let [crumb_key, facet_key] = [0, 1].map(|number| key(mark.seed, number));
    let (per_crumb, per_facet) = (1.0 / (0.7 + 0.012 * radius), 1.0 / (1.0 + 0.25 * radius));
    let (crumbs, seen) = (lerp(0.55, 0.35, tooth), streak_visibility(pixel * per_crumb));
    let grain = (1.0 - crumbs * crumbs).sqrt();
    let hidden = grain * grain * paper.hidden_variance() + crumbs * crumbs * (1.0 - seen * seen);
    let (facets, softness) = (streak_visibility(pixel * per_facet), lerp(0.9, 0.22, tooth.sqrt()));
    let per_dust = 1.0 / (hidden + 0.05).sqrt();
    // A film of light dust on dark paper shows far more than dark dust on light.
    let smear = lerp(0.07, 0.55, mark.paper.color.rgb[1].clamp(0.0, 1.0));
    let coat = Coat::new(spine, 0.0, target);
    vectorized!(simd => coordinates.each_block(simd, spine, #[inline(always)] |index, at| {
        let mut relief = paper.heights(simd, index, target) * grain;
        if seen > 0.0 {
            let (x, y) = (at.along * (0.35 * per_crumb), at.across * per_crumb);
            relief += noise_2d(crumb_key, x, y) * (crumbs * seen);
        }
        // The stick wears into facets, which come and go as it turns.
        let facet = noise_2d(facet_key, at.along * (0.12 * per_facet), at.across * per_facet) * facets;
        let beyond = at.beyond * (1.0 + broad);
        let distance = (at.across * at.across + beyond * beyond).sqrt();
        let deposit = Deposit {
            relief,
            hidden: Wide::splat(simd, hidden),
            depth: at.pressure * 4.4 + facet * 0.42 - (0.85 + 0.7 * tooth),
            softness,
            distance,
            radius: at.radius * (facet * 0.06 + 0.92),
            raggedness: (at.radius * 0.36).at_most(at.radius * 0.14 + 0.3),
        };
        // The smudge fades out over a radius, which a coarse pixel widens.
        let width = (at.radius * at.radius + 1.44 * pixel * pixel).sqrt();
        let edge = (at.radius * 1.4).at_most(at.radius * 1.05 + 0.5);
        let per_width = Wide::splat(simd, 1.0) / width;
        let haze = ramp((edge - distance) * per_width) + ramp((edge + distance) * per_width);
        let smudge = at.pressure * smear;
        let dust = soft_step((relief - 1.0) * per_dust) * 0.9 + (relief * 0.1 + 0.8);
        let [shares, height] = deposit.shares(pixel);
        let core = shares * (at.pressure * 0.06 + height * 0.025 + 0.94).at_most(at.pressure * 5.0);
        // Adding the two keeps a thin line's ink right where one pixel holds both.
        let film = haze.at_least(0.0) * (dust + (-dust + 1.0) * core);
        let share = core + (film - core) * smudge;
        coat.lay(target, index, &at, share.at_most(0.997));
    }))
}

/// An S-curve from −0.5 at −0.5 to 0.5 at 0.5.
#[inline(always)]
fn ramp<S: Simd>(place: Wide<S>) -> Wide<S> {
    let place = place.at_least(-0.5).at_most(0.5);
    place * (place * place * -2.0 + 1.5)
}
