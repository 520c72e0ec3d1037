//! Keyframes, and the curves by which they ease.

use super::event::Changes;
use crate::flow::STEPS_PER_SECOND;

/// Values that numbers, colours and palettes ease to, on the piece's clock.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Keyframe {
    pub seconds: f64,
    pub set: Changes,
    pub ease: Ease,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Ease {
    Smooth,
    Linear,
    In,
    Out,
    Hold,
}

impl Ease {
    pub const ALL: [Self; 5] = [Self::Smooth, Self::Linear, Self::In, Self::Out, Self::Hold];

    pub fn name(self) -> &'static str {
        ["smooth", "linear", "in", "out", "hold"][self as usize]
    }

    /// How far the value has come, `t` of the way through the time; and the area under that curve.
    pub fn progress(self, t: f64) -> (f64, f64) {
        match self {
            Self::Smooth => (t * t * (3.0 - 2.0 * t), t * t * t * (1.0 - t / 2.0)),
            Self::Linear => (t, t * t / 2.0),
            Self::In => (t * t, t * t * t / 3.0),
            Self::Out => (t * (2.0 - t), t * t * (1.0 - t / 3.0)),
            Self::Hold => (0.0, 0.0),
        }
    }
}

pub(crate) fn seconds(step: u32) -> f64 {
    f64::from(step) / f64::from(STEPS_PER_SECOND)
}
