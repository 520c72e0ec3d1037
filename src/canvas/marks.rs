//! The two shapes that the line rasteriser knows, drawn four pixels by four at a time.
//!
//! A mark covers the part of a pixel's length from `before` to `until`, and `across` of its
//! width. If earlier marks of the same line covered the length up to `before`, this one must lay
//! `across · (until − before) / (1 − across · before)` over them for the sum to equal one stroke.
//! That is what joins segments without beads, even opaque ones.

use fearless_simd::{f32x4, f32x16};

use super::ink::{Ink, ROW, TILE};
use super::{Blend, Color, Segment};
use crate::math::Point;
use crate::math::simd::*;

/// Lines up to this many pixels wide are too thin for their corners to show.
pub(super) const THIN: f32 = 2.5;
/// A turn is a corner, and not a bend, when the cosine of its angle is below this.
pub(super) const CORNER: f32 = 0.2;
const FAR: f32 = 1e9;

/// The first and last pixel that a mark may touch: left, top, right, bottom.
pub(super) type Bounds = [u16; 4];

pub(super) trait Mark: Copy + Default + Send + Sync {
    fn bounds(&self) -> Bounds;
    /// Draws on the 4 × 4 pixels whose first has its centre at `corner`.
    fn stamp<S: Simd>(&self, simd: S, corner: Point, pixels: &mut [f32]);

    /// Draws on the tile whose first pixel is `origin`.
    #[inline(always)]
    fn draw<S: Simd>(&self, simd: S, origin: [u32; 2], pixels: &mut [f32]) {
        let [left, top, right, bottom] = self.bounds().map(i32::from);
        let ((left, across), (top, down)) =
            (blocks(left, right, origin[0]), blocks(top, bottom, origin[1]));
        for row in 0..down {
            for column in 0..across {
                let (x, y) = (left + 4 * column, top + 4 * row);
                let corner = Point::new(
                    (origin[0] as i32 + x) as f32 + 0.5,
                    (origin[1] as i32 + y) as f32 + 0.5,
                );
                self.stamp(
                    simd,
                    corner,
                    &mut pixels[y as usize * ROW + 4 * x as usize..][..3 * ROW + 16],
                );
            }
        }
    }
}

/// Along one axis of a tile: where the blocks that cover these pixels start, and how many there
/// are. They are moved back if they would not fit.
#[inline(always)]
fn blocks(first: i32, last: i32, origin: u32) -> (i32, i32) {
    let (first, last) =
        ((first - origin as i32).max(0), (last - origin as i32).min(TILE as i32 - 1));
    let count = (last - first + 4) >> 2;
    (first.min(TILE as i32 - 4 * count), count)
}

/// How canvas units and colours become an [`Ink`]'s pixels and stored values.
#[derive(Clone, Copy)]
pub(super) struct Lens {
    pub zoom: Point,
    /// Left, top, right and bottom, in pixels.
    pub clip: [f32; 4],
    /// Undoes the ink's gain.
    pub boost: f32,
}

impl Lens {
    pub fn of(ink: &Ink) -> Self {
        let clip = [0, ink.rows.start, ink.width, ink.rows.end].map(|edge| edge as f32);
        Self { zoom: ink.zoom, clip, boost: 1.0 / ink.gain }
    }

    #[inline(always)]
    pub fn point(&self, point: Point) -> Point {
        Point::new(point.x * self.zoom.x, point.y * self.zoom.y)
    }

    #[inline(always)]
    pub fn length(&self, length: f32) -> f32 {
        length * (0.5 * (self.zoom.x + self.zoom.y))
    }

    /// What full cover leaves in a pixel. Added light has no alpha.
    #[inline(always)]
    pub fn stored(&self, rgb: [f32; 3], blend: Blend) -> [f32; 4] {
        // The floor keeps a channel that is painted over and over from becoming subnormal.
        let light = |light: f32| {
            if light > 1e-12 { light.min(1e6) * self.boost } else { 1e-12 * self.boost }
        };
        [
            light(rgb[0]),
            light(rgb[1]),
            light(rgb[2]),
            if blend == Blend::Add { 0.0 } else { self.boost },
        ]
    }

    /// The pixels whose centres lie within `reach` of `center`, if any do.
    #[inline(always)]
    fn bounds(&self, center: Point, reach: Point) -> Option<Bounds> {
        let (first, last) =
            (center - reach + Point::new(0.5, 0.5), center + reach - Point::new(0.5, 0.5));
        let [left, top, right, bottom] = self.clip;
        let seen = first.x < right
            && first.y < bottom
            && last.x >= left
            && last.y >= top
            && reach.x + reach.y < FAR;
        seen.then(|| {
            [first.x.max(left), first.y.max(top), last.x.min(right - 1.0), last.y.min(bottom - 1.0)]
                .map(|edge| edge as u16)
        })
    }
}

/// A thin segment with flat ends: what trails are made of.
#[derive(Clone, Copy, Default)]
pub(super) struct Dash {
    pub color: [f32; 4],
    pub center: Point,
    pub heading: Point,
    /// Half the length, plus half a pixel.
    pub reach: f32,
    pub width: f32,
    pub opacity: f32,
    /// 1 if it goes on from another dash, else 0.
    pub joined: f32,
    pub bounds: Bounds,
}

impl Dash {
    #[inline(always)]
    pub fn new(lens: &Lens, segment: &Segment) -> Option<Self> {
        let travel = lens.point(segment.to - segment.from);
        let (length, width) = (travel.length(), lens.length(segment.width));
        let heading = travel * (1.0 / length);
        let center = lens.point(segment.to) - travel * 0.5;
        let (reach, side) = (0.5 * length + 0.5, 0.5 * width + 0.5);
        let (cos, sin) = (heading.x.abs(), heading.y.abs());
        let bounds =
            lens.bounds(center, Point::new(cos * reach + sin * side, sin * reach + cos * side))?;
        let joined = segment.blend == Blend::Over && bends(segment.before, heading);
        (width > 0.0 && segment.color.alpha > 0.0).then(|| Self {
            color: lens.stored(segment.color.rgb, segment.blend),
            center,
            heading,
            reach,
            width,
            opacity: segment.color.alpha.min(1.0),
            joined: f32::from(joined),
            bounds,
        })
    }
}

/// Whether a line that came by the move `before` goes on smoothly along `heading`.
#[inline(always)]
fn bends(before: Point, heading: Point) -> bool {
    let along = before.dot(heading);
    along > 0.0 && along * along > CORNER * CORNER * before.dot(before)
}

impl Mark for Dash {
    #[inline(always)]
    fn bounds(&self) -> Bounds {
        self.bounds
    }

    #[inline(always)]
    fn stamp<S: Simd>(&self, simd: S, corner: Point, pixels: &mut [f32]) {
        let (x, y) = block(simd, corner - self.center);
        let along = x * self.heading.x + y * self.heading.y;
        let aside = (x * self.heading.y - y * self.heading.x).abs();
        let across =
            (-aside + (0.5 * self.width + 0.5)).max(0.0).min(self.width.min(1.0)) * self.opacity;
        let (before, until) = (unit(-along + (1.0 - self.reach)), unit(-along + self.reach));
        lay(simd, cover(across, before, until, self.joined), self.color, pixels);
    }
}

/// How a [`Span`] begins.
#[derive(Clone, Copy)]
pub(super) enum Start {
    Flat,
    Round,
    /// Where a span with this heading ended.
    After(Point),
}

/// A piece of a line of any width, or a dot. It starts on the plane where the piece before it
/// ended, which fills the outside of a bend and leaves the inside alone.
#[derive(Clone, Copy, Default)]
pub(super) struct Span {
    color: [f32; 4],
    start: Point,
    heading: Point,
    length: f32,
    /// Half the width at the start, and how that grows along a pixel.
    radius: [f32; 2],
    /// The normal of the plane that it starts on, and how much of a pixel on it is not covered.
    plane: (Point, f32),
    /// Beyond these distances along it, it is rounded.
    straight: [f32; 2],
    /// The distance along it at which it is cut off.
    end: f32,
    opacity: f32,
    joined: f32,
    bounds: Bounds,
}

/// A [`Span`] as it is asked for, in canvas units.
#[derive(Clone, Copy)]
pub(super) struct Stretch {
    pub ends: [Point; 2],
    pub widths: [f32; 2],
    pub start: Start,
    pub round_end: bool,
    pub color: Color,
    pub blend: Blend,
}

impl Span {
    #[inline(always)]
    pub fn new(lens: &Lens, stretch: &Stretch) -> Option<Self> {
        let (start, travel) =
            (lens.point(stretch.ends[0]), lens.point(stretch.ends[1] - stretch.ends[0]));
        let length = travel.length();
        let heading = if length > 0.0 { travel / length } else { Point::new(1.0, 0.0) };
        let [first, last] = stretch.widths.map(|width| 0.5 * lens.length(width).max(0.0));
        let side = first.max(last) + 1.0;
        let bounds = lens.bounds(
            start + travel * 0.5,
            Point::new(0.5 * travel.x.abs() + side, 0.5 * travel.y.abs() + side),
        )?;
        let (plane, rounded_from) = match stretch.start {
            Start::Flat => ((heading, 0.5), -FAR),
            Start::Round => ((Point::ZERO, 0.0), 0.0),
            Start::After(before) => ((lens.point(before).normalize(), 0.5), -0.5),
        };
        let visible =
            side > 1.0 && stretch.color.alpha > 0.0 && (length > 0.0 || stretch.round_end);
        visible.then(|| Self {
            color: lens.stored(stretch.color.rgb, stretch.blend),
            start,
            heading,
            length,
            radius: [first, if length > 1e-6 { (last - first) / length } else { 0.0 }],
            plane,
            straight: [rounded_from, if stretch.round_end { length } else { FAR }],
            end: if stretch.round_end { FAR } else { length },
            opacity: stretch.color.alpha.min(1.0),
            joined: f32::from(
                matches!(stretch.start, Start::After(_)) && stretch.blend == Blend::Over,
            ),
            bounds,
        })
    }

    #[inline(always)]
    pub fn of_segment(lens: &Lens, segment: &Segment) -> Option<Self> {
        let smooth = bends(segment.before, (segment.to - segment.from).normalize());
        let start = if smooth { Start::After(segment.before) } else { Start::Flat };
        let (ends, widths) = ([segment.from, segment.to], [segment.width; 2]);
        Self::new(
            lens,
            &Stretch {
                ends,
                widths,
                start,
                round_end: false,
                color: segment.color,
                blend: segment.blend,
            },
        )
    }

    /// A disc whose ink equals its area, however small it is.
    pub fn dot(
        lens: &Lens,
        center: Point,
        radius: f32,
        color: Color,
        blend: Blend,
    ) -> Option<Self> {
        // A soft edge one pixel wide adds a twelfth to the square of the radius.
        let square = lens.length(radius.max(0.0)) * lens.length(radius);
        let width = 2.0 * (square - 1.0 / 12.0).max(0.25).sqrt() / lens.length(1.0);
        let color = color.with_alpha(color.alpha * (3.0 * square).min(1.0));
        Self::new(
            lens,
            &Stretch {
                ends: [center; 2],
                widths: [width; 2],
                start: Start::Round,
                round_end: true,
                color,
                blend,
            },
        )
    }
}

impl Mark for Span {
    #[inline(always)]
    fn bounds(&self) -> Bounds {
        self.bounds
    }

    #[inline(always)]
    fn stamp<S: Simd>(&self, simd: S, corner: Point, pixels: &mut [f32]) {
        let middle = corner + Point::new(1.5, 1.5) - self.start;
        let widest = self.radius[0] + (self.radius[1] * self.length).max(0.0);
        let far_aside = middle.dot(self.heading.perpendicular()).abs() > widest + 3.0;
        if far_aside || middle.dot(self.heading) > self.end + 3.0 || middle.dot(self.plane.0) < -3.0
        {
            return;
        }
        let (x, y) = block(simd, corner - self.start);
        let along = x * self.heading.x + y * self.heading.y;
        let aside = x * self.heading.y - y * self.heading.x;
        let beyond = (-along + self.straight[0]).max(along - self.straight[1]).max(0.0);
        let radius = along.max(0.0).min(self.length) * self.radius[1] + self.radius[0];
        let distance = (aside * aside + beyond * beyond).sqrt();
        let across =
            (radius - distance + 0.5).min((radius + radius).min(1.0)).max(0.0) * self.opacity;
        let before = unit(-(x * self.plane.0.x + y * self.plane.0.y) + self.plane.1);
        let until = unit(-along + (self.end + 0.5)).max(before);
        lay(simd, cover(across, before, until, self.joined), self.color, pixels);
    }
}

/// The centres of 4 × 4 pixels, given the first.
#[inline(always)]
fn block<S: Simd>(simd: S, first: Point) -> (f32x16<S>, f32x16<S>) {
    const ACROSS: [f32; 16] = [0., 1., 2., 3., 0., 1., 2., 3., 0., 1., 2., 3., 0., 1., 2., 3.];
    const DOWN: [f32; 16] = [0., 0., 0., 0., 1., 1., 1., 1., 2., 2., 2., 2., 3., 3., 3., 3.];
    (f32x16::load_array(simd, ACROSS) + first.x, f32x16::load_array(simd, DOWN) + first.y)
}

#[inline(always)]
fn unit<S: Simd>(value: f32x16<S>) -> f32x16<S> {
    value.max(0.0).min(1.0)
}

#[inline(always)]
fn cover<S: Simd>(
    across: f32x16<S>,
    before: f32x16<S>,
    until: f32x16<S>,
    joined: f32,
) -> f32x16<S> {
    across * (until - before) / (across * before * -joined + 1.000_000_1)
}

/// Blends a colour into 4 × 4 pixels, by how much of each it covers.
#[inline(always)]
fn lay<S: Simd>(simd: S, cover: f32x16<S>, color: [f32; 4], pixels: &mut [f32]) {
    let (upper, lower) = cover.interleave(cover);
    let ((first, second), (third, fourth)) = (upper.interleave(upper), lower.interleave(lower));
    let adds = color[3] == 0.0;
    let color = f32x16::block_splat(f32x4::load_array(simd, color));
    for (row, cover) in [first, second, third, fourth].into_iter().enumerate() {
        let pixels = &mut pixels[row * ROW..][..16];
        let old = f32x16::from_slice(simd, pixels);
        (old + cover * if adds { color } else { color - old }).store_slice(pixels);
    }
}
