//! What can be undone, and the seeds that have been seen.

use std::collections::VecDeque;

use crate::sketch::Piece;

/// How many changes can be undone.
const DEPTH: usize = 200;

/// How things stood before a change.
pub(super) struct Snapshot {
    pub piece: Piece,
    pub step: u32,
    /// The parameters that were changed, or none if it was the seed or the whole piece.
    pub changed: Vec<usize>,
}

#[derive(Default)]
pub(super) struct History {
    pub past: VecDeque<Snapshot>,
    pub future: VecDeque<Snapshot>,
    /// The gesture that the latest snapshot stands before.
    pub gesture: Option<u64>,
    seeds: Vec<u32>,
}

impl History {
    /// Whether this gesture needs a snapshot, or is going on from the last.
    pub fn is_new(&self, gesture: Option<u64>) -> bool {
        gesture.is_none() || gesture != self.gesture
    }

    pub fn remember(&mut self, before: Snapshot, gesture: Option<u64>) {
        if self.past.len() == DEPTH {
            self.past.pop_front();
        }
        self.past.push_back(before);
        self.future.clear();
        self.gesture = gesture;
    }

    pub fn see(&mut self, seed: u32) {
        if !self.seeds.contains(&seed) {
            self.seeds.push(seed);
        }
    }

    /// The seed that was first seen after this one, or before it.
    pub fn beside(&self, seed: u32, forward: bool) -> Option<u32> {
        let index = self.seeds.iter().position(|&seen| seen == seed)?;
        self.seeds.get(if forward { index + 1 } else { index.checked_sub(1)? }).copied()
    }
}
