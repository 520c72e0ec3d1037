//! The colours that a file holds for the picture's: its own, one ink's plate, the overprint of all, or CMYK.

use std::sync::Arc;

use super::press::Press;
use super::separation::{Coverage, Separation};
use crate::parallel::InParallel;
use crate::piece::{Inks, MAX_INKS};

/// What the channels of a file mean.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Space {
    /// 0 is solid ink.
    Gray = 1,
    Rgb = 3,
    /// 0 is no ink.
    Cmyk = 4,
}

impl Space {
    pub fn channels(self) -> usize {
        self as usize
    }
}

#[derive(Default)]
pub(super) enum Conversion {
    #[default]
    None,
    Overprint(Arc<Separation>),
    /// The plate of the ink at a position.
    Plate(Arc<Separation>, usize),
    Cmyk(Arc<Press>),
}

/// A picture has far fewer colours than pixels, so each is converted once. The default converts nothing.
#[derive(Default)]
pub(crate) struct Colors {
    conversion: Conversion,
    /// By sRGB colour. Only the pages of it that are written to take any memory.
    converted: Vec<[u8; 4]>,
    /// A bit for each of those.
    is_known: Vec<u64>,
}

fn key([red, green, blue]: [u8; 3]) -> usize {
    u32::from_be_bytes([0, red, green, blue]) as usize
}

impl Colors {
    pub(super) fn new(conversion: Conversion) -> Self {
        Self { conversion, converted: vec![[0; 4]; 1 << 24], is_known: vec![0; 1 << 18] }
    }

    pub fn space(&self) -> Space {
        match self.conversion {
            Conversion::None | Conversion::Overprint(_) => Space::Rgb,
            Conversion::Plate(..) => Space::Gray,
            Conversion::Cmyk(_) => Space::Cmyk,
        }
    }

    /// Whether the picture keeps its own colours.
    pub fn is_srgb(&self) -> bool {
        matches!(self.conversion, Conversion::None)
    }

    pub fn inks(&self) -> Option<&Inks> {
        match &self.conversion {
            Conversion::Overprint(own) | Conversion::Plate(own, _) => Some(&own.inks),
            _ => None,
        }
    }

    pub fn press(&self) -> Option<&Arc<Press>> {
        match &self.conversion {
            Conversion::Cmyk(press) => Some(press),
            _ => None,
        }
    }

    /// The ICC profile that says what its levels mean. Those of a plate are amounts of ink, and have none.
    pub fn profile(&self) -> Option<Vec<u8>> {
        match &self.conversion {
            Conversion::None | Conversion::Overprint(_) => Some(srgb_profile()),
            Conversion::Plate(..) => None,
            Conversion::Cmyk(press) => Some(press.icc.clone()),
        }
    }

    /// Adds the file's channels for each of some 8-bit RGBA pixels to `out`.
    pub fn convert(&mut self, pixels: &[u8], out: &mut Vec<u8>) {
        let colors = pixels.as_chunks().0.iter().map(|&[red, green, blue, _]| [red, green, blue]);
        if self.is_srgb() {
            return out.extend(colors.flatten());
        }
        let is_new = |&color: &[u8; 3]| {
            let (word, bit) = (&mut self.is_known[key(color) / 64], 1 << (key(color) % 64));
            std::mem::replace(word, *word | bit) & bit == 0
        };
        let new: Vec<_> = colors.clone().filter(is_new).collect();
        let parts = new.chunks(32).in_parallel().map(|part| self.conversion.apply(part));
        for (&color, converted) in new.iter().zip(parts.into_iter().flatten()) {
            self.converted[key(color)] = converted;
        }
        let converted = colors.map(|color| self.converted[key(color)]);
        match self.space() {
            Space::Gray => out.extend(converted.map(|own| own[0])),
            Space::Rgb => {
                out.extend(converted.flat_map(|[red, green, blue, _]| [red, green, blue]))
            }
            Space::Cmyk => out.extend(converted.flatten()),
        }
    }

    /// The file's channels for one colour.
    pub fn of(&mut self, [red, green, blue]: [u8; 3]) -> Vec<u8> {
        let mut levels = Vec::new();
        self.convert(&[red, green, blue, 255], &mut levels);
        levels
    }

    /// The file's channels where a printer's mark covers this much of bare paper, in one ink or in all.
    pub fn mark(&self, ink: Option<usize>, covered: u8) -> Vec<u8> {
        let coverage: Coverage = std::array::from_fn::<_, MAX_INKS, _>(|own| {
            covered * u8::from(ink.unwrap_or(own) == own)
        });
        match &self.conversion {
            Conversion::None => vec![255 - covered; 3],
            Conversion::Overprint(separation) => separation.overprint(coverage).into(),
            Conversion::Plate(_, own) => vec![255 - coverage[*own]],
            Conversion::Cmyk(_) => vec![covered; 4],
        }
    }
}

impl Conversion {
    fn apply(&self, colors: &[[u8; 3]]) -> Vec<[u8; 4]> {
        let padded = |[red, green, blue]: [u8; 3]| [red, green, blue, 0];
        let each = colors.iter().copied();
        match self {
            Self::None => each.map(padded).collect(),
            Self::Overprint(own) => {
                each.map(|color| padded(own.overprint(own.separate(color)))).collect()
            }
            Self::Plate(own, ink) => {
                each.map(|color| [255 - own.separate(color)[*ink]; 4]).collect()
            }
            Self::Cmyk(press) => press.separate(colors),
        }
    }
}

pub(crate) fn srgb_profile() -> Vec<u8> {
    let mut profile = moxcms::ColorProfile::new_srgb();
    // This tag needs a later version of the format than a PDF may hold.
    profile.cicp = None;
    let mut icc = profile.encode().expect("sRGB has a profile");
    // It would have today's date, and the same piece must always give the same file.
    let date = [2026_u16, 1, 1, 0, 0, 0].map(u16::to_be_bytes);
    icc[24..36].copy_from_slice(date.as_flattened());
    // Nothing in it is later than version 4.2, which is the last that PDF 1.7 knows.
    icc[8..10].copy_from_slice(&[4, 0x20]);
    icc
}
