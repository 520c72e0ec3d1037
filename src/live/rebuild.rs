//! The thread that builds live code on every save.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread::JoinHandle;

use crate::code::{Builder, Crates, Diagnostic, Listener, Outcome};
use crate::error::{Error, Result};
use crate::playback::Sketches;

/// What the engine is told of a build.
pub(crate) enum News {
    Building(Crates),
    Note(String),
    Built(Sketches),
    Broken(Error),
}

/// Dropping it stops any build, and waits for that.
pub(crate) struct Rebuilder {
    stop: Arc<AtomicBool>,
    thread: Option<JoinHandle<Result<()>>>,
}

struct Teller<F> {
    stop: Arc<AtomicBool>,
    news: Sender<News>,
    show: F,
}

impl Rebuilder {
    /// `show` gets everything that the compiler says.
    pub fn start(
        mut builder: Builder,
        show: impl FnMut(&Diagnostic) + Send + 'static,
    ) -> (Self, Receiver<News>) {
        let (stop, (news, heard)) = (Arc::<AtomicBool>::default(), channel());
        let mut teller = Teller { stop: stop.clone(), news, show };
        let thread = std::thread::spawn(move || {
            loop {
                builder.wait_for_save(|| teller.go_on())?;
                teller.progress(Crates::default())?;
                let outcome = builder.build(&mut teller).unwrap_or_else(Outcome::Mistake);
                // A program that hangs before it answers must not hold up the save that mends it.
                let waiting = || match builder.is_outdated() {
                    true => Err(Error::interrupted("saved again")),
                    false => teller.go_on(),
                };
                let news = Sketches::start(outcome, waiting).map_or_else(News::Broken, News::Built);
                teller.go_on()?;
                if !builder.is_outdated() {
                    teller.tell(news);
                }
            }
        });
        (Self { stop, thread: Some(thread) }, heard)
    }
}

impl Drop for Rebuilder {
    fn drop(&mut self) {
        self.stop.store(true, Relaxed);
        // It only ever ends by being told to.
        let _ = self.thread.take().map(JoinHandle::join);
    }
}

impl<F> Teller<F> {
    fn go_on(&self) -> Result<()> {
        match self.stop.load(Relaxed) {
            true => Err(Error::interrupted("the window has closed")),
            false => Ok(()),
        }
    }

    fn tell(&self, news: News) {
        // Once the engine has gone, `stop` is about to be set.
        let _ = self.news.send(news);
    }
}

impl<F: FnMut(&Diagnostic)> Listener for Teller<F> {
    fn progress(&mut self, crates: Crates) -> Result<()> {
        self.tell(News::Building(crates));
        self.go_on()
    }

    fn note(&mut self, text: &str) {
        self.tell(News::Note(text.into()));
    }

    fn diagnostic(&mut self, diagnostic: &Diagnostic) {
        (self.show)(diagnostic);
    }
}
