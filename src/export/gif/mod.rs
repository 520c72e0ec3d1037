//! GIF, with the piece in an application extension.

mod color_table;
mod delta;
mod quantize;

use std::io::{BufReader, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::Path;
use std::sync::mpsc::{Sender, channel};

use tempfile::NamedTempFile;

use super::file::{self, Partial};
use crate::error::{Error, Fault, Result};
use crate::limits;
use crate::piece::Piece;
use crate::render::{FrameRenderer, Progress, in_background};
use color_table::{ColorTable, Rgb, rgb, some_of};
use delta::DeltaEncoder;

/// The extension's eight-letter name and three-letter code.
const APPLICATION: &[u8] = b"FLOWFELDTML";
/// How many frames, and pixels of each, the clip's own table is chosen from.
const SAMPLE: (usize, usize) = (12, 150_000);

/// What ends a GIF.
const TRAILER: &[u8] = b";";

pub(super) fn render(piece: &Piece, path: &Path, progress: &dyn Progress) -> Result<()> {
    let mut piece = piece.clone();
    piece.set_frames(piece.frames());
    let extension = extension(&piece, path)?;
    let (temp, (mark, marks)) = (file::temp_file(path)?, channel());
    let (out, name, clip) = (file::handle(&temp, path)?, path.to_owned(), piece.clone());
    match in_background(progress, move |progress| {
        encode(&clip, &extension, out, &name, &mark, progress)
    }) {
        Ok(()) => file::keep(temp, path),
        Err(why) if why.fault == Fault::Interrupted => {
            let marks: Vec<u64> = marks.try_iter().collect();
            Err(file::keep_partial(salvage(piece, &temp, &marks, path), path, why))
        }
        Err(why) => Err(why),
    }
}

/// The extension that holds a piece.
fn extension(piece: &Piece, path: &Path) -> Result<Vec<u8>> {
    let text = piece.to_export_toml(file::folder_of(path));
    file::check_length(&text, path)?;
    let mut bytes = vec![b'!', gif::Extension::Application as u8];
    for block in std::iter::once(APPLICATION).chain(text.as_bytes().chunks(255)).chain([&[][..]]) {
        bytes.push(block.len() as u8);
        bytes.extend(block);
    }
    Ok(bytes)
}

/// `marks` hears where the header, the extension and then each frame end, once they are written.
fn encode(
    piece: &Piece,
    extension: &[u8],
    mut out: std::fs::File,
    path: &Path,
    marks: &Sender<u64>,
    progress: &dyn Progress,
) -> Result<()> {
    // The delta encoder holds about four more frames' worth.
    let (mut renderer, frames) = (FrameRenderer::new(piece, 5)?, piece.frames());
    let shared = ColorTable::of(sample(&mut renderer, frames.clone(), progress)?, None);
    let [width, height] = renderer.page.size.map(|side| side as u16);
    let failed = |cause| Error::writing(path, cause);
    let mut write = |bytes: &mut Vec<u8>| {
        let end = out.write_all(bytes).and_then(|()| out.stream_position());
        bytes.clear();
        end.map(|end| _ = marks.send(end)).map_err(|cause| Error::writing(path, cause))
    };
    let mut encoder =
        gif::Encoder::new(Vec::new(), width, height, &shared.colors.concat()).map_err(failed)?;
    let mut delta = DeltaEncoder::new(width.into(), shared, piece.output.dither);
    encoder.set_repeat(gif::Repeat::Infinite).map_err(failed)?;
    write(encoder.get_mut())?;
    write(&mut extension.to_vec())?;
    // Delays are hundredths of a second. Rounding the running time keeps the total right.
    let shown = |count: u32| (f64::from(count) * 100.0 / piece.rate().per_second()).round() as u64;
    let mut pixels = Vec::new();
    for (done, frame) in (0..).zip(frames.clone()) {
        progress.report("frames", done.into(), frames.len() as u64)?;
        renderer.render_frame(frame, progress, &mut pixels)?;
        let delay = (shown(done + 1) - shown(done)) as u16;
        let frame = gif::Frame { delay, ..delta.encode(pixels.as_chunks().0) };
        encoder.write_lzw_pre_encoded_frame(&frame).map_err(failed)?;
        write(encoder.get_mut())?;
    }
    out.write_all(TRAILER).map_err(|cause| Error::writing(path, cause))
}

/// A copy of the frames that are whole, with a piece whose range is just those.
fn salvage(
    mut piece: Piece,
    stopped: &NamedTempFile,
    marks: &[u64],
    path: &Path,
) -> Result<Option<Partial>> {
    let &[header, first, .., end] = marks else { return Ok(None) };
    let (start, frames) = (piece.frames().start, marks.len() as u32 - 2);
    piece.set_frames(start..start + frames);
    let (extension, mut temp) = (extension(&piece, path)?, file::temp_file(path)?);
    let section = |bytes: Range<u64>| {
        let mut file = stopped.reopen()?;
        file.seek(SeekFrom::Start(bytes.start)).map(|_| file.take(bytes.end - bytes.start))
    };
    let mut copy = || {
        let whole = section(0..header)?.chain(&extension[..]).chain(section(first..end)?);
        std::io::copy(&mut whole.chain(TRAILER), temp.as_file_mut())
    };
    copy().map_err(|cause| Error::writing(path, cause))?;
    Ok(Some(Partial { temp, frames }))
}

/// Pixels from all through the clip.
fn sample(
    renderer: &mut FrameRenderer,
    frames: Range<u32>,
    progress: &dyn Progress,
) -> Result<Vec<Rgb>> {
    let (mut sample, mut pixels) = (Vec::new(), Vec::new());
    let picks = SAMPLE.0.min(frames.len());
    for pick in 0..picks {
        progress.report("samples", pick as u64, picks as u64)?;
        let frame = frames.start + ((frames.len() - 1) * pick / (picks - 1).max(1)) as u32;
        renderer.render_frame(frame, progress, &mut pixels)?;
        sample.extend(some_of(pixels.as_chunks().0, SAMPLE.1).map(rgb));
    }
    Ok(sample)
}

/// The text of the piece in a GIF, if it has one before its first frame.
pub(super) fn piece_in(path: &Path) -> Result<Option<String>> {
    let file = std::fs::File::open(path).map_err(|cause| Error::reading(path, cause))?;
    let mut file = BufReader::new(file);
    let mut take = |count: usize| -> Result<Vec<u8>> {
        let mut bytes = vec![0; count];
        file.read_exact(&mut bytes).map_err(|_| Error::reading(path, "it is not a whole GIF"))?;
        Ok(bytes)
    };
    let header = take(13)?;
    if !header.starts_with(b"GIF8") {
        return Err(Error::reading(path, "it is not a GIF"));
    }
    take(if header[10] & 0x80 == 0 { 0 } else { 6 << (header[10] & 7) })?;
    while take(1)? == b"!" {
        let mut data = take(1)?;
        while let length @ 1.. = take(1)?[0] {
            data.extend(take(length.into())?);
            if data.len() > limits::PIECE_BYTES + 1 + APPLICATION.len() {
                return Err(Piece::too_long(path));
            }
        }
        if let Some(text) = data[1..].strip_prefix(APPLICATION) {
            let text = str::from_utf8(text).map_err(|cause| Error::reading(path, cause))?;
            return Ok(Some(text.into()));
        }
    }
    Ok(None)
}
