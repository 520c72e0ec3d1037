//! What a page will ask of a phone. The artist's own values are drawn whatever they are.

use crate::error::{Error, Result};
use crate::piece::Piece;
use crate::sketch::{Kind, Spec, Value};

/// Of anything that a parameter counts.
const COUNT: u32 = 250_000;
/// In a text or a formula.
const CHARACTERS: usize = 1000;
/// What to do instead.
pub(super) const ELSEWHERE: &str = "flowfield itself can open this link";

/// A whole number on a logarithmic slider is taken to be a count.
fn counts(spec: &Spec) -> bool {
    spec.kind == Kind::Integer && spec.log
}

/// The largest value that a visitor can give a parameter, if that is a count.
pub(super) fn most(own: &Piece, index: usize) -> Option<f64> {
    let spec = own.spec(index);
    let artists = own.value(index).number().filter(|_| counts(spec))?;
    Some(artists.max(COUNT.into()).min(spec.range[1]))
}

/// Fails if a visitor's value is too much.
pub(super) fn check(own: &Piece, index: usize, value: &Value) -> Result<()> {
    let length = |value: &Value| value.to_string().chars().count();
    let (asked, allowed, unit) = match value {
        Value::Integer(count) if let Some(most) = most(own, index) => {
            (*count as usize, most as usize, "")
        }
        Value::Text(_) | Value::Formula(_) => {
            (length(value), length(own.value(index)).max(CHARACTERS), " characters")
        }
        _ => return Ok(()),
    };
    if asked <= allowed {
        return Ok(());
    }
    let problem =
        format!("{asked}{unit} would be too much for a phone; a page draws up to {allowed}");
    Err(Error::usage(problem).at(own.spec(index).name))
}

/// A warning for the artist, if the piece has more of something than a visitor could ask for.
pub(super) fn advice(piece: &Piece) -> Option<String> {
    let mut values = piece.sketch().specs.iter().zip(&piece.values);
    let (spec, value) =
        values.find(|(spec, value)| counts(spec) && value.number() > Some(COUNT.into()))?;
    Some(format!("{} is {value}, and more than {COUNT} may be too much for a phone", spec.name))
}
