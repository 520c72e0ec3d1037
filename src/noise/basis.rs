use crate::math::trig::sin_cos;

/// What one octave of [`Noise`](super::Noise) is made of.
///
/// `Classic` and `P5` have three dimensions. A fourth coordinate turns their field smoothly into a
/// second, independent one and on round again, at the same contrast; at 0 it changes nothing.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Basis {
    /// Hashed gradients on a square lattice that each seed and octave shifts. The fastest.
    #[default]
    Perlin,
    /// Hashed gradients on a lattice of triangles: rounder and busier. 1D is a line through 2D.
    Simplex,
    /// Ken Perlin's improved noise of 2002, with its habits: the middle value at whole numbers,
    /// and a repeat at 256.
    Classic,
    /// What `noise()` returns in p5.js after `noiseSeed`: blocky, and mirrored at 0.
    P5,
}

impl Basis {
    /// How fast an octave changes along an axis, per cell, as a multiple of its standard
    /// deviation. Turning at this many radians changes a field as fast as moving through it does.
    pub(super) fn pace(self) -> f32 {
        match self {
            Self::Perlin | Self::Classic => 2.6,
            Self::Simplex => 4.5,
            Self::P5 => 1.8,
        }
    }

    /// Whether it reads a table, where the others work out a hash.
    pub(super) fn is_tabled(self) -> bool {
        matches!(self, Self::Classic | Self::P5)
    }

    /// The standard deviation of one signed octave in 3D.
    pub(super) fn deviation(self) -> f32 {
        match self {
            Self::Perlin | Self::Classic => 0.27,
            Self::Simplex => 0.29,
            Self::P5 => 0.37,
        }
    }

    /// The weights of an octave and of its twin, `turn` cells into turning from one to the other.
    /// Their squares add up to 1, which keeps the contrast.
    pub(super) fn twin_weights(self, turn: f32) -> [f32; 2] {
        if turn == 0.0 {
            return [1.0, 0.0];
        }
        let (sin, cos) = sin_cos(turn * self.pace() / std::f32::consts::TAU);
        [cos, sin]
    }
}
