//! How much of each pixel of a tile lies inside a polygon, by the non-zero rule.
//!
//! A side leaves the signed area below it in each pixel that it crosses, and the rest of its width in
//! the pixel under that. Adding those up from the top, whole rows at a time, gives each pixel's mean
//! winding number. The numbers are whole, so nothing is left over outside the polygon.
//!
//! That mean is the exact coverage while the polygon winds only one way, and only once. Otherwise
//! two rings that meet could cancel, and leave a crack. Such a tile is sampled along four upright
//! lines in each pixel, where the rule can be applied to one crossing after another.

use std::cell::Cell;
use std::ops::Range;

use fearless_simd::{f32x8, i32x8};

use super::areas::{PIXEL, Pieces, Place};
use super::blit::between;
use super::tile::TILE;
use crate::math::Point;
use crate::math::simd::*;

/// Columns are covered this many at a time.
pub(super) const GROUP: usize = 8;
const SIDE: f32 = TILE as f32;
/// The area of a pixel: twice the square of its steps, so that no mean has to be halved.
const WHOLE: i32 = 2 * PIXEL * PIXEL;
/// The steps from one upright line of samples to the next.
const PITCH: i32 = PIXEL / 4;
const LINES: usize = 4 * TILE;

/// The part of a tile outside which nothing is covered.
#[derive(Clone, Default)]
pub(super) struct Region {
    pub rows: Range<usize>,
    pub groups: Range<usize>,
    /// Whether every pixel of the tile is wholly covered.
    pub is_full: bool,
}

#[repr(align(64))]
pub(super) struct Scanner {
    /// From 0 to 1.
    coverages: [[f32; TILE]; TILE],
    /// How much more each pixel is wound round than the one above. It is all 0 between polygons.
    changes: [[i32; TILE]; TILE + 4],
    sides: Vec<[Place; 2]>,
    /// Where the sides that pass above the tile start and end.
    above: Vec<[i32; 2]>,
    pieces: Pieces,
    crossings: Vec<u32>,
}

impl Default for Scanner {
    fn default() -> Self {
        let (sides, above, pieces, crossings) = Default::default();
        Self {
            coverages: [[0.0; TILE]; TILE],
            changes: [[0; TILE]; TILE + 4],
            sides,
            above,
            pieces,
            crossings,
        }
    }
}

thread_local! {
    static SPARE: Cell<Option<Box<Scanner>>> = const { Cell::new(None) };
}

/// The thread's scanner, once it is asked for. Clearing a new one for each tile would take as long as
/// drawing a shape on it.
#[derive(Default)]
pub(super) struct LentScanner(Option<Box<Scanner>>);

impl LentScanner {
    pub fn get(&mut self) -> &mut Scanner {
        self.0.get_or_insert_with(|| SPARE.take().unwrap_or_default())
    }
}

impl Drop for LentScanner {
    fn drop(&mut self) {
        if self.0.is_some() && !std::thread::panicking() {
            SPARE.set(self.0.take());
        }
    }
}

#[inline(always)]
fn steps(pixels: f32) -> i32 {
    ((between(pixels, 0.0, SIDE) * PIXEL as f32 + ROUNDER).to_bits() - ROUNDER.to_bits()) as i32
}

/// The second coordinate of the line through two points, where the first is `at`.
fn meet(at: f32, from: [f32; 2], to: [f32; 2]) -> f32 {
    let ([a, b], [c, d]) = (from.map(f64::from), to.map(f64::from));
    let second = (b + (f64::from(at) - a) * (d - b) / (c - a)) as f32;
    between(second, from[1].min(to[1]), from[1].max(to[1]))
}

impl Scanner {
    /// The coverage of a row, which means something only inside the region.
    #[inline(always)]
    pub fn row(&self, region: &Region, y: usize) -> &[f32; TILE] {
        if region.is_full { &[1.0; TILE] } else { &self.coverages[y] }
    }

    /// Takes in the sides between some corners, which are all inside the tile at `origin`.
    pub fn sides_inside(&mut self, corners: &[Point], origin: Point) {
        let place = |corner: &Point| [steps(corner.x - origin.x), steps(corner.y - origin.y)];
        let Some(mut latest) = corners.first().map(place) else { return };
        self.sides.extend(
            corners[1..].iter().map(place).map(|next| [std::mem::replace(&mut latest, next), next]),
        );
    }

    /// Takes in a side, given from the tile's top left corner.
    #[inline]
    pub fn side(&mut self, from: Point, to: Point) {
        let is_inside = |at: Point| (at.x >= 0.0) & (at.x <= SIDE) & (at.y >= 0.0) & (at.y <= SIDE);
        if is_inside(from) & is_inside(to) {
            self.keep(from, to);
        } else if (from.x > 0.0 || to.x > 0.0) && (from.x < SIDE || to.x < SIDE) {
            self.cut(from, to);
        }
    }

    /// A side that has an end outside: first to the tile's columns, and then to its rows.
    fn cut(&mut self, from: Point, to: Point) {
        let to_columns = |end: Point| match between(end.x, 0.0, SIDE) {
            x if x == end.x => end,
            x => Point::new(x, meet(x, from.into(), to.into())),
        };
        let (from, to) = (to_columns(from), to_columns(to));
        if from.y <= 0.0 && to.y <= 0.0 {
            return self.pass_above(from.x, to.x);
        }
        if from.y >= SIDE && to.y >= SIDE {
            return;
        }
        let to_rows = |end: Point| match between(end.y, 0.0, SIDE) {
            y if y == end.y => end,
            y => Point::new(meet(y, [from.y, from.x], [to.y, to.x]), y),
        };
        let (start, end) = (to_rows(from), to_rows(to));
        if from.y < 0.0 {
            self.pass_above(from.x, start.x);
        } else if to.y < 0.0 {
            self.pass_above(end.x, to.x);
        }
        self.keep(start, end);
    }

    #[inline(always)]
    fn keep(&mut self, from: Point, to: Point) {
        self.sides.push([[steps(from.x), steps(from.y)], [steps(to.x), steps(to.y)]]);
    }

    /// Takes in a line that goes from one place across to another, above the tile.
    pub fn pass_above(&mut self, from: f32, to: f32) {
        match self.above.last_mut() {
            Some([_, end]) if *end == steps(from) => *end = steps(to),
            _ => self.above.push([steps(from), steps(to)]),
        }
    }

    /// Turns the sides into the coverage of a region in which they all lie, and forgets them.
    pub fn sweep(&mut self, mut region: Region) -> Region {
        let is_across = |line: &[i32; 2]| line.iter().all(|x| x % (TILE as i32 * PIXEL) == 0);
        if self.sides.is_empty() && self.above.iter().all(is_across) {
            region.is_full =
                self.above.drain(..).map(|[from, to]| (to - from).signum()).sum::<i32>() != 0;
            return if region.is_full { region } else { Region::default() };
        }
        self.add_areas();
        if !vectorized!(simd => self.add_up(simd, &region)) {
            self.add_samples();
            vectorized!(simd => self.add_up(simd, &region));
        }
        self.sides.clear();
        self.above.clear();
        region
    }

    /// Notes a line of this signed width within one pixel. `depths` is the sum of its ends' depths.
    #[inline(always)]
    fn add(
        changes: &mut [[i32; TILE]; TILE + 4],
        [column, row]: [i32; 2],
        width: i32,
        depths: i32,
    ) {
        let (column, next) = (column as usize % TILE, width * (depths - 2 * PIXEL * row));
        let [own, below, ..] = &mut changes[row as usize..] else { return };
        own[column] = own[column].wrapping_add(2 * PIXEL * width - next);
        below[column] = below[column].wrapping_add(next);
    }

    fn add_areas(&mut self) {
        if !self.above.is_empty() {
            let (mut rises, mut width) = ([0_i32; TILE + 2], 0_i32);
            for (x, sign) in self.above.iter().flat_map(|&[from, to]| [(from, 1), (to, -1)]) {
                rises[(x / PIXEL) as usize] += sign * (PIXEL - x % PIXEL);
                rises[(x / PIXEL) as usize + 1] += sign * (x % PIXEL);
            }
            for (change, rise) in self.changes[0].iter_mut().zip(rises) {
                width += rise;
                *change = width.wrapping_mul(2 * PIXEL);
            }
        }
        let Self { sides, pieces, changes, .. } = self;
        let changes = changes.as_flattened_mut();
        pieces.add(sides, changes);
    }

    /// Notes where each upright line of samples enters the polygon, and where it leaves.
    #[inline(never)]
    fn add_samples(&mut self) {
        let lines_before = |x: i32| (x + PITCH / 2 - 1) / PITCH;
        let mut rises = [0; LINES + 1];
        for &[from, to] in &self.above {
            rises[lines_before(from) as usize] += 1;
            rises[lines_before(to) as usize] -= 1;
        }
        for &side in &self.sides {
            let (sign, [[left, first], [right, last]]) = rightward(side);
            let slope = i64::from(((last - first) << 16) / (right - left).max(1));
            self.crossings.extend((lines_before(left)..lines_before(right)).map(|line| {
                let y = first + ((i64::from(line * PITCH + PITCH / 2 - left) * slope) >> 16) as i32;
                (line << 16 | y << 1 | i32::from(sign > 0)) as u32
            }));
        }
        self.crossings.sort_unstable();
        let (mut crossings, mut entering) = (self.crossings.drain(..).peekable(), 0);
        for line in 0..LINES as i32 {
            let mut turn = |y: i32, before: i32, after: i32| {
                let width = PITCH * (i32::from(after != 0) - i32::from(before != 0));
                Self::add(&mut self.changes, [line / 4, y >> 8], width, 2 * y);
            };
            entering += rises[line as usize];
            let mut winding = entering;
            turn(0, 0, winding);
            while let Some(crossing) = crossings.next_if(|crossing| crossing >> 16 == line as u32) {
                let before = winding;
                winding += 2 * (crossing & 1) as i32 - 1;
                turn((crossing & 0xffff) as i32 >> 1, before, winding);
            }
        }
    }

    /// Turns the changes into coverage, and says whether that is exact.
    #[inline(always)]
    fn add_up<S: Simd>(&mut self, simd: S, region: &Region) -> bool {
        let zero = i32x8::splat(simd, 0);
        let (mut least, mut most) = (zero, zero);
        let (changes, coverages) =
            (&mut self.changes[region.rows.clone()], &mut self.coverages[region.rows.clone()]);
        for group in region.groups.start..region.groups.end.min(TILE / GROUP) {
            let (columns, mut winding) = (GROUP * group..GROUP * (group + 1), zero);
            for (changes, coverages) in changes.iter_mut().zip(&mut *coverages) {
                winding += i32x8::from_slice(simd, &changes[columns.clone()]);
                zero.store_slice(&mut changes[columns.clone()]);
                (least, most) = (least.min(winding), most.max(winding));
                let coverage =
                    winding.abs().min(WHOLE).to_float::<f32x8<S>>() * (1.0 / WHOLE as f32);
                coverage.store_slice(&mut coverages[columns.clone()]);
            }
        }
        for changes in &mut self.changes[region.rows.end..][..2] {
            for changes in &mut changes.as_chunks_mut().0[region.groups.clone()] {
                zero.store_array(changes);
            }
        }
        // Rounding may leave a sliver the wrong way round.
        most.reduce_max().abs_diff(least.reduce_min()) <= (WHOLE + WHOLE / 32) as u32
    }

    /// Sets the coverage of every pixel.
    pub fn set(&mut self, coverages: impl Iterator<Item = f32>) -> Region {
        self.coverages
            .as_flattened_mut()
            .iter_mut()
            .zip(coverages)
            .for_each(|(own, new)| *own = new);
        Region { rows: 0..TILE, groups: 0..TILE / GROUP, is_full: false }
    }

    /// Sets the coverage of a region to that of an upright rectangle.
    pub fn rectangle(&mut self, [from, to]: [Point; 2], mut region: Region) -> Region {
        region.is_full = from.x <= 0.0 && from.y <= 0.0 && to.x >= SIDE && to.y >= SIDE;
        if region.is_full {
            return region;
        }
        let share = |i: usize, from: f32, to: f32| {
            between(to - i as i32 as f32, 0.0, 1.0) - between(from - i as i32 as f32, 0.0, 1.0)
        };
        for group in region.groups.clone() {
            let across: [f32; GROUP] =
                std::array::from_fn(|i| share(GROUP * group + i, from.x, to.x));
            for y in region.rows.clone() {
                let down = share(y, from.y, to.y);
                self.coverages[y].as_chunks_mut().0[group] = across.map(|across| across * down);
            }
        }
        region
    }
}

/// 1 if a side runs to the right and else -1, and its ends from left to right.
#[inline(always)]
fn rightward([from, to]: [Place; 2]) -> (i32, [Place; 2]) {
    if from[0] < to[0] { (1, [from, to]) } else { (-1, [to, from]) }
}
