//! Coming back to a file or a sketch, without losing what was chosen in the window.

use std::sync::Arc;

use super::Session;
use crate::error::Result;
use crate::piece::{Difference, Edit, Piece, carry};
use crate::playback::history::Snapshot;
use crate::sketch::Entry;

/// The piece for a sketch whose code may have changed since.
fn current(piece: &Piece, sketch: &Arc<Entry>) -> Piece {
    if Arc::ptr_eq(piece.sketch(), sketch) { piece.clone() } else { carry(&piece, sketch, 0).0 }
}

impl Session {
    /// Applies what has changed in the file that was opened, and says whether anything has.
    pub fn reload(&mut self, mut new: Piece) -> Result<bool> {
        new.load_files()?;
        let is_same_sketch = self.opened.sketch().name == new.sketch().name;
        let old = is_same_sketch.then(|| current(&self.opened, new.sketch()));
        let is_shown = self.piece().sketch().name == new.sketch().name;
        let has_changed = match old.as_ref().map(|old| new.difference_from(old)) {
            Some(Difference::Settings { seed: None, values })
                if values.is_empty() && (is_shown || new.looks == self.opened.looks) =>
            {
                false
            }
            Some(Difference::Settings { seed, values }) if is_shown => {
                if !values.is_empty() {
                    self.set(values, false, None)?;
                }
                seed.map_or(Ok(()), |seed| self.reseed(seed, None)).map(|()| true)?
            }
            _ => self.restage(&new, old.as_ref()).map(|()| true)?,
        };
        let looks = old.filter(|_| is_shown).map(|old| new.looks_over(self.piece(), &old));
        let looks = looks.filter(|looks| *looks != self.piece().looks);
        let has_new_looks = looks.map(|looks| self.set_looks(looks)).is_some();
        let has_new_output = new.output != self.opened.output;
        if has_new_output && is_shown {
            self.edit_in_place(Edit::Output(new.output.clone()))?;
        }
        (self.model, self.opened) = (new.clone(), new);
        Ok(has_changed || has_new_looks || has_new_output)
    }

    /// Shows an edit as a new piece. Unless it names a moment, a paused picture stays at its own,
    /// and keyframes play from the start.
    fn restage(&mut self, new: &Piece, old: Option<&Piece>) -> Result<()> {
        let Snapshot { piece: live, step, .. } = self.snapshot(Vec::new());
        let has_same_events =
            |old: &&Piece| live.sketch().name == new.sketch().name && old.events == new.events;
        if let Some(old) = old.filter(has_same_events).filter(|_| self.is_composed())
            && live.events != old.events
            && new.loop_steps.is_none()
        {
            let piece = new.keeping_events(&live, old);
            return self.replace(&piece, new.step.map_or(step, |step| step as u32));
        }
        let mut piece = match old {
            Some(old) if live.sketch().name == new.sketch().name => new.keeping(&live, step, old),
            Some(old) => new.keeping(&self.shelved(new.sketch()).unwrap_or(old.clone()), 0, old),
            None => new.clone(),
        };
        if new.seed == self.opened.seed && new.events.is_empty() {
            piece.set_seed(self.seed());
        }
        let here = match self.playing && !new.keyframes.is_empty() {
            true => 0,
            false if new.events.is_empty() => self.clock(),
            false => step,
        };
        self.replace(&piece, new.step.map_or(here, |step| step as u32))
    }

    pub(super) fn shelved(&self, sketch: &Arc<Entry>) -> Option<Piece> {
        self.put_aside.get(sketch.name).map(|piece| current(piece, sketch))
    }

    /// Shows another sketch as it was left, with the same seed, sound and range. One that has not been shown yet
    /// gets its defaults, and the canvas if that was chosen.
    pub fn switch_to(&mut self, name: &str) -> Result<()> {
        let (sketch, now) = (self.catalog.find(name)?, self.piece());
        let canvas = if now.canvas == now.sketch().canvas { sketch.canvas } else { now.canvas };
        let piece = self.shelved(sketch).unwrap_or(Piece { canvas, ..Piece::of(sketch, 0) });
        let mut piece = Piece { sound: now.sound.clone(), steps: now.steps, ..piece };
        if piece.events.is_empty() {
            piece.set_seed(self.seed());
        }
        self.keep_stage_filled(&mut piece)?;
        self.replace(&piece, if self.playing { 0 } else { piece.moment() as u32 })
    }
}
