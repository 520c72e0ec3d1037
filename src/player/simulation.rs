//! A simulation's state at any step: run on from where it is, or from the nearest checkpoint.
//!
//! It knows nothing of pixels. The layer's player asks for the state at each step that it has to draw.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use super::checkpoints::{self, Label, Observed};
use super::fingerprint::{Fingerprint, exact_text};
use super::inputs::InputReader;
use super::looping::Laps;
use super::{guides, tiling};
use crate::error::{Error, Result};
use crate::flow::guides::Probe;
use crate::piece::TimedPiece;
use crate::sketch::{Copier, Functions, Layer, Running};

/// The steps from one checkpoint to the next, until there is no room for them all.
const INTERVAL: u32 = 30;

pub(super) struct Simulation {
    functions: Functions,
    copier: Copier,
    /// The bytes that all checkpoints may take.
    limit: usize,
    /// Whether it leaves checkpoints on its way. An export never comes back for them.
    saves_often: bool,
    /// In a loop, which time round it plays.
    pub lap: u32,
    state: Option<State>,
    /// What it last looked among the checkpoints for.
    sought: Option<(Start, u32)>,
}

struct State {
    sketch: Box<dyn Running>,
    start: Start,
    fingerprint: Fingerprint,
    /// See [`Label::run`].
    run: u64,
    kind: u64,
    observed: Observed,
}

/// Where a simulation's steps lie on the timeline.
#[derive(Clone, Copy, PartialEq)]
struct Start {
    step: i64,
    /// So many steps are run before that one, with its values.
    preroll: u32,
    /// What the sketch's clock says at first.
    clock: u32,
}

impl Start {
    /// The timeline's step for the update that comes after this many.
    fn step_after(self, steps: u32) -> i64 {
        self.step + i64::from(steps.saturating_sub(self.preroll))
    }
}

impl Simulation {
    pub fn new(layer: &Layer, copier: Copier, saves_often: bool) -> Result<Self> {
        let (functions, limit) = (layer.sketch.functions()?, checkpoints::limit()?);
        if copier.of != functions.type_id {
            return Err(Error::failure(format!(
                "the sketch {:?} asks for the checkpoints of another type; write `Memory::checkpoints::<Self>()`",
                layer.sketch.name
            )));
        }
        Ok(Self { functions, copier, limit, saves_often, lap: 0, state: None, sought: None })
    }

    /// The first step of the piece at which it has a state, if the piece is a loop.
    pub fn first_step(&self, timed: &TimedPiece) -> Option<i64> {
        Laps::of(&timed.piece).map(|laps| laps.start(self.lap))
    }

    /// Where the run that shows at a step starts, and how many steps it has run by then.
    fn place(&self, timed: &TimedPiece, step: i64) -> (Start, u32) {
        if let Some(laps) = Laps::of(&timed.piece) {
            let start = Start { step: laps.start(0), preroll: 0, clock: 0 };
            return (start, (step - laps.start(self.lap) + 1) as u32);
        }
        let first = timed.timeline.scene_start(step as u32);
        let (clock, preroll) = (timed.timeline.clock(first.into()), timed.timeline.preroll(first));
        let start = match clock {
            0 => Start { step: first.into(), preroll, clock },
            _ => Start { step: first.into(), preroll: 0, clock: clock + preroll },
        };
        (start, step as u32 - first + start.preroll + 1)
    }

    /// The sketch, as the last call of [`approach`](Self::approach) left it.
    pub fn sketch(&self) -> Option<(&dyn Running, &Observed)> {
        self.state.as_ref().map(|state| (&*state.sketch, &state.observed))
    }

    /// A number that is the same for any two layers whose states at a step are sure to be the same.
    pub fn key_at(&self, timed: &TimedPiece, layer: &Layer, step: i64) -> Result<u64> {
        let (start, steps) = self.place(timed, step);
        let mut fingerprint = Fingerprint::new(timed, layer, start.clock)?;
        extend(&mut fingerprint, timed, layer, start, steps).map(|()| fingerprint.key())
    }

    /// Runs at most one update toward the state at a step, and says how many are left.
    pub fn approach(
        &mut self,
        timed: &TimedPiece,
        layer: &Layer,
        inputs: &mut InputReader,
        step: i64,
        probe: Option<&Arc<Probe>>,
    ) -> Result<u32> {
        let (start, goal) = self.place(timed, step);
        if self.state.as_ref().is_some_and(|own| own.start != start || own.steps() > goal) {
            self.stop();
        }
        let is_far = self.state.as_ref().is_none_or(|state| state.steps() + 1 < goal);
        if self.sought.replace((start, goal)) != Some((start, goal)) && is_far {
            self.restore(timed, layer, start, goal)?;
        }
        let steps = self.state.as_ref().map_or(0, State::steps);
        if steps == goal {
            return Ok(0);
        }
        self.update(timed, layer, inputs, start, probe.filter(|_| steps + 1 == goal))?;
        let begins_lap = Laps::of(&timed.piece).is_some_and(|laps| laps.unseen() == steps);
        if begins_lap || self.saves_often && (steps + 1).is_multiple_of(INTERVAL) {
            self.save();
        }
        Ok(goal - steps - 1)
    }

    fn update(
        &mut self,
        timed: &TimedPiece,
        layer: &Layer,
        inputs: &mut InputReader,
        start: Start,
        probe: Option<&Arc<Probe>>,
    ) -> Result<()> {
        // A state that fails in the middle of a step is not put back, and so is never saved.
        let old = self.state.take();
        let steps = old.as_ref().map_or(0, State::steps);
        let step = start.step_after(steps);
        let mut values = timed.timeline.values(layer.params.clone(), step);
        let repeats = tiling::must_repeat(timed, layer, &values, step)?;
        values.truncate(layer.update_params().len());
        let mut inputs = inputs.read(timed, layer, step, values, repeats, false)?;
        inputs.animated.retain(|name| *name == guides::NAME || layer.is_update_param(name));
        let cx = inputs.context(timed.piece.canvas, start.clock + steps, None, probe);
        let mut state = match old {
            Some(state) => state,
            None => {
                let sketch = (self.functions.start)(&cx, &inputs.values);
                State::new(sketch, timed, layer, start)?
            }
        };
        state.sketch.update(&cx, &inputs.values);
        state.fingerprint.push(timed, layer, step)?;
        let observed = &mut state.observed;
        observed.stirs |= cx.was_stirred();
        observed.is_guided |= cx.was_guided();
        observed.arrows = probe.and_then(|probe| probe.take()).or(observed.arrows.take());
        self.state = Some(state);
        Ok(())
    }

    /// Goes on from the latest checkpoint that lies between its own state and the goal, if there is one.
    fn restore(
        &mut self,
        timed: &TimedPiece,
        layer: &Layer,
        start: Start,
        goal: u32,
    ) -> Result<()> {
        let (run, mut fingerprint) = match &self.state {
            Some(state) => (state.run, state.fingerprint.clone()),
            None => (run_of(timed, layer, start)?, Fingerprint::new(timed, layer, start.clock)?),
        };
        let mut matching = Vec::new();
        for label in checkpoints::between(run, fingerprint.steps, goal) {
            extend(&mut fingerprint, timed, layer, start, label.steps)?;
            matching.extend((fingerprint.key() == label.key).then(|| (label, fingerprint.clone())));
        }
        // Another player may have needed the room since they were listed.
        let held = |(label, fingerprint)| Some((checkpoints::get(label)?, fingerprint));
        if let Some((checkpoint, fingerprint)) = matching.into_iter().rev().find_map(held) {
            self.save();
            let copy = (self.copier.copy)(&*checkpoint.state);
            let (sketch, observed) = ((self.functions.resume)(copy), checkpoint.observed.clone());
            self.state =
                Some(State { fingerprint, observed, ..State::new(sketch, timed, layer, start)? });
        }
        Ok(())
    }

    /// Keeps its state as a checkpoint.
    pub fn save(&self) {
        let Some(state @ State { run, kind, observed, .. }) = &self.state else { return };
        let label = Label { run: *run, steps: state.steps(), key: state.fingerprint.key() };
        checkpoints::save(label, *kind, (&*state.sketch, self.copier), observed, self.limit);
    }

    /// Lets go of its state, which stays as a checkpoint.
    pub fn stop(&mut self) {
        // A `clone` that panics has been reported where it was needed, and here costs only the checkpoint.
        _ = catch_unwind(AssertUnwindSafe(|| self.save()));
        (self.state, self.sought) = (None, None);
    }
}

impl Drop for Simulation {
    fn drop(&mut self) {
        self.stop();
    }
}

impl State {
    /// The state of a sketch that has only been set up.
    fn new(
        sketch: Box<dyn Running>,
        timed: &TimedPiece,
        layer: &Layer,
        start: Start,
    ) -> Result<Self> {
        let mut kind = DefaultHasher::new();
        (layer.sketch.functions()?.type_id, timed.piece.canvas).hash(&mut kind);
        let values = timed.timeline.values(layer.update_params(), start.step);
        let sizing = layer.sketch.specs.iter().zip(&values).filter(|(spec, _)| spec.restart);
        sizing.for_each(|(_, value)| exact_text(value).hash(&mut kind));
        Ok(Self {
            sketch,
            start,
            fingerprint: Fingerprint::new(timed, layer, start.clock)?,
            run: run_of(timed, layer, start)?,
            kind: kind.finish(),
            observed: Observed::default(),
        })
    }

    fn steps(&self) -> u32 {
        self.fingerprint.steps
    }
}

fn run_of(timed: &TimedPiece, layer: &Layer, start: Start) -> Result<u64> {
    let mut first = Fingerprint::new(timed, layer, start.clock)?;
    extend(&mut first, timed, layer, start, 1).map(|()| first.key())
}

/// Has a fingerprint cover a run's first steps.
fn extend(
    fingerprint: &mut Fingerprint,
    timed: &TimedPiece,
    layer: &Layer,
    start: Start,
    steps: u32,
) -> Result<()> {
    (fingerprint.steps..steps)
        .try_for_each(|done| fingerprint.push(timed, layer, start.step_after(done)))
}
