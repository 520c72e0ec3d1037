//! The strokes with which a hand hatches a shape, or fills it in.

use super::Brush;
use crate::math::{Point, Shape, hash};

/// Takes a stroke's points and its brush.
type Draw<'a> = &'a mut dyn FnMut(&[Point], &Brush);

/// Parallel strokes across a shape, `spacing` apart and at an angle in turns.
pub(in crate::canvas) fn hatch_strokes(
    shape: &Shape,
    spacing: f32,
    turns: f32,
    brush: &Brush,
    seed: u64,
    draw: Draw,
) {
    for (line, number) in shape.hatch(spacing, turns).outlines().iter().zip(0..) {
        draw(line, &brush.clone().seed(hash(seed, number)));
    }
}

/// Strokes that overlap, so that they cover a shape.
pub(in crate::canvas) fn fill_strokes(shape: &Shape, brush: &Brush, seed: u64, draw: Draw) {
    hatch_strokes(shape, 1.5 * brush.radius(), -0.11, brush, seed, draw);
}
