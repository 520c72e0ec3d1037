//! The rows of a still's file: its page in the file's colours, with any marks round it.

use kurbo::{Affine, PathEl, Shape};
use tiny_skia::{FillRule, Mask, PathBuilder, Transform};

use super::colors::{Colors, Space};
use super::marks::{Mark, Marks};
use crate::error::Result;
use crate::piece::Piece;
use crate::render::{FrameRenderer, MILLIMETRES_PER_INCH, Page, Progress, Rows};

/// How a file's pixels are stored. A row has no padding, and 16 bits have the high byte first.
#[derive(Debug, Clone, Copy)]
pub(crate) struct RowFormat {
    pub size: [u32; 2],
    pub dpi: Option<u32>,
    pub space: Space,
    pub is_deep: bool,
    pub has_alpha: bool,
}

impl RowFormat {
    /// For a page in its own colours.
    pub fn of(page: &Page) -> Self {
        let (is_deep, has_alpha) = (page.encoding.deep, page.encoding.is_transparent());
        Self { size: page.size, dpi: page.dpi, space: Space::Rgb, is_deep, has_alpha }
    }

    pub fn channels(self) -> usize {
        self.space.channels() + usize::from(self.has_alpha)
    }

    pub fn pixel_bytes(self) -> usize {
        self.channels() << usize::from(self.is_deep)
    }

    /// A row of finished pixels without any alpha that is not stored.
    pub fn pack<'a>(self, row: &'a [u8], buffer: &'a mut Vec<u8>) -> &'a [u8] {
        match (self.has_alpha, self.is_deep) {
            (true, _) => row,
            (false, true) => without_alpha::<8>(row, buffer),
            (false, false) => without_alpha::<4>(row, buffer),
        }
    }

    /// The stored pixel for opaque 8-bit levels.
    fn pixel(self, mut levels: Vec<u8>) -> Vec<u8> {
        levels.extend(self.has_alpha.then_some(u8::MAX));
        levels.into_iter().flat_map(|level| vec![level; 1 + usize::from(self.is_deep)]).collect()
    }
}

fn without_alpha<'a, const BYTES: usize>(row: &[u8], buffer: &'a mut Vec<u8>) -> &'a [u8] {
    let (kept, pixels) = (BYTES / 4 * 3, row.as_chunks::<BYTES>().0);
    buffer.resize(row.len(), 0);
    // Whole pixels are quicker to copy, and each overwrites the alpha of the one before.
    for (index, pixel) in pixels.iter().enumerate() {
        buffer[index * kept..][..BYTES].copy_from_slice(pixel);
    }
    &buffer[..pixels.len() * kept]
}

pub(crate) struct Printout {
    pub format: RowFormat,
    pub colors: Colors,
    renderer: FrameRenderer,
    step: f64,
    /// The pixels that the marks add on each side.
    slug: u32,
    marks: Vec<MarkPixels>,
}

struct MarkPixels {
    corner: [u32; 2],
    coverage: Mask,
    ink: Option<usize>,
}

impl MarkPixels {
    fn new(mark: &Mark, to_pixels: Affine) -> Option<Self> {
        let outline = to_pixels * &mark.outline;
        let (bounds, mut path) = (outline.bounding_box().expand(), PathBuilder::new());
        kurbo::flatten(Affine::translate(-bounds.origin().to_vec2()) * outline, 0.02, |element| {
            match element {
                PathEl::MoveTo(to) => path.move_to(to.x as f32, to.y as f32),
                PathEl::LineTo(to) => path.line_to(to.x as f32, to.y as f32),
                _ => path.close(),
            }
        });
        let mut coverage = Mask::new(bounds.width() as u32, bounds.height() as u32)?;
        coverage.fill_path(&path.finish()?, FillRule::Winding, true, Transform::identity());
        Some(Self { corner: [bounds.x0 as u32, bounds.y0 as u32], coverage, ink: mark.ink })
    }

    /// The columns that it covers in a row of the file, and how much of each.
    fn row(&self, y: u32) -> impl Iterator<Item = (usize, u8)> {
        let mut rows = self.coverage.data().chunks(self.coverage.width() as usize);
        let row = y.checked_sub(self.corner[1]).and_then(|y| rows.nth(y as usize));
        (self.corner[0] as usize..)
            .zip(row.unwrap_or_default().iter().copied())
            .filter(|own| own.1 > 0)
    }
}

impl Printout {
    pub fn new(still: &Piece, colors: Colors, marks: Option<Marks>) -> Result<Self> {
        let renderer = FrameRenderer::new(still, 0)?;
        let mut format = RowFormat { space: colors.space(), ..RowFormat::of(&renderer.page) };
        let zoom = f64::from(format.dpi.unwrap_or(0)) / MILLIMETRES_PER_INCH;
        let slug = marks.as_ref().map_or(0, |marks| (marks.slug * zoom).round() as u32);
        format.size = format.size.map(|side| side + 2 * slug);
        let corner = f64::from(slug) + still.output.bleed.unwrap_or(0.0) * zoom;
        let to_pixels = Affine::translate((corner, corner)) * Affine::scale(zoom);
        let marks = marks.iter().flat_map(|marks| &marks.all);
        let marks = marks.filter_map(|mark| MarkPixels::new(mark, to_pixels)).collect();
        Ok(Self { format, colors, renderer, step: still.moment(), slug, marks })
    }

    /// Hands over one row at a time, from the top down.
    pub fn render(&mut self, progress: &dyn Progress, rows: Rows) -> Result<()> {
        let Self { format, colors, renderer, step, slug, marks } = self;
        let ([width, height], bytes) = (format.size, format.pixel_bytes());
        let shades = |mark: &MarkPixels| {
            (0..=255).map(|level| format.pixel(colors.mark(mark.ink, level))).collect()
        };
        let shades: Vec<Vec<_>> = marks.iter().map(shades).collect();
        let bare = format.pixel(colors.mark(None, 0)).repeat(width as usize);
        let (mut done, mut row, mut packed) = (0, bare.clone(), Vec::new());
        let mut put = |page: &[u8]| {
            done += 1;
            progress.report("rows", done.into(), height.into())?;
            if *slug == 0 {
                return rows(page);
            }
            row.copy_from_slice(&bare);
            row[*slug as usize * bytes..][..page.len()].copy_from_slice(page);
            for (mark, shades) in marks.iter().zip(&shades) {
                for (x, level) in mark.row(done - 1).filter(|own| own.0 < width as usize) {
                    row[x * bytes..][..bytes].copy_from_slice(&shades[usize::from(level)]);
                }
            }
            rows(&row)
        };
        progress.report("rows", 0, height.into())?;
        (0..*slug).try_for_each(|_| put(&[]))?;
        renderer.render_rows(*step, progress, &mut |pixels| {
            if colors.is_srgb() {
                return put(format.pack(pixels, &mut packed));
            }
            packed.clear();
            colors.convert(pixels, &mut packed);
            put(&packed)
        })?;
        (0..*slug).try_for_each(|_| put(&[]))
    }
}
