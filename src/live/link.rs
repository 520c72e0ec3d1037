//! The window's end of the engine's thread.

use std::sync::mpsc::{Sender, channel};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::JoinHandle;

use super::engine::Engine;
use super::{Command, Picture, Setup, Status};
use crate::error::Result;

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
