//! Noise on a lattice that closes on itself. Each octave is stretched to a whole number of cells, and
//! the corners of its last cell are those of its first. So no place differs in kind from any other.

use super::lattice::{CHUNK, Lanes, Octave, STRIDES, corner};
use super::perlin::{self, Axis, fade};
use super::settings::Noise;
use super::{Basis, classic, p5, simplex};
use crate::math::Wrap;
use crate::math::simd::*;

/// A hill and a valley take a cell each. With fewer, the noise is nearly flat.
const FEWEST_CELLS: f32 = 2.0;

/// How an octave lies along the first two coordinates.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Lattice {
    pub frequency: [f32; 2],
    /// The cells after which it repeats, or 0 if it does not.
    pub cells: [f32; 2],
}

impl Noise {
    /// Makes the noise repeat after these many cells along the first two coordinates. A period of 0
    /// leaves its coordinate alone. Each octave is stretched to the nearest whole number of cells, and
    /// the first to at least two. Unlike [`tile`](Self::tile) it blends nothing, and costs little.
    ///
    /// ```
    /// let noise = flowfield::Noise::new(7).periodic([3.2, 2.4]);
    /// assert!((noise.get([0.3, 0.5]) - noise.get([3.5, -1.9])).abs() < 1e-5);
    /// ```
    pub fn periodic(mut self, periods: [f32; 2]) -> Self {
        let periods = periods.map(|period| if period.is_finite() { period.abs() } else { 0.0 });
        self.repeat = (periods != [0.0; 2]).then_some(periods);
        self
    }

    /// For the noise of a sketch's [`Context`](crate::Context): the noise and the scale with which
    /// `noise.get(point * scale)` repeats as the canvas does. The scale is raised if the shorter side
    /// would have fewer than two cells. Unless the piece is a tile, both stay as they are.
    ///
    /// The fields, [`Patch::noise`](crate::Patch::noise) and
    /// [`Relief::of_noise`](crate::Relief::of_noise) do this themselves.
    pub fn repeating(&self, scale: f32) -> (Self, f32) {
        let Some(size) = self.wrap.tile().filter(|_| scale != 0.0) else {
            return (self.clone(), scale);
        };
        let scale = scale.abs().max(FEWEST_CELLS / size.x.min(size.y)).copysign(scale);
        (self.clone().periodic((size * scale).into()), scale)
    }

    /// Notes the canvas that [`repeating`](Self::repeating) goes by.
    pub(crate) fn on(self, wrap: Wrap) -> Self {
        Self { wrap, ..self }
    }

    pub(crate) fn wrap(&self) -> Wrap {
        self.wrap
    }

    pub(super) fn lattice(&self, frequency: f32) -> Lattice {
        let mut lattice = Lattice { frequency: [frequency; 2], cells: [0.0; 2] };
        let periods = self.repeat.into_iter().flatten().enumerate();
        for (axis, period) in periods.filter(|(_, period)| *period > 0.0) {
            let cells = (period.max(FEWEST_CELLS) * frequency.abs() + 0.5).floor().max(1.0);
            lattice.cells[axis] = cells;
            lattice.frequency[axis] = (cells / period).copysign(frequency);
        }
        lattice
    }

    /// Adds one signed octave, times `weight`, to `sum`.
    pub(super) fn add_periodic(
        &self,
        octave: &Octave,
        axes: &[&[f32]],
        weight: f32,
        sum: &mut [f32],
    ) {
        static ZEROS: [f32; CHUNK] = [0.0; CHUNK];
        let lattice = self.lattice(octave.frequency);
        let [x, y, z, w] =
            [0, 1, 2, 3].map(|axis| axes.get(axis).copied().unwrap_or(&ZEROS[..sum.len()]));
        macro_rules! add {
            ($axes:expr, $kernel:ident) => {
                vectorized!(simd => {
                    let lanes = octave.lanes(simd);
                    sweep(simd, $axes, [sum], #[inline(always)] |point, [sum]| {
                        [sum + $kernel(&lanes, lattice, point) * weight]
                    })
                })
            };
        }
        match (self.shape.basis, axes.len()) {
            (Basis::Perlin, ..=2) => add!([x, y], perlin_value),
            (Basis::Perlin, 3) => add!([x, y, z], perlin_value),
            (Basis::Perlin, _) => add!([x, y, z, w], perlin_value),
            (Basis::Simplex, _) => add!([x, y, z, w], simplex_value),
            (basis, dimensions) => {
                let [x, y] = [(x, 0), (y, 1)].map(|(places, axis)| {
                    let stretch = lattice.frequency[axis] / octave.frequency;
                    places.iter().map(|place| place * stretch).collect::<Vec<_>>()
                });
                let cells = [lattice.cells[0], lattice.cells[1], 0.0];
                self.add_tabled(octave, &[&x, &y, z, w], weight, sum, |point| {
                    let ends = [0, 1, 2].map(|axis| cell_ends(point[axis], cells[axis]));
                    match &self.permutation {
                        Some(table) if basis == Basis::Classic => {
                            let ends = ends.map(|(ends, t)| (ends.map(|end| end as u8), t));
                            classic::in_cell(table, ends, dimensions)
                        }
                        _ => p5::in_cell(self.seed, ends),
                    }
                });
            }
        }
    }
}

/// The numbers of the corners on either side of a place, and how far it is past the first.
fn cell_ends(place: f32, cells: f32) -> ([i64; 2], f32) {
    let (first, cells) = (place.floor() as i64, cells as i64);
    let wrapped = |end: i64| if cells > 0 { end.rem_euclid(cells) } else { end };
    ([first, first.wrapping_add(1)].map(wrapped), place - place.floor())
}

/// The hash of a corner's whole number along an axis that repeats after `cells`, or never for 0.
#[inline(always)]
fn hash<S: Simd>(lanes: &Lanes<S>, axis: usize, corner: Floats<S>, cells: f32) -> Words<S> {
    (wrapped::<S>(corner, cells) + ROUNDER).to_bits() * STRIDES[axis] + lanes.key[axis]
}

#[inline(always)]
pub(super) fn wrapped<S: Simd>(corner: Floats<S>, cells: f32) -> Floats<S> {
    // The half keeps rounding from taking a whole lap for a little less.
    if cells > 0.0 { corner - ((corner + 0.5) * (1.0 / cells)).floor() * cells } else { corner }
}

#[inline(always)]
fn axis<S: Simd>(lanes: &Lanes<S>, lattice: Lattice, axis: usize, place: Floats<S>) -> Axis<S> {
    let position = place * lattice.frequency[axis] + lanes.shift[axis];
    let (cell, cells) = (position + ROUNDER - ROUNDER, lattice.cells[axis]);
    let centred = position - cell;
    Axis {
        hash: [hash(lanes, axis, cell, cells), hash(lanes, axis, cell + 1.0, cells)],
        offset: [centred + 0.5, centred - 0.5],
        weight: fade::<S, _>(centred),
    }
}

#[inline(always)]
fn perlin_value<S: Simd, const N: usize>(
    lanes: &Lanes<S>,
    lattice: Lattice,
    point: [Floats<S>; N],
) -> Floats<S> {
    let axes = [
        axis(lanes, lattice, 0, point[0]),
        axis(lanes, lattice, 1, point[1]),
        Axis::new(lanes, 2, point[2 % N]),
        Axis::new(lanes, 3, point[3 % N]),
    ];
    perlin::value::<S, N>(lanes.mixer, axes) * perlin::GAIN[N]
}

/// The corners of 3D simplex noise are those of cubes, and the cubes' middles. Here the cubes are
/// upright, so the lattice repeats at every whole number. A fourth coordinate is added to the third.
#[inline(always)]
fn simplex_value<S: Simd>(
    lanes: &Lanes<S>,
    lattice: Lattice,
    [x, y, z, w]: [Floats<S>; 4],
) -> Floats<S> {
    let x = x * lattice.frequency[0] + lanes.shift[0];
    let y = y * lattice.frequency[1] + lanes.shift[1];
    let z = (z + w) * lanes.frequency + lanes.shift[2];
    let (zero, one) = (Floats::<S>::splat(x.token(), 0.0), Floats::<S>::splat(x.token(), 1.0));
    let skewed = [y + z, x + z, x + y];
    let cell = [skewed[0].floor(), skewed[1].floor(), skewed[2].floor()];
    // The simplex's corners step along the skewed axes in order of the place in the cell, largest first.
    let mut rank = [zero; 3];
    for a in 0..3 {
        for b in 0..a {
            let later = (skewed[a] - cell[a]).simd_le(skewed[b] - cell[b]).select(one, zero);
            rank[a] += later;
            rank[b] += one - later;
        }
    }
    let (point, cells, mut value) = ([x, y, z], [lattice.cells[0], lattice.cells[1], 0.0], zero);
    for steps in 0..4 {
        let total = cell[0] + cell[1] + cell[2] + steps as f32;
        let (mut bits, mut offset, mut reach) = (zero.to_bits(), [zero; 3], zero + 0.5);
        for axis in 0..3 {
            let own = cell[axis] + rank[axis].simd_lt(steps as f32).select(one, zero);
            let halves = total - own * 2.0;
            bits ^= hash(lanes, axis, halves, 2.0 * cells[axis]);
            offset[axis] = point[axis] - halves * 0.5;
            reach -= offset[axis] * offset[axis];
        }
        let square = reach.simd_gt(0.0).select(reach * reach, zero);
        value += square * square * corner::<S, 3>(lanes.mixer, bits, offset);
    }
    value * simplex::GAIN[3]
}
