//! Putting agents in the order of their places, by a counting sort.

use super::values::Grid;
use crate::math::Point;
use crate::sim::agents::Located;

/// The side of a block whose agents are put together, in cells.
const BLOCK: usize = 32;

impl Grid {
    /// Reorders agents so that neighbours on the canvas are neighbours in the list. Threads can then
    /// share a [`deposit`](Self::deposit), and a grid that is too large for the processor's cache is read in
    /// order. With some hundred thousand agents, once in thirty steps or so is enough.
    pub fn sort<T: Located + Clone>(&self, agents: &mut [T]) {
        let ranks = self.ranks(agents.iter().map(T::place));
        for (agent, rank) in Vec::from(&*agents).into_iter().zip(ranks) {
            agents[rank] = agent;
        }
    }

    /// Where each of these places comes, once they are sorted.
    pub(crate) fn ranks(&self, places: impl Iterator<Item = Point>) -> Vec<usize> {
        let [columns, rows] = [self.columns(), self.rows()].map(|cells| cells.div_ceil(BLOCK));
        let block = |place: Point| {
            let [column, row] = self.cell_of(place);
            (row / BLOCK).min(rows - 1) * columns + (column / BLOCK).min(columns - 1)
        };
        let (mut ranks, mut next) = (Vec::from_iter(places.map(block)), vec![0; columns * rows]);
        ranks.iter().for_each(|&block| next[block] += 1);
        let mut start = 0;
        for count in &mut next {
            start += std::mem::replace(count, start);
        }
        for rank in &mut ranks {
            let next = &mut next[*rank];
            (*rank, *next) = (*next, *next + 1);
        }
        ranks
    }
}
