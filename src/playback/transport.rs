//! A piece that is playing or paused: the current step, and the changes that wait for the next one.

use crate::error::{Error, Result};
use crate::limits;
use crate::math::Point;
use crate::piece::{Edit, Piece, TimedPiece};
use crate::sketch::Value;
use crate::timeline::{Changes, Event, Timeline};

/// How many seeds can be walked back through.
const MAX_SEEDS: usize = 1000;

/// It draws nothing. Whoever has a player hands that the events which [`advance`](Self::advance) gives.
pub(crate) struct Transport {
    timed: TimedPiece,
    /// The step that is shown, or being replayed toward.
    pub step: u32,
    pub playing: bool,
    /// While recording, every change is an event.
    pub recording: bool,
    /// The changes for the next step.
    pending: Option<Event>,
    /// In the order in which they were first seen.
    seeds: Vec<u32>,
}

impl Transport {
    pub fn new(piece: Piece, step: u32, playing: bool) -> Self {
        let (timed, step) = (TimedPiece::new(piece), step.min(limits::STEPS - 1));
        let seeds = vec![timed.timeline.run_at(step).1];
        Self { timed, step, playing, recording: false, pending: None, seeds }
    }

    /// Goes to a step of another piece, which ends any recording. It returns the old piece.
    pub fn load(&mut self, piece: Piece, step: u32) -> Piece {
        let old = std::mem::replace(&mut self.timed, TimedPiece::new(piece)).piece;
        (self.step, self.recording, self.pending) = (step.min(limits::STEPS - 1), false, None);
        self.remember_seed(self.seed());
        old
    }

    pub fn piece(&self) -> &Piece {
        &self.timed.piece
    }

    pub fn timeline(&self) -> &Timeline {
        &self.timed.timeline
    }

    /// The piece and the step as they will be once the pending changes are made.
    pub fn snapshot(&self) -> (Piece, u32) {
        (self.timed.with(self.pending.as_ref()), self.step + u32::from(self.pending.is_some()))
    }

    /// A copy of the piece without its events, which may be millions.
    pub fn plan(&mut self) -> Piece {
        let events = std::mem::take(&mut self.timed.piece.events);
        let plan = self.piece().clone();
        self.timed.piece.events = events;
        plan
    }

    /// Makes an edit that has no part in the picture, so that there is nothing to replay.
    pub fn edit_in_place(&mut self, edit: Edit) -> Result<()> {
        debug_assert!(!edit.changes_picture());
        self.timed.piece.apply(edit, self.step)
    }

    /// Where the step lies in the whole piece, or in its loop.
    pub fn position(&self) -> u32 {
        self.timeline().position(self.step.into())
    }

    pub fn seed(&self) -> u32 {
        let pending = self.pending.as_ref().and_then(|event| event.seed);
        pending.unwrap_or(self.timeline().run_at(self.step).1)
    }

    /// The values as the user has set them, before any drive.
    pub fn settings(&self) -> Vec<Value> {
        self.with_pending(self.timeline().settings(self.step.into()))
    }

    /// The settings, with each one that is gliding at the value where its glide ends.
    pub fn targets(&self) -> Vec<Value> {
        self.with_pending(self.timeline().targets(self.step.into()))
    }

    fn with_pending(&self, mut settings: Vec<Value>) -> Vec<Value> {
        for (index, value) in self.pending.iter().flat_map(|event| &event.set) {
            settings[*index] = value.clone();
        }
        settings
    }

    /// Whether a change becomes an event. Otherwise it is an edit, and the piece is replayed.
    pub fn performs(&self) -> bool {
        (self.playing || self.recording) && self.piece().loop_steps.is_none()
    }

    /// Whether the piece has events after the next step, which a change might replace.
    pub fn is_reviewing(&self) -> bool {
        self.piece().has_events_after(self.step + 1)
    }

    /// Whether this many more steps would pass the longest that a piece may be.
    pub fn ends_within(&self, steps: u32) -> bool {
        self.step + steps >= limits::STEPS
    }

    pub fn pending(&self) -> Option<&Event> {
        self.pending.as_ref()
    }

    /// The next step's event, with these values added to it.
    pub fn set_next(&mut self, changes: Changes) -> &mut Event {
        let event = self.pending.get_or_insert(Event { step: self.step + 1, ..Event::default() });
        event.set.retain(|old| changes.iter().all(|new| new.0 != old.0));
        event.set.extend(changes);
        event
    }

    /// Whether holding the pointer at this place, or letting it go, would be an event.
    pub fn moves_pointer(&self, place: Option<Point>) -> bool {
        let pending = self.pending.as_ref().and_then(|event| event.pointer);
        self.performs() && place != pending.unwrap_or(self.timeline().pointer(self.step.into()))
    }

    /// Goes on by some steps. It returns the event that was pending, for [`perform`](Self::perform).
    #[must_use]
    pub fn advance(&mut self, steps: u32) -> Option<Event> {
        self.step += steps;
        self.pending.take()
    }

    /// Puts an event into the piece, in place of later changes of the same things up to the next cut.
    pub fn perform(&mut self, event: Event) {
        self.timed.perform(event);
    }

    pub fn remember_seed(&mut self, seed: u32) {
        if !self.seeds.contains(&seed) {
            self.seeds.push(seed);
            self.seeds.drain(..self.seeds.len().saturating_sub(MAX_SEEDS));
        }
    }

    /// The seed that was first seen after the current one, or before it.
    pub fn neighbouring_seed(&self, forward: bool) -> Result<u32> {
        let place = self.seeds.iter().position(|&seen| seen == self.seed());
        let next = place.and_then(|place| place.checked_add_signed(if forward { 1 } else { -1 }));
        next.and_then(|next| self.seeds.get(next).copied()).ok_or_else(|| {
            let end = if forward { "last" } else { "first" };
            Error::usage(format!("that is the {end} seed seen; click for a new one"))
        })
    }
}
