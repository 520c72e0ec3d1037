//! `render -o page.html`.

use super::code;
use super::terminal::Terminal;
use crate::code::{Builder, code_of};
use crate::error::Result;
use crate::export::{self, Export};
use crate::piece::Piece;
use crate::web::Publication;

pub fn publish(piece: Piece, export: &Export, has_panel: bool, terminal: &Terminal) -> Result<()> {
    let (piece, out) = (&export.settle(piece)?, &export.path);
    let publication = Publication::of(
        &export::drawable(export::with_files(piece.clone(), terminal)?, terminal)?,
        out,
        export.existing.force,
        terminal,
    )?;
    let mut builder = Builder::for_browser(code_of(piece)?)?;
    let build = code::build(&mut builder, terminal.quiet)?.into_build()?;
    publication.write(&builder.packed(&build)?, has_panel, out)
}
