//! The value noise of p5.js.

use super::lattice::{CHUNK, Octave};
use crate::math::lerp;
use crate::math::simd::*;
use crate::math::trig::{quarter_sine, quarter_sine_lanes};

const ENTRIES: usize = 4096;

/// What is done to a number of p5.js's linear congruential generator to get one that comes some
/// way after it: it is multiplied by the first, and the second is added.
type Jump = (u32, u32);

/// A jump of any length. The generator repeats after 2³², so one that has wrapped goes back.
const fn jump(mut length: u32) -> Jump {
    const fn then(first: Jump, second: Jump) -> Jump {
        (first.0.wrapping_mul(second.0), first.1.wrapping_mul(second.0).wrapping_add(second.1))
    }
    let (mut whole, mut power) = ((1, 0), (1_664_525, 1_013_904_223));
    while length > 0 {
        if length % 2 == 1 {
            whole = then(whole, power);
        }
        (power, length) = (then(power, power), length / 2);
    }
    whole
}

/// From the seed to each entry of p5.js's table. Keeping these spares a table for each seed.
static JUMPS: [Jump; ENTRIES] = {
    let (mut jumps, mut entry) = ([(0, 0); ENTRIES], 0);
    while entry < ENTRIES {
        jumps[entry] = jump(entry as u32 + 1);
        entry += 1;
    }
    jumps
};

/// One octave, from −1 to 1.
pub(super) fn value(seed: u32, point: [f32; 3]) -> f32 {
    let ends = point.map(|coordinate| {
        let cell = coordinate.abs() as i64;
        ([cell, cell.wrapping_add(1)], coordinate.abs() - cell as f32)
    });
    in_cell(seed, ends)
}

/// The same, given for each axis the numbers of the cell's two ends and the place between them.
#[inline(always)]
pub(super) fn in_cell(seed: u32, ends: [([i64; 2], f32); 3]) -> f32 {
    let [(x, u), (y, v), (z, w)] = ends.map(|(ends, t)| {
        (ends.map(|end| end as usize % ENTRIES), 0.5 + 0.5 * quarter_sine(0.5 * t - 0.25))
    });
    let entry = |index: usize| {
        let (times, plus) = JUMPS[index % ENTRIES];
        seed.wrapping_mul(times).wrapping_add(plus) as f32
    };
    let edge = |offset| lerp(entry(offset + x[0]), entry(offset + x[1]), u);
    let face = |offset| lerp(edge(offset + 16 * y[0]), edge(offset + 16 * y[1]), v);
    lerp(face(256 * z[0]), face(256 * z[1]), w) / (1u32 << 31) as f32 - 1.0
}

/// Adds one octave, times `weight`, to `sum`, at points of up to three coordinates.
pub(super) fn add(seed: u32, octave: &Octave, axes: &[&[f32]], weight: f32, sum: &mut [f32]) {
    static ZEROS: [f32; CHUNK] = [0.0; CHUNK];
    let axes = [0, 1, 2].map(|axis| axes.get(axis).copied().unwrap_or(&ZEROS));
    vectorized!(simd => sweep(simd, axes, [sum], #[inline(always)] |point, [sum]| {
        [sum + values(simd, seed, octave.lanes(simd).place(point), usize::MAX) * weight]
    }));
}

/// [`value`] in the first `used` lanes. Vectors are slow to read a table, so only a cell's first
/// corner does: the others are a known way further on in the generator.
#[inline(always)]
pub(super) fn values<S: Simd>(simd: S, seed: u32, point: [Floats<S>; 3], used: usize) -> Floats<S> {
    let (mut index, mut eased) = (Words::<S>::splat(simd, 0), point);
    for axis in 0..3 {
        let cell = point[axis].abs().floor();
        let wrapped = cell - (cell * (1.0 / ENTRIES as f32)).floor() * ENTRIES as f32;
        index += (wrapped + ROUNDER).to_bits() << (4 * axis as u32);
        eased[axis] = quarter_sine_lanes::<S>((point[axis].abs() - cell) * 0.5 - 0.25) * 0.5 + 0.5;
    }
    let index = index & (ENTRIES as u32 - 1);
    let mut first = index;
    for entry in first.as_mut_slice().iter_mut().take(used) {
        let (times, plus) = JUMPS[*entry as usize % ENTRIES];
        *entry = seed.wrapping_mul(times).wrapping_add(plus);
    }
    let mut corners = [
        first.to_float(),
        further::<S, 1>(simd, index, first),
        further::<S, 16>(simd, index, first),
        further::<S, 17>(simd, index, first),
        further::<S, 256>(simd, index, first),
        further::<S, 257>(simd, index, first),
        further::<S, 272>(simd, index, first),
        further::<S, 273>(simd, index, first),
    ];
    for (axis, share) in eased.into_iter().enumerate() {
        for i in 0..4 >> axis {
            corners[i] = corners[2 * i] + share * (corners[2 * i + 1] - corners[2 * i]);
        }
    }
    corners[0] * (1.0 / (1u32 << 31) as f32) - 1.0
}

/// The entries that lie `BY` after these, round the end of the table if need be.
#[inline(always)]
fn further<S: Simd, const BY: u32>(simd: S, index: Words<S>, entry: Words<S>) -> Floats<S> {
    let (on, round) = const { (jump(BY), jump(BY.wrapping_sub(ENTRIES as u32))) };
    let wraps = index.simd_ge(ENTRIES as u32 - BY);
    let times = wraps.select(Words::<S>::splat(simd, round.0), Words::<S>::splat(simd, on.0));
    let plus = wraps.select(Words::<S>::splat(simd, round.1), Words::<S>::splat(simd, on.1));
    (entry * times + plus).to_float()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Random;

    #[test]
    fn vectors_have_the_bits_of_single_values() {
        let mut random = Random::new(3, 0);
        for (seed, reach) in (0..60).zip([20.0, 5000.0, 1e12].into_iter().cycle()) {
            let axes = [(); 3].map(|()| [(); CHUNK].map(|()| random.range(-reach..reach)));
            let mut sums = [0.0; CHUNK];
            add(seed, &Octave::tabled(0, 1.0), &axes.each_ref().map(|a| &a[..]), 1.0, &mut sums);
            assert_eq!(sums, std::array::from_fn(|i| value(seed, axes.map(|axis| axis[i]))));
        }
    }
}
