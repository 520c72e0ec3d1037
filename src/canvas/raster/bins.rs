//! Drawing many primitives in parallel: sort them by tile, then draw each tile's primitives in
//! their own order. How the work is split among threads never changes a pixel.

use std::ops::Range;

use super::blit::Blitter;
use super::clip_mask::{ClipMask, draw_through};
use super::ink::Ink;
use super::tile::{TILE, Tile, TilePosition};
use crate::math::simd::*;
use crate::parallel::{InParallel, job_size};

/// Entries that are sorted together, within the second cache.
const RUN: usize = 8192;
/// Runs that are held at once, which bounds the memory whatever the number of primitives.
const MAX_RUNS: usize = 160;

/// With more primitives than this, a tile is worth fetching whole.
const BUSY: usize = 100;
/// Primitives that reach fewer pixels than this are drawn sooner than other threads could be woken.
const LIGHT: usize = 1 << 13;

/// Buffers that serve from step to step.
pub(super) struct Bins<P> {
    runs: Vec<Run<P>>,
    /// How many of them have primitives that are still to be drawn.
    held: usize,
}

impl<P> Default for Bins<P> {
    fn default() -> Self {
        Self { runs: Vec::new(), held: 0 }
    }
}

struct Run<P> {
    /// A copy of each primitive for each tile that it touches.
    sorted: Vec<P>,
    /// Where each tile's primitives end in `sorted`, after a leading 0.
    ends: Vec<u32>,
}

/// What a thread needs while it sorts.
struct SortBuffers<P> {
    primitives: Vec<P>,
    /// A tile's number and a primitive's.
    entries: Vec<[u32; 2]>,
    order: Vec<u32>,
}

/// The band's grid of tiles.
#[derive(Clone, Copy)]
struct TileLayout {
    columns: usize,
    first_row: usize,
    tiles: usize,
}

impl TileLayout {
    #[inline(always)]
    fn each_tile<B: Blitter>(self, primitive: &B::Primitive, mut visit: impl FnMut(usize)) {
        if let Some(tile) = B::only_tile(primitive) {
            return visit(tile);
        }
        let [left, top, right, bottom] = B::bounds(primitive).map(|edge| usize::from(edge) / TILE);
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

impl<P: Copy + Send + Sync> Bins<P> {
    /// Sorts the primitives that `make` gives for the items from 0 to `count`, after any that are held.
    /// It draws only those that there is no room to hold.
    pub fn sort<B: Blitter<Primitive = P>>(
        &mut self,
        ink: &mut Ink,
        blitter: &B,
        count: usize,
        make: impl Fn(Range<usize>, &mut Vec<P>) + Sync,
    ) {
        let first_row = ink.rows.start as usize / TILE;
        let layout = TileLayout { columns: ink.columns(), first_row, tiles: ink.tiles.len() };
        // Large primitives make many entries each, so fewer of them go in a run.
        let (mut sample, mut entries) = (Vec::new(), 0);
        make(0..count.min(64), &mut sample);
        sample.iter().for_each(|primitive| layout.each_tile::<B>(primitive, |_| entries += 1));
        let run = (RUN / (entries / sample.len().max(count.min(64)).max(1)).max(1)).max(16);
        let buffers = || {
            let room = run.min(count) * 9 / 8;
            let (primitives, entries) = (Vec::with_capacity(room), Vec::with_capacity(room));
            SortBuffers { primitives, entries, order: Vec::new() }
        };
        for first in (0..count).step_by(run * MAX_RUNS) {
            let more = (count - first).div_ceil(run).min(MAX_RUNS);
            if self.held + more > MAX_RUNS {
                self.draw(ink, blitter, &[]);
            }
            let (earlier, empty) = (self.held, || Run { sorted: Vec::new(), ends: Vec::new() });
            self.held += more;
            self.runs.resize_with(self.held.max(self.runs.len()), empty);
            let runs = self.runs[earlier..self.held].iter_mut().enumerate();
            runs.in_parallel().for_each_init(buffers, |buffers, (index, sorted)| {
                buffers.primitives.clear();
                let items = first + index * run..count.min(first + (index + 1) * run);
                make(items, &mut buffers.primitives);
                sorted.sort::<B>(buffers, layout);
            });
        }
    }

    /// Draws the primitives that are held, except on the tiles that are `done`, and forgets them.
    pub fn draw<B: Blitter<Primitive = P>>(&mut self, ink: &mut Ink, blitter: &B, done: &[bool]) {
        if self.held == 0 || !(done.is_empty() || done.contains(&false)) {
            return self.forget();
        }
        let clip = ink.clip.clone();
        let share = if self.is_light::<B>() { usize::MAX } else { job_size(ink.tiles.len()) };
        let draw = |held: Option<(TilePosition, &mut Tile)>, next: &[f32]| {
            if let Some((at, tile)) = held {
                self.draw_on(blitter, clip.as_deref(), at, tile, next);
            }
        };
        // Each tile is drawn once the next is known, so that the next can be on its way from memory.
        ink.tiles_mut().with_min_len(share).for_each_job(|job| {
            let mut before = None;
            for (at, tile) in job.filter(|(at, _)| done.get(at.index) != Some(&true)) {
                draw(before, if self.count(at.index) > BUSY { tile.stored() } else { &[] });
                before = Some((at, tile));
            }
            draw(before, &[]);
        });
        self.forget();
    }

    pub fn forget(&mut self) {
        self.held = 0;
    }

    fn is_light<B: Blitter<Primitive = P>>(&self) -> bool {
        let side = |first: u16, last: u16| usize::from(last.saturating_sub(first)).min(TILE) + 4;
        let bounds = self.runs[..self.held].iter().flat_map(|run| &run.sorted).map(B::bounds);
        let mut pixels =
            bounds.map(|[left, top, right, bottom]| side(left, right) * side(top, bottom));
        pixels.try_fold(LIGHT, usize::checked_sub).is_some()
    }

    /// Whether any primitives are held for the tile with this number.
    pub fn reaches(&self, index: usize) -> bool {
        self.runs[..self.held].iter().any(|run| !run.of(index).is_empty())
    }

    fn count(&self, index: usize) -> usize {
        self.runs[..self.held].iter().map(|run| run.of(index).len()).sum()
    }

    /// Draws the primitives that are held for one tile. `next` is pixels that will be wanted after it.
    pub fn draw_on<B: Blitter<Primitive = P>>(
        &self,
        blitter: &B,
        clip: Option<&ClipMask>,
        at: TilePosition,
        tile: &mut Tile,
        next: &[f32],
    ) {
        let lists = self.runs[..self.held].iter().map(|run| run.of(at.index));
        let lists: Vec<&[P]> = lists.filter(|primitives| !primitives.is_empty()).collect();
        let mut draw = |lists: &[&[P]]| {
            draw_through(clip, at, tile, |tile| {
                let pixels = tile.open();
                vectorized!(simd => draw_tile(simd, blitter, lists, at.origin, pixels, next));
            })
        };
        if lists.is_empty() {
            return;
        }
        if blitter.is_clipped_singly() && clip.is_some_and(|clip| clip.has_edge_in(at)) {
            lists.iter().flat_map(|list| list.chunks(1)).for_each(|one| draw(&[one]));
        } else {
            draw(&lists);
        }
    }
}

/// A tile's primitives lie in many short lists, and land anywhere in it, so the processor cannot
/// guess what to fetch. Asked for a little at a time, the lists ahead and the next tile come while
/// it draws.
#[inline(always)]
fn draw_tile<S: Simd, B: Blitter>(
    simd: S,
    blitter: &B,
    lists: &[&[B::Primitive]],
    origin: [u32; 2],
    pixels: &mut [f32],
    next: &[f32],
) {
    const LINES: usize = 8;
    let (mut scratch, mut parts) = (B::Scratch::default(), next.chunks_exact(16 * LINES));
    let count: usize = lists.iter().map(|primitives| primitives.len()).sum();
    let between = (count / parts.len().max(1)).max(1);
    let fetch = |list: &[B::Primitive]| prefetch(list, (size_of_val(list) / 64 + 2).min(4 * LINES));
    lists.iter().take(2).for_each(|list| fetch(list));
    for (index, primitives) in lists.iter().enumerate() {
        if let Some(ahead) = lists.get(index + 2) {
            fetch(ahead);
        }
        blitter.prefetch(primitives);
        for primitives in primitives.chunks(between) {
            if let Some(part) = parts.next() {
                prefetch(part, LINES);
            }
            for primitive in primitives {
                blitter.draw(simd, primitive, origin, pixels, &mut scratch);
            }
        }
    }
}

impl<P: Copy + Send + Sync> Run<P> {
    /// A counting sort, which keeps the order within each tile. It sorts numbers and then copies
    /// the primitives out in order, because writing all over a buffer that has left the cache is
    /// far slower.
    fn sort<B: Blitter<Primitive = P>>(
        &mut self,
        SortBuffers { primitives, entries, order }: &mut SortBuffers<P>,
        layout: TileLayout,
    ) {
        self.ends.clear();
        self.ends.resize(layout.tiles + 1, 0);
        let next = &mut self.ends[1..];
        // As a variable of its own, its length can stay in a register.
        let mut list = std::mem::take(entries);
        list.clear();
        for (primitive, number) in primitives.iter().zip(0..) {
            // Counting leaves the way to memory free, so the buffer can come meanwhile.
            prefetch(self.sorted.get(number as usize..).unwrap_or(primitives), 1);
            layout.each_tile::<B>(primitive, |tile| {
                next[tile] += 1;
                list.push([tile as u32, number]);
            });
        }
        let mut total = 0;
        for next in next.iter_mut() {
            total += std::mem::replace(next, total);
        }
        order.resize(list.len(), 0);
        let (primitives, order) = (&primitives[..], &mut order[..]);
        for &[tile, number] in &list {
            let place = next[tile as usize];
            (order[place as usize], next[tile as usize]) = (number, place + 1);
        }
        *entries = list;
        self.sorted.clear();
        if self.sorted.capacity() < order.len() {
            // A little to spare, since the total wavers from step to step.
            self.sorted = Vec::with_capacity(order.len() + order.len() / 32);
        }
        self.sorted.extend(order.iter().map(|&number| primitives[number as usize]));
    }

    #[inline(always)]
    fn of(&self, tile: usize) -> &[P] {
        &self.sorted[self.ends[tile] as usize..self.ends[tile + 1] as usize]
    }
}
