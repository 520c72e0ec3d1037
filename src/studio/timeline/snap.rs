//! Snapping what is dragged to the beats, and to whatever else is near.

use super::axis::Axis;
use super::pass::Pass;

/// In points.
const REACH: f64 = 7.0;

/// How far to shift some steps, so that the nearest of them meets a beat or one of `others`.
pub(super) fn pull(pass: &Pass, axis: &Axis, steps: &[i64], others: &[u32]) -> i64 {
    let ways = steps.iter().flat_map(|step| {
        pass.beats.iter().chain(others).map(move |&target| i64::from(target) - step)
    });
    let nearest = ways.min_by_key(|way| way.abs());
    nearest
        .filter(|way| pass.snaps && way.abs() as f64 * axis.points_a_step() <= REACH)
        .unwrap_or(0)
}

/// The step at a place along the axis.
pub(super) fn step_at(pass: &Pass, axis: &Axis, x: f32, others: &[u32]) -> u32 {
    let step = i64::from(axis.step(x));
    (step + pull(pass, axis, &[step], others)) as u32
}
