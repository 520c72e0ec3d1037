//! The piece as a document: the file that it is saved in, whether it has changed since, and what it lacks.

mod autosave;
mod collect;
mod rewrite;
mod save;

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Instant, SystemTime};

use super::follow::Followed;
use crate::error::{Error, Result};
use crate::export;
use crate::import::decode_text;
use crate::paths::shown;
use crate::piece::{MissingFile, Piece};
use crate::playback::{Revision, Session};

pub(crate) use autosave::LostWork;
use autosave::{Autosave, Home};
pub(super) use save::Typed;
#[cfg(test)]
pub(super) use save::text_for;

/// How many documents, and how many copies of earlier pieces, are offered as recent.
const RECENT: [usize; 2] = [8, 4];

#[derive(Clone)]
pub(crate) enum FileCommand {
    New,
    Open(PathBuf),
    /// A copy that a window kept of its piece. It opens with no name.
    OpenCopy(PathBuf),
    /// Opens the document's own file again.
    Revert,
    /// It leaves a file that another program has changed as it is.
    Save,
    SaveAs(PathBuf),
    /// Makes a new folder.
    Collect(PathBuf),
    /// Takes back the work that is offered, or declines it.
    Recover(bool),
    /// The window is closing, and the artist has chosen to leave whatever is unsaved.
    Abandon,
}

/// What the window shows of the document.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct DocumentStatus {
    /// It is another for each piece that is opened.
    pub number: usize,
    pub path: Option<PathBuf>,
    pub is_unsaved: bool,
    /// Whether the last save was refused, because another program has changed the file.
    pub has_conflict: bool,
    pub missing: Vec<MissingFile>,
    pub recent: Vec<PathBuf>,
    /// Copies of earlier pieces, each with its time and a few words on what it is.
    pub copies: Vec<(PathBuf, SystemTime, String)>,
    pub lost: Option<LostWork>,
}

#[derive(Default)]
struct Document {
    home: Option<Home>,
    /// The piece as it was opened or saved. Work that was recovered has none.
    saved: Option<Piece>,
    followed: Option<Followed>,
}

pub(super) struct Documents {
    /// Undo can go back to an earlier one, so each is kept, by the session's number for it.
    all: BTreeMap<usize, Document>,
    autosave: Autosave,
    lost: Vec<LostWork>,
    pub status: Arc<DocumentStatus>,
    /// What the status was worked out for.
    revision: Option<Revision>,
}

/// The file that a source is saved in again, if it is a piece file and not an export.
fn home_of(path: &Path) -> Option<Home> {
    let is_piece_file = path.is_file()
        && path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("toml"));
    let bytes = std::fs::read(is_piece_file.then_some(path)?).ok()?;
    Some(Home { path: std::path::absolute(path).ok()?, checksum: crc32fast::hash(&bytes) })
}

/// The sketches and the seed that a copy names. It is as we wrote it, and may be long, so only its start is read.
fn caption(copy: &Path) -> String {
    let lines = std::fs::File::open(copy)
        .into_iter()
        .flat_map(|file| BufReader::new(file).lines().map_while(Result::ok));
    let lines: Vec<_> = lines.take(200).collect();
    let values = |key: &str| {
        lines
            .iter()
            .filter_map(|line| Some(line.strip_prefix(key)?.trim_matches('"')))
            .collect::<Vec<_>>()
    };
    format!(
        "{}, seed {}",
        values("sketch = ").join(" and "),
        values("seed = ").first().unwrap_or(&"0")
    )
}

impl Documents {
    /// `followed` is the file that the session's piece came from, and `copy` is where its copy is kept.
    pub fn new(session: &Session, followed: Option<Followed>, copy: Option<PathBuf>) -> Self {
        let autosave = Autosave::new(copy);
        let mut documents = Self {
            all: BTreeMap::new(),
            lost: autosave.lost_work(),
            autosave,
            status: Arc::default(),
            revision: None,
        };
        documents.adopt(session, followed);
        documents
    }

    fn current(&mut self) -> &mut Document {
        self.all.entry(self.status.number).or_default()
    }

    fn status_mut(&mut self) -> &mut DocumentStatus {
        Arc::make_mut(&mut self.status)
    }

    /// Makes a document of the piece that the session has just opened.
    pub fn adopt(&mut self, session: &Session, followed: Option<Followed>) {
        let home = followed.as_ref().and_then(|followed| home_of(followed.path()));
        self.status_mut().number = session.document_number();
        *self.current() = Document { home, saved: Some(session.document()), followed };
        self.refresh(session);
    }

    /// Makes a document of work that was recovered, which the session has just opened.
    pub fn adopt_lost(&mut self, session: &Session, lost: &LostWork) {
        self.adopt(session, None);
        *self.current() = Document { home: lost.home.clone(), saved: None, followed: None };
        self.refresh(session);
    }

    pub fn take_lost(&mut self) -> Option<LostWork> {
        let lost = (!self.lost.is_empty()).then(|| self.lost.remove(0));
        self.status_mut().lost = self.lost.first().cloned();
        lost
    }

    /// Keeps the status up with the piece, and returns whether the piece has changed.
    pub fn update(&mut self, session: &mut Session) -> bool {
        if self.status.number != session.document_number() {
            self.status_mut().number = session.document_number();
            self.current()
                .saved
                .clone()
                .into_iter()
                .for_each(|saved| session.take_as_opened(saved));
        }
        let has_changed = self.revision != Some(session.revision());
        if has_changed {
            self.compare(session);
        }
        has_changed
    }

    fn compare(&mut self, session: &Session) {
        self.revision = Some(session.revision());
        let Document { home, saved, .. } = self.current();
        let is_saved = session.pending().is_none()
            && saved.as_ref().is_some_and(|saved| saved.says_the_same(session.piece()));
        let path = home.as_ref().map(|home| home.path.clone());
        // A file goes missing only as a piece is loaded, so a long performance is not searched at every step.
        let missing = if self.status.missing.is_empty() && session.piece().events.len() > 1000 {
            session.plan()
        } else {
            session.piece()
        }
        .missing_files();
        let new = DocumentStatus { path, is_unsaved: !is_saved, missing, ..(*self.status).clone() };
        if new != *self.status {
            self.status = new.into();
        }
    }

    /// Works out all of the status, and puts the document first among the recent ones.
    fn refresh(&mut self, session: &Session) {
        self.status_mut().missing = session.piece().missing_files();
        self.compare(session);
        let list = self.autosave.list_of_documents();
        let listed =
            list.as_ref().and_then(|list| std::fs::read_to_string(list).ok()).unwrap_or_default();
        let others = listed
            .lines()
            .map(PathBuf::from)
            .filter(|other| Some(other) != self.status.path.as_ref() && other.is_file());
        let recent: Vec<_> =
            self.status.path.clone().into_iter().chain(others).take(RECENT[0]).collect();
        if let Some(list) = list.filter(|_| self.status.path.is_some()) {
            // Nothing is lost if this fails.
            let text: String = recent.iter().map(|path| format!("{}\n", path.display())).collect();
            _ = std::fs::create_dir_all(list.with_file_name(""))
                .map(|()| export::write_text(&text, &list));
        }
        let dated = |copy: PathBuf| {
            copy.metadata().ok()?.modified().ok().map(|time| (copy.clone(), time, caption(&copy)))
        };
        let copies =
            self.autosave.earlier().into_iter().filter_map(dated).take(RECENT[1]).collect();
        self.status = DocumentStatus {
            recent,
            copies,
            lost: self.lost.first().cloned(),
            has_conflict: false,
            ..(*self.status).clone()
        }
        .into();
    }

    /// Takes a change that was not the artist's, such as new code, as no unsaved work.
    pub fn absorb(&mut self, session: &Session) {
        if !self.status.is_unsaved {
            self.current().saved = Some(session.document());
        }
        self.compare(session);
    }

    /// Takes in the document's file if it has been saved by another program, and returns what to say.
    pub fn follow(
        &mut self,
        session: &mut Session,
        now: Instant,
        has_error: bool,
    ) -> Result<Option<String>> {
        let was_unsaved = self.status.is_unsaved;
        let Some(followed) = &mut self.current().followed else { return Ok(None) };
        let Some(new) = followed.poll(now, session.catalog()) else { return Ok(None) };
        let (name, home, new) =
            (followed.path().display().to_string(), home_of(followed.path()), new?);
        if was_unsaved && !new.merges_with(session.piece(), session.opened()) {
            return Err(Error::failure(format!(
                "another program has changed {name}; the window keeps your work, and File > Revert takes the file's"
            )));
        }
        let has_changed = session.reload(new)?;
        let saved = if was_unsaved { session.opened().clone() } else { session.document() };
        let document = self.current();
        (document.home, document.saved) = (home, Some(saved));
        self.compare(session);
        // A file that is mended may be just as it was before it broke.
        Ok((has_changed || has_error).then(|| format!("reloaded {name}")))
    }

    /// The bytes that the document's file has now.
    fn on_disk(&mut self) -> Option<(Home, Vec<u8>)> {
        let home = self.current().home.clone()?;
        std::fs::read(&home.path).ok().map(|bytes| (home, bytes))
    }

    /// Saves a piece as this document, in its own file or in another. It returns what to say.
    pub fn save(
        &mut self,
        session: &mut Session,
        piece: Piece,
        other: Option<&Path>,
    ) -> Result<String> {
        let own = self.current().home.as_ref().map(|home| home.path.clone());
        let path = other
            .map(Path::to_owned)
            .or(own)
            .ok_or_else(|| Error::usage("the piece has no file yet; choose File > Save as"))?;
        let on_disk = self.on_disk();
        let has_conflict = other.is_none()
            && on_disk
                .as_ref()
                .is_some_and(|(home, bytes)| home.checksum != crc32fast::hash(bytes));
        self.status_mut().has_conflict = has_conflict;
        if has_conflict {
            return Err(Error::failure(format!(
                "another program has changed {}, so it was not saved",
                shown(&path)
            )));
        }
        let typed = on_disk
            .as_ref()
            .map(|(home, bytes)| Typed { text: decode_text(bytes).0.into(), path: &home.path });
        let text = save::save(&piece, &path, typed.as_ref(), session.catalog())
            .map_err(|error| error.and("your work is still in the window"))?;
        let path = std::path::absolute(&path).unwrap_or(path);
        session.take_as_opened(piece.clone());
        *self.current() = Document {
            home: Some(Home { path: path.clone(), checksum: crc32fast::hash(text.as_bytes()) }),
            saved: Some(piece),
            followed: Some(Followed::file(shown(&path).into())),
        };
        self.refresh(session);
        Ok(format!("saved {}", shown(&path)))
    }

    /// Returns what to say.
    pub fn collect(&mut self, session: &Session, folder: &Path) -> Result<String> {
        let on_disk = self.on_disk();
        let typed = on_disk
            .as_ref()
            .map(|(home, bytes)| Typed { text: decode_text(bytes).0.into(), path: &home.path });
        let file =
            collect::collect(&session.document(), folder, typed.as_ref(), session.catalog())?;
        Ok(format!("collected {} with all its files", shown(&file)))
    }

    pub fn write_copy(&mut self, session: &Session) -> Result<()> {
        let home = self.current().home.clone();
        self.autosave.write(&session.document(), home.as_ref(), self.status.is_unsaved)
    }

    /// Leaves the copy among the recent pieces, and starts another.
    pub fn start_next_copy(&mut self) {
        self.autosave.start_next();
    }

    /// The window has ended in good order. A named document's unsaved work is offered again, unless it was abandoned.
    pub fn close(&mut self, is_abandoned: bool) {
        if is_abandoned || self.status.path.is_none() {
            self.autosave.withdraw_note();
        }
    }
}
