//! From an image file to its pixels, for masks and for images.

use std::io::{Cursor, Read};
use std::path::Path;

use image::codecs::{gif, jpeg, png, tiff, webp};
use image::metadata::Orientation;
use image::{DynamicImage, ImageBuffer, ImageDecoder, ImageError, ImageFormat, ImageResult};

use super::{is_svg, svg_pixels};
use crate::error::Error;
use crate::room;

const MAX_PIXELS: u64 = 200_000_000;
const MAX_BYTES: u64 = 2 << 30;
/// More than any SVG may have.
const MAX_SVG_BYTES: u64 = 64 << 20;
/// The most pixels a side that an SVG is painted on.
const SVG_SIDE: u32 = 4096;
const FORMATS: [ImageFormat; 5] =
    [ImageFormat::Png, ImageFormat::Jpeg, ImageFormat::WebP, ImageFormat::Gif, ImageFormat::Tiff];

pub(super) struct Decoded {
    /// In 8 or 16 bits, and not yet turned.
    pub pixels: DynamicImage,
    pub orientation: Orientation,
    /// The ICC colour profile.
    pub profile: Option<Vec<u8>>,
    /// Whether they were painted from an SVG.
    pub is_artwork: bool,
}

type Cause = Box<dyn std::error::Error>;

/// `kept_side` is the most pixels a side that the caller will keep, which it needs memory for.
pub(super) fn open(path: &Path, kept_side: u32) -> Result<Decoded, Error> {
    let decoded = read(path).and_then(|bytes| decode(&bytes, path, kept_side));
    decoded.map_err(|cause| Error::reading(path, cause))
}

/// The whole file, unless its length or its first bytes rule it out: a film that was dropped on the
/// window by mistake would take seconds to read.
fn read(path: &Path) -> Result<Vec<u8>, Cause> {
    let too_long = || format!("it is past the limit of {} MiB", MAX_BYTES >> 20).into();
    let ((mut file, length), mut bytes) = (super::parcel::open(path)?, Vec::new());
    if length > MAX_BYTES {
        return Err(too_long());
    }
    if (&mut file).take(4096).read_to_end(&mut bytes)? == 0 {
        return Err("it is empty".into());
    }
    if format_of(&bytes).is_some() {
        file.take(MAX_BYTES).read_to_end(&mut bytes)?;
    } else if is_svg(&bytes) {
        file.take(MAX_SVG_BYTES).read_to_end(&mut bytes)?;
    }
    if bytes.len() as u64 > MAX_BYTES { Err(too_long()) } else { Ok(bytes) }
}

fn decode(bytes: &[u8], path: &Path, kept_side: u32) -> Result<Decoded, Cause> {
    if is_svg(bytes) && image::guess_format(bytes).is_err() {
        let pixels = svg_pixels(bytes, path, kept_side.min(SVG_SIDE))?.into();
        let orientation = Orientation::NoTransforms;
        return Ok(Decoded { pixels, orientation, profile: None, is_artwork: true });
    }
    let Some(format) = format_of(bytes) else {
        return Err("it is not a PNG, JPEG, WebP, GIF or TIFF image, or an SVG".into());
    };
    // Its decoder would fill in the rest with grey.
    if format == ImageFormat::Jpeg && !jpeg_ends(bytes) {
        return Err("it is cut short".into());
    }
    let mut decoder = decoder(format, bytes).map_err(explain)?;
    let (width, height) = decoder.dimensions();
    if width.min(height) == 0 {
        return Err("it has no pixels".into());
    }
    if u64::from(width) * u64::from(height) > MAX_PIXELS {
        return Err(
            format!("{width}x{height} is past the limit of 200 megapixels; scale it down").into()
        );
    }
    // A decoder may hold the picture twice, and what is kept passes through 16-bit RGBA.
    let kept = 16 * width.min(kept_side) as usize * height.min(kept_side) as usize;
    room::check(
        2 * decoder.total_bytes() as usize + kept,
        format_args!("its {width}x{height} pixels"),
    )?;
    let orientation = decoder.orientation()?;
    let profile = decoder.icc_profile().unwrap_or_default();
    let pixels = without_floats(DynamicImage::from_decoder(decoder).map_err(explain)?);
    Ok(Decoded { pixels, orientation, profile, is_artwork: false })
}

fn format_of(bytes: &[u8]) -> Option<ImageFormat> {
    image::guess_format(bytes).ok().filter(|format| FORMATS.contains(format))
}

/// The decoder for one of [`FORMATS`]. Decoders are generic, so they are compiled here, and
/// `ImageReader` would bring those of all the other formats that nannou turns on.
fn decoder(format: ImageFormat, bytes: &[u8]) -> ImageResult<Box<dyn ImageDecoder + '_>> {
    let file = Cursor::new(bytes);
    let mut decoder: Box<dyn ImageDecoder> = match format {
        ImageFormat::Jpeg => Box::new(jpeg::JpegDecoder::new(file)?),
        ImageFormat::WebP => Box::new(webp::WebPDecoder::new(file)?),
        ImageFormat::Gif => Box::new(gif::GifDecoder::new(file)?),
        ImageFormat::Tiff => Box::new(tiff::TiffDecoder::new(file)?),
        _ => Box::new(png::PngDecoder::new(file)?),
    };
    decoder.set_limits(image::Limits::no_limits())?;
    Ok(decoder)
}

fn without_floats(image: DynamicImage) -> DynamicImage {
    let Some(floats) = image.as_flat_samples_f32() else { return image };
    let (width, height) = (image.width(), image.height());
    let levels = floats.samples.iter().map(|float| (float * 65_535.0).round() as u16).collect();
    let image = match image.has_alpha() {
        true => ImageBuffer::from_raw(width, height, levels).map(DynamicImage::ImageRgba16),
        false => ImageBuffer::from_raw(width, height, levels).map(DynamicImage::ImageRgb16),
    };
    image.expect("it has as many samples as before")
}

fn explain(error: ImageError) -> String {
    match error {
        ImageError::IoError(_) | ImageError::Decoding(_) => {
            format!("it is damaged or cut short ({error})")
        }
        other => other.to_string(),
    }
}

/// Whether a JPEG has its end marker. Its header may hold a thumbnail with one of its own.
fn jpeg_ends(bytes: &[u8]) -> bool {
    // Each segment of the header gives its length. The first scan, 0xda, is where that ends.
    let mut rest = bytes.get(2..).unwrap_or_default();
    while let &[0xff, 0xc0..=0xd9 | 0xdb..=0xfe, high, low, ..] = rest {
        rest = rest.get(2 + usize::from(u16::from_be_bytes([high, low]))..).unwrap_or_default();
    }
    rest.windows(2).any(|pair| pair == [0xff, 0xd9])
}
