//! Editing a piece's events. An edit stays between two *cuts*, the events that restart the sketch, and
//! replaces only other changes of the same thing.

use std::ops::Range;

use super::Piece;
use crate::sketch::Value;
use crate::timeline::Event;

impl Piece {
    /// The positions of the events after a step, up to the next cut.
    fn until_next_cut(&self, step: u32) -> Range<usize> {
        let first = self.events_until(step).len();
        let later = self.events[first..].iter();
        first..first + later.take_while(|event| !event.restarts(&self.sketch)).count()
    }

    /// Takes out of these events whatever `other` changes.
    fn drop_conflicts(&mut self, other: &Event, events: Range<usize>) {
        let rest = self.events[events.clone()].iter().filter_map(|event| event.without(other));
        self.events.splice(events, rest.collect::<Vec<_>>());
    }

    /// Takes a parameter out of these events.
    pub(super) fn drop_changes(&mut self, index: usize, events: Range<usize>) {
        let set = vec![(index, self.values[index].clone())];
        self.drop_conflicts(&Event { set, ..Event::default() }, events);
    }

    /// Whether inserting an event would replace anything.
    pub(crate) fn conflicts_with(&self, event: &Event) -> bool {
        let later = &self.events[self.until_next_cut(event.step)];
        later.iter().any(|old| old.without(event).as_ref() != Some(old))
    }

    /// Adds an event at its step, in place of later changes of the same things up to the next cut.
    pub(crate) fn insert(&mut self, event: Event) {
        let later = self.until_next_cut(event.step);
        self.drop_conflicts(&event, later.clone());
        self.events.insert(later.start, event);
    }

    /// Gives a parameter one value from the cut before a step to the cut after it. Keyframes that
    /// rule until an event in that stretch still do.
    pub(crate) fn set_between_cuts(&mut self, index: usize, value: Value, step: u32) {
        self.lock(index);
        let later = self.until_next_cut(step);
        let cut = self.events[..later.start].iter().rposition(|event| event.restarts(&self.sketch));
        let stretch = cut.map_or(0, |cut| cut + 1)..later.end;
        let start = cut.map_or(0, |cut| self.events[cut].step);
        let overruling = self.events[stretch.clone()].iter().find(|event| event.sets(index));
        let from = overruling.filter(|_| self.is_eased(index, start)).map(|event| event.step);
        self.drop_changes(index, stretch);
        match cut {
            Some(cut) if self.sketch.specs[index].restart => {
                let set = &mut self.events[cut].set;
                set.retain(|change| change.0 != index);
                set.push((index, value));
            }
            None if self.keys(index).is_empty() => self.values[index] = value,
            _ => self.insert(Event {
                step: from.unwrap_or(start),
                set: vec![(index, value)],
                ..Event::default()
            }),
        }
    }

    /// Replaces the seed that rules at a step, and leaves those of other cuts.
    pub(crate) fn reseed_at(&mut self, step: u32, seed: u32) {
        let earlier = self.events.iter_mut().take_while(|event| event.step <= step);
        *earlier.filter_map(|event| event.seed.as_mut()).last().unwrap_or(&mut self.seed) = seed;
        self.draw_traits();
    }
}
