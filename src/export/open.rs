use std::path::Path;

use super::{Format, folder, gif, png, svg, video};
use crate::error::{Error, Result};
use crate::import::{Parcel, is_page};
use crate::sketch::{Catalog, Piece};

/// Formats that we never write, but that sites turn our files into.
const CONVERTED: [&str; 6] = ["jpg", "jpeg", "webp", "avif", "heic", "mkv"];

/// The piece in a piece file, in anything that was exported, or in a folder of frames.
pub(crate) fn open(path: &Path, catalog: &Catalog) -> Result<Piece> {
    if path.is_dir() {
        return open_folder(path, catalog);
    }
    if path.extension().is_some_and(|given| given.eq_ignore_ascii_case("rs")) {
        return Err(Error::usage(format!(
            "{} is code, and not a piece; it runs only when it is the source on the command line",
            path.display()
        )));
    }
    let converted = path
        .extension()
        .is_some_and(|given| CONVERTED.iter().any(|known| given.eq_ignore_ascii_case(known)));
    let text = match Format::by_extension(path) {
        Some(Format::Png) => png::piece_in(path)?,
        Some(Format::Gif) => gif::piece_in(path)?,
        Some(Format::Svg) => svg::piece_in(path)?,
        Some(Format::Video(_)) => video::piece_in(path)?,
        _ if is_page(path) => Parcel::open(path)?.map(|parcel| parcel.piece),
        _ if converted && path.exists() => None,
        _ => return Piece::read(path, catalog),
    };
    let text = text.ok_or_else(|| {
        Error::failure(format!("{} has no piece inside; most sites and editors strip it, so use the file as it was exported", path.display()))
    })?;
    Piece::parse(&text, path, catalog)
}

/// Whether a picture is one of our exports, with its piece still inside.
pub(crate) fn has_piece(path: &Path) -> bool {
    let text = match Format::by_extension(path) {
        Some(Format::Png) => png::piece_in(path),
        Some(Format::Gif) => gif::piece_in(path),
        Some(Format::Svg) => svg::piece_in(path),
        _ => Ok(None),
    };
    text.is_ok_and(|text| text.is_some())
}

/// The piece of a folder's first frame, with the range of them all.
fn open_folder(path: &Path, catalog: &Catalog) -> Result<Piece> {
    let frames = folder::frames_in(path)?;
    let (Some(first), Some(last)) = (frames.first(), frames.last()) else {
        return Err(Error::reading(path, "it is a folder with no frames in it"));
    };
    let mut piece = open(&path.join(format!("{first:05}.png")), catalog)?;
    piece.set_frames(*first..last.saturating_add(1));
    Ok(piece)
}
