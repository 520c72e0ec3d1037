//! Performing: looks, glides, the blackout and the cycle.

mod cycle;
mod looks;
mod moves;
mod screen;
mod transitions;
mod trial;

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::runner::Runner;
use crate::error::Result;
use crate::flow::STEPS_PER_SECOND;
use crate::piece::{LOOKS, Look};
use crate::playback::{Picture, Session};
use cycle::Cycle;
pub(crate) use cycle::parse_cycle;
use looks::Gallery;
pub(crate) use moves::Move;
use transitions::Transitions;

/// A turn of the cycle starts a new piece once the old one has this many bytes of events, or has run for
/// this many steps. So memory stays flat, and a drift never gets so far that its steps are rounded.
const HEAVY: usize = 128 << 10;
const LONG: u32 = 2 * 60 * 60 * STEPS_PER_SECOND;

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) struct Timing {
    /// The steps that a look, a seed or another sketch takes to arrive.
    pub glide: u32,
    /// How long each look stays, if they follow each other unasked.
    pub cycle: Option<Duration>,
}

/// Where the stage is at first. That is for the window to arrange.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Venue {
    pub stage: bool,
    pub projector: bool,
    pub fullscreen: bool,
    /// Counted from 1.
    pub monitor: Option<u32>,
    /// Whether the canvas takes the screen's shape.
    pub screen_aspect: bool,
}

/// What the window shows of the stage.
#[derive(Clone)]
pub(crate) struct Staging {
    pub timing: Timing,
    pub is_black: bool,
    /// The look that was last recalled or stored.
    pub look: Option<usize>,
    pub thumbnails: Arc<[Option<Picture>; LOOKS.len()]>,
}

/// How the cycle goes on to a look.
pub(super) enum Turn {
    Glide(Look),
    /// `keeps_old` says whether the old piece belongs among the recent ones.
    NewPiece {
        look: Look,
        keeps_old: bool,
    },
}

pub(super) struct Stage {
    pub transitions: Transitions,
    cycle: Cycle,
    gallery: Gallery,
    /// The look that was last recalled or stored.
    look: Option<usize>,
}

impl Stage {
    pub fn new(Timing { glide, cycle }: Timing, now: Instant) -> Self {
        let (transitions, cycle) = (Transitions::new(glide, now), Cycle::new(cycle, now));
        Self { transitions, cycle, gallery: Gallery::default(), look: None }
    }

    pub fn set_timing(&mut self, Timing { glide, cycle }: Timing) {
        (self.transitions.glide, self.cycle.period) = (glide, cycle);
    }

    pub fn status(&self, session: &Session) -> Staging {
        Staging {
            timing: Timing { glide: self.transitions.glide, cycle: self.cycle.period },
            is_black: self.transitions.is_black(session),
            look: self.look,
            thumbnails: self.gallery.pictures.clone(),
        }
    }

    pub fn update(&mut self, session: &mut Session, now: Instant) -> Result<()> {
        self.gallery.update(session);
        self.transitions.update(session, now)
    }

    /// The look in a slot, which the cycle then counts from.
    pub fn recall(&mut self, session: &mut Session, slot: usize) -> Result<Option<Look>> {
        let Some(look) = session.look(slot)? else { return Ok(None) };
        self.look = Some(slot);
        self.cycle.start_over();
        Ok(Some(Arc::unwrap_or_clone(look)))
    }

    /// Stores a look or empties its slot, and says whether that changed anything.
    pub fn store(
        &mut self,
        session: &mut Session,
        slot: usize,
        look: Option<Look>,
    ) -> Result<bool> {
        let mut looks = session.piece().looks.clone();
        if looks[slot].as_deref() == look.as_ref() {
            return Ok(false);
        }
        self.look = look.is_some().then_some(slot);
        looks[slot] = look.map(Arc::new);
        session.set_looks(looks).map(|()| true)
    }

    /// The cycle's next turn, if it is due.
    pub fn next_turn(
        &mut self,
        session: &mut Session,
        runner: &Runner,
        has_code: bool,
        now: Instant,
    ) -> Result<Option<Turn>> {
        let plays = (session.playing || runner.is_held_up()) && runner.replayed().is_none();
        let glide = if runner.has_failed() { 0 } else { self.transitions.glide };
        if !self.cycle.is_due(session, plays && has_code, glide, now) {
            return Ok(None);
        }
        let is_old = session.weight() > HEAVY || session.step > LONG;
        let is_new = runner.has_failed() || is_old && !session.recording && session.performs();
        let turn = |look| {
            if is_new { Turn::NewPiece { look, keeps_old: is_old } } else { Turn::Glide(look) }
        };
        Ok(self.next_look(session)?.map(turn))
    }

    /// The next look that differs from what is shown. With no looks at all, it is the next seed.
    fn next_look(&mut self, session: &mut Session) -> Result<Option<Look>> {
        if session.piece().looks.iter().all(Option::is_none) {
            let seed = Some(session.seed().wrapping_add(1));
            return Ok(Some(Look { seed, values: Vec::new() }));
        }
        let first = self.look.map_or(0, |last| last + 1);
        for slot in (first..first + LOOKS.len()).map(|slot| slot % LOOKS.len()) {
            // A look whose file is missing is passed over at the next turn.
            let look = session.look(slot).inspect_err(|_| self.look = Some(slot))?;
            if let Some(look) = look
                && session.cue_for(&look)?.is_some()
            {
                self.look = Some(slot);
                return Ok(Some(Arc::unwrap_or_clone(look)));
            }
        }
        Ok(None)
    }
}
