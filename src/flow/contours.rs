//! Marching squares, joined into whole lines.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::Context;
use crate::math::Point;
use crate::noise::Noise;

/// The most samples that [`Relief::of_noise`] takes along a side.
const MOST_SAMPLES: f32 = 4096.0;

/// A line of constant height, with the higher ground on its left. It ends on the border, or else
/// its last point is its first.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Contour {
    /// In canvas units.
    pub points: Vec<Point>,
    /// The position of its level among those asked for.
    pub level: usize,
}

/// Heights on a grid over the canvas, from which contours are traced.
///
/// ```
/// use flowfield::{Point, Relief};
///
/// let hill = Relief::new(Point::new(20.0, 20.0), 3, vec![0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0]);
/// let ring = &hill.contours(&[0.5])[0].points;
/// assert_eq!((ring.len(), ring[0]), (5, ring[4]));
/// ```
#[derive(Debug, Clone)]
pub struct Relief {
    size: Point,
    columns: usize,
    heights: Vec<f32>,
}

impl Relief {
    /// Heights of your own, row by row, spread from the origin to `size`.
    ///
    /// # Panics
    ///
    /// Unless the heights make at least two whole rows of at least two columns.
    pub fn new(size: Point, columns: usize, heights: Vec<f32>) -> Self {
        assert!(
            columns >= 2 && heights.len() >= 2 * columns && heights.len().is_multiple_of(columns),
            "a Relief needs at least two whole rows of at least two heights"
        );
        Self { size, columns, heights }
    }

    /// The noise over the canvas, at `scale` cells to a canvas unit. It is sampled every two
    /// units, or 4096 times along a side longer than that allows, and taken as straight between.
    pub fn of_noise(cx: &Context, noise: &Noise, scale: f32) -> Self {
        let [xs, ys] = [cx.size().x, cx.size().y].map(|side| {
            let cells = (side / 2.0).ceil().clamp(1.0, MOST_SAMPLES);
            (0..=cells as u32).map(|i| i as f32 / cells * side * scale).collect::<Vec<_>>()
        });
        let mut heights = vec![0.0; xs.len() * ys.len()];
        let bands = heights.par_chunks_mut(64 * xs.len()).zip(ys.par_chunks(64));
        bands.for_each(|(heights, ys)| noise.grid(&xs, ys, heights));
        Self::new(cx.size(), xs.len(), heights)
    }

    /// Every line along which the height crosses one of these levels.
    pub fn contours(&self, levels: &[f32]) -> Vec<Contour> {
        let traced = levels.par_iter().enumerate().flat_map_iter(|(level, &height)| {
            self.trace(height).into_iter().map(move |points| Contour { points, level })
        });
        traced.collect()
    }

    fn trace(&self, level: f32) -> Vec<Vec<Point>> {
        let mut links = self.links(level);
        let mut entered: Vec<usize> = links.values().copied().collect();
        entered.sort_unstable();
        let mut from_border: Vec<usize> =
            links.keys().copied().filter(|edge| entered.binary_search(edge).is_err()).collect();
        let mut lines = Vec::new();
        // Once the lines that start on the border are gone, all that is left is rings.
        while let Some(mut edge) = from_border.pop().or_else(|| links.keys().next().copied()) {
            let mut points = vec![self.crossing(edge, level)];
            while let Some(next) = links.remove(&edge) {
                points.push(self.crossing(next, level));
                edge = next;
            }
            lines.push(points);
        }
        lines
    }

    /// For each edge by which the line enters a cell, the edge by which it leaves. The edge to the
    /// right of sample `i` is `2i`, and the one below it `2i + 1`.
    fn links(&self, level: f32) -> BTreeMap<usize, usize> {
        let columns = self.columns;
        let high: Vec<u8> = self.heights.iter().map(|&height| u8::from(height >= level)).collect();
        let mut links = Vec::new();
        for start in (0..high.len() - columns).step_by(columns) {
            let (upper, lower) = high[start..start + 2 * columns].split_at(columns);
            for run in (0..columns - 1).step_by(32) {
                let end = (run + 33).min(columns);
                let differs = |(a, b): (&u8, &u8)| (a ^ upper[run]) | (b ^ upper[run]);
                if upper[run..end]
                    .iter()
                    .zip(&lower[run..end])
                    .fold(0, |any, pair| any | differs(pair))
                    == 0
                {
                    continue;
                }
                for i in start + run..start + end - 1 {
                    // Clockwise from the top left; side `k` runs from corner `k` to the next.
                    let corners = [i, i + 1, i + columns + 1, i + columns];
                    let is_high = corners.map(|corner| high[corner] == 1);
                    if is_high == [is_high[0]; 4] {
                        continue;
                    }
                    let sides = [2 * i, 2 * i + 3, 2 * (i + columns), 2 * i + 1];
                    // In a saddle, the middle decides whether the high corners are joined.
                    let joined = corners.iter().map(|&corner| self.heights[corner]).sum::<f32>()
                        >= 4.0 * level;
                    for entry in (0..4).filter(|&k| !is_high[k] && is_high[(k + 1) % 4]) {
                        let order = if joined { [3, 2, 1] } else { [1, 2, 3] };
                        let exit = order
                            .map(|turn| (entry + turn) % 4)
                            .into_iter()
                            .find(|&k| is_high[k] && !is_high[(k + 1) % 4]);
                        links.extend(exit.map(|exit| (sides[entry], sides[exit])));
                    }
                }
            }
        }
        links.into_iter().collect()
    }

    fn crossing(&self, edge: usize, level: f32) -> Point {
        let (i, down) = (edge / 2, edge % 2 == 1);
        let (from, to) = (self.heights[i], self.heights[i + if down { self.columns } else { 1 }]);
        let t = (level - from) / (to - from);
        let (along, below) = if down { (0.0, t) } else { (t, 0.0) };
        let cells = [self.columns - 1, self.heights.len() / self.columns - 1];
        Point::new(
            ((i % self.columns) as f32 + along) / cells[0] as f32 * self.size.x,
            ((i / self.columns) as f32 + below) / cells[1] as f32 * self.size.y,
        )
    }
}
