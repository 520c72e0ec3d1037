//! The thread that obeys commands, keeps time, draws, and writes files.

use std::path::PathBuf;
use std::sync::Mutex;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use super::easel::{Local, Progress};
use super::link::{Latest, lock};
use super::outbox::Claim;
use super::recorder::Recorder;
use super::session::Session;
use super::{Command, Followed, Message, Picture, Setup, Status};
use crate::error::{Error, Result};
use crate::export;
use crate::flow::STEPS_PER_SECOND;
use crate::sketch::{Catalog, Output, Piece};

const STEP: Duration = Duration::from_nanos(1_000_000_000 / STEPS_PER_SECOND as u64);
/// How many steps one picture may make up for. A sketch that is slower than that slows down.
const CATCH_UP: u32 = 3;
const IDLE: Duration = Duration::from_millis(40);

pub(super) struct Engine {
    pub catalog: Catalog,
    pub session: Session,
    pub followed: Option<Followed>,
    latest: Option<PathBuf>,
    report: fn(&str),
    pub recorder: Option<Recorder>,
    /// Whether a recording starts with the next picture.
    pub armed: bool,
    pub video: Option<bool>,
    /// Files that are being written, each with what to say when it is done.
    jobs: Vec<JoinHandle<Result<String>>>,
    pub message: Option<Message>,
    obeyed: u64,
    /// The steps that the current replay had to go at first, and has now.
    replay: Option<(u64, u64)>,
    pub next_step: Instant,
    /// When the latest piece is next written, if it has changed.
    next_save: Option<Instant>,
}

impl Engine {
    pub fn new(setup: Setup) -> Result<Self> {
        let Setup { catalog, piece, followed, latest, report, .. } = setup;
        let mut engine = Self {
            catalog,
            session: Session::new(piece, Box::new(Local::default()))?,
            followed,
            latest,
            report,
            recorder: None,
            armed: false,
            video: export::has_ffmpeg().then_some(true),
            jobs: Vec::new(),
            message: None,
            obeyed: 0,
            replay: None,
            next_step: Instant::now(),
            next_save: None,
        };
        engine.mention_pause();
        Ok(engine)
    }

    pub fn status(&self) -> Status {
        let session = &self.session;
        Status {
            sketch: session.piece().sketch.clone(),
            seed: session.seed(),
            canvas: session.piece().canvas,
            settings: session.settings(),
            step: session.clock(),
            playing: session.playing,
            replay: self
                .replay
                .filter(|replay| replay.0 > CATCH_UP.into())
                .map(|(all, left)| 1.0 - left as f32 / all as f32),
            recorded: self
                .recorder
                .as_ref()
                .map(|recorder| recorder.frames)
                .or(self.armed.then_some(0)),
            video: self.video,
            can_undo: !session.history.past.is_empty(),
            can_redo: !session.history.future.is_empty(),
            message: self.message.clone(),
            obeyed: self.obeyed,
        }
    }

    /// Works until the window lets go of its end. Nothing happens before the first command, so a
    /// window that fails to open leaves the latest piece alone.
    pub fn run(mut self, commands: &Receiver<Command>, latest: &Mutex<Latest>) {
        let Ok(first) = commands.recv() else { return };
        let mut received = Some(first);
        loop {
            for command in received.into_iter().chain(commands.try_iter()) {
                self.obeyed += 1;
                self.attempt(|engine| engine.obey(command));
            }
            self.attempt(Self::follow);
            let picture = self.attempt(Self::draw).flatten();
            self.collect_jobs(false);
            if self.next_save.is_some_and(|due| due <= Instant::now()) {
                self.attempt(Self::keep_safe);
            }
            let status = self.status();
            let mut latest = lock(latest);
            (latest.status, latest.picture) = (status, picture.or(latest.picture.take()));
            drop(latest);
            let wait = match (self.session.behind, self.session.playing) {
                (true, _) => Duration::ZERO,
                (false, true) => self.next_step.saturating_duration_since(Instant::now()),
                (false, false) => IDLE,
            };
            received = match commands.recv_timeout(wait) {
                Err(RecvTimeoutError::Disconnected) => break,
                other => other.ok(),
            };
        }
        self.attempt(Self::keep_safe);
        self.end_recording(&self.session.piece().clone());
        self.collect_jobs(true);
    }

    /// Shows any error, and ends the recording if what was done cannot be part of a take.
    fn attempt<T>(&mut self, action: impl FnOnce(&mut Self) -> Result<T>) -> Option<T> {
        let result = action(self);
        if let Some(ended) = self.session.ended_take.take() {
            self.end_recording(&ended);
        }
        result.map_err(|error| self.say(error.to_string(), true)).ok()
    }

    pub fn say(&mut self, text: String, is_error: bool) {
        (self.report)(&if is_error { format!("error: {text}") } else { text.clone() });
        self.message = Some(Message { text, is_error, since: Instant::now() });
    }

    pub fn mention_pause(&mut self) {
        if !self.session.playing {
            self.say("paused at the piece's moment; Space plays".into(), false);
        }
    }

    fn follow(&mut self) -> Result<()> {
        let Some(followed) = &mut self.followed else { return Ok(()) };
        if let Some(piece) = followed.poll() {
            let text = format!("reloaded {}", followed.name());
            self.session.reload(&piece?)?;
            self.say(text, false);
        }
        Ok(())
    }

    /// Runs one step if any is due, and returns the picture if that finished one.
    pub fn draw(&mut self) -> Result<Option<Picture>> {
        let now = Instant::now();
        if !self.session.behind {
            self.replay = None;
            if !self.session.playing || now < self.next_step {
                return Ok(None);
            }
            let due = 1 + (now - self.next_step).div_duration_f32(STEP) as u32;
            let steps = due.min(if self.recorder.is_some() { 1 } else { CATCH_UP });
            self.next_step =
                (self.next_step + STEP * steps).max(now.checked_sub(STEP).unwrap_or(now));
            self.session.advance(steps)?;
        }
        let picture = match self.session.approach().inspect_err(|_| self.session.playing = false)? {
            Progress::Left(left) => {
                self.replay = Some((self.replay.map_or(left, |replay| replay.0.max(left)), left));
                return Ok(None);
            }
            Progress::Done(picture) => picture,
        };
        self.replay = None;
        self.next_save.get_or_insert(now + Duration::from_secs(1));
        self.attempt(|engine| engine.record(&picture));
        Ok(Some(picture))
    }

    fn record(&mut self, picture: &Picture) -> Result<()> {
        if std::mem::take(&mut self.armed) {
            let (recorder, note) = Recorder::start(
                self.session.piece(),
                self.session.step,
                picture.size,
                self.video == Some(true),
            )?;
            self.say(
                format!(
                    "recording to {}{}",
                    recorder.place,
                    note.map_or(String::new(), |note| format!(" ({note})"))
                ),
                false,
            );
            (self.recorder, self.session.recording) = (Some(recorder), true);
        }
        let Some(recorder) = self.recorder.as_mut().filter(|_| self.session.recording) else {
            return Ok(());
        };
        recorder
            .add(&picture.pixels)
            .inspect_err(|_| self.end_recording(&self.session.piece().clone()))
    }

    pub fn end_recording(&mut self, piece: &Piece) {
        self.session.recording = false;
        if let Some(recorder) = self.recorder.take() {
            let piece = piece.clone();
            self.jobs.push(std::thread::spawn(move || recorder.finish(&piece)));
        }
    }

    pub fn save_picture(&mut self) -> Result<()> {
        let session = &self.session;
        let (still, size, mut picture) = match session.shown().filter(|_| !session.behind) {
            Some((still, picture)) => (still, picture.size, Some(picture.clone())),
            None => (session.still(), session.size, None),
        };
        let still = Piece { output: Output { size: Some(size), ..Output::default() }, ..still };
        let (claim, mut easel) = (Claim::new(still.sketch.name)?, session.another_easel());
        self.jobs.push(std::thread::spawn(move || {
            let (path, _claim) = (claim.stem.with_extension("png"), claim);
            if picture.is_none() {
                easel.load(&still, size)?;
            }
            loop {
                if let Some(picture) = &picture {
                    export::write_still(&still, &picture.pixels, &path)?;
                    return Ok(format!("saved {}", path.display()));
                }
                if let Progress::Done(done) = easel.approach(still.moment() as u32)? {
                    picture = Some(done);
                }
            }
        }));
        Ok(())
    }

    /// Writes the latest piece, and the take so far, against a crash.
    fn keep_safe(&mut self) -> Result<()> {
        self.next_save = None;
        if let Some(recorder) = &self.recorder {
            recorder.save_take(self.session.piece())?;
        }
        // If it fails once it is not tried again, or the message would never leave the screen.
        let Some(path) = self.latest.take() else { return Ok(()) };
        path.parent()
            .map_or(Ok(()), std::fs::create_dir_all)
            .map_err(|cause| Error::writing(&path, cause))?;
        export::write_piece(&self.session.settled_still(), &path)?;
        self.latest = Some(path);
        Ok(())
    }

    fn collect_jobs(&mut self, wait: bool) {
        for job in self.jobs.extract_if(.., |job| wait || job.is_finished()).collect::<Vec<_>>() {
            match job
                .join()
                .unwrap_or_else(|panic| Err(Error::failure(crate::error::describe_panic(&*panic))))
            {
                Ok(text) => self.say(text, false),
                Err(error) => self.say(error.to_string(), true),
            }
        }
    }
}
