//! From a polyline and a stroke to the stretches that draw it.

use super::raster::knot::Fold;
use super::raster::span::{Start, Stretch};
use super::raster::stamp::CORNER;
use super::style::Pigment;
use super::{Cap, Color, Stroke};
use crate::math::Point;

/// A point that lies this close to the line between its neighbours is not worth a join, in pixels.
const FLAT: f32 = 0.05;

/// A path whose width or colour varies is cut into about this many parts, but none below a unit.
const PARTS: f32 = 256.0;

/// Passes of a path over one place count as one within this many widths of each other.
const FOLD: f32 = 8.0;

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

/// The points that are drawn through.
fn tidy(points: &[Point], zoom: f32) -> Vec<Point> {
    let mut points = points.to_vec();
    points.retain(|point| point.is_finite());
    points.dedup_by(|next, kept| (*next - *kept).dot(*next - *kept) < 1e-8);
    thin(&mut points, FLAT / zoom);
    points
}

/// The heading with which a path is drawn to its end.
pub(super) fn last_heading(points: &[Point], zoom: f32) -> Option<Point> {
    tidy(points, zoom).last_chunk().map(|&[from, to]| (to - from).normalize())
}

/// Whether a line of this width would overlap itself at a corner, or on the inside of a bend.
fn folds(points: &[Point], closed: bool, width: f32) -> bool {
    let seam = closed.then(|| [points[points.len() - 2], points[0], points[1]]);
    points.array_windows().copied().chain(seam).any(|[a, b, c]| {
        let (before, after) = ((b - a).normalize(), (c - b).normalize());
        let inside = 0.5 * width * before.dot(after.perpendicular()).abs();
        before.dot(after) <= CORNER || inside > a.distance(b).min(b.distance(c))
    })
}

/// Calls `visit` with each stretch of a path, in order, and with its place if a fold would show.
/// `after` is the heading of a path that this one goes on from, and `zoom` the pixels to a unit.
pub(super) fn each_stretch(
    points: &[Point],
    after: Option<Point>,
    stroke: &Stroke,
    zoom: f32,
    mut visit: impl FnMut(Stretch, Option<Fold>),
) {
    let mut points = tidy(points, zoom);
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
    let folds = stroke.shows_through() && folds(&points, closed, stroke.width);
    let total = if varies || folds { length(&points) } else { 0.0 };
    let width = |t: f32| {
        let grown = |part: f32, share: f32| {
            if part < share { part / share * (2.0 - part / share) } else { 1.0 }
        };
        stroke.width * grown(t, stroke.taper[0]) * grown((1.0 - t).max(0.0), stroke.taper[1])
    };
    let round = stroke.cap == Cap::Round && !closed;
    let mut before = closed.then(|| heading(&points, last - 1));
    // Without a bend to fill, two flat ends stay as they are.
    before = before.or(after.filter(|after| after.dot(heading(&points, 0)) > CORNER));
    let (mut done, mut previous) = (0.0, 0.0);
    for i in 0..last {
        let length = points[i].distance(points[i + 1]);
        let way = (points[i + 1] - points[i]) * (1.0 / length);
        let start = done;
        let neighbour = std::mem::replace(&mut previous, start) - stroke.width;
        done += length;
        let fold = |along: f32| Fold {
            start: start + along,
            reach: FOLD * stroke.width.max(1.0),
            neighbour,
            round: if closed { total } else { f32::INFINITY },
            first: if closed && i + 1 == last { points[0].distance(points[1]) } else { f32::MIN },
        };
        let mut draw = |ends, along, widths, color: Color, is_last| {
            let start = match before.replace(way) {
                Some(before) if before.dot(way) > CORNER => Start::After(before),
                None if !round => Start::Flat,
                _ => Start::Round,
            };
            let (color, round_end) =
                (color.with_alpha(color.alpha * stroke.opacity), round && is_last && i + 1 == last);
            visit(
                Stretch { ends, widths, start, round_end, color, blend: stroke.blend },
                folds.then(|| fold(along)),
            );
        };
        if !varies {
            draw([points[i], points[i + 1]], 0.0, [stroke.width; 2], stroke.paint.at(0.0), true);
            continue;
        }
        // A long side is cut up, so that its width and colour can follow their curves.
        let parts = (PARTS * length / total).min(length).ceil().max(1.0) as u32;
        for part in 0..parts {
            let shares = [part, part + 1].map(|part| part as f32 / parts as f32);
            let [from, to] = shares.map(|share| (start + share * length) / total);
            let ends = shares.map(|share| points[i].lerp(points[i + 1], share));
            draw(
                ends,
                shares[0] * length,
                [width(from), width(to)],
                stroke.paint.at((from + to) / 2.0),
                part + 1 == parts,
            );
        }
    }
}
