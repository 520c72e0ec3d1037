//! The window's piece: its transport, its preview and its undo history, kept in step.
//!
//! The picture is always what a player makes of the piece. A change either adds an event for the
//! next step, or edits the piece and replays it.

mod change;
mod edit;
mod looks;
mod revisit;
mod undo;

use std::collections::HashMap;
use std::ops::Deref;
use std::sync::Arc;

use super::history::{History, Snapshot};
use super::preview::Preview;
use super::renderer::{Renderer, Sketches};
use super::transport::Transport;
use crate::error::Result;
use crate::limits;
use crate::piece::{Edit, EventItems, Piece};
use crate::sketch::Catalog;
use crate::timeline::Event;
pub(crate) use looks::Cue;

/// How long before a piece's end the next piece should start, for the two to overlap.
const LAST_STEPS: u32 = 600;

/// It reads as its [`Transport`], which only its own methods change.
pub(crate) struct Session {
    transport: Transport,
    pub preview: Preview,
    history: History,
    library: Library,
    /// The piece without its events, for the window to draw the timeline from.
    plan: Arc<Piece>,
    /// Roughly how many bytes the events would take in a file.
    weight: usize,
    /// What the events make in the timeline.
    items: Arc<EventItems>,
    /// Counts the changes to the piece.
    changes: u64,
    /// The number of the document that the piece belongs to. Each piece that is opened gets a new one, and undo goes back.
    document: usize,
    outcome: Outcome,
    /// Only [`with_cross_fade`](Self::with_cross_fade) sets it.
    handover: Option<Handover>,
}

/// The sketches and pieces that the session can go back to.
struct Library {
    catalog: Catalog,
    /// The piece as it was opened, or as its file last had it.
    opened: Piece,
    /// How many pieces have been opened since the first.
    openings: usize,
    /// The opened piece, or the preset that was chosen since. A locked trait is found again there.
    model: Piece,
    /// Each sketch's piece, as it was when another sketch was chosen.
    put_aside: HashMap<&'static str, Piece>,
}

/// It is another after every change to the piece.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Revision(u64, bool);

/// What changes have done, besides what was asked of them.
#[derive(Default)]
pub(crate) struct Outcome {
    /// The piece of a recording that has ended, because a change could not be part of its take.
    pub ended_take: Option<Piece>,
    pub replaced_later_events: bool,
}

/// A renderer with a piece that the session has left, and the step that it was at.
pub(crate) struct Outgoing {
    pub renderer: Box<dyn Renderer>,
    pub step: u32,
}

enum Handover {
    Wanted,
    Done(Outgoing),
}

impl Deref for Session {
    type Target = Transport;

    fn deref(&self) -> &Transport {
        &self.transport
    }
}

fn weigh(event: &Event) -> usize {
    100 + event.set.iter().map(|change| 80 + 6 * change.1.to_string().len()).sum::<usize>()
}

impl Session {
    /// A session that shows a piece: paused at its moment if it has one, else playing from its start.
    pub fn new(mut piece: Piece, Sketches { catalog, renderer }: Sketches) -> Result<Self> {
        piece.load_files()?;
        let (opened, model, step) = (piece.clone(), piece.clone(), piece.opening_step());
        let mut session = Self {
            transport: Transport::new(piece.clone(), step, piece.step.is_none()),
            preview: Preview::new(renderer, piece.canvas),
            history: History::default(),
            library: Library { catalog, opened, openings: 0, model, put_aside: HashMap::new() },
            plan: piece.clone().into(),
            weight: 0,
            items: Arc::default(),
            changes: 0,
            document: 0,
            outcome: Outcome::default(),
            handover: None,
        };
        session.load(&piece, step).map(|()| session)
    }

    pub fn catalog(&self) -> &Catalog {
        &self.library.catalog
    }

    pub fn plan(&self) -> &Arc<Piece> {
        &self.plan
    }

    pub fn weight(&self) -> usize {
        self.weight
    }

    pub fn items(&self) -> &Arc<EventItems> {
        &self.items
    }

    pub fn revision(&self) -> Revision {
        Revision(self.changes, self.pending().is_some())
    }

    pub fn document_number(&self) -> usize {
        self.document
    }

    /// Notes what the piece's file holds now, so that a later edit of the file can be told from it.
    pub fn take_as_opened(&mut self, piece: Piece) {
        self.library.opened = piece;
    }

    pub fn opened(&self) -> &Piece {
        &self.library.opened
    }

    pub fn history(&self) -> &History {
        &self.history
    }

    /// What has happened since this was last called.
    pub fn take_outcome(&mut self) -> Outcome {
        std::mem::take(&mut self.outcome)
    }

    pub fn set_playing(&mut self, playing: bool) {
        self.transport.playing = playing;
    }

    /// While recording, the size stays as it is.
    pub fn set_recording(&mut self, recording: bool) {
        self.transport.recording = recording;
    }

    /// The piece of the moment that is shown.
    pub fn still(&self) -> Piece {
        self.piece().still(self.step.into())
    }

    /// The whole piece, to save. Its moment is a step later if that takes in a change that was just made.
    pub fn document(&self) -> Piece {
        let (piece, step) = self.snapshot();
        piece.paused_at(step)
    }

    /// Makes a change. If that loads another piece, it also returns a renderer that can go on
    /// playing the old piece, to fade out from.
    pub fn with_cross_fade(
        &mut self,
        change: impl FnOnce(&mut Self) -> Result<()>,
    ) -> (Result<()>, Option<Outgoing>) {
        self.handover = Some(Handover::Wanted);
        match (change(self), self.handover.take()) {
            (changed, Some(Handover::Done(outgoing))) => (changed, Some(outgoing)),
            (changed, _) => (changed, None),
        }
    }

    /// Replays another piece, unless it cannot be played. That ends a recording.
    fn load(&mut self, piece: &Piece, step: u32) -> Result<()> {
        let is_wanted = matches!(self.handover, Some(Handover::Wanted));
        let new = is_wanted.then(|| self.preview.another_renderer());
        self.load_with(piece, step, new)
            .map(|old| self.handover = old.map(Handover::Done).or(self.handover.take()))
    }

    /// Loads a piece. Given a new renderer to do that with, it returns the old one.
    fn load_with(
        &mut self,
        piece: &Piece,
        step: u32,
        new: Option<Box<dyn Renderer>>,
    ) -> Result<Option<Outgoing>> {
        let mut piece = piece.clone();
        piece.adopt_code();
        piece.load_files()?;
        let old = self.preview.load(&piece, new)?;
        let outgoing = old.map(|renderer| Outgoing { renderer, step: self.step });
        if self.recording {
            self.outcome.ended_take = Some(self.piece().clone());
        }
        self.weight = piece.events.iter().map(weigh).sum();
        self.items = EventItems::of(&piece.events, &piece.sketch).into();
        self.changes += 1;
        self.preview.keep_shown_piece(self.transport.load(piece, step));
        self.plan = self.transport.plan().into();
        Ok(outgoing)
    }

    /// Loads another piece as a change that can be undone. If that is of another sketch, the old
    /// piece is put aside.
    fn replace(&mut self, piece: &Piece, step: u32) -> Result<()> {
        let ((old, old_step), is_composed) = (self.snapshot(), self.is_composed());
        self.undoably(Vec::new(), None, |session| session.load(piece, step))?;
        if !old.sketch.has_layers_of(&piece.sketch) {
            let kept = if is_composed { old.timeless() } else { old.as_left_at(old_step) };
            self.library.put_aside.insert(old.sketch().name, kept);
        }
        Ok(())
    }

    fn edit_in_place(&mut self, edit: Edit) -> Result<()> {
        self.transport.edit_in_place(edit)?;
        self.changes += 1;
        self.plan = self.transport.plan().into();
        Ok(())
    }

    fn perform(&mut self, event: Event) {
        self.outcome.replaced_later_events |= self.piece().conflicts_with(&event);
        self.weight += weigh(&event);
        self.preview.perform(&event);
        let is_last = !self.piece().has_events_after(event.step);
        if is_last {
            Arc::make_mut(&mut self.items).push(&event, &self.plan.sketch);
        }
        self.transport.perform(event);
        if !is_last {
            self.items = EventItems::of(&self.piece().events, &self.plan.sketch).into();
        }
        self.changes += 1;
    }

    fn undo_point(&self, changed: Vec<usize>) -> Snapshot {
        let (piece, step) = self.snapshot();
        Snapshot { piece, step, changed, only_looks: false, document: self.document }
    }

    /// Makes a change that can be undone.
    fn undoably(
        &mut self,
        mut changed: Vec<usize>,
        gesture: Option<u64>,
        change: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        if self.performs() && self.is_reviewing() {
            // Only the whole piece can bring back later events that are replaced.
            changed.clear();
        }
        let before = self.history.is_new(gesture).then(|| self.undo_point(changed.clone()));
        change(self)?;
        match before {
            Some(before) => self.history.remember(before, gesture),
            None => self.history.widen(changed),
        }
        Ok(())
    }

    fn remember_if_replaced(&mut self, by: &Event) {
        if self.piece().conflicts_with(by) {
            self.history.remember(self.undo_point(Vec::new()), None);
        }
    }

    /// Whether its events are part of a composition in time. Otherwise they only led to the values
    /// as they stand, and a new seed starts a new piece from those.
    fn is_composed(&self) -> bool {
        let (piece, opened) = (self.piece(), &self.library.opened);
        let is_timed = piece.sound.is_some() || piece.steps.is_some() || self.plan.is_scheduled();
        let has_cuts = piece.events.iter().any(|event| event.seed.is_some());
        let were_saved = opened.sketch().name == piece.sketch().name && !opened.events.is_empty();
        (!piece.events.is_empty() || self.pending().is_some())
            && (is_timed || has_cuts || were_saved || self.is_reviewing())
    }

    /// Replays at the size that there is room for, if that is another.
    pub fn refit(&mut self) -> Result<()> {
        if !self.recording && self.preview.refit(self.transport.piece(), self.transport.playing)? {
            let (piece, step) = self.snapshot();
            self.load(&piece, step)?;
        }
        Ok(())
    }

    /// Whether the piece is about to reach one of its limits.
    pub fn is_nearly_full(&self) -> bool {
        self.is_full_in(LAST_STEPS)
    }

    fn is_full_in(&self, steps: u32) -> bool {
        self.ends_within(steps) || self.weight > limits::PIECE_BYTES / 2
    }

    /// Starts a new piece that carries on from the same field, so that whatever is saved can be opened.
    pub fn renew(&mut self, steps: u32) -> Result<()> {
        let (piece, step) = self.snapshot();
        match piece.loop_steps {
            Some(length) => self.load(&piece, (step + steps) % length),
            None => self.load(&piece.continued_from(step), 0),
        }
    }

    /// Makes a later step the one to show, in a new piece if this one has no room for it.
    pub fn advance(&mut self, steps: u32) -> Result<()> {
        if self.is_full_in(steps) {
            return self.renew(steps);
        }
        self.go_on(steps);
        Ok(())
    }

    fn go_on(&mut self, steps: u32) {
        if let Some(event) = self.transport.advance(steps) {
            self.perform(event);
        }
        self.preview.fall_behind(steps);
    }
}
