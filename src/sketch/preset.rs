//! Pieces that a program carries, and opens by name.

use std::path::Path;

use super::{Catalog, Piece};
use crate::error::{Error, Result};

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Preset {
    pub name: &'static str,
    /// That of a piece file.
    pub text: &'static str,
}

impl Preset {
    /// The comment on its first line.
    pub fn description(self) -> &'static str {
        let first = self.text.trim_start_matches('\u{feff}').trim_start().lines().next();
        first.and_then(|line| line.strip_prefix('#')).unwrap_or_default().trim()
    }

    pub fn piece(self, catalog: &Catalog) -> Result<Piece> {
        let piece = Piece::parse(self.text, Path::new(self.name), catalog);
        piece.map_err(|error| Error::failure(format!("a preset is wrong: {error}")))
    }
}

impl Catalog {
    pub fn preset(&self, name: &str) -> Option<Preset> {
        self.presets.iter().copied().find(|preset| preset.name.eq_ignore_ascii_case(name.trim()))
    }
}
