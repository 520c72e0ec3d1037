//! An outline as lines in pixels, arranged so that a tile need only look at the part that is near it.

use std::ops::Range;

use kurbo::{BezPath, PathEl};

use super::blit::PixelSpace;
use super::sampled::SampledOutline;
use super::scan::{GROUP, Region, Scanner};
use super::tile::TILE;
use crate::math::simd::prefetch;
use crate::math::{Point, narrow};

/// How many sides share a box.
const CHAIN: usize = 16;
/// An outline with no more corners than this is not worth any boxes.
const SHORT: usize = 32;
/// In pixels. An outline that is no wider or no taller than this covers nothing.
const THINNEST: f32 = 1.0 / 4096.0;
/// In pixels: how far lines may stray from their curve.
const TOLERANCE: f32 = 0.1;
/// The lines that one curve may become, and about those that all an outline's curves may.
const MAX_PARTS: usize = 1 << 12;
const MAX_CORNERS: usize = 1 << 22;

/// Left, top, right and bottom.
type Extent = [f32; 4];
/// Some items in a row, and the box around them.
type Span = (Range<usize>, Extent);

pub(super) struct Outline {
    pub extent: Extent,
    /// Each ring has its first again at the end. An upright rectangle has none, and is its extent.
    corners: Vec<Point>,
    /// Spans of corners, and for each ring a span of those. One short ring has neither.
    chains: Vec<Span>,
    rings: Vec<Span>,
    /// What stands for all of that in an image that is data.
    pub sampled: Option<Box<SampledOutline>>,
}

impl Outline {
    /// None if it is empty or not finite.
    pub fn new(path: &BezPath, space: &PixelSpace) -> Option<Self> {
        if !space.is_data {
            return Self::of_lines(path, space.zoom);
        }
        let (sampled, (corners, chains, rings)) = (SampledOutline::new(path)?, Default::default());
        Some(Self { extent: sampled.extent, corners, chains, rings, sampled: Some(sampled.into()) })
    }

    fn of_lines(path: &BezPath, zoom: Point) -> Option<Self> {
        let (elements, place) =
            (path.elements(), |p: Point| Point::new(p.x * zoom.x, p.y * zoom.y));
        let most = (MAX_CORNERS / elements.len().max(1)).clamp(8, MAX_PARTS) as i32;
        let is_curve = |one: &PathEl| matches!(one, PathEl::QuadTo(..) | PathEl::CurveTo(..));
        let room = if elements.iter().any(is_curve) { SHORT } else { 1 };
        let mut corners = Vec::with_capacity(elements.len() + room);
        let (mut chains, mut rings) = (Vec::new(), Vec::new());
        for ring in elements.chunk_by(|_, next| !matches!(next, PathEl::MoveTo(_))) {
            let (first, start) = (corners.len(), ring[0].end_point()?);
            let mut here = start;
            for &element in ring {
                let point = |point| place(narrow(point));
                match element {
                    PathEl::QuadTo(a, b) => {
                        let [from, a, b] = [point(here), point(a), point(b)];
                        flatten(
                            [from, from.lerp(a, 2.0 / 3.0), b.lerp(a, 2.0 / 3.0), b],
                            most,
                            &mut corners,
                        );
                    }
                    PathEl::CurveTo(a, b, c) => {
                        flatten([here, a, b, c].map(point), most, &mut corners)
                    }
                    _ => {}
                }
                here = element.end_point().unwrap_or(start);
                corners.push(place(narrow(here)));
            }
            if here != start {
                corners.push(corners[first]);
            }
            if corners.len() - first < 4 {
                corners.truncate(first);
            } else if ring.len() < elements.len() || corners.len() > SHORT {
                let chain = |start: usize| start..corners.len().min(start + CHAIN + 1);
                let spans = (first..corners.len() - 1).step_by(CHAIN).map(chain);
                let known = chains.len();
                chains.extend(spans.map(|span| (span.clone(), extent(&corners[span]))));
                rings.push((known..chains.len(), around(&chains[known..])));
            }
        }
        let extent @ [left, top, right, bottom] =
            if rings.is_empty() { extent(&corners) } else { around(&rings) };
        let is_finite =
            corners.iter().fold(true, |all, at| all & at.x.is_finite() & at.y.is_finite());
        if let [a, b, c, d, _] = corners[..]
            && (a.y, b.x, c.y, d.x) == (b.y, c.x, d.y, a.x)
        {
            corners = Vec::new();
        }
        let has_area = right - left > THINNEST && bottom - top > THINNEST;
        (is_finite && has_area).then_some(Self { extent, corners, chains, rings, sampled: None })
    }

    /// How many points it holds.
    pub fn len(&self) -> usize {
        self.corners.len()
    }

    /// Asks for the corners of a short outline, which lie anywhere in memory.
    #[inline(always)]
    pub fn prefetch(&self) {
        prefetch(&self.corners, self.corners.len().min(SHORT).div_ceil(8) + 1);
    }

    /// Works out the scanner's coverage for the tile with this first pixel.
    pub fn scan(&self, origin: [u32; 2], scanner: &mut Scanner) -> Region {
        let origin = Point::from(origin.map(|edge| edge as f32));
        let [left, top, right, bottom] = self.extent;
        let ends @ [from, to] =
            [Point::new(left, top) - origin, Point::new(right, bottom) - origin];
        // A place is rounded to a step of the scanner's, which may take it into the next pixel.
        let until = |end: f32| ((end + 1.01) as usize).min(TILE);
        let (rows, groups) =
            (from.y as usize..until(to.y), from.x as usize / GROUP..until(to.x).div_ceil(GROUP));
        if rows.is_empty() || groups.is_empty() {
            return Region::default();
        }
        let region = Region { rows, groups, is_full: false };
        if self.corners.is_empty() {
            return scanner.rectangle(ends, region);
        }
        self.add_sides(origin, scanner);
        scanner.sweep(region)
    }

    fn add_sides(&self, origin: Point, scanner: &mut Scanner) {
        let end = origin + Point::new(TILE as f32, TILE as f32);
        let add = |corners: &[Point], [left, top, right, bottom]: Extent, scanner: &mut Scanner| {
            if (left >= origin.x) & (top >= origin.y) & (right <= end.x) & (bottom <= end.y) {
                return scanner.sides_inside(corners, origin);
            }
            corners
                .array_windows()
                .for_each(|&[from, to]| scanner.side(from - origin, to - origin));
        };
        if self.rings.is_empty() {
            add(&self.corners, self.extent, scanner);
        }
        // From beside a tile or below it, nothing can change it. Nor can a whole ring from above.
        let reaches = |(_, [left, top, right, _]): &&Span| {
            (*right > origin.x) & (*left < end.x) & (*top < end.y)
        };
        let is_above = |(_, [.., bottom]): &Span| *bottom <= origin.y;
        for (chains, _) in self.rings.iter().filter(reaches).filter(|ring| !is_above(ring)) {
            for chain in self.chains[chains.clone()].iter().filter(reaches) {
                match &self.corners[chain.0.clone()] {
                    // Whatever it does on the way, it winds as a straight line between its ends would.
                    [from, .., to] if is_above(chain) => {
                        scanner.pass_above(from.x - origin.x, to.x - origin.x)
                    }
                    corners => add(corners, chain.1, scanner),
                }
            }
        }
    }

    /// How much it covers of each pixel of a tile, from 0 to 255 by the non-zero rule, if of any.
    pub fn coverages(&self, origin: [u32; 2]) -> Option<Vec<u8>> {
        if let Some(sampled) = &self.sampled {
            return sampled.levels(origin).filter(|levels| levels.iter().any(|&level| level != 0));
        }
        let (mut scanner, mut levels) = (Scanner::default(), vec![0; TILE * TILE]);
        let region = self.scan(origin, &mut scanner);
        for y in region.rows.clone() {
            for x in GROUP * region.groups.start..GROUP * region.groups.end {
                levels[y * TILE + x] = (scanner.row(&region, y)[x] * 255.0 + 0.5) as u8;
            }
        }
        levels.iter().any(|&level| level != 0).then_some(levels)
    }
}

/// Adds the points that cut a cubic into lines: as many as Wang's formula asks for. Chords would all
/// lie inside the bend, so the points are put outside it by two thirds of their gap. That keeps the
/// area, and leaves two thirds of the error.
#[inline]
fn flatten([a, b, c, d]: [Point; 4], most: i32, corners: &mut Vec<Point>) {
    let (first, last) = ((a - b) + (c - b), (b - c) + (d - c));
    let kink = first.dot(first).max(last.dot(last)).sqrt();
    let parts = ((0.5 / TOLERANCE * kink).sqrt() as i32).min(most - 1) + 1;
    let (share, turn) = (1.0 / parts as f32, last - first);
    let out = 0.5 * share * share;
    let (start, way) = (a - first * out, (b - a) * 3.0 - turn * out);
    let at = |t: f32| start + (way + (first * 3.0 + turn * t) * t) * t;
    corners.extend((1..parts).map(|part| at(part as f32 * share)));
}

fn extent(points: &[Point]) -> Extent {
    union(points.iter().map(|point| [point.x, point.y, point.x, point.y]))
}

fn around(spans: &[Span]) -> Extent {
    union(spans.iter().map(|span| span.1))
}

fn union(extents: impl Iterator<Item = Extent>) -> Extent {
    let (least, most) =
        (|a: f32, b| if a < b { a } else { b }, |a: f32, b| if a > b { a } else { b });
    extents.fold([f32::MAX, f32::MAX, f32::MIN, f32::MIN], |[left, top, right, bottom], other| {
        [least(left, other[0]), least(top, other[1]), most(right, other[2]), most(bottom, other[3])]
    })
}

#[cfg(test)]
mod tests {
    use kurbo::{Circle, ParamCurve, Rect, Shape as _, Triangle};

    use super::*;
    use crate::Random;

    const SIDE: usize = 3 * TILE;

    /// One scanner serves all the tiles, so whatever it fails to forget will show.
    fn coverages(path: &BezPath, scanner: &mut Scanner) -> Vec<f32> {
        let mut all = vec![0.0; SIDE * SIDE];
        let Some(outline) = Outline::of_lines(path, Point::new(1.0, 1.0)) else { return all };
        for [left, top] in (0..9).map(|tile| [tile % 3 * TILE, tile / 3 * TILE]) {
            let region = outline.scan([left as u32, top as u32], scanner);
            for y in region.rows.clone() {
                for x in GROUP * region.groups.start..GROUP * region.groups.end {
                    all[(top + y) * SIDE + left + x] = scanner.row(&region, y)[x];
                }
            }
        }
        all
    }

    /// The plain way: the share of 16 level lines in each pixel that lies inside.
    fn plainly(path: &BezPath) -> Vec<f32> {
        let mut sides = Vec::new();
        for ring in path.elements().chunk_by(|_, next| !matches!(next, PathEl::MoveTo(_))) {
            let ring = kurbo::segments(ring.iter().copied().chain([PathEl::ClosePath]));
            for segment in ring {
                let parts = if matches!(segment, kurbo::PathSeg::Line(_)) { 1 } else { 50 };
                let at = |part: i32| segment.eval(f64::from(part) / f64::from(parts));
                sides.extend((0..parts).map(|part| (at(part), at(part + 1))));
            }
        }
        let mut all = vec![0.0; SIDE * SIDE];
        for line in 0..16 * SIDE {
            let y = (line as f64 + 0.5) / 16.0;
            let crossed = sides.iter().filter(|(a, b)| (a.y < y) != (b.y < y));
            let mut crossings: Vec<_> = crossed
                .map(|(a, b)| (a.x + (y - a.y) * (b.x - a.x) / (b.y - a.y), (b.y - a.y).signum()))
                .collect();
            crossings.sort_by(|a, b| a.0.total_cmp(&b.0));
            let mut winding = 0.0;
            for &[(from, turn), (to, _)] in crossings.array_windows() {
                winding += turn;
                for x in (from as usize..SIDE.min(to.ceil() as usize)).filter(|_| winding != 0.0) {
                    let inside = to.min(x as f64 + 1.0) - from.max(x as f64);
                    all[line / 16 * SIDE + x] += inside as f32 / 16.0;
                }
            }
        }
        all
    }

    /// The largest difference from the plain way, and the mean over the pixels that differ.
    fn compare(path: &BezPath, scanner: &mut Scanner) -> (f32, f32) {
        let pairs = coverages(path, scanner).into_iter().zip(plainly(path));
        let errors: Vec<f32> =
            pairs.map(|(a, b)| (a - b).abs()).filter(|&error| error > 1e-5).collect();
        (
            errors.iter().copied().fold(0.0, f32::max),
            errors.iter().sum::<f32>() / errors.len().max(20) as f32,
        )
    }

    /// Rings that wander in steps of about `stride`, with their points on a grid of `pitch`.
    fn wander(
        random: &mut Random,
        corners: usize,
        stride: f32,
        pitch: f32,
        bends: bool,
    ) -> BezPath {
        let mut path = BezPath::new();
        for _ in 0..=random.index(3) {
            let mut at = [(); 2].map(|()| random.range(-20.0..210.0));
            let mut next = || {
                at = at.map(|at| ((at + random.range(-stride..stride)) / pitch).round() * pitch);
                kurbo::Point::new(at[0].into(), at[1].into())
            };
            path.move_to(next());
            for corner in 1..corners {
                match corner % 3 {
                    1 if bends => path.quad_to(next(), next()),
                    2 if bends => path.curve_to(next(), next(), next()),
                    _ => path.line_to(next()),
                }
            }
            if random.index(2) == 0 {
                path.close_path();
            }
        }
        path
    }

    #[test]
    fn a_simple_outline_covers_its_area_of_each_pixel() {
        let (mut random, mut scanner) = (Random::new(6, 0), Scanner::default());
        for turn in 0..90 {
            let (reach, pitch) =
                (*random.pick(&[0.7, 14.0, 300.0, 1e5]), *random.pick(&[1e-4, 0.125, 8.0]));
            let mut snapped = |range| f64::from((random.range(range) / pitch).round() * pitch);
            let first = kurbo::Point::new(snapped(-20.0..200.0), snapped(-20.0..200.0));
            let [second, third] =
                [(); 2].map(|()| first + (snapped(-reach..reach), snapped(-reach..reach)));
            // The plain way is up to 1/32 off. A chord may stray along the whole of a pixel's diagonal.
            let (path, allowed) = match turn % 3 {
                0 => (Rect::from_points(first, second).to_path(1.0), 0.035),
                1 => (Triangle::new(first, second, third).to_path(1.0), 0.07),
                _ => (Circle::new(first, first.distance(second).min(150.0)).to_path(1e-3), 0.16),
            };
            let (most, _) = compare(&path, &mut scanner);
            assert!(most < allowed, "{most} in {}", path.to_svg());
        }
    }

    #[test]
    fn a_curve_keeps_its_area() {
        for radius in [3.0, 9.0, 80.0] {
            let disc = Circle::new((90.3, 95.8), radius);
            let ink: f32 = coverages(&disc.to_path(1e-3), &mut Scanner::default()).iter().sum();
            // Chords alone would lose a fifteenth of a pixel all round.
            assert!((f64::from(ink) - disc.area()).abs() < 0.03 * disc.perimeter(0.0), "{ink}");
        }
    }

    #[test]
    fn a_tangled_outline_follows_the_non_zero_rule() {
        let (mut random, mut scanner) = (Random::new(5, 0), Scanner::default());
        for turn in 0..60 {
            let (corners, stride) =
                *random.pick(&[(3, 15.0), (4, 200.0), (9, 9e4), (40, 30.0), (200, 4.0)]);
            let pitch = *random.pick(&[1e-4, 1e-4, 0.125, 8.0]);
            let path = wander(&mut random, corners, stride, pitch, turn % 6 == 0 && stride < 1e2);
            let (most, mean) = compare(&path, &mut scanner);
            assert!(most < 0.6 && mean < 0.05, "{most} and {mean} in {}", path.to_svg());
        }
    }

    #[test]
    fn rings_that_meet_leave_no_crack_and_rings_that_repeat_are_no_bolder() {
        let left = Rect::new(10.0, 10.0, 30.5, 50.5).to_path(1.0);
        let mirrored = kurbo::Affine::new([-1.0, 0.0, 0.0, 1.0, 61.0, 0.0]) * &left;
        for other in [mirrored, left.clone()] {
            let both = BezPath::from_iter(left.iter().chain(&other));
            assert!(compare(&both, &mut Scanner::default()).0 < 0.01);
        }
    }
}
