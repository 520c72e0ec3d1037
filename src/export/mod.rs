//! Turning a piece into files, and finding the piece in those files again.

mod camera;
#[cfg(not(target_family = "wasm"))]
mod code;
mod codec;
mod crew;
mod file;
mod film;
mod folder;
mod format;
mod gif;
mod lock;
mod open;
mod page;
mod parts;
mod plot;
mod png;
mod queue;
mod raw;
mod replace;
mod save;
mod series;
mod settings;
mod sheet;
mod soundtrack;
mod survey;
mod svg;
pub(crate) mod thumbnail;
mod traits;
mod video;
mod watcher;

use std::ops::Range;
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
pub(crate) use queue::Queue;
pub(crate) use replace::{check_replacing, spare};
pub(crate) use series::Series;
pub(crate) use sheet::{Cells, sheet};
#[cfg(not(target_family = "wasm"))]
pub(crate) use soundtrack::song_for_page;
pub(crate) use video::Video;
pub(crate) use watcher::Watcher;

use crate::error::{Error, Result};
use crate::piece::Piece;
use crate::player::Player;
use crate::timeline::Sound;
use crate::units::Rate;
use watcher::attend;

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
    watcher: &dyn Watcher,
) -> Result<()> {
    // This spares a player's build all the writers.
    if cfg!(target_family = "wasm") {
        return Err(Error::writing(path, "a page can write no files"));
    }
    if !matches!(format, Format::Folder | Format::Raw) {
        check_replacing(piece.inputs(), path, existing.force)?;
    }
    let piece = with_files(piece.clone(), watcher)?;
    match format {
        Format::Piece => write_piece(&drawable(piece, watcher)?, path),
        Format::Png if piece.output.nib.is_given() => {
            let still = piece.still(piece.moment());
            file::write_attended(path, watcher, move |out, path, watcher| {
                plot::preview(&still, out, path, watcher)
            })
        }
        Format::Png => png::render(piece.still(piece.moment()), path, watcher),
        Format::Svg => svg::render(piece.still(piece.moment()), path, watcher),
        Format::Folder => folder::render(piece, path, existing, watcher),
        Format::Gif => gif::render(&piece, path, watcher),
        Format::Video(codec) => video::render(&piece, codec, path, watcher),
        Format::Raw => raw::render(piece, watcher),
    }
}

/// A piece whose files are read, unless it could not be drawn. One that is only written down is
/// refused now, and not when it is next opened.
pub(crate) fn drawable(piece: Piece, watcher: &dyn Watcher) -> Result<Piece> {
    page::Page::of(&piece)?;
    attend(watcher, |_| Player::new(&piece, [1, 1]).map(|_| piece))
}

/// The pixels that the canvas covers in a PNG.
#[cfg(target_family = "wasm")]
pub(crate) fn picture_size(piece: &Piece) -> Result<[u32; 2]> {
    page::Page::of(piece).map(|page| page.picture)
}

pub(crate) fn with_files(mut piece: Piece, watcher: &dyn Watcher) -> Result<Piece> {
    attend(watcher, |_| piece.load_files().map(|()| piece))
}

impl Piece {
    pub(crate) fn rate(&self) -> Rate {
        self.output.fps.unwrap_or(Rate::FULL)
    }

    /// The steps of its range, else of one loop, else of its sound, else of ten seconds.
    pub(crate) fn range(&self) -> [f64; 2] {
        let heard = self.sound.as_ref().map(Sound::length).filter(|&length| length > 0);
        self.steps.unwrap_or([0.0, self.loop_steps.or(heard).map_or(600.0, f64::from)])
    }

    /// The same in whole steps, as the window has them.
    pub(crate) fn whole_range(&self) -> [u32; 2] {
        self.range().map(|end| end.ceil() as u32)
    }

    /// The frames of its range.
    pub(crate) fn frames(&self) -> Range<u32> {
        let [first, end] = self.range();
        let first = self.rate().frame_from(first);
        first..self.rate().frame_from(end).max(first + 1)
    }

    /// Makes these frames its range.
    pub(crate) fn set_frames(&mut self, frames: Range<u32>) {
        self.steps = Some([frames.start, frames.end].map(|frame| self.rate().step_of(frame)));
    }
}

/// Brings a player to a step, telling the watcher of a long way there.
fn wind(player: &mut Player, step: u32, watcher: &dyn Watcher) -> Result<()> {
    let total = player.approach(step)?;
    let mut left = total;
    while left > 0 {
        match total {
            ..=60 => watcher.check()?,
            _ => watcher.progress("steps", total - left, total)?,
        }
        left = player.approach(step)?;
    }
    Ok(())
}
