//! Undo and redo.

use super::Session;
use crate::error::{Error, Result};
use crate::piece::{Edit, Piece};
use crate::playback::history::Snapshot;

impl Session {
    /// Undoes a change, or redoes one. Says whether there was one.
    pub fn undo_or_redo(&mut self, forward: bool) -> Result<bool> {
        let then = self.history.take(forward, &self.library.catalog);
        let Some(then) = then else { return Ok(false) };
        if then.only_looks {
            let now = Snapshot { only_looks: true, ..self.undo_point(Vec::new()) };
            self.history.stack(!forward).push_back(now);
            self.edit_in_place(Edit::Looks(then.piece.looks))?;
            return Ok(true);
        }
        let is_eased = |index: &usize| then.piece.is_eased(*index, then.step);
        let eased: Vec<_> = then.changed.iter().copied().filter(is_eased).collect();
        if let Some(&index) = eased.first().filter(|_| self.recording) {
            let name = then.piece.spec(index).name;
            self.history.stack(forward).push_back(then);
            return Err(Error::usage(format!(
                "a take cannot go back to the keyframes of {name}; stop recording first"
            )));
        }
        let now = self.undo_point(then.changed.clone());
        let timeline = then.piece.timeline();
        let (settings, seed) = (timeline.targets(then.step.into()), timeline.run_at(then.step).1);
        let same_stage =
            then.piece.sketch.is_like(&now.piece.sketch) && then.piece.canvas == now.piece.canvas;
        if !then.changed.is_empty() && (self.performs() || then.step != now.step) {
            let fixed = then.changed.iter().filter(|index| !eased.contains(index));
            let fixed: Vec<_> = fixed.map(|&index| (index, settings[index].clone())).collect();
            if !eased.is_empty() {
                let mut piece = now.piece.clone();
                for &index in &eased {
                    piece.apply(Edit::keys_as_in(&then.piece, index), now.step)?;
                }
                self.load(&piece, now.step)?;
            }
            if !fixed.is_empty() {
                self.change_values(fixed, false)?;
            }
            if self.piece().traits != then.piece.traits {
                self.edit_in_place(Edit::RestoreTraits(then.piece.traits.clone()))?;
            }
        } else if self.recording && same_stage {
            // A take cannot go back in time, so it starts the earlier seed again, with its values.
            self.start_again(seed, false)?;
            let targets = self.targets();
            let mut values: Vec<_> = settings.into_iter().enumerate().collect();
            values.retain(|(index, value)| *value != targets[*index] && !is_eased(index));
            if !values.is_empty() {
                self.change_values(values, false)?;
            }
        } else {
            // The export panel's settings are no change to undo.
            let is_same_document = then.document == self.document;
            let exports =
                if is_same_document { &now.piece.exports } else { &then.piece.exports }.clone();
            self.load(&Piece { exports, ..then.piece }, then.step)?;
            self.document = then.document;
        }
        self.history.stack(!forward).push_back(now);
        Ok(true)
    }
}
