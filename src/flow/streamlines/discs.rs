//! How much room many discs leave at a place. Each cell of a grid lists the discs that reach into it,
//! a vector at a time, so a search need not allow for the widest disc that there is.

use std::ops::Range;

use fearless_simd::f32x8;

use crate::math::simd::*;
use crate::math::{Point, Wrap};

/// The most cells along the side of a square canvas.
const MAX_CELLS: f32 = 1024.0;

/// Eight discs of one cell.
#[derive(Clone, Copy)]
#[repr(align(32))]
struct Block {
    /// The x and y of their centres, their radii, and the share of room that each leaves in any case.
    planes: [[f32; 8]; 4],
    /// The number of the cell's block before this one.
    before: u32,
}

/// Its discs are too far away to count. Number 0 is such a block, and ends every cell's list.
const EMPTY: Block = Block { planes: [[1e18; 8], [0.0; 8], [0.0; 8], [0.0; 8]], before: 0 };

#[derive(Clone, Copy, Default)]
struct Cell {
    last: u32,
    count: u32,
    /// The count at the latest mark.
    marked: u32,
}

#[derive(Default)]
pub(super) struct Discs {
    /// A search may stop at any room that is clearly below this.
    too_little: f32,
    /// Cells to a canvas unit.
    zoom: f32,
    size: [usize; 2],
    cells: Vec<Cell>,
    blocks: Vec<Block>,
    wrap: Wrap,
}

impl Discs {
    /// With cells of this side, or larger on a vast canvas.
    pub fn new(canvas: Point, wrap: Wrap, side: f32, too_little: f32) -> Self {
        let zoom = 1.0 / side.max((canvas.x * canvas.y).sqrt() / MAX_CELLS);
        let size = [canvas.x, canvas.y].map(|side| (side * zoom) as usize + 1);
        Self {
            too_little,
            zoom,
            size,
            cells: vec![Cell::default(); size[0] * size[1]],
            blocks: vec![EMPTY],
            wrap,
        }
    }

    /// For each row of cells within reach of a place, the numbers of those cells.
    #[inline(always)]
    fn rows(&self, place: Point, reach: f32) -> impl Iterator<Item = Range<usize>> + use<> {
        let [columns, rows] = self.size;
        let cell =
            |at: f32, count: usize| (((at * self.zoom) as i32).max(0) as usize).min(count - 1);
        let (left, right) = (cell(place.x - reach, columns), cell(place.x + reach, columns));
        let rows = cell(place.y - reach, rows)..cell(place.y + reach, rows) + 1;
        rows.map(move |row| row * columns + left..row * columns + right + 1)
    }

    pub fn add(&mut self, center: Point, radius: f32, excuse: f32) {
        if self.wrap.tile().is_none() {
            return self.insert(center, radius, excuse);
        }
        self.wrap.images(center, radius).for_each(|image| self.insert(image, radius, excuse));
    }

    fn insert(&mut self, center: Point, radius: f32, excuse: f32) {
        for row in self.rows(center, radius) {
            for Cell { last, count, .. } in &mut self.cells[row] {
                if *count % 8 == 0 {
                    let before = std::mem::replace(last, self.blocks.len() as u32);
                    self.blocks.push(Block { before, ..EMPTY });
                }
                let planes = self.blocks[*last as usize].planes.iter_mut();
                for (plane, value) in planes.zip([center.x, center.y, radius, excuse]) {
                    plane[*count as usize % 8] = value;
                }
                *count += 1;
            }
        }
    }

    pub fn mark(&mut self) {
        self.cells.iter_mut().for_each(|cell| cell.marked = cell.count);
    }

    /// The least, over the discs within `reach` of a place, of the share of that reach which a disc
    /// leaves free, plus its excuse. It is 1 at most.
    pub fn room(&self, place: Point, reach: f32) -> f32 {
        self.least(
            place,
            reach,
            |place| vectorized!(simd => self.search(simd, place, reach, false)),
        )
    }

    /// The same, if only the discs since the latest mark need count.
    pub fn new_room(&self, place: Point, reach: f32) -> f32 {
        self.least(place, reach, |place| vectorized!(simd => self.search(simd, place, reach, true)))
    }

    /// Near the edge of a tile, the discs at the opposite side count too.
    #[inline(always)]
    fn least(&self, place: Point, reach: f32, room: impl Fn(Point) -> f32) -> f32 {
        match self.wrap.tile() {
            Some(_) => self.wrap.images(place, reach).map(room).fold(1.0, f32::min),
            None => room(place),
        }
    }

    #[inline(always)]
    fn search<S: Simd>(&self, simd: S, place: Point, reach: f32, only_new: bool) -> f32 {
        let mut least = f32x8::splat(simd, reach);
        for row in self.rows(place, reach) {
            for &Cell { mut last, count, marked } in &self.cells[row] {
                let first = if !only_new {
                    0
                } else if count > marked {
                    marked / 8
                } else {
                    continue;
                };
                for _ in first..count.div_ceil(8) {
                    let Block { planes: [xs, ys, radii, excuses], before } =
                        &self.blocks[last as usize];
                    let dx = f32x8::load_array_ref(simd, xs) - place.x;
                    let dy = f32x8::load_array_ref(simd, ys) - place.y;
                    let free = ((dx * dx + dy * dy).sqrt() - f32x8::load_array_ref(simd, radii))
                        .at_least(0.0);
                    (least, last) = (
                        least.at_most(free + f32x8::load_array_ref(simd, excuses) * reach),
                        *before,
                    );
                }
            }
            if least.simd_lt(0.99 * self.too_little * reach).any_true() {
                break;
            }
        }
        least.reduce_min() / reach
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Random;

    #[test]
    fn the_room_is_the_least_that_any_disc_leaves() {
        [false, true].into_iter().for_each(compare_with_every_disc);
    }

    fn compare_with_every_disc(is_tile: bool) {
        let (canvas, mut random) = (Point::new(300.0, 200.0), Random::new(1, 0));
        let wrap = Wrap::new(canvas, is_tile);
        let (mut discs, mut all) = (Discs::new(canvas, wrap, 16.0, 0.0), Vec::new());
        for turn in 0..600 {
            let (place, reach) = (random.point(canvas), random.range(0.3..30.0));
            let left = |&(center, radius, excuse): &(Point, f32, f32)| {
                ((wrap.distance(place, center) - radius) / reach).max(0.0) + excuse
            };
            let plain = |all: &[_]| all.iter().map(left).fold(1.0, f32::min);
            assert!((discs.room(place, reach) - plain(&all)).abs() < 1e-5);
            let new = plain(&all[turn / 50 * 50..]);
            assert!((plain(&all) - 1e-5..new + 1e-5).contains(&discs.new_room(place, reach)));
            all.push((random.point(canvas), 25.0 * random.unit().powi(8), random.unit().powi(3)));
            discs.add(all[turn].0, all[turn].1, all[turn].2);
            if all.len() % 50 == 0 {
                discs.mark();
            }
        }
    }
}
