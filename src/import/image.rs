//! From an image file to a colour image.

use std::path::Path;

use image::Primitive;

use super::image_file::{Decoded, open};
use super::image_profile::Profile;
use super::samples::Samples;
use crate::canvas::{Image, premultiplied};
use crate::error::Error;

impl Image {
    /// Reads a PNG, JPEG, WebP, GIF, TIFF or HEIC, or with ffmpeg an AVIF, BMP or PSD, turned upright. Its
    /// colour profile is converted to sRGB. An SVG's page is painted
    /// on 4,096 pixels a side.
    ///
    /// # Errors
    ///
    /// If the file cannot be read, is cut short, or has more than 200 megapixels.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        let Decoded { pixels, orientation, profile, .. } = open(path.as_ref(), Self::KEPT_SIDE)?;
        let size = [pixels.width(), pixels.height()];
        let icc = profile.as_deref();
        Ok(match pixels.as_flat_samples_u16() {
            Some(deep) => convert(Samples::new(deep.samples, size).oriented(orientation), icc),
            None => convert(Samples::new(pixels.as_bytes(), size).oriented(orientation), icc),
        })
    }
}

fn convert<T: Primitive + Into<usize> + Sync>(samples: Samples<T>, icc: Option<&[u8]>) -> Image {
    let most = T::DEFAULT_MAX_VALUE.into() as f32;
    let profile = Profile::new(icc, most as u16);
    Image::from_rows(samples.size(), &|y, row| {
        for (out, x) in row.iter_mut().zip(0..) {
            let [red, green, blue, alpha] = samples.rgba(x, y as u32).map(T::into);
            *out = premultiplied(profile.light([red, green, blue]), alpha as f32 / most);
        }
    })
}
