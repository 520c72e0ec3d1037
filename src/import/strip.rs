//! A file with nothing in it but what a picture is drawn from: no place, author, camera or notes.

use std::path::Path;

use image::ImageFormat;
use image::metadata::Orientation;

use super::image_file::{self, Cause, Decoded};
use super::{font, svg};
use crate::error::{Error, Result};

/// An image or an SVG. It draws just as its file does, and needs no ffmpeg.
pub(crate) fn stripped_picture(path: &Path) -> Result<Vec<u8>> {
    let strip = || -> Result<Vec<u8>, Cause> {
        let bytes = image_file::read(path)?;
        if !svg::is_svg(&bytes) {
            return stripped_raster(&bytes, path);
        }
        let inner = |bytes: &[u8]| {
            image::guess_format(bytes).ok().and_then(|_| stripped_raster(bytes, path).ok())
        };
        Ok(svg::stripped(&bytes, &inner)?.into())
    };
    strip().map_err(|cause| Error::reading(path, cause))
}

/// An SVG for its outline, in which the pictures inside it have no part.
pub(crate) fn stripped_shape(path: &Path) -> Result<Vec<u8>> {
    let strip = || Ok::<_, Cause>(svg::stripped(&image_file::read(path)?, &|_| None)?.into());
    strip().map_err(|cause| Error::reading(path, cause))
}

fn stripped_raster(bytes: &[u8], path: &Path) -> Result<Vec<u8>, Cause> {
    let decoded = image_file::decode(bytes, path, 0)?;
    match image::guess_format(bytes) {
        Ok(ImageFormat::Jpeg) => Ok(stripped_jpeg(bytes, decoded.orientation)),
        _ => to_png(&decoded),
    }
}

/// A font is needed whole, since a visitor can type any text, and it holds its own licence.
pub(crate) fn unpacked_font(path: &Path) -> Result<Vec<u8>> {
    font::unpacked(super::bundle::read(path, font::MAX_BYTES)?)
        .map_err(|cause| Error::reading(path, cause))
}

/// EXIF data that says nothing else, unless there is nothing to say.
fn exif(orientation: Orientation) -> Option<Vec<u8>> {
    let number = Some(orientation.to_exif()).filter(|&number| number > 1)?;
    Some([&b"MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0"[..], &[number], &[0; 6]].concat())
}

fn to_png(Decoded { pixels, orientation, profile, .. }: &Decoded) -> Result<Vec<u8>, Cause> {
    use png::ColorType::{Grayscale, GrayscaleAlpha, Rgb, Rgba};

    let mut info = png::Info::with_size(pixels.width(), pixels.height());
    info.color_type =
        [Grayscale, GrayscaleAlpha, Rgb, Rgba][usize::from(pixels.color().channel_count()) - 1];
    (info.icc_profile, info.exif_metadata) =
        (profile.clone().map(Into::into), exif(*orientation).map(Into::into));
    let big_endian = |all: &[u16]| all.iter().flat_map(|sample| sample.to_be_bytes()).collect();
    let deep: Option<Vec<u8>> = pixels.as_flat_samples_u16().map(|deep| big_endian(deep.samples));
    info.bit_depth = if deep.is_some() { png::BitDepth::Sixteen } else { png::BitDepth::Eight };
    let mut bytes = Vec::new();
    let mut writer = png::Encoder::with_info(&mut bytes, info)?.write_header()?;
    writer.write_image_data(deep.as_deref().unwrap_or(pixels.as_bytes()))?;
    Ok(writer.finish().map(|()| bytes)?)
}

/// The same scans, with only the segments that say what their colours mean. A phone may put a
/// second picture or a film after the end.
fn stripped_jpeg(bytes: &[u8], orientation: Orientation) -> Vec<u8> {
    let (mut out, mut rest) = (bytes[..2].to_vec(), &bytes[2..]);
    if let Some(exif) = exif(orientation) {
        out.extend([&[0xff, 0xe1, 0, 8 + exif.len() as u8][..], b"Exif\0\0", &exif].concat());
    }
    let is_marker = |pair: &[u8]| pair[0] == 0xff && !matches!(pair[1], 0 | 0xd0..=0xd8 | 0xff);
    while let Some(start) = rest.windows(2).position(is_marker) {
        let (scan, segment) = rest.split_at(start);
        out.extend(scan);
        let &[_, marker @ (..=0xd8 | 0xda..), high, low, ref body @ ..] = segment else { break };
        let length = 2 + usize::from(u16::from_be_bytes([high, low]));
        let Some((whole, after)) = segment.split_at_checked(length) else { break };
        let is_needed = match marker {
            // JFIF, unless it has a thumbnail.
            0xe0 => length == 18,
            0xe2 => body.starts_with(b"ICC_PROFILE"),
            0xee => body.starts_with(b"Adobe"),
            _ => marker < 0xe0,
        };
        out.extend(if is_needed { whole } else { &[] });
        rest = after;
    }
    out.extend([0xff, 0xd9]);
    out
}
