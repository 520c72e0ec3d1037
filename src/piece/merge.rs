//! A three-way merge, for when a piece's file is saved while the window has changed that piece too.

use super::{Key, Looks, Piece};
use crate::sketch::Value;
use crate::timeline::value_in;

/// All that a piece says of one parameter.
#[derive(PartialEq)]
pub(super) struct ParameterHistory<'a> {
    first: &'a Value,
    origin: f32,
    events: Vec<(u32, &'a Value)>,
    keyframes: Vec<Key>,
}

impl ParameterHistory<'_> {
    fn is_steady(&self) -> bool {
        self.events.is_empty() && self.keyframes.is_empty()
    }
}

/// How a file has been edited.
pub(crate) enum Difference {
    /// In no more than what a hand on the panel could do, if at all.
    Settings {
        seed: Option<u32>,
        values: Vec<(usize, Value)>,
    },
    Structure,
}

impl Piece {
    fn history_of(&self, index: usize) -> ParameterHistory<'_> {
        ParameterHistory {
            first: self.value(index),
            origin: self.origins[index],
            events: (self.events.iter())
                .filter_map(|event| Some((event.step, value_in(&event.set, index)?)))
                .collect(),
            keyframes: self.keys(index),
        }
    }

    fn seeds(&self) -> Vec<u32> {
        let later = self.events.iter().filter_map(|event| event.seed);
        std::iter::once(self.seed).chain(later).collect()
    }

    /// The looks of `live`, but for those that were edited between `old` and this piece.
    pub(crate) fn looks_over(&self, live: &Self, old: &Self) -> Looks {
        std::array::from_fn(|slot| {
            let source = if self.looks[slot] == old.looks[slot] { live } else { self };
            source.looks[slot].clone()
        })
    }

    /// Whether this edit of `old` can be merged with what `live` has made of it. Layers and guides cannot be, if either has
    /// rearranged them, and nor can events that both have changed.
    pub(crate) fn merges_with(&self, live: &Self, old: &Self) -> bool {
        let is_restacked = |piece: &Self| {
            !piece.sketch.is_like(&old.sketch)
                && [piece, old].iter().any(|own| !own.sketch.taken_names().is_empty())
        };
        !(is_restacked(self)
            || is_restacked(live)
            || self.events != old.events && live.events != old.events)
    }

    /// What turned `old`, a piece of the same sketch, into this one. Its output and its looks do not count.
    pub(crate) fn difference_from(&self, old: &Self) -> Difference {
        let fixed = self.parameters().filter(|&index| self.trait_of(index).is_none());
        let changed = fixed.filter(|&index| self.value(index) != old.value(index));
        let values: Vec<_> = changed.map(|index| (index, self.value(index).clone())).collect();
        let seed = Some(self.seed).filter(|&seed| seed != old.seed);
        let is_plain = (self.canvas, self.step, self.loop_steps, self.warm_up, self.tile)
            == (old.canvas, old.step, old.loop_steps, old.warm_up, old.tile)
            && (&self.origins, &self.events, &self.keyframes)
                == (&old.origins, &old.events, &old.keyframes)
            && (&self.drives, &self.sound, &self.traits) == (&old.drives, &old.sound, &old.traits)
            && values.iter().all(|change| self.history_of(change.0).is_steady())
            && (seed.is_none() || self.events.is_empty());
        if is_plain { Difference::Settings { seed, values } } else { Difference::Structure }
    }

    /// As [`keeping`](Self::keeping) does, and it also keeps the events of `live`, except for parameters
    /// that the edit has touched.
    pub(crate) fn keeping_events(&self, live: &Self, old: &Self) -> Self {
        let start = Self { events: old.events.clone(), ..live.clone() };
        let mut merged = Self { events: live.events.clone(), ..self.keeping(&start, 0, old) };
        let is_touched = |&index: &usize| self.history_of(index) != old.history_of(index);
        for index in self.parameters().filter(is_touched) {
            merged.drop_changes(index, 0..merged.events.len());
        }
        merged
    }

    /// This piece, which is an edit of `old`, with what `live` has made of `old` by a step wherever
    /// the edit has not touched it. The pieces are all of one sketch.
    pub(crate) fn keeping(&self, live: &Self, step: u32, old: &Self) -> Self {
        let (mut merged, chosen) = (self.clone(), live.as_left_at(step));
        if self.seeds() == old.seeds() && live.seeds() != old.seeds() {
            merged.set_seed(chosen.seed);
        }
        if self.canvas == old.canvas && live.canvas != old.canvas {
            (merged.canvas, merged.output.size) = (live.canvas, None);
        }
        merged.looks = self.looks_over(live, old);
        if self.steps == old.steps {
            merged.steps = live.steps;
        }
        if self.tile == old.tile {
            merged.tile = live.tile;
        }
        if self.exports == old.exports {
            merged.exports.clone_from(&live.exports);
        }
        if self.sound == old.sound {
            merged.sound.clone_from(&live.sound);
        }
        for index in self.parameters() {
            let before = old.history_of(index);
            let [edited, was, now] = [self, old, &chosen].map(|piece| piece.trait_of(index));
            // What a seed drew was neither typed nor chosen.
            let is_untouched = edited == was && (was.is_some() || self.history_of(index) == before);
            match now {
                _ if !is_untouched => {}
                Some(new) if was.is_none() || was != now && new.variants().is_empty() => {
                    merged.vary(new.clone())
                }
                None if was.is_some() || live.history_of(index) != before => {
                    merged.set_keys(index, chosen.value(index).clone(), chosen.keys(index))
                }
                _ => {}
            }
            if self.drives.get(&index) == old.drives.get(&index) {
                merged.drive(index, live.drives.get(&index).cloned());
            }
        }
        merged
    }
}
