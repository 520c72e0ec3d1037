//! From an image file to a mask.

use std::io::Cursor;
use std::path::Path;

use image::{
    DynamicImage, GenericImageView, ImageDecoder, ImageError, ImageFormat, ImageReader, Rgba,
};

use crate::error::Error;
use crate::flow::Mask;
use crate::room;

const MAX_PIXELS: u64 = 200_000_000;
/// Larger images are scaled down to this many pixels a side.
const KEPT_SIDE: u32 = 2048;
const FORMATS: [ImageFormat; 5] =
    [ImageFormat::Png, ImageFormat::Jpeg, ImageFormat::WebP, ImageFormat::Gif, ImageFormat::Tiff];

impl Mask {
    /// Reads a PNG, JPEG, WebP, GIF or TIFF, turned as its EXIF data says. A black shape on a
    /// transparent ground counts as bright.
    ///
    /// # Errors
    ///
    /// If the file cannot be read, is cut short, has more than 200 megapixels, or is black all over.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        let bytes = super::read(path, 2 << 30)?;
        let Decoded { image, is_silhouette } =
            decode(&bytes).map_err(|cause| Error::reading(path, cause))?;
        let image = image.into_rgba16();
        let lit = |pixel: &Rgba<u16>| (luma(pixel.0) * u64::from(pixel[3]) / 65_535) as u16;
        let mut levels: Vec<u16> = image.pixels().map(lit).collect();
        let is_dark = |levels: &[u16]| levels.iter().all(|&level| level == 0);
        if is_silhouette || is_dark(&levels) && image.pixels().any(|pixel| pixel[3] == 0) {
            levels = image.pixels().map(|pixel| pixel[3]).collect();
        }
        if is_dark(&levels) {
            return Err(Error::reading(
                path,
                "it is black all over, so nothing could be born; paint white where things should start",
            ));
        }
        let size = [image.width() as usize, image.height() as usize];
        Ok(Self::new(size, &levels, crc32fast::hash(&bytes)))
    }
}

fn luma<T: Into<u64>>([red, green, blue, _]: [T; 4]) -> u64 {
    (2126 * red.into() + 7152 * green.into() + 722 * blue.into()) / 10_000
}

struct Decoded {
    /// Upright, and no larger than is kept.
    image: DynamicImage,
    is_silhouette: bool,
}

fn decode(bytes: &[u8]) -> Result<Decoded, Box<dyn std::error::Error>> {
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
    let kept = 16 * width.min(KEPT_SIDE) as usize * height.min(KEPT_SIDE) as usize;
    room::check(
        2 * decoder.total_bytes() as usize + kept,
        format_args!("its {width}x{height} pixels"),
    )?;
    let orientation = decoder.orientation()?;
    let mut image = DynamicImage::from_decoder(decoder).map_err(explain)?;
    // Scaling mixes in the colour of transparent pixels, so this comes first.
    let is_silhouette = image.has_alpha() && is_silhouette(&image);
    if width.max(height) > KEPT_SIDE {
        image = image.thumbnail(KEPT_SIDE, KEPT_SIDE);
    }
    image.apply_orientation(orientation);
    Ok(Decoded { image, is_silhouette })
}

fn explain(error: ImageError) -> String {
    match error {
        ImageError::IoError(_) | ImageError::Decoding(_) => {
            format!("it is damaged or cut short ({error})")
        }
        other => other.to_string(),
    }
}

/// Whether it is a black shape on a transparent ground, give or take a dot of colour: nine tenths
/// of the shape are black, and going by brightness the rest would get far more than its share.
fn is_silhouette(image: &DynamicImage) -> bool {
    // How much of the shape has each brightness.
    let (mut shape, mut clear) = ([0u64; 256], 0u64);
    for (_, _, Rgba(pixel)) in image.pixels() {
        shape[luma(pixel) as usize] += u64::from(pixel[3]);
        clear += u64::from(pixel[3] == 0);
    }
    let (area, black) = (shape.iter().sum::<u64>(), shape[..3].iter().sum::<u64>());
    let light =
        |levels: &[u64]| levels.iter().zip(0..).map(|(area, level)| area * level).sum::<u64>();
    // With less ground than this it is a picture with rounded corners.
    10 * clear >= u64::from(image.width()) * u64::from(image.height())
        && 10 * black >= 9 * area
        && (10 * shape[0] >= 9 * area || 5 * light(&shape[..3]) < 4 * light(&shape))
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
