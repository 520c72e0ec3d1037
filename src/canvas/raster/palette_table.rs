//! A palette as finished 8-bit pixels, so that a shaded tile needs one look-up for each pixel.

use super::encoding::Encoding;
use super::shading::Shading;
use super::tile::TILE;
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
    pub fn suits(shading: &Shading, encoding: Encoding) -> bool {
        let is_short = shading.palette.as_ref().is_some_and(|palette| palette.colors().len() <= 8);
        is_short && shading.factors.is_empty() && encoding == Encoding::default()
    }

    /// Writes the pixels of a tile. For a new palette, `finish` turns all its shades into rows of pixels.
    pub fn look_up(
        &mut self,
        Shading { palette, values, .. }: &Shading,
        rows: &mut [&mut [u8]],
        finish: impl FnOnce(&Shading, &mut [&mut [u8]]),
    ) {
        if self.palette != *palette {
            self.palette.clone_from(palette);
            let values = (0..SHADES as u16).map(|i| f32::from(i) / (SHADES - 1) as f32).collect();
            let all = Shading { palette: palette.clone(), values, ..Shading::default() };
            let rows = self.pixels.as_flattened_mut().chunks_exact_mut(4 * TILE);
            finish(&all, &mut rows.collect::<Vec<_>>());
        }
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
