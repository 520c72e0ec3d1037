//! The copy of the window's piece that is kept against a crash, and finding the copies that other windows left.
//!
//! While the piece has unsaved changes, a note lies beside its copy and is locked. A window that ends well takes
//! its note away. So a note that is not locked is of work that nobody chose to leave.

use std::fs::File;
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::export;
use crate::live::recent::{piece_after, pieces_beside};
use crate::piece::Piece;

const NOTE: &str = "unsaved";

/// The file that a document is saved in.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Home {
    pub path: PathBuf,
    /// Of its bytes when the window last read or wrote them.
    pub checksum: u32,
}

/// Work that a window left unsaved.
#[derive(Clone, PartialEq)]
pub(crate) struct LostWork {
    pub copy: PathBuf,
    pub home: Option<Home>,
}

impl LostWork {
    /// The copy stays among the recent pieces.
    pub fn forget(&self) {
        _ = std::fs::remove_file(self.copy.with_extension(NOTE));
    }
}

pub(super) struct Autosave {
    copy: Option<PathBuf>,
    note: Option<File>,
    has_failed: bool,
}

impl Autosave {
    pub fn new(copy: Option<PathBuf>) -> Self {
        Self { copy, note: None, has_failed: false }
    }

    /// The copies of earlier pieces, the latest first.
    pub fn earlier(&self) -> Vec<PathBuf> {
        let all = self.copy.as_deref().map(pieces_beside).unwrap_or_default();
        all.into_iter().filter(|other| Some(other) != self.copy.as_ref()).collect()
    }

    pub fn lost_work(&self) -> Vec<LostWork> {
        let lost = |copy: PathBuf| {
            let note = copy.with_extension(NOTE);
            File::open(&note).ok()?.try_lock().ok()?;
            Some(LostWork {
                home: serde_json::from_str(&std::fs::read_to_string(note).ok()?).unwrap_or(None),
                copy,
            })
        };
        self.earlier().into_iter().filter_map(lost).collect()
    }

    /// Only the first of a run of failures is an error, or the message would never leave the screen.
    pub fn write(&mut self, piece: &Piece, home: Option<&Home>, is_unsaved: bool) -> Result<()> {
        let Some(copy) = self.copy.clone() else { return Ok(()) };
        let made = copy
            .parent()
            .map_or(Ok(()), std::fs::create_dir_all)
            .map_err(|cause| Error::writing(&copy, cause));
        let written =
            made.and_then(|()| export::write_piece(piece, &copy)).and_then(|()| match is_unsaved {
                true => self
                    .write_note(&copy.with_extension(NOTE), home)
                    .map_err(|cause| Error::writing(&copy, cause)),
                false => {
                    self.withdraw_note();
                    Ok(())
                }
            });
        let had_failed = std::mem::replace(&mut self.has_failed, written.is_err());
        written.or_else(|error| {
            if had_failed {
                Ok(())
            } else {
                Err(error.and("until that is mended, a crash would lose unsaved work"))
            }
        })
    }

    fn write_note(&mut self, path: &Path, home: Option<&Home>) -> std::io::Result<()> {
        let note = match &mut self.note {
            Some(note) => note,
            none => {
                let note = none.insert(File::create(path)?);
                // Where there are no locks, the worst is that another window offers this piece too.
                _ = note.try_lock();
                note
            }
        };
        let text = serde_json::to_string(&home).unwrap_or_default();
        note.rewind()
            .and_then(|()| note.write_all(text.as_bytes()))
            .and_then(|()| note.set_len(text.len() as u64))
    }

    pub fn withdraw_note(&mut self) {
        if let Some(copy) = self.note.take().and(self.copy.as_ref()) {
            _ = std::fs::remove_file(copy.with_extension(NOTE));
        }
    }

    /// Leaves the copy as it was written, and gives the next piece a file of its own.
    pub fn start_next(&mut self) {
        self.withdraw_note();
        self.copy = self.copy.as_deref().map(piece_after);
    }

    /// The file that lists the documents that this program has opened or saved.
    pub fn list_of_documents(&self) -> Option<PathBuf> {
        Some(self.copy.as_ref()?.with_extension("").with_extension("documents"))
    }
}
