use super::heed::PROGRAM;
use super::inbox::{Argument, Signal};

/// A MIDI message as a value from 0 to 1, if it is a knob, a pad, a key or the pitch wheel. The
/// first nine programs are the looks.
pub(crate) fn signal(message: &[u8]) -> Option<Signal> {
    if let &[0xc0..=0xcf, program @ 0..9] = message {
        let argument = Argument::Number((program + 1).into());
        return Some(Signal { address: PROGRAM.into(), argument });
    }
    let &[status, first, second] = message else { return None };
    let (first, second) = (u16::from(first & 0x7f), u16::from(second & 0x7f));
    let (control, share) = match status >> 4 {
        0x8 => (format!("note {first}"), 0.0),
        0x9 => (format!("note {first}"), f64::from(second) / 127.0),
        // The controls from 120 on are commands, such as to end all notes.
        0xb if first < 120 => (format!("control {first}"), f64::from(second) / 127.0),
        0xe => ("pitch".into(), f64::from(second << 7 | first) / 16_383.0),
        _ => return None,
    };
    let address = format!("MIDI channel {} {control}", (status & 0xf) + 1);
    Some(Signal { address, argument: Argument::Number(share) })
}
