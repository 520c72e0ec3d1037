//! The grain of a picture, from its structure tensor. After Kyprianidis and Döllner, "Image
//! Abstraction by Structure Adaptive Filtering" (2008).

use std::sync::Arc;

use super::grid::SampleGrid;
use super::{Barrier, Context, Field, Flow, Flows, Obstacle};
use crate::math::Point;
use crate::parallel::InParallel;

/// The most cells along the longer side of the canvas.
const MAX_CELLS: f32 = 1024.0;
/// The rise in lightness of an ordinary picture's usual edge, over a cell of one unit.
const USUAL_RISE: f32 = 0.018;
/// The share of a usual edge below which a slope is taken for a sensor's grain.
const FAINT: f32 = 0.2;

/// A flow along a picture's edges and its grain, which gives way to another field where the picture
/// is flat. Its vectors have length 1, and its value is the picture's lightness.
///
/// An edge has no forward or backward, so the field is [two-way](Field::is_two_way). It is worked
/// out once, for the whole canvas: keep it for as long as the picture stays the same.
///
/// ```
/// use flowfield::prelude::*;
///
/// let cx = Context::new(7, [800, 600], 0);
/// let left_half = |point: Point| f32::from(point.x < 400.0);
/// let wind = |_: Point| Point::new(1.0, 0.0);
/// let field = ImageField::new(&cx, 6.0, left_half).or(&wind, 0.5);
/// assert!(field.at(cx.center()).vector.y.abs() > 0.99);
/// assert!(field.at(Point::new(50.0, 300.0)).vector.x > 0.99);
/// ```
#[derive(Clone)]
#[must_use]
pub struct ImageField {
    /// The edges' direction [`doubled`], where a length of 1 is this picture's usual edge; the way
    /// that counts as forward; and the lightness.
    grid: Arc<SampleGrid<5>>,
    obstacles: Vec<Obstacle>,
    barriers: Vec<Barrier>,
}

impl std::fmt::Debug for ImageField {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("ImageField").finish_non_exhaustive()
    }
}

impl ImageField {
    /// The edges of any picture, given as its lightness from 0 to 1 at each point of the canvas.
    /// `reach` is how far an edge is felt in full, in canvas units: more gives calmer lines. The
    /// lightness is read every `reach / 2` units, so soften a photograph by about `reach`.
    pub fn new(cx: &Context, reach: f32, lightness: impl Fn(Point) -> f32 + Sync) -> Self {
        Self::of(cx.size(), reach, &lightness, false)
    }

    /// The same for a frame of footage. Edges are measured by a fixed scale and not by the picture's own,
    /// so what moves in one place turns no line in another. Slopes as faint as grain are left out.
    pub fn steady(cx: &Context, reach: f32, lightness: impl Fn(Point) -> f32 + Sync) -> Self {
        Self::of(cx.size(), reach, &lightness, true)
    }

    fn of(
        canvas: Point,
        reach: f32,
        lightness: &(dyn Fn(Point) -> f32 + Sync),
        is_steady: bool,
    ) -> Self {
        let longer = canvas.x.max(canvas.y).max(1.0);
        let cell = (reach / 2.0).max(longer / MAX_CELLS).min(longer);
        let finite = |value: f32| if value.is_finite() { value } else { 0.0 };
        let levels = SampleGrid::from_fn(canvas, cell, &|point| [finite(lightness(point))]);
        let fixed = is_steady.then(|| USUAL_RISE * cell.sqrt());
        // Slopes count by their size and not its square, or one hard edge would comb a whole face.
        let slopes = levels.map(|x, y| {
            let mut slope = slope(&levels, x, y);
            if let Some(faint) = fixed.map(|usual| FAINT * usual) {
                slope = slope * (slope.dot(slope) / (slope.dot(slope) + faint * faint));
            }
            let grain = doubled(slope.perpendicular());
            [grain.x, grain.y, slope.length()]
        });
        let near = slopes.blur(2);
        let far = near.clone().blur(8);
        // Going by the picture's own edges makes a faint photograph flow as a bold one does. The
        // floor keeps the steps of an 8-bit sky from counting as edges.
        let moment = |power: fn(f64) -> f64| -> f64 {
            near.values.iter().map(|&[.., size]| power(size.into())).sum()
        };
        let own = || ((moment(|size| size * size) / moment(|size| size)) as f32).max(0.004);
        let usual = fixed.unwrap_or_else(own);
        let grid = levels.map(|x, y| {
            let (near, far) = (near.get(x, y), far.get(x, y));
            let grain = (Point::new(near[0], near[1]) + Point::new(far[0], far[1]) * 1.5) / usual;
            [grain.x, grain.y, 1.0, 0.0, levels.get(x, y)[0]]
        });
        Self { grid: Arc::new(grid), obstacles: Vec::new(), barriers: Vec::new() }
    }

    /// Follows another field where the picture is flat, and takes its obstacles and barriers. `strength` is the
    /// edge that it is a match for, where 1 is a usual one in this picture: try 0.3. Without this,
    /// lines wander over flat parts, and stop where there is no slope at all.
    pub fn or(self, other: &(impl Field + ?Sized), strength: f32) -> Self {
        let mut grid = Arc::unwrap_or_clone(self.grid);
        let (cell, columns) = (grid.cell, grid.columns);
        let xs: Vec<f32> = (0..columns).map(|x| x as f32 * cell).collect();
        grid.values.chunks_mut(columns).enumerate().in_parallel().for_each(|(y, row)| {
            let [mut dx, mut dy, mut value] = [(); 3].map(|()| vec![0.0; columns]);
            let ys = vec![y as f32 * cell; columns];
            other.fill(&xs, &ys, Flows::new(&mut dx, &mut dy, &mut value));
            for (x, corner) in row.iter_mut().enumerate() {
                let way = Point::new(dx[x], dy[x]).normalize();
                let grain = Point::new(corner[0], corner[1]) + doubled(way) * strength;
                *corner = [grain.x, grain.y, way.x, way.y, corner[4]];
            }
        });
        Self { grid: Arc::new(grid), obstacles: other.obstacles(), barriers: other.barriers() }
    }
}

impl Field for ImageField {
    fn at(&self, point: Point) -> Flow {
        let [x, y, forward_x, forward_y, lightness] = self.grid.at(point);
        let length = Point::new(x, y).length();
        // Two forms of the half angle: each loses its precision where the other is exact.
        let way = if x >= 0.0 { Point::new(length + x, y) } else { Point::new(y, length - x) };
        let is_backward = way.dot(Point::new(forward_x, forward_y)) < 0.0;
        Flow::new(if is_backward { -way } else { way }.normalize(), lightness)
    }

    fn obstacles(&self) -> Vec<Obstacle> {
        self.obstacles.clone()
    }

    fn barriers(&self) -> Vec<Barrier> {
        self.barriers.clone()
    }

    fn is_two_way(&self) -> bool {
        true
    }
}

/// The same length at twice the angle, so that opposite vectors add up and do not cancel.
fn doubled(way: Point) -> Point {
    Point::new(way.x * way.x - way.y * way.y, 2.0 * way.x * way.y).normalize() * way.length()
}

/// The rise over one cell, by Scharr's weights, which favour no direction.
fn slope(levels: &SampleGrid<1>, x: usize, y: usize) -> Point {
    let at = |dx: usize, dy: usize| {
        levels.get((x + dx).saturating_sub(1), (y + dy).saturating_sub(1))[0]
    };
    let rise = |(i, weight): (usize, f32)| {
        Point::new(at(2, i) - at(0, i), at(i, 2) - at(i, 0)) * (weight / 32.0)
    };
    [3.0, 10.0, 3.0].into_iter().enumerate().map(rise).fold(Point::ZERO, |sum, rise| sum + rise)
}
