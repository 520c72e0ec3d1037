//! Where messages wait for the engine. It holds only the latest from each address, and the press
//! before a release, so a flood costs no more than a trickle.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::sound::Heard;

pub(super) const PREFIX: &str = "/flowfield/";
pub(super) const PROGRAM: &str = "MIDI program change";
/// The most addresses that wait. Past that, the oldest gives way.
const ROOM: usize = 256;

#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(not(any(test, feature = "devices")), allow(dead_code))]
pub(crate) enum Argument {
    None,
    /// It is finite.
    Number(f64),
    Text(String),
    /// An endless knob's move, as a share of a slider.
    Turn(f64),
    /// A MIDI control's highest value, from what may be a button or an endless knob.
    Press,
}

impl Argument {
    /// A button sends 0 when it is let go.
    pub fn is_release(&self) -> bool {
        *self == Self::Number(0.0)
    }
}

/// A message from a controller.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Signal {
    /// An OSC address, or a MIDI control's name.
    pub address: String,
    pub argument: Argument,
}

impl Signal {
    /// Whether it is from a knob or a pad that has no meaning until it is taught one.
    pub fn can_be_taught(&self) -> bool {
        let has_number = !matches!(self.argument, Argument::None | Argument::Text(_));
        has_number && !self.address.starts_with(PREFIX) && self.address != PROGRAM
    }
}

#[derive(Default)]
pub(crate) struct Mail {
    /// In the order in which they last came.
    pub signals: Vec<Signal>,
    /// The most of each band.
    pub heard: Option<Heard>,
    pub trouble: Option<String>,
}

#[derive(Clone, Default)]
pub(crate) struct Inbox(Arc<Mutex<Mail>>);

impl Inbox {
    fn mail(&self) -> MutexGuard<'_, Mail> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn post(&self, mut signal: Signal) {
        let signals = &mut self.mail().signals;
        let earlier = signals.iter().find(|old| old.address == signal.address);
        if let Some(Signal { argument: Argument::Turn(earlier), .. }) = earlier
            && let Argument::Turn(turn) = &mut signal.argument
        {
            *turn += earlier;
        }
        let is_its_press =
            |old: &Signal| signal.argument.is_release() && !old.argument.is_release();
        signals.retain(|old| old.address != signal.address || is_its_press(old));
        if signals.len() == ROOM {
            signals.remove(0);
        }
        signals.push(signal);
    }

    #[cfg(any(test, feature = "devices", windows, target_os = "macos"))]
    pub fn hear(&self, heard: Heard) {
        let mut mail = self.mail();
        let most = mail.heard.get_or_insert_default();
        *most = std::array::from_fn(|band| most[band].max(heard[band]));
    }

    pub fn complain(&self, trouble: String) {
        self.mail().trouble = Some(trouble);
    }

    pub fn take(&self) -> Mail {
        std::mem::take(&mut self.mail())
    }
}
