//! Noise: the settings and calls here, the sum of octaves in `fractal`, one file for each basis.

mod basis;
mod classic;
mod drift;
mod equalize;
mod fractal;
mod grid;
mod lattice;
mod p5;
mod perlin;
mod simplex;
mod single;
mod strip;

pub use basis::Basis;
pub use drift::Drift;
pub use fractal::Fractal;

use fractal::Range;

/// How many points pass through the octaves together: few enough to stay in the first cache.
const CHUNK: usize = 512;
/// Up to this many points are worked out sooner one by one.
const FEW: usize = 4;
const MAX_OCTAVES: u32 = 16;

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
    seed: u32,
    shape: Shape,
    /// The table of [`Basis::Classic`], once it has been shuffled or supplied.
    permutation: Option<[u8; 256]>,
    warp: (f32, u32),
    equalized: bool,
    periods: [f32; 4],
    motion: Motion,
}

/// The settings that decide how values are distributed.
#[derive(Debug, Clone, Copy, PartialEq)]
struct Shape {
    basis: Basis,
    fractal: Fractal,
    octaves: u32,
    falloff: f32,
    lacunarity: f32,
}

#[derive(Debug, Clone, Copy)]
enum Motion {
    Still,
    Drift(Drift),
    Slide(Drift),
}

impl Motion {
    /// The coordinate that it moves along, for points that are given this many.
    fn axis(self, dimensions: usize) -> usize {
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

    /// The noise at a point of one to four coordinates, from 0 to 1. Only [`Basis::P5`] can pass 1.
    /// Detail is lost beyond about a million cells, and a point that is not finite gives the middle.
    pub fn get<const N: usize>(&self, point: [f32; N]) -> f32 {
        const { assert!(N >= 1 && N <= 4, "noise takes one to four coordinates") };
        self.single(&point, Range::Unit)
    }

    /// The same as [`get`](Self::get), from −1 to 1.
    pub fn signed<const N: usize>(&self, point: [f32; N]) -> f32 {
        const { assert!(N >= 1 && N <= 4, "noise takes one to four coordinates") };
        self.single(&point, Range::Signed)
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
    pub fn gradient<const N: usize>(&self, point: [f32; N]) -> [f32; N] {
        let step = self.gradient_step();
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
