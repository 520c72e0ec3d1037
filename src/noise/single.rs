//! Noise at one point. A batch gives each lane of a vector a point, and goes through the octaves.
//! Here each lane gets an octave instead, so one pass through the same kernel does them all, to the
//! same bits. Working out the octaves costs more than that pass, so each thread remembers some.

use std::cell::RefCell;

use super::fractal::{Layer, Range, USUAL, folded};
use super::lattice::{Lanes, Octave};
use super::settings::{Fractal, MAX_OCTAVES, Motion, Noise, Shape};
use super::{Basis, classic, p5, perlin, simplex};
use crate::math::simd::*;

const OCTAVES: usize = MAX_OCTAVES as usize;
/// In a loop, each octave has a twin.
const TERMS: usize = 2 * OCTAVES;
/// How many layers each thread remembers. A noise has one, or five with the deepest warp.
const KEPT: usize = 16;

/// One layer's octaves and their twins, side by side.
struct OctaveLanes {
    terms: usize,
    frequency: [f32; TERMS],
    shift: [[f32; TERMS]; 4],
    key: [[u32; TERMS]; 4],
    /// Each term's weight in the sum, or in its octave if octaves are folded.
    weight: [f32; TERMS],
    /// The octave that each term belongs to.
    octave: [u8; TERMS],
    /// Each octave's weight once it is folded.
    folded_weight: [f32; OCTAVES],
    bias: f32,
}

/// All that the octave lanes depend on: the seed, the layer, how far a loop has turned, and the shape.
type Name = (u32, u32, f32, Shape);

struct LaneCache {
    names: [Option<Name>; KEPT],
    entries: [OctaveLanes; KEPT],
    oldest: usize,
}

thread_local! {
    static CACHE: RefCell<LaneCache> = const {
        RefCell::new(LaneCache { names: [None; KEPT], entries: [OctaveLanes::EMPTY; KEPT], oldest: 0 })
    };
}

impl LaneCache {
    #[inline]
    fn lanes(&mut self, noise: &Noise, layer: Layer) -> &OctaveLanes {
        let name = Some((noise.seed, layer.number, noise.turn(), noise.shape));
        let place = self.names.iter().position(|known| *known == name).unwrap_or_else(|| {
            let place = self.oldest;
            (self.names[place], self.oldest) = (name, (place + 1) % KEPT);
            self.entries[place].set(noise, layer);
            place
        });
        &self.entries[place]
    }
}

impl OctaveLanes {
    const EMPTY: Self = Self {
        terms: 0,
        frequency: [0.0; TERMS],
        shift: [[0.0; TERMS]; 4],
        key: [[0; TERMS]; 4],
        weight: [0.0; TERMS],
        octave: [0; TERMS],
        folded_weight: [0.0; OCTAVES],
        bias: 0.0,
    };

    #[inline(never)]
    fn set(&mut self, noise: &Noise, layer: Layer) {
        (self.terms, self.bias) = (0, noise.shape.bias());
        for (index, (frequency, weight)) in noise.shape.series().enumerate() {
            self.folded_weight[index] = layer.fractal.sign() * weight;
            let weight = if layer.fractal == Fractal::Smooth { weight } else { 1.0 };
            for (Octave { shift, key, .. }, weight) in noise.twins(layer, index, frequency, weight)
            {
                let i = self.terms;
                (self.frequency[i], self.weight[i], self.octave[i]) =
                    (frequency, weight, index as u8);
                for axis in 0..4 {
                    (self.shift[axis][i], self.key[axis][i]) = (shift[axis], key[axis]);
                }
                self.terms += 1;
            }
        }
    }

    /// Sets the terms a vector at a time. `kernel` gets their octaves, the point, their weights, and
    /// how many lanes are in use.
    #[inline(always)]
    fn each_vector<S: Simd>(
        &self,
        simd: S,
        point: &[f32; 4],
        terms: &mut [f32; TERMS],
        kernel: impl Fn(&Lanes<S>, [Floats<S>; 4], Floats<S>, usize) -> Floats<S>,
    ) {
        let (lanes, mut spread) = (Floats::<S>::LEN, [Floats::<S>::splat(simd, 0.0); 4]);
        for axis in 0..4 {
            spread[axis] = Floats::<S>::splat(simd, point[axis]);
        }
        for index in 0..self.terms.min(TERMS).div_ceil(lanes) {
            let (weight, used) = (nth(simd, &self.weight, index), self.terms - index * lanes);
            kernel(&self.lanes(simd, index), spread, weight, used)
                .store_slice(&mut terms[index * lanes..][..lanes]);
        }
    }

    /// The octaves in the vector with this number.
    #[inline(always)]
    fn lanes<S: Simd>(&self, simd: S, index: usize) -> Lanes<S> {
        let mut lanes = Octave::default().lanes(simd);
        lanes.frequency = nth(simd, &self.frequency, index);
        for axis in 0..4 {
            let keys = &self.key[axis][index * Words::<S>::LEN..][..Words::<S>::LEN];
            lanes.shift[axis] = nth(simd, &self.shift[axis], index);
            lanes.key[axis] = Words::<S>::from_slice(simd, keys);
        }
        lanes
    }
}

impl Noise {
    /// What [`sample`](Self::sample) gives for one point.
    #[inline]
    pub(super) fn single(&self, given: &[f32], range: Range) -> f32 {
        let mut point: [f32; 4] = std::array::from_fn(|axis| *given.get(axis).unwrap_or(&0.0));
        let mut dimensions = given.len();
        if let Motion::Drift(drift) | Motion::Slide(drift) = self.motion {
            let axis = self.motion.axis(dimensions);
            point[axis] += drift.z();
            dimensions = dimensions.max(axis + 1);
        }
        // Then an octave is a blend of several, by shares that differ from point to point, or has
        // a lattice of its own.
        if self.is_tiled() || dimensions == 4 && self.shape.basis.is_tabled() {
            let (axes, mut out) = (given.chunks(1).collect::<Vec<_>>(), [0.0]);
            self.sample(&axes, &mut out, range);
            return out[0];
        }
        if self.warp.1 > 0 {
            self.push(&mut point, given.len().min(2), dimensions);
        }
        let mut value = [self.sum_octaves(self.main_layer(), &point, dimensions, range)];
        self.equalize(dimensions, range, &mut value);
        value[0]
    }

    /// Warps a point along its first `axes`.
    #[inline(never)]
    fn push(&self, point: &mut [f32; 4], axes: usize, dimensions: usize) {
        let ((amount, levels), start) = (self.warp, *point);
        for level in 0..levels {
            let pushed = *point;
            for axis in 0..axes {
                let push =
                    self.sum_octaves(Layer::push(level, axis), &pushed, dimensions, Range::Signed);
                point[axis] = start[axis] + amount * push;
            }
        }
    }

    /// All the octaves of one layer. The point's spare coordinates are 0.
    #[inline]
    fn sum_octaves(&self, layer: Layer, point: &[f32; 4], dimensions: usize, range: Range) -> f32 {
        let sum = CACHE.with_borrow_mut(|cache| {
            let (lanes, mut terms) = (cache.lanes(self, layer), [0.0; TERMS]);
            self.work_out(lanes, point, dimensions, &mut terms);
            let terms = &terms[..lanes.terms];
            match layer.fractal {
                Fractal::Smooth => in_order(terms) + lanes.bias,
                _ => self.add_folded(lanes, terms) + lanes.bias,
            }
        });
        if sum.abs() <= USUAL {
            let (scale, offset) = range.mapping();
            return sum * scale + offset;
        }
        vectorized!(simd => self.shape.finished(simd, padded(simd, &[sum]), layer.fractal, range)[0])
    }

    /// Sets each term to its noise times its weight. Each kernel is compiled by itself, since
    /// entering one function that held them all would take as long as the usual one runs.
    #[inline]
    fn work_out(
        &self,
        lanes: &OctaveLanes,
        point: &[f32; 4],
        dimensions: usize,
        terms: &mut [f32; TERMS],
    ) {
        macro_rules! each_vector {
            (|$simd:ident, $octaves:ident, $point:pat_param, $weight:ident, $used:pat_param| $kernel:expr) => {
                vectorized!($simd => lanes.each_vector($simd, point, terms, #[inline(always)] |$octaves, $point, $weight, $used| $kernel))
            };
        }
        match (self.shape.basis, &self.permutation, dimensions) {
            (Basis::P5, ..) => each_vector!(|simd, octaves, [x, y, z, _], weight, used| {
                p5::values(simd, self.seed, octaves.place([x, y, z]), used) * weight
            }),
            (Basis::Classic, Some(table), _) => {
                for (i, term) in terms[..lanes.terms].iter_mut().enumerate() {
                    let place =
                        |axis: usize| point[axis] * lanes.frequency[i] + lanes.shift[axis][i];
                    *term =
                        lanes.weight[i] * classic::value(table, [0, 1, 2].map(place), dimensions);
                }
            }
            (Basis::Simplex, ..) => each_vector!(|simd, octaves, [x, y, z, w], weight, _| {
                match dimensions {
                    1 | 2 => simplex::term(simd, octaves, [x, y], weight),
                    3 => simplex::term(simd, octaves, [x, y, z], weight),
                    _ => simplex::term(simd, octaves, [x, y, z, w], weight),
                }
            }),
            (.., 3) => each_vector!(|simd, octaves, [x, y, z, _], weight, _| {
                perlin::term(octaves, [x, y, z], weight)
            }),
            _ => each_vector!(|simd, octaves, [x, y, z, w], weight, _| {
                match dimensions {
                    1 => perlin::term(octaves, [x], weight),
                    2 => perlin::term(octaves, [x, y], weight),
                    _ => perlin::term(octaves, [x, y, z, w], weight),
                }
            }),
        }
    }

    /// Adds each octave's twins up, folds them, and adds the octaves up.
    fn add_folded(&self, lanes: &OctaveLanes, terms: &[f32]) -> f32 {
        let (mut octaves, soft) = ([0.0; OCTAVES], self.shape.overshoots());
        terms.iter().zip(lanes.octave).for_each(|(term, of)| octaves[usize::from(of)] += term);
        vectorized!(simd => sweep(simd, [&lanes.folded_weight], [&mut octaves], #[inline(always)] |[weight], [octave]| {
            [folded(simd, octave, soft) * weight]
        }));
        in_order(&octaves[..self.shape.octaves as usize])
    }
}

/// Adds one term after another, as a batch does: any other order would round differently.
#[inline]
fn in_order(terms: &[f32]) -> f32 {
    terms.iter().fold(0.0, |sum, term| sum + term)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Drift, Random};

    /// There are more noises than a thread remembers, and they take turns.
    #[test]
    fn one_point_has_the_bits_of_a_batch() {
        let mut random = Random::new(2, 0);
        let noise = |_| {
            let drift = Drift::at(random.unit()).looping(3.0, *random.pick(&[0.0, 0.3]));
            let noise = Noise::new(random.index(2) as u32)
                .basis(*random.pick(&[Basis::Perlin, Basis::Simplex, Basis::Classic, Basis::P5]))
                .fractal(*random.pick(&[Fractal::Smooth, Fractal::Ridged, Fractal::Billow]))
                .octaves(*random.pick(&[1, 4, 5, 9, 16]))
                .falloff(*random.pick(&[0.5, 0.9, -0.4]))
                .lacunarity(*random.pick(&[2.0, 1.7]))
                .warp(1.5, random.index(3) as u32);
            random.pick(&[noise.clone().drift(drift), noise.clone().slide(drift), noise]).clone()
        };
        let noises: Vec<Noise> = (0..400).map(noise).collect();
        for turn in 0..20_000 {
            let noise = &noises[turn / 50 + random.index(8.min(400 - turn / 50))];
            let odd = *random.pick(&[0.0, -0.0, 7.0, 3e7, f32::NAN, f32::INFINITY]);
            let mut point = [(); 4].map(|()| random.range(-300.0..300.0));
            point[random.index(4)] = if turn % 8 == 0 { odd } else { random.unit() };
            let (point, mut batch) = (&point[..1 + random.index(4)], [0.0]);
            let range = *random.pick(&[Range::Unit, Range::Signed]);
            noise.sample(&point.chunks(1).collect::<Vec<_>>(), &mut batch, range);
            let single = noise.single(point, range);
            assert_eq!(single.to_bits(), batch[0].to_bits(), "{noise:?} at {point:?}");
        }
    }
}
