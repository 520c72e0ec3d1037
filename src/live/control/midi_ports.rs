//! The only code that names `midir`.

use std::any::Any;

use super::inbox::Inbox;
use crate::error::{Error, Result};

type Open = Box<dyn Any + Send>;

/// Every input, with its name.
pub fn midi(inbox: &Inbox) -> Result<Vec<(String, Open)>> {
    let failed =
        |cause: &dyn std::fmt::Display| Error::failure(format!("cannot open MIDI: {cause}"));
    let client = || midir::MidiInput::new("flowfield").map_err(|cause| failed(&cause));
    let mut inputs = Vec::new();
    for port in client()?.ports() {
        let (client, inbox) = (client()?, inbox.clone());
        let name = client.port_name(&port).unwrap_or_default();
        let mut decoder = super::midi::Decoder::default();
        let post = move |_, bytes: &[u8], (): &mut ()| {
            decoder.signal(bytes).into_iter().for_each(|signal| inbox.post(signal))
        };
        match client.connect(&port, "flowfield", post, ()) {
            Ok(connection) => inputs.push((name, Box::new(connection) as Open)),
            Err(cause) => crate::warning::warn(failed(&cause).at(name)),
        }
    }
    if inputs.is_empty() {
        return Err(Error::failure("there is no MIDI input; plug one in first"));
    }
    Ok(inputs)
}
