//! Moving on to the next look, or seed, with nobody there.

use std::time::{Duration, Instant};

use crate::error::Result;
use crate::flow::STEPS_PER_SECOND;
use crate::limits;
use crate::live::engine::Engine;
use crate::live::pace::STEP;
use crate::piece::{LOOKS, Look};
use crate::units::{parse_number, without_unit};

/// A turn starts a new piece once the old one has this many bytes of events, or has run for this
/// many steps. So memory stays flat, and a drift never gets so far that its steps are rounded.
const HEAVY: usize = 128 << 10;
const LONG: u32 = 2 * 60 * 60 * STEPS_PER_SECOND;

/// The time between turns, from its seconds. With 0 there are none.
pub(crate) fn parse_cycle(seconds: &str) -> Result<Option<Duration>> {
    let most = f64::from(limits::STEPS / STEPS_PER_SECOND);
    let seconds = parse_number(without_unit(seconds, "s"), 0.0..=most)?;
    Ok((seconds > 0.0).then(|| Duration::from_secs_f64(seconds).max(STEP)))
}

pub(super) struct Cycle {
    /// Since the last turn.
    waited: Duration,
    /// How much of the sketch's own time that was.
    played: Duration,
    /// The time and the step at which that was counted.
    counted: (Instant, u32),
}

impl Cycle {
    pub fn new(now: Instant) -> Self {
        Self { waited: Duration::ZERO, played: Duration::ZERO, counted: (now, 0) }
    }

    pub fn start_over(&mut self) {
        (self.waited, self.played) = Default::default();
    }
}

impl Engine {
    pub(super) fn cycle(&mut self) -> Result<()> {
        let runs = (self.session.playing || self.resume) && self.replayed().is_none();
        let glide = if self.has_failed() { Duration::ZERO } else { STEP * self.stage.timing.glide };
        let (session, cycle) = (&self.session, &mut self.stage.cycle);
        let (then, step) = std::mem::replace(&mut cycle.counted, (self.now, session.step));
        let Some(period) = self.stage.timing.cycle.filter(|_| runs && !self.coding.is_blank())
        else {
            return Ok(());
        };
        let played = STEP * session.step.saturating_sub(step);
        cycle.played += played;
        // A recording may be slower than the clock, and will be played at its full speed.
        cycle.waited +=
            if session.recording { played } else { self.now.saturating_duration_since(then) };
        // If a slow sketch's cross-fades piled up, it would get slower still.
        if cycle.waited < period || glide <= period && cycle.played < glide {
            return Ok(());
        }
        cycle.played = Duration::ZERO;
        cycle.waited =
            Some(cycle.waited - period).filter(|&over| over < period).unwrap_or_default();
        self.turn()
    }

    fn turn(&mut self) -> Result<()> {
        let Some(look) = self.next_look()? else { return Ok(()) };
        let (session, has_failed) = (&self.session, self.has_failed());
        let is_old = session.weight > HEAVY || session.step > LONG;
        if !(has_failed || is_old && !session.recording && session.performs()) {
            return self.head_for(look, false);
        }
        if is_old {
            self.keep_recent();
        }
        self.start_afresh(&look)
    }

    /// The next that differs from what is shown. With no looks at all, it is the next seed.
    fn next_look(&mut self) -> Result<Option<Look>> {
        if self.session.piece().looks.iter().all(Option::is_none) {
            return Ok(Some(Look {
                seed: Some(self.session.seed().wrapping_add(1)),
                values: Vec::new(),
            }));
        }
        let first = self.stage.look.map_or(0, |last| last + 1);
        for slot in (first..first + LOOKS.len()).map(|slot| slot % LOOKS.len()) {
            // One whose file is missing is passed over at the next turn.
            let look = self.session.look(slot).inspect_err(|_| self.stage.look = Some(slot))?;
            if let Some(look) = look
                && self.session.cue_for(&look)?.is_some()
            {
                self.stage.look = Some(slot);
                return Ok(Some((*look).clone()));
            }
        }
        Ok(None)
    }
}
