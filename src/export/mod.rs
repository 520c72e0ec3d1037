//! Turning a piece into files, and finding the piece in those files again.

#[cfg(not(target_family = "wasm"))]
mod code;
mod codec;
mod file;
mod folder;
mod format;
mod gif;
mod inventory;
mod lock;
mod open;
mod parts;
mod plot_preview;
mod png;
mod raw;
mod replace;
mod save;
mod series;
mod settings;
mod sheet;
mod soundtrack;
mod svg;
mod traits;
mod video;

use std::path::Path;

#[cfg(target_family = "wasm")]
pub(crate) use self::png::png_of;
pub(crate) use self::png::write_still;
#[cfg(not(target_family = "wasm"))]
pub(crate) use code::{copy_code, file_stem, folder_of_copy};
pub(crate) use codec::Codec;
pub(crate) use file::{try_writing, write_piece, write_text};
pub(crate) use folder::{Folder, TAKE, has_frames};
pub(crate) use format::Format;
pub(crate) use open::{has_piece, open};
pub(crate) use replace::{check_replacing, protect_inputs};
pub(crate) use series::Series;
pub(crate) use sheet::{Cells, sheet};
#[cfg(not(target_family = "wasm"))]
pub(crate) use soundtrack::song_for_page;
pub(crate) use video::Video;

use crate::error::{Error, Result};
use crate::piece::Piece;
use crate::player::Player;
use crate::render::{Page, Progress, in_background};

/// What to do about the files that are there already.
#[derive(Clone, Copy, Default)]
pub(crate) struct Existing {
    /// Keep those that are right.
    pub resume: bool,
    /// Write over those that are of another piece, or are no exports.
    pub force: bool,
}

/// Renders a piece's moment, or its range, by its output settings.
pub(crate) fn render(
    piece: &Piece,
    format: Format,
    path: &Path,
    existing: Existing,
    progress: &dyn Progress,
) -> Result<()> {
    // This spares a player's build all the writers.
    if cfg!(target_family = "wasm") {
        return Err(Error::writing(path, "a page can write no files"));
    }
    if !matches!(format, Format::Folder | Format::Raw) {
        check_replacing(piece.inputs(), path, existing.force)?;
    }
    let piece = with_files(piece.clone(), progress)?;
    match format {
        Format::Piece => write_piece(&drawable(piece, progress)?, path),
        Format::Png if piece.output.nib.is_given() => {
            let still = piece.still(piece.moment());
            file::write_in_background(path, progress, move |out, path, progress| {
                plot_preview::preview(&still, out, path, progress)
            })
        }
        Format::Png => png::render(piece.still(piece.moment()), path, progress),
        Format::Svg => svg::render(piece.still(piece.moment()), path, progress),
        Format::Folder => folder::render(piece, path, existing, progress),
        Format::Gif => gif::render(&piece, path, progress),
        Format::Video(codec) => video::render(&piece, codec, path, progress),
        Format::Raw => raw::render(piece, progress),
    }
}

/// A piece whose files are read, unless it could not be drawn. One that is only written down is
/// refused now, and not when it is next opened.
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
