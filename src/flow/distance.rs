//! How far each place is from the edge of a region. Felzenszwalb and Huttenlocher, "Distance
//! Transforms of Sampled Functions" (2012).

use super::grid::SampleGrid;
use crate::math::Point;

/// Cells along the longer side of the canvas.
const CELLS: f32 = 1600.0;
/// A squared distance in cells that is further than any on the grid.
const FAR: f32 = 4.0 * CELLS * CELLS;

/// The distance in canvas units, negative inside, and right to within a cell.
pub(super) fn signed(canvas: Point, is_inside: &(dyn Fn(Point) -> bool + Sync)) -> SampleGrid<1> {
    let cell = canvas.x.max(canvas.y).max(1.0) / CELLS;
    let seeds = |point| if is_inside(point) { [0.0, FAR] } else { [FAR, 0.0] };
    let squares = SampleGrid::from_fn(canvas, cell, &seeds).each_line(|line| {
        (0..2).for_each(|part| spread(line, part));
    });
    // The edge lies half way between a corner that is inside and one that is not.
    squares.map(|x, y| match squares.get(x, y) {
        [0.0, to_outside] => [(0.5 - to_outside.sqrt()) * cell],
        [to_inside, _] => [(to_inside.sqrt() - 0.5) * cell],
    })
}

/// Replaces each number with the lowest of the parabolas that stand on all of them.
fn spread(line: &mut [[f32; 2]], part: usize) {
    struct Parabola {
        at: f64,
        height: f64,
        /// Where it starts to be the lowest.
        from: f64,
    }
    let mut lowest: Vec<Parabola> = Vec::new();
    for (at, height) in line.iter().enumerate().filter(|(_, height)| height[part] < FAR) {
        let mut new = Parabola { at: at as f64, height: height[part].into(), from: f64::MIN };
        while let Some(old) = lowest.last() {
            let crossing = ((new.height - old.height) / (new.at - old.at) + new.at + old.at) / 2.0;
            if crossing > old.from {
                new.from = crossing;
                break;
            }
            lowest.pop();
        }
        lowest.push(new);
    }
    let mut rest = &lowest[..];
    for (at, out) in line.iter_mut().enumerate() {
        while rest.get(1).is_some_and(|next| next.from < at as f64) {
            rest = &rest[1..];
        }
        if let Some(own) = rest.first() {
            out[part] = (own.height + (at as f64 - own.at) * (at as f64 - own.at)) as f32;
        }
    }
}
