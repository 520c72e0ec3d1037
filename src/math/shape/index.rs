//! A shape's edges sorted into rows, so that a question about one place meets few of them.

use std::ops::RangeInclusive;

use crate::math::{Point, narrow, widen};

/// Each row is cut into this many cells, with a bit for each.
const COLUMNS: usize = u128::BITS as usize;

#[derive(Default, Clone)]
struct Row {
    edges: Vec<[Point; 2]>,
    /// The cells that an edge may pass through.
    crossed: u128,
    /// Of the others, those that are inside.
    inside: u128,
}

pub(super) struct Index {
    pub(super) least: Point,
    pub(super) most: Point,
    /// The heights of all the edges, added up.
    pub(super) climb: f32,
    cells_a_unit: Point,
    rows: Vec<Row>,
}

impl Index {
    pub(super) fn new(lines: &[Vec<Point>]) -> Self {
        let edges = || {
            let sides = lines.iter().flat_map(|line| {
                line.array_windows().copied().chain([[line[line.len() - 1], line[0]]])
            });
            sides.filter(|[from, to]| from != to)
        };
        let first = edges().next().map_or(Point::ZERO, |edge| edge[0]);
        let (mut least, mut most, mut climb, mut count) = (first, first, 0.0, 0);
        for [from, to] in edges() {
            least = Point::new(least.x.min(to.x), least.y.min(to.y));
            most = Point::new(most.x.max(to.x), most.y.max(to.y));
            climb += f64::from((to.y - from.y).abs());
            count += 1;
        }
        let (size, climb) = (most - least, climb as f32);
        // A tall edge is in every row that it passes, so a shape with many gets few rows.
        let rows = (((8 * count + 256) as f32 * size.y / climb) as usize).clamp(1, 1024);
        let cells_a_unit = Point::new(COLUMNS as f32 / size.x, rows as f32 / size.y);
        let mut index = Self { least, most, climb, cells_a_unit, rows: vec![Row::default(); rows] };
        edges().for_each(|edge| index.add(edge));
        (0..rows).for_each(|row| index.rows[row].inside = index.inside_cells(row));
        index
    }

    fn add(&mut self, [from, to]: [Point; 2]) {
        let rows = self.rows_between(from.y, to.y);
        for row in rows.clone() {
            // Half a row more on each side is far more than rounding can lose.
            let [left, right] = match rows.start() == rows.end() {
                true => [from.x, to.x],
                false => [-0.5, 1.5].map(|side| {
                    let share = (self.height(row as f32 + side) - from.y) / (to.y - from.y);
                    from.lerp(to, share.clamp(0.0, 1.0)).x
                }),
            };
            let cells = self.cells_between(left, right);
            self.rows[row].crossed |= cells | cells << 1 | cells >> 1;
            self.rows[row].edges.push([from, to]);
        }
    }

    fn inside_cells(&self, row: usize) -> u128 {
        let spans = spans(&self.rows[row].edges, self.height(row as f32 + 0.5));
        spans.iter().fold(0, |cells, &[from, to]| cells | self.cells_between(from, to))
    }

    fn height(&self, row: f32) -> f32 {
        self.least.y + row / self.cells_a_unit.y
    }

    fn row(&self, y: f32) -> usize {
        (((y - self.least.y) * self.cells_a_unit.y) as usize).min(self.rows.len() - 1)
    }

    fn rows_between(&self, a: f32, b: f32) -> RangeInclusive<usize> {
        self.row(a.min(b))..=self.row(a.max(b))
    }

    fn cells_between(&self, a: f32, b: f32) -> u128 {
        let column =
            |x: f32| (((x - self.least.x) * self.cells_a_unit.x) as usize).min(COLUMNS - 1);
        u128::MAX << column(a.min(b)) & u128::MAX >> (COLUMNS - 1 - column(a.max(b)))
    }

    pub(super) fn contains(&self, point: Point) -> bool {
        let (least, most) = (self.least, self.most);
        if !((least.x..most.x).contains(&point.x) && (least.y..most.y).contains(&point.y)) {
            return false;
        }
        let (row, cell) = (&self.rows[self.row(point.y)], self.cells_between(point.x, point.x));
        if row.crossed & cell == 0 {
            return row.inside & cell != 0;
        }
        let passed = crossings(&row.edges, point.y).filter(|&(x, _)| x <= point.x);
        passed.map(|(_, way)| way).sum::<i32>() != 0
    }

    /// Where a level line is inside, from left to right.
    pub(super) fn spans_at(&self, y: f32) -> Vec<[f32; 2]> {
        spans(&self.rows[self.row(y)].edges, y)
    }

    pub(super) fn spans_inside(&self, from: Point, to: Point) -> Vec<[f32; 2]> {
        let (least, most) = (self.least, self.most);
        let misses = |a: f32, b: f32, least, most| a.max(b) < least || a.min(b) > most;
        if !(from.is_finite() && to.is_finite())
            || misses(from.x, to.x, least.x, most.x)
            || misses(from.y, to.y, least.y, most.y)
        {
            return Vec::new();
        }
        let (start, way) = (widen(from), widen(to) - widen(from));
        let (cells, mut cuts) = (self.cells_between(from.x, to.x), Vec::new());
        let rows = self.rows[self.rows_between(from.y, to.y)].iter();
        for edge in rows.filter(|row| row.crossed & cells != 0).flat_map(|row| &row.edges) {
            if misses(edge[0].x, edge[1].x, from.x.min(to.x), from.x.max(to.x)) {
                continue;
            }
            let [a, b] = edge.map(|end| widen(end) - start);
            let share = (a.cross(b - a) / way.cross(b - a)) as f32;
            if way.cross(a) * way.cross(b) <= 0.0 && 0.0 < share && share < 1.0 {
                cuts.push(share);
            }
        }
        cuts.sort_by(f32::total_cmp);
        cuts.dedup();
        // Asking about each part is safe where counting crossings is not: at corners, and along edges.
        let (mut spans, mut before) = (Vec::<[f32; 2]>::new(), 0.0);
        for cut in cuts.into_iter().chain([1.0]) {
            if self.contains(narrow(start + way * f64::from((before + cut) / 2.0))) {
                match spans.last_mut() {
                    Some([_, end]) if *end == before => *end = cut,
                    _ => spans.push([before, cut]),
                }
            }
            before = cut;
        }
        spans
    }
}

/// Where edges cross a level line, and whether they go down or up.
fn crossings(edges: &[[Point; 2]], y: f32) -> impl Iterator<Item = (f32, i32)> {
    edges.iter().filter(move |[from, to]| (from.y <= y) != (to.y <= y)).map(move |&[from, to]| {
        // An edge and its reverse must agree, or a bare line would have an inside.
        let (top, bottom, way) = if from.y < to.y { (from, to, 1) } else { (to, from, -1) };
        (top.x + (bottom.x - top.x) * ((y - top.y) / (bottom.y - top.y)), way)
    })
}

fn spans(edges: &[[Point; 2]], y: f32) -> Vec<[f32; 2]> {
    let mut crossings: Vec<_> = crossings(edges, y).collect();
    crossings.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (mut spans, mut winding) = (Vec::<[f32; 2]>::new(), 0);
    for &[(from, way), (to, _)] in crossings.array_windows() {
        winding += way;
        match spans.last_mut() {
            _ if winding == 0 || from == to => {}
            Some([_, end]) if *end == from => *end = to,
            _ => spans.push([from, to]),
        }
    }
    spans
}

#[cfg(test)]
mod tests {
    use crate::math::{Point, Random, Shape};

    #[test]
    fn the_spans_of_a_segment_are_where_its_points_are_inside() {
        let (mut random, size) = (Random::new(1, 0), Point::new(300.0, 200.0));
        let corners: Vec<_> = (0..15).map(|_| random.point(size)).collect();
        let shape = Shape::curve(&corners).cut(&Shape::circle(size / 2.0, 30.0));
        for round in 0..3000 {
            let from = random.point(size * 1.2) - size * 0.1;
            let to = from + Point::from_turns(random.unit()) * [0.0, 2.0, 300.0][round % 3];
            let spans = shape.spans_inside(from, to);
            assert!(spans.as_flattened().is_sorted_by(|before, next| before < next));
            for share in (0..20).map(|_| random.unit()) {
                let is_in_span = spans.iter().any(|&[start, end]| (start..end).contains(&share));
                assert_eq!(is_in_span, shape.contains(from.lerp(to, share)), "{from:?} {to:?}");
            }
        }
        let square = Shape::rect([1.0, 1.0], [2.0, 2.0]);
        assert_eq!(square.spans_inside(Point::ZERO, Point::new(4.0, 4.0)), [[0.25, 0.75]]);
    }
}
