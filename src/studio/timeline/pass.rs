//! What the parts of the timeline share.

use crate::live::{Command, Status};
use crate::piece::Edit;

/// One parameter's key, by its step on the sketch's clock.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct KeyName {
    pub index: usize,
    pub at: u32,
}

/// What the parts of the timeline share in one pass.
pub(super) struct Pass<'a> {
    pub status: &'a Status,
    pub selected: Option<KeyName>,
    pub commands: Vec<Command>,
}

impl Pass<'_> {
    pub fn edit(&mut self, edit: Edit) {
        let sketch = self.status.sketch.clone();
        self.commands.push(Command::Edit { sketch, edit, gesture: None });
    }

    /// The step of the piece from which keyframes count.
    pub fn start(&self) -> u32 {
        self.status.position - self.status.key_step
    }

    pub fn range(&self) -> [u32; 2] {
        self.status.plan.whole_range()
    }
}
