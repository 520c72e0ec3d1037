//! The files that the engine writes: pictures, pieces, exports, recordings and the latest piece. Slow ones
//! are finished in the background.

use std::path::PathBuf;
use std::sync::{Arc, Weak};
use std::thread::JoinHandle;

use super::exporter::{Exporter, Exporting};
use super::outbox::ReservedName;
use super::recorder::Recorder;
use crate::error::{Error, Result, describe_panic};
use crate::export::{self, Export};
use crate::piece::{Output, Piece};
use crate::playback::{Picture, Renderer};

pub(super) struct Files {
    out: PathBuf,
    latest: Option<PathBuf>,
    pub recorder: Option<Recorder>,
    /// The running export, if there is one.
    exporter: Weak<Exporter>,
    /// Each job ends with a message for the user.
    jobs: Vec<JoinHandle<Result<String>>>,
}

impl Files {
    pub fn new(out: PathBuf, latest: Option<PathBuf>) -> Self {
        Self { out, latest, recorder: None, exporter: Weak::new(), jobs: Vec::new() }
    }

    /// Saves a piece, and says where.
    pub fn save_piece(&self, piece: &Piece) -> Result<String> {
        let reserved = ReservedName::new(&self.out, piece.sketch().name)?;
        let path = reserved.stem.with_extension("toml");
        export::write_piece(&reserved.keep_code(piece)?, &path)?;
        Ok(format!("saved {}", path.display()))
    }

    /// Starts to save the picture that `draw` makes of a still.
    pub fn save_picture(
        &mut self,
        still: Piece,
        draw: impl FnOnce(&Piece) -> Result<Picture> + Send + 'static,
    ) -> Result<()> {
        let reserved = ReservedName::new(&self.out, still.sketch().name)?;
        self.jobs.push(std::thread::spawn(move || {
            let Picture { size, pixels, .. } = draw(&still)?;
            let still = reserved.keep_code(&still)?;
            let still = Piece { output: Output { size: Some(size), ..Output::default() }, ..still };
            let (path, _reserved) = (reserved.stem.with_extension("png"), reserved);
            export::write_still(&still, &pixels, &path)?;
            Ok(format!("saved {}", path.display()))
        }));
        Ok(())
    }

    pub fn start_export(
        &mut self,
        piece: Piece,
        export: &Export,
        renderer: Box<dyn Renderer>,
    ) -> Result<()> {
        if self.exporting().is_some() {
            return Err(Error::usage("an export is running; wait for it, or cancel it"));
        }
        let reserved = ReservedName::new(&self.out, piece.sketch().name)?;
        let exporter = Arc::new(Exporter::new(reserved, piece, export)?);
        self.exporter = Arc::downgrade(&exporter);
        self.jobs.push(std::thread::spawn(move || exporter.run(renderer)));
        Ok(())
    }

    pub fn exporting(&self) -> Option<Exporting> {
        Some(self.exporter.upgrade()?.state().clone())
    }

    pub fn cancel_export(&self) {
        self.exporter.upgrade().inspect(|exporter| exporter.state().is_cancelled = true);
    }

    /// Starts a recording whose first frame is `step`, and says where it goes.
    pub fn start_recording(
        &mut self,
        piece: &Piece,
        step: u32,
        size: [u32; 2],
        as_video: bool,
    ) -> Result<String> {
        let reserved = ReservedName::new(&self.out, piece.sketch().name)?;
        let (recorder, note) = Recorder::start(reserved, piece, step, size, as_video)?;
        let note = note.map_or(String::new(), |note| format!(" ({note})"));
        Ok(format!("recording to {}{note}", self.recorder.insert(recorder).place))
    }

    /// Ends any recording, of which `piece` is the take.
    pub fn end_recording(&mut self, piece: &Piece) {
        if let Some(recorder) = self.recorder.take() {
            let piece = piece.clone();
            self.jobs.push(std::thread::spawn(move || recorder.finish(&piece)));
        }
    }

    /// Writes the take so far, and the latest piece, against a crash.
    pub fn keep_safe(&mut self, take: &Piece, latest: &Piece) -> Result<()> {
        if let Some(recorder) = &self.recorder {
            recorder.save_take(take)?;
        }
        // If it fails once it is not tried again, or the message would never leave the screen.
        let Some(path) = self.latest.take() else { return Ok(()) };
        let made = path.parent().map_or(Ok(()), std::fs::create_dir_all);
        made.map_err(|cause| Error::writing(&path, cause))?;
        export::write_piece(latest, &path)?;
        self.latest = Some(path);
        Ok(())
    }

    /// Leaves the latest piece as it was written, and gives the next one a file of its own.
    pub fn start_next_piece(&mut self) {
        self.latest = self.latest.as_deref().map(super::recent::piece_after);
    }

    /// What came of the jobs that have ended; with `wait`, of them all.
    pub fn collect(&mut self, wait: bool) -> Vec<Result<String>> {
        let outcome = |job: JoinHandle<_>| {
            job.join().unwrap_or_else(|panic| Err(Error::failure(describe_panic(&*panic))))
        };
        self.jobs.extract_if(.., |job| wait || job.is_finished()).map(outcome).collect()
    }
}
