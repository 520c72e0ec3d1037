//! Opening and saving.

use std::path::{Path, PathBuf};

use super::Engine;
use crate::error::Result;
use crate::export::open_for_window;
use crate::live::document::FileCommand;
use crate::live::follow::Followed;
use crate::piece::Piece;

impl Engine {
    pub(super) fn handle_file(&mut self, command: FileCommand) -> Result<()> {
        match command {
            FileCommand::New => {
                self.show(Piece::of(&self.session.catalog().sketches[0], Piece::random_seed()))?;
                self.documents.adopt(&self.session, None);
            }
            FileCommand::Open(path) => self.open_piece(path)?,
            FileCommand::OpenCopy(path) => {
                self.show(open_for_window(&path, self.session.catalog())?)?;
                self.documents.adopt(&self.session, None);
            }
            FileCommand::Revert => {
                self.documents.status.path.clone().map_or(Ok(()), |path| self.open_piece(path))?
            }
            FileCommand::Save => self.save(None)?,
            FileCommand::SaveAs(path) => self.save(Some(&path))?,
            FileCommand::Collect(folder) => {
                self.documents.collect(&self.session, &folder).map(|text| self.say(text))?
            }
            FileCommand::Recover(is_wanted) => {
                let Some(lost) = self.documents.take_lost() else { return Ok(()) };
                if is_wanted {
                    self.show(open_for_window(&lost.copy, self.session.catalog())?)?;
                    self.documents.adopt_lost(&self.session, &lost);
                    self.autosave()?;
                }
                lost.forget();
            }
            FileCommand::Abandon => self.is_abandoned = true,
        }
        Ok(())
    }

    pub(super) fn open_piece(&mut self, path: PathBuf) -> Result<()> {
        let followed = Followed::file(path.clone());
        self.show(open_for_window(&path, self.session.catalog())?)?;
        self.documents.adopt(&self.session, Some(followed));
        Ok(())
    }

    /// Puts another piece in the window, unless it cannot be drawn. The copy of the old one stays among the recent pieces.
    fn show(&mut self, piece: Piece) -> Result<()> {
        let (is_worth_keeping, is_unnamed) =
            (self.documents.status.is_unsaved, self.documents.status.path.is_none());
        self.attempt(Self::autosave);
        self.stage
            .transitions
            .cross_fade(&mut self.session, self.now, |session| session.open(piece))?;
        if is_worth_keeping {
            self.documents.start_next_copy();
        }

        self.mention_pause();
        if is_worth_keeping && is_unnamed {
            self.say(
                "the earlier piece was never saved; Undo or File > Open recent brings it back",
            );
        }
        Ok(())
    }

    /// The whole piece. If its current step cannot be drawn, its moment is that of the picture on screen.
    pub(super) fn piece_to_save(&self) -> Piece {
        self.last_good().map_or_else(|| self.session.document(), |good| good.0)
    }

    fn save(&mut self, other: Option<&Path>) -> Result<()> {
        let piece = self.piece_to_save();
        self.documents.save(&mut self.session, piece, other).map(|text| self.say(text))?;
        self.autosave()
    }

    pub(super) fn autosave(&mut self) -> Result<()> {
        self.next_save = None;
        if self.coding.is_blank() {
            return Ok(());
        }
        self.documents.write_copy(&self.session).and(self.files.keep_take(self.session.piece()))
    }

    /// Keeps the piece among the recent ones, before a piece that nobody asked for takes its place.
    pub(super) fn keep_recent(&mut self) {
        self.attempt(Self::autosave);
        self.documents.start_next_copy();
    }
}
