//! What a performer asks for: looks, the way to a seed and values, and a blackout.

use std::sync::Arc;

use super::{Session, weigh};
use crate::error::Result;
use crate::piece::{Edit, Look, Looks, Piece};
use crate::playback::history::Snapshot;
use crate::sketch::{Value, is_same};
use crate::timeline::{Changes, Event};

/// What has to change to arrive at a look.
pub(crate) struct Cue {
    pub seed: Option<u32>,
    /// With their files read.
    pub values: Changes,
}

impl Session {
    /// The settings, with each that is gliding at the value that it is bound for.
    pub fn aims(&self) -> Vec<Value> {
        self.with_pending(self.timed.timeline.aims(self.step.into()))
    }

    /// The seed and values as they are seen now.
    pub fn present_look(&self) -> Look {
        let piece = self.piece();
        let fixed = self.settings().into_iter().enumerate().filter(|(index, _)| {
            let is_pending = |event: &Event| event.set.iter().any(|change| change.0 == *index);
            !piece.is_eased(*index, self.step) || self.pending.as_ref().is_some_and(is_pending)
        });
        let values = fixed.map(|(index, value)| (index, piece.spec(index).as_written(value)));
        Look { seed: Some(self.seed()), values: values.collect() }
    }

    /// It can be undone, and leaves the picture alone.
    pub fn set_looks(&mut self, looks: Looks) {
        self.history.remember(Snapshot { only_looks: true, ..self.snapshot(Vec::new()) }, None);
        self.timed.piece.looks = looks;
        self.replan();
    }

    /// A look, whose files are read the first time that it is asked for.
    pub fn look(&mut self, slot: usize) -> Result<Option<Arc<Look>>> {
        let (aims, piece) = (self.aims(), &mut self.timed.piece);
        let Some(look) = &mut piece.looks[slot] else { return Ok(None) };
        for place in 0..look.values.len() {
            let (index, value) = &look.values[place];
            if value.file().is_some_and(|file| file.contents.is_none()) {
                let mut value =
                    if is_same(value, &aims[*index]) { &aims[*index] } else { value }.clone();
                piece.layers[0].sketch.specs[*index].load(&mut value)?;
                Arc::make_mut(look).values[place].1 = value;
            }
        }
        Ok(Some(look.clone()))
    }

    /// The way to a look, unless the piece is there or bound for it.
    pub fn cue_for(&self, look: &Look) -> Result<Option<Cue>> {
        let (piece, aims) = (self.piece(), self.aims());
        let seed = look.seed.filter(|&seed| seed != self.seed());
        let mut values = seed.map(|seed| piece.drawn(seed)).unwrap_or_default();
        values.retain(|change| look.value(change.0).is_none());
        values.extend_from_slice(&look.values);
        // An event with a seed names every value that varies, or reading it would draw one.
        values.retain(|(index, value)| {
            !is_same(value, &aims[*index]) || seed.is_some() && piece.trait_of(*index).is_some()
        });
        for (index, value) in &mut values {
            piece.spec(*index).load(value)?;
        }
        Ok((seed.is_some() || !values.is_empty()).then_some(Cue { seed, values }))
    }

    /// Sets out at the next step. Where a change cannot be an event, it is there at once.
    pub fn go_to(
        &mut self,
        Cue { seed, mut values }: Cue,
        glide: u32,
        dissolve: bool,
    ) -> Result<()> {
        let ruling = seed.unwrap_or(self.seed());
        self.history.see(ruling);
        if !self.performs() {
            seed.map_or(Ok(()), |seed| self.start_again(seed, !self.playing))?;
            values.retain(|(index, value)| {
                seed.is_none() || !self.piece().draws(ruling, *index, value)
            });
            return if values.is_empty() { Ok(()) } else { self.apply(values, false) };
        }
        for (index, value) in &values {
            if self.piece().trait_of(*index).is_some() && !self.piece().draws(ruling, *index, value)
            {
                self.edit_in_place(Edit::Lock(*index))?;
            }
        }
        let event = self.set_next(values);
        (event.seed, event.glide) = (seed.or(event.seed), glide);
        event.dissolve |= dissolve;
        Ok(())
    }

    /// The same, as a change that can be undone.
    pub fn recall(&mut self, cue: Cue, glide: u32, dissolve: bool) -> Result<()> {
        let changed = cue.values.iter().map(|change| change.0).filter(|_| cue.seed.is_none());
        self.undoably(changed.collect(), None, |session| session.go_to(cue, glide, dissolve))
    }

    /// Starts a new piece there, which has none of this one's events.
    pub fn begin_at(&mut self, cue: Cue) -> Result<()> {
        let piece = self.restarted(cue.seed.unwrap_or(self.seed()), cue.values);
        self.load(&Piece { step: None, ..piece }, 0)
    }

    /// Whether the piece is black at its next step, or on its way there.
    pub fn is_black(&self) -> bool {
        self.timed.timeline.is_black(self.step + 1)
    }

    /// Fades to black or back from the next step on, or with no steps does so at this one.
    pub fn darken(&mut self, is_black: bool, steps: u32) {
        let step = self.step + u32::from(steps > 0);
        let event = Event { step, black: Some(is_black), glide: steps, ..Event::default() };
        self.remember_if_replaced(&event);
        self.perform(event);
        self.behind |= steps == 0;
    }

    pub(super) fn perform(&mut self, event: Event) {
        self.has_overwritten |= self.piece().conflicts_with(&event);
        self.weight += weigh(&event);
        self.renderer.perform(&event);
        self.resizing.iter_mut().for_each(|resizing| resizing.renderer.perform(&event));
        self.timed.perform(event);
    }
}
