//! A square of pixels, which takes no memory until it is drawn on.

use std::ops::Range;

pub(super) use super::planes::ROW;
pub(crate) use super::planes::TILE;
use super::shading::Shading;
use crate::math::simd::*;

/// Where a tile is: its number in the ink, and the pixel at its top left.
#[derive(Clone, Copy)]
pub(super) struct TilePosition {
    pub index: usize,
    pub origin: [u32; 2],
}

impl TilePosition {
    pub fn new(index: usize, columns: usize, top: u32) -> Self {
        let origin = [(index % columns * TILE) as u32, top + (index / columns * TILE) as u32];
        Self { index, origin }
    }
}

#[derive(Default)]
pub(super) struct Tile {
    storage: Vec<f32>,
    shading: Shading,
    state: State,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum State {
    #[default]
    Blank,
    Inked,
    /// Its shading stands for its pixels, until it is drawn on.
    Shaded,
}

impl Tile {
    /// Where the pixels lie in the storage: on whole cache lines.
    fn span(&self) -> Range<usize> {
        let skip = self.storage.as_ptr().addr().wrapping_neg() % 64 / 4;
        skip..skip + ROW * TILE
    }

    pub fn is_blank(&self) -> bool {
        self.state == State::Blank
    }

    pub fn clear(&mut self) {
        self.state = State::Blank;
    }

    /// The pixels, unless it is blank. A shaded tile's are worked out in `spare`.
    pub fn pixels<'a>(&'a self, spare: &'a mut Self) -> Option<&'a [f32]> {
        match self.state {
            State::Blank => None,
            State::Inked => Some(self.stored()),
            State::Shaded => {
                spare.copy(self);
                Some(spare.stored())
            }
        }
    }

    /// The pixels of an inked tile. A blank or a shaded tile gives an empty slice.
    pub fn stored(&self) -> &[f32] {
        if self.state == State::Inked { &self.storage[self.span()] } else { &[] }
    }

    /// Takes on the pixels of another tile.
    pub fn copy(&mut self, other: &Self) {
        match other.state {
            State::Blank => self.clear(),
            State::Inked => self.overwrite().copy_from_slice(other.stored()),
            State::Shaded => other.shading.expand(self.overwrite()),
        }
    }

    pub fn shading(&self) -> Option<&Shading> {
        (self.state == State::Shaded).then_some(&self.shading)
    }

    /// The pixels, for drawing on.
    pub fn open(&mut self) -> &mut [f32] {
        match self.state {
            State::Blank => self.overwrite().fill(0.0),
            State::Inked => {}
            State::Shaded => {
                let shading = std::mem::take(&mut self.shading);
                shading.expand(self.overwrite());
                self.shading = shading;
            }
        }
        self.overwrite()
    }

    /// The pixels, for a caller that will set every one.
    pub fn overwrite(&mut self) -> &mut [f32] {
        self.storage.resize(ROW * TILE + 16, 0.0);
        self.state = State::Inked;
        let span = self.span();
        &mut self.storage[span]
    }

    /// Covers the tile with a shading, which gets used buffers in return.
    pub fn shade(&mut self, shading: &mut Shading) {
        std::mem::swap(&mut self.shading, shading);
        (self.state, shading.palette) = (State::Shaded, None);
    }
}

/// Adds `more`, times `weight`, to `sums`.
#[inline(always)]
pub(super) fn add(sums: &mut [f32], more: &[f32], weight: f32) {
    sums.iter_mut().zip(more).for_each(|(sum, more)| *sum += more * weight);
}

/// Four planes as pixels of four channels.
#[inline(always)]
pub(super) fn interleave<S: Simd>([red, green, blue, alpha]: [Floats<S>; 4]) -> [Floats<S>; 4] {
    let (red_blue, green_alpha) = (red.interleave(blue), green.interleave(alpha));
    let (first, second) =
        (red_blue.0.interleave(green_alpha.0), red_blue.1.interleave(green_alpha.1));
    [first.0, first.1, second.0, second.1]
}
