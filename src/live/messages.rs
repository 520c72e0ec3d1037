//! What the engine says, in the window and in the terminal.

use std::fmt;
use std::time::Instant;

use super::wording::for_window;

#[derive(Clone)]
pub(crate) struct Message {
    pub text: String,
    pub is_error: bool,
    pub since: Instant,
}

/// As a terminal shows it.
impl fmt::Display for Message {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}{}", if self.is_error { "error: " } else { "" }, self.text)
    }
}

#[derive(Default)]
pub(super) struct Messages {
    /// The message that the window shows.
    latest: Option<Message>,
    /// The messages that the terminal has not had yet.
    new: Vec<Message>,
}

impl Messages {
    pub fn latest(&self) -> Option<&Message> {
        self.latest.as_ref()
    }

    pub fn show(&mut self, message: Message) {
        self.latest = Some(Message { text: for_window(&message.text), ..message });
        self.new.push(message);
    }

    /// Sends a message to the terminal alone.
    pub fn log(&mut self, message: Message) {
        self.new.push(message);
    }

    /// Takes an error off the screen.
    pub fn dismiss_error(&mut self) {
        self.latest.take_if(|message| message.is_error);
    }

    pub fn has_new_error(&self) -> bool {
        self.new.iter().any(|message| message.is_error)
    }

    pub fn take_new(&mut self) -> Vec<Message> {
        std::mem::take(&mut self.new)
    }
}
