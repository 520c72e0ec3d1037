//! The holes in a grid: a smooth edge around them, and vectors inside them for a spline to go through.
//!
//! The edge follows Lempitsky, "Surface Extraction from Binary Volumes with Higher-Order Smoothness"
//! (2010): a signed distance is made as smooth as it can be while each node keeps its side.

use super::nodes::{AROUND, Nodes};
use crate::math::Point;
use crate::sort;

/// The cells from the edge within which the distance is smoothed.
const BAND: f32 = 3.5;
const SMOOTHING_PASSES: usize = 100;
/// A node's pull on a spline falls to about a quarter at each node further, so deeper ones may stay calm.
const FILLED_LAYERS: usize = 6;

/// The distance from each node to the edge of a hole, negative inside. `cell` is a cell's sides.
pub(super) fn distances(is_known: &Nodes<bool>, cell: Point) -> Nodes<[f32; 1]> {
    let mut distances = unsigned(is_known, cell);
    let side = |place| if is_known[place] { 1.0 } else { -1.0 };
    let (near, unit) = (BAND * cell.x.max(cell.y), cell.x.min(cell.y));
    let band: Vec<_> = (is_known.places().filter(|&place| distances[place] < near))
        .map(|place| (place, side(place), unit * margin(is_known, place)))
        .collect();
    is_known.places().for_each(|place| distances[place] *= side(place));
    for _ in 0..SMOOTHING_PASSES {
        for &(place, side, margin) in &band {
            distances[place] = side * (side * smoothest(&distances, place)).max(margin);
        }
    }
    distances.map(|distance| [distance])
}

/// A chamfer distance, in two passes. The edge starts half way between nodes that differ.
fn unsigned(is_known: &Nodes<bool>, cell: Point) -> Nodes<f32> {
    let mut distances = Nodes::filled(is_known.size(), f32::MAX);
    let lengths = AROUND.map(|[x, y]| Point::new(x as f32 * cell.x, y as f32 * cell.y).length());
    let mut relax = |place: [usize; 2], steps: std::ops::Range<usize>| {
        for step in 0..AROUND.len() {
            let Some(other) = is_known.beside(place, AROUND[step]) else { continue };
            if is_known[other] != is_known[place] {
                distances[place] = distances[place].min(lengths[step] / 2.0);
            } else if steps.contains(&step) {
                distances[place] = distances[place].min(distances[other] + lengths[step]);
            }
        }
    };
    is_known.places().for_each(|place| relax(place, 0..4));
    is_known.places().rev().for_each(|place| relax(place, 4..8));
    distances
}

/// The cells by which the edge must clear a node. It is next to none on a plain coast, and more for a node
/// with few of its kind around it, which smoothing would otherwise shrink to a point.
fn margin(is_known: &Nodes<bool>, place: [usize; 2]) -> f32 {
    let weight = |step: [isize; 2]| match is_known.beside(place, step) {
        Some(other) if is_known[other] != is_known[place] => 0.0,
        _ if step.contains(&0) => 2.0,
        _ => 1.0,
    };
    let alike = (4.0 + AROUND.into_iter().map(weight).sum::<f32>()) / 16.0;
    (1.5 * (0.68 - alike)).clamp(0.02, 0.5)
}

/// The value at a node that makes the squares of the second differences around it least.
fn smoothest(values: &Nodes<f32>, [x, y]: [usize; 2]) -> f32 {
    let (mut sum, mut weight) = (0.0, 0.0);
    let index = y * values.columns + x;
    for (at, count, stride) in [(x, values.columns, 1), (y, values.rows, values.columns)] {
        let before = |steps: usize| values.values[index - steps * stride];
        let after = |steps: usize| values.values[index + steps * stride];
        if at >= 2 {
            (sum, weight) = (sum + 2.0 * before(1) - before(2), weight + 1.0);
        }
        if at >= 1 && at + 1 < count {
            (sum, weight) = (sum + 2.0 * (before(1) + after(1)), weight + 4.0);
        }
        if at + 2 < count {
            (sum, weight) = (sum + 2.0 * after(1) - after(2), weight + 1.0);
        }
    }
    if weight > 0.0 { sum / weight } else { values.values[index] }
}

/// Carries the flow on into the holes, a layer of nodes at a time, so that it does not slow or turn
/// as it nears one. The first two layers keep its slope too.
pub(super) fn fill(vectors: &mut Nodes<[f32; 2]>, mut is_known: Nodes<bool>) {
    let around = |is_known: &Nodes<bool>, place| AROUND.map(|step| is_known.beside(place, step));
    let is_shore = |&place: &[usize; 2]| {
        !is_known[place] && around(&is_known, place).into_iter().flatten().any(|at| is_known[at])
    };
    let mut layer: Vec<_> = is_known.places().filter(is_shore).collect();
    is_known.places().filter(|&place| !is_known[place]).for_each(|place| vectors[place] = [0.0; 2]);
    for depth in 0..FILLED_LAYERS {
        for &place in &layer {
            let known = |from, step| {
                let other = is_known.beside(from, step).filter(|&other| is_known[other])?;
                Some((other, Point::from(vectors[other])))
            };
            let level = |step| Some(known(place, step)?.1);
            let sloped = |step| {
                let (next, near) = known(place, step).filter(|_| depth < 2)?;
                Some(near * 2.0 - known(next, step)?.1)
            };
            let guess = mean(AROUND.map(sloped)).or_else(|| mean(AROUND.map(level)));
            vectors[place] = guess.unwrap_or_default().into();
        }
        layer.iter().for_each(|&place| is_known[place] = true);
        let next = layer.iter().flat_map(|&place| around(&is_known, place)).flatten();
        layer = next.filter(|&place| !is_known[place]).collect();
        sort::by_key(&mut layer, |&[x, y]| [y, x]);
        layer.dedup();
    }
}

fn mean(vectors: [Option<Point>; 8]) -> Option<Point> {
    let count = vectors.iter().flatten().count() as f32;
    vectors.into_iter().flatten().reduce(|sum, vector| sum + vector).map(|sum| sum / count)
}

#[cfg(test)]
mod tests {
    use super::super::spline::Spline;
    use super::*;

    fn edge_of(size: [usize; 2], is_known: impl Fn(Point) -> bool) -> Spline<1> {
        let mut nodes = Nodes::filled(size, true);
        nodes.places().for_each(|[x, y]| nodes[[x, y]] = is_known(Point::new(x as f32, y as f32)));
        Spline::through(&distances(&nodes, Point::new(1.0, 1.0)))
    }

    #[test]
    fn a_slanting_coast_has_no_stairs() {
        for slope in [0.13, 0.2, 0.37, 0.7] {
            let coast = |x: f32| 10.3 + slope * x;
            let edge = edge_of([60, 64], |at| at.y < coast(at.x));
            // A staircase would be half a cell off at each step.
            for x in (100..500).map(|tenths| tenths as f32 / 10.0) {
                let [off] = edge.at(Point::new(x, coast(x)));
                assert!(off.abs() < 0.16, "{off} at {x} on a slope of {slope}");
            }
        }
    }

    #[test]
    fn one_missing_node_is_a_small_round_hole() {
        let middle = Point::new(8.0, 8.0);
        let edge = edge_of([17, 17], |at| at != middle);
        for way in (0..16).map(|part| Point::from_turns(part as f32 / 16.0)) {
            assert!(edge.at(middle + way * 0.3)[0] < 0.0 && edge.at(middle + way * 1.2)[0] > 0.0);
        }
    }
}
