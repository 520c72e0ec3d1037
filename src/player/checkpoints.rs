//! The copies of simulations' states that this process holds, within a limit of memory.
//!
//! They belong to no player. So the window, a new size, an export and the cells of a sheet share them.
//!
//! A type cannot say how large its clone is. So that is taken to be the most that the process has been
//! seen to grow while one of its kind was made.

use std::any::Any;
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::error::Result;
use crate::flow::guides::Arrows;
use crate::sketch::{Copier, Snapshot};
use crate::warning::warn;
use crate::{limits, memory_check};

/// A checkpoint counts as at least this many bytes, which also limits their number.
const LEAST_BYTES: usize = 2 << 20;
/// The latest few to be made or used are the last to go.
const RECENT: u64 = 4;

/// What a player has learnt from a simulation's steps, and would miss if it ran none.
#[derive(Clone, Default)]
pub(super) struct Observed {
    pub stirs: bool,
    pub is_guided: bool,
    pub arrows: Option<Arrows>,
}

/// What a checkpoint is filed under.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Label {
    /// The fingerprint of the first step, which all the checkpoints of one run share.
    pub run: u64,
    pub steps: u32,
    /// The fingerprint of all its steps.
    pub key: u64,
}

pub(super) struct Checkpoint {
    pub state: Snapshot,
    pub observed: Observed,
}

struct Held {
    checkpoint: Arc<Checkpoint>,
    /// States of one kind are expected to be of about one size.
    kind: u64,
    /// The store's clock when it was last made or used.
    used: u64,
}

#[derive(Default)]
struct Store {
    held: BTreeMap<Label, Held>,
    /// The bytes of a state of each kind.
    sizes: BTreeMap<u64, usize>,
    clock: u64,
}

fn store() -> MutexGuard<'static, Store> {
    static STORE: Mutex<Store> =
        Mutex::new(Store { held: BTreeMap::new(), sizes: BTreeMap::new(), clock: 0 });
    STORE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The bytes that all checkpoints together may take.
pub(super) fn limit() -> Result<usize> {
    let megabytes =
        limits::from_variable(limits::CHECKPOINT_VARIABLE, limits::CHECKPOINT_MEGABYTES)?;
    Ok(usize::try_from(megabytes << 20).unwrap_or(usize::MAX))
}

/// The labels of a run's checkpoints that have more steps than `after` and at most `until`, in order of steps.
pub(super) fn between(run: u64, after: u32, until: u32) -> Vec<Label> {
    let fits = |label: &&Label| label.run == run && (after + 1..=until).contains(&label.steps);
    store().held.keys().filter(fits).copied().collect()
}

pub(super) fn get(label: Label) -> Option<Arc<Checkpoint>> {
    store().get(label)
}

/// Keeps a copy of a sketch, unless there is one already or no room for any.
pub(super) fn save(
    label: Label,
    kind: u64,
    (sketch, Copier { copy, .. }): (&dyn Any, Copier),
    observed: &Observed,
    limit: usize,
) {
    let is_too_large = store().size_of(kind) > limit;
    if is_too_large || get(label).is_some() {
        return;
    }
    // The store is not locked meanwhile, since a sketch's `clone` may wait for other threads.
    let before = memory_check::in_use();
    let state = copy(sketch);
    let bytes = memory_check::in_use().saturating_sub(before);
    if bytes > limit {
        warn(format_args!(
            "a simulation's state is larger than the {} MB that checkpoints may take, so each seek back \
             replays it from its start; {} raises the limit",
            limit >> 20,
            limits::CHECKPOINT_VARIABLE
        ));
    }
    store().insert(label, kind, Checkpoint { state, observed: observed.clone() }, bytes, limit);
}

impl Store {
    fn size_of(&self, kind: u64) -> usize {
        self.sizes.get(&kind).map_or(0, |&bytes| bytes.max(LEAST_BYTES))
    }

    fn get(&mut self, label: Label) -> Option<Arc<Checkpoint>> {
        let held = self.held.get_mut(&label)?;
        self.clock += 1;
        held.used = self.clock;
        Some(held.checkpoint.clone())
    }

    fn insert(&mut self, label: Label, kind: u64, new: Checkpoint, bytes: usize, limit: usize) {
        let size = self.sizes.entry(kind).or_default();
        *size = bytes.max(*size);
        if self.size_of(kind) > limit {
            return self.held.retain(|_, held| held.kind != kind);
        }
        self.clock += 1;
        self.held.insert(label, Held { checkpoint: new.into(), kind, used: self.clock });
        while self.held.values().map(|held| self.size_of(held.kind)).sum::<usize>() > limit {
            let least = self.least_needed();
            self.held.remove(&least);
        }
    }

    /// The checkpoint whose loss leaves the shortest replay, for how long it and its run have lain unused.
    /// What is left covers all of the current run, and is closest where the artist has lately been.
    fn least_needed(&self) -> Label {
        let all: Vec<_> =
            self.held.iter().map(|(label, held)| (*label, self.clock - held.used)).collect();
        let mut needs = Vec::new();
        for run in all.chunk_by(|one, other| one.0.run == other.0.run) {
            let idle = run.iter().map(|own| own.1).min().unwrap_or(0).max(RECENT);
            for (index, &(label, unused)) in run.iter().enumerate() {
                let before = run[..index].last().map_or(0, |other| other.0.steps);
                let after = run.get(index + 1).map_or(label.steps, |other| other.0.steps);
                let gap = if unused < RECENT { u32::MAX } else { after - before + 1 };
                needs.push(((f64::from(gap) / idle as f64).powi(2) / (unused + 1) as f64, label));
            }
        }
        let least = needs.into_iter().min_by(|one, other| one.0.total_cmp(&other.0));
        least.expect("an empty store is within any limit").1
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SIZE: usize = 10 << 20;

    fn add(store: &mut Store, run: u64, steps: u32, bytes: usize) {
        let new = Checkpoint { state: Box::new(()), observed: Observed::default() };
        store.insert(Label { run, steps, key: 0 }, run, new, bytes, 40 * SIZE);
    }

    #[test]
    fn a_long_run_keeps_checkpoints_all_along_it_and_most_near_its_end() {
        let mut store = Store::default();
        // Memory that was freed is used again, so the process seldom grows.
        (1..=1200).for_each(|n| add(&mut store, 1, 30 * n, if n == 3 { SIZE } else { 0 }));
        let steps: Vec<_> = [0].into_iter().chain(store.held.keys().map(|own| own.steps)).collect();
        let gaps: Vec<_> = steps.windows(2).map(|pair| pair[1] - pair[0]).collect();
        assert_eq!((gaps.len(), &gaps[37..]), (40, &[30; 3][..]));
        assert!(gaps.iter().all(|&gap| gap < 3 * 36_000 / 40), "{gaps:?}");
    }

    #[test]
    fn runs_that_were_left_behind_give_way_to_the_current_one() {
        let mut store = Store::default();
        (0..50).for_each(|run| (1..=10).for_each(|n| add(&mut store, run, 30 * n, SIZE)));
        (1..=60).for_each(|n| add(&mut store, 50, 30 * n, SIZE));
        assert!(store.held.keys().filter(|label| label.run == 50).count() > 35);
    }

    #[test]
    fn a_state_that_is_too_large_to_keep_displaces_no_others() {
        let mut store = Store::default();
        add(&mut store, 1, 30, SIZE);
        add(&mut store, 2, 30, 0);
        add(&mut store, 2, 60, 41 * SIZE);
        assert_eq!(store.held.keys().map(|label| label.run).collect::<Vec<_>>(), [1]);
    }
}
