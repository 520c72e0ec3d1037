//! A program, and what it offers.

use std::path::Path;
use std::process::ExitCode;

use crate::bundled::{self, Bundled};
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

    /// Adds a sketch. The first is the default. The bundled sketches can be layers in its pieces too.
    pub fn sketch<S: Sketch>(mut self) -> Self {
        if crate::DrawParams::<S::Params>::NAMES_FILES {
            link_readers();
        }
        self.catalog.sketches.push(Entry::of::<S>());
        self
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
        crate::export::open(path.as_ref(), &self.catalog.clone().with_bundled_layers())
    }

    /// Does what the command line asks. Return the result from `main`: 0, 1 for a failure, 2 for
    /// wrong use, or 130 when interrupted. In a web page it returns at once, and the page plays the piece.
    pub fn run(self) -> ExitCode {
        #[cfg(not(target_family = "wasm"))]
        use crate::cli::run;
        #[cfg(target_family = "wasm")]
        use crate::web::player::start as run;

        // They would make every page larger, so a player has them only if its piece does.
        if cfg!(any(not(target_family = "wasm"), feature = "page-layers")) {
            link_readers();
            return run(self.catalog.with_bundled_layers());
        }
        run(self.catalog)
    }
}

/// The `flowfield` program.
#[doc(hidden)]
pub fn bundled_app() -> App {
    App { catalog: bundled::catalog() }
}

/// The player of a page that has only these sketches.
#[doc(hidden)]
pub fn page_app(sketches: Vec<Bundled>) -> App {
    App { catalog: Catalog::of(sketches.into_iter().map(|sketch| sketch.0)) }
}
