//! Many pictures at once, one for each core.

use std::panic::resume_unwind;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{RecvTimeoutError, Sender, channel};

use super::progress::{POLL_INTERVAL, Progress, STACK};
use crate::error::{Error, Result};

/// The most pixels that are drawn at once by more than one worker: about 1 GB of ink.
const PIXELS: u64 = 1 << 26;

enum News<T> {
    Note(String),
    Done(usize, T),
}

/// A job's progress. It passes on notes, but no progress, since the jobs share one bar.
struct Hand<'a, T> {
    stop: &'a OnceLock<Error>,
    news: Sender<News<T>>,
}

impl<T> Progress for Hand<'_, T> {
    fn check(&self) -> Result<()> {
        self.stop.get().cloned().map_or(Ok(()), Err)
    }

    fn report(&self, _: &'static str, _: u64, _: u64) -> Result<()> {
        self.check()
    }

    fn note(&self, text: &str) {
        _ = self.news.send(News::Note(text.into()));
    }
}

/// Runs `count` jobs that each draw a picture of `size`, starting them in order. `take` gets each
/// result as it comes, and None now and then in between. The first failure of either stops all.
pub(crate) fn in_parallel<T: Send>(
    count: usize,
    size: [u32; 2],
    progress: &dyn Progress,
    job: impl Fn(usize, &dyn Progress) -> Result<T> + Sync,
    mut take: impl FnMut(Option<(usize, T)>) -> Result<()>,
) -> Result<()> {
    let fitting = (PIXELS / (u64::from(size[0]) * u64::from(size[1]))).max(1) as usize;
    let (next, stop, (news, heard)) = (AtomicUsize::new(0), OnceLock::new(), channel());
    let work = |hand: Hand<T>| {
        let turns = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        for index in turns.take_while(|&index| index < count && stop.get().is_none()) {
            match job(index, &hand) {
                Ok(result) => _ = hand.news.send(News::Done(index, result)),
                Err(why) => _ = stop.set(why),
            }
        }
    };
    std::thread::scope(|scope| {
        let mut workers = Vec::new();
        for news in std::iter::repeat_n(news, rayon::current_num_threads().min(fitting).min(count))
        {
            let (hand, thread) = (Hand { stop: &stop, news }, std::thread::Builder::new());
            match thread.stack_size(STACK).spawn_scoped(scope, || work(hand)) {
                Ok(worker) => workers.push(worker),
                Err(cause) => {
                    _ = stop.set(Error::failure(format!("cannot start a thread: {cause}")))
                }
            }
        }
        loop {
            let done = match heard.recv_timeout(POLL_INTERVAL) {
                Ok(News::Done(index, result)) => Some((index, result)),
                Ok(News::Note(text)) => {
                    progress.note(&text);
                    None
                }
                Err(RecvTimeoutError::Timeout) => None,
                Err(RecvTimeoutError::Disconnected) => break,
            };
            if let Err(why) = take(done) {
                _ = stop.set(why);
            }
        }
        workers
            .into_iter()
            .for_each(|worker| worker.join().unwrap_or_else(|panic| resume_unwind(panic)));
    });
    stop.into_inner().map_or(Ok(()), Err)
}
