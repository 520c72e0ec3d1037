//! The exports that were asked for. They run one at a time, each with the piece as it was when it was asked for.

use std::path::{Path, PathBuf};

use super::exporter::{Exporter, Exporting};
use super::wording::for_window;
use crate::error::{Error, Result};
use crate::export::{self, Form, Job};
use crate::piece::{ExportKind, Piece};
use crate::playback::Renderer;

/// How many that have ended stay in the list.
const KEPT: usize = 3;
const MAX_NOTES_IN_LIST: usize = 100;
const MAX_NOTES_IN_MESSAGE: usize = 4;

/// An export as the window lists it.
#[derive(Clone, PartialEq)]
pub(crate) struct QueuedExport {
    /// What it is cancelled by.
    pub number: u64,
    pub path: PathBuf,
    pub state: ExportState,
}

#[derive(Clone, PartialEq)]
pub(crate) enum ExportState {
    Waiting,
    Running(Exporting),
    /// With its size, and then any remarks.
    Done(String),
    Stopped(String),
}

impl QueuedExport {
    pub fn has_ended(&self) -> bool {
        matches!(self.state, ExportState::Done(_) | ExportState::Stopped(_))
    }
}

struct Waiting {
    number: u64,
    piece: Piece,
    job: Job,
    renderer: Box<dyn Renderer>,
}

#[derive(Default)]
pub(super) struct ExportQueue {
    ended: Vec<QueuedExport>,
    running: Option<(u64, PathBuf, Exporter)>,
    waiting: Vec<Waiting>,
    count: u64,
}

impl ExportQueue {
    pub fn add(&mut self, mut piece: Piece, job: Job, renderer: Box<dyn Renderer>) -> Result<()> {
        piece.check_whole()?;
        let form = Form { piece: &piece, kind: job.kind };
        form.export(&job.path)?.settle(piece.clone())?;
        if self.list().iter().any(|other| !other.has_ended() && other.path == job.path) {
            return Err(Error::writing(
                &job.path,
                "another export is going there; choose another name",
            ));
        }
        export::try_writing(&job.path)?;
        let folder = match piece.sketch.origin.code() {
            // A page's folder may be about to be published.
            Some(code) if job.kind == ExportKind::Page => code.path.with_file_name(""),
            _ if form.is_series() => job.path.clone(),
            _ => job.path.with_file_name(""),
        };
        export::keep_code(&mut piece, &folder)?;
        self.count += 1;
        self.waiting.push(Waiting { number: self.count, piece, job, renderer });
        Ok(())
    }

    pub fn list(&self) -> Vec<QueuedExport> {
        let listed =
            |number: u64, path: &PathBuf, state| QueuedExport { number, path: path.clone(), state };
        let running = self.running.iter().map(|(number, path, exporter)| {
            listed(*number, path, ExportState::Running(exporter.state()))
        });
        let waiting = self
            .waiting
            .iter()
            .map(|next| listed(next.number, &next.job.path, ExportState::Waiting));
        self.ended.iter().cloned().chain(running).chain(waiting).collect()
    }

    /// Stops an export, or takes it off the list.
    pub fn cancel(&mut self, number: u64) {
        self.ended.retain(|ended| ended.number != number);
        self.waiting.retain(|next| next.number != number);
        self.running
            .iter()
            .filter(|running| running.0 == number)
            .for_each(|running| running.2.cancel());
    }

    /// Starts the next export if it can. If one has just ended, it returns what to say of that.
    pub fn update(&mut self) -> Option<Result<String>> {
        let said =
            self.running.take_if(|running| running.2.has_ended()).map(|running| self.end(running));
        if self.running.is_none() && !self.waiting.is_empty() {
            let Waiting { number, piece, job, renderer } = self.waiting.remove(0);
            self.running = Some((number, job.path.clone(), Exporter::start(piece, job, renderer)));
        }
        said
    }

    /// Cancels them all, and waits for the running one to tidy up.
    pub fn stop(&mut self) -> Option<Result<String>> {
        self.waiting.clear();
        let running = self.running.take()?;
        running.2.cancel();
        Some(self.end(running))
    }

    fn end(&mut self, (number, path, exporter): (u64, PathBuf, Exporter)) -> Result<String> {
        let (outcome, Exporting { is_cancelled, .. }, mut notes) = exporter.finish();
        if path.is_dir() {
            // The files of a series are done in any order.
            notes.sort();
        }
        notes.dedup();
        let state = match &outcome {
            Ok(()) => {
                ExportState::Done(for_window(&with_notes(extent(&path), &notes, MAX_NOTES_IN_LIST)))
            }
            Err(why) => ExportState::Stopped(for_window(&why.to_string())),
        };
        let said = match outcome {
            Ok(()) => Ok(format!("exported {}", crate::paths::shown(&path))),
            // It says where any frames that were done are.
            Err(why) if is_cancelled => Ok(why.to_string()),
            Err(why) => Err(why),
        };
        self.ended.push(QueuedExport { number, path, state });
        self.ended.drain(..self.ended.len().saturating_sub(KEPT));
        said.map(|said| with_notes(said, &notes, MAX_NOTES_IN_MESSAGE))
    }
}

/// A line, and under it the first notes and a count of the others.
fn with_notes(line: String, notes: &[String], most: usize) -> String {
    let rest = (notes.len() > most).then(|| format!("and {} more notes", notes.len() - most));
    let lines = std::iter::once(line).chain(notes.iter().take(most).cloned()).chain(rest);
    lines.collect::<Vec<_>>().join("\n")
}

/// How large a file is, or what a folder holds.
fn extent(path: &Path) -> String {
    match path.read_dir().map(Iterator::count) {
        Ok(count) if path.join(export::TRAITS).exists() => {
            format!("{count} files with {}", export::TRAITS)
        }
        Ok(count) => format!("{count} files"),
        Err(_) => {
            indicatif::DecimalBytes(path.metadata().map_or(0, |found| found.len())).to_string()
        }
    }
}
