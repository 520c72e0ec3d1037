//! Handing a piece to the encoder of a format.

use std::io::Write;
use std::path::Path;

use super::file::{self, write_piece};
use super::format::Format;
use super::replace::{Existing, check_replacing};
use super::{folder, gif, plot_preview, png, raw, svg, video};
use crate::error::{Error, Result};
use crate::piece::Piece;
use crate::player::Player;
use crate::render::{Page, Progress, in_background};

/// Draws a still and encodes it. The path is where the file will be.
type StillEncoder = fn(&Piece, &mut dyn Write, &Path, &dyn Progress) -> Result<()>;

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
    if !matches!(format, Format::Folder | Format::Raw) {
        check_replacing(piece.inputs(), path, existing.force)?;
    }
    let piece = with_files(piece.clone(), progress)?;
    let still = |encode: StillEncoder| {
        let still = piece.still(piece.moment());
        file::write_in_background(path, progress, move |out, path, progress| {
            encode(&still, out, path, progress)
        })
    };
    match format {
        Format::Piece => write_piece(&drawable(piece, progress)?, path),
        Format::Png if piece.output.nib.is_given() => still(plot_preview::preview),
        Format::Png => still(png::draw),
        Format::Svg => still(svg::plot),
        Format::Folder => folder::render(piece, path, existing, progress),
        Format::Gif => gif::render(&piece, path, progress),
        Format::Video(codec) => video::render(&piece, codec, path, progress),
        Format::Raw => raw::render(piece, progress),
    }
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
    let (mut piece, mut bytes) = (piece.clone(), Vec::new());
    piece.load_files()?;
    let piece = super::settings::Settings::default().apply(piece, Format::Png)?;
    png::draw(&piece.still(piece.moment()), &mut bytes, Path::new("the PNG"), &()).map(|()| bytes)
}
