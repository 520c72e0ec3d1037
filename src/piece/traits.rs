//! Traits: parameters whose values the seed draws, so that a piece is a series.

use std::path::Path;

use super::Piece;
use super::toml::parse_trait;
use crate::error::{Error, Result, find_name};
use crate::math::Random;
use crate::sketch::{Entry, Spec, Value, is_same};
use crate::timeline::{Changes, Event};

/// Keeps the traits' random streams apart from a sketch's own.
const STREAM: u64 = 0x7661_7279 << 32;

/// One entry of `[vary]`.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Trait {
    /// That of its parameter, unless its options have names. With the seed, it is all that decides the draw.
    pub name: String,
    pub spread: Spread,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Spread {
    /// Along the slider of the number, or the colour, at this position.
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
            (_, value) => (
                value.to_string(),
                !matches!(value, Value::Number(_) | Value::Integer(_) | Value::Switch(_)),
            ),
        }
    }
}

impl Trait {
    /// One of these values of a parameter, each as likely as the next.
    pub fn among(spec: &Spec, index: usize, values: impl IntoIterator<Item = Value>) -> Self {
        let variant = |value| Variant { name: None, weight: 1.0, set: vec![(index, value)] };
        Self {
            name: spec.name.into(),
            spread: Spread::Among(values.into_iter().map(variant).collect()),
        }
    }

    pub fn between(spec: &Spec, index: usize, ends: [Value; 2]) -> Result<Self> {
        spec.check_ends(&ends)?;
        Ok(Self { name: spec.name.into(), spread: Spread::Between(index, ends) })
    }

    /// The positions of the parameters that it sets.
    pub fn parameters(&self) -> Vec<usize> {
        match &self.spread {
            Spread::Between(index, _) => vec![*index],
            Spread::Among(variants) => variants[0].set.iter().map(|change| change.0).collect(),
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
            Random::new(seed, STREAM | u64::from(crc32fast::hash(self.name.as_bytes())));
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
                return Self::between(&sketch.specs[place], place, [from, to]).ok();
            }
            Spread::Among(variants) => {
                Spread::Among(variants.iter().map(variant).collect::<Option<_>>()?)
            }
        };
        Some(Self { spread, name: self.name.clone() })
    }
}

/// A piece's values are always those that its seed draws, and an event with a seed sets those of that one.
impl Piece {
    /// Lets the seed draw a value, from the text of an entry of `[vary]`, as in `["ember", "ink"]` or
    /// `{ from = 0.001, to = 0.008 }`. [`set`](Self::set) ends that.
    ///
    /// # Errors
    ///
    /// Whenever that entry would be refused in a piece file.
    pub fn set_vary(&mut self, name: &str, values: &str) -> Result<(), Error> {
        self.vary(parse_trait(self, name, values, Path::new(name))?);
        Ok(())
    }

    /// The trait that sets a parameter.
    pub(crate) fn trait_of(&self, index: usize) -> Option<&Trait> {
        self.traits.iter().find(|known| known.parameters().contains(&index))
    }

    /// Adds a trait, in place of its parameters' events and any other trait's hold on them.
    pub(crate) fn vary(&mut self, new: Trait) {
        for index in new.parameters() {
            self.set_keys(index, self.values[index].clone(), self.keys(index));
        }
        self.traits.retain(|old| old.name != new.name);
        self.traits.push(new);
        self.draw_traits();
    }

    /// Keeps a parameter at the value that was drawn.
    pub(crate) fn lock(&mut self, index: usize) {
        self.events.iter_mut().for_each(|event| event.pinned.retain(|&other| other != index));
        self.traits.retain_mut(|known| match &mut known.spread {
            Spread::Between(own, _) => *own != index,
            Spread::Among(variants) => {
                variants
                    .iter_mut()
                    .for_each(|variant| variant.set.retain(|change| change.0 != index));
                !variants[0].set.is_empty()
            }
        });
    }

    /// What a seed draws for every parameter that varies.
    pub(crate) fn drawn(&self, seed: u32) -> Changes {
        self.traits.iter().flat_map(|known| known.draw(&self.sketch, seed).set).collect()
    }

    /// Whether a seed gives a parameter this value.
    pub(crate) fn draws(&self, seed: u32, index: usize, value: &Value) -> bool {
        let drawn = self.trait_of(index).map(|known| known.draw(&self.sketch, seed).set);
        drawn.into_iter().flatten().any(|change| change.0 == index && is_same(&change.1, value))
    }

    /// Whether an event has a value only because its seed draws it.
    pub(super) fn is_drawn_by(&self, event: &Event, (index, value): &(usize, Value)) -> bool {
        !event.pinned.contains(index)
            && event.seed.is_some_and(|seed| self.draws(seed, *index, value))
    }

    /// Gives each seed its values, but for those that an event has pinned.
    pub(super) fn draw_traits(&mut self) {
        let put =
            |old: &mut Value, new: Value| *old = if is_same(old, &new) { old.clone() } else { new };
        self.drawn(self.seed)
            .into_iter()
            .for_each(|(index, new)| put(&mut self.values[index], new));
        for place in 0..if self.traits.is_empty() { 0 } else { self.events.len() } {
            for (index, new) in
                self.events[place].seed.map(|seed| self.drawn(seed)).unwrap_or_default()
            {
                let Event { set, pinned, .. } = &mut self.events[place];
                match set.iter_mut().find(|change| change.0 == index) {
                    Some(old) if !pinned.contains(&index) => put(&mut old.1, new),
                    Some(_) => {}
                    None => set.push((index, new)),
                }
            }
        }
    }

    /// Takes those of another piece's traits that would not change its picture.
    pub(crate) fn vary_as(&mut self, other: &Self) {
        self.traits.clone_from(&other.traits);
        for index in other.traits.iter().flat_map(Trait::parameters) {
            let sets = |event: &Event| event.set.iter().any(|change| change.0 == index);
            let mut reseeds = self.events.iter().filter(|event| event.seed.is_some());
            if !(self.draws(self.seed, index, &self.values[index]) && reseeds.all(sets)) {
                self.lock(index);
            }
        }
    }

    /// Settles on one option of a trait whose options have names. Says whether there is such a trait.
    pub(crate) fn choose(&mut self, name: &str, option: &str) -> Result<bool> {
        let is_meant = |known: &&Trait| known.name.eq_ignore_ascii_case(name.trim());
        let variants = self.traits.iter().find(is_meant).map_or(&[][..], Trait::variants);
        let names: Vec<_> = variants.iter().filter_map(|variant| variant.name.as_deref()).collect();
        if names.is_empty() {
            return Ok(false);
        }
        let chosen = match find_name(name.trim(), option, names) {
            Err(_) if self.sketch.index_of(name).is_ok() => return Ok(false),
            found => variants[found?].set.clone(),
        };
        chosen.into_iter().for_each(|(index, value)| self.assign(index, value));
        Ok(true)
    }
}
