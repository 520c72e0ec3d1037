//! From an image file to a mask.

use std::io::Cursor;
use std::path::Path;

use image::{DynamicImage, ImageDecoder, ImageReader};

use crate::error::Error;
use crate::flow::Mask;

const MAX_PIXELS: u64 = 200_000_000;
/// Larger images are scaled down to this many pixels a side.
const KEPT_SIDE: u32 = 2048;

impl Mask {
    /// Reads a PNG or JPEG, turned as its EXIF data says. A black shape on a transparent ground
    /// counts as bright.
    ///
    /// # Errors
    ///
    /// If the file cannot be read, has more than 200 megapixels, or is black all over.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        let bytes = std::fs::read(path).map_err(|cause| Error::reading(path, cause))?;
        let image = decode(&bytes).map_err(|cause| Error::reading(path, cause))?.into_rgba16();
        let lit = |&image::Rgba([r, g, b, alpha]): &image::Rgba<u16>| {
            let luma = (2126 * u64::from(r) + 7152 * u64::from(g) + 722 * u64::from(b)) / 10_000;
            (luma * u64::from(alpha) / 65_535) as u16
        };
        let mut levels: Vec<u16> = image.pixels().map(lit).collect();
        if levels.iter().all(|&level| level == 0) && image.pixels().any(|pixel| pixel[3] == 0) {
            levels = image.pixels().map(|pixel| pixel[3]).collect();
        }
        if levels.iter().all(|&level| level == 0) {
            return Err(Error::reading(
                path,
                "it is black all over, so nothing could be born; paint white where things should start",
            ));
        }
        let size = [image.width() as usize, image.height() as usize];
        Ok(Self::new(size, &levels, crc32fast::hash(&bytes)))
    }
}

fn decode(bytes: &[u8]) -> Result<DynamicImage, Box<dyn std::error::Error>> {
    let mut reader = ImageReader::new(Cursor::new(bytes)).with_guessed_format()?;
    if !matches!(reader.format(), Some(image::ImageFormat::Png | image::ImageFormat::Jpeg)) {
        return Err("it is not a PNG or JPEG image".into());
    }
    reader.no_limits();
    let mut decoder = reader.into_decoder()?;
    let (width, height) = decoder.dimensions();
    if u64::from(width) * u64::from(height) > MAX_PIXELS {
        return Err(
            format!("{width}x{height} is past the limit of 200 megapixels; scale it down").into()
        );
    }
    let orientation = decoder.orientation()?;
    let mut image = DynamicImage::from_decoder(decoder)?;
    if width.max(height) > KEPT_SIDE {
        image = image.thumbnail(KEPT_SIDE, KEPT_SIDE);
    }
    image.apply_orientation(orientation);
    Ok(image)
}
