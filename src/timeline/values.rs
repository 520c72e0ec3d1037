//! The values that a sketch sees: driven, with each drift added up and each formula given its inputs.

use std::ops::Range;

use super::track::rate;
use super::{Time, Timeline};
use crate::canvas::{Color, Finish};
use crate::flow::STEPS_PER_SECOND;
use crate::formula::Input;
use crate::math::Point;
use crate::noise::{Basis, Drift, Noise};
use crate::sketch::{FileKind, Kind, Layer, LayerSettings, Param, Source, Spec, Value, finish_of};

impl Timeline {
    /// The values as the user sees them: the settings, and what each drive makes of them.
    pub fn driven(&self, step: i64) -> Vec<Value> {
        (0..self.tracks.len()).map(|index| self.driven_value(index, step.into())).collect()
    }

    fn driven_value(&self, index: usize, time: Time) -> Value {
        match self.drives.contains_key(&index) {
            true => self.drive(index, time, None),
            false => self.setting_at(index, time),
        }
    }

    /// How, where and when a layer shows at a step.
    pub fn layer_settings(&self, layer: &Layer, step: i64) -> LayerSettings {
        LayerSettings::of(&self.values(layer.settings.clone(), step), self.canvas)
    }

    /// A layer's own seed, or else the piece's.
    pub fn layer_seed(&self, layer: &Layer, step: i64) -> u32 {
        let own = layer.setting("seed").and_then(|index| self.setting(index, step).seed());
        own.unwrap_or(self.run_at(step.max(0) as u32).1)
    }

    /// The finish at a step, without any blackout.
    pub fn finish(&self, step: u32) -> Finish {
        let values = self.values(self.sketch.finish(), step.into());
        finish_of(&values, self.run_at(step).1, self.clock(step.into()))
    }

    /// Some values as a sketch sees them: driven, with each drift added up and each formula told
    /// of the step.
    pub fn values(&self, parameters: Range<usize>, step: i64) -> Vec<Value> {
        let time = Time { step, fraction: self.fraction };
        let seen = |index: usize| match self.driven_value(index, time) {
            Value::Formula(formula) => Value::Formula(
                formula.bind(|input| self.input(input, time, |of| self.driven_value(of, time))),
            ),
            Value::Point(position) => Value::Point(position.on(self.canvas).into()),
            value if self.sketch.specs[index].kind != Kind::Drift => value,
            value if self.drives.contains_key(&index) => {
                let rate_at = |step: u32| rate(&self.drive(index, step.into(), None));
                let sum = |start, end| self.drives[&index].sum(start, end, rate_at);
                Value::Drift(self.drift(index, time, rate(&value), sum))
            }
            _ => Value::Drift(self.undriven_drift(index, time)),
        };
        parameters.map(seen).collect()
    }

    /// The short names of a layer's parameters that move by themselves at a step. Later events have no part in that.
    pub fn animated(&self, layer: &Layer, step: i64) -> Vec<&'static str> {
        let is_set_moving = |index: usize| self.is_set_moving(index, step);
        let moves = |input| match input {
            Input::Seconds | Input::Phase | Input::Step | Input::Band(_) => true,
            Input::Parameter(index) | Input::Coordinate(index, _) => is_set_moving(index),
            Input::LoopSteps | Input::Side(_) => false,
        };
        let is_animated = |&index: &usize| match self.sketch.specs[index].kind {
            _ if is_set_moving(index) => true,
            Kind::Drift => {
                rate(&self.setting(index, step)) != 0.0
                    || self.undriven_drift(index, step.into()).z() != self.tracks[index].origin
            }
            Kind::Formula => matches!(self.setting(index, step), Value::Formula(formula)
                if formula.program().is_some_and(|program| program.inputs().any(moves))),
            Kind::File(_) => self.shows_footage(index, step, self.layers.len()),
            _ => false,
        };
        let animated = layer.all().chain(self.sketch.finish()).filter(is_animated);
        animated.map(|index| layer.short(self.sketch.specs[index].name)).collect()
    }

    /// The values of a layer that stands for a file of some kind, and the names of those that move. As a mask or
    /// a shape, a layer with only one colour is drawn in white on black, so that nothing depends on which colour it is.
    pub fn values_as_file(
        &self,
        layer: &Layer,
        kind: FileKind,
        step: i64,
    ) -> (Vec<Value>, Vec<&'static str>) {
        let (mut values, mut animated) =
            (self.values(layer.params.clone(), step), self.animated(layer, step));
        let colors = |spec: &&Spec| {
            matches!(
                spec.kind,
                Kind::Color | Kind::Palette | Kind::File(FileKind::Image | FileKind::Graphic)
            )
        };
        let inks =
            layer.sketch.specs.iter().filter(colors).filter(|spec| spec.name != "background");
        if matches!(kind, FileKind::Mask | FileKind::Shape)
            && inks.map(|spec| spec.kind).eq([Kind::Color])
        {
            for (spec, value) in layer.sketch.specs.iter().zip(&mut values) {
                if let Value::Color(color) = value {
                    let plain = if spec.name == "background" { Color::BLACK } else { Color::WHITE };
                    *color = plain.with_alpha(color.alpha());
                    animated.retain(|name| *name != spec.name);
                }
            }
        }
        (values, animated)
    }

    /// Whether a parameter names footage, or a layer that does, through at most `depth` layers.
    fn shows_footage(&self, index: usize, step: i64, depth: usize) -> bool {
        match self.setting(index, step) {
            Value::Layer(name) if depth > 0 => {
                (self.layers.iter().filter(|layer| layer.name == name))
                    .flat_map(|layer| layer.params.clone())
                    .any(|index| self.shows_footage(index, step, depth - 1))
            }
            value => value.file().is_some_and(|file| file.footage().is_some()),
        }
    }

    fn undriven_drift(&self, index: usize, time: Time) -> Drift {
        let sum = |start, end| self.tracks[index].sum(self.key_start(start), start, end);
        self.drift(index, time, rate(&self.setting_at(index, time)), sum)
    }

    /// Where a drift has come to, given its rate then, and what that adds up to from a start to a step.
    fn drift(
        &self,
        index: usize,
        Time { step, fraction }: Time,
        rate: f64,
        sum: impl Fn(u32, u32) -> f64,
    ) -> Drift {
        let (origin, clock) = (self.tracks[index].origin, self.clock(step));
        let more = f64::from(fraction) * rate;
        match self.loop_steps {
            Some(length) => {
                let whole = sum(0, length);
                let phase = if whole == 0.0 { 0.0 } else { (sum(0, clock) + more) / whole };
                Drift::at(origin).looping(whole as f32, phase as f32)
            }
            None => {
                Drift::at((f64::from(origin) + sum(step as u32 - clock, step as u32) + more) as f32)
            }
        }
    }

    /// A driven parameter at a step, with another value for one input if that is given.
    pub(super) fn drive(&self, index: usize, time: Time, other: Option<(Input, f32)>) -> Value {
        let program = &self.drives[&index].program;
        let input = |input| {
            let given = other.filter(|other| other.0 == input).map(|other| other.1);
            given.unwrap_or_else(|| self.input(input, time, |of| self.setting_at(of, time)))
        };
        let noise = if program.uses_noise() { self.noise(index, time) } else { Noise::new(0) };
        match &self.sketch.specs[index] {
            spec if spec.is_number() => spec.held(program.number(input, &noise).into()),
            _ => Value::Point(Point::from(program.pair(input, &noise)).into()),
        }
    }

    /// What a formula is told at a step, where the parameters have these values.
    pub(super) fn input(&self, input: Input, time: Time, value: impl Fn(usize) -> Value) -> f32 {
        let Time { step, fraction } = time;
        let clock = || self.clock(step) as f32 + fraction;
        match input {
            Input::Seconds => clock() / STEPS_PER_SECOND as f32,
            Input::Phase => self.loop_steps.map_or(0.0, |length| clock() / length as f32),
            Input::Step => self.clock(step) as f32,
            Input::LoopSteps => self.loop_steps.unwrap_or(0) as f32,
            Input::Side(axis) => self.canvas[axis] as f32,
            Input::Band(band) => f32::from(self.heard(step)[band]) / 255.0,
            Input::Parameter(index) => rate(&value(index)) as f32,
            Input::Coordinate(index, axis) => match value(index) {
                Value::Point(position) => <[f32; 2]>::from(position.on(self.canvas))[axis],
                _ => 0.0,
            },
        }
    }

    /// The noise of a parameter's drive: that of its layer's seed, with whichever of the usual settings
    /// the sketch has, undriven. The finish goes by the lowest layer.
    pub(super) fn noise(&self, of: usize, time @ Time { step, .. }: Time) -> Noise {
        let layer =
            self.layers.iter().find(|layer| layer.all().contains(&of)).unwrap_or(&self.layers[0]);
        let mut noise = Noise::new(self.layer_seed(layer, step));
        for (index, spec) in layer.params.clone().zip(&layer.sketch.specs) {
            let setting = || self.setting(index, step);
            noise = match (spec.name, spec.kind) {
                ("basis", kind) if kind == Basis::spec(Basis::Perlin).kind => {
                    noise.basis(Basis::read(&mut Source([setting()].iter())))
                }
                ("octaves", Kind::Integer) => noise.octaves(rate(&setting()) as u32),
                ("falloff", Kind::Number) => noise.falloff(rate(&setting()) as f32),
                ("drift", Kind::Drift) => noise.drift(self.undriven_drift(index, time)),
                _ => noise,
            };
        }
        noise
    }
}
