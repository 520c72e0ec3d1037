//! Which of the engine's own changes are undone together.

use std::time::{Duration, Instant};

const REST: Duration = Duration::from_secs(1);

/// Numbers for the engine's own gestures. They count down, as the window's count up.
#[derive(Default)]
pub(super) struct Gesture {
    number: u64,
    /// When a controller last moved.
    moved: Option<Instant>,
}

impl Gesture {
    pub fn fresh(&mut self) -> u64 {
        (self.number, self.moved) = (self.number.wrapping_sub(1), None);
        self.number
    }

    /// For a controller, which does not say when it is let go. All that it does until it rests is one.
    pub fn until_rest(&mut self, now: Instant) -> u64 {
        if self.moved.is_none_or(|moved| now > moved + REST) {
            self.fresh();
        }
        self.moved = Some(now);
        self.number
    }
}
