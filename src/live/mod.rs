//! The studio's core: commands in, pictures and status out. It knows of no window.

mod browse;
mod child;
mod command;
mod control;
mod dropped;
mod engine;
mod exporter;
mod files;
mod follow;
mod gesture;
mod link;
mod outbox;
mod pace;
mod rebuild;
mod recent;
mod recode;
mod recorder;
mod stage;
mod status;
#[cfg(test)]
mod tests;
mod thumbnails;

use std::path::PathBuf;

pub(crate) use browse::{Choice, Collection, ThumbnailPage};
pub(crate) use child::{FLAG, serve};
pub(crate) use command::Command;
pub(crate) use control::{Controllers, Learning};
pub(crate) use exporter::{Exporting, Order};
pub(crate) use follow::Followed;
pub(crate) use link::Link;
pub(crate) use rebuild::Rebuilder;
pub(crate) use recent::{next_piece, recent_pieces};
pub(crate) use recode::Coding;
pub(crate) use stage::{Move, Timing, Venue, parse_cycle};
pub(crate) use status::{Medium, Status};

use crate::piece::Piece;
use crate::playback::Sketches;

/// What the engine starts with.
pub(crate) struct Setup {
    pub sketches: Sketches,
    pub coding: Coding,
    pub piece: Piece,
    pub followed: Option<Followed>,
    pub controllers: Controllers,
    pub timing: Timing,
    /// Whether a piece that has a moment plays on from it, where it would wait there.
    pub plays_on: bool,
    /// The folder for what is saved and recorded.
    pub out: PathBuf,
    /// Where the latest piece is kept, for `--last`.
    pub latest: Option<PathBuf>,
}

/// The user's state folder, which holds each program's recent pieces and what its knobs were taught.
pub(crate) fn state_folder() -> Option<PathBuf> {
    Some(dirs::state_dir().or_else(dirs::data_local_dir)?.join("flowfield"))
}
