//! From a polyline and a stroke to the stretches that draw it.

use super::span::{Start, Stretch};
use super::stamp::CORNER;
use super::style::Pigment;
use super::{Cap, Color, Stroke};
use crate::math::Point;

/// A point that lies this close to the line between its neighbours is not worth a join, in pixels.
const FLAT: f32 = 0.05;

/// A path whose width or colour varies is cut into about this many parts, but none below a unit.
const PARTS: f32 = 256.0;

fn varies(stroke: &Stroke) -> bool {
    stroke.taper != [0.0; 2] || matches!(stroke.paint.0, Pigment::Graded(_))
}

fn length(points: &[Point]) -> f32 {
    points.windows(2).map(|pair| pair[0].distance(pair[1])).sum()
}

/// About how many stretches a path makes at most. It is never 0.
pub(super) fn most_stretches(points: &[Point], stroke: &Stroke) -> usize {
    points.len().max(2) - 1 + if varies(stroke) { length(points).min(PARTS) as usize } else { 0 }
}

/// Drops needless points, but never two in a row, so the line strays by at most `tolerance`.
fn thin(points: &mut Vec<Point>, tolerance: f32) {
    let (mut kept, mut next) = (0, 1);
    while next < points.len() {
        if let Some(&after) = points.get(next + 1) {
            let (chord, here) = (after - points[kept], points[next] - points[kept]);
            let (aside, along, square) =
                (here.dot(chord.perpendicular()), here.dot(chord), chord.dot(chord));
            next += usize::from(
                (aside * aside < tolerance * tolerance * square) & (0.0 < along) & (along < square),
            );
        }
        kept += 1;
        points[kept] = points[next];
        next += 1;
    }
    points.truncate(kept + 1);
}

/// Calls `visit` with each stretch of a path, in order. `zoom` is the pixels to a canvas unit.
pub(super) fn each_stretch(
    points: &[Point],
    stroke: &Stroke,
    zoom: f32,
    mut visit: impl FnMut(Stretch),
) {
    let mut points = points.to_vec();
    points.retain(|point| point.is_finite());
    points.dedup_by(|next, kept| (*next - *kept).dot(*next - *kept) < 1e-8);
    thin(&mut points, FLAT / zoom);
    let Some(last) = points.len().checked_sub(1).filter(|&last| last > 0) else {
        return;
    };
    let heading = |points: &[Point], i: usize| (points[i + 1] - points[i]).normalize();
    let closed = last > 2 && points[0].distance(points[last]) < 1e-3;
    if stroke.cap == Cap::Square && !closed {
        let (back, on) = (heading(&points, 0), heading(&points, last - 1));
        points[0] -= back * (stroke.width / 2.0);
        points[last] += on * (stroke.width / 2.0);
    }

    let varies = varies(stroke);
    let total = if varies { length(&points) } else { 0.0 };
    let width = |t: f32| {
        let grown = |part: f32, share: f32| {
            if part < share { part / share * (2.0 - part / share) } else { 1.0 }
        };
        stroke.width * grown(t, stroke.taper[0]) * grown((1.0 - t).max(0.0), stroke.taper[1])
    };
    let round = stroke.cap == Cap::Round && !closed;
    let mut before = closed.then(|| heading(&points, last - 1));
    let mut done = 0.0;
    for i in 0..last {
        let length = points[i].distance(points[i + 1]);
        let way = (points[i + 1] - points[i]) * (1.0 / length);
        let mut draw = |ends, widths, color: Color, is_last| {
            let start = match before.replace(way) {
                Some(before) if before.dot(way) > CORNER => Start::After(before),
                None if !round => Start::Flat,
                _ => Start::Round,
            };
            let (color, round_end) =
                (color.with_alpha(color.alpha * stroke.opacity), round && is_last && i + 1 == last);
            visit(Stretch { ends, widths, start, round_end, color, blend: stroke.blend });
        };
        if !varies {
            draw([points[i], points[i + 1]], [stroke.width; 2], stroke.paint.at(0.0), true);
            continue;
        }
        // A long side is cut up, so that its width and colour can follow their curves.
        let parts = (PARTS * length / total).min(length).ceil().max(1.0) as u32;
        for part in 0..parts {
            let shares = [part, part + 1].map(|part| part as f32 / parts as f32);
            let [from, to] = shares.map(|share| (done + share * length) / total);
            let ends = shares.map(|share| points[i].lerp(points[i + 1], share));
            draw(
                ends,
                [width(from), width(to)],
                stroke.paint.at((from + to) / 2.0),
                part + 1 == parts,
            );
        }
        done += length;
    }
}
