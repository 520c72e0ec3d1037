//! Scanlines through an area, to hatch it and to know what it covers, and its inset outline.

use std::ops::Range;

use crate::sort;
use kurbo::{Affine, Point, Rect};

/// For each of these rows, at `y = (row + 0.5) × pitch`, where closed rings wind round it.
pub(super) fn spans(rings: &[Vec<Point>], pitch: f64, rows: Range<i64>) -> Vec<(i64, [f64; 2])> {
    let mut crossings = Vec::new();
    for &[a, b] in rings.iter().flat_map(|ring| ring.array_windows()) {
        let [first, end] = [a.y.min(b.y), a.y.max(b.y)].map(|y| (y / pitch - 0.5).ceil() as i64);
        for row in first.max(rows.start)..end.min(rows.end) {
            let share = ((row as f64 + 0.5) * pitch - a.y) / (b.y - a.y);
            crossings.push((row, a.x + share * (b.x - a.x), if b.y > a.y { 1 } else { -1 }));
        }
    }
    sort::by(&mut crossings, |a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
    let (mut spans, mut winding, mut start) = (Vec::new(), 0, 0.0);
    for (row, x, turn) in crossings {
        start = if winding == 0 { x } else { start };
        winding += turn;
        spans.extend((winding == 0).then_some((row, [start, x])));
    }
    spans
}

/// Slanting lines `pitch` apart, for the part of an area that is on the page. Rows that follow on
/// each other make one zigzag, unless they are far apart.
pub(super) fn hatch(rings: &[Vec<Point>], page: Rect, pitch: f64, nib: f64) -> Vec<Vec<Point>> {
    let slant = std::f64::consts::FRAC_1_SQRT_2;
    let turn = Affine::new([slant, slant, -slant, slant, 0.0, 0.0]);
    let turned: Vec<Vec<_>> =
        rings.iter().map(|ring| ring.iter().map(|&p| turn * p).collect()).collect();
    let page = turn.transform_rect_bbox(page);
    let all = spans(&turned, pitch, (page.y0 / pitch) as i64 - 1..(page.y1 / pitch) as i64 + 1);
    // The lines so far, and those of them that the last row went on or began.
    let (mut lines, mut open) = (Vec::<Vec<Point>>::new(), Vec::<usize>::new());
    for row in all.chunk_by(|a, b| a.0 == b.0) {
        let (y, mut before) = ((row[0].0 as f64 + 0.5) * pitch, std::mem::take(&mut open));
        let spans = row.iter().map(|span| span.1);
        for [left, right] in spans.filter(|[left, right]| right - left > 2.0 * nib) {
            // The outline takes care of the edge.
            let mut ends = [Point::new(left + 0.75 * nib, y), Point::new(right - 0.75 * nib, y)];
            if row[0].0 % 2 == 0 {
                ends.reverse();
            }
            let is_near =
                |&line: &usize| lines[line][lines[line].len() - 1].distance(ends[0]) < 3.0 * nib;
            let near = before.iter().position(is_near);
            let line = near.map_or(lines.len(), |found| before.swap_remove(found));
            lines.resize_with(lines.len().max(line + 1), Vec::new);
            lines[line].extend(ends);
            open.push(line);
        }
    }
    let back = turn.inverse();
    lines.iter_mut().flatten().for_each(|point| *point = back * *point);
    lines
}

/// The rings, each moved inward by `inset`. A ring that has the area on both sides is left out.
pub(super) fn outlines(rings: &[Vec<Point>], inset: f64) -> Vec<Vec<Point>> {
    let holds = |point: Point| {
        let sides = rings.iter().flat_map(|ring| ring.array_windows());
        let crossing = sides.filter(|[a, b]| (a.y <= point.y) != (b.y <= point.y));
        let beyond = crossing.filter(|&&[a, b]| ((b - a).cross(point - a) > 0.0) == (b.y > a.y));
        beyond.map(|[a, b]| if b.y > a.y { 1 } else { -1 }).sum::<i32>() != 0
    };
    let left = |[a, b]: [Point; 2]| (b - a).normalize().turn_90();
    let inward = |ring: &Vec<Point>| {
        let sides: Vec<[Point; 2]> =
            ring.array_windows().copied().filter(|[a, b]| a.distance(*b) > 1e-6).collect();
        // Another ring may overlap a part of this one, so a few sides are asked.
        let vote = |&side: &[Point; 2]| {
            let (middle, aside) = (side[0].midpoint(side[1]), left(side) * 1e-4);
            i32::from(holds(middle + aside)) - i32::from(holds(middle - aside))
        };
        let sign = sides.iter().step_by(sides.len() / 4 + 1).map(vote).find(|&vote| vote != 0)?;
        let corner = |i: usize| {
            let [before, after] = [i + sides.len() - 1, i].map(|side| sides[side % sides.len()]);
            let mitre =
                (left(before) + left(after)) / (1.0 + left(before).dot(left(after))).max(0.5);
            after[0] + mitre * inset * f64::from(sign)
        };
        Some((0..=sides.len()).map(corner).collect())
    };
    rings.iter().filter_map(inward).collect()
}
