//! How finished pixels are stored.

/// Finished pixels always have red, green, blue and alpha.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Encoding {
    /// Two bytes a channel, high byte first.
    pub deep: bool,
    pub alpha: Alpha,
    /// Whether what lies between two levels becomes a fine pattern of both.
    pub dither: bool,
}

/// Whether the background is left out, and how the picture is then meant to be laid over another.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Alpha {
    #[default]
    Opaque,
    /// By mixing sRGB levels, as browsers and most editors do.
    Srgb,
    /// By mixing light, as the canvas does.
    Linear,
}

impl Alpha {
    /// The alpha of what is laid over a finished picture, which never has a background of its own.
    pub(super) fn or_srgb(self) -> Self {
        if self == Self::Opaque { Self::Srgb } else { self }
    }
}

impl Encoding {
    pub fn pixel_bytes(self) -> usize {
        if self.deep { 8 } else { 4 }
    }

    pub fn is_transparent(self) -> bool {
        self.alpha != Alpha::Opaque
    }

    #[inline(always)]
    pub(super) fn write(self, levels: [u16; 4], out: &mut [u8]) {
        match self.deep {
            true => out.copy_from_slice(levels.map(u16::to_be_bytes).as_flattened()),
            false => out.copy_from_slice(&levels.map(|level| level as u8)),
        }
    }

    /// Whether levels have to be known to a small fraction of a step.
    pub(super) fn is_fine(self) -> bool {
        self.dither || self.alpha == Alpha::Srgb
    }
}

/// What a pixel adds to its level before that is rounded down, from 0 to 1. It is Bayer's matrix
/// (1973): every 8 × 8 block holds each of 64 values once, wherever it lies, and time has no part
/// in it.
pub(crate) fn dither_at(x: usize, y: usize) -> f32 {
    let digit = |bit: usize| ((x ^ y) >> bit & 1) << 1 | y >> bit & 1;
    ((digit(0) << 4 | digit(1) << 2 | digit(2)) as f32 + 0.5) / 64.0
}
