//! A palette as finished 8-bit pixels, so that an indexed tile needs one look-up for each pixel.

use super::tile::{TILE, Tile};
use crate::canvas::Palette;
use crate::math::simd::*;

/// As many as a tile has pixels, so that they are finished as a tile is.
const SHADES: usize = TILE * TILE;

pub(super) struct PaletteTable {
    palette: Option<Palette>,
    pixels: Box<[[u8; 4]; SHADES]>,
}

impl Default for PaletteTable {
    fn default() -> Self {
        Self { palette: None, pixels: Box::new([[0; 4]; SHADES]) }
    }
}

impl PaletteTable {
    /// With many colours, too few shades would be left between each pair.
    pub fn suits(palette: &Palette) -> bool {
        palette.colors().len() <= 8
    }

    /// Takes on a palette. `finish` turns a tile's light into rows of pixels.
    pub fn set_palette(
        &mut self,
        palette: &Palette,
        spare: &mut Tile,
        finish: impl FnOnce(&[f32], &mut [&mut [u8]]),
    ) {
        if self.palette.as_ref() != Some(palette) {
            let values: [f32; SHADES] = std::array::from_fn(|i| i as f32 / (SHADES - 1) as f32);
            let rows = self.pixels.as_flattened_mut().chunks_exact_mut(4 * TILE);
            finish(spare.expand(palette, &values), &mut rows.collect::<Vec<_>>());
            self.palette = Some(palette.clone());
        }
    }

    /// Writes the pixels for a tile's values.
    pub fn look_up(&self, values: &[f32], rows: &mut [&mut [u8]]) {
        let (mut shades, pixels) = ([0.0; TILE], &*self.pixels);
        vectorized!(simd => for (values, row) in values.chunks_exact(TILE).zip(rows) {
            sweep(simd, [values], [&mut shades], #[inline(always)] |[t], _| {
                [t.max_precise(0.0).min(1.0) * (SHADES - 1) as f32 + ROUNDER]
            });
            for (out, shade) in row.as_chunks_mut().0.iter_mut().zip(&shades) {
                *out = pixels[shade.to_bits() as usize % SHADES];
            }
        });
    }
}
