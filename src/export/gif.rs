//! GIF, with one palette for the whole clip and the piece in an application extension.

use std::io::{BufReader, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::Path;
use std::sync::mpsc::{Sender, channel};

use palette::Srgb;
use quantette::PaletteSize;
use quantette::wu::{BinnerU8x3, WuU8x3};
use tempfile::NamedTempFile;

use super::camera::Camera;
use super::file::{self, Partial};
use super::{Watcher, attend};
use crate::error::{Error, Fault, Result};
use crate::sketch::{Piece, limits};

/// The extension's eight-letter name and three-letter code.
const APPLICATION: &[u8] = b"FLOWFELDTML";
/// How many frames, and pixels of each, the palette is chosen from.
const SAMPLE: (usize, usize) = (12, 150_000);

/// What ends a GIF.
const TRAILER: &[u8] = b";";

pub(super) fn render(piece: &Piece, path: &Path, watcher: &dyn Watcher) -> Result<()> {
    let mut piece = piece.clone();
    piece.set_frames(piece.frames());
    let extension = extension(&piece, path)?;
    let (draft, (mark, marks)) = (file::draft(path)?, channel());
    let (out, name, clip) = (file::handle(&draft, path)?, path.to_owned(), piece.clone());
    match attend(watcher, move |watcher| encode(&clip, &extension, out, &name, &mark, watcher)) {
        Ok(()) => file::keep(draft, path),
        Err(why) if why.fault == Fault::Interrupted => {
            let marks: Vec<u64> = marks.try_iter().collect();
            Err(file::keep_partial(salvage(piece, &draft, &marks, path), path, why))
        }
        Err(why) => Err(why),
    }
}

/// The extension that holds a piece.
fn extension(piece: &Piece, path: &Path) -> Result<Vec<u8>> {
    let text = piece.to_toml(file::folder_of(path));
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
    watcher: &dyn Watcher,
) -> Result<()> {
    // The second frame's worth is for the entries, and for their compressed form.
    let (mut camera, frames) = (Camera::for_frames(piece, 2)?, piece.frames());
    let mut colors = Colors::choose(&mut camera, frames.clone(), watcher)?;
    let [width, height] = camera.page.size.map(|side| side as u16);
    let failed = |cause| Error::writing(path, cause);
    let mut write = |bytes: &mut Vec<u8>| {
        let end = out.write_all(bytes).and_then(|()| out.stream_position());
        bytes.clear();
        end.map(|end| _ = marks.send(end)).map_err(|cause| Error::writing(path, cause))
    };
    let mut encoder = gif::Encoder::new(Vec::new(), width, height, colors.table.as_flattened())
        .map_err(failed)?;
    encoder.set_repeat(gif::Repeat::Infinite).map_err(failed)?;
    write(encoder.get_mut())?;
    write(&mut extension.to_vec())?;
    // Delays are hundredths of a second. Rounding the running time keeps the total right.
    let shown = |count: u32| (f64::from(count) * 100.0 / piece.rate().per_second()).round() as u64;
    let mut pixels = Vec::new();
    for (done, frame) in (0..).zip(frames.clone()) {
        watcher.progress("frames", done.into(), frames.len() as u64)?;
        camera.frame(frame, watcher, &mut pixels)?;
        let buffer =
            pixels.as_chunks().0.iter().map(|&[r, g, b, _]| colors.nearest([r, g, b])).collect();
        let delay = (shown(done + 1) - shown(done)) as u16;
        encoder
            .write_frame(&gif::Frame { width, height, delay, buffer, ..Default::default() })
            .map_err(failed)?;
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
    let (extension, mut draft) = (extension(&piece, path)?, file::draft(path)?);
    let stretch = |bytes: Range<u64>| {
        let mut file = stopped.reopen()?;
        file.seek(SeekFrom::Start(bytes.start)).map(|_| file.take(bytes.end - bytes.start))
    };
    let mut copy = || {
        let whole = stretch(0..header)?.chain(&extension[..]).chain(stretch(first..end)?);
        std::io::copy(&mut whole.chain(TRAILER), draft.as_file_mut())
    };
    copy().map_err(|cause| Error::writing(path, cause))?;
    Ok(Some(Partial { draft, frames }))
}

/// The clip's palette. There is no dithering, so a colour has the same entry in every frame.
struct Colors {
    table: Vec<[u8; 3]>,
    /// For each 24-bit colour, 1 more than its entry, or 0 until it is first met.
    known: Vec<u16>,
}

impl Colors {
    fn choose(camera: &mut Camera, frames: Range<u32>, watcher: &dyn Watcher) -> Result<Self> {
        let (mut sample, mut pixels) = (Vec::new(), Vec::new());
        let picks = SAMPLE.0.min(frames.len());
        for pick in 0..picks {
            watcher.progress("samples", pick as u64, picks as u64)?;
            camera.frame(
                frames.start + ((frames.len() - 1) * pick / (picks - 1).max(1)) as u32,
                watcher,
                &mut pixels,
            )?;
            let all = pixels.as_chunks::<4>().0;
            sample.extend(
                all.iter().step_by((all.len() / SAMPLE.1) | 1).map(|&[r, g, b, _]| [r, g, b]),
            );
        }
        // The commonest colour is the background, and stays exact.
        sample.sort_unstable();
        let commonest =
            sample.chunk_by(|a, b| a == b).max_by_key(|run| run.len()).map_or([0; 3], |run| run[0]);
        let sample: Vec<_> = sample.into_iter().map(Srgb::<u8>::from).collect();
        let boxes = WuU8x3::run_slice(&sample, BinnerU8x3::<128, 128, 128>::new())
            .map_err(Error::failure)?;
        let rest = boxes.palette(PaletteSize::from_u8_clamped(255));
        let table =
            std::iter::once(commonest).chain(rest.iter().map(|&color| color.into())).collect();
        Ok(Self { table, known: vec![0; 1 << 24] })
    }

    fn nearest(&mut self, color: [u8; 3]) -> u8 {
        let known = &mut self.known[u32::from_be_bytes([0, color[0], color[1], color[2]]) as usize];
        if *known == 0 {
            let distance = |entry: &[u8; 3]| {
                (0..3)
                    .map(|i| [3, 4, 2][i] * u32::from(entry[i].abs_diff(color[i])).pow(2))
                    .sum::<u32>()
            };
            *known = (1..)
                .zip(&self.table)
                .min_by_key(|(_, entry)| distance(entry))
                .map_or(1, |(number, _)| number);
        }
        (*known - 1) as u8
    }
}

/// The text of the piece in a GIF, if it has one before its first frame.
pub(super) fn piece_in(path: &Path) -> Result<Option<String>> {
    let mut file =
        BufReader::new(std::fs::File::open(path).map_err(|cause| Error::reading(path, cause))?);
    let mut take = |count: usize| {
        let mut bytes = vec![0; count];
        file.read_exact(&mut bytes)
            .map(|()| bytes)
            .map_err(|_| Error::reading(path, "it is not a whole GIF"))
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
            return String::from_utf8(text.into())
                .map(Some)
                .map_err(|cause| Error::reading(path, cause));
        }
    }
    Ok(None)
}
