//! What drives make of the values, and what they and formulas are told.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use super::Timeline;
use super::track::rate;
use crate::flow::{Field, STEPS_PER_SECOND};
use crate::formula::{Input, Program};
use crate::math::Point;
use crate::noise::{Basis, Noise};
use crate::sketch::{Kind, Param, Source, Value};

/// The steps between two sums that are kept.
const STRIDE: u32 = 16;

pub(super) struct Drive {
    program: Arc<Program>,
    running: Mutex<RunningSums>,
}

/// What a driven rate has added up to, every [`STRIDE`] steps from a start. There is no closed form,
/// so the first look far ahead costs a pass over the formula for each step, but never the sketch's.
#[derive(Default)]
struct RunningSums {
    start: u32,
    sums: Vec<f64>,
}

impl Drive {
    pub fn new(program: &Arc<Program>) -> Self {
        Self { program: program.clone(), running: Mutex::default() }
    }

    /// Hears that the rates from this step on may be others.
    pub fn forget_from(&mut self, step: u32) {
        let running = self.running.get_mut().unwrap_or_else(PoisonError::into_inner);
        running.sums.truncate((step.saturating_sub(running.start) / STRIDE) as usize);
    }
}

impl Timeline {
    /// The values as the user sees them: the settings, and what each drive makes of them.
    pub fn driven(&self, step: i64) -> Vec<Value> {
        let mut values = self.settings(step);
        self.drives.keys().for_each(|&index| values[index] = self.drive(index, step, None));
        values
    }

    /// A driven parameter at a step, with another value for one input if that is given.
    fn drive(&self, index: usize, step: i64, other: Option<(Input, f32)>) -> Value {
        let program = &self.drives[&index].program;
        let input = |input| {
            let given = other.filter(|other| other.0 == input).map(|other| other.1);
            given.unwrap_or_else(|| self.input(input, step, |of| rate(&self.setting(of, step))))
        };
        let noise = if program.uses_noise() { self.noise(step) } else { Noise::new(0) };
        self.sketch.specs[index].held(program.number(input, &noise).into())
    }

    /// What a driven rate adds up to from the step `start`, at which the sketch started, to `end`.
    pub(super) fn driven_sum(&self, index: usize, start: u32, end: u32) -> f64 {
        let mut running =
            self.drives[&index].running.lock().unwrap_or_else(PoisonError::into_inner);
        if running.start != start || running.sums.is_empty() {
            *running = RunningSums { start, sums: vec![0.0] };
        }
        let strides = (end - start) / STRIDE;
        let onward = |sums: &[f64], kept: u32, to: u32| {
            let rates =
                (start + kept * STRIDE..to).map(|step| self.drive(index, step.into(), None));
            rates.fold(sums[kept as usize], |sum, value| sum + rate(&value))
        };
        for kept in running.sums.len() as u32 - 1..strides {
            let sum = onward(&running.sums, kept, start + (kept + 1) * STRIDE);
            running.sums.push(sum);
        }
        onward(&running.sums, strides, end)
    }

    /// What a formula is told at a step, where the parameters have these numbers.
    pub(super) fn input(&self, input: Input, step: i64, number: impl Fn(usize) -> f64) -> f32 {
        let clock = || self.clock(step) as f32;
        match input {
            Input::Seconds => clock() / STEPS_PER_SECOND as f32,
            Input::Phase => self.loop_steps.map_or(0.0, |length| clock() / length as f32),
            Input::Step => clock(),
            Input::LoopSteps => self.loop_steps.unwrap_or(0) as f32,
            Input::Side(axis) => self.canvas[axis] as f32,
            Input::Band(band) => f32::from(self.heard(step)[band]) / 255.0,
            Input::Parameter(index) => number(index) as f32,
        }
    }

    /// A drive's noise: the seed's, with whichever of the usual settings the sketch has, undriven.
    fn noise(&self, step: i64) -> Noise {
        let mut noise = Noise::new(self.run_at(step.max(0) as u32).1);
        for (index, spec) in self.sketch.specs.iter().enumerate() {
            let setting = || self.setting(index, step);
            noise = match (spec.name, spec.kind) {
                ("basis", kind) if kind == Basis::spec(Basis::Perlin).kind => {
                    noise.basis(Basis::read(&mut Source([setting()].iter())))
                }
                ("octaves", Kind::Integer) => noise.octaves(rate(&setting()) as u32),
                ("falloff", Kind::Number) => noise.falloff(rate(&setting()) as f32),
                ("drift", Kind::Drift) => noise.drift(self.undriven_drift(index, step)),
                _ => noise,
            };
        }
        noise
    }

    /// The drives and formulas that `t` or `phase` does not bring back by the end of the loop.
    pub(crate) fn jumps(&self, length: u32) -> Vec<Jump> {
        let start = self.driven(0);
        let jump = |index: usize, cause: Input, end: f32| {
            let last = match &start[index] {
                Value::Formula(formula) => {
                    let [first, last] = [0.0, end].map(|number| {
                        let input = |input| match input == cause {
                            true => number,
                            false => self.input(input, 0, |of| rate(&start[of])),
                        };
                        formula.bind(input).field(self.noise(0))
                    });
                    self.flows_differ(&first, &last).then_some(None)?
                }
                // A drift goes round its circle at any rate.
                _ if self.sketch.specs[index].kind == Kind::Drift && cause == Input::Phase => {
                    return None;
                }
                _ if self.drives.contains_key(&index) => {
                    let (first, last) =
                        (rate(&start[index]), self.drive(index, 0, Some((cause, end))));
                    let [least, most] = self.sketch.specs[index].range;
                    let slight = 1e-3 * first.abs().max(1e-3 * (most - least).min(1e3));
                    ((first - rate(&last)).abs() > slight).then_some(Some(last))?
                }
                _ => return None,
            };
            Some(Jump { index, cause, last })
        };
        let ends = [(Input::Seconds, length as f32 / STEPS_PER_SECOND as f32), (Input::Phase, 1.0)];
        let each = |index| ends.into_iter().filter_map(move |(cause, end)| jump(index, cause, end));
        (0..start.len()).flat_map(each).collect()
    }

    /// In their vectors or their colours, at a few places.
    fn flows_differ(&self, one: &impl Field, other: &impl Field) -> bool {
        let [width, height] = self.canvas.map(|side| side as f32);
        [[0.13, 0.29], [0.83, 0.19], [0.47, 0.56], [0.31, 0.91]].iter().any(|[x, y]| {
            let point = Point::new(x * width, y * height);
            let (one, other) = (one.at(point), other.at(point));
            one.vector.distance(other.vector) > 0.01 || (one.value - other.value).abs() > 0.01
        })
    }
}

/// A parameter that ends a loop on another value than it starts on.
pub(crate) struct Jump {
    pub index: usize,
    /// The seconds, or the phase.
    pub cause: Input,
    /// The number that it ends on, unless it is a formula.
    pub last: Option<Value>,
}

/// By the positions of the parameters that they set.
pub(crate) type Drives = BTreeMap<usize, Arc<Program>>;
