//! Changes of value, seed, pointer and sound: an event for the next step, or else an edit and a replay.

use super::Session;
use crate::error::{Error, Result};
use crate::math::Point;
use crate::piece::{Edit, KeyEdit, Piece};
use crate::sound::Heard;
use crate::timeline::{Changes, Event};

impl Session {
    pub fn set(&mut self, mut changes: Changes, clear: bool, gesture: Option<u64>) -> Result<()> {
        for (index, value) in &mut changes {
            let spec = self.piece().spec(*index);
            *value = spec.as_written(value.clone());
            spec.load(value)?;
        }
        let mut after = self.targets();
        changes.iter().for_each(|(index, value)| after[*index] = value.clone());
        self.piece().sketch.check_links(&after).map_err(|(_, error)| error)?;
        let changed = changes.iter().map(|change| change.0).collect();
        self.undoably(changed, gesture, |session| session.change_values(changes, clear))
    }

    pub(super) fn change_values(&mut self, changes: Changes, clear: bool) -> Result<()> {
        if self.performs() {
            for &(index, _) in &changes {
                if self.piece().trait_of(index).is_some() {
                    self.edit_in_place(Edit::Lock(index))?;
                }
            }
            self.transport.set_next(changes).clear |= clear;
            return Ok(());
        }
        let (mut piece, step) = self.snapshot();
        for (index, value) in changes {
            if !piece.is_eased(index, step) {
                piece.apply(Edit::SetBetweenCuts(index, value), step)?;
            } else if self.playing {
                let name = piece.spec(index).name;
                return Err(Error::usage(format!(
                    "{name} has keyframes, and a loop has no live changes; pause to set a keyframe"
                )));
            } else {
                let (at, edit) = (self.timeline().key_clock(self.step.into()), KeyEdit::Set(value));
                piece.apply(Edit::Key { index, at, edit }, step)?;
            }
        }
        self.load(&piece, step)
    }

    pub fn reseed(&mut self, seed: u32, gesture: Option<u64>) -> Result<()> {
        self.undoably(Vec::new(), gesture, |session| session.start_again(seed, !session.playing))
    }

    pub fn restart(&mut self) -> Result<()> {
        self.undoably(Vec::new(), None, |session| session.start_again(session.seed(), false))
    }

    /// Starts the sketch again from a seed, or draws the same moment with it.
    pub(super) fn start_again(&mut self, seed: u32, same_moment: bool) -> Result<()> {
        self.transport.remember_seed(seed);
        if (self.recording || self.is_composed()) && self.performs() {
            let mut drawn = self.piece().drawn(seed);
            for (index, value) in &mut drawn {
                self.piece().spec(*index).load(value)?;
            }
            self.transport.set_next(drawn).seed = Some(seed);
            return Ok(());
        }
        let (mut piece, step) = self.snapshot();
        if same_moment || self.is_composed() || piece.loop_steps.is_some() {
            piece.apply(Edit::Reseed(seed), step)?;
            let start = self.timeline().run_at(step).0;
            return self.load(&piece, if same_moment { step } else { start });
        }
        let mut piece =
            Piece { sound: piece.sound, steps: piece.steps, ..self.restarted(seed, Vec::new()) };
        piece.set_seed(seed);
        self.load(&piece, 0)
    }

    /// The piece from a restart now, with every glide at its end.
    pub(super) fn restarted(&self, seed: u32, set: Changes) -> Piece {
        let (mut piece, step) = self.snapshot();
        piece.events.retain(|event| event.step <= step);
        piece.events.iter_mut().for_each(|event| (event.glide, event.dissolve) = (0, false));
        piece.events.push(Event { step, seed: Some(seed), rewind: true, set, ..Event::default() });
        piece.still(step.into())
    }

    pub fn point(&mut self, place: Option<Point>) {
        let is_held = self.timeline().pointer((self.step + 1).into()).is_some();
        if self.moves_pointer(place) {
            self.add_to_event(|event| event.pointer = Some(place));
        } else if !self.performs() && place.is_none() && is_held {
            // The paused picture stays stirred, but the pointer must not stay held for ever.
            let release = Event { step: self.step + 1, pointer: Some(None), ..Event::default() };
            let mut later = self.piece().events.iter().filter(|event| event.step > self.step);
            if later.all(|event| event.pointer.is_none()) {
                self.perform(release);
            }
        }
    }

    /// Adds to the next step's event something that is not worth undoing, unless it replaces later ones.
    fn add_to_event(&mut self, add: impl Fn(&mut Event)) {
        let mut alone = Event { step: self.step + 1, ..Event::default() };
        add(&mut alone);
        self.remember_if_replaced(&alone);
        add(self.transport.set_next(Vec::new()));
    }

    /// Clears the picture at the next step, if a change can be an event.
    pub fn clear(&mut self) {
        if self.performs() {
            self.add_to_event(|event| event.clear = true);
        }
    }

    /// Takes what a microphone hears for the sound from the next step on, unless an earlier
    /// stretch is only being played again.
    pub fn hear(&mut self, heard: Heard) {
        let is_wanted = self.playing && (self.recording || !self.is_reviewing());
        if self.performs() && is_wanted && heard != self.timeline().heard(self.step.into()) {
            self.add_to_event(|event| event.heard = Some(heard));
        }
    }
}
