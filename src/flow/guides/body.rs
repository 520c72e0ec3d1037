//! All that is worked out from an obstacle's shape. That takes some hundredths of a second, so the latest
//! are kept, for every layer and thread, and through the edits that leave the shape alone.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, PoisonError};

use super::guide::Solid;
use super::outline_distance::OutlineDistance;
use super::potential::{PotentialFlow, Streams};
use crate::math::{Point, lerp, smoothstep};

/// How many are kept. Each takes about a megabyte.
const KEPT: usize = 64;
/// The most that the flow speeds up. Round a circle it doubles, and at a sharp corner it would have no limit.
const MAX_SPEED: f32 = 2.5;
/// The points of the outline from which far places are measured.
const OUTLINE_POINTS: usize = 256;

pub(super) struct Body {
    solid: Solid,
    pub outline: OutlineDistance,
    flow: PotentialFlow,
    /// The distance at each node of the flow's grid, which reaches much further than the outline's.
    distances: Vec<f32>,
}

/// A place between two columns of a body's nodes, or between two rows.
#[derive(Clone, Copy)]
pub(super) struct Between {
    at: f32,
    first: usize,
    share: f32,
    /// How far beyond the last it lies.
    beyond: f32,
}

impl Body {
    pub fn of(solid: &Solid) -> Arc<Self> {
        static LATEST: Mutex<VecDeque<Arc<Body>>> = Mutex::new(VecDeque::new());
        let latest = || LATEST.lock().unwrap_or_else(PoisonError::into_inner);
        let is_it = |known: &Arc<Self>| known.solid == *solid;
        // The lock is not held while one is worked out: this thread may take on other work then.
        let known = latest().iter().find(|known| is_it(known)).cloned();
        let body = known.unwrap_or_else(|| Self::new(solid).into());
        let mut latest = latest();
        latest.retain(|known| !is_it(known));
        latest.push_front(body.clone());
        latest.truncate(KEPT);
        body
    }

    fn new(solid @ Solid { shape, margin, .. }: &Solid) -> Self {
        let outline = OutlineDistance::new(solid);
        let (flow, points) = (PotentialFlow::round(&outline), shape.points_along(OUTLINE_POINTS));
        let distance = |node: Point| {
            let squares = points.iter().map(|&point| (point - node).dot(point - node));
            outline.at(node).unwrap_or_else(|| squares.fold(f32::MAX, f32::min).sqrt() - margin)
        };
        let [xs, ys] = &flow.lines;
        let nodes = ys.iter().flat_map(|&y| xs.iter().map(move |&x| Point::new(x, y)));
        let distances = nodes.map(distance).collect();
        Self { solid: solid.clone(), outline, flow, distances }
    }

    /// Where a coordinate lies along an axis.
    pub fn locate(&self, axis: usize, at: f32) -> Between {
        let line = &self.flow.lines[axis];
        let first = line.partition_point(|&node| node <= at).clamp(1, line.len() - 1) - 1;
        let held = at.clamp(line[first], line[first + 1]);
        let share = (held - line[first]) / (line[first + 1] - line[first]).max(f32::MIN_POSITIVE);
        Between { at, first, share, beyond: at - held }
    }

    fn corners<T: Copy>(&self, values: &[T], [x, y]: [Between; 2]) -> [T; 4] {
        let (columns, first) =
            (self.flow.lines[0].len(), y.first * self.flow.lines[0].len() + x.first);
        [0, 1, columns, columns + 1].map(|corner| values[first + corner])
    }

    /// In canvas units, and negative inside.
    pub fn distance(&self, place @ [x, y]: [Between; 2]) -> f32 {
        self.outline.at(Point::new(x.at, y.at)).unwrap_or_else(|| {
            let [a, b, c, d] = self.corners(&self.distances, place);
            lerp(lerp(a, b, x.share), lerp(c, d, x.share), y.share)
                + Point::new(x.beyond, y.beyond).length()
        })
    }

    /// The streams at a place that lies this far from the outline.
    pub fn streams(&self, place @ [x, y]: [Between; 2], distance: f32) -> Streams {
        let [a, b, c, d] = self.corners(&self.flow.streams, place);
        let mut streams =
            [0, 1].map(|i| a[i].lerp(b[i], x.share).lerp(c[i].lerp(d[i], x.share), y.share));
        // The solution's cells are too coarse to follow the outline exactly.
        let nearness = smoothstep(1.0 - distance / self.flow.cell);
        if nearness > 0.0 {
            let normal =
                self.outline.normal(Point::new(x.at, y.at), self.flow.cell / 2.0).limit(1.0);
            streams = streams.map(|stream| stream - normal * (nearness * stream.dot(normal)));
        }
        let fastest = streams[0].length().max(streams[1].length());
        streams.map(|stream| stream * (MAX_SPEED / fastest.max(MAX_SPEED)))
    }
}
