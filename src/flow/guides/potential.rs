//! How an ideal fluid flows round a shape: Laplace's equation, with nothing passing through the outline.
//!
//! It is solved for a level stream and for an upright one, which make up any other. The grid is even over the
//! shape, and its cells then grow outward, so that its border is too far away to matter. A cell that the
//! outline cuts lets through the share that is open, as in Batty, Bertails and Bridson, "A Fast Variational
//! Framework for Accurate Solid-Fluid Coupling" (2007).

use super::outline_distance::OutlineDistance;
use super::poisson::Poisson;
use crate::math::Point;

/// The even cells over the shape's box.
const EVEN_CELLS: f32 = 8000.0;
/// How many cells lie beyond those on each side, and how much each is larger than the one before.
const OUTER_CELLS: usize = 26;
const GROWTH: f32 = 1.2;
/// A link with less than this share open is closed.
const LEAST_OPEN: f32 = 0.02;

/// What a level stream and an upright one, each of speed 1, become at some place.
pub(super) type Streams = [Point; 2];

pub(super) struct PotentialFlow {
    /// Where the columns and the rows of nodes lie.
    pub lines: [Vec<f32>; 2],
    /// The side of an even cell.
    pub cell: f32,
    /// Row by row. Just inside the outline they go on as they are outside.
    pub streams: Vec<Streams>,
}

impl PotentialFlow {
    pub fn round(outline: &OutlineDistance) -> Self {
        let OutlineDistance { corner, size, .. } = *outline;
        let cell = (size.x * size.y / EVEN_CELLS).sqrt();
        let lines =
            [(corner.x, size.x), (corner.y, size.y)].map(|(from, side)| axis(from, side, cell));
        let links = Links::new(&lines, outline);
        let conductances = |axis: usize| links.conductances(axis);
        let poisson = Poisson::new(lines[0].len(), conductances(0), conductances(1));
        let stream = |axis: usize| links.velocities(axis, &poisson.solve(&links.sources(axis)));
        let (level, upright) = rayon::join(|| stream(0), || stream(1));
        Self { streams: level.into_iter().zip(upright).map(Into::into).collect(), lines, cell }
    }
}

fn axis(from: f32, side: f32, cell: f32) -> Vec<f32> {
    let even = (side / cell).ceil() as usize;
    let (start, mut width) = (from + (side - even as f32 * cell) / 2.0, cell);
    let grow = |far: &f32| {
        width *= GROWTH;
        Some(far + width)
    };
    let outer: Vec<_> = std::iter::successors(Some(0.0), grow).skip(1).take(OUTER_CELLS).collect();
    let (before, after) = (outer.iter().rev().map(|far| -far), outer.iter());
    let after = after.map(|far| even as f32 * cell + far);
    before.chain((0..=even).map(|i| i as f32 * cell)).chain(after).map(|at| start + at).collect()
}

/// From a node to the next along an axis.
#[derive(Clone, Copy, Default)]
struct Link {
    length: f64,
    /// The open part of the face that it passes through, in canvas units.
    opening: f64,
}

struct Links {
    /// How far it is in the lists from a node to the next along each axis.
    strides: [usize; 2],
    along: [Vec<Link>; 2],
}

impl Links {
    fn new(lines: &[Vec<f32>; 2], outline: &OutlineDistance) -> Self {
        let (columns, rows) = (lines[0].len(), lines[1].len());
        let link = |axis: usize, node: usize| {
            let place = [node % columns, node / columns];
            let (own, across, at) =
                (&lines[axis][place[axis]..], &lines[1 - axis], place[1 - axis]);
            let &[from, to] = own.first_chunk()?;
            let ends = [at.checked_sub(1)?, at + 1]
                .map(|other| Some((across.get(other)? + across[at]) / 2.0));
            let ends = [ends[0]?, ends[1]?];
            let [first, second] = ends.map(|end| {
                let mut point = [end; 2];
                point[axis] = (from + to) / 2.0;
                outline.at(point.into()).unwrap_or(f32::MAX / 4.0)
            });
            let open = (first.max(0.0) + second.max(0.0)) / (first.abs() + second.abs());
            let opening = if open >= LEAST_OPEN { open * (ends[1] - ends[0]) } else { 0.0 };
            (to > from).then(|| Link { length: (to - from).into(), opening: opening.into() })
        };
        let along =
            |axis| (0..columns * rows).map(|node| link(axis, node).unwrap_or_default()).collect();
        Self { strides: [1, columns], along: [along(0), along(1)] }
    }

    fn conductances(&self, axis: usize) -> Vec<f64> {
        let conductance =
            |link: &Link| if link.opening > 0.0 { link.opening / link.length } else { 0.0 };
        self.along[axis].iter().map(conductance).collect()
    }

    /// The link along an axis that ends at a node, and the one that starts there.
    fn at(&self, axis: usize, node: usize) -> [Link; 2] {
        let before = node.checked_sub(self.strides[axis]).map(|before| self.along[axis][before]);
        [before.unwrap_or_default(), self.along[axis][node]]
    }

    /// What an undisturbed stream along an axis would take from each node, beyond what it brings.
    fn sources(&self, axis: usize) -> Vec<f64> {
        let source = |[before, after]: [Link; 2]| after.opening - before.opening;
        (0..self.along[0].len()).map(|node| source(self.at(axis, node))).collect()
    }

    /// The velocity of the stream along an axis at each node, from the potential that the shape adds to it.
    fn velocities(&self, stream: usize, potential: &[f64]) -> Vec<Point> {
        let [xs, ys] = [0, 1].map(|axis| {
            let part = |node: usize| {
                let (mut sum, mut weight) = (0.0, 0.0);
                let starts = [node.wrapping_sub(self.strides[axis]), node];
                for (link, start) in
                    self.at(axis, node).into_iter().zip(starts).filter(|own| own.0.opening > 0.0)
                {
                    let slope =
                        (potential[start + self.strides[axis]] - potential[start]) / link.length;
                    // The shorter link says more of the slope at the node.
                    let own = link.opening / link.length;
                    (sum, weight) = (sum + own * slope, weight + own);
                }
                (weight > 0.0).then(|| (sum / weight) as f32 + f32::from(axis == stream))
            };
            self.extended((0..potential.len()).map(part).collect())
        });
        xs.into_iter().zip(ys).map(|(x, y)| Point::new(x, y)).collect()
    }

    /// Gives the nodes that have no value the mean of their neighbours', a few cells deep, and the rest 0.
    fn extended(&self, mut values: Vec<Option<f32>>) -> Vec<f32> {
        for _ in 0..6 {
            let mean = |node: usize| {
                let around =
                    self.strides.into_iter().flat_map(|by| [node + by, node.wrapping_sub(by)]);
                let known = around.filter_map(|other| *values.get(other)?);
                let (sum, count) =
                    known.fold((0.0, 0.0), |(sum, count), own| (sum + own, count + 1.0));
                (count > 0.0).then(|| sum / count)
            };
            values = (0..values.len()).map(|node| values[node].or_else(|| mean(node))).collect();
        }
        values.into_iter().map(Option::unwrap_or_default).collect()
    }
}
