//! Spreading values evenly, through the measured distribution of the noise's shape.

use std::cell::RefCell;

use super::fractal::Range;
use super::lattice::CHUNK;
use super::settings::{Noise, Shape};
use crate::math::Random;

const SAMPLES: usize = 32 * CHUNK;
const BINS: usize = 64;
/// How many distributions each thread remembers.
const KEPT: usize = 8;

/// The share of all values that lies below each of a row of evenly spaced ones.
struct Distribution {
    of: (Shape, usize),
    lowest: f32,
    bins_per_unit: f32,
    shares: [f32; BINS + 1],
}

impl Distribution {
    /// Samples fixed seeds at fixed points, so the result depends on the shape alone.
    fn measure(shape: Shape, dimensions: usize) -> Self {
        let mut values = vec![0.0; SAMPLES];
        for (seed, values) in (0..).zip(values.chunks_mut(CHUNK)) {
            let noise = Noise { shape, ..Noise::new(seed) }.basis(shape.basis);
            let mut random = Random::new(seed, 0);
            let axes = [(); 4].map(|()| [(); CHUNK].map(|()| random.range(0.0..256.0)));
            let axes = axes.each_ref().map(|axis| &axis[..]);
            noise.sample(&axes[..dimensions], values, Range::Unit);
        }
        let lowest = values.iter().copied().fold(f32::MAX, f32::min) - 0.01;
        let highest = values.iter().copied().fold(f32::MIN, f32::max) + 0.01;
        let bins_per_unit = BINS as f32 / (highest - lowest);
        let mut shares = [0.0; BINS + 1];
        for value in values {
            let bin = ((value - lowest) * bins_per_unit) as usize;
            shares[bin.min(BINS - 1) + 1] += 1.0 / SAMPLES as f32;
        }
        for bin in 1..=BINS {
            shares[bin] += shares[bin - 1];
        }
        Self { of: (shape, dimensions), lowest, bins_per_unit, shares }
    }

    fn share_below(&self, value: f32) -> f32 {
        let place = ((value - self.lowest) * self.bins_per_unit).clamp(0.0, BINS as f32);
        let bin = (place as i32 as usize).min(BINS - 1);
        crate::math::lerp(self.shares[bin], self.shares[bin + 1], place - bin as f32)
    }
}

impl Noise {
    /// Spreads finished values evenly over their range, if this noise asks for that.
    pub(super) fn equalize(&self, dimensions: usize, range: Range, values: &mut [f32]) {
        thread_local!(static KNOWN: RefCell<Vec<Distribution>> = const { RefCell::new(Vec::new()) });
        if !self.equalized {
            return;
        }
        KNOWN.with_borrow_mut(|known| {
            let found = known.iter().position(|known| known.of == (self.shape, dimensions));
            if found.is_none() {
                known.truncate(KEPT - 1);
                known.insert(0, Distribution::measure(self.shape, dimensions));
            }
            let distribution = &known[found.unwrap_or(0)];
            for value in values {
                *value = match range {
                    Range::Unit => distribution.share_below(*value),
                    Range::Signed => 2.0 * distribution.share_below(0.5 * *value + 0.5) - 1.0,
                };
            }
        });
    }
}
