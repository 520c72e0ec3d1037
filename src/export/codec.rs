//! What each kind of video asks of ffmpeg, and of the picture.

use std::process::Stdio;

use super::ffmpeg::{self, Run};
use crate::error::{Error, Result};
use crate::sketch::{Output, Rate};

/// H.264's level 5.2, the last that most hardware decodes: macroblocks in a frame and in a second.
const LEVEL_5_2: [f64; 2] = [36_864.0, 2_073_600.0];
/// The longest side that x264 takes, and the side of the largest square that ffmpeg does.
const LONGEST: [u32; 2] = [16_384, 16_254];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Codec {
    H264,
    Vp9,
    ProRes,
}

impl Codec {
    pub(super) fn container(self) -> &'static str {
        match self {
            Self::H264 => "mp4",
            Self::Vp9 => "webm",
            Self::ProRes => "mov",
        }
    }

    pub(super) fn encoder(self) -> &'static str {
        match self {
            Self::H264 => "libx264",
            Self::Vp9 => "libvpx-vp9",
            Self::ProRes => "prores_ks",
        }
    }

    /// The pixel format, and the encoder's arguments.
    pub(super) fn settings(self, transparent: bool) -> (&'static str, &'static str) {
        match self {
            Self::H264 => ("yuv420p", "-preset fast -crf 16"),
            Self::Vp9 => ("yuv420p", "-crf 16 -b:v 0 -row-mt 1 -cpu-used 4"),
            Self::ProRes if transparent => ("yuva444p10le", "-profile:v 4444"),
            Self::ProRes => ("yuv422p10le", "-profile:v hq"),
        }
    }

    /// The sound's encoder and its arguments.
    pub(super) fn sound(self) -> &'static str {
        match self {
            Self::H264 => "aac -b:a 256k -ar 48000",
            Self::Vp9 => "libopus -b:a 192k -ar 48000",
            Self::ProRes => "pcm_s24le -ar 48000",
        }
    }

    /// The longest tag that readers take, in bytes. ffmpeg's limit for WebM is 16 MiB.
    pub(super) fn longest_tag(self) -> usize {
        if self == Self::Vp9 { 16_000_000 } else { usize::MAX }
    }

    /// Encodes one small frame, which fails if ffmpeg is missing or lacks the encoder.
    pub fn try_out(self) -> Result<()> {
        let mut command = ffmpeg::command("ffmpeg");
        command.args("-f rawvideo -pix_fmt gray -s 16x16 -i pipe:0 -c:v".split(' '));
        command.args([self.encoder(), "-f", "null", "-"]).stdin(Stdio::piped());
        let mut run = Run::start(&mut command, None, ffmpeg::patience(10)?)?;
        let fed = run.feed.take().map_or(Ok(()), |mut feed| feed.write(&[0; 256]));
        run.wait(&()).and(fed)
    }

    /// The size of the video for a picture's, and what the user should know about it.
    pub(super) fn fit(self, size: [u32; 2], rate: Rate) -> Result<([u32; 2], Vec<String>)> {
        let [width, height] = size;
        let padded =
            |size: [u32; 2]| size.map(|side| u64::from(side) + 128).iter().product::<u64>();
        if padded(size) > padded([LONGEST[1]; 2])
            || self == Self::H264 && width.max(height) > LONGEST[0]
        {
            return Err(Error::usage(format!(
                "{width}x{height} is past the limit of video, 264 megapixels and for MP4 {} a side; \
                 use a smaller --size, or render to frames/",
                LONGEST[0]
            )));
        }
        if self != Self::H264 {
            return Ok((size, Vec::new()));
        }
        let (even, mut notes) = (size.map(|side| side.next_multiple_of(2)), Vec::new());
        if even != size {
            notes.push(format!(
                "H.264 needs even sides, so the last row or column is repeated: \
                 {width}x{height} becomes {}x{}",
                even[0], even[1]
            ));
        }
        let plays = |size: [u32; 2]| {
            let [across, down] = size.map(|side| f64::from(side.div_ceil(16)));
            across * down <= LEVEL_5_2[0].min(LEVEL_5_2[1] / rate.per_second())
                && across.max(down) <= (8.0 * LEVEL_5_2[0]).sqrt()
        };
        if !plays(size) {
            let fitting =
                (1..width).rev().find(|&other| plays(Output::size_for_width(other, size)));
            notes.push(format!(
                "H.264 of {width}x{height} at {rate} frames a second is past level 5.2, so most \
                 hardware decoders refuse it; --size {} stays within it, and a .mov suits an editor",
                fitting.unwrap_or(1)
            ));
        }
        Ok((even, notes))
    }
}
