//! The sketches and presets of a program.

use std::sync::Arc;

use super::entry::Entry;
use super::origin::Origin;
use crate::error::{Error, Result, find_name};

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Preset {
    pub name: &'static str,
    /// The text of a piece file.
    pub text: &'static str,
}

impl Preset {
    /// Whether its text starts a layer or a guide. If so, it cannot be a layer.
    #[cfg(any(feature = "window", feature = "light"))]
    pub fn is_composed(self) -> bool {
        let starts_one =
            |line: &str| ["[[layers]]", "[[guides]]"].iter().any(|own| line.starts_with(own));
        self.text.lines().map(str::trim_start).any(starts_one)
    }

    /// The comment on its first line.
    pub fn description(self) -> &'static str {
        let first = self.text.trim_start_matches('\u{feff}').trim_start().lines().next();
        first.and_then(|line| line.strip_prefix('#')).unwrap_or_default().trim()
    }
}

/// What a program offers.
#[derive(Debug, Clone, Default)]
pub(crate) struct Catalog {
    /// The default one comes first.
    pub sketches: Vec<Arc<Entry>>,
    pub presets: Vec<Preset>,
    /// The library's own sketches and presets, which can be layers among these.
    pub bundled: Option<Arc<Self>>,
}

impl Catalog {
    pub fn of(sketches: impl IntoIterator<Item = Arc<Entry>>) -> Self {
        Self { sketches: sketches.into_iter().collect(), ..Self::default() }
    }

    /// Fails unless it has sketches, and each thing in it has a name of its own.
    pub fn check(&self) -> Result<()> {
        let names: Vec<_> = self.sketches.iter().map(|entry| entry.name).collect();
        let presets = &self.presets;
        for (index, Preset { name, .. }) in presets.iter().enumerate() {
            let mut taken = names.iter().chain(presets[..index].iter().map(|other| &other.name));
            if taken.any(|other| other.eq_ignore_ascii_case(name)) {
                return Err(Error::failure(format!(
                    "the preset {name:?} has the name of a sketch or of another preset; give it its own"
                )));
            }
        }
        let problem = match (0..names.len()).find(|&i| names[..i].contains(&names[i])) {
            Some(i) => format!("two sketches are named {:?}; give each its own NAME", names[i]),
            None if names.is_empty() => {
                "this program has no sketches; add one with App::sketch".into()
            }
            None => return Ok(()),
        };
        Err(Error::failure(problem))
    }

    /// What takes the place of a sketch or a stack from earlier code. For a sketch that is the one of
    /// its name, else the first. A bundled sketch stays.
    pub fn successor_of(&self, sketch: &Arc<Entry>) -> Arc<Entry> {
        let (old, new) = (sketch.unguided(), self.unguided_successor_of(sketch.unguided()));
        if Arc::ptr_eq(old, &new) { sketch.clone() } else { new.guided_as(sketch) }
    }

    fn unguided_successor_of(&self, sketch: &Arc<Entry>) -> Arc<Entry> {
        if !sketch.has_layers() {
            let named = self.sketches.iter().find(|entry| entry.name == sketch.name);
            let bundled = matches!(sketch.origin, Origin::Bundled).then_some(sketch);
            return bundled.or(named).unwrap_or(&self.sketches[0]).clone();
        }
        let stack: Vec<_> =
            sketch.layers.iter().map(|old| (old.name, self.successor_of(&old.sketch))).collect();
        let mut pairs = stack.iter().zip(&sketch.layers);
        let is_unchanged = pairs.all(|(new, old)| Arc::ptr_eq(&new.1, &old.sketch));
        if is_unchanged { sketch.clone() } else { Entry::layered(&stack) }
    }

    pub fn preset(&self, name: &str) -> Option<Preset> {
        self.presets.iter().copied().find(|preset| preset.name.eq_ignore_ascii_case(name.trim()))
    }

    /// With the bundled sketches and presets after its own: all that can be a layer.
    pub fn for_layers(&self) -> Self {
        let mut all = Self { bundled: None, ..self.clone() };
        let Some(bundled) = &self.bundled else { return all };
        let is_free = |name: &str| self.find(name).is_err() && self.preset(name).is_none();
        all.sketches.extend(bundled.sketches.iter().filter(|entry| is_free(entry.name)).cloned());
        all.presets.extend(bundled.presets.iter().filter(|preset| is_free(preset.name)));
        all
    }

    /// The catalog that a preset is from, and whose sketches it names.
    pub fn home_of(&self, preset: Preset) -> &Self {
        self.bundled.as_deref().filter(|_| !self.presets.contains(&preset)).unwrap_or(self)
    }

    pub fn find(&self, name: &str) -> Result<&Arc<Entry>> {
        let names = self.sketches.iter().map(|entry| entry.name);
        let entry = &self.sketches[find_name("sketch", name, names)?];
        entry.check().map(|()| entry)
    }
}
