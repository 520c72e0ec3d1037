//! The outline of a line whose width varies, to be filled by the non-zero rule.

use std::f32::consts::PI;
use std::ops::Range;

use crate::canvas::path::{PathSegment, Start};
use crate::math::Point;

/// How far the outline may stray from a round join, in canvas units.
const TOLERANCE: f32 = 0.01;

pub(super) struct StrokeOutline<'a> {
    segments: &'a [PathSegment],
    /// The left edge and the right.
    edges: [Edge; 2],
}

#[derive(Default)]
struct Edge {
    points: Vec<Point>,
    /// For each end of a segment, the position of the last point beside it.
    ends: Vec<usize>,
}

fn heading(segment: &PathSegment) -> Point {
    (segment.ends[1] - segment.ends[0]).normalize()
}

fn left_of(heading: Point) -> Point {
    Point::new(-heading.y, heading.x)
}

/// The points of an arc, with both its ends. A positive angle turns a heading toward its left.
fn arc(center: Point, from: Point, radians: f32) -> impl Iterator<Item = Point> {
    let widest = (8.0 * TOLERANCE / from.length().max(TOLERANCE)).sqrt().min(PI / 4.0);
    let steps = (radians.abs() / widest).ceil().clamp(1.0, 1024.0);
    (0..=steps as u32).map(move |step| {
        let (sine, cosine) = libm::sincosf(radians * step as f32 / steps);
        center + from * cosine + left_of(from) * sine
    })
}

impl Edge {
    /// Goes past the point where a segment meets the next. `aside` is half the width, and negative on the right.
    fn join(&mut self, [before, after]: [&PathSegment; 2], aside: f32) {
        let (at, [from, to]) = (after.ends[0], [before, after].map(heading));
        let (sine, cosine) = (left_of(from).dot(to), from.dot(to));
        let shorter = before.ends[0].distance(at).min(after.ends[1].distance(at));
        // How far a mitre would lie along either segment.
        let reach = (aside * sine).abs() / (1.0 + cosine).max(1e-6);
        let is_inside = aside * sine > 0.0;
        let has_mitre = cosine > 0.0
            && if is_inside {
                reach < shorter / 2.0
            } else {
                reach * reach <= 2.0 * TOLERANCE * aside.abs()
            };
        if has_mitre {
            self.points.push(at + left_of(from + to) * (aside / (1.0 + cosine)));
        } else if is_inside {
            // By way of the middle, the edge cannot wind backward and leave a hole.
            self.points.extend([at + left_of(from) * aside, at, at + left_of(to) * aside]);
        } else {
            let turn = libm::atan2f(sine, cosine).abs().copysign(-aside);
            self.points.extend(arc(at, left_of(from) * aside, turn));
        }
        self.ends.push(self.points.len() - 1);
    }
}

impl<'a> StrokeOutline<'a> {
    /// There must be at least one segment, and each must start where the one before it ends.
    pub fn new(segments: &'a [PathSegment]) -> Self {
        let edge = |side: f32| {
            let beside = |own: &PathSegment, end: usize| {
                own.ends[end] + left_of(heading(own)) * (side * own.widths[end].abs())
            };
            let mut edge = Edge { points: vec![beside(&segments[0], 0)], ends: vec![0] };
            for [before, after] in segments.array_windows() {
                edge.join([before, after], side * after.widths[0].abs());
            }
            edge.ends.push(edge.points.len());
            edge.points.push(beside(&segments[segments.len() - 1], 1));
            edge
        };
        Self { segments, edges: [0.5, -0.5].map(edge) }
    }

    /// The polygon round some of the segments. It meets that of the next ones exactly.
    pub fn part(&self, part: Range<usize>) -> Vec<Point> {
        let [left, right] = self
            .edges
            .each_ref()
            .map(|edge| &edge.points[edge.ends[part.start]..=edge.ends[part.end]]);
        let (first, last) = (&self.segments[0], &self.segments[self.segments.len() - 1]);
        let cap = |center: Point, from: Point| arc(center, from - center, -PI).skip(1);
        let mut points = left.to_vec();
        if part.end == self.segments.len() && last.round_end {
            points.extend(cap(last.ends[1], left[left.len() - 1]));
        }
        points.extend(right.iter().rev());
        // The start of a closed line is a join.
        if part.start == 0 && !matches!(first.start, Start::Flat) {
            points.extend(cap(first.ends[0], right[0]));
        }
        points.dedup();
        points
    }
}
