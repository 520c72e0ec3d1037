//! Reporting how far some work is, and cancelling it.

use crate::error::Result;
use crate::player::{Player, SubStep};

/// Whoever waits for some work. By default it never cancels the work, and ignores what it is told.
pub(crate) trait Progress {
    /// Fails if the work should stop.
    fn check(&self) -> Result<()> {
        Ok(())
    }

    /// Says how far the work is, and then does as `check` does.
    fn report(&self, _what: &'static str, _done: u64, _total: u64) -> Result<()> {
        self.check()
    }

    /// Says something that the user should know.
    fn note(&self, _text: &str) {}

    /// Gives the figures of what was made, such as a plot's length. They warn of nothing.
    fn summarise(&self, text: &str) {
        self.note(text);
    }
}

/// For work that nobody is watching.
impl Progress for () {}

/// Brings a player to a step, telling the progress of a long way there.
pub(crate) fn seek(player: &mut Player, step: u32, progress: &dyn Progress) -> Result<()> {
    seek_between(player, step.into(), progress)
}

/// The same for a time between two steps.
pub(super) fn seek_between(
    player: &mut Player,
    at: SubStep,
    progress: &dyn Progress,
) -> Result<()> {
    let total = player.approach_between(at)?;
    let mut left = total;
    while left > 0 {
        match total {
            ..=60 => progress.check()?,
            _ => progress.report("steps", total - left, total)?,
        }
        left = player.approach_between(at)?;
    }
    Ok(())
}
