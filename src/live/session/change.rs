//! Changes of value, seed, pointer and sound: an event for the next step, or else an edit and a replay.

use super::Session;
use crate::error::Result;
use crate::live::history::Snapshot;
use crate::math::Point;
use crate::sketch::{Changes, Event, Piece, Value};
use crate::sound::Heard;

impl Session {
    pub(super) fn pending(&mut self) -> &mut Event {
        self.pending.get_or_insert(Event { step: self.step + 1, ..Event::default() })
    }

    /// Adds changes to the next step's event.
    pub(super) fn set_next(&mut self, changes: Vec<(usize, Value)>) -> &mut Event {
        let event = self.pending();
        event.set.retain(|old| changes.iter().all(|new| new.0 != old.0));
        event.set.extend(changes);
        event
    }

    pub fn set(
        &mut self,
        mut changes: Vec<(usize, Value)>,
        clear: bool,
        gesture: Option<u64>,
    ) -> Result<()> {
        for (index, value) in &mut changes {
            let spec = &self.piece().sketch.specs[*index];
            *value = spec.as_written(value.clone());
            spec.load(value)?;
        }
        self.undoably(changes.iter().map(|change| change.0).collect(), gesture, |session| {
            session.apply(changes, clear)
        })
    }

    pub(super) fn apply(&mut self, changes: Vec<(usize, Value)>, clear: bool) -> Result<()> {
        if self.performs() {
            if changes.iter().any(|change| self.piece().trait_of(change.0).is_some()) {
                changes.iter().for_each(|change| self.score.piece.lock(change.0));
                self.replan();
            }
            self.set_next(changes).clear |= clear;
            return Ok(());
        }
        let Snapshot { mut piece, step, .. } = self.snapshot(Vec::new());
        // Dropping the events that restart the sketch would move the moment, so it is cut there first.
        if changes.iter().any(|change| piece.sketch.specs[change.0].restart)
            && self.clock() != self.position()
        {
            piece.steps = None;
        }
        let mut piece = piece.paused_at(step);
        changes.into_iter().for_each(|(index, value)| piece.assign(index, value));
        self.load(&piece, piece.moment() as u32)
    }

    pub fn reseed(&mut self, seed: u32, gesture: Option<u64>) -> Result<()> {
        self.undoably(Vec::new(), gesture, |session| session.start_again(seed, !session.playing))
    }

    pub fn restart(&mut self) -> Result<()> {
        self.undoably(Vec::new(), None, |session| session.start_again(session.seed(), false))
    }

    /// Starts the sketch again from a seed, or draws the same moment with it.
    pub(super) fn start_again(&mut self, seed: u32, same_moment: bool) -> Result<()> {
        self.history.see(seed);
        if self.recording && self.performs() {
            let mut drawn = self.piece().drawn(seed);
            for (index, value) in &mut drawn {
                self.piece().sketch.specs[*index].load(value)?;
            }
            self.set_next(drawn).seed = Some(seed);
            return Ok(());
        }
        let Snapshot { piece, step, .. } = self.snapshot(Vec::new());
        let still = match same_moment || piece.loop_steps.is_some() {
            true => piece.still(step.into()),
            false => self.restarted(seed, Vec::new()),
        };
        let sound = if same_moment { still.sound.clone() } else { piece.sound };
        let mut piece = Piece { sound, steps: piece.steps, ..still };
        piece.set_seed(seed);
        self.load(&piece, if same_moment { piece.moment() as u32 } else { 0 })
    }

    /// The piece from a restart now, with every glide at its end.
    pub(super) fn restarted(&self, seed: u32, set: Changes) -> Piece {
        let Snapshot { mut piece, step, .. } = self.snapshot(Vec::new());
        piece.events.retain(|event| event.step <= step);
        piece.events.iter_mut().for_each(|event| (event.glide, event.dissolve) = (0, false));
        piece.events.push(Event { step, seed: Some(seed), set, ..Event::default() });
        piece.still(step.into())
    }

    pub fn point(&mut self, place: Option<Point>) {
        let held = self
            .pending
            .as_ref()
            .and_then(|event| event.pointer)
            .unwrap_or(self.score.timeline.pointer(self.step.into()));
        // Letting go counts even while paused, or the pointer would stay held for ever.
        if place != held && (self.performs() || place.is_none()) {
            self.add_to_event(|event| event.pointer = Some(place));
        }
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
        let is_reviewing = self.would_overwrite() && !self.recording;
        if self.performs() && self.playing && !is_reviewing && heard != self.heard() {
            self.add_to_event(|event| event.heard = Some(heard));
        }
    }
}
