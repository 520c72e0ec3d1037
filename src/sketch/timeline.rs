//! A piece's events and keyframes, arranged to give the state at any step without replaying.

use std::sync::Arc;

use super::piece::{Ease, Event, Piece};
use super::{Entry, Kind, Value};
use crate::flow::STEPS_PER_SECOND;
use crate::formula::Input;
use crate::math::Point;
use crate::noise::Drift;

/// Steps are signed here, because a loop warms up before step 0.
pub(crate) struct Timeline {
    sketch: Arc<Entry>,
    canvas: [u32; 2],
    loop_steps: Option<u32>,
    tracks: Vec<Track>,
    /// The step at which the sketch starts or starts again, and its seed from then on.
    runs: Vec<(u32, u32)>,
    pointer: Vec<(u32, Option<Point>)>,
    clears: Vec<u32>,
}

/// One parameter. Its keyframes rule until its first event.
struct Track {
    /// The first is the piece's own value, at 0.
    keys: Vec<Key>,
    events: Vec<(u32, Change)>,
    origin: f32,
}

struct Key {
    /// In steps since the sketch started.
    at: f64,
    value: Value,
    ease: Ease,
    /// What the value, as a rate, has added up to by then.
    sum: f64,
}

struct Change {
    value: Value,
    /// What the value, as a rate, has added up to since the sketch last started.
    sum: f64,
}

fn rate(value: &Value) -> f64 {
    value.number().unwrap_or(0.0)
}

/// The last of these entries that is not after `step`.
fn latest<T>(entries: &[(u32, T)], step: i64) -> Option<&(u32, T)> {
    entries[..entries.partition_point(|entry| i64::from(entry.0) <= step)].last()
}

impl Track {
    fn eased(&self, clock: f64) -> Value {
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
            _ => from.clone(),
        }
    }

    /// Adds a key that is not before any other.
    fn push_key(&mut self, at: f64, value: Value, ease: Ease) {
        self.keys.push(Key { at, value, ease, sum: 0.0 });
        let last = self.keys.len() - 1;
        self.keys[last].sum = self.eased_sum(at);
    }

    /// What a rate adds up to by its keyframes alone, from 0 to `clock`.
    fn eased_sum(&self, clock: f64) -> f64 {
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
    fn sum(&self, start: u32, step: u32) -> f64 {
        match latest(&self.events, step.into()) {
            None => self.eased_sum((step - start).into()),
            Some((at, change)) if *at <= start => rate(&change.value) * f64::from(step - start),
            Some((at, change)) => change.sum + rate(&change.value) * f64::from(step - at),
        }
    }
}

impl Timeline {
    pub fn new(piece: &Piece) -> Self {
        let track = |(value, &origin): (&Value, _)| Track {
            keys: vec![Key { at: 0.0, value: value.clone(), ease: Ease::Hold, sum: 0.0 }],
            events: Vec::new(),
            origin,
        };
        let mut timeline = Self {
            sketch: piece.sketch.clone(),
            canvas: piece.canvas,
            loop_steps: piece.loop_steps,
            tracks: piece.values.iter().zip(&piece.origins).map(track).collect(),
            runs: vec![(0, piece.seed)],
            pointer: Vec::new(),
            clears: Vec::new(),
        };
        for keyframe in &piece.keyframes {
            // A tenth of a second must be step 6 exactly, whatever binary makes of it.
            let step = (keyframe.seconds * f64::from(STEPS_PER_SECOND) * 1e6).round() / 1e6;
            for (index, value) in &keyframe.set {
                timeline.tracks[*index].push_key(step, value.clone(), keyframe.ease);
            }
        }
        piece.events.iter().for_each(|event| timeline.push(event));
        timeline
    }

    /// Adds an event that is not before any other.
    pub fn push(&mut self, event: &Event) {
        let start = self.run_at(event.step).0;
        for (index, value) in &event.set {
            let track = &mut self.tracks[*index];
            let sum = track.sum(start, event.step);
            track.events.push((event.step, Change { value: value.clone(), sum }));
        }
        if event.seed.is_some()
            || event.set.iter().any(|change| self.sketch.specs[change.0].restart)
        {
            self.runs.push((event.step, event.seed.unwrap_or(self.run_at(event.step).1)));
        }
        self.pointer.extend(event.pointer.map(|place| (event.step, place)));
        self.clears.extend(event.clear.then_some(event.step));
    }

    /// The step at which the sketch last started, and its seed.
    pub fn run_at(&self, step: u32) -> (u32, u32) {
        *latest(&self.runs, step.into()).unwrap_or(&self.runs[0])
    }

    /// The step as the sketch counts it: from its last start, or from the start of the loop.
    pub fn clock(&self, step: i64) -> u32 {
        match self.loop_steps {
            Some(length) => step.rem_euclid(length.into()) as u32,
            None => step as u32 - self.run_at(step as u32).0,
        }
    }

    pub fn pointer(&self, step: i64) -> Option<Point> {
        latest(&self.pointer, step)?.1
    }

    pub fn clears(&self, step: i64) -> bool {
        u32::try_from(step).is_ok_and(|step| self.clears.binary_search(&step).is_ok())
    }

    /// The values as the user sees them, with each drift as a rate.
    pub fn settings(&self, step: i64) -> Vec<Value> {
        let clock = self.clock(step).into();
        let value = |track: &Track| {
            latest(&track.events, step)
                .map_or_else(|| track.eased(clock), |event| event.1.value.clone())
        };
        self.tracks.iter().map(value).collect()
    }

    /// The values as the sketch sees them, with each drift added up and each formula told of the step.
    pub fn values(&self, step: i64) -> Vec<Value> {
        let mut values = self.settings(step);
        let clock = self.clock(step);
        for index in 0..values.len() {
            if let Value::Formula(formula) = &values[index] {
                let bound = formula.bind(|input| self.input(input, step, |of| rate(&values[of])));
                values[index] = Value::Formula(bound);
            }
        }
        for ((value, track), spec) in values.iter_mut().zip(&self.tracks).zip(&self.sketch.specs) {
            if spec.kind != Kind::Drift {
                continue;
            }
            *value = Value::Drift(match self.loop_steps {
                Some(length) => {
                    let whole = track.eased_sum(length.into());
                    let phase =
                        if whole == 0.0 { 0.0 } else { track.eased_sum(clock.into()) / whole };
                    Drift::at(track.origin).looping(whole as f32, phase as f32)
                }
                None => Drift::at(
                    (f64::from(track.origin) + track.sum(step as u32 - clock, step as u32)) as f32,
                ),
            });
        }
        values
    }

    /// What a formula is told at a step, where the parameters have these numbers.
    fn input(&self, input: Input, step: i64, number: impl Fn(usize) -> f64) -> f32 {
        let clock = || self.clock(step) as f32;
        match input {
            Input::Seconds => clock() / STEPS_PER_SECOND as f32,
            Input::Phase => self.loop_steps.map_or(0.0, |length| clock() / length as f32),
            Input::Step => clock(),
            Input::LoopSteps => self.loop_steps.unwrap_or(0) as f32,
            Input::Side(axis) => self.canvas[axis] as f32,
            Input::Parameter(index) => number(index) as f32,
        }
    }

    /// The first step from which no setting changes up to `step`.
    pub(super) fn steady_since(&self, step: u32) -> u32 {
        let start = self.run_at(step).0;
        let since = |track: &Track| match (latest(&track.events, step.into()), track.keys.last()) {
            (Some(event), _) => event.0,
            (None, key) => (start + key.map_or(0, |key| key.at.ceil() as u32)).min(step),
        };
        self.tracks.iter().map(since).fold(start, u32::max)
    }

    /// The name of a parameter whose keyframes do not bring it back by the end of the loop.
    pub(super) fn unclosed(&self, length: u32) -> Option<&'static str> {
        let differs = |track: &Track| track.eased(0.0) != track.eased(length.into());
        Some(self.sketch.specs[self.tracks.iter().position(differs)?].name)
    }
}
