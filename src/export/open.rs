//! Finding the piece in a file or a folder of frames.

use std::path::Path;

use super::format::Format;
use super::frame_files::{frame_file, frames_in};
use super::{gif, jpeg, pdf, png, svg, video, xmp};
use crate::error::{Error, Result};
use crate::import::{Bundle, is_page};
use crate::piece::Piece;
use crate::sketch::Catalog;

/// Formats that we never write, but that sites turn our files into.
const CONVERTED: [&str; 4] = ["webp", "avif", "heic", "mkv"];

/// The piece in a piece file, in anything that was exported, or in a folder of frames.
pub(crate) fn open(path: &Path, catalog: &Catalog) -> Result<Piece> {
    if path.is_dir() {
        return open_folder(path, catalog);
    }
    let ends_in = |known| path.extension().is_some_and(|given| given.eq_ignore_ascii_case(known));
    if ends_in("rs") {
        return Err(Error::usage(format!(
            "{} is code, and not a piece; it runs only when it is the source on the command line",
            path.display()
        )));
    }

    let text = match holds_piece(path) {
        true => embedded_piece(path)?,
        false if CONVERTED.into_iter().any(ends_in) && path.exists() => None,
        false => return Piece::read(path, catalog),
    };
    let text = text.ok_or_else(|| {
        Error::failure(format!("{} has no piece inside; most sites and editors strip it, so use the file as it was exported", path.display()))
    })?;
    Piece::parse(&text, path, catalog)
}

/// The same, but the piece does without any files that are missing, and marks them.
#[cfg(not(target_family = "wasm"))]
pub(crate) fn open_for_window(path: &Path, catalog: &Catalog) -> Result<Piece> {
    let mut piece = open(path, catalog)?;
    piece.mark_missing();
    Ok(piece)
}

/// Whether a file is, by its name, of a kind that has a piece inside when we write it.
pub(super) fn holds_piece(path: &Path) -> bool {
    is_page(path) || Format::by_extension(path).is_some_and(|format| format != Format::Piece)
}

/// The text of the piece inside an export.
fn embedded_piece(path: &Path) -> Result<Option<String>> {
    match Format::by_extension(path) {
        Some(Format::Png) => png::piece_in(path),
        Some(Format::Jpeg) => jpeg::piece_in(path),
        Some(Format::Tiff | Format::Pdf) => xmp::piece_in(path),
        Some(Format::Gif) => gif::piece_in(path),
        Some(Format::Svg) => svg::piece_in(path),
        Some(Format::Video(_)) => video::piece_in(path),
        _ if is_page(path) => Ok(Bundle::open(path)?.map(|bundle| bundle.piece)),
        _ => Ok(None),
    }
}

/// Whether a file is one of our exports, with its piece still inside.
pub(crate) fn has_piece(path: &Path) -> bool {
    match Format::by_extension(path) {
        Some(Format::Tiff | Format::Jpeg) => xmp::is_as_written(path),
        Some(Format::Pdf) => xmp::is_as_written(path) && pdf::has_our_trailer(path),
        _ => embedded_piece(path).is_ok_and(|text| text.is_some()),
    }
}

/// The piece of a folder's first frame, with the range of them all.
fn open_folder(path: &Path, catalog: &Catalog) -> Result<Piece> {
    let frames = frames_in(path)?;
    let (Some(first), Some(last)) = (frames.first(), frames.last()) else {
        return Err(Error::reading(path, "it is a folder with no frames in it"));
    };
    let mut piece = open(&frame_file(path, *first), catalog)?;
    piece.set_frames(*first..last.saturating_add(1));
    Ok(piece)
}
