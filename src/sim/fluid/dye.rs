//! What is poured into a fluid.

use super::inks::{Cell, MAX_AMOUNT};
use super::plane::tamed;

/// An amount of dye of one tone. A number is a tone, with an amount of 1.
///
/// A [`Fluid`](super::Fluid) holds no colours, so its palette can change without a replay. It holds four inks,
/// which are drawn in the palette's colours at 0, ⅓, ⅔ and 1. A tone between two of those is a mixture of both.
#[derive(Debug, Clone, Copy, PartialEq)]
#[must_use]
pub struct Dye {
    tone: f32,
    amount: f32,
}

impl Dye {
    /// An amount of 1, at this place in the palette, from 0 to 1.
    pub fn new(tone: f32) -> Self {
        Self { tone: tamed(tone, 1.0).max(0.0), amount: 1.0 }
    }

    /// Sets how much there is, from 0 to 16. At 1, it shows about as the palette's colour.
    pub fn amount(self, amount: f32) -> Self {
        Self { amount: tamed(amount, MAX_AMOUNT).max(0.0), ..self }
    }

    /// How much of each ink it has.
    #[inline]
    pub(super) fn inks(self) -> Cell {
        [0.0, 1.0, 2.0, 3.0].map(|ink| (1.0 - (3.0 * self.tone - ink).abs()).max(0.0) * self.amount)
    }
}

impl From<f32> for Dye {
    fn from(tone: f32) -> Self {
        Self::new(tone)
    }
}
