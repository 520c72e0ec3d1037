//! `render -o page.html`.

use std::collections::BTreeSet;
use std::path::Path;

use super::arguments::program;
use super::code;
use super::terminal::Terminal;
use crate::code::{Builder, Code};
use crate::error::{Error, Result};
use crate::export::Export;
use crate::piece::Piece;
use crate::sketch::Origin;
use crate::web::Publication;

pub fn publish(piece: Piece, export: &Export, has_panel: bool, terminal: &Terminal) -> Result<()> {
    let (piece, out) = (&export.settle(piece)?, &export.path);
    let publication = Publication::of(piece, out, export.existing.force, terminal)?;
    let mut builder = Builder::for_browser(code_of(piece)?)?;
    let build = code::build(&mut builder, terminal.quiet)?.into_build()?;
    let name = out.file_stem().unwrap_or_default().to_string_lossy();
    // These two names come from a web host or the manual, and would make poor titles.
    let title = if ["index", "page"].contains(&&*name) { piece.sketch().name } else { &name };
    publication.write(&builder.packed(&build)?, title, has_panel, out)
}

/// The code of the piece's sketches.
fn code_of(piece: &Piece) -> Result<Code> {
    let stack = piece.sketch.stack().into_iter().map(|layer| layer.sketch);
    let bundled = stack.filter(|sketch| matches!(sketch.origin, Origin::Bundled));
    let bundled: BTreeSet<_> = bundled.map(|sketch| sketch.name).collect();
    let mut code = match &piece.sketch.origin {
        Origin::Bundled => return Code::bundled(&bundled, piece.pictured_files().next().is_some()),
        Origin::Code(sources) => Code::open(&sources.name.path)?,
        Origin::Program => running_crate()?,
    };
    code.has_bundled_layers = !bundled.is_empty();
    Ok(code)
}

fn running_crate() -> Result<Code> {
    // `cargo run` says where the crate is.
    let folder = std::env::var_os("CARGO_MANIFEST_DIR");
    let code = folder.and_then(|folder| Code::open(Path::new(&folder)).ok());
    code.filter(|code| code.builds(&program())).ok_or_else(|| {
        Error::usage(
            "a page is built from the sketch's code; name its .rs file or its crate's folder with --code",
        )
    })
}
