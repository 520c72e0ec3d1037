//! The value noise of p5.js.

use crate::math::lerp;
use crate::math::trig::quarter_sine;

const ENTRIES: usize = 4096;

/// p5.js fills its table from a linear congruential generator, so each entry is the seed times
/// one constant plus another. Keeping those spares a table for each seed.
static JUMPS: [(u32, u32); ENTRIES] = {
    let mut jumps = [(0, 0); ENTRIES];
    let (mut times, mut plus, mut entry) = (1u32, 0u32, 0);
    while entry < ENTRIES {
        times = times.wrapping_mul(1_664_525);
        plus = plus.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        jumps[entry] = (times, plus);
        entry += 1;
    }
    jumps
};

/// One octave, from −1 to 1.
pub(super) fn value(seed: u32, point: [f32; 3]) -> f32 {
    let [(x, u), (y, v), (z, w)] = point.map(|coordinate| {
        let cell = coordinate.abs() as i64;
        let t = coordinate.abs() - cell as f32;
        (cell as usize % ENTRIES, 0.5 + 0.5 * quarter_sine(0.5 * t - 0.25))
    });
    let entry = |offset: usize| {
        let (times, plus) = JUMPS[(x + 16 * y + 256 * z + offset) % ENTRIES];
        seed.wrapping_mul(times).wrapping_add(plus) as f32
    };
    let edge = |offset| lerp(entry(offset), entry(offset + 1), u);
    let face = |offset| lerp(edge(offset), edge(offset + 16), v);
    lerp(face(0), face(256), w) / (1u32 << 31) as f32 - 1.0
}
