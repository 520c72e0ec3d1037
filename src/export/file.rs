//! Files that appear whole or not at all: each is written under a hidden name and then renamed.

use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::error::{Error, Result};
use crate::sketch::{Piece, limits};

pub(super) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn create(path: &Path, builder: &mut tempfile::Builder) -> Result<NamedTempFile> {
    let folder = folder_of(path);
    if !folder.is_dir() {
        return Err(Error::writing(path, format!("there is no folder {}", folder.display())));
    }
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    builder.tempfile_in(folder).map_err(|cause| Error::writing(path, cause.kind()))
}

/// A hidden file beside `path`, which removes itself unless it is kept.
pub(super) fn draft(path: &Path) -> Result<NamedTempFile> {
    create(path, tempfile::Builder::new().prefix(".flowfield-").suffix(".part"))
}

/// A draft whose name follows from `path`, so that it replaces the one a killed render left.
pub(super) fn own_draft(path: &Path) -> Result<NamedTempFile> {
    let name = format!(".{}.part", path.file_name().unwrap_or_default().display());
    // Usually there is none to remove, and any real trouble shows when the new one is made.
    let _ = std::fs::remove_file(path.with_file_name(&name));
    create(path, tempfile::Builder::new().prefix(&name).rand_bytes(0))
}

pub(super) fn fill<T>(
    draft: &NamedTempFile,
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> Result<T>,
) -> Result<T> {
    let mut out = BufWriter::with_capacity(1 << 16, draft.as_file());
    let result = write(&mut out)?;
    out.flush().map_err(|cause| Error::writing(path, cause))?;
    Ok(result)
}

pub(super) fn keep(draft: NamedTempFile, path: &Path) -> Result<()> {
    draft.persist(path).map(drop).map_err(|cause| Error::writing(path, cause.error))
}

/// Keeps what an interrupted export got done, under a name that no other file has, and adds
/// that name to the error.
pub(super) fn keep_partial(draft: NamedTempFile, path: &Path, frames: u32, why: &Error) -> Error {
    let name = |count: u32| {
        let (stem, extension) =
            (path.file_stem().unwrap_or_default(), path.extension().unwrap_or_default());
        let count = if count > 1 { format!("-{count}") } else { String::new() };
        path.with_file_name(format!("{}-partial{count}.{}", stem.display(), extension.display()))
    };
    let partial: PathBuf = (1..).map(name).find(|name| !name.exists()).unwrap_or_default();
    match keep(draft, &partial) {
        Ok(()) => Error::interrupted(format!(
            "{why}; the first {frames} frames are in {}",
            partial.display()
        )),
        Err(error) => error,
    }
}

pub(super) fn write_whole(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> Result<()>,
) -> Result<()> {
    let draft = draft(path)?;
    fill(&draft, path, write)?;
    keep(draft, path)
}

/// Fails if a piece's text could not be read back.
pub(super) fn check_length(text: &str, path: &Path) -> Result<()> {
    if text.len() > limits::PIECE_BYTES { Err(Piece::too_long(path)) } else { Ok(()) }
}

/// Saves a piece as TOML.
pub(crate) fn write_piece(piece: &Piece, path: &Path) -> Result<()> {
    let text = piece.to_toml(folder_of(path));
    check_length(&text, path)?;
    write_whole(path, |out| {
        out.write_all(text.as_bytes()).map_err(|cause| Error::writing(path, cause))
    })
}
