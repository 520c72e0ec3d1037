//! Adding, moving, copying and deleting the items of the timeline.
#![cfg_attr(not(any(feature = "window", feature = "light")), allow(dead_code))]

use std::sync::Arc;

use super::items::{FOR_EVER, Item, Lane, Splitter, Subject, shifted};
use super::keyframes::{Key, close};
use super::layers::LayerEdit;
use super::{Look, Piece};
use crate::error::{Error, Result};
use crate::flow::STEPS_PER_SECOND;
use crate::sketch::{Entry, Times, Value, is_same};
use crate::sort;
use crate::timeline::Event;

/// An `i64` is a number of steps.
#[derive(Clone)]
pub(crate) enum ItemEdit {
    Move(Vec<Item>, i64),
    /// A layer goes with its last bar.
    Delete(Vec<Item>),
    Paste(Arc<Clipping>, i64),
    /// New ends for a layer's bar.
    Trim(Item, [u32; 2]),
    /// Each takes the place of any cut at its step.
    AddCuts(Vec<Event>),
    /// The seed of the cut at a step.
    Seed(u32, u32),
    /// For the cuts at these steps, the steps over which they cross-fade.
    CrossFade(Vec<u32>, u32),
    /// For the cuts at these steps, their pre-roll.
    Preroll(Vec<u32>, u32),
    /// The value that a live change ends on.
    Value(Item, Value),
}

/// Copies of some items, at the steps that they had.
pub(crate) struct Clipping {
    sketch: Arc<Entry>,
    events: Vec<Event>,
    keys: Vec<(usize, Key)>,
    bars: Vec<Item>,
}

impl Piece {
    pub(crate) fn copy_items(&self, items: &[Item]) -> Clipping {
        let mut keys = Vec::new();
        for item in items {
            if let Lane::Keys(index) = item.lane {
                keys.extend(
                    self.keys(index)
                        .into_iter()
                        .filter(|key| key.step() == item.steps[0])
                        .map(|key| (index, key)),
                );
            }
        }
        let bars =
            items.iter().copied().filter(|item| matches!(item.lane, Lane::Layer(_))).collect();
        Clipping { sketch: self.sketch.clone(), events: self.part_events(items).0, keys, bars }
    }

    /// A cut to a look. It sets whatever any look changes, so that it gives the same picture wherever it is moved.
    pub(crate) fn cut_to_look(&self, look: &Look, step: u32) -> Event {
        let timeline = self.timeline();
        let (ruling, looks) = (timeline.targets(step.into()), self.looks.iter().flatten());
        let matters = |(index, value): &&(usize, Value)| {
            let mut others = looks
                .clone()
                .filter_map(|other| other.value(*index))
                .chain([&ruling[*index], self.value(*index)]);
            self.trait_of(*index).is_some() || others.any(|other| !is_same(other, value))
        };
        let set: Vec<_> = look.values.iter().filter(matters).cloned().collect();
        let pinned = set
            .iter()
            .map(|change| change.0)
            .filter(|&index| self.trait_of(index).is_some())
            .collect();
        Event {
            step,
            seed: look.seed.or(Some(timeline.run_at(step).1)),
            set,
            pinned,
            ..Event::default()
        }
    }

    pub(super) fn edit_items(&mut self, edit: ItemEdit, now: u32) -> Result<()> {
        match edit {
            ItemEdit::Move(items, by) => {
                let moved = self.copy_items(&items);
                self.remove_events_and_keys(&items);
                self.paste(&moved, by, &items, now)?;
            }
            ItemEdit::Delete(items) => {
                self.remove_events_and_keys(&items);
                for position in self.change_bars(&items, &[], now).into_iter().rev() {
                    self.edit_layers(LayerEdit::Remove(position))?;
                }
            }
            ItemEdit::Paste(clipping, by) => self.paste(&clipping, by, &[], now)?,
            ItemEdit::Trim(_, [start, end]) if start >= end => {
                return Err(Error::usage("a layer must go after it comes"));
            }
            ItemEdit::Trim(bar, steps) => {
                _ = self.change_bars(&[bar], &[Item { steps, ..bar }], now)
            }
            ItemEdit::AddCuts(cuts) => self.add_events(cuts)?,
            ItemEdit::Seed(step, seed) => {
                self.cut_at(step).into_iter().for_each(|cut| cut.seed = Some(seed))
            }
            ItemEdit::CrossFade(steps, glide) => {
                for step in steps {
                    self.cut_at(step).into_iter().for_each(|cut| cut.glide = glide);
                }
            }
            ItemEdit::Preroll(steps, preroll) => {
                for step in steps {
                    self.cut_at(step).into_iter().for_each(|cut| cut.preroll = preroll);
                }
            }
            ItemEdit::Value(Item { lane: Lane::Live(Subject::Parameter(index)), steps }, value) => {
                self.replace_value(index, value, steps[1])
            }
            ItemEdit::Value(..) => {}
        }
        self.draw_traits();
        Ok(())
    }

    fn cut_at(&mut self, step: u32) -> Option<&mut Event> {
        let is_cut = |event: &Event| {
            Splitter::default().split(event, &self.sketch).iter().any(|part| part.0 == Lane::Cuts)
        };
        self.events.iter_mut().find(|event| event.step == step && is_cut(event))
    }

    /// The events that belong to these items, and the rest.
    fn part_events(&self, items: &[Item]) -> (Vec<Event>, Vec<Event>) {
        let (mut splitter, mut chosen, mut rest) = (Splitter::default(), Vec::new(), Vec::new());
        for event in &self.events {
            let is_chosen = |lane: Lane| items.iter().any(|item| item.holds(lane, event.step));
            let parts = splitter.split(event, &self.sketch);
            if !parts.iter().any(|part| is_chosen(part.0)) {
                rest.push(event.clone());
                continue;
            }
            for (lane, part) in parts {
                if is_chosen(lane) { &mut chosen } else { &mut rest }.push(part);
            }
        }
        (chosen, rest)
    }

    fn remove_events_and_keys(&mut self, items: &[Item]) {
        self.events = self.part_events(items).1;
        for keyframe in &mut self.keyframes {
            let step = (keyframe.seconds * f64::from(STEPS_PER_SECOND)).round() as u32;
            keyframe.set.retain(|change| !items.contains(&Item::at(Lane::Keys(change.0), step)));
        }
        self.keyframes.retain(|keyframe| !keyframe.set.is_empty());
    }

    /// The clipping's bars take the place of those among `old`.
    fn paste(&mut self, clipping: &Clipping, by: i64, old: &[Item], now: u32) -> Result<()> {
        if !Arc::ptr_eq(&clipping.sketch, &self.sketch) {
            return Err(Error::usage(
                "the sketch or its layers have changed since that was copied; copy it again",
            ));
        }
        let event = |event: &Event| Event { step: shifted(event.step, by), ..event.clone() };
        self.add_events(clipping.events.iter().map(event).collect())?;
        for index in
            self.parameters().filter(|&index| clipping.keys.iter().any(|key| key.0 == index))
        {
            let mut keys = self.keys(index);
            for (_, key) in clipping.keys.iter().filter(|key| key.0 == index) {
                let step = shifted(key.step(), by);
                keys.retain(|old| old.step() != step);
                keys.push(Key { seconds: crate::timeline::seconds(step), ..key.clone() });
            }
            self.loop_steps.inspect(|&length| close(&mut keys, self.value(index), length));
            self.drop_keyframes(&[index].into());
            self.add_keys(index, keys);
        }
        let bars: Vec<_> = clipping.bars.iter().map(|bar| bar.shifted(by)).collect();
        self.change_bars(old, &bars, now);
        Ok(())
    }

    /// The new events are in order.
    fn add_events(&mut self, new: Vec<Event>) -> Result<()> {
        if self.loop_steps.is_some() && !new.is_empty() {
            return Err(Error::usage("a loop has no cuts or live changes; use keyframes"));
        }
        let cuts = new.iter().filter(|event| event.restarts(&self.sketch));
        let replaced: Vec<_> = cuts.map(|cut| Item::at(Lane::Cuts, cut.step)).collect();
        // At one step the live changes go before the cut. After it they would be taken for part of it.
        let mut all = Vec::new();
        for events in [self.part_events(&replaced).1, new] {
            let (mut splitter, mut last_cut) = (Splitter::default(), None);
            for event in events {
                if splitter.split(&event, &self.sketch).iter().any(|part| part.0 == Lane::Cuts) {
                    last_cut = Some(event.step);
                }
                all.push(((event.step, last_cut == Some(event.step)), event));
            }
        }
        sort::by_key(&mut all, |placed| placed.0);
        self.events = all.into_iter().map(|placed| placed.1).collect();
        Ok(())
    }

    /// Takes bars away and adds others, and joins those that meet. It returns the positions of the layers that
    /// would have no bar, and leaves those as they were.
    fn change_bars(&mut self, old: &[Item], new: &[Item], now: u32) -> Vec<usize> {
        let (settings, mut emptied) = (self.timeline().settings(now.into()), Vec::new());
        for (position, layer) in self.sketch.clone().layers.iter().enumerate() {
            let is_own = |bar: &&Item| layer.setting("show").map(Lane::Layer) == Some(bar.lane);
            let Some(&Item { lane: Lane::Layer(index), .. }) = old.iter().chain(new).find(is_own)
            else {
                continue;
            };
            let mut bars = Item::bars(index, &settings[index]);
            bars.retain(|bar| !old.contains(bar));
            bars.extend(new.iter().filter(is_own));
            let mut ends: Vec<u32> = Vec::new();
            while let Some(first) = (0..bars.len()).min_by_key(|&bar| bars[bar].steps[0]) {
                let [start, end] = bars.swap_remove(first).steps;
                match ends.last_mut() {
                    _ if start >= end => {}
                    Some(last) if *last >= start => *last = end.max(*last),
                    _ => ends.extend([start, end]),
                }
            }
            let times = match ends[..] {
                [] => {
                    emptied.push(position);
                    continue;
                }
                [0, FOR_EVER] => Times::default(),
                _ => Times::of_steps(ends.strip_suffix(&[FOR_EVER]).unwrap_or(&ends)),
            };
            self.replace_value(index, Value::Times(times), now);
        }
        emptied
    }
}
