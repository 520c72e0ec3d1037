//! Moving about in time, and the edits that are for the whole of a piece and not from a step on.

use super::Session;
use crate::error::{Error, Result};
use crate::limits;
use crate::piece::{Edit, Piece, Trait, carry};
use crate::playback::history::Snapshot;

impl Session {
    fn refuse_in_a_take(&self, what: &str) -> Result<()> {
        match self.recording {
            true => Err(Error::usage(format!("a take cannot {what}; stop recording first"))),
            false => Ok(()),
        }
    }

    /// Where the moment lies in the whole piece.
    pub fn position(&self) -> u32 {
        self.timed.timeline.position(self.step.into())
    }

    /// Makes any step the one to show.
    pub fn seek(&mut self, step: u32) -> Result<()> {
        self.refuse_in_a_take("jump in time")?;
        self.wait_for_size();
        self.perform_pending();
        (self.step, self.behind) = (step.min(limits::STEPS - 1), true);
        Ok(())
    }

    /// Edits with the same `gesture` are undone together.
    pub fn edit(&mut self, edit: Edit, gesture: Option<u64>) -> Result<()> {
        self.refuse_in_a_take("change its drives, traits, keyframes, range or sound")?;
        if !edit.changes_picture() {
            return self.undoably(Vec::new(), gesture, |session| session.edit_in_place(edit));
        }
        let Snapshot { mut piece, step, .. } = self.snapshot(Vec::new());
        let is_sound = matches!(edit, Edit::Sound(_));
        let edit = match edit {
            Edit::VaryAround(index) => self.opened_trait(index).map_or(edit, Edit::Vary),
            _ => edit,
        };
        piece.apply(edit, step)?;
        let step = if is_sound && piece.sound.is_some() { 0 } else { step };
        self.undoably(Vec::new(), gesture, |session| session.load(&piece, step))
    }

    /// Makes an edit that has no part in the picture, so that there is nothing to replay.
    pub(super) fn edit_in_place(&mut self, edit: Edit) -> Result<()> {
        self.timed.piece.apply(edit, self.step)?;
        self.replan();
        Ok(())
    }

    /// The piece as it stands, with another seed: at the same moment, or at the one that a still shows.
    pub fn with_seed(&self, seed: u32, same_moment: bool) -> Piece {
        let Snapshot { piece, step, .. } = self.snapshot(Vec::new());
        let mut piece = if same_moment { piece.still(step.into()) } else { piece.as_left_at(step) };
        piece.set_seed(seed);
        piece
    }

    /// The trait that a parameter had when the piece was opened.
    fn opened_trait(&self, index: usize) -> Option<Trait> {
        let sketch = self.piece().sketch();
        let opened = Some(&self.model).filter(|opened| opened.sketch().name == sketch.name)?;
        carry(opened, sketch, 0).0.trait_of(index).cloned()
    }

    /// The piece to export. A clip with a range is that stretch of the timeline. Any other starts
    /// from the seed and values as they stand, since what led to them was only trying things out.
    pub fn for_export(&self, moves: bool) -> Piece {
        let Snapshot { piece, step, .. } = self.snapshot(Vec::new());
        match piece.steps {
            _ if !moves => piece.still(step.into()),
            Some(_) => Piece { step: None, ..piece },
            None => piece.as_left_at(step),
        }
    }
}
