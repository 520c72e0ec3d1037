//! Files that appear whole or not at all: each is written under a hidden name and then renamed.

use std::fs::File;
use std::io::{BufWriter, ErrorKind, Seek, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use tempfile::NamedTempFile;

use crate::error::{Error, Result};
use crate::limits;
use crate::piece::Piece;
use crate::render::{Progress, in_background};

/// What a temporary file's name ends with.
pub(super) const TEMP_SUFFIX: &str = ".part";
/// How often a rename that is not allowed is tried, a twentieth of a second apart. On Windows a
/// virus scanner or a preview holds a file open for a moment, and that forbids it.
const TRIES: u32 = 10;

/// Where an encoder writes.
pub(super) trait Sink: Write + Seek + Send {}

impl<T: Write + Seek + Send> Sink for T {}

pub(super) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Fails if nothing can be written there, which is best known before a long wait.
pub(crate) fn try_writing(path: &Path) -> Result<()> {
    temp_file(path).map(drop)
}

/// A hidden file beside `path`, which removes itself unless it is kept.
pub(super) fn temp_file(path: &Path) -> Result<NamedTempFile> {
    temp_file_named(path, ".flowfield-")
}

pub(super) fn temp_file_named(path: &Path, prefix: &str) -> Result<NamedTempFile> {
    let (folder, mut builder) = (folder_of(path), tempfile::Builder::new());
    if !folder.is_dir() {
        return Err(Error::writing(path, format!("there is no folder {}", folder.display())));
    }
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    let made = builder.prefix(prefix).suffix(TEMP_SUFFIX).tempfile_in(folder);
    made.map_err(|cause| Error::writing(path, cause.kind()))
}

/// A way to write to a temporary file for a thread that does not own it.
pub(super) fn handle(temp: &NamedTempFile, path: &Path) -> Result<File> {
    temp.as_file().try_clone().map_err(|cause| Error::writing(path, cause))
}

pub(super) fn fill(
    file: &File,
    path: &Path,
    write: impl FnOnce(&mut dyn Sink) -> Result<()>,
) -> Result<()> {
    let mut out = BufWriter::with_capacity(1 << 16, file);
    write(&mut out)?;
    out.flush().map_err(|cause| Error::writing(path, cause))
}

pub(super) fn rename(mut temp: NamedTempFile, path: &Path) -> Result<File, tempfile::PersistError> {
    for _ in 1..TRIES {
        match temp.persist(path) {
            Err(failed) if failed.error.kind() == ErrorKind::PermissionDenied => temp = failed.file,
            outcome => return outcome,
        }
        std::thread::sleep(Duration::from_millis(50));
    }
    temp.persist(path)
}

/// Puts a finished temporary file in place. If the older file cannot be replaced, as on Windows while a
/// player has it open, the work is kept beside it.
pub(super) fn keep(temp: NamedTempFile, path: &Path) -> Result<()> {
    let Err(failed) = rename(temp, path) else { return Ok(()) };
    let why = Error::writing(path, &failed.error);
    Err(match keep_beside(failed.file, path, "new") {
        Ok(other) => why.and(format!("the new file is {}", other.display())),
        Err(_) => why,
    })
}

/// Keeps a temporary file as `NAME-mark`, with a number if that is taken.
pub(super) fn keep_beside(mut temp: NamedTempFile, path: &Path, mark: &str) -> Result<PathBuf> {
    let [stem, extension] = [path.file_stem(), path.extension()].map(Option::unwrap_or_default);
    let mut count = 1;
    loop {
        let number = if count > 1 { format!("-{count}") } else { String::new() };
        let name = format!("{}-{mark}{number}.{}", stem.display(), extension.display());
        let other = path.with_file_name(name);
        match temp.persist_noclobber(&other) {
            Ok(_) => return Ok(other),
            Err(failed) if failed.error.kind() == ErrorKind::AlreadyExists => temp = failed.file,
            Err(failed) => return Err(Error::writing(&other, failed.error)),
        }
        count += 1;
    }
}

/// The start of a clip that was stopped, as a file that plays.
pub(super) struct Partial {
    pub temp: NamedTempFile,
    pub frames: u32,
}

/// Keeps what a stopped export got done, if anything, and adds where to the reason.
pub(super) fn keep_partial(partial: Result<Option<Partial>>, path: &Path, why: Error) -> Error {
    let keep = |Partial { temp, frames }| {
        let name = keep_beside(temp, path, "partial")?;
        Ok(format!("the first {frames} frames are in {}", name.display()))
    };
    match partial.and_then(|partial| partial.map(keep).transpose()) {
        Ok(Some(kept)) => why.and(kept),
        Ok(None) => why,
        Err(error) => why.and(format!("the frames that were done could not be kept: {error}")),
    }
}

pub(super) fn write_whole(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> Result<()>,
) -> Result<()> {
    let temp = temp_file(path)?;
    fill(temp.as_file(), path, |out| write(out))?;
    keep(temp, path)
}

/// Fills a temporary file for `path` on a worker, so that the progress can cancel long work at any time.
pub(super) fn fill_in_background(
    path: &Path,
    progress: &dyn Progress,
    write: impl FnOnce(&mut dyn Sink, &Path, &dyn Progress) -> Result<()> + Send + 'static,
) -> Result<NamedTempFile> {
    let temp = temp_file(path)?;
    let (file, name) = (handle(&temp, path)?, path.to_owned());
    in_background(progress, move |progress| fill(&file, &name, |out| write(out, &name, progress)))?;
    Ok(temp)
}

/// Fails if a piece's text could not be read back.
pub(super) fn check_length(text: &str, path: &Path) -> Result<()> {
    if text.len() > limits::PIECE_BYTES { Err(Piece::too_long(path)) } else { Ok(()) }
}

/// Saves a piece as TOML.
pub(crate) fn write_piece(piece: &Piece, path: &Path) -> Result<()> {
    let text = piece.to_file_toml(folder_of(path));
    check_length(&text, path).and_then(|()| write_text(&text, path))
}

/// Saves the text of a piece in the place of a file that the artist works in. The text is on the disk before it takes
/// that place, and the file keeps its permissions and any link to it.
#[cfg(not(target_family = "wasm"))]
pub(crate) fn write_document(text: &str, path: &Path) -> Result<()> {
    check_length(text, path)?;
    let (real, failed) =
        (dunce::canonicalize(path).unwrap_or(path.into()), |cause| Error::writing(path, cause));
    let temp = temp_file(&real)?;
    if let Ok(old) = real.metadata() {
        temp.as_file().set_permissions(old.permissions()).map_err(failed)?;
    }
    temp.as_file()
        .write_all(text.as_bytes())
        .and_then(|()| temp.as_file().sync_all())
        .map_err(failed)?;
    keep(temp, &real)
}

pub(crate) fn write_text(text: &str, path: &Path) -> Result<()> {
    write_bytes(text.as_bytes(), path)
}

pub(super) fn write_bytes(bytes: &[u8], path: &Path) -> Result<()> {
    write_whole(path, |out| out.write_all(bytes).map_err(|cause| Error::writing(path, cause)))
}
