//! A colour picture, with copies at half the size, a quarter and so on to sample it from.

use std::sync::Arc;

use super::Color;
use crate::flow::Mask;
use crate::math::Point;
use crate::parallel::InParallel;

/// A colour picture: to draw, or to sample through a [`Sampler`](super::Sampler). Cloning it is cheap.
///
/// Declare a parameter `image: Option<Image> = None` and the player loads the file. If that is a video,
/// an animated GIF or a folder of frames, the parameter holds the frame for each step. At most
/// 6,144 pixels a side are kept, which is 52 cm at 300 dpi.
///
/// ```
/// use flowfield::prelude::*;
///
/// let dusk = Image::from_fn([64, 32], |at| WHITE.mix(BLACK, at.x / 64.0));
/// let cx = Context::new(7, [800, 600], 0);
/// assert!((dusk.fit(&cx).lightness(cx.center()) - 0.5).abs() < 0.01);
/// ```
#[derive(Clone)]
pub struct Image(Arc<[Level]>);

/// The whole picture at one size.
struct Level {
    size: [usize; 2],
    /// Premultiplied linear light.
    pixels: Vec<[u16; 4]>,
}

impl std::fmt::Debug for Image {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_tuple("Image").field(&self.size()).finish()
    }
}

impl Image {
    /// The most pixels a side that are kept.
    pub(crate) const KEPT_SIDE: u32 = 6144;

    /// A picture of `size` pixels. `color` is called in parallel, with the middle of each pixel.
    ///
    /// # Panics
    ///
    /// If a side is 0 or more than 6,144.
    pub fn from_fn(size: [u32; 2], color: impl Fn(Point) -> Color + Sync) -> Self {
        check(size);
        Self::from_rows(size, &|y, row| {
            for (x, pixel) in row.iter_mut().enumerate() {
                let Color { rgb, alpha } = color(Point::new(x as f32 + 0.5, y as f32 + 0.5));
                *pixel = premultiplied(rgb, alpha);
            }
        })
    }

    /// A picture of any size, whose rows `fill` gives as premultiplied linear light.
    pub(crate) fn from_rows(size: [u32; 2], fill: &FillRow<'_>) -> Self {
        let size = size.map(|side| side as usize);
        let (longer, most) = (size[0].max(size[1]), Self::KEPT_SIDE as usize);
        let kept = size.map(|side| ((side * most.min(longer) + longer / 2) / longer).max(1));
        let mut levels = vec![Level::shrunk(kept, size, fill)];
        while let Some(last) = levels.last().filter(|last| last.size != [1, 1]) {
            let fill = |y, row: &mut [[f32; 4]]| {
                row.iter_mut().zip(last.row(y)).for_each(|(out, &pixel)| *out = light(pixel));
            };
            levels.push(Level::shrunk(last.size.map(|side| side.div_ceil(2)), last.size, &fill));
        }
        Self(levels.into())
    }

    /// Its width and height in pixels, upright.
    pub fn size(&self) -> [u32; 2] {
        self.0[0].size.map(|side| side as u32)
    }

    /// Row by row, as premultiplied linear light.
    pub(crate) fn pixels(&self) -> &[[u16; 4]] {
        &self.0[0].pixels
    }

    /// Whether enough of it to be seen is less than opaque. It reads a small copy.
    pub(crate) fn is_translucent(&self) -> bool {
        let small = self.0.iter().find(|level| level.pixels.len() <= 1 << 16);
        small.is_some_and(|level| level.pixels.iter().any(|pixel| pixel[3] < u16::MAX))
    }

    /// A mask that is as bright as the picture is over black.
    pub(crate) fn brightness(&self) -> Mask {
        // The root of the light is near enough to the sRGB level, which is what a file's mask goes by.
        let level = |&[red, green, blue, _]: &[u16; 4]| {
            let light =
                0.2126 * f32::from(red) + 0.7152 * f32::from(green) + 0.0722 * f32::from(blue);
            (light * 65_535.0).sqrt() as u16
        };
        Mask::new(self.0[0].size, &self.pixels().iter().map(level).collect::<Vec<_>>())
    }

    /// A mask that is as bright as the picture is opaque.
    pub(crate) fn coverage(&self) -> Mask {
        Mask::new(self.0[0].size, &self.pixels().iter().map(|pixel| pixel[3]).collect::<Vec<_>>())
    }

    /// The mean over a square of `footprint` pixels a side, as premultiplied linear light. Under
    /// one pixel it is interpolated. Past an edge the picture goes on as it is at the edge.
    pub(crate) fn sample(&self, place: Point, footprint: f32) -> [f32; 4] {
        let weight = |offset: f32, width: f32| ((width + 1.0) / 2.0 - offset.abs()).clamp(0.0, 1.0);
        self.weigh(place, footprint, weight)
    }

    /// A mean with weights that fall smoothly to nothing at `radius` pixels, so that neither
    /// the result nor its slope shows the grid.
    pub(super) fn blurred(&self, place: Point, radius: f32) -> [f32; 4] {
        self.weigh(place, radius * 2.0, |offset, width| {
            let share = (1.0 - offset.abs() / (width / 2.0).max(1.0)).max(0.0);
            share * share * (3.0 - 2.0 * share)
        })
    }

    /// A weighted mean, from the smallest copy in which `width` is still three pixels or more.
    /// `weight` gets an offset and the width, both in that copy's pixels.
    #[inline(always)]
    fn weigh(&self, place: Point, width: f32, weight: impl Fn(f32, f32) -> f32) -> [f32; 4] {
        const TAPS: usize = 8;
        let halvings = ((width / 3.0) as u32).max(1).ilog2() as usize;
        let level = &self.0[halvings.min(self.0.len() - 1)];
        let [(left, columns, across), (top, rows, down)] = [0, 1].map(|axis| {
            let side = level.size[axis] as f32;
            let scale = side / self.0[0].size[axis] as f32;
            // `max` and `min` also turn what is not a number into one.
            let width = (width * scale).max(1.0).min(TAPS as f32 - 1.0);
            let middle = ([place.x, place.y][axis] * scale).max(-width).min(side + width) - 0.5;
            let reach = (width + 1.0) / 2.0;
            // Truncation rounds down only above zero.
            let first = (middle - reach + 17.0) as isize - 16;
            let count = (((middle + reach + 17.0) as isize - 16 - first) as usize).min(TAPS);
            let mut weights = [0.0; TAPS];
            for (tap, share) in (first..).zip(&mut weights[..count]) {
                *share = weight(tap as f32 - middle, width);
            }
            (first, count, weights)
        });
        let within = |at: isize, axis: usize| (at.max(0) as usize).min(level.size[axis] - 1);
        let mut sum = [0.0; 4];
        for (y, &share) in (top..).zip(&down[..rows]) {
            let (row, mut part) = (level.row(within(y, 1)), [0.0; 4]);
            for (x, &share) in (left..).zip(&across[..columns]) {
                add(&mut part, row[within(x, 0)].map(f32::from), share);
            }
            add(&mut sum, part, share);
        }
        let total = across.iter().sum::<f32>() * down.iter().sum::<f32>() * 65_535.0;
        sum.map(|part| (part / total).min(1.0))
    }
}

/// Fills the row that has this number.
type FillRow<'a> = dyn Fn(usize, &mut [[f32; 4]]) + Sync + 'a;

impl Level {
    /// Each pixel is the mean of its part of a picture that is at least as large.
    fn shrunk(size: [usize; 2], from: [usize; 2], fill: &FillRow<'_>) -> Self {
        let mut pixels = vec![[0; 4]; size[0] * size[1]];
        let sources = |x| shares(x, size[0], from[0]).map(move |(at, share)| (x, at, share));
        let columns: Vec<(usize, usize, f32)> = (0..size[0]).flat_map(sources).collect();
        let buffers = || (vec![[0.0; 4]; from[0]], vec![[0.0; 4]; size[0]]);
        let rows = pixels.chunks_mut(size[0]).enumerate();
        rows.in_parallel().for_each_init(buffers, |(given, sums), (y, out)| {
            sums.fill([0.0; 4]);
            for (source, height) in shares(y, size[1], from[1]) {
                fill(source, given);
                for &(x, source, width) in &columns {
                    add(&mut sums[x], given[source], width * height);
                }
            }
            for (out, sum) in out.iter_mut().zip(sums) {
                *out = sum.map(|light| (light * 65_535.0 + 0.5) as u16);
            }
        });
        Self { size, pixels }
    }

    fn row(&self, y: usize) -> &[[u16; 4]] {
        &self.pixels[y * self.size[0]..][..self.size[0]]
    }
}

/// The pixels out of `from` that lie under pixel `index` out of `count`, each with its share of it.
fn shares(index: usize, count: usize, from: usize) -> impl Iterator<Item = (usize, f32)> {
    let (start, end) = (index * from, (index + 1) * from);
    (start / count..end.div_ceil(count)).map(move |source| {
        (source, (end.min((source + 1) * count) - start.max(source * count)) as f32 / from as f32)
    })
}

#[inline(always)]
fn add(sum: &mut [f32; 4], pixel: [f32; 4], share: f32) {
    sum.iter_mut().zip(pixel).for_each(|(sum, part)| *sum += part * share);
}

fn light(pixel: [u16; 4]) -> [f32; 4] {
    pixel.map(|part| f32::from(part) * (1.0 / 65_535.0))
}

pub(super) fn check([width, height]: [u32; 2]) {
    let most = Image::KEPT_SIDE;
    assert!(
        width.min(height) > 0 && width.max(height) <= most,
        "an image of {width}x{height} pixels cannot be made; each side must be from 1 to {most}"
    );
}

/// Held between 0 and 1, where what is not a number counts as 0.
#[inline]
pub(crate) fn premultiplied(rgb: [f32; 3], alpha: f32) -> [f32; 4] {
    let held = |part: f32| if part > 0.0 { part.min(1.0) } else { 0.0 };
    let [red, green, blue] = rgb.map(|light| held(light) * held(alpha));
    [red, green, blue, held(alpha)]
}

/// The light of each sRGB level from 0 to `most`.
pub(crate) fn srgb_lights(most: u16) -> Vec<f32> {
    let light = |level: f32| match level {
        ..=0.040_45 => level / 12.92,
        _ => libm::powf((level + 0.055) / 1.055, 2.4),
    };
    (0..=most).map(|level| light(f32::from(level) / f32::from(most))).collect()
}
