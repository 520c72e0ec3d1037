//! A picture of a plan: the page, with every line at the nib's width.

use std::io::Write;
use std::path::Path;

use super::{file, png};
use crate::canvas::{Blend, Canvas, Color, Encoding, Finisher, Stroke, TILE};
use crate::error::Result;
use crate::math::{Point, Transform, lerp};
use crate::piece::Piece;
use crate::plotter::Plan;
use crate::render::{Page, Progress};

pub(crate) const PREVIEW_NOTE: &str = "this is a preview of the plot; --nib none gives the picture";
/// The pixels that are drawn at once.
const BAND: usize = 1 << 24;

pub(super) fn preview(
    still: &Piece,
    out: &mut dyn Write,
    path: &Path,
    progress: &dyn Progress,
) -> Result<()> {
    let page = Page { encoding: Encoding::default(), ..Page::of(still)? };
    let plan = Plan::of(still, progress)?;
    progress.note(PREVIEW_NOTE);
    let [width, height] = page.size;
    let zoom = f64::from(width) / plan.page[0];
    let rows = (BAND / width as usize).next_multiple_of(TILE) as u32;
    let (text, mut coverage) = (still.to_export_toml(file::folder_of(path)), Vec::new());
    let shares: [f32; 256] = std::array::from_fn(|level| Color::rgb8(level as u8, 0, 0).rgb[0]);
    png::encode(out, path, &page, &text, png::Effort::Full, |take| {
        for first in (0..height).step_by(rows as usize) {
            let band = first..height.min(first + rows);
            let [red, green, blue] = plan.paper.to_rgb8();
            let mut pixels = vec![[red, green, blue, 255]; band.len() * width as usize];
            for layer in plan.layers.iter().filter(|layer| !layer.toolpaths.is_empty()) {
                progress.report("rows", first.into(), height.into())?;
                // A pen's coverage is added up. Laid over each other, lines that abut would show seams.
                let mut canvas = Canvas::raster(page.size, page.size, band.clone());
                canvas.place(Transform::IDENTITY, still.tile && page.size == page.picture);
                for toolpath in &layer.toolpaths {
                    let place =
                        |at: &kurbo::Point| Point::new((at.x * zoom) as f32, (at.y * zoom) as f32);
                    let stroke =
                        Stroke::new((toolpath.width * zoom) as f32, Color::WHITE).blend(Blend::Add);
                    canvas.path(&toolpath.points.iter().map(place).collect::<Vec<_>>(), stroke);
                }
                canvas.end_step();
                let finisher = Finisher::default();
                canvas.stack().resolve_rows(&finisher, band.clone(), page.encoding, &mut coverage);
                let ink = layer.pen.color.to_rgb8();
                for (pixel, covered) in pixels.iter_mut().zip(coverage.chunks(4)) {
                    let share = shares[usize::from(covered[0])];
                    for (level, ink) in pixel.iter_mut().zip(ink) {
                        *level = (lerp((*level).into(), ink.into(), share) + 0.5) as u8;
                    }
                }
            }
            take(pixels.as_flattened())?;
        }
        Ok(())
    })
}
