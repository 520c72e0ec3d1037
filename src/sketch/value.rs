//! The kinds of parameter, and their values.

use std::fmt::{self, Display};
use std::sync::Arc;

use super::files::{FileKind, NamedFile};
use super::points::Points;
use super::position::Position;
use super::times::Times;
use crate::canvas::{Color, Palette};
use crate::formula::Formula;
use crate::noise::Drift;

#[derive(Debug, Clone, Copy, PartialEq, serde::Serialize, serde::Deserialize)]
pub(crate) enum Kind {
    Number,
    /// A number that the player adds up step by step.
    Drift,
    Integer,
    Point,
    Switch,
    /// The names go between processes apart from the kind.
    Choice(#[serde(skip)] &'static [&'static str]),
    Color,
    Palette,
    Text,
    Formula,
    File(FileKind),
    /// When a layer shows.
    Times,
    /// A layer's own seed, or none.
    Seed,
    /// A guide's curve or outline. The range is how many points it may have.
    Points,
    /// The layers that a guide acts on.
    Layers,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Value {
    Number(f32),
    /// What a sketch gets for a [`Kind::Drift`]. Pieces hold the rate, as a `Number`.
    Drift(Drift),
    Integer(u32),
    /// A sketch gets it in canvas units alone.
    Point(Position),
    Switch(bool),
    Choice(&'static str),
    Color(Color),
    Palette(Palette),
    Text(Arc<str>),
    Formula(Formula),
    File(Option<Arc<NamedFile>>),
    /// The name of a layer that stands in the place of a file.
    Layer(&'static str),
    Times(Times),
    Seed(Option<u32>),
    Points(Points),
    /// `None` is all of them.
    Layers(Option<&'static [&'static str]>),
}

impl Value {
    /// The text for an empty list of layers. No layer may have it as its name.
    pub const NO_LAYERS: &str = "none";

    pub fn number(&self) -> Option<f64> {
        match *self {
            Self::Number(number) => Some(number.into()),
            Self::Integer(number) => Some(number.into()),
            _ => None,
        }
    }

    /// Whether it is written as text, and not as a number or a truth.
    pub fn is_text(&self) -> bool {
        !matches!(self, Self::Number(_) | Self::Integer(_) | Self::Switch(_) | Self::Seed(Some(_)))
    }

    pub fn seed(&self) -> Option<u32> {
        if let Self::Seed(seed) = *self { seed } else { None }
    }

    pub fn file(&self) -> Option<&NamedFile> {
        match self {
            Self::File(file) => file.as_deref(),
            _ => None,
        }
    }
}

/// The text that `Spec::parse` reads back.
impl Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Drift(drift) => drift.z().fmt(f),
            Self::Integer(number) => number.fmt(f),
            Self::Point(position) => position.fmt(f),
            Self::Switch(on) => on.fmt(f),
            Self::Choice(name) => name.fmt(f),
            Self::Color(color) => color.fmt(f),
            Self::Palette(palette) => palette.fmt(f),
            Self::Text(text) => text.fmt(f),
            Self::Formula(formula) => formula.fmt(f),
            Self::File(Some(file)) => file.path.display().fmt(f),
            Self::Layer(name) => name.fmt(f),
            Self::Times(times) => times.fmt(f),
            Self::Seed(Some(seed)) => seed.fmt(f),
            Self::Points(points) => points.fmt(f),
            Self::Layers(Some([])) => Self::NO_LAYERS.fmt(f),
            Self::Layers(Some(names)) => names.join(", ").fmt(f),
            Self::File(None) | Self::Seed(None) | Self::Layers(None) => Ok(()),
        }
    }
}

/// A file that has been read is still the file that was drawn.
pub(crate) fn is_same(a: &Value, b: &Value) -> bool {
    a == b || a.file().zip(b.file()).is_some_and(|(a, b)| a.path == b.path)
}
