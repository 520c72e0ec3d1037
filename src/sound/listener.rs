use std::array::from_fn;

use super::follower::Follower;
use super::meter::Loudness;
use super::{Frame, Heard, Meter};

/// What is left of a peak after a step: half in twenty seconds.
const KEPT: f32 = 0.999_42;
/// The least peak, 34 dB under full scale, so that a quiet room is not taken for music.
const QUIETEST: f32 = 0.02;

/// Envelopes of a sound that is still going on, so that its peaks are those of the recent past.
pub(crate) struct Listener {
    meter: Meter,
    follower: Follower,
    peaks: Loudness,
}

impl Listener {
    pub fn new(rate: u32) -> Self {
        Self { meter: Meter::new(rate), follower: Follower::default(), peaks: [0.0; 4] }
    }

    /// Calls `step` for each step that these frames complete.
    pub fn hear(&mut self, frames: &[Frame], mut step: impl FnMut(Heard)) {
        self.meter.hear(frames, |loudness| {
            self.peaks = from_fn(|band| loudness[band].max(self.peaks[band] * KEPT));
            self.peaks[0] = self.peaks[0].max(QUIETEST);
            step(self.follower.follow(loudness, self.peaks, self.peaks));
        });
    }
}
