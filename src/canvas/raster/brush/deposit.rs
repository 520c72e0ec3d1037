//! How a dry medium is left on a rough surface: on its peaks first, and further out from the line there too.

use super::coordinates::StrokePixels;
use super::pixels::Target;
use super::spine::Spine;
use super::texture::soft_step;
use crate::canvas::Blend;
use crate::canvas::raster::blit::blend_block;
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
    /// For pixels of this size: the share of each that is covered, and the mean relief of that share.
    #[inline(always)]
    pub fn shares(&self, pixel: f32) -> [Wide<S>; 2] {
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
        [caught * inside.at_least(0.0) / width, height]
    }
}

/// Covers blocks with a stroke's colour. Most strokes have only one, which saves a third of the work.
pub(super) struct Coat {
    /// The colour as it is stored, if it is the same all along.
    even: Option<[f32; 4]>,
    /// The least light in each channel.
    darkest: f32,
}

impl Coat {
    pub fn new(spine: &Spine, darkest: f32, target: &Target) -> Self {
        let stored = |[red, green, blue, _]: [f32; 4]| {
            target.space.stored([red, green, blue].map(|light| light.max(darkest)), Blend::Over)
        };
        Self { even: spine.color.map(stored), darkest }
    }

    /// The shares are from 0 to 1, and leave out the stroke's opacity.
    #[inline(always)]
    pub fn lay<S: Simd>(
        &self,
        target: &mut Target,
        index: usize,
        at: &StrokePixels<S>,
        shares: Wide<S>,
    ) {
        let ([red, green, blue, opacity], least) = (at.color, self.darkest);
        match &self.even {
            Some(color) => blend_block(shares.simd, shares * opacity, color, target.block(index)),
            None => {
                let color = [red.at_least(least), green.at_least(least), blue.at_least(least)];
                target.cover(index, color, shares * opacity)
            }
        }
    }
}
