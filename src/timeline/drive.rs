//! Drives: formulas that set a number parameter at each step.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use crate::formula::Program;

/// By the positions of the parameters that they set.
pub(crate) type Drives = BTreeMap<usize, Arc<Program>>;

/// The steps between two sums that are kept.
const STRIDE: u32 = 16;

pub(super) struct Drive {
    pub program: Arc<Program>,
    running: Mutex<RunningSums>,
}

/// What a driven rate has added up to, every [`STRIDE`] steps from a start. There is no closed form,
/// so the first look far ahead costs a pass over the formula for each step, but never the sketch's.
#[derive(Default)]
struct RunningSums {
    start: u32,
    sums: Vec<f64>,
}

impl Drive {
    pub fn new(program: &Arc<Program>) -> Self {
        Self { program: program.clone(), running: Mutex::default() }
    }

    /// What the rate adds up to from the step `start`, at which the sketch started, to `end`.
    pub fn sum(&self, start: u32, end: u32, rate_at: impl Fn(u32) -> f64) -> f64 {
        let mut running = self.running.lock().unwrap_or_else(PoisonError::into_inner);
        if running.start != start || running.sums.is_empty() {
            *running = RunningSums { start, sums: vec![0.0] };
        }
        let strides = (end - start) / STRIDE;
        let onward = |sums: &[f64], kept: u32, to: u32| {
            (start + kept * STRIDE..to).fold(sums[kept as usize], |sum, step| sum + rate_at(step))
        };
        for kept in running.sums.len() as u32 - 1..strides {
            let sum = onward(&running.sums, kept, start + (kept + 1) * STRIDE);
            running.sums.push(sum);
        }
        onward(&running.sums, strides, end)
    }

    /// Drops the sums from this step on, because the rates there may have changed.
    pub fn forget_from(&mut self, step: u32) {
        let running = self.running.get_mut().unwrap_or_else(PoisonError::into_inner);
        running.sums.truncate((step.saturating_sub(running.start) / STRIDE) as usize);
    }
}
