//! From an image file to its pixels, for masks and for images.

use std::io::Cursor;

use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader};

use crate::room;

const MAX_PIXELS: u64 = 200_000_000;
const FORMATS: [ImageFormat; 5] =
    [ImageFormat::Png, ImageFormat::Jpeg, ImageFormat::WebP, ImageFormat::Gif, ImageFormat::Tiff];

pub(super) struct Decoded {
    /// As they are stored, before they are turned.
    pub pixels: DynamicImage,
    pub orientation: Orientation,
}

/// `kept_side` is the most pixels a side that the caller will keep, which it needs memory for.
pub(super) fn decode(bytes: &[u8], kept_side: u32) -> Result<Decoded, Box<dyn std::error::Error>> {
    let mut reader = ImageReader::new(Cursor::new(bytes)).with_guessed_format()?;
    match reader.format().filter(|format| FORMATS.contains(format)) {
        None => return Err("it is not a PNG, JPEG, WebP, GIF or TIFF image".into()),
        // Its decoder would fill in the rest with grey.
        Some(ImageFormat::Jpeg) if !jpeg_ends(bytes) => return Err("it is cut short".into()),
        Some(_) => reader.no_limits(),
    }
    let mut decoder = reader.into_decoder().map_err(explain)?;
    let (width, height) = decoder.dimensions();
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
    let pixels = DynamicImage::from_decoder(decoder).map_err(explain)?;
    Ok(Decoded { pixels, orientation })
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
