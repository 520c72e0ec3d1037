//! What each message from a controller means.

use super::inbox::{Argument, PREFIX, PROGRAM, Signal};
use super::knobs::Knobs;
use crate::error::{Error, Result};
use crate::live::stage::Move;
use crate::piece::{LOOKS, Piece};
use crate::playback::Transport;
use crate::sketch::{Kind, Spec, Value};
use crate::units::{parse_glide, parse_whole};

/// What a signal asks for.
pub(crate) enum Control {
    Seed(u32),
    Set(usize, Value),
    Clear,
    /// The steps that later changes take to arrive.
    Glide(u32),
    Make(Move),
}

/// Some senders repeat every value at every frame, so a seed or a value that the piece has already asks for nothing.
pub(crate) fn interpret(
    Signal { address, argument }: &Signal,
    knobs: &mut Knobs,
    live: &Transport,
) -> Result<Option<Control>> {
    let sketch = live.piece().sketch();
    let has_parameter =
        |rest: &str| sketch.index_of(rest.split('/').next().unwrap_or(rest)).is_ok();
    let pressed = |control| Ok((!argument.is_release()).then_some(control));
    let (name, is_fader) = match address.strip_prefix(PREFIX) {
        Some("seed") => {
            let seed = match argument {
                Argument::Number(number) => parse_whole(&number.round().to_string(), 0..=u32::MAX)?,
                Argument::Text(text) => parse_whole(text, 0..=u32::MAX)?,
                _ => Piece::random_seed(),
            };
            return Ok((seed != live.seed()).then_some(Control::Seed(seed)));
        }
        Some("clear") => return pressed(Control::Clear),
        // A sketch may have a parameter of one of these names.
        Some("glide") if !has_parameter("glide") => {
            return Ok(Some(Control::Glide(parse_glide(&as_text(argument))?)));
        }
        Some(rest)
            if let Some(made) = move_for(rest, argument).filter(|_| !has_parameter(rest)) =>
        {
            return Ok(made?.map(Control::Make));
        }
        None if address == PROGRAM => {
            return Ok(Some(Control::Make(Move::Recall(slot(&as_text(argument))?))));
        }
        Some(rest) => rest.strip_suffix("/fader").map_or((rest, false), |name| (name, true)),
        None if matches!(argument, Argument::None | Argument::Text(_)) => return Ok(None),
        None => match knobs.parameter(address) {
            Some(name) if let Some(made) = Move::named(name) => {
                return pressed(Control::Make(made));
            }
            Some(name) if sketch.index_of(name).is_ok() => (name, true),
            None if address.starts_with('/') => {
                return Err(Error::usage(format!("send {PREFIX}NAME, or teach it with Learn")));
            }
            _ => return Ok(None),
        },
    };
    // OSC has a slash where a piece has a dot.
    let dotted = name.replace('/', ".");
    let index = sketch.index_of(if sketch.taken_names().is_empty() { name } else { &dotted })?;
    let (spec, now) = (&sketch.specs[index], live.settings().swap_remove(index));
    let argument = match *argument {
        Argument::Turn(turn) => &Argument::Number(knobs.turn(spec, &now, turn)),
        Argument::Press if spec.is_number() => return Ok(None),
        Argument::Press => &Argument::Number(1.0),
        _ => argument,
    };
    let value = value_for(spec, argument, is_fader)?;
    Ok((value != now).then_some(Control::Set(index, value)))
}

fn as_text(argument: &Argument) -> String {
    match argument {
        Argument::None | Argument::Turn(_) | Argument::Press => String::new(),
        Argument::Number(number) => number.to_string(),
        Argument::Text(text) => text.clone(),
    }
}

fn slot(number: &str) -> Result<usize> {
    Ok(parse_whole(number, 1..=LOOKS.len() as u32)? as usize - 1)
}

/// If an address is that of a move: the move, unless its button is only being let go.
fn move_for(address: &str, argument: &Argument) -> Option<Result<Option<Move>>> {
    let (name, number) = match address.split_once('/') {
        Some((name, number)) => (name, number.into()),
        None => (address, as_text(argument)),
    };
    let made = match (name, argument) {
        ("blackout", Argument::None) => Ok(Move::Blackout(None)),
        ("blackout", &Argument::Number(level)) => Ok(Move::Blackout(Some(level >= 0.5))),
        ("blackout", _) => Err(Error::usage("expected 1 for black, 0 for the picture, or nothing")),
        ("look" | "store", _) if argument.is_release() => return Some(Ok(None)),
        ("look", _) => slot(&number).map(Move::Recall),
        ("store", _) => slot(&number).map(Move::Store),
        _ => return None,
    };
    Some(made.map(Some))
}

fn value_for(spec: &Spec, argument: &Argument, is_fader: bool) -> Result<Value> {
    let expected = |what: &str| Error::usage(format!("expected {what}"));
    match (argument, spec.kind) {
        (_, Kind::File(_)) => Err(Error::usage("a controller cannot name a file")),
        (&Argument::Number(share), _) if is_fader => spec
            .along(share)
            .ok_or_else(|| Error::usage("only a number, a switch or a choice has a fader")),
        _ if is_fader => Err(expected("a number from 0 to 1")),
        (&Argument::Number(number), _) if spec.is_number() => Ok(spec.held(number)),
        (&Argument::Number(number), Kind::Switch) => Ok(Value::Switch(number >= 0.5)),
        (&Argument::Number(seed), Kind::Seed) => spec.parse(&seed.round().to_string(), "".as_ref()),
        (&Argument::Number(place), Kind::Choice(names)) => {
            Ok(Value::Choice(names[(place.round() as usize).min(names.len() - 1)]))
        }
        // Unlike the parameter's own reader, this one takes no palette's file.
        (Argument::Text(text), Kind::Palette) => text.parse().map(Value::Palette),
        (Argument::Text(text), _) => spec.parse(text, "".as_ref()),
        (_, Kind::Palette) => Err(expected("a palette's name, or a list of colours")),
        _ => Err(expected(&spec.allowed())),
    }
}
