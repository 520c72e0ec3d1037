//! What a video's samples mean. ffmpeg only turns them into red, green and blue levels. The light
//! is worked out here, so that it rounds alike on every processor.
//!
//! The curves of PQ and HLG are those of ITU-R BT.2100, and the level of white is from BT.2408.

use image::Primitive;

use crate::canvas::{Image, premultiplied, srgb_lights};
use crate::import::samples::Samples;
use crate::math::pow;

/// From linear light in other primaries to sRGB's.
const FROM_BT2020: [[f32; 3]; 3] =
    [[1.6605, -0.5876, -0.0729], [-0.1246, 1.1329, -0.0083], [-0.0182, -0.1006, 1.1188]];
const FROM_P3: [[f32; 3]; 3] =
    [[1.2249, -0.2249, 0.0], [-0.0421, 1.0421, 0.0], [-0.0196, -0.0786, 1.0982]];
/// The luminance of a white page in a high dynamic range, in cd/m².
const WHITE: f32 = 203.0;
/// The share of white up to which a high dynamic range is kept as it is.
const KNEE: f32 = 0.5;

#[derive(Clone, Copy, PartialEq)]
enum Transfer {
    /// Ordinary video is taken to have sRGB's curve, so a frame has the levels of a screenshot.
    Srgb,
    Pq,
    Hlg,
}

pub(super) struct Colors {
    /// Whether frames are read in 16 bits.
    pub is_deep: bool,
    /// The options that tell ffmpeg's `scale` filter how the samples are stored.
    pub scale_options: String,
    transfer: Transfer,
    /// The light of each level.
    lights: Vec<f32>,
    primaries: Option<[[f32; 3]; 3]>,
}

impl Colors {
    /// `tag` gives what ffprobe says of the stream under a key.
    pub fn of<'a>(tag: &dyn Fn(&str) -> &'a str, [width, height]: [u32; 2]) -> Self {
        let matrix = match tag("color_space") {
            "bt709" => "bt709",
            "bt470bg" | "smpte170m" | "fcc" => "bt601",
            "smpte240m" => "smpte240m",
            "bt2020nc" | "bt2020c" => "bt2020",
            // With no tag, players go by the size.
            _ if width >= 1280 || height > 576 => "bt709",
            _ => "bt601",
        };
        let is_full = tag("color_range") == "pc"
            || tag("color_range") != "tv"
                && ["yuvj", "gray"].iter().any(|kind| tag("pix_fmt").starts_with(kind));
        let transfer = match tag("color_transfer") {
            "smpte2084" => Transfer::Pq,
            "arib-std-b67" => Transfer::Hlg,
            _ => Transfer::Srgb,
        };
        // Only formats with more than a byte to a sample have a byte order.
        let is_deep = ["le", "be"].iter().any(|order| tag("pix_fmt").ends_with(order));
        let most = if is_deep { u16::MAX } else { u8::MAX.into() };
        let levels = (0..=most).map(|level| f32::from(level) / f32::from(most));
        let range = if is_full { "pc" } else { "tv" };
        Self {
            is_deep,
            scale_options: format!("in_color_matrix={matrix}:in_range={range}"),
            transfer,
            lights: match transfer {
                Transfer::Srgb => srgb_lights(most),
                Transfer::Pq => levels.map(|level| pq_luminance(level) / WHITE).collect(),
                Transfer::Hlg => levels.map(hlg_scene_light).collect(),
            },
            primaries: match tag("color_primaries") {
                "bt2020" => Some(FROM_BT2020),
                "smpte432" => Some(FROM_P3),
                _ => None,
            },
        }
    }

    pub fn image<T: Primitive + Into<usize> + Sync>(&self, samples: Samples<T>) -> Image {
        let most = (self.lights.len() - 1) as f32;
        Image::from_rows(samples.size(), &|y, row| {
            for (out, x) in row.iter_mut().zip(0..) {
                let [red, green, blue, alpha] = samples.rgba(x, y as u32).map(T::into);
                *out = premultiplied(self.light([red, green, blue]), alpha as f32 / most);
            }
        })
    }

    /// Linear sRGB.
    #[inline]
    fn light(&self, levels: [usize; 3]) -> [f32; 3] {
        let mut light = levels.map(|level| self.lights[level]);
        let weighed =
            |[r, g, b]: [f32; 3], [red, green, blue]: [f32; 3]| r * red + g * green + b * blue;
        if self.transfer == Transfer::Hlg {
            // As a display of 1000 cd/m² shows it.
            let gain = 1000.0 / WHITE * pow(weighed([0.2627, 0.678, 0.0593], light), 0.2);
            light = light.map(|part| part * gain);
        }
        if let Some(rows) = self.primaries {
            light = rows.map(|row| weighed(row, light));
        }
        if self.transfer == Transfer::Srgb { light } else { tone_mapped(light) }
    }
}

/// In cd/m².
fn pq_luminance(level: f32) -> f32 {
    let root = pow(level, 1.0 / 78.843_75);
    let ratio = (root - 0.835_937_5).max(0.0) / (18.851_563 - 18.6875 * root);
    10_000.0 * pow(ratio, 1.0 / 0.159_301_76)
}

/// From 0 to 1.
fn hlg_scene_light(level: f32) -> f32 {
    match level {
        ..=0.5 => level * level / 3.0,
        _ => (libm::expf((level - 0.559_910_7) / 0.178_832_77) + 0.284_668_92) / 12.0,
    }
}

/// Bends what is brighter than the knee toward 1, and keeps its hue.
fn tone_mapped(light: [f32; 3]) -> [f32; 3] {
    let peak = light[0].max(light[1]).max(light[2]);
    if peak <= KNEE {
        return light;
    }
    let (over, room) = (peak - KNEE, 1.0 - KNEE);
    light.map(|part| part * (KNEE + room * over / (over + room)) / peak)
}
