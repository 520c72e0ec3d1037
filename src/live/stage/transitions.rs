//! The way to a seed and values: eased or cross-faded, in the piece or only on screen.

use super::RENEWAL;
use super::trial::Trial;
use crate::error::Result;
use crate::live::engine::Engine;
use crate::live::pace::STEP;
use crate::piece::Look;
use crate::playback::{Cue, Session};
use crate::sketch::{Past, Value};

/// A glide that waits to hear whether its numbers can be eased.
pub(super) struct Waiting {
    look: Look,
    is_undoable: bool,
    trial: Trial,
}

impl Engine {
    fn glides(&self) -> bool {
        self.stage.timing.glide > 0
    }

    /// The values that a glide now would go on from.
    pub(in crate::live) fn aims(&self) -> Vec<Value> {
        let mut aims = self.session.aims();
        let waiting =
            self.stage.waiting.iter().filter(|waiting| waiting.trial.is_for(&self.session));
        for (index, value) in waiting.flat_map(|waiting| &waiting.look.values) {
            aims[*index] = value.clone();
        }
        aims
    }

    /// A new seed, which is cross-faded to if there is a glide.
    pub(in crate::live) fn reseed(&mut self, seed: u32, gesture: Option<u64>) -> Result<()> {
        match self.glides() && seed != self.session.seed() {
            true => self.head_for(Look { seed: Some(seed), values: Vec::new() }, true),
            false => self.session.reseed(seed, gesture),
        }
    }

    /// Glides to a seed and values, or jumps there.
    pub(in crate::live) fn head_for(&mut self, mut look: Look, is_undoable: bool) -> Result<()> {
        // Some senders repeat every message at every frame.
        if self.stage.waiting.as_ref().is_some_and(|waiting| waiting.look == look) {
            return Ok(());
        }
        let earlier = self.stage.waiting.take().filter(|old| old.trial.is_for(&self.session));
        if let Some(Waiting { look: Look { seed, mut values }, .. }) = earlier {
            values.retain(|change| look.value(change.0).is_none());
            look.values.append(&mut values);
            look.seed = look.seed.or(seed);
        }
        let Some(cue) = self.session.cue_for(&look)? else { return Ok(()) };
        let (session, glide) = (&self.session, self.stage.timing.glide);
        let (piece, glides) = (session.piece(), glide > 0 && session.performs());
        // What a seed draws belongs to its picture.
        let dissolve = glides && cue.seed.is_some() && !piece.traits.is_empty();
        let eases = cue.values.iter().any(|change| piece.spec(change.0).glides());
        if glides && eases && !dissolve && session.past() == Past::Gone {
            let trial = Trial::start(session, &cue, glide, self.now);
            self.stage.waiting = Some(Waiting { look, is_undoable, trial });
            return Ok(());
        }
        self.set_out(cue, dissolve, is_undoable)
    }

    fn set_out(&mut self, mut cue: Cue, dissolve: bool, is_undoable: bool) -> Result<()> {
        let (glide, session) = (self.stage.timing.glide, &self.session);
        let specs = &session.piece().sketch().specs;
        let cross_fades = glide > 0 && cue.values.iter().any(|change| !specs[change.0].glides());
        // A sketch that keeps its past may have painted what it needs in its first steps.
        if cross_fades && cue.seed.is_none() && session.performs() && session.past() == Past::Stays
        {
            let aims = session.aims();
            let varied = session.piece().traits.iter().flat_map(|known| known.parameters());
            let unnamed = varied.filter(|&index| cue.values.iter().all(|change| change.0 != index));
            let kept: Vec<_> = unnamed.map(|index| (index, aims[index].clone())).collect();
            cue.values.extend(kept);
            cue.seed = Some(session.seed());
        }
        let on_screen = if session.playing { glide } else { 0 };
        self.dissolving(on_screen, |session| match is_undoable {
            true => session.recall(cue, glide, dissolve),
            false => session.go_to(cue, glide, dissolve),
        })
    }

    /// Goes to a look in a new piece, which also gets past a step that has failed.
    pub(super) fn start_afresh(&mut self, look: &Look) -> Result<()> {
        let Some(cue) = self.session.cue_for(look)? else { return Ok(()) };
        // Without a glide a new seed is a cut in any case.
        let steps =
            if self.glides() || cue.seed.is_some() { self.stage.timing.glide } else { RENEWAL };
        self.dissolving(steps, |session| match session.piece().loop_steps {
            Some(_) => session.go_to(cue, 0, false),
            None => session.begin_at(cue),
        })?;
        self.recover();
        Ok(())
    }

    /// If a change brings another piece, the old one plays on and fades out over these steps.
    pub(in crate::live) fn dissolving(
        &mut self,
        steps: u32,
        change: impl FnOnce(&mut Session) -> Result<()>,
    ) -> Result<()> {
        let was_playing = self.session.playing;
        self.session.retires = steps > 0;
        let changed = change(&mut self.session);
        self.session.retires = false;
        if let Some(old) = self.session.retired.take() {
            self.stage.screen.dissolve(was_playing.then_some(old), STEP * steps, self.now);
        }
        changed
    }

    /// Starts the glide that was waiting, once its trial has an answer.
    pub(super) fn hear_verdict(&mut self) -> Result<()> {
        self.stage.waiting.take_if(|waiting| !waiting.trial.is_for(&self.session));
        if let Some(is_smooth) =
            self.stage.waiting.as_ref().and_then(|waiting| waiting.trial.verdict(self.now))
            && let Some(Waiting { look, is_undoable, .. }) = self.stage.waiting.take()
            && let Some(cue) = self.session.cue_for(&look)?
        {
            self.set_out(cue, !is_smooth, is_undoable)?;
        }
        Ok(())
    }
}
