//! A second easel that catches up at a new size, while the first keeps playing.

use super::easel::{Easel, Progress};
use crate::error::Result;

pub(super) struct Understudy {
    pub easel: Box<dyn Easel>,
    /// The steps that it is behind, once it has said.
    left: Option<u64>,
    /// What that must come down to before the piece moves on.
    due: u64,
}

impl Understudy {
    pub fn new(easel: Box<dyn Easel>) -> Self {
        Self { easel, left: None, due: u64::MAX }
    }

    /// Hears that the piece has moved on. It has to gain as many steps as that took, or a sketch
    /// with no time to spare would never be caught.
    pub fn fall_behind(&mut self, steps: u32) {
        if let Some(left) = &mut self.left {
            self.due = left.saturating_sub(steps.into());
            *left += u64::from(steps);
        }
    }

    pub fn is_owed_time(&self) -> bool {
        self.left.is_some_and(|left| left > self.due)
    }

    pub fn approach(&mut self, step: u32) -> Result<Progress> {
        let progress = self.easel.approach(step)?;
        if let Progress::Left(left) = progress {
            self.left = Some(left);
        }
        Ok(progress)
    }
}
