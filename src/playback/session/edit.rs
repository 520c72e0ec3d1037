//! Moving about in time, and the edits that are for the whole of a piece and not from a step on.

use super::Session;
use crate::error::{Error, Result};
use crate::limits;
use crate::piece::{Edit, Piece, Trait, carry};
use crate::sketch::Value;

impl Session {
    fn refuse_in_a_take(&self, what: &str) -> Result<()> {
        match self.recording {
            true => Err(Error::usage(format!("a take cannot {what}; stop recording first"))),
            false => Ok(()),
        }
    }

    /// Whether this many more steps would take it out of its range. A loop and a recording have no such end.
    pub fn is_past_range_in(&self, steps: u32) -> bool {
        self.performs() && !self.recording && self.step + steps >= self.plan.whole_range()[1]
    }

    /// Makes any step the one to show.
    pub fn seek(&mut self, step: u32) -> Result<()> {
        self.refuse_in_a_take("jump in time")?;
        self.preview.wait_for_size();
        self.go_on(0);
        self.transport.step = step.min(limits::STEPS - 1);
        Ok(())
    }

    /// Edits with the same `gesture` are undone together.
    pub fn edit(&mut self, edit: Edit, gesture: Option<u64>) -> Result<()> {
        if matches!(edit, Edit::Canvas(_)) {
            let (mut piece, step) = self.snapshot();
            return piece.apply(edit, step).and_then(|()| self.replace(&piece, step));
        }
        if matches!(edit, Edit::Export(..)) {
            return self.edit_in_place(edit);
        }
        self.refuse_in_a_take(
            "change its layers, guides, drives, traits, keyframes, range or sound",
        )?;
        if !edit.changes_picture() {
            return self.undoably(Vec::new(), gesture, |session| session.edit_in_place(edit));
        }
        let (mut piece, step) = self.snapshot();
        let is_sound = matches!(edit, Edit::Sound(_));
        let edit = match edit {
            Edit::VaryAround(index) => self.opened_trait(index).map_or(edit, Edit::Vary),
            _ => edit,
        };
        // The song starts from the top, and the picture should look there as it does now.
        if is_sound && !self.plays_its_events() {
            piece.apply(Edit::Settle, step)?;
        }
        piece.apply(edit, step)?;
        let step = if is_sound && piece.sound.is_some() { 0 } else { step };
        self.undoably(Vec::new(), gesture, |session| session.load(&piece, step))
    }

    /// The piece as it stands, with another seed: at the same moment, or at the one that a still shows.
    pub fn with_seed(&self, seed: u32, same_moment: bool) -> Piece {
        let (piece, step) = self.snapshot();
        let mut piece = if same_moment { piece.still(step.into()) } else { piece.as_left_at(step) };
        piece.set_seed(seed);
        piece
    }

    /// Gives some parameters their defaults, with no drive, trait or keyframe.
    pub fn reset(&mut self, parameters: Vec<usize>, gesture: u64) -> Result<()> {
        let (plan, gesture) = (self.plan.clone(), Some(gesture));
        let default = |index: usize| (index, plan.spec(index).default.clone());
        let keyed = parameters.iter().copied().filter(|&index| !plan.keys(index).is_empty());
        let keyed: Vec<_> = keyed.map(default).collect();
        if !keyed.is_empty() && !self.recording {
            self.edit(Edit::Assign(keyed), gesture)?;
        }
        let settings = self.settings();
        let differs = |(index, value): &(usize, Value)| {
            settings[*index] != *value || self.plan.trait_of(*index).is_some()
        };
        let changes: Vec<_> = parameters.iter().copied().map(default).filter(differs).collect();
        for index in parameters.into_iter().filter(|index| plan.drives.contains_key(index)) {
            self.edit(Edit::Drive(index, None), gesture)?;
        }
        if changes.is_empty() { Ok(()) } else { self.set(changes, false, gesture) }
    }

    /// The trait that a parameter had when the piece was opened.
    fn opened_trait(&self, index: usize) -> Option<Trait> {
        let sketch = self.piece().sketch();
        let opened =
            Some(&self.library.model).filter(|opened| opened.sketch().name == sketch.name)?;
        carry(opened, sketch, 0).0.trait_of(index).cloned()
    }

    /// The piece to export as a clip: the timeline, if it has a range or is composed. Any other starts
    /// from the seed and values as they stand, since what led to them was only trying things out.
    pub fn clip(&self) -> Piece {
        let (piece, step) = self.snapshot();
        if self.plays_its_events() { Piece { step: None, ..piece } } else { piece.as_left_at(step) }
    }

    pub fn plays_its_events(&self) -> bool {
        self.piece().steps.is_some() || self.is_composed()
    }
}
