//! A series as one PDF, with a page for each seed.

use super::description::Export;
use super::seeds::Seeds;
use super::write::{check_files, with_files};
use super::{still, traits};
use crate::error::Result;
use crate::piece::Piece;
use crate::render::Progress;

/// The PDF holds the piece of its first page.
pub(super) fn write(
    piece: Piece,
    seeds: &Seeds,
    export: &Export,
    progress: &dyn Progress,
) -> Result<()> {
    let outputs = seeds.outputs(&export.path);
    let page = |&(seed, _): &(u32, _)| {
        let mut piece = piece.clone();
        piece.set_seed(seed);
        export.settle(piece)
    };
    let mut pages = outputs.iter().map(page).collect::<Result<Vec<_>>>()?;
    check_files(&pages[0], export.format, &export.path, export.existing)?;
    pages[0] = with_files(pages[0].clone(), progress)?;
    still::write(&pages, export.format, &export.path, progress)?;
    let list = |path: &_| traits::write(&pages[0], &outputs, path, export.existing.force);
    export.traits.as_deref().map_or(Ok(()), list)
}
