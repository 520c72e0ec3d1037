//! Running a session by the clock: which steps are due, how far a replay has come, and whether the
//! sketch has failed.

use std::time::{Duration, Instant};

use super::pace::{CATCH_UP, Pace};
use crate::error::Result;
use crate::playback::{RenderState, Session};

/// A step that takes this long may never end.
const STUCK: Duration = Duration::from_secs(2);

/// The steps between a picture and the moment that is wanted.
#[derive(Clone, Copy)]
struct Replay {
    all: u64,
    left: u64,
}

#[derive(Clone, Copy, PartialEq)]
enum Health {
    Well,
    /// A step has been running since then.
    Busy(Instant),
    /// A step has been running for so long that it may never end.
    Stuck,
    /// A step has failed, and with that the piece has paused.
    Failed,
}

pub(super) struct Runner {
    pace: Pace,
    replay: Option<Replay>,
    health: Health,
    /// Whether it was a failure that paused the piece.
    is_held_up: bool,
}

impl Runner {
    pub fn new(now: Instant) -> Self {
        Self { pace: Pace { next: now }, replay: None, health: Health::Well, is_held_up: false }
    }

    pub fn next_step(&self) -> Instant {
        self.pace.next
    }

    /// Takes the steps that are due. A recording needs the picture of every step.
    pub fn due(&mut self, session: &Session, now: Instant) -> u32 {
        let most = if session.recording { 1 } else { CATCH_UP };
        if session.playing { self.pace.take(now, most) } else { 0 }
    }

    /// How far a replay has come, if it is more than making up for a slow picture.
    pub fn replayed(&self) -> Option<f32> {
        let replay = self.replay.filter(|replay| replay.all > CATCH_UP.into());
        replay.map(|Replay { all, left }| 1.0 - left as f32 / all as f32)
    }

    /// Whether one picture follows another at the pace of the clock.
    pub fn is_flowing(&self, session: &Session) -> bool {
        session.playing && self.replayed().is_none()
    }

    pub fn is_stuck(&self) -> bool {
        self.health == Health::Stuck
    }

    /// Whether the current step cannot be drawn.
    pub fn has_failed(&self) -> bool {
        matches!(self.health, Health::Stuck | Health::Failed)
    }

    pub fn is_held_up(&self) -> bool {
        self.is_held_up
    }

    /// Does a little of the work toward the current step. A failure pauses the piece.
    pub fn approach(&mut self, session: &mut Session, now: Instant) -> Result<RenderState> {
        let state = session.preview.approach(session.step);
        (self.replay, self.health) = match (&state, self.health) {
            (Ok(RenderState::Done(_)), _) => (None, Health::Well),
            (&Ok(RenderState::Left(left)), _) => {
                let all = self.replay.map_or(0, |old| old.all).max(left);
                (Some(Replay { all, left }), Health::Well)
            }
            // A slow step cannot be told from an endless one, so it is left to run.
            (Ok(_), Health::Busy(since)) if now >= since + STUCK => (None, Health::Stuck),
            (Ok(_), Health::Busy(_) | Health::Stuck) => (self.replay, self.health),
            (Ok(_), _) => (self.replay, Health::Busy(now)),
            (Err(_), _) => {
                self.is_held_up |= session.playing;
                session.set_playing(false);
                (None, Health::Failed)
            }
        };
        state
    }

    /// Gives new code or a new piece a clean start, and plays again if it was a failure that paused.
    pub fn recover(&mut self, session: &mut Session) {
        session.set_playing(session.playing | std::mem::take(&mut self.is_held_up));
        (self.health, self.replay) = (Health::Well, None);
    }

    /// Pauses or plays. A change that was just made is part of the paused picture.
    pub fn toggle_pause(&mut self, session: &mut Session, now: Instant) -> Result<()> {
        session.set_playing(!session.playing);
        (self.pace.next, self.is_held_up) = (now, false);
        if session.pending().is_some() && !session.recording { session.advance(1) } else { Ok(()) }
    }
}
