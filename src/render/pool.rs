//! The worker pool: threads that draw, while the thread that started them passes on their progress,
//! notes and panics, and cancels them.
//!
//! An export draws on a worker, and the thread that waits for it owns the temporary files. So that
//! thread can clean up and leave at any time, however long a step of the sketch takes.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::thread::Builder;
use std::time::Duration;

use super::progress::Progress;
use crate::error::{Error, Result};

/// The longest wait for a worker before the progress is consulted. A result ends the wait at once.
const POLL_INTERVAL: Duration = Duration::from_millis(25);
/// How long cancelled work in the background gets to stop, before it is left behind.
const GRACE: Duration = Duration::from_millis(100);
/// A sketch gets the stack that a main thread has.
const STACK: usize = 8 << 20;
/// The most pixels that are drawn at once by more than one worker: about 1 GB of layer buffers.
const MAX_PIXELS: u64 = 1 << 26;

enum Message<T> {
    Note(String),
    Summary(String),
    Result(T),
    Panic(Box<dyn Any + Send>),
}

#[derive(Default)]
struct Shared {
    /// Why the work should stop. The first reason stands.
    cancelled: OnceLock<Error>,
    /// The arguments of the latest [`Progress::report`].
    count: Mutex<Option<(&'static str, u64, u64)>>,
}

/// A job's link to its pool. What it sends is lost if the pool has left it behind.
pub(super) struct Worker<T> {
    shared: Arc<Shared>,
    messages: Sender<Message<T>>,
}

impl<T> Worker<T> {
    pub fn send(&self, result: T) {
        _ = self.messages.send(Message::Result(result));
    }
}

impl<T> Progress for Worker<T> {
    fn check(&self) -> Result<()> {
        self.shared.cancelled.get().cloned().map_or(Ok(()), Err)
    }

    fn report(&self, what: &'static str, done: u64, total: u64) -> Result<()> {
        *self.shared.count.lock().unwrap_or_else(PoisonError::into_inner) =
            Some((what, done, total));
        self.check()
    }

    fn note(&self, text: &str) {
        _ = self.messages.send(Message::Note(text.into()));
    }

    fn summarise(&self, text: &str) {
        _ = self.messages.send(Message::Summary(text.into()));
    }
}

/// A thread for each of some jobs. A job that fails cancels the others, as does dropping the pool.
pub(super) struct Pool<T: Send> {
    shared: Arc<Shared>,
    messages: Receiver<Message<T>>,
}

impl<T: Send> Pool<T> {
    fn start<'job>(
        jobs: impl IntoIterator<Item = impl FnOnce(&Worker<T>) -> Result<()> + Send + 'job>,
        spawn: impl Fn(Builder, Box<dyn FnOnce() + Send + 'job>) -> std::io::Result<()>,
    ) -> Result<Self>
    where
        T: 'job,
    {
        let (sender, messages) = channel();
        let pool = Self { shared: Arc::default(), messages };
        for job in jobs {
            let worker = Worker { shared: pool.shared.clone(), messages: sender.clone() };
            let work = move || match catch_unwind(AssertUnwindSafe(|| job(&worker))) {
                Ok(Ok(())) => {}
                Ok(Err(why)) => _ = worker.shared.cancelled.set(why),
                Err(panic) => _ = worker.messages.send(Message::Panic(panic)),
            };
            spawn(Builder::new().stack_size(STACK), Box::new(work))
                .map_err(|cause| Error::failure(format!("cannot start a thread: {cause}")))?;
        }
        Ok(pool)
    }

    /// Runs jobs that may borrow from the caller, while `collect` takes their results. Then it
    /// cancels the jobs that are still running, and waits for them to end.
    pub fn scoped(
        jobs: impl IntoIterator<Item = impl FnOnce(&Worker<T>) -> Result<()> + Send>,
        collect: impl FnOnce(&Self) -> Result<()>,
    ) -> Result<()> {
        std::thread::scope(|scope| {
            collect(&Self::start(jobs, |thread, work| thread.spawn_scoped(scope, work).map(drop))?)
        })
    }

    /// Waits a moment for a result, and passes on a note or a panic if that comes first. Once every
    /// job has ended and no result is left, it fails with the reason.
    pub fn poll(&self, progress: &dyn Progress) -> Result<Option<T>> {
        match self.messages.recv_timeout(POLL_INTERVAL) {
            Ok(Message::Result(result)) => return Ok(Some(result)),
            Ok(Message::Note(text)) => progress.note(&text),
            Ok(Message::Summary(text)) => progress.summarise(&text),
            Ok(Message::Panic(panic)) => resume_unwind(panic),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => return Err(self.cancel(stopped())),
        }
        Ok(None)
    }

    /// Tells the jobs to stop, and returns the first reason that they were given.
    fn cancel(&self, why: Error) -> Error {
        self.shared.cancelled.get_or_init(|| why).clone()
    }
}

impl<T: Send> Drop for Pool<T> {
    fn drop(&mut self) {
        self.cancel(stopped());
    }
}

fn stopped() -> Error {
    Error::failure("a thread that draws frames stopped")
}

/// Does the work on another thread, and keeps the progress informed. Work that does not stop when
/// it is cancelled is left behind, so whatever must be cleaned up has to belong to the caller.
pub(crate) fn in_background<T: Send + 'static>(
    progress: &dyn Progress,
    work: impl FnOnce(&dyn Progress) -> Result<T> + Send + 'static,
) -> Result<T> {
    let job = |worker: &Worker<Result<T>>| {
        worker.send(work(worker));
        Ok(())
    };
    let pool = Pool::start([job], |thread, work| thread.spawn(work).map(drop))?;
    loop {
        if let Some(result) = pool.poll(progress)? {
            return progress.check().and(result);
        }
        let count = *pool.shared.count.lock().unwrap_or_else(PoisonError::into_inner);
        let answer = match count {
            Some((what, done, total)) => progress.report(what, done, total),
            None => progress.check(),
        };
        if let Err(why) = answer {
            let why = pool.cancel(why);
            _ = pool.messages.recv_timeout(GRACE);
            return Err(why);
        }
    }
}

/// Draws `count` pictures of `size`, one on each core, starting them in order. `take` gets each
/// result as it comes, and `None` now and then in between, so that it can report the progress of
/// them all. The first failure of `draw` or of `take` stops everything.
pub(crate) fn in_parallel<T: Send>(
    count: usize,
    size: [u32; 2],
    progress: &dyn Progress,
    draw: impl Fn(usize, &dyn Progress) -> Result<T> + Sync,
    mut take: impl FnMut(Option<(usize, T)>) -> Result<()>,
) -> Result<()> {
    let fitting = (MAX_PIXELS / (u64::from(size[0]) * u64::from(size[1]))).max(1) as usize;
    let workers = rayon::current_num_threads().min(fitting).min(count);
    let next = AtomicUsize::new(0);
    let job = |worker: &Worker<_>| {
        let indices = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        for index in indices.take_while(|&index| index < count) {
            worker.check()?;
            worker.send((index, draw(index, worker)?));
        }
        Ok(())
    };
    Pool::scoped(std::iter::repeat_n(job, workers), |pool| {
        let mut left = count;
        // Cancelled jobs are still listened to, since they may say where their work is kept.
        while left > 0 {
            let finished = pool.poll(progress)?;
            left -= usize::from(finished.is_some());
            if let Err(why) = take(finished) {
                pool.cancel(why);
            }
        }
        pool.shared.cancelled.get().cloned().map_or(Ok(()), Err)
    })
}
