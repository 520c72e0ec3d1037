//! Traits: parameters whose values the seed draws, so that a piece is a series.

use crate::canvas::{Color, Palette};
use crate::error::{Error, Result};
use crate::math::{Point, Random};
use crate::sketch::{Entry, Kind, Spec, Value};
use crate::timeline::Changes;

/// Keeps the traits' random streams apart from a sketch's own.
const STREAM: u64 = 0x7661_7279 << 32;

/// How far a number varies at first: by this factor each way, or this share of a linear slider.
const FACTOR: f64 = 2.0;
const SHARE: f64 = 0.15;
/// How far up and down a point varies at first, in canvas units.
const NEARBY: f32 = 50.0;
/// The least mean difference in lightness at which a palette shows well on a background.
const CONTRAST: f32 = 0.35;

/// One entry of `[vary]`.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Trait {
    /// The name of its parameter, unless its options have names.
    pub name: String,
    /// What decides the draw, with the seed. It is the name, unless that has changed with a layer's.
    pub key: String,
    pub spread: Spread,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Spread {
    /// From one value to another, for the number, the point or the colour at this position.
    Between(usize, [Value; 2]),
    /// The options all set the same parameters. There is at least one, and its weight is above 0.
    Among(Vec<Variant>),
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Variant {
    /// None for a single parameter's plain list.
    pub name: Option<String>,
    pub weight: f32,
    pub set: Changes,
}

impl Variant {
    /// What a list of traits calls it, and whether that is text and not a number or a truth.
    pub fn label(&self) -> (String, bool) {
        match (&self.name, &self.set[0].1) {
            (Some(name), _) => (name.clone(), true),
            (_, Value::File(Some(file))) => {
                (file.path.file_name().unwrap_or_default().to_string_lossy().into(), true)
            }
            (_, value) => (value.to_string(), value.is_text()),
        }
    }
}

impl Trait {
    pub fn new(name: &str, spread: Spread) -> Self {
        Self { name: name.into(), key: name.into(), spread }
    }

    /// One of these values of a parameter, each as likely as the next.
    pub fn among(spec: &Spec, index: usize, values: impl IntoIterator<Item = Value>) -> Self {
        let variant = |value| Variant { name: None, weight: 1.0, set: vec![(index, value)] };
        let spread = Spread::Among(values.into_iter().map(variant).collect());
        Self::new(spec.name, spread)
    }

    pub fn between(spec: &Spec, index: usize, ends: [Value; 2]) -> Result<Self> {
        spec.check_ends(&ends)?;
        Ok(Self::new(spec.name, Spread::Between(index, ends)))
    }

    /// A first trait for a parameter: values near this one, or all of its options. Palettes that would hardly
    /// show on the background are left out.
    pub fn around(
        spec: &Spec,
        index: usize,
        value: Value,
        background: Option<Color>,
    ) -> Result<Self> {
        let options = match (spec.kind, &value) {
            (Kind::Choice(names), _) => names.iter().copied().map(Value::Choice).collect(),
            (Kind::Switch, _) => vec![Value::Switch(false), Value::Switch(true)],
            (_, Value::Palette(own)) => {
                let shows = |palette: &Palette, background: Color| {
                    let contrast =
                        |color: &Color| (color.lightness() - background.lightness()).abs();
                    palette.colors().iter().map(contrast).sum::<f32>()
                        > CONTRAST * palette.colors().len() as f32
                };
                let others = Palette::named()
                    .filter(|other| other != own && other.to_string() != "gray")
                    .filter(|other| background.is_none_or(|background| shows(other, background)));
                [own.clone()].into_iter().chain(others).map(Value::Palette).collect()
            }
            (_, Value::Point(own)) => {
                let ends = [-NEARBY, NEARBY].map(|units| {
                    let mut end = *own;
                    end.units += Point::new(0.0, units);
                    Value::Point(end)
                });
                return Self::between(spec, index, ends);
            }
            (_, Value::Color(_)) => {
                let way = [value, Value::Color(Color::hex(0x808080))];
                let ends = [0.0, 0.3].map(|share| spec.between(&way, share));
                return Self::between(spec, index, ends);
            }
            _ if let Some(number) = value.number() => {
                let reach = match spec.range[1] - spec.range[0] {
                    length if length.is_finite() && length < 1e9 => SHARE * length,
                    _ => number.abs().max(1.0) / FACTOR,
                };
                let ends = match spec.log && number > 0.0 {
                    true => [number / FACTOR, number * FACTOR],
                    false => [number - reach, number + reach],
                };
                return Self::between(spec, index, ends.map(|end| spec.nearest(end, 3)));
            }
            _ => {
                let name = spec.name;
                return Err(Error::usage(format!(
                    "to vary {name}, list its values under [vary] in the piece's file"
                )));
            }
        };
        Ok(Self::among(spec, index, options))
    }

    /// The positions of the parameters that it sets.
    pub fn parameters(&self) -> Vec<usize> {
        match &self.spread {
            Spread::Between(index, _) => vec![*index],
            Spread::Among(variants) => variants[0].set.iter().map(|change| change.0).collect(),
        }
    }

    /// The ends of its range, or all that its options set, each with its parameter's position.
    pub fn values(&self) -> Vec<(usize, &Value)> {
        match &self.spread {
            Spread::Between(index, ends) => ends.iter().map(|end| (*index, end)).collect(),
            Spread::Among(variants) => variants
                .iter()
                .flat_map(|variant| &variant.set)
                .map(|(index, value)| (*index, value))
                .collect(),
        }
    }

    pub fn variants(&self) -> &[Variant] {
        match &self.spread {
            Spread::Between(..) => &[],
            Spread::Among(variants) => variants,
        }
    }

    pub fn variants_mut(&mut self) -> &mut [Variant] {
        match &mut self.spread {
            Spread::Between(..) => &mut [],
            Spread::Among(variants) => variants,
        }
    }

    /// What a seed draws. Saved pieces depend on every step of this.
    pub fn draw(&self, sketch: &Entry, seed: u32) -> Variant {
        let mut random =
            Random::new(seed, STREAM | u64::from(crc32fast::hash(self.key.as_bytes())));
        match &self.spread {
            Spread::Between(index, ends) => {
                let value = sketch.specs[*index].between(ends, random.unit().into());
                Variant { name: None, weight: 1.0, set: vec![(*index, value)] }
            }
            Spread::Among(variants) => {
                let weights: Vec<_> = variants.iter().map(|variant| variant.weight).collect();
                variants[random.weighted(&weights)].clone()
            }
        }
    }

    /// The same trait for another sketch. `carry` gives a value's new position and form.
    pub(super) fn carried(
        &self,
        sketch: &Entry,
        carry: impl Fn(usize, &Value) -> Option<(usize, Value)>,
    ) -> Option<Self> {
        let variant = |old: &Variant| {
            let set = old.set.iter().map(|(index, value)| carry(*index, value));
            Some(Variant { set: set.collect::<Option<_>>()?, ..old.clone() })
        };
        let spread = match &self.spread {
            Spread::Between(index, [from, to]) => {
                let ((place, from), (_, to)) = (carry(*index, from)?, carry(*index, to)?);
                let ends = [from, to];
                sketch.specs[place].check_ends(&ends).ok()?;
                Spread::Between(place, ends)
            }
            Spread::Among(variants) => {
                Spread::Among(variants.iter().map(variant).collect::<Option<_>>()?)
            }
        };
        Some(Self { spread, ..self.clone() })
    }
}
