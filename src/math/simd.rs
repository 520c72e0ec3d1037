//! Run-time choice of the SIMD level, and the loop that every kernel runs in.
//!
//! A release gives the same pixels on every SIMD level and thread count. So nothing that reaches a
//! picture may use fused multiply-add, approximate reciprocals, the platform's `sin`, `cos` or
//! `pow`, `rand`'s distributions, or an order that depends on scheduling. A kernel is written once,
//! generic over the level, and a test beside it has the same thing written plainly.
//!
//! `FLOWFIELD_SIMD` caps the level. A level that the processor lacks leaves its best, and one
//! below all that were built gives the lowest of those.
//!
//! A kernel and each closure in it must be `#[inline(always)]`: only code that is inlined into
//! [`vectorized!`] is compiled with the chosen level's instructions.
//!
//! Each level is another copy of every kernel to compile, so `build.rs` may name fewer in the cfg
//! `simd_levels`. Live code has the one in `FLOWFIELD_BUILD_SIMD`. A `dev` build on a processor with AVX2
//! has none below that. The feature `scalar`, and any other profile, bring them all.

use std::ops::{Add, Mul};
use std::sync::LazyLock;

pub(crate) use fearless_simd::prelude::*;
use fearless_simd::{Level, f32x16};
#[cfg(target_feature = "simd128")]
use {
    fearless_simd::f32x4,
    std::arch::wasm32::{self, v128},
};

use crate::error::{Error, Result, find_name};

/// A vector of floats as wide as the level allows.
pub(crate) type Floats<S> = <S as Simd>::f32s;
/// As many 32-bit words as [`Floats`] has lanes.
pub(crate) type Words<S> = <S as Simd>::u32s;

/// Sixteen floats, whatever the level. Where that is several vectors, the processor works on one
/// while another waits for a result, which a long chain of steps needs.
pub(crate) type Wide<S> = f32x16<S>;

/// Buffers that start on a cache line, so that no vector lies across two.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(crate) struct Aligned<T>(pub T);

/// Adding this rounds a float below 2²² to a whole number and leaves that number in the low bits.
/// Unlike a conversion it is defined, and the same on every level, for every input.
pub(crate) const ROUNDER: f32 = 12_582_912.0;

const LEVEL_NAMES: [&str; 6] = ["scalar", "sse2", "sse4.2", "avx2", "avx512", "neon"];

/// The position in [`LEVEL_NAMES`] of the level that `FLOWFIELD_SIMD` asks for, if it is set.
fn cap() -> Result<Option<usize>> {
    let name = std::env::var("FLOWFIELD_SIMD").unwrap_or_default();
    (!name.is_empty()).then(|| find_name("FLOWFIELD_SIMD level", &name, LEVEL_NAMES)).transpose()
}

/// Fails if `FLOWFIELD_SIMD` names no level, or the processor has none that was built.
pub(crate) fn check() -> Result<()> {
    capped(Level::new(), cap()?).map(drop)
}

/// The best level that was built, that the processor has and that the cap allows.
#[inline]
pub(crate) fn level() -> Level {
    static LEVEL: LazyLock<Level> = LazyLock::new(|| {
        capped(Level::new(), cap().ok().flatten()).unwrap_or_else(|error| panic!("{error}"))
    });
    *LEVEL
}

/// The levels up to `best` that were built, lowest first, each with its position in [`LEVEL_NAMES`].
fn usable(best: Level) -> impl Iterator<Item = (usize, Level)> {
    let levels = cfg_select! {
        any(target_arch = "x86", target_arch = "x86_64") => [
            #[cfg(all(feature = "scalar", not(simd_levels)))]
            (0, Some(Level::fallback())),
            #[cfg(any(simd_levels = "sse2", not(simd_levels)))]
            (1, best.as_sse2().map(Level::Sse2)),
            #[cfg(any(simd_levels = "sse4.2", not(simd_levels)))]
            (2, best.as_sse4_2().map(Level::Sse4_2)),
            #[cfg(any(simd_levels = "avx2", not(simd_levels)))]
            (3, best.as_avx2().map(Level::Avx2)),
            #[cfg(any(simd_levels = "avx512", not(simd_levels)))]
            (4, best.as_avx512().map(Level::Avx512)),
        ],
        _ => [
            #[cfg(feature = "scalar")]
            (0, Some(Level::fallback())),
            (1, Some(best)),
        ],
    };
    levels.into_iter().filter_map(|(position, level)| Some((position, level?)))
}

fn capped(best: Level, cap: Option<usize>) -> Result<Level> {
    let allowed = usable(best).filter(|level| cap.is_none_or(|cap| level.0 <= cap)).last();
    allowed.or_else(|| usable(best).next()).map(|level| level.1).ok_or_else(|| {
        Error::failure("this program was built for a newer processor")
            .and("build it on this machine, or with `cargo build --release`, which runs on any")
    })
}

/// The name of the level in use, where a processor may have several.
pub(crate) fn level_name() -> Option<&'static str> {
    cfg_select! {
        any(target_arch = "x86", target_arch = "x86_64") => match level() {
            Level::Sse2(_) => Some("sse2"),
            Level::Sse4_2(_) => Some("sse4.2"),
            Level::Avx2(_) => Some("avx2"),
            Level::Avx512(_) => Some("avx512"),
            _ => None,
        },
        _ => None,
    }
}

/// Runs an expression on one level. Its token is opaque there, so what compiles on one compiles on all.
#[cfg(simd_levels)]
macro_rules! on_level {
    ($token:ident, $simd:pat => $body:expr) => {{
        let $simd = $crate::math::simd::opaque($token);
        fearless_simd::Simd::vectorize(
            $token,
            #[inline(always)]
            || $body,
        )
    }};
}
#[cfg(simd_levels)]
pub(crate) use on_level;

#[cfg(simd_levels)]
#[inline(always)]
pub(crate) fn opaque(token: impl Simd) -> impl Simd {
    token
}

/// Compiles an expression once for each level and runs the best.
macro_rules! vectorized {
    ($simd:pat => $body:expr) => {{
        cfg_select! {
            simd_levels => {
                match $crate::math::simd::level() {
                    #[cfg(simd_levels = "sse2")]
                    fearless_simd::Level::Sse2(token) => $crate::math::simd::on_level!(token, $simd => $body),
                    #[cfg(simd_levels = "sse4.2")]
                    fearless_simd::Level::Sse4_2(token) => $crate::math::simd::on_level!(token, $simd => $body),
                    #[cfg(simd_levels = "avx2")]
                    fearless_simd::Level::Avx2(token) => $crate::math::simd::on_level!(token, $simd => $body),
                    #[cfg(simd_levels = "avx512")]
                    fearless_simd::Level::Avx512(token) => $crate::math::simd::on_level!(token, $simd => $body),
                    _ => unreachable!(),
                }
            }
            _ => {
                fearless_simd::dispatch!($crate::math::simd::level(), $simd => $body)
            }
        }
    }};
}
pub(crate) use vectorized;

/// Runs `kernel` along slices, a vector at a time. It gets the inputs and what the outputs hold,
/// and returns the new outputs. The last few elements are padded to a whole vector, so an element
/// gets the same bits wherever it stands.
#[inline(always)]
pub(crate) fn sweep<S: Simd, const I: usize, const O: usize>(
    simd: S,
    inputs: [&[f32]; I],
    outputs: [&mut [f32]; O],
    kernel: impl Fn([Floats<S>; I], [Floats<S>; O]) -> [Floats<S>; O],
) {
    let (len, lanes) = (outputs[0].len(), Floats::<S>::LEN);
    let zero = Floats::<S>::splat(simd, 0.0);
    let whole = len - len % lanes;
    for block in 0..len / lanes {
        let span = block * lanes..(block + 1) * lanes;
        let (mut given, mut held) = ([zero; I], [zero; O]);
        for i in 0..I {
            given[i] = Floats::<S>::from_slice(simd, &inputs[i][span.clone()]);
        }
        for o in 0..O {
            held[o] = Floats::<S>::from_slice(simd, &outputs[o][span.clone()]);
        }
        let results = kernel(given, held);
        for o in 0..O {
            results[o].store_slice(&mut outputs[o][span.clone()]);
        }
    }
    if whole < len {
        let (mut given, mut held) = ([zero; I], [zero; O]);
        for i in 0..I {
            given[i] = padded(simd, &inputs[i][whole..len]);
        }
        for o in 0..O {
            held[o] = padded(simd, &outputs[o][whole..len]);
        }
        let results = kernel(given, held);
        for o in 0..O {
            match &mut outputs[o][whole..len] {
                [only] => *only = results[o][0],
                rest => rest.copy_from_slice(&results[o].as_slice()[..len - whole]),
            }
        }
    }
}

/// As [`sweep`], sixteen elements at a time. The length must be a multiple of that.
#[inline(always)]
pub(crate) fn sweep_wide<S: Simd, const I: usize, const O: usize>(
    simd: S,
    inputs: [&[f32]; I],
    outputs: [&mut [f32]; O],
    mut kernel: impl FnMut([Wide<S>; I], [Wide<S>; O]) -> [Wide<S>; O],
) {
    let (len, zero) = (outputs[0].len(), Wide::splat(simd, 0.0));
    assert!(len % 16 == 0);
    for index in 0..len / 16 {
        let (mut given, mut held) = ([zero; I], [zero; O]);
        for i in 0..I {
            given[i] = wide(simd, inputs[i], index);
        }
        for o in 0..O {
            held[o] = wide(simd, outputs[o], index);
        }
        let results = kernel(given, held);
        for o in 0..O {
            results[o].store_array(&mut outputs[o].as_chunks_mut().0[index]);
        }
    }
}

/// The sixteen floats with this number, counting from the start of a slice.
#[inline(always)]
pub(crate) fn wide<S: Simd>(simd: S, values: &[f32], index: usize) -> Wide<S> {
    Wide::load_array_ref(simd, &values.as_chunks().0[index])
}

/// A vector of fewer values than it has lanes.
#[inline(always)]
pub(crate) fn padded<S: Simd>(simd: S, values: &[f32]) -> Floats<S> {
    let mut vector = Floats::<S>::splat(simd, values[0]);
    if values.len() > 1 {
        vector.as_mut_slice()[..values.len()].copy_from_slice(values);
    }
    vector
}

/// The vector with this number, counting from the start of a slice.
#[inline(always)]
pub(crate) fn nth<S: Simd>(simd: S, values: &[f32], index: usize) -> Floats<S> {
    Floats::<S>::from_slice(simd, &values[index * Floats::<S>::LEN..][..Floats::<S>::LEN])
}

/// Asks for this many cache lines from the start of a slice, and does not wait for them. They may
/// reach past its end, since nothing is read. Only x86-64 is told.
#[inline(always)]
pub(crate) fn prefetch<T>(values: &[T], lines: usize) {
    cfg_select! {
            target_arch = "x86_64" => {
                use std::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};
                fearless_simd::kernel!(
                    #[inline(always)]
                    fn ask(_level: Sse2, place: *const i8) {
                        _mm_prefetch::<_MM_HINT_T1>(place)
                    }
                );
                if let Some(level) = Level::baseline().as_sse2() {
                    for line in 0..lines {
     ask(level, values.as_ptr().cast::<i8>().wrapping_add(64 * line));
    }
                }
            }
            _ => {
            _ = (values, lines);
        }
        }
}

/// `max` and `min` for busy loops. WebAssembly's usual ones take pains over NaN and the sign of zero,
/// which costs x86 eight instructions each. Its others do what x86 does, in one.
pub(crate) trait Bounded<S: Simd>: SimdFloat<S, Element = f32> {
    #[inline(always)]
    fn at_least(self, least: impl SimdInto<Self, S>) -> Self {
        cfg_select! {
            target_feature = "simd128" => by_fours(least.simd_into(self.token()), self, wasm32::f32x4_pmax),
            _ => self.max(least),
        }
    }

    #[inline(always)]
    fn at_most(self, most: impl SimdInto<Self, S>) -> Self {
        cfg_select! {
            target_feature = "simd128" => by_fours(most.simd_into(self.token()), self, wasm32::f32x4_pmin),
            _ => self.min(most),
        }
    }

    /// From 0 to `most`, and 0 for NaN.
    #[inline(always)]
    fn clamped(self, most: f32) -> Self {
        self.max_precise(Self::splat(self.token(), 0.0)).at_most(Self::splat(self.token(), most))
    }
}

#[cfg(target_feature = "simd128")]
#[inline(always)]
fn by_fours<S: Simd, V: Bounded<S>>(mut a: V, b: V, op: fn(v128, v128) -> v128) -> V {
    let simd = a.token();
    for (a, b) in a.as_mut_slice().chunks_exact_mut(4).zip(b.as_slice().chunks_exact(4)) {
        let result = op(f32x4::from_slice(simd, a).into(), f32x4::from_slice(simd, b).into());
        f32x4::simd_from(simd, result).store_slice(a);
    }
    a
}

impl<S: Simd, V: SimdFloat<S, Element = f32>> Bounded<S> for V {}

/// A polynomial, lowest power first.
#[inline(always)]
pub(crate) fn polynomial<V, const N: usize>(x: V, terms: [f32; N]) -> V
where
    V: Copy + Mul<V, Output = V> + Mul<f32, Output = V> + Add<f32, Output = V>,
{
    let mut sum = x * terms[N - 1] + terms[N - 2];
    for i in (0..N - 2).rev() {
        sum = sum * x + terms[i];
    }
    sum
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The tests that compare the levels' bits show nothing unless each cap gets kernels of its own.
    #[test]
    fn each_cap_below_the_best_level_takes_effect() {
        let running = vectorized!(simd => format!("{:?}", simd.level()));
        let running = running.to_lowercase().replace('_', ".").replace("fallback", "scalar");
        if cap().unwrap().is_some() {
            return println!("runs on {running}");
        }
        let best = LEVEL_NAMES.iter().position(|level| running.starts_with(level)).unwrap();
        let is_x86 = LEVEL_NAMES[best] != "neon";
        let lowest = match () {
            () if cfg!(simd_levels = "avx2") => 3,
            () if cfg!(feature = "scalar") => 0,
            () if is_x86 => 1,
            () => best,
        };
        for cap in (0..=best).filter(|&cap| is_x86 || cap == 0 || cap == best) {
            let (cap, level) = (LEVEL_NAMES[cap], LEVEL_NAMES[cap.max(lowest)]);
            let mut again = std::process::Command::new(std::env::current_exe().unwrap());
            again.args(["each_cap_below_the_best_level", "--nocapture"]).env("FLOWFIELD_SIMD", cap);
            let said = String::from_utf8(again.output().unwrap().stdout).unwrap();
            assert!(said.contains(&format!("runs on {level}")), "{cap}: {said}");
        }
    }

    #[test]
    #[cfg(target_arch = "x86_64")]
    fn a_processor_with_only_sse2_runs_or_is_told_what_to_build() {
        let old = Level::Sse2(Level::new().as_sse2().unwrap());
        let chosen = capped(old, None).map(|level| format!("{level:?}"));
        if cfg!(any(simd_levels = "sse2", not(simd_levels))) {
            assert!(chosen.unwrap().starts_with("Sse2"));
        } else {
            assert!(chosen.unwrap_err().to_string().contains("cargo build --release"));
        }
    }
}
