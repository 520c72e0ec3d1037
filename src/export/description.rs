//! The description of an export, which the command line, the window and `Piece::save` fill in.

use std::path::PathBuf;

use super::format::Format;
use super::replace::Existing;
use super::seeds::{Seeds, is_book};
use super::settings::Settings;
use crate::error::Result;
use crate::piece::Piece;

/// What to make of a piece.
#[derive(Clone)]
pub(crate) struct Export {
    pub format: Format,
    /// For a series of files it has `{seed}` in it, and for plates `{ink}`.
    pub path: PathBuf,
    pub settings: Settings,
    /// These make it a series, with an output for each seed.
    pub seeds: Option<Seeds>,
    /// The CSV file that lists the traits of a series.
    pub traits: Option<PathBuf>,
    pub existing: Existing,
    /// A series says only what is amiss, and names a file without its folder, to suit a narrow panel.
    pub is_brief: bool,
}

impl Export {
    /// One output, with the piece's own settings.
    pub fn new(format: Format, path: impl Into<PathBuf>) -> Self {
        let (settings, seeds, traits, existing) = Default::default();
        Self { format, path: path.into(), settings, seeds, traits, existing, is_brief: false }
    }

    /// Whether all of it has one name, as a series has if its seeds are the pages of a PDF.
    pub fn is_one_file(&self) -> bool {
        self.seeds.is_none() || is_book(&self.path)
    }

    /// The piece exactly as it is drawn and stored in the output.
    pub fn settle(&self, piece: Piece) -> Result<Piece> {
        self.settings
            .apply(Piece { exports: Default::default(), ..piece.simplified() }, self.format)
    }
}
