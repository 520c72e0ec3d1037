//! An export that runs while the window goes on.

use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::outbox::ReservedName;
use crate::error::{Error, Result};
use crate::export::Format;
use crate::piece::{Nib, Output, Piece};
use crate::playback::Renderer;
use crate::render::Progress;
use crate::units::Rate;

/// What to make of the piece.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Order {
    pub format: Format,
    /// In pixels, if the format has any.
    pub size: [u32; 2],
    /// If the format moves.
    pub rate: Rate,
}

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
    pub fn new(reserved: ReservedName, mut piece: Piece, order: &Order) -> Result<Self> {
        let Order { format, size, rate } = *order;
        Output::check_fit(size, piece.canvas).map_err(|error| error.at("size"))?;
        // Of the piece's own settings, only a plot's page is wanted beside a size in pixels.
        if format != Format::Svg {
            piece.output.set_size(size);
            piece.output.nib = Nib::Unset;
        }
        piece.output.fps = format.moves().then_some(rate);
        piece.keep_output_for(format);
        piece.settle_output_for(format)?;
        let path = match format.extension() {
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
