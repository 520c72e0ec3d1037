//! From an image file to a mask.

use std::path::Path;

use image::{DynamicImage, GenericImageView, Rgba};

use super::image_file::{Decoded, open};
use super::mask_artwork;
use crate::error::Error;
use crate::flow::Mask;

/// Larger images are scaled down to this many pixels a side.
const KEPT_SIDE: u32 = Mask::KEPT_SIDE;

impl Mask {
    /// Reads a PNG, JPEG, WebP, GIF or TIFF, turned as its EXIF data says. A black shape on a
    /// transparent ground counts as bright. In an SVG, so does whatever stands out from the page.
    ///
    /// # Errors
    ///
    /// If the file cannot be read, is cut short, has more than 200 megapixels, or is black all over.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        let Decoded { pixels: mut image, orientation, is_artwork, checksum, .. } =
            open(path, KEPT_SIDE)?;
        let artwork = image.as_rgba8().filter(|_| is_artwork).and_then(mask_artwork::levels);
        if let Some(levels) = artwork.filter(|levels| levels.iter().any(|&level| level > 0)) {
            return Ok(Self::new(
                [image.width() as usize, image.height() as usize],
                &levels,
                checksum,
            ));
        }
        // Scaling mixes in the colour of transparent pixels, so this comes first.
        let is_silhouette = image.has_alpha() && is_silhouette(&image);
        if image.width().max(image.height()) > KEPT_SIDE {
            image = image.thumbnail(KEPT_SIDE, KEPT_SIDE);
        }
        image.apply_orientation(orientation);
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
        Ok(Self::new(size, &levels, checksum))
    }

    /// The same, with the file's checksum.
    pub(crate) fn open_checked(path: &Path) -> Result<(Self, u32), Error> {
        Self::open(path).map(|mask| (mask.clone(), mask.checksum()))
    }
}

fn luma<T: Into<u64>>([red, green, blue, _]: [T; 4]) -> u64 {
    (2126 * red.into() + 7152 * green.into() + 722 * blue.into()) / 10_000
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
