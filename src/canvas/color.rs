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

    /// Its opacity, from 0 to 1.
    pub fn alpha(self) -> f32 {
        self.alpha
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

    /// How light it looks, from 0 to 1, as in [`Color::oklch`]. Its opacity has no part in it.
    pub fn lightness(self) -> f32 {
        // Ottosson's Oklab without the two axes of colour, in `f32`, since it is asked for often.
        const CONES: [([f32; 3], f32); 3] = [
            ([0.412_221_46, 0.536_332_55, 0.051_445_995], 0.210_454_26),
            ([0.211_903_5, 0.680_699_5, 0.107_396_96], 0.793_617_8),
            ([0.088_302_46, 0.281_718_85, 0.629_978_7], -0.004_072_047),
        ];
        let [red, green, blue] = self.rgb;
        let part = |([r, g, b], weight): ([f32; 3], f32)| {
            weight * libm::cbrtf(r * red + g * green + b * blue)
        };
        CONES.into_iter().map(part).sum::<f32>().clamp(0.0, 1.0)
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

/// Whether a jagged edge between two colours would show less than a hairline of what is behind them.
#[inline(always)]
pub(super) fn is_alike(one: Color, other: Color) -> bool {
    let gap = |i: usize| (one.rgb[i].abs().sqrt() - other.rgb[i].abs().sqrt()).abs();
    one.rgb == other.rgb || (0..3).all(|i| gap(i) < 0.15)
}

/// Linear light as an sRGB level, both from 0 to 1.
pub(crate) fn encode(light: f32) -> f32 {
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

/// Three or six hex digits, with `#`, `0x` or neither; a CSS name; or a CSS function such as
/// `rgb(11, 57, 84)`, which is rounded to 8 bits. Letter case does not matter.
impl FromStr for Color {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        // A page that it was copied from may have had no-break spaces.
        let lower = text.trim().to_lowercase().replace(char::is_whitespace, " ");
        let wrong = |problem: &str| Error::usage(format!("{text:?} {problem}"));
        let translucent =
            || wrong("has an opacity, which is set apart from the colour; leave it out");
        let advice = "write it as #508cff, #fff, rgb(80, 140, 255) or a CSS name such as white";
        let unknown = || wrong(&format!("is not a colour; {advice}"));
        if lower.contains('(') {
            let css = csscolorparser::parse(&lower).map_err(|_| unknown())?;
            // CSS would clamp these without a word, and read p5.js's opacity of 128 as opaque.
            let numbers =
                lower.split(['(', ')', ',', '/', ' ']).filter_map(|word| word.parse().ok());
            let numbers: Vec<f32> = numbers.filter(|_| lower.starts_with("rgb")).collect();
            if numbers.iter().any(|level| !(0.0..=255.0).contains(level)) {
                return Err(wrong("is out of range; use 0 to 255"));
            }
            let [red, green, blue, _] = css.to_rgba8();
            let is_opaque = css.a == 1.0 && matches!(numbers.get(3), None | Some(1.0 | 255.0));
            return if is_opaque { Ok(Self::rgb8(red, green, blue)) } else { Err(translucent()) };
        }
        let prefixed = lower.strip_prefix("0x").filter(|digits| digits.len() > 3);
        let digits = prefixed.or(lower.strip_prefix('#')).unwrap_or(&lower);
        let color = match digits.len() {
            _ if !digits.bytes().all(|byte| byte.is_ascii_hexdigit()) => {
                palette::named::from_str(&lower)
            }
            8 if digits.ends_with("ff") && lower.starts_with('#') => digits[..6].parse().ok(),
            4 | 8 => return Err(translucent()),
            _ => digits.parse::<Srgb<u8>>().ok(),
        };
        color.map(|color| Self::rgb8(color.red, color.green, color.blue)).ok_or_else(unknown)
    }
}

/// As `#rrggbb`, without the opacity.
impl Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let [red, green, blue] = self.to_rgb8();
        write!(f, "#{red:02x}{green:02x}{blue:02x}")
    }
}

/// The most colours in a palette.
pub(crate) const MAX_COLORS: usize = 64;

/// A list of colours, as it is typed or pasted: with commas, spaces, semicolons or dashes between
/// them, perhaps in quotes and brackets, or at the end of a link.
pub(crate) fn parse_colors(text: &str) -> Result<Vec<Color>, Error> {
    let link = text.trim().strip_prefix("https://").map(|link| link.trim_end_matches('/'));
    let list = link.and_then(|link| link.rsplit('/').next()).unwrap_or(text);
    let mut depth = 0;
    let is_between = |c: char| {
        depth += i32::from(c == '(') - i32::from(c == ')');
        depth <= 0 && (c.is_whitespace() || ",;-\"'[]".contains(c))
    };
    let items: Vec<_> = list.split(is_between).filter(|item| !item.is_empty()).collect();
    if !(1..=MAX_COLORS).contains(&items.len()) {
        let expected = format!("expected 1 to {MAX_COLORS} colours, as in \"#111,#c33\"");
        return Err(Error::usage(format!("{expected}, and not {}", items.len())));
    }
    let is_level = |item: &&str| item.parse::<u8>().is_ok();
    // Three digits are a colour, but nobody who writes `[255, 200, 100]` means three of them.
    let is_short = |item: &&str| item.len() < 3;
    if items.iter().all(is_level) && (text.contains('[') || items.iter().any(is_short)) {
        let advice = "write each colour as in rgb(11, 57, 84)";
        return Err(Error::usage(format!("{text:?} has levels and not colours; {advice}")));
    }
    items.into_iter().map(str::parse).collect()
}
