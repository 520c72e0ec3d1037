//! A picture of a plan: the page, with every line at the nib's width.

use std::io::Write;
use std::path::Path;

use super::Plan;
use crate::canvas::{Canvas, Finisher, Stroke, TILE};
use crate::error::Result;
use crate::export::page::Page;
use crate::export::{Watcher, file, png};
use crate::math::Point;
use crate::sketch::Piece;

/// The pixels that are drawn at once.
const BAND: usize = 1 << 24;

pub(in crate::export) fn preview(
    still: &Piece,
    out: &mut dyn Write,
    path: &Path,
    watcher: &dyn Watcher,
) -> Result<()> {
    let (page, plan) = (Page::of(still)?, Plan::of(still, watcher)?);
    watcher.note("this is a preview of the plot; --nib none gives the picture");
    let [width, height] = page.size;
    let zoom = f64::from(width) / plan.page[0];
    let rows = (BAND / width as usize).next_multiple_of(TILE) as u32;
    let (text, mut pixels) = (still.to_toml(file::folder_of(path)), Vec::new());
    png::encode(out, path, &page, &text, png::Effort::Full, |take| {
        for first in (0..height).step_by(rows as usize) {
            watcher.progress("rows", first.into(), height.into())?;
            let band = first..height.min(first + rows);
            let mut canvas = Canvas::raster(page.size, page.size, band.clone());
            canvas.background(plan.paper);
            for layer in &plan.layers {
                for track in &layer.tracks {
                    let place =
                        |at: &kurbo::Point| Point::new((at.x * zoom) as f32, (at.y * zoom) as f32);
                    let points: Vec<_> = track.points.iter().map(place).collect();
                    canvas.path(&points, Stroke::new((track.width * zoom) as f32, layer.pen.color));
                }
            }
            canvas.end_step();
            canvas.stack().resolve_rows(&Finisher::default(), band, page.encoding, &mut pixels);
            take(&pixels)?;
        }
        Ok(())
    })
}
