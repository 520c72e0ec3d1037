//! From MIDI messages to signals.

use std::collections::HashMap;

use super::inbox::{Argument, PROGRAM, Signal};

/// What a fader moves by between two messages, at the most, when it is moved slowly.
const NEAR: u8 = 3;

/// What is known of one control change.
#[derive(Clone, Copy)]
enum Control {
    /// With its last value.
    Fader(u8),
    /// It has sent this step of an endless knob, out of nowhere.
    Doubtful(u8),
    /// An endless knob, which sends its steps around 64 or around 0.
    Endless { is_centred: bool },
}

/// Reads the messages of one MIDI input.
#[derive(Default)]
pub(crate) struct Decoder {
    /// By their channels and numbers.
    controls: HashMap<[u8; 2], Control>,
}

impl Decoder {
    /// A knob, a pad, a key or the pitch wheel as a value from 0 to 1, or an endless knob as a turn.
    /// The first nine programs are the looks.
    pub fn signal(&mut self, message: &[u8]) -> Option<Signal> {
        if let &[0xc0..=0xcf, program @ 0..9] = message {
            let argument = Argument::Number((program + 1).into());
            return Some(Signal { address: PROGRAM.into(), argument });
        }
        let &[status, first, second] = message else { return None };
        let (first, second) = (first & 0x7f, second & 0x7f);
        let (control, argument) = match status >> 4 {
            0x8 => (format!("note {first}"), level(0)),
            0x9 => (format!("note {first}"), level(second)),
            // The controls from 120 on are commands, such as to end all notes.
            0xb if first < 120 => {
                (format!("control {first}"), self.control([status, first], second)?)
            }
            0xe => {
                let bend = u16::from(second) << 7 | u16::from(first);
                ("pitch".into(), Argument::Number(f64::from(bend) / 16_383.0))
            }
            _ => return None,
        };
        Some(Signal { address: format!("MIDI channel {} {control}", (status & 0xf) + 1), argument })
    }

    /// An endless knob sends one value again and again: 1 or 65 to the right, and 127, 63 or 65 to the
    /// left. A fader never does, and a button sends 0 in between.
    fn control(&mut self, key: [u8; 2], value: u8) -> Option<Argument> {
        let known = self.controls.get(&key).copied();
        let next = match known {
            Some(endless @ Control::Endless { .. }) => endless,
            Some(Control::Doubtful(last)) if last == value && value != 127 => {
                Control::Endless { is_centred: value != 1 }
            }
            Some(Control::Fader(last)) if last.abs_diff(value) <= NEAR || value == 127 => {
                Control::Fader(value)
            }
            _ if [1, 63, 65, 127].contains(&value) => Control::Doubtful(value),
            _ => Control::Fader(value),
        };
        self.controls.insert(key, next);
        let steps = |is_centred| match i32::from(value) {
            value if is_centred => value - 64,
            value @ ..64 => value,
            // A sign bit, or else two's complement.
            value @ ..96 => 64 - value,
            value => value - 128,
        };
        match next {
            Control::Fader(_) => Some(level(value)),
            Control::Doubtful(127) => Some(Argument::Press),
            Control::Doubtful(_) => None,
            Control::Endless { is_centred } => {
                Some(Argument::Turn(f64::from(steps(is_centred)) / 127.0))
            }
        }
    }
}

fn level(value: u8) -> Argument {
    Argument::Number(f64::from(value) / 127.0)
}
