//! Whoever is waiting for an export, and how they get an answer however long one step takes.

use std::panic::resume_unwind;
use std::sync::mpsc::{RecvTimeoutError, Sender, channel};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::Duration;

use crate::error::{Error, Result};
use crate::player::Player;

/// The time between two looks at the work.
pub(super) const POLL_INTERVAL: Duration = Duration::from_millis(25);
/// How long work that was told to stop gets to do so.
const GRACE: Duration = Duration::from_millis(100);
/// A sketch gets the stack that a main thread has.
pub(super) const STACK: usize = 8 << 20;

/// Whoever waits for some work. By default it never cancels the work, and ignores what it is told.
pub(crate) trait Progress {
    /// Fails if the work should stop.
    fn check(&self) -> Result<()> {
        Ok(())
    }

    /// Says how far the work is, and then does as `check` does.
    fn report(&self, _what: &'static str, _done: u64, _total: u64) -> Result<()> {
        self.check()
    }

    /// Says something that the user should know.
    fn note(&self, _text: &str) {}
}

/// For work that nobody is watching.
impl Progress for () {}

#[derive(Clone, Copy)]
struct Count {
    what: &'static str,
    done: u64,
    total: u64,
}

/// Stands for a progress on another thread.
struct Relay {
    count: Arc<Mutex<Option<Count>>>,
    stop: Arc<OnceLock<Error>>,
    notes: Sender<String>,
}

impl Progress for Relay {
    fn check(&self) -> Result<()> {
        self.stop.get().cloned().map_or(Ok(()), Err)
    }

    fn report(&self, what: &'static str, done: u64, total: u64) -> Result<()> {
        *self.count.lock().unwrap_or_else(PoisonError::into_inner) =
            Some(Count { what, done, total });
        self.check()
    }

    fn note(&self, text: &str) {
        // Work that was left behind has no listener.
        let _ = self.notes.send(text.into());
    }
}

/// Does the work on another thread, and keeps the progress informed. Work that does not stop when
/// it is told to is left behind, so whatever must be cleaned up has to belong to the caller.
pub(crate) fn in_background<T: Send + 'static>(
    progress: &dyn Progress,
    work: impl FnOnce(&dyn Progress) -> Result<T> + Send + 'static,
) -> Result<T> {
    let (count, stop, (notes, heard)) = (Arc::default(), Arc::default(), channel());
    let relay = Relay { count: Arc::clone(&count), stop: Arc::clone(&stop), notes };
    let worker = (std::thread::Builder::new().stack_size(STACK))
        .spawn(move || work(&relay))
        .map_err(|cause| Error::failure(format!("cannot start a thread: {cause}")))?;
    loop {
        match heard.recv_timeout(POLL_INTERVAL) {
            Ok(note) => progress.note(&note),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => {
                let result = worker.join().unwrap_or_else(|panic| resume_unwind(panic));
                return progress.check().and(result);
            }
        }
        let latest = *count.lock().unwrap_or_else(PoisonError::into_inner);
        let answer = match latest {
            Some(Count { what, done, total }) => progress.report(what, done, total),
            None => progress.check(),
        };
        if let Err(why) = answer {
            stop.get_or_init(|| why.clone());
            let _ = heard.recv_timeout(GRACE);
            return Err(why);
        }
    }
}

/// Brings a player to a step, telling the progress of a long way there.
pub(crate) fn seek(player: &mut Player, step: u32, progress: &dyn Progress) -> Result<()> {
    let total = player.approach(step)?;
    let mut left = total;
    while left > 0 {
        match total {
            ..=60 => progress.check()?,
            _ => progress.report("steps", total - left, total)?,
        }
        left = player.approach(step)?;
    }
    Ok(())
}
