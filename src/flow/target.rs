//! How a particle is drawn to a place of its own.

use crate::math::Point;

#[derive(Debug, Clone, Copy)]
pub(super) struct Target {
    pub place: Point,
    /// The share of the way that is gone in a step.
    rate: f32,
}

impl Target {
    pub fn new(place: Point, pull: f32) -> Self {
        // A sixteenth of the way a step is brisk already, so that is where half the pull lies.
        let pull = if pull > 0.0 && place.is_finite() { pull.min(1.0) } else { 0.0 };
        Self { place, rate: (pull * pull) * (pull * pull) }
    }

    pub fn pulls(self) -> bool {
        self.rate > 0.0
    }

    /// Where a particle starts: as if it had been on its way from `birthplace` for 32 steps. So a
    /// rebirth still forgets the past, and yet cannot be seen in a particle that is held.
    pub fn start(self, birthplace: Point) -> Point {
        let left = (0..5).fold(1.0 - self.rate, |left, _| left * left);
        self.place + (birthplace - self.place) * left
    }

    /// Where a step from `from` ends, which the field alone would have ended at `free`.
    pub fn end(self, from: Point, free: Point, max_speed: f32) -> Point {
        let end = self.place + (free - self.place) * (1.0 - self.rate);
        if end.distance(from) > max_speed { from + (end - from).limit(max_speed) } else { end }
    }
}
