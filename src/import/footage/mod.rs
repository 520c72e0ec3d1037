//! Footage: a video, an animated GIF or a folder of frames in the place of an image.
//!
//! Opening footage lists the step at which each frame begins. The frames themselves are read as they
//! are asked for, through a [`Playhead`], and only a few are ever held.

mod color;
mod decoder;
mod files;
mod pool;
mod probe;

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

#[cfg(any(feature = "window", feature = "light"))]
pub(crate) use self::files::VIDEOS;
pub(crate) use self::files::{
    FrameTiming, PICTURES, frames_in, is_footage, is_frame, is_gif, is_video,
};
use self::pool::DecoderPool;
use self::probe::Video;
use crate::canvas::Image;
use crate::error::{Error, Result};
use crate::flow::STEPS_PER_SECOND;
use crate::limits;
use crate::units::Rate;

/// The rate of a folder whose piece gives none.
const FOLDER_RATE: Rate = Rate::whole(30);
/// Matroska rounds its times to milliseconds. A frame that is due this little before a step is on it.
const ROUNDING_STEPS: f64 = 0.031;

/// A clip, which starts again when it ends. Cloning it is cheap.
#[derive(Clone)]
pub(crate) struct Footage(Arc<Clip>);

struct Clip {
    path: PathBuf,
    frames: Frames,
    /// The step at which each frame begins. The first is 0.
    starts: Vec<u32>,
    /// In steps.
    length: f64,
    /// It belongs to the playheads, so a clip that is only kept for undo has no process running.
    decoders: Mutex<Weak<Mutex<DecoderPool>>>,
    /// The last frame that was read, for the next player of a paused piece.
    latest: Mutex<Option<(usize, Image)>>,
}

enum Frames {
    Video(Box<Video>),
    Files(Vec<PathBuf>),
}

impl std::fmt::Debug for Footage {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_tuple("Footage").field(&self.0.path).finish()
    }
}

impl Footage {
    /// There is none if the path is that of a single picture.
    pub fn open(path: &Path, timing: FrameTiming) -> Result<Option<Self>> {
        if cfg!(target_family = "wasm") || !is_footage(path, timing)? {
            return Ok(None);
        }
        let evenly = |count: usize, rate: Rate| -> Vec<f64> {
            (0..=count as u32).map(|frame| rate.step_of(frame)).collect()
        };
        let frames = match path.is_dir() {
            true => Frames::Files(frames_in(path)?),
            false => Frames::Video(Video::probe(path)?.into()),
        };
        // Where each frame begins, and where the last one ends.
        let mut times = match (&frames, timing) {
            (_, FrameTiming::Still) => evenly(1, Rate::FULL),
            (Frames::Files(files), FrameTiming::Own) => evenly(files.len(), FOLDER_RATE),
            (Frames::Files(files), FrameTiming::Rate(rate)) => evenly(files.len(), rate),
            (Frames::Video(video), FrameTiming::Rate(rate)) => evenly(video.times.len(), rate),
            (Frames::Video(video), FrameTiming::Own) => {
                video.seconds().map(|seconds| seconds * f64::from(STEPS_PER_SECOND)).collect()
            }
        };
        let end = times.pop().unwrap_or(0.0).max(1.0);
        if end > limits::STEPS.into() {
            return Err(Error::reading(path, "it is past the limit of 24 hours"));
        }
        // Rounding down puts both steps around a frame's time in that frame. So an export at the
        // clip's own rate, which mixes those two steps, never mixes two frames.
        let starts = times.iter().map(|time| (time + ROUNDING_STEPS) as u32).collect();
        let length =
            if (end - end.round()).abs() < 2.0 * ROUNDING_STEPS { end.round() } else { end };
        let (decoders, latest) = Default::default();
        Ok(Some(Self(Arc::new(Clip {
            path: path.into(),
            frames,
            starts,
            length,
            decoders,
            latest,
        }))))
    }

    /// In steps. It need not be a whole number of them.
    pub fn length(&self) -> f64 {
        self.0.length
    }

    /// About how much memory one player's frames take, judging by the latest: the one that it shows,
    /// the next, and that one's samples.
    pub fn player_bytes(&self) -> usize {
        let size = locked(&self.0.latest).as_ref().map_or([0; 2], |latest| latest.1.size());
        28 * size[0] as usize * size[1] as usize
    }

    pub fn moves(&self) -> bool {
        self.0.starts.len() > 1
    }

    /// The number of the frame that shows at a step.
    pub fn frame_at(&self, step: u32) -> usize {
        let within = step % self.0.length.ceil() as u32;
        self.0.starts.partition_point(|&start| start <= within) - 1
    }

    pub fn playhead(&self) -> Playhead {
        let mut shared = locked(&self.0.decoders);
        let decoders = shared.upgrade().unwrap_or_default();
        *shared = Arc::downgrade(&decoders);
        Playhead { clip: self.0.clone(), decoders }
    }
}

/// One player's access to a clip's frames. All the playheads of a clip share their decoders.
pub(crate) struct Playhead {
    clip: Arc<Clip>,
    decoders: Arc<Mutex<DecoderPool>>,
}

impl Playhead {
    pub fn is_in(&self, footage: &Footage) -> bool {
        Arc::ptr_eq(&self.clip, &footage.0)
    }

    /// The frame that has this number. Its pixels do not depend on what was read before.
    pub fn read(&self, frame: usize) -> Result<Image> {
        let Clip { path, frames, latest, .. } = &*self.clip;
        // No page has footage. Without this, each would hold the code for every kind of image.
        if cfg!(target_family = "wasm") {
            return Err(Error::reading(path, "a page plays no footage"));
        }
        if let Some((_, image)) = locked(latest).as_ref().filter(|latest| latest.0 == frame) {
            return Ok(image.clone());
        }
        let image = match frames {
            Frames::Files(files) => Image::open(&files[frame])?,
            Frames::Video(video) => {
                let readers = Arc::strong_count(&self.decoders);
                let samples = locked(&self.decoders).read(video, frame, readers);
                video.image(&samples.map_err(|cause| Error::reading(path, cause))?)
            }
        };
        *locked(latest) = Some((frame, image.clone()));
        Ok(image)
    }
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
