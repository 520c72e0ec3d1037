//! The primitive that paths, dots and wide trails are made of.

use fearless_simd::f32x16;

use super::blit::{Bounds, FAR, PixelSpace, between, block, unit};
use crate::canvas::path::{CORNER, PathSegment, Start};
use crate::canvas::{Cap, Fill, Segment};
use crate::math::Point;
use crate::math::simd::*;

/// A piece of a line of any width, or a dot. It starts on the plane where the piece before it
/// ended, which fills the outside of a bend and leaves the inside alone.
#[derive(Clone, Copy)]
pub(super) struct Capsule {
    pub color: [f32; 4],
    pub start: Point,
    pub heading: Point,
    pub length: f32,
    /// Half the width at the start, and how that grows along a pixel.
    pub radius: [f32; 2],
    /// The normal of the plane that it starts on, and how much of a pixel on it is not covered.
    pub plane: (Point, f32),
    /// Beyond these distances along it, it is rounded.
    straight: [f32; 2],
    /// The distance along it at which it is cut off.
    pub end: f32,
    pub opacity: f32,
    pub joined: f32,
    pub bounds: Bounds,
    /// Where it lies, if it is narrow one way.
    pub slab: Option<Slab>,
    /// Whether its rounding moves its edge by more than a hundredth of a pixel.
    pub is_rounded: bool,
}

impl Capsule {
    #[inline(always)]
    pub fn new(space: &PixelSpace, segment: &PathSegment) -> Option<Self> {
        let (start, travel) =
            (space.point(segment.ends[0]), space.point(segment.ends[1] - segment.ends[0]));
        let length = travel.length();
        let heading = if length > 0.0 { travel / length } else { Point::new(1.0, 0.0) };
        let radius = |width: f32| between(0.5 * space.length(width), 0.0, FAR);
        let (first, last) = (radius(segment.widths[0]), radius(segment.widths[1]));
        let widest = between(first, last, FAR);
        // With each start, how far the primitive can reach back, as a share of its radius.
        let (plane, rounded_from, back) = match segment.start {
            Start::Flat => ((heading, 0.5), -FAR, 0.0),
            Start::Round => ((Point::ZERO, 0.0), 0.0, 1.0),
            Start::After(before) | Start::Against(before) => {
                let before = space.point(before).normalize();
                ((before, 0.5), -0.5, before.dot(heading.perpendicular()).abs())
            }
        };
        let reach =
            0.5 * length + 0.5 + (widest + 0.5) * if segment.round_end { 1.0 } else { back };
        let (cos, sin, side) = (heading.x.abs(), heading.y.abs(), widest + 0.5);
        let half = Point::new(cos * reach + sin * side, sin * reach + cos * side);
        let bounds = bounds(space, start + travel * 0.5, half)?;
        let visible =
            widest > 0.0 && segment.color.alpha > 0.0 && (length > 0.0 || segment.round_end);
        let is_joined = matches!(segment.start, Start::After(_));
        let behind = if back < 0.25 { 0.52 + 1.04 * back * side } else { side + 0.5 };
        let ahead = length + if segment.round_end { side } else { 0.5 };
        let slab = Slab::around(heading, [-behind, ahead], side).filter(|_| !space.is_data);
        visible.then(|| Self {
            color: space.stored(segment.color.rgb, segment.blend),
            start,
            heading,
            length,
            radius: [first, if length > 1e-6 { (last - first) / length } else { 0.0 }],
            plane,
            straight: [rounded_from, if segment.round_end { length } else { FAR }],
            end: if segment.round_end { FAR } else { length },
            opacity: segment.color.alpha.min(1.0),
            joined: f32::from(is_joined && segment.blend.has_alpha()),
            bounds,
            slab,
            is_rounded: segment.round_end || back * back * side > 0.02,
        })
    }

    /// From its middle line, for places that lie `along` it and `aside` of it.
    #[inline(always)]
    pub fn distance<S: Simd, V: Bounded<S>>(&self, along: V, aside: V) -> V {
        let beyond = (-along + self.straight[0]).at_least(along - self.straight[1]).at_least(0.0);
        (aside * aside + beyond * beyond).sqrt()
    }

    /// For the block whose first pixel has its centre at `corner`, unless that is far off.
    #[inline(always)]
    pub fn coverage<S: Simd>(&self, simd: S, corner: Point) -> Option<BlockCoverage<S>> {
        let middle = corner + Point::new(1.5, 1.5) - self.start;
        let widest = self.radius[0] + (self.radius[1] * self.length).max(0.0);
        let far_aside = middle.dot(self.heading.perpendicular()).abs() > widest + 3.0;
        if far_aside || middle.dot(self.heading) > self.end + 3.0 || middle.dot(self.plane.0) < -3.0
        {
            return None;
        }
        let (x, y) = block(simd, corner - self.start);
        let along = x * self.heading.x + y * self.heading.y;
        let aside = x * self.heading.y - y * self.heading.x;
        let radius = along.at_least(0.0).at_most(self.length) * self.radius[1] + self.radius[0];
        let distance = self.distance(along, aside);
        let across =
            (radius - distance + 0.5).at_most((radius + radius).at_most(1.0)).at_least(0.0);
        let before = unit(-(x * self.plane.0.x + y * self.plane.0.y) + self.plane.1);
        let until = unit(-along + (self.end + 0.5)).at_least(before);
        Some(BlockCoverage { across, before, until, along })
    }
}

impl PathSegment {
    #[inline(always)]
    pub(super) fn of(segment: &Segment) -> Self {
        let (before, way) = (segment.before, segment.to - segment.from);
        let along = before.dot(way);
        let smooth = along * along.abs() > before.dot(before) * way.dot(way) * (CORNER * CORNER);
        let (mut ends, widths) = ([segment.from, segment.to], [segment.width; 2]);
        let start = match segment.cap {
            Cap::Butt if smooth && segment.is_recolored => Start::Against(segment.before),
            Cap::Butt if smooth => Start::After(segment.before),
            Cap::Butt => Start::Flat,
            Cap::Round => Start::Round,
            Cap::Square => {
                let way = Some((ends[1] - ends[0]).normalize()).filter(|&way| way != Point::ZERO);
                let more = way.unwrap_or(Point::new(1.0, 0.0)) * (segment.width / 2.0);
                ends = [ends[0] - more, ends[1] + more];
                Start::Flat
            }
        };
        let (round_end, color, blend) = (segment.cap == Cap::Round, segment.color, segment.blend);
        Self { ends, widths, start, round_end, color, blend }
    }

    /// A disc whose ink equals its area, however small it is.
    pub(super) fn dot(space: &PixelSpace, center: Point, radius: f32, fill: &Fill) -> Self {
        // A soft edge one pixel wide adds a twelfth to the square of the radius.
        let radius = space.length(between(radius, 0.0, FAR));
        let square = radius * radius;
        let width = 2.0 * (square - 1.0 / 12.0).max(0.25).sqrt() / space.length(1.0);
        let color = fill.paint.at(0.0);
        let color = color.with_alpha(color.alpha * fill.opacity * (3.0 * square).min(1.0));
        let (ends, widths) = ([center; 2], [width; 2]);
        Self { ends, widths, start: Start::Round, round_end: true, color, blend: fill.blend }
    }
}

/// The most pixels in one of the [spans](super::spans) that a narrow capsule is drawn as.
pub(super) const WIDEST: usize = 5;
/// In pixels. Anything shorter fits a block or two.
const SHORTEST: f32 = 5.0;

/// The room between two parallel lines, in which a capsule lies.
#[derive(Clone, Copy)]
pub(super) struct Slab {
    /// How far its middle is from the capsule's start.
    pub offset: f32,
    /// The pixels in a span.
    pub pixels: u8,
    /// Whether it runs across the capsule's heading.
    pub is_slice: bool,
}

impl Slab {
    /// For what reaches from `first` to `last` along a heading, and `side` to each side of it.
    #[inline(always)]
    fn around(heading: Point, [first, last]: [f32; 2], side: f32) -> Option<Self> {
        let (length, width) = (last - first, 2.0 * side);
        let is_slice = length < width;
        let (thickness, extent, offset) =
            if is_slice { (length, width, 0.5 * (first + last)) } else { (width, length, 0.0) };
        if extent <= SHORTEST {
            return None;
        }
        let across = thickness / between(heading.x.abs(), heading.y.abs(), 1.0);
        let pixels = between(across, 1.0, WIDEST as f32) as u8 + 1;
        (across < WIDEST as f32).then_some(Self { offset, pixels, is_slice })
    }
}

/// What a capsule covers of 4 × 4 pixels, in the terms of [`coverage`](super::blit::coverage).
pub(super) struct BlockCoverage<S: Simd> {
    pub across: f32x16<S>,
    pub before: f32x16<S>,
    pub until: f32x16<S>,
    /// How far along the capsule each pixel lies, in pixels.
    pub along: f32x16<S>,
}

/// The pixels whose centres lie within `reach` of `center`, if any do.
#[inline(always)]
fn bounds(space: &PixelSpace, center: Point, reach: Point) -> Option<Bounds> {
    let reach = reach - Point::new(0.5, 0.5);
    let (first, last, [left, top, right, bottom]) = (center - reach, center + reach, space.clip);
    let seen = first.x < right
        && first.y < bottom
        && last.x >= left
        && last.y >= top
        && reach.x + reach.y < FAR;
    let (column, row) =
        (|x| between(x, left, right - 1.0) as u16, |y| between(y, top, bottom - 1.0) as u16);
    seen.then(|| [column(first.x), row(first.y), column(last.x), row(last.y)])
}
