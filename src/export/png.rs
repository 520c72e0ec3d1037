//! PNG, with the piece in a text chunk.

use std::fs::File;
use std::io::{BufReader, Read, Seek, SeekFrom, Write};
use std::path::Path;

use png::text_metadata::ITXtChunk;
use png::{BitDepth, ColorType, DeflateCompression, Filter};

use super::file::{self, Sink};
use super::parts::{self, Tag};
use crate::error::{Error, Result};
use crate::limits;
use crate::piece::Piece;
use crate::print::{Printout, RowFormat, Space};
use crate::render::{MILLIMETRES_PER_INCH, Page, Progress, Rows};

/// libpng drops a chunk of more than 8 million bytes.
const LONGEST_CHUNK: usize = 7_900_000;
const SIGNATURE: &[u8] = b"\x89PNG\r\n\x1a\n";
const END: &[u8; 12] = b"\0\0\0\0IEND\xae\x42\x60\x82";

/// How hard to compress.
#[derive(Clone, Copy)]
pub(super) enum Effort {
    Least,
    Some,
    More,
    /// For stills, where time hardly matters.
    Full,
}

impl Effort {
    /// The lowest effort that does not bloat a frame, judged by a few of its rows. The least effort is by
    /// far the fastest and suits trails, but it finds no repeats, which some pictures are full of.
    pub fn for_frame(page: &Page, pixels: &[u8]) -> Self {
        let rows: Vec<&[u8]> = pixels.chunks(page.row_bytes()).collect();
        let strips = rows.chunks(8).skip(rows.len() / 48).step_by(rows.len() / 24 + 1);
        let sample: Vec<&[u8]> = strips.flatten().copied().collect();
        let page = Page { size: [page.size[0], sample.len() as u32], ..page.clone() };
        let size = |effort| {
            let mut bytes = Vec::new();
            let draw = |rows: Rows| sample.iter().try_for_each(|row| rows(row));
            encode(&mut bytes, Path::new(""), &page, "", effort, draw).map_or(0, |()| bytes.len())
        };
        let allowed = size(Self::More) * 142 / 100;
        let mut quicker = [Self::Least, Self::Some].into_iter();
        quicker.find(|&effort| size(effort) <= allowed).unwrap_or(Self::More)
    }
}

/// Writes the rows that `draw` hands over, as they come. `path` is for messages.
pub(super) fn encode(
    out: &mut dyn Write,
    path: &Path,
    page: &Page,
    piece: &str,
    effort: Effort,
    draw: impl FnOnce(Rows) -> Result<()>,
) -> Result<()> {
    let (format, mut packed) = (RowFormat::of(page), Vec::new());
    encode_rows(out, path, format, piece, effort, |take| {
        draw(&mut |rows| {
            rows.chunks(page.row_bytes()).try_for_each(|row| take(format.pack(row, &mut packed)))
        })
    })
}

/// The same for rows that are as the file stores them.
fn encode_rows(
    out: &mut dyn Write,
    path: &Path,
    format: RowFormat,
    piece: &str,
    effort: Effort,
    draw: impl FnOnce(Rows) -> Result<()>,
) -> Result<()> {
    file::check_length(piece, path)?;
    let failed = |cause: png::EncodingError| Error::writing(path, cause);
    let mut encoder = png::Encoder::new(out, format.size[0], format.size[1]);
    encoder.set_color(match format.space {
        Space::Gray => ColorType::Grayscale,
        _ if format.has_alpha => ColorType::Rgba,
        _ => ColorType::Rgb,
    });
    encoder.set_depth(if format.is_deep { BitDepth::Sixteen } else { BitDepth::Eight });
    // A plate's levels are amounts of ink, which no viewer should convert.
    if format.space == Space::Rgb {
        encoder.set_source_srgb(png::SrgbRenderingIntent::Perceptual);
    }
    encoder.set_pixel_dims(format.dpi.map(|dpi| {
        let per_metre = (f64::from(dpi) * 1000.0 / MILLIMETRES_PER_INCH).round() as u32;
        png::PixelDimensions { xppu: per_metre, yppu: per_metre, unit: png::Unit::Meter }
    }));
    let (compression, filter) = match effort {
        Effort::Least => (DeflateCompression::FdeflateUltraFast, Filter::Paeth),
        Effort::Some => (DeflateCompression::Level(2), Filter::NoFilter),
        Effort::More => (DeflateCompression::Level(6), Filter::NoFilter),
        Effort::Full => (DeflateCompression::Level(6), Filter::Adaptive),
    };
    encoder.set_deflate_compression(compression);
    encoder.set_filter(filter);
    let mut writer = encoder.write_header().map_err(failed)?;
    for Tag { name, text } in parts::split(piece, LONGEST_CHUNK) {
        let compressed = (4097..=parts::PART).contains(&text.len());
        let mut chunk = ITXtChunk::new(name, text);
        chunk.compressed = compressed;
        writer.write_text_chunk(&chunk).map_err(failed)?;
    }
    let mut stream = writer.stream_writer_with_size(1 << 16).map_err(failed)?;
    draw(&mut |row| stream.write_all(row).map_err(|cause| Error::writing(path, cause)))?;
    stream.finish().map_err(failed)?;
    writer.finish().map_err(failed)
}

pub(super) fn encode_printout(
    mut printout: Printout,
    piece: &str,
    out: &mut dyn Sink,
    path: &Path,
    progress: &dyn Progress,
) -> Result<()> {
    encode_rows(out, path, printout.format, piece, Effort::Full, |rows| {
        printout.render(progress, rows)
    })
}

/// Saves the finished pixels of a still's piece, as `render` would.
pub(crate) fn write_still(still: &Piece, pixels: &[u8], path: &Path) -> Result<()> {
    let (page, text) = (Page::of(still)?, still.to_export_toml(file::folder_of(path)));
    file::write_whole(path, |out| {
        encode(out, path, &page, &text, Effort::Full, |rows| rows(pixels))
    })
}

/// The text of the piece in a PNG, if it has one.
pub(super) fn piece_in(path: &Path) -> Result<Option<String>> {
    let failed = |cause| match cause {
        png::DecodingError::LimitsExceeded => Piece::too_long(path),
        _ => Error::reading(path, format!("it is not a whole PNG ({cause})")),
    };
    let file = File::open(path).map_err(|cause| Error::reading(path, cause))?;
    let limits = png::Limits { bytes: 4 * limits::PIECE_BYTES };
    let mut reader =
        png::Decoder::new_with_limits(BufReader::new(file), limits).read_info().map_err(failed)?;
    if !reader.info().utf8_text.iter().any(|chunk| parts::is_ours(&chunk.keyword)) {
        // Optimisers may move text to the end.
        reader.finish().map_err(failed)?;
    }
    let (mut tags, mut room) = (Vec::new(), limits::PIECE_BYTES);
    for chunk in reader.info().utf8_text.iter().filter(|chunk| parts::is_ours(&chunk.keyword)) {
        let mut chunk = chunk.clone();
        chunk.decompress_text_with_limit(room).map_err(|_| {
            let limit = limits::PIECE_BYTES >> 20;
            let problem = format!("its piece is damaged, or longer than the limit of {limit} MiB");
            Error::reading(path, problem)
        })?;
        let text = chunk.get_text().map_err(failed)?;
        room = room.saturating_sub(text.len());
        tags.push(Tag { name: chunk.keyword, text });
    }
    Ok(parts::join(tags))
}

/// Whether a file begins as a PNG does, as far as it goes, and lacks the end of one.
pub(super) fn is_cut_short(path: &Path) -> std::io::Result<bool> {
    let (mut file, mut start, mut end) = (File::open(path)?, Vec::new(), Vec::new());
    (&file).take(SIGNATURE.len() as u64).read_to_end(&mut start)?;
    file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(END.len() as u64)))?;
    file.read_to_end(&mut end)?;
    Ok(SIGNATURE.starts_with(&start) && end != END)
}

/// The size and the RGBA of an 8-bit PNG that we wrote.
pub(crate) fn pixels_in(path: &Path) -> Result<([u32; 2], Vec<u8>)> {
    let file = std::fs::File::open(path).map_err(|cause| Error::reading(path, cause))?;
    let failed = |cause| Error::reading(path, cause);
    let mut reader = png::Decoder::new(BufReader::new(file)).read_info().map_err(failed)?;
    let mut samples = vec![0; reader.output_buffer_size().unwrap_or(0)];
    let frame = reader.next_frame(&mut samples).map_err(failed)?;
    let pixels = samples
        .chunks_exact(frame.color_type.samples())
        .flat_map(|pixel| [pixel[0], pixel[1], pixel[2], 255]);
    Ok(([frame.width, frame.height], pixels.collect()))
}
