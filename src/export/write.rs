//! Handing a piece to the encoder of a format.

use std::path::Path;

use super::file::write_piece;
use super::format::Format;
use super::replace::{Existing, check_replacing};
use super::{folder, gif, raw, still, video};
use crate::error::{Error, Result};
use crate::piece::Piece;
use crate::player::Player;
use crate::render::{Page, Progress, in_background};

/// Renders a piece's moment, or its range, by its output settings.
pub(crate) fn render(
    piece: &Piece,
    format: Format,
    path: &Path,
    existing: Existing,
    progress: &dyn Progress,
) -> Result<()> {
    // This keeps the encoders out of a page's player.
    if cfg!(target_family = "wasm") {
        return Err(Error::writing(path, "a page can write no files"));
    }
    check_files(piece, format, path, existing)?;
    let piece = with_files(piece.clone(), progress)?;
    piece.footage_advice().filter(|_| format.moves()).inspect(|advice| progress.note(advice));
    match format {
        Format::Piece => write_piece(&drawable(piece, progress)?, path),
        Format::Png | Format::Tiff | Format::Jpeg | Format::Pdf | Format::Svg => {
            still::write(&[piece], format, path, progress)
        }
        Format::Folder => folder::render(piece, path, existing, progress),
        Format::Gif => gif::render(&piece, path, progress),
        Format::Video(codec) => video::render(&piece, codec, path, progress),
        Format::Raw => raw::render(piece, progress),
    }
}

/// Fails if an export would take the place of a file that it must not.
pub(super) fn check_files(
    piece: &Piece,
    format: Format,
    path: &Path,
    existing: Existing,
) -> Result<()> {
    let files = match format {
        Format::Folder | Format::Raw => Vec::new(),
        Format::Piece => vec![path.into()],
        _ => still::files_of(piece, path)?,
    };
    files.iter().try_for_each(|file| check_replacing(piece.inputs(), file, existing.force))
}

/// Fails unless a piece, whose files are read, can be drawn. So a piece that is only written down
/// is refused now, and not when it is next opened.
pub(crate) fn drawable(piece: Piece, progress: &dyn Progress) -> Result<Piece> {
    Page::of(&piece)?;
    in_background(progress, |_| Player::new(&piece, [1, 1]).map(|_| piece))
}

/// The pixels that the canvas covers in a PNG.
#[cfg(target_family = "wasm")]
pub(crate) fn picture_size(piece: &Piece) -> Result<[u32; 2]> {
    Page::of(piece).map(|page| page.picture)
}

pub(crate) fn with_files(mut piece: Piece, progress: &dyn Progress) -> Result<Piece> {
    in_background(progress, |_| piece.load_files().map(|()| piece))
}

/// The bytes of the PNG that an export would make, with no file and no other thread.
#[cfg(target_family = "wasm")]
pub(crate) fn png_of(piece: &Piece) -> Result<Vec<u8>> {
    let (mut piece, mut bytes) = (piece.clone(), std::io::Cursor::new(Vec::new()));
    piece.load_files()?;
    let plain = super::Settings { marks: Some(false), inks: Some(None), ..Default::default() };
    let piece = plain.apply(piece, Format::Png)?;
    let (still, path) = (piece.still(piece.moment()), Path::new("the PNG"));
    let text = still.to_export_toml(super::file::folder_of(path));
    let printout = crate::print::Printout::new(&still, Default::default(), None)?;
    super::png::encode_printout(printout, &text, &mut bytes, path, &()).map(|()| bytes.into_inner())
}
