//! What lines and areas are painted with, and how that meets the ink.

use super::{Color, Palette};

/// How new ink meets what is under it, in linear light.
///
/// A stroke, a fill or a segment blends with the ink of its own layer, and covers the background
/// wherever that layer has no ink. A whole layer, through [`Canvas::blend`](super::Canvas::blend),
/// blends with the layers under it and with the background.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Blend {
    /// Covers, as paint does.
    #[default]
    Over,
    /// Adds light, which rolls off to white where it piles up.
    Add,
    /// Darkens, as one printing ink does over another. White changes nothing.
    Multiply,
    /// Lightens, but never past white. Black changes nothing.
    Screen,
}

impl Blend {
    /// Whether the new ink has an alpha. Added light has none.
    #[inline(always)]
    pub(super) fn has_alpha(self) -> bool {
        self != Self::Add
    }

    /// Whether the new ink's colour depends on the colour under it.
    #[inline(always)]
    pub(super) fn reads_ink(self) -> bool {
        matches!(self, Self::Multiply | Self::Screen)
    }
}

/// One colour or a palette. A [`Stroke`](super::Stroke) takes either.
#[derive(Debug, Clone)]
pub struct Paint(pub(super) PaintKind);

#[derive(Debug, Clone, PartialEq)]
pub(super) enum PaintKind {
    Solid(Color),
    Gradient(Palette),
}

impl Paint {
    #[inline]
    pub(super) fn at(&self, t: f32) -> Color {
        match &self.0 {
            PaintKind::Solid(color) => *color,
            PaintKind::Gradient(palette) => palette.at(t),
        }
    }

    /// Writes the light for each value, and returns the opacity.
    pub(super) fn fill(&self, values: &[f32], mut out: [&mut [f32]; 3]) -> f32 {
        match &self.0 {
            PaintKind::Solid(color) => {
                out.iter_mut().zip(color.rgb).for_each(|(plane, light)| plane.fill(light));
                color.alpha
            }
            PaintKind::Gradient(palette) => {
                palette.fill(values, out);
                1.0
            }
        }
    }
}

impl From<Color> for Paint {
    fn from(color: Color) -> Self {
        Self(PaintKind::Solid(color))
    }
}

impl From<&Palette> for Paint {
    fn from(palette: &Palette) -> Self {
        Self(PaintKind::Gradient(palette.clone()))
    }
}
