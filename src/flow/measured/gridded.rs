//! Finding the grid that a table's points lie on.

use super::nodes::Nodes;
use super::sample::Sample;

/// The share of a cell by which a point may miss its node, as rounded coordinates do.
const TOLERANCE: f64 = 0.11;
/// The most nodes that a grid may have for each point.
const SPARSEST: usize = 50;
/// The share of the points that must have a neighbour across, and one down. Points that were picked here and
/// there from a grid are scattered.
const JOINED: f64 = 2.0 / 3.0;

/// Evenly spaced columns, or rows.
struct Axis {
    first: f64,
    step: f64,
    count: usize,
}

impl Axis {
    fn of(samples: &[Sample], axis: usize) -> Option<Self> {
        let mut lines: Vec<_> = samples.iter().map(|sample| sample.place[axis]).collect();
        lines.sort_unstable_by(f64::total_cmp);
        let (first, span) = (*lines.first()?, lines.last()? - lines.first()?);
        lines.dedup_by(|next, kept| *next - *kept <= 1e-6 * span);
        let mut gaps: Vec<_> = lines.array_windows().map(|[a, b]| b - a).collect();
        gaps.sort_unstable_by(f64::total_cmp);
        let usual = *gaps.get(gaps.len().checked_sub(1)? / 2)?;
        // One rounded gap would miscount the lines that are missing from a wide one.
        let single: Vec<_> = gaps.iter().filter(|&gap| (gap / usual).round() == 1.0).collect();
        let usual = single.iter().copied().sum::<f64>() / single.len() as f64;
        let cells: f64 = gaps.iter().map(|gap| (gap / usual).round()).sum();
        let step = span / cells;
        let is_on_node = |at: &f64| {
            let cells = (at - first) / step;
            (cells - cells.round()).abs() <= TOLERANCE
        };
        lines.iter().all(is_on_node).then_some(Self { first, step, count: cells as usize + 1 })
    }

    fn index(&self, at: f64) -> usize {
        (((at - self.first) / self.step).round() as usize).min(self.count - 1)
    }
}

/// The samples on their grid, and the sides of its cells. A node that has no sample is NaN.
pub(super) fn grid_of(samples: &[Sample], most: usize) -> Option<(Nodes<[f32; 2]>, [f64; 2])> {
    let (across, down) = (Axis::of(samples, 0)?, Axis::of(samples, 1)?);
    let size = [across.count, down.count];
    size[0].checked_mul(size[1]).filter(|&nodes| nodes <= most.min(SPARSEST * samples.len()))?;
    let node = |sample: &Sample| [across.index(sample.place[0]), down.index(sample.place[1])];
    let mut is_taken = Nodes::filled(size, false);
    if samples.iter().any(|sample| std::mem::replace(&mut is_taken[node(sample)], true)) {
        return None;
    }
    let is_joined = |step| {
        let is_alone = |sample: &&Sample| {
            is_taken.beside(node(sample), step).is_some_and(|next| !is_taken[next])
        };
        samples.iter().filter(is_alone).count() as f64 <= (1.0 - JOINED) * samples.len() as f64
    };
    (is_joined([1, 0]) && is_joined([0, 1])).then(|| {
        let mut vectors = Nodes::filled(size, [f32::NAN; 2]);
        samples.iter().for_each(|sample| vectors[node(sample)] = sample.vector);
        (vectors, [across.step, down.step])
    })
}
