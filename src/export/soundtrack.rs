//! The stretch of a piece's sound that goes with a clip. ffmpeg gets it as raw samples, so it starts
//! on the very sample that the envelopes do, and ffmpeg never opens a file that a piece names.

use std::ops::Range;
use std::path::Path;
use std::process::Command;

use tempfile::NamedTempFile;

use super::{Watcher, file};
use crate::error::{Error, Result};
use crate::ffmpeg::literally;
use crate::flow::STEPS_PER_SECOND;
use crate::import::SoundFile;
use crate::sketch::Piece;
use crate::sound::Frame;

/// A draft of stereo `f32` samples.
pub(super) struct Soundtrack {
    samples: NamedTempFile,
    rate: u32,
}

impl Soundtrack {
    /// For the first `frames` of a piece's range, beside the video at `path`. After the sound's end
    /// it is silent, and in a loop it repeats.
    pub fn cut(
        source: &SoundFile,
        piece: &Piece,
        frames: u32,
        path: &Path,
        watcher: &dyn Watcher,
    ) -> Result<Self> {
        let start = piece.sound.as_ref().map_or(0.0, |sound| sound.start.into());
        let first = piece.frames().start;
        let [from, to] = [first, first + frames].map(|frame| piece.rate().step_of(frame));
        let (samples, mut rate) = (file::draft(path)?, 0);
        file::fill(samples.as_file(), path, |out| {
            let mut write = |frames: &[Frame]| {
                let bytes: Vec<u8> =
                    frames.as_flattened().iter().flat_map(|sample| sample.to_le_bytes()).collect();
                out.write_all(&bytes).map_err(|cause| Error::writing(path, cause))?;
                watcher.check()
            };
            let Some(length) = piece.loop_steps.map(f64::from) else {
                return read(source, start + from..start + to, write).map(|own| rate = own);
            };
            let mut lap = Vec::new();
            rate = read(source, start..start + length, |frames| {
                lap.extend_from_slice(frames);
                Ok(())
            })?;
            let mut laps = (from / length) as u32..(to / length).ceil() as u32;
            laps.try_for_each(|number| {
                // Each is measured from the clip's start, so that rounding does not add up.
                let begins = f64::from(number) * length;
                let [zero, first, end] = [begins, from.max(begins), to.min(begins + length)]
                    .map(|step| frames_in(step, rate));
                write(&Vec::from_iter(
                    (first - zero..end - zero).map(|at| lap[at.min(lap.len() - 1)]),
                ))
            })
        })?;
        Ok(Self { samples, rate })
    }

    /// Makes it one more of ffmpeg's inputs.
    pub fn add_to(&self, command: &mut Command) {
        command.args(["-f", "f32le", "-ac", "2", "-ar", &self.rate.to_string(), "-i"]);
        command.arg(literally(self.samples.path()));
    }
}

fn frames_in(steps: f64, rate: u32) -> usize {
    (steps * f64::from(rate) / f64::from(STEPS_PER_SECOND)).round() as usize
}

/// Hands over the frames of these steps of a sound, and returns how many there are to a second.
fn read(
    source: &SoundFile,
    steps: Range<f64>,
    mut take: impl FnMut(&[Frame]) -> Result<()>,
) -> Result<u32> {
    let (mut passed, mut rate) = (0, 0);
    let ends = |rate| [steps.start, steps.end].map(|step| frames_in(step, rate));
    source.decode(|own, frames| {
        let [first, end] = ends(own).map(|at| at.saturating_sub(passed).min(frames.len()));
        (passed, rate) = (passed + frames.len(), own);
        take(&frames[first..end]).map(|()| passed < ends(own)[1])
    })?;
    let ([first, end], silence) = (ends(rate), [[0.0; 2]; 4096]);
    for at in (passed.max(first)..end).step_by(silence.len()) {
        take(&silence[..silence.len().min(end - at)])?;
    }
    Ok(rate)
}
