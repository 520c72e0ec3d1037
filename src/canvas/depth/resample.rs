//! Gives a projected line the points that the rasteriser needs: more where its depth or its blur
//! changes quickly, and fewer where it is too blurred for its bends to show.

use super::frustum::Frustum;
use super::vertex::{ProjectedVertex, StyledVertex};

/// A segment is halved at most this many times over.
const MAX_HALVINGS: u32 = 8;
/// The most that the depth may change along a segment, as a share.
const DEPTH_STEP: f32 = 0.04;
/// How far a blurred line may stray, as a share of its blur.
const TOLERANCE: f32 = 0.03;
/// Points closer than this are one, in canvas units.
const MIN_LENGTH: f32 = 2e-3;

/// Whether a segment changes too much to be sorted, fogged and blurred as one.
fn is_too_long(from: &ProjectedVertex, to: &ProjectedVertex) -> bool {
    let blur_change = (to.blur - from.blur).abs();
    (to.nearness - from.nearness).abs() > DEPTH_STEP * from.nearness.min(to.nearness)
        || blur_change > 0.25 + 0.15 * (from.blur.abs().min(to.blur.abs()) + from.radius)
            && blur_change > 0.05 * from.point.distance(to.point)
}

/// Projects a line that is all inside the frustum.
pub(super) fn project(line: &[StyledVertex], frustum: &Frustum, out: &mut Vec<ProjectedVertex>) {
    let Some(first) = line.first() else { return };
    let mut points = Vec::with_capacity(line.len());
    points.push(first.project(frustum));
    for &[from, to] in line.array_windows() {
        extend(&mut points, [from, to], frustum, MAX_HALVINGS);
    }
    out.push(points[0]);
    simplify(&points, out);
}

/// Adds the points after the start of a segment.
fn extend(
    points: &mut Vec<ProjectedVertex>,
    ends: [StyledVertex; 2],
    frustum: &Frustum,
    halvings: u32,
) {
    let (start, end) = (points[points.len() - 1], ends[1].project(frustum));
    if halvings > 0 && is_too_long(&start, &end) {
        // The middle on the canvas, which is nearer than the middle in space.
        let middle =
            ends[0].lerp(ends[1], end.nearness / (start.nearness + end.nearness).max(1e-30));
        extend(points, [ends[0], middle], frustum, halvings - 1);
        extend(points, [middle, ends[1]], frustum, halvings - 1);
    } else if start.point.distance(end.point) >= MIN_LENGTH {
        points.push(end);
    }
}

/// Adds those of the points after the first that make a difference. It halves the list, and does not
/// look for the farthest point, so that a small move of the camera changes few of its choices.
fn simplify(points: &[ProjectedVertex], out: &mut Vec<ProjectedVertex>) {
    match points {
        [] | [_] => {}
        [.., last] if points.len() == 2 || is_straight(points) => out.push(*last),
        _ => {
            simplify(&points[..=points.len() / 2], out);
            simplify(&points[points.len() / 2..], out);
        }
    }
}

/// Whether one segment from the first of these points to the last would look the same.
fn is_straight(points: &[ProjectedVertex]) -> bool {
    let [first, inner @ .., last] = points else { return true };
    let chord = last.point - first.point;
    let fits = |own: &ProjectedVertex| {
        let even = first.lerp(last, (own.point - first.point).dot(chord) / chord.dot(chord));
        let slack = TOLERANCE * own.blur.abs();
        let is_close = |a: f32, b: f32| (a - b).abs() <= TOLERANCE * a.max(0.01);
        own.point.distance(even.point) < slack
            && (own.blur - even.blur).abs() < slack
            && (own.radius - even.radius).abs() < slack
            && is_close(own.radius, even.radius)
            && is_close(own.opacity, even.opacity)
            && (0..4).all(|i| is_close(own.color[i], even.color[i]))
    };
    // A line that doubles back gives more light than its chord would.
    let length = || points.windows(2).map(|two| two[0].point.distance(two[1].point)).sum::<f32>();
    chord.length() >= MIN_LENGTH
        && !is_too_long(first, last)
        && inner.iter().all(fits)
        && length() < (1.0 + TOLERANCE) * chord.length()
}
