//! A contact sheet: one piece at many seeds or values. Each core draws one of the cells.

use std::collections::BTreeSet;
use std::path::Path;

use super::write::with_files;
use super::{file, png};
use crate::canvas::{Canvas, Color, Encoding, Finisher};
use crate::error::{Error, Result};
use crate::math::Point;
use crate::piece::{Output, Piece};
use crate::player::Player;
use crate::render::{FrameRenderer, Page, Progress, Rows, in_parallel, thumbnail};
use crate::text::Text;
use crate::{limits, memory_check};

/// In pixels: between cells, from one line of a label to the next, and the size of its letters.
const GAP: u32 = 12;
const LINE: u32 = 18;
const TYPE: f32 = 15.0;
/// The width of a letter, rounded up.
const LETTER: u32 = 10;
/// A cell is given room for this many letters. A longer label has to fit under its picture.
const LETTERS: usize = 24;
const BACKGROUND: u32 = 0x202226;

/// What a sheet shows, row by row.
pub(crate) struct Cells {
    pub count: u64,
    /// None leaves it to the sheet.
    pub columns: Option<u64>,
    /// The letters in the longest line of any label.
    pub letters: usize,
    /// The lines of a cell's label. All have as many.
    pub label: Box<dyn Fn(u64) -> Vec<String> + Send + Sync>,
    pub piece: Box<dyn Fn(u64) -> Result<Piece> + Send + Sync>,
}

/// Renders each piece's moment. The first one's output size is the size of a cell, and the sheet
/// carries that piece, from which `--seed` and `--set` give any other.
pub(crate) fn sheet(cells: Cells, path: &Path, progress: &dyn Progress) -> Result<()> {
    let (first, count) = ((cells.piece)(0)?, cells.count);
    let cell = first.output.size.unwrap_or(Output::size_within([400.0; 2], first.canvas));
    let drawn = thumbnail::drawn_size(cell, first.canvas);
    let still = |piece: Piece| {
        let Output { shutter, samples, fps, .. } = piece.output;
        let output = Output { shutter, samples, fps: shutter.and(fps), ..Output::default() };
        Piece { output, ..piece.still(piece.moment()) }
    };
    let text = with_files(still(first), progress)?.to_export_toml(file::folder_of(path));
    let below = GAP + LINE * (cells.label)(0).len() as u32;
    let label = cells.letters.min(LETTERS) as u32 * LETTER;
    let pitch = [cell[0].max(label) + GAP, cell[1] + below].map(u64::from);
    let square = ((count * pitch[1]) as f64 * 1.5 / pitch[0] as f64).sqrt().ceil() as u64;
    let columns = cells.columns.unwrap_or(count.div_ceil(count.div_ceil(square.max(1))));
    let grid = [columns * pitch[0], count.div_ceil(columns) * pitch[1]];
    let size @ [width, height] = grid.map(|side| side + u64::from(GAP));
    if width.max(height) > limits::SIDE.into() {
        return Err(Error::usage(format!(
            "the sheet would be {width}x{height} pixels, past the limit of {} a side; use fewer seeds or a smaller --size",
            limits::SIDE
        )));
    }
    let (size, pitch) = (size.map(|side| side as u32), pitch.map(|side| side as u32));
    let page = Page::filled(size);
    let stride = page.row_bytes();
    memory_check::check(2 * stride * cell[1] as usize, "a line of the sheet")
        .map_err(|error| error.and("use a smaller --size"))?;
    let draw = move |rows: Rows, progress: &dyn Progress| {
        let background = &labels(&[], [size[0], 1], 0);
        rows(&background.repeat(GAP as usize))?;
        for first in (0..count).step_by(columns as usize) {
            let (line, mut done) = (first..count.min(first + columns), first);
            let mut strip = background.repeat(cell[1] as usize);
            let piece = |column: usize| (cells.piece)(first + column as u64).map(still);
            let job = |column: usize, progress: &dyn Progress| {
                let mut still = piece(column)?;
                still.output.size = Some(drawn);
                let (mut renderer, mut pixels) = (FrameRenderer::new(&still, 1)?, Vec::new());
                renderer.render_rows(still.moment(), progress, &mut |row| {
                    pixels.extend_from_slice(row);
                    Ok(())
                })?;
                Ok(if drawn == cell { pixels } else { thumbnail::shrink(&pixels, drawn, cell) })
            };
            for round in rounds(line.clone().count(), &piece)? {
                let job = |index: usize, progress: &dyn Progress| job(round[index], progress);
                in_parallel(round.len(), drawn, progress, job, |finished| {
                    if let Some((index, pixels)) = finished {
                        let left = 4 * (GAP + round[index] as u32 * pitch[0]) as usize;
                        let cell_rows = pixels.chunks(4 * cell[0] as usize);
                        for (out, row) in strip.chunks_mut(stride).zip(cell_rows) {
                            out[left..][..row.len()].copy_from_slice(row);
                        }
                        done += 1;
                    }
                    progress.report("pictures", done, count)
                })?;
            }
            rows(&strip)?;
            rows(&labels(&line.map(&cells.label).collect::<Vec<_>>(), [size[0], below], pitch[0]))?;
        }
        Ok(())
    };
    let temp = file::fill_in_background(path, progress, move |out, path, progress| {
        png::encode(out, path, &page, &text, png::Effort::Full, |rows| draw(rows, progress))
    })?;
    file::keep(temp, path)
}

/// The cells of a line in two rounds. Those of the second have a simulation that an earlier cell has too,
/// so they wait, and find its checkpoint.
fn rounds(count: usize, piece: &dyn Fn(usize) -> Result<Piece>) -> Result<[Vec<usize>; 2]> {
    let (mut seen, mut rounds) = (BTreeSet::new(), [Vec::new(), Vec::new()]);
    for column in 0..count {
        // If the first has no simulation, the files of the others are not worth reading twice.
        let keys = if column > 0 && seen.is_empty() {
            Vec::new()
        } else {
            let still = piece(column)?;
            Player::new(&still, [1, 1])?.simulation_keys(still.moment() as u32)?
        };
        rounds[usize::from(keys.iter().any(|key| seen.contains(key)))].push(column);
        seen.extend(keys);
    }
    Ok(rounds)
}

/// The pixels of the strip under a line of cells.
fn labels(labels: &[Vec<String>], size: [u32; 2], pitch: u32) -> Vec<u8> {
    let mut canvas = Canvas::raster(size, size, 0..size[1]);
    canvas.background(Color::hex(BACKGROUND));
    for (column, label) in (0..).zip(labels) {
        for (row, line) in (1..).zip(label) {
            let start = Point::new((GAP + column * pitch) as f32, (row * LINE) as f32);
            // A long line is set smaller, and then loses its middle.
            let (room, mut letters) = ((pitch - GAP) as f32, line.chars().collect::<Vec<_>>());
            let size = (TYPE * room / Text::new(line).size(TYPE).width()).clamp(0.75 * TYPE, TYPE);
            let most = (room / Text::new("0").size(size).width() + 0.01) as usize;
            if letters.len() > most {
                letters.splice(most / 2..letters.len() - most.saturating_sub(1) / 2, ['…']);
            }
            let text = Text::new(String::from_iter(letters)).size(size);
            canvas.write(&text, start, Color::hex(0xd8dae0));
        }
    }
    canvas.end_step();
    let mut pixels = Vec::new();
    canvas.stack().resolve(Finisher::default(), Encoding::default(), &mut pixels);
    pixels
}
