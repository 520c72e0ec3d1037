//! Every change to a piece.

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use super::Piece;
use super::keyframes::{Key, KeyEdit, close};
use super::output::Output;
use super::traits::{Spread, Trait};
use crate::error::{Error, Result, find_name};
use crate::formula::Program;
use crate::import::SoundFile;
use crate::sketch::{Value, is_same};
use crate::timeline::{Ease, Event, Keyframe, Sound, seconds};
use crate::units::check_pair;

impl Piece {
    /// Sets the canvas, in canvas units, as `--canvas` does.
    ///
    /// # Errors
    ///
    /// If a side is 0 or more than 32,768.
    pub fn set_canvas(&mut self, [width, height]: [u32; 2]) -> Result<(), Error> {
        self.canvas = check_pair([width, height])?;
        self.output.size = self.output.size.filter(|&size| Output::fits(size, self.canvas));
        Ok(())
    }

    /// Gives it one seed for all time, as `--seed` does, and the values that it draws from `[vary]`. The
    /// sketch still starts again where a take changed its seed.
    pub fn set_seed(&mut self, seed: u32) {
        self.seed = seed;
        self.events.iter_mut().filter_map(|event| event.seed.as_mut()).for_each(|old| *old = seed);
        self.draw_traits();
    }

    /// Gives it a sound for its formulas to follow and its videos to carry, as `--sound` does. A
    /// clip then lasts as long as the sound, unless the piece is a take or a loop. The file that it
    /// has already, in a new place, changes nothing else. An empty path takes the sound away.
    ///
    /// # Errors
    ///
    /// If the file cannot be read, has no sound, or is longer than two hours.
    pub fn set_sound(&mut self, path: impl AsRef<Path>) -> Result<(), Error> {
        let path = path.as_ref();
        if path.as_os_str().is_empty() {
            self.sound = None;
            return Ok(());
        }
        let file = SoundFile::open(path)?;
        match &mut self.sound {
            Some(old) if old.is_from(&file)? => {
                (old.path, old.checksum) = (std::path::absolute(path).ok(), Some(file.checksum))
            }
            _ => {
                self.sound = Some(Sound::of(path, &file)?);
                self.steps.take_if(|_| self.events.is_empty());
            }
        }
        Ok(())
    }

    /// Lets go of its sound's file, and keeps the envelopes.
    pub(crate) fn mute(&mut self) -> Result<()> {
        self.sound.iter_mut().try_for_each(|sound| {
            sound.load().map(|()| (sound.path, sound.checksum) = (None, None))
        })
    }

    /// Gives a parameter one value for all time, which drops its events, keyframes and trait, but not its drive.
    pub(crate) fn assign(&mut self, index: usize, value: Value) {
        self.lock(index);
        self.layer_mut().values[index] = value;
        self.drop_changes(index, 0..self.events.len());
        self.drop_keyframes(&[index].into());
    }

    pub(crate) fn drive(&mut self, index: usize, drive: Option<Arc<Program>>) {
        match drive {
            Some(drive) => self.layer_mut().drives.insert(index, drive),
            None => self.layer_mut().drives.remove(&index),
        };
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
        let cut =
            self.events[..later.start].iter().rposition(|event| event.restarts(self.sketch()));
        let stretch = cut.map_or(0, |cut| cut + 1)..later.end;
        let start = cut.map_or(0, |cut| self.events[cut].step);
        let overruling = self.events[stretch.clone()].iter().find(|event| event.sets(index));
        let from = overruling.filter(|_| self.is_eased(index, start)).map(|event| event.step);
        self.drop_changes(index, stretch);
        match cut {
            Some(cut) if self.spec(index).restart => {
                let set = &mut self.events[cut].set;
                set.retain(|change| change.0 != index);
                set.push((index, value));
            }
            None if self.keys(index).is_empty() => self.layer_mut().values[index] = value,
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

    /// Takes a parameter out of these events.
    pub(super) fn drop_changes(&mut self, index: usize, events: Range<usize>) {
        let set = vec![(index, self.value(index).clone())];
        self.drop_conflicts(&Event { set, ..Event::default() }, events);
    }

    /// Edits a parameter's key at the step `at`. That drops its events up to the last key, which they would
    /// overrule. Before its first key ever, it holds the value that it has at the step `now`.
    pub(crate) fn edit_key(
        &mut self,
        index: usize,
        at: u32,
        edit: KeyEdit,
        now: u32,
    ) -> Result<()> {
        let (spec, mut keys) = (self.spec(index), self.keys(index));
        if !spec.eases() {
            return Err(Error::usage(format!("{} cannot have keyframes", spec.name)));
        }
        let first = match keys.is_empty() {
            true => self.timeline().settings(now.into()).swap_remove(index),
            false => self.value(index).clone(),
        };
        let old = keys.extract_if(.., |key| key.step() == at).last();
        let new = match edit {
            KeyEdit::Set(value) => Some(Key {
                seconds: seconds(at),
                value: spec.as_written(value),
                ease: old.map_or(Ease::Smooth, |old| old.ease),
            }),
            KeyEdit::Move(to) => old.map(|old| Key { seconds: seconds(to), ..old }),
            KeyEdit::Ease(ease) => old.map(|old| Key { ease, ..old }),
            KeyEdit::Delete => None,
        };
        keys.retain(|key| new.as_ref().is_none_or(|new| new.step() != key.step()));
        keys.extend(new);
        if let Some(length) = self.loop_steps {
            close(&mut keys, &first, length);
        }
        let last = keys.iter().map(Key::step).fold(now, u32::max);
        self.lock(index);
        self.drop_changes(index, 0..self.events_until(last).len());
        self.drop_keyframes(&[index].into());
        self.layer_mut().values[index] = first;
        self.add_keys(index, keys);
        Ok(())
    }

    /// Gives a parameter a first value and these keys, in place of its events and keyframes.
    pub(super) fn set_keys(&mut self, index: usize, first: Value, keys: Vec<Key>) {
        self.assign(index, first);
        self.add_keys(index, keys);
    }

    fn add_keys(&mut self, index: usize, keys: Vec<Key>) {
        let keyframe =
            |Key { seconds, value, ease }| Keyframe { seconds, set: vec![(index, value)], ease };
        self.keyframes.extend(keys.into_iter().map(keyframe));
        self.keyframes.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
    }

    pub(super) fn drop_keyframes(&mut self, indices: &BTreeSet<usize>) {
        self.keyframes.retain_mut(|keyframe| {
            keyframe.set.retain(|change| !indices.contains(&change.0));
            !keyframe.set.is_empty()
        });
    }

    /// Gives a parameter the first value and the keyframes that it has in another piece.
    pub(crate) fn ease_as(&mut self, index: usize, other: &Self) {
        self.set_keys(index, other.value(index).clone(), other.keys(index));
    }

    /// Adds a trait, in place of its parameters' events and any other trait's hold on them.
    pub(crate) fn vary(&mut self, new: Trait) {
        for index in new.parameters() {
            self.set_keys(index, self.value(index).clone(), self.keys(index));
        }
        self.traits.retain(|old| old.name != new.name);
        self.traits.push(new);
        self.draw_traits();
    }

    /// Takes those of another piece's traits that would not change its picture.
    pub(crate) fn vary_as(&mut self, other: &Self) {
        self.traits.clone_from(&other.traits);
        for index in other.traits.iter().flat_map(Trait::parameters) {
            let sets = |event: &Event| event.set.iter().any(|change| change.0 == index);
            let mut reseeds = self.events.iter().filter(|event| event.seed.is_some());
            if !(self.draws(self.seed, index, self.value(index)) && reseeds.all(sets)) {
                self.lock(index);
            }
        }
    }

    /// Keeps a parameter at the value that was drawn.
    pub(crate) fn lock(&mut self, index: usize) {
        self.events.iter_mut().for_each(|event| event.pinned.retain(|&other| other != index));
        self.traits.retain_mut(|known| match &mut known.spread {
            Spread::Between(own, _) => *own != index,
            Spread::Among(variants) => {
                variants
                    .iter_mut()
                    .for_each(|variant| variant.set.retain(|change| change.0 != index));
                !variants[0].set.is_empty()
            }
        });
    }

    /// Gives each seed its values, but for those that an event has pinned.
    pub(super) fn draw_traits(&mut self) {
        let put =
            |old: &mut Value, new: Value| *old = if is_same(old, &new) { old.clone() } else { new };
        self.drawn(self.seed)
            .into_iter()
            .for_each(|(index, new)| put(&mut self.layer_mut().values[index], new));
        for place in 0..if self.traits.is_empty() { 0 } else { self.events.len() } {
            for (index, new) in
                self.events[place].seed.map(|seed| self.drawn(seed)).unwrap_or_default()
            {
                let Event { set, pinned, .. } = &mut self.events[place];
                match set.iter_mut().find(|change| change.0 == index) {
                    Some(old) if !pinned.contains(&index) => put(&mut old.1, new),
                    Some(_) => {}
                    None => set.push((index, new)),
                }
            }
        }
    }

    /// Settles on one option of a trait whose options have names. Says whether there is such a trait.
    pub(crate) fn choose(&mut self, name: &str, option: &str) -> Result<bool> {
        let is_meant = |known: &&Trait| known.name.eq_ignore_ascii_case(name.trim());
        let variants = self.traits.iter().find(is_meant).map_or(&[][..], Trait::variants);
        let names: Vec<_> = variants.iter().filter_map(|variant| variant.name.as_deref()).collect();
        if names.is_empty() {
            return Ok(false);
        }
        let chosen = match find_name(name.trim(), option, names) {
            Err(_) if self.sketch().index_of(name).is_ok() => return Ok(false),
            found => variants[found?].set.clone(),
        };
        chosen.into_iter().for_each(|(index, value)| self.assign(index, value));
        Ok(true)
    }

    /// Hears that a parameter is to have another value. Looks that had the piece's own keep up with it.
    pub(super) fn move_looks(&mut self, index: usize, value: &Value) {
        let old = self.value(index).clone();
        for look in self.looks.iter_mut().flatten() {
            if look.value(index).is_none_or(|own| is_same(own, &old)) {
                let values = &mut Arc::make_mut(look).values;
                values.retain(|change| change.0 != index);
                values.insert(
                    values.partition_point(|change| change.0 < index),
                    (index, value.clone()),
                );
            }
        }
    }

    /// Takes out of these events whatever `other` changes.
    fn drop_conflicts(&mut self, other: &Event, events: Range<usize>) {
        let rest = self.events[events.clone()].iter().filter_map(|event| event.without(other));
        self.events.splice(events, rest.collect::<Vec<_>>());
    }

    /// The positions of the events after a step, up to the next cut.
    fn until_next_cut(&self, step: u32) -> Range<usize> {
        let first = self.events_until(step).len();
        let later = self.events[first..].iter();
        first..first + later.take_while(|event| !event.restarts(self.sketch())).count()
    }

    /// Whether inserting an event would replace anything.
    pub(crate) fn conflicts_with(&self, event: &Event) -> bool {
        let later = &self.events[self.until_next_cut(event.step)];
        later.iter().any(|old| old.without(event).as_ref() != Some(old))
    }
}
