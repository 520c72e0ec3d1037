//! Names for new files under `out/`, and the code that is kept beside them.

use std::path::{Component, Path, PathBuf};

use tempfile::TempPath;

use crate::error::{Error, Result};
use crate::sketch::{CodeName, Piece, Sources};

/// A name that no file has, whatever its extension. A hidden file holds it until this is dropped,
/// so that neither a slow save nor another window can take the same one.
pub(super) struct Claim {
    pub stem: PathBuf,
    _marker: TempPath,
}

impl Claim {
    pub fn new(folder: &Path, sketch: &str) -> Result<Self> {
        let failed = |cause| Error::writing(folder, cause);
        std::fs::create_dir_all(folder).map_err(failed)?;
        let prefix = format!("{}-", sketch.replace(|c: char| !c.is_alphanumeric(), "-"));
        let number = |name: &str| {
            name.trim_start_matches('.')
                .strip_prefix(&prefix)?
                .split(['.', '-'])
                .next()?
                .parse::<u32>()
                .ok()
        };
        loop {
            let taken = folder
                .read_dir()
                .map_err(failed)?
                .flatten()
                .filter_map(|entry| number(entry.file_name().to_str()?));
            let name = format!("{prefix}{:04}", taken.max().map_or(1, |last| u64::from(last) + 1));
            match tempfile::Builder::new()
                .prefix(&format!(".{name}"))
                .rand_bytes(0)
                .tempfile_in(folder)
            {
                Ok(marker) => {
                    return Ok(Self { stem: folder.join(name), _marker: marker.into_temp_path() });
                }
                Err(cause) if cause.kind() == std::io::ErrorKind::AlreadyExists => {}
                Err(cause) => return Err(failed(cause)),
            }
        }
    }

    /// Copies the code that draws a piece, as it was when it was built, and returns the piece that
    /// names the copy. One file becomes `NAME.rs`; several keep their layout under `NAME.code/`.
    pub fn keep_code(&self, piece: &Piece) -> Result<Piece> {
        let Some(sources) = piece.sketch.origin.sources() else { return Ok(piece.clone()) };
        let Sources { name, files } = &**sources;
        let stem =
            std::path::absolute(&self.stem).map_err(|cause| Error::writing(&self.stem, cause))?;
        let holds_all = |folder: &&Path| files.keys().all(|file| file.starts_with(folder));
        let root = name.path.ancestors().find(holds_all).unwrap_or(Path::new(""));
        let copy = stem.with_extension(if files.contains_key(root) { "rs" } else { "code" });
        let place = |path: &Path| {
            let parts = path.strip_prefix(root).unwrap_or(path).components();
            let inside = parts.filter(|part| matches!(part, Component::Normal(_)));
            copy.components().chain(inside).collect::<PathBuf>()
        };
        for (path, contents) in files.iter().map(|(path, contents)| (place(path), contents)) {
            path.parent()
                .map_or(Ok(()), std::fs::create_dir_all)
                .and_then(|()| std::fs::write(&path, contents))
                .map_err(|cause| Error::writing(&path, cause))?;
        }
        let code = CodeName { path: place(&name.path), checksum: name.checksum };
        Ok(Piece { code: Some(code), ..piece.clone() })
    }
}
