//! When a recording starts and stops, and what it is made as.

use crate::export::Codec;

/// What a recording is made as.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Medium {
    Video,
    Frames,
    /// Frames, for want of an ffmpeg that can write H.264.
    OnlyFrames,
}

pub(super) struct RecordButton {
    medium: Medium,
    /// Whether a recording starts with the next picture.
    is_armed: bool,
    /// The step before which the recording ends by itself.
    end: Option<u32>,
    /// Single steps that wait their turn, because a recording needs the picture of each.
    queued_steps: u32,
}

impl RecordButton {
    pub fn new() -> Self {
        let medium = if Codec::H264.try_out().is_ok() { Medium::Video } else { Medium::OnlyFrames };
        Self { medium, is_armed: false, end: None, queued_steps: 0 }
    }

    pub fn medium(&self) -> Medium {
        self.medium
    }

    pub fn choose(&mut self, medium: Medium) {
        if self.medium != Medium::OnlyFrames {
            self.medium = medium;
        }
    }

    pub fn is_armed(&self) -> bool {
        self.is_armed
    }

    pub fn arm(&mut self, is_armed: bool, end: Option<u32>) {
        (self.is_armed, self.end) = (is_armed, end);
    }

    /// Whether a recording starts now.
    pub fn take_start(&mut self) -> bool {
        std::mem::take(&mut self.is_armed)
    }

    /// Asks for the recording to stop, and says whether it can at once. If steps are queued, it stops after them.
    pub fn stop(&mut self, step: u32) -> bool {
        let end = step + self.queued_steps + 1;
        self.end = Some(self.end.map_or(end, |old| old.min(end)));
        self.queued_steps == 0
    }

    pub fn is_last_step(&self, step: u32) -> bool {
        self.end.is_some_and(|end| step + 1 >= end)
    }

    pub fn queue_step(&mut self) {
        self.queued_steps += 1;
    }

    pub fn has_queued_steps(&self) -> bool {
        self.queued_steps > 0
    }

    /// Takes a queued step, if there is one.
    pub fn take_step(&mut self) -> Option<u32> {
        self.queued_steps = self.queued_steps.checked_sub(1)?;
        Some(1)
    }

    pub fn drop_steps(&mut self) {
        self.queued_steps = 0;
    }
}
