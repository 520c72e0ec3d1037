//! What lines and areas are painted with, and how that meets the ink.

use super::{Color, Palette};

/// How new ink meets old.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Blend {
    /// It covers it, as paint does.
    #[default]
    Over,
    /// It adds light, which rolls off to white where it piles up.
    Add,
}

impl Blend {
    /// Whether new ink hides what is under it. Ink that does not has no alpha.
    #[inline(always)]
    pub(super) fn hides(self) -> bool {
        match self {
            Self::Over => true,
            Self::Add => false,
        }
    }
}

/// One colour or a palette. A [`Stroke`](super::Stroke) takes either.
#[derive(Debug, Clone)]
pub struct Paint(pub(super) PaintKind);

#[derive(Debug, Clone)]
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
