//! How much of each pixel a splat covers, once it is convolved with its circle of confusion.
//!
//! Across a line, the coverage is that of a band blurred by a disc. Along it, the segments share
//! that coverage out, in one of two ways. Where the line is wider than its blur, the nearest segment
//! takes all, which gives round joins however tight the bend. Where the blur is wider, each segment
//! takes the part of the disc's chord that lies on it, which is the convolution itself. Either way the
//! shares add up to 1, and segments can be laid in any order with no bead where they meet.

use std::f32::consts::FRAC_PI_4;

use super::splat::{PIXEL_BLUR, Ramp, Splat};
use crate::canvas::raster::blit::{block, unit};
use crate::math::Point;
use crate::math::simd::*;

/// The blur, in radii of the line, at which sharing by the chord starts and at which it has taken over.
const CHORD_FROM: f32 = 1.25;
const CHORD_ONLY: f32 = 2.5;

/// A splat in a block of 4 × 4 pixels.
pub(super) struct Fragment<S: Simd> {
    /// With the opacity in it.
    pub coverage: Wide<S>,
    /// How far along the segment each pixel is, from 0 to 1.
    pub t: Wide<S>,
}

#[inline(always)]
pub(super) fn along<S: Simd>([start, change]: Ramp, t: Wide<S>) -> Wide<S> {
    t * change + start
}

/// Pixels measured from a segment.
struct SegmentPlace<S: Simd> {
    along: Wide<S>,
    across: Wide<S>,
    /// How far past its nearer end.
    beyond: Wide<S>,
    t: Wide<S>,
    radius: Wide<S>,
}

impl<S: Simd> SegmentPlace<S> {
    #[inline(always)]
    fn new(splat: &Splat, (x, y): (Wide<S>, Wide<S>)) -> Self {
        let (x, y, heading) = (x - splat.from.x, y - splat.from.y, splat.heading);
        let (ahead, across) = (x * heading.x + y * heading.y, y * heading.x - x * heading.y);
        let within = ahead.at_least(0.0).at_most(splat.length);
        let t = (within * splat.per_length).at_most(1.0);
        Self { along: ahead, across, beyond: ahead - within, t, radius: along(splat.radius, t) }
    }

    /// The signed distance to the segment's edge.
    #[inline(always)]
    fn outside(&self) -> Wide<S> {
        (self.across * self.across + self.beyond * self.beyond).sqrt() - self.radius
    }
}

/// None if it covers nothing of the block whose first pixel has this centre.
#[inline(always)]
pub(super) fn fragment<S: Simd>(
    simd: S,
    splat: &Splat,
    all: &[Splat],
    corner: Point,
) -> Option<Fragment<S>> {
    let (pixels, zero) = (block(simd, corner), Wide::splat(simd, 0.0));
    let own = SegmentPlace::new(splat, pixels);
    if splat.is_dot {
        return Some(Fragment { coverage: dot(splat, own.outside() + own.radius), t: zero });
    }
    let (radius, blur) = (own.radius, along(splat.blur, own.t));
    let blur_square = blur * blur;
    // A line that is narrower than a pixel is drawn a pixel wide and fainter, so that it does not rope.
    let (wide, narrow) = (radius.at_least(0.5), radius.at_most(0.5));
    let soft = (blur_square + narrow * narrow * (4.0 * PIXEL_BLUR) + 1e-4).sqrt();
    let ratio = (blur_square + PIXEL_BLUR).sqrt() / (radius + 1e-6);
    let by_chord = unit((ratio - CHORD_FROM) * (1.0 / (CHORD_ONLY - CHORD_FROM)));

    let (mut share, mut distance) = (zero, own.across.abs());
    if by_chord.simd_lt(1.0).any_true() {
        let (outside, mut by_nearest) = (own.outside(), -by_chord + 1.0);
        // Neighbours work out the very same distances, so exactly one of them takes a pixel.
        if let Some(before) = splat.neighbours[0] {
            let other = SegmentPlace::new(&all[before as usize], pixels).outside();
            by_nearest = outside.simd_lt(other).select(by_nearest, zero);
        }
        if let Some(after) = splat.neighbours[1] {
            let other = SegmentPlace::new(&all[after as usize], pixels).outside();
            by_nearest = outside.simd_le(other).select(by_nearest, zero);
        }
        share = by_nearest;
        distance = (own.across * own.across + own.beyond * own.beyond * by_nearest).sqrt();
    }
    if by_chord.simd_gt(0.0).any_true() {
        let reach = soft + wide;
        let off_middle = own.across / reach;
        let half_square = (-off_middle * off_middle + 1.0).at_least(0.0) * blur_square + 0.25;
        let per_chord = Wide::splat(simd, 0.5) / half_square.sqrt();
        // A round end has the area of this much more line.
        let cap = |end: usize| if splat.neighbours[end].is_none() { FRAC_PI_4 } else { 0.0 };
        let past_start = unit((own.along + radius * cap(0)) * per_chord + 0.5);
        let past_end = unit((own.along - splat.length - radius * cap(1)) * per_chord + 0.5);
        share += (past_start - past_end) * by_chord;
    }
    if !share.simd_gt(0.0).any_true() {
        return None;
    }
    let per_soft = Wide::splat(simd, 1.0) / soft;
    let band =
        disc_before((wide - distance) * per_soft) - disc_before((-wide - distance) * per_soft);
    let whole = unit(band * (narrow * 2.0) * along(splat.opacity, own.t));
    Some(Fragment {
        coverage: if splat.adds { whole * share } else { part(whole, share) },
        t: own.t,
    })
}

/// The share of a disc of radius 1 that lies before a line at `x`, within 0.001.
#[inline(always)]
fn disc_before<S: Simd>(x: Wide<S>) -> Wide<S> {
    let size = x.abs().at_most(1.0);
    let rest = -size + 1.0;
    let cap = rest * rest.sqrt() * polynomial(size, [0.5, 0.1134, -0.0135]);
    (-cap + 0.5).copysign(x) + 0.5
}

/// About `1 − (1 − whole)^share`: parts whose shares add up to 1, laid over each other, cover `whole`.
/// It is exact for a share of 0 or 1, and no other share comes with a `whole` much above 0.9.
#[inline(always)]
fn part<S: Simd>(whole: Wide<S>, share: Wide<S>) -> Wide<S> {
    let curve = whole * (whole * (whole * whole * 0.085 + 1.0 / 24.0) + 1.0 / 12.0);
    whole * share / ((share - 1.0) * whole * ((share + 1.0) * curve + 0.5) + 1.0)
}

/// A disc blurred by another is the larger one, with an edge as soft as the smaller.
#[inline(always)]
fn dot<S: Simd>(splat: &Splat, distance: Wide<S>) -> Wide<S> {
    let (radius, blur) = (splat.radius[0], splat.blur[0].abs());
    let soft_square = radius.min(blur) * radius.min(blur) + PIXEL_BLUR;
    // The soft edge adds this to the square of the radius, so it starts that much further in.
    let added = soft_square / 4.0;
    let square = (radius.max(blur) * radius.max(blur)).max(soft_square + added).max(0.7);
    let (edge, gain) = ((square - added).sqrt(), radius * radius / square);
    disc_before((-distance + edge) * (1.0 / soft_square.sqrt())) * (gain * splat.opacity[0])
}
