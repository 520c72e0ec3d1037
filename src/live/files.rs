//! The files that the engine writes: numbered pictures, pieces and recordings. Slow ones
//! are finished in the background.

use std::path::PathBuf;

use std::thread::JoinHandle;

use super::outbox::ReservedName;
use super::recorder::Recorder;
use crate::error::{Error, Result, describe_panic};
use crate::export;
use crate::piece::{Output, Piece};
use crate::playback::Picture;

pub(super) struct Files {
    out: PathBuf,
    pub recorder: Option<Recorder>,
    /// Each job ends with a message for the user.
    jobs: Vec<JoinHandle<Result<String>>>,
}

impl Files {
    pub fn new(out: PathBuf) -> Self {
        Self { out, recorder: None, jobs: Vec::new() }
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
        still.check_whole()?;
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

    /// Starts a recording whose first frame is `step`, and says where it goes.
    pub fn start_recording(
        &mut self,
        piece: &Piece,
        step: u32,
        size: [u32; 2],
        as_video: bool,
    ) -> Result<String> {
        piece.check_whole()?;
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

    /// Writes the take so far, against a crash.
    pub fn keep_take(&self, take: &Piece) -> Result<()> {
        self.recorder.as_ref().map_or(Ok(()), |recorder| recorder.save_take(take).map(drop))
    }

    /// What came of the jobs that have ended; with `wait`, of them all.
    pub fn collect(&mut self, wait: bool) -> Vec<Result<String>> {
        let outcome = |job: JoinHandle<_>| {
            job.join().unwrap_or_else(|panic| Err(Error::failure(describe_panic(&*panic))))
        };
        self.jobs.extract_if(.., |job| wait || job.is_finished()).map(outcome).collect()
    }
}
