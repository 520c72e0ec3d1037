//! Colour profiles that are look-up tables, as all those for CMYK are. An image that has one is
//! converted to sRGB as soon as it is decoded: relative to its white, and with its black as black.

use std::io::Cursor;

use image::{DynamicImage, ImageBuffer, ImageFormat};
use moxcms::{ColorProfile, DataColorSpace, LutStore, LutType, LutWarehouse, ToneReprCurve};
use tiff::ColorType;
use tiff::decoder::{Decoder, DecodingResult, Limits};
use zune_jpeg::zune_core::{bytestream::ZCursor, colorspace::ColorSpace, options::DecoderOptions};

use super::image_profile::{FROM_XYZ, bend};
use super::samples::Samples;
use crate::canvas::encode;
use crate::math::lerp;
use crate::parallel::InParallel;

/// The white that profiles use, as XYZ.
const D50: [f32; 3] = [0.9642, 1.0, 0.8249];

/// ICC's `lutAToBType`, which has all that the older `lut8Type` and `lut16Type` do.
pub(super) struct Table {
    /// A curve for each channel of the image.
    inputs: Vec<ToneReprCurve>,
    /// The points of the grid along each channel, and three numbers for each point.
    grid: Option<(Vec<usize>, Vec<u16>)>,
    /// Curves, and the matrix after them, whose rows end with an offset.
    middle: Option<(Vec<ToneReprCurve>, [[f32; 4]; 3])>,
    outputs: Vec<ToneReprCurve>,
    /// What Lab has to be multiplied by, or `None` for XYZ.
    lab: Option<f32>,
    /// How light its darkest colour is.
    black: f32,
}

fn widen(store: LutStore) -> Vec<u16> {
    match store {
        LutStore::Store8(levels) => levels.iter().map(|&level| 257 * u16::from(level)).collect(),
        LutStore::Store16(levels) => levels,
    }
}

fn curves(store: LutStore, entries: u16) -> Vec<ToneReprCurve> {
    widen(store).chunks(entries.max(2).into()).map(|own| ToneReprCurve::Lut(own.into())).collect()
}

impl Table {
    /// `None` for a profile that is damaged, or that curves and primaries describe.
    pub fn new(icc: &[u8]) -> Option<Self> {
        let icc = ColorProfile::new_from_slice(icc).ok()?;
        let darkest: &[f32] = match icc.color_space {
            DataColorSpace::Cmyk => &[1.0; 4],
            DataColorSpace::Rgb if icc.red_trc.is_none() => &[0.0; 3],
            _ => return None,
        };
        let (channels, lab) = (darkest.len(), (icc.pcs == DataColorSpace::Lab).then_some(1.0));
        let table = match icc.lut_a_to_b_colorimetric.or(icc.lut_a_to_b_perceptual)? {
            LutWarehouse::Lut(lut) => {
                let points = vec![lut.num_clut_grid_points.into(); channels];
                // In `lut16Type`, white is 0xff00.
                let scale = if lut.lut_type == LutType::Lut16 { 65_535.0 / 65_280.0 } else { 1.0 };
                let inputs = curves(lut.input_table, lut.num_input_table_entries);
                let outputs = curves(lut.output_table, lut.num_output_table_entries);
                let grid = Some((points, widen(lut.clut_table)));
                Self { inputs, grid, middle: None, outputs, lab: lab.and(Some(scale)), black: 0.0 }
            }
            LutWarehouse::Multidimensional(lut) => {
                let points = lut.grid_points[..channels].iter().map(|&points| points.into());
                let row = |i: usize| {
                    let [a, b, c] = lut.matrix.v[i];
                    [a, b, c, lut.bias.v[i]].map(|part| part as f32)
                };
                let grid = lut.clut.map(|numbers| (points.collect(), widen(numbers)));
                let middle = (!lut.m_curves.is_empty()).then(|| (lut.m_curves, [0, 1, 2].map(row)));
                Self { inputs: lut.a_curves, grid, middle, outputs: lut.b_curves, lab, black: 0.0 }
            }
        };
        let is_whole = table.grid.as_ref().map_or(channels == 3, |(points, numbers)| {
            !points.contains(&0) && numbers.len() == 3 * points.iter().product::<usize>()
        });
        is_whole.then(|| Self { black: table.xyz(darkest)[1].clamp(0.0, 0.2), ..table })
    }

    fn xyz(&self, levels: &[f32]) -> [f32; 3] {
        let through = |curves: &[ToneReprCurve], i: usize, x: f32| {
            let x = x.clamp(0.0, 1.0);
            curves.get(i).and_then(|curve| bend(curve, x)).unwrap_or(x)
        };
        let place: [f32; 4] =
            std::array::from_fn(|i| through(&self.inputs, i, *levels.get(i).unwrap_or(&0.0)));
        let mut color = match &self.grid {
            Some((points, numbers)) => look_up(points, numbers, &place),
            None => [place[0], place[1], place[2]],
        };
        if let Some((curves, rows)) = &self.middle {
            let [x, y, z] = [0, 1, 2].map(|i| through(curves, i, color[i]));
            color = rows.map(|[a, b, c, offset]| a * x + b * y + c * z + offset);
        }
        let color = [0, 1, 2].map(|i| through(&self.outputs, i, color[i]));
        let Some(scale) = self.lab else { return color.map(|part| part * 65_535.0 / 32_768.0) };
        let [lightness, a, b] = color.map(|part| part * scale);
        let y = (100.0 * lightness + 16.0) / 116.0;
        let roots = [y + (255.0 * a - 128.0) / 500.0, y, y - (255.0 * b - 128.0) / 200.0];
        let cube =
            |t: f32| if t > 6.0 / 29.0 { t * t * t } else { (t - 4.0 / 29.0) * 108.0 / 841.0 };
        [0, 1, 2].map(|i| D50[i] * cube(roots[i]))
    }

    fn srgb(&self, levels: &[f32]) -> [u16; 3] {
        let xyz = self.xyz(levels);
        let [x, y, z] = [0, 1, 2].map(|i| (xyz[i] - self.black * D50[i]) / (1.0 - self.black));
        FROM_XYZ.map(|[a, b, c]| {
            let light = a as f32 * x + b as f32 * y + c as f32 * z;
            (encode(light.clamp(0.0, 1.0)) * 65_535.0 + 0.5) as u16
        })
    }

    /// A file's picture in sRGB, unless its channels are not the profile's. `pixels` is how it was decoded.
    pub fn convert(
        &self,
        format: ImageFormat,
        bytes: &[u8],
        pixels: &DynamicImage,
    ) -> Option<DynamicImage> {
        let size = [pixels.width(), pixels.height()];
        let is_cmyk = self.grid.as_ref().is_some_and(|grid| grid.0.len() == 4);
        let mut samples: Vec<[u16; 4]> = match (pixels.as_flat_samples_u8(), is_cmyk) {
            (_, true) => inks(format, bytes)?.as_chunks().0.into(),
            (Some(flat), _) => (Samples::new(flat.samples, size).each())
                .map(|pixel| pixel.map(|level| 257 * u16::from(level)))
                .collect(),
            (None, _) => Samples::new(pixels.as_flat_samples_u16()?.samples, size).each().collect(),
        };
        samples.chunks_mut(4096).in_parallel().for_each(|run| {
            for pixel in run {
                let [red, green, blue] = self.srgb(&pixel.map(|level| f32::from(level) / 65_535.0));
                *pixel = [red, green, blue, if is_cmyk { u16::MAX } else { pixel[3] }];
            }
        });
        ImageBuffer::from_raw(size[0], size[1], samples.into_flattened())
            .map(DynamicImage::ImageRgba16)
    }
}

/// The blend of a grid's points around a place, whose parts go from 0 to 1.
fn look_up(points: &[usize], numbers: &[u16], place: &[f32]) -> [f32; 3] {
    let Some((&count, rest)) = points.split_first() else {
        return [0, 1, 2].map(|i| f32::from(numbers[i]) / 65_535.0);
    };
    let (at, stride) = (place[0].clamp(0.0, 1.0) * (count - 1) as f32, numbers.len() / count);
    let side =
        |i: usize| look_up(rest, &numbers[i.min(count - 1) * stride..][..stride], &place[1..]);
    let (low, high) = (side(at as usize), side(at as usize + 1));
    [0, 1, 2].map(|i| lerp(low[i], high[i], at.fract()))
}

/// How much of each ink a CMYK file's pixels have, which `image` does not give.
fn inks(format: ImageFormat, bytes: &[u8]) -> Option<Vec<u16>> {
    if format == ImageFormat::Jpeg {
        let options =
            DecoderOptions::default().set_max_width(usize::MAX).set_max_height(usize::MAX);
        let options = options.set_strict_mode(false).jpeg_set_out_colorspace(ColorSpace::CMYK);
        let mut decoder = zune_jpeg::JpegDecoder::new_with_options(ZCursor::new(bytes), options);
        // A JPEG holds what each ink leaves of the paper.
        return Some(decoder.decode().ok()?.iter().map(|&level| 257 * u16::from(!level)).collect());
    }
    let mut decoder = Decoder::new(Cursor::new(bytes)).ok()?.with_limits(Limits::unlimited());
    match (decoder.colortype().ok()?, decoder.read_image().ok()?) {
        (ColorType::CMYK(_), DecodingResult::U8(levels)) => Some(widen(LutStore::Store8(levels))),
        (ColorType::CMYK(_), DecodingResult::U16(levels)) => Some(levels),
        _ => None,
    }
}
