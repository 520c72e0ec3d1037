//! The way to another seed, look or piece, or to black: eased or cross-faded, in the piece or only on screen.

use std::time::Instant;

use super::screen::{BLACKOUT, Screen};
use super::trial::Trial;
use crate::error::Result;
use crate::live::pace::STEP;
use crate::piece::Look;
use crate::playback::{Cue, Session};
use crate::sketch::Past;

/// The steps that a new piece takes to fade in on screen, when nobody has asked for it.
const RENEWAL: u32 = 240;

pub(crate) struct Transitions {
    /// The steps that a look, a seed or another sketch takes to arrive.
    pub glide: u32,
    pub screen: Screen,
    waiting: Option<WaitingGlide>,
}

/// A glide that waits for its trial to say whether its numbers can be eased.
struct WaitingGlide {
    look: Look,
    is_undoable: bool,
    trial: Trial,
}

fn past(session: &Session) -> Past {
    session.preview.picture().map_or(Past::Gone, |picture| picture.past)
}

impl Transitions {
    pub fn new(glide: u32, now: Instant) -> Self {
        Self { glide, screen: Screen::new(now), waiting: None }
    }

    pub fn is_waiting(&self) -> bool {
        self.waiting.is_some()
    }

    /// Multiplies the parameter named `scale`. Without a glide, that clears the picture too.
    pub fn scale(
        &mut self,
        session: &mut Session,
        layer: usize,
        factor: f64,
        now: Instant,
    ) -> Result<()> {
        let sketch = session.piece().sketch().clone();
        if self.glide == 0 {
            return session.set(
                vec![sketch.scaled(&session.settings(), Some(layer), factor)?],
                true,
                None,
            );
        }
        let mut targets = session.targets();
        let waiting = self.waiting.iter().filter(|waiting| waiting.trial.is_for(session));
        for (index, value) in waiting.flat_map(|waiting| &waiting.look.values) {
            targets[*index] = value.clone();
        }
        let values = vec![sketch.scaled(&targets, Some(layer), factor)?];
        self.go_to(session, Look { seed: None, values }, true, now)
    }

    /// A new seed, which is cross-faded to if there is a glide.
    pub fn reseed(
        &mut self,
        session: &mut Session,
        seed: u32,
        gesture: Option<u64>,
        now: Instant,
    ) -> Result<()> {
        match self.glide > 0 && seed != session.seed() {
            true => self.go_to(session, Look { seed: Some(seed), values: Vec::new() }, true, now),
            false => session.reseed(seed, gesture),
        }
    }

    /// Glides to a seed and values, or jumps there. Whether the numbers ease or cross-fade is written
    /// into the event, so that rendering the piece again never depends on a trial.
    pub fn go_to(
        &mut self,
        session: &mut Session,
        mut look: Look,
        is_undoable: bool,
        now: Instant,
    ) -> Result<()> {
        // Some senders repeat every message at every frame.
        if self.waiting.as_ref().is_some_and(|waiting| waiting.look == look) {
            return Ok(());
        }
        let earlier = self.waiting.take().filter(|old| old.trial.is_for(session));
        if let Some(WaitingGlide { look: Look { seed, mut values }, .. }) = earlier {
            values.retain(|change| look.value(change.0).is_none());
            look.values.append(&mut values);
            look.seed = look.seed.or(seed);
        }
        let Some(cue) = session.cue_for(&look)? else { return Ok(()) };
        let (piece, glides) = (session.piece(), self.glide > 0 && session.performs());
        // What a seed draws belongs to its picture.
        let dissolve = glides && cue.seed.is_some() && !piece.traits.is_empty();
        let eases = cue.values.iter().any(|change| piece.spec(change.0).glides());
        if glides && eases && !dissolve && past(session) == Past::Gone {
            let trial = Trial::start(session, &cue, self.glide, now);
            self.waiting = Some(WaitingGlide { look, is_undoable, trial });
            return Ok(());
        }
        self.start(session, cue, dissolve, is_undoable, now)
    }

    /// Starts the glide that was waiting, once its trial has an answer.
    pub fn update(&mut self, session: &mut Session, now: Instant) -> Result<()> {
        self.waiting.take_if(|waiting| !waiting.trial.is_for(session));
        if let Some(is_smooth) = self.waiting.as_ref().and_then(|glide| glide.trial.verdict(now))
            && let Some(WaitingGlide { look, is_undoable, .. }) = self.waiting.take()
            && let Some(cue) = session.cue_for(&look)?
        {
            self.start(session, cue, !is_smooth, is_undoable, now)?;
        }
        Ok(())
    }

    fn start(
        &mut self,
        session: &mut Session,
        mut cue: Cue,
        dissolve: bool,
        is_undoable: bool,
        now: Instant,
    ) -> Result<()> {
        let (glide, piece) = (self.glide, session.piece());
        let cross_fades =
            glide > 0 && cue.values.iter().any(|change| !piece.spec(change.0).glides());
        // A sketch that keeps its past may have painted what it needs in its first steps.
        if cross_fades && cue.seed.is_none() && session.performs() && past(session) > Past::Fades {
            let targets = session.targets();
            let varied = piece.traits.iter().flat_map(|known| known.parameters());
            let unnamed = varied.filter(|&index| cue.values.iter().all(|change| change.0 != index));
            let kept: Vec<_> = unnamed.map(|index| (index, targets[index].clone())).collect();
            cue.values.extend(kept);
            cue.seed = Some(session.seed());
        }
        let on_screen = if session.playing { glide } else { 0 };
        self.fade_over(on_screen, session, now, |session| match is_undoable {
            true => session.recall(cue, glide, dissolve),
            false => session.go_to(cue, glide, dissolve),
        })
    }

    /// Goes to a look in a new piece, and says whether that is anywhere else.
    pub fn begin_at(&mut self, session: &mut Session, look: &Look, now: Instant) -> Result<bool> {
        let Some(cue) = session.cue_for(look)? else { return Ok(false) };
        // Without a glide a new seed is a cut in any case.
        let steps = if self.glide > 0 || cue.seed.is_some() { self.glide } else { RENEWAL };
        let begin = |session: &mut Session| match session.piece().loop_steps {
            Some(_) => session.go_to(cue, 0, false),
            None => session.begin_at(cue),
        };
        self.fade_over(steps, session, now, begin).map(|()| true)
    }

    /// Carries on in a new piece, when the old one is nearly full.
    pub fn renew(&mut self, session: &mut Session, now: Instant) -> Result<()> {
        self.fade_over(RENEWAL, session, now, |session| session.renew(0))
    }

    /// If a change brings another piece, the old piece plays on and fades out over the glide.
    pub fn cross_fade(
        &mut self,
        session: &mut Session,
        now: Instant,
        change: impl FnOnce(&mut Session) -> Result<()>,
    ) -> Result<()> {
        self.fade_over(self.glide, session, now, change)
    }

    fn fade_over(
        &mut self,
        steps: u32,
        session: &mut Session,
        now: Instant,
        change: impl FnOnce(&mut Session) -> Result<()>,
    ) -> Result<()> {
        if steps == 0 {
            return change(session);
        }
        let was_playing = session.playing;
        let (changed, outgoing) = session.with_cross_fade(change);
        if let Some(old) = outgoing {
            self.screen.dissolve(was_playing.then_some(old), STEP * steps, now);
        }
        changed
    }

    pub fn is_black(&self, session: &Session) -> bool {
        self.screen.is_black || session.is_black()
    }

    /// Fades to black or back; with no wish, to whichever it is not. The fade goes into the piece
    /// where it can. A paused picture and a loop go black on screen alone.
    pub fn black_out(&mut self, session: &mut Session, wanted: Option<bool>) {
        let is_black = !self.is_black(session);
        if wanted == Some(!is_black) {
            return;
        }
        self.screen.is_black = is_black;
        let can_start = is_black && (session.recording || !self.screen.is_dimmed());
        if session.performs() && (session.is_black() || can_start) {
            session.darken(is_black, BLACKOUT);
        } else if session.is_black() {
            session.darken(false, 0);
            self.screen.dim();
        }
    }

    /// Puts a blackout that is only on screen into the piece, for a recording that starts in it.
    pub fn record_blackout(&self, session: &mut Session) {
        if self.screen.is_black && !session.is_black() && session.piece().loop_steps.is_none() {
            session.darken(true, 0);
        }
    }
}
