//! One tick: it handles commands, works on the next picture, and says how things stand.

use std::time::{Duration, Instant};

use super::Engine;
use crate::error::Result;
use crate::live::command::Command;
use crate::live::messages::Message;
use crate::live::recode::CodeChange;
use crate::live::record_button::Medium;
use crate::live::stage::Turn;
use crate::live::status::Status;
use crate::playback::{Picture, RenderState};

/// The time between ticks while nothing moves.
const IDLE: Duration = Duration::from_millis(40);

/// What comes of a tick.
pub(crate) struct Tick {
    pub status: Status,
    /// The picture, if this tick finished one.
    pub picture: Option<Picture>,
    /// Every new message. The status has only the last.
    pub said: Vec<Message>,
    /// When to tick again, unless a command comes first.
    pub next: Instant,
}

impl Engine {
    /// `now` is the only clock that the engine reads.
    pub fn tick(&mut self, now: Instant, commands: impl IntoIterator<Item = Command>) -> Tick {
        self.now = now;
        for command in commands {
            self.handled += 1;
            self.attempt(|engine| engine.handle(command));
        }
        self.attempt(Self::take_in_builds);
        self.attempt(Self::follow_file);
        self.attempt(Self::handle_controllers);
        self.attempt(Self::run_stage);
        let picture = self.attempt(Self::draw).flatten();
        let (session, is_flowing) = (&self.session, self.runner.is_flowing(&self.session));
        let picture =
            self.stage.transitions.screen.show(now, picture, session.is_black(), is_flowing);
        self.browser.update(session, now);
        self.export_preview.update(session, now);
        let position = is_flowing.then(|| session.position());
        self.controllers.speakers.follow(session.piece().sound.as_ref(), position);
        self.collect_jobs(false);
        // An error stays on screen until the next message, so it is not talked over.
        if !self.messages.has_new_error()
            && let Some(text) = crate::warning::take_message()
        {
            self.say(text);
        }
        if self.next_save.is_some_and(|due| due <= now) {
            self.attempt(Self::autosave);
        }
        let status = self.status();
        Tick { status, picture, said: self.messages.take_new(), next: self.next_tick() }
    }

    /// Finishes every file, and returns the last messages.
    pub fn finish(mut self) -> Vec<Message> {
        self.attempt(Self::autosave);
        self.documents.close(self.is_abandoned);
        self.end_recording();
        self.collect_jobs(true);
        self.messages.take_new()
    }

    fn next_tick(&self) -> Instant {
        let (preview, transitions) = (&self.session.preview, &self.stage.transitions);
        let is_drawing = preview.is_behind() || preview.is_resizing();
        if is_drawing || self.record_button.has_queued_steps() || transitions.is_waiting() {
            self.now
        } else if self.session.playing {
            self.runner.next_step()
        } else {
            transitions.screen.next().unwrap_or(self.now + IDLE)
        }
    }

    fn take_in_builds(&mut self) -> Result<()> {
        while let Some(change) = self.coding.poll(&mut self.session) {
            match change {
                CodeChange::Note(text) => self.say(text),
                CodeChange::Running(text) => {
                    self.documents.absorb(&self.session);
                    self.runner.recover(&mut self.session);
                    self.say(text);
                }
                // The window shows it as the status's `trouble`.
                CodeChange::Broken(mistake) => self.messages.log(self.error(mistake)),
            }
        }
        Ok(())
    }

    fn follow_file(&mut self) -> Result<()> {
        if self.coding.is_blank() {
            return Ok(());
        }
        let has_error = self.messages.latest().is_some_and(|message| message.is_error);
        let said = self.documents.follow(&mut self.session, self.now, has_error)?;
        said.into_iter().for_each(|text| self.say(text));
        Ok(())
    }

    /// During a replay the controllers' messages are left to gather, or a stream of changes would
    /// never let the replay finish.
    fn handle_controllers(&mut self) -> Result<()> {
        if self.session.preview.is_behind() || self.coding.is_blank() {
            return Ok(());
        }
        let mut mail = self.controllers.inbox.take();
        mail.heard.into_iter().for_each(|heard| self.session.hear(heard));
        for signal in mail.signals {
            if let Err(error) = self.handle_signal(&signal) {
                mail.trouble = Some(error.at(signal.address).to_string());
            }
        }
        if let Some(trouble) = mail.trouble.filter(|_| self.controllers.may_complain(self.now)) {
            self.say(format!("warning: {trouble}"));
        }
        Ok(())
    }

    /// What the stage does unasked, before each step.
    fn run_stage(&mut self) -> Result<()> {
        let now = self.now;
        self.stage.update(&mut self.session, now)?;
        let is_up_to_date = !self.session.preview.is_behind();
        if self.session.playing && is_up_to_date && self.session.is_nearly_full() {
            self.keep_recent();
            self.stage.transitions.renew(&mut self.session, now)?;
        }
        let has_code = !self.coding.is_blank();
        match self.stage.next_turn(&mut self.session, &self.runner, has_code, now)? {
            None => Ok(()),
            Some(Turn::Glide(look)) => {
                self.stage.transitions.go_to(&mut self.session, look, false, now)
            }
            Some(Turn::NewPiece { look, keeps_old }) => {
                if keeps_old {
                    self.keep_recent();
                }
                self.start_afresh(&look)
            }
        }
    }

    /// Works on the picture that is due, and returns it once it is finished.
    fn draw(&mut self) -> Result<Option<Picture>> {
        let Self { session, runner, record_button, .. } = self;
        if !session.playing || record_button.is_armed() {
            session.preview.wait_for_size();
        }
        if !session.preview.is_behind() {
            let mut due =
                || record_button.take_step().unwrap_or_else(|| runner.due(session, self.now));
            match if session.preview.owes_time() { 0 } else { due() } {
                0 => return Ok(session.preview.catch_up(session.step)),
                steps if self.repeats && session.is_past_range_in(steps) => {
                    session.seek(session.piece().whole_range()[0])?
                }
                steps => session.advance(steps)?,
            }
        }
        let was_stuck = runner.is_stuck();
        match runner.approach(session, self.now) {
            Ok(RenderState::Done(picture)) => {
                self.autosave_soon();
                self.attempt(|engine| engine.record(&picture));
                Ok(Some(picture))
            }
            Ok(_) => {
                if let Some(text) = self.stuck().filter(|_| !was_stuck) {
                    self.messages.log(self.error(text));
                }
                Ok(None)
            }
            // A take cannot have a gap, so it ends here.
            Err(error) => {
                record_button.arm(false, None);
                record_button.drop_steps();
                self.end_recording();
                Err(error)
            }
        }
    }

    fn record(&mut self, picture: &Picture) -> Result<()> {
        if self.record_button.take_start() {
            let (piece, step) = (self.session.piece(), self.session.step);
            let as_video = self.record_button.medium() == Medium::Video;
            let text = self.files.start_recording(piece, step, picture.size, as_video)?;
            self.session.set_recording(true);
            self.say(text);
        }
        let recorder = self.files.recorder.as_mut().filter(|_| self.session.recording);
        let Some(recorder) = recorder else { return Ok(()) };
        recorder.add(&picture.pixels).inspect_err(|_| self.end_recording())?;
        if self.record_button.is_last_step(self.session.step) {
            self.end_recording();
            self.session.set_playing(false);
            self.session.refit()?;
        }
        Ok(())
    }

    fn collect_jobs(&mut self, wait: bool) {
        let export = if wait { self.exports.stop() } else { self.exports.update() };
        for outcome in self.files.collect(wait).into_iter().chain(export) {
            self.attempt(|engine| outcome.map(|text| engine.say(text)));
        }
    }
}
