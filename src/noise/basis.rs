use super::lattice::Octave;
use super::{Noise, classic, p5, perlin, simplex};
use crate::math::trig::sin_cos;

/// What one octave of [`Noise`] is made of.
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

impl Noise {
    /// Adds one signed octave, times `weight`, to `sum`.
    pub(super) fn add_basis(&self, octave: &Octave, axes: &[&[f32]], weight: f32, sum: &mut [f32]) {
        match (self.shape.basis, &self.permutation) {
            (Basis::Simplex, _) => simplex::add(octave, axes, weight, sum),
            (Basis::Classic, Some(table)) => self.add_tabled(octave, axes, weight, sum, |point| {
                classic::value(table, point, axes.len())
            }),
            (Basis::P5, _) => {
                self.add_tabled(octave, axes, weight, sum, |point| p5::value(self.seed, point));
            }
            _ => perlin::add(std::iter::once((*octave, weight)), axes, sum),
        }
    }

    /// A basis that reads a table has one field for a seed, so its other layers are distant
    /// parts of that field.
    fn add_tabled(
        &self,
        octave: &Octave,
        axes: &[&[f32]],
        weight: f32,
        sum: &mut [f32],
        value: impl Fn([f32; 3]) -> f32,
    ) {
        let shifted = |[x, y, z]: [f32; 3], by: f32| [x + 37.0 * by, y + 21.0 * by, z + 3.0 * by];
        for (i, sum) in sum.iter_mut().enumerate() {
            let along = |axis: usize| axes.get(axis).map_or(0.0, |a| a[i] * octave.frequency);
            let point = shifted([along(0), along(1), along(2)], octave.layer as f32);
            let [own, twin] = self.shape.basis.twin_weights(along(3));
            *sum += weight * own * value(point);
            if twin != 0.0 {
                *sum += weight * twin * value(shifted(point, 11.0));
            }
        }
    }
}
