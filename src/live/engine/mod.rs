//! The engine: parts that each own their state, and what passes between them. `tick` runs them in
//! turn, and `commands` says what each command does.

mod commands;
mod documents;
mod tick;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::browse::Browser;
use super::control::Controllers;
use super::document::Documents;
use super::export_preview::ExportPreview;
use super::export_queue::ExportQueue;
use super::files::Files;
use super::follow::Followed;
use super::gesture::Gesture;
use super::layers::Selection;
use super::messages::{Message, Messages};
use super::recode::Coding;
use super::record_button::RecordButton;
use super::runner::Runner;
use super::stage::{Stage, Timing};
use super::status::Status;
use super::timeline::Clipboard;
use crate::error::Result;
use crate::piece::Piece;
use crate::playback::{Outcome, Picture, Session, Sketches};

/// The least time between two copies of the latest piece.
const AUTOSAVE: Duration = Duration::from_secs(1);

/// What the engine starts with.
pub(crate) struct Setup {
    pub sketches: Sketches,
    pub coding: Coding,
    pub piece: Piece,
    pub followed: Option<Followed>,
    pub controllers: Controllers,
    pub timing: Timing,
    /// Whether a piece that has a moment plays on from it, where it would wait there.
    pub plays_on: bool,
    /// The folder for what is saved and recorded.
    pub out: PathBuf,
    /// Where the latest piece is kept, for `--last`.
    pub latest: Option<PathBuf>,
}

pub(super) struct Engine {
    pub session: Session,
    pub files: Files,
    pub controllers: Controllers,
    runner: Runner,
    stage: Stage,
    browser: Browser,
    selection: Selection,
    coding: Coding,
    record_button: RecordButton,
    documents: Documents,
    pub exports: ExportQueue,
    export_preview: ExportPreview,
    clipboard: Clipboard,
    /// Whether the range plays round and round.
    repeats: bool,
    messages: Messages,
    gesture: Gesture,
    /// The time of this tick.
    now: Instant,
    /// How many commands have been carried out.
    handled: u64,
    /// When the latest piece is next written, if it has changed.
    next_save: Option<Instant>,
    /// Whether the artist has chosen to leave unsaved work.
    is_abandoned: bool,
}

impl Engine {
    pub fn new(setup: Setup, now: Instant) -> Result<Self> {
        let plays_on = setup.plays_on || setup.timing.cycle.is_some();
        let session = Session::new(setup.piece, setup.sketches)?;
        let mut engine = Self {
            documents: Documents::new(&session, setup.followed, setup.latest),
            session,
            files: Files::new(setup.out),
            controllers: setup.controllers,
            runner: Runner::new(now),
            stage: Stage::new(setup.timing, now),
            browser: Browser::default(),
            selection: Selection::default(),
            coding: setup.coding.playing_on(plays_on),
            record_button: RecordButton::new(),
            exports: ExportQueue::default(),
            export_preview: ExportPreview::default(),
            clipboard: Clipboard::default(),
            repeats: false,
            messages: Messages::default(),
            gesture: Gesture::default(),
            now,
            handled: 0,
            next_save: None,
            is_abandoned: false,
        };
        engine.session.set_playing(engine.session.playing || plays_on);
        engine.mention_pause();
        Ok(engine)
    }

    pub fn status(&self) -> Status {
        let Self { session, runner, .. } = self;
        let (events, timeline, step) =
            (&session.piece().events, session.timeline(), session.step.into());
        let recorded = self.files.recorder.as_ref().map(|recorder| recorder.frames);
        Status {
            catalog: session.catalog().clone(),
            sketch: session.piece().sketch().clone(),
            layer: self.selection.place(session.piece()),
            seed: session.seed(),
            canvas: session.piece().canvas,
            settings: session.settings(),
            driven: timeline.driven(step),
            plan: session.plan().clone(),
            performed: events.first().zip(events.last()).map(|ends| [ends.0.step, ends.1.step]),
            key_step: timeline.key_clock(step),
            position: session.position(),
            heard: timeline.heard(step),
            playing: session.playing,
            stirs: session.preview.picture().is_some_and(|picture| picture.stirs),
            replay: runner.replayed(),
            recorded: recorded.or(self.record_button.is_armed().then_some(0)),
            medium: self.record_button.medium(),
            exports: self.exports.list(),
            export_view: self.export_preview.view.clone(),
            document: self.documents.status.clone(),
            items: session.items().clone(),
            plays_its_events: session.plays_its_events(),
            repeats: self.repeats,
            grid: self.browser.page().cloned(),
            learning: self.controllers.learning(),
            staging: self.stage.status(session),
            can_undo: !session.history().past.is_empty(),
            can_redo: !session.history().future.is_empty(),
            message: self.messages.latest().cloned(),
            building: self.coding.building(),
            trouble: self.coding.mistake().or_else(|| self.stuck()),
            handled: self.handled,
        }
    }

    fn stuck(&self) -> Option<String> {
        let name = self.session.piece().sketch().name;
        self.runner.is_stuck().then(|| format!(
            "the sketch {name:?} is still in one step; if that is an endless loop, mend it and save"
        ))
    }

    /// Does something, deals with its outcome in the session, and shows any error.
    fn attempt<T>(&mut self, action: impl FnOnce(&mut Self) -> Result<T>) -> Option<T> {
        let result = action(self);
        if self.documents.update(&mut self.session) {
            self.autosave_soon();
        }
        let Outcome { ended_take, replaced_later_events } = self.session.take_outcome();
        if let Some(take) = ended_take {
            self.record_button.drop_steps();
            self.files.end_recording(&take);
        }
        if replaced_later_events {
            self.say("that replaces its later changes, up to the next cut; Undo brings them back");
        }
        result.map_err(|error| self.messages.show(self.error(error))).ok()
    }

    fn error(&self, text: impl ToString) -> Message {
        Message { text: text.to_string(), is_error: true, since: self.now }
    }

    fn say(&mut self, text: impl Into<String>) {
        self.messages.show(Message { text: text.into(), is_error: false, since: self.now });
    }

    fn mention_pause(&mut self) {
        if !self.session.playing {
            self.say("paused at the piece's moment; Space plays");
        }
    }

    fn end_recording(&mut self) {
        self.session.set_recording(false);
        self.files.end_recording(self.session.piece());
    }

    /// The picture on screen and its piece, if the current step cannot be drawn.
    fn last_good(&self) -> Option<(Piece, &Picture)> {
        self.session.preview.shown(self.session.piece()).filter(|_| self.runner.has_failed())
    }

    fn autosave_soon(&mut self) {
        // A long performance takes a while to write, and no step runs meanwhile.
        let patience = 1 + (self.session.weight() >> 20) as u32;
        self.next_save.get_or_insert(self.now + AUTOSAVE * patience);
    }
}
