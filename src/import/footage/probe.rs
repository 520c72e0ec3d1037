//! What ffprobe tells of a video without decoding it: its shape, its colours, and the time of every frame.

use std::path::{Path, PathBuf};

use image::metadata::Orientation;
use serde_json::Value;

use super::color::Colors;
use crate::canvas::Image;
use crate::error::{Error, Result};
use crate::ffmpeg::{self, Report, Run};
use crate::import::convert::{PATIENCE, add_input};
use crate::import::samples::Samples;
use crate::memory_check;
use crate::sort;

/// The demuxers that may open a video. None of them leads to another file.
pub(super) const DEMUXERS: &str = "mov,matroska,avi,mpegts,mpeg,mxf,ogg,asf,flv,gif";
/// The first stream of pictures that is not a cover.
pub(super) const STREAM: &str = "V:0";
const MAX_SIDE: u32 = 16_384;
/// The most that has a checksum.
const MAX_BYTES: u64 = 16 << 30;
const ENTRIES: &str = "stream=codec_name,width,height,sample_aspect_ratio,pix_fmt,time_base,nb_frames,\
    color_range,color_space,color_transfer,color_primaries:stream_tags=alpha_mode:\
    stream_side_data=displaymatrix:format=format_name";

pub(super) struct Video {
    pub path: PathBuf,
    /// In square pixels, before it is turned.
    pub size: [u32; 2],
    orientation: Orientation,
    pub colors: Colors,
    /// The decoder to ask for, where ffmpeg's own would lose the transparency.
    pub codec: Option<&'static str>,
    /// Whether a seek may land between keyframes, so that the first frames after it fail to decode.
    pub seeks_roughly: bool,
    /// Whether frames that follow a keyframe in the file are shown before it: its groups are open.
    pub has_leading_frames: bool,
    /// The seconds in one unit of the times.
    pub tick: f64,
    /// The presentation timestamp of each frame, in order. There is at least one.
    pub times: Vec<i64>,
    end: i64,
    /// The presentation timestamps of the frames that decoding can start at, in order.
    pub keyframes: Vec<i64>,
}

impl Video {
    pub fn probe(path: &Path) -> Result<Self> {
        let found = path.metadata().map_err(|cause| Error::reading(path, cause))?;
        let video = match found.len() {
            // A pipe could be read only once.
            _ if !found.is_file() => Err("it is not a file".into()),
            0 => Err("it is empty".into()),
            1..=MAX_BYTES => Self::read(path),
            _ => Err(format!("it is past the limit of {} GiB; trim it", MAX_BYTES >> 30)),
        };
        video.map_err(|cause| Error::reading(path, cause))
    }

    fn read(path: &Path) -> Result<Self, String> {
        let json: Value = serde_json::from_str(&ffprobe(path, ENTRIES, "json")?.printed)
            .map_err(|cause| format!("ffprobe's description of it cannot be read ({cause})"))?;
        let stream = json["streams"].get(0).ok_or("it has no picture")?;
        let text = |key: &str| stream[key].as_str().unwrap_or_default();
        let format = json["format"]["format_name"].as_str().unwrap_or_default();

        let listing = ffprobe(path, "packet=pts,dts,duration,flags", "csv=p=0")?;
        let Packets { times, mut keyframes, end, has_leading_frames } =
            Packets::parse(&listing.printed);
        // An AVI's count includes the frames that it leaves out. It counts in ticks.
        let lacks_frames =
            format == "avi" && text("nb_frames").parse().is_ok_and(|all: i64| end + 2 < all);
        let said = listing.said.to_lowercase();
        if lacks_frames
            || ["partial file", "ended prematurely"].iter().any(|sign| said.contains(sign))
        {
            return Err("it is cut short".into());
        }
        let stored = ["width", "height"].map(|side| stream[side].as_u64().unwrap_or(0) as u32);
        if times.is_empty() || stored.contains(&0) {
            return Err("it has no frames that can be read".into());
        }
        // Each frame of a GIF is painted over the one before.
        keyframes.truncate(if format == "gif" { 1 } else { usize::MAX });

        let size = squared(stored, ratio(text("sample_aspect_ratio")).unwrap_or(1.0));
        let [width, height] = size;
        if width.max(height) > MAX_SIDE {
            return Err(format!("{width}x{height} is past the limit of {MAX_SIDE} pixels a side"));
        }
        let bytes = 64 * width as usize * height as usize;
        memory_check::check(bytes, format_args!("its frames of {width}x{height} pixels"))
            .map_err(|error| error.to_string())?;
        let tags = stream["tags"].as_object().into_iter().flatten();
        let has_alpha = tags.into_iter().any(|(_, alpha_mode)| alpha_mode == "1");
        let mut side_data = stream["side_data_list"].as_array().into_iter().flatten();
        Ok(Self {
            path: path.into(),
            size,
            orientation: orientation(side_data.find_map(|data| data["displaymatrix"].as_str())),
            colors: Colors::of(&text, stored),
            codec: match text("codec_name") {
                "vp8" if has_alpha => Some("libvpx"),
                "vp9" if has_alpha => Some("libvpx-vp9"),
                _ => None,
            },
            seeks_roughly: format.starts_with("mpeg"),
            has_leading_frames,
            tick: ratio(text("time_base")).ok_or("its frames have no times")?,
            times,
            end,
            keyframes,
        })
    }

    /// When each frame begins, from the first; and then when the last one ends.
    pub fn seconds(&self) -> impl Iterator<Item = f64> {
        let since = |&time: &i64| time.saturating_sub(self.times[0]) as f64 * self.tick;
        self.times.iter().chain([&self.end]).map(since)
    }

    /// The position among the keyframes of the last one that is not after a frame.
    pub fn keyframe_before(&self, frame: usize) -> usize {
        self.keyframes.partition_point(|&time| time <= self.times[frame]) - 1
    }

    /// The size of a decoder's frame.
    pub fn frame_bytes(&self) -> usize {
        self.size[0] as usize * self.size[1] as usize * if self.colors.is_deep { 8 } else { 4 }
    }

    /// A decoder's frame, upright and in sRGB's colours.
    pub fn image(&self, frame: &[u8]) -> Image {
        if !self.colors.is_deep {
            return self.colors.image(Samples::new(frame, self.size).oriented(self.orientation));
        }
        let deep: Vec<u16> = frame.as_chunks().0.iter().copied().map(u16::from_le_bytes).collect();
        self.colors.image(Samples::new(&deep, self.size).oriented(self.orientation))
    }
}

fn ffprobe(path: &Path, entries: &str, style: &str) -> Result<Report, String> {
    let patience = ffmpeg::patience(PATIENCE).map_err(|error| error.to_string())?;
    let mut command = ffmpeg::command("ffprobe");
    command.args(["-select_streams", STREAM, "-show_entries", entries, "-of", style]);
    // An MPEG or an AVI leaves out many of its frames' times.
    add_input(command.args(["-fflags", "+genpts"]), path, DEMUXERS);
    let mut run =
        Run::start(&mut command, None, patience).map_err(|error| match ffmpeg::is_missing() {
            true => ffmpeg::needed_by("footage"),
            false => error.to_string(),
        })?;
    run.wait(|| Ok(())).map_err(|error| match error.to_string() {
        said if run.has_stalled() => said,
        said if said.contains("moov atom not found") => "it is cut short".into(),
        said if said.contains("Permission denied") => "permission to read it is denied".into(),
        _ => "it is damaged, or is not an MP4, MOV, WebM, MKV, AVI, MPEG or other video".into(),
    })
}

/// The packets of a stream, each of which is taken to hold a frame.
#[derive(Debug, Default, PartialEq)]
struct Packets {
    times: Vec<i64>,
    keyframes: Vec<i64>,
    end: i64,
    has_leading_frames: bool,
}

impl Packets {
    /// From lines of `pts,dts,duration,flags`, in the order of decoding.
    fn parse(listing: &str) -> Self {
        let (mut packets, mut last) = (Self::default(), (i64::MIN, 0));
        for line in listing.lines() {
            let mut fields = line.split(',');
            let [pts, dts, duration] = [(); 3].map(|()| fields.next()?.parse::<i64>().ok());
            let (Some(time), Some(flags)) = (pts.or(dts), fields.next()) else { continue };
            packets.keyframes.extend(flags.contains('K').then_some(time));
            packets.has_leading_frames |= packets.keyframes.last().is_some_and(|&key| time < key);
            // An edit list discards frames, and nothing before the first keyframe can be decoded.
            if !flags.contains('D') && packets.keyframes.first().is_some_and(|&first| first <= time)
            {
                packets.times.push(time);
                last = last.max((time, duration.unwrap_or(0)));
            }
        }
        for times in [&mut packets.times, &mut packets.keyframes] {
            sort::by(times, Ord::cmp);
            times.dedup();
        }
        let duration = match packets.times[..] {
            [.., before, time] if last.1 <= 0 => time.saturating_sub(before),
            _ => last.1.max(1),
        };
        Self { end: last.0.saturating_add(duration), ..packets }
    }
}

/// As in `4:3` or `1/25`.
fn ratio(text: &str) -> Option<f64> {
    let (above, below) = text.split_once([':', '/'])?;
    Some(above.parse::<f64>().ok()? / below.parse::<f64>().ok()?)
        .filter(|ratio| ratio.is_normal() && *ratio > 0.0)
}

/// The size in square pixels. One side is stretched, so that no detail is lost.
fn squared([width, height]: [u32; 2], aspect: f64) -> [u32; 2] {
    [f64::from(width) * aspect.max(1.0), f64::from(height) / aspect.min(1.0)]
        .map(|side| side.round() as u32)
}

/// From a display matrix as ffprobe prints it: three rows, each after its number and a colon. It is
/// taken to the nearest quarter turn.
fn orientation(matrix: Option<&str>) -> Orientation {
    let numbers =
        matrix.unwrap_or_default().split_whitespace().filter_map(|word| word.parse().ok());
    // A point (x, y) goes to (ax + cy, bx + dy).
    let [a, b, _, c, d, ..] = numbers.collect::<Vec<f64>>()[..] else {
        return Orientation::NoTransforms;
    };
    match (a.abs() >= b.abs(), a + c >= 0.0, b + d >= 0.0) {
        (true, true, true) => Orientation::NoTransforms,
        (true, false, true) => Orientation::FlipHorizontal,
        (true, true, false) => Orientation::FlipVertical,
        (true, false, false) => Orientation::Rotate180,
        (false, true, true) => Orientation::Rotate90FlipH,
        (false, false, true) => Orientation::Rotate90,
        (false, true, false) => Orientation::Rotate270,
        (false, false, false) => Orientation::Rotate270FlipH,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn frames_are_listed_as_they_are_shown_without_those_that_cannot_be() {
        let listing = "5,N/A,2,__\n10,6,2,KD\n8,8,2,__\n14,10,2,__,\n\n12,12,2,__\nN/A,16,N/A,K_\n";
        let packets = Packets {
            times: vec![12, 14, 16],
            keyframes: vec![10, 16],
            end: 18,
            has_leading_frames: true,
        };
        assert_eq!(Packets::parse(listing), packets);
    }
}
