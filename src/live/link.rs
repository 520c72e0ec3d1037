//! The engine on a thread of its own, by the real clock.

use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::JoinHandle;
use std::time::Instant;

use super::engine::Engine;
use super::{Command, Picture, Setup, Status};
use crate::error::Result;

/// The engine's latest. A picture that the window has not taken is replaced by the next.
struct Latest {
    status: Status,
    picture: Option<Picture>,
}

fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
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
    /// `report` repeats each message outside the window.
    pub fn start(setup: Setup, report: fn(&str)) -> Result<Self> {
        let engine = Engine::new(setup, Instant::now())?;
        let latest = Arc::new(Mutex::new(Latest { status: engine.status(), picture: None }));
        let ((commands, received), shared) = (channel(), latest.clone());
        let engine = std::thread::spawn(move || run(engine, &received, &shared, report));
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

/// Ticks until the window lets go of its end. Nothing happens before the first command, so a
/// window that fails to open leaves the latest piece alone.
fn run(mut engine: Engine, commands: &Receiver<Command>, latest: &Mutex<Latest>, report: fn(&str)) {
    let Ok(first) = commands.recv() else { return };
    let mut received = Some(first);
    loop {
        let tick = engine.tick(Instant::now(), received.into_iter().chain(commands.try_iter()));
        tick.said.iter().for_each(|message| report(&message.to_string()));
        let mut latest = lock(latest);
        *latest = Latest { status: tick.status, picture: tick.picture.or(latest.picture.take()) };
        drop(latest);
        received = match commands.recv_timeout(tick.next.saturating_duration_since(Instant::now()))
        {
            Err(RecvTimeoutError::Disconnected) => break,
            other => other.ok(),
        };
    }
    engine.finish().iter().for_each(|message| report(&message.to_string()));
}
