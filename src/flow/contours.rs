//! Marching squares, joined into whole lines.

use super::Context;
use super::stitch::stitch;
use crate::math::Point;
use crate::math::simd::*;
use crate::memory_check;
use crate::noise::Noise;
use crate::parallel::InParallel;
use crate::sort;

/// The most samples that [`Relief::of_noise`] takes along a side.
const MAX_SAMPLES: f32 = 4096.0;

/// Rows of cells that one thread searches.
const STRIP: usize = 32;

/// A contour's way through one cell. A cell has the number of its top left sample. Its corners and
/// sides count clockwise from the top left, and side `k` runs from corner `k` to the next.
#[derive(Clone, Copy)]
struct Link {
    cell: usize,
    entry: u8,
    exit: u8,
    /// Where it leaves.
    end: Point,
}

/// A line of constant height, with the higher ground on its left. It ends on the border, or else
/// its last point is its first. On a tile it runs on past the border, until it is back at its first
/// point or at the same place of another tile.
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
    /// Whether the last column and the last row are the first again.
    is_tile: bool,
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
        Self { size, columns, rows: heights.len() / columns, heights, is_tile: false }
    }

    /// The noise over the canvas, at `scale` cells to a canvas unit. It is sampled every two
    /// units, or 4096 times along a side longer than that allows, and taken as straight between.
    pub fn of_noise(cx: &Context, noise: &Noise, scale: f32) -> Self {
        let (noise, scale) = noise.repeating(scale);
        let [xs, ys] = [cx.size().x, cx.size().y].map(|side| {
            let cells = (side / 2.0).ceil().clamp(1.0, MAX_SAMPLES);
            (0..=cells as u32).map(|i| i as f32 / cells * side * scale).collect::<Vec<_>>()
        });
        let mut heights = vec![0.0; xs.len() * ys.len()];
        let bands = heights.chunks_mut(64 * xs.len()).zip(ys.chunks(64));
        bands.in_parallel().for_each(|(heights, ys)| noise.grid(&xs, ys, heights));
        let is_tile = noise.wrap().tile().is_some();
        if is_tile {
            // To the last bit, so that a line comes back in exactly where it left.
            heights.chunks_mut(xs.len()).for_each(|row| row[xs.len() - 1] = row[0]);
            heights.copy_within(..xs.len(), (ys.len() - 1) * xs.len());
        }
        Self { is_tile, ..Self::new(cx.size(), xs.len(), heights) }
    }

    /// Every line along which the height crosses one of these levels.
    ///
    /// # Panics
    ///
    /// If the lines would not fit in memory.
    pub fn contours(&self, levels: &[f32]) -> Vec<Contour> {
        let mut order: Vec<usize> =
            (0..levels.len()).filter(|&level| !levels[level].is_nan()).collect();
        sort::by(&mut order, |&a, &b| levels[a].total_cmp(&levels[b]));
        let rising: Vec<f32> = order.iter().map(|&level| levels[level]).collect();
        let cell_rows = self.rows - 1;
        self.make_room(&rising);
        let strips = (0..cell_rows).step_by(STRIP).in_parallel();
        let strips = strips.map(|first| self.links(first..cell_rows.min(first + STRIP), &rising));
        let traced = order.iter().enumerate().in_parallel().map(|(rank, &level)| {
            let links = strips.iter().map(|strip| &strip[rank][..]).collect::<Vec<_>>().concat();
            let lines = self.join(links, levels[level]);
            let lines = if self.is_tile { stitch(lines, self.size) } else { lines };
            lines.into_iter().map(move |points| Contour { points, level })
        });
        traced.into_iter().flatten().collect()
    }

    /// Judges by a few rows how much the lines will take.
    fn make_room(&self, levels: &[f32]) {
        const APART: usize = 61;
        /// A link in a list that may be half full, and its point.
        const BYTES: usize = 2 * size_of::<Link>() + 2 * size_of::<Point>();
        let links = |row| self.links(row..row + 1, levels).iter().map(Vec::len).sum::<usize>();
        let count = APART * (APART / 2..self.rows - 1).step_by(APART).map(links).sum::<usize>();
        let what = format_args!("contours of some {} million points", count / 1_000_000);
        if let Err(error) = memory_check::check(BYTES * count, what) {
            panic!(
                "{error}; use fewer levels, a smaller scale, or a smaller canvas with a larger --size"
            );
        }
    }

    /// Chains one level's links, which are in the order of their cells, into lines.
    fn join(&self, links: Vec<Link>, level: f32) -> Vec<Vec<Point>> {
        // A link's successor is in a neighbouring cell, so one cursor for each side walks the list once.
        let mut cursors = [0; 4];
        let mut follows = vec![false; links.len()];
        let mut successor = |link: &Link| {
            let (own, exit, row) = (link.cell, usize::from(link.exit), self.columns);
            let cell = [own.wrapping_sub(row), own + 1, own + row, own.wrapping_sub(1)][exit];
            let (cursor, is_on_grid) = (&mut cursors[exit], cell < self.heights.len());
            while is_on_grid && links.get(*cursor).is_some_and(|other| other.cell < cell) {
                *cursor += 1;
            }
            let fits = |&i: &usize| links[i].cell == cell && links[i].entry == (link.exit + 2) % 4;
            (*cursor..links.len().min(*cursor + 2)).find(fits).inspect(|&next| follows[next] = true)
        };
        // A link that leaves by the border leads to itself.
        let next: Vec<usize> =
            (0..links.len()).map(|i| successor(&links[i]).unwrap_or(i)).collect();
        let (mut done, mut lines) = (vec![false; links.len()], Vec::new());
        // Once the lines that start on the border are gone, all that is left is rings.
        for first in (0..links.len()).filter(|&i| !follows[i]).chain(0..links.len()) {
            if done[first] {
                continue;
            }
            let Link { cell, entry, .. } = links[first];
            let start = self.crossing([cell % self.columns, cell / self.columns], entry, level);
            let (mut points, mut at) = (vec![start], first);
            while !std::mem::replace(&mut done[at], true) {
                points.push(links[at].end);
                at = next[at];
            }
            lines.push(points);
        }
        lines
    }

    /// The links in some rows of cells, for each of the levels, which rise.
    fn links(&self, rows: std::ops::Range<usize>, levels: &[f32]) -> Vec<Vec<Link>> {
        let columns = self.columns;
        // For each sample, how many of the levels it reaches.
        let mut ranks = vec![0; (rows.len() + 1) * columns + 16];
        let heights = &self.heights[rows.start * columns..(rows.end + 1) * columns];
        vectorized!(simd => rank(simd, heights, levels, &mut ranks));
        let (mut links, mut crossed) = (vec![Vec::new(); levels.len()], vec![0; columns + 16]);
        for (index, row) in rows.enumerate() {
            let (upper, lower) = (&ranks[index * columns..], &ranks[(index + 1) * columns..]);
            let count =
                vectorized!(simd => list_crossed(simd, [upper, lower], columns - 1, &mut crossed));
            for column in crossed[..count].iter().map(|&column| column as usize) {
                let [a, b, c, d] =
                    [upper[column], upper[column + 1], lower[column + 1], lower[column]];
                for rank in a.min(b).min(c).min(d)..a.max(b).max(c).max(d) {
                    let high = u32::from(a > rank)
                        | u32::from(b > rank) << 1
                        | u32::from(c > rank) << 2
                        | u32::from(d > rank) << 3;
                    let rank = rank as usize;
                    self.link([column, row], high, levels[rank], &mut links[rank]);
                }
            }
        }
        links
    }

    /// Adds the one or two links of a cell. Bit `k` of `high` says whether corner `k` reaches the level.
    fn link(&self, place: [usize; 2], high: u32, level: f32, links: &mut Vec<Link>) {
        let cell = place[1] * self.columns + place[0];
        let link = |entry, exit| Link { cell, entry, exit, end: self.crossing(place, exit, level) };
        let next_high = (high >> 1 | high << 3) & 15;
        let (entries, exits) = (next_high & !high, high & !next_high);
        let entry = entries.trailing_zeros() as u8;
        if entries.is_power_of_two() {
            return links.push(link(entry, exits.trailing_zeros() as u8));
        }
        // In a saddle, the middle decides whether the high corners are joined.
        let corners = [0, 1, self.columns, self.columns + 1];
        let middle: f32 = corners.iter().map(|corner| self.heights[cell + corner]).sum();
        let turn = if middle >= 4.0 * level { 3 } else { 1 };
        links.extend([entry, entry + 2].map(|entry| link(entry, (entry + turn) % 4)));
    }

    /// Where the level crosses a side of a cell. Both cells that share the side get the same bits.
    #[inline(always)]
    fn crossing(&self, [column, row]: [usize; 2], side: u8, level: f32) -> Point {
        let (column, row) = (column + usize::from(side == 1), row + usize::from(side == 2));
        let (i, down) = (row * self.columns + column, usize::from(side % 2));
        let (from, to) = (self.heights[i], self.heights[i + [1, self.columns][down]]);
        let t = (level - from) / (to - from);
        // Indexing, because a branch on the side would be a toss-up.
        let (along, below) = ([t, 0.0][down], [0.0, t][down]);
        let cells = [self.columns - 1, self.rows - 1].map(|cells| cells as u32 as f32);
        Point::new(
            (column as u32 as f32 + along) / cells[0] * self.size.x,
            (row as u32 as f32 + below) / cells[1] * self.size.y,
        )
    }
}

/// Counts the levels that each height reaches. `ranks` has a vector to spare.
#[inline(always)]
fn rank<S: Simd>(simd: S, heights: &[f32], levels: &[f32], ranks: &mut [u32]) {
    let lanes = Floats::<S>::LEN;
    for (heights, ranks) in heights.chunks(lanes).zip(ranks.chunks_exact_mut(lanes)) {
        let heights =
            if heights.len() == lanes { nth(simd, heights, 0) } else { padded(simd, heights) };
        let mut rank = Words::<S>::splat(simd, 0);
        for &level in levels {
            rank -= heights.simd_ge(level).to_vector().bitcast::<Words<S>>();
        }
        rank.store_slice(ranks);
    }
}

/// Lists the cells between two rows of ranks whose corners differ, and returns their number. That
/// takes no branch, and is far quicker than guessing at each. The slices have a vector to spare.
#[inline(always)]
fn list_crossed<S: Simd>(simd: S, rows: [&[u32]; 2], cells: usize, crossed: &mut [u32]) -> usize {
    let (lanes, mut count) = (Words::<S>::LEN, 0);
    for first in (0..cells).step_by(lanes) {
        let [upper, lower] = [&rows[0][first..][..lanes + 1], &rows[1][first..][..lanes + 1]];
        let (a, b) = (
            Words::<S>::from_slice(simd, &upper[..lanes]),
            Words::<S>::from_slice(simd, &upper[1..]),
        );
        let (c, d) = (
            Words::<S>::from_slice(simd, &lower[..lanes]),
            Words::<S>::from_slice(simd, &lower[1..]),
        );
        let columns = Words::<S>::from_fn(
            simd,
            #[inline(always)]
            |lane| lane as u32,
        ) + first as u32;
        let differs = !((a ^ b) | (a ^ c) | (a ^ d)).simd_eq(0) & columns.simd_lt(cells as u32);
        columns.compress(differs).store_slice(&mut crossed[count..][..lanes]);
        count += differs.to_bitmask().count_ones() as usize;
    }
    count
}
