//! Files that a piece names and that are not there. The window opens such a piece, and asks for them.
#![cfg_attr(not(any(feature = "window", feature = "light")), allow(dead_code))]

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Piece;
use crate::error::{Error, Result};
use crate::import::{Checksum, place};
use crate::sketch::{Contents, FileKind, NamedFile, Value};

#[derive(Clone, PartialEq)]
pub(crate) struct MissingFile {
    pub path: PathBuf,
    /// None for the sound.
    pub kind: Option<FileKind>,
    /// Whether a file is in its place, but not the one that the piece was saved with.
    pub has_changed: bool,
}

fn is_there(path: &Path, checksum: Option<u32>) -> bool {
    Checksum::of(path).is_some_and(|own| checksum.is_none_or(|saved| own.accepts(saved)))
}

impl Piece {
    /// Marks the files that are gone or have changed, so that the piece draws without them and still names them.
    pub(crate) fn mark_missing(&mut self) {
        for value in self.all_values_mut() {
            if let Value::File(Some(file)) = value
                && file.contents.is_none()
                && !is_there(&file.path, file.checksum)
            {
                Arc::make_mut(file).contents = Some(Contents::Missing);
            }
        }
        if let Some(sound) = &mut self.sound {
            sound.is_missing = sound.path.is_some() && sound.file().is_err();
        }
    }

    /// Each file that is marked as missing, once.
    pub(crate) fn missing_files(&self) -> Vec<MissingFile> {
        let files = self
            .each_value()
            .filter_map(|(_, value)| value.file())
            .filter(|file| file.is_missing());
        let sound = self.sound.iter().filter(|sound| sound.is_missing);
        let sound = sound.filter_map(|sound| Some((sound.path.as_ref()?, None)));
        let mut all: Vec<MissingFile> = Vec::new();
        for (path, kind) in files.map(|file| (&file.path, Some(file.kind))).chain(sound) {
            if all.iter().all(|known| known.path != *path) {
                all.push(MissingFile { path: path.clone(), kind, has_changed: path.exists() });
            }
        }
        all
    }

    /// Fails if the picture lacks a file, since it would then not be the picture of this piece.
    pub(crate) fn check_whole(&self) -> Result<()> {
        let Some(lacking) = self.missing_files().into_iter().find(|file| file.kind.is_some())
        else {
            return Ok(());
        };
        let name = lacking.path.file_name().unwrap_or_default().display();
        Err(Error::failure(format!("the picture lacks {name}; choose File > Find missing files")))
    }

    /// The piece with no file in the place of each missing one, for a renderer that is given only its text.
    pub(crate) fn without_missing(mut self) -> Self {
        for value in
            self.all_values_mut().filter(|value| value.file().is_some_and(NamedFile::is_missing))
        {
            *value = Value::File(None);
        }
        self.sound.take_if(|sound| sound.is_missing && sound.steps.is_empty());
        self
    }

    /// Other missing files are taken from the new file's folder too, if they are there unchanged.
    pub(super) fn relink(&mut self, old: &Path, new: &Path) -> Result<()> {
        let new = place(new).map_err(|cause| Error::reading(new, cause))?;
        let found = |path: &Path, checksum| match path == old {
            true => Some((new.clone(), None)),
            false => Some((new.with_file_name(path.file_name()?), checksum))
                .filter(|beside| is_there(&beside.0, checksum)),
        };
        for value in self.all_values_mut() {
            if let Value::File(Some(file)) = value
                && file.is_missing()
                && let Some((path, checksum)) = found(&file.path, file.checksum)
            {
                *file = NamedFile { path, checksum, contents: None, ..**file }.into();
            }
        }
        let sound = self.sound.as_ref().filter(|sound| sound.is_missing);
        match sound.and_then(|sound| found(sound.path.as_ref()?, sound.checksum)) {
            Some((path, _)) => self.set_sound(path),
            None => Ok(()),
        }
    }
}
