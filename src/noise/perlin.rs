//! Gradient noise (Perlin, 1985 and 2002) with hashed gradients.

use super::lattice::{Lanes, STRIDES, Term, WORD, corner};
use crate::math::simd::*;

/// Brings an octave to about −1..1, by number of dimensions.
pub(super) const GAIN: [f32; 5] =
    [0.0, 2.0 * WORD, std::f32::consts::SQRT_2, 1.42 * WORD, 1.46 * WORD];

/// Where points lie along one axis: the hash of and offset from the corner on either side, and
/// how much the second counts.
#[derive(Clone, Copy)]
pub(super) struct Axis<S: Simd> {
    pub hash: [Words<S>; 2],
    pub offset: [Floats<S>; 2],
    pub weight: Floats<S>,
}

impl<S: Simd> Axis<S> {
    /// Corners lie halfway between whole numbers, so that rounding finds the cell.
    #[inline(always)]
    pub fn new(octave: &Lanes<S>, axis: usize, coordinate: Floats<S>) -> Self {
        let position = coordinate * octave.frequency + octave.shift[axis];
        let rounded = position + ROUNDER;
        let centred = position - (rounded - ROUNDER);
        let hash = rounded.to_bits() * STRIDES[axis] + octave.key[axis];
        Self {
            hash: [hash, hash + STRIDES[axis]],
            offset: [centred + 0.5, centred - 0.5],
            weight: fade::<S, _>(centred),
        }
    }

    /// Blends what `side` gives for the corner before and the corner after.
    #[inline(always)]
    pub fn blend(&self, side: impl Fn(Words<S>, Floats<S>) -> Floats<S>) -> Floats<S> {
        let before = side(self.hash[0], self.offset[0]);
        let after = side(self.hash[1], self.offset[1]);
        before + self.weight * (after - before)
    }
}

/// 6t⁵ − 15t⁴ + 10t³, for a place that is given from the middle of its cell.
#[inline(always)]
pub(super) fn fade<S: Simd, V: SimdFloat<S, Element = f32>>(centred: V) -> V {
    centred * polynomial(centred * centred, [1.875, -5.0, 6.0]) + 0.5
}

/// Nests one [`Axis::blend`] for each axis around a corner's dot product.
macro_rules! cell {
    ($mixer:ident [] $hash:expr; $($offset:ident)*) => { corner::<S, _>($mixer, $hash, [$($offset),*]) };
    ($mixer:ident [$axis:ident $($rest:ident)*] $($hash:expr)?; $($inner:ident)*) => {
        $axis.blend(#[inline(always)] |hash, offset| {
            cell!($mixer [$($rest)*] hash $(^ $hash)?; offset $($inner)*)
        })
    };
}

/// How many octaves are added in one pass over the points.
const PASS: usize = 4;

/// Adds octaves, each times its weight, to `sum`.
pub(super) fn add(terms: impl Iterator<Item = Term>, axes: &[&[f32]], sum: &mut [f32]) {
    let (mut pass, mut len) = ([Term::default(); PASS], 0);
    terms.for_each(|(octave, weight)| {
        if len == PASS {
            add_pass(&pass, axes, sum);
            len = 0;
        }
        pass[len] = (octave, weight * GAIN[axes.len()]);
        len += 1;
    });
    add_pass(&pass[..len], axes, sum);
}

fn add_pass(terms: &[Term], axes: &[&[f32]], sum: &mut [f32]) {
    match *axes {
        [x] => vectorized!(simd => add_in(simd, terms, [x], sum)),
        [x, y] => vectorized!(simd => add_in(simd, terms, [x, y], sum)),
        [x, y, z] => vectorized!(simd => add_in(simd, terms, [x, y, z], sum)),
        [x, y, z, w] => vectorized!(simd => add_in(simd, terms, [x, y, z, w], sum)),
        _ => unreachable!("noise has one to four dimensions"),
    }
}

/// Takes two vectors at a time through all the octaves. Each is a long chain of dependent steps,
/// and the processor works on one while the other waits.
#[inline(always)]
fn add_in<S: Simd, const N: usize>(simd: S, terms: &[Term], axes: [&[f32]; N], sum: &mut [f32]) {
    let lanes = Floats::<S>::LEN;
    let (pairs, rest) = sum.split_at_mut(sum.len() - sum.len() % (2 * lanes));
    for (index, pair) in pairs.chunks_exact_mut(2 * lanes).enumerate() {
        let mut points = [[Floats::<S>::splat(simd, 0.0); N]; 2];
        for (axis, values) in axes.iter().enumerate() {
            let values = &values[index * 2 * lanes..][..2 * lanes];
            (points[0][axis], points[1][axis]) = (nth(simd, values, 0), nth(simd, values, 1));
        }
        let mut sums = [nth(simd, pair, 0), nth(simd, pair, 1)];
        for (octave, gain) in terms {
            let octave = &octave.lanes(simd);
            let places = [locate::<S, N>(octave, points[0]), locate::<S, N>(octave, points[1])];
            // Written out twice instead, this compiles to a slower order.
            for (sum, place) in sums.iter_mut().zip(&places) {
                *sum += value::<S, N>(octave.mixer, *place) * *gain;
            }
        }
        sums[0].store_slice(&mut pair[..lanes]);
        sums[1].store_slice(&mut pair[lanes..]);
    }
    sweep(
        simd,
        axes.map(|values| &values[pairs.len()..]),
        [rest],
        #[inline(always)]
        |point, [mut sum]| {
            for (octave, gain) in terms {
                let octave = &octave.lanes(simd);
                sum += value::<S, N>(octave.mixer, locate::<S, N>(octave, point)) * *gain;
            }
            [sum]
        },
    );
}

/// What [`add`] adds for each lane's octave.
#[inline(always)]
pub(super) fn term<S: Simd, const N: usize>(
    octaves: &Lanes<S>,
    point: [Floats<S>; N],
    weight: Floats<S>,
) -> Floats<S> {
    value::<S, N>(octaves.mixer, locate::<S, N>(octaves, point)) * (weight * GAIN[N])
}

/// Where points lie in an octave's lattice. Axes past the last are never read, and the compiler
/// drops them.
#[inline(always)]
fn locate<S: Simd, const N: usize>(octave: &Lanes<S>, point: [Floats<S>; N]) -> [Axis<S>; 4] {
    [
        Axis::new(octave, 0, point[0]),
        Axis::new(octave, 1, point[1 % N]),
        Axis::new(octave, 2, point[2 % N]),
        Axis::new(octave, 3, point[3 % N]),
    ]
}

/// One octave's noise there, before its [`GAIN`].
#[inline(always)]
pub(super) fn value<S: Simd, const N: usize>(
    mixer: Words<S>,
    [x, y, z, w]: [Axis<S>; 4],
) -> Floats<S> {
    if const { N == 1 } {
        cell!(mixer [x];)
    } else if const { N == 2 } {
        cell!(mixer [y x];)
    } else if const { N == 3 } {
        cell!(mixer [z y x];)
    } else {
        cell!(mixer [w z y x];)
    }
}

#[cfg(test)]
mod tests {
    use super::super::lattice::{MIXER, Octave};
    use super::*;
    use crate::{Noise, Random};

    /// One 3D octave as the textbook has it, in f64, with the same hash.
    fn textbook(octave: &Octave, point: [f64; 3]) -> f64 {
        let corner = |corner: usize| {
            let (mut hash, mut weight, mut offset) = (0, 1.0, [0.0; 3]);
            for axis in 0..3 {
                let position =
                    point[axis] * f64::from(octave.frequency) + f64::from(octave.shift[axis]) + 0.5;
                let cell = position.floor() + (corner >> axis & 1) as f64;
                offset[axis] = position - cell;
                let t = 1.0 - offset[axis].abs();
                weight *= 6.0 * t.powi(5) - 15.0 * t.powi(4) + 10.0 * t.powi(3);
                hash ^= ROUNDER
                    .to_bits()
                    .wrapping_add_signed(cell as i32)
                    .wrapping_mul(STRIDES[axis])
                    .wrapping_add(octave.key[axis]);
            }
            weight
                * (0..3)
                    .map(|axis| {
                        f64::from((hash.wrapping_mul(MIXER) << (5 * axis)) as i32) * offset[axis]
                    })
                    .sum::<f64>()
        };
        (0..8).map(corner).sum::<f64>() * f64::from(GAIN[3])
    }

    #[test]
    fn value_and_gradient_agree_with_the_textbook_formula() {
        let octaves = [0, 1, 2, 3].map(|index| Octave::new(7, 0, index, (1 << index) as f32));
        let fbm = |point| {
            0.5 + 0.5
                * octaves.iter().map(|o| textbook(o, point) / f64::from(o.frequency)).sum::<f64>()
                / 1.875
        };
        let mut random = Random::new(1, 0);
        for _ in 0..500 {
            let point = [(); 3].map(|()| random.range(-4.0..4.0));
            let [x, y, z] = point.map(f64::from);
            assert!((f64::from(Noise::new(7).get(point)) - fbm([x, y, z])).abs() < 2e-6);
            let slope = (fbm([x, y + 1e-6, z]) - fbm([x, y - 1e-6, z])) / 2e-6;
            assert!((f64::from(Noise::new(7).gradient(point)[1]) - slope).abs() < 1e-3);
        }
    }
}
