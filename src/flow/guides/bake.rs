//! What all the guides do to a field, at each node of a grid over the canvas.
//!
//! Curves replace a share of the field, vortices and attractors then replace a share of that, and the result
//! flows round the obstacles. Within each of those three, the order of the guides does not matter.

use std::sync::Arc;

use super::body::{Between, Body};
use super::guide::{Form, Guide};
use super::potential::Streams;
use crate::math::simd::ROUNDER;
use crate::math::{Point, Shape, Wrap};
use crate::parallel::InParallel;

/// The cells along the longer side of the canvas: as a rule, and for the guides of the shortest reach.
const CELLS: [f32; 2] = [192.0, 768.0];
/// The most straight parts of a curve.
const CURVE_PARTS: f32 = 400.0;
/// The share of its reach within which a vortex or an attractor slows down, to rest at its middle.
const CORE: f32 = 0.15;

/// A vector `v` becomes `v.x * [0, 1] + v.y * [2, 3] + [4, 5]`, and the last two numbers fill a SIMD vector.
/// They are whole numbers of [`UNIT`], since particles ask at random and the cache decides their speed.
#[derive(Clone, Copy)]
#[repr(align(16))]
pub(super) struct Node(pub [i16; 8]);

pub(super) const UNIT: f32 = 1.0 / 2048.0;
/// The distance where there is no obstacle.
const FAR: f32 = 1e9;

pub(super) struct Baked {
    /// The last column and the last row lie on the edges of the canvas, so a tile's sides agree.
    pub cell: Point,
    pub columns: usize,
    pub nodes: Vec<Node>,
    /// From each node to the nearest obstacle.
    pub distances: Vec<f32>,
    /// Each obstacle, with how far it is moved. On a tile there is one for each copy.
    pub bodies: Vec<(Arc<Body>, Point)>,
}

/// The guides, ready to be asked about a row.
#[derive(Default)]
struct Placed<'a> {
    curves: Vec<(&'a Guide, Vec<Point>)>,
    points: Vec<(&'a Guide, Point)>,
    obstacles: Vec<PlacedBody<'a>>,
}

struct PlacedBody<'a> {
    guide: &'a Guide,
    body: Arc<Body>,
    shift: Point,
    columns: Vec<Between>,
}

/// The mean of some guides' vectors at a node, and how much of the field they leave.
#[derive(Clone, Copy)]
struct Blend {
    sum: Point,
    weight: f32,
    left: f32,
}

impl Blend {
    const NONE: Self = Self { sum: Point::ZERO, weight: 0.0, left: 1.0 };

    fn add(&mut self, guide: &Guide, distance: f32, direction: Point) {
        let (share, speed) = guide.weight_and_speed(distance);
        // So a curve holds its own course where it passes through the fringe of another.
        let weight = share / (1.05 - share);
        self.sum += direction * (speed * weight);
        (self.weight, self.left) = (self.weight + weight, self.left * (1.0 - share));
    }

    fn over(self, under: Point) -> Point {
        under * self.left + self.sum * ((1.0 - self.left) / self.weight.max(1e-20))
    }
}

pub(super) fn bake(guides: &[Guide], canvas: Point, wrap: Wrap) -> Baked {
    let longer = canvas.x.max(canvas.y);
    let shortest = guides.iter().map(|guide| guide.reach).fold(f32::MAX, f32::min);
    let side = (shortest / 10.0).clamp(longer / CELLS[1], longer / CELLS[0]);
    let cells = Point::new((canvas.x / side).ceil(), (canvas.y / side).ceil());
    let cell = Point::new(canvas.x / cells.x, canvas.y / cells.y);
    let xs: Vec<_> = (0..=cells.x as usize).map(|x| x as f32 * cell.x).collect();
    let placed = Placed::new(guides, wrap, &xs, side);
    let mut nodes = vec![Node([0; 8]); xs.len() * (cells.y as usize + 1)];
    let mut distances = vec![FAR; nodes.len()];
    let rows = nodes.chunks_mut(xs.len()).zip(distances.chunks_mut(xs.len())).enumerate();
    rows.in_parallel()
        .for_each(|(y, (row, distances))| placed.fill(&xs, y as f32 * cell.y, row, distances));
    let bodies = placed.obstacles.into_iter().map(|own| (own.body, own.shift)).collect();
    Baked { cell, columns: xs.len(), nodes, distances, bodies }
}

impl<'a> Placed<'a> {
    fn new(guides: &'a [Guide], wrap: Wrap, xs: &[f32], cell: f32) -> Self {
        let mut placed = Self::default();
        for guide in guides {
            let bounds = guide.bounds();
            let shifts =
                wrap.laps(bounds.corner, bounds.corner + bounds.size).map(|laps| wrap.shift(laps));
            match &guide.form {
                Form::Curve(points) => {
                    let curve = Shape::curve(points);
                    let parts =
                        (curve.length() / cell.max(guide.reach / 24.0)).ceil().min(CURVE_PARTS);
                    let line = |shift| {
                        (0..=parts as u32)
                            .map(|i| curve.point_at(i as f32 / parts) + shift)
                            .collect()
                    };
                    placed
                        .curves
                        .extend(shifts.filter(|_| parts > 0.0).map(|shift| (guide, line(shift))));
                }
                Form::Vortex(at) | Form::Attractor(at) => {
                    placed.points.extend(shifts.map(|shift| (guide, *at + shift)));
                }
                Form::Obstacle(solid) if solid.shape.outlines().is_empty() => {}
                Form::Obstacle(solid) => {
                    let body = Body::of(solid);
                    placed.obstacles.extend(shifts.map(|shift| {
                        let columns = xs.iter().map(|x| body.locate(0, x - shift.x)).collect();
                        PlacedBody { guide, body: body.clone(), shift, columns }
                    }));
                }
            }
        }
        placed
    }

    fn fill(&self, xs: &[f32], y: f32, row: &mut [Node], distances: &mut [f32]) {
        let [mut curves, mut points] = [(); 2].map(|()| vec![Blend::NONE; xs.len()]);
        self.curves.iter().for_each(|(guide, line)| add_curve(guide, line, xs, y, &mut curves));
        for &(guide, at) in self.points.iter().filter(|(guide, at)| (at.y - y).abs() < guide.reach)
        {
            for column in within(xs, at.x, guide.reach) {
                let (inward, core) = (at - Point::new(xs[column], y), CORE * guide.reach);
                let pull = inward / (inward.dot(inward) + core * core).sqrt();
                let is_vortex = matches!(guide.form, Form::Vortex(_));
                points[column].add(
                    guide,
                    inward.length(),
                    if is_vortex { -pull.perpendicular() } else { pull },
                );
            }
        }
        let rows: Vec<_> =
            self.obstacles.iter().map(|own| own.body.locate(1, y - own.shift.y)).collect();
        for (column, node) in row.iter_mut().enumerate() {
            let (curves, points) = (curves[column], points[column]);
            let (left, own) = (curves.left * points.left, points.over(curves.over(Point::ZERO)));
            let ([level, upright], distance) = self.round_obstacles(column, &rows);
            let (own, [level, upright]) =
                (level * own.x + upright * own.y, [level * left, upright * left]);
            let numbers = [level.x, level.y, upright.x, upright.y, own.x, own.y, 0.0, 0.0];
            node.0 = numbers.map(|number| (number / UNIT + ROUNDER - ROUNDER) as i16);
            distances[column] = distance;
        }
    }

    /// The streams at a node, and its distance from the nearest obstacle. On an outline, that obstacle alone counts.
    fn round_obstacles(&self, column: usize, rows: &[Between]) -> (Streams, f32) {
        let free = [Point::new(1.0, 0.0), Point::new(0.0, 1.0)];
        let (mut change, mut total, mut nearest) = ([Point::ZERO; 2], 0.0, FAR);
        for (PlacedBody { guide, body, columns, .. }, &row) in self.obstacles.iter().zip(rows) {
            let place = [columns[column], row];
            let distance = body.distance(place);
            nearest = nearest.min(distance);
            if distance < guide.reach {
                let (share, gap) = (guide.falloff(distance), distance.max(0.0) + 0.5);
                let (streams, weight) = (body.streams(place, distance), share / (gap * gap));
                change = [0, 1].map(|i| change[i] + (streams[i] - free[i]) * (share * weight));
                total += weight;
            }
        }
        ([0, 1].map(|i| free[i] + change[i] / total.max(1e-30)), nearest)
    }
}

/// The columns that lie within a distance of some x.
fn within(xs: &[f32], x: f32, distance: f32) -> std::ops::Range<usize> {
    xs.partition_point(|&own| own < x - distance)..xs.partition_point(|&own| own <= x + distance)
}

/// Each part of the curve lends its direction to the nodes round it, and the nearest counts by far the most. The
/// nearest alone would leave a crease on the inside of every bend.
fn add_curve(guide: &Guide, line: &[Point], xs: &[f32], y: f32, blends: &mut [Blend]) {
    let reach_squared = guide.reach * guide.reach;
    let [mut sum_x, mut sum_y, mut weights] = [(); 3].map(|()| vec![0.0; xs.len()]);
    let mut nearest = vec![reach_squared; xs.len()];
    for &[from, to] in line.array_windows() {
        let (along, middle) = (to - from, from.lerp(to, 0.5));
        let (length_squared, radius) = (along.dot(along), guide.reach + along.length() / 2.0);
        let spare = radius * radius - (middle.y - y) * (middle.y - y);
        if spare <= 0.0 || length_squared < 1e-12 {
            continue;
        }
        let (way, columns) = (along.normalize(), within(xs, middle.x, spare.sqrt()));
        let sums = sum_x[columns.clone()].iter_mut().zip(&mut sum_y[columns.clone()]);
        let rest = weights[columns.clone()].iter_mut().zip(&mut nearest[columns.clone()]);
        for ((&x, (sum_x, sum_y)), (total, nearest)) in xs[columns].iter().zip(sums).zip(rest) {
            let offset = Point::new(x, y) - from;
            let aside = offset - along * (offset.dot(along) / length_squared).clamp(0.0, 1.0);
            let square = aside.dot(aside);
            let root = (reach_squared - square).max(0.0) / (square + length_squared);
            *sum_x += way.x * (root * root);
            *sum_y += way.y * (root * root);
            *total += root * root;
            *nearest = if square < *nearest { square } else { *nearest };
        }
    }
    for column in (0..xs.len()).filter(|&column| weights[column] > 0.0) {
        let direction = Point::new(sum_x[column], sum_y[column]) / weights[column];
        blends[column].add(guide, nearest[column].sqrt(), direction);
    }
}
