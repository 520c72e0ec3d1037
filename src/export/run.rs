//! Carrying out the description of an export.

use super::description::Export;
use super::series::Series;
use super::write::render;
use crate::error::Result;
use crate::piece::Piece;
use crate::render::Progress;

/// Settles a piece's output for the format, and writes the file, the frames or the series.
pub(crate) fn run(piece: Piece, export: &Export, progress: &dyn Progress) -> Result<()> {
    let Export { format, path, seeds, existing, .. } = export;
    match seeds {
        Some(seeds) => Series { piece, export, outputs: seeds.outputs(path) }.render(progress),
        None => render(&export.settle(piece)?, *format, path, *existing, progress),
    }
}
