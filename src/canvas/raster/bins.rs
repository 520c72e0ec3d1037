//! Drawing many marks in parallel: sort them by tile, then draw each tile's in their own order.
//! How the work is split up never reaches the pixels.

use std::ops::Range;

use rayon::prelude::*;

use super::ink::Ink;
use super::stamp::{Bounds, Brush};
use super::stencil::draw_through;
use super::tile::TILE;
use crate::math::simd::*;

/// Entries that are sorted together, within the second cache.
const RUN: usize = 8192;
/// Runs that are held at once, which bounds the memory whatever the number of marks.
const RUNS: usize = 160;

/// With more marks than this, a tile is worth fetching whole.
const BUSY: usize = 100;

/// Buffers that serve from step to step.
#[derive(Default)]
pub(super) struct Bins<M> {
    runs: Vec<Run<M>>,
}

#[derive(Default)]
struct Run<M> {
    /// A copy of each mark for each tile that it touches.
    sorted: Vec<M>,
    /// Where each tile's marks end in `sorted`, after a leading 0.
    ends: Vec<u32>,
}

/// The band's grid of tiles.
#[derive(Clone, Copy)]
struct Grid {
    columns: usize,
    first_row: usize,
    tiles: usize,
}

impl Grid {
    #[inline(always)]
    fn each_tile(self, bounds: Bounds, mut visit: impl FnMut(usize)) {
        let [left, top, right, bottom] = bounds.map(|edge| usize::from(edge) / TILE);
        if left == right && top == bottom {
            return visit((top - self.first_row) * self.columns + left);
        }
        for row in top..bottom + 1 {
            for column in left..right + 1 {
                visit((row - self.first_row) * self.columns + column);
            }
        }
    }
}

impl<M: Copy + Default + Send + Sync> Bins<M> {
    /// Draws the marks that `make` gives for the items from 0 to `count`.
    pub fn draw<B: Brush<Mark = M>>(
        &mut self,
        ink: &mut Ink,
        brush: &B,
        count: usize,
        make: impl Fn(Range<usize>, &mut Vec<M>) + Sync,
    ) {
        let grid = Grid {
            columns: ink.columns(),
            first_row: ink.rows.start as usize / TILE,
            tiles: ink.tiles.len(),
        };
        // Large marks make many entries each, so fewer of them go in a run.
        let (mut sample, mut entries) = (Vec::new(), 0);
        make(0..count.min(64), &mut sample);
        sample.iter().for_each(|mark| grid.each_tile(B::bounds(mark), |_| entries += 1));
        let run = (RUN / (entries / sample.len().max(1)).max(1)).max(16);
        for first in (0..count).step_by(run * RUNS) {
            let needed = (count - first).div_ceil(run).min(RUNS);
            self.runs.resize_with(needed.max(self.runs.len()), Run::default);
            let runs = &mut self.runs[..needed];
            runs.par_iter_mut().enumerate().for_each_init(Vec::new, |marks, (index, sorted)| {
                marks.clear();
                make(first + index * run..count.min(first + (index + 1) * run), marks);
                sorted.sort::<B>(marks, grid);
            });
            // A few marks are drawn sooner than other threads could be woken.
            let share = if count < 256 { usize::MAX } else { 1 };
            let clip = ink.clip.clone();
            ink.tiles_mut().with_min_len(share).for_each(|(index, origin, tile)| {
                let marks: usize = runs.iter().map(|run| run.of(index).len()).sum();
                if marks == 0 {
                    return;
                }
                draw_through(clip.as_ref(), index, origin, tile, |tile| {
                    let pixels = tile.open();
                    if marks > BUSY {
                        fetch(pixels.iter().step_by(16).copied());
                        runs.iter()
                            .for_each(|run| fetch(run.of(index).iter().step_by(2).map(B::bounds)));
                    }
                    vectorized!(simd => draw_tile(simd, brush, runs, index, origin, pixels));
                });
            });
        }
    }
}

/// Reads values for nothing, in a loop so short that their cache misses overlap. Met one by one
/// while drawing, they would cost more than the drawing.
#[inline(always)]
fn fetch<T>(values: impl Iterator<Item = T>) {
    values.for_each(|value| _ = std::hint::black_box(value));
}

#[inline(always)]
fn draw_tile<S: Simd, B: Brush>(
    simd: S,
    brush: &B,
    runs: &[Run<B::Mark>],
    tile: usize,
    origin: [u32; 2],
    pixels: &mut [f32],
) {
    let mut notes = B::Notes::default();
    for run in runs {
        for mark in run.of(tile) {
            brush.draw(simd, mark, origin, pixels, &mut notes);
        }
    }
}

impl<M: Copy + Default + Send + Sync> Run<M> {
    /// A counting sort, which keeps the order within each tile.
    fn sort<B: Brush<Mark = M>>(&mut self, marks: &[M], grid: Grid) {
        self.ends.clear();
        self.ends.resize(grid.tiles + 1, 0);
        let next = &mut self.ends[1..];
        marks.iter().for_each(|mark| grid.each_tile(B::bounds(mark), |tile| next[tile] += 1));
        let mut total = 0;
        for next in next.iter_mut() {
            total += std::mem::replace(next, total);
        }
        if self.sorted.len() < total as usize {
            // A little to spare, since the total wavers from step to step.
            self.sorted = vec![M::default(); (total + total / 32) as usize];
        }
        for mark in marks {
            grid.each_tile(B::bounds(mark), |tile| {
                self.sorted[next[tile] as usize] = *mark;
                next[tile] += 1;
            });
        }
    }

    #[inline(always)]
    fn of(&self, tile: usize) -> &[M] {
        &self.sorted[self.ends[tile] as usize..self.ends[tile + 1] as usize]
    }
}
