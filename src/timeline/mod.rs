//! A piece's values in time. Its events, keyframes and drives are arranged to give the state at any step
//! without replaying. Drift is worked out from the piece alone, so a sketch can start at any step.

mod drive;
mod event;
mod keyframe;
mod scenes;
mod seam;
mod sound;
mod track;
mod values;

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use crate::math::Point;
use crate::sketch::{Entry, Layer, Value, steps_in};
use crate::sound::Heard;
use drive::Drive;
pub(crate) use drive::Drives;
pub(crate) use event::{Changes, Event, value_in};
pub(crate) use keyframe::{Ease, Keyframe, seconds};
use scenes::Scenes;
pub(crate) use scenes::{Share, light_left};
pub(crate) use seam::Jump;
pub(crate) use sound::Sound;
pub(crate) use track::between;
use track::{Change, Track, TrackKey, latest, rate};

/// Steps are signed here, because a loop warms up before step 0.
pub(crate) struct Timeline {
    sketch: Arc<Entry>,
    pub layers: Vec<Layer>,
    canvas: [u32; 2],
    loop_steps: Option<u32>,
    tracks: Vec<Track>,
    drives: BTreeMap<usize, Drive>,
    /// The step at which the sketch starts or starts again, and its seed from then on.
    runs: Vec<(u32, u32)>,
    /// The pre-roll of each of those runs.
    prerolls: Vec<(u32, u32)>,
    /// The steps at which the keyframes start again.
    rewinds: Vec<(u32, ())>,
    pub scenes: Scenes,
    /// How far the picture has gone to black, from 0 to 1.
    black: Vec<(u32, Change)>,
    /// How many events there are.
    events: usize,
    /// The step by which every glide has ended.
    glides_until: u32,
    pointer: Vec<(u32, Option<Point>)>,
    clears: Vec<u32>,
    sound: Sound,
    /// What a microphone heard. From its first step on, it stands for the sound.
    heard: Vec<(u32, Heard)>,
    /// See [`Self::set_fraction`].
    fraction: f32,
}

/// A step, and a share of a step after it, or before it if that is negative.
#[derive(Clone, Copy)]
struct Time {
    step: i64,
    fraction: f32,
}

impl Time {
    const START: Self = Self { step: 0, fraction: 0.0 };
}

impl From<i64> for Time {
    fn from(step: i64) -> Self {
        Self { step, fraction: 0.0 }
    }
}

impl From<u32> for Time {
    fn from(step: u32) -> Self {
        i64::from(step).into()
    }
}

/// The parts of a piece that a timeline is built from.
pub(crate) struct Animation<'a> {
    pub sketch: &'a Arc<Entry>,
    pub seed: u32,
    pub canvas: [u32; 2],
    pub loop_steps: Option<u32>,
    pub values: &'a [Value],
    pub origins: &'a [f32],
    pub drives: &'a Drives,
    pub keyframes: &'a [Keyframe],
    pub events: &'a [Event],
    pub sound: Option<&'a Sound>,
}

impl Timeline {
    pub fn new(piece: Animation) -> Self {
        let track = |(value, &origin): (&Value, _)| Track {
            keys: vec![TrackKey { at: 0.0, value: value.clone(), ease: Ease::Hold, sum: 0.0 }],
            events: Vec::new(),
            origin,
        };
        let drives = piece.drives.iter().map(|(&index, drive)| (index, Drive::new(drive)));
        let mut timeline = Self {
            sketch: piece.sketch.clone(),
            layers: piece.sketch.stack(),
            canvas: piece.canvas,
            loop_steps: piece.loop_steps,
            tracks: piece.values.iter().zip(piece.origins).map(track).collect(),
            drives: drives.collect(),
            runs: vec![(0, piece.seed)],
            prerolls: Vec::new(),
            rewinds: Vec::new(),
            scenes: Scenes::new(),
            black: Vec::new(),
            events: 0,
            glides_until: 0,
            pointer: Vec::new(),
            clears: Vec::new(),
            sound: piece.sound.cloned().unwrap_or_default(),
            heard: Vec::new(),
            fraction: 0.0,
        };
        for keyframe in piece.keyframes {
            let step = steps_in(keyframe.seconds);
            for (index, value) in &keyframe.set {
                timeline.tracks[*index].push_key(step, value.clone(), keyframe.ease);
            }
        }
        piece.events.iter().for_each(|event| timeline.push(event));
        timeline
    }

    /// Adds an event that is not before any other.
    pub fn push(&mut self, event: &Event) {
        let (&Event { step, glide, .. }, restarts) = (event, event.restarts(&self.sketch));
        self.drives.values_mut().for_each(|drive| drive.forget_from(step));
        if restarts {
            self.runs.push((step, event.seed.unwrap_or(self.run_at(step).1)));
            self.prerolls.push((step, event.preroll));
            self.rewinds.extend(event.rewind.then_some((step, ())));
        }
        if event.opens_scene(&self.sketch) {
            let is_fresh = restarts && self.glides_until <= step;
            self.scenes.open(step, self.events, glide, is_fresh);
        }
        let (start, key_start) = (self.run_at(step).0, self.key_start(step));
        for (index, value) in &event.set {
            let from = (event.eases(&self.sketch, *index))
                .then(|| (self.setting(*index, step.into()), glide));
            let track = &mut self.tracks[*index];
            let sum = track.sum(key_start, start, step);
            track.events.push((step, Change { value: value.clone(), sum, from }));
        }
        if let Some(is_black) = event.black {
            let from = Some((Value::Number(self.blackness(step)), glide)).filter(|_| glide > 0);
            let value = Value::Number(is_black.into());
            self.black.push((step, Change { value, sum: 0.0, from }));
        }
        self.glides_until = self.glides_until.max(step + glide);
        self.events += 1;
        self.pointer.extend(event.pointer.map(|place| (event.step, place)));
        self.clears.extend(event.clear.then_some(event.step));
        self.heard.extend(event.heard.map(|heard| (event.step, heard)));
    }

    /// Has [`Self::values`] answer for this share of a step later or earlier than it is asked. That moves keyframes,
    /// glides, drifts and the time in formulas. Whatever happens at a step, such as an event, stays with that step.
    pub fn set_fraction(&mut self, fraction: f32) {
        self.fraction = fraction;
    }

    pub fn fraction(&self) -> f32 {
        self.fraction
    }

    /// The step at which the sketch last started, and its seed.
    pub fn run_at(&self, step: u32) -> (u32, u32) {
        *latest(&self.runs, step.into()).unwrap_or(&self.runs[0])
    }

    /// The step at which the canvas was last empty, and the sketch new.
    pub fn scene_start(&self, step: u32) -> u32 {
        self.scenes[self.scenes.at(step)].start
    }

    /// The steps that the run which holds a step made unseen, before its start.
    pub fn preroll(&self, step: u32) -> u32 {
        self.prerolls[..self.prerolls.partition_point(|run| run.0 <= step)]
            .last()
            .map_or(0, |run| run.1)
    }

    /// The step as the sketch counts it: from its last start, or from the start of the loop.
    pub fn clock(&self, step: i64) -> u32 {
        match self.loop_steps {
            Some(length) => step.rem_euclid(length.into()) as u32,
            None => step as u32 - self.run_at(step as u32).0,
        }
    }

    /// The step from which keyframes count: the first, unless an event has rewound them.
    fn key_start(&self, step: u32) -> u32 {
        latest(&self.rewinds, step.into()).map_or(0, |rewind| rewind.0)
    }

    /// The step as keyframes count it.
    pub fn key_clock(&self, step: i64) -> u32 {
        let position = self.position(step);
        position - self.key_start(position)
    }

    pub fn pointer(&self, step: i64) -> Option<Point> {
        latest(&self.pointer, step)?.1
    }

    /// Where a step lies in the whole piece: restarts do not set it back, but a loop does.
    pub fn position(&self, step: i64) -> u32 {
        self.loop_steps.map_or(step as u32, |_| self.clock(step))
    }

    pub fn heard(&self, step: i64) -> Heard {
        latest(&self.heard, step).map_or_else(|| self.sound.at(self.position(step)), |live| live.1)
    }

    /// How far the picture has gone to black at a step, from 0 to 1.
    pub fn blackness(&self, step: u32) -> f32 {
        latest(&self.black, step.into())
            .map_or(0.0, |(at, fade)| rate(&fade.value(*at, step.into())) as f32)
    }

    /// Whether it is black then, or on its way there.
    pub fn is_black(&self, step: u32) -> bool {
        latest(&self.black, step.into()).is_some_and(|(_, fade)| rate(&fade.value) > 0.0)
    }

    pub fn clears(&self, step: i64) -> bool {
        u32::try_from(step).is_ok_and(|step| self.clears.binary_search(&step).is_ok())
    }

    fn setting(&self, index: usize, step: i64) -> Value {
        self.setting_at(index, step.into())
    }

    fn setting_at(&self, index: usize, Time { step, fraction }: Time) -> Value {
        let track = &self.tracks[index];
        let exact = |step: u32| (f64::from(step) + f64::from(fraction)).max(0.0);
        match latest(&track.events, step) {
            Some((at, change)) => change.value(*at, exact(step as u32)),
            None => track.eased(exact(self.key_clock(step))),
        }
    }

    /// The settings, with each one that is gliding at the value where its glide ends.
    pub fn targets(&self, step: i64) -> Vec<Value> {
        let aim = |(index, track): (usize, &Track)| match latest(&track.events, step) {
            Some((_, change)) => change.value.clone(),
            None => self.setting(index, step),
        };
        self.tracks.iter().enumerate().map(aim).collect()
    }

    /// The values as the user has set them, with each drift as a rate, and before any drive.
    pub fn settings(&self, step: i64) -> Vec<Value> {
        (0..self.tracks.len()).map(|index| self.setting(index, step)).collect()
    }

    /// Whether a parameter has a drive, or keyframes that still rule at a step.
    pub fn is_set_moving(&self, index: usize, step: i64) -> bool {
        let track = &self.tracks[index];
        self.drives.contains_key(&index)
            || track.keys.len() > 1 && latest(&track.events, step).is_none()
    }

    /// The first step from which none of these settings changes up to `step`.
    pub(super) fn steady_since(&self, parameters: Range<usize>, step: u32) -> u32 {
        if self.drives.range(parameters.clone()).next().is_some() {
            return step;
        }
        let start = self.key_start(step);
        let since = |track: &Track| match (latest(&track.events, step.into()), track.keys.last()) {
            (Some((at, change)), _) => (at + change.length()).min(step),
            (None, key) => (start + key.map_or(0, |key| key.at.ceil() as u32)).min(step),
        };
        self.tracks[parameters].iter().map(since).fold(self.scene_start(step), u32::max)
    }
}
