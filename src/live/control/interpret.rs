//! What each message from a controller does.

use std::time::Duration;

use super::inbox::{Argument, Signal};
use crate::error::{Error, Result};
use crate::live::engine::Engine;
use crate::live::stage::Move;
use crate::piece::{LOOKS, Piece};
use crate::sketch::{Kind, Spec, Value};
use crate::units::{parse_glide, parse_whole};

const PREFIX: &str = "/flowfield/";
pub(super) const PROGRAM: &str = "MIDI program change";
/// The least time between two complaints.
const HUSH: Duration = Duration::from_secs(2);

impl Engine {
    /// Acts on what has come in. During a replay it is left to gather, or a stream of changes would
    /// never let one finish.
    pub(in crate::live) fn heed(&mut self) -> Result<()> {
        if self.session.behind || self.coding.is_blank() {
            return Ok(());
        }
        let mut mail = self.controllers.inbox.take();
        mail.heard.into_iter().for_each(|heard| self.session.hear(heard));
        for signal in mail.signals {
            if let Err(error) = self.act_on(&signal) {
                mail.trouble = Some(error.at(signal.address).to_string());
            }
        }
        let is_hushed = self.controllers.complained.is_some_and(|then| self.now < then + HUSH);
        if let Some(trouble) = mail.trouble.filter(|_| !is_hushed) {
            self.controllers.complained = Some(self.now);
            self.say(format!("warning: {trouble}"));
        }
        Ok(())
    }

    /// Keeps the speakers where the picture is.
    pub(in crate::live) fn sound_along(&mut self) {
        let moves = self.session.playing && self.replayed().is_none();
        let (sound, step) = (self.session.piece().sound.as_ref(), self.session.position());
        self.controllers.speakers.follow(sound, moves.then_some(step));
    }

    fn act_on(&mut self, Signal { address, argument }: &Signal) -> Result<()> {
        let sketch = self.session.piece().sketch().clone();
        let has_parameter =
            |rest: &str| sketch.index_of(rest.split('/').next().unwrap_or(rest)).is_ok();
        let (name, is_fader) = match address.strip_prefix(PREFIX) {
            Some("seed") => {
                let seed = match argument {
                    Argument::Number(number) => {
                        parse_whole(&number.round().to_string(), 0..=u32::MAX)?
                    }
                    Argument::Text(text) => parse_whole(text, 0..=u32::MAX)?,
                    _ => Piece::random_seed(),
                };
                // Some senders repeat every value at every frame.
                return match seed == self.session.seed() {
                    true => Ok(()),
                    false => {
                        let gesture = self.gesture.until_rest(self.now);
                        self.reseed(seed, Some(gesture))
                    }
                };
            }
            Some("clear") => {
                if !argument.is_release() {
                    self.session.clear();
                }
                return Ok(());
            }
            // A sketch may have a parameter of one of these names.
            Some("glide") if !has_parameter("glide") => {
                self.stage.timing.glide = parse_glide(&as_text(argument))?;
                return Ok(());
            }
            Some(rest)
                if let Some(made) = move_for(rest, argument).filter(|_| !has_parameter(rest)) =>
            {
                return made?.map_or(Ok(()), |made| self.make(made));
            }
            None if address == PROGRAM => {
                return self.make(Move::Recall(slot(&as_text(argument))?));
            }
            Some(rest) => rest.strip_suffix("/fader").map_or((rest, false), |name| (name, true)),
            None if matches!(argument, Argument::None | Argument::Text(_)) => return Ok(()),
            None => {
                if let Some(name) = self.controllers.knobs.teach(address)? {
                    let is_pad = Move::named(&name).is_some();
                    self.say(format!(
                        "{address} {} {name}",
                        if is_pad { "is now for" } else { "now moves" }
                    ));
                    if is_pad {
                        return Ok(());
                    }
                }
                match self.controllers.knobs.parameter(address) {
                    Some(name) if let Some(made) = Move::named(name) => {
                        return if argument.is_release() { Ok(()) } else { self.make(made) };
                    }
                    Some(name) if sketch.index_of(name).is_ok() => (name, true),
                    None if address.starts_with('/') => {
                        return Err(Error::usage(format!(
                            "send {PREFIX}NAME, or teach it with Learn"
                        )));
                    }
                    _ => return Ok(()),
                }
            }
        };
        let index = sketch.index_of(name)?;
        let (spec, now) = (&sketch.specs[index], self.session.settings().swap_remove(index));
        let argument = match *argument {
            Argument::Turn(turn) => {
                &Argument::Number(self.controllers.knobs.turn(spec, &now, turn))
            }
            Argument::Press if spec.is_number() => return Ok(()),
            Argument::Press => &Argument::Number(1.0),
            _ => argument,
        };
        let value = value_for(spec, argument, is_fader)?;
        if value == now {
            return Ok(());
        }
        self.session.set(vec![(index, value)], false, Some(self.gesture.until_rest(self.now)))
    }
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
