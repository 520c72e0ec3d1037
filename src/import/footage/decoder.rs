//! One ffmpeg process that gives a video's frames in order, from a chosen frame on.
//!
//! A frame is known by its timestamp, which a filter logs before the pixels are sent, and never by
//! counting. So it is the same frame wherever decoding began, and a seek that lands too late is seen.

use std::sync::Arc;

use super::probe::{DEMUXERS, STREAM, Video};
use crate::error::{Error, Result};
use crate::ffmpeg::{self, Drain, Run};
use crate::import::convert::{PATIENCE, add_input};

/// A frame's red, green, blue and alpha, row by row.
pub(super) type Pixels = Arc<Vec<u8>>;

pub(super) struct Decoder {
    run: Run,
    drain: Drain,
    /// The number of the first frame that it can still give.
    pub next: usize,
    /// The latest that it has decoded, with its timestamp.
    latest: (i64, Pixels),
}

impl Decoder {
    pub fn start(video: &Video, frame: usize) -> Result<Self> {
        let (time, keyframe) = (video.times[frame], video.keyframe_before(frame));
        // ffmpeg can lose frames of an open group of pictures that it starts in.
        let mut further = usize::from(video.has_leading_frames) + usize::from(video.seeks_roughly);
        loop {
            let from = keyframe.checked_sub(further).filter(|&from| from > 0);
            let (run, drain) = spawn(video, from.map(|from| video.keyframes[from]), time)?;
            let mut decoder = Self { run, drain, next: frame, latest: Default::default() };
            let decoded = decoder.decode(video);
            let is_in_time =
                matches!(decoded, Ok(true)) && decoder.latest.0 <= video.keyframes[keyframe];
            if is_in_time || from.is_none() || decoder.run.has_stalled() {
                return decoded?.then_some(decoder).ok_or_else(|| damaged(video, frame));
            }
            further = 1 + 4 * further;
        }
    }

    /// The first picture that is not earlier than the next frame's time. There is none after the last.
    pub fn read(&mut self, video: &Video) -> Result<Option<Pixels>> {
        while self.latest.0 < video.times[self.next] {
            if !self.decode(video)? {
                return Ok(None);
            }
        }
        self.next += 1;
        Ok(Some(self.latest.1.clone()))
    }

    /// Says whether there was another picture.
    fn decode(&mut self, video: &Video) -> Result<bool> {
        let mut pixels = vec![0; video.frame_bytes()];
        if !self.drain.read(&mut pixels) {
            return self.run.wait(|| Ok(())).map(|_| false).map_err(|error| {
                let said = error.to_string();
                let lacks = ["not found", "Unknown decoder", "no decoder"]
                    .iter()
                    .any(|sign| said.contains(sign));
                match (self.run.has_stalled(), lacks && self.latest.1.is_empty()) {
                    (true, _) => error,
                    (_, true) => {
                        Error::failure("this ffmpeg has no decoder for it; save it as H.264")
                    }
                    _ => damaged(video, self.next),
                }
            });
        }
        let time = std::iter::from_fn(|| self.drain.next_line_said()).find_map(|line| {
            let (_, rest) = line.split_once("frame:")?.1.split_once(" pts:")?;
            Some(rest.split_whitespace().next()?.parse().ok())
        });
        let time = time.flatten().ok_or_else(|| Error::failure("its frames have no times"))?;
        self.latest = (time, Arc::new(pixels));
        Ok(true)
    }
}

pub(super) fn damaged(video: &Video, frame: usize) -> Error {
    let seconds = video.seconds().nth(frame).unwrap_or(0.0);
    Error::failure(format!("it is damaged or cut short at about {seconds:.1} seconds"))
}

/// Decodes from a keyframe, or else from the start. It gives the first frame that it decodes, which
/// shows where it landed, and then those from `time` on.
fn spawn(video: &Video, keyframe: Option<i64>, time: i64) -> Result<(Run, Drain)> {
    let mut command = ffmpeg::command("ffmpeg");
    command.args("-copyts -noautorotate -reinit_filter 0 -threads 4 -flags +bitexact".split(' '));
    // How a decoder patches a damaged frame may depend on its threads.
    command.args((!video.seeks_roughly).then_some("-xerror"));
    command.args(video.codec.into_iter().flat_map(|codec| ["-c:v", codec]));
    if let Some(keyframe) = keyframe {
        let seconds = format!("{:.6}", keyframe as f64 * video.tick);
        command.args(["-seek_timestamp", "1", "-noaccurate_seek", "-ss", &seconds]);
    }
    add_input(&mut command, &video.path, DEMUXERS);
    let ([width, height], stored) = (video.size, &video.colors.scale_options);
    let format = if video.colors.is_deep { "rgba64le" } else { "rgba" };
    // Numbering the frames as seconds, at a rate of 1, keeps ffmpeg from dropping or repeating any.
    let filters = format!(
        "select='eq(n,0)+gte(pts,{time})',\
         metadata=add:key=is:value=shown,metadata=print:key=is:direct=1:file='pipe\\:2',\
         scale={width}:{height}:{stored}:flags=bicubic+accurate_rnd+full_chroma_int+bitexact,\
         format={format},settb=1,setpts=N"
    );
    command.args(["-map", &format!("0:{STREAM}"), "-vf", &filters]);
    command.args("-r 1 -threads 1 -f rawvideo pipe:1".split(' '));
    Run::start_drained(&mut command, ffmpeg::patience(PATIENCE)?)
}
