//! One parameter over time.

use crate::sketch::Value;
use crate::sketch::piece::Ease;

/// One parameter. Its keyframes rule until its first event.
pub(super) struct Track {
    /// The first is the piece's own value, at 0.
    pub keys: Vec<Key>,
    pub events: Vec<(u32, Change)>,
    pub origin: f32,
}

pub(super) struct Key {
    /// In steps since the sketch started.
    pub at: f64,
    pub value: Value,
    pub ease: Ease,
    /// What the value, as a rate, has added up to by then.
    pub sum: f64,
}

pub(super) struct Change {
    pub value: Value,
    /// What the value, as a rate, has added up to since the sketch last started.
    pub sum: f64,
}

pub(super) fn rate(value: &Value) -> f64 {
    value.number().unwrap_or(0.0)
}

/// The last of these entries that is not after `step`.
pub(super) fn latest<T>(entries: &[(u32, T)], step: i64) -> Option<&(u32, T)> {
    entries[..entries.partition_point(|entry| i64::from(entry.0) <= step)].last()
}

impl Track {
    pub fn eased(&self, clock: f64) -> Value {
        let next = self.keys.partition_point(|key| key.at <= clock);
        let Key { at: start, value: from, .. } = &self.keys[next - 1];
        let Some(Key { at: end, value: to, ease, .. }) = self.keys.get(next) else {
            return from.clone();
        };
        let t = ease.progress((clock - start) / (end - start)).0;
        let between = |a: f64, b: f64| a + t * (b - a);
        match (from, to) {
            (&Value::Number(a), &Value::Number(b)) => {
                Value::Number(between(a.into(), b.into()) as f32)
            }
            (&Value::Integer(a), &Value::Integer(b)) => {
                Value::Integer(between(a.into(), b.into()).round() as u32)
            }
            (Value::Color(a), Value::Color(b)) => Value::Color(a.mix(*b, t as f32)),
            (Value::Palette(a), Value::Palette(b)) => Value::Palette(a.mix(b, t as f32)),
            _ => from.clone(),
        }
    }

    /// Adds a key that is not before any other.
    pub fn push_key(&mut self, at: f64, value: Value, ease: Ease) {
        self.keys.push(Key { at, value, ease, sum: 0.0 });
        let last = self.keys.len() - 1;
        self.keys[last].sum = self.eased_sum(at);
    }

    /// What a rate adds up to by its keyframes alone, from 0 to `clock`.
    pub fn eased_sum(&self, clock: f64) -> f64 {
        let next = self.keys.partition_point(|key| key.at < clock);
        let Some(key) = self.keys[..next].last() else { return 0.0 };
        let from = rate(&key.value);
        key.sum
            + match self.keys.get(next) {
                Some(Key { at: end, value: to, ease, .. }) => {
                    let t = (clock - key.at) / (end - key.at);
                    (end - key.at) * (from * t + (rate(to) - from) * ease.progress(t).1)
                }
                None => from * (clock - key.at),
            }
    }

    /// What a rate adds up to from the step `start`, at which the sketch started, to `step`.
    pub fn sum(&self, start: u32, step: u32) -> f64 {
        match latest(&self.events, step.into()) {
            None => self.eased_sum((step - start).into()),
            Some((at, change)) if *at <= start => rate(&change.value) * f64::from(step - start),
            Some((at, change)) => change.sum + rate(&change.value) * f64::from(step - at),
        }
    }
}
