//! Events that take time: what of them is eased, and what is cross-faded to.

use super::finish::is_finish;
use super::{Entry, Event, Kind, Spec, parse_number, without_unit};
use crate::error::Result;
use crate::flow::STEPS_PER_SECOND;
use crate::limits;

/// The steps in a glide of this many seconds.
pub(crate) fn parse_glide(seconds: &str) -> Result<u32> {
    let seconds = parse_number(without_unit(seconds, "s"), 0.0..=limits::GLIDE_SECONDS.into())?;
    Ok((seconds * f64::from(STEPS_PER_SECOND)).round() as u32)
}

impl Spec {
    /// Whether it has values between any two. A whole number has none, and would move in jumps.
    pub(crate) fn glides(&self) -> bool {
        self.eases() && self.kind != Kind::Integer
    }
}

impl Event {
    /// Whether it eases the parameter at this position, and does not set it at once.
    pub fn eases(&self, sketch: &Entry, index: usize) -> bool {
        self.glide > 0
            && sketch.specs[index].glides()
            && (!self.dissolve || is_finish(sketch, index))
    }

    /// Whether it sets the sketch's clock and drift back.
    pub fn restarts(&self, sketch: &Entry) -> bool {
        self.seed.is_some() || self.set.iter().any(|change| sketch.specs[change.0].restart)
    }

    /// Whether it starts another picture, on an empty canvas.
    pub fn opens_scene(&self, sketch: &Entry) -> bool {
        let is_sudden = |change: &(usize, _)| !self.eases(sketch, change.0);
        self.restarts(sketch) || self.glide > 0 && (self.dissolve || self.set.iter().any(is_sudden))
    }

    /// The values and the seed that only the new picture gets; and the rest, which one that is
    /// fading out gets too.
    pub fn split(&self, sketch: &Entry) -> (Self, Self) {
        let is_shared = |index: usize| match self.glide {
            0 => sketch.specs[index].glides() && self.seed.is_none(),
            _ => self.eases(sketch, index),
        };
        let Self { step, seed, rewind, .. } = *self;
        let (shared, own) = self.set.iter().cloned().partition(|change| is_shared(change.0));
        (
            Self { step, seed, rewind, pinned: self.pinned.clone(), set: own, ..Self::default() },
            Self {
                seed: None,
                rewind: false,
                pinned: Vec::new(),
                dissolve: false,
                set: shared,
                ..self.clone()
            },
        )
    }
}
