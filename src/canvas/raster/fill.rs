//! Laying a fill's paint on the pixels that its outline covers, a row of a tile at a time.

use std::ops::Range;

use fearless_simd::{f32x4, f32x8, f32x16, u32x16};

use super::blit::{PixelSpace, between, has_alpha};
use super::outline::Outline;
use super::patch::blend_planes;
use super::scan::{GROUP, Region, Scanner};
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

    /// Sampled coverage includes the opacity of a flat colour, which decides how it is rounded.
    fn scan(&self, origin: [u32; 2], scanner: &mut Scanner) -> Region {
        let Some(sampled) = &self.outline.sampled else {
            return self.outline.scan(origin, scanner);
        };
        let coverage = |level: u8| match self.source {
            Source::Flat(_, opacity) => f32::from(level) * (opacity * (1.0 / 255.0)),
            Source::Varied(_) => f32::from(level) / 255.0,
        };
        sampled
            .levels(origin)
            .map(|levels| scanner.set(levels.into_iter().map(coverage)))
            .unwrap_or_default()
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
        let region = self.scan(origin, scanner);
        let (colors, opacity) = match &self.source {
            _ if region.rows.is_empty() => return,
            Source::Flat(color, opacity) => {
                (std::slice::from_ref(color), if space.is_data { 1.0 } else { *opacity })
            }
            Source::Varied(fill) if fill.is_level() && !space.is_data => {
                (&row_colors(fill, space, origin[1])[..], between(fill.opacity, 0.0, 255.0))
            }
            Source::Varied(fill) => {
                return draw_varied(fill, space, origin, scanner, &region, pixels);
            }
        };
        for (y, pixels) in
            region.rows.clone().zip(&mut pixels.as_chunks_mut().0[region.rows.start..])
        {
            let solid = Solid::new(simd, &colors[y.min(colors.len() - 1)], opacity);
            if region.is_full {
                solid.cover_row(pixels);
            } else {
                solid.blend_row(scanner.row(&region, y), region.groups.clone(), pixels);
            }
        }
    }
}

/// One colour, ready to be laid on four pixels at a time.
struct Solid<S: Simd> {
    color: f32x16<S>,
    hides: bool,
    opacity: f32,
}

impl<S: Simd> Solid<S> {
    #[inline(always)]
    fn new(simd: S, color: &[f32; 4], opacity: f32) -> Self {
        let each = f32x16::block_splat(f32x4::load_array_ref(simd, color));
        Self { color: each, hides: has_alpha(color), opacity }
    }

    #[inline(always)]
    fn cover_row(&self, pixels: &mut [f32; ROW]) {
        let shares = f32x16::splat(self.color.simd, self.opacity.min(1.0));
        for pixels in pixels.as_chunks_mut().0 {
            self.blend(shares, pixels);
        }
    }

    #[inline(always)]
    fn blend_row(&self, coverages: &[f32; TILE], groups: Range<usize>, pixels: &mut [f32; ROW]) {
        /// Each pixel's four channels pick the bytes of its own share.
        const PICKS: [u32; 16] = [0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3];
        let simd = self.color.simd;
        let picks = (u32x16::load_array(simd, PICKS) * 0x0404_0404 + 0x0302_0100).to_bytes();
        let coverages = &coverages.as_chunks::<GROUP>().0[groups.clone()];
        for (coverages, pixels) in
            coverages.iter().zip(&mut pixels.as_chunks_mut::<{ 4 * GROUP }>().0[groups])
        {
            let coverages = f32x8::load_array_ref(simd, coverages);
            if coverages.simd_gt(0.0).any_true() {
                let (first, second) = (coverages * self.opacity).at_most(1.0).split();
                for (shares, pixels) in [first, second].into_iter().zip(pixels.as_chunks_mut().0) {
                    self.blend(
                        f32x16::block_splat(shares).swizzle_dyn_within_blocks(picks),
                        pixels,
                    );
                }
            }
        }
    }

    #[inline(always)]
    fn blend(&self, shares: f32x16<S>, pixels: &mut [f32; 16]) {
        let old = f32x16::load_array_ref(shares.simd, pixels);
        let kept = if self.hides { old * (-shares + 1.0) } else { old };
        (kept + self.color * shares).store_slice(pixels);
    }
}

/// The stored colour of each row of a tile, for a gradient that runs straight up or down.
fn row_colors(fill: &Fill, space: &PixelSpace, top: u32) -> [[f32; 4]; TILE] {
    let (mut shares, mut light) = ([0.0; TILE], [[0.0; TILE]; 3]);
    let point = |y: i32| Point::new(0.0, ((top as i32 + y) as f32 + 0.5) / space.zoom.y);
    fill.shares(point, &mut shares);
    fill.paint.fill(&shares, light.each_mut().map(|plane| &mut plane[..]));
    std::array::from_fn(|y| space.stored([light[0][y], light[1][y], light[2][y]], fill.blend))
}

fn draw_varied(
    fill: &Fill,
    space: &PixelSpace,
    [left, top]: [u32; 2],
    scanner: &Scanner,
    region: &Region,
    pixels: &mut [f32],
) {
    let columns = GROUP * region.groups.start..GROUP * region.groups.end;
    for y in region.rows.clone() {
        let mut coverages = [0.0; TILE];
        coverages[columns.clone()].copy_from_slice(&scanner.row(region, y)[columns.clone()]);
        let is_covered = |x: &usize| coverages[*x] > 0.0;
        if let (Some(first), Some(last)) =
            (columns.clone().find(is_covered), columns.clone().rfind(is_covered))
        {
            let pixels = &mut pixels.as_chunks_mut().0[y];
            blend_varied(fill, space, [left, top + y as u32], &coverages, first..last + 1, pixels);
        }
    }
}

/// Lays a gradient or an image on the row of a tile that starts at the pixel `first`.
fn blend_varied(
    fill: &Fill,
    space: &PixelSpace,
    first: [u32; 2],
    coverages: &[f32; TILE],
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
        for i in span.clone().filter(|&i| coverages[i] > 0.0) {
            let place = fill.from_canvas.apply(point(i)) - corner;
            let [own @ .., opacity] =
                image.sample(Point::new(place.x * zoom.x, place.y * zoom.y), footprint);
            [light[0][i], light[1][i], light[2][i]] = own.map(|light| light / opacity);
            alpha[i] = opacity * fill.opacity;
        }
    } else {
        let mut shares = [0.0; TILE];
        fill.shares(|i| point(span.start + i as usize), &mut shares[span.clone()]);
        let planes = light.each_mut().map(|plane| &mut plane[span.clone()]);
        alpha.fill(fill.opacity * fill.paint.fill(&shares[span.clone()], planes));
    }
    alpha.iter_mut().zip(coverages).for_each(|(alpha, coverage)| *alpha *= coverage);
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
            Fill::linear([3.0, 2.0], [3.0, 25.0], &palette).opacity(0.8),
            Fill::linear([3.0, 2.0], [60.0, 25.0], &palette),
        ];
        // It has rows that are whole, rows that are cut short, and rows that it misses.
        let path = kurbo::Triangle::new((20.0, 3.0), (150.0, 20.0), (40.0, 60.0)).to_path(1.0);
        for fill in fills {
            let area = Area::new(&space, Outline::new(&path, &space).unwrap(), &fill);
            let (mut pixels, mut scanner) = (vec![0.25; ROW * TILE], Scanner::default());
            vectorized!(simd => area.draw(simd, &space, [64, 0], &mut pixels, &mut scanner));
            let region = area.outline.scan([64, 0], &mut scanner);
            for i in 0..TILE * TILE {
                let is_set = region.rows.contains(&(i / TILE));
                let coverage = if is_set { scanner.row(&region, i / TILE)[i % TILE] } else { 0.0 };
                let middle = Point::new((64 + i % TILE) as f32 + 0.5, (i / TILE) as f32 + 0.5);
                let Color { rgb: [red, green, blue], alpha } =
                    fill.paint.at(fill.share_at(middle / 2.0));
                let share = (alpha * fill.opacity * coverage).min(1.0);
                let hidden = f32::from(fill.blend.has_alpha());
                for (pixel, paint) in pixels[4 * i..].iter().zip([red, green, blue, hidden]) {
                    assert!((pixel - (0.25 * (1.0 - hidden * share) + paint * share)).abs() < 1e-6);
                }
            }
        }
    }
}
