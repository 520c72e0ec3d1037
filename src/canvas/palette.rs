use std::fmt::{self, Display};
use std::str::FromStr;
use std::sync::{Arc, OnceLock};

use super::color::{Color, parse_colors};
use crate::error::{Error, find_name};
use crate::math::simd::*;

/// Saved pieces name these, so a palette's colours never change.
const NAMED: [(&str, &[u32]); 10] = [
    ("dusk", &[0x508cff, 0xffd2ff]),
    ("ember", &[0x1c0b22, 0x7a1533, 0xe0452b, 0xffa43d, 0xfff1c4]),
    ("lagoon", &[0x06142e, 0x0b4f6c, 0x1aa6a0, 0xb5ead2, 0xfff4dc, 0xf2905d]),
    ("aurora", &[0x7a3cff, 0x2f8cff, 0x19e6b4, 0xd6ff7a]),
    ("alpine", &[0x10243a, 0x234c5c, 0x5c7f6e, 0xa39a86, 0xe4ddd4, 0xffffff]),
    ("atlas", &[0x6fa3b5, 0xb3d3cf, 0xe9e8cb, 0xe5c795, 0xc08a5f]),
    ("poster", &[0x1f3a5a, 0xdb4b32, 0xf0b23e, 0x3f8f8b, 0xeaa59a, 0x20201f]),
    ("orchid", &[0x160c33, 0x552a86, 0xc2479b, 0xff9c9c, 0xffeedd]),
    ("ink", &[0x14213d, 0x27648c, 0xc8452f]),
    (GRAY, &[0x000000, 0xffffff]),
];

/// The one palette that is not blended in Oklab: its sRGB level is the value, as a height map needs.
const GRAY: &str = "gray";

/// The most gaps between the stops of a palette that is on its way to another.
const MAX_GAPS: usize = 96;

/// The straight lines of a ramp between two stops. They stray by less than a level.
const RAMP_STEPS: usize = 128;

/// How many values share a search for their stops.
const RUN: usize = 32;
/// How many are searched before any is blended, so that no blend waits for its search.
const MAX_VALUES: usize = 4 * RUN;

/// A row of colours, evenly spaced from 0 to 1 and blended in Oklab.
///
/// It parses from a name (`dusk`, `ember`, `lagoon`, `aurora`, `alpine`, `atlas`, `poster`,
/// `orchid`, `ink`, `gray`) or from a list of colours.
///
/// ```
/// use flowfield::{Color, Palette};
///
/// let palette: Palette = "#000, #f80, white".parse()?;
/// assert_eq!(palette.at(0.5).to_rgb8(), [0xff, 0x88, 0x00]);
/// assert_eq!(palette.colors()[2], Color::WHITE);
/// # Ok::<(), flowfield::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct Palette(Arc<Stops>);

#[derive(Debug, PartialEq)]
struct Stops {
    name: Option<&'static str>,
    is_gray: bool,
    colors: Vec<Color>,
    roots: Vec<Roots>,
    ramp: KeptRamp,
}

/// A palette's blend as straight lines, evenly spaced from 0 to 1: the light where each starts, and
/// its rise. The last has none.
pub(super) type Ramp = [[[f32; 4]; 2]];

/// It follows from the stops, and so never tells two palettes apart.
#[derive(Default)]
struct KeptRamp(OnceLock<Box<Ramp>>);

impl PartialEq for KeptRamp {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl fmt::Debug for KeptRamp {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("..")
    }
}

/// A stop as cube roots of cone responses. Oklab is a linear map of these, so they blend alike.
#[derive(Debug, PartialEq)]
struct Roots {
    /// How much it adds to the stop before.
    rise: [f32; 3],
    /// The rises so far, rounded as a blend that starts at any earlier stop rounds them.
    sum: [f32; 3],
}

impl Palette {
    /// A palette of these colours, without their opacities. With none it is black.
    pub fn new(colors: impl IntoIterator<Item = Color>) -> Self {
        Self::with_name(None, colors.into_iter().map(|color| color.with_alpha(1.0)).collect())
    }

    fn with_name(name: Option<&'static str>, mut colors: Vec<Color>) -> Self {
        if colors.is_empty() {
            colors.push(Color::BLACK);
        }
        // The matrices here and in `blend` are from Björn Ottosson's definition of Oklab (2020).
        let roots = |[l, a, b]: [f32; 3]| {
            [
                l + 0.396_337_78 * a + 0.215_803_76 * b,
                l - 0.105_561_346 * a - 0.063_854_17 * b,
                l - 0.089_484_18 * a - 1.291_485_5 * b,
            ]
        };
        let (mut before, mut sum) = ([0.0; 3], [0.0; 3]);
        let stop = |roots: [f32; 3]| {
            let before = std::mem::replace(&mut before, roots);
            let rise = [0, 1, 2].map(|cone| roots[cone] - before[cone]);
            sum = [0, 1, 2].map(|cone| sum[cone] + rise[cone]);
            Roots { rise, sum }
        };
        let roots = colors.iter().map(|color| roots(color.to_oklab())).map(stop).collect();
        Self(Arc::new(Stops {
            name,
            is_gray: name == Some(GRAY),
            colors,
            roots,
            ramp: KeptRamp::default(),
        }))
    }

    /// Every palette that has a name.
    pub(crate) fn named() -> impl Iterator<Item = Self> {
        NAMED.into_iter().map(|(name, colors)| {
            Self::with_name(Some(name), colors.iter().copied().map(Color::hex).collect())
        })
    }

    pub(crate) fn names() -> Vec<String> {
        Self::named().map(|palette| palette.to_string()).collect()
    }

    /// The colours themselves, of which there is at least one.
    pub fn colors(&self) -> &[Color] {
        &self.0.colors
    }

    /// The blended colour at `t`. Beyond 0 and 1 it stays at the end colours.
    pub fn at(&self, t: f32) -> Color {
        let [mut red, mut green, mut blue] = [[0.0]; 3];
        self.fill(&[t], [&mut red, &mut green, &mut blue]);
        Color::linear([red[0], green[0], blue[0]])
    }

    /// The palette `t` of the way to another. Its blend changes smoothly whatever their lengths, and
    /// its list of colours has the length of the nearer one's.
    pub(crate) fn mix(&self, other: &Self, t: f32) -> Self {
        if t <= 0.0 || self == other {
            return self.clone();
        }
        let sampled = |gaps: usize| -> Vec<Color> {
            let places = (0..=gaps).map(|stop| stop as f32 / gaps.max(1) as f32);
            places.map(|place| self.at(place).mix(other.at(place), t)).collect()
        };
        // Gray is a curve in Oklab, which takes many stops to follow.
        let [ours, theirs] = [self, other]
            .map(|end| if end.0.is_gray { 32 } else { (end.colors().len() - 1).max(1) });
        let gaps = (1..MAX_GAPS).find(|gaps| gaps % ours == 0 && gaps % theirs == 0);
        let mut mixed = Self::new(sampled(gaps.unwrap_or(MAX_GAPS)));
        let nearer = if t < 0.5 { self } else { other };
        Arc::get_mut(&mut mixed.0).expect("it was just made").colors =
            sampled(nearer.colors().len() - 1);
        mixed
    }

    /// The red, green and blue light for many values.
    pub(super) fn fill(&self, values: &[f32], mut out: [&mut [f32]; 3]) {
        let (whole, rest) = values.split_at(values.len() - values.len() % 16);
        for (first, values) in (0..).step_by(MAX_VALUES).zip(whole.chunks(MAX_VALUES)) {
            self.fill_wide(values, out.each_mut().map(|plane| &mut plane[first..][..values.len()]));
        }
        if let Some(&last) = rest.last() {
            let (mut padded, mut light) = ([last; 16], [[0.0; 16]; 3]);
            padded[..rest.len()].copy_from_slice(rest);
            self.fill_wide(&padded, light.each_mut().map(|plane| &mut plane[..]));
            for (plane, light) in out.into_iter().zip(light) {
                plane[whole.len()..values.len()].copy_from_slice(&light[..rest.len()]);
            }
        }
    }

    /// `None` for gray, which is for height maps, and for very many stops.
    pub(super) fn ramp(&self) -> Option<&Ramp> {
        let Stops { is_gray, roots, ramp, .. } = &*self.0;
        let make = || {
            let lines = RAMP_STEPS * (roots.len() - 1).max(1);
            let values: Vec<_> = (0..lines + 2).map(|line| line as f32 / lines as f32).collect();
            let mut light = [(); 3].map(|()| vec![0.0; values.len()]);
            self.fill(&values, light.each_mut().map(|plane| &mut plane[..]));
            let at = |i: usize| [light[0][i], light[1][i], light[2][i], 0.0];
            let line = |[from, to]: [[f32; 4]; 2]| [from, [0, 1, 2, 3].map(|i| to[i] - from[i])];
            (0..=lines).map(|i| line([at(i), at(i + 1)])).collect()
        };
        (!is_gray && roots.len() <= MAX_GAPS + 1).then(|| &ramp.0.get_or_init(make)[..])
    }

    fn fill_wide(&self, values: &[f32], out: [&mut [f32]; 3]) {
        let Stops { is_gray, roots, .. } = &*self.0;
        if *is_gray {
            vectorized!(simd => sweep_wide(simd, [values], out, #[inline(always)] |[t], _| [gray(t.clamped(1.0)); 3]));
        } else {
            vectorized!(simd => blend(simd, roots, values, out));
        }
    }
}

/// Neighbouring values lie between few of the stops, so only those are blended.
#[inline(always)]
fn blend<S: Simd>(simd: S, roots: &[Roots], values: &[f32], [red, green, blue]: [&mut [f32]; 3]) {
    let (count, zero) = (roots.len() as i32 - 1, Wide::splat(simd, 0.0));
    let mut ends = [[0.0; 2]; MAX_VALUES / RUN];
    // The red plane holds the places for now.
    for ((values, places), ends) in values.chunks(RUN).zip(red.chunks_mut(RUN)).zip(&mut ends) {
        let (mut least, mut most) = (zero + count as f32, zero);
        sweep_wide(
            simd,
            [values],
            [places],
            #[inline(always)]
            |[t], _| {
                let place = t.clamped(1.0) * count as f32;
                (least, most) = (least.at_most(place), most.at_least(place));
                [place]
            },
        );
        *ends = [least.reduce_min(), most.reduce_max()];
    }
    let outs = red.chunks_mut(RUN).zip(green.chunks_mut(RUN)).zip(blue.chunks_mut(RUN));
    for (((red, green), blue), [least, most]) in outs.zip(ends) {
        let (first, last) = (least as i32, count.min(most as i32 + 1));
        let [Roots { sum, .. }, rest @ ..] = &roots[first as usize..last as usize + 1] else {
            return;
        };
        sweep_wide(
            simd,
            [],
            [red, green, blue],
            #[inline(always)]
            |[], [place, ..]| {
                let mut place = place - first as f32;
                let [mut l, mut m, mut s] = [
                    Wide::splat(simd, sum[0]),
                    Wide::splat(simd, sum[1]),
                    Wide::splat(simd, sum[2]),
                ];
                for Roots { rise, .. } in rest {
                    let share = place.at_most(1.0);
                    (l, m, s) = (l + share * rise[0], m + share * rise[1], s + share * rise[2]);
                    place -= share;
                }
                light_of([l * l * l, m * m * m, s * s * s])
            },
        );
    }
}

#[inline(always)]
fn light_of<S: Simd>([l, m, s]: [Wide<S>; 3]) -> [Wide<S>; 3] {
    [
        (l * 4.076_741_7 - m * 3.307_711_6 + s * 0.230_969_94).at_least(0.0).at_most(1.0),
        (m * 2.609_757_4 - l * 1.268_438 - s * 0.341_319_38).at_least(0.0).at_most(1.0),
        (s * 1.707_614_7 - l * 0.004_196_086_3 - m * 0.703_418_6).at_least(0.0).at_most(1.0),
    ]
}

#[inline(always)]
fn gray<S: Simd>(t: Wide<S>) -> Wide<S> {
    /// The curved part of sRGB decoding, within 6e-7.
    const DECODE: [f32; 9] = [
        0.000_852_605_15,
        0.035_384_763,
        0.484_084_25,
        0.871_672_4,
        -0.899_913_8,
        1.017_030_1,
        -0.812_826_63,
        0.382_034_5,
        -0.078_318_82,
    ];
    t.simd_le(0.040_45).select(t * (1.0 / 12.92), polynomial(t, DECODE))
}

impl FromStr for Palette {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let name = if text.trim().eq_ignore_ascii_case("grey") { GRAY } else { text };
        match find_name("palette", name, NAMED.map(|named| named.0)) {
            Ok(index) => Ok(Self::named().nth(index).unwrap_or_else(|| Self::new([]))),
            Err(unknown) => parse_colors(text).map(Self::new).map_err(|not_colors| {
                let one_word = text.trim().chars().all(char::is_alphabetic);
                if one_word { unknown } else { not_colors }
            }),
        }
    }
}

/// Its name, or else its colours.
impl Display for Palette {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let listed = || self.colors().iter().map(ToString::to_string).collect::<Vec<_>>().join(",");
        f.write_str(&self.0.name.map_or_else(listed, String::from))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Random;

    #[test]
    fn many_values_blend_as_two_colours_mix_and_in_any_company() {
        let mut random = Random::new(1, 0);
        for count in [1, 2, 5, 60] {
            let colors: Vec<_> =
                (0..count).map(|_| Color::hex(random.index(1 << 24) as u32)).collect();
            let palette = Palette::new(colors.clone());
            let value =
                |i: u16| if i < 300 { f32::from(i) / 256.0 } else { random.range(-0.1..1.1) };
            let values: Vec<f32> = (0..601).map(value).collect();
            let mut planes = [[0.0; 601]; 3];
            palette.fill(&values, planes.each_mut().map(|plane| &mut plane[..]));
            for (i, &t) in values.iter().enumerate() {
                let (light, place) =
                    (planes.map(|plane| plane[i]), t.clamp(0.0, 1.0) * (count - 1) as f32);
                assert_eq!(light, palette.at(t).rgb);
                let plain =
                    colors[place as usize].mix(colors[place.ceil() as usize], place.fract());
                assert!(
                    light.iter().zip(plain.rgb).all(|(a, b)| (a - b).abs() < 2e-5),
                    "{count}, {t}"
                );
            }
        }
    }
}
