//! Letting a parameter vary with the seed, and seeing what another seed would give.

use super::Session;
use crate::canvas::{Color, Palette};
use crate::error::{Error, Result};
use crate::live::history::Snapshot;
use crate::piece::{Piece, Trait, carry};
use crate::sketch::{Kind, Spec, Value};

/// How far a number varies at first: by this factor each way, or this share of a linear slider.
const FACTOR: f64 = 2.0;
const SHARE: f64 = 0.15;

impl Session {
    /// The trait that a parameter had when the piece was opened, or else a new one around its value.
    pub(super) fn trait_for(&self, index: usize) -> Result<Trait> {
        let sketch = self.piece().sketch();
        let opened = Some(&self.model).filter(|opened| opened.sketch().name == sketch.name);
        let opened = opened.map(|opened| carry(&opened, sketch, 0).0);
        match opened.as_ref().and_then(|opened| opened.trait_of(index)) {
            Some(known) => Ok(known.clone()),
            None => around(&sketch.specs[index], index, self.settings().swap_remove(index)),
        }
    }

    /// The piece as it stands, with another seed: at the same moment, or at the one that a still shows.
    pub fn with_seed(&self, seed: u32, same_moment: bool) -> Piece {
        let Snapshot { piece, step, .. } = self.snapshot(Vec::new());
        let mut piece = if same_moment { piece.still(step.into()) } else { piece.as_left_at(step) };
        piece.set_seed(seed);
        piece
    }
}

fn around(spec: &Spec, index: usize, value: Value) -> Result<Trait> {
    let options = match (spec.kind, &value) {
        (Kind::Choice(names), _) => names.iter().copied().map(Value::Choice).collect(),
        (Kind::Switch, _) => vec![Value::Switch(false), Value::Switch(true)],
        (_, Value::Palette(own)) => {
            let others =
                Palette::named().filter(|other| other != own && other.to_string() != "gray");
            [own.clone()].into_iter().chain(others).map(Value::Palette).collect()
        }
        (_, Value::Color(_)) => {
            let way = [value, Value::Color(Color::hex(0x808080))];
            return Trait::between(spec, index, [0.0, 0.3].map(|share| spec.between(&way, share)));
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
            return Trait::between(spec, index, ends.map(|end| spec.nearest(end, 3)));
        }
        _ => {
            let name = spec.name;
            return Err(Error::usage(format!(
                "to vary {name}, list its values under [vary] in the piece's file"
            )));
        }
    };
    Ok(Trait::among(spec, index, options))
}
