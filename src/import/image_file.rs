//! From an image file to its pixels, for masks and for images.

use std::io::{Cursor, Read};
use std::path::Path;

use image::codecs::{gif, jpeg, png, tiff, webp};
use image::metadata::Orientation;
use image::{DynamicImage, ImageBuffer, ImageDecoder, ImageError, ImageFormat, ImageResult};

use super::image_foreign::Foreign;
use super::image_table::Table;
use super::{is_svg, svg_pixels};
use crate::error::Error;
use crate::memory_check;

const MAX_PIXELS: u64 = 200_000_000;
const MAX_BYTES: u64 = 2 << 30;
/// More than any SVG may have.
const MAX_SVG_BYTES: u64 = 64 << 20;
/// The most pixels a side that an SVG is painted on.
const SVG_SIDE: u32 = 4096;
const FORMATS: [ImageFormat; 5] =
    [ImageFormat::Png, ImageFormat::Jpeg, ImageFormat::WebP, ImageFormat::Gif, ImageFormat::Tiff];
const UNKNOWN: &str =
    "it is not a PNG, JPEG, WebP, GIF, TIFF, HEIC, AVIF, BMP or PSD image, or an SVG";

pub(super) struct Decoded {
    /// In 8 or 16 bits, and not yet turned.
    pub pixels: DynamicImage,
    pub orientation: Orientation,
    /// The ICC colour profile.
    pub profile: Option<Vec<u8>>,
    /// Whether they were painted from an SVG.
    pub is_artwork: bool,
}

pub(super) type Cause = Box<dyn std::error::Error>;

/// `kept_side` is the most pixels a side that the caller will keep, which it needs memory for.
pub(super) fn open(path: &Path, kept_side: u32) -> Result<Decoded, Error> {
    let decoded = read(path).and_then(|bytes| decode(&bytes, path, kept_side));
    decoded.map_err(|cause| Error::reading(path, cause))
}

/// The whole file, unless its length or its first bytes rule it out: a film that was dropped on the
/// window by mistake would take seconds to read.
pub(super) fn read(path: &Path) -> Result<Vec<u8>, Cause> {
    let too_long = || format!("it is past the limit of {} MiB", MAX_BYTES >> 20).into();
    let ((mut file, length), mut bytes) = (super::bundle::open(path)?, Vec::new());
    if length > MAX_BYTES {
        return Err(too_long());
    }
    if (&mut file).take(4096).read_to_end(&mut bytes)? == 0 {
        return Err("it is empty".into());
    }
    if format_of(&bytes).is_some() || Foreign::of(&bytes).is_some() {
        file.take(MAX_BYTES).read_to_end(&mut bytes)?;
    } else if is_svg(&bytes) {
        file.take(MAX_SVG_BYTES).read_to_end(&mut bytes)?;
    }
    if bytes.len() as u64 > MAX_BYTES { Err(too_long()) } else { Ok(bytes) }
}

pub(super) fn decode(bytes: &[u8], path: &Path, kept_side: u32) -> Result<Decoded, Cause> {
    if is_svg(bytes) && image::guess_format(bytes).is_err() {
        let pixels = svg_pixels(bytes, path, kept_side.min(SVG_SIDE))?.into();
        let orientation = Orientation::NoTransforms;
        return Ok(Decoded { pixels, orientation, profile: None, is_artwork: true });
    }
    let converted = |kind: Foreign| -> Result<Decoded, Cause> {
        let decoded = decode_as(ImageFormat::Png, &kind.to_png(bytes)?, kept_side)?;
        let orientation = kind.orientation(bytes).unwrap_or(decoded.orientation);
        Ok(Decoded { orientation, ..decoded })
    };
    match (format_of(bytes), Foreign::of(bytes)) {
        (Some(ImageFormat::Tiff), _) if is_other_tiff(bytes) => converted(Foreign::Tiff),
        (Some(format), _) => decode_as(format, bytes, kept_side),
        #[cfg(not(target_family = "wasm"))]
        (None, Some(Foreign::Heic)) => decode_heic(bytes, kept_side),
        (None, Some(kind)) => converted(kind),
        (None, None) => Err(UNKNOWN.into()),
    }
}

fn is_other_tiff(bytes: &[u8]) -> bool {
    matches!(decoder(ImageFormat::Tiff, bytes), Err(ImageError::Unsupported(_)))
}

/// Fails unless there is room for an image that takes this many bytes while it is decoded.
fn check_size([width, height]: [u32; 2], bytes: u64, kept_side: u32) -> Result<(), Cause> {
    if width.min(height) == 0 {
        return Err("it has no pixels".into());
    }
    if u64::from(width) * u64::from(height) > MAX_PIXELS {
        return Err(
            format!("{width}x{height} is past the limit of 200 megapixels; scale it down").into()
        );
    }
    // What is kept passes through 16-bit RGBA.
    let kept = 16 * width.min(kept_side) as usize * height.min(kept_side) as usize;
    Ok(memory_check::check(bytes as usize + kept, format_args!("its {width}x{height} pixels"))?)
}

#[cfg(not(target_family = "wasm"))]
fn decode_heic(bytes: &[u8], kept_side: u32) -> Result<Decoded, Cause> {
    let explain = |error| format!("it is damaged, or a kind of HEIC that is not read ({error})");
    let found = heic_decoder::probe(bytes).map_err(explain)?;
    let size = [found.width as u32, found.height as u32];
    check_size(size, 24 * u64::from(size[0]) * u64::from(size[1]), kept_side)?;
    let image = heic_decoder::decode(bytes).map_err(explain)?;
    let (width, height) = (image.width as u32, image.height as u32);
    let pixels = match image.bit_depth_luma {
        ..=8 => ImageBuffer::from_raw(width, height, image.to_rgba8().map_err(explain)?.data)
            .map(DynamicImage::ImageRgba8),
        _ => ImageBuffer::from_raw(width, height, image.to_rgba16().map_err(explain)?.data)
            .map(DynamicImage::ImageRgba16),
    };
    let (orientation, profile) = (Orientation::NoTransforms, image.metadata.icc_profile);
    Ok(Decoded { pixels: pixels.ok_or("it is damaged")?, orientation, profile, is_artwork: false })
}

fn decode_as(format: ImageFormat, bytes: &[u8], kept_side: u32) -> Result<Decoded, Cause> {
    // Its decoder would fill in the rest with grey.
    if format == ImageFormat::Jpeg && !jpeg_ends(bytes) {
        return Err("it is cut short".into());
    }
    let mut decoder = decoder(format, bytes).map_err(explain)?;
    // A decoder may hold the picture twice.
    check_size(decoder.dimensions().into(), decoder.total_bytes().saturating_mul(2), kept_side)?;
    let (orientation, profile) =
        (decoder.orientation()?, decoder.icc_profile().unwrap_or_default());
    // Only now, since a TIFF's decoder then reads no tag that is long beside its pixels.
    decoder.set_limits(image::Limits::no_limits())?;
    let pixels = without_floats(DynamicImage::from_decoder(decoder).map_err(explain)?);
    let mut converted = None;
    if let Some(table) = profile.as_deref().and_then(Table::new) {
        let size = [pixels.width(), pixels.height()];
        check_size(size, 20 * u64::from(size[0]) * u64::from(size[1]), kept_side)?;
        converted = table.convert(format, bytes, &pixels);
    }
    let profile = profile.filter(|_| converted.is_none());
    Ok(Decoded { pixels: converted.unwrap_or(pixels), orientation, profile, is_artwork: false })
}

fn format_of(bytes: &[u8]) -> Option<ImageFormat> {
    image::guess_format(bytes).ok().filter(|format| FORMATS.contains(format))
}

/// The decoder for one of [`FORMATS`]. Decoders are generic, so they are compiled here, and
/// `ImageReader` would bring those of all the other formats that nannou turns on.
fn decoder(format: ImageFormat, bytes: &[u8]) -> ImageResult<Box<dyn ImageDecoder + '_>> {
    let file = Cursor::new(bytes);
    Ok(match format {
        ImageFormat::Jpeg => Box::new(jpeg::JpegDecoder::new(file)?),
        ImageFormat::WebP => Box::new(webp::WebPDecoder::new(file)?),
        ImageFormat::Gif => Box::new(gif::GifDecoder::new(file)?),
        ImageFormat::Tiff => Box::new(tiff::TiffDecoder::new(file)?),
        _ => Box::new(png::PngDecoder::new(file)?),
    })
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
