//! Noticing that the line has no room left, so that it comes to rest and its steps cost next to nothing.

use flowfield::prelude::*;

/// The passes without progress after which the line starts to slow, and the further ones until it rests.
const PATIENCE: f32 = 120.0;

#[derive(Clone, Default)]
pub struct Rest {
    /// All that could wake the line, as it was at the last step.
    conditions: Vec<f32>,
    /// The least and the most points since it woke. A packed line's count wavers, so only a record is progress.
    fewest: usize,
    most: usize,
    idle_passes: f32,
}

impl Rest {
    /// Wakes a line of this many points if the conditions have changed, and says whether they have.
    pub fn wake_on_change(&mut self, conditions: Vec<f32>, points: usize) -> bool {
        let has_changed = conditions != self.conditions;
        if has_changed {
            *self = Self { conditions, fewest: points, most: points, idle_passes: 0.0 };
        }
        has_changed
    }

    /// Hears how many points the line has after some passes.
    pub fn watch(&mut self, points: usize, passes: f32) {
        let slack = 1 + points / 150;
        self.idle_passes += passes;
        if points > self.most + slack || points + slack < self.fewest {
            (self.fewest, self.most) = (self.fewest.min(points), self.most.max(points));
            self.idle_passes = 0.0;
        }
    }

    /// From 1 while the line makes progress, down to 0 at rest.
    pub fn wakefulness(&self) -> f32 {
        smoothstep(2.0 - self.idle_passes / PATIENCE)
    }
}
