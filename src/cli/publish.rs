//! `render -o page.html`.

use std::path::Path;

use super::arguments::program;
use super::code;
use super::terminal::Terminal;
use crate::code::{Builder, Code};
use crate::error::{Error, Result};
use crate::export::Export;
use crate::piece::Piece;
use crate::sketch::{Catalog, Origin};
use crate::web::Publication;

pub fn publish(
    catalog: &Catalog,
    piece: Piece,
    export: &Export,
    has_panel: bool,
    terminal: &Terminal,
) -> Result<()> {
    let (piece, out) = (&export.settle(piece)?, &export.path);
    let publication = Publication::of(piece, out, export.existing.force, terminal)?;
    let mut builder = Builder::for_browser(code_of(catalog, piece)?)?;
    let build = code::build(&mut builder, terminal.quiet)?.into_build()?;
    let name = out.file_stem().unwrap_or_default().to_string_lossy();
    // These two names come from a web host or the manual, and would make poor titles.
    let title = if ["index", "page"].contains(&&*name) { piece.sketch().name } else { &name };
    publication.write(&builder.packed(&build)?, title, has_panel, out)
}

/// The code of the program that is running.
fn code_of(catalog: &Catalog, piece: &Piece) -> Result<Code> {
    match &piece.sketch().origin {
        Origin::Code(sources) => return Code::open(&sources.name.path),
        Origin::Bundled(kind) if !catalog.source.is_empty() => {
            let kind = kind.split_once("::").map_or(*kind, |(_module, kind)| kind);
            let reads_files = piece.pictured_files().next().is_some();
            return Code::bundled(catalog.source, piece.sketch().name, kind, reads_files);
        }
        _ => {}
    }
    // `cargo run` says where the crate is.
    let folder = std::env::var_os("CARGO_MANIFEST_DIR");
    let code = folder.and_then(|folder| Code::open(Path::new(&folder)).ok());
    code.filter(|code| code.builds(&program())).ok_or_else(|| {
        Error::usage(
            "a page is built from the sketch's code; name its .rs file or its crate's folder with --code",
        )
    })
}
