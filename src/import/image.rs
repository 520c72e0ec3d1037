//! From an image file to a colour image.

use std::path::Path;

use image::DynamicImage;

use super::image_file::{Decoded, open};
use super::image_profile::Profile;
use crate::canvas::{Image, premultiplied};
use crate::error::Error;

impl Image {
    /// Reads a PNG, JPEG, WebP, GIF or TIFF, turned as its EXIF data says. An RGB or grey colour
    /// profile is converted to sRGB. CMYK is converted without its profile. An SVG's page is painted
    /// on 4,096 pixels a side.
    ///
    /// # Errors
    ///
    /// If the file cannot be read, is cut short, or has more than 200 megapixels.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        Ok(Self::open_checked(path.as_ref())?.0)
    }

    /// The same, with the file's checksum.
    pub(crate) fn open_checked(path: &Path) -> Result<(Self, u32), Error> {
        let Decoded { mut pixels, orientation, profile, checksum, .. } =
            open(path, Self::KEPT_SIDE)?;
        if matches!(pixels, DynamicImage::ImageRgb32F(_) | DynamicImage::ImageRgba32F(_)) {
            pixels = pixels.into_rgba16().into();
        }
        pixels.apply_orientation(orientation);
        let size = [pixels.width(), pixels.height()];
        let profile = |most| Profile::new(profile.as_deref(), most);
        let image = match pixels.as_flat_samples_u16() {
            Some(deep) => convert(deep.samples, size, &profile(u16::MAX)),
            None => convert(pixels.as_bytes(), size, &profile(u8::MAX.into())),
        };
        Ok((image, checksum))
    }
}

/// `levels` has one to four channels: grey or colour, and then perhaps alpha.
fn convert<T: Copy + Into<usize> + Sync>(levels: &[T], size: [u32; 2], profile: &Profile) -> Image {
    let stride = levels.len() / size[1] as usize;
    let (channels, most) = (stride / size[0] as usize, ((1 << (8 * size_of::<T>())) - 1) as f32);
    Image::from_rows(size, &|y, row| {
        for (out, pixel) in row.iter_mut().zip(levels[y * stride..].chunks_exact(channels)) {
            let rgb = if channels < 3 { [pixel[0]; 3] } else { [pixel[0], pixel[1], pixel[2]] };
            let alpha = if channels % 2 == 0 { pixel[channels - 1].into() as f32 } else { most };
            *out = premultiplied(profile.light(rgb.map(T::into)), alpha / most);
        }
    })
}
