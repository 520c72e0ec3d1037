//! What passes between the window and the engine.

use std::path::PathBuf;
use std::sync::mpsc::{Sender, channel};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::JoinHandle;
use std::time::Instant;

use super::Setup;
use super::engine::Engine;
use crate::error::{Error, Result};
use crate::math::Point;
use crate::sketch::{Entry, Value};

#[derive(Clone)]
pub(crate) enum Command {
    /// Changes with the same `gesture` are undone together.
    Set {
        sketch: &'static str,
        index: usize,
        value: Value,
        gesture: u64,
    },
    Reset,
    /// Multiplies the parameter named `scale`, and clears.
    Scale(f64),
    /// A seed, or a random one.
    Seed(Option<u32>),
    /// To the next seed that was seen, or the one before.
    Walk {
        forward: bool,
    },
    Restart,
    Pointer(Option<Point>),
    Sketch(Arc<Entry>),
    /// A shape for the canvas, or the sketch's own.
    Aspect(Option<&'static str>),
    Open(PathBuf),
    Pause,
    Step,
    Undo,
    Redo,
    SavePicture,
    SavePiece,
    Record,
    RecordVideo(bool),
    /// The pixels that the picture has room for.
    Resize([u32; 2]),
    Complain(Error),
}

/// What the window shows of the engine's state.
#[derive(Clone)]
pub(crate) struct Status {
    pub sketch: Arc<Entry>,
    pub seed: u32,
    pub canvas: [u32; 2],
    pub settings: Vec<Value>,
    pub step: u32,
    pub playing: bool,
    /// How far a replay has come, from 0 to 1.
    pub replay: Option<f32>,
    /// How many frames the recording has.
    pub recorded: Option<u32>,
    /// Whether recordings are videos; `None` without ffmpeg.
    pub video: Option<bool>,
    pub can_undo: bool,
    pub can_redo: bool,
    pub message: Option<Message>,
    /// How many commands have been carried out.
    pub obeyed: u64,
}

#[derive(Clone)]
pub(crate) struct Message {
    pub text: String,
    pub is_error: bool,
    pub since: Instant,
}

pub(crate) struct Picture {
    pub size: [u32; 2],
    pub pixels: Vec<u8>,
}

/// The engine's latest. A picture that the window has not taken is replaced by the next.
pub(crate) struct Latest {
    pub status: Status,
    pub picture: Option<Picture>,
}

pub(crate) fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The window's end. Dropping it lets the engine finish its files, and waits for that.
pub(crate) struct Link {
    commands: Option<Sender<Command>>,
    latest: Arc<Mutex<Latest>>,
    engine: Option<JoinHandle<()>>,
    /// How many commands have been sent.
    pub sent: u64,
}

impl Link {
    pub fn start(setup: Setup) -> Result<Self> {
        let engine = Engine::new(setup)?;
        let latest = Arc::new(Mutex::new(Latest { status: engine.status(), picture: None }));
        let ((commands, received), shared) = (channel(), latest.clone());
        let engine = std::thread::spawn(move || engine.run(&received, &shared));
        Ok(Self { commands: Some(commands), latest, engine: Some(engine), sent: 0 })
    }

    pub fn send(&mut self, command: Command) {
        self.sent += u64::from(
            self.commands.as_ref().is_some_and(|commands| commands.send(command).is_ok()),
        );
    }

    pub fn receive(&self) -> (Status, Option<Picture>) {
        let mut latest = lock(&self.latest);
        (latest.status.clone(), latest.picture.take())
    }

    pub fn is_broken(&self) -> bool {
        self.engine.as_ref().is_none_or(JoinHandle::is_finished)
    }
}

impl Drop for Link {
    fn drop(&mut self) {
        self.commands = None;
        // An engine that panicked has already been noticed, through `is_broken`.
        let _ = self.engine.take().map(JoinHandle::join);
    }
}
