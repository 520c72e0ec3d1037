//! The medium `marker`.

use super::Kernel;
use super::coordinates::{Coordinates, coverage};
use super::paper::PaperGrain;
use super::pixels::Target;
use super::spine::Spine;
use crate::canvas::brush::BrushMark;
use crate::math::simd::*;

pub(super) const KERNEL: Kernel = Kernel { shape: |_, _| {}, merges: false, shade };

fn shade(
    mark: &BrushMark,
    spine: &Spine,
    coordinates: &Coordinates,
    paper: &mut PaperGrain,
    target: &mut Target,
) {
    vectorized!(simd => coordinates.each_block(simd, spine, #[inline(always)] |index, at| {
        let [red, green, blue, opacity] = at.color;
        let grain = paper.heights(simd, index, target) * (0.2 * mark.paper.tooth);
        let share = coverage(at.distance(), at.radius, target.pixel()) * (at.pressure + grain).clamped(1.0);
        target.cover(index, [red, green, blue], share * opacity);
    }))
}
