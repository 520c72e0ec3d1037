//! A program, and what it offers.

use std::path::Path;
use std::process::ExitCode;

use crate::error::Error;
use crate::piece::Piece;
use crate::sketch::{Catalog, Entry, Params, Preset, Sketch, link_readers};

/// A program: a list of sketches, with the window, the panel, every command and every export.
///
/// See the [crate's front page](crate) for a whole one.
#[derive(Debug, Default)]
#[must_use]
pub struct App {
    catalog: Catalog,
}

impl App {
    /// A program with no sketches yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a sketch. The first is the default.
    pub fn sketch<S: Sketch>(self) -> Self {
        if S::Params::NAMES_FILES {
            link_readers();
        }
        without_files::<S>(self)
    }

    /// Adds a preset: the text of a piece file, as from `include_str!`. It opens by its name, and
    /// the window shows it among its thumbnails. A comment on its first line describes it.
    pub fn preset(mut self, name: &'static str, piece: &'static str) -> Self {
        self.catalog.presets.push(Preset { name, text: piece });
        self
    }

    /// The same as [`Piece::open`], for a piece of any of its sketches.
    ///
    /// # Errors
    ///
    /// If the file holds no piece, a wrong one, or one of some other sketch.
    pub fn open(&self, path: impl AsRef<Path>) -> Result<Piece, Error> {
        crate::export::open(path.as_ref(), &self.catalog)
    }

    /// Does what the command line asks. Return the result from `main`: 0, 1 for a failure, 2 for
    /// wrong use, or 130 when interrupted. In a web page it returns at once, and the page plays the piece.
    pub fn run(self) -> ExitCode {
        #[cfg(not(target_family = "wasm"))]
        use crate::cli::run;
        #[cfg(target_family = "wasm")]
        use crate::web::player::start as run;

        run(self.catalog)
    }
}

/// Gives the `flowfield` program its own source, to build pages from wherever it is installed.
#[doc(hidden)]
pub fn carrying(mut app: App, source: &'static [(&'static str, &'static str)]) -> App {
    app.catalog.source = source;
    app
}

/// Adds a sketch for a page whose piece names no file.
#[doc(hidden)]
pub fn without_files<S: Sketch>(mut app: App) -> App {
    app.catalog.sketches.push(Entry::of::<S>());
    app
}
