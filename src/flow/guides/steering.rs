//! Applying guides to a field's vectors, and keeping particles out of their obstacles.

use std::fmt;
use std::sync::{Arc, OnceLock};

use fearless_simd::f32x8;

use super::bake::{Baked, Node, UNIT, bake};
use super::guide::Guide;
use crate::flow::barrier::{Barrier, Region};
use crate::flow::field::BATCH;
use crate::math::simd::*;
use crate::math::{Point, Wrap};

/// The guides of one layer at one step. Nothing is worked out until a sketch asks for them.
pub(crate) struct Guides {
    list: Vec<Guide>,
    canvas: Point,
    wrap: Wrap,
    steering: OnceLock<Arc<Steering>>,
}

impl Guides {
    pub fn new(list: Vec<Guide>, canvas: Point, wrap: Wrap) -> Self {
        Self { list, canvas, wrap, steering: OnceLock::new() }
    }

    pub(super) fn steering(&self) -> Arc<Steering> {
        // No thread waits for another here, since the one that is waited for may have taken on the waiter's work.
        self.steering.get().cloned().unwrap_or_else(|| {
            let new = Steering::new(bake(&self.list, self.canvas, self.wrap), self.wrap);
            self.steering.get_or_init(|| new.into()).clone()
        })
    }
}

impl PartialEq for Guides {
    fn eq(&self, other: &Self) -> bool {
        (&self.list, self.canvas, self.wrap) == (&other.list, other.canvas, other.wrap)
    }
}

impl fmt::Debug for Guides {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(&self.list).finish()
    }
}

pub(super) struct Steering {
    baked: Baked,
    wrap: Wrap,
    /// Cells to a canvas unit, and the most that a coordinate in cells may be.
    density: Point,
    limit: Point,
    /// For the cell that each node starts: whether an obstacle may reach into it.
    is_near: Vec<bool>,
}

/// The cells of some points, and where in those they lie.
struct Cells {
    /// Each is the cell's first node, plus [`ROUNDER`].
    nodes: [f32; BATCH],
    across: [f32; BATCH],
    down: [f32; BATCH],
}

impl Cells {
    #[inline(always)]
    fn node(&self, i: usize) -> usize {
        (self.nodes[i].to_bits() - ROUNDER.to_bits()) as usize
    }
}

impl Steering {
    fn new(baked: Baked, wrap: Wrap) -> Self {
        let Baked { cell, columns, ref nodes, ref distances, .. } = baked;
        let last = Point::new(columns as f32 - 1.0, (nodes.len() / columns) as f32 - 1.0);
        // Every point of a cell is within half of its diagonal from some corner.
        let is_close =
            |node: usize| distances.get(node).is_some_and(|&far| far < 0.6 * cell.length());
        let is_near =
            |node: usize| [0, 1, columns, columns + 1].iter().any(|by| is_close(node + by));
        let is_near = (0..nodes.len()).map(is_near).collect();
        let density = Point::new(1.0 / cell.x, 1.0 / cell.y);
        Self { baked, wrap, density, limit: last - Point::new(1e-3, 1e-3), is_near }
    }

    /// Fetches the grid into the cache in order. A large picture pushes it out between steps, and particles
    /// would then wait for each part of it.
    pub fn prefetch(&self) {
        prefetch(&self.baked.nodes, size_of_val(&self.baked.nodes[..]) / 64);
        prefetch(&self.is_near, self.is_near.len() / 64);
    }

    pub fn barrier(self: &Arc<Self>) -> Option<Barrier> {
        (!self.baked.bodies.is_empty()).then(|| Barrier(self.clone()))
    }

    /// A point's cell's first node, and the shares of the way across and down it. Off the canvas, all is as at its edge.
    #[inline]
    fn cell(&self, point: Point) -> (usize, f32, f32) {
        let point = self.wrap.point(point);
        let split = |at: f32, limit: f32| {
            let held = if at > 0.0 { at.min(limit) } else { 0.0 };
            let whole = held - 0.5 + ROUNDER - ROUNDER;
            (whole as usize, held - whole)
        };
        let (x, across) = split(point.x * self.density.x, self.limit.x);
        let (y, down) = split(point.y * self.density.y, self.limit.y);
        (y * self.baked.columns + x, across, down)
    }

    /// The same for up to [`BATCH`] points.
    #[inline(always)]
    fn cells<S: Simd>(&self, simd: S, xs: &[f32], ys: &[f32]) -> Cells {
        let mut cells = Cells { nodes: [ROUNDER; BATCH], across: [0.0; BATCH], down: [0.0; BATCH] };
        let (Cells { nodes, across, down }, count) = (&mut cells, xs.len());
        if self.wrap.tile().is_some() {
            for i in 0..count {
                let node;
                (node, across[i], down[i]) = self.cell(Point::new(xs[i], ys[i]));
                nodes[i] += node as f32;
            }
            return cells;
        }
        let (density, limit, columns) = (self.density, self.limit, self.baked.columns as f32);
        sweep(
            simd,
            [xs, ys],
            [&mut nodes[..count], &mut across[..count], &mut down[..count]],
            #[inline(always)]
            |[x, y], _| {
                let [x, across] = split(simd, x * density.x, limit.x);
                let [y, down] = split(simd, y * density.y, limit.y);
                [y * columns + x + ROUNDER, across, down]
            },
        );
        cells
    }

    /// A number that each node has, at a place in a cell.
    #[inline]
    fn between(
        &self,
        (node, across, down): (usize, f32, f32),
        number: impl Fn(usize) -> f32,
    ) -> f32 {
        let row = |node: usize| number(node) + (number(node + 1) - number(node)) * across;
        let (above, below) = (row(node), row(node + self.baked.columns));
        above + (below - above) * down
    }

    /// What becomes of a field's vector at a point.
    pub fn steer(&self, point: Point, vector: Point, is_two_way: bool) -> Point {
        let cell = self.cell(point);
        let node =
            std::array::from_fn(|i| self.between(cell, |node| self.baked.nodes[node].0[i].into()));
        let [kept, own] = parts(&node, vector);
        // A two-way field goes whichever way the guides do, and so never cancels them.
        if is_two_way && kept.dot(own) < 0.0 { own - kept } else { own + kept }
    }

    /// The same for up to [`BATCH`] vectors of a field that is not two-way.
    pub fn steer_all(&self, xs: &[f32], ys: &[f32], dx: &mut [f32], dy: &mut [f32]) {
        vectorized!(simd => self.steer_lanes(simd, xs, ys, dx, dy));
    }

    #[inline(always)]
    fn steer_lanes<S: Simd>(
        &self,
        simd: S,
        xs: &[f32],
        ys: &[f32],
        dx: &mut [f32],
        dy: &mut [f32],
    ) {
        let cells = self.cells(simd, xs, ys);
        let (upper, lower) = (&self.baked.nodes[..], &self.baked.nodes[self.baked.columns..]);
        // The short loop that waits for memory is apart from the rest, so that many points wait together.
        let mut nodes = [[0.0; 8]; BATCH];
        for (i, node) in nodes.iter_mut().enumerate().take(xs.len()) {
            let pair = cells.node(i)..cells.node(i) + 2;
            let (below, above) = (&lower[pair.clone()], &upper[pair]);
            let (a, b) = (widened(simd, &above[0]), widened(simd, &above[1]));
            let (c, d) = (widened(simd, &below[0]), widened(simd, &below[1]));
            let (above, below) = (a + (b - a) * cells.across[i], c + (d - c) * cells.across[i]);
            (above + (below - above) * cells.down[i]).store_array(node);
        }
        for ((dx, dy), node) in dx.iter_mut().zip(dy).zip(&nodes) {
            let [kept, own] = parts(node, Point::new(*dx, *dy));
            [*dx, *dy] = (own + kept).into();
        }
    }

    fn exact_distance(&self, point: Point) -> Option<f32> {
        let point = self.wrap.point(point);
        let each =
            self.baked.bodies.iter().filter_map(|(body, shift)| body.outline.at(point - *shift));
        each.reduce(f32::min)
    }
}

/// What a node keeps of a vector, and what it adds.
#[inline(always)]
fn parts(node: &[f32; 8], vector: Point) -> [Point; 2] {
    let kept = Point::new(node[0], node[1]) * vector.x + Point::new(node[2], node[3]) * vector.y;
    [kept * UNIT, Point::new(node[4], node[5]) * UNIT]
}

#[inline(always)]
fn widened<S: Simd>(simd: S, node: &Node) -> f32x8<S> {
    let mut numbers = [0.0; 8];
    for (number, whole) in numbers.iter_mut().zip(node.0) {
        *number = whole.into();
    }
    f32x8::from_slice(simd, &numbers)
}

#[inline(always)]
fn split<S: Simd>(simd: S, at: Floats<S>, limit: f32) -> [Floats<S>; 2] {
    let [zero, limit] = [Floats::<S>::splat(simd, 0.0), Floats::<S>::splat(simd, limit)];
    let held = at.simd_gt(zero).select(at.simd_lt(limit).select(at, limit), zero);
    let whole = held - 0.5 + ROUNDER - ROUNDER;
    [whole, held - whole]
}

impl Region for Steering {
    fn distance(&self, point: Point) -> f32 {
        let rough = self.between(self.cell(point), |node| self.baked.distances[node]);
        match rough < 2.0 * self.baked.cell.length() {
            true => self.exact_distance(point).unwrap_or(rough.max(0.0)),
            false => rough,
        }
    }

    fn contains(&self, point: Point) -> bool {
        self.is_near[self.cell(point).0] && self.exact_distance(point).is_some_and(|far| far < 0.0)
    }

    fn each_inside(&self, xs: &[f32], ys: &[f32], found: &mut dyn FnMut(usize)) {
        for (first, (xs, ys)) in (0..).step_by(BATCH).zip(xs.chunks(BATCH).zip(ys.chunks(BATCH))) {
            let cells = vectorized!(simd => self.cells(simd, xs, ys));
            for i in (0..xs.len()).filter(|&i| self.is_near[cells.node(i)]) {
                if self.contains(Point::new(xs[i], ys[i])) {
                    found(first + i);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::flow::guides::guide::{Form, Solid};
    use crate::math::{Random, Shape};

    #[test]
    fn many_points_get_the_bits_that_each_gets_alone() {
        let (canvas, mut random) = (Point::new(300.0, 200.0), Random::new(3, 0));
        let guide = |form| Guide { form, reach: 70.0, strength: 1.0 };
        let list = vec![
            guide(Form::Curve((0..4).map(|_| random.point(canvas)).collect())),
            guide(Form::Vortex(Point::new(280.0, 30.0))),
            guide(Form::Obstacle(Solid {
                shape: Shape::circle([20.0, 100.0], 50.0),
                margin: 0.0,
                gap: 0.0,
            })),
        ];
        let mut points: Vec<_> =
            (0..500).map(|_| random.point(canvas * 1.2) - canvas * 0.1).collect();
        points.extend([Point::ZERO, canvas, Point::new(f32::NAN, f32::INFINITY)]);
        let (xs, ys): (Vec<_>, Vec<_>) = points.iter().map(|point| (point.x, point.y)).unzip();
        for is_tile in [false, true] {
            let steering = Guides::new(list.clone(), canvas, Wrap::new(canvas, is_tile)).steering();
            let (mut dx, mut dy, mut inside) =
                (vec![0.6; xs.len()], vec![-0.8; xs.len()], Vec::new());
            steering.steer_all(&xs, &ys, &mut dx, &mut dy);
            steering.each_inside(&xs, &ys, &mut |i| inside.push(i));
            assert!(inside.len() > 20);
            for (i, &point) in points.iter().enumerate() {
                assert_eq!(
                    steering.steer(point, Point::new(0.6, -0.8), false),
                    Point::new(dx[i], dy[i])
                );
                assert_eq!(steering.distance(point) < 0.0, inside.contains(&i), "{point:?}");
            }
        }
    }
}
