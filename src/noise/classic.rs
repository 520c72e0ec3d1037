//! Improved noise, as described in Perlin's "Improving Noise" (2002).

use crate::math::{Random, lerp};

#[rustfmt::skip]
const EDGES: [[f32; 3]; 16] = [
    [1., 1., 0.], [-1., 1., 0.], [1., -1., 0.], [-1., -1., 0.],
    [1., 0., 1.], [-1., 0., 1.], [1., 0., -1.], [-1., 0., -1.],
    [0., 1., 1.], [0., -1., 1.], [0., 1., -1.], [0., -1., -1.],
    [1., 1., 0.], [0., -1., 1.], [-1., 1., 0.], [0., -1., -1.],
];

#[rustfmt::skip]
const COMPASS: [[f32; 2]; 8] = [
    [1., 0.], [-1., 0.], [0., 1.], [0., -1.], [1., 1.], [-1., 1.], [1., -1.], [-1., -1.],
];

/// The numbers 0 to 255 in an order that the seed decides.
pub(super) fn shuffle(seed: u32) -> [u8; 256] {
    let mut table = std::array::from_fn(|i| i as u8);
    let mut random = Random::new(seed, u64::from_be_bytes(*b" classic"));
    for last in (1..256).rev() {
        table.swap(last, random.index(last + 1));
    }
    table
}

/// One signed, unscaled octave, from the first `dimensions` coordinates.
pub(super) fn value(table: &[u8; 256], point: [f32; 3], dimensions: usize) -> f32 {
    let ends = point.map(|coordinate| {
        let whole = coordinate as i64;
        let floor = whole.saturating_sub((coordinate < whole as f32).into());
        ([floor as u8, (floor as u8).wrapping_add(1)], coordinate - floor as f32)
    });
    in_cell(table, ends, dimensions)
}

/// The same, given for each axis the numbers of the cell's two ends and the place between them.
#[inline(always)]
pub(super) fn in_cell(table: &[u8; 256], [x, y, z]: [([u8; 2], f32); 3], dimensions: usize) -> f32 {
    match dimensions {
        1 => blend(table, x, 0, |hash, dx| (f32::from(hash) / 127.5 - 1.0) * dx),
        2 => blend(table, x, 0, |hash, dx| {
            blend(table, y, hash, |hash, dy| {
                let [gx, gy] = COMPASS[usize::from(hash % 8)];
                gx * dx + gy * dy
            })
        }),
        _ => blend(table, x, 0, |hash, dx| {
            blend(table, y, hash, |hash, dy| {
                blend(table, z, hash, |hash, dz| {
                    let [gx, gy, gz] = EDGES[usize::from(hash % 16)];
                    gx * dx + gy * dy + gz * dz
                })
            })
        }),
    }
}

/// Carries the hash through the table to both ends of a cell, and blends what `side` finds there.
#[inline(always)]
fn blend(
    table: &[u8; 256],
    (ends, t): ([u8; 2], f32),
    hash: u8,
    side: impl Fn(u8, f32) -> f32,
) -> f32 {
    let before = side(table[usize::from(hash.wrapping_add(ends[0]))], t);
    let after = side(table[usize::from(hash.wrapping_add(ends[1]))], t - 1.0);
    lerp(before, after, t * t * t * (t * (t * 6.0 - 15.0) + 10.0))
}
