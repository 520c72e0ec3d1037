//! One parameter over time.

use super::keyframe::Ease;
use crate::sketch::Value;

/// One parameter. Its keyframes rule until its first event.
pub(super) struct Track {
    /// The first is the piece's own value, at 0.
    pub keys: Vec<TrackKey>,
    pub events: Vec<(u32, Change)>,
    pub origin: f32,
}

pub(crate) struct TrackKey {
    /// In steps.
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
    /// For a glide: the value that it leaves, and its steps.
    pub from: Option<(Value, u32)>,
}

/// How far a glide of `length` steps from the step `start` has come at a later one, and what
/// that has added up to over the steps between.
pub(super) fn progress(start: u32, length: u32, step: u32) -> (f64, f64) {
    let (steps, length) = (f64::from(step - start), f64::from(length));
    if steps >= length {
        return (1.0, steps - length / 2.0);
    }
    let (share, area) = Ease::Smooth.progress(steps / length);
    (share, area * length)
}

/// The value `t` of the way from one to another. What cannot ease stays as it was.
pub(crate) fn between(from: &Value, to: &Value, t: f64) -> Value {
    let between = |a: f64, b: f64| a + t * (b - a);
    match (from, to) {
        (&Value::Number(a), &Value::Number(b)) => Value::Number(between(a.into(), b.into()) as f32),
        (&Value::Integer(a), &Value::Integer(b)) => {
            Value::Integer(between(a.into(), b.into()).round() as u32)
        }
        (Value::Point(a), Value::Point(b)) => Value::Point(a.lerp(*b, t as f32)),
        (Value::Points(a), Value::Points(b)) => Value::Points(a.lerp(b, t as f32)),
        (Value::Color(a), Value::Color(b)) => Value::Color(a.mix(*b, t as f32)),
        (Value::Palette(a), Value::Palette(b)) => Value::Palette(a.mix(b, t as f32)),
        _ => from.clone(),
    }
}

impl Change {
    /// The steps until it has arrived.
    pub fn length(&self) -> u32 {
        self.from.as_ref().map_or(0, |from| from.1)
    }

    /// Its value at a step, if it was made at `at`.
    pub fn value(&self, at: u32, step: f64) -> Value {
        let (steps, length) = (step - f64::from(at), f64::from(self.length()));
        match &self.from {
            Some((from, _)) if steps <= 0.0 => from.clone(),
            Some((from, _)) if steps < length => {
                between(from, &self.value, Ease::Smooth.progress(steps / length).0)
            }
            _ => self.value.clone(),
        }
    }

    /// What that adds up to, as a rate, from one step to another.
    fn sum(&self, at: u32, start: u32, end: u32) -> f64 {
        let Some((from, length)) = &self.from else {
            return rate(&self.value) * f64::from(end - start);
        };
        let area = progress(at, *length, end).1 - progress(at, *length, start).1;
        rate(from) * f64::from(end - start) + (rate(&self.value) - rate(from)) * area
    }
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
        let TrackKey { at: start, value: from, .. } = &self.keys[next - 1];
        let Some(TrackKey { at: end, value: to, ease, .. }) = self.keys.get(next) else {
            return from.clone();
        };
        between(from, to, ease.progress((clock - start) / (end - start)).0)
    }

    /// Adds a key that is not before any other.
    pub fn push_key(&mut self, at: f64, value: Value, ease: Ease) {
        self.keys.push(TrackKey { at, value, ease, sum: 0.0 });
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
                Some(TrackKey { at: end, value: to, ease, .. }) => {
                    let t = (clock - key.at) / (end - key.at);
                    (end - key.at) * (from * t + (rate(to) - from) * ease.progress(t).1)
                }
                None => from * (clock - key.at),
            }
    }

    /// What a rate adds up to from the step `start`, at which the sketch started, to `step`.
    /// Its keys count from `key_start`.
    pub fn sum(&self, key_start: u32, start: u32, step: u32) -> f64 {
        let eased_until = |step: u32| self.eased_sum((step - key_start).into());
        match latest(&self.events, step.into()) {
            None => eased_until(step) - eased_until(start),
            Some((at, change)) if *at <= start => change.sum(*at, start, step),
            Some((at, change)) => change.sum + change.sum(*at, *at, step),
        }
    }
}
