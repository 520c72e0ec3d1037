//! What can be undone.

use std::collections::VecDeque;
use std::sync::Arc;

use crate::piece::{Piece, carry};
use crate::sketch::Catalog;
use crate::sort;

/// How many changes can be undone.
const DEPTH: usize = 200;
/// The most events in all snapshots together. Each snapshot has its own copy, and a microphone adds one at every step.
const MAX_EVENTS: usize = 2_000_000;

/// How things stood before a change.
pub(crate) struct Snapshot {
    pub piece: Piece,
    pub step: u32,
    /// The parameters that were changed, or none if it was the seed or the whole piece.
    pub changed: Vec<usize>,
    /// Whether only the looks were changed.
    pub only_looks: bool,
    /// The number of the document that the piece belonged to.
    pub document: usize,
}

impl Snapshot {
    /// This snapshot for the sketches that there are now, unless every parameter that it changed is gone.
    fn carried_to(self, catalog: &Catalog) -> Option<Self> {
        let (old, new) = (self.piece.sketch(), &catalog.successor_of(self.piece.sketch()));
        if Arc::ptr_eq(old, new) {
            return Some(self);
        }
        let place = |&index: &usize| new.position(old.specs[index].name);
        let changed: Vec<_> = self.changed.iter().filter_map(place).collect();
        let is_kept = changed.is_empty() == self.changed.is_empty();
        is_kept.then(|| Self { piece: carry(&self.piece, new, self.step).0, changed, ..self })
    }
}

#[derive(Default)]
pub(crate) struct History {
    pub past: VecDeque<Snapshot>,
    pub future: VecDeque<Snapshot>,
    /// The gesture that the latest snapshot stands before.
    gesture: Option<u64>,
}

impl History {
    /// Whether this gesture needs a snapshot, or is going on from the last.
    pub fn is_new(&self, gesture: Option<u64>) -> bool {
        gesture.is_none() || gesture != self.gesture
    }

    pub fn remember(&mut self, before: Snapshot, gesture: Option<u64>) {
        self.past.push_back(before);
        let mut events = 0;
        let fitting = self.past.iter().rev().take(DEPTH).take_while(|snapshot| {
            events += snapshot.piece.events.len();
            events <= MAX_EVENTS
        });
        let kept = fitting.count().max(1);
        self.past.drain(..self.past.len() - kept);
        self.future.clear();
        self.gesture = gesture;
    }

    /// Adds parameters to those that the latest gesture has changed. An empty list stands for the whole piece.
    pub fn widen(&mut self, more: Vec<usize>) {
        let Some(Snapshot { changed, .. }) = self.past.back_mut() else { return };
        if more.is_empty() || changed.is_empty() {
            return changed.clear();
        }
        changed.extend(more);
        sort::by(changed, Ord::cmp);
        changed.dedup();
    }

    /// Takes the next snapshot to redo, or to undo.
    pub fn take(&mut self, forward: bool, catalog: &Catalog) -> Option<Snapshot> {
        self.gesture = None;
        let snapshots = self.stack(forward);
        std::iter::from_fn(|| snapshots.pop_back())
            .find_map(|snapshot| snapshot.carried_to(catalog))
    }

    /// What can be redone, or undone.
    pub fn stack(&mut self, forward: bool) -> &mut VecDeque<Snapshot> {
        if forward { &mut self.future } else { &mut self.past }
    }
}
