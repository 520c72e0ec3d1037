//! What an image's levels mean, by its ICC profile. The profile is only parsed by `moxcms`, whose
//! own conversions round differently from one processor to the next.

use moxcms::{ColorProfile, DataColorSpace, ToneReprCurve};

use crate::canvas::srgb_lights;
use crate::math::{lerp, pow};

/// From the XYZ that profiles use, which is under D50, to linear sRGB.
pub(super) const FROM_XYZ: [[f64; 3]; 3] = [
    [3.133_856_1, -1.616_866_7, -0.490_614_6],
    [-0.978_768_4, 1.916_141_5, 0.033_454_0],
    [0.071_945_3, -0.228_991_4, 1.405_242_7],
];

pub(super) struct Profile {
    /// The light of each level, for each channel.
    curves: [Vec<f32>; 3],
    /// From its primaries to sRGB's, if they differ.
    matrix: Option<[[f32; 3]; 3]>,
}

impl Profile {
    /// For levels from 0 to `most`. With no profile, or a damaged one, they are sRGB, as in a browser.
    pub fn new(icc: Option<&[u8]>, most: u16) -> Self {
        let srgb = srgb_lights(most);
        // Profiles that mean sRGB differ in their rounding, and must all give what none gives.
        let curve = |curve: &Option<ToneReprCurve>| {
            let lights = (0..=most).map(|i| bend(curve.as_ref()?, f32::from(i) / f32::from(most)));
            let lights: Vec<f32> = lights.collect::<Option<_>>()?;
            let is_srgb = lights.iter().zip(&srgb).all(|(a, b)| (a - b).abs() < 1e-3);
            Some(if is_srgb { srgb.clone() } else { lights })
        };
        let read = |icc: ColorProfile| match icc.color_space {
            DataColorSpace::Gray => Some(Self::neutral(curve(&icc.gray_trc)?)),
            DataColorSpace::Rgb => Some(Self {
                curves: [curve(&icc.red_trc)?, curve(&icc.green_trc)?, curve(&icc.blue_trc)?],
                matrix: matrix(&icc),
            }),
            _ => None,
        };
        let icc = icc.and_then(|icc| ColorProfile::new_from_slice(icc).ok());
        icc.and_then(read).unwrap_or_else(|| Self::neutral(srgb))
    }

    fn neutral(lights: Vec<f32>) -> Self {
        Self { curves: [lights.clone(), lights.clone(), lights], matrix: None }
    }

    /// Linear sRGB, which lies outside 0 to 1 for a colour that sRGB lacks.
    #[inline]
    pub fn light(&self, levels: [usize; 3]) -> [f32; 3] {
        let [red, green, blue] = [0, 1, 2].map(|channel| self.curves[channel][levels[channel]]);
        match self.matrix {
            Some(rows) => rows.map(|[r, g, b]| r * red + g * green + b * blue),
            None => [red, green, blue],
        }
    }
}

fn matrix(icc: &ColorProfile) -> Option<[[f32; 3]; 3]> {
    let primaries = [icc.red_colorant, icc.green_colorant, icc.blue_colorant];
    let rows = FROM_XYZ.map(|[x, y, z]| {
        let row = primaries.map(|primary| x * primary.x + y * primary.y + z * primary.z);
        // White stays white.
        row.map(|part| (part / row.iter().sum::<f64>()) as f32)
    });
    let strays = |i: usize| (rows[i / 3][i % 3] - f32::from(i / 3 == i % 3)).abs() > 3e-3;
    ((0..9).any(strays) && rows.as_flattened().iter().all(|part| part.is_finite())).then_some(rows)
}

/// A tone curve at `x`, from 0 to 1: ICC's `curveType` and `parametricCurveType`.
pub(super) fn bend(curve: &ToneReprCurve, x: f32) -> Option<f32> {
    let power = |g, a: f32, b: f32| pow((a * x + b).max(0.0), g);
    Some(match curve {
        ToneReprCurve::Lut(table) => match table[..] {
            [] => x,
            [gamma] => pow(x, f32::from(gamma) / 256.0),
            _ => {
                let place = x * (table.len() - 1) as f32;
                let entry = |i: usize| f32::from(table[i.min(table.len() - 1)]) / 65_535.0;
                lerp(entry(place as usize), entry(place as usize + 1), place.fract())
            }
        },
        ToneReprCurve::Parametric(numbers) => match numbers[..] {
            [g] => pow(x, g),
            [g, a, b] => power(g, a, b),
            [g, a, b, c] => power(g, a, b) + c,
            [_, _, _, c, d] if x < d => c * x,
            [g, a, b, _, _] => power(g, a, b),
            [_, _, _, c, d, _, f] if x < d => c * x + f,
            [g, a, b, _, _, e, _] => power(g, a, b) + e,
            _ => return None,
        },
    })
}
