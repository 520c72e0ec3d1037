//! What a visitor has made of a page's piece. It is all that a link holds, and the page draws
//! nothing else, so a link opens just what was seen.

use std::path::Path;

use crate::error::{Error, Result};
use crate::piece::{Edit, Piece};
use crate::sketch::{Kind, Spec, Value};
use crate::timeline::Event;

/// A name and the text of a value, as `--set` takes them.
pub(super) type Setting = (String, String);

#[derive(Debug, Clone, Default, PartialEq)]
pub(super) struct UrlState {
    pub seed: Option<u32>,
    pub step: Option<u32>,
    /// For all time.
    pub settings: Vec<Setting>,
    /// What was changed and stirred while it played, in order of step. None has a seed.
    pub events: Vec<Event>,
}

/// The value that a visitor's text stands for. It is checked as any other, and can name no file.
pub(super) fn parse_value(spec: &Spec, text: &str) -> Result<Value> {
    match spec.kind {
        Kind::File(_) => Err(Error::usage("an address cannot name a file").at(spec.name)),
        Kind::Palette => text.parse().map(Value::Palette).map_err(|error| error.at(spec.name)),
        _ => spec.parse(text, Path::new("")),
    }
}

impl UrlState {
    /// The piece that it leads to.
    pub fn piece(&self, own: &Piece) -> Result<Piece> {
        let mut piece = own.clone();
        self.seed.inspect(|&seed| piece.set_seed(seed));
        for (name, text) in &self.settings {
            piece.apply(Edit::parse(&piece, name, text, |spec| parse_value(spec, text))?, 0)?;
        }
        if let Some(first) = self.events.first() {
            if piece.loop_steps.is_some() {
                return Err(Error::usage("a loop cannot have a take"));
            }
            // In a link, the visitor's first change takes the place of all the later events of a take.
            piece.events.retain(|event| event.step <= first.step);
            piece.events.extend_from_slice(&self.events);
        }
        piece.step = self.step.map(f64::from).or(piece.step);
        Ok(piece)
    }

    /// Gives a parameter one value for all time.
    pub fn set(&mut self, own: &Piece, setting: Setting) {
        if let Ok(index) = own.sketch().index_of(&setting.0) {
            self.events.retain_mut(|event| {
                let was_set = event.set.iter().any(|change| change.0 == index);
                event.set.retain(|change| change.0 != index);
                !was_set || !event.set.is_empty() || event.pointer.is_some()
            });
        }
        put(&mut self.settings, setting);
    }

    /// The settings as the events leave them.
    pub fn latest(&self, own: &Piece) -> Vec<Setting> {
        let mut settings = self.settings.clone();
        for (index, value) in self.events.iter().flat_map(|event| &event.set) {
            put(&mut settings, (own.spec(*index).name.into(), value.to_string()));
        }
        settings
    }

    /// The state for a fresh start, with the values that it has come to.
    pub fn settled(&self, own: &Piece) -> Self {
        Self { settings: self.latest(own), events: Vec::new(), ..*self }
    }
}

fn put(settings: &mut Vec<Setting>, new: Setting) {
    match settings.iter_mut().find(|old| old.0 == new.0) {
        Some(old) => *old = new,
        None => settings.push(new),
    }
}
