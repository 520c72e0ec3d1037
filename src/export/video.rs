//! Video through the `ffmpeg` program, which gets raw frames on a pipe.

use std::ffi::OsString;
use std::fs::File;
use std::io::{ErrorKind, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use tempfile::NamedTempFile;

use super::camera::Camera;
use super::format::Codec;
use super::page::Page;
use super::queue::Queue;
use super::{Watcher, file};
use crate::error::{Error, Fault, Result};
use crate::sketch::Piece;

/// A key of our own, because containers cut a long `comment` short.
const KEY: &str = "flowfield";

/// A video that is being encoded.
pub(crate) struct Video {
    path: PathBuf,
    codec: Codec,
    ffmpeg: Run,
    /// The stream, without its piece.
    draft: NamedTempFile,
}

impl Codec {
    fn container(self) -> &'static str {
        match self {
            Self::H264 => "mp4",
            Self::Vp9 => "webm",
            Self::ProRes => "mov",
        }
    }

    /// The pixel format, and the encoder's arguments.
    fn settings(self, transparent: bool) -> (&'static str, &'static str) {
        match self {
            Self::H264 => ("yuv420p", "-c:v libx264 -preset fast -crf 16"),
            Self::Vp9 => ("yuv420p", "-c:v libvpx-vp9 -crf 16 -b:v 0 -row-mt 1 -cpu-used 4"),
            Self::ProRes if transparent => ("yuva444p10le", "-c:v prores_ks -profile:v 4444"),
            Self::ProRes => ("yuv422p10le", "-c:v prores_ks -profile:v hq"),
        }
    }
}

impl Video {
    /// Starts ffmpeg, and returns the queue that feeds it and, if the size had to change, a note.
    pub fn start(
        piece: &Piece,
        codec: Codec,
        path: &Path,
    ) -> Result<(Self, Queue, Option<String>)> {
        let [width, height] = Page::of(piece)?.size;
        let even = [width, height]
            .map(|side| if codec == Codec::H264 { side.next_multiple_of(2) } else { side });
        let note = (even != [width, height]).then(|| {
            format!("H.264 needs even sides, so the last row or column is repeated: {width}x{height} becomes {}x{}", even[0], even[1])
        });
        let (pixel_format, encoder) = codec.settings(piece.output.transparent);
        let (draft, rate) = (file::draft(path)?, piece.rate());
        let arguments = format!(
            "-f rawvideo -pix_fmt rgba -s {}x{} -framerate {}/{} -i pipe:0 \
             -vf scale=out_color_matrix=bt709:out_range=tv:flags=bicubic+accurate_rnd+full_chroma_int,format={pixel_format},\
             setparams=colorspace=bt709:color_primaries=bt709:color_trc=bt709:range=tv \
             {encoder} -colorspace bt709 -color_primaries bt709 -color_trc bt709 -color_range tv -f {} -y",
            even[0],
            even[1],
            rate.frames,
            rate.seconds,
            codec.container()
        );
        let mut ffmpeg = Run::start(
            command("ffmpeg")
                .args(arguments.split(' '))
                .arg(literally(draft.path()))
                .stdin(Stdio::piped()),
        )?;
        let mut pipe = ffmpeg.child.stdin.take().expect("it was piped");
        let mut padded = Vec::new();
        let queue = Queue::new([move |_, pixels: &[u8]| {
            let pixels = if even == [width, height] {
                pixels
            } else {
                pad(pixels, width, even, &mut padded)
            };
            pipe.write_all(pixels)
                .map_err(|cause| Error::failure(format!("ffmpeg stopped reading: {cause}")))
        }]);
        Ok((Self { path: path.into(), codec, ffmpeg, draft }, queue, note))
    }

    /// Once the queue is finished: waits for ffmpeg, attaches the piece and puts the file in place.
    pub fn finish(self, piece: &Piece) -> Result<()> {
        let path = self.path.clone();
        file::keep(self.with_piece(piece)?, &path)
    }

    fn with_piece(self, piece: &Piece) -> Result<NamedTempFile> {
        let path = &self.path;
        self.ffmpeg.wait()?;
        let text = piece.to_toml(file::folder_of(path));
        file::check_length(&text, path)?;
        let mut metadata = format!(";FFMETADATA1\n{KEY}=");
        for character in text.chars() {
            metadata.extend(
                ['=', ';', '#', '\\', '\n']
                    .contains(&character)
                    .then_some('\\')
                    .into_iter()
                    .chain([character]),
            );
        }
        let (tags, whole) = (file::draft(path)?, file::draft(path)?);
        file::fill(&tags, path, |out| {
            writeln!(out, "{metadata}").map_err(|cause| Error::writing(path, cause))
        })?;
        let mut copy = command("ffmpeg");
        copy.arg("-i")
            .arg(literally(self.draft.path()))
            .args(["-f", "ffmetadata", "-i"])
            .arg(literally(tags.path()));
        copy.args("-map 0 -map_metadata 1 -c copy -fflags +bitexact -y -f".split(' '))
            .arg(self.codec.container());
        if self.codec != Codec::Vp9 {
            copy.args(["-movflags", "+faststart+use_metadata_tags+write_colr"]);
        }
        Run::start(copy.arg(literally(whole.path())))?.wait()?;
        Ok(whole)
    }
}

pub(super) fn render(
    piece: &Piece,
    codec: Codec,
    path: &Path,
    watcher: &dyn Watcher,
) -> Result<()> {
    let mut camera = Camera::new(piece)?;
    let (video, queue, note) = Video::start(piece, codec, path)?;
    note.inspect(|note| watcher.note(note));
    let (frames, mut piece) = (piece.frames(), piece.clone());
    let (done, filmed) = camera.film(frames.clone(), queue, watcher);
    piece.set_frames(frames.start..frames.start + done);
    match filmed {
        Ok(()) => video.finish(&piece),
        Err(why) if why.fault == Fault::Interrupted && done > 0 => {
            Err(file::keep_partial(video.with_piece(&piece)?, path, done, &why))
        }
        // When ffmpeg gives up, what it said is worth more than our broken pipe.
        Err(why) => Err(video.ffmpeg.wait().err().filter(|_| done > 0).unwrap_or(why)),
    }
}

/// Repeats the last column and the last row to fill `size`.
fn pad<'a>(pixels: &[u8], width: u32, size: [u32; 2], padded: &'a mut Vec<u8>) -> &'a [u8] {
    padded.clear();
    let rows = pixels.chunks(4 * width as usize);
    for row in rows.clone().chain(rows.rev()).take(size[1] as usize) {
        padded.extend_from_slice(row);
        padded.extend_from_slice(&row[row.len() - 4 * (size[0] - width) as usize..]);
    }
    padded
}

/// The text of the piece in a video, if it has one.
pub(super) fn piece_in(path: &Path) -> Result<Option<String>> {
    File::open(path).map_err(|cause| Error::reading(path, cause))?;
    let mut probe = command("ffprobe");
    let output = probe
        .args(["-show_entries", "format_tags", "-of", "json"])
        .arg(literally(path))
        .output()
        .map_err(cannot_start)?;
    if !output.status.success() {
        return Err(Error::reading(
            path,
            format!("ffprobe says: {}", String::from_utf8_lossy(&output.stderr).trim()),
        ));
    }
    let report: serde_json::Value =
        serde_json::from_slice(&output.stdout).map_err(|cause| Error::reading(path, cause))?;
    let mut tags = report["format"]["tags"].as_object().into_iter().flatten();
    Ok(tags
        .find(|(key, _)| key.eq_ignore_ascii_case(KEY))
        .and_then(|(_, text)| text.as_str().map(String::from)))
}

pub(crate) fn has_ffmpeg() -> bool {
    command("ffmpeg").arg("-version").output().is_ok_and(|output| output.status.success())
}

/// Keeps ffmpeg from reading a path as an option or a protocol.
fn literally(path: &Path) -> OsString {
    let mut argument = OsString::from("file:");
    argument.push(path);
    argument
}

fn command(program: &str) -> Command {
    let mut command = Command::new(program);
    command.args(["-v", "error"]).stdin(Stdio::null());
    // Out of our process group, Ctrl-C reaches only us, and we end the video properly.
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    command
}

fn cannot_start(cause: std::io::Error) -> Error {
    Error::failure(match cause.kind() {
        ErrorKind::NotFound => "video needs the ffmpeg program, which is not on the PATH. Install it with \
            `apt install ffmpeg`, `brew install ffmpeg` or `winget install ffmpeg`; GIF and PNG frames work without it"
            .to_owned(),
        _ => format!("cannot start ffmpeg: {cause}"),
    })
}

/// A running ffmpeg, with what it says going to a file so that it never blocks on a pipe.
struct Run {
    child: Child,
    log: File,
}

impl Run {
    fn start(command: &mut Command) -> Result<Self> {
        let no_log = |cause| Error::writing(&std::env::temp_dir(), cause);
        let log = tempfile::tempfile().map_err(no_log)?;
        let child = command
            .stdout(Stdio::null())
            .stderr(log.try_clone().map_err(no_log)?)
            .spawn()
            .map_err(cannot_start)?;
        Ok(Self { child, log })
    }

    fn wait(mut self) -> Result<()> {
        let status = self.child.wait().map_err(cannot_start)?;
        let said =
            self.log.rewind().and_then(|()| std::io::read_to_string(&self.log)).unwrap_or_default();
        // Some versions exit with 0 after failing to write, but at this level they only speak of errors.
        if status.success() && said.trim().is_empty() {
            return Ok(());
        }
        Err(Error::failure(format!("ffmpeg failed ({status}) and said:\n{}", said.trim())))
    }
}
