//! The sketches and presets of a program.

use std::sync::Arc;

use super::entry::Entry;
use crate::error::{Error, Result, find_name};

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Preset {
    pub name: &'static str,
    /// The text of a piece file.
    pub text: &'static str,
}

impl Preset {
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
    /// The names and text of its own source files, if it carries them.
    pub source: &'static [(&'static str, &'static str)],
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

    /// The sketch that takes the place of a sketch from earlier code: the one of that name, else the first.
    pub fn successor_of(&self, sketch: &Entry) -> &Arc<Entry> {
        self.sketches.iter().find(|entry| entry.name == sketch.name).unwrap_or(&self.sketches[0])
    }

    pub fn preset(&self, name: &str) -> Option<Preset> {
        self.presets.iter().copied().find(|preset| preset.name.eq_ignore_ascii_case(name.trim()))
    }

    pub fn find(&self, name: &str) -> Result<&Arc<Entry>> {
        let names = self.sketches.iter().map(|entry| entry.name);
        let entry = &self.sketches[find_name("sketch", name, names)?];
        entry.check().map(|()| entry)
    }
}
