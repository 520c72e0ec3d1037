//! How much of each pixel a splat covers, once it is convolved with its circle of confusion.
//!
//! Across a line, the coverage is that of a band blurred by a disc. Along it, the segments share
//! that coverage out, in one of two ways. Where the line is wider than its blur, the nearest segment
//! takes all, which gives round joins however tight the bend. Where the blur is wider, each segment
//! takes the part of the disc's chord that lies on it, which is the convolution itself. Either way the
//! shares add up to 1, and segments can be laid in any order with no bead where they meet.

use super::splat::{CHORD_FROM, CHORD_ONLY, LinearValue, PIXEL_BLUR, Sharing, Splat};
use crate::canvas::raster::blit::{block, unit};
use crate::math::Point;
use crate::math::simd::*;

#[inline(always)]
pub(super) fn along<S: Simd>([start, change]: LinearValue, t: Wide<S>) -> Wide<S> {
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

    #[inline(always)]
    fn distance(&self) -> Wide<S> {
        (self.across * self.across + self.beyond * self.beyond).sqrt()
    }

    /// The signed distance to the segment's edge.
    #[inline(always)]
    fn outside(&self) -> Wide<S> {
        self.distance() - self.radius
    }
}

/// How much a splat covers of the block whose first pixel has this centre, with its opacity, and how
/// far along it each pixel is, from 0 to 1. None if it covers nothing.
#[inline(always)]
pub(super) fn coverage<S: Simd>(
    simd: S,
    splat: &Splat,
    all: &[Splat],
    corner: Point,
) -> Option<(Wide<S>, Wide<S>)> {
    let (pixels, zero) = (block(simd, corner), Wide::splat(simd, 0.0));
    let own = SegmentPlace::new(splat, pixels);
    if splat.is_dot {
        return Some((dot(splat, own.distance()), zero));
    }
    let blur = along(splat.blur, own.t);
    let blur_square = blur * blur;
    let section = CrossSection::new(own.radius, blur_square, along(splat.opacity, own.t));
    let (whole, share) = match splat.sharing {
        Sharing::Chord => {
            (section.at(own.across.abs()), chord_share(splat, &own, blur_square, section.reach()))
        }
        Sharing::Nearest => {
            let share = nearest_share(splat, all, &own, pixels);
            return share
                .simd_gt(0.0)
                .any_true()
                .then_some((section.at(own.distance()) * share, own.t));
        }
        Sharing::Both => {
            let ratio = (blur_square + PIXEL_BLUR).sqrt() / (own.radius + 1e-6);
            let by_chord = unit((ratio - CHORD_FROM) * (1.0 / (CHORD_ONLY - CHORD_FROM)));
            let nearest = nearest_share(splat, all, &own, pixels) * (-by_chord + 1.0);
            let chord = chord_share(splat, &own, blur_square, section.reach()) * by_chord;
            let sum = section.at(own.distance()) * nearest + section.at(own.across.abs()) * chord;
            (sum / (nearest + chord + 1e-12), nearest + chord)
        }
    };
    Some((if splat.adds { whole * share } else { part(whole, share) }, own.t))
}

/// The way across a line: a band, blurred by a disc.
struct CrossSection<S: Simd> {
    radius: Wide<S>,
    blur: Wide<S>,
    per_blur: Wide<S>,
    opacity: Wide<S>,
}

impl<S: Simd> CrossSection<S> {
    /// The blur takes in that of a pixel. A line that is narrower than a pixel is drawn a pixel wide
    /// and fainter, so that it does not rope.
    #[inline(always)]
    fn new(radius: Wide<S>, blur_square: Wide<S>, opacity: Wide<S>) -> Self {
        let width = radius.at_most(0.5) * 2.0;
        let blur = (blur_square + width * width * PIXEL_BLUR + 1e-4).sqrt();
        let per_blur = Wide::splat(blur.token(), 1.0) / blur;
        Self { radius: radius.at_least(0.5), blur, per_blur, opacity: opacity * width }
    }

    #[inline(always)]
    fn reach(&self) -> Wide<S> {
        self.radius + self.blur
    }

    /// The coverage this far from the middle.
    #[inline(always)]
    fn at(&self, distance: Wide<S>) -> Wide<S> {
        let near = disc_before((self.radius - distance) * self.per_blur);
        let far = disc_before((-self.radius - distance) * self.per_blur);
        unit((near - far) * self.opacity)
    }
}

/// 1 where no neighbour's edge is nearer, and else 0. Neighbours work out the very same distances,
/// so exactly one of them takes a pixel.
#[inline(always)]
fn nearest_share<S: Simd>(
    splat: &Splat,
    all: &[Splat],
    own: &SegmentPlace<S>,
    pixels: (Wide<S>, Wide<S>),
) -> Wide<S> {
    let (outside, zero) = (own.outside(), Wide::splat(own.t.token(), 0.0));
    let mut share = zero + 1.0;
    if let Some(before) = splat.neighbours[0] {
        let other = SegmentPlace::new(&all[before as usize], pixels).outside();
        share = outside.simd_lt(other).select(share, zero);
    }
    if let Some(after) = splat.neighbours[1] {
        let other = SegmentPlace::new(&all[after as usize], pixels).outside();
        share = outside.simd_le(other).select(share, zero);
    }
    share
}

/// How much of the chord that the line cuts from the disc around a pixel lies on this segment.
/// `reach` is how far to the side the line's light lands.
#[inline(always)]
fn chord_share<S: Simd>(
    splat: &Splat,
    own: &SegmentPlace<S>,
    blur_square: Wide<S>,
    reach: Wide<S>,
) -> Wide<S> {
    let reach_square = reach * reach;
    let inside = (reach_square - own.across * own.across).at_least(0.0);
    // A chord is no shorter than a pixel, or about than the line is wide. Bends would fray otherwise.
    let least = own.radius * own.radius * 0.3 + 0.25;
    let per_chord = reach * 0.5 / (inside * blur_square + least * reach_square).sqrt();
    let mut past = [own.along, own.along - splat.length];
    if splat.neighbours.contains(&None) {
        // A round end has the area of about this much more line.
        let cap = own.radius * 0.92 * inside.sqrt() / reach;
        past[0] = if splat.neighbours[0].is_none() { past[0] + cap } else { past[0] };
        past[1] = if splat.neighbours[1].is_none() { past[1] - cap } else { past[1] };
    }
    unit(past[0] * per_chord + 0.5) - unit(past[1] * per_chord + 0.5)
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
