//! Pieces that are cut from another: for a still, for a loop, or to carry on from a step.

use std::collections::BTreeMap;

use super::{Look, Looks, Piece};
use crate::error::Result;
use crate::limits;
use crate::sketch::Value;
use crate::timeline::Event;
use crate::units::parse_loop;

impl Piece {
    /// Without a moment or a range.
    pub(crate) fn timeless(&self) -> Self {
        Self { step: None, steps: None, ..self.clone() }
    }

    /// All of it, with this moment.
    pub(crate) fn paused_at(&self, step: u32) -> Self {
        Self { step: Some(step.into()), ..self.clone() }
    }

    /// A piece without events that has this one's seed and values at `step`.
    pub(crate) fn as_left_at(&self, step: u32) -> Self {
        let (mut piece, events) =
            (Self { events: Vec::new(), ..self.timeless() }, self.events_until(step));
        piece.seed = events.iter().rev().find_map(|event| event.seed).unwrap_or(self.seed);
        piece.start_after(self.seed, events);
        piece
    }

    /// A piece without events that starts from this one's seed, values and field at `step`.
    pub(crate) fn continued_from(&self, step: u32) -> Self {
        let mut piece = self.as_left_at(step);
        for (index, value) in
            self.timeline().values(self.parameters(), step.into()).into_iter().enumerate()
        {
            if let Value::Drift(drift) = value {
                piece.origins[index] = drift.z();
            }
        }
        piece
    }

    /// A loop of this many seconds that starts from the field and values of this piece's moment, with any
    /// simulation as far on as it is then.
    pub(crate) fn looped(&self, seconds: &str) -> Result<Self> {
        let loop_steps = Some(parse_loop(seconds)?);
        let start = match self.loop_steps {
            Some(_) => self.timeless(),
            None => {
                let (moment, timeline) = (self.moment() as u32, self.timeline());
                let age = moment - timeline.scene_start(moment) + timeline.preroll(moment);
                Self { warm_up: age.min(limits::WARM_UP as u32), ..self.continued_from(moment) }
            }
        };
        Ok(Self { loop_steps, ..start })
    }

    /// The shortest piece that draws this one's picture at `step`: it begins at the last restart
    /// that no glide reaches across, and holds nothing after the shutter has closed. It is for an export of that moment.
    pub(crate) fn still(&self, step: f64) -> Self {
        let timeline = self.timeline();
        let scene =
            timeline.scenes.cut_for(step as u32, |event| self.can_begin_at(&self.events[event]));
        let (start, own) = (scene.start, scene.event.map_or(0, |own| own + 1));
        // The restart's own glide goes on from the values that came before it.
        let gliding = self.events[..own].last().filter(|restart| restart.glide > 0);
        let (restart, glide) = gliding.map(|restart| restart.split(self.sketch())).unzip();
        let earlier = &self.events[..own - usize::from(restart.is_some())];
        let idle = |glide| Event { step: start, glide, ..Event::default() };
        let glide = glide.filter(|eased| *eased != idle(eased.glide));
        let until = &self.events_until((step + self.exposure()).ceil() as u32)[own..];
        let is_at_once = |event: &&Event| event.step == start && event.glide == 0;
        let sudden = until.iter().take_while(|event| glide.is_none() && is_at_once(event)).count();
        let before = || earlier.iter().chain(&restart).chain(&until[..sudden]);
        let shifted = |event: &Event| Event { step: event.step - start, ..event.clone() };
        let mut still = Self {
            seed: before().rev().find_map(|event| event.seed).unwrap_or(self.seed),
            step: Some(step - f64::from(start)),
            steps: None,
            events: glide.iter().chain(&until[sudden..]).map(shifted).collect(),
            ..self.clone()
        };
        still.start_after(self.seed, before());
        let lasting = Event {
            pointer: before().rev().find_map(|event| event.pointer).filter(Option::is_some),
            heard: before().rev().find_map(|event| event.heard),
            black: before().rev().find_map(|event| event.black).filter(|&is_black| is_black),
            ..Event::default()
        };
        if lasting != Event::default() {
            still.events.insert(0, lasting);
        }
        if let Some(sound) = &mut still.sound {
            sound.start = limits::STEPS.min(sound.start + start);
        }
        still
    }

    /// Whether a piece that begins with this restart has the same picture, keyframes and series.
    fn can_begin_at(&self, restart: &Event) -> bool {
        let eases_a_trait = |change: &(usize, Value)| {
            restart.eases(self.sketch(), change.0) && self.trait_of(change.0).is_some()
        };
        restart.preroll == 0
            && (restart.rewind || !self.is_scheduled())
            && !restart.set.iter().any(eases_a_trait)
    }

    /// Starts with the values that these events leave, in place of those parameters' keyframes, and
    /// of their traits unless the seed drew them. `seed` is the one before the events.
    fn start_after<'a>(&mut self, mut seed: u32, events: impl IntoIterator<Item = &'a Event>) {
        // Each with the seed that ruled when it was last set, unless it was pinned.
        let mut changed = BTreeMap::new();
        for event in events {
            seed = event.seed.unwrap_or(seed);
            for (index, value) in &event.set {
                self.values[*index] = value.clone();
                changed.insert(*index, (!event.pinned.contains(index)).then_some(seed));
            }
        }
        // An event that gives a layer a seed of its own draws nothing anew.
        for layer in self.sketch.clone().layers.iter() {
            if layer.setting("seed").is_some_and(|index| changed.contains_key(&index)) {
                let stale =
                    layer.all().filter(|&index| !self.draws(seed, index, self.value(index)));
                stale.collect::<Vec<_>>().into_iter().for_each(|index| self.lock(index));
            }
        }
        for (&index, &seed) in &changed {
            if !seed.is_some_and(|seed| self.draws(seed, index, self.value(index))) {
                self.lock(index);
            }
        }
        if !changed.is_empty() {
            self.drop_keyframes(&changed.into_keys().collect());
        }
    }

    /// A look as a piece of its own.
    pub(crate) fn in_look(&self, look: &Look) -> Self {
        let mut piece = Self { looks: Looks::default(), ..self.as_left_at(0) };
        piece.set_seed(look.seed.unwrap_or(piece.seed));
        look.values.iter().for_each(|(index, value)| piece.assign(*index, value.clone()));
        piece
    }
}
