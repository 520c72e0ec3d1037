//! A section of a line, or a dot, in a block of 4 × 4 pixels.

use super::coverage::along;
use super::splat::Splat;
use crate::math::simd::*;

/// Added light is a paint that covers this little, and is brighter by as much.
const ADDED_COVERAGE: f32 = 1e-7;

/// The sums over its splats. The colour, nearness and thickness of each count by how much it covers.
#[derive(Clone, Copy)]
pub(super) struct Fragment<S: Simd> {
    /// How much they hide together.
    pub coverage: Wide<S>,
    /// The sum of what they would hide singly, which is never quite 0.
    pub total: Wide<S>,
    pub color: [Wide<S>; 4],
    pub nearness: Wide<S>,
    pub thickness: Wide<S>,
    /// Nothing that is farther than this can be level with it. It is infinite while it has no splat.
    pub back: f32,
}

impl<S: Simd> Fragment<S> {
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        let (zero, least) = (Wide::splat(simd, 0.0), Wide::splat(simd, 1e-20));
        let (color, back) = ([zero; 4], f32::INFINITY);
        Self { coverage: zero, total: least, color, nearness: zero, thickness: least, back }
    }

    #[inline(always)]
    pub fn add(&mut self, splat: &Splat, coverage: Wide<S>, t: Wide<S>) {
        for channel in 0..4 {
            self.color[channel] += along(splat.color[channel], t) * coverage;
        }
        let coverage = if splat.adds { coverage * ADDED_COVERAGE } else { coverage };
        self.coverage += coverage * (-self.coverage + 1.0);
        self.total += coverage;
        self.nearness += along(splat.nearness, t) * coverage;
        self.thickness += along(splat.thickness, t) * coverage;
        self.back = if splat.back < self.back { splat.back } else { self.back };
    }
}
