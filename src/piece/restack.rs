//! Copying a piece's values, and all that changes them, to where their parameters lie in another stack of layers.

use std::path::Path;
use std::sync::Arc;

use super::{Look, Piece, Trait};
use crate::sketch::{Entry, Group, GuideEntry, Kind, Layer, Matte, Value};
use crate::sort;
use crate::timeline::{Changes, Event, Keyframe};

/// What becomes of a piece's parameters and layers in another piece.
pub(super) struct Mapping {
    /// The new position of each parameter that is copied.
    places: Vec<Option<usize>>,
    /// Each layer as it was, and as it is.
    layers: Vec<[Layer; 2]>,
    /// The same for each guide.
    guides: Vec<[GuideEntry; 2]>,
}

impl Mapping {
    pub fn new(source: &Piece) -> Self {
        Self { places: vec![None; source.values.len()], layers: Vec::new(), guides: Vec::new() }
    }

    /// Leaves the sketch or the layers where they are, under the same names.
    pub fn same_layers(source: &Arc<Entry>) -> Self {
        let end = source.unguided().finish().start;
        let places = (0..source.specs.len()).map(|index| (index < end).then_some(index)).collect();
        Self { places, layers: Vec::new(), guides: Vec::new() }
    }

    /// Copies a guide to one of the same kind.
    pub fn guide(&mut self, old: &GuideEntry, new: &GuideEntry) {
        self.pair(old.params.clone().zip(new.params.clone()));
        self.guides.push([old.clone(), new.clone()]);
    }

    /// Copies every guide to an entry that has the same ones.
    pub fn guides(&mut self, old: &Entry, new: &Entry) {
        old.guides.iter().zip(&new.guides).for_each(|(old, new)| self.guide(old, new));
    }

    /// Copies a layer's settings.
    pub fn settings(&mut self, old: &Layer, new: &Layer) {
        self.pair(old.settings.clone().zip(new.settings.clone()));
        self.layers.push([old.clone(), new.clone()]);
    }

    /// Copies a whole layer to one that has the same sketch.
    pub fn layer(&mut self, old: &Layer, new: &Layer) {
        self.pair(old.params.clone().zip(new.params.clone()));
        self.settings(old, new);
    }

    pub fn finish(&mut self, old: &Entry, new: &Entry) {
        self.pair(old.finish().zip(new.finish()));
    }

    fn pair(&mut self, pairs: impl Iterator<Item = (usize, usize)>) {
        pairs.for_each(|(old, new)| self.places[old] = Some(new));
    }

    fn layer_name(&self, name: &'static str) -> &'static str {
        self.layers.iter().find(|[old, _]| old.name == name).map_or(name, |[_, new]| new.name)
    }

    /// A formula with the new names of the layers and the guides in it. The drives of the finish and of
    /// guides are in no layer, so they need whole names.
    fn formula(&self, text: &str, needs_whole_names: bool) -> String {
        let is_letter = |c: char| c.is_alphanumeric() || c == '_';
        let renamed = |word: &str, [old, new]: &[Layer; 2]| {
            let short = match word.split_once('.') {
                _ if old.settings.is_empty() => {
                    Some(word).filter(|_| needs_whole_names && !word.ends_with('('))
                }
                parts => parts
                    .filter(|parts| parts.0.to_lowercase() == old.name.to_lowercase())
                    .map(|parts| parts.1),
            }?;
            // Otherwise it is a name of the formula's own, as in `p.x`.
            let first = short.split(|c| !is_letter(c)).next()?;
            let is_parameter = old.sketch.index_of(first).is_ok()
                || first == Group::LAYER && !old.settings.is_empty();
            is_parameter.then(|| whole_name(new, short))
        };
        let of_guide = |word: &str, [old, new]: &[GuideEntry; 2]| {
            let (first, rest) = word.split_once('.')?;
            old.setting(&rest.split(|c| !is_letter(c)).next()?.to_lowercase())?;
            (first.to_lowercase() == old.name.to_lowercase())
                .then(|| format!("{}.{rest}", new.name))
        };
        let words = text.split_inclusive(|c| !is_letter(c) && c != '.');
        words
            .map(|word| {
                let guide = self.guides.iter().find_map(|guide| of_guide(word, guide));
                guide
                    .or_else(|| self.layers.iter().find_map(|layer| renamed(word, layer)))
                    .unwrap_or(word.into())
            })
            .collect()
    }

    /// A value that names a layer which has gone gives way to the default.
    fn value(&self, value: &Value, to: &Entry, place: usize) -> Value {
        let spec = &to.specs[place];
        let text = match *value {
            Value::Layer(name) => self.layer_name(name).into(),
            Value::Choice(name) if to.is_matte(place) => match Matte(name).layer() {
                Some((name, is_inverse)) => {
                    format!("{}{}", if is_inverse { "!" } else { "" }, self.layer_name(name))
                }
                None => return value.clone(),
            },
            Value::Layers(Some(names)) => {
                let is_alone = spec.layers.is_empty()
                    && self.layers.iter().any(|[old, _]| names.contains(&old.name));
                let names = names.iter().map(|name| self.layer_name(name));
                let kept =
                    names.filter(|name| spec.layers.contains(name)).chain([Value::NO_LAYERS]);
                if is_alone { String::new() } else { kept.collect::<Vec<_>>().join(",") }
            }
            Value::Formula(ref formula) => self.formula(&formula.to_string(), false),
            _ => return value.clone(),
        };
        let is_gone = matches!(spec.kind, Kind::File(_)) && !spec.layers.contains(&&*text);
        spec.parse(&text, Path::new("")).ok().filter(|_| !is_gone).unwrap_or(spec.default.clone())
    }

    fn change(&self, to: &Entry, index: usize, value: &Value) -> Option<(usize, Value)> {
        let place = self.places[index]?;
        Some((place, self.value(value, to, place)))
    }

    fn changes(&self, to: &Entry, changes: &Changes) -> Changes {
        changes.iter().filter_map(|(index, value)| self.change(to, *index, value)).collect()
    }

    /// A trait that belongs to one layer takes that layer's name. Its key stays, so it draws as it did.
    fn trait_name(&self, known: &Trait, taken: &[Trait]) -> String {
        let parameters = known.parameters();
        let of_guide = |[old, new]: &[GuideEntry; 2]| {
            Some(format!("{}.{}", new.name, known.name.strip_prefix(old.name)?.strip_prefix('.')?))
        };
        if let Some(name) = self.guides.iter().find_map(of_guide) {
            return name;
        }
        let owner = self
            .layers
            .iter()
            .find(|[old, _]| parameters.iter().any(|index| old.all().contains(index)));
        let Some([old, new]) = owner else { return known.name.clone() };
        let short = old.short(&known.name);
        let is_own = short != known.name || old.settings.is_empty();
        match is_own || taken.iter().any(|other| other.name == known.name) {
            true => whole_name(new, short),
            false => known.name.clone(),
        }
    }
}

/// The name of something of a layer's, as the whole piece knows it.
fn whole_name(layer: &Layer, short: &str) -> String {
    if layer.settings.is_empty() { short.into() } else { format!("{}.{short}", layer.name) }
}

impl Piece {
    /// This piece for another stack, with every default. Its events and looks are there, but set nothing yet.
    pub(super) fn emptied_for(&self, sketch: &Arc<Entry>) -> Self {
        let Self { sketch, values, origins, drives, code, .. } = Self::of(sketch, self.seed);
        let (traits, keyframes) = Default::default();
        let event = |old: &Event| Event { set: Vec::new(), pinned: Vec::new(), ..old.clone() };
        let look = |old: &Arc<Look>| Look { seed: old.seed, values: Vec::new() }.into();
        let events = self.events.iter().map(event).collect();
        let looks = self.looks.each_ref().map(|old| old.as_ref().map(look));
        let code = code.map(|running| self.code.clone().unwrap_or(running));
        Self {
            sketch,
            values,
            origins,
            drives,
            code,
            traits,
            keyframes,
            events,
            looks,
            ..self.clone()
        }
    }

    /// Takes some parameters from another piece, which has either the same events and looks as this one or none.
    pub(super) fn copy_from(&mut self, source: &Self, mapping: &Mapping) {
        let (to, mut source) = (self.sketch.clone(), source.clone());
        for index in source.parameters() {
            let Some((place, value)) = mapping.change(&to, index, source.value(index)) else {
                source.lock(index);
                continue;
            };
            (self.values[place], self.origins[place]) = (value, source.origins[index]);
            let is_in_no_layer = to.is_finish(place) || to.guide_of(place).is_some();
            let drive =
                source.drives.get(&index).map(|drive| mapping.formula(&drive.text, is_in_no_layer));
            self.drive(place, drive.and_then(|text| to.specs[place].parse_drive(&text).ok()?));
        }
        for (own, old) in self.events.iter_mut().zip(&source.events) {
            own.set.extend(mapping.changes(&to, &old.set));
            own.pinned.extend(old.pinned.iter().filter_map(|&index| mapping.places[index]));
        }
        for (own, old) in self.looks.iter_mut().flatten().zip(source.looks.iter().flatten()) {
            Arc::make_mut(own).values.extend(mapping.changes(&to, &old.values));
        }
        let keyframe = |old: &Keyframe| Keyframe { set: mapping.changes(&to, &old.set), ..*old };
        self.keyframes
            .extend(source.keyframes.iter().map(keyframe).filter(|new| !new.set.is_empty()));
        sort::by(&mut self.keyframes, |a, b| a.seconds.total_cmp(&b.seconds));
        for old in &source.traits {
            let name = mapping.trait_name(old, &self.traits);
            let new = old.carried(&to, |index, value| mapping.change(&to, index, value));
            self.traits.extend(new.map(|new| Trait { name, ..new }));
        }
    }

    /// Makes a layer show the sketch of a piece that has no layers, with its values, drives, traits and
    /// keyframes. The layer must have that sketch already.
    pub(super) fn fill_layer(&mut self, place: usize, source: &Self, takes_finish: bool) {
        let mut mapping = Mapping::new(source);
        mapping.layer(&source.sketch.stack()[0], &self.sketch.stack()[place]);
        if takes_finish {
            mapping.finish(&source.sketch, &self.sketch);
        }
        self.copy_from(&Self { looks: Default::default(), ..source.as_left_at(0) }, &mapping);
    }

    /// Drops the events that nothing was copied to, and fills in what the seeds and the looks lack.
    pub(super) fn completed(mut self) -> Self {
        self.events.retain(|event| {
            let Event { step, glide, dissolve, .. } = *event;
            *event != Event { step, glide, dissolve, ..Event::default() }
        });
        self.draw_traits();
        let complete = |look: &Arc<Look>| self.complete(look.seed, look.values.clone());
        self.looks = self.looks.each_ref().map(|look| look.as_ref().map(complete));
        self
    }
}
