//! Edits: every change to a piece is a value, which [`Piece::apply`] carries out. So `--set`, a link, the
//! panel and undo cannot disagree about what a change means.

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::guides::GuideEdit;
use super::keyframes::{Key, KeyEdit, close};
use super::layers::LayerEdit;
use super::{ExportKind, ItemEdit, Looks, Output, Piece, Spread, Trait};
use crate::error::{Error, Result, find_name};
use crate::formula::Program;
use crate::import::SoundFile;
use crate::limits;
use crate::sketch::{Spec, Value, is_same};
use crate::sort;
use crate::timeline::{Changes, Ease, Event, Keyframe, Sound, seconds};
use crate::units::check_pair;

/// A change to a piece. A `usize` is the position of a parameter.
#[derive(Clone)]
#[cfg_attr(not(any(feature = "window", feature = "light")), allow(dead_code))]
pub(crate) enum Edit {
    /// One value for all time, in place of the parameter's events, keyframes, trait and drive. Looks
    /// that had the old value get the new one.
    Set(usize, Value),
    /// Values for all time, in place of those parameters' events, keyframes and traits only.
    Assign(Changes),
    /// Replaces the value that rules at the current step: the one from the last event that set it, or else
    /// the first. All other events stay.
    Replace(usize, Value),
    /// One value from the cut before the current step to the cut after it.
    SetBetweenCuts(usize, Value),
    /// Replaces the seed that rules at the current step, and leaves the seeds of other cuts.
    Reseed(u32),
    Drive(usize, Option<Arc<Program>>),
    Vary(Trait),
    /// Lets the seed draw values near the one that a parameter has at the current step.
    VaryAround(usize),
    /// Keeps a parameter at its value, whatever the seed.
    Lock(usize),
    /// Takes those of these traits that would not change the picture, in place of the piece's own.
    RestoreTraits(Vec<Trait>),
    /// `at` is a step as keyframes count them.
    Key {
        index: usize,
        at: u32,
        edit: KeyEdit,
    },
    /// A first value and keys, in place of the parameter's events and keyframes.
    Keys {
        index: usize,
        first: Value,
        keys: Vec<Key>,
    },
    /// Drops the events. The piece keeps the seed and the values that they end on, but its keyframes stay.
    Settle,
    Layer(LayerEdit),
    Guide(GuideEdit),
    /// A change to what the timeline shows.
    Items(ItemEdit),
    Canvas([u32; 2]),
    /// Whether the picture repeats.
    Tile(bool),
    /// The first step of a clip, and the step after its last.
    Range(Option<[u32; 2]>),
    /// A sound file. An empty path takes the sound away.
    Sound(PathBuf),
    /// Takes the second file wherever the piece names the first, which is missing.
    Relink(PathBuf, PathBuf),
    /// Lets go of the sound's file, and keeps its envelopes.
    Mute,
    Looks(Looks),
    /// A size that does not have the canvas's shape is left out.
    Output(Box<Output>),
    /// A setting of the export panel, by its key.
    Export(ExportKind, &'static str, String),
}

impl Edit {
    /// What `NAME=VALUE` means for a piece: an option of the trait of that name, or else a parameter's
    /// value, which `parse` reads.
    pub fn parse(
        piece: &Piece,
        name: &str,
        text: &str,
        parse: impl FnOnce(&Spec) -> Result<Value>,
    ) -> Result<Self> {
        let variants = piece.trait_named(name)?.map_or(&[][..], Trait::variants);
        let names: Vec<_> = variants.iter().filter_map(|variant| variant.name.as_deref()).collect();
        let option = (!names.is_empty()).then(|| find_name(name.trim(), text, names));
        match (option, piece.sketch().index_of(name)) {
            (Some(Ok(found)), _) => Ok(Self::Assign(variants[found].set.clone())),
            (_, Ok(index)) => Ok(Self::Set(index, parse(piece.spec(index))?)),
            (Some(Err(error)), _) | (None, Err(error)) => Err(error),
        }
    }

    /// Gives a parameter the first value and the keyframes that it has in another piece.
    pub fn keys_as_in(other: &Piece, index: usize) -> Self {
        Self::Keys { index, first: other.value(index).clone(), keys: other.keys(index) }
    }

    /// Whether the piece may draw anything else afterwards.
    pub fn changes_picture(&self) -> bool {
        use Edit::{Export, Lock, Looks, Mute, Output, Range, RestoreTraits};
        !matches!(
            self,
            Lock(_) | RestoreTraits(_) | Range(_) | Mute | Looks(_) | Output(_) | Export(..)
        )
    }
}

impl Piece {
    /// The trait of this name. The layer's name may be left out of one whose options have names.
    fn trait_named(&self, name: &str) -> Result<Option<&Trait>> {
        let is_meant = |own: &str| own.eq_ignore_ascii_case(name.trim());
        let ends_so = |known: &&Trait| {
            known.variants().iter().any(|variant| variant.name.is_some())
                && self.sketch.layers.iter().any(|layer| is_meant(layer.short(&known.name)))
        };
        let exact = self.traits.iter().find(|known| is_meant(&known.name));
        let fitting: Vec<_> = self.traits.iter().filter(ends_so).collect();
        if exact.is_none() && fitting.len() > 1 {
            let names = fitting.iter().map(|known| &*known.name).collect::<Vec<_>>().join(", ");
            return Err(Error::usage(format!(
                "{name:?} could be of several layers; choose from {names}"
            )));
        }
        Ok(exact.or(fitting.first().copied()))
    }

    /// Makes an edit. `now` is the current step: the one that the artist is looking at.
    pub(crate) fn apply(&mut self, edit: Edit, now: u32) -> Result<()> {
        let layer_seeds = |piece: &Self| piece.values.iter().map(Value::seed).collect::<Vec<_>>();
        let before = layer_seeds(self);
        match edit {
            Edit::Set(index, value) => {
                self.move_looks(index, &value);
                self.assign(index, value);
                self.drive(index, None);
            }
            Edit::Assign(changes) => {
                changes.into_iter().for_each(|(index, value)| self.assign(index, value))
            }
            Edit::Replace(index, value) => self.replace_value(index, value, now),
            Edit::SetBetweenCuts(index, value) => self.set_between_cuts(index, value, now),
            Edit::Reseed(seed) => {
                let earlier = self.events.iter_mut().take_while(|event| event.step <= now);
                let ruling = earlier.filter_map(|event| event.seed.as_mut()).last();
                *ruling.unwrap_or(&mut self.seed) = seed;
                self.draw_traits();
            }
            Edit::Drive(index, drive) => self.drive(index, drive),
            Edit::Vary(new) => self.vary(new),
            Edit::VaryAround(index) => {
                let values = self.timeline().settings(now.into());
                let background = self.sketch.background().and_then(|index| match values[index] {
                    Value::Color(color) => Some(color),
                    _ => None,
                });
                self.vary(Trait::around(
                    self.spec(index),
                    index,
                    values[index].clone(),
                    background,
                )?)
            }
            Edit::Lock(index) => self.lock(index),
            Edit::RestoreTraits(traits) => self.restore_traits(traits),
            Edit::Key { index, at, edit } => self.edit_key(index, at, edit, now)?,
            Edit::Keys { index, first, keys } => self.set_keys(index, first, keys),
            Edit::Settle => {
                let mut settled = Self { steps: self.steps, ..self.as_left_at(u32::MAX) };
                for index in self.parameters().filter(|&index| !self.keys(index).is_empty()) {
                    settled.apply(Edit::keys_as_in(self, index), now)?;
                }
                *self = settled;
            }
            Edit::Layer(edit) => self.edit_layers(edit)?,
            Edit::Guide(edit) => self.edit_guides(edit)?,
            Edit::Items(edit) => self.edit_items(edit, now)?,
            Edit::Canvas(canvas) => self.set_canvas(canvas)?,
            Edit::Tile(repeats) => self.set_tile(repeats),
            Edit::Range(range) => {
                let range = range.map(|range| range.map(|end| f64::from(end.min(limits::STEPS))));
                if range.is_some_and(|[first, end]| first >= end) {
                    return Err(Error::usage("the range must end after it starts"));
                }
                self.steps = range;
            }
            Edit::Sound(path) => self.set_sound(path)?,
            Edit::Relink(old, new) => self.relink(&old, &new)?,
            Edit::Mute => {
                if let Some(sound) = &mut self.sound {
                    sound.load()?;
                    (sound.path, sound.checksum, sound.is_missing) = (None, None, false);
                }
            }
            Edit::Export(kind, key, text) => self.exports.set(kind, key, &text),
            Edit::Looks(looks) => self.looks = looks,
            Edit::Output(output) => {
                let size = output.size.filter(|&size| Output::fits(size, self.canvas));
                self.output = Output { size, ..*output };
            }
        }
        if layer_seeds(self) != before {
            self.draw_traits();
        }
        Ok(())
    }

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
                (old.path, old.checksum) = (std::path::absolute(path).ok(), Some(file.checksum));
                old.is_missing = false;
            }
            _ => {
                self.sound = Some(Sound::of(path, &file)?);
                self.steps.take_if(|_| self.events.is_empty());
            }
        }
        Ok(())
    }

    /// Gives a parameter one value for all time, which drops its events, keyframes and trait, but not its drive.
    pub(super) fn assign(&mut self, index: usize, value: Value) {
        self.lock(index);
        self.values[index] = value;
        self.drop_changes(index, 0..self.events.len());
        self.drop_keyframes(&[index].into());
    }

    pub(super) fn drive(&mut self, index: usize, drive: Option<Arc<Program>>) {
        match drive {
            Some(drive) => self.drives.insert(index, drive),
            None => self.drives.remove(&index),
        };
    }

    pub(super) fn replace_value(&mut self, index: usize, value: Value, now: u32) {
        self.lock(index);
        let earlier = self.events.iter_mut().take_while(|event| event.step <= now);
        match earlier.flat_map(|event| &mut event.set).filter(|change| change.0 == index).last() {
            Some(ruling) => ruling.1 = value,
            None => {
                self.move_looks(index, &value);
                self.values[index] = value;
            }
        }
    }

    /// Adds an event at its step, in place of later changes of the same things up to the next cut.
    pub(super) fn insert(&mut self, event: Event) {
        let later = self.until_next_cut(event.step);
        self.drop_conflicts(&event, later.clone());
        self.events.insert(later.start, event);
    }

    /// Gives a parameter one value from the cut before a step to the cut after it. Keyframes that
    /// rule until an event in that stretch still do.
    fn set_between_cuts(&mut self, index: usize, value: Value, step: u32) {
        self.lock(index);
        let later = self.until_next_cut(step);
        let cut =
            self.events[..later.start].iter().rposition(|event| event.restarts(self.sketch()));
        let stretch = cut.map_or(0, |cut| cut + 1)..later.end;
        let start = cut.map_or(0, |cut| self.events[cut].step);
        let overruling = self.events[stretch.clone()].iter().find(|event| event.sets(index));
        let from = overruling.filter(|_| self.is_eased(index, start)).map(|event| event.step);
        let step = from.unwrap_or(start);
        self.drop_changes(index, stretch);
        match cut {
            Some(cut) if self.spec(index).restart => {
                let set = &mut self.events[cut].set;
                set.retain(|change| change.0 != index);
                set.push((index, value));
            }
            None if self.keys(index).is_empty() => self.values[index] = value,
            _ => self.insert(Event { step, set: vec![(index, value)], ..Event::default() }),
        }
    }

    /// Takes a parameter out of these events.
    pub(super) fn drop_changes(&mut self, index: usize, events: Range<usize>) {
        let set = vec![(index, self.value(index).clone())];
        self.drop_conflicts(&Event { set, ..Event::default() }, events);
    }

    /// Edits a parameter's key at the step `at`. That drops its events up to the last key, which they would
    /// overrule. Before its first key ever, it holds the value that it has at the step `now`.
    fn edit_key(&mut self, index: usize, at: u32, edit: KeyEdit, now: u32) -> Result<()> {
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
        self.values[index] = first;
        self.add_keys(index, keys);
        Ok(())
    }

    /// Gives a parameter a first value and these keys, in place of its events and keyframes.
    pub(super) fn set_keys(&mut self, index: usize, first: Value, keys: Vec<Key>) {
        self.assign(index, first);
        self.add_keys(index, keys);
    }

    pub(super) fn add_keys(&mut self, index: usize, keys: Vec<Key>) {
        let keyframe =
            |Key { seconds, value, ease }| Keyframe { seconds, set: vec![(index, value)], ease };
        self.keyframes.extend(keys.into_iter().map(keyframe));
        sort::by(&mut self.keyframes, |a, b| a.seconds.total_cmp(&b.seconds));
    }

    pub(super) fn drop_keyframes(&mut self, indices: &BTreeSet<usize>) {
        self.keyframes.retain_mut(|keyframe| {
            keyframe.set.retain(|change| !indices.contains(&change.0));
            !keyframe.set.is_empty()
        });
    }

    /// Adds a trait, in place of its parameters' events and any other trait's hold on them.
    pub(super) fn vary(&mut self, new: Trait) {
        for index in new.parameters() {
            self.set_keys(index, self.value(index).clone(), self.keys(index));
        }
        self.traits.retain(|old| old.name != new.name);
        self.traits.push(new);
        self.draw_traits();
    }

    fn restore_traits(&mut self, traits: Vec<Trait>) {
        self.traits.clone_from(&traits);
        for index in traits.iter().flat_map(Trait::parameters) {
            let mut reseeds = self.events.iter().filter(|event| event.seed.is_some());
            let is_drawn = self.draws(self.seed, index, self.value(index));
            if !(is_drawn && reseeds.all(|event| event.sets(index))) {
                self.lock(index);
            }
        }
    }

    /// Keeps a parameter at the value that was drawn.
    pub(super) fn lock(&mut self, index: usize) {
        self.events.iter_mut().for_each(|event| event.pinned.retain(|&other| other != index));
        self.traits.retain_mut(|known| match &mut known.spread {
            Spread::Between(own, _) => *own != index,
            Spread::Among(variants) => {
                for variant in variants.iter_mut() {
                    variant.set.retain(|change| change.0 != index);
                }
                !variants[0].set.is_empty()
            }
        });
    }

    /// Gives each seed the values that it draws, but for those that an event has pinned. A piece's values
    /// are always the drawn ones, so the timeline and the player know nothing of traits.
    pub(super) fn draw_traits(&mut self) {
        let put =
            |old: &mut Value, new: Value| *old = if is_same(old, &new) { old.clone() } else { new };
        for (index, new) in self.drawn(self.seed) {
            put(&mut self.values[index], new);
        }
        for place in 0..if self.traits.is_empty() { 0 } else { self.events.len() } {
            let Some(seed) = self.events[place].seed else { continue };
            for (index, new) in self.drawn(seed) {
                let Event { set, pinned, .. } = &mut self.events[place];
                match set.iter_mut().find(|change| change.0 == index) {
                    Some(old) if !pinned.contains(&index) => put(&mut old.1, new),
                    Some(_) => {}
                    None => set.push((index, new)),
                }
            }
        }
    }

    /// Gives a new value to the looks that have the piece's own value for a parameter.
    pub(super) fn move_looks(&mut self, index: usize, value: &Value) {
        let old = self.value(index).clone();
        for look in self.looks.iter_mut().flatten() {
            if look.value(index).is_none_or(|own| is_same(own, &old)) {
                let values = &mut Arc::make_mut(look).values;
                values.retain(|change| change.0 != index);
                let place = values.partition_point(|change| change.0 < index);
                values.insert(place, (index, value.clone()));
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
