//! What a parameter is, and the one check that every new value goes through.

use std::fmt::{self, Display};
use std::path::Path;
use std::sync::Arc;

use super::output::parse_switch;
use super::units::{parse_number, parse_whole};
use super::{FileKind, Group, NamedFile};
use crate::canvas::{Color, Palette};
use crate::error::{Error, Result, find_name};
use crate::formula::{Formula, Purpose, Scope};
use crate::import::palette_file;
use crate::noise::Drift;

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
    /// Those that it is in, the outermost first.
    pub(crate) groups: Vec<Group>,
    /// What a formula for it may name. It is filled in once the sketch's parameters are all known.
    pub(crate) scope: Scope,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Kind {
    Number,
    /// A number that the player adds up step by step.
    Drift,
    Integer,
    Switch,
    Choice(&'static [&'static str]),
    Color,
    Palette,
    Text,
    Formula,
    File(FileKind),
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Value {
    Number(f32),
    /// What a sketch gets for a [`Kind::Drift`]. Pieces hold the rate, as a `Number`.
    Drift(Drift),
    Integer(u32),
    Switch(bool),
    Choice(&'static str),
    Color(Color),
    Palette(Palette),
    Text(Arc<str>),
    Formula(Formula),
    File(Option<Arc<NamedFile>>),
}

impl Spec {
    /// A sketch's parameters, each told of the numbers among them.
    pub(crate) fn acquainted(mut specs: Vec<Self>) -> Vec<Self> {
        let numbers = specs.iter().zip(0..).filter(|(spec, _)| spec.is_number());
        let scope: Scope = numbers.map(|(spec, index)| (spec.name, index)).collect();
        specs.iter_mut().for_each(|spec| spec.scope = scope.clone());
        specs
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
                Kind::File(kind) => NamedFile::at(kind, folder, Path::new(text))?,
            })
        };
        value().map_err(|error: Error| error.at(self.name))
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

    /// The same, rounded to a few digits so that it reads well.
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
                return Some(Value::Choice(
                    names[((share * names.len() as f64) as usize).min(names.len() - 1)],
                ));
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
        !self.restart && (self.is_number() || matches!(self.kind, Kind::Color | Kind::Palette))
    }

    /// The allowed values, for people to read.
    pub(crate) fn allowed(&self) -> String {
        match self.kind {
            Kind::Number | Kind::Drift | Kind::Integer => {
                format!("{} to {}", self.range[0], self.range[1])
            }
            Kind::Switch => "true or false".into(),
            Kind::Choice(names) => names.join(", "),
            Kind::Color => "a colour".into(),
            Kind::Palette => {
                "a palette, a list of colours, a .gpl or .hex file, or a picture of swatches".into()
            }
            Kind::Text => "any text".into(),
            Kind::Formula => "a formula".into(),
            Kind::File(kind) => kind.allowed().into(),
        }
    }
}

impl Value {
    pub fn number(&self) -> Option<f64> {
        match *self {
            Self::Number(number) => Some(number.into()),
            Self::Integer(number) => Some(number.into()),
            _ => None,
        }
    }

    pub fn file(&self) -> Option<&NamedFile> {
        match self {
            Self::File(file) => file.as_deref(),
            _ => None,
        }
    }
}

/// The text that [`Spec::parse`] reads back.
impl Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Drift(drift) => drift.z().fmt(f),
            Self::Integer(number) => number.fmt(f),
            Self::Switch(on) => on.fmt(f),
            Self::Choice(name) => name.fmt(f),
            Self::Color(color) => color.fmt(f),
            Self::Palette(palette) => palette.fmt(f),
            Self::Text(text) => text.fmt(f),
            Self::Formula(formula) => formula.fmt(f),
            Self::File(Some(file)) => file.path.display().fmt(f),
            Self::File(None) => Ok(()),
        }
    }
}
