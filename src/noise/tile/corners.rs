//! The corners of the cells that a tile lies among. In a plane each corner gives a linear ramp,
//! whatever the depth, and in a loop its twin's ramp is added to that.

use crate::math::simd::*;
use crate::noise::lattice::{Octave, STRIDES, Term, corner, gradient};
use crate::noise::periodic::{Lattice, wrapped};
use crate::noise::perlin::{self, Axis};
use crate::noise::simplex;

/// The pixels along the side of a tile.
pub(super) const SIDE: usize = 64;
/// With more cells than this, hashing the corners of each pixel is quicker.
const MAX_CELLS: usize = SIDE * SIDE / 2;
/// Past this many cells from the origin, rounding no longer finds a point's cell.
const FARTHEST: f32 = 1e6;
/// From the plane to the simplex lattice.
pub(super) const SKEW: f32 = 0.366_025_4;

#[derive(Default)]
pub(super) struct Corners {
    pub is_simplex: bool,
    z: Option<f32>,
    /// The least and the most of each coordinate, if they are all finite.
    ranges: [Option<[f32; 2]>; 2],
    pub octave: Octave,
    pub lattice: Lattice,
    /// The number of the first cell along each axis, and how many cells there are.
    pub first: [f32; 2],
    pub size: [usize; 2],
    /// Each corner's column and row.
    places: [Vec<f32>; 2],
    /// Each corner's slopes across and down, and its value at the corner itself.
    ramps: [Vec<f32>; 3],
}

impl Corners {
    /// Gets ready for the octaves at some points.
    pub fn start(&mut self, is_simplex: bool, places: [&[f32]; 2], z: Option<f32>) {
        self.ranges = places.map(|places| vectorized!(simd => range(simd, places)));
        (self.is_simplex, self.z) = (is_simplex, z);
    }

    /// The ramps along one line of the lattice, which has one more corner than there are cells.
    #[inline(always)]
    pub fn line(&self, row: usize) -> [&[f32]; 3] {
        let ([across, down, values], stride) = (&self.ramps, self.size[0] + 1);
        let span = row * stride..(row + 1) * stride;
        [&across[span.clone()], &down[span.clone()], &values[span]]
    }

    /// Works out an octave and its twin, unless the points lie in too many of their cells.
    pub fn set(&mut self, twins: &[Term], lattice: Lattice) -> bool {
        let (Some(&(octave, _)), [Some(xs), Some(ys)]) = (twins.first(), self.ranges) else {
            return false;
        };
        let skew = if self.is_simplex { SKEW } else { 0.0 };
        for axis in 0..2 {
            // These steps find a point's cell, and none of them changes the order of two points.
            let [a, b] = [0, 1].map(|end| {
                let point = [xs[end] * lattice.frequency[0], ys[end] * lattice.frequency[1]];
                point[axis] + (point[0] + point[1]) * skew + octave.shift[axis] + ROUNDER - ROUNDER
            });
            if !(a.abs() < FARTHEST && b.abs() < FARTHEST) {
                return false;
            }
            (self.first[axis], self.size[axis]) = (a.min(b), (a - b).abs() as usize + 1);
        }
        let fits = self.size[0].saturating_mul(self.size[1]) <= MAX_CELLS;
        if fits {
            (self.octave, self.lattice) = (octave, lattice);
            self.work_out(twins);
        }
        fits
    }

    fn work_out(&mut self, twins: &[Term]) {
        let Self { z, lattice, first, size, places: [columns, rows], ramps, .. } = self;
        columns.clear();
        rows.clear();
        for row in 0..size[1] as i32 + 1 {
            columns.extend((0..size[0] as i32 + 1).map(|column| first[0] + column as f32));
            rows.resize(columns.len(), first[1] + row as f32);
        }
        ramps.iter_mut().for_each(Vec::clear);
        let count = columns.len().next_multiple_of(16);
        ramps.iter_mut().chain([&mut *columns, rows]).for_each(|plane| plane.resize(count, 0.0));
        for (corners, cells) in [&mut *columns, rows].into_iter().zip(lattice.cells) {
            if cells > 0.0 {
                vectorized!(simd => wrap(simd, corners, cells));
            }
        }
        let gains = if self.is_simplex { simplex::GAIN } else { perlin::GAIN };
        for (octave, weight) in twins {
            let gain = weight * gains[2 + usize::from(z.is_some())];
            let ramps = ramps.each_mut().map(|plane| &mut plane[..]);
            vectorized!(simd => add_ramps(simd, octave, [columns, rows], *z, gain, ramps));
        }
    }
}

#[inline(always)]
fn wrap<S: Simd>(simd: S, corners: &mut [f32], cells: f32) {
    sweep(
        simd,
        [],
        [corners],
        #[inline(always)]
        |[], [corner]| [wrapped::<S>(corner, cells)],
    );
}

#[inline(always)]
fn range<S: Simd>(simd: S, values: &[f32]) -> Option<[f32; 2]> {
    let first = wide(simd, values, 0);
    let (mut least, mut most, mut zeros) = (first, first, first * 0.0);
    for index in 1..values.len() / 16 {
        let values = wide(simd, values, index);
        (least, most, zeros) = (least.at_most(values), most.at_least(values), zeros * values);
    }
    zeros.simd_eq(0.0).all_true().then_some([least.reduce_min(), most.reduce_max()])
}

/// Adds an octave's ramps at the top left corners of the cells with these columns and rows.
#[inline(always)]
fn add_ramps<S: Simd>(
    simd: S,
    octave: &Octave,
    [columns, rows]: [&[f32]; 2],
    z: Option<f32>,
    gain: f32,
    mut ramps: [&mut [f32]; 3],
) {
    let (lanes, zero) = (&octave.lanes(simd), Floats::<S>::splat(simd, 0.0));
    let (depth, mixer) = (Axis::<S>::new(lanes, 2, zero + z.unwrap_or(0.0)), lanes.mixer);
    let shares = [(-depth.weight + 1.0) * gain, depth.weight * gain];
    for index in 0..columns.len() / Floats::<S>::LEN {
        let hash = ((nth(simd, columns, index) + ROUNDER).to_bits() * STRIDES[0] + lanes.key[0])
            ^ ((nth(simd, rows, index) + ROUNDER).to_bits() * STRIDES[1] + lanes.key[1]);
        let ramp = if z.is_some() {
            let near = gradient::<S>(mixer, hash ^ depth.hash[0]);
            let far = gradient::<S>(mixer, hash ^ depth.hash[1]);
            [
                near[0] * shares[0] + far[0] * shares[1],
                near[1] * shares[0] + far[1] * shares[1],
                near[2] * depth.offset[0] * shares[0] + far[2] * depth.offset[1] * shares[1],
            ]
        } else {
            let across = corner::<S, 2>(mixer, hash, [zero + gain, zero]);
            [across, corner::<S, 2>(mixer, hash, [zero, zero + gain]), zero]
        };
        for (plane, more) in ramps.iter_mut().zip(ramp) {
            (nth(simd, plane, index) + more)
                .store_slice(&mut plane[index * Floats::<S>::LEN..][..Floats::<S>::LEN]);
        }
    }
}
