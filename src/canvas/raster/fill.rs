//! Laying a fill's paint on the pixels that its outline covers, a row of a tile at a time.

use std::ops::Range;

use fearless_simd::{f32x4, f32x16, i32x16, u8x64, u32x16};

use super::blit::{PixelSpace, between, has_alpha};
use super::outline::Outline;
use super::patch::blend_planes;
use super::scan::Scanner;
use super::tile::{ROW, TILE};
use crate::canvas::Fill;
use crate::canvas::fill::Mapping;
use crate::math::Point;
use crate::math::simd::*;

pub(super) struct Area {
    pub outline: Outline,
    source: Source,
}

enum Source {
    /// A colour as it is stored, and its opacity.
    Flat([f32; 4], f32),
    Varied(Box<Fill>),
}

impl Area {
    pub fn new(space: &PixelSpace, outline: Outline, fill: &Fill) -> Self {
        let source = if let Mapping::Flat = fill.mapping {
            let color = fill.paint.at(0.0);
            let opacity = between(fill.opacity * color.alpha, 0.0, 255.0);
            Source::Flat(space.stored(color.rgb, fill.blend), opacity)
        } else {
            Source::Varied(Box::new(fill.clone()))
        };
        Self { outline, source }
    }

    /// The pixels of the image that it keeps alive, if it has one.
    pub fn image_pixels(&self) -> usize {
        let Source::Varied(fill) = &self.source else { return 0 };
        let Mapping::Picture { image, .. } = &fill.mapping else { return 0 };
        image.size().iter().map(|&side| side as usize).product()
    }

    /// Draws on the tile whose first pixel is `origin`.
    #[inline(always)]
    pub fn draw<S: Simd>(
        &self,
        simd: S,
        space: &PixelSpace,
        origin: [u32; 2],
        pixels: &mut [f32],
        scanner: &mut Scanner,
    ) {
        let rows = self.outline.scan(simd, origin, scanner);
        let lines =
            scanner.coverages[rows.clone()].iter().zip(&mut pixels.as_chunks_mut().0[rows.clone()]);
        match &self.source {
            Source::Flat(color, opacity) => {
                let solid = Solid::new(simd, color, *opacity);
                for (coverages, pixels) in lines {
                    solid.blend_row(coverages, pixels);
                }
            }
            Source::Varied(fill) => {
                for ((coverages, pixels), y) in lines.zip(origin[1] + rows.start as u32..) {
                    let span = covered(u8x64::from_slice(simd, coverages));
                    if !span.is_empty() {
                        blend_varied(fill, space, [origin[0], y], coverages, span, pixels);
                    }
                }
            }
        }
    }
}

/// From the first pixel of a row that has any coverage to the last.
#[inline(always)]
fn covered<S: Simd>(coverages: u8x64<S>) -> Range<usize> {
    let any = coverages.simd_gt(0).to_bitmask();
    any.trailing_zeros() as usize..TILE - any.leading_zeros() as usize
}

/// One colour, ready to be laid on four pixels at a time.
struct Solid<S: Simd> {
    color: f32x16<S>,
    hides: bool,
    /// The opacity for a coverage of 1 in 255.
    faintest: f32,
}

impl<S: Simd> Solid<S> {
    #[inline(always)]
    fn new(simd: S, color: &[f32; 4], opacity: f32) -> Self {
        let each = f32x16::block_splat(f32x4::load_array_ref(simd, color));
        Self { color: each, hides: has_alpha(color), faintest: opacity * (1.0 / 255.0) }
    }

    #[inline(always)]
    fn blend_row(&self, coverages: &[u8; TILE], pixels: &mut [f32; ROW]) {
        // Each pixel's four channels pick its byte out of a word.
        const PICKS: [u32; 16] = [0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3];
        let (simd, fours) = (self.color.simd, pixels.as_chunks_mut::<16>().0);
        let (row, picks) = (u8x64::from_slice(simd, coverages), u32x16::load_array(simd, PICKS));
        // Most of a large shape is rows that are wholly covered.
        if row.simd_eq(255).all_true() {
            for pixels in fours {
                self.blend(f32x16::splat(simd, 255.0), pixels);
            }
            return;
        }
        let span = covered(row);
        for four in span.start / 4..span.end.div_ceil(4).min(fours.len()) {
            let word = i32x16::splat(simd, i32::from_le_bytes(coverages.as_chunks().0[four]));
            let coverages = word.swizzle_dyn_within_blocks(picks.to_bytes()) & 255;
            self.blend(coverages.to_float(), &mut fours[four]);
        }
    }

    #[inline(always)]
    fn blend(&self, coverages: f32x16<S>, pixels: &mut [f32]) {
        let (old, share) =
            (f32x16::from_slice(coverages.simd, pixels), (coverages * self.faintest).at_most(1.0));
        let kept = if self.hides { old * (-share + 1.0) } else { old };
        (kept + self.color * share).store_slice(pixels);
    }
}

/// Lays a gradient or an image on the row of a tile that starts at the pixel `first`.
fn blend_varied(
    fill: &Fill,
    space: &PixelSpace,
    first: [u32; 2],
    coverages: &[u8; TILE],
    span: Range<usize>,
    pixels: &mut [f32; ROW],
) {
    // Whole vectors, however wide they are.
    let span = span.start / 16 * 16..span.end.next_multiple_of(16);
    let y = (first[1] as f32 + 0.5) / space.zoom.y;
    let point =
        |i: usize| Point::new(((first[0] as i32 + i as i32) as f32 + 0.5) / space.zoom.x, y);
    let (mut light, mut alpha) = ([[0.0; TILE]; 3], [0.0; TILE]);
    if let Mapping::Picture { ref image, corner, size } = fill.mapping {
        let [width, height] = image.size().map(|side| side as f32);
        let (zoom, pitch) =
            (Point::new(width / size.x, height / size.y), 2.0 / (space.zoom.x + space.zoom.y));
        let footprint = pitch * fill.from_canvas.zoom() * (zoom.x * zoom.y).abs().sqrt();
        for i in span.clone().filter(|&i| coverages[i] != 0) {
            let place = fill.from_canvas.apply(point(i)) - corner;
            let [own @ .., opacity] =
                image.sample(Point::new(place.x * zoom.x, place.y * zoom.y), footprint);
            [light[0][i], light[1][i], light[2][i]] = own.map(|light| light / opacity);
            alpha[i] = opacity * fill.opacity;
        }
    } else {
        let mut shares = [0.0; TILE];
        span.clone().for_each(|i| shares[i] = fill.share_at(point(i)));
        let planes = light.each_mut().map(|plane| &mut plane[span.clone()]);
        alpha.fill(fill.opacity * fill.paint.fill(&shares[span.clone()], planes));
    }
    span.clone().for_each(|i| alpha[i] *= f32::from(coverages[i]) / 255.0);
    let (light, alpha) = (light.each_ref().map(|plane| &plane[span.clone()]), &alpha[span.clone()]);
    let pixels = &mut pixels[4 * span.start..4 * span.end];
    blend_planes(light, alpha, space.unfade, fill.blend, pixels);
}

#[cfg(test)]
mod tests {
    use kurbo::Shape as _;

    use super::super::Ink;
    use super::*;
    use crate::{Blend, Color, Palette};

    #[test]
    fn each_pixel_gets_its_paint_by_its_cover() {
        let space = Ink::new([64; 2], [128; 2], 0..128).space();
        let (color, palette) = (Color::hex(0xff8020), "ember".parse::<Palette>().unwrap());
        let fills = [
            Fill::from(color),
            Fill::from(color.with_alpha(0.4)).blend(Blend::Add),
            Fill::from(color).opacity(3.0),
            Fill::radial(Point::new(40.0, 9.0), 30.0, &palette).opacity(0.5),
        ];
        // It has rows that are whole, rows that are cut short, and rows that it misses.
        let path = kurbo::Triangle::new((20.0, 3.0), (150.0, 20.0), (40.0, 60.0)).to_path(1.0);
        for fill in fills {
            let area = Area::new(&space, Outline::new(&path, space.zoom).unwrap(), &fill);
            let (mut pixels, mut scanner) = (vec![0.25; ROW * TILE], Scanner::default());
            vectorized!(simd => area.draw(simd, &space, [64, 0], &mut pixels, &mut scanner));
            for (i, coverage) in area.outline.coverages([64, 0]).unwrap().into_iter().enumerate() {
                let middle = Point::new((64 + i % TILE) as f32 + 0.5, (i / TILE) as f32 + 0.5);
                let Color { rgb: [red, green, blue], alpha } =
                    fill.paint.at(fill.share_at(middle / 2.0));
                let share = (alpha * fill.opacity * f32::from(coverage) / 255.0).min(1.0);
                let hidden = f32::from(fill.blend.has_alpha());
                for (pixel, paint) in pixels[4 * i..].iter().zip([red, green, blue, hidden]) {
                    assert!((pixel - (0.25 * (1.0 - hidden * share) + paint * share)).abs() < 1e-6);
                }
            }
        }
    }
}
