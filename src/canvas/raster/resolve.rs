//! From layers to a finished picture. Threads take tiles, and a few rows of a tile at a time are read,
//! graded and encoded, so that they stay in the first cache.

use std::ops::Range;

use super::encoder::Encoder;
use super::finish::{FinishBuffers, Finisher, Grade};
use super::palette_table::PaletteTable;
use super::planes::{Planes, as_planes};
use super::source::Source;
use super::tile::{TILE, Tile};
use super::{Encoding, LayerStack, quick};
use crate::math::simd::prefetch;
use crate::parallel::{InParallel, job_size};

/// The rows that are worked on together.
const RUN: usize = 8;

/// Some tiles of one strip, as a job for a thread.
struct Part<'a> {
    strip: usize,
    columns: Range<usize>,
    /// Where their finished pixels go.
    rows: Vec<&'a mut [u8]>,
}

impl<'a> Part<'a> {
    /// Cuts a picture up. Whole strips would be too few to keep many cores evenly busy.
    fn all(out: &'a mut [u8], stride: usize, tile_bytes: usize) -> Vec<Self> {
        let (columns, strips) = (stride.div_ceil(tile_bytes), out.len().div_ceil(stride * TILE));
        let each = columns.div_ceil(columns.div_ceil(job_size(columns * strips)));
        let mut parts = Vec::new();
        for (strip, out) in out.chunks_mut(stride * TILE).enumerate() {
            let first = parts.len();
            parts.extend((0..columns).step_by(each).map(|column| Self {
                strip,
                columns: column..columns.min(column + each),
                rows: Vec::with_capacity(TILE),
            }));
            for row in out.chunks_exact_mut(stride) {
                let pieces = parts[first..].iter_mut().zip(row.chunks_mut(each * tile_bytes));
                pieces.for_each(|(part, piece)| part.rows.push(piece));
            }
        }
        parts
    }
}

impl LayerStack<'_> {
    /// Replaces `out` with the finished pixels of a whole picture, row by row.
    pub fn resolve(&self, mut finisher: Finisher, encoding: Encoding, out: &mut Vec<u8>) {
        let rows = self.frame().rows.clone();
        finisher.downsample(self, rows.clone(), encoding.alpha);
        self.resolve_rows(&finisher, rows, encoding, out);
    }

    /// Finishes some rows, which start on a tile, with a finisher that is ready.
    pub fn resolve_rows(
        &self,
        finisher: &Finisher,
        rows: Range<u32>,
        encoding: Encoding,
        out: &mut Vec<u8>,
    ) {
        let (bytes, frame) = (encoding.pixel_bytes(), self.frame());
        let stride = frame.width as usize * bytes;
        out.resize(stride * rows.len(), 0);
        let (encoder, alpha) = (self.encoder(encoding), encoding.alpha);
        let blank = self.blank_pixel(encoding).repeat(TILE);
        let first_strip = rows.start as usize / TILE;
        let parts = Part::all(out, stride, TILE * bytes).into_iter().in_parallel();
        let new = <(Tile, Tile, FinishBuffers, PaletteTable)>::default;
        parts.for_each_init(new, |(planes, over, buffers, table), mut part| {
            for column in part.columns {
                let rows = part.rows.iter_mut().map(|row| {
                    row.split_off_mut(..row.len().min(TILE * bytes)).expect("it is no longer")
                });
                let (rows, tile) =
                    (&mut rows.collect::<Vec<_>>(), [column, first_strip + part.strip]);
                let above = self.above.as_ref().map(|above| {
                    let index = self.index(tile[0], tile[1]);
                    let is_inked =
                        above.lay(index, alpha.or_srgb(), planes, over.overwrite()).flat.is_none();
                    is_inked.then(|| Source::pixels(over.stored()))
                });
                finisher.read(self, tile, alpha, buffers, &mut |source, grade| match source {
                    // Blank tiles go this way too, so that no bit depends on which are blank.
                    _ if let Some(above) = above => {
                        encode(source, grade, above, encoder, planes, rows)
                    }
                    // A background that is easing lies between two levels, and needs its dither.
                    Source::Flat(_) if grade.is_none() && !encoding.dither => {
                        rows.iter_mut().for_each(|row| row.copy_from_slice(&blank[..row.len()]));
                    }
                    Source::Shaded(shading)
                        if grade.is_none() && PaletteTable::suits(shading, encoding) =>
                    {
                        table.look_up(shading, rows, |all, rows| {
                            encode(Source::Shaded(all), None, None, encoder, planes, rows);
                        });
                    }
                    Source::Ink(_) | Source::Shaded(_)
                        if grade.is_none() && encoding == Encoding::default() =>
                    {
                        quick::from_ink(source.into_ink(planes), rows);
                    }
                    _ => encode(source, grade, None, encoder, planes, rows),
                });
            }
        });
    }

    /// The finished pixel where there is no ink.
    pub fn blank_pixel(&self, encoding: Encoding) -> Vec<u8> {
        self.encoder(encoding).pixel(self.ground(encoding.alpha))
    }

    fn encoder(&self, encoding: Encoding) -> Encoder {
        Encoder { matte: self.background.rgb, encoding }
    }
}

/// Finishes the rows of one tile, and lays `above` over them. `spare` is room for their planes.
fn encode(
    source: Source,
    grade: Option<&Grade>,
    above: Option<Source>,
    encoder: Encoder,
    spare: &mut Tile,
    rows: &mut [&mut [u8]],
) {
    for (first, rows) in (0..).step_by(RUN).zip(rows.chunks_mut(RUN)) {
        // The rows of the picture lie too far apart for the processor to guess.
        rows.iter().for_each(|row| prefetch(row, 5));
        let planes = &mut as_planes(spare.overwrite())[..rows.len()];
        source.read(first, planes);
        if let Some(grade) = grade {
            grade.apply(first, planes);
        }
        if let Some(above) = above {
            cover(planes, above, first, grade.map_or(1.0, |grade| grade.kept));
        }
        encoder.rows(planes, Some(first), rows);
    }
}

/// Lays some light over the rows from `first` on, of which a blackout has left the share `kept`.
fn cover(rows: &mut [Planes], above: Source, first: usize, kept: f32) {
    let light = &mut [[[0.0; TILE]; 4]; RUN][..rows.len()];
    above.read(first, light);
    for (row, light) in rows.iter_mut().zip(&*light) {
        for (plane, new) in row.iter_mut().zip(light) {
            for ((old, new), alpha) in plane.iter_mut().zip(new).zip(&light[3]) {
                *old = *old * (1.0 - alpha.min(1.0)) + new * kept;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::canvas::Color;

    #[test]
    fn every_level_survives_each_encoding() {
        for level in 0..=255 {
            let blank = super::super::Raster::default();
            let ink = LayerStack::new(&blank, Vec::new(), Color::rgb8(level, 255 - level, level));
            for dither in [false, true] {
                let encoding = Encoding { dither, ..Encoding::default() };
                assert_eq!(ink.blank_pixel(encoding), [level, 255 - level, level, 255]);
            }
            assert_eq!(
                ink.blank_pixel(Encoding { deep: true, ..Encoding::default() })[..2],
                [level, level]
            );
        }
    }
}
