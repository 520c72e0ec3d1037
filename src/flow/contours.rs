//! Marching squares, joined into whole lines.

use rayon::prelude::*;

use super::Context;
use crate::math::Point;
use crate::math::simd::*;
use crate::noise::Noise;

/// The most samples that [`Relief::of_noise`] takes along a side.
const MOST_SAMPLES: f32 = 4096.0;

/// Rows of cells that one thread searches.
const STRIP: usize = 32;

/// A contour's way through one cell. A cell has the number of its top left sample. Its corners and
/// sides count clockwise from the top left, and side `k` runs from corner `k` to the next.
#[derive(Clone, Copy)]
struct Link {
    cell: usize,
    entry: u8,
    exit: u8,
}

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
    rows: usize,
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
        Self { size, columns, rows: heights.len() / columns, heights }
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
        let mut order: Vec<usize> =
            (0..levels.len()).filter(|&level| !levels[level].is_nan()).collect();
        order.sort_by(|&a, &b| levels[a].total_cmp(&levels[b]));
        let rising: Vec<f32> = order.iter().map(|&level| levels[level]).collect();
        let cell_rows = self.rows - 1;
        let strips = (0..cell_rows).into_par_iter().step_by(STRIP);
        let strips: Vec<_> =
            strips.map(|first| self.links(first..cell_rows.min(first + STRIP), &rising)).collect();
        let traced = order.par_iter().enumerate().flat_map_iter(|(rank, &level)| {
            let links = strips.iter().map(|strip| &strip[rank][..]).collect::<Vec<_>>().concat();
            self.join(links, levels[level]).into_iter().map(move |points| Contour { points, level })
        });
        traced.collect()
    }

    /// Chains one level's links, which are in the order of their cells, into lines.
    fn join(&self, links: Vec<Link>, level: f32) -> Vec<Vec<Point>> {
        // A link's successor is in a neighbouring cell, so one cursor for each side walks the list once.
        let mut cursors = [0; 4];
        let mut follows = vec![false; links.len()];
        let mut successor = |link: &Link| {
            let cell = [
                link.cell.wrapping_sub(self.columns),
                link.cell + 1,
                link.cell + self.columns,
                link.cell.wrapping_sub(1),
            ][usize::from(link.exit)];
            let cursor = &mut cursors[usize::from(link.exit)];
            while cell < self.heights.len()
                && links.get(*cursor).is_some_and(|other| other.cell < cell)
            {
                *cursor += 1;
            }
            let fits = |&i: &usize| links[i].cell == cell && links[i].entry == (link.exit + 2) % 4;
            (*cursor..links.len().min(*cursor + 2)).find(fits).inspect(|&next| follows[next] = true)
        };
        let next: Vec<Option<usize>> = links.iter().map(&mut successor).collect();
        let (mut done, mut lines) = (vec![false; links.len()], Vec::new());
        // Once the lines that start on the border are gone, all that is left is rings.
        for first in (0..links.len()).filter(|&i| !follows[i]).chain(0..links.len()) {
            if done[first] {
                continue;
            }
            let (mut points, mut at) =
                (vec![self.crossing(links[first].cell, links[first].entry, level)], Some(first));
            while let Some(i) = at.filter(|&i| !std::mem::replace(&mut done[i], true)) {
                points.push(self.crossing(links[i].cell, links[i].exit, level));
                at = next[i];
            }
            lines.push(points);
        }
        lines
    }

    /// The links in some rows of cells, for each of the levels, which rise.
    fn links(&self, rows: std::ops::Range<usize>, levels: &[f32]) -> Vec<Vec<Link>> {
        let columns = self.columns;
        // For each sample, how many of the levels it reaches.
        let mut ranks = vec![0.0; (rows.len() + 1) * columns];
        vectorized!(simd => sweep(simd, [&self.heights[rows.start * columns..]], [&mut ranks[..]], #[inline(always)] |[height], [mut rank]| {
            for &level in levels {
                rank = height.simd_ge(level).select(rank + 1.0, rank);
            }
            [rank]
        }));
        let (mut links, mut crossed) = (vec![Vec::new(); levels.len()], vec![0; columns]);
        for (row, ranks) in rows.zip(ranks.windows(2 * columns).step_by(columns)) {
            let (upper, lower) = ranks.split_at(columns);
            // Listing the crossed cells first, with no branch, is far quicker than guessing at each.
            let mut count = 0;
            for (column, (upper, lower)) in upper.windows(2).zip(lower.windows(2)).enumerate() {
                crossed[count] = column;
                let differs = |other: f32| other.to_bits() ^ upper[0].to_bits();
                count +=
                    usize::from(differs(upper[1]) | differs(lower[0]) | differs(lower[1]) != 0);
            }
            for &column in &crossed[..count] {
                let cell = row * columns + column;
                let [a, b, c, d] = [
                    upper[column] as u32,
                    upper[column + 1] as u32,
                    lower[column + 1] as u32,
                    lower[column] as u32,
                ];
                for rank in a.min(b).min(c).min(d)..a.max(b).max(c).max(d) {
                    let high = u32::from(a > rank)
                        | u32::from(b > rank) << 1
                        | u32::from(c > rank) << 2
                        | u32::from(d > rank) << 3;
                    self.link(cell, high, levels[rank as usize], &mut links[rank as usize]);
                }
            }
        }
        links
    }

    /// Adds the one or two links of a cell. Bit `k` of `high` says whether corner `k` reaches the level.
    fn link(&self, cell: usize, high: u32, level: f32, links: &mut Vec<Link>) {
        let next_high = (high >> 1 | high << 3) & 15;
        let (entries, exits) = (next_high & !high, high & !next_high);
        let entry = entries.trailing_zeros() as u8;
        if entries.is_power_of_two() {
            return links.push(Link { cell, entry, exit: exits.trailing_zeros() as u8 });
        }
        // In a saddle, the middle decides whether the high corners are joined.
        let middle: f32 = [0, 1, self.columns, self.columns + 1]
            .iter()
            .map(|corner| self.heights[cell + corner])
            .sum();
        let turn = if middle >= 4.0 * level { 3 } else { 1 };
        links.extend([entry, entry + 2].map(|entry| Link {
            cell,
            entry,
            exit: (entry + turn) % 4,
        }));
    }

    /// Where the level crosses a side of a cell. Both cells that share the side get the same bits.
    fn crossing(&self, cell: usize, side: u8, level: f32) -> Point {
        let (i, down) = (cell + [0, 1, self.columns, 0][usize::from(side)], side % 2 == 1);
        let (from, to) = (self.heights[i], self.heights[i + if down { self.columns } else { 1 }]);
        let t = (level - from) / (to - from);
        let (along, below) = if down { (0.0, t) } else { (t, 0.0) };
        let cells = [self.columns - 1, self.rows - 1];
        Point::new(
            ((i % self.columns) as u32 as f32 + along) / cells[0] as f32 * self.size.x,
            ((i / self.columns) as u32 as f32 + below) / cells[1] as f32 * self.size.y,
        )
    }
}
