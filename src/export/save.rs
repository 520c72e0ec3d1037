//! Running an export, and the methods by which a program opens and saves a piece.

use std::cell::RefCell;
use std::path::Path;

use super::book;
use super::description::Export;
use super::format::Format;
use super::open::open;
use super::series::Series;
use super::write::render;
use crate::error::{Error, Result};
use crate::piece::Piece;
use crate::render::Progress;
use crate::sketch::{Catalog, Entry, Sketch};

/// Settles a piece's output for the format, and writes the file, the frames or the series.
pub(crate) fn run(piece: Piece, export: &Export, progress: &dyn Progress) -> Result<()> {
    let Export { format, path, seeds, existing, .. } = export;
    match seeds {
        Some(seeds) if export.is_one_file() => book::write(piece, seeds, export, progress),
        Some(seeds) => Series { piece, export, outputs: seeds.outputs(path) }.render(progress),
        None => render(&export.settle(piece)?, *format, path, *existing, progress),
    }
}

/// Keeps what the command line would print.
#[derive(Default)]
struct Notes(RefCell<Vec<String>>);

impl Progress for Notes {
    fn note(&self, text: &str) {
        self.0.borrow_mut().push(text.into());
    }
}

impl Piece {
    /// The piece in a piece file, in anything that was exported, or in a folder of frames.
    /// [`App::open`](crate::App::open) does the same for any of several sketches.
    ///
    /// # Errors
    ///
    /// If the file holds no piece, a wrong one, or one of another sketch than `S`.
    pub fn open<S: Sketch>(path: impl AsRef<Path>) -> Result<Self, Error> {
        open(path.as_ref(), &Catalog::of([Entry::of::<S>()]).with_bundled_layers())
    }

    /// The piece that this text describes, which is how a program gives one events and keyframes.
    /// Its paths start at the current folder, as do those in the text that `to_string` gives.
    ///
    /// # Errors
    ///
    /// If the text is wrong, or is a piece of another sketch than `S`.
    pub fn from_toml<S: Sketch>(text: &str) -> Result<Self, Error> {
        Self::parse(
            text,
            Path::new("the piece"),
            &Catalog::of([Entry::of::<S>()]).with_bundled_layers(),
        )
    }

    /// Writes the very file that `render -o PATH` makes of this piece: a `.png`, `.jpg`, `.tif`, `.pdf`,
    /// `.svg`, `.gif`, `.mp4`, `.webm` or `.mov`, the piece alone as `.toml`, or frames if the path ends with `/`.
    /// It returns the remarks that `render` would print, such as a plot's length. Only warnings about
    /// type and SVG files go to standard error.
    ///
    /// # Errors
    ///
    /// Whenever `render` would fail. Its messages name that command's flags.
    #[doc(alias = "export", alias = "render")]
    pub fn save(&self, path: impl AsRef<Path>) -> Result<Vec<String>, Error> {
        let (path, notes, mut piece) = (path.as_ref(), Notes::default(), self.clone());
        let format = Format::of(path)?;
        // Raw frames would take standard output from the program for good.
        if format == Format::Raw {
            return Err(Error::usage("a program gets raw frames from Player::pixels"));
        }
        piece.sketch().check()?;
        piece.adopt_code().inspect(|warning| notes.note(warning));
        run(piece, &Export::new(format, path), &notes)?;
        Ok(notes.0.into_inner())
    }
}
