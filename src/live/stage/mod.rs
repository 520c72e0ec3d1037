//! Performing: looks, glides, the blackout and the cycle.

mod cycle;
mod looks;
mod moves;
mod screen;
mod transitions;
mod trial;

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::engine::Engine;
use crate::error::Result;
use crate::piece::{LOOKS, Look};
use crate::playback::Picture;
use cycle::Cycle;
pub(crate) use cycle::parse_cycle;
use looks::Gallery;
pub(crate) use moves::Move;
use screen::{BLACKOUT, Screen};
use transitions::Waiting;

/// The steps that a new piece takes to fade in on screen, when nobody has asked for it.
const RENEWAL: u32 = 240;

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

pub(super) struct Stage {
    pub timing: Timing,
    pub screen: Screen,
    look: Option<usize>,
    gallery: Gallery,
    cycle: Cycle,
    waiting: Option<Waiting>,
}

impl Stage {
    pub fn new(timing: Timing, now: Instant) -> Self {
        let (screen, cycle) = (Screen::new(now), Cycle::new(now));
        Self { timing, screen, look: None, gallery: Gallery::default(), cycle, waiting: None }
    }

    pub fn is_waiting(&self) -> bool {
        self.waiting.is_some()
    }
}

impl Engine {
    pub(super) fn staging(&self) -> Staging {
        let Stage { timing, look, screen, gallery, .. } = &self.stage;
        let is_black = screen.is_black || self.session.is_black();
        Staging { timing: *timing, is_black, look: *look, thumbnails: gallery.pictures.clone() }
    }

    pub(super) fn make(&mut self, made: Move) -> Result<()> {
        match made {
            Move::Recall(slot) => match self.session.look(slot)? {
                Some(look) => {
                    self.stage.look = Some(slot);
                    self.stage.cycle.start_over();
                    match self.resume && self.has_failed() {
                        true => self.start_afresh(&look)?,
                        false => self.head_for((*look).clone(), true)?,
                    }
                }
                None => self.say(format!("look {} is empty; Ctrl+{0} stores one", LOOKS[slot])),
            },
            Move::Store(slot) => self.keep_look(slot, Some(self.session.present_look())),
            Move::Forget(slot) => self.keep_look(slot, None),
            Move::Blackout(wanted) => self.black_out(wanted.unwrap_or(!self.staging().is_black)),
        }
        Ok(())
    }

    fn keep_look(&mut self, slot: usize, look: Option<Look>) {
        let mut looks = self.session.piece().looks.clone();
        if looks[slot].as_deref() != look.as_ref() {
            let done = if look.is_some() { "stored" } else { "emptied" };
            self.stage.look = look.is_some().then_some(slot);
            looks[slot] = look.map(Arc::new);
            self.session.set_looks(looks);
            self.say(format!("{done} look {}", LOOKS[slot]));
            self.save_soon();
        }
    }

    /// It goes into the piece where it can. A paused picture and a loop go black on screen alone.
    fn black_out(&mut self, wanted: bool) {
        if wanted == self.staging().is_black {
            return;
        }
        let (session, screen) = (&mut self.session, &mut self.stage.screen);
        screen.is_black = wanted;
        let can_start = wanted && (session.recording || !screen.is_dimmed());
        if session.performs() && (session.is_black() || can_start) {
            session.darken(wanted, BLACKOUT);
        } else if session.is_black() {
            session.darken(false, 0);
            screen.dim();
        }
    }

    /// Puts a blackout that is only on screen into the piece, for a recording that starts in it.
    pub(super) fn record_blackout(&mut self) {
        let (session, piece) = (&self.session, self.session.piece());
        if self.stage.screen.is_black && !session.is_black() && piece.loop_steps.is_none() {
            self.session.darken(true, 0);
        }
    }

    /// What the stage does unasked, before each step.
    pub(super) fn run_stage(&mut self) -> Result<()> {
        self.stage.gallery.tend(&self.session);
        self.hear_verdict()?;
        if self.session.playing && !self.session.behind && self.session.is_nearly_full() {
            self.keep_recent();
            self.dissolving(RENEWAL, |session| session.renew(0))?;
        }
        self.cycle()
    }
}
