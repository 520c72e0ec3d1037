//! The document: everything that decides a picture, and its edits.

mod carry;
mod edit;
mod excerpt;
mod export_choices;
mod files;
mod guides;
mod inks;
mod item_edits;
mod items;
mod keyframes;
mod layers;
mod looks;
mod merge;
mod missing;
mod output;
mod pens;
mod preset;
mod restack;
mod setters;
mod timed;
mod toml;
mod traits;

use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

pub(crate) use carry::carry;
pub(crate) use edit::Edit;
pub(crate) use export_choices::{ExportChoices, ExportKind};
pub(crate) use inks::{Inks, MAX_INKS};
pub(crate) use keyframes::{Key, KeyEdit};
pub(crate) use layers::LayerEdit;
pub(crate) use looks::{LOOKS, Look, Looks};
pub(crate) use merge::Difference;
pub(crate) use output::{Nib, Output, ProfileFile};
pub(crate) use pens::{Pen, Pens};
pub(crate) use timed::TimedPiece;
pub(crate) use traits::{Spread, Trait, Variant};
#[cfg_attr(not(any(feature = "window", feature = "light")), allow(unused_imports))]
pub(crate) use {
    guides::GuideEdit,
    inks::SpotInk,
    item_edits::{Clipping, ItemEdit},
    items::{EventItems, FOR_EVER, Item, Lane, Subject},
    missing::MissingFile,
};

use crate::formula::{Input, Program};
use crate::limits;
use crate::sketch::{Catalog, CodeName, Entry, Layer, Sketch, Spec, Value, is_same, steps_in};
use crate::sort;
use crate::timeline::{Animation, Changes, Drives, Event, Keyframe, Sound, Timeline, value_in};
use crate::units::Rate;

/// The moment of a still whose piece names none.
const STILL_STEP: u32 = 300;

/// Everything that decides a picture: a sketch or layers of them, a seed, a canvas, the parameters' values and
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
/// #     fn memory(_: &Params) -> Memory { Memory::UNKNOWN }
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
    /// Events, keyframes, traits and looks name its parameters by their positions.
    pub(crate) sketch: Arc<Entry>,
    /// What each parameter starts with.
    pub(crate) values: Vec<Value>,
    /// Where each drift parameter starts, by the parameter's position.
    pub(crate) origins: Vec<f32>,
    pub(crate) drives: Drives,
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
    /// The steps that a simulation has run when a loop starts.
    pub(crate) warm_up: u32,
    /// Whether the picture repeats in both directions.
    pub(crate) tile: bool,
    /// The values that the seed decides.
    pub(crate) traits: Vec<Trait>,
    pub(crate) sound: Option<Sound>,
    pub(crate) output: Output,
    /// What the window's export panel was last set to.
    pub(crate) exports: ExportChoices,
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
            values: sketch.specs.iter().map(|spec| spec.default.clone()).collect(),
            origins: vec![0.0; sketch.specs.len()],
            drives: Drives::new(),
            code: sketch.origin.code(),
            take: None,
            seed,
            canvas: sketch.canvas,
            step: None,
            steps: None,
            loop_steps: None,
            warm_up: STILL_STEP,
            tile: false,
            traits: Vec::new(),
            sound: None,
            output: Output::default(),
            exports: ExportChoices::default(),
            events: Vec::new(),
            keyframes: Vec::new(),
            looks: Looks::default(),
        }
    }

    pub(crate) fn sketch(&self) -> &Arc<Entry> {
        &self.sketch
    }

    /// Its sketches, which are all that is needed to read its text.
    pub(crate) fn catalog(&self) -> Catalog {
        Catalog::of(self.sketch.stack().into_iter().map(|layer| layer.sketch))
    }

    /// The declaration of the parameter at a position.
    pub(crate) fn spec(&self, index: usize) -> &Spec {
        &self.sketch().specs[index]
    }

    /// The value that the parameter at a position starts with.
    pub(crate) fn value(&self, index: usize) -> &Value {
        &self.values[index]
    }

    /// The position of every parameter.
    pub(crate) fn parameters(&self) -> Range<usize> {
        0..self.values.len()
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
            piece.output.profile.iter_mut().for_each(|profile| profile.path.clear());
            for event in &mut piece.events {
                event.pinned.clear();
                sort::by_key(&mut event.set, |change| change.0);
            }
            let Self { sketch, values, origins, drives, .. } = piece;
            let code = piece.code.map(|code| code.checksum);
            let names: Vec<_> =
                sketch.stack().iter().map(|own| (own.name, own.sketch.name)).collect();
            let stage = (
                names,
                sketch.guide_names(),
                code,
                piece.seed,
                piece.canvas,
                (piece.loop_steps, piece.warm_up),
                piece.tile,
            );
            let sound = piece.sound.map(|sound| (sound.start, sound.steps));
            (stage, values, origins, piece.output, (piece.events, piece.keyframes, drives, sound))
        });
        a == b
    }

    /// Whether saving both would give the same file, apart from the moment and the code.
    #[cfg(not(target_family = "wasm"))]
    pub(crate) fn says_the_same(&self, other: &Self) -> bool {
        // Every field is named, so that a new one cannot be forgotten.
        fn said(piece: &Piece) -> impl PartialEq {
            let Piece {
                values,
                origins,
                drives,
                seed,
                canvas,
                steps,
                loop_steps,
                warm_up,
                tile,
                traits,
                sound,
                output,
                exports,
                events,
                keyframes,
                looks,
                sketch: _,
                code: _,
                take: _,
                step: _,
            } = piece;
            (
                (seed, canvas, steps, loop_steps, warm_up, tile, output, exports),
                (values, origins, drives, traits, sound),
                (events, keyframes, looks),
            )
        }
        self.sketch.is_like(&other.sketch) && said(self) == said(other)
    }

    /// The first values and those of every event, each with its parameter's position.
    pub(crate) fn values_mut(&mut self) -> impl Iterator<Item = (usize, &mut Value)> {
        let changes = self.events.iter_mut().flat_map(|event| &mut event.set);
        let first = self.values.iter_mut().enumerate();
        first.chain(changes.map(|(index, value)| (*index, value)))
    }

    /// Every value in it: the first ones, and those of its events, traits and looks.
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

    /// For how many steps the shutter is open in each frame. It is 0 with no shutter.
    pub(crate) fn exposure(&self) -> f64 {
        self.rate().step_of(1) * self.output.shutter.unwrap_or(0.0) / 360.0
    }

    /// The steps of its range, else of one loop, else of its sound, else of its footage or of ten
    /// seconds, or until the last layer has come and gone.
    pub(crate) fn range(&self) -> [f64; 2] {
        let heard = self.sound.as_ref().map(Sound::length).filter(|&length| length > 0);
        let usual =
            || self.footage_length().unwrap_or(600.0).max(self.last_layer_time().unwrap_or(0.0));
        self.steps.unwrap_or_else(|| [0.0, self.loop_steps.or(heard).map_or_else(usual, f64::from)])
    }

    /// If any layer has times: the step at which the last one goes, or a second after it has come to stay.
    fn last_layer_time(&self) -> Option<f64> {
        self.sketch.layers.first()?;
        let values = self.values.iter().chain(self.changes().map(|change| &change.1));
        let last = |value: &Value| match value {
            Value::Times(times) => {
                Some(times.seconds().last()? + (times.seconds().len() % 2) as f64)
            }
            _ => None,
        };
        let last = values.filter_map(last).reduce(f64::max)?;
        Some(steps_in(last).ceil().min(limits::STEPS.into()))
    }

    /// Whether keyframes or the times of its layers go by its clock, or footage does through a cut.
    pub(crate) fn is_scheduled(&self) -> bool {
        let has_cut = || self.events.iter().any(|event| event.restarts(&self.sketch));
        !self.keyframes.is_empty()
            || self.last_layer_time().is_some()
            || self.footage_length().is_some() && has_cut()
    }

    /// Its range in whole steps, as the window has them.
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

    /// A parameter's keys, in order of time.
    pub(crate) fn keys(&self, index: usize) -> Vec<Key> {
        let own = |Keyframe { seconds, set, ease }: &Keyframe| {
            Some(Key { seconds: *seconds, value: value_in(set, index)?.clone(), ease: *ease })
        };
        self.keyframes.iter().filter_map(own).collect()
    }

    /// Whether a parameter's keyframes still rule at a step.
    pub(crate) fn is_eased(&self, index: usize, step: u32) -> bool {
        !self.keys(index).is_empty()
            && !self.events_until(step).iter().any(|event| event.sets(index))
    }

    /// The trait that sets a parameter.
    pub(crate) fn trait_of(&self, index: usize) -> Option<&Trait> {
        self.traits.iter().find(|known| known.parameters().contains(&index))
    }

    /// What a trait draws while the piece has a seed. In a layer with a seed of its own, it goes by that.
    pub(crate) fn draw(&self, known: &Trait, seed: u32) -> Variant {
        let parameters = known.parameters();
        let holds_all = |layer: &&Layer| parameters.iter().all(|index| layer.all().contains(index));
        let own = self.sketch.layers.iter().find(holds_all).and_then(|layer| layer.setting("seed"));
        let own = own.filter(|&index| self.trait_of(index).is_none());
        known.draw(&self.sketch, own.and_then(|index| self.value(index).seed()).unwrap_or(seed))
    }

    /// What a seed draws for every parameter that varies.
    pub(crate) fn drawn(&self, seed: u32) -> Changes {
        self.traits.iter().flat_map(|known| self.draw(known, seed).set).collect()
    }

    /// Whether a seed gives a parameter this value.
    pub(crate) fn draws(&self, seed: u32, index: usize, value: &Value) -> bool {
        let drawn = self.trait_of(index).map(|known| self.draw(known, seed).set);
        drawn.into_iter().flatten().any(|change| change.0 == index && is_same(&change.1, value))
    }

    /// Whether an event has a value only because its seed draws it.
    pub(super) fn is_drawn_by(&self, event: &Event, (index, value): &(usize, Value)) -> bool {
        !event.pinned.contains(index)
            && event.seed.is_some_and(|seed| self.draws(seed, *index, value))
    }

    /// What a look has for a parameter that its text leaves out.
    pub(super) fn implied(&self, index: usize) -> Option<&Value> {
        let moves = self.trait_of(index).is_some() || !self.keys(index).is_empty();
        (!moves).then(|| self.value(index))
    }

    /// The look that has these values, and the piece's own for the rest.
    pub(super) fn complete(&self, seed: Option<u32>, given: Changes) -> Arc<Look> {
        let given = Look { seed, values: given };
        let value = |index| Some((index, given.value(index).or(self.implied(index))?.clone()));
        Look { seed, values: self.parameters().filter_map(value).collect() }.into()
    }

    /// A parameter whose drive or formula reads one of these inputs.
    pub(crate) fn reader_of(&self, inputs: &[Input]) -> Option<&'static str> {
        let reads_one = |program: &Program| inputs.iter().any(|&input| program.reads(input));
        let (index, _) = self.formulas().find(|(_, program)| reads_one(program))?;
        Some(self.spec(index).name)
    }

    /// Its values at any step.
    pub(crate) fn timeline(&self) -> Timeline {
        let Self { sketch, values, origins, drives, .. } = self;
        Timeline::new(Animation {
            sketch,
            seed: self.seed,
            canvas: self.canvas,
            loop_steps: self.loop_steps,
            values,
            origins,
            drives,
            keyframes: &self.keyframes,
            events: &self.events,
            sound: self.sound.as_ref(),
        })
    }

    /// The step at which the window or a page opens it.
    pub(crate) fn opening_step(&self) -> u32 {
        self.step.unwrap_or(self.range()[0]) as u32
    }

    /// The step that a still of this piece shows.
    pub(crate) fn moment(&self) -> f64 {
        self.step.unwrap_or(match (self.loop_steps, self.steps) {
            (Some(_), _) => 0.0,
            (None, Some([first, end])) => f64::from(STILL_STEP).min(end - 1.0).max(first),
            (None, None) => STILL_STEP.into(),
        })
    }

    pub(crate) fn has_events_after(&self, step: u32) -> bool {
        self.events.last().is_some_and(|last| last.step > step)
    }
}
