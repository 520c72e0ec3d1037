//! Earlier outlines of the line, evenly spaced over all of its growth, in a bounded amount of memory.

use std::sync::Arc;

use flowfield::prelude::*;

use super::line::{Line, curve};

/// When either limit is reached, every second outline is dropped, and they are kept half as often.
const MAX_OUTLINES: usize = 128;
const MAX_POINTS: usize = 500_000;
/// The steps between outlines at first, and how far an outline may stray, in canvas units. Drawing the history
/// takes far longer than a step of growth, and these two decide how long.
const INTERVAL: u32 = 3;
const TOLERANCE: f32 = 0.16;

#[derive(Clone, Default)]
pub struct History {
    /// Copies of the state share these.
    outlines: Vec<Arc<[Point]>>,
    thinnings: u32,
}

impl History {
    /// Keeps the line if this step of its growth, counted from 1, is one that is due.
    pub fn record(&mut self, step: u32, line: &Line) {
        if step == self.step_of(self.outlines.len()) {
            self.outlines.push(curve(&line.points(), TOLERANCE).0.into());
            if self.fullness() >= 1.0 {
                self.outlines = self.outlines.iter().step_by(2).cloned().collect();
                self.thinnings += 1;
            }
        }
    }

    /// From the oldest: an outline's step, its strength and its points. Those that will soon be dropped fade first.
    pub fn outlines(&self) -> impl Iterator<Item = (u32, f32, &[Point])> {
        let strengths = [1.0, smoothstep(10.0 * (1.0 - self.fullness()))];
        let each = self.outlines.iter().enumerate();
        each.map(move |(i, outline)| (self.step_of(i), strengths[i % 2], &outline[..]))
    }

    fn step_of(&self, outline: usize) -> u32 {
        1 + ((INTERVAL * outline as u32) << self.thinnings)
    }

    fn fullness(&self) -> f32 {
        let points: usize = self.outlines.iter().map(|outline| outline.len()).sum();
        (points as f32 / MAX_POINTS as f32).max(self.outlines.len() as f32 / MAX_OUTLINES as f32)
    }
}
