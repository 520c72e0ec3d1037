//! From scattered points to a grid. A coarse spline is fitted to them, and each finer spline corrects
//! the one before: after Lee, Wolberg and Shin, "Scattered Data Interpolation with Multilevel B-Splines" (1997).

use std::array::from_fn;

use super::coverage::Coverage;
use super::nodes::Nodes;
use super::sample::{Sample, extent};
use super::spline::{Footprint, Spline};
use crate::error::{Error, Result};
use crate::math::{Point, hash, unit};

/// The fewest and the most cells along the grid's longer side.
const CELLS: [f32; 2] = [128.0, 2048.0];
/// A coarse spline is fitted to about this many points in each cell, so the work grows only as the points do.
const POINTS_IN_CELL: f32 = 12.0;
/// The corrections of each spline.
const PASSES: usize = 8;

/// The vectors on a grid over the samples, with NaN where those leave a gap, and the sides of its cells.
pub(super) fn resampled(mut samples: Vec<Sample>) -> Result<(Nodes<[f32; 2]>, [f64; 2])> {
    let extents = [0, 1].map(|axis| extent(&samples, axis));
    let longer = extents.iter().map(|[least, most]| most - least).fold(f64::MIN_POSITIVE, f64::max);
    let shape = extents.map(|[least, most]| (most - least) / longer);
    for sample in &mut samples {
        sample.place = from_fn(|axis| (sample.place[axis] - extents[axis][0]) / longer);
    }
    let no_area = || Error::failure("its points lie along lines, and cover no area");
    let coverage = Coverage::of(&samples).ok_or_else(no_area)?;
    let size_for =
        |cells: f32| shape.map(|side| (side * f64::from(cells)).ceil().max(1.0) as usize + 1);
    // Two cells to a spacing where the points are close.
    let finest = (2.0 / coverage.spacing_at(0.1)).min(16.0 * (samples.len() as f32).sqrt());
    let finest = finest.ceil().clamp(CELLS[0], CELLS[1]);
    let size = size_for(finest);
    let cell = from_fn(|axis| shape[axis] / (size[axis] - 1) as f64);
    let covered = coverage.nodes(size, cell);
    if !covered.values.contains(&true) {
        return Err(no_area());
    }

    let mut spline = Spline::zero([2; 2]);
    let coarser = |&cells: &f32| (cells > 1.0).then(|| (cells / 2.0).ceil());
    for cells in Vec::from_iter(std::iter::successors(Some(finest), coarser)).into_iter().rev() {
        let size = size_for(cells);
        let is_picked = |&index: &usize| {
            let apart = coverage.spacings[index] * cells;
            unit(hash(index as u64, 0) as u32) < POINTS_IN_CELL * apart * apart
        };
        let picked = (0..samples.len()).filter(is_picked).map(|index| samples[index]);
        let in_cells = |Sample { place, vector }| {
            let along = |axis: usize| (place[axis] / shape[axis] * (size[axis] - 1) as f64) as f32;
            (Point::new(along(0), along(1)), vector)
        };
        spline = Spline::through(&at_nodes(&spline, size));
        fit(&mut spline, &picked.filter(Sample::is_known).map(in_cells).collect::<Vec<_>>());
    }
    let mut vectors = at_nodes(&spline, size);
    covered.places().filter(|&node| !covered[node]).for_each(|node| vectors[node] = [f32::NAN; 2]);
    Ok((vectors, cell))
}

/// A spline's values on another grid over the same rectangle.
fn at_nodes(spline: &Spline<2>, size: [usize; 2]) -> Nodes<[f32; 2]> {
    let own = spline.controls.size();
    let [across, down] = [0, 1].map(|axis| (own[axis] - 3) as f32 / (size[axis] - 1) as f32);
    let mut nodes = Nodes::filled(size, [0.0; 2]);
    for [x, y] in nodes.places() {
        nodes[[x, y]] = spline.at(Point::new(x as f32 * across, y as f32 * down));
    }
    nodes
}

/// Moves each control by the weighted mean of the errors at the points that it reaches, again and again.
fn fit(spline: &mut Spline<2>, points: &[(Point, [f32; 2])]) {
    /// Keeps a control that barely reaches a point from following it.
    const STIFFNESS: f32 = 0.02;
    let mut sums = Nodes::filled(spline.controls.size(), [0.0; 3]);
    for _ in 0..PASSES {
        for &(place, [u, v]) in points {
            let footprint @ Footprint { first: [x, y], weights: [across, down] } =
                spline.footprint(place);
            let found = spline.over(&footprint);
            let errors =
                across.map(|weight| [u - found[0], v - found[1], 1.0].map(|part| part * weight));
            for (row, weight) in down.into_iter().enumerate() {
                let sums = sums.values[(y + row) * sums.columns + x..][..4].as_flattened_mut();
                sums.iter_mut()
                    .zip(errors.as_flattened())
                    .for_each(|(sum, error)| *sum += error * weight);
            }
        }
        for (control, sum) in spline.controls.values.iter_mut().zip(&mut sums.values) {
            let [u, v, weight] = std::mem::take(sum);
            let share = 1.0 / (weight + STIFFNESS);
            *control = [control[0] + u * share, control[1] + v * share];
        }
    }
}
