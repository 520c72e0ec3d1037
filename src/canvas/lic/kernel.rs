//! The weighted sum of noise along a line, for the sixteen pixels of a block at once.

use std::array::from_fn;

use fearless_simd::{i32x16, u32x16};

use super::lines::{Lines, Tracer};
use crate::flow::Context;
use crate::math::simd::*;
use crate::math::{Point, hash, smoothstep};

/// The pixels along a side of a block.
pub(super) const BLOCK: usize = 4;
/// The ripples in the length of a kernel that moves. With this many, their phase does not change its sum.
pub(super) const RIPPLES: f32 = 1.5;

/// Each octave's cell in grains, its share of the line's length, and its standard deviation.
const OCTAVES: [[f32; 3]; 3] = [[3.0, 1.0, 0.085], [1.0, 1.0, 0.125], [1.0 / 3.0, 0.5, 0.095]];
/// The variance of the noise's sum along a line, if the squares of its weights add up to 1. Each corner is
/// uniform over 32 bits, and 26/35 of that variance is left after blending across the line.
const VARIANCE: f32 = 26.0 / 35.0 / 12.0 * 4_294_967_296.0 * 4_294_967_296.0;
/// A tap that weighs less than this is not worth its time. Without a ripple the heaviest weighs 1.
const LEAST_WEIGHT: f32 = 0.08;
/// Odd numbers whose bits have no pattern.
const MULTIPLIERS: [u32; 3] = [0x9e37_79b1, 0x85eb_ca77, 0x2c1b_3c6d];

/// The x and the y of sixteen lines, at each of their vertices.
pub(super) struct Vertices {
    places: Vec<Aligned<[[f32; 16]; 2]>>,
    /// How much each line counts at each vertex. It is empty if all count in full.
    fades: Vec<[f32; 16]>,
}

pub(super) struct Kernel {
    octaves: Vec<Octave>,
    /// The canvas units by which a line may stray before it shows.
    pub tolerance: f32,
    /// The canvas units by which the lines of two pixels may part before the noise between them is missed.
    pub apart: f32,
}

/// Value noise of one size, and where along a line it is read.
struct Octave {
    key: u32,
    /// The cells in a canvas unit, across and down.
    scale: [f32; 2],
    /// On a tile, the cells after which it repeats.
    period: Option<[f32; 2]>,
    /// A cell apart.
    taps: Vec<Tap>,
}

struct Tap {
    vertex: usize,
    /// How far it is toward the next vertex.
    share: f32,
    weight: f32,
}

impl Vertices {
    pub fn new(count: usize) -> Self {
        Self { places: vec![Aligned([[0.0; 16]; 2]); count], fades: Vec::new() }
    }

    /// Sets them between the lines from a block's corners: the upper two, and then the lower.
    pub fn blend(&mut self, lines: &Lines, corners: [usize; 4]) {
        self.fades.clear();
        let shares: [[f32; 16]; 2] = [1, BLOCK]
            .map(|run| from_fn(|pixel| ((pixel / run % BLOCK) as f32 + 0.5) / BLOCK as f32));
        vectorized!(simd => {
            let (across, down) = (wide(simd, &shares[0], 0), wide(simd, &shares[1], 0));
            for (Aligned(vertex), all) in self.places.iter_mut().zip(lines.each_vertex()) {
                for (out, all) in vertex.iter_mut().zip(all) {
                    let [a, b, c, d] = [all[corners[0]], all[corners[1]], all[corners[2]], all[corners[3]]];
                    (across * (b - a) + down * (across * (d - c - (b - a)) + (c - a)) + a).store_array(out);
                }
            }
        });
    }

    /// Sets them to the lines of a block's own pixels, which start at this one. A line fades where it is more
    /// than `apart` from the lines of the pixels beside it, since the noise there would alias.
    pub fn copy(&mut self, lines: &Lines, first: usize, apart: f32) {
        self.fades.clear();
        vectorized!(simd => for (Aligned(vertex), all) in self.places.iter_mut().zip(lines.each_vertex()) {
            let mut squares = [Wide::splat(simd, 0.0); 2];
            for (out, all) in vertex.iter_mut().zip(all) {
                out.copy_from_slice(&all[first..][..16]);
                for (square, other) in squares.iter_mut().zip([1, BLOCK]) {
                    let gap = wide(simd, out, 0) - Wide::from_fn(simd, |pixel| out[pixel ^ other]);
                    *square += gap * gap;
                }
            }
            let fade = Wide::splat(simd, apart) / (squares[0] + squares[1]).sqrt();
            self.fades.push(fade.clamped(1.0).into());
        });
    }
}

impl Kernel {
    /// `pixel` is a pixel's side in canvas units. With a `phase` the kernel has a ripple, which carries the
    /// streaks downstream as the phase goes from 0 to 1.
    pub fn new(cx: &Context, tracer: &Tracer, grain: f32, pixel: f32, phase: Option<f32>) -> Self {
        let octave = |(&[cell, reach, strength], index): (&[f32; 3], u64)| {
            let cell = cell * grain;
            // Streaks that are finer than the pixels would alias, where a smaller copy of a print loses them.
            let strength = strength * smoothstep((cell / pixel - 0.35) / 0.75);
            let tile = cx.wrap().tile().map(<[f32; 2]>::from);
            let period = tile.map(|sides| sides.map(|side| (side / cell).round().max(1.0)));
            let scale = |axis: usize| Some(period?[axis] / tile?[axis]);
            (strength > 0.0).then(|| Octave {
                key: hash(cx.seed().into(), u64::from_be_bytes(*b" streak\0") + index) as u32,
                scale: from_fn(|axis| scale(axis).unwrap_or(1.0 / cell)),
                period,
                taps: taps(tracer, cell, reach, strength, phase),
            })
        };
        let octaves = OCTAVES.iter().zip(0..).filter_map(octave).collect();
        Self { octaves, tolerance: 0.6 * pixel, apart: 4.0 * pixel }
    }

    /// The sum along each line. Its mean is 0.
    pub fn sum(&self, vertices: &Vertices) -> [f32; 16] {
        let mut sums = [0.0; 16];
        for octave in &self.octaves {
            vectorized!(simd => match octave.period {
                None => octave.add::<_, false>(simd, vertices, &mut sums),
                Some(_) => octave.add::<_, true>(simd, vertices, &mut sums),
            });
        }
        sums
    }
}

/// A sine window over a share of the line, with the ripple of Freeman, Adelson and Heeger, "Motion Without
/// Movement" (1991). The weights give the sum this standard deviation.
fn taps(tracer: &Tracer, cell: f32, reach: f32, deviation: f32, phase: Option<f32>) -> Vec<Tap> {
    let cosine = |turns: f32| Point::from_turns(turns).x;
    let each_way = (reach * tracer.length / 2.0 / cell) as i32;
    let tap = |index: i32| {
        let along = index as f32 * cell / tracer.length;
        let ripple = |phase| 1.0 + cosine((RIPPLES * along + phase) / reach);
        let weight =
            cosine(along / reach / 2.0) * phase.filter(|_| each_way > 2).map_or(1.0, ripple);
        let place = (along + 0.5) * (2 * tracer.steps) as f32;
        let vertex = (place as usize).min(2 * tracer.steps - 1);
        Tap { vertex, share: place - vertex as f32, weight }
    };
    let mut taps: Vec<_> = (-each_way..=each_way).map(tap).collect();
    taps.retain(|tap| tap.weight > LEAST_WEIGHT);
    let squares: f32 = taps.iter().map(|tap| tap.weight * tap.weight).sum();
    taps.iter_mut().for_each(|tap| tap.weight *= deviation / (squares * VARIANCE).sqrt());
    taps
}

impl Octave {
    #[inline(always)]
    fn add<S: Simd, const IS_TILE: bool>(
        &self,
        simd: S,
        vertices: &Vertices,
        sums: &mut [f32; 16],
    ) {
        let mut sum = wide(simd, sums, 0);
        for tap in &self.taps {
            let (Aligned(from), Aligned(to)) =
                (&vertices.places[tap.vertex], &vertices.places[tap.vertex + 1]);
            let (left, right, across) = self.along::<S, IS_TILE>(simd, 0, from, to, tap.share);
            let (top, bottom, down) = self.along::<S, IS_TILE>(simd, 1, from, to, tap.share);
            let [a, b, c, d] = [
                corner(left, top),
                corner(right, top),
                corner(left, bottom),
                corner(right, bottom),
            ];
            let (above, below) = ((b - a) * across + a, (d - c) * across + c);
            let noise = ((below - above) * down + above) * tap.weight;
            sum += match vertices.fades.get(tap.vertex) {
                Some(fades) => noise * wide(simd, fades, 0),
                None => noise,
            };
        }
        sum.store_array(sums);
    }

    /// Along one axis: the hashes of the two sides of a tap's cell, and the second one's weight.
    #[inline(always)]
    fn along<S: Simd, const IS_TILE: bool>(
        &self,
        simd: S,
        axis: usize,
        from: &[[f32; 16]; 2],
        to: &[[f32; 16]; 2],
        share: f32,
    ) -> (u32x16<S>, u32x16<S>, Wide<S>) {
        let (from, to) = (wide(simd, &from[axis], 0), wide(simd, &to[axis], 0));
        // The sides of the cells lie at the halves, so that rounding finds a place's cell.
        let place = ((to - from) * share + from) * self.scale[axis];
        let rounded = place + ROUNDER;
        let t = place - (rounded - ROUNDER) + 0.5;
        let (weight, multiplier) = (t * t * (t * -2.0 + 3.0), MULTIPLIERS[axis]);
        let Some(period) = self.period.filter(|_| IS_TILE).map(|period| period[axis]) else {
            let first = rounded.bitcast::<u32x16<S>>() * multiplier + self.key;
            return (first, first + multiplier, weight);
        };
        let cell = rounded - ROUNDER;
        let cell = cell - ((cell + 0.5) / period).floor() * period;
        let next = cell.simd_ge(period - 1.0).select(Wide::splat(simd, 0.0), cell + 1.0);
        let first = (cell + ROUNDER).bitcast::<u32x16<S>>() * multiplier + self.key;
        (first, (next + ROUNDER).bitcast::<u32x16<S>>() * multiplier + self.key, weight)
    }
}

/// The noise at a corner, as any 32-bit integer.
#[inline(always)]
fn corner<S: Simd>(x: u32x16<S>, y: u32x16<S>) -> Wide<S> {
    ((x ^ y) * MULTIPLIERS[2]).bitcast::<i32x16<S>>().to_float()
}
