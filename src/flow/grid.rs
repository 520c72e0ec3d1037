//! Numbers on a grid over the canvas, for what is too slow to work out at every point.

use crate::math::{Point, lerp};
use crate::parallel::InParallel;

/// `N` numbers at each corner of some square cells. The first corner is the origin.
#[derive(Clone)]
pub(super) struct SampleGrid<const N: usize> {
    /// The side of a cell, in canvas units.
    pub cell: f32,
    pub columns: usize,
    pub values: Vec<[f32; N]>,
}

impl<const N: usize> SampleGrid<N> {
    /// A grid that reaches the far corner of the canvas, or just past it.
    pub fn from_fn(canvas: Point, cell: f32, value: &(dyn Fn(Point) -> [f32; N] + Sync)) -> Self {
        let [columns, rows] = [canvas.x, canvas.y].map(|side| (side / cell) as usize + 2);
        let mut grid = Self { cell, columns, values: vec![[0.0; N]; columns * rows] };
        grid.values.chunks_mut(columns).enumerate().in_parallel().for_each(|(y, row)| {
            for (x, out) in row.iter_mut().enumerate() {
                let place = Point::new(x as f32, y as f32) * cell;
                *out = value(Point::new(place.x.min(canvas.x), place.y.min(canvas.y)));
            }
        });
        grid
    }

    pub fn rows(&self) -> usize {
        self.values.len() / self.columns
    }

    /// A grid of the same cells, from each corner's column and row.
    pub fn map<const M: usize>(
        &self,
        value: impl Fn(usize, usize) -> [f32; M] + Sync,
    ) -> SampleGrid<M> {
        let mut values = vec![[0.0; M]; self.values.len()];
        values.chunks_mut(self.columns).enumerate().in_parallel().for_each(|(y, row)| {
            row.iter_mut().enumerate().for_each(|(x, out)| *out = value(x, y));
        });
        SampleGrid { cell: self.cell, columns: self.columns, values }
    }

    /// The numbers at a corner, or at the last one that there is.
    #[inline]
    pub fn get(&self, x: usize, y: usize) -> [f32; N] {
        self.values[y.min(self.rows() - 1) * self.columns + x.min(self.columns - 1)]
    }

    /// The numbers anywhere, taken as straight between the corners and as level beyond them.
    #[inline]
    pub fn at(&self, point: Point) -> [f32; N] {
        let split = |at: f32, count: usize| {
            let at = (at / self.cell).max(0.0).min((count - 1) as f32);
            let whole = (at as usize).min(count - 2);
            (whole, at - whole as f32)
        };
        let ((x, u), (y, v)) = (split(point.x, self.columns), split(point.y, self.rows()));
        let (above, below) = self.values[y * self.columns + x..].split_at(self.columns);
        std::array::from_fn(|i| {
            lerp(lerp(above[0][i], above[1][i], u), lerp(below[0][i], below[1][i], u), v)
        })
    }

    /// Changes every row, and then every column.
    pub fn each_line(self, change: impl Fn(&mut [[f32; N]]) + Sync) -> Self {
        (0..2).fold(self, |mut grid, _| {
            grid.values.chunks_mut(grid.columns).in_parallel().for_each(&change);
            let column = |x| grid.values[x..].iter().step_by(grid.columns).copied();
            let values = (0..grid.columns).flat_map(column).collect();
            Self { columns: grid.rows(), values, ..grid }
        })
    }

    /// Blurred with a bell curve whose standard deviation is about `radius` cells: three running means.
    pub fn blur(self, radius: usize) -> Self {
        self.each_line(|line| {
            let (last, share) = (line.len() - 1, 1.0 / (2 * radius + 1) as f64);
            for _ in 0..3 {
                let old = line.to_vec();
                let at = |i: usize| old[i.saturating_sub(radius).min(last)].map(f64::from);
                let mut sum = [0.0; N];
                (0..2 * radius).for_each(|i| (0..N).for_each(|k| sum[k] += at(i)[k]));
                for (i, out) in line.iter_mut().enumerate() {
                    let (entering, leaving) = (at(i + 2 * radius), at(i));
                    for k in 0..N {
                        out[k] = ((sum[k] + entering[k]) * share) as f32;
                        sum[k] += entering[k] - leaving[k];
                    }
                }
            }
        })
    }
}
