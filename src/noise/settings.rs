//! The settings that a noise holds.

use super::{Basis, Drift, classic};
use crate::math::Wrap;

pub(super) const MAX_OCTAVES: u32 = 16;

/// How each octave is folded before the octaves are added up.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Fractal {
    /// Not at all: fractional Brownian motion, or fBm.
    #[default]
    Smooth,
    /// Into sharp crests, by `1 − |2n − 1|`.
    Ridged,
    /// Into round puffs with sharp creases, by `|2n − 1|`. Also called turbulence.
    Billow,
}

impl Fractal {
    /// Ridges are billows upside down.
    pub(super) fn sign(self) -> f32 {
        if self == Self::Ridged { -1.0 } else { 1.0 }
    }
}

/// Smooth randomness in one to four dimensions. One unit is one cell of the first octave.
///
/// A `Noise` is a small value that holds only settings, so make one wherever it is needed.
///
/// ```
/// use flowfield::{Basis, Noise};
///
/// let noise = Noise::new(7).basis(Basis::Perlin).octaves(4).falloff(0.5); // the defaults
/// let n = noise.get([0.3, 1.7, 0.0]);
/// assert!((0.0..=1.0).contains(&n));
///
/// let mut batch = [0.0; 2];
/// noise.fill([&[0.3, 0.4], &[1.7, 1.7], &[0.0, 0.0]], &mut batch);
/// assert_eq!(batch[0], n);
/// ```
#[derive(Debug, Clone)]
#[must_use]
pub struct Noise {
    pub(super) seed: u32,
    pub(super) shape: Shape,
    /// The table of [`Basis::Classic`], once it has been shuffled or supplied.
    pub(super) permutation: Option<[u8; 256]>,
    pub(super) warp: (f32, u32),
    pub(super) equalized: bool,
    pub(super) periods: [f32; 4],
    /// The periods of a lattice that closes on itself.
    pub(super) repeat: Option<[f32; 2]>,
    /// The canvas that it is sampled on.
    pub(super) wrap: Wrap,
    pub(super) motion: Motion,
}

/// The settings that decide how values are distributed.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Shape {
    pub basis: Basis,
    pub fractal: Fractal,
    pub octaves: u32,
    pub falloff: f32,
    pub lacunarity: f32,
}

#[derive(Debug, Clone, Copy)]
pub(super) enum Motion {
    Still,
    Drift(Drift),
    Slide(Drift),
}

impl Motion {
    /// The coordinate that it moves along, for points that are given this many.
    pub fn axis(self, dimensions: usize) -> usize {
        if let Self::Slide(_) = self { 0 } else { dimensions.min(3) }
    }
}

impl Noise {
    /// Four octaves of Perlin noise, each twice as fine and half as strong as the last.
    pub fn new(seed: u32) -> Self {
        Self {
            seed,
            shape: Shape {
                basis: Basis::Perlin,
                fractal: Fractal::Smooth,
                octaves: 4,
                falloff: 0.5,
                lacunarity: 2.0,
            },
            permutation: None,
            warp: (0.0, 0),
            equalized: false,
            periods: [0.0; 4],
            repeat: None,
            wrap: Wrap::default(),
            motion: Motion::Still,
        }
    }

    /// [`Basis::Classic`] noise on a table of your own, such as the one that Perlin published.
    pub fn with_permutation(table: [u8; 256]) -> Self {
        let mut noise = Self::new(0);
        noise.permutation = Some(table);
        noise.basis(Basis::Classic)
    }

    /// Chooses what one octave is made of.
    pub fn basis(mut self, basis: Basis) -> Self {
        self.shape.basis = basis;
        if basis == Basis::Classic && self.permutation.is_none() {
            self.permutation = Some(classic::shuffle(self.seed));
        }
        self
    }

    /// Sets how many layers of ever finer detail are added up. Counts outside 1 to 16 act as
    /// the nearer end.
    pub fn octaves(mut self, octaves: u32) -> Self {
        self.shape.octaves = octaves.clamp(1, MAX_OCTAVES);
        self
    }

    /// Sets how strong each octave is beside the one before; also called persistence.
    pub fn falloff(mut self, falloff: f32) -> Self {
        self.shape.falloff = falloff;
        self
    }

    /// Sets how much finer each octave is than the one before.
    pub fn lacunarity(mut self, lacunarity: f32) -> Self {
        self.shape.lacunarity = lacunarity;
        self
    }

    /// Folds each octave into ridges or billows.
    pub fn fractal(mut self, fractal: Fractal) -> Self {
        self.shape.fractal = fractal;
        self
    }

    /// Pushes the first two coordinates by up to `amount` cells, by more noise, before sampling.
    /// With two `levels` the push is itself pushed. No levels is no warp; more than two act as two.
    pub fn warp(mut self, amount: f32, levels: u32) -> Self {
        self.warp = (amount, levels.min(2));
        self
    }

    /// Spreads the values evenly over their range. Plain noise crowds around the middle.
    pub fn equalized(mut self) -> Self {
        self.equalized = true;
        self
    }

    /// Makes the noise repeat, in value and slope, after these many cells along the first
    /// coordinates. A period of 0 leaves its coordinate alone. Each tiled coordinate doubles the
    /// work, and periods under two cells raise the contrast.
    pub fn tile<const N: usize>(mut self, periods: [f32; N]) -> Self {
        const { assert!(N <= 4, "noise has at most four coordinates") };
        self.periods = [0.0; 4];
        self.periods[..N].copy_from_slice(&periods);
        self
    }

    /// Lets the noise change in place: the drift's `z` becomes one more coordinate, after those
    /// you give (or is added to the fourth).
    pub fn drift(mut self, drift: Drift) -> Self {
        self.motion = Motion::Drift(drift);
        self
    }

    /// Lets the noise travel, as clouds do: the drift's `z` is added to the first coordinate.
    /// In a loop it sways instead, and changes shape while it turns round.
    pub fn slide(mut self, drift: Drift) -> Self {
        self.motion = Motion::Slide(drift);
        self
    }
}
