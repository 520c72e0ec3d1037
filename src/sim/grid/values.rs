//! Making a grid, reading it, and changing each of its cells.

use std::fmt;

use super::axis::{Axis, FRACTION_BITS};
use crate::flow::{Context, Field, Flows, Mask};
use crate::math::simd::vectorized;
use crate::math::{Point, lerp};
use crate::parallel::InParallel;

/// The cells that a thread takes at a time.
pub(super) const JOB: usize = 1 << 15;
/// Smaller numbers become 0, long before they or a blur's shares of them are denormal, which is slow.
const TINY: f32 = 1e-15;
/// Larger numbers are held here, so that their sums stay finite.
const HUGE: f32 = 1e15;

/// A number for each cell of a grid over the canvas: a trail, a scent, a chemical. Its cells are
/// measured in canvas units, so a picture of any size shows the same state.
/// [`Canvas::grid`](crate::Canvas::grid) draws it.
///
/// ```
/// use flowfield::prelude::*;
///
/// let cx = Context::new(7, [80, 60], 0);
/// let mut trail = Grid::new(&cx, 1.0);
/// trail.deposit(&[cx.center()], 10.0).blur(2.0).decay(0.1);
/// assert!((trail.values().iter().sum::<f32>() - 9.0).abs() < 1e-4);
/// assert!(trail.gradient([36.0, 30.0]).x > 0.0);
/// ```
///
/// On a tile its edges wrap round. Elsewhere they are walls, unless it is made
/// [`wrapping`](Self::wrapping): nothing spreads through them, and a point beyond them reads the nearest cell.
///
/// Every method gives the same bits on any number of threads. Those that change all cells keep the
/// numbers within ±10¹⁵, and turn NaN and all below 10⁻¹⁵ into 0.
pub struct Grid {
    pub(super) across: Axis,
    pub(super) down: Axis,
    pub(super) values: Vec<f32>,
    /// Where a blur writes. It is no part of the state.
    pub(super) spare: Vec<f32>,
}

impl Grid {
    /// The most cells that a grid has. They take 64 MB, and as much again once they are blurred.
    pub const MAX_CELLS: usize = 1 << 24;
    /// The most cells along one side.
    pub const MAX_SIDE: usize = 1 << 14;

    /// A grid of zeros, with cells about `cell` canvas units wide: a whole number of them fits each side.
    /// Beyond [`MAX_CELLS`](Self::MAX_CELLS) or [`MAX_SIDE`](Self::MAX_SIDE) the cells are made
    /// larger, with a warning.
    pub fn new(cx: &Context, cell: f32) -> Self {
        let size = Point::new(cx.size().x.max(1.0), cx.size().y.max(1.0));
        let least = (size.x * size.y / Self::MAX_CELLS as f32).sqrt();
        let least = least.max(size.x.max(size.y) / Self::MAX_SIDE as f32);
        if cell < least || cell.is_nan() {
            cx.warn(format!(
                "a grid has at most {} cells, and {} along a side; its cells are {least:.2} canvas \
                 units wide in place of {cell}",
                Self::MAX_CELLS,
                Self::MAX_SIDE
            ));
        }
        let [columns, rows] =
            [size.x, size.y].map(|side| ((side / cell.max(least)).round() as usize).max(1));
        let rows = rows.min(Self::MAX_CELLS / columns);
        Self {
            across: Axis::new(size.x, columns, cx.is_tile()),
            down: Axis::new(size.y, rows, cx.is_tile()),
            values: vec![0.0; columns * rows],
            spare: Vec::new(),
        }
    }

    /// A grid of what `value` gives at the middle of each cell.
    pub fn from_fn(cx: &Context, cell: f32, value: impl Fn(Point) -> f32 + Sync) -> Self {
        let mut grid = Self::new(cx, cell);
        grid.map_at(|point, _| value(point));
        grid
    }

    /// A grid of a mask's brightness, from 0 to 1.
    pub fn from_mask(cx: &Context, cell: f32, mask: &Mask) -> Self {
        Self::from_fn(cx, cell, |point| mask.brightness(cx, point))
    }

    /// Three grids of a field: its vectors' x parts, their y parts, and its values. Where there are far
    /// more agents than cells, these are much quicker to ask than the field.
    pub fn from_field(cx: &Context, cell: f32, field: &dyn Field) -> [Self; 3] {
        let blank = Self::new(cx, cell);
        let (columns, down) = (blank.columns(), blank.down);
        let xs: Vec<_> = (0..columns).map(|column| blank.across.center(column)).collect();
        let mut grids = [blank.clone(), blank.clone(), blank];
        let [dx, dy, value] = grids.each_mut().map(|grid| grid.values.chunks_mut(columns));
        dx.zip(dy).zip(value).enumerate().in_parallel().for_each(|(row, ((dx, dy), value))| {
            field.fill(&xs, &vec![down.center(row); columns], Flows::new(dx, dy, value));
            [dx, dy, value].into_iter().flatten().for_each(|number| *number = tidy(*number));
        });
        grids
    }

    /// Joins each edge to the opposite one, on any canvas.
    #[must_use]
    pub fn wrapping(mut self) -> Self {
        (self.across.wraps, self.down.wraps) = (true, true);
        self
    }

    pub(crate) fn wraps(&self) -> bool {
        self.across.wraps
    }

    /// The number of cells across.
    pub fn columns(&self) -> usize {
        self.across.cells
    }

    /// The number of cells down.
    pub fn rows(&self) -> usize {
        self.down.cells
    }

    /// The width and height of a cell, in canvas units.
    pub fn cell(&self) -> Point {
        Point::new(1.0 / self.across.density, 1.0 / self.down.density)
    }

    /// The cells, row by row from the top left.
    pub fn values(&self) -> &[f32] {
        &self.values
    }

    /// The cells, to change.
    pub fn values_mut(&mut self) -> &mut [f32] {
        &mut self.values
    }

    /// Whether a point lies on the grid, which is to say on the canvas.
    #[inline(always)]
    pub fn contains(&self, point: impl Into<Point>) -> bool {
        let Point { x, y } = point.into();
        (x >= 0.0) & (x <= self.across.length) & (y >= 0.0) & (y <= self.down.length)
    }

    /// Brings a point onto the grid: round from the opposite edge if it wraps, and otherwise back to the wall.
    #[inline]
    pub fn confine(&self, point: impl Into<Point>) -> Point {
        let point = point.into();
        if self.contains(point) { point } else { self.bring_back(point) }
    }

    #[cold]
    fn bring_back(&self, point: Point) -> Point {
        Point::new(self.across.confine(point.x), self.down.confine(point.y))
    }

    /// The number in the cell that a point lies in. It is several times as quick as [`sample`](Self::sample).
    #[inline]
    pub fn nearest(&self, point: impl Into<Point>) -> f32 {
        let point = point.into();
        let [column, row] = self.cell_of(point);
        match column < self.across.cells && row < self.down.cells {
            true => self.at(column, row),
            false => self.nearest_beyond(point),
        }
    }

    #[cold]
    fn nearest_beyond(&self, point: Point) -> f32 {
        self.at(self.across.nearest(point.x) as usize, self.down.nearest(point.y) as usize)
    }

    /// Where in [`values`](Self::values) the cell nearest to each point is.
    #[inline(always)]
    pub(crate) fn indices<const N: usize>(
        &self,
        xs: &[f32; N],
        ys: &[f32; N],
        indices: &mut [u32; N],
    ) {
        let (across, down) = (self.across, self.down);
        for i in 0..N {
            indices[i] = down.nearest(ys[i]) * across.cells as u32 + across.nearest(xs[i]);
        }
    }

    /// Brings points round from the opposite edge, if it wraps.
    #[inline(always)]
    pub(crate) fn wrap_all<const N: usize>(&self, xs: &mut [f32; N], ys: &mut [f32; N]) {
        let (across, down) = (self.across, self.down);
        for i in 0..N {
            (xs[i], ys[i]) = (across.wrap(xs[i]), down.wrap(ys[i]));
        }
    }

    /// A point's column and row, which are too large if it is off the grid on any side.
    #[inline]
    pub(super) fn cell_of(&self, point: Point) -> [usize; 2] {
        let (x, y) = (self.across.fixed(point.x, 0.0), self.down.fixed(point.y, 0.0));
        [(x >> FRACTION_BITS) as usize, (y >> FRACTION_BITS) as usize]
    }

    #[inline]
    fn at(&self, column: usize, row: usize) -> f32 {
        self.values[row * self.across.cells + column]
    }

    #[inline]
    pub(super) fn row(&self, row: usize) -> &[f32] {
        &self.values[row * self.across.cells..][..self.across.cells]
    }

    /// The number at a point, blended from the four cells round it.
    #[inline]
    pub fn sample(&self, point: impl Into<Point>) -> f32 {
        let point = point.into();
        let ([left, right], across) = self.across.between(point.x);
        let ([above, below], down) = self.down.between(point.y);
        let along = |row| lerp(self.at(left, row), self.at(right, row), across);
        lerp(along(above), along(below), down)
    }

    /// The way in which the numbers rise fastest at a point. Its length is their rise in a canvas unit.
    pub fn gradient(&self, point: impl Into<Point>) -> Point {
        let (point, cell) = (point.into(), self.cell());
        let rise = |by: Point| (self.sample(point + by) - self.sample(point - by)) / 2.0;
        Point::new(rise(Point::new(cell.x, 0.0)) / cell.x, rise(Point::new(0.0, cell.y)) / cell.y)
    }

    /// Takes this share from every cell: 0 keeps all, and 1 leaves nothing.
    pub fn decay(&mut self, share: f32) -> &mut Self {
        let kept = if share > 0.0 { 1.0 - share.min(1.0) } else { 1.0 };
        self.map(move |value| value * kept)
    }

    /// Adds another grid, times `amount`.
    pub fn add(&mut self, other: &Self, amount: f32) -> &mut Self {
        self.combine(other, move |own, other| own + other * amount)
    }

    /// Replaces each cell with what `change` makes of it.
    pub fn map(&mut self, change: impl Fn(f32) -> f32 + Sync) -> &mut Self {
        self.values.chunks_mut(JOB).in_parallel().for_each(|values| {
            vectorized!(_simd => map_cells(values, &change));
        });
        self
    }

    /// As [`map`](Self::map), where `change` also gets the middle of the cell.
    pub fn map_at(&mut self, change: impl Fn(Point, f32) -> f32 + Sync) -> &mut Self {
        let (across, down) = (self.across, self.down);
        self.values.chunks_mut(across.cells).enumerate().in_parallel().for_each(|(row, values)| {
            let y = down.center(row);
            for (column, value) in values.iter_mut().enumerate() {
                *value = tidy(change(Point::new(across.center(column), y), *value));
            }
        });
        self
    }

    /// Replaces each cell with what `change` makes of it and of another grid at the same place. That is
    /// quickest if the other grid has the same cells. This is a step of Gray and Scott's reaction-diffusion:
    ///
    /// ```
    /// # use flowfield::prelude::*;
    /// fn react(food: &mut Grid, growth: &mut Grid) {
    ///     let mut eaten = food.clone();
    ///     eaten.combine(growth, |food, growth| food * growth * growth);
    ///     food.combine(&eaten, |food, eaten| food - eaten + 0.037 * (1.0 - food)).blur(0.64);
    ///     growth.combine(&eaten, |growth, eaten| growth + eaten - 0.097 * growth).blur(0.45);
    /// }
    /// ```
    pub fn combine(&mut self, other: &Self, change: impl Fn(f32, f32) -> f32 + Sync) -> &mut Self {
        let shape = |grid: &Self| [grid.across, grid.down].map(|axis| (axis.cells, axis.length));
        if shape(self) != shape(other) {
            return self.map_at(|point, own| change(own, other.sample(point)));
        }
        let jobs = self.values.chunks_mut(JOB).zip(other.values.chunks(JOB));
        jobs.in_parallel().for_each(|(values, others)| {
            vectorized!(_simd => combine_cells(values, others, &change));
        });
        self
    }
}

#[inline(always)]
fn map_cells(values: &mut [f32], change: &impl Fn(f32) -> f32) {
    for value in values {
        *value = tidy(change(*value));
    }
}

#[inline(always)]
fn combine_cells(values: &mut [f32], others: &[f32], change: &impl Fn(f32, f32) -> f32) {
    for (value, &other) in values.iter_mut().zip(others) {
        *value = tidy(change(*value, other));
    }
}

/// A number as a cell keeps it.
#[inline(always)]
pub(super) fn tidy(value: f32) -> f32 {
    if value.abs() >= TINY { value.clamp(-HUGE, HUGE) } else { 0.0 }
}

impl Clone for Grid {
    fn clone(&self) -> Self {
        Self { values: self.values.clone(), spare: Vec::new(), ..*self }
    }
}

impl PartialEq for Grid {
    fn eq(&self, other: &Self) -> bool {
        (self.across, self.down, &self.values) == (other.across, other.down, &other.values)
    }
}

impl fmt::Debug for Grid {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_tuple("Grid").field(&[self.columns(), self.rows()]).finish()
    }
}
