//! How a dry medium is left on a rough surface: on its peaks first, and further out from the line there too.

use super::texture::soft_step;
use crate::math::simd::*;

/// How far an edge may be moved outwards, in units of [`Deposit::raggedness`].
const FURTHEST: f32 = 2.4;

/// One block of a stroke. Its mean is the same however much of the relief is hidden, and so at every size.
pub(super) struct Deposit<S: Simd> {
    /// How readily each pixel takes the medium: a sum of the paper's grain and the tool's own texture.
    /// With its hidden part, its variance is 1.
    pub relief: Wide<S>,
    /// The variance of the part of the relief that is finer than a pixel.
    pub hidden: Wide<S>,
    /// How far below the relief's mean the medium gets.
    pub depth: Wide<S>,
    /// The range of relief over which it goes from faint to full.
    pub softness: f32,
    /// From the middle line, in canvas units.
    pub distance: Wide<S>,
    pub radius: Wide<S>,
    /// How far a unit of relief moves the edge, in canvas units.
    pub raggedness: Wide<S>,
}

impl<S: Simd> Deposit<S> {
    /// The share of each pixel that is covered, for pixels of this size.
    #[inline(always)]
    pub fn shares(&self, pixel: f32) -> Wide<S> {
        let Self { relief, hidden, depth, softness, distance, radius, raggedness } = *self;
        let per_deviation = Wide::splat(relief.simd, 1.0) / (hidden + softness * softness).sqrt();
        let caught = soft_step((relief + depth) * per_deviation);
        // The parts of a pixel that caught the medium are its higher ones (the inverse Mills ratio).
        let height = relief + (-caught + 1.0) * (hidden * per_deviation * 1.6);
        // A box as wide as this has the variance by which the edge wanders within a pixel.
        let spread = (hidden * 12.0 + 3.0 * softness * softness).sqrt();
        let edge = radius + raggedness * height.at_most(spread * -0.5 + FURTHEST);
        let width = (raggedness * raggedness * (spread * spread) + pixel * pixel).sqrt();
        let half = width * 0.5;
        let inside = (edge - distance).at_most(half) + (edge + distance).at_most(half);
        caught * inside.at_least(0.0) / width
    }
}
