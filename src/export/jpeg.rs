//! JPEG, with the piece in its XMP. A piece that is too long for that is kept in segments of our own.

use std::cell::RefCell;
use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::Path;
use std::sync::mpsc::{Receiver, sync_channel};

use jpeg_encoder::{
    Encoder, EncodingError, ImageBuffer, JpegColorType, PixelDensity, SamplingFactor, rgb_to_ycbcr,
};

use super::file::Sink;
use super::parts::{self, Tag};
use super::xmp;
use crate::error::{Error, Result};
use crate::limits;
use crate::print::{Printout, RowFormat, Space};
use crate::render::Progress;

/// With colour at full resolution, this keeps hairlines clean in print.
const QUALITY: u8 = 95;
const XMP_HEADER: &str = "http://ns.adobe.com/xap/1.0/\0";
/// The most bytes of text in one segment.
const LONGEST: usize = 65_000;
/// The number of the application segments that hold a long piece.
const OWN_SEGMENT: u8 = 15;
/// How far the drawing may get ahead of the encoder.
const WAITING_ROWS: usize = 64;

/// The encoder asks for rows, and a renderer hands them over. So each has a thread, with this between them.
struct Incoming {
    format: RowFormat,
    rows: Receiver<Vec<u8>>,
    /// The latest row and its number. The last is asked for again, to fill its blocks.
    latest: RefCell<(Option<u16>, Vec<u8>)>,
}

impl ImageBuffer for Incoming {
    fn get_jpeg_color_type(&self) -> JpegColorType {
        if self.format.space == Space::Gray { JpegColorType::Luma } else { JpegColorType::Ycbcr }
    }

    fn width(&self) -> u16 {
        self.format.size[0] as u16
    }

    fn height(&self) -> u16 {
        self.format.size[1] as u16
    }

    fn fill_buffers(&self, y: u16, [luma, blue, red, _]: &mut [Vec<u8>; 4]) {
        let (number, row) = &mut *self.latest.borrow_mut();
        if number.replace(y) != Some(y) {
            // If the drawing has failed, the file is thrown away.
            let blank = |_| vec![0; usize::from(self.width()) * self.format.pixel_bytes()];
            *row = self.rows.recv().unwrap_or_else(blank);
        }
        if self.format.space == Space::Gray {
            return luma.extend(&*row);
        }
        for &[r, g, b] in row.as_chunks().0 {
            let (y, cb, cr) = rgb_to_ycbcr(r, g, b);
            luma.push(y);
            blue.push(cb);
            red.push(cr);
        }
    }
}

pub(super) fn encode(
    mut printout: Printout,
    piece: &str,
    out: &mut dyn Sink,
    path: &Path,
    progress: &dyn Progress,
) -> Result<()> {
    let (format, profile) = (printout.format, printout.colors.profile());
    if format.size.iter().any(|&side| side > u16::MAX.into()) {
        return Err(Error::writing(
            path,
            "a JPEG has at most 65535 pixels a side; use a lower --dpi",
        ));
    }
    let (sender, rows) = sync_channel(WAITING_ROWS);
    let compress = move || -> Result<(), EncodingError> {
        let mut encoder = Encoder::new(out, QUALITY);
        encoder.set_sampling_factor(SamplingFactor::R_4_4_4);
        format.dpi.inspect(|&dpi| encoder.set_density(PixelDensity::dpi(dpi as u16)));
        for (number, text) in segments(piece) {
            encoder.add_app_segment(number, text.into())?;
        }
        profile.map_or(Ok(()), |profile| encoder.add_icc_profile(&profile))?;
        encoder.encode_image(Incoming { format, rows, latest: RefCell::default() })
    };
    std::thread::scope(|scope| {
        let encoder = scope.spawn(compress);
        let stopped = |_| Error::writing(path, "the encoder has stopped");
        let drawn =
            printout.render(progress, &mut move |row| sender.send(row.into()).map_err(stopped));
        let written = encoder.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        written.map_err(|cause| Error::writing(path, cause)).and(drawn)
    })
}

/// The number and the text of each segment that holds the piece.
fn segments(piece: &str) -> Vec<(u8, String)> {
    let xmp = |text| (1, format!("{XMP_HEADER}{}", xmp::packet(text)));
    if xmp(piece).1.len() <= LONGEST {
        return vec![xmp(piece)];
    }
    let own = |Tag { name, text }| (OWN_SEGMENT, format!("{name}\0{text}"));
    [xmp("")].into_iter().chain(parts::split(piece, LONGEST).into_iter().map(own)).collect()
}

/// The text of the piece in a JPEG, if it has one.
pub(super) fn piece_in(path: &Path) -> Result<Option<String>> {
    match xmp::piece_in(path)? {
        Some(text) if text.is_empty() => {
            own_segments(path).map(parts::join).map_err(|cause| Error::reading(path, cause))
        }
        found => Ok(found),
    }
}

fn own_segments(path: &Path) -> io::Result<Vec<Tag>> {
    let mut file = BufReader::new(File::open(path)?).take(2 * limits::PIECE_BYTES as u64);
    let (mut head, mut tags) = ([0; 4], Vec::new());
    file.read_exact(&mut head[..2])?;
    loop {
        file.read_exact(&mut head)?;
        let [0xff, marker @ 0xe0..=0xef, high, low] = head else { return Ok(tags) };
        let mut bytes = vec![0; u16::from_be_bytes([high, low]).saturating_sub(2).into()];
        file.read_exact(&mut bytes)?;
        let text = str::from_utf8(&bytes).ok().filter(|_| marker - 0xe0 == OWN_SEGMENT);
        let parts = text.and_then(|text| text.split_once('\0'));
        tags.extend(parts.map(|(name, text)| Tag { name: name.into(), text: text.into() }));
    }
}
