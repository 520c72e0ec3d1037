//! The document: everything that decides a picture, and its edits.

mod carry;
mod drive;
mod events;
mod files;
mod keyframes;
mod looks;
mod merge;
mod output;
mod pens;
mod preset;
mod setters;
mod timed;
mod toml;
mod traits;

use std::ops::Range;

pub(crate) use keyframes::{Key, KeyEdit};
pub(crate) use looks::{LOOKS, Look, Looks};
pub(crate) use merge::Difference;
pub(crate) use output::{Nib, Output};
pub(crate) use pens::{Pen, Pens};
pub(crate) use timed::TimedPiece;
pub(crate) use traits::{Spread, Trait};

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::Arc;

use crate::error::Result;
use crate::limits;
use crate::sketch::{CodeName, Entry, Sketch, Value};
use crate::timeline::{Animation, Drives, Event, Keyframe, Sound, Timeline};
use crate::units::{Rate, parse_loop};

/// The moment of a still whose piece names none.
const STILL_STEP: u32 = 300;

/// Everything that decides a picture: a sketch, a seed, a canvas, the parameters' values and
/// their changes over time. A [`Player`](crate::Player) draws it, and [`save`](Self::save) exports
/// it. As a string it is the text of a piece file.
///
/// ```
/// # use flowfield::{Piece, prelude::*};
/// # params! { struct Params { scale: f32 = 0.004; } }
/// # struct Wind;
/// # impl Sketch for Wind {
/// #     const NAME: &str = "wind";
/// #     type Params = Params;
/// #     fn new(_: &Context, _: &Params) -> Self { Self }
/// #     fn draw(&self, _: &Context, _: &Params, _: &mut Canvas) {}
/// # }
/// # let folder = tempfile::tempdir().unwrap();
/// # std::env::set_current_dir(&folder).unwrap();
/// let mut piece = Piece::new::<Wind>(0);
/// piece.set("scale", "0.002")?;
/// piece.set_output("size", "400")?;
/// for seed in 0..3 {
///     piece.set_seed(seed);
///     piece.save(format!("wind-{seed}.png"))?;
/// }
/// assert!(Piece::open::<Wind>("wind-2.png")?.to_string().contains("seed = 2"));
/// # Ok::<(), flowfield::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Piece {
    pub(crate) sketch: Arc<Entry>,
    /// The code that draws it, unless that is part of the program.
    pub(crate) code: Option<CodeName>,
    /// The file that held most of it, if it was read from a frame of a take.
    pub(crate) take: Option<PathBuf>,
    pub(crate) seed: u32,
    pub(crate) canvas: [u32; 2],
    /// The moment of a still. It may lie between two steps.
    pub(crate) step: Option<f64>,
    /// A recording's first step, and the one after its last.
    pub(crate) steps: Option<[f64; 2]>,
    pub(crate) loop_steps: Option<u32>,
    /// One for each of the sketch's parameters.
    pub(crate) values: Vec<Value>,
    /// What the seed decides of those values.
    pub(crate) traits: Vec<Trait>,
    /// Where each drift parameter starts, by the parameter's position.
    pub(crate) origins: Vec<f32>,
    pub(crate) drives: Drives,
    pub(crate) sound: Option<Sound>,
    pub(crate) output: Output,
    /// In order of step.
    pub(crate) events: Vec<Event>,
    /// In order of time.
    pub(crate) keyframes: Vec<Keyframe>,
    pub(crate) looks: Looks,
}

impl Piece {
    /// A sketch with its default canvas and parameters.
    pub fn new<S: Sketch>(seed: u32) -> Self {
        Self::of(&Entry::of::<S>(), seed)
    }

    /// A new seed that is short enough to read out.
    #[cfg(not(target_family = "wasm"))]
    pub(crate) fn random_seed() -> u32 {
        rand::random_range(0..1_000_000)
    }

    pub(crate) fn of(sketch: &Arc<Entry>, seed: u32) -> Self {
        Self {
            sketch: sketch.clone(),
            code: sketch.origin.code(),
            take: None,
            seed,
            canvas: sketch.canvas,
            step: None,
            steps: None,
            loop_steps: None,
            values: sketch.specs.iter().map(|spec| spec.default.clone()).collect(),
            traits: Vec::new(),
            origins: vec![0.0; sketch.specs.len()],
            drives: Drives::new(),
            sound: None,
            output: Output::default(),
            events: Vec::new(),
            keyframes: Vec::new(),
            looks: Looks::default(),
        }
    }

    /// Gives a parameter one value for all time, which drops its events, keyframes and trait, but not its drive.
    pub(crate) fn assign(&mut self, index: usize, value: Value) {
        self.lock(index);
        self.values[index] = value;
        self.drop_changes(index, 0..self.events.len());
        self.drop_keyframes(&[index].into());
    }

    pub(super) fn drop_keyframes(&mut self, indices: &BTreeSet<usize>) {
        self.keyframes.retain_mut(|keyframe| {
            keyframe.set.retain(|change| !indices.contains(&change.0));
            !keyframe.set.is_empty()
        });
    }

    /// Starts with the values that these events leave, in place of those parameters' keyframes, and
    /// of their traits unless the seed drew them. `seed` is the one before the events.
    fn start_after<'a>(&mut self, mut seed: u32, events: impl IntoIterator<Item = &'a Event>) {
        // Each with the seed that ruled when it was last set, unless it was pinned.
        let mut changed = BTreeMap::new();
        for event in events {
            seed = event.seed.unwrap_or(seed);
            for (index, value) in &event.set {
                self.values[*index] = value.clone();
                changed.insert(*index, (!event.pinned.contains(index)).then_some(seed));
            }
        }
        for (&index, &seed) in &changed {
            if !seed.is_some_and(|seed| self.draws(seed, index, &self.values[index])) {
                self.lock(index);
            }
        }
        if !changed.is_empty() {
            self.drop_keyframes(&changed.into_keys().collect());
        }
    }

    /// The events up to and including a step.
    pub(super) fn events_until(&self, step: u32) -> &[Event] {
        &self.events[..self.events.partition_point(|event| event.step <= step)]
    }

    /// What its events and keyframes set.
    pub(super) fn changes(&self) -> impl Iterator<Item = &(usize, Value)> {
        let events = self.events.iter().flat_map(|event| &event.set);
        events.chain(self.keyframes.iter().flat_map(|keyframe| &keyframe.set))
    }

    /// Whether it is too long for each of its frames to repeat, so that they name a take instead.
    pub(crate) fn needs_take(&self) -> bool {
        !self.events.is_empty() || self.sound.is_some()
    }

    /// Without a moment or a range.
    pub(crate) fn timeless(&self) -> Self {
        Self { step: None, steps: None, ..self.clone() }
    }

    /// Whether two pieces give the same frames, wherever their files and code are kept.
    pub(crate) fn draws_as(&self, other: &Self) -> bool {
        let [a, b] = [self, other].map(|piece| {
            let mut piece = piece.clone();
            for (_, value) in piece.values_mut() {
                if let Value::File(Some(file)) = value
                    && file.checksum.is_some()
                {
                    Arc::make_mut(file).path.clear();
                }
            }
            for event in &mut piece.events {
                event.pinned.clear();
                event.set.sort_by_key(|change| change.0);
            }
            let code = piece.code.map(|code| code.checksum);
            let stage = (piece.sketch.name, code, piece.seed, piece.canvas, piece.loop_steps);
            let sound = piece.sound.map(|sound| (sound.start, sound.steps));
            let motion = (piece.events, piece.keyframes, piece.drives, sound);
            (stage, piece.values, piece.origins, piece.output, motion)
        });
        a == b
    }

    /// The first values and those of every event, each with its parameter's position.
    pub(crate) fn values_mut(&mut self) -> impl Iterator<Item = (usize, &mut Value)> {
        let changes = self.events.iter_mut().flat_map(|event| &mut event.set);
        self.values.iter_mut().enumerate().chain(changes.map(|(index, value)| (*index, value)))
    }

    /// The same, and those of its traits and its looks.
    pub(crate) fn all_values_mut(&mut self) -> impl Iterator<Item = &mut Value> {
        let options =
            self.traits.iter_mut().flat_map(Trait::variants_mut).map(|option| &mut option.set);
        let looks = self.looks.iter_mut().flatten().map(|look| &mut Arc::make_mut(look).values);
        let changes = self.events.iter_mut().map(|event| &mut event.set);
        let changes = changes.chain(options).chain(looks).flatten();
        self.values.iter_mut().chain(changes.map(|change| &mut change.1))
    }

    pub(crate) fn rate(&self) -> Rate {
        self.output.fps.unwrap_or(Rate::FULL)
    }

    /// The steps of its range, else of one loop, else of its sound, else of ten seconds.
    pub(crate) fn range(&self) -> [f64; 2] {
        let heard = self.sound.as_ref().map(Sound::length).filter(|&length| length > 0);
        self.steps.unwrap_or([0.0, self.loop_steps.or(heard).map_or(600.0, f64::from)])
    }

    /// The same in whole steps, as the window has them.
    pub(crate) fn whole_range(&self) -> [u32; 2] {
        self.range().map(|end| end.ceil() as u32)
    }

    /// The frames of its range.
    pub(crate) fn frames(&self) -> Range<u32> {
        let [first, end] = self.range();
        let first = self.rate().frame_from(first);
        first..self.rate().frame_from(end).max(first + 1)
    }

    /// Makes these frames its range.
    pub(crate) fn set_frames(&mut self, frames: Range<u32>) {
        self.steps = Some([frames.start, frames.end].map(|frame| self.rate().step_of(frame)));
    }

    /// Its values at any step.
    pub(crate) fn timeline(&self) -> Timeline {
        let Self { sketch, values, origins, drives, keyframes, events, sound, .. } = self;
        let (&Self { seed, canvas, loop_steps, .. }, sound) = (self, sound.as_ref());
        Timeline::new(Animation {
            sketch,
            seed,
            canvas,
            loop_steps,
            values,
            origins,
            drives,
            keyframes,
            events,
            sound,
        })
    }

    /// The step that a still of this piece shows.
    pub(crate) fn moment(&self) -> f64 {
        self.step.unwrap_or(match (self.loop_steps, self.steps) {
            (Some(_), _) => 0.0,
            (None, Some([first, end])) => f64::from(STILL_STEP).min(end - 1.0).max(first),
            (None, None) => STILL_STEP.into(),
        })
    }

    /// Whether a piece that begins with this restart has the same keyframes, and the same series.
    fn can_begin_at(&self, restart: &Event) -> bool {
        let eases_a_trait = |change: &(usize, Value)| {
            restart.eases(&self.sketch, change.0) && self.trait_of(change.0).is_some()
        };
        (restart.rewind || self.keyframes.is_empty()) && !restart.set.iter().any(eases_a_trait)
    }

    /// The shortest piece that draws this one's picture at `step`: it begins at the last restart
    /// that no glide reaches across, and holds nothing later. It is for an export of that moment.
    pub(crate) fn still(&self, step: f64) -> Self {
        let timeline = self.timeline();
        let scene =
            timeline.scenes.cut_for(step as u32, |event| self.can_begin_at(&self.events[event]));
        let (start, own) = (scene.start, scene.event.map_or(0, |own| own + 1));
        // The restart's own glide goes on from the values that came before it.
        let gliding = self.events[..own].last().filter(|restart| restart.glide > 0);
        let (restart, glide) = gliding.map(|restart| restart.split(&self.sketch)).unzip();
        let earlier = &self.events[..own - usize::from(restart.is_some())];
        let glide = glide.filter(|eased| {
            *eased != Event { step: start, glide: eased.glide, ..Event::default() }
        });
        let until = &self.events_until(step.ceil() as u32)[own..];
        let is_at_once = |event: &&Event| event.step == start && event.glide == 0;
        let sudden = until.iter().take_while(|event| glide.is_none() && is_at_once(event)).count();
        let before = || earlier.iter().chain(&restart).chain(&until[..sudden]);
        let shifted = |event: &Event| Event { step: event.step - start, ..event.clone() };
        let mut still = Self {
            seed: before().rev().find_map(|event| event.seed).unwrap_or(self.seed),
            step: Some(step - f64::from(start)),
            steps: None,
            events: glide.iter().chain(&until[sudden..]).map(shifted).collect(),
            ..self.clone()
        };
        still.start_after(self.seed, before());
        let lasting = Event {
            pointer: before().rev().find_map(|event| event.pointer).filter(Option::is_some),
            heard: before().rev().find_map(|event| event.heard),
            black: before().rev().find_map(|event| event.black).filter(|&is_black| is_black),
            ..Event::default()
        };
        if lasting != Event::default() {
            still.events.insert(0, lasting);
        }
        still
            .sound
            .iter_mut()
            .for_each(|sound| sound.start = limits::STEPS.min(sound.start + start));
        still
    }

    pub(crate) fn has_events_after(&self, step: u32) -> bool {
        self.events.last().is_some_and(|last| last.step > step)
    }

    /// All of it, with this moment.
    pub(crate) fn paused_at(&self, step: u32) -> Self {
        Self { step: Some(step.into()), ..self.clone() }
    }

    /// A piece without events that has this one's seed and values at `step`.
    pub(crate) fn as_left_at(&self, step: u32) -> Self {
        let (mut piece, events) =
            (Self { events: Vec::new(), ..self.timeless() }, self.events_until(step));
        piece.seed = events.iter().rev().find_map(|event| event.seed).unwrap_or(self.seed);
        piece.start_after(self.seed, events);
        piece
    }

    /// The same, starting from the field at `step` too.
    pub(crate) fn continued_from(&self, step: u32) -> Self {
        let mut piece = self.as_left_at(step);
        for (index, value) in self.timeline().values(step.into()).into_iter().enumerate() {
            if let Value::Drift(drift) = value {
                piece.origins[index] = drift.z();
            }
        }
        piece
    }

    /// A loop of this many seconds that starts from the field and values of this piece's moment.
    pub(crate) fn looped(&self, seconds: &str) -> Result<Self> {
        let loop_steps = Some(parse_loop(seconds)?);
        let start = match self.loop_steps {
            Some(_) => self.timeless(),
            None => self.continued_from(self.moment() as u32),
        };
        Ok(Self { loop_steps, ..start })
    }
}
