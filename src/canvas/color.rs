use std::fmt::{self, Display};
use std::str::FromStr;

use palette::convert::FromColorUnclamped;
use palette::{LinSrgb, Oklab, Srgb};

use crate::error::Error;

/// A colour with an opacity, held in linear light.
///
/// ```
/// use flowfield::Color;
///
/// let sky = Color::rgb8(0x50, 0x8c, 0xff);
/// assert_eq!("#508CFF".parse::<Color>()?, sky);
/// assert_eq!("white".parse::<Color>()?, Color::WHITE);
/// assert_eq!(sky.with_alpha(0.5).to_string(), "#508cff");
/// # Ok::<(), flowfield::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Color {
    pub(crate) rgb: [f32; 3],
    pub(crate) alpha: f32,
}

impl Color {
    /// Opaque white.
    pub const WHITE: Self = Self::linear([1.0; 3]);
    /// Opaque black.
    pub const BLACK: Self = Self::linear([0.0; 3]);

    /// From the sRGB levels that paint programs and p5.js use.
    pub fn rgb8(red: u8, green: u8, blue: u8) -> Self {
        Self::linear(Srgb::new(red, green, blue).into_linear::<f32>().into())
    }

    /// From a number such as `0x508cff`.
    pub fn hex(rgb: u32) -> Self {
        let [_, red, green, blue] = rgb.to_be_bytes();
        Self::rgb8(red, green, blue)
    }

    /// From a lightness (0 to 1), a chroma (0 to about 0.3) and a hue in turns, in Oklch, where
    /// equal steps look equal.
    pub fn oklch(lightness: f32, chroma: f32, hue: f32) -> Self {
        let way = crate::math::Point::from_turns(hue) * chroma;
        Self::from_oklab([lightness, way.x, way.y])
    }

    pub(crate) const fn linear(rgb: [f32; 3]) -> Self {
        Self { rgb, alpha: 1.0 }
    }

    /// The same colour with an opacity from 0 to 1.
    #[must_use]
    pub fn with_alpha(self, alpha: f32) -> Self {
        Self { alpha, ..self }
    }

    /// The colour `t` of the way to another, blended in Oklab.
    #[must_use]
    pub fn mix(self, other: Self, t: f32) -> Self {
        if t <= 0.0 || self == other {
            return self;
        }
        let (from, to) = (self.to_oklab(), other.to_oklab());
        let mixed = Self::from_oklab([0, 1, 2].map(|i| crate::math::lerp(from[i], to[i], t)));
        mixed.with_alpha(crate::math::lerp(self.alpha, other.alpha, t))
    }

    /// The sRGB levels.
    pub fn to_rgb8(self) -> [u8; 3] {
        self.rgb.map(|light| (encode(light) * 255.0 + 0.5) as u8)
    }

    // These go through f64: should another crate switch `palette` to the platform's maths, the
    // difference is lost in the rounding to f32.
    pub(crate) fn to_oklab(self) -> [f32; 3] {
        let lab = Oklab::from_color_unclamped(LinSrgb::from(self.rgb.map(f64::from)));
        [lab.l, lab.a, lab.b].map(|part| part as f32)
    }

    pub(crate) fn from_oklab(lab: [f32; 3]) -> Self {
        let rgb: [f64; 3] = LinSrgb::from_color_unclamped(Oklab::from(lab.map(f64::from))).into();
        Self::linear(rgb.map(|light| light.clamp(0.0, 1.0) as f32))
    }
}

/// Linear light as an sRGB level, both from 0 to 1.
pub(super) fn encode(light: f32) -> f32 {
    if light <= 0.003_130_8 { 12.92 * light } else { 1.055 * libm::powf(light, 1.0 / 2.4) - 0.055 }
}

/// Red, green and blue in linear light, then the opacity.
impl From<[f32; 4]> for Color {
    fn from([red, green, blue, alpha]: [f32; 4]) -> Self {
        Self { rgb: [red, green, blue], alpha }
    }
}

impl From<Color> for [f32; 4] {
    fn from(Color { rgb: [red, green, blue], alpha }: Color) -> Self {
        [red, green, blue, alpha]
    }
}

/// Three or six hex digits, with or without `#`, or a CSS name, in any letter case.
impl FromStr for Color {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let lower = text.trim().to_lowercase();
        let digits = lower.strip_prefix('#').unwrap_or(&lower);
        let hex = digits.bytes().all(|byte| byte.is_ascii_hexdigit());
        let color =
            if hex { digits.parse::<Srgb<u8>>().ok() } else { palette::named::from_str(&lower) };
        color.map(|color| Self::rgb8(color.red, color.green, color.blue)).ok_or_else(|| {
            Error::usage(match digits.len() {
                4 | 8 if hex => format!("{text:?} has an opacity, which is set apart from the colour; use three or six digits"),
                _ => format!("{text:?} is not a colour; write it as #508cff, #fff or a CSS name such as white"),
            })
        })
    }
}

/// As `#rrggbb`, without the opacity.
impl Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let [red, green, blue] = self.to_rgb8();
        write!(f, "#{red:02x}{green:02x}{blue:02x}")
    }
}

/// One to 64 colours, with commas or spaces between them.
pub(crate) fn parse_colors(text: &str) -> Result<Vec<Color>, Error> {
    let items: Vec<_> = text
        .split([',', ' ', '\t', '\n'])
        .filter(|item| !item.trim().is_empty())
        .take(65)
        .collect();
    if !(1..=64).contains(&items.len()) {
        return Err(Error::usage("expected 1 to 64 colours, as in \"#111,#c33\""));
    }
    items.into_iter().map(str::parse).collect()
}
