//! Things that are worth saying but stop nothing, from code that has nobody to tell.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::io::Write;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// More than this many at a time are only counted.
const MAX_AT_ONCE: usize = 8;

struct Warnings {
    given: BTreeSet<String>,
    /// The warnings that nobody has taken yet, if anybody is going to.
    held: Option<Vec<String>>,
}

fn warnings() -> MutexGuard<'static, Warnings> {
    static ALL: Mutex<Warnings> = Mutex::new(Warnings { given: BTreeSet::new(), held: None });
    ALL.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Tells the user, unless this process has said the same before.
pub(crate) fn warn(text: impl Display) {
    let (text, mut warnings) = (text.to_string(), warnings());
    if warnings.given.insert(text.clone()) {
        match &mut warnings.held {
            Some(held) => held.push(text),
            None => _ = writeln!(std::io::stderr(), "warning: {text}"),
        }
    }
}

/// From now on warnings wait to be taken, instead of going straight to standard error.
pub(crate) fn hold() {
    warnings().held.get_or_insert_default();
}

/// The warnings since the last call, as they were given.
pub(crate) fn take() -> Vec<String> {
    warnings().held.as_mut().map(std::mem::take).unwrap_or_default()
}

/// The warnings since the last call as one message, with a line for each.
pub(crate) fn take_message() -> Option<String> {
    let mut texts = take();
    if texts.len() > MAX_AT_ONCE {
        let rest = texts.split_off(MAX_AT_ONCE - 1).len();
        texts.push(format!("and {rest} more"));
    }
    (!texts.is_empty()).then(|| format!("warning: {}", texts.join("\nwarning: ")))
}
