//! The strokes with which a hand hatches a shape, or fills it in.
//!
//! Rows are fixed to the canvas and their accidents go by their number, so they hold still while a shape moves.

use std::ops::Range;

use super::{Brush, Medium};
use crate::math::{Point, Shape, hash, lerp, unit};
use crate::sort;

/// The spacing is widened if a shape would take more rows than this.
const MAX_ROWS: f32 = 4000.0;
/// It is also widened if the shape's outlines would cut the rows into more parts than about this.
const MAX_SPANS: f32 = 100_000.0;
/// The most patches of shading that lie side by side along a row.
const MAX_PATCHES: f32 = 16.0;
/// The most zigzags that go on at once, as they do on both sides of a hole.
const MAX_OPEN: usize = 8;
/// The slope of a right hand's shading, in turns.
const SHADING_TURNS: f32 = -0.11;

/// Takes a stroke's points and its brush.
type Draw<'a> = &'a mut dyn FnMut(&[Point], &Brush);

/// Parallel strokes across a shape, `spacing` apart and at an angle in turns.
pub(in crate::canvas) fn hatch_strokes(
    shape: &Shape,
    spacing: f32,
    turns: f32,
    brush: &Brush,
    seed: u64,
    draw: Draw,
) {
    let rows = Rows::new(shape, spacing, turns);
    // A hand's errors do not grow without end as its lines get further apart.
    let slip = rows.spacing.min(4.0 + 2.0 * brush.radius());
    for &Span { row, ends: [start, end] } in &rows.spans {
        let (own, length) = (Accidents(hash(seed, row as u64)), end - start);
        let overshoot = (1.0 + 0.7 * slip).min(0.15 * length);
        let start = start - overshoot * own.range(0, -0.8..0.6);
        let end = end + overshoot * own.range(1, -0.6..1.2);
        let middle = rows.level(row) + slip * own.range(2, -0.17..0.17);
        let tilt = (0.25 * slip).min(0.02 * length) * own.range(3, -1.0..1.0);
        // The wrist bows every stroke the same way.
        let bow = (0.6 * slip).min(0.015 * length) * own.range(4, 0.5..1.0);
        let points: [Point; 13] = std::array::from_fn(|index| {
            let t = index as f32 / 6.0 - 1.0;
            rows.point(lerp(start, end, 0.5 + 0.5 * t), middle + tilt * t + bow * (t * t - 0.5))
        });
        draw(&points, &pressed(brush, own.range(5, 0.85..1.15)).seed(own.0));
    }
}

/// Strokes that overlap, so that they cover a shape. A marker lays them side by side, and the dry media go to and fro.
pub(in crate::canvas) fn fill_strokes(shape: &Shape, brush: &Brush, seed: u64, draw: Draw) {
    let (radius, size) = (brush.radius(), shape.bounds().size);
    let pitch = if brush.medium == Medium::Marker { 1.6 } else { 0.95 };
    // A shape that is smaller than the brush still gets a stroke.
    let spacing = (pitch * radius).min(0.6 * size.x.max(size.y));
    let mut rows = Rows::new(shape, spacing, SHADING_TURNS);
    rows.keep_inside(shape, 0.5 * radius);
    if brush.medium != Medium::Marker {
        return shade(&rows, brush, seed, draw);
    }
    for &Span { row, ends } in &rows.spans {
        let own = Accidents(hash(seed, row as u64));
        let mut points = [0, 1].map(|end| {
            let slip = |number| 0.08 * rows.spacing * own.range(number + end as u64, -1.0..1.0);
            rows.point(ends[end] + slip(0), rows.level(row) + slip(2))
        });
        points.rotate_left((row & 1) as usize);
        draw(&points, &brush.clone().seed(own.0));
    }
}

/// Zigzags down the rows, in patches as wide as a hand swings. Patches overlap a little, and unevenly.
fn shade(rows: &Rows, brush: &Brush, seed: u64, draw: Draw) {
    let radius = brush.radius();
    // A brush is soon dry, and has to be lifted and loaded.
    let (swing, most_turns, weight) = match brush.medium {
        Medium::Dry => (110.0 + 16.0 * radius, 1, 0.82),
        _ => (60.0 + 12.0 * radius, 9, 0.8),
    };
    let swing = swing.max(rows.length / MAX_PATCHES);
    let mut parts = Vec::new();
    for &Span { row, ends: [start, end] } in &rows.spans {
        // The borders of the patches wander from row to row.
        let border = |patch: i64, side: f32| {
            let sway = Accidents(hash(seed, patch as u64)).range(0, 0.0..1.0)
                + rows.level(row) / (3.0 * swing);
            let slip = Accidents(hash(seed ^ patch as u64, (row + side as i64) as u64 / 2))
                .range(1, 0.0..0.12);
            swing * (patch as f32 + 0.2 * Point::from_turns(sway).x + side * slip)
        };
        let first = (start / swing).floor() as i64 - 1;
        for patch in
            (0..(end - start).div_euclid(swing) as i64 + 4).map(|more| first.saturating_add(more))
        {
            let ends =
                [border(patch, -1.0).max(start), border(patch.saturating_add(1), 1.0).min(end)];
            if ends[0] < ends[1] {
                parts.push((patch, Span { row, ends }));
            }
        }
    }
    sort::by_key(&mut parts, |(patch, _)| *patch);

    let mut finish = |Zigzag { mut points, end, own, .. }: Zigzag| {
        points.push(end);
        draw(&points, &pressed(brush, weight * own.range(0, 0.88..1.12)).seed(own.0))
    };
    let mut open: Vec<Zigzag> = Vec::new();
    for (patch, Span { row, mut ends }) in parts {
        let own = Accidents(hash(hash(seed, patch as u64), row as u64));
        let level = rows.level(row) + rows.spacing * own.range(1, -0.2..0.2);
        ends.rotate_left((row & 1) as usize);
        let rise = 0.45 * rows.spacing;
        let [from, to] = [rows.point(ends[0], level - rise), rows.point(ends[1], level + rise)];
        let is_lifted = row.rem_euclid(most_turns) == patch.rem_euclid(most_turns);
        let leads_here = |zigzag: &&mut Zigzag| {
            zigzag.next == (patch, row)
                && zigzag.end.distance(from) < 4.0 * rows.spacing + 0.15 * swing
        };
        if !is_lifted && let Some(zigzag) = open.iter_mut().find(leads_here) {
            zigzag.points.push(zigzag.end.lerp(from, 0.5));
            (zigzag.end, zigzag.next) = (to, (patch, row + 1));
            continue;
        }
        open.push(Zigzag { points: vec![from], end: to, next: (patch, row + 1), own });
        if open.len() > MAX_OPEN {
            finish(open.remove(0));
        }
    }
    open.into_iter().for_each(finish);
}

/// A stroke of shading that has not yet been lifted.
struct Zigzag {
    /// Its start and its turns.
    points: Vec<Point>,
    end: Point,
    /// The patch and the row in which it can go on.
    next: (i64, i64),
    own: Accidents,
}

/// The brush, with its pressure multiplied.
fn pressed(brush: &Brush, factor: f32) -> Brush {
    let pressures = brush.pressures.as_deref().filter(|list| !list.is_empty());
    let pressures = pressures.unwrap_or(&[Brush::USUAL_PRESSURE]);
    brush.clone().pressure(pressures.iter().map(|pressure| pressure * factor))
}

/// Numbered random values from one seed.
#[derive(Clone, Copy)]
struct Accidents(u64);

impl Accidents {
    fn range(self, number: u64, range: Range<f32>) -> f32 {
        lerp(range.start, range.end, unit(hash(!self.0, number) as u32))
    }
}

/// The parts of evenly spaced, parallel lines that are inside a shape.
struct Rows {
    /// A unit vector along them.
    way: Point,
    spacing: f32,
    /// No span is longer.
    length: f32,
    /// Row by row.
    spans: Vec<Span>,
}

#[derive(Clone, Copy)]
struct Span {
    row: i64,
    /// Distances along the row, the lesser first.
    ends: [f32; 2],
}

impl Rows {
    fn new(shape: &Shape, spacing: f32, turns: f32) -> Self {
        let (way, length) = (Point::from_turns(turns), shape.bounds().size.length());
        let sides = shape.outlines().iter().flat_map(|line| line.array_windows());
        let climb: f32 = sides.map(|&[from, to]| (to - from).dot(way.perpendicular()).abs()).sum();
        let least = (length / MAX_ROWS).max(0.5 * climb / MAX_SPANS);
        let spacing = if spacing < least { least } else { spacing };
        let span = |line: &Vec<Point>| {
            let (from, to) = (*line.first()?, *line.last()?);
            // A row's number is meaningless long before this, where floats cannot tell rows apart.
            let row = (from.dot(way.perpendicular()) / spacing).floor().clamp(-1e15, 1e15) as i64;
            let ends = [from.dot(way), to.dot(way)];
            (ends[0] < ends[1] && ends[1] - ends[0] < 2.0 * length).then_some(Span { row, ends })
        };
        let spans = shape.hatch(spacing, turns).outlines().iter().filter_map(span).collect();
        Self { way, spacing, length, spans }
    }

    /// How far across the rows this one lies.
    fn level(&self, row: i64) -> f32 {
        (row as f32 + 0.5) * self.spacing
    }

    fn point(&self, along: f32, level: f32) -> Point {
        self.way * along + self.way.perpendicular() * level
    }

    /// Shortens the spans so that a margin round each is inside the shape too, unless little would be left.
    fn keep_inside(&mut self, shape: &Shape, margin: f32) {
        let mut kept = self.spans.clone();
        for aside in [-margin, margin] {
            let inside = |Span { row, ends }: Span| {
                let [from, to] = ends.map(|along| self.point(along, self.level(row) + aside));
                let part = move |shares: [f32; 2]| shares.map(|t| lerp(ends[0], ends[1], t));
                shape
                    .spans_inside(from, to)
                    .into_iter()
                    .map(move |own| Span { row, ends: part(own) })
            };
            kept = kept.into_iter().flat_map(inside).collect();
        }
        let total =
            |spans: &[Span]| spans.iter().map(|span| span.ends[1] - span.ends[0]).sum::<f32>();
        if total(&kept) > 0.3 * total(&self.spans) {
            self.spans = kept;
        }
        for Span { ends: [start, end], .. } in &mut self.spans {
            let inset = (0.6 * margin).min(0.4 * (*end - *start));
            (*start, *end) = (*start + inset, *end - inset);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::canvas::{Color, Stroke};
    use crate::math::Transform;

    fn filled(shape: &Shape, medium: Medium, width: f32) -> Vec<Vec<Point>> {
        let (brush, mut lines) = (Brush::new(medium, Stroke::new(width, Color::WHITE)), Vec::new());
        fill_strokes(shape, &brush, 1, &mut |points, _| lines.push(points.to_vec()));
        lines
    }

    #[test]
    fn a_fill_covers_a_ring_and_keeps_out_of_its_hole() {
        let ring = Shape::circle([0.0, 0.0], 100.0).cut(&Shape::circle([0.0, 0.0], 40.0));
        for medium in [Medium::Pencil, Medium::Dry, Medium::Marker] {
            let lines = filled(&ring, medium, 6.0);
            let away = |at: Point| {
                let sides = lines.iter().flat_map(|line| line.array_windows());
                sides
                    .map(|&[from, to]| at.distance(at.nearest_on(from, to)))
                    .fold(f32::MAX, f32::min)
            };
            for way in (0..200).map(|step| Point::from_turns(step as f32 / 200.0)) {
                assert!([47.0, 70.0, 93.0].iter().all(|&out| away(way * out) < 3.5), "{medium:?}");
                assert!([36.0, 104.0].iter().all(|&out| away(way * out) > 3.0), "{medium:?}");
            }
        }
    }

    #[test]
    fn a_fill_has_some_strokes_and_not_too_many_at_any_size() {
        for (side, width) in [(2.0, 200.0), (32_768.0, 1e-6), (50.0, f32::MAX), (1e9, 1.0)] {
            let lines = filled(&Shape::rect([3.0, 3.0], [side; 2]), Medium::Charcoal, width);
            assert!((1..200_000).contains(&lines.concat().len()), "{side} {width}");
        }
    }

    #[test]
    fn hatching_holds_still_when_its_shape_moves_a_little() {
        let [before, after] = [0.0, 7.0].map(|down| {
            let shape =
                Shape::rect([0.0, 0.0], [90.0; 2]).transform(Transform::translate([0.0, down]));
            let (brush, mut strokes) = (Brush::pencil(1.0, Color::WHITE), Vec::new());
            hatch_strokes(&shape, 3.0, 0.0, &brush, 1, &mut |points, own| {
                strokes.push((own.seed, points[3]))
            });
            strokes
        });
        let is_kept = |(seed, at): &&(_, Point)| {
            after.iter().any(|own| own.0 == *seed && own.1.distance(*at) < 1e-3)
        };
        assert_eq!((before.len(), before.iter().filter(is_kept).count()), (30, 28));
    }
}
