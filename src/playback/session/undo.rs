//! Undo and redo.

use super::Session;
use crate::error::{Error, Result};
use crate::piece::Edit;
use crate::playback::history::Snapshot;
use crate::timeline::Event;

impl Session {
    /// Makes a change that can be undone.
    pub(super) fn undoably(
        &mut self,
        mut changed: Vec<usize>,
        gesture: Option<u64>,
        change: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        if self.performs() && self.is_reviewing() {
            // Only the whole piece can bring back later events that are replaced.
            changed.clear();
        }
        let before = self.history.is_new(gesture).then(|| self.snapshot(changed.clone()));
        change(self)?;
        match before {
            Some(before) => self.history.remember(before, gesture),
            None => self.history.widen(changed),
        }
        Ok(())
    }

    /// Whether the moment lies before events that the piece has already.
    pub(super) fn is_reviewing(&self) -> bool {
        self.piece().has_events_after(self.step + 1)
    }

    /// Adds to the next step's event something that is not worth undoing, unless it replaces later ones.
    pub(super) fn add_to_event(&mut self, add: impl Fn(&mut Event)) {
        let mut alone = Event { step: self.step + 1, ..Event::default() };
        add(&mut alone);
        self.remember_if_replaced(&alone);
        add(self.pending());
    }

    pub(super) fn remember_if_replaced(&mut self, by: &Event) {
        if self.piece().conflicts_with(by) {
            self.history.remember(self.snapshot(Vec::new()), None);
        }
    }

    /// Undoes a change, or redoes one. Says whether there was one.
    pub fn travel(&mut self, forward: bool) -> Result<bool> {
        let Some(then) = self.history.take(forward, &self.catalog) else { return Ok(false) };
        if then.only_looks {
            let now = Snapshot { only_looks: true, ..self.snapshot(Vec::new()) };
            self.history.stack(!forward).push_back(now);
            self.edit_in_place(Edit::Looks(then.piece.looks))?;
            return Ok(true);
        }
        let eased: Vec<usize> = then
            .changed
            .iter()
            .copied()
            .filter(|&index| then.piece.is_eased(index, then.step))
            .collect();
        if let Some(&index) = eased.first().filter(|_| self.recording) {
            let name = then.piece.spec(index).name;
            self.history.stack(forward).push_back(then);
            return Err(Error::usage(format!(
                "a take cannot go back to the keyframes of {name}; stop recording first"
            )));
        }
        let now = self.snapshot(then.changed.clone());
        let timeline = then.piece.timeline();
        let (settings, seed) = (timeline.aims(then.step.into()), timeline.run_at(then.step).1);
        let same_stage = then.piece.sketch().name == now.piece.sketch().name
            && then.piece.canvas == now.piece.canvas;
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
                self.apply(fixed, false)?;
            }
            if self.piece().traits != then.piece.traits {
                self.edit_in_place(Edit::RestoreTraits(then.piece.traits.clone()))?;
            }
        } else if self.recording && same_stage {
            // A take cannot go back in time, so it starts the earlier seed again, with its values.
            self.start_again(seed, false)?;
            let aims = self.aims();
            let changed = settings.into_iter().enumerate().filter(|(index, value)| {
                *value != aims[*index] && !then.piece.is_eased(*index, then.step)
            });
            let values: Vec<_> = changed.collect();
            if !values.is_empty() {
                self.apply(values, false)?;
            }
        } else {
            self.load(&then.piece, then.step)?;
        }
        self.history.stack(!forward).push_back(now);
        Ok(true)
    }
}
