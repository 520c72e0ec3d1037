//! The inside of a shape: testing it, hatching it, and scattering points over it.

use kurbo::PathEl;

use super::index::Index;
use super::{MAX_POINTS, Shape};
use crate::math::{Point, Random, hash, lerp, widen};

/// A hatch has at most this many rows: one for each pixel of the largest print.
const MAX_ROWS: f32 = 20_000.0;

/// Scattered points keep this share of a square grid's spacing. At 0.83 no more would fit.
const APART: f32 = 0.73;

impl Shape {
    fn index(&self) -> &Index {
        self.0.index.get_or_init(|| Index::new(self.outlines()))
    }

    /// Whether a point is inside. It is quick enough to ask for every particle at every step.
    pub fn contains(&self, point: impl Into<Point>) -> bool {
        self.index().contains(point.into())
    }

    /// The shares of a segment that lie inside, in order.
    pub(crate) fn spans_inside(&self, from: Point, to: Point) -> Vec<[f32; 2]> {
        self.index().spans_inside(from, to)
    }

    /// Parallel lines across its inside, to be stroked: `spacing` apart, at an angle in turns.
    /// Those of two shapes line up. A spacing is widened if it would take more than 20,000 rows or
    /// two million lines.
    #[must_use]
    pub fn hatch(&self, spacing: f32, turns: f32) -> Self {
        let along = Point::from_turns(turns);
        let across = along.perpendicular();
        if !(along.is_finite() && spacing.is_finite()) {
            return Self::new();
        }
        let level = |point: &Point| Point::new(point.dot(along), point.dot(across));
        let lines: Vec<Vec<_>> =
            self.outlines().iter().map(|line| line.iter().map(level).collect()).collect();
        let index = Index::new(&lines);
        let (top, bottom) = (index.least.y, index.most.y);
        let least = ((bottom - top) / MAX_ROWS).max(index.climb / (2 * MAX_POINTS) as f32);
        let spacing = f64::from(spacing.max(least));
        // Rows lie between the multiples, so that none runs along the side of a tidy rectangle.
        let first = (f64::from(top) / spacing).floor() + 0.5;
        let mut path = Vec::new();
        for row in 0..=(f64::from(bottom - top) / spacing).ceil() as u32 {
            let y = ((first + f64::from(row)) * spacing) as f32;
            for span in index.spans_at(y) {
                let [from, to] = span.map(|x| widen(along * x + across * y));
                path.extend([PathEl::MoveTo(from), PathEl::LineTo(to)]);
            }
        }
        Self::from_path(path)
    }

    /// This many points, up to two million, scattered over its inside with no clumps and no rows.
    /// They come in no order, so the first few cover it too. With no inside there are none.
    pub fn points_inside(&self, count: usize, random: &mut Random) -> Vec<Point> {
        let (index, count) = (self.index(), count.min(MAX_POINTS));
        let strips = Strips::new(index, count);
        if strips.area() == 0.0 {
            return Vec::new();
        }
        // Cook's dart throwing, 1986, with a distance that gives way when there is no room left.
        let mut apart = APART * (strips.area() / count as f64).sqrt() as f32;
        let (mut board, mut misses) = (Board::new(count, index.least, apart), 0);
        while board.points.len() < count {
            let point = strips.pick(index, random);
            misses += 1;
            if board.is_clear(point, apart) {
                board.add(point);
                misses = 0;
            } else if misses % 256 == 0 {
                apart *= 0.9;
            }
        }
        board.points
    }
}

/// A shape's inside as thin level strips, to pick from however little of its box it fills.
struct Strips {
    height: f32,
    strips: Vec<Strip>,
}

struct Strip {
    y: f32,
    ends: [f32; 2],
    /// The length of this one and all before it.
    total: f64,
}

impl Strips {
    fn new(index: &Index, points: usize) -> Self {
        let tall = index.most.y - index.least.y;
        let rows = (16 * points.isqrt()).clamp(512, 4096);
        let rows = rows.min(((2 * MAX_POINTS) as f32 * tall / index.climb) as usize).max(1);
        let (height, mut total, mut strips) = (tall / rows as f32, 0.0, Vec::new());
        for y in (0..rows).map(|row| index.least.y + (row as f32 + 0.5) * height) {
            for ends in index.spans_at(y) {
                total += f64::from(ends[1] - ends[0]);
                strips.push(Strip { y, ends, total });
            }
        }
        Self { height, strips }
    }

    fn area(&self) -> f64 {
        self.strips.last().map_or(0.0, |last| last.total * f64::from(self.height))
    }

    fn pick(&self, index: &Index, random: &mut Random) -> Point {
        let far = f64::from(random.unit()) * self.strips[self.strips.len() - 1].total;
        let Strip { y, ends, .. } = self.strips[self.strips.partition_point(|s| s.total < far)];
        let x = lerp(ends[0], ends[1], random.unit());
        // A strip's corners stick out of the shape, and rounding may put even its ends outside.
        let tries = [Point::new(x, y + (random.unit() - 0.5) * self.height), Point::new(x, y)];
        let middle = Point::new(lerp(ends[0], ends[1], 0.5), y);
        tries.into_iter().find(|&point| index.contains(point)).unwrap_or(middle)
    }
}

/// Points in a hashed grid, whose memory goes by their number and not by the room that they span.
struct Board {
    points: Vec<Point>,
    origin: Point,
    cell: f32,
    /// The latest point in each bucket, and for each point the one before it there.
    latest: Vec<u32>,
    earlier: Vec<u32>,
}

impl Board {
    fn new(count: usize, origin: Point, reach: f32) -> Self {
        let latest = vec![u32::MAX; (2 * count).next_power_of_two()];
        Self { points: Vec::new(), origin, cell: 2.0 * reach, latest, earlier: Vec::new() }
    }

    fn bucket(&self, point: Point, [right, down]: [f32; 2]) -> usize {
        let place = (point - self.origin) / self.cell;
        let [column, row] = [place.x + right, place.y + down].map(|cell| cell as u32 as u64);
        (hash(0, row).wrapping_add(column) as usize) & (self.latest.len() - 1)
    }

    fn is_clear(&self, point: Point, apart: f32) -> bool {
        // Far from the origin an `f32` has too few places for all the points, so some must share.
        apart < 0.25 * self.cell
            || [[-0.5, -0.5], [0.5, -0.5], [-0.5, 0.5], [0.5, 0.5]].iter().all(|&corner| {
                let mut next = self.latest[self.bucket(point, corner)] as usize;
                while self.points.get(next).is_some_and(|other| other.distance(point) >= apart) {
                    next = self.earlier[next] as usize;
                }
                next >= self.points.len()
            })
    }

    fn add(&mut self, point: Point) {
        let bucket = self.bucket(point, [0.0, 0.0]);
        self.earlier.push(std::mem::replace(&mut self.latest[bucket], self.points.len() as u32));
        self.points.push(point);
    }
}
