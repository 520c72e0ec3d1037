//! The arithmetic. Each operation is written once, for one value and for a run of them, so both give
//! the same bits. None gives anything but a finite number.

use std::f32::consts::{PI, TAU};

use crate::flow::STEPS_PER_SECOND;
use crate::math::simd::vectorized;
use crate::math::trig::{atan2, sin_cos};

macro_rules! ops {
    (|$a:ident, $b:ident, $c:ident| $($(#[$doc:meta])* $name:ident => $result:expr,)*) => {
        #[derive(Debug, Clone, Copy, PartialEq)]
        pub(super) enum Op {
            $($(#[$doc])* $name,)*
        }

        impl Op {
            #[inline(always)]
            pub fn of(self, [$a, $b, $c]: [f32; 3]) -> f32 {
                finite(match self {
                    $(Self::$name => $result,)*
                })
            }

            /// Each loop has one operation and no branches, so the compiler makes vectors of it.
            #[inline(always)]
            fn sweep(self, [$a, $b, $c]: [&[f32]; 3], out: &mut [f32]) {
                let operands = $a.iter().zip($b).zip($c).zip(out);
                match self {
                    $(Self::$name => for (((a, b), c), out) in operands {
                        *out = Self::$name.of([*a, *b, *c]);
                    },)*
                }
            }
        }
    };
}

ops! { |a, b, c|
    Add => a + b,
    Subtract => a - b,
    Multiply => a * b,
    Divide => a / b,
    /// It has the sign of `b`, so a pattern repeats evenly across 0.
    Modulo => a - b * (a / b).floor(),
    Power => libm::powf(a, b),
    Negate => -a,
    Less => truth(a < b),
    AtMost => truth(a <= b),
    Equal => truth(a == b),
    Not => truth(a == 0.0),
    And => truth((a != 0.0) & (b != 0.0)),
    Or => truth((a != 0.0) | (b != 0.0)),
    If => if a != 0.0 { b } else { c },
    Abs => a.abs(),
    Sign => truth(a > 0.0) - truth(a < 0.0),
    Floor => a.floor(),
    Ceil => a.ceil(),
    Round => (a + 0.5).floor(),
    Fract => a - a.floor(),
    Min => least(a, b),
    Max => most(a, b),
    Clamp => least(most(a, b), c),
    Mix => a + (b - a) * c,
    Smoothstep => {
        let t = least(most(finite((c - a) / (b - a)), 0.0), 1.0);
        t * t * (3.0 - 2.0 * t)
    },
    Sqrt => a.sqrt(),
    Hypot => (a * a + b * b).sqrt(),
    Exp => libm::expf(a),
    Log => libm::logf(a),
    Log2 => libm::log2f(a),
    Log10 => libm::log10f(a),
    Sin => around(a / TAU).0,
    Cos => around(a / TAU).1,
    Tan => around(a / TAU).0 / around(a / TAU).1,
    Asin => libm::asinf(a),
    Acos => libm::acosf(a),
    Atan => atan2(a, 1.0),
    Atan2 => atan2(a, b),
    Sinh => libm::sinhf(a),
    Cosh => libm::coshf(a),
    Tanh => libm::tanhf(a),
    Turn => atan2(b, a) / (2.0 * PI),
    /// The two parts of a heading in turns.
    Across => around(a).1,
    Down => around(a).0,
    /// Of a period in seconds, the step, and the steps in the loop or 0.
    Wave => wave(a, b, c),
}

impl Op {
    pub fn fill(self, operands: [&[f32]; 3], out: &mut [f32]) {
        vectorized!(_simd => self.sweep(operands, out));
    }
}

#[inline(always)]
pub(super) fn finite(number: f32) -> f32 {
    if number.abs() < f32::INFINITY { number } else { 0.0 }
}

#[inline(always)]
fn truth(holds: bool) -> f32 {
    if holds { 1.0 } else { 0.0 }
}

// `f32::min` and `max` may give either of two zeros, and processors differ.
#[inline(always)]
fn least(a: f32, b: f32) -> f32 {
    if b < a { b } else { a }
}

#[inline(always)]
fn most(a: f32, b: f32) -> f32 {
    if b > a { b } else { a }
}

/// The sine and the cosine. Past 2²² turns an `f32` holds next to nothing of the angle.
#[inline(always)]
fn around(turns: f32) -> (f32, f32) {
    sin_cos(if turns.abs() < 4_194_304.0 { turns } else { 0.0 })
}

fn wave(seconds: f32, step: f32, loop_steps: f32) -> f32 {
    let (asked, length) =
        (f64::from(seconds.abs()) * f64::from(STEPS_PER_SECOND), f64::from(loop_steps));
    let period = if length > 0.0 {
        let fewer = (length / asked).floor().max(1.0);
        let [long, short] = [length / fewer, length / (fewer + 1.0)];
        if long - asked <= asked - short { long } else { short }
    } else {
        asked
    };
    around((f64::from(step) / period.copysign(seconds.into())).fract() as f32).0
}
