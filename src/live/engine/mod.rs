//! The engine: each tick obeys commands, works on the next picture, and says how things stand.

mod commands;

use std::time::{Duration, Instant};

use super::Setup;
use super::browse::Browser;
use super::command::Command;
use super::control::Controllers;
use super::files::Files;
use super::follow::Followed;
use super::gesture::Gesture;
use super::pace::{CATCH_UP, Pace};
use super::recode::Coding;
use super::stage::Stage;
use super::status::{Medium, Message, Status};
use crate::error::Result;
use crate::export::Codec;
use crate::piece::Piece;
use crate::playback::{Picture, RenderState, Session};

/// The time between ticks while nothing moves.
const IDLE: Duration = Duration::from_millis(40);
const KEEP_SAFE: Duration = Duration::from_secs(1);
const STUCK: Duration = Duration::from_secs(2);

/// What comes of a tick.
pub(super) struct Tick {
    pub status: Status,
    /// The picture, if this tick finished one.
    pub picture: Option<Picture>,
    /// Every new message. The status has only the last.
    pub said: Vec<Message>,
    /// When to tick again, unless a command comes first.
    pub next: Instant,
}

/// The steps between a picture and the moment that is wanted.
#[derive(Clone, Copy)]
struct Replay {
    all: u64,
    left: u64,
}

#[derive(Clone, Copy, PartialEq)]
enum Health {
    Well,
    /// A step has been running since then.
    Busy(Instant),
    /// And for so long that it may never end.
    Stuck,
    /// A step has failed, and with that the piece has paused.
    Failed,
}

pub(super) struct Engine {
    pub session: Session,
    pub coding: Coding,
    pub files: Files,
    pub followed: Option<Followed>,
    pub controllers: Controllers,
    pub browser: Browser,
    pub stage: Stage,
    pub gesture: Gesture,
    pub medium: Medium,
    /// Whether a recording starts with the next picture.
    pub armed: bool,
    /// The step before which a recording ends by itself.
    pub until: Option<u32>,
    /// Single steps that wait their turn, because a recording needs the picture of each.
    pub owed: u32,
    /// Whether the piece would be playing, but for a failure.
    pub resume: bool,
    /// Whether the first piece plays even if it has a moment.
    pub plays_on: bool,
    pub pace: Pace,
    pub message: Option<Message>,
    /// The time of this tick.
    pub now: Instant,
    said: Vec<Message>,
    handled: u64,
    replay: Option<Replay>,
    health: Health,
    /// When the latest piece is next written, if it has changed.
    next_save: Option<Instant>,
}

impl Engine {
    pub fn new(setup: Setup, now: Instant) -> Result<Self> {
        let Setup { sketches, coding, piece, followed, controllers, timing, plays_on, out, latest } =
            setup;
        let mut engine = Self {
            session: Session::new(piece, sketches)?,
            coding,
            files: Files::new(out, latest),
            followed,
            controllers,
            browser: Browser::default(),
            stage: Stage::new(timing, now),
            gesture: Gesture::default(),
            medium: if Codec::H264.try_out().is_ok() { Medium::Video } else { Medium::OnlyFrames },
            armed: false,
            until: None,
            owed: 0,
            resume: false,
            plays_on: plays_on || timing.cycle.is_some(),
            pace: Pace { next: now },
            message: None,
            now,
            said: Vec::new(),
            handled: 0,
            replay: None,
            health: Health::Well,
            next_save: None,
        };
        engine.session.playing |= engine.plays_on;
        engine.mention_pause();
        Ok(engine)
    }

    /// `now` is the only clock that the engine reads.
    pub fn tick(&mut self, now: Instant, commands: impl IntoIterator<Item = Command>) -> Tick {
        self.now = now;
        for command in commands {
            self.handled += 1;
            self.attempt(|engine| engine.handle(command));
        }
        self.hear_news();
        self.attempt(Self::follow);
        self.attempt(Self::heed);
        self.attempt(Self::run_stage);
        if std::mem::take(&mut self.session.has_overwritten) {
            self.say("that replaces its later changes, up to the next cut; Undo brings them back");
        }
        let picture = self.attempt(Self::draw).flatten();
        let is_flowing = self.session.playing && self.replayed().is_none();
        let picture = self.stage.screen.show(now, picture, self.session.is_black(), is_flowing);
        self.browser.tend(&self.session, now);
        self.sound_along();
        self.collect_jobs(false);
        // An error stays on screen until the next message, so it is not talked over.
        if !self.said.iter().any(|message| message.is_error)
            && let Some(text) = crate::warning::take_message()
        {
            self.say(text);
        }
        if self.next_save.is_some_and(|due| due <= now) {
            self.attempt(Self::keep_safe);
        }
        let is_busy = self.session.behind || self.session.is_resizing() || self.owed > 0;
        let next = match (is_busy || self.stage.is_waiting(), self.session.playing) {
            (true, _) => now,
            (false, true) => self.pace.next,
            (false, false) => self.stage.screen.next().unwrap_or(now + IDLE),
        };
        Tick { status: self.status(), picture, said: std::mem::take(&mut self.said), next }
    }

    /// Finishes every file, and returns the last messages.
    pub fn finish(mut self) -> Vec<Message> {
        self.attempt(Self::keep_safe);
        self.end_recording();
        self.files.cancel_export();
        self.collect_jobs(true);
        self.said
    }

    pub fn status(&self) -> Status {
        let session = &self.session;
        let events = &session.piece().events;
        let recorded = self.files.recorder.as_ref().map(|recorder| recorder.frames);
        Status {
            catalog: session.catalog.clone(),
            sketch: session.piece().sketch().clone(),
            seed: session.seed(),
            canvas: session.piece().canvas,
            settings: session.settings(),
            driven: session.driven(),
            plan: session.plan.clone(),
            performed: events
                .first()
                .zip(events.last())
                .map(|(first, last)| [first.step, last.step]),
            step: session.clock(),
            key_step: session.key_clock(),
            position: session.position(),
            heard: session.heard(),
            playing: session.playing,
            stirs: session.stirs(),
            replay: self.replayed(),
            recorded: recorded.or(self.armed.then_some(0)),
            medium: self.medium,
            export: self.files.exporting(),
            grid: self.browser.grid.clone(),
            learning: self.controllers.learning(),
            staging: self.staging(),
            can_undo: !session.history.past.is_empty(),
            can_redo: !session.history.future.is_empty(),
            message: self.message.clone(),
            building: self.coding.building,
            trouble: (self.coding.mistake.as_ref().map(ToString::to_string))
                .or_else(|| (self.health == Health::Stuck).then(|| self.stuck())),
            handled: self.handled,
        }
    }

    /// How far a replay has come, if it is more than making up for a slow picture.
    pub fn replayed(&self) -> Option<f32> {
        let replay = self.replay.filter(|replay| replay.all > CATCH_UP.into());
        replay.map(|Replay { all, left }| 1.0 - left as f32 / all as f32)
    }

    /// Shows any error, and ends the recording if what was done cannot be part of a take.
    fn attempt<T>(&mut self, action: impl FnOnce(&mut Self) -> Result<T>) -> Option<T> {
        let result = action(self);
        self.end_broken_take();
        result.map_err(|error| self.announce(error.to_string(), true)).ok()
    }

    pub fn end_broken_take(&mut self) {
        if let Some(ended) = self.session.ended_take.take() {
            self.owed = 0;
            self.files.end_recording(&ended);
        }
    }

    /// For the terminal: the window shows it as the status's `trouble`.
    pub fn report(&mut self, text: String) {
        self.said.push(Message { text, is_error: true, since: self.now });
    }

    pub fn say(&mut self, text: impl Into<String>) {
        self.announce(text.into(), false);
    }

    fn announce(&mut self, text: String, is_error: bool) {
        self.said.push(self.message.insert(Message { text, is_error, since: self.now }).clone());
    }

    pub fn mention_pause(&mut self) {
        if !self.session.playing {
            self.say("paused at the piece's moment; Space plays");
        }
    }

    fn follow(&mut self) -> Result<()> {
        let followed = self.followed.as_mut().filter(|_| !self.coding.is_blank());
        let Some(followed) = followed else { return Ok(()) };
        if let Some(piece) = followed.poll(self.now, &self.session.catalog) {
            let text = format!("reloaded {}", followed.name());
            let has_changed = self.session.reload(piece?)?;
            // A file that is mended may be just as it was before it broke.
            if has_changed || self.message.as_ref().is_some_and(|message| message.is_error) {
                self.say(text);
            }
        }
        Ok(())
    }

    /// The steps to go on by, now that the last picture is done.
    fn due(&mut self) -> u32 {
        match self.owed {
            0 if !self.session.playing => 0,
            0 => self.pace.take(self.now, if self.session.recording { 1 } else { CATCH_UP }),
            _ => {
                self.owed -= 1;
                1
            }
        }
    }

    /// Works on the picture that is due, and returns it if that finished it.
    fn draw(&mut self) -> Result<Option<Picture>> {
        if !self.session.playing || self.armed {
            self.session.wait_for_size();
        }
        if !self.session.behind {
            match if self.session.owes_time() { 0 } else { self.due() } {
                0 => return Ok(self.session.catch_up()),
                steps => self.session.advance(steps)?,
            }
        }
        match self.session.approach().inspect_err(|_| self.give_up())? {
            RenderState::Busy => self.notice_busy(),
            RenderState::Left(left) => {
                let all = self.replay.map_or(0, |old| old.all).max(left);
                (self.replay, self.health) = (Some(Replay { all, left }), Health::Well);
            }
            RenderState::Done(picture) => {
                (self.replay, self.health) = (None, Health::Well);
                self.save_soon();
                self.attempt(|engine| engine.record(&picture));
                return Ok(Some(picture));
            }
        }
        Ok(None)
    }

    /// Hears that the latest piece has changed.
    pub fn save_soon(&mut self) {
        // A long performance takes a while to write, and no step runs meanwhile.
        let patience = 1 + (self.session.weight >> 20) as u32;
        self.next_save.get_or_insert(self.now + KEEP_SAFE * patience);
    }

    /// Whether the session's moment cannot be drawn.
    pub fn has_failed(&self) -> bool {
        matches!(self.health, Health::Stuck | Health::Failed)
    }

    /// A slow step cannot be told from an endless one, so it is left to run.
    fn notice_busy(&mut self) {
        match self.health {
            Health::Busy(since) if self.now >= since + STUCK => {
                (self.replay, self.health) = (None, Health::Stuck);
                self.report(self.stuck());
            }
            Health::Busy(_) | Health::Stuck => {}
            Health::Well | Health::Failed => self.health = Health::Busy(self.now),
        }
    }

    fn stuck(&self) -> String {
        let name = self.session.piece().sketch().name;
        format!(
            "the sketch {name:?} is still in one step; if that is an endless loop, mend it and save"
        )
    }

    /// After the sketch has failed. A take cannot have a gap, so it ends here.
    fn give_up(&mut self) {
        self.resume |= std::mem::take(&mut self.session.playing);
        (self.health, self.replay, self.armed, self.owed) = (Health::Failed, None, false, 0);
        self.end_recording();
    }

    /// Gives new code a clean start, and plays again if it was a failure that paused.
    pub fn recover(&mut self) {
        self.session.playing |= std::mem::take(&mut self.resume);
        (self.health, self.replay) = (Health::Well, None);
    }

    fn record(&mut self, picture: &Picture) -> Result<()> {
        let session = &mut self.session;
        if std::mem::take(&mut self.armed) {
            let as_video = self.medium == Medium::Video;
            let text = self.files.start_recording(
                session.piece(),
                session.step,
                picture.size,
                as_video,
            )?;
            session.recording = true;
            self.say(text);
        }
        let Some(recorder) = self.files.recorder.as_mut().filter(|_| self.session.recording) else {
            return Ok(());
        };
        recorder.add(&picture.pixels).inspect_err(|_| self.end_recording())?;
        if self.until.is_some_and(|end| self.session.step + 1 >= end) {
            self.end_recording();
            self.session.playing = false;
            self.session.refit()?;
        }
        Ok(())
    }

    pub fn end_recording(&mut self) {
        self.session.recording = false;
        self.files.end_recording(self.session.piece());
    }

    /// The picture on screen and its piece, if the session's own moment cannot be drawn.
    fn last_good(&self) -> Option<(Piece, &Picture)> {
        self.session.shown().filter(|_| self.has_failed())
    }

    pub fn save_piece(&mut self) -> Result<()> {
        let piece = self.last_good().map_or_else(|| self.session.document(), |good| good.0);
        self.files.save_piece(&piece).map(|text| self.say(text))
    }

    /// Saves what is on screen; during a replay, what is about to be.
    pub fn save_picture(&mut self) -> Result<()> {
        let session = &self.session;
        let is_current = session.shows_this_piece() && (session.playing || !session.behind);
        if let Some((piece, picture)) = if is_current { session.shown() } else { self.last_good() }
        {
            let picture = picture.clone();
            return self.files.save_picture(piece.still(piece.moment()), |_| Ok(picture));
        }
        let (mut renderer, size) = (session.another_renderer(), session.size);
        self.files.save_picture(session.still(), move |still: &Piece| renderer.finish(still, size))
    }

    fn keep_safe(&mut self) -> Result<()> {
        self.next_save = None;
        if self.coding.is_blank() {
            return Ok(());
        }
        self.files.keep_safe(self.session.piece(), &self.session.document())
    }

    /// Keeps the piece among the recent ones, before one that nobody asked for takes its place.
    pub fn keep_recent(&mut self) {
        self.attempt(Self::keep_safe);
        self.files.start_next_piece();
    }

    fn collect_jobs(&mut self, wait: bool) {
        for outcome in self.files.collect(wait) {
            self.attempt(|engine| outcome.map(|text| engine.say(text)));
        }
    }
}
