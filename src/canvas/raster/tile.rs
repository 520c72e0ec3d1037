//! A square of pixels, which takes no memory until it is drawn on.

use std::ops::Range;

use crate::canvas::Palette;
use crate::math::simd::*;

/// Pixels along a tile's side. Tiles lie on one grid for the whole picture, so bands agree.
pub(crate) const TILE: usize = 64;
/// Floats in a row of a tile: red, green, blue and alpha for each pixel.
pub(super) const ROW: usize = 4 * TILE;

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
    /// An indexed tile's value for each pixel.
    values: Vec<f32>,
    state: State,
}

#[derive(Default)]
enum State {
    #[default]
    Blank,
    Inked,
    /// Palette values, kept in place of colours until the tile is drawn on. They are a quarter of
    /// the size, and moving pixels to and from memory is most of what a shaded frame costs.
    Indexed(Palette),
}

impl Tile {
    /// Where the pixels lie in the storage: on whole cache lines.
    fn span(&self) -> Range<usize> {
        let skip = self.storage.as_ptr().addr().wrapping_neg() % 64 / 4;
        skip..skip + ROW * TILE
    }

    pub fn is_blank(&self) -> bool {
        matches!(self.state, State::Blank)
    }

    pub fn clear(&mut self) {
        self.state = State::Blank;
    }

    /// The pixels, unless it is blank. An indexed tile's are worked out in `spare`.
    pub fn pixels<'a>(&'a self, spare: &'a mut Self) -> Option<&'a [f32]> {
        match &self.state {
            State::Blank => None,
            State::Inked => Some(&self.storage[self.span()]),
            State::Indexed(palette) => Some(spare.expand(palette, &self.values)),
        }
    }

    /// The pixels of an inked tile. A blank or an indexed tile gives an empty slice.
    pub fn stored(&self) -> &[f32] {
        if let State::Inked = self.state { &self.storage[self.span()] } else { &[] }
    }

    /// Takes on the pixels of another tile.
    pub fn copy(&mut self, other: &Self) {
        match &other.state {
            State::Blank => self.clear(),
            State::Inked => self.overwrite().copy_from_slice(other.stored()),
            State::Indexed(palette) => _ = self.expand(palette, &other.values),
        }
    }

    pub fn as_indexed(&self) -> Option<(&Palette, &[f32])> {
        match &self.state {
            State::Indexed(palette) => Some((palette, &self.values)),
            _ => None,
        }
    }

    /// The pixels, for drawing on.
    pub fn open(&mut self) -> &mut [f32] {
        match std::mem::take(&mut self.state) {
            State::Blank => self.overwrite().fill(0.0),
            State::Inked => {}
            State::Indexed(palette) => {
                let values = std::mem::take(&mut self.values);
                self.expand(&palette, &values);
                self.values = values;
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

    /// Covers the tile with a palette's colours. `values` gets a used buffer in return.
    pub fn set_indexed(&mut self, palette: Palette, values: &mut Vec<f32>) {
        std::mem::swap(&mut self.values, values);
        self.state = State::Indexed(palette);
    }

    /// Sets the pixels to a palette's colours.
    pub fn expand(&mut self, palette: &Palette, values: &[f32]) -> &[f32] {
        let pixels = self.overwrite();
        vectorized!(simd => expand(simd, palette, values, pixels));
        pixels
    }
}

#[inline(always)]
fn expand<S: Simd>(simd: S, palette: &Palette, values: &[f32], pixels: &mut [f32]) {
    let (lanes, opaque) = (Floats::<S>::LEN, Floats::<S>::splat(simd, 1.0));
    for (index, pixels) in pixels.chunks_exact_mut(4 * lanes).enumerate() {
        let [red, green, blue] = palette.light(simd, nth(simd, values, index));
        let interleaved = interleave::<S>([red, green, blue, opaque]);
        for (part, pixels) in pixels.chunks_exact_mut(lanes).enumerate() {
            interleaved[part].store_slice(pixels);
        }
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

/// A vector's worth of pixels as four planes.
#[inline(always)]
pub(super) fn deinterleave<S: Simd>(simd: S, pixels: &[f32]) -> [Floats<S>; 4] {
    // Browsers have one instruction for an interleave, and need three for its opposite. With four
    // lanes the two come to the same.
    if cfg!(target_family = "wasm") {
        return interleave::<S>([
            nth(simd, pixels, 0),
            nth(simd, pixels, 1),
            nth(simd, pixels, 2),
            nth(simd, pixels, 3),
        ]);
    }
    let (red_blue, green_alpha) = nth(simd, pixels, 0).deinterleave(nth(simd, pixels, 1));
    let (more_red_blue, more_green_alpha) = nth(simd, pixels, 2).deinterleave(nth(simd, pixels, 3));
    let (red, blue) = red_blue.deinterleave(more_red_blue);
    let (green, alpha) = green_alpha.deinterleave(more_green_alpha);
    [red, green, blue, alpha]
}
