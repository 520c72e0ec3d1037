//! Where a session's piece is drawn.

use std::path::Path;
use std::time::{Duration, Instant};

use super::status::Picture;
use crate::error::{Error, Result};
use crate::export::{self, Existing, Format};
use crate::piece::Piece;
use crate::player::Player;
use crate::render::Watcher;
use crate::sketch::Catalog;
use crate::timeline::Event;

/// How long one step may take when nobody is there to stop it.
const PATIENCE: Duration = Duration::from_secs(30);

/// How far an easel has come toward a step.
pub(crate) enum Progress {
    /// This many steps are left.
    Left(u64),
    /// Another process is in the middle of a step.
    Busy,
    Done(Picture),
}

/// A player, wherever it runs.
pub(crate) trait Easel: Send {
    /// Starts on another piece. If that fails, it keeps the one it has.
    fn load(&mut self, piece: &Piece, size: [u32; 2]) -> Result<()>;
    /// Adds an event for a step that has not run yet, in place of any later ones.
    fn perform(&mut self, event: &Event);
    /// Does a little of the work toward a step.
    fn approach(&mut self, step: u32) -> Result<Progress>;
    /// Writes a piece whose output is settled, as `render` would.
    fn export(&mut self, piece: &Piece, path: &Path, watcher: &dyn Watcher) -> Result<()>;
    /// An empty easel for the same sketches.
    fn another(&self) -> Box<dyn Easel>;

    /// Draws a still, however long its replay takes.
    fn finish(&mut self, still: &Piece, size: [u32; 2]) -> Result<Picture> {
        self.load(still, size)?;
        let mut moved = Instant::now();
        loop {
            match self.approach(still.moment() as u32)? {
                Progress::Done(picture) => return Ok(picture),
                Progress::Left(_) => moved = Instant::now(),
                Progress::Busy if moved.elapsed() < PATIENCE => {}
                Progress::Busy => {
                    return Err(Error::failure(
                        "the picture was not saved, because a step did not end",
                    ));
                }
            }
        }
    }
}

/// Sketches, and an easel that can draw them.
pub(crate) struct Sketches {
    pub catalog: Catalog,
    pub easel: Box<dyn Easel>,
}

impl Sketches {
    pub fn local(catalog: Catalog) -> Self {
        Self { catalog, easel: Box::new(Local::default()) }
    }
}

/// The easel for this program's own sketches.
#[derive(Default)]
pub(crate) struct Local {
    player: Option<Player>,
    size: [u32; 2],
}

impl Easel for Local {
    fn load(&mut self, piece: &Piece, size: [u32; 2]) -> Result<()> {
        *self = Self { player: Some(Player::new(piece, size)?), size };
        Ok(())
    }

    fn perform(&mut self, event: &Event) {
        self.player.iter_mut().for_each(|player| player.perform(event.clone()));
    }

    fn approach(&mut self, step: u32) -> Result<Progress> {
        let player =
            self.player.as_mut().ok_or_else(|| Error::failure("there is no piece to draw"))?;
        Ok(match player.approach(step)? {
            0 => Progress::Done(Picture {
                size: self.size,
                pixels: player.pixels().into(),
                stirs: player.stirs(),
                past: player.past(),
            }),
            left => Progress::Left(left),
        })
    }

    fn export(&mut self, piece: &Piece, path: &Path, watcher: &dyn Watcher) -> Result<()> {
        export::render(piece, Format::of(path)?, path, Existing::default(), watcher)
    }

    fn another(&self) -> Box<dyn Easel> {
        Box::new(Self::default())
    }
}
