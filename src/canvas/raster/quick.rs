//! The default encoding, opaque and of 8 bits, which is most of the work in a frame with little on it.
//! Light is rounded to one of 16,384 steps, whose levels are in a table. That is within a tenth of a
//! level, and quicker than any curve that is as close.

use std::sync::LazyLock;

use fearless_simd::{f32x4, u32x16};

use super::blit::row;
use super::levels::rolled_off;
use super::planes::Planes;
use super::source::InkSource;
use crate::canvas::color::encode;
use crate::math::simd::*;

/// The step of white.
const WHITE: u32 = (1 << 14) - 1;

/// It has room for any 16 bits, so that a look-up needs no check.
type Table = [u8; 1 << 16];

static LEVELS: LazyLock<Box<Table>> = LazyLock::new(|| {
    let level = |step: u32| (encode(step as f32 / WHITE as f32) * 255.0 + 0.5) as u8;
    let mut levels: Vec<u8> = (0..=WHITE).map(level).collect();
    levels.resize(size_of::<Table>(), 0);
    levels.try_into().expect("it has that length")
});

/// The pixel for steps that `ROUNDER` has left in the low bits.
#[inline(always)]
fn pixel(table: &Table, [red, green, blue]: [f32; 3]) -> [u8; 4] {
    let level = |step: f32| u32::from(table[usize::from(step.to_bits() as u16)]);
    (level(red) | level(green) << 8 | level(blue) << 16 | 0xff00_0000).to_le_bytes()
}

/// The look-ups are kept out of the vector kernels, whose compiler would make slow gathers of them.
#[inline(never)]
fn look_up_planes(table: &Table, [red, green, blue, _]: &Planes, out: &mut [[u8; 4]]) {
    for (((out, &red), &green), &blue) in out.iter_mut().zip(red).zip(green).zip(blue) {
        *out = pixel(table, [red, green, blue]);
    }
}

#[inline(never)]
fn look_up_pixels(table: &Table, steps: &[[f32; 4]], out: &mut [[u8; 4]]) {
    for (out, &[red, green, blue, _]) in out.iter_mut().zip(steps) {
        *out = pixel(table, [red, green, blue]);
    }
}

/// Encodes as many pixels of each row as there is room for.
pub(super) fn from_planes(planes: &[Planes], out: &mut [&mut [u8]]) {
    let (table, Aligned(steps)) = (&**LEVELS, &mut Aligned([[0.0; _]; 4]));
    for ([red, green, blue, _], out) in planes.iter().zip(out) {
        let [a, b, c, _] = steps;
        vectorized!(simd => sweep_wide(simd, [red, green, blue], [a, b, c], #[inline(always)] |[red, green, blue], _| {
            let [red, green, blue, _] = rolled_off([red, green, blue, red]);
            [red * WHITE as f32 + ROUNDER, green * WHITE as f32 + ROUNDER, blue * WHITE as f32 + ROUNDER]
        }));
        look_up_planes(table, steps, out.as_chunks_mut().0);
    }
}

/// The same straight from a tile's ink, which need not be taken apart unless it is too bright.
pub(super) fn from_ink(ink: InkSource, out: &mut [&mut [u8]]) {
    let (table, Aligned(steps)) = (&**LEVELS, &mut Aligned([[0.0; _]; 4]));
    for y in 0..out.len() {
        // The rows of the picture lie too far apart for the processor to guess.
        prefetch(out.get(y + 4).unwrap_or(&out[y]), 5);
        let Some(flat) = vectorized!(simd => to_steps(simd, &ink, y, steps)) else {
            let Aligned(planes) = &mut Aligned([[[0.0; _]; 4]]);
            ink.read(y, planes);
            from_planes(planes, &mut out[y..]);
            continue;
        };
        let out = out[y].as_chunks_mut().0;
        if flat == [false; 4] {
            look_up_pixels(table, steps.as_flattened().as_chunks().0, out);
            continue;
        }
        for ((steps, out), is_flat) in steps.iter().zip(out.chunks_mut(16)).zip(flat) {
            match is_flat {
                true => out.fill(pixel(table, [steps[0], steps[1], steps[2]])),
                false => look_up_pixels(table, steps.as_chunks().0, out),
            }
        }
    }
}

/// Sets the steps of a row, unless it is too bright. Inside a fill, sixteen pixels are often of one
/// colour. It says which are, and sets only their first few.
#[inline(always)]
fn to_steps<S: Simd>(
    simd: S,
    ink: &InkSource,
    y: usize,
    steps: &mut [[f32; 64]; 4],
) -> Option<[bool; 4]> {
    let ground = Wide::block_splat(f32x4::load_array(simd, ink.ground)) * WHITE as f32;
    let (gain, hidden) = (ink.fade_factor * WHITE as f32, ground * ink.fade_factor);
    let (mut flat, mut bits) = ([false; 4], u32x16::splat(simd, 0));
    for ((pixels, steps), flat) in ink.row(y).iter().zip(steps).zip(&mut flat) {
        *flat = is_flat(simd, pixels);
        for index in 0..4 {
            let light = wide(simd, pixels, index);
            let step = light * gain + ground - row::<S, 3>(light) * hidden + ROUNDER;
            bits |= step.to_bits();
            step.store_array(&mut steps.as_chunks_mut().0[index]);
            if *flat {
                break;
            }
        }
    }
    (bits | WHITE).simd_eq(ROUNDER.to_bits() | WHITE).all_true().then_some(flat)
}

#[inline(always)]
fn is_flat<S: Simd>(simd: S, pixels: &[f32; 64]) -> bool {
    // Most that are not flat are found out at once.
    pixels[1].to_bits() == pixels[61].to_bits() && {
        let first = Wide::block_splat(f32x4::from_slice(simd, &pixels[..4]));
        let mut is_same = first.simd_eq(wide(simd, pixels, 0));
        for index in 1..4 {
            is_same &= first.simd_eq(wide(simd, pixels, index));
        }
        is_same.all_true()
    }
}

#[cfg(test)]
mod tests {
    use super::super::planes::{ROW, TILE};
    use super::*;

    #[test]
    fn ink_is_encoded_as_its_planes_are() {
        let (mut random, mut pixels) = (crate::Random::new(8, 0), Vec::new());
        while pixels.len() < ROW * TILE {
            let (alpha, gain) =
                (random.unit(), *random.pick(&[1.0, 1.0, 1.0, 1.0, 1.0, 1.3, 900.0]));
            let mut pixel = [(); 4].map(|()| gain * alpha * random.unit().powi(3));
            pixel[3] = alpha;
            pixels.extend(pixel.repeat(*random.pick(&[1, 1, 3, 40, 90])));
        }
        let ink = InkSource {
            pixels: &pixels,
            fade_factor: 0.9,
            ground: [0.0, 0.2, 1.0, 1.0],
            next: &[],
        };
        let (mut planes, [mut direct, mut plain]) =
            (vec![[[0.0; TILE]; 4]; TILE], [[0; 4 * 61 * TILE]; 2]);
        ink.read(0, &mut planes);
        from_planes(&planes, &mut plain.chunks_mut(4 * 61).collect::<Vec<_>>());
        from_ink(ink, &mut direct.chunks_mut(4 * 61).collect::<Vec<_>>());
        assert!(direct.iter().zip(plain).all(|(direct, plain)| direct.abs_diff(plain) <= 1));
        assert!(direct.iter().zip(plain).filter(|(direct, plain)| *direct != plain).count() < 50);
    }
}
