//! Finding the points of lines that lie near a place.

use crate::math::{Point, Wrap};

pub(super) const NONE: u32 = u32::MAX;

#[derive(Clone, Copy)]
pub(super) struct Spot {
    pub place: Point,
    /// The signed distance along its line from where that was started.
    pub along: f32,
    pub radius: f32,
    /// The spot that was added to the same cell before it.
    pub before: u32,
}

/// Every point of every line, by the cell that it lies in.
pub(super) struct Taken {
    pub cell: f32,
    pub cells: [usize; 2],
    pub last: Vec<u32>,
    pub spots: Vec<Spot>,
    /// The largest radius of a finished line.
    pub widest: f32,
    pub wrap: Wrap,
}

impl Taken {
    /// With cells of this side, or larger on a vast canvas.
    pub fn new(canvas: Point, wrap: Wrap, cell: f32) -> Self {
        let cell = cell.max((canvas.x * canvas.y).sqrt() / 4096.0);
        let cells = [canvas.x, canvas.y].map(|side| (side / cell) as usize + 1);
        let last = vec![NONE; cells[0] * cells[1]];
        Self { cell, cells, last, spots: Vec::new(), widest: 0.0, wrap }
    }

    fn cell_of(&self, place: Point) -> [usize; 2] {
        let cell = |at: f32, axis: usize| ((at / self.cell) as usize).min(self.cells[axis] - 1);
        [cell(place.x, 0), cell(place.y, 1)]
    }

    fn last_at(&mut self, place: Point) -> &mut u32 {
        let [column, row] = self.cell_of(place);
        &mut self.last[row * self.cells[0] + column]
    }

    pub fn add(&mut self, spot: Spot) {
        let (index, place) = (self.spots.len() as u32, self.wrap.point(spot.place));
        let before = std::mem::replace(self.last_at(place), index);
        self.spots.push(Spot { place, before, ..spot });
    }

    pub fn truncate(&mut self, len: usize) {
        for spot in self.spots.split_off(len).into_iter().rev() {
            *self.last_at(spot.place) = spot.before;
        }
    }

    /// Whether a spot in the cells within reach passes a test. On a tile, the test sees each spot on the
    /// side of the edge where it is near.
    pub fn any_within(
        &self,
        place: Point,
        reach: f32,
        mut test: impl FnMut(usize, &Spot) -> bool,
    ) -> bool {
        if self.wrap.tile().is_none() {
            return self.any_in_cells(place, reach, test);
        }
        self.wrap.images(place, reach).any(|image| {
            self.any_in_cells(image, reach, |index, spot| {
                test(index, &Spot { place: place + (spot.place - image), ..*spot })
            })
        })
    }

    fn any_in_cells(
        &self,
        place: Point,
        reach: f32,
        mut test: impl FnMut(usize, &Spot) -> bool,
    ) -> bool {
        let [left, top] = self.cell_of(place - Point::new(reach, reach));
        let [right, bottom] = self.cell_of(place + Point::new(reach, reach));
        (top..=bottom).flat_map(|row| &self.last[row * self.cells[0]..][left..=right]).any(
            |&last| {
                let mut index = last;
                while let Some(spot) = self.spots.get(index as usize) {
                    if test(index as usize, spot) {
                        return true;
                    }
                    index = spot.before;
                }
                false
            },
        )
    }
}
