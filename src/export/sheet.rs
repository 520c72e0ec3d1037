//! A contact sheet: one piece at many seeds.

use std::ops::Range;
use std::path::Path;

use super::camera::{Camera, Rows};
use super::page::Page;
use super::{Watcher, file, png, with_files};
use crate::canvas::{Canvas, Color, Encoding, Finisher};
use crate::error::{Error, Result};
use crate::math::Point;
use crate::room;
use crate::sketch::{Output, Piece, limits};

/// Pixels between cells, and under each for its label.
const GAP: u32 = 12;
const LABEL: u32 = 30;
const GROUND: u32 = 0x202226;

/// Renders the piece's moment at each seed. Its output size is the size of a cell. The sheet
/// carries the first cell's piece, from which `--seed` gives any other.
pub(crate) fn sheet(
    piece: &Piece,
    seeds: Range<u32>,
    path: &Path,
    watcher: &dyn Watcher,
) -> Result<()> {
    file::spare(piece.inputs(), path)?;
    let cell = piece.output.size.unwrap_or(Output::size_within([400.0; 2], piece.canvas));
    let still =
        Piece { seed: seeds.start, output: Output::default(), ..piece.still(piece.moment()) };
    let mut still = with_files(still, watcher)?;
    let count = seeds.len() as u64;
    let label = (f64::from(seeds.end).log10() as u32 + 1) * 10;
    let pitch = [cell[0].max(label) + GAP, cell[1] + LABEL].map(u64::from);
    let square = ((count * pitch[1]) as f64 * 1.5 / pitch[0] as f64).sqrt().ceil() as u64;
    let columns = count.div_ceil(count.div_ceil(square.max(1)));
    let size =
        [columns * pitch[0], count.div_ceil(columns) * pitch[1]].map(|side| side + u64::from(GAP));
    if size[0].max(size[1]) > limits::SIDE.into() {
        return Err(Error::usage(format!(
            "the sheet would be {}x{} pixels, past the limit of {} a side; use fewer seeds or a smaller --size",
            size[0],
            size[1],
            limits::SIDE
        )));
    }
    let (size, pitch) = (size.map(|side| side as u32), pitch.map(|side| side as u32));
    let page = Page { size, picture: size, dpi: None, encoding: Encoding::default() };
    let text = still.to_toml(file::folder_of(path));
    still.output.size = Some(cell);
    let stride = page.row_bytes();
    room::check(stride * cell[1] as usize, "a line of the sheet")
        .map_err(|error| error.and("use a smaller --size"))?;
    let draw = move |rows: Rows, watcher: &dyn Watcher| {
        rows(&labels(&[], size[0], 0)[..stride * GAP as usize])?;
        for line in seeds.clone().collect::<Vec<_>>().chunks(columns as usize) {
            let mut strip = labels(&[], size[0], 0)[..stride].repeat(cell[1] as usize);
            for (column, &seed) in (0..).zip(line) {
                watcher.progress("seeds", u64::from(seed - seeds.start), count)?;
                let mut start = 4 * (GAP + column * pitch[0]) as usize;
                Camera::new(&Piece { seed, ..still.clone() })?.shoot(
                    still.moment(),
                    watcher,
                    &mut |row| {
                        strip[start..][..row.len()].copy_from_slice(row);
                        start += stride;
                        Ok(())
                    },
                )?;
            }
            rows(&strip)?;
            rows(&labels(line, size[0], pitch[0]))?;
        }
        Ok(())
    };
    file::write_attended(path, watcher, move |out, path, watcher| {
        png::encode(out, path, &page, &text, png::Effort::Full, |rows| draw(rows, watcher))
    })
}

/// The pixels of the strip under a line of cells.
fn labels(seeds: &[u32], width: u32, pitch: u32) -> Vec<u8> {
    let mut canvas = Canvas::raster([width, LABEL], [width, LABEL], 0..LABEL);
    canvas.background(Color::hex(GROUND));
    for (column, seed) in (0..).zip(seeds) {
        canvas.text(
            &seed.to_string(),
            Point::new((GAP + column * pitch) as f32, 18.0),
            15.0,
            Color::hex(0xd8dae0),
        );
    }
    canvas.end_step();
    let mut pixels = Vec::new();
    canvas.stack().resolve(Finisher::default(), Encoding::default(), &mut pixels);
    pixels
}
