//! Splitting sound into bands. Filters answer within milliseconds, where a spectrum fine enough for
//! bass would need a window of several steps.

use std::array::from_fn;

use super::Frame;
use crate::flow::STEPS_PER_SECOND;

/// The ends of `level`, `bass`, `mid` and `treble`, in hertz.
const EDGES: [[f64; 2]; 4] = [[20.0, 20_000.0], [20.0, 160.0], [250.0, 3000.0], [4000.0, 20_000.0]];
/// The two halves of a fourth-order Butterworth filter.
const DAMPING: [f64; 2] = [1.847_759, 0.765_367];

/// The root mean square of each band over one step.
pub(crate) type Loudness = [f32; 4];

/// Each band of the left side, then of the right.
type Lanes = [f32; 8];

/// Andrew Simper's state-variable filter, which stays exact in `f32` at low frequencies.
struct Filter {
    tuning: [Lanes; 3],
    damping: f32,
    state: [Lanes; 2],
}

impl Filter {
    /// At each band's lower edge, or at its upper.
    fn new(rate: u32, edge: usize, damping: f64) -> Self {
        let tuning = from_fn(|power| {
            from_fn(|lane| {
                let share = (EDGES[lane % 4][edge] / f64::from(rate)).min(0.49);
                let gain = libm::tan(std::f64::consts::PI * share);
                ([1.0, gain, gain * gain][power] / (1.0 + gain * (gain + damping))) as f32
            })
        });
        Self { tuning, damping: damping as f32, state: [[0.0; 8]; 2] }
    }

    /// Lets through what lies above the edge, or below.
    #[inline(always)]
    fn pass(&mut self, above: bool, input: Lanes) -> Lanes {
        let ([a, b, c], [first, second]) = (&self.tuning, &mut self.state);
        let mut output = [0.0; 8];
        for i in 0..8 {
            let rest = input[i] - second[i];
            let band = a[i] * first[i] + b[i] * rest;
            let low = second[i] + b[i] * first[i] + c[i] * rest;
            (first[i], second[i]) = (2.0 * band - first[i], 2.0 * low - second[i]);
            output[i] = if above { input[i] - self.damping * band - low } else { low };
        }
        output
    }
}

pub(crate) struct Meter {
    rate: u32,
    /// Two for the lower edges, and two for the upper.
    filters: [Filter; 4],
    squares: Lanes,
    /// The frames that `squares` has added up.
    count: u32,
    /// How far into the step it is, in 1/60 of a frame.
    elapsed: u64,
    hiss: u32,
}

impl Meter {
    /// For this many frames a second, which is not 0.
    pub fn new(rate: u32) -> Self {
        let filters = from_fn(|stage| Filter::new(rate, stage / 2, DAMPING[stage % 2]));
        Self { rate, filters, squares: [0.0; 8], count: 0, elapsed: 0, hiss: 0 }
    }

    /// Calls `step` for each step that these frames complete.
    pub fn hear(&mut self, frames: &[Frame], mut step: impl FnMut(Loudness)) {
        for frame in frames {
            // In true silence the filters would sink to subnormal numbers, which are very slow.
            self.hiss = self.hiss.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            let hiss = self.hiss as i32 as f32 * 1e-18;
            let [first, second, third, fourth] = &mut self.filters;
            let above = second.pass(true, first.pass(true, from_fn(|lane| frame[lane / 4] + hiss)));
            let bands = fourth.pass(false, third.pass(false, above));
            self.squares = from_fn(|lane| self.squares[lane] + bands[lane] * bands[lane]);
            (self.count, self.elapsed) =
                (self.count + 1, self.elapsed + u64::from(STEPS_PER_SECOND));
            while self.elapsed >= self.rate.into() {
                self.elapsed -= u64::from(self.rate);
                step(self.take().unwrap_or_default());
            }
        }
    }

    /// The part of a step that has been heard, if any has.
    pub fn take(&mut self) -> Option<Loudness> {
        let (squares, count) = (std::mem::take(&mut self.squares), std::mem::take(&mut self.count));
        let mean = |band: usize| (squares[band] + squares[4 + band]) / (2 * count) as f32;
        (count > 0).then(|| from_fn(|band| mean(band).sqrt()))
    }
}
