//! A segment of a line in space, or a dot, in pixels.

use rayon::prelude::*;

use crate::canvas::depth::{LinePoint3, ProjectedLine, Projection};
use crate::canvas::raster::blit::{Bounds, DARKEST, FAR, PixelSpace, between};
use crate::canvas::raster::tile::TILE;
use crate::math::{Point, Transform};

/// Blocks of 4 × 4 pixels along the side of a tile.
pub(super) const BLOCKS: usize = TILE / 4;
/// A disc with the square of its radius this large blurs as much as a pixel does.
pub(super) const PIXEL_BLUR: f32 = 1.0 / 3.0;

/// A value at the start of a segment, and how much it changes to the end.
pub(super) type Ramp = [f32; 2];

#[derive(Clone, Copy, Default)]
pub(super) struct Splat {
    pub from: Point,
    /// Of length 1.
    pub heading: Point,
    pub length: f32,
    pub per_length: f32,
    pub radius: Ramp,
    /// The numbers of the segments before and after it in its line.
    pub neighbours: [Option<u32>; 2],
    pub blur: Ramp,
    pub nearness: Ramp,
    pub color: [Ramp; 4],
    pub opacity: Ramp,
    /// Something is partly in front of it and partly behind if their nearness differs by less than this.
    pub thickness: f32,
    /// How far from the segment its light may land.
    pub reach: f32,
    /// None if it draws nothing.
    pub bounds: Option<Bounds>,
    pub is_dot: bool,
    pub adds: bool,
}

impl Splat {
    /// One for each point: the segment that starts there. That of a line's last point draws nothing.
    pub fn all(projection: &Projection, transform: Transform, space: &PixelSpace) -> Vec<Self> {
        let Projection { lines, points, focal_length } = projection;
        let mut owners = Vec::with_capacity(points.len());
        lines.iter().for_each(|line| owners.resize(line.points.end, line));
        let splat = |(number, line): (usize, &&ProjectedLine)| {
            let (first, last) = (line.points.start, line.points.end - 1);
            if number == last && first < last {
                return Self::default();
            }
            let around = |other: usize| line.is_closed.then_some(other);
            let before = if number > first { Some(number - 1) } else { around(last.max(1) - 1) };
            let after = if number + 1 < last { Some(number + 1) } else { around(first) };
            Self {
                neighbours: [before, after].map(|other| other.map(|other| other as u32)),
                is_dot: first == last,
                adds: line.adds,
                ..Self::new(
                    [number, last.min(number + 1)].map(|i| &points[i]),
                    transform,
                    space,
                    *focal_length,
                )
            }
        };
        owners.par_iter().enumerate().with_min_len(1024).map(splat).collect()
    }

    #[inline]
    fn new(
        ends: [&LinePoint3; 2],
        transform: Transform,
        space: &PixelSpace,
        focal_length: f32,
    ) -> Self {
        let ([start, end], zoom) = (ends, space.length(transform.zoom()));
        let [from, to] = ends.map(|own| space.point(transform.apply(own.point)));
        let ramp = |from: f32, to: f32| [from, to - from];
        let light = |i: usize| ramp(start.color[i] + DARKEST, end.color[i] + DARKEST);
        let (radius, blur) = (start.radius.max(end.radius), start.blur.abs().max(end.blur.abs()));
        let reach =
            (radius * zoom).max(0.5) + (blur * zoom * blur * zoom + PIXEL_BLUR).sqrt() + 0.35;
        let [left, top, right, bottom] = space.clip;
        let (least, most) = (
            Point::new(from.x.min(to.x) - reach, from.y.min(to.y) - reach),
            Point::new(from.x.max(to.x) + reach, from.y.max(to.y) + reach),
        );
        let length = from.distance(to);
        let shows = (least.x < right && least.y < bottom && most.x > left && most.y > top)
            && length + reach < FAR
            && radius > 0.0
            && start.opacity + end.opacity > 0.0;
        let column = |x| between(x, left, right - 1.0) as u16;
        let row = |y| between(y, top, bottom - 1.0) as u16;
        Self {
            from,
            heading: if length > 1e-10 { (to - from) / length } else { Point::new(1.0, 0.0) },
            length,
            per_length: 1.0 / length.max(1e-10),
            radius: ramp(start.radius * zoom, end.radius * zoom),
            blur: ramp(start.blur * zoom, end.blur * zoom),
            nearness: ramp(start.nearness, end.nearness),
            color: [light(0), light(1), light(2), light(3)],
            opacity: ramp(start.opacity, end.opacity),
            // A soft or a wide line passes through another gradually, and so never pops in front of it.
            thickness: (start.nearness * (0.5 + 0.25 * radius + blur) / focal_length).max(1e-12),
            reach,
            bounds: shows.then(|| [column(least.x), row(least.y), column(most.x), row(most.y)]),
            ..Self::default()
        }
    }

    /// The nearness of its far end.
    #[inline(always)]
    pub fn farthest(&self) -> f32 {
        (self.nearness[0] + self.nearness[1].min(0.0)).max(0.0)
    }

    /// Calls `visit` for the blocks of a tile that it may reach, with a block's number and the centre
    /// of its first pixel.
    #[inline(always)]
    pub fn each_block(&self, origin: [u32; 2], mut visit: impl FnMut(usize, Point)) {
        let Some([left, top, right, bottom]) = self.bounds else { return };
        let first = Point::new(origin[0] as f32 + 0.5, origin[1] as f32 + 0.5);
        let block = |pixel: f32| between(pixel, 0.0, TILE as f32 - 1.0) as usize / 4;
        let [top, bottom] =
            [block(f32::from(top) + 0.5 - first.y), block(f32::from(bottom) + 0.5 - first.y)];
        let [left, right] = [f32::from(left) + 0.5 - first.x, f32::from(right) + 0.5 - first.x];
        // In each row, only the band that runs along the segment. One that is level has all of the row.
        let rise = self.heading.y.abs().max(1e-6).copysign(self.heading.y);
        let slope = self.heading.x / rise;
        let half = self.reach / rise.abs() + 2.0 * slope.abs();
        for row in top..bottom + 1 {
            let y = first.y + (4 * row) as f32;
            let middle = self.from.x - first.x + (y + 1.5 - self.from.y) * slope;
            let [start, end] = match rise.abs() > 0.01 {
                true => [left.max(middle - half + 1.0), right.min(middle + half)],
                false => [left, right],
            };
            if end >= 0.0 && start < TILE as f32 {
                for column in block(start)..block(end) + 1 {
                    visit(row * BLOCKS + column, Point::new(first.x + (4 * column) as f32, y));
                }
            }
        }
    }
}
