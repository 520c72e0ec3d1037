//! What a parameter is, and the one check that every new value goes through.

use std::path::Path;
use std::sync::Arc;

use super::files::NamedFile;
use super::names::intern_list;
use super::points::Points;
use super::value::{Kind, Value};
use crate::canvas::Palette;
use crate::error::{Error, Result, find_name};
use crate::formula::{Formula, Input, Program, Purpose, Scope};
use crate::import::palette_file;
use crate::units::{parse_number, parse_switch, parse_whole};

/// One row of a sketch's table of parameters.
#[doc(hidden)]
#[derive(Debug, Clone)]
pub struct Spec {
    pub(crate) name: &'static str,
    pub(crate) doc: String,
    pub(crate) kind: Kind,
    pub(crate) default: Value,
    /// The least and the greatest value of a number.
    pub(crate) range: [f64; 2],
    pub(crate) log: bool,
    pub(crate) restart: bool,
    /// Whether `new` and `update` cannot see it. Such parameters come after the sketch's others.
    pub(crate) draw: bool,
    /// What must all hold for it to have an effect, as [`Modifier`](super::Modifier) `when` gives them.
    pub(crate) conditions: Vec<String>,
    /// The groups that it is in, the outermost first.
    pub(crate) groups: Vec<Group>,
    /// What a formula for it may name. It is filled in once the sketch's parameters are all known.
    pub(crate) scope: Scope,
    /// The names of the piece's layers, any of which may stand for a picture's file.
    pub(crate) layers: &'static [&'static str],
}

impl Spec {
    /// A sketch's parameters, each told of the numbers and points among them.
    pub(crate) fn with_scope(mut specs: Vec<Self>) -> Vec<Self> {
        let named =
            specs.iter().zip(0..).map(|(spec, index)| Some((spec.name, spec.input(index)?)));
        let scope: Scope = named.flatten().collect();
        specs.iter_mut().for_each(|spec| spec.scope = scope.clone());
        specs
    }

    /// What its name stands for in a formula, if it is at this position.
    pub(crate) fn input(&self, index: usize) -> Option<Input> {
        match self.kind {
            Kind::Point => Some(Input::Coordinate(index, 0)),
            _ => self.is_number().then_some(Input::Parameter(index)),
        }
    }

    /// What a formula for it has to give.
    pub(crate) fn purpose(&self) -> Purpose {
        match self.kind {
            Kind::Formula => Purpose::Field,
            Kind::Point => Purpose::Point,
            _ => Purpose::Drive,
        }
    }

    pub(crate) fn is_number(&self) -> bool {
        matches!(self.kind, Kind::Number | Kind::Drift | Kind::Integer)
    }

    /// The value that this text stands for, if the parameter allows it. Paths are taken
    /// from `folder`. A palette's file is read, and any other is not yet.
    pub(crate) fn parse(&self, text: &str, folder: &Path) -> Result<Value> {
        let [min, max] = self.range;
        let value = || {
            Ok(match self.kind {
                Kind::Number | Kind::Drift => Value::Number(parse_number(text, min..=max)? as f32),
                Kind::Integer => Value::Integer(parse_whole(text, min as u32..=max as u32)?),
                Kind::Point => Value::Point(text.parse()?),
                Kind::Switch => Value::Switch(parse_switch(text)?),
                // A switch with a third position takes the same words as any other.
                Kind::Choice(names @ ["false", "true", ..]) if let Ok(on) = parse_switch(text) => {
                    Value::Choice(names[usize::from(on)])
                }
                Kind::Choice(names) => {
                    Value::Choice(names[find_name("choice", text, names.iter().copied())?])
                }
                Kind::Color => Value::Color(text.parse()?),
                Kind::Palette => Value::Palette(match palette_file(text, folder) {
                    Some(colors) => Palette::new(colors?),
                    None => text.parse()?,
                }),
                Kind::Text => Value::Text(text.into()),
                Kind::Formula => Value::Formula(
                    Formula::parse(text, &self.scope, Purpose::Field)
                        .map_err(|mistake| mistake.within(text))?,
                ),
                Kind::File(_) if text.trim().is_empty() => Value::File(None),
                Kind::File(kind) if kind.takes_layer() && self.means_layer(text) => {
                    let layer = find_name("layer", text, self.layers.iter().copied());
                    let advice = |error: Error| error.and("a file's name needs its ending");
                    Value::Layer(self.layers[layer.map_err(advice)?])
                }
                Kind::Times => Value::Times(text.parse()?),
                Kind::Points => self.points(text.parse()?)?,
                Kind::Layers => Value::Layers(self.layer_list(text)?),
                Kind::Seed if text.trim().is_empty() => Value::Seed(None),
                Kind::Seed => Value::Seed(Some(parse_whole(text, 0..=u32::MAX)?)),
                Kind::File(kind) => {
                    Value::File(Some(NamedFile::at(kind, folder, Path::new(text))?.into()))
                }
            })
        };
        value().map_err(|error: Error| error.at(self.name))
    }

    /// These points, if there are enough. Where the default is none, none will do.
    pub(crate) fn points(&self, points: Points) -> Result<Value> {
        let (count, value) = (points.0.len(), Value::Points(points));
        match count as f64 >= self.range[0] || value == self.default {
            true => Ok(value),
            false => Err(Error::usage(format!(
                "it needs {} points or more, and has {count}",
                self.range[0]
            ))),
        }
    }

    /// The layers that a list of names stands for, from the bottom up. No names is all of them.
    fn layer_list(&self, text: &str) -> Result<Option<&'static [&'static str]>> {
        let names = text.split(',').map(str::trim).filter(|name| !name.is_empty());
        let find = |name| match self.layers {
            [] => Err(Error::usage("the piece has one sketch and no layers; leave this out")),
            layers => Ok(layers[find_name("layer", name, layers.iter().copied())?]),
        };
        let named = names.filter(|name| !name.eq_ignore_ascii_case(Value::NO_LAYERS)).map(find);
        let named = named.collect::<Result<Vec<_>>>()?;
        let own = self.layers.iter().copied().filter(|layer| named.contains(layer));
        Ok((!text.trim().is_empty()).then(|| intern_list(own.collect())))
    }

    /// A layer's name has no dot and no slash.
    fn means_layer(&self, text: &str) -> bool {
        !self.layers.is_empty() && !text.contains(['.', '/', '\\'])
    }

    /// A colour that is part of the way to another is finer than a file can hold. This is what it would keep.
    pub(crate) fn as_written(&self, value: Value) -> Value {
        match value {
            Value::Color(_) | Value::Palette(_) => {
                self.parse(&value.to_string(), Path::new("")).unwrap_or(value)
            }
            _ => value,
        }
    }

    /// The allowed value nearest to a number.
    pub(crate) fn held(&self, number: f64) -> Value {
        let allowed = number.clamp(self.range[0], self.range[1]);
        match self.kind {
            Kind::Integer => Value::Integer(allowed.round() as u32),
            _ => Value::Number(allowed as f32),
        }
    }

    /// The allowed value nearest to a number, rounded to a few digits so that it reads well.
    pub(crate) fn nearest(&self, number: f64, digits: usize) -> Value {
        let rounded: f64 = format!("{number:.0$e}", digits - 1).parse().unwrap_or(number);
        self.held(rounded)
    }

    /// The least value above 0 that a logarithmic slider has.
    pub(crate) fn least_positive(&self) -> f64 {
        if self.kind == Kind::Integer { 1.0 } else { self.range[1] / 1000.0 }
    }

    /// The value this share of the way along its slider, its two positions or its choices.
    pub(crate) fn along(&self, share: f64) -> Option<Value> {
        let (share, [min, max]) =
            (share.clamp(0.0, 1.0), self.range.map(|end| end.clamp(-1e30, 1e30)));
        let number = match self.kind {
            Kind::Switch => return Some(Value::Switch(share >= 0.5)),
            Kind::Choice(names) => {
                let place = (share * names.len() as f64) as usize;
                return Some(Value::Choice(names[place.min(names.len() - 1)]));
            }
            _ if !self.is_number() => return None,
            _ if self.log && min >= 0.0 && share > 0.0 => {
                let least = if min > 0.0 { min } else { self.least_positive().min(max) };
                least * libm::pow(max / least, share)
            }
            _ => min + share * (max - min),
        };
        Some(self.nearest(if number.is_finite() { number } else { min }, 5))
    }

    /// Whether keyframes may set it.
    pub(crate) fn eases(&self) -> bool {
        !self.restart
            && (self.is_number()
                || matches!(self.kind, Kind::Point | Kind::Points | Kind::Color | Kind::Palette))
    }

    /// The allowed values, for people to read.
    pub(crate) fn allowed(&self) -> String {
        match self.kind {
            Kind::Number | Kind::Drift | Kind::Integer => {
                format!("{} to {}", self.range[0], self.range[1])
            }
            Kind::Point => "a point, as in 450,760 or 50%,80%".into(),
            Kind::Switch => "true or false".into(),
            Kind::Choice(names) => names.join(", "),
            Kind::Color => "a colour".into(),
            Kind::Palette => {
                "a palette, a list of colours, a .gpl or .hex file, or a picture of swatches".into()
            }
            Kind::Text => "any text".into(),
            Kind::Formula => "a formula".into(),
            Kind::File(kind) if kind.takes_layer() && !self.layers.is_empty() => {
                format!("{}, or a layer's name", kind.allowed())
            }
            Kind::File(kind) => kind.allowed().into(),
            Kind::Points => {
                format!("{} to {} points, as in 100,500; 50%,20%", self.range[0], self.range[1])
            }
            Kind::Layers => "the names of layers, or nothing for all".into(),
            Kind::Times => "seconds, as in 2,6".into(),
            Kind::Seed => "a whole number, or nothing".into(),
        }
    }

    pub(crate) fn takes_drive(&self) -> bool {
        self.input(0).is_some() && !self.restart
    }

    /// The same as [`Spec::parse`], with advice for a drive that stands in the place of a value.
    pub(crate) fn parse_setting(&self, text: &str, folder: &Path) -> Result<Value> {
        let is_drive =
            || text.trim().parse::<f64>().is_err() && matches!(self.parse_drive(text), Ok(Some(_)));
        self.parse(text, folder).map_err(|error| match is_drive() {
            true => error.and("a formula goes after --drive, or under [drive]"),
            false => error,
        })
    }

    /// The drive that this text stands for. An empty one is none.
    pub(crate) fn parse_drive(&self, text: &str) -> Result<Option<Arc<Program>>> {
        if !self.takes_drive() {
            let why = if self.input(0).is_some() {
                "it restarts the sketch"
            } else {
                "only numbers and points can"
            };
            return Err(Error::usage(format!("{} cannot be driven, as {why}", self.name)));
        }
        let drive = Formula::parse(text, &self.scope, self.purpose());
        Ok(drive.map_err(|mistake| mistake.within(text).at(self.name))?.program().cloned())
    }

    /// The value this share of the way between two, as its slider goes.
    pub(crate) fn between(&self, ends: &[Value; 2], share: f64) -> Value {
        if let [Value::Color(from), Value::Color(to)] = ends {
            let [red, green, blue] = from.mix(*to, share as f32).to_rgb8();
            return Value::Color(crate::canvas::Color::rgb8(red, green, blue));
        }
        if let [Value::Point(from), Value::Point(to)] = ends {
            return Value::Point(from.lerp(*to, share as f32).rounded());
        }
        let [from, to] = ends.each_ref().map(|end| end.number().unwrap_or(0.0));
        let is_whole = self.kind == Kind::Integer;
        // Each whole number gets a stretch of its own, the last included.
        let end = to + f64::from(is_whole);
        let least = if from == 0.0 { self.least_positive() } else { from };
        let number = match self.log && least > 0.0 && end > least && share > 0.0 {
            true if is_whole && from == 0.0 => libm::pow(end + 1.0, share) - 1.0,
            true => least * libm::pow(end / least, share),
            false => from + share * (end - from),
        };
        let short = match is_whole {
            true => number.floor(),
            false => self.nearest(number, 5).number().unwrap_or(from),
        };
        self.held(short.clamp(from, to))
    }

    /// Fails unless a value can be drawn between these.
    pub(crate) fn check_ends(&self, [from, to]: &[Value; 2]) -> Result<()> {
        match from.number().zip(to.number()) {
            Some((a, b)) if a > b => Err(format!("{from} to {to} runs backward; swap them")),
            None if !matches!(self.kind, Kind::Color | Kind::Point) => {
                Err("only a number, a point or a colour has a range; list its values".into())
            }
            _ => Ok(()),
        }
        .map_err(|problem| Error::usage(problem).at(self.name))
    }

    /// Whether it has values between any two. A whole number has none, and would move in jumps.
    pub(crate) fn glides(&self) -> bool {
        self.eases() && self.kind != Kind::Integer
    }

    /// Reads the file that a value names, if it names one that has not been read.
    pub(crate) fn load(&self, value: &mut Value) -> Result<()> {
        if let Value::File(Some(file)) = value
            && file.contents.is_none()
        {
            *file = Arc::new(file.load(self.name)?);
        }
        Ok(())
    }
}

/// The field that some parameters came from. The panel folds them under its name.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Group {
    pub name: &'static str,
    pub doc: String,
}

impl Group {
    pub const FINISH: &str = "finish";
    pub const LAYER: &str = "layer";

    /// The finish and a layer's settings are out of the way of the sketch's own parameters until they are wanted.
    #[cfg(any(feature = "window", feature = "light"))]
    pub fn starts_folded(&self) -> bool {
        [Self::FINISH, Self::LAYER].contains(&self.name)
    }
}
