//! How a mark that looks made by hand is described. `raster/brush/` draws it.

mod hatching;
mod mark;

use std::sync::Arc;

use super::{Color, Paint, Stroke};
use crate::math::clamp_up_to;
pub(super) use hatching::{fill_strokes, hatch_strokes};
pub(super) use mark::{BrushMark, MarkForm, PaperStock};

/// What a [`Brush`] draws with. As a parameter it is a choice of `clean`, `pencil`, `charcoal`, `dry`,
/// `marker` and `watercolor`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Medium {
    /// No medium: the plain line of [`Canvas::path`](super::Canvas::path).
    #[default]
    Clean,
    /// Graphite or a coloured pencil, which catches on the paper's grain.
    Pencil,
    /// A soft stick, which is coarser and blacker than a pencil, and leaves dust.
    Charcoal,
    /// A bristle brush with little paint, which runs out along the stroke.
    Dry,
    /// Translucent ink from a felt tip, which darkens where it crosses itself.
    Marker,
    /// A wet stroke that bleeds, darkens at its edges, and mixes as pigment does.
    Watercolor,
}

impl Medium {
    /// Whether it is pencil, charcoal or the dry brush, which cover less of the paper the lighter they are pressed.
    pub fn is_dry(self) -> bool {
        matches!(self, Self::Pencil | Self::Charcoal | Self::Dry)
    }
}

/// How a line or a fill is made by hand, for [`Canvas::brush`](super::Canvas::brush).
///
/// Its grain is in canvas units, so a large picture shows the same marks more finely.
///
/// ```
/// # use flowfield::prelude::*;
/// # fn draw(points: &[Point], canvas: &mut Canvas) {
/// canvas.brush(points, Brush::watercolor(40.0, Color::hex(0x2a6fb0)).bleed(0.4));
/// canvas.brush(points, Brush::pencil(1.5, BLACK).pressure([0.3, 1.0, 0.5]));
/// # }
/// ```
#[derive(Debug, Clone)]
#[must_use]
pub struct Brush {
    pub(super) medium: Medium,
    pub(super) stroke: Stroke,
    /// Each is from 0 to 1. With none, it is [`Self::USUAL_PRESSURE`].
    pub(super) pressures: Option<Arc<[f32]>>,
    /// From 0 to 1.
    pub(super) bleed: f32,
    pub(super) seed: Option<u64>,
}

impl Brush {
    pub(super) const USUAL_PRESSURE: f32 = 0.7;

    /// A stroke in any medium, such as the one that a parameter chooses. A medium has its own ends and
    /// its own way to meet the ink below, so only [`Medium::Clean`] uses the stroke's cap and blend.
    pub fn new(medium: Medium, stroke: Stroke) -> Self {
        Self { medium, stroke, pressures: None, bleed: 0.3, seed: None }
    }

    /// A [pencil](Medium::Pencil) of this width in canvas units, in a [`Color`] or a `&`[`Palette`](super::Palette).
    pub fn pencil(width: f32, paint: impl Into<Paint>) -> Self {
        Self::new(Medium::Pencil, Stroke::new(width, paint))
    }

    /// A stick of [charcoal](Medium::Charcoal), or in a colour a pastel.
    pub fn charcoal(width: f32, paint: impl Into<Paint>) -> Self {
        Self::new(Medium::Charcoal, Stroke::new(width, paint))
    }

    /// A [dry brush](Medium::Dry).
    pub fn dry(width: f32, paint: impl Into<Paint>) -> Self {
        Self::new(Medium::Dry, Stroke::new(width, paint))
    }

    /// A [marker](Medium::Marker).
    pub fn marker(width: f32, paint: impl Into<Paint>) -> Self {
        Self::new(Medium::Marker, Stroke::new(width, paint))
    }

    /// A brush of [watercolour](Medium::Watercolor).
    pub fn watercolor(width: f32, paint: impl Into<Paint>) -> Self {
        Self::new(Medium::Watercolor, Stroke::new(width, paint))
    }

    /// Sets how hard it is pressed, from 0 to 1, at each point of the line. Any other number of
    /// values is spread evenly along it. Without them it is 0.7, and wavers as a hand's does.
    pub fn pressure(self, pressures: impl IntoIterator<Item = f32>) -> Self {
        Self {
            pressures: Some(
                pressures.into_iter().map(|pressure| clamp_up_to(pressure, 1.0)).collect(),
            ),
            ..self
        }
    }

    /// Sets how far a wet medium creeps into the paper, from 0 to 1. It starts as 0.3.
    pub fn bleed(self, bleed: f32) -> Self {
        Self { bleed: clamp_up_to(bleed, 1.0), ..self }
    }

    /// Chooses the mark's accidents, such as where its bristles lie. Without a seed they go by the
    /// order of the step's marks, so give one if marks come and go in an animation.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed: Some(seed), ..self }
    }

    /// As [`Stroke::opacity`]. In a wet medium, it thins the pigment.
    pub fn opacity(self, opacity: f32) -> Self {
        Self { stroke: self.stroke.opacity(opacity), ..self }
    }

    /// As [`Stroke::taper`].
    pub fn taper(self, start: f32, end: f32) -> Self {
        Self { stroke: self.stroke.taper(start, end), ..self }
    }

    /// As [`Stroke::widths`].
    pub fn widths(self, factors: impl IntoIterator<Item = f32>) -> Self {
        Self { stroke: self.stroke.widths(factors), ..self }
    }

    /// As [`Stroke::colors`].
    pub fn colors(self, colors: impl IntoIterator<Item = Color>) -> Self {
        Self { stroke: self.stroke.colors(colors), ..self }
    }

    /// The furthest that its ink gets from the middle of a line with this half width. A flat end's corners count.
    pub(super) fn reach(&self, radius: f32) -> f32 {
        match self.medium {
            Medium::Clean => radius,
            Medium::Pencil => (1.72 * radius).min(1.12 * radius + 0.39),
            Medium::Charcoal => (1.93 * radius).min(1.55 * radius + 0.52),
            Medium::Dry => (1.53 * radius).min(1.26 * radius + 0.4),
            Medium::Marker => 1.2 * radius + (0.09 + 0.51 * self.bleed) * (0.5 * radius).min(1.0),
            Medium::Watercolor => (1.17 + 0.73 * self.bleed) * radius,
        }
    }

    /// Half of its greatest width.
    pub(super) fn radius(&self) -> f32 {
        0.5 * self.stroke.width
            * self.stroke.lists().0.iter().copied().reduce(f32::max).unwrap_or(1.0)
    }
}
