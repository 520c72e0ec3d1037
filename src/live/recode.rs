//! What the engine does when live code has been built, or has failed to be.

use std::sync::Arc;
use std::sync::mpsc::Receiver;

use super::engine::Engine;
use super::follow::Load;
use super::rebuild::News;
use crate::canvas::Canvas;
use crate::code::Crates;
use crate::error::{Error, Result};
use crate::flow::Context;
use crate::playback::{Session, Sketches};
use crate::sketch::{Catalog, Entry, Memory, Sketch};

/// The engine's view of live code.
#[derive(Default)]
pub(crate) struct Coding {
    news: Option<Receiver<News>>,
    /// While there has been no good build: what makes the piece once there is one.
    first: Option<Box<Load>>,
    pub(super) building: Option<Crates>,
    /// Why the code as it is saved is not what is drawing.
    pub(super) mistake: Option<Error>,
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

impl Engine {
    pub(super) fn hear_news(&mut self) {
        while let Some(news) = self.coding.news.as_ref().and_then(|news| news.try_recv().ok()) {
            match news {
                News::Building(crates) => self.coding.building = Some(crates),
                News::Note(text) => self.say(text),
                News::Built(sketches) => {
                    let mistake = self.recode(sketches).err();
                    self.end_broken_take();
                    self.end_build(mistake);
                }
                News::Broken(mistake) => self.end_build(Some(mistake)),
            }
        }
    }

    fn end_build(&mut self, mistake: Option<Error>) {
        mistake.iter().for_each(|mistake| self.report(mistake.to_string()));
        (self.coding.building, self.coding.mistake) = (None, mistake);
    }

    fn recode(&mut self, sketches: Sketches) -> Result<()> {
        let notes = match &self.coding.first {
            Some(first) => {
                let Session { room, is_on_stage, .. } = self.session;
                self.session = Session::new(first(&sketches.catalog)?, sketches)?;
                self.session.is_on_stage = is_on_stage;
                self.session.playing |= self.plays_on;
                self.coding.first = None;
                self.session.resize(room).map(|()| Vec::new())?
            }
            None => self.session.recode(sketches)?,
        };
        self.recover();
        let code = self.session.piece().sketch().origin.code();
        let built = format!("built {}", code.map_or("the sketch".into(), |code| code.typed()));
        self.say(std::iter::once(built).chain(notes).collect::<Vec<_>>().join("\n"));
        Ok(())
    }
}
