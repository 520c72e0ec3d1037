//! From loudness to envelopes that rise at once and fall smoothly.

use std::array::from_fn;

use super::Heard;
use super::meter::Loudness;
use crate::sort;

/// What is left of an envelope after a step: the bands halve in 0.11 seconds, and the beat in 0.07.
const KEPT: [f32; 5] = [0.9, 0.9, 0.9, 0.9, 0.85];
/// The least that counts as full in each band, as a share of the whole sound's peak. Without it a
/// band that has nothing in it would be full of what leaks from the others.
const LEAST_SHARE: Loudness = [1.0, 0.25, 0.1, 0.04];
/// The least peak of a track, 54 dB under full scale, so that the hiss of silence stays small.
const QUIETEST: f32 = 0.002;
/// How much a rise in each band counts toward a beat, and what they must come to.
const WEIGHTS: Loudness = [0.5, 1.0, 0.25, 0.0];
const BEAT: f32 = 0.4;
/// The steps to each side that a beat is measured against.
const PASSAGE: usize = 90;
/// The quietest passage that has beats, as a share of the track's peak: 30 dB under it.
const FAINTEST: f32 = 0.03;
/// The fewest steps between two beats.
const REST: u32 = 8;

/// It looks only backward, so it serves a microphone too.
#[derive(Default)]
pub(super) struct Follower {
    envelopes: [f32; 5],
    /// The last steps, the latest first.
    recent: [Loudness; 5],
    /// The steps until there may be another beat.
    resting: u32,
}

impl Follower {
    /// Hears a step of a sound whose bands are at most about as loud as `peaks`, and as `nearby` in
    /// this passage.
    pub fn follow(&mut self, loudness: Loudness, peaks: Loudness, nearby: Loudness) -> Heard {
        let share = |loudness: f32, band: usize, peaks: &Loudness| {
            (loudness / peaks[band].max(LEAST_SHARE[band] * peaks[0].max(QUIETEST))).min(1.0)
        };
        let now: Loudness = from_fn(|band| share(loudness[band], band, &peaks));
        let rise = |band: usize| {
            // The step just before is passed over, since an attack may have begun at its very end.
            let before = self.recent[1..].iter().fold(0.0, |most, step| step[band].max(most));
            (share(loudness[band], band, &nearby) - share(before, band, &nearby)).max(0.0)
        };
        let rise: f32 = (0..4).map(|band| WEIGHTS[band] * rise(band)).sum();
        let is_beat = rise >= BEAT && self.resting == 0;
        self.resting = if is_beat { REST } else { self.resting }.saturating_sub(1);
        self.recent.rotate_right(1);
        self.recent[0] = loudness;
        let pushes = [now[0], now[1], now[2], now[3], f32::from(is_beat)];
        self.envelopes = from_fn(|band| pushes[band].max(self.envelopes[band] * KEPT[band]));
        self.envelopes.map(|envelope| (envelope * 255.0).round() as u8)
    }
}

/// The envelopes of a whole track.
pub(crate) fn envelopes(steps: &[Loudness]) -> Vec<Heard> {
    // One crash should not flatten all the rest.
    let peaks: Loudness = from_fn(|band| {
        let mut all: Vec<f32> = steps.iter().map(|step| step[band]).collect();
        sort::by(&mut all, |a, b| b.total_cmp(a));
        all.first().map_or(0.0, |loudest| all[all.len() / 200].max(loudest / 2.0))
    });
    let mut follower = Follower::default();
    let follow = |(at, &step): (usize, &Loudness)| {
        // The quieter side counts, so that a passage is heard as its own right up to a louder one.
        let sides =
            [&steps[at.saturating_sub(PASSAGE)..=at], &steps[at..steps.len().min(at + PASSAGE)]];
        let nearby = from_fn(|band| {
            let [before, after] =
                sides.map(|side| side.iter().fold(0.0, |most, step| step[band].max(most)));
            before.min(after).clamp(FAINTEST * peaks[band], peaks[band])
        });
        follower.follow(step, peaks, nearby)
    };
    steps.iter().enumerate().map(follow).collect()
}
