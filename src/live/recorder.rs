//! Recording a performance in the window, as a video or as frames.

use std::path::PathBuf;

use super::outbox::ReservedName;
use crate::error::Result;
use crate::export::{Codec, Folder, TAKE, Video, write_piece};
use crate::piece::{Output, Piece};
use crate::render::FrameQueue;
use crate::sketch::CodeName;
use crate::units::Rate;

/// A recording in progress: every step as a frame, and the take that performs them again.
pub(super) struct Recorder {
    queue: FrameQueue,
    video: Option<Video>,
    output: Output,
    /// The copy of the code.
    code: Option<CodeName>,
    first: u32,
    pub frames: u32,
    /// Where the frames go, as it is shown to the user.
    pub place: String,
    take: PathBuf,
    _reserved: ReservedName,
}

impl Recorder {
    /// Starts at `step`, as an MP4 or as PNG frames. It also returns anything worth mentioning.
    pub fn start(
        reserved: ReservedName,
        piece: &Piece,
        step: u32,
        size: [u32; 2],
        as_video: bool,
    ) -> Result<(Self, Option<String>)> {
        let output = Output { size: Some(size), fps: Some(Rate::FULL), ..Output::default() };
        let piece = Piece { output: output.clone(), ..reserved.keep_code(piece)? };
        let stem = &reserved.stem;
        let (queue, mut video, place, take) = if as_video {
            let path = stem.with_extension("mp4");
            let (video, queue) = Video::start(&piece, Codec::H264, &path)?;
            (queue, Some(video), path.display().to_string(), stem.with_extension("toml"))
        } else {
            let queue = Folder::live(&piece, stem)?.into_queue();
            (queue, None, format!("{}/", stem.display()), stem.join(TAKE))
        };
        let notes = video.as_mut().map(|video| std::mem::take(&mut video.notes).join("; "));
        let (code, first, _reserved) = (piece.code, step, reserved);
        let recorder =
            Self { queue, video, output, code, first, frames: 0, place, take, _reserved };
        Ok((recorder, notes.filter(|notes| !notes.is_empty())))
    }

    /// Adds the next frame. It waits if the disk or the encoder is behind.
    pub fn add(&mut self, pixels: &[u8]) -> Result<()> {
        self.queue.send(self.first + self.frames, |buffer| {
            pixels.clone_into(buffer);
            Ok(())
        })?;
        self.frames += 1;
        Ok(())
    }

    /// Writes the take as far as it has come, and returns it.
    pub fn save_take(&self, piece: &Piece) -> Result<Piece> {
        let end = self.first + self.frames.max(1);
        let (output, code) = (self.output.clone(), self.code.clone());
        let mut take = Piece { output, code, ..piece.paused_at(end - 1) };
        take.set_frames(self.first..end);
        take.events.retain(|event| event.step < end);
        write_piece(&take, &self.take).map(|()| take)
    }

    /// Waits for the last frame, and says where everything is.
    pub fn finish(self, piece: &Piece) -> Result<String> {
        let take = self.save_take(piece);
        let written = self.queue.finish();
        if let Some(mut video) = self.video {
            video.finish(take.as_ref().unwrap_or(piece), self.frames, &())?;
        }
        written.and(take)?;
        let Self { frames, place, take, .. } = self;
        Ok(format!("recorded {frames} frames to {place}; the take is {}", take.display()))
    }
}
