//! What the bases share: each octave's place, and the hashed gradient at a lattice corner.
//! Every number here is part of the piece format, since saved pictures depend on it.

use fearless_simd::prelude::*;

use crate::math::simd::{Floats, Words};
use crate::math::trig::sin_cos_lanes;
use crate::math::{hash, unit};

/// How many points pass through the octaves together: few enough to stay in the first cache.
pub(super) const CHUNK: usize = 512;
/// Odd multipliers that spread each axis's cell number over all 32 bits.
pub(super) const STRIDES: [u32; 4] = [0x9e37_79b1, 0x85eb_ca77, 0xc2b2_ae3d, 0x27d4_eb2f];
pub(super) const MIXER: u32 = 0x2c1b_3c6d;

/// The cells from one layer to the next, in a basis that reads a table.
pub(super) const APART: [f32; 3] = [37.0, 21.0, 3.0];

/// Gradients are whole 32-bit words read as signed numbers; this scales them to −1..1.
pub(super) const WORD: f32 = 1.0 / (1u32 << 31) as f32;

/// One octave of one layer. Layers are independent fields of a seed: the even ones are the noise
/// itself and the pushes of its warp, and each odd one is the twin of the layer before.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Octave {
    pub frequency: f32,
    /// Moves the lattice off the whole numbers. Twins share it.
    pub shift: [f32; 4],
    /// Added to each axis's hash, which moves the lattice by a vast whole number of cells.
    pub key: [u32; 4],
}

/// An octave, and its weight in a sum.
pub(super) type Term = (Octave, f32);

impl Octave {
    pub fn new(seed: u32, layer: u32, index: usize, frequency: f32) -> Self {
        let name = |layer: u32| u64::from(seed) << 32 | u64::from(layer) << 8 | index as u64;
        let shifts = hash(name(layer & !1), 0);
        let keys = [hash(name(layer), 1), hash(name(layer), 2)];
        Self {
            frequency,
            shift: [0, 16, 32, 48].map(|bit| unit(((shifts >> bit) as u32) << 16) * 0.7 - 0.35),
            key: [keys[0], keys[0] >> 32, keys[1], keys[1] >> 32].map(|key| key as u32),
        }
    }

    /// A basis that reads a table has one field for a seed, so its layers are distant parts of it.
    pub fn tabled(layer: u32, frequency: f32) -> Self {
        let [x, y, z] = APART.map(|apart| apart * layer as f32);
        Self { frequency, shift: [x, y, z, 0.0], key: [0; 4] }
    }

    /// Moved across and down by any part of a cell. On a lattice that closes on itself, the origin would
    /// otherwise be the one place where all the octaves are in step, and that would mark a tile's edges.
    pub fn staggered(mut self, seed: u32, layer: u32, index: usize) -> Self {
        let bits = hash(u64::from(seed) << 32 | u64::from(layer & !1) << 8 | index as u64, 3);
        self.shift[0] += unit(bits as u32);
        self.shift[1] += unit((bits >> 32) as u32);
        self
    }

    /// This octave in every lane.
    #[inline(always)]
    pub fn lanes<S: Simd>(&self, simd: S) -> Lanes<S> {
        let frequency = Floats::<S>::splat(simd, self.frequency);
        let (mut shift, mut key) = ([frequency; 4], [frequency.to_bits(); 4]);
        for axis in 0..4 {
            shift[axis] = Floats::<S>::splat(simd, self.shift[axis]);
            key[axis] = Words::<S>::splat(simd, self.key[axis]);
        }
        Lanes { frequency, shift, key, mixer: Words::<S>::splat(simd, std::hint::black_box(MIXER)) }
    }
}

/// An [`Octave`] for each lane of a vector: the same one for many points, or many for one point.
pub(super) struct Lanes<S: Simd> {
    pub frequency: Floats<S>,
    pub shift: [Floats<S>; 4],
    pub key: [Words<S>; 4],
    /// [`MIXER`], hidden from the compiler. If it knew, it would turn each shift of a product into
    /// another multiplication, which costs Intel's processors twice as much.
    pub mixer: Words<S>,
}

impl<S: Simd> Lanes<S> {
    /// Where points lie in the lattice, in cells.
    #[inline(always)]
    pub fn place<const N: usize>(&self, mut point: [Floats<S>; N]) -> [Floats<S>; N] {
        for (coordinate, shift) in point.iter_mut().zip(self.shift) {
            *coordinate = *coordinate * self.frequency + shift;
        }
        point
    }
}

/// The gradient of a corner, from the exclusive or of its axes' hashes, times the offset from it.
/// The result is in units of [`WORD`], except in 2D, where gradients are unit vectors.
#[inline(always)]
pub(super) fn corner<S: Simd, const N: usize>(
    mixer: Words<S>,
    axes: Words<S>,
    offset: [Floats<S>; N],
) -> Floats<S> {
    let mut bits = axes * mixer;
    // In 3D one multiplication is enough and time is short. The others get a second round.
    if N != 3 {
        bits = (bits ^ (bits >> 15)) * mixer;
    }
    if N == 2 {
        let (sin, cos) = sin_cos_lanes::<S>(signed::<S>(bits) * (WORD / 2.0));
        return cos * offset[0] + sin * offset[1];
    }
    let mut dot = signed::<S>(bits) * offset[0];
    for (axis, offset) in offset.iter().enumerate().skip(1) {
        dot += component::<S>(bits, axis) * *offset;
    }
    dot
}

/// The three parts of a 3D corner's gradient, as [`corner`] reads them.
#[inline(always)]
pub(super) fn gradient<S: Simd>(mixer: Words<S>, axes: Words<S>) -> [Floats<S>; 3] {
    let bits = axes * mixer;
    [signed::<S>(bits), component::<S>(bits, 1), component::<S>(bits, 2)]
}

/// A product's best bits are its highest, so each axis reads just below the one before.
#[inline(always)]
fn component<S: Simd>(bits: Words<S>, axis: usize) -> Floats<S> {
    signed::<S>(bits << (5 * axis as u32))
}

#[inline(always)]
fn signed<S: Simd>(bits: Words<S>) -> Floats<S> {
    bits.bitcast::<S::i32s>().to_float()
}
