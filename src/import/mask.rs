//! From an image file to a mask.

use std::path::Path;

use image::imageops::thumbnail;
use image::{Primitive, RgbaImage};

use super::image_file::{Decoded, open};
use super::mask_artwork::logo;
use super::samples::Samples;
use crate::error::Error;
use crate::flow::Mask;

impl Mask {
    /// Reads any file that [`Image::open`](crate::drawing::Image::open) does. In an SVG, or a picture
    /// with a white border, whatever stands out from the page counts as bright. So does a black shape on
    /// a transparent ground.
    ///
    /// # Errors
    ///
    /// If the file cannot be read, is cut short, has more than 200 megapixels, or is black all over.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::open_as(path.as_ref(), false)
    }

    /// With `takes_bright`, a white border does not make a picture a logo on its page.
    pub(crate) fn open_as(path: &Path, takes_bright: bool) -> Result<Self, Error> {
        let Decoded { pixels: image, orientation, is_artwork, .. } = open(path, Self::KEPT_SIDE)?;
        let size = [image.width(), image.height()];
        if let Some(mask) = image.as_rgba8().filter(|_| is_artwork).and_then(logo) {
            return Ok(mask);
        }
        let kept = kept_size(size);
        // Scaling mixes in the colour of transparent pixels, so a silhouette is told before it.
        let (is_silhouette, scaled) = match image.as_flat_samples_u16() {
            Some(deep) => {
                let samples = Samples::new(deep.samples, size);
                let scaled = (kept != size).then(|| thumbnail(&samples, kept[0], kept[1]));
                (is_silhouette(samples), widened(scaled.as_deref().unwrap_or(deep.samples)))
            }
            None => {
                let samples = Samples::new(image.as_bytes(), size);
                let scaled = (kept != size).then(|| thumbnail(&samples, kept[0], kept[1]));
                (is_silhouette(samples), widened(scaled.as_deref().unwrap_or(image.as_bytes())))
            }
        };
        let image = Samples::new(&scaled, kept).oriented(orientation);
        if !takes_bright && !is_artwork && has_white_border(image) {
            let bytes = image.each().flatten().map(|sample| (sample >> 8) as u8).collect();
            let page = RgbaImage::from_raw(image.size()[0], image.size()[1], bytes);
            if let Some(mask) = page.as_ref().and_then(logo) {
                return Ok(mask);
            }
        }
        let lit = |pixel: [u16; 4]| (luma(pixel) * u64::from(pixel[3]) / 65_535) as u16;
        let mut levels: Vec<u16> = image.each().map(lit).collect();
        let is_dark = |levels: &[u16]| levels.iter().all(|&level| level == 0);
        if is_silhouette || is_dark(&levels) && image.each().any(|pixel| pixel[3] == 0) {
            levels = image.each().map(|pixel| pixel[3]).collect();
        }
        if is_dark(&levels) {
            return Err(Error::reading(
                path,
                "it is black all over, so nothing could be born; paint white where things should start",
            ));
        }
        Ok(Self::new(image.size().map(|side| side as usize), &levels))
    }
}

/// Whether three quarters of its border are white, or as near as paper is.
fn has_white_border(image: Samples<u16>) -> bool {
    let [width, height] = image.size();
    let across = (0..width).flat_map(|x| [(x, 0), (x, height - 1)]);
    let border = across.chain((0..height).flat_map(|y| [(0, y), (width - 1, y)]));
    let white = border.filter(|&(x, y)| image.rgba(x, y).iter().all(|&sample| sample >= 0xe000));
    4 * white.count() >= 3 * 2 * (width + height) as usize
}

fn kept_size(size: [u32; 2]) -> [u32; 2] {
    let ratio = (f64::from(Mask::KEPT_SIDE) / f64::from(size[0].max(size[1]))).min(1.0);
    size.map(|side| ((f64::from(side) * ratio).round() as u32).max(1))
}

/// Samples of 8 or 16 bits, in 16.
fn widened<T: Primitive + Into<u16>>(samples: &[T]) -> Vec<u16> {
    let factor = u16::MAX / T::DEFAULT_MAX_VALUE.into();
    samples.iter().map(|&sample| sample.into() * factor).collect()
}

fn luma<T: Into<u64>>([red, green, blue, _]: [T; 4]) -> u64 {
    (2126 * red.into() + 7152 * green.into() + 722 * blue.into()) / 10_000
}

/// Whether it is a black shape on a transparent ground, give or take a dot of colour: nine tenths
/// of the shape are black, and going by brightness the rest would get far more than its share.
fn is_silhouette<T: Primitive + Into<u32>>(image: Samples<T>) -> bool {
    if !image.has_alpha() {
        return false;
    }
    let divisor = T::DEFAULT_MAX_VALUE.into() / 255;
    // How much of the shape has each brightness.
    let (mut shape, mut clear) = ([0u64; 256], 0u64);
    for pixel in image.each() {
        let pixel = pixel.map(|sample| (sample.into() + divisor / 2) / divisor);
        shape[luma(pixel) as usize] += u64::from(pixel[3]);
        clear += u64::from(pixel[3] == 0);
    }
    let (area, black) = (shape.iter().sum::<u64>(), shape[..3].iter().sum::<u64>());
    let light =
        |levels: &[u64]| levels.iter().zip(0..).map(|(area, level)| area * level).sum::<u64>();
    // With less ground than this it is a picture with rounded corners.
    10 * clear >= image.size().map(u64::from).iter().product()
        && 10 * black >= 9 * area
        && (10 * shape[0] >= 9 * area || 5 * light(&shape[..3]) < 4 * light(&shape))
}
