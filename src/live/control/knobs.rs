//! Which knob moves which parameter, and which pad recalls which look. That is no part of a picture,
//! so it is kept by the parameter's name in the user's state folder, and serves every piece.

use std::collections::HashMap;
use std::path::PathBuf;

use super::inbox::Signal;
use crate::error::{Error, Result};
use crate::import::decode_text;
use crate::live::stage::Move;
use crate::sketch::{Spec, Value};
use crate::warning::warn;

#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Learning {
    #[default]
    Off,
    /// It waits for a slider to be touched.
    Slider,
    /// It waits for a knob to give to this parameter.
    Knob(&'static str),
    /// It waits for a pad to give to this move.
    Pad(Move),
}

#[derive(Default)]
pub(crate) struct Knobs {
    pub learning: Learning,
    /// From a control's address to a parameter's name, or a move's.
    taught: toml::Table,
    file: Option<PathBuf>,
    /// Where endless knobs have left sliders, which is finer than their parameters' values.
    turned: HashMap<&'static str, f64>,
}

impl Knobs {
    pub fn kept_in(file: Option<PathBuf>) -> Self {
        let Some(path) = file.as_ref().filter(|path| path.exists()) else {
            return Self { file, ..Self::default() };
        };
        let bytes = std::fs::read(path).map_err(|cause| cause.to_string());
        let parse = |bytes: Vec<u8>| decode_text(&bytes).0.parse::<toml::Table>();
        match bytes.and_then(|bytes| parse(bytes).map_err(|cause| cause.to_string())) {
            Ok(taught) => Self { taught, file, ..Self::default() },
            Err(cause) => {
                let error = Error::reading(path, cause.trim_end());
                warn(error.and("until it is mended, knobs are not remembered"));
                Self::default()
            }
        }
    }

    pub fn learn(&mut self, on: bool) {
        self.learning = if on { Learning::Slider } else { Learning::Off };
    }

    /// Chooses the parameter to teach, when it is set in the panel.
    pub fn touch(&mut self, spec: &Spec) {
        if self.learning != Learning::Off && spec.along(0.0).is_some() {
            self.learning = Learning::Knob(spec.name);
        }
    }

    /// Chooses the move to teach, when it is made in the window. It says whether it did.
    pub fn touch_move(&mut self, made: Move) -> bool {
        let is_taught = self.learning != Learning::Off && made.name().is_some();
        self.learning = if is_taught { Learning::Pad(made) } else { self.learning };
        is_taught
    }

    /// Gives a knob to the parameter or the move that waits for one, in place of any that it had. It
    /// returns the words for that, and whether it is a pad.
    pub fn teach(&mut self, signal: &Signal) -> Result<Option<(String, bool)>> {
        let (address, is_pad) = (&signal.address, matches!(self.learning, Learning::Pad(_)));
        let name = match self.learning {
            _ if !signal.can_be_taught() => return Ok(None),
            Learning::Knob(name) => name.into(),
            Learning::Pad(made) if let Some(name) = made.name() => name,
            _ => return Ok(None),
        };
        self.learning = Learning::Off;
        self.taught.retain(|_, known| known.as_str() != Some(&name));
        self.taught.insert(address.into(), name.clone().into());
        if let Some(path) = &self.file {
            (path.parent().map_or(Ok(()), std::fs::create_dir_all))
                .and_then(|()| std::fs::write(path, self.taught.to_string()))
                .map_err(|cause| Error::writing(path, cause))?;
        }
        let verb = if is_pad { "is now for" } else { "now moves" };
        Ok(Some((format!("{address} {verb} {name}"), is_pad)))
    }

    /// The share of its slider that a parameter with this value comes to when its knob is turned.
    pub fn turn(&mut self, spec: &Spec, now: &Value, turn: f64) -> f64 {
        let is_there = |&share: &f64| spec.along(share).as_ref() == Some(now);
        let reaches = |&share: &f64| {
            let number = spec.along(share).and_then(|value| value.number());
            is_there(&share) || number.zip(now.number()).is_some_and(|(own, now)| own >= now)
        };
        let found = || (0..=1000).map(|notch| f64::from(notch) / 1000.0).find(reaches);
        let from = self.turned.get(spec.name).copied().filter(is_there).or_else(found);
        let share = (from.unwrap_or(1.0) + turn).clamp(0.0, 1.0);
        self.turned.insert(spec.name, share);
        share
    }

    pub fn parameter(&self, address: &str) -> Option<&str> {
        self.taught.get(address)?.as_str()
    }
}
