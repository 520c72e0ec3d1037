//! One sketch on one canvas, and the shortest way from the step that it is at to another.
//!
//! A particle's birth depends only on the seed, its index and the step, and ink below 2⁻⁴⁸ of its
//! strength cannot change a 16-bit pixel. So after a sketch's *memory*, a fresh start draws exactly
//! what a replay would, and a seek starts there. A loop is the same, with a field and births that
//! repeat. It is played from before its step 0, for only as long as ink stays visible, and no seek
//! starts earlier than that. If a step shows a longer lifetime or a slower fade than was declared,
//! the run starts again earlier. A lifetime that jumps more often than the trails fade is replayed
//! from the scene's start.
//!
//! A simulation gives its state at any step by itself. For such a sketch, all this is only about the ink.

mod between;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use super::inputs::{InputReader, Inputs};
use super::simulation::Simulation;
use super::{looping, tiling};
use crate::canvas::{Canvas, FADE_CYCLE};
use crate::error::{Error, Result};
use crate::flow::guides::{Arrows, Probe};
use crate::limits;
use crate::piece::TimedPiece;
use crate::sketch::{Functions, Layer, Memory, Past, Running, Value};
use crate::warning::warn;

/// How many steps are run without asking whether a fresh start would be shorter.
const NEAR: i64 = 4;

pub(super) struct LayerPlayer {
    pub layer: Layer,
    functions: Functions,
    pub canvas: Canvas,
    inputs: InputReader,
    sketch: Option<Box<dyn Running>>,
    /// If the sketch is one, this runs it in the place of `sketch`.
    simulation: Option<Simulation>,
    run: Option<Run>,
    /// The least memory that the sketch has been seen to need, where that was more than it declared.
    seen: Memory,
    /// The steps that a loop needs before its picture is right.
    warm_up: u64,
    /// The steps that a loop runs before its step 0, when it is played from the very start.
    lead_in: u64,
    /// The last of those, whose ink can still be seen at step 0. The others are not drawn.
    inked_lead_in: u64,
    drawn: Option<Drawn>,
    /// How many steps in a row, up to the last, could not keep the picture that they found.
    draws: u32,
    /// Whether the sketch has ever asked for the pointer.
    pub stirs: bool,
    /// Whether it has ever asked for the guides.
    pub is_guided: bool,
    probe: Option<Arc<Probe>>,
    /// The sketch's field at the last step that was shown, if there is a probe.
    pub arrows: Option<Arrows>,
    /// It goes up whenever the picture may have changed.
    pub pictures: u64,
}

/// What the picture on the canvas was drawn from.
struct Drawn {
    inputs: Inputs,
    /// Whether the sketch has no memory, of ink or of anything else.
    stands_alone: bool,
    /// Whether the step had no part in it either.
    is_timeless: bool,
    /// Whether it owes nothing to the ink of earlier steps, so that it can be drawn again.
    is_whole: bool,
    reads_fraction: bool,
}

/// The steps since a fresh start.
#[derive(Clone, Copy)]
struct Run {
    began: i64,
    next: i64,
    /// Pictures from this step on are exact: the run began at least the sketch's memory before it.
    exact_from: u32,
    /// The step that it is on the way to.
    target: u32,
}

impl Run {
    /// Whether its next step is the one that was asked for.
    fn is_at_target(self) -> bool {
        self.next == i64::from(self.target)
    }
}

impl LayerPlayer {
    /// The piece's files must have been read.
    pub fn new(timed: &TimedPiece, layer: Layer, canvas: Canvas) -> Result<Self> {
        let functions = layer.sketch.functions()?;
        guarded(&layer, || tiling::check_ahead(timed, &layer))??;
        let first = timed.timeline.values(layer.params.clone(), 0);
        let copier = guarded(&layer, || (functions.memory)(&first).copier())?;
        let simulation =
            copier.map(|copier| Simulation::new(&layer, copier, canvas.room().is_none()));
        let simulation = simulation.transpose()?;
        let declared = |values: &[Value]| declared_memory(functions, simulation.is_some(), values);
        let warm_up = guarded(&layer, || looping::warm_up(timed, &layer, declared))??;
        let visible = |values: &[Value]| declared(values).visible();
        let lead_in = guarded(&layer, || looping::warm_up(timed, &layer, visible))??;
        let inked = |values: &[Value]| visible(values).of_ink();
        let inked_lead_in = guarded(&layer, || looping::warm_up(timed, &layer, inked))??;
        Ok(Self {
            layer,
            functions,
            canvas,
            inputs: InputReader::default(),
            sketch: None,
            simulation,
            run: None,
            seen: Memory::NONE,
            warm_up,
            lead_in,
            inked_lead_in,
            drawn: None,
            draws: 0,
            stirs: false,
            is_guided: false,
            probe: None,
            arrows: None,
            pictures: 0,
        })
    }

    /// Runs at most one step toward `step`, and says how many are left.
    pub fn approach(&mut self, timed: &TimedPiece, step: u32) -> Result<u64> {
        // The next step may build on this one's ink, which has to be that of the whole step.
        if self.run.is_some_and(|run| run.target != step) && self.has_past() {
            self.redraw(timed)?;
        }
        let (goal, run @ Run { next, .. }) = (i64::from(step), self.run_to(timed, step)?);
        self.run = Some(run);
        if next > goal {
            return Ok(0);
        }
        let name = self.layer.sketch.name;
        let seen = self.seen;
        let ran = catch_unwind(AssertUnwindSafe(|| match self.simulate(timed, run)? {
            0 => self.run_step(timed, run).and_then(|()| self.canvas.check()).map(|()| 0),
            behind => Ok(behind),
        }));
        let behind = (ran.map_err(|panic| panicked(name, &*panic)).flatten())
            .inspect_err(|_| (self.sketch, self.run, self.drawn) = (None, None, None))?;
        if behind > 0 {
            return Ok((goal - next) as u64 + u64::from(behind));
        }
        self.run = Some(Run { next: next + 1, ..run });
        if self.seen != seen {
            return self.reconsider(timed, run, step);
        }
        Ok((goal - next) as u64)
    }

    /// Runs at most one update of a simulation toward the run's next step, and says how many are left.
    fn simulate(&mut self, timed: &TimedPiece, run: Run) -> Result<u32> {
        let Some(simulation) = &mut self.simulation else { return Ok(0) };
        let is_shown = run.is_at_target();
        let probe = self.probe.as_ref().filter(|_| is_shown);
        let left = simulation.approach(timed, &self.layer, &mut self.inputs, run.next, probe)?;
        // Another size or palette will draw its trails from here too.
        if left == 0 && run.next == run.began && !is_shown {
            simulation.save();
        }
        Ok(left)
    }

    /// Starts again if the sketch has turned out to remember more than a run allows for. It
    /// returns the steps that are left.
    fn reconsider(&mut self, timed: &TimedPiece, run: Run, step: u32) -> Result<u64> {
        self.run = None;
        let memory = |values: &[Value]| self.memory(values);
        self.warm_up = guarded(&self.layer, || looping::warm_up(timed, &self.layer, memory))??;
        let start = guarded(&self.layer, || self.start_for(timed, step))?;
        if start < run.began {
            return Ok((i64::from(step) - start + 1) as u64);
        }
        self.run = Some(Run { next: run.next + 1, exact_from: step, ..run });
        Ok((i64::from(step) - run.next) as u64)
    }

    /// Goes on from where it is if that gives the true picture, and is no longer than a fresh start.
    fn run_to(&mut self, timed: &TimedPiece, step: u32) -> Result<Run> {
        let goal = i64::from(step);
        // Looking back for a start can take longer than the few steps that a window has to make up.
        let is_near = |next| {
            next == goal
                || (goal - NEAR..goal).contains(&next)
                    && self.past_of_ink(timed, step) != Past::Gone
        };
        let is_plain =
            |old: &Run| old.target == step || is_near(old.next) && old.exact_from <= step;
        if let Some(old) = self.run.filter(is_plain) {
            return Ok(Run { target: step, ..old });
        }
        let start = guarded(&self.layer, || self.start_for(timed, step))?;
        // A step that it only passed through may not be a whole picture.
        let latest = goal + i64::from(!self.canvas.is_partial());
        let serves = |old: &Run| {
            (start..=latest).contains(&old.next) && (old.exact_from <= step || old.began <= start)
        };
        Ok(match self.run.filter(serves) {
            Some(old) => Run { target: step, exact_from: old.exact_from.min(step), ..old },
            None => {
                self.sketch = None;
                Run { began: start, next: start, exact_from: step, target: step }
            }
        })
    }

    /// The step that it was last asked for.
    pub fn step(&self) -> Option<u32> {
        self.run.map(|run| run.target)
    }

    /// Whether its latest picture came of the steps before it.
    pub fn has_past(&self) -> bool {
        self.drawn.as_ref().is_some_and(|drawn| !drawn.stands_alone)
    }

    pub fn probe_field(&mut self) {
        self.probe = Some(Arc::default());
    }

    /// Whether it holds a sketch or a picture.
    pub fn is_running(&self) -> bool {
        self.run.is_some()
    }

    /// Lets go of the sketch and its picture.
    pub fn stop(&mut self) {
        (self.canvas, self.inputs) = (self.canvas.another(), InputReader::default());
        (self.sketch, self.run, self.drawn, self.draws) = (None, None, None, 0);
        self.arrows = None;
        self.simulation.iter_mut().for_each(Simulation::stop);
    }

    /// Which time round a loop it plays, if it is a simulation.
    pub fn lap(&self) -> Option<u32> {
        Some(self.simulation.as_ref()?.lap)
    }

    pub fn set_lap(&mut self, lap: u32) {
        if let Some(simulation) = self.simulation.as_mut().filter(|own| own.lap != lap) {
            (simulation.lap, self.run) = (lap, None);
        }
    }

    /// See [`Simulation::key_at`].
    pub fn simulation_key(&self, timed: &TimedPiece, step: u32) -> Option<Result<u64>> {
        let key = |simulation: &Simulation| simulation.key_at(timed, &self.layer, step.into());
        Some(guarded(&self.layer, || self.simulation.as_ref().map(key)).transpose()?.flatten())
    }

    /// Whether the picture moves, and the last step needed none before it.
    pub fn draws_each_step_afresh(&self, timed: &TimedPiece) -> bool {
        self.draws > 1 && self.run.is_some_and(|run| self.stands_alone(timed, run.target))
    }

    /// Leaves out the steps before a later one, if it needs none of them. A seek would too, but would
    /// start the sketch again, and lose whatever that has worked out once and kept.
    pub fn skip_to(&mut self, timed: &TimedPiece, step: u32) {
        let scene = |step: u32| timed.timeline.scenes.at(step);
        let goes_on = |old: Run| old.target < step && scene(old.target) == scene(step);
        if step <= limits::STEPS && self.run.is_some_and(goes_on) && self.stands_alone(timed, step)
        {
            let start = step.into();
            self.run = Some(Run { began: start, next: start, exact_from: step, target: step });
        }
    }

    fn stands_alone(&self, timed: &TimedPiece, step: u32) -> bool {
        self.warm_up == 0 && self.past(timed, step) == Past::Gone
    }

    /// The number of the scene that is on the canvas, if the sketch can go on from there.
    pub fn scene(&self, timed: &TimedPiece) -> Option<usize> {
        let run = self.run.filter(|run| run.next > run.began)?;
        Some(timed.timeline.scenes.at(u32::try_from(run.next - 1).ok()?))
    }

    /// Swaps canvas and sketch with a player whose piece is the same so far, to go on with its work.
    pub fn take_over(&mut self, other: &mut Self) {
        std::mem::swap(&mut self.canvas, &mut other.canvas);
        std::mem::swap(&mut self.sketch, &mut other.sketch);
        std::mem::swap(&mut self.simulation, &mut other.simulation);
        std::mem::swap(&mut self.run, &mut other.run);
        std::mem::swap(&mut self.drawn, &mut other.drawn);
        std::mem::swap(&mut self.inputs, &mut other.inputs);
        std::mem::swap(&mut self.arrows, &mut other.arrows);
        self.stirs |= other.stirs;
        self.is_guided |= other.is_guided;
        self.seen = self.seen.max(other.seen);
        self.warm_up = self.warm_up.max(other.warm_up);
    }

    /// What the steps before this one are to its picture.
    pub fn past(&self, timed: &TimedPiece, step: u32) -> Past {
        let of_state = if self.simulation.is_some() { Past::Checkpointed } else { Past::Gone };
        of_state.max(self.past_of_ink(timed, step))
    }

    fn past_of_ink(&self, timed: &TimedPiece, step: u32) -> Past {
        let memory = || self.memory_steps(timed, &self.values(timed, step.into()));
        match guarded(&self.layer, memory) {
            Ok(Some(0)) => Past::Gone,
            Ok(Some(_)) => Past::Fades,
            _ => Past::Stays,
        }
    }

    fn values(&self, timed: &TimedPiece, step: i64) -> Vec<Value> {
        timed.timeline.values(self.layer.params.clone(), step)
    }

    fn memory(&self, values: &[Value]) -> Memory {
        declared_memory(self.functions, self.simulation.is_some(), values).max(self.seen)
    }

    fn memory_steps(&self, timed: &TimedPiece, values: &[Value]) -> Option<u64> {
        self.memory(values).length(timed.piece.loop_steps).ok()
    }

    /// The latest step from which a fresh start gives the true picture at `step`.
    fn start_for(&self, timed: &TimedPiece, step: u32) -> i64 {
        // The gain of the ink is reset at these steps, so a start there rounds as a replay does.
        let aligned = |clock: i64, memory| {
            if memory == 0 { clock } else { clock - clock.rem_euclid(FADE_CYCLE) }
        };
        if timed.piece.loop_steps.is_some() {
            let start = aligned(i64::from(step) - self.warm_up as i64, self.warm_up);
            let is_as_declared = self.seen == Memory::NONE;
            let start = if is_as_declared { start.max(-(self.lead_in as i64)) } else { start };
            let first = self.simulation.as_ref().and_then(|own| own.first_step(timed));
            return first.map_or(start, |first| start.max(first));
        }
        // A changing lifetime lets particles dodge their rebirths. So look back for a stretch in
        // which the memory stayed the same for as long as it lasts.
        let first = timed.timeline.scene_start(step);
        if let Some(start) = self.start_while_fade_moves(timed, first, step) {
            return i64::from(first) + aligned((start - first).into(), 1);
        }
        let (mut end, mut at, mut memory) = (step, step, None);
        loop {
            let here = self.memory_steps(timed, &self.values(timed, at.into()));
            if here != memory {
                (end, memory) = (at, here);
            }
            let since = timed.timeline.steady_since(self.layer.params.clone(), at);
            if let Some(memory) = memory.filter(|&memory| memory <= u64::from(end - since)) {
                return i64::from(first) + aligned(i64::from(end - first) - memory as i64, memory);
            }
            if since == first {
                return first.into();
            }
            at = since - 1;
        }
    }

    /// The start for trails whose fade may never be steady: as far back as it takes for the fades to
    /// add up, and a lifetime more. There is none if the lifetime changes on the way.
    fn start_while_fade_moves(&self, timed: &TimedPiece, first: u32, step: u32) -> Option<u32> {
        let piece = &timed.piece;
        let fading = |at: u32| self.memory(&self.values(timed, at.into())).fading();
        let may_move = !piece.drives.is_empty() || !piece.events.is_empty();
        let lifetime = fading(step).filter(|_| may_move)?.0;
        let (mut faded, mut renewed) = (0.0, 0);
        for at in (first..=step).rev() {
            faded += fading(at).filter(|here| here.0 == lifetime)?.1;
            renewed += u32::from(faded >= 1.0);
            if renewed > lifetime + 1 {
                return Some(at);
            }
        }
        Some(first)
    }

    fn run_step(&mut self, timed: &TimedPiece, run: Run) -> Result<()> {
        let (step, is_shown) = (run.next, run.is_at_target());
        let simulated = self.simulation.as_ref().and_then(Simulation::sketch);
        let (TimedPiece { piece, timeline }, layer) = (timed, &self.layer);
        let first = timeline.scene_start(step.max(0) as u32);
        let (clock, values) = (timeline.clock(step), self.values(timed, step));
        let declared = declared_memory(self.functions, simulated.is_some(), &values);
        let repeats = tiling::must_repeat(timed, layer, &values, step)?;
        let repaints = declared == Memory::NONE;
        let stands_alone = repaints && simulated.is_none();
        let inputs = self.inputs.read(timed, layer, step, values, repeats, stands_alone)?;
        if inputs.restarts {
            (self.sketch, self.drawn) = (None, None);
        }
        let Inputs { ref values, placement, is_opaque, .. } = inputs;
        let serves = |drawn: &Drawn| drawn.is_timeless && self.draws_alike(&drawn.inputs, &inputs);
        if repaints && self.drawn.as_ref().is_some_and(serves) {
            // Footage at its own rate repeats itself only at steps that begin no frame.
            let (rate, step) = (piece.rate(), step as f64);
            if rate.step_of(rate.frame_from(step)) < step + 1.0 {
                self.draws = 0;
            }
            self.canvas.flush();
            return Ok(());
        }
        (self.draws, self.pictures) = (self.draws.saturating_add(1), self.pictures + 1);
        let preroll = if stands_alone { 0 } else { timeline.preroll(step.max(0) as u32) };
        // A picture that needs no past may be kept for later steps.
        let probe = self.probe.as_ref().filter(|_| is_shown || repaints);
        let context = |clock| inputs.context(piece.canvas, clock, piece.loop_steps, probe);
        let cx = context(clock + preroll);
        let is_fresh = step == i64::from(first) && piece.loop_steps.is_none();
        self.sketch.take_if(|_| is_fresh);
        let goes_on = self.sketch.is_some() || simulated.is_some() && step > run.began && !is_fresh;
        if !goes_on || repaints {
            self.canvas.reset();
        } else if timeline.clears(step) {
            self.canvas.clear_layers();
        }
        // A pre-roll is run with the values of the cut's own step.
        for early in (0..preroll).filter(|_| clock == 0 && simulated.is_none()) {
            let cx = context(early);
            let sketch = self.sketch.get_or_insert_with(|| (self.functions.start)(&cx, values));
            self.canvas.begin_step(i64::from(early) - i64::from(preroll), false);
            self.canvas.place(placement, piece.tile);
            sketch.step(&cx, values, Some(&mut self.canvas));
            self.canvas.end_step();
        }
        self.canvas.begin_step(step - i64::from(first), is_shown);
        self.canvas.place(placement, piece.tile);
        // One step more gives the first segments something to join.
        let is_drawn = step + 1 >= -(self.inked_lead_in as i64) || self.seen != Memory::NONE;
        let canvas = is_drawn.then_some(&mut self.canvas);
        let lifetime = if let Some((sketch, observed)) = simulated {
            canvas.into_iter().for_each(|canvas| sketch.draw(&cx, values, canvas));
            self.stirs |= observed.stirs;
            self.is_guided |= observed.is_guided;
            self.arrows.clone_from(&observed.arrows);
            None
        } else {
            let sketch = self.sketch.get_or_insert_with(|| (self.functions.start)(&cx, values));
            sketch.step(&cx, values, canvas)
        };
        if is_opaque {
            self.canvas.paint_background();
        }
        self.canvas.end_step();
        let (needed, known) =
            (declared.as_seen(lifetime, self.canvas.slowest_fade()), declared.max(self.seen));
        if known.max(needed) != known {
            self.seen = self.seen.max(needed.with_slack());
        }
        if is_shown && timeline.finish(step as u32).looks_around() {
            self.canvas.flush();
        }
        self.stirs |= cx.was_stirred();
        self.is_guided |= cx.was_guided();
        if is_shown && inputs.guides.is_some() && !self.is_guided && !piece.sketch.has_layers() {
            warn(format_args!("the sketch {:?} has no field that guides act on", layer.name));
        }
        self.arrows = probe.and_then(|probe| probe.take()).or(self.arrows.take());
        self.drawn = Some(Drawn {
            inputs,
            stands_alone,
            is_timeless: stands_alone && !cx.was_timed() && !self.canvas.is_partial(),
            is_whole: repaints || self.canvas.is_repainted(),
            reads_fraction: cx.was_fraction_read(),
        });
        Ok(())
    }

    /// Whether two sets of inputs differ in nothing that the sketch has used.
    fn draws_alike(&self, old: &Inputs, new: &Inputs) -> bool {
        (old.seed, &old.values, &old.animated) == (new.seed, &new.values, &new.animated)
            && (old.placement, old.is_opaque) == (new.placement, new.is_opaque)
            && (old.pointer == new.pointer || !self.stirs)
            && (old.guides == new.guides || !self.is_guided)
    }
}

/// What the sketch says of its memory. For a simulation it is that of the ink.
fn declared_memory(functions: Functions, is_simulation: bool, values: &[Value]) -> Memory {
    let memory = (functions.memory)(values);
    if is_simulation { memory.without_state() } else { memory }
}

/// Runs code that calls into the sketch.
fn guarded<T>(layer: &Layer, call: impl FnOnce() -> T) -> Result<T> {
    catch_unwind(AssertUnwindSafe(call)).map_err(|panic| panicked(layer.sketch.name, &*panic))
}

fn panicked(sketch: &str, panic: &(dyn std::any::Any + Send)) -> Error {
    Error::failure(format!("the sketch {sketch:?} failed: {}", crate::error::describe_panic(panic)))
}
