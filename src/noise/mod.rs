//! Noise: the calls that sample it here, the sum of octaves in `fractal`, one file for each basis.

mod basis;
mod classic;
mod drift;
mod equalize;
mod fractal;
mod grid;
mod lattice;
mod p5;
mod periodic;
mod perlin;
mod settings;
mod simplex;
mod single;
mod strip;
mod tile;

pub use basis::Basis;
pub use drift::Drift;
pub use settings::{Fractal, Noise};

use fractal::Range;
use lattice::CHUNK;

/// Up to this many points are worked out sooner one by one.
const FEW: usize = 4;

impl Noise {
    /// The noise at a [`Point`](crate::Point) or an array of one to four coordinates, from 0 to 1.
    /// Only [`Basis::P5`] can pass 1.
    /// Detail is lost beyond about a million cells, and a point that is not finite gives the middle.
    pub fn get<const N: usize>(&self, point: impl Into<[f32; N]>) -> f32 {
        const { assert!(N >= 1 && N <= 4, "noise takes one to four coordinates") };
        self.single(&point.into(), Range::Unit)
    }

    /// The same as [`get`](Self::get), from −1 to 1.
    pub fn signed<const N: usize>(&self, point: impl Into<[f32; N]>) -> f32 {
        const { assert!(N >= 1 && N <= 4, "noise takes one to four coordinates") };
        self.single(&point.into(), Range::Signed)
    }

    /// The noise at many points, one slice for each coordinate. It gives the same bits as
    /// [`get`](Self::get), several times faster.
    ///
    /// # Panics
    ///
    /// If a slice is not as long as `out`.
    pub fn fill<const N: usize>(&self, coordinates: [&[f32]; N], out: &mut [f32]) {
        const { assert!(N >= 1 && N <= 4, "noise takes one to four coordinates") };
        assert!(
            coordinates.iter().all(|axis| axis.len() == out.len()),
            "Noise::fill needs one value of each coordinate for each result"
        );
        if out.len() <= FEW {
            return (0..)
                .zip(out)
                .for_each(|(i, out)| *out = self.get(coordinates.map(|axis| axis[i])));
        }
        for (index, out) in out.chunks_mut(CHUNK).enumerate() {
            let axes = coordinates.map(|axis| &axis[index * CHUNK..][..out.len()]);
            self.sample(&axes, out, Range::Unit);
        }
    }

    /// How steeply [`get`](Self::get) rises along each coordinate, per cell: the central
    /// difference over a small part of the finest octave's cell.
    pub fn gradient<const N: usize>(&self, point: impl Into<[f32; N]>) -> [f32; N] {
        let (point, step) = (point.into(), self.gradient_step());
        std::array::from_fn(|i| {
            let (step, mut ends) = (step.max(point[i].abs() / (1 << 20) as f32), [point; 2]);
            ends[0][i] += step;
            ends[1][i] -= step;
            (self.get(ends[0]) - self.get(ends[1])) / (ends[0][i] - ends[1][i])
        })
    }

    /// Half the span of a central difference. Any shorter and rounding would outweigh the slope.
    pub(crate) fn gradient_step(&self) -> f32 {
        let finest = self.shape.series().fold(1.0, |most, (frequency, _)| frequency.max(most));
        1.0 / (128.0 * finest.min(32.0))
    }
}
