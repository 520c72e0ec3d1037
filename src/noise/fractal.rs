//! From points to values: time, warp and tiling around a sum of octaves.

use super::lattice::{APART, CHUNK, Octave, Term};
use super::settings::{Fractal, Motion, Noise, Shape};
use super::{Basis, classic, p5, perlin, simplex};
use crate::math::simd::*;
use crate::math::trig::sin_cos;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Range {
    Unit,
    Signed,
}

impl Range {
    /// The scale and the offset that take a signed value into this range.
    #[inline(always)]
    pub fn mapping(self) -> (f32, f32) {
        if self == Self::Unit { (0.5, 0.5) } else { (1.0, 0.0) }
    }
}

/// One of a seed's independent fields, and how its octaves are folded.
#[derive(Clone, Copy)]
pub(super) struct Layer {
    pub number: u32,
    pub fractal: Fractal,
}

impl Layer {
    /// The field that pushes one axis at one level of a warp.
    pub fn push(level: u32, axis: usize) -> Self {
        let number = 2 + 4 * level + 2 * axis as u32;
        Self { number, fractal: Fractal::Smooth }
    }
}

impl Shape {
    /// Each octave's frequency and weight.
    pub(super) fn series(self) -> impl Iterator<Item = (f32, f32)> {
        let powers = move |ratio: f32| {
            (0..self.octaves)
                .scan(1.0, move |power, _| Some(std::mem::replace(power, *power * ratio)))
        };
        let first = match self.basis {
            Basis::P5 => 0.5,
            _ => 1.0 / powers(self.falloff.abs()).sum::<f32>(),
        };
        powers(self.lacunarity).zip(powers(self.falloff).map(move |power| power * first))
    }

    /// What is added to the sum of the signed octaves.
    pub(super) fn bias(self) -> f32 {
        match self.basis {
            // p5.js adds up octaves that run from 0 to 1, and never divides by their weights.
            Basis::P5 => self.series().map(|(_, weight)| weight).sum::<f32>() - 1.0,
            _ => 0.0,
        }
    }

    /// The final values for sums that have their bias.
    #[inline(always)]
    pub(super) fn finished<S: Simd>(
        self,
        simd: S,
        sum: Floats<S>,
        fractal: Fractal,
        range: Range,
    ) -> Floats<S> {
        let bound = if self.basis == Basis::P5 { f32::MAX } else { 1.0 };
        let (scale, offset) = range.mapping();
        within(simd, sum, self.overshoots() && fractal == Fractal::Smooth, bound) * scale + offset
    }

    /// Turns a sum of signed octaves into final values.
    pub(super) fn finish(self, fractal: Fractal, range: Range, values: &mut [f32]) {
        let (bias, (scale, offset)) = (self.bias(), range.mapping());
        // Peaks are rare, so one test serves all the values.
        if bias == 0.0
            && values.len().is_multiple_of(16)
            && vectorized!(simd => are_usual(simd, values))
        {
            return vectorized!(simd => sweep_wide(simd, [], [values], #[inline(always)] |[], [sum]| [sum * scale + offset]));
        }
        vectorized!(simd => sweep(simd, [], [values], #[inline(always)] |[], [sum]| {
            [self.finished(simd, sum + bias, fractal, range)]
        }));
    }

    /// Folds one octave and adds it to `sum`.
    pub(super) fn add_folded(self, fractal: Fractal, octave: &[f32], weight: f32, sum: &mut [f32]) {
        let (weight, soft) = (fractal.sign() * weight, self.overshoots());
        vectorized!(simd => sweep(simd, [octave], [sum], #[inline(always)] |[value], [sum]| {
            [sum + folded(simd, value, soft) * weight]
        }));
    }

    /// The hashed bases are scaled for their usual values, so a rare peak needs bending into range.
    pub(super) fn overshoots(self) -> bool {
        !self.basis.is_tabled()
    }
}

/// A signed octave as billows.
#[inline(always)]
pub(super) fn folded<S: Simd>(simd: S, value: Floats<S>, soft: bool) -> Floats<S> {
    within(simd, value, soft, 1.0).abs() * 2.0 - 1.0
}

/// [`within`] leaves values up to this size alone.
pub(super) const USUAL: f32 = 0.8;

#[inline(always)]
pub(super) fn usual<S: Simd>(value: Floats<S>) -> S::mask32s {
    value.abs().simd_le(USUAL)
}

#[inline(always)]
fn are_usual<S: Simd>(simd: S, values: &[f32]) -> bool {
    // As whole numbers the bits of sizes are in the same order, with NaN above them all.
    let mut most = Wide::splat(simd, 0.0).to_bits();
    for index in 0..values.len() / 16 {
        most = most.max(wide(simd, values, index).abs().to_bits());
    }
    most.reduce_max() <= USUAL.to_bits()
}

/// Brings values within `bound` of zero, and NaN to zero. The `soft` limit leaves values below 0.8
/// alone and levels off at 1 with no crease.
#[inline(always)]
pub(super) fn within<S: Simd>(simd: S, value: Floats<S>, soft: bool, bound: f32) -> Floats<S> {
    if usual::<S>(value).all_true() {
        return value;
    }
    let value = value.simd_eq(value).select(value, Floats::<S>::splat(simd, 0.0));
    (if soft { levelled::<S, _>(value.abs()) } else { value.abs() }).min(bound).copysign(value)
}

/// The soft limit, for a size.
#[inline(always)]
pub(super) fn levelled<S: Simd, V: SimdFloat<S, Element = f32>>(size: V) -> V {
    let size = size.min(V::splat(size.token(), 1.2));
    let excess = (size - USUAL).max(V::splat(size.token(), 0.0));
    size - excess * excess * 1.25
}

impl Noise {
    /// The final values at up to [`CHUNK`] points.
    pub(super) fn sample(&self, given: &[&[f32]], out: &mut [f32], range: Range) {
        let mut axes: [&[f32]; 4] = [&[]; 4];
        axes[..given.len()].copy_from_slice(given);
        let mut dimensions = given.len();
        let mut moved;
        if let Motion::Drift(drift) | Motion::Slide(drift) = self.motion {
            let axis = self.motion.axis(dimensions);
            moved = [drift.z(); CHUNK];
            for (moved, given) in moved.iter_mut().zip(axes[axis]) {
                *moved += given;
            }
            axes[axis] = &moved[..out.len()];
            dimensions = dimensions.max(axis + 1);
        }
        let axes = &axes[..dimensions];
        if self.warp.1 == 0 {
            self.sum(self.main_layer(), axes, out, range);
        } else {
            let pushes = &mut [[0.0; CHUNK]; 2][..given.len().min(2)];
            self.warped(axes, pushes, 0, out, range);
        }
        self.equalize(dimensions, range, out);
    }

    /// Whether it repeats, by a blend or on its lattice.
    #[inline]
    pub(super) fn is_tiled(&self) -> bool {
        self.periods != [0.0; 4] || self.repeat.is_some()
    }

    pub(super) fn main_layer(&self) -> Layer {
        Layer { number: 0, fractal: self.shape.fractal }
    }

    /// How far a loop has turned the field into its twin.
    pub(super) fn turn(&self) -> f32 {
        match self.motion {
            Motion::Still => 0.0,
            Motion::Drift(drift) | Motion::Slide(drift) => drift.turn,
        }
    }

    /// Carries on a warp of which `done` levels have left their result in `pushes`.
    pub(super) fn warped(
        &self,
        axes: &[&[f32]],
        pushes: &mut [[f32; CHUNK]],
        done: u32,
        out: &mut [f32],
        range: Range,
    ) {
        let (amount, levels) = self.warp;
        let len = out.len();
        let mut places = [[0.0; CHUNK]; 2];
        for level in done..=levels {
            let mut pushed: [&[f32]; 4] = [&[]; 4];
            pushed[..axes.len()].copy_from_slice(axes);
            for (axis, (place, push)) in places.iter_mut().zip(&*pushes).enumerate() {
                for ((place, start), push) in place.iter_mut().zip(axes[axis]).zip(push) {
                    *place = start + amount * push;
                }
                pushed[axis] = &place[..len];
            }
            let pushed = &pushed[..axes.len()];
            if level == levels {
                return self.sum(self.main_layer(), pushed, out, range);
            }
            for (axis, push) in pushes.iter_mut().enumerate() {
                self.sum(Layer::push(level, axis), pushed, &mut push[..len], Range::Signed);
            }
        }
    }

    /// One octave of a layer, and in a loop its twin, with their shares of a weight.
    pub(super) fn twins(
        &self,
        layer: Layer,
        index: usize,
        frequency: f32,
        weight: f32,
    ) -> impl Iterator<Item = Term> {
        let octave = move |twin| match self.shape.basis.is_tabled() {
            true => Octave::tabled(twin, frequency),
            false => Octave::new(self.seed, twin, index, frequency),
        };
        let octave = move |twin| match self.repeat {
            Some(_) => octave(twin).staggered(self.seed, twin, index),
            None => octave(twin),
        };
        let shares = (layer.number..).zip(self.shape.basis.twin_weights(self.turn() * frequency));
        shares
            .filter(|&(_, share)| share != 0.0)
            .map(move |(twin, share)| (octave(twin), weight * share))
    }

    /// All the octaves of one layer.
    fn sum(&self, layer: Layer, axes: &[&[f32]], out: &mut [f32], range: Range) {
        let tiling = self.tiling(axes);
        let twins = |index, frequency, weight| self.twins(layer, index, frequency, weight);
        let octaves = self.shape.series().enumerate();
        out.fill(0.0);
        if layer.fractal == Fractal::Smooth {
            let terms =
                octaves.flat_map(|(index, (frequency, weight))| twins(index, frequency, weight));
            self.add_terms(terms, axes, &tiling, out);
        } else {
            for (index, (frequency, weight)) in octaves {
                let octave = &mut [0.0; CHUNK][..out.len()];
                self.add_terms(twins(index, frequency, 1.0), axes, &tiling, octave);
                self.shape.add_folded(layer.fractal, octave, weight, out);
            }
        }
        self.shape.finish(layer.fractal, range, out);
    }

    pub(super) fn add_terms(
        &self,
        terms: impl Iterator<Item = Term>,
        axes: &[&[f32]],
        tiling: &[TiledAxis],
        sum: &mut [f32],
    ) {
        if self.shape.basis == Basis::Perlin && tiling.is_empty() && self.repeat.is_none() {
            perlin::add(terms, axes, sum);
        } else {
            terms.for_each(|(octave, weight)| self.add_tiled(&octave, axes, tiling, weight, sum));
        }
    }

    /// Across a tile the field turns from the one a period further on into its own, so that the
    /// two edges meet. That works for any basis, period and lacunarity.
    fn tiling(&self, axes: &[&[f32]]) -> Vec<TiledAxis> {
        let tile = |axis: usize| {
            let period = self.periods[axis];
            let copies = |coordinate: &f32| {
                let place = coordinate.rem_euclid(period);
                let (own, next) = sin_cos(0.25 * crate::math::smoothstep(place / period));
                ((place, own), (place + period, next))
            };
            let (own, next) = axes[axis].iter().map(copies).collect();
            TiledAxis { axis, copies: [own, next] }
        };
        (0..axes.len()).filter(|&axis| self.periods[axis] > 0.0).map(tile).collect()
    }

    fn add_tiled(
        &self,
        octave: &Octave,
        axes: &[&[f32]],
        tiling: &[TiledAxis],
        weight: f32,
        sum: &mut [f32],
    ) {
        let Some((tiled, rest)) = tiling.split_first() else {
            return self.add_basis(octave, axes, weight, sum);
        };
        for (places, shares) in &tiled.copies {
            let mut moved = axes.to_vec();
            moved[tiled.axis] = places;
            let mut copy = vec![0.0; sum.len()];
            self.add_tiled(octave, &moved, rest, weight, &mut copy);
            for ((sum, value), share) in sum.iter_mut().zip(copy).zip(shares) {
                *sum += value * share;
            }
        }
    }

    /// Adds one signed octave, times `weight`, to `sum`.
    fn add_basis(&self, octave: &Octave, axes: &[&[f32]], weight: f32, sum: &mut [f32]) {
        match (self.shape.basis, &self.permutation) {
            _ if self.repeat.is_some() => self.add_periodic(octave, axes, weight, sum),
            (Basis::Simplex, _) => simplex::add(octave, axes, weight, sum),
            (Basis::Classic, Some(table)) => self.add_tabled(octave, axes, weight, sum, |point| {
                classic::value(table, point, axes.len())
            }),
            (Basis::P5, _) if axes.len() < 4 => p5::add(self.seed, octave, axes, weight, sum),
            (Basis::P5, _) => {
                self.add_tabled(octave, axes, weight, sum, |point| p5::value(self.seed, point));
            }
            _ => perlin::add(std::iter::once((*octave, weight)), axes, sum),
        }
    }

    /// The same a point at a time, with a fourth coordinate as a turn into a distant twin.
    pub(super) fn add_tabled(
        &self,
        octave: &Octave,
        axes: &[&[f32]],
        weight: f32,
        sum: &mut [f32],
        value: impl Fn([f32; 3]) -> f32,
    ) {
        for (i, sum) in sum.iter_mut().enumerate() {
            let along = |axis: usize| axes.get(axis).map_or(0.0, |a| a[i] * octave.frequency);
            let point = [0, 1, 2].map(|axis| along(axis) + octave.shift[axis]);
            let [own, twin] = self.shape.basis.twin_weights(along(3));
            *sum += weight * own * value(point);
            if twin != 0.0 {
                *sum +=
                    weight * twin * value([0, 1, 2].map(|axis| point[axis] + 11.0 * APART[axis]));
            }
        }
    }

    /// The usual steepness of [`Noise::get`] in a plane: the root mean square of its gradient.
    pub(crate) fn steepness(&self) -> f32 {
        let basis = self.shape.basis;
        let slopes = self.shape.series().map(|(frequency, weight)| frequency * weight);
        basis.deviation() * basis.pace() * (slopes.map(|s| s * s).sum::<f32>() / 2.0).sqrt()
    }
}

/// The two places that stand for each point along a tiled axis, and their weights.
pub(super) struct TiledAxis {
    axis: usize,
    copies: [(Vec<f32>, Vec<f32>); 2],
}
