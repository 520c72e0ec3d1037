//! An export that runs while the window goes on.

use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::outbox::ReservedName;
use crate::error::{Error, Result};
use crate::export::Export;
use crate::piece::{Output, Piece};
use crate::playback::Renderer;
use crate::render::Progress;

/// How far an export has come.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct Exporting {
    /// What is being counted, such as frames. It is empty at first.
    pub what: &'static str,
    pub done: u64,
    pub total: u64,
    pub is_cancelled: bool,
}

impl Exporting {
    pub fn share(&self) -> f32 {
        self.done as f32 / self.total.max(1) as f32
    }
}

pub(super) struct Exporter {
    piece: Piece,
    path: PathBuf,
    state: Mutex<Exporting>,
    notes: Mutex<Vec<String>>,
    _reserved: ReservedName,
}

impl Exporter {
    /// The output gets the reserved name, whatever path the description has.
    pub fn new(reserved: ReservedName, mut piece: Piece, export: &Export) -> Result<Self> {
        if let Some(size) = export.settings.size {
            Output::check_fit(size, piece.canvas).map_err(|error| error.at("size"))?;
        }
        // The rate is the form's or the format's, and never one that the piece was saved with.
        piece.output.fps = None;
        let piece = export.settle(piece)?;
        let path = match export.format.extension() {
            Some(extension) => reserved.stem.with_extension(extension),
            None => reserved.stem.join(""),
        };
        let (state, notes) = Default::default();
        Ok(Self { piece: reserved.keep_code(&piece)?, path, state, notes, _reserved: reserved })
    }

    pub fn state(&self) -> MutexGuard<'_, Exporting> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Does all of the work, and returns what to say.
    pub fn run(&self, mut renderer: Box<dyn Renderer>) -> Result<String> {
        let said = match renderer.export(&self.piece, &self.path, self) {
            Ok(()) => format!("exported {}", self.path.display()),
            // It says where any frames that were done are.
            Err(why) if self.state().is_cancelled => why.to_string(),
            Err(why) => return Err(why),
        };
        let notes = self.notes.lock().unwrap_or_else(PoisonError::into_inner);
        Ok([&[said], &notes[..]].concat().join("\n"))
    }
}

/// Why an export stops when it is told to.
pub(super) fn cancelled() -> Error {
    Error::interrupted("the export was cancelled")
}

impl Progress for Exporter {
    fn check(&self) -> Result<()> {
        if self.state().is_cancelled { Err(cancelled()) } else { Ok(()) }
    }

    fn report(&self, what: &'static str, done: u64, total: u64) -> Result<()> {
        let mut state = self.state();
        *state = Exporting { what, done, total, ..*state };
        drop(state);
        self.check()
    }

    fn note(&self, text: &str) {
        self.notes.lock().unwrap_or_else(PoisonError::into_inner).push(text.into());
    }
}
