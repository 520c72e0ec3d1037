//! The part of a piece's sound that goes with a clip. ffmpeg gets it as raw samples, so it starts
//! on the very sample that the envelopes do, and ffmpeg never opens a file that a piece names.

use std::ops::Range;
use std::path::Path;
use std::process::Command;

use tempfile::NamedTempFile;

use super::file;
use crate::error::{Error, Result};
use crate::ffmpeg::{self, Run, literally};
use crate::flow::STEPS_PER_SECOND;
use crate::import::SoundFile;
use crate::piece::Piece;
use crate::render::Progress;
use crate::sound::Frame;

/// How long ffmpeg may do nothing, in seconds.
const PATIENCE: u32 = 20;

/// A temporary file of stereo `f32` samples.
pub(super) struct Soundtrack {
    samples: NamedTempFile,
    rate: u32,
}

/// Takes sample frames, in order.
type Frames<'a> = &'a mut dyn FnMut(&[Frame]) -> Result<()>;

impl Soundtrack {
    /// Keeps what `play` hands over in a temporary file beside `path`. `play` returns the rate.
    fn record(
        path: &Path,
        progress: &dyn Progress,
        play: impl FnOnce(Frames) -> Result<u32>,
    ) -> Result<Self> {
        let (samples, mut rate) = (file::temp_file(path)?, 0);
        file::fill(samples.as_file(), path, |out| {
            rate = play(&mut |frames| {
                let bytes = frames.as_flattened().iter().flat_map(|sample| sample.to_le_bytes());
                out.write_all(&Vec::from_iter(bytes))
                    .map_err(|cause| Error::writing(path, cause))?;
                progress.check()
            })?;
            Ok(())
        })?;
        Ok(Self { samples, rate })
    }

    /// The sound for the first `frames` of a piece's range, kept beside the video at `path`. It is
    /// silent after the sound's end, and repeats in a loop.
    pub fn cut(
        source: &SoundFile,
        piece: &Piece,
        frames: u32,
        path: &Path,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let start = piece.sound.as_ref().map_or(0.0, |sound| sound.start.into());
        let first = piece.frames().start;
        let [from, to] = [first, first + frames].map(|frame| piece.rate().step_of(frame));
        Self::record(path, progress, |write| {
            let Some(length) = piece.loop_steps.map(f64::from) else {
                return read(source, start + from..start + to, write);
            };
            let mut lap = Vec::new();
            let rate = read(source, start..start + length, |frames| {
                lap.extend_from_slice(frames);
                Ok(())
            })?;
            let mut laps = (from / length) as u32..(to / length).ceil() as u32;
            laps.try_for_each(|number| {
                // Each is measured from the clip's start, so that rounding does not add up.
                let begins = f64::from(number) * length;
                let [zero, first, end] = [begins, from.max(begins), to.min(begins + length)]
                    .map(|step| frames_in(step, rate));
                let frames = (first - zero..end - zero).map(|at| lap[at.min(lap.len() - 1)]);
                write(&Vec::from_iter(frames))
            })?;
            Ok(rate)
        })
    }

    /// Makes it one more of ffmpeg's inputs.
    pub fn add_to(&self, command: &mut Command) {
        command.args(["-f", "f32le", "-ac", "2", "-ar", &self.rate.to_string(), "-i"]);
        command.arg(literally(self.samples.path()));
    }
}

/// A file for the page at `path` to play, and its ending: the samples alone, as far as the piece goes.
/// It is AAC, which every browser plays, or a WAV where there is no ffmpeg.
pub(crate) fn song_for_page(
    source: &SoundFile,
    piece: &Piece,
    path: &Path,
    progress: &dyn Progress,
) -> Result<(Vec<u8>, &'static str)> {
    let most = piece.loop_steps.unwrap_or(u32::MAX);
    let end = piece.sound.as_ref().map_or(0, |sound| sound.start + most.min(sound.length()));
    let steps = 0.0..f64::from(end);
    if ffmpeg::is_missing() {
        let mut levels = Vec::new();
        let rate = read(source, steps, |frames| {
            let level = |sample: &f32| ((sample * 32_767.0).round() as i16).to_le_bytes();
            levels.extend(frames.as_flattened().iter().flat_map(level));
            progress.check()
        })?;
        let [all, rate, per_second, own] =
            [36 + levels.len() as u32, rate, 4 * rate, levels.len() as u32].map(u32::to_le_bytes);
        let format = b"WAVEfmt \x10\0\0\0\x01\0\x02\0";
        let parts: [&[u8]; 8] =
            [b"RIFF", &all, format, &rate, &per_second, b"\x04\0\x10\0data", &own, &levels];
        return Ok((parts.concat(), "wav"));
    }
    let track = Soundtrack::record(path, progress, |write| read(source, steps, write))?;
    let encoded = file::temp_file(path)?;
    let mut encode = ffmpeg::command("ffmpeg");
    track.add_to(&mut encode);
    encode.args("-c:a aac -b:a 192k -ar 48000 -flags:a +bitexact -fflags +bitexact -movflags +faststart -y -f ipod".split(' '));
    let output = Some(file::handle(&encoded, path)?);
    Run::start(encode.arg(literally(encoded.path())), output, ffmpeg::patience(PATIENCE)?)?
        .wait(|| progress.check())?;
    Ok((std::fs::read(&encoded).map_err(|cause| Error::writing(path, cause))?, "m4a"))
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
