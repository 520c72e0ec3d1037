//! From a polyline and a stroke to the segments that draw it.

use kurbo::{BezPath, PathEl};

use super::color::is_alike;
use super::paint::PaintKind;
use super::{Blend, Cap, Color, Stroke};
use crate::math::{Point, lerp, widen};

/// A point that lies this close to the line between its neighbours is not worth a join, in pixels.
const FLAT: f32 = 0.05;

/// A path whose width or colour varies is cut into about this many parts, but none below a unit.
const PARTS: f32 = 256.0;

/// Passes of a path over one place count as one within this many widths of each other.
const OVERLAP_WIDTHS: f32 = 8.0;

/// In canvas units. A line this short is a dot, and still has a heading in the largest canvas.
const DOT_LENGTH: f32 = 0.01;

/// A turn is a corner, and not a bend, when the cosine of its angle is below this.
pub(super) const CORNER: f32 = 0.2;

/// A straight part of a line, or a dot, in canvas units.
#[derive(Clone, Copy)]
pub(super) struct PathSegment {
    pub ends: [Point; 2],
    pub widths: [f32; 2],
    pub start: Start,
    pub round_end: bool,
    pub color: Color,
    pub blend: Blend,
}

/// How a [`PathSegment`] begins.
#[derive(Clone, Copy)]
pub(super) enum Start {
    Flat,
    Round,
    /// Where a segment with this heading ended.
    After(Point),
    /// Where a segment of another colour ended, which keeps its share of the pixels between the two.
    Against(Point),
}

impl Start {
    /// Where a segment with this heading and colour ended, for a segment of the colour `own`.
    #[inline(always)]
    pub fn following(heading: Point, earlier: Color, own: Color) -> Self {
        if is_alike(earlier, own) { Self::After(heading) } else { Self::Against(heading) }
    }
}

/// Where a segment lies in a path that overlaps itself. Distances are along the path, in canvas units.
#[derive(Clone, Copy)]
pub(super) struct Overlap {
    pub start: f32,
    /// Two passes over a pixel that are closer than this count as one pass.
    pub reach: f32,
    /// Where the side before this one starts. Neighbours cannot cross, however far they overlap.
    pub neighbour: f32,
    /// The length of a closed path, and else infinity.
    pub round: f32,
    /// For a closed path's last side, where its first side ends.
    pub first: f32,
}

/// Whether the width or colour of a path of this many points goes by the share of its length.
pub(super) fn varies(stroke: &Stroke, points: usize) -> bool {
    let (widths, colors) = stroke.lists();
    stroke.taper != [0.0; 2]
        || colors.is_empty() && matches!(stroke.paint.0, PaintKind::Gradient(_))
        || [widths.len(), colors.len()].iter().any(|&count| count > 1 && count != points)
}

/// The two items of a list that a place lies between, and how far it is from the first. The place
/// is `share` of the way between the points at `side`, and `t` of the way along a path of `points`.
pub(super) fn between<T: Copy>(
    list: &[T],
    points: usize,
    side: [usize; 2],
    share: f32,
    t: f32,
) -> Option<([T; 2], f32)> {
    let last = list.len().checked_sub(1)?;
    if list.len() == points {
        return Some((side.map(|index| list[index]), share));
    }
    let place = t.min(1.0) * last as f32;
    let first = (place as usize).min(last);
    Some(([list[first], list[last.min(first + 1)]], place - first as f32))
}

/// The same for a list of numbers, and the number there.
#[inline]
pub(super) fn number_between(
    list: &[f32],
    points: usize,
    side: [usize; 2],
    share: f32,
    t: f32,
) -> Option<f32> {
    between(list, points, side, share, t).map(|([a, b], t)| lerp(a, b, t))
}

/// A stroke's width at a share of its length, before its list of widths.
pub(super) fn tapered_width(stroke: &Stroke, t: f32) -> f32 {
    let grown = |part: f32, share: f32| {
        if part < share { part / share * (2.0 - part / share) } else { 1.0 }
    };
    stroke.width * grown(t, stroke.taper[0]) * grown((1.0 - t).max(0.0), stroke.taper[1])
}

/// In how many steps one colour becomes another, for none to show.
pub(super) fn shades(from: Color, to: Color) -> f32 {
    let rise = |i: usize| (from.rgb[i].abs().sqrt() - to.rgb[i].abs().sqrt()).abs();
    (128.0 * (0..3).map(rise).fold((from.alpha - to.alpha).abs(), f32::max)).min(PARTS)
}

/// A line that stands for points that are all in one place, so that its caps make a dot.
pub(super) fn dot_line(points: &[Point]) -> Option<[Point; 2]> {
    let (&first, rest) = points.split_first()?;
    let is_still =
        !rest.is_empty() && rest.iter().all(|&point| (point - first).dot(point - first) < 1e-8);
    is_still.then(|| [first, first + Point::new(DOT_LENGTH, 0.0)])
}

fn length(points: &[Point]) -> f32 {
    points.windows(2).map(|pair| pair[0].distance(pair[1])).sum()
}

/// About how many segments a path makes at most. It is never 0.
pub(super) fn max_segments(points: &[Point], stroke: &Stroke) -> usize {
    let parts = if varies(stroke, points.len()) { length(points).min(PARTS) as usize } else { 0 };
    points.len().max(2) - 1 + parts
}

/// Drops needless points, but never two in a row, so the line strays by at most `tolerance`.
fn thin(points: &mut Vec<Point>, tolerance: f32) {
    let (mut kept, mut next) = (0, 1);
    while next < points.len() {
        if let Some(&after) = points.get(next + 1) {
            let (chord, here) = (after - points[kept], points[next] - points[kept]);
            let (aside, along) = (here.dot(chord.perpendicular()), here.dot(chord));
            let square = chord.dot(chord);
            let is_flat = aside * aside < tolerance * tolerance * square;
            next += usize::from(is_flat & (0.0 < along) & (along < square));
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

/// The points that are drawn through, with their indices, for a path that is styled point by point.
fn tidy_numbered(points: &[Point]) -> (Vec<usize>, Vec<Point>) {
    let mut kept: Vec<_> =
        points.iter().copied().enumerate().filter(|(_, at)| at.is_finite()).collect();
    kept.dedup_by(|(_, next), (_, kept)| (*next - *kept).dot(*next - *kept) < 1e-8);
    kept.into_iter().unzip()
}

/// The heading with which a path is drawn to its end.
pub(super) fn last_heading(points: &[Point], zoom: f32) -> Option<Point> {
    tidy(points, zoom).last_chunk().map(|&[from, to]| (to - from).normalize())
}

/// Whether a line of this width would overlap itself at a corner, or on the inside of a bend.
fn overlaps(points: &[Point], closed: bool, width: f32) -> bool {
    let seam = closed.then(|| [points[points.len() - 2], points[0], points[1]]);
    points.array_windows().copied().chain(seam).any(|[a, b, c]| {
        let (before, after) = ((b - a).normalize(), (c - b).normalize());
        let inside = 0.5 * width * before.dot(after.perpendicular()).abs();
        before.dot(after) <= CORNER || inside > a.distance(b).min(b.distance(c))
    })
}

/// Calls `visit` with each segment of a path, in order, and with its place if an overlap would
/// show. `after` is the last heading and colour of a path that this one goes on from, and `zoom`
/// the pixels to a unit.
pub(super) fn each_segment(
    points: &[Point],
    after: Option<(Point, Color)>,
    stroke: &Stroke,
    zoom: f32,
    mut visit: impl FnMut(PathSegment, Option<Overlap>),
) {
    let (given, (factors, colors)) = (points.len(), stroke.lists());
    let (numbers, mut points) = if factors.len() == given || colors.len() == given {
        tidy_numbered(points)
    } else {
        (Vec::new(), tidy(points, zoom))
    };
    let side = |i: usize| numbers.get(i..=i + 1).map_or([0; 2], |pair| [pair[0], pair[1]]);
    let factor = |i: usize, share: f32, t: f32| {
        number_between(factors, given, side(i), share, t).unwrap_or(1.0)
    };
    let Some(last) = points.len().checked_sub(1).filter(|&last| last > 0) else { return };
    let heading = |points: &[Point], i: usize| (points[i + 1] - points[i]).normalize();
    let closed = last > 2 && points[0].distance(points[last]) < 1e-3;
    if stroke.cap == Cap::Square && !closed {
        let (back, on) = (heading(&points, 0), heading(&points, last - 1));
        points[0] -= back * (stroke.width * factor(0, 0.0, 0.0) / 2.0);
        points[last] += on * (stroke.width * factor(last - 1, 1.0, 1.0) / 2.0);
    }

    let (varies, has_profile) = (varies(stroke, given), stroke.profile.is_some());
    let widest = stroke.width * factors.iter().copied().reduce(f32::max).unwrap_or(1.0);
    let overlaps = stroke.shows_through() && overlaps(&points, closed, widest);
    let total = if varies || has_profile || overlaps { length(&points) } else { 0.0 };
    let width = |t: f32| tapered_width(stroke, t);
    let round = stroke.cap == Cap::Round && !closed;
    let mut before = closed.then(|| heading(&points, last - 1));
    // Without a bend to fill, two flat ends stay as they are.
    let mut after = after.filter(|after| !closed && after.0.dot(heading(&points, 0)) > CORNER);
    before = before.or(after.map(|after| after.0));
    let (mut done, mut previous) = (0.0, 0.0);
    for i in 0..last {
        let length = points[i].distance(points[i + 1]);
        let way = (points[i + 1] - points[i]) * (1.0 / length);
        let start = done;
        let neighbour = std::mem::replace(&mut previous, start) - widest;
        done += length;
        let overlap = |along: f32| Overlap {
            start: start + along,
            reach: OVERLAP_WIDTHS * widest.max(1.0),
            neighbour,
            round: if closed { total } else { f32::INFINITY },
            first: if closed && i + 1 == last { points[0].distance(points[1]) } else { f32::MIN },
        };
        let mut draw = |ends, along, widths, color: Color, is_last| {
            let start = match before.replace(way) {
                _ if let Some((before, earlier)) = after.take() => {
                    Start::following(before, earlier, color)
                }
                Some(before) if before.dot(way) > CORNER => Start::After(before),
                None if !round => Start::Flat,
                _ => Start::Round,
            };
            let color = color.with_alpha(color.alpha * stroke.opacity);
            let (round_end, blend) = (round && is_last && i + 1 == last, stroke.blend);
            let segment = PathSegment { ends, widths, start, round_end, color, blend };
            visit(segment, overlaps.then(|| overlap(along)));
        };
        if !(varies || has_profile) {
            draw([points[i], points[i + 1]], 0.0, [stroke.width; 2], stroke.paint.at(0.0), true);
            continue;
        }
        // A long side is cut up, so that its width and colour can follow their curves.
        let for_length = if varies { (PARTS * length / total).min(length) } else { 0.0 };
        let own_colors = Some(side(i)).filter(|_| colors.len() == given);
        let for_color =
            own_colors.map_or(0.0, |[a, b]| shades(colors[a], colors[b]).min(length * zoom));
        let parts = for_length.max(for_color).ceil().max(1.0) as u32;
        for part in 0..parts {
            // Arrays' `map` is not always inlined, and would take a tenth of the time of such a path.
            let shares = [part as f32 / parts as f32, (part + 1) as f32 / parts as f32];
            let (from, to) =
                ((start + shares[0] * length) / total, (start + shares[1] * length) / total);
            let (here, next) = (points[i], points[i + 1]);
            let ends = [here.lerp(next, shares[0]), here.lerp(next, shares[1])];
            let widths =
                [width(from) * factor(i, shares[0], from), width(to) * factor(i, shares[1], to)];
            let (share, t) = ((shares[0] + shares[1]) / 2.0, (from + to) / 2.0);
            let color = match between(colors, given, side(i), share, t) {
                None => stroke.paint.at(t),
                Some(([a, b], t)) if shades(a, b) > 8.0 => a.mix(b, t),
                // Colours this close blend alike in any space, and Oklab is slow to get to.
                Some(([a, b], t)) => {
                    let [a, b] = [a, b].map(<[f32; 4]>::from);
                    Color::from([0, 1, 2, 3].map(|i| lerp(a[i], b[i], t)))
                }
            };
            draw(ends, shares[0] * length, widths, color, part + 1 == parts);
        }
    }
}

pub(super) fn polygon_outline(points: &[Point]) -> BezPath {
    let Some((first, rest)) = points.split_first() else { return BezPath::new() };
    let sides = rest.iter().map(|&point| PathEl::LineTo(widen(point)));
    let elements = [PathEl::MoveTo(widen(*first))].into_iter().chain(sides);
    BezPath::from_vec(elements.chain([PathEl::ClosePath]).collect())
}

/// A closed polygon that strays from the circle by less than a hundredth of a unit, once it is
/// enlarged by `zoom`.
pub(super) fn circle_points(center: Point, radius: f32, zoom: f32) -> Vec<Point> {
    let sides = (23.0 * (radius * zoom).max(0.0).sqrt()).clamp(12.0, 4096.0) as u32;
    (0..=sides).map(|i| center + Point::from_turns(i as f32 / sides as f32) * radius).collect()
}
