//! Events: the changes that were made live, and which of them ease or cross-fade.

use crate::math::Point;
use crate::sketch::{Entry, Value};
use crate::sound::Heard;

/// Values for some parameters, by their positions.
pub(crate) type Changes = Vec<(usize, Value)>;

/// The value that some changes give to the parameter at a position.
pub(crate) fn value_in(changes: &[(usize, Value)], index: usize) -> Option<&Value> {
    changes.iter().find(|change| change.0 == index).map(|change| &change.1)
}

/// A change made live, applied before its step.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Event {
    pub step: u32,
    pub set: Changes,
    /// Starts the sketch again, even if it is the same seed.
    pub seed: Option<u32>,
    /// Whether the keyframes start again too, if it restarts the sketch.
    pub rewind: bool,
    /// If it restarts the sketch: the steps that a sketch with a past runs unseen first, so that the cut finds it drawn.
    pub preroll: u32,
    /// With a seed: the parameters that vary, and that it gives a value of its own whatever the seed.
    pub pinned: Vec<usize>,
    /// Where the pointer is held, or that it was let go.
    pub pointer: Option<Option<Point>>,
    pub clear: bool,
    /// What a microphone hears from now on, in place of the piece's sound.
    pub heard: Option<Heard>,
    /// Whether the picture goes to black, or comes back.
    pub black: Option<bool>,
    /// The steps that its values, its seed and `black` take to arrive.
    pub glide: u32,
    /// Whether a glide cross-fades even to what it could ease.
    pub dissolve: bool,
}

impl Event {
    /// Whether it eases the parameter at this position, and does not set it at once.
    pub fn eases(&self, sketch: &Entry, index: usize) -> bool {
        self.glide > 0
            && sketch.specs[index].glides()
            && (!self.dissolve || sketch.is_finish(index))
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

    /// Two events: the values and the seed that only the new scene gets, and the rest, which a scene that is
    /// fading out gets too.
    pub fn split(&self, sketch: &Entry) -> (Self, Self) {
        let is_shared = |index: usize| match self.glide {
            0 => sketch.specs[index].glides() && self.seed.is_none(),
            _ => self.eases(sketch, index),
        };
        let Self { step, seed, rewind, preroll, .. } = *self;
        let (set, own) = self.set.iter().cloned().partition(|change| is_shared(change.0));
        let own = Self {
            step,
            seed,
            rewind,
            preroll,
            pinned: self.pinned.clone(),
            set: own,
            ..Self::default()
        };
        let shared =
            Self { seed: None, rewind: false, preroll: 0, pinned: Vec::new(), ..self.clone() };
        (own, Self { set, dissolve: false, ..shared })
    }

    pub fn sets(&self, index: usize) -> bool {
        self.set.iter().any(|change| change.0 == index)
    }

    /// This event without whatever the earlier event `other` changes too, or `None` if nothing is left.
    pub fn without(&self, other: &Self) -> Option<Self> {
        let mut rest = self.clone();
        rest.set.retain(|change| !other.sets(change.0));
        rest.pinned.retain(|&index| !other.sets(index));
        rest.pointer.take_if(|_| other.pointer.is_some());
        rest.heard.take_if(|_| other.heard.is_some());
        rest.black.take_if(|_| other.black.is_some());
        let has_more = rest.seed.is_some() || rest.pointer.is_some() || rest.heard.is_some();
        (rest == *self || !rest.set.is_empty() || has_more || rest.black.is_some()).then_some(rest)
    }
}
