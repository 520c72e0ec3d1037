//! Editing keyframes, one parameter's at a time.

use crate::flow::STEPS_PER_SECOND;
use crate::sketch::Value;
use crate::timeline::{Ease, seconds};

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

    Ease(Ease),
    Delete,
}

/// Ends a loop's keys on the value that they start with.
pub(super) fn close(keys: &mut Vec<Key>, first: &Value, length: u32) {
    let last = keys.extract_if(.., |key| key.step() >= length).last();
    if !keys.is_empty() {
        let value =
            keys.iter().rfind(|key| key.seconds == 0.0).map_or(first, |key| &key.value).clone();
        let ease = last.map_or(Ease::Smooth, |key| key.ease);
        keys.push(Key { seconds: seconds(length), value, ease });
    }
}
