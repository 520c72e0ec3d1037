//! What a performer asks for: looks, the way to a seed and values, and a blackout.

use std::sync::Arc;

use super::Session;
use crate::error::Result;
use crate::piece::{Edit, Look, Looks, Piece};
use crate::playback::history::Snapshot;
use crate::sketch::is_same;
use crate::timeline::{Changes, Event};

/// What has to change to arrive at a look.
pub(crate) struct Cue {
    pub seed: Option<u32>,
    /// With their files read.
    pub values: Changes,
}

impl Session {
    /// The seed and values as they are seen now.
    pub fn present_look(&self) -> Look {
        let piece = self.piece();
        let is_pending = |index| self.pending().is_some_and(|event| event.sets(index));
        let is_fixed = |index| !piece.is_eased(index, self.step) || is_pending(index);
        let fixed = self.settings().into_iter().enumerate().filter(|(index, _)| is_fixed(*index));
        let values = fixed.map(|(index, value)| (index, piece.spec(index).as_written(value)));
        Look { seed: Some(self.seed()), values: values.collect() }
    }

    /// Replaces the looks. That can be undone, and leaves the picture alone.
    pub fn set_looks(&mut self, looks: Looks) -> Result<()> {
        self.history.remember(Snapshot { only_looks: true, ..self.undo_point(Vec::new()) }, None);
        self.edit_in_place(Edit::Looks(looks))
    }

    /// A look, whose files are read the first time that it is asked for.
    pub fn look(&mut self, slot: usize) -> Result<Option<Arc<Look>>> {
        let (targets, mut looks) = (self.targets(), self.piece().looks.clone());
        let Some(look) = &mut looks[slot] else { return Ok(None) };
        for (index, value) in &mut Arc::make_mut(look).values {
            if value.file().is_some_and(|file| file.contents.is_none()) {
                if is_same(value, &targets[*index]) {
                    value.clone_from(&targets[*index]);
                }
                self.piece().spec(*index).load(value)?;
            }
        }
        let look = look.clone();
        self.transport.edit_in_place(Edit::Looks(looks)).map(|()| Some(look))
    }

    /// What has to change to reach a look, unless the piece is there or is gliding to it.
    pub fn cue_for(&self, look: &Look) -> Result<Option<Cue>> {
        let (piece, targets) = (self.piece(), self.targets());
        let seed = look.seed.filter(|&seed| seed != self.seed());
        let mut values = seed.map(|seed| piece.drawn(seed)).unwrap_or_default();
        values.retain(|change| look.value(change.0).is_none());
        values.extend_from_slice(&look.values);
        // An event with a seed names every value that varies, or reading it would draw one.
        values.retain(|(index, value)| {
            !is_same(value, &targets[*index]) || seed.is_some() && piece.trait_of(*index).is_some()
        });
        for (index, value) in &mut values {
            piece.spec(*index).load(value)?;
        }
        Ok((seed.is_some() || !values.is_empty()).then_some(Cue { seed, values }))
    }

    /// Starts a glide to a look at the next step. Where a change cannot be an event, it jumps there.
    pub fn go_to(&mut self, cue: Cue, glide: u32, dissolve: bool) -> Result<()> {
        let Cue { seed, mut values } = cue;
        let ruling = seed.unwrap_or(self.seed());
        self.transport.remember_seed(ruling);
        if !self.performs() {
            seed.map_or(Ok(()), |seed| self.start_again(seed, !self.playing))?;
            let piece = self.piece();
            values.retain(|(index, value)| seed.is_none() || !piece.draws(ruling, *index, value));
            return if values.is_empty() { Ok(()) } else { self.change_values(values, false) };
        }
        for (index, value) in &values {
            if self.piece().trait_of(*index).is_some() && !self.piece().draws(ruling, *index, value)
            {
                self.edit_in_place(Edit::Lock(*index))?;
            }
        }
        let event = self.transport.set_next(values);
        (event.seed, event.glide) = (seed.or(event.seed), glide);
        event.dissolve |= dissolve;
        Ok(())
    }

    /// Goes to a look, as a change that can be undone.
    pub fn recall(&mut self, cue: Cue, glide: u32, dissolve: bool) -> Result<()> {
        let changed = cue.values.iter().map(|change| change.0).filter(|_| cue.seed.is_none());
        self.undoably(changed.collect(), None, |session| session.go_to(cue, glide, dissolve))
    }

    /// Starts a new piece at a look, which has none of this one's events.
    pub fn begin_at(&mut self, cue: Cue) -> Result<()> {
        let piece = self.restarted(cue.seed.unwrap_or(self.seed()), cue.values);
        self.load(&Piece { step: None, ..piece }, 0)
    }

    /// Whether the piece is black at its next step, or on its way there.
    pub fn is_black(&self) -> bool {
        self.timeline().is_black(self.step + 1)
    }

    /// Fades to black or back from the next step on, or with no steps does so at this one.
    pub fn darken(&mut self, is_black: bool, steps: u32) {
        let step = self.step + u32::from(steps > 0);
        let event = Event { step, black: Some(is_black), glide: steps, ..Event::default() };
        self.remember_if_replaced(&event);
        self.perform(event);
        if steps == 0 {
            self.preview.fall_behind(0);
        }
    }
}
