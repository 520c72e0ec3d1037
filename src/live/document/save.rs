//! Writing a document, whole or not at all.

use std::path::Path;

use super::rewrite::rewritten;
use crate::error::{Error, Result};
use crate::export;
use crate::piece::Piece;
use crate::sketch::Catalog;

/// A piece's text as it stands in a file.
pub(crate) struct Typed<'a> {
    pub text: String,
    pub path: &'a Path,
}

/// The text of a piece for the file `path`. It keeps what it can of the text that the piece came from, and is used only if it
/// reads back as the same piece.
pub(crate) fn text_for(
    piece: &Piece,
    path: &Path,
    typed: Option<&Typed>,
    catalog: &Catalog,
) -> String {
    let written = |piece: &Piece| piece.to_file_toml(&path.with_file_name(""));
    let (new, catalog) = (written(piece), catalog.for_layers());
    let read = |text: &str, path: &Path| Piece::parse(text, path, &catalog).ok();
    let Some(typed) = typed else { return new };
    let before = read(&typed.text, typed.path);
    let old = before.as_ref().map(|old| old.to_file_toml(&typed.path.with_file_name("")));
    if old.as_ref() == Some(&typed.text) {
        return new;
    }
    let wanted = read(&new, path).as_ref().map(written);
    // An older format is brought up to date whole, and so is a piece that has gained or lost its layers.
    let has_same_form =
        before.is_some_and(|old| old.sketch.has_layers() == piece.sketch.has_layers());
    let is_current = typed.text.parse::<toml_edit::DocumentMut>().is_ok_and(|own| {
        own.get("format").is_none_or(|format| format.as_integer() == Some(Piece::FORMAT.into()))
    });
    let tries = [old.as_deref().filter(|_| is_current && has_same_form).map(Some), Some(None)]
        .into_iter()
        .flatten();
    let mut texts = tries.filter_map(|old| rewritten(&typed.text, old, &new));
    texts
        .find(|text| wanted.is_some() && read(text, path).as_ref().map(written) == wanted)
        .unwrap_or(new.clone())
}

/// Writes a piece with a copy of its code beside it, and returns the text.
pub(super) fn save(
    piece: &Piece,
    path: &Path,
    typed: Option<&Typed>,
    catalog: &Catalog,
) -> Result<String> {
    if path.metadata().is_ok_and(|found| found.permissions().readonly()) {
        return Err(Error::writing(path, "it is read-only"));
    }
    export::protect_inputs(piece.inputs(), path)?;
    export::try_writing(path)?;
    let mut piece = piece.clone();
    export::keep_code(&mut piece, &path.with_file_name(""))?;
    let text = text_for(&piece, path, typed, catalog);
    export::write_document(&text, path).map(|()| text)
}
