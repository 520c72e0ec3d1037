//! Pieces that a program carries, and opens by name.

use std::path::Path;

use super::Piece;
use crate::error::{Error, Result};
use crate::sketch::{Catalog, Preset};

impl Preset {
    pub fn piece(self, catalog: &Catalog) -> Result<Piece> {
        let piece = Piece::parse(self.text, Path::new(self.name), catalog.home_of(self));
        piece.map_err(|error| Error::failure(format!("a preset is wrong: {error}")))
    }
}
