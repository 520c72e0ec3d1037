//! The medium `pencil`: graphite that catches on the paper's peaks, and fills its valleys under pressure.

use super::coordinates::Coordinates;
use super::deposit::{Coat, Deposit};
use super::hand::Hand;
use super::kernel::Kernel;
use super::paper::PaperGrain;
use super::pixels::TileTarget;
use super::spine::Spine;
use super::texture::{key, noise_2d, streak_visibility};
use crate::canvas::brush::BrushMark;
use crate::math::simd::*;
use crate::math::{lerp, smoothstep, unit};

pub(super) const KERNEL: Kernel =
    Kernel { shape: |mark, vertices| HAND.shape(mark, vertices), merges: false, shade };

const HAND: Hand = Hand { waver: 0.22, unevenness: 0.15, ends: [0.55, 0.15], thinning: 0.4 };
/// The light that graphite gives back however thick it lies, so that it is never quite black.
const SHEEN: f32 = 0.018;

fn shade(
    mark: &BrushMark,
    spine: &Spine,
    coordinates: &Coordinates,
    paper: &mut PaperGrain,
    target: &mut TileTarget,
) {
    let (pixel, tooth, radius) = (target.pixel(), mark.paper.tooth, spine.radius);
    // From the point of the lead, at 0, to its side.
    let side = smoothstep((radius - 1.5) / 5.0);
    let [streak_key, band_key, lean_key] = [0, 1, 2].map(|number| key(mark.seed, number));
    let (per_streak, per_band) = (1.0 / (0.25 + 0.01 * radius), 1.0 / (0.6 + 0.2 * radius));
    let (streaks, seen) = (lerp(0.6, 0.22, tooth), streak_visibility(pixel * per_streak));
    let grain = (1.0 - streaks * streaks).sqrt();
    let hidden = grain * grain * paper.hidden_variance() + streaks * streaks * (1.0 - seen * seen);
    // A smooth paper takes an even grey, and a rough one takes specks.
    let softness = lerp(1.6, 0.42, tooth.sqrt());
    let scale = (1.0 + softness * softness).sqrt();
    // The side of a lead is never flat, and one end of it bears harder.
    let bands = 0.26 * side * scale * streak_visibility(pixel * per_band);
    let lean = side * scale * (0.2 + 0.35 * unit(lean_key)) / radius;
    let lean = if lean_key & 1 == 0 { lean } else { -lean };
    let (gain, offset) = (3.3 * scale, -(0.75 + 0.4 * tooth + 0.35 * side) * scale);
    let mottle = lerp(0.04, 0.1, tooth.sqrt());
    let coat = Coat::new(spine, SHEEN, target);
    vectorized!(simd => coordinates.each_block(simd, spine, #[inline(always)] |index, at| {
        let mut relief = paper.heights(simd, index, target) * grain;
        if seen > 0.0 {
            let (x, y) = (at.along * (0.025 * per_streak), at.across * per_streak);
            relief += noise_2d(streak_key, x, y) * (streaks * seen);
        }
        let mut depth = at.pressure * gain + offset;
        if side > 0.0 {
            let (x, y) = (at.along * (0.03 * per_band), at.across * per_band);
            depth += noise_2d(band_key, x, y) * bands + at.across * lean;
        }
        let beyond = at.beyond * (1.0 + 2.0 * side);
        let deposit = Deposit {
            relief,
            hidden: Wide::splat(simd, hidden),
            depth,
            softness,
            distance: (at.across * at.across + beyond * beyond).sqrt(),
            radius: at.radius,
            raggedness: (at.radius * 0.3).at_most(at.radius * 0.05 + 0.16) * lerp(0.5, 1.0, tooth),
        };
        let [shares, height] = deposit.shares(pixel);
        // The peaks take the most.
        let density = (at.pressure * 0.36 + height * mottle + 0.62).at_most(0.99);
        coat.lay(target, index, &at, shares * density.at_most(at.pressure * 6.0));
    }))
}
