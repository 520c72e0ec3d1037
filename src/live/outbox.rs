//! Names for new files under `out/`, and the code that is kept beside them.

use std::fs::DirEntry;
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use crate::error::{Error, Result};
use crate::export::{copy_code, file_stem};
use crate::piece::Piece;

/// A name that no file has, whatever its extension. A hidden file holds it until this is dropped,
/// so that neither a slow save nor another window can take the same one.
pub(super) struct ReservedName {
    pub stem: PathBuf,
    _marker: TempPath,
}

impl ReservedName {
    pub fn new(folder: &Path, sketch: &str) -> Result<Self> {
        let failed = |cause| Error::writing(folder, cause);
        std::fs::create_dir_all(folder).map_err(failed)?;
        let prefix = format!("{}-", file_stem(sketch));
        let number = |entry: DirEntry| {
            let name = entry.file_name().into_string().ok()?;
            let rest = name.trim_start_matches('.').strip_prefix(&prefix)?;
            rest.split(['.', '-']).next()?.parse::<u32>().ok()
        };
        loop {
            let last = folder.read_dir().map_err(failed)?.flatten().filter_map(number).max();
            let name = format!("{prefix}{:04}", last.map_or(1, |last| u64::from(last) + 1));
            let hidden = format!(".{name}");
            match tempfile::Builder::new().prefix(&hidden).rand_bytes(0).tempfile_in(folder) {
                Ok(marker) => {
                    return Ok(Self { stem: folder.join(name), _marker: marker.into_temp_path() });
                }
                Err(cause) if cause.kind() == std::io::ErrorKind::AlreadyExists => {}
                Err(cause) => return Err(failed(cause)),
            }
        }
    }

    /// The piece with a copy of its code under this name.
    pub fn keep_code(&self, piece: &Piece) -> Result<Piece> {
        let Some(sources) = piece.sketch().origin.sources() else { return Ok(piece.clone()) };
        Ok(Piece { code: Some(copy_code(sources, &self.stem)?), ..piece.clone() })
    }
}
