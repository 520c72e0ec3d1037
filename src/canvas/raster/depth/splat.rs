//! A segment of a line in space, or a dot, in pixels.

use std::ops::Range;

use rayon::prelude::*;

use crate::canvas::depth::{ProjectedLine, ProjectedVertex, Projection};
use crate::canvas::raster::blit::{Bounds, DARKEST, FAR, PixelSpace, between};
use crate::canvas::raster::tile::TILE;
use crate::math::{Point, Transform};

/// Blocks of 4 × 4 pixels along the side of a tile.
pub(super) const BLOCKS: usize = TILE / 4;
/// A disc with the square of its radius this large blurs as much as a pixel does.
pub(super) const PIXEL_BLUR: f32 = 1.0 / 3.0;

/// The depth that a section may span, in thicknesses, and the most splats that it has.
const SECTION_DEPTH: f32 = 8.0;
const MAX_SECTION: usize = 32;
/// The most that a steep line's blur is multiplied by in its thickness.
const MAX_STEEPNESS: f32 = 4.0;

/// The blur, in radii of the line, at which sharing by the chord starts and at which it has taken over.
pub(super) const CHORD_FROM: f32 = 1.25;
pub(super) const CHORD_ONLY: f32 = 2.5;

/// How a segment shares pixels with the rest of its line: see `coverage`.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Sharing {
    #[default]
    Nearest,
    Chord,
    Both,
}

impl Sharing {
    /// For a segment with these radii and blurs at its ends, in pixels.
    fn of(radii: [f32; 2], blurs: [f32; 2]) -> Self {
        let exceeds = |blur: f32, radius: f32| blur * blur + PIXEL_BLUR > radius * radius;
        let least_blur =
            if blurs[0] * blurs[1] > 0.0 { blurs[0].abs().min(blurs[1].abs()) } else { 0.0 };
        if exceeds(least_blur, CHORD_ONLY * radii[0].max(radii[1])) {
            Self::Chord
        } else if (0..2).any(|end| exceeds(blurs[end], CHORD_FROM * radii[end])) {
            Self::Both
        } else {
            Self::Nearest
        }
    }
}

/// A value at the start of a segment, and how much it changes to the end.
pub(super) type LinearValue = [f32; 2];

/// The thickness at each end of a segment, as a nearness. A soft or a wide line is thicker, so it passes
/// through another gradually, and never pops in front of it.
fn thicknesses(ends @ [start, end]: [&ProjectedVertex; 2], focal_length: f32) -> [f32; 2] {
    // A line that runs steeply away has a greater range of depth inside its blur.
    let rise = (end.nearness - start.nearness).abs() * focal_length / start.nearness;
    let steepness = between(rise / start.point.distance(end.point), 1.0, MAX_STEEPNESS);
    ends.map(|own| {
        let units = 1.0 + 0.5 * own.radius + own.blur.abs() * steepness;
        between(own.nearness * units / focal_length, 1e-12, 1e6)
    })
}

#[derive(Clone, Copy, Default)]
pub(super) struct Splat {
    pub from: Point,
    /// Of length 1.
    pub heading: Point,
    pub length: f32,
    pub per_length: f32,
    pub radius: LinearValue,
    /// The numbers of the segments before and after it in its line.
    pub neighbours: [Option<u32>; 2],
    pub blur: LinearValue,
    pub nearness: LinearValue,
    pub color: [LinearValue; 4],
    pub opacity: LinearValue,
    /// It blends with things whose nearness is within this of its own.
    pub thickness: LinearValue,
    /// The number of the first splat of its section: the run of its line that is at about one depth.
    pub section: u32,
    /// The nearness of its near end, and of a thickness behind its far end.
    pub front: f32,
    pub back: f32,
    /// How far from the segment its light may land.
    pub reach: f32,
    /// None if it draws nothing.
    pub bounds: Option<Bounds>,
    pub sharing: Sharing,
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
            let ends = [&points[number], &points[last.min(number + 1)]];
            Self {
                neighbours: [before, after].map(|other| other.map(|other| other as u32)),
                is_dot: first == last,
                ..Self::new(ends, transform, space, *focal_length, line.adds)
            }
        };
        // These are too small and too many for `in_parallel`.
        let mut all: Vec<_> = owners.par_iter().enumerate().with_min_len(1024).map(splat).collect();
        for ProjectedLine { points, .. } in lines {
            let count = (points.len() - 1).max(1);
            Self::join_into_sections(&mut all[points.start..][..count], points.start);
        }
        all
    }

    /// A section counts as one layer of a pixel, so far fewer layers have to be put in order.
    fn join_into_sections(mut line: &mut [Self], mut number: usize) {
        while let Some(first) = line.first() {
            let (mut front, mut back) = (first.front, first.back);
            let fits = |next: &&Self| {
                (front, back) = (front.max(next.front), back.min(next.back));
                front - back < SECTION_DEPTH * next.thickness[0]
            };
            let count = 1 + line[1..].iter().take(MAX_SECTION - 1).take_while(fits).count();
            let (section, rest) = line.split_at_mut(count);
            section.iter_mut().for_each(|own| own.section = number as u32);
            (line, number) = (rest, number + count);
        }
    }

    #[inline]
    fn new(
        ends: [&ProjectedVertex; 2],
        transform: Transform,
        space: &PixelSpace,
        focal_length: f32,
        adds: bool,
    ) -> Self {
        let ([start, end], zoom) = (ends, space.length(transform.zoom()));
        let [from, to] = ends.map(|own| space.point(transform.apply(own.point)));
        let ramp = |from: f32, to: f32| [from, to - from];
        let light = |i: usize| ramp(start.color[i] + DARKEST, end.color[i] + DARKEST);
        let (radii, blurs) = (ends.map(|own| own.radius * zoom), ends.map(|own| own.blur * zoom));
        let (radius, blur) = (radii[0].max(radii[1]), blurs[0].abs().max(blurs[1].abs()));
        // A chord's least length, and the soft edge of a small dot, go a little past the two radii.
        let reach =
            radius.max(0.5) + (blur * blur + PIXEL_BLUR).sqrt() + 0.1 * radius.min(blur) + 0.2;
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
        let [thickness, end_thickness] = thicknesses(ends, focal_length);
        let column = |x| between(x, left, right - 1.0) as u16;
        let row = |y| between(y, top, bottom - 1.0) as u16;
        Self {
            from,
            heading: if length > 1e-10 { (to - from) / length } else { Point::new(1.0, 0.0) },
            length,
            per_length: 1.0 / length.max(1e-10),
            radius: ramp(radii[0], radii[1]),
            blur: ramp(blurs[0], blurs[1]),
            nearness: ramp(start.nearness, end.nearness),
            color: [light(0), light(1), light(2), if adds { [0.0; 2] } else { light(3) }],
            opacity: ramp(start.opacity, end.opacity),
            thickness: ramp(thickness, end_thickness),
            front: start.nearness.max(end.nearness),
            back: (start.nearness - thickness).min(end.nearness - end_thickness),
            reach,
            sharing: Sharing::of(radii, blurs),
            adds,
            bounds: shows.then(|| [column(least.x), row(least.y), column(most.x), row(most.y)]),
            ..Self::default()
        }
    }

    /// The blocks of a tile's row that it may reach. `first` is the centre of the row's first pixel.
    #[inline(always)]
    pub fn columns(&self, first: Point) -> Range<usize> {
        let Some([left, _, right, _]) = self.bounds else { return 0..0 };
        let [mut start, mut end] = [f32::from(left) + 0.5, f32::from(right) + 0.5];
        // Only the band that runs along the segment. One that is level has all of the row.
        if self.heading.y.abs() > 0.01 {
            let per_rise = 1.0 / self.heading.y;
            let middle = self.from.x + (first.y + 1.5 - self.from.y) * self.heading.x * per_rise;
            let half = (self.reach + 1.5 * self.heading.x.abs()) * per_rise.abs();
            (start, end) =
                (between(middle - half + 1.0, start, FAR), between(middle + half, -FAR, end));
        }
        let block = |x: f32| (between(x - first.x, 0.0, TILE as f32) as u32 / 4) as usize;
        block(start)..block(end + 4.0).max(block(start))
    }
}
