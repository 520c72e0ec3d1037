//! Taking in live code that has been built, or has failed to be.

use std::sync::Arc;
use std::sync::mpsc::Receiver;

use super::follow::Load;
use super::rebuild::News;
use crate::canvas::Canvas;
use crate::code::Crates;
use crate::error::{Error, Result};
use crate::flow::Context;
use crate::playback::{Preview, Session, Sketches};
use crate::sketch::{Catalog, Entry, Memory, Sketch};

/// The engine's view of live code.
#[derive(Default)]
pub(crate) struct Coding {
    news: Option<Receiver<News>>,
    /// While there has been no good build: what makes the piece once there is one.
    first: Option<Box<Load>>,
    /// Whether that first piece plays even if it has a moment.
    plays_on: bool,
    building: Option<Crates>,
    /// Why the code as it is saved is not what is drawing.
    mistake: Option<Error>,
}

/// What has come of a build.
pub(super) enum CodeChange {
    Note(String),
    /// The new code is drawing. The text says so, and what it could not keep of the piece.
    Running(String),
    Broken(Error),
}

impl Coding {
    pub fn new(news: Receiver<News>) -> Self {
        Self { news: Some(news), ..Self::default() }
    }

    /// For code that is broken from the start. It returns an empty sketch to show meanwhile.
    pub fn start_broken(&mut self, name: String, mistake: Error, first: Box<Load>) -> Sketches {
        (self.first, self.mistake) = (Some(first), Some(mistake));
        let mut blank = Entry::of::<Blank>();
        Arc::make_mut(&mut blank).name = name.leak();
        Sketches::local(Catalog::of([blank]))
    }

    /// Whether there has been no good build yet.
    pub fn is_blank(&self) -> bool {
        self.first.is_some()
    }

    pub(super) fn playing_on(self, plays_on: bool) -> Self {
        Self { plays_on, ..self }
    }

    pub(super) fn building(&self) -> Option<Crates> {
        self.building
    }

    pub(super) fn mistake(&self) -> Option<String> {
        self.mistake.as_ref().map(ToString::to_string)
    }

    /// The next thing that the builds have led to. A good build goes into the session.
    pub(super) fn poll(&mut self, session: &mut Session) -> Option<CodeChange> {
        let built = loop {
            match self.news.as_ref()?.try_recv().ok()? {
                News::Building(crates) => self.building = Some(crates),
                News::Note(text) => return Some(CodeChange::Note(text)),
                News::Built(sketches) => break self.install(sketches, session),
                News::Broken(mistake) => break Err(mistake),
            }
        };
        (self.building, self.mistake) = (None, built.as_ref().err().cloned());
        Some(built.map_or_else(CodeChange::Broken, CodeChange::Running))
    }

    fn install(&mut self, sketches: Sketches, session: &mut Session) -> Result<String> {
        let notes = match &self.first {
            Some(first) => {
                let Preview { room, is_on_stage, .. } = session.preview;
                *session = Session::new(first(&sketches.catalog)?, sketches)?;
                (session.preview.room, session.preview.is_on_stage) = (room, is_on_stage);
                session.set_playing(session.playing || self.plays_on);
                self.first = None;
                session.refit().map(|()| Vec::new())?
            }
            None => session.recode(sketches)?,
        };
        let code = session.piece().sketch().origin.code();
        let built = format!("built {}", code.map_or("the sketch".into(), |code| code.typed()));
        Ok(std::iter::once(built).chain(notes).collect::<Vec<_>>().join("\n"))
    }
}

struct Blank;

impl Sketch for Blank {
    const NAME: &str = "blank";
    type Params = ();

    fn new(_: &Context, _: &()) -> Self {
        Self
    }

    fn draw(&self, _: &Context, _: &(), _: &mut Canvas) {}

    fn memory(_: &()) -> Memory {
        Memory::NONE
    }
}
