//! When to move on to the next look or seed, with nobody there.

use std::time::{Duration, Instant};

use crate::error::Result;
use crate::flow::STEPS_PER_SECOND;
use crate::limits;
use crate::live::pace::STEP;
use crate::playback::Transport;
use crate::units::{parse_number, without_unit};

/// The time between turns, from its seconds. With 0 there are none.
pub(crate) fn parse_cycle(seconds: &str) -> Result<Option<Duration>> {
    let most = f64::from(limits::STEPS / STEPS_PER_SECOND);
    let seconds = parse_number(without_unit(seconds, "s"), 0.0..=most)?;
    Ok((seconds > 0.0).then(|| Duration::from_secs_f64(seconds).max(STEP)))
}

pub(super) struct Cycle {
    /// The time between turns, if there are any.
    pub period: Option<Duration>,
    /// Since the last turn.
    waited: Duration,
    /// The sketch's own time since the last turn.
    played: Duration,
    /// The time and the step of the last count.
    counted: (Instant, u32),
}

impl Cycle {
    pub fn new(period: Option<Duration>, now: Instant) -> Self {
        Self { period, waited: Duration::ZERO, played: Duration::ZERO, counted: (now, 0) }
    }

    pub fn start_over(&mut self) {
        (self.waited, self.played) = Default::default();
    }

    /// Counts the time since the last call if the piece `is_running`, and says whether a turn is due.
    pub fn is_due(&mut self, live: &Transport, is_running: bool, glide: u32, now: Instant) -> bool {
        let (then, step) = std::mem::replace(&mut self.counted, (now, live.step));
        let Some(period) = self.period.filter(|_| is_running) else { return false };
        let (played, glide) = (STEP * live.step.saturating_sub(step), STEP * glide);
        self.played += played;
        // A recording may be slower than the clock, and will be played at its full speed.
        self.waited += if live.recording { played } else { now.saturating_duration_since(then) };
        // If a slow sketch's cross-fades piled up, it would get slower still.
        if self.waited < period || glide <= period && self.played < glide {
            return false;
        }
        self.played = Duration::ZERO;
        self.waited = Some(self.waited - period).filter(|&over| over < period).unwrap_or_default();
        true
    }
}
