//! The distance to a shape's outline, on a grid round the shape. Nodes beside the outline find their nearest
//! point on it, and two sweeps hand those points on: Danielsson, "Euclidean Distance Mapping" (1980). Unlike
//! the distance to a mask's pixels, it has no steps, so its slope is a smooth normal.

use super::guide::Solid;
use crate::flow::grid::SampleGrid;
use crate::math::Point;

/// Cells along the longer side.
const CELLS: f32 = 400.0;
/// The room round the shape and its margin, as a share of their longer side.
const ROOM: f32 = 0.06;
/// A closed pocket, such as the inside of an O in a title, is filled unless it is deeper than this share of
/// the longer side. Nothing could flow in it.
const POCKET: f32 = 0.1;

pub(super) struct OutlineDistance {
    /// Where the grid starts.
    pub corner: Point,
    pub size: Point,
    grid: SampleGrid<1>,
}

impl OutlineDistance {
    pub fn new(&Solid { ref shape, margin, gap }: &Solid) -> Self {
        let bounds = shape.bounds();
        let longer = (bounds.size.x.max(bounds.size.y) + 2.0 * margin).max(1.0);
        // A larger disc would close little more, and the grid would be all room.
        let radius = (gap / 2.0).min(longer / 2.0);
        let room = Point::new(1.0, 1.0) * (margin + (ROOM * longer).max(radius + 0.02 * longer));
        let (corner, size) = (bounds.corner - room, bounds.size + room * 2.0);
        let cell = size.x.max(size.y) / CELLS;
        let [columns, rows] = [size.x, size.y].map(|side| (side / cell) as usize + 2);
        let mut nearest = Nearest::new(columns, rows);
        for line in shape.outlines() {
            for (&from, &to) in line.iter().zip(line.iter().cycle().skip(1)) {
                nearest.add_line((from - corner) / cell, (to - corner) / cell);
            }
        }
        let distances = nearest.distances();
        let mut grid = SampleGrid { cell, columns, values: vec![[0.0]; columns * rows] };
        grid = grid.map(|x, y| {
            let far = distances[y * columns + x] * cell;
            let is_inside = shape.contains(corner + node(x, y) * cell);
            [if is_inside { -far.max(1e-3 * cell) } else { far } - margin]
        });
        if radius > 2.0 * cell {
            grid = close_gaps(&grid, radius);
        }
        fill_pockets(&mut grid, POCKET * longer);
        Self { corner, size, grid }
    }

    /// In canvas units, and negative inside, if the point is on the grid.
    #[inline]
    pub fn at(&self, point: Point) -> Option<f32> {
        let local = point - self.corner;
        let is_on =
            (0.0..=self.size.x).contains(&local.x) && (0.0..=self.size.y).contains(&local.y);
        is_on.then(|| self.grid.at(local)[0])
    }

    /// The way out, as the slope over this many canvas units to each side shows it. It is shorter than 1
    /// where two parts of the outline are equally near.
    pub fn normal(&self, point: Point, span: f32) -> Point {
        let at = |x, y| self.grid.at(point - self.corner + Point::new(x, y))[0];
        Point::new(at(span, 0.0) - at(-span, 0.0), at(0.0, span) - at(0.0, -span)) / (2.0 * span)
    }
}

/// For each node, the nearest of the points that it has been offered, and the square of the distance. All is in cells.
struct Nearest {
    columns: usize,
    rows: usize,
    best: Vec<(Point, f32)>,
}

impl Nearest {
    fn new(columns: usize, rows: usize) -> Self {
        Self { columns, rows, best: vec![(Point::new(1e9, 1e9), f32::MAX); columns * rows] }
    }

    #[inline]
    fn offer(&mut self, x: usize, y: usize, point: Point) {
        let (offset, best) = (point - node(x, y), &mut self.best[y * self.columns + x]);
        if offset.dot(offset) < best.1 {
            *best = (point, offset.dot(offset));
        }
    }

    /// Offers each node beside a straight line its nearest point on that.
    fn add_line(&mut self, from: Point, to: Point) {
        let (along, parts) = (to - from, from.distance(to) as usize + 1);
        let near = |at: f32, count: usize| (at - 1.0) as usize..count.min(at as usize + 3);
        for part in 0..=parts {
            let on = from + along * (part as f32 / parts as f32);
            for y in near(on.y, self.rows) {
                for x in near(on.x, self.columns) {
                    self.offer(x, y, node(x, y).nearest_on(from, to));
                }
            }
        }
    }

    /// Hands the points on to every node, and returns the distance at each, row by row.
    fn distances(mut self) -> Vec<f32> {
        let Self { columns, rows, .. } = self;
        // The second sweep runs from the far corner, so it is the first with every index counted from the end.
        for is_backward in [false, true] {
            let turned = |at: usize, count: usize| if is_backward { count - 1 - at } else { at };
            let mut take = |x: usize, y: usize, [from_x, from_y]: [usize; 2]| {
                let point = self.best[turned(from_y, rows) * columns + turned(from_x, columns)].0;
                self.offer(turned(x, columns), turned(y, rows), point);
            };
            for y in 0..rows {
                for x in 0..columns {
                    let (left, right, above) =
                        (x.max(1) - 1, (x + 1).min(columns - 1), y.max(1) - 1);
                    for from in [[left, y], [left, above], [x, above], [right, above]] {
                        take(x, y, from);
                    }
                }
                (0..columns - 1).rev().for_each(|x| take(x, y, [x + 1, y]));
            }
        }
        self.best.into_iter().map(|best| best.1.sqrt()).collect()
    }
}

fn node(x: usize, y: usize) -> Point {
    Point::new(x as f32, y as f32)
}

/// Makes solid all that a disc of this radius cannot reach: a morphological closing.
fn close_gaps(grid: &SampleGrid<1>, radius: f32) -> SampleGrid<1> {
    let mut middles = Nearest::new(grid.columns, grid.rows());
    for (x, y) in (1..grid.rows()).flat_map(|y| (1..grid.columns).map(move |x| (x, y))) {
        for (other_x, other_y) in [(x - 1, y), (x, y - 1)] {
            let [own, other] =
                [grid.get(x, y), grid.get(other_x, other_y)].map(|[far]| far - radius);
            if (own < 0.0) != (other < 0.0) {
                let crossing = node(x, y).lerp(node(other_x, other_y), own / (own - other));
                middles.offer(x, y, crossing);
                middles.offer(other_x, other_y, crossing);
            }
        }
    }
    let from_middle = middles.distances();
    grid.map(|x, y| match grid.get(x, y) {
        [far] if far < radius => [far.min(radius - from_middle[y * grid.columns + x] * grid.cell)],
        free => free,
    })
}

/// Makes solid each open region that is closed off from the outside, and is no deeper than this.
fn fill_pockets(grid: &mut SampleGrid<1>, deepest: f32) {
    let (columns, values) = (grid.columns, &mut grid.values);
    let mut is_done: Vec<_> = values.iter().map(|[far]| *far <= 0.0).collect();
    for first in 0..values.len() {
        if std::mem::replace(&mut is_done[first], true) {
            continue;
        }
        let (mut region, mut next) = (vec![first], 0);
        while let Some(&node) = region.get(next) {
            // The grid's border is all outside, so a step from one row's end to the next row's start does no harm.
            for other in
                [node + 1, node + columns, node.wrapping_sub(1), node.wrapping_sub(columns)]
            {
                if is_done.get_mut(other).is_some_and(|done| !std::mem::replace(done, true)) {
                    region.push(other);
                }
            }
            next += 1;
        }
        if first > 0 && region.iter().all(|&node| values[node][0] <= deepest) {
            region.into_iter().for_each(|node| values[node][0] *= -1.0);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::{Random, Shape};

    #[test]
    fn it_is_the_distance_to_a_circle_less_the_margin() {
        let center = Point::new(300.0, 200.0);
        let distance = OutlineDistance::new(&Solid {
            shape: Shape::circle(center, 100.0),
            margin: 10.0,
            gap: 30.0,
        });
        let mut random = Random::new(1, 1);
        for _ in 0..1000 {
            let point = center - Point::new(120.0, 120.0) + random.point([240.0, 240.0]);
            let error = distance.at(point).unwrap() - (point.distance(center) - 110.0);
            assert!(error.abs() < 0.3, "{error} at {point:?}");
        }
        assert_eq!(distance.at(Point::ZERO), None);
    }

    #[test]
    fn a_gap_is_closed_if_it_is_narrower_than_asked() {
        let shape =
            [0.0, 130.0].map(|x| Shape::rect([x, 0.0], [100.0, 200.0])).into_iter().collect();
        let mut solid = Solid { shape, margin: 0.0, gap: 26.0 };
        let middle =
            |solid: &Solid| OutlineDistance::new(solid).at(Point::new(115.0, 100.0)).unwrap();
        assert!((middle(&solid) - 15.0).abs() < 0.5);
        solid.gap = 34.0;
        assert!(middle(&solid) < -50.0);
    }

    #[test]
    fn a_small_pocket_is_filled_and_a_large_one_is_not() {
        let [small, large] = [[-150.0, 0.0], [80.0, 0.0]].map(Point::from);
        let holes = Shape::circle(small, 15.0).join(&Shape::circle(large, 90.0));
        let shape = Shape::circle(Point::ZERO, 200.0).cut(&holes);
        let distance = OutlineDistance::new(&Solid { shape, margin: 0.0, gap: 0.0 });
        assert!(distance.at(small).unwrap() < 0.0 && distance.at(large).unwrap() > 80.0);
    }
}
