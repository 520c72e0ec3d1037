//! When steps are due.

use std::time::{Duration, Instant};

use crate::flow::STEPS_PER_SECOND;

pub(super) const STEP: Duration = Duration::from_nanos(1_000_000_000 / STEPS_PER_SECOND as u64);
/// How many steps one picture may make up for. A sketch that is slower than that slows down.
pub(super) const CATCH_UP: u32 = 3;

/// Keeps a sketch at 60 steps a second.
pub(super) struct Pace {
    pub next: Instant,
}

impl Pace {
    /// Takes the steps that are due, but no more than `most`. The rest are forgotten.
    pub fn take(&mut self, now: Instant, most: u32) -> u32 {
        let Some(late) = now.checked_duration_since(self.next) else { return 0 };
        let steps = most.min(1 + late.div_duration_f32(STEP) as u32);
        self.next = (self.next + STEP * steps).max(now.checked_sub(STEP).unwrap_or(now));
        steps
    }
}
