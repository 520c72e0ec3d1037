//! The points near a point, from a spatial hash: Teschner and others, "Optimized Spatial Hashing for
//! Collision Detection of Deformable Objects" (2003). Here only a cell's row is hashed, so the cells of a row
//! follow each other in memory, and a search reads three runs of points in place of nine.

use crate::flow::Context;
use crate::math::{Point, Wrap};

/// The side of a cell when the radius is smaller. The canvas's cells can still be counted in an `i64`.
const MIN_CELL: f64 = 1e-9;

/// Finds the points that lie within a radius of any place. Make a new one whenever the points have moved.
///
/// Its memory, and the time to make it, go by the number of points, however far apart they lie. A search takes
/// time in proportion to the points within about two radii. Points that are not finite are never found.
///
/// ```
/// use flowfield::prelude::*;
///
/// let points = [[0.0, 0.0], [3.0, 4.0], [90.0, 0.0]].map(Point::from);
/// let neighbours = Neighbours::new(&points, 10.0);
/// assert_eq!(neighbours.near(points[0]).count(), 2);
/// assert_eq!(neighbours.nearest([70.0, 0.0]).map(|other| other.index), Some(2));
///
/// // A point finds itself too, but at no distance, so it does not push itself.
/// let push = neighbours.near(points[0]).fold(Point::ZERO, |sum, other| sum - other.offset);
/// assert_eq!(push, Point::new(-3.0, -4.0));
/// ```
#[derive(Debug, Clone)]
pub struct Neighbours {
    /// Sorted by bucket. The first two buckets come again at the end, so that any three in a row are one run.
    entries: Vec<Entry>,
    /// Where each bucket starts in `entries`, and where the last ends.
    starts: Vec<usize>,
    cells: Cells,
    radius: f32,
    wrap: Wrap,
}

/// A point that [`Neighbours`] has found.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Neighbour {
    /// Its position in the list of points.
    pub index: usize,
    /// The move to it from the place that was searched.
    pub offset: Point,
    /// The length of that move.
    pub distance: f32,
}

#[derive(Debug, Clone, Copy, Default)]
struct Entry {
    point: Point,
    index: u32,
    /// Rows may share a bucket. This keeps a search from finding the point once for each.
    row: u32,
}

/// How places fall into cells, and cells into buckets.
#[derive(Debug, Clone, Copy)]
struct Cells {
    per_unit: f64,
    /// A power of two.
    buckets: usize,
}

impl Cells {
    /// Rounding toward zero makes the cells along the axes twice as wide, which loses no neighbour.
    #[inline]
    fn column_and_row(self, point: Point) -> [u32; 2] {
        [point.x, point.y].map(|at| (f64::from(at) * self.per_unit) as i64 as u32)
    }

    #[inline]
    fn bucket(self, column: u32, row: u32) -> usize {
        // The golden ratio spreads the starts of successive rows evenly over the buckets.
        let start = (u64::from(row.wrapping_mul(0x9e37_79b9)) * self.buckets as u64) >> 32;
        (start as u32).wrapping_add(column) as usize & (self.buckets - 1)
    }
}

impl Neighbours {
    /// Sorts points for searches that reach `radius` canvas units. With a radius of 0, or one that is negative
    /// or NaN, a search finds only the points at that very place.
    pub fn new(points: &[Point], radius: f32) -> Self {
        Self::sorted(points, radius, Wrap::default())
    }

    /// As [`new`](Self::new), but if the canvas is a [tile](Context::is_tile), searches reach across its edges.
    /// The radius is then kept under half of the tile's shorter side, so that no point is found twice.
    pub fn wrapping(cx: &Context, points: &[Point], radius: f32) -> Self {
        let most = cx.wrap().tile().map_or(f32::INFINITY, |size| 0.499 * size.x.min(size.y));
        Self::sorted(points, radius.max(0.0).min(most), cx.wrap())
    }

    fn sorted(points: &[Point], radius: f32, wrap: Wrap) -> Self {
        let radius = radius.max(0.0);
        // A little more than the radius, since a distance may round down to it.
        let side = (f64::from(radius) * 1.000_01).max(MIN_CELL);
        let buckets = (2 * points.len()).next_power_of_two().max(4);
        let cells = Cells { per_unit: 1.0 / side, buckets };

        let mut unsorted = Vec::with_capacity(points.len());
        let mut starts = vec![0; buckets + 1];
        for (&point, index) in points.iter().zip(0..).filter(|(point, _)| point.is_finite()) {
            let mut add = |point| {
                let [column, row] = cells.column_and_row(point);
                let bucket = cells.bucket(column, row);
                starts[bucket] += 1;
                unsorted.push((bucket, Entry { point, index, row }));
            };
            match wrap.tile() {
                Some(_) => wrap.images(point, radius).for_each(add),
                None => add(point),
            }
        }
        // A counting sort: each bucket's end moves down to its start as the bucket fills.
        (1..=buckets).for_each(|bucket| starts[bucket] += starts[bucket - 1]);
        let mut entries = vec![Entry::default(); unsorted.len()];
        for &(bucket, entry) in unsorted.iter().rev() {
            starts[bucket] -= 1;
            entries[starts[bucket]] = entry;
        }
        starts.extend([starts[1], starts[2]].map(|end| entries.len() + end));
        entries.extend_from_within(..starts[2]);
        Self { entries, starts, cells, radius, wrap }
    }

    /// Each point that is no further than the radius from a place, including any at the place itself. Their
    /// order depends only on the points, the radius and the place, so a sum over them always has the same bits.
    #[inline]
    pub fn near(&self, place: impl Into<Point>) -> impl Iterator<Item = Neighbour> {
        let place = self.wrap.point(place.into());
        let [column, row] = self.cells.column_and_row(place);
        // An infinite square would let in a place that is not finite.
        let limit = (self.radius * self.radius).min(f32::MAX);
        (0..3).flat_map(move |down| {
            let row = row.wrapping_add(down).wrapping_sub(1);
            let first = self.cells.bucket(column.wrapping_sub(1), row);
            let run = &self.entries[self.starts[first]..self.starts[first + 3]];
            run.iter().filter_map(move |entry| {
                let offset = entry.point - place;
                let is_near = (offset.dot(offset) <= limit) & (entry.row == row);
                is_near.then(|| Neighbour::new(entry, offset))
            })
        })
    }

    /// The point that is nearest to a place, and the first in the list if several are as near. It is quick when
    /// some point lies within the radius, and otherwise looks at them all. A place that is not finite has none.
    pub fn nearest(&self, place: impl Into<Point>) -> Option<Neighbour> {
        let place = place.into();
        let order = |a: &Neighbour, b: &Neighbour| {
            a.distance.total_cmp(&b.distance).then(a.index.cmp(&b.index))
        };
        let measure =
            |entry: &Entry| Neighbour::new(entry, self.wrap.shortest(entry.point - place));
        let of_all = || self.entries.iter().map(measure).min_by(order);
        place.is_finite().then(|| self.near(place).min_by(order).or_else(of_all))?
    }
}

impl Neighbour {
    #[inline]
    fn new(entry: &Entry, offset: Point) -> Self {
        Self { index: entry.index as usize, offset, distance: offset.length() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::Random;

    fn found(neighbours: &Neighbours, place: Point) -> Vec<usize> {
        let mut found: Vec<_> = neighbours.near(place).map(|other| other.index).collect();
        found.sort();
        found
    }

    /// Scattered points, with some on a lattice of the radius, some twice, some far off and some not finite.
    fn awkward_points(random: &mut Random, spread: f32, radius: f32) -> Vec<Point> {
        let mut points: Vec<Point> = Vec::new();
        for _ in 0..random.index(120) {
            let scattered = random.point([spread; 2]) - Point::new(spread, spread) / 2.0;
            let odd = *random.pick(&[f32::NAN, f32::INFINITY, f32::MIN, 1e12, -3e9, 1e-30]);
            points.push(match random.index(8) {
                0 => Point::from([0; 2].map(|_| random.index(7) as f32 - 3.0)) * radius,
                1 => points.last().copied().unwrap_or(scattered),
                2 => *random.pick(&[Point::new(odd, scattered.y), Point::new(scattered.x, odd)]),
                _ => scattered,
            });
        }
        points
    }

    #[test]
    fn it_agrees_with_a_search_of_all_pairs() {
        let mut pairs = 0;
        for seed in 0..400 {
            let mut random = Random::new(seed, 0);
            let radius = *random.pick(&[0.0, 1e-12, 0.1, 1.0, 7.3, 60.0, 1e30, f32::INFINITY]);
            let spread = *random.pick(&[0.5, 10.0, 300.0, 1e7]);
            let points = awkward_points(&mut random, spread, radius);
            let neighbours = Neighbours::new(&points, radius);
            for &place in points.iter().chain(&awkward_points(&mut random, spread, radius)) {
                let square = |i: usize| (points[i] - place).dot(points[i] - place);
                let is_near = |&i: &usize| square(i).is_finite() && square(i) <= radius * radius;
                let near: Vec<_> = (0..points.len()).filter(is_near).collect();
                assert_eq!(found(&neighbours, place), near, "seed {seed}");
                pairs += near.len();

                let all = (0..points.len()).filter(|&i| points[i].is_finite() && place.is_finite());
                let nearest = all.min_by(|&a, &b| square(a).sqrt().total_cmp(&square(b).sqrt()));
                let other = neighbours.nearest(place);
                assert_eq!(other.map(|other| other.index), nearest, "seed {seed}");
                assert!(other.is_none_or(|other| other.offset == points[other.index] - place));
            }
        }
        assert!(pairs > 100_000, "{pairs}");
    }

    #[test]
    fn on_a_tile_it_reaches_across_the_edges() {
        let cx = Context::new(1, [128, 64], 0).tiled(true);
        // Whole numbers, so that no distance depends on how it was rounded.
        let mut random = cx.random(0);
        let mut point = |_| Point::from([0; 2].map(|_| random.index(400) as f32 - 130.0));
        let points: Vec<_> = (0..200).map(&mut point).collect();
        for (radius, reach) in [(0.0, 0.0), (9.0, 9.0), (30.0, 30.0), (1e9, 0.499 * 64.0)] {
            let neighbours = Neighbours::wrapping(&cx, &points, radius);
            for place in (0..100).map(&mut point) {
                let distance = |i: usize| cx.offset(place, points[i]).length();
                let near: Vec<_> = (0..200).filter(|&i| distance(i) <= reach).collect();
                assert_eq!(found(&neighbours, place), near);
                let least = (0..200).map(distance).reduce(f32::min);
                assert_eq!(neighbours.nearest(place).map(|other| other.distance), least);
            }
        }
    }

    #[test]
    fn a_radius_that_is_no_length_finds_the_points_at_the_place() {
        let points = [[1.0, 2.0], [1.0, 2.001], [1.0, 2.0]].map(Point::from);
        for radius in [0.0, -5.0, f32::NAN] {
            assert_eq!(found(&Neighbours::new(&points, radius), points[0]), [0, 2]);
        }
    }

    #[test]
    fn points_far_apart_take_little_memory_and_share_few_buckets() {
        for way in [[1.0, 0.0], [0.0, 1.0], [1.0, 1.0], [1001.0, -733.0]].map(Point::from) {
            let points: Vec<_> = (0..4000).map(|i| way * i as f32).collect();
            let Neighbours { starts, .. } = Neighbours::new(&points, 1.0);
            assert!(starts.len() < 4 * points.len());
            assert!(starts.windows(2).all(|ends| ends[1] - ends[0] <= 8), "{way:?}");
        }
    }
}
