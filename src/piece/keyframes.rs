//! Editing keyframes, one parameter's at a time.

use super::Piece;
use crate::error::{Error, Result};
use crate::flow::STEPS_PER_SECOND;
use crate::sketch::Value;
use crate::timeline::{Ease, Keyframe, seconds};

/// One parameter's part of a keyframe.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Key {
    pub seconds: f64,
    pub value: Value,
    /// How the value comes here from the key before.
    pub ease: Ease,
}

impl Key {
    /// The nearest step. That is how an edit names a key.
    pub fn step(&self) -> u32 {
        (self.seconds * f64::from(STEPS_PER_SECOND)).round() as u32
    }
}

/// What is done to the key at a step.
#[derive(Debug, Clone)]
#[cfg_attr(not(any(feature = "window", feature = "light")), allow(dead_code))]
pub(crate) enum KeyEdit {
    /// It is added if there is none.
    Set(Value),
    /// To this step, in place of any key there.
    Move(u32),
    Ease(Ease),
    Delete,
}

impl Piece {
    /// A parameter's keys, in order of time.
    pub(crate) fn keys(&self, index: usize) -> Vec<Key> {
        let own = |Keyframe { seconds, set, ease }: &Keyframe| {
            let (_, value) = set.iter().find(|change| change.0 == index)?;
            Some(Key { seconds: *seconds, value: value.clone(), ease: *ease })
        };
        self.keyframes.iter().filter_map(own).collect()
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

    /// Edits a parameter's key at the step `at`. That drops its events up to the last key, which they would
    /// overrule. Before its first key ever, it holds the value that it has at the step `now`.
    pub(crate) fn edit_key(
        &mut self,
        index: usize,
        at: u32,
        edit: KeyEdit,
        now: u32,
    ) -> Result<()> {
        let (spec, mut keys) = (&self.sketch.specs[index], self.keys(index));
        if !spec.eases() {
            return Err(Error::usage(format!("{} cannot have keyframes", spec.name)));
        }
        let first = match keys.is_empty() {
            true => self.timeline().settings(now.into()).swap_remove(index),
            false => self.values[index].clone(),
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
        self.values[index] = first;
        self.add_keys(index, keys);
        Ok(())
    }
}

/// Ends a loop's keys on the value that they start with.
fn close(keys: &mut Vec<Key>, first: &Value, length: u32) {
    let last = keys.extract_if(.., |key| key.step() >= length).last();
    if !keys.is_empty() {
        let value =
            keys.iter().rfind(|key| key.seconds == 0.0).map_or(first, |key| &key.value).clone();
        keys.push(Key {
            seconds: seconds(length),
            value,
            ease: last.map_or(Ease::Smooth, |key| key.ease),
        });
    }
}
