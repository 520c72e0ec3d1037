//! Adding, removing, moving and renaming layers, and what one layer has to do with another.

use std::sync::Arc;

use super::restack::Mapping;
use super::{Piece, Trait};
use crate::error::{Error, Result};
use crate::flow::STEPS_PER_SECOND;
use crate::formula::Program;
use crate::sketch::{Entry, Layer, Matte, Value, check_layer_name, free_layer_name, steps_in};
use crate::timeline::Event;

/// A change to the stack. A `usize` is a layer's position, from the bottom up. A piece of one sketch counts as one layer.
#[derive(Clone)]
#[cfg_attr(not(any(feature = "window", feature = "light")), allow(dead_code))]
pub(crate) enum LayerEdit {
    /// A layer at this position, with a name like this one, that shows a piece of one sketch.
    Insert(usize, String, Box<Piece>),
    /// The layer keeps its name and its settings.
    Replace(usize, Box<Piece>),
    /// The copy lies just above it.
    Duplicate(usize),
    Remove(usize),
    /// From one position to another.
    Move(usize, usize),
    Rename(usize, String),
}

/// A layer of a new stack.
struct Planned<'a> {
    name: String,
    /// The layer that it was.
    old: Option<&'a Layer>,
    /// What it shows, if that is not what it did.
    source: Option<&'a Piece>,
    is_copy: bool,
}

impl Piece {
    pub(super) fn edit_layers(&mut self, edit: LayerEdit) -> Result<()> {
        let stack = self.sketch.stack();
        let guides = self.sketch.guides.iter().map(|guide| guide.name);
        let mut plan: Vec<Planned> = Vec::new();
        for layer in &stack {
            // A sketch may have a name that a layer may not.
            let name = if self.sketch.has_layers() {
                layer.name.into()
            } else {
                free_layer_name(layer.name, &Vec::from_iter(guides.clone()))
            };
            plan.push(Planned { name, old: Some(layer), source: None, is_copy: false });
        }
        let names: Vec<_> = plan.iter().map(|layer| layer.name.clone()).collect();
        let mut names: Vec<_> =
            names.iter().map(String::as_str).chain(guides.map(|name| name as &str)).collect();
        match &edit {
            LayerEdit::Insert(place, name, source) => {
                let name = free_layer_name(name, &names);
                check_layer_name(&name, &names, plan.len())?;
                plan.insert(
                    *place,
                    Planned { name, old: None, source: Some(source), is_copy: false },
                );
            }
            LayerEdit::Replace(place, source) => plan[*place].source = Some(source),
            &LayerEdit::Duplicate(place) => {
                let name = free_layer_name(names[place], &names);
                check_layer_name(&name, &names, plan.len())?;
                plan.insert(place + 1, Planned { name, is_copy: true, ..plan[place] });
            }
            LayerEdit::Remove(_) if plan.len() == 1 => {
                return Err(Error::usage(
                    "a piece needs a layer; add another before you delete this one",
                ));
            }
            LayerEdit::Remove(place) => drop(plan.remove(*place)),
            &LayerEdit::Move(from, to) => {
                let moved = plan.remove(from);
                plan.insert(to, moved);
            }
            LayerEdit::Rename(place, name) => {
                names.remove(*place);
                check_layer_name(name, &names, plan.len() - 1)?;
                plan[*place].name.clone_from(name);
            }
        }
        let new = self.restacked(&plan);
        let keeps_all = !matches!(edit, LayerEdit::Remove(_) | LayerEdit::Replace(..));
        if keeps_all && new.formulas().count() < self.formulas().count() {
            return Err(Error::usage(
                "a formula names the layer, so its name must start with a letter, and have no space or -",
            ));
        }
        *self = if matches!(edit, LayerEdit::Remove(_)) { new.simplified() } else { new };
        Ok(())
    }

    fn restacked(&self, plan: &[Planned]) -> Self {
        let sketch = |layer: &Planned| {
            let own = layer.source.map(Self::sketch).or(layer.old.map(|old| &old.sketch));
            own.expect("a layer is old or has a source").clone()
        };
        let sketch = Entry::layered(
            &plan.iter().map(|layer| (&*layer.name, sketch(layer))).collect::<Vec<_>>(),
        )
        .guided_as(&self.sketch);
        let (mut piece, mut kept, mut copied) =
            (self.emptied_for(&sketch), Mapping::new(self), Mapping::new(self));
        kept.finish(&self.sketch, &sketch);
        kept.guides(&self.sketch, &sketch);
        for (planned, new) in plan.iter().zip(&sketch.layers) {
            match planned.old {
                Some(old) if planned.is_copy => copied.layer(old, new),
                Some(old) if planned.source.is_some() => kept.settings(old, new),
                Some(old) => kept.layer(old, new),
                None => {}
            }
        }
        piece.copy_from(self, &kept);
        piece.copy_from(self, &copied);
        for (place, planned) in plan.iter().enumerate() {
            planned.source.inspect(|source| piece.fill_layer(place, source, false));
        }
        piece.completed()
    }

    /// As a piece of one sketch, if it has one layer and makes no use of that layer's settings.
    pub(crate) fn simplified(self) -> Self {
        let [only] = &self.sketch.layers[..] else { return self };
        let is_unused = |index: usize| {
            let is_default = |value: &Value| *value == self.spec(index).default;
            self.each_value().all(|(of, value)| of != index || is_default(value))
                && self.formulas().all(|(of, program)| {
                    of != index && program.parameters().all(|read| read != index)
                })
        };
        // An obstacle could not name the layer any more.
        let is_obstacle = self.each_value().any(|own| *own.1 == Value::Layer(only.name));
        if is_obstacle || !only.settings.clone().all(is_unused) {
            return self;
        }
        let mut mapping = Mapping::new(&self);
        mapping.layer(only, &only.sketch.stack()[0]);
        let sketch = only.sketch.guided_as(&self.sketch);
        mapping.finish(&self.sketch, &sketch);
        mapping.guides(&self.sketch, &sketch);
        let mut piece = self.emptied_for(&sketch);
        piece.copy_from(&self, &mapping);
        piece.completed()
    }

    /// Every value in it with its parameter's position: the first ones, and those of its events, keyframes,
    /// traits and looks.
    pub(super) fn each_value(&self) -> impl Iterator<Item = (usize, &Value)> {
        let looks = self.looks.iter().flatten().flat_map(|look| &look.values);
        let changes = self.changes().chain(looks).map(|(index, value)| (*index, value));
        self.values
            .iter()
            .enumerate()
            .chain(changes)
            .chain(self.traits.iter().flat_map(Trait::values))
    }

    /// Every drive and formula in it, each with its parameter's position.
    pub(super) fn formulas(&self) -> impl Iterator<Item = (usize, &Arc<Program>)> {
        let formulas = self.each_value().filter_map(|(index, value)| match value {
            Value::Formula(formula) => Some((index, formula.program()?)),
            _ => None,
        });
        self.drives.iter().map(|(index, drive)| (*index, drive)).chain(formulas)
    }

    /// The names of the parameters outside a layer that have it as a matte or a file, or read its values.
    pub(crate) fn users_of(&self, layer: &Layer) -> Vec<&'static str> {
        let names_it = |&(index, value): &(usize, &Value)| match *value {
            Value::Layer(name) => name == layer.name,
            Value::Layers(Some(names)) => names.contains(&layer.name),
            Value::Choice(name) if self.sketch.is_matte(index) => {
                Matte(name).layer().is_some_and(|matte| matte.0 == layer.name)
            }
            _ => false,
        };
        let reading = self
            .formulas()
            .filter(|(_, program)| program.parameters().any(|read| layer.all().contains(&read)));
        let users =
            self.each_value().filter(names_it).map(|user| user.0).chain(reading.map(|user| user.0));
        let users: std::collections::BTreeSet<_> =
            users.filter(|index| !layer.all().contains(index)).collect();
        users.into_iter().map(|index| self.spec(index).name).collect()
    }

    /// A warning if a layer comes too late to be in the piece's clip.
    pub(crate) fn layer_advice(&self) -> Option<String> {
        let end = self.range()[1];
        let late = |layer: &Layer| match self.value(layer.setting("show")?) {
            Value::Times(times) => Some((
                layer.name,
                *times.seconds().first().filter(|&&start| steps_in(start) >= end)?,
            )),
            _ => None,
        };
        let (name, start) = self.sketch.layers.iter().find_map(late)?;
        let end = (end / f64::from(STEPS_PER_SECOND) * 100.0).round() / 100.0;
        Some(format!("{name} first shows at {start} seconds, and the clip ends at {end}"))
    }

    /// Whether a layer is sure to have the same ink at every step in both pieces. `is_guided` says whether
    /// its sketch asks for guides.
    pub(crate) fn draws_layer_as(&self, other: &Self, layer: &Layer, is_guided: bool) -> bool {
        let placing = ["at", "size", "turn", "opaque", "seed"].map(|name| layer.setting(name));
        let guides =
            self.sketch.guides.iter().filter(|_| is_guided).flat_map(|own| own.params.clone());
        let own: Vec<_> =
            layer.params.clone().chain(placing.into_iter().flatten()).chain(guides).collect();
        let stage = |piece: &Self| {
            (
                piece.seed,
                piece.canvas,
                piece.loop_steps,
                piece.warm_up,
                piece.tile,
                piece.sound.clone(),
            )
        };
        let has_sketch = |theirs: &Layer| {
            theirs.name == layer.name && Arc::ptr_eq(&theirs.sketch, &layer.sketch)
        };
        let events = |piece: &Self| -> Vec<_> {
            let part = |event: &Event| {
                let set =
                    event.set.iter().filter(|change| own.contains(&change.0)).cloned().collect();
                let cuts = [event.restarts(&piece.sketch), event.opens_scene(&piece.sketch)];
                (Event { set, pinned: Vec::new(), ..event.clone() }, cuts)
            };
            let matters = |(event, cuts): &(Event, _)| {
                *cuts != [false; 2] || *event != Event { step: event.step, ..Event::default() }
            };
            piece.events.iter().map(part).filter(matters).collect()
        };
        let is_same = |&index: &usize| {
            (self.value(index), self.origins[index], self.keys(index), self.drives.get(&index))
                == (
                    other.value(index),
                    other.origins[index],
                    other.keys(index),
                    other.drives.get(&index),
                )
        };
        let uses_layers = self
            .each_value()
            .any(|(index, value)| own.contains(&index) && matches!(value, Value::Layer(_)));
        let reads_others = self.formulas().any(|(index, program)| {
            own.contains(&index) && program.parameters().any(|read| !own.contains(&read))
        });
        self.sketch.is_like(&other.sketch)
            && self.sketch.specs.len() == other.sketch.specs.len()
            && other
                .sketch
                .layers
                .iter()
                .any(|theirs| has_sketch(theirs) && theirs.params == layer.params)
            && !(uses_layers || reads_others)
            && stage(self) == stage(other)
            && own.iter().all(is_same)
            && events(self) == events(other)
    }
}
