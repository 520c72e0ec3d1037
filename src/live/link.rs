//! The engine on a thread of its own, by the real clock.

use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use super::command::Command;
use super::engine::{Engine, Setup};
use super::messages::Message;
use super::stage::Staging;
use super::status::Status;
use crate::code::Crates;
use crate::error::Result;
use crate::playback::Picture;

/// The engine's latest output. A picture that the window has not taken is replaced by the next.
struct Latest {
    status: Status,
    picture: Option<Picture>,
    stopped: bool,
}

/// It is called after each tick, with whether there is news.
type Listener = Box<dyn Fn(bool) + Send + Sync>;

struct Shared {
    latest: Mutex<Latest>,
    listener: OnceLock<Listener>,
}

impl Shared {
    /// `change` returns whether it is news.
    fn update(&self, change: impl FnOnce(&mut Latest) -> bool) {
        let is_news = change(&mut lock(&self.latest));
        self.listener.get().inspect(|listener| listener(is_news));
    }
}

/// The engine's end. Dropping it tells the window, so a panic is news too.
struct EngineEnd(Arc<Shared>);

impl Drop for EngineEnd {
    fn drop(&mut self) {
        self.0.update(|latest| !std::mem::replace(&mut latest.stopped, true));
    }
}

fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The window's end. Dropping it lets the engine finish its files, and waits for that.
pub(crate) struct Link {
    commands: Option<Sender<Command>>,
    shared: Arc<Shared>,
    engine: Option<JoinHandle<()>>,
    /// How many commands have been sent.
    pub sent: u64,
}

impl Link {
    /// `report` repeats each message outside the window.
    pub fn start(setup: Setup, report: fn(&str)) -> Result<Self> {
        let engine = Engine::new(setup, Instant::now())?;
        let latest = Mutex::new(Latest { status: engine.status(), picture: None, stopped: false });
        let shared = Arc::new(Shared { latest, listener: OnceLock::new() });
        let ((commands, received), end) = (channel(), EngineEnd(shared.clone()));
        let engine = std::thread::spawn(move || run(engine, &received, end, report));
        Ok(Self { commands: Some(commands), shared, engine: Some(engine), sent: 0 })
    }

    /// Has `listener` called on the engine's thread after every tick, with whether `receive` has
    /// anything new. There are ticks while nothing moves, too. A link has one listener.
    pub fn watch(&self, listener: impl Fn(bool) + Send + Sync + 'static) {
        _ = self.shared.listener.set(Box::new(listener));
    }

    pub fn send(&mut self, command: Command) {
        let is_sent = self.commands.as_ref().is_some_and(|sender| sender.send(command).is_ok());
        self.sent += u64::from(is_sent);
    }

    pub fn receive(&self) -> (Status, Option<Picture>) {
        let mut latest = lock(&self.shared.latest);
        (latest.status.clone(), latest.picture.take())
    }

    /// The latest status. The picture is left for `receive`.
    pub fn status(&self) -> Status {
        lock(&self.shared.latest).status.clone()
    }

    pub fn is_broken(&self) -> bool {
        lock(&self.shared.latest).stopped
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
fn run(mut engine: Engine, commands: &Receiver<Command>, end: EngineEnd, report: fn(&str)) {
    let Ok(first) = commands.recv() else { return };
    let mut received = Some(first);
    loop {
        let tick = engine.tick(Instant::now(), received.into_iter().chain(commands.try_iter()));
        end.0.update(|latest| {
            let is_news = tick.picture.is_some() || !looks_alike(&latest.status, &tick.status);
            latest.status = tick.status;
            latest.picture = tick.picture.or(latest.picture.take());
            is_news
        });
        // Messages go out after the status, so that the window is never behind the terminal.
        tick.said.iter().for_each(|message| report(&message.to_string()));
        received = match receive_until(commands, tick.next) {
            Err(RecvTimeoutError::Disconnected) => break,
            other => other.ok(),
        };
    }
    engine.finish().iter().for_each(|message| report(&message.to_string()));
}

fn receive_until(commands: &Receiver<Command>, end: Instant) -> Result<Command, RecvTimeoutError> {
    let left = || end.saturating_duration_since(Instant::now());
    // On Windows a channel's timeout comes up to 15.6 ms late, nearly a step. A sleep is exact.
    while cfg!(windows) && !left().is_zero() {
        match commands.recv_timeout(Duration::ZERO) {
            Err(RecvTimeoutError::Timeout) => {
                std::thread::sleep(left().min(Duration::from_millis(2)))
            }
            other => return other,
        }
    }
    commands.recv_timeout(left())
}

/// Whether the window would show the same for both.
fn looks_alike(old: &Status, new: &Status) -> bool {
    // Every field is named, so that a new one cannot be forgotten.
    fn plain(status: &Status) -> impl PartialEq {
        let Status {
            catalog,
            sketch,
            layer,
            seed,
            canvas,
            settings,
            driven,
            plan,
            performed,
            key_step,
            position,
            heard,
            playing,
            stirs,
            replay,
            recorded,
            medium,
            exports,
            export_view,
            document,
            items,
            plays_its_events,
            repeats,
            grid,
            learning,
            staging: Staging { timing, is_black, look, thumbnails },
            can_undo,
            can_redo,
            message,
            building,
            trouble,
            handled,
        } = status;
        let sketches: Vec<_> = catalog.sketches.iter().chain([sketch]).map(Arc::as_ptr).collect();
        let message =
            message.as_ref().map(|Message { text, is_error, since }| (text, is_error, since));
        let building = building.map(|Crates { done, total }| (done, total));
        (
            (sketches, layer, seed, canvas, settings, key_step, playing, stirs, replay),
            (driven, Arc::as_ptr(plan), performed, position, heard, exports, learning),
            (
                export_view.as_ref().map(Arc::as_ptr),
                document,
                Arc::as_ptr(items),
                plays_its_events,
                repeats,
            ),
            (grid.as_ref().map(Arc::as_ptr), timing, is_black, look, Arc::as_ptr(thumbnails)),
            (recorded, medium, can_undo, can_redo, message, building, trouble, handled),
        )
    }
    plain(old) == plain(new)
}
