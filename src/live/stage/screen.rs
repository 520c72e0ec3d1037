//! The fades that no piece can hold: from one piece to another, and to black where there can be no
//! event. They are made of finished pictures, and are never saved or recorded.

use std::time::{Duration, Instant};

use crate::flow::STEPS_PER_SECOND;
use crate::live::pace::{CATCH_UP, Pace, STEP};
use crate::math::smoothstep;
use crate::playback::{Outgoing, Picture, RenderState, mix};
use crate::timeline::light_left;

/// The steps that a blackout takes, each way.
pub(super) const BLACKOUT: u32 = STEPS_PER_SECOND;

pub(crate) struct Screen {
    /// Whether a blackout has been asked for.
    pub is_black: bool,
    /// Whether the piece was black itself, when that was last looked at.
    piece_was_black: bool,
    /// From 0 to 1: how far the screen has gone to black, and what its last picture showed of that.
    dimmed: [f32; 2],
    dissolve: Option<Dissolve>,
    /// The session's latest picture, since any dissolve began.
    latest: Option<Picture>,
    /// For the pictures that it makes when the session has none.
    pace: Pace,
    then: Instant,
}

struct Dissolve {
    /// The old piece, if it plays on.
    playing: Option<Outgoing>,
    picture: Picture,
    length: Duration,
    /// When the new piece had its first picture.
    since: Option<Instant>,
    pace: Pace,
}

impl Dissolve {
    fn share(&self, now: Instant) -> f32 {
        self.since.map_or(0.0, |since| (now - since).div_duration_f32(self.length))
    }

    fn play_on(&mut self, now: Instant) {
        let Some(Outgoing { renderer, step }) = &mut self.playing else { return };
        let steps = self.pace.take(now, CATCH_UP);
        *step += steps;
        for _ in 0..steps {
            match renderer.approach(*step) {
                Ok(RenderState::Left(_)) => continue,
                Ok(RenderState::Done(picture)) => self.picture = picture,
                Ok(RenderState::Busy) => *step -= steps,
                Err(_) => self.playing = None,
            }
            return;
        }
    }
}

impl Screen {
    pub(super) fn new(now: Instant) -> Self {
        Self {
            is_black: false,
            piece_was_black: false,
            dimmed: [0.0; 2],
            dissolve: None,
            latest: None,
            pace: Pace { next: now },
            then: now,
        }
    }

    pub(super) fn is_dimmed(&self) -> bool {
        self.dimmed[0] > 0.0
    }

    /// Takes over a blackout from the piece.
    pub(super) fn dim(&mut self) {
        self.dimmed[0] = 1.0;
    }

    /// Fades from what is shown to whatever comes next.
    pub(super) fn dissolve(&mut self, playing: Option<Outgoing>, length: Duration, now: Instant) {
        // A fade that is under way is held where it has got to.
        let playing = playing.filter(|_| self.dissolve.is_none());
        let pace = Pace { next: now };
        let fade_from = |picture| Dissolve { playing, picture, length, since: None, pace };
        self.dissolve = self.mixed(now, 1.0).map(fade_from);
        self.latest = None;
    }

    /// When it has another picture to show, even if the session has none.
    pub fn next(&self) -> Option<Instant> {
        let aim = f32::from(self.is_black && !self.piece_was_black);
        (self.dissolve.is_some() || self.dimmed != [aim; 2]).then_some(self.pace.next)
    }

    /// What to show now, if that is news. `is_flowing` says whether more pictures are on their way.
    pub fn show(
        &mut self,
        now: Instant,
        picture: Option<Picture>,
        piece_is_black: bool,
        is_flowing: bool,
    ) -> Option<Picture> {
        let passed = now.saturating_duration_since(std::mem::replace(&mut self.then, now));
        // After a rest, the time since the last tick is no part of the fade.
        let reach = passed.min(STEP * CATCH_UP).div_duration_f32(STEP * BLACKOUT);
        let was_black = std::mem::replace(&mut self.piece_was_black, piece_is_black);
        self.dimmed[0] = match (piece_is_black, self.is_black) {
            (true, _) if picture.is_some() => 0.0,
            (true, _) => self.dimmed[0],
            (false, true) if was_black => 1.0,
            (false, true) => (self.dimmed[0] + reach).min(1.0),
            (false, false) => (self.dimmed[0] - reach).max(0.0),
        };
        let is_due = self.pace.take(now, u32::MAX) > 0 && !is_flowing && self.next().is_some();
        if picture.is_none() && !is_due {
            return None;
        }
        self.latest = picture.or(self.latest.take());
        self.dissolve.take_if(|dissolve| dissolve.share(now) >= 1.0);
        if let Some(dissolve) = &mut self.dissolve {
            dissolve.play_on(now);
            dissolve.since = dissolve.since.or(self.latest.is_some().then_some(now));
        }
        self.dimmed[1] = self.dimmed[0];
        self.mixed(now, light_left(smoothstep(self.dimmed[0])))
    }

    fn mixed(&self, now: Instant, brightness: f32) -> Option<Picture> {
        let share = self.dissolve.as_ref().map_or(1.0, |old| smoothstep(old.share(now)));
        let old = self.dissolve.as_ref().map(|old| (&old.picture, (1.0 - share) * brightness));
        let new = self.latest.as_ref().map(|new| (new, share * brightness));
        match &old.into_iter().chain(new).collect::<Vec<_>>()[..] {
            [] => None,
            [(alone, 1.0)] => Some((*alone).clone()),
            parts => Some(mix(parts)),
        }
    }
}
