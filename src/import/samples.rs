//! A decoded image's samples as RGBA, in any orientation.
//!
//! `DynamicImage` has methods for this, but they are compiled in `image`, which is too large to
//! optimise in a first build. This view is compiled here.

use image::metadata::Orientation;
use image::{GenericImageView, Primitive, Rgba};

#[derive(Clone, Copy)]
pub(super) struct Samples<'a, T> {
    samples: &'a [T],
    /// One to four: grey or colour, and then perhaps alpha.
    channels: usize,
    size: [u32; 2],
    /// Where the top left pixel starts.
    origin: isize,
    /// The distance to the next pixel on the right, and to the one below.
    strides: [isize; 2],
}

impl<'a, T: Primitive> Samples<'a, T> {
    /// For samples that are stored row by row.
    pub fn new(samples: &'a [T], size: [u32; 2]) -> Self {
        let row = samples.len() / size[1] as usize;
        let channels = row / size[0] as usize;
        Self { samples, channels, size, origin: 0, strides: [channels as isize, row as isize] }
    }

    /// The same image, turned upright.
    pub fn oriented(self, orientation: Orientation) -> Self {
        match orientation {
            Orientation::NoTransforms => self,
            Orientation::FlipHorizontal => self.flipped(0),
            Orientation::FlipVertical => self.flipped(1),
            Orientation::Rotate180 => self.flipped(0).flipped(1),
            Orientation::Rotate90FlipH => self.transposed(),
            Orientation::Rotate90 => self.transposed().flipped(0),
            Orientation::Rotate270 => self.transposed().flipped(1),
            Orientation::Rotate270FlipH => self.transposed().flipped(0).flipped(1),
        }
    }

    fn flipped(mut self, axis: usize) -> Self {
        self.origin += self.strides[axis] * (self.size[axis] as isize - 1);
        self.strides[axis] *= -1;
        self
    }

    fn transposed(mut self) -> Self {
        self.size.reverse();
        self.strides.reverse();
        self
    }

    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    pub fn has_alpha(&self) -> bool {
        self.channels.is_multiple_of(2)
    }

    #[inline]
    pub fn rgba(&self, x: u32, y: u32) -> [T; 4] {
        let start = self.origin + x as isize * self.strides[0] + y as isize * self.strides[1];
        match self.samples[start as usize..][..self.channels] {
            [grey] => [grey, grey, grey, T::DEFAULT_MAX_VALUE],
            [grey, alpha] => [grey, grey, grey, alpha],
            [red, green, blue] => [red, green, blue, T::DEFAULT_MAX_VALUE],
            [red, green, blue, alpha] => [red, green, blue, alpha],
            _ => unreachable!("an image has one to four channels"),
        }
    }

    /// Every pixel, row by row.
    pub fn each(self) -> impl Iterator<Item = [T; 4]> {
        (0..self.size[1]).flat_map(move |y| (0..self.size[0]).map(move |x| self.rgba(x, y)))
    }
}

impl<T: Primitive> GenericImageView for Samples<'_, T>
where
    Rgba<T>: image::Pixel,
{
    type Pixel = Rgba<T>;

    fn dimensions(&self) -> (u32, u32) {
        self.size.into()
    }

    #[inline]
    fn get_pixel(&self, x: u32, y: u32) -> Rgba<T> {
        Rgba(self.rgba(x, y))
    }
}

#[cfg(test)]
mod tests {
    use image::{DynamicImage, RgbaImage};

    use super::*;

    #[test]
    fn every_layout_and_orientation_gives_the_pixels_that_the_image_crate_does() {
        let pixel = |x, y| Rgba([0, 1, 2, 3].map(|channel| (40 * x + 9 * y + 20 * channel) as u8));
        let image = DynamicImage::from(RgbaImage::from_fn(5, 3, pixel));
        let layouts =
            [image.to_luma8().into(), image.to_luma_alpha8().into(), image.to_rgb8().into(), image];
        for image in layouts {
            for orientation in (1..=8).map(|number| Orientation::from_exif(number).unwrap()) {
                let ours = Samples::new(image.as_bytes(), [5, 3]).oriented(orientation);
                let mut theirs = image.clone();
                theirs.apply_orientation(orientation);
                assert_eq!(ours.dimensions(), theirs.dimensions());
                assert_eq!(ours.has_alpha(), theirs.has_alpha());
                assert!(
                    ours.each().flatten().eq(theirs.into_rgba8().into_raw()),
                    "{orientation:?}"
                );
            }
        }
    }
}
