//! From particles to marks.

use std::ops::Range;

use super::marks::{Dash, Lens};
use super::{Color, Segment, Stroke};
use crate::flow::{Block, Particles};
use crate::math::Point;

/// Calls `visit` with each run of these particles that lies in one block, its red, green and
/// blue light, and its opacity.
fn each_run(
    particles: &Particles,
    items: Range<usize>,
    stroke: &Stroke,
    mut visit: impl FnMut(&Block, Range<usize>, [&[f32]; 3], f32),
) {
    let mut light = [[0.0; Block::LEN]; 3];
    for index in items.start / Block::LEN..items.end.div_ceil(Block::LEN) {
        let (block, first) = (&particles.blocks[index], index * Block::LEN);
        let run = items.start.max(first) - first..(items.end - first).min(Block::LEN);
        let alpha = stroke
            .paint
            .fill(&block.value[run.clone()], light.each_mut().map(|plane| &mut plane[..run.len()]));
        visit(
            block,
            run.clone(),
            light.each_ref().map(|plane| &plane[..run.len()]),
            alpha * stroke.opacity,
        );
    }
}

/// Calls `visit` with the last move of each of these particles.
pub(super) fn each_segment(
    particles: &Particles,
    items: Range<usize>,
    stroke: &Stroke,
    mut visit: impl FnMut(Segment),
) {
    each_run(particles, items, stroke, |block, run, [red, green, blue], alpha| {
        for (k, i) in run.enumerate() {
            let to = Point::new(block.x[i], block.y[i]);
            let color = Color { rgb: [red[k], green[k], blue[k]], alpha };
            let segment =
                Segment::new(to - Point::new(block.vx[i], block.vy[i]), to, stroke.width, color);
            visit(Segment {
                before: Point::new(block.before_x[i], block.before_y[i]),
                ..segment.blend(stroke.blend)
            });
        }
    });
}

/// Adds the dashes for these particles.
pub(super) fn dashes(
    particles: &Particles,
    items: Range<usize>,
    stroke: &Stroke,
    lens: &Lens,
    out: &mut Vec<Dash>,
) {
    each_segment(particles, items, stroke, |segment| out.extend(Dash::new(lens, &segment)));
}
