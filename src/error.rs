//! The one error type.

use std::backtrace::{Backtrace, BacktraceStatus};
use std::fmt::Display;
use std::io::Write;

/// Why something could not be done: what was wrong, where, and what would work.
#[derive(Debug, Clone, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    pub(crate) fault: Fault,
    message: String,
}

/// The kinds of error that a script can tell apart by exit status.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Fault {
    Failure = 1,
    Usage = 2,
    Interrupted = 130,
}

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    /// Being cold, it also keeps the compiler from spending time on the paths that lead to it.
    #[cold]
    #[inline(never)]
    fn new(fault: Fault, message: &dyn Display) -> Self {
        Self { fault, message: message.to_string() }
    }

    pub(crate) fn failure(message: impl Display) -> Self {
        Self::new(Fault::Failure, &message)
    }

    pub(crate) fn usage(message: impl Display) -> Self {
        Self::new(Fault::Usage, &message)
    }

    pub(crate) fn interrupted(message: impl Display) -> Self {
        Self::new(Fault::Interrupted, &message)
    }

    pub(crate) fn reading(path: &std::path::Path, cause: impl Display) -> Self {
        Self::failure(format_args!("cannot read {}: {cause}", path.display()))
    }

    pub(crate) fn writing(path: &std::path::Path, cause: impl Display) -> Self {
        Self::failure(format_args!("cannot write {}: {cause}", path.display()))
    }

    /// Adds a likely cause after the message.
    pub(crate) fn because(self, cause: impl Display) -> Self {
        Self::new(self.fault, &format_args!("{} ({cause})", self.message))
    }

    /// Adds what was done about it, or what could be.
    pub(crate) fn and(self, more: impl Display) -> Self {
        Self::new(self.fault, &format_args!("{}; {more}", self.message))
    }

    /// Puts a file, a line or a flag in front of the message.
    pub(crate) fn at(self, place: impl Display) -> Self {
        Self::new(self.fault, &format_args!("{place}: {}", self.message))
    }
}

/// Finds `name` among `names`: spelt exactly if possible, else in any letter case.
/// The error offers the nearest name, or all of them.
pub(crate) fn find_name<'a>(
    what: &str,
    name: &str,
    names: impl IntoIterator<Item = &'a str>,
) -> Result<usize> {
    find_among(what, name, &names.into_iter().collect::<Vec<_>>())
}

/// It is not generic, so it is compiled once for all the callers.
fn find_among(what: &str, name: &str, names: &[&str]) -> Result<usize> {
    let lower = name.trim().to_lowercase();
    let exact = names.iter().position(|known| *known == name);
    let found = exact.or_else(|| names.iter().position(|known| known.to_lowercase() == lower));
    found.ok_or_else(|| {
        let shown: String = name.chars().take(60).collect();
        let advice = match nearest_name(&shown, names.iter().copied()) {
            Some(near) => format!("did you mean {near:?}?"),
            None if names.is_empty() => "there are none".to_owned(),
            None => format!("choose from {}", names.join(", ")),
        };
        Error::usage(format!("unknown {what} {shown:?}; {advice}"))
    })
}

/// The one of `names` that `name` may be a slip for.
pub(crate) fn nearest_name<'a>(
    name: &str,
    names: impl Iterator<Item = &'a str>,
) -> Option<&'a str> {
    let lower = name.to_lowercase();
    // "bloom" is as good as "finish.bloom".
    let distance = |known: &str| match known.split_once('.') {
        Some((_, last)) if last == lower.trim() => 0,
        _ => strsim::damerau_levenshtein(known, &lower),
    };
    names
        .min_by_key(|known| distance(known))
        .filter(|near| distance(near) <= near.len().div_ceil(3))
}

/// Where the latest panic happened, once [`quiet_panics`] is in force.
static PANIC_PLACE: std::sync::Mutex<Option<String>> = std::sync::Mutex::new(None);

/// Stops panics from printing anything but a backtrace, for a program that reports each one it
/// catches as an error.
pub(crate) fn quiet_panics() {
    std::panic::set_hook(Box::new(|panic| {
        if let Ok(mut place) = PANIC_PLACE.lock() {
            *place = panic.location().map(ToString::to_string);
        }
        // It is captured only if RUST_BACKTRACE asks for it.
        let backtrace = Backtrace::capture();
        if backtrace.status() == BacktraceStatus::Captured {
            let _ = writeln!(std::io::stderr(), "stack backtrace:\n{backtrace}");
        }
    }));
}

/// What a caught panic said, and where.
pub(crate) fn describe_panic(panic: &(dyn std::any::Any + Send)) -> String {
    let text = panic.downcast_ref::<String>().map(String::as_str);
    let text = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no reason given");
    match PANIC_PLACE.lock().ok().and_then(|mut place| place.take()) {
        Some(place) => format!("{text} (at {place})"),
        None => text.to_owned(),
    }
}
