//! From canvas units to cells, along one side of a grid.

use crate::math::simd::ROUNDER;

/// Adding this to a float from 0 up to itself leaves the float in the low bits, in 256ths.
const FIXER: f32 = 32_768.0;
pub(super) const FRACTION_BITS: u32 = 8;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Axis {
    pub cells: usize,
    /// In canvas units.
    pub length: f32,
    /// Cells to a canvas unit.
    pub density: f32,
    pub wraps: bool,
}

impl Axis {
    pub fn new(length: f32, cells: usize, wraps: bool) -> Self {
        Self { cells, length, density: cells as f32 / length, wraps }
    }

    /// The middle of a cell, in canvas units.
    #[inline]
    pub fn center(self, cell: usize) -> f32 {
        (cell as f32 + 0.5) / self.density
    }

    /// A coordinate in 256ths of a cell, less `shift` cells. It is past the last cell for all that is
    /// off the grid, NaN too, so one comparison checks it. A cast takes several times as long.
    #[inline]
    pub fn fixed(self, at: f32, shift: f32) -> u32 {
        (at * self.density + (FIXER - shift)).to_bits().wrapping_sub(FIXER.to_bits())
    }

    /// The same place on the grid if it wraps, to within rounding.
    #[inline(always)]
    pub fn wrap(self, at: f32) -> f32 {
        let laps = at * (1.0 / self.length) - 0.5 + ROUNDER - ROUNDER;
        at - laps * if self.wraps { self.length } else { 0.0 }
    }

    /// The same place on the grid if it wraps, and otherwise the nearest. NaN becomes 0.
    #[inline(always)]
    pub fn confine(self, at: f32) -> f32 {
        let at = if self.wraps { self.wrap(at) } else { at };
        let at = if at > 0.0 { at } else { 0.0 };
        if at < self.length { at } else { self.length }
    }

    /// The cell that any coordinate reads, with no branch that a loop could not be made vectors over.
    #[inline(always)]
    pub fn nearest(self, at: f32) -> u32 {
        (self.fixed(self.confine(at), 0.0) >> FRACTION_BITS).min(self.cells as u32 - 1)
    }

    /// The cell that stands for one which may be off the grid: round the other side, or at the edge.
    #[inline]
    pub fn cell(self, cell: isize) -> usize {
        let cells = self.cells as isize;
        match cell {
            _ if (0..cells).contains(&cell) => cell as usize,
            _ if self.wraps => cell.rem_euclid(cells) as usize,
            _ => cell.clamp(0, cells - 1) as usize,
        }
    }

    /// As [`cell`](Self::cell), but an edge that does not wrap is a mirror, so that a blur loses nothing.
    pub fn mirrored(self, cell: isize) -> usize {
        let folded = cell.rem_euclid(2 * self.cells as isize) as usize;
        if self.wraps { self.cell(cell) } else { folded.min(2 * self.cells - 1 - folded) }
    }

    /// The two cells whose middles lie either side of a coordinate, and the second one's share.
    #[inline]
    pub fn between(self, at: f32) -> ([usize; 2], f32) {
        let at = if (0.0..self.length).contains(&at) { at } else { self.confine(at) };
        let place = at * self.density + 0.5;
        let next = place as i32;
        ([self.cell(next as isize - 1), self.cell(next as isize)], place - next as f32)
    }
}
