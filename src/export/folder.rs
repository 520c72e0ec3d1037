//! A folder of numbered PNG frames. A frame's bytes never depend on the range it was rendered in,
//! so many processes can fill one folder, also when their ranges overlap.

use std::collections::HashMap;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use tempfile::NamedTempFile;

use super::frame_files::{TAKE, frame_file, temp_files_in};
use super::inventory::Inventory;
use super::lock::FolderLock;
use super::replace::{Existing, protect_inputs};
use super::{file, png};
use crate::error::{Error, Result};
use crate::piece::Piece;
use crate::render::{FrameQueue, FrameRenderer, Page, Progress, Rows, in_background};

pub(crate) struct Folder {
    path: PathBuf,
    page: Page,
    /// The piece without a moment, a range or events.
    piece: Piece,
    /// If the frames name a take: the line that they end with.
    take_line: Option<String>,
    job: Arc<Mutex<Job>>,
}

/// What one render has under way in the folder.
#[derive(Default)]
struct Job {
    /// The job's temporary files, by frame. They are here so that they can be removed during a write.
    temps: HashMap<u32, NamedTempFile>,
    /// The temporary files that were there before the job. They are of no use once their frames exist.
    leftovers: HashMap<u32, Vec<PathBuf>>,
    /// The whole piece, for as long as no frame of it holds the folder.
    unclaimed: Option<Piece>,
    is_over: bool,
}

fn lock(job: &Mutex<Job>) -> MutexGuard<'_, Job> {
    job.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Job {
    fn sweep(&mut self, frame: u32) {
        // Another job may have been quicker.
        let leftovers = self.leftovers.remove(&frame).unwrap_or_default();
        leftovers.iter().for_each(|temp| _ = std::fs::remove_file(temp));
    }
}

impl Folder {
    /// A folder for a take that is still being performed.
    pub fn live(piece: &Piece, path: &Path) -> Result<Self> {
        Ok(Self { take_line: Some(String::new()), ..Self::new(piece, path, Arc::default())? })
    }

    /// Makes the folder if it is missing.
    fn new(piece: &Piece, path: &Path, job: Arc<Mutex<Job>>) -> Result<Self> {
        let page = Page::of(piece)?;
        std::fs::create_dir_all(path).map_err(|cause| Error::writing(path, cause))?;
        let piece = Piece { events: Vec::new(), ..piece.timeless() };
        Ok(Self { path: path.into(), page, piece, take_line: None, job })
    }

    /// A queue that encodes frames on every thread.
    pub fn into_queue(self) -> FrameQueue {
        let folder = Arc::new(self);
        let write = move |frame, pixels: &[u8]| {
            folder.write(frame, png::Effort::for_frame(&folder.page, pixels), |rows| rows(pixels))
        };
        FrameQueue::new(std::iter::repeat_n(write, rayon::current_num_threads()))
    }

    fn text(&self, frame: u32) -> String {
        let step = self.piece.rate().step_of(frame);
        match &self.take_line {
            Some(line) => self.piece.to_frame_toml(&self.path, TAKE, step) + line,
            None => Piece { step: Some(step), ..self.piece.clone() }.to_export_toml(&self.path),
        }
    }

    /// The job, unless it has been given up.
    fn job(&self) -> Result<MutexGuard<'_, Job>> {
        let job = lock(&self.job);
        if job.is_over { Err(Error::interrupted("interrupted")) } else { Ok(job) }
    }

    fn write(
        &self,
        frame: u32,
        effort: png::Effort,
        draw: impl FnOnce(Rows) -> Result<()>,
    ) -> Result<()> {
        let (path, mut job) = (frame_file(&self.path, frame), self.job()?);
        let temp = file::temp_file_named(&path, &format!(".{frame:05}.png."))?;
        let handle = file::handle(&temp, &path)?;
        job.temps.insert(frame, temp);
        drop(job);
        let written = file::fill(&handle, &path, |out| {
            png::encode(out, &path, &self.page, &self.text(frame), effort, draw)
        });
        drop(handle);
        let mut job = self.job()?;
        let temp = job.temps.remove(&frame).expect("it was put there above");
        written?;
        match &job.unclaimed {
            Some(piece) => self.claim(piece, || publish(temp, &path))?,
            None => publish(temp, &path)?,
        }
        job.unclaimed = None;
        job.sweep(frame);
        Ok(())
    }

    /// Puts the first frame in the folder, unless another piece has got there first. A lock makes
    /// looking and writing one act. From then on the frame keeps others out, so the lock can go.
    fn claim(&self, piece: &Piece, publish: impl FnOnce() -> Result<()>) -> Result<()> {
        let _turn = FolderLock::take(&self.path)?;
        let inventory = Inventory::of(piece, &self.path)?;
        inventory.refuse_foreign()?;
        self.save_take(piece, &inventory)?;
        publish()
    }

    fn save_take(&self, piece: &Piece, inventory: &Inventory) -> Result<()> {
        if !piece.needs_take() || inventory.has_take {
            return Ok(());
        }
        file::write_piece(&piece.timeless(), &self.path.join(TAKE))
    }
}

fn publish(temp: NamedTempFile, path: &Path) -> Result<()> {
    match file::rename(temp, path) {
        // A job that finished the same frame sooner took this temporary file for a leftover.
        Err(failed) if failed.error.kind() == ErrorKind::NotFound && path.exists() => Ok(()),
        outcome => outcome.map(drop).map_err(|failed| Error::writing(path, failed.error)),
    }
}

pub(super) fn render(
    piece: Piece,
    path: &Path,
    existing: Existing,
    progress: &dyn Progress,
) -> Result<()> {
    let job = Arc::<Mutex<Job>>::default();
    let (path, shared) = (path.to_owned(), job.clone());
    let outcome =
        in_background(progress, move |progress| fill(&piece, &path, existing, shared, progress));
    *lock(&job) = Job { is_over: true, ..Job::default() };
    outcome
}

fn fill(
    piece: &Piece,
    path: &Path,
    existing: Existing,
    job: Arc<Mutex<Job>>,
    progress: &dyn Progress,
) -> Result<()> {
    let mut renderer = FrameRenderer::new(piece, 0)?;
    if !renderer.is_banded() {
        renderer.check_memory(rayon::current_num_threads() + 1)?;
    }
    let mut folder = Folder::new(piece, path, job)?;
    let inventory = Inventory::of(piece, path)?;
    if !existing.force {
        inventory.refuse_foreign()?;
    }
    let frames = piece.frames();
    for input in piece.files() {
        let number = |real: PathBuf| real.file_stem()?.to_str()?.parse().ok();
        let frame = input.canonicalize().ok().and_then(number).filter(|at| frames.contains(at));
        let frame = if input.is_dir() { Some(frames.start) } else { frame };
        frame.map_or(Ok(()), |frame| protect_inputs([input], &frame_file(path, frame)))?;
    }
    folder.take_line.clone_from(&inventory.take_line);
    let mut job = folder.job()?;
    if existing.force || !inventory.own.is_empty() {
        folder.save_take(piece, &inventory)?;
    } else {
        job.unclaimed = Some(piece.clone());
    }
    job.leftovers = temp_files_in(path)?;
    inventory.own.iter().for_each(|&frame| job.sweep(frame));
    drop(job);
    let is_kept = |frame: &u32| existing.resume && inventory.own.contains(frame);
    let missing: Vec<u32> = frames.clone().filter(|frame| !is_kept(frame)).collect();
    if existing.resume {
        progress.note(&format!("{} of {} frames are missing", missing.len(), frames.len()));
    }
    if !renderer.is_banded() {
        return renderer.render_clip(missing.into_iter(), folder.into_queue(), progress);
    }
    missing.iter().zip(0..).try_for_each(|(&frame, done)| {
        progress.report("frames", done, missing.len() as u64)?;
        folder.write(frame, png::Effort::Some, |rows| {
            renderer.render_rows(piece.rate().step_of(frame), progress, rows)
        })
    })
}
