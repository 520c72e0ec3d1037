//! The code from which a page's player is built.

use std::collections::BTreeSet;
use std::path::Path;

use super::source::Code;
use crate::error::{Error, Result};
use crate::paths::program;
use crate::piece::Piece;
use crate::sketch::Origin;

/// The code of the piece's sketches.
pub(crate) fn code_of(piece: &Piece) -> Result<Code> {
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
