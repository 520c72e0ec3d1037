//! The choices that make dye a paint, a pigment or a glow.

use crate::canvas::{Blend, Palette};

/// How [`Canvas::dye`](crate::Canvas::dye) draws. A palette is one, with the defaults.
#[derive(Debug, Clone)]
#[must_use]
pub struct DyeStyle {
    pub(super) palette: Palette,
    pub(super) blend: Blend,
    pub(super) strength: f32,
    pub(super) edges: f32,
    pub(super) relief: f32,
}

impl DyeStyle {
    /// Opaque paint in the palette's colours at 0, ⅓, ⅔ and 1.
    pub fn new(palette: &Palette) -> Self {
        Self {
            palette: palette.clone(),
            blend: Blend::Over,
            strength: 1.0,
            edges: 0.0,
            relief: 0.0,
        }
    }

    /// Sets what the dye is like. With [`Blend::Multiply`] it is a pigment that darkens light paper, with
    /// [`Blend::Add`] or [`Blend::Screen`] it glows on a dark ground, and with [`Blend::Over`] it covers any.
    pub fn blend(self, blend: Blend) -> Self {
        Self { blend, ..self }
    }

    /// Multiplies the amount of dye, by up to 100.
    pub fn strength(self, strength: f32) -> Self {
        Self { strength: within(strength, 100.0), ..self }
    }

    /// Sets how much thicker the dye looks where its amount changes, as a veil of ink does when it is seen
    /// from its edge. It is from 0, the default, to 10.
    pub fn edges(self, edges: f32) -> Self {
        Self { edges: within(edges, 10.0), ..self }
    }

    /// Lights the dye from the top left as if its amount were a height. It is from 0, the default, to 1.
    pub fn relief(self, relief: f32) -> Self {
        Self { relief: within(relief, 1.0), ..self }
    }
}

impl From<&Palette> for DyeStyle {
    fn from(palette: &Palette) -> Self {
        Self::new(palette)
    }
}

fn within(value: f32, most: f32) -> f32 {
    if value > 0.0 { value.min(most) } else { 0.0 }
}
