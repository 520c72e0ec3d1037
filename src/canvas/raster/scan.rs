//! How much of each pixel of a tile lies inside a polygon, by the non-zero rule.
//!
//! A pixel has 4 × 4 samples. Saved pieces show which of them are inside, so sides are cut to the tile
//! and rounded just as tiny-skia does it. Each row of samples notes where sides cross it, and the
//! span between two crossings is added to a whole row of pixels at once, from a table.
//! Outlines with curves take their coverage from tiny-skia itself.

use std::ops::Range;

use fearless_simd::u8x64;

use super::blit::between;
use super::tile::TILE;
use crate::math::Point;
use crate::math::simd::*;

/// Along a tile's side.
const SAMPLES: usize = 4 * TILE;
const SIDE: f32 = TILE as f32;
/// The crossings that a row of samples has room for. Few rows have more.
const USUAL: usize = 4;

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Ramp([u8; TILE]);

/// What each pixel gets from a row of samples that is inside up to some place: 16 for a sample.
static RAMPS: [Ramp; SAMPLES + 1] = {
    let (mut ramps, mut end) = ([Ramp([0; TILE]); SAMPLES + 1], 1);
    while end <= SAMPLES {
        ramps[end] = ramps[end - 1];
        ramps[end].0[(end - 1) / 4] += 16;
        end += 1;
    }
    ramps
};

/// Twice the place of a crossing in 65,536ths of a sample, plus one if the side runs down.
type Crossing = i32;

pub(super) struct Scanner {
    /// From 0 to 255.
    pub coverages: [[u8; TILE]; TILE],
    /// How much more the outline winds round the left end of each row than round the one above.
    entering: [i32; SAMPLES + 1],
    counts: [u32; SAMPLES],
    crossings: [[Crossing; USUAL]; SAMPLES],
    /// The crossings that there was no room for, each with its row.
    more: Vec<(u8, Crossing)>,
    sorted: Vec<Crossing>,
}

impl Default for Scanner {
    fn default() -> Self {
        Self {
            coverages: [[0; TILE]; TILE],
            entering: [0; SAMPLES + 1],
            counts: [0; SAMPLES],
            crossings: [[0; USUAL]; SAMPLES],
            more: Vec::new(),
            sorted: Vec::new(),
        }
    }
}

/// A place in the tile, in 64ths of a sample.
#[inline(always)]
fn fixed(pixels: f32) -> i32 {
    (between(pixels, 0.0, SIDE) * 256.0) as i32
}

/// How many samples have their middles before such a place.
#[inline(always)]
fn before(fixed: i32) -> usize {
    ((fixed + 32) >> 6) as usize
}

/// The second coordinate of the line through two points, where the first is `at`.
fn meet(at: f32, from: [f32; 2], to: [f32; 2]) -> f32 {
    if (to[0] - from[0]).abs() <= 1.0 / 4096.0 {
        return (from[1] + to[1]) * 0.5;
    }
    let ([a, b], [c, d]) = (from.map(f64::from), to.map(f64::from));
    let second = (b + (f64::from(at) - a) * (d - b) / (c - a)) as f32;
    second.max(from[1].min(to[1])).min(from[1].max(to[1]))
}

impl Scanner {
    /// Takes in a side, given from the tile's top left corner.
    #[inline]
    pub fn side(&mut self, from: Point, to: Point) {
        let is_inside =
            |point: Point| (0.0..SIDE).contains(&point.x) & (0.0..SIDE).contains(&point.y);
        if is_inside(from) & is_inside(to) {
            self.cross(from, to);
        } else if (from.y > 0.0 || to.y > 0.0) && (from.y < SIDE || to.y < SIDE) {
            self.cut(from, to);
        }
    }

    /// A side that has an end outside: first to the tile's rows, and then to its columns.
    fn cut(&mut self, from: Point, to: Point) {
        let to_rows = |end: Point| match between(end.y, 0.0, SIDE) {
            y if y == end.y => end,
            y => Point::new(meet(y, [from.y, from.x], [to.y, to.x]), y),
        };
        let (from, to) = (to_rows(from), to_rows(to));
        if from.x <= 0.0 && to.x <= 0.0 {
            return self.pass_left(from.y, to.y);
        }
        if from.x >= SIDE && to.x >= SIDE {
            return;
        }
        let to_columns = |end: Point| match between(end.x, 0.0, SIDE) {
            x if x == end.x => end,
            x => Point::new(x, meet(x, from.into(), to.into())),
        };
        let (start, end) = (to_columns(from), to_columns(to));
        if from.x < 0.0 {
            self.pass_left(from.y, start.y);
        } else if to.x < 0.0 {
            self.pass_left(end.y, to.y);
        }
        self.cross(start, end);
    }

    /// Takes in a line that goes from one height to another, to the left of the tile.
    #[inline]
    pub fn pass_left(&mut self, from: f32, to: f32) {
        self.entering[before(fixed(from))] += 1;
        self.entering[before(fixed(to))] -= 1;
    }

    /// Notes where a side within the tile crosses each row.
    #[inline]
    fn cross(&mut self, from: Point, to: Point) {
        let (from, to) = ([fixed(from.x), fixed(from.y)], [fixed(to.x), fixed(to.y)]);
        let is_down = from[1] < to[1];
        let ([x, y], end) = if is_down { (from, to) } else { (to, from) };
        let rows = before(y)..before(end[1]).min(SAMPLES);
        if rows.is_empty() {
            return;
        }
        let slope = ((end[0] - x) << 16) / (end[1] - y);
        let to_first = 64 * rows.start as i32 + 32 - y;
        let first = x + ((i64::from(slope) * i64::from(to_first)) >> 16) as i32;
        let mut crossing = first << 11 | i32::from(is_down);
        for row in rows {
            match self.crossings[row].get_mut(self.counts[row] as usize) {
                Some(free) => *free = crossing,
                None => self.more.push((row as u8, crossing)),
            }
            self.counts[row] += 1;
            crossing = crossing.wrapping_add(slope << 1);
        }
    }

    /// Turns the sides into the coverage of some rows of pixels, in which they all lie, and forgets
    /// them.
    #[inline(always)]
    pub fn sweep<S: Simd>(&mut self, simd: S, rows: Range<usize>) {
        self.more.sort_unstable_by_key(|&(row, _)| std::cmp::Reverse(row));
        let (mut winding, end) = (0, 4 * rows.end);
        for y in rows {
            // Written out, so that the coverage stays in a register and each row has its own branches.
            let coverage = u8x64::splat(simd, 0);
            let coverage = self.add_samples::<S, 0>(coverage, y, &mut winding);
            let coverage = self.add_samples::<S, 1>(coverage, y, &mut winding);
            let coverage = self.add_samples::<S, 2>(coverage, y, &mut winding);
            let coverage = self.add_samples::<S, 3>(coverage, y, &mut winding);
            coverage.store_slice(&mut self.coverages[y]);
        }
        self.entering[end] = 0;
    }

    /// Adds one of the four rows of samples in a row of pixels. `winding` is the count at its left end.
    #[inline(always)]
    fn add_samples<S: Simd, const PART: usize>(
        &mut self,
        coverage: u8x64<S>,
        y: usize,
        winding: &mut i32,
    ) -> u8x64<S> {
        let row = 4 * (y % TILE) + PART;
        *winding += std::mem::take(&mut self.entering[row]);
        let [a, b, ..] = self.crossings[row];
        match std::mem::take(&mut self.counts[row]) {
            2 if *winding == 0 && (a ^ b) & 1 == 1 => {
                add_span(coverage, PART, place(a.min(b)), place(a.max(b)))
            }
            0 => add_row(coverage, PART, *winding, &[]),
            1 => add_row(coverage, PART, *winding, &[a]),
            2 => add_row(coverage, PART, *winding, &[a.min(b), a.max(b)]),
            count => add_row(coverage, PART, *winding, self.sort(row, count as usize)),
        }
    }

    /// A row's crossings from left to right. The rows must be asked for in order.
    #[inline(never)]
    fn sort(&mut self, row: usize, count: usize) -> &[Crossing] {
        self.sorted.clear();
        self.sorted.extend(&self.crossings[row][..count.min(USUAL)]);
        let own = self.more.len() - count.saturating_sub(USUAL);
        self.sorted.extend(self.more.drain(own..).map(|(_, crossing)| crossing));
        self.sorted.sort_unstable();
        &self.sorted
    }

    /// Sets some rows of coverage for an upright rectangle, whose rows of samples are all alike.
    #[inline(always)]
    pub fn rectangle<S: Simd>(&mut self, simd: S, [from, to]: [Point; 2], rows: Range<usize>) {
        let [left, top, right, bottom] = [from.x, from.y, to.x, to.y].map(|at| before(fixed(at)));
        let whole = alike(simd, 0..4, left, right);
        for y in rows {
            let parts = top.saturating_sub(4 * y)..bottom.saturating_sub(4 * y).min(4);
            (if parts == (0..4) { whole } else { alike(simd, parts, left, right) })
                .store_slice(&mut self.coverages[y]);
        }
    }
}

/// The coverage from some rows of samples that all have this one span.
#[inline(always)]
fn alike<S: Simd>(simd: S, parts: Range<usize>, start: usize, end: usize) -> u8x64<S> {
    let mut coverage = u8x64::splat(simd, 0);
    for part in parts {
        coverage = add_span(coverage, part, start, end);
    }
    coverage
}

/// How many samples lie before a crossing.
#[inline(always)]
fn place(crossing: Crossing) -> usize {
    (((crossing + (1 << 16)) as u32 >> 17) as usize).min(SAMPLES)
}

/// Adds the spans between crossings, which are in order, that the outline winds round.
#[inline(always)]
fn add_row<S: Simd>(
    mut coverage: u8x64<S>,
    part: usize,
    mut winding: i32,
    crossings: &[Crossing],
) -> u8x64<S> {
    let mut start = 0;
    for crossing in crossings {
        let place = place(*crossing);
        if winding == 0 {
            start = place;
        }
        winding += 2 * (crossing & 1) - 1;
        if winding == 0 {
            coverage = add_span(coverage, part, start, place);
        }
    }
    if winding == 0 { coverage } else { add_span(coverage, part, start, SAMPLES) }
}

#[inline(always)]
fn add_span<S: Simd>(coverage: u8x64<S>, part: usize, start: usize, end: usize) -> u8x64<S> {
    let simd = coverage.simd;
    let inside = u8x64::from_slice(simd, &RAMPS[end].0) - u8x64::from_slice(simd, &RAMPS[start].0);
    // A whole last row counts for one less, so that a whole pixel has 255.
    coverage.saturating_add(if part == 3 { inside.min(63) } else { inside })
}
