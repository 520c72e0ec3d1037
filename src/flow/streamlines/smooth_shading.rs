//! Widths that make a tone from smooth lines, and change as gradually as the lines do.
//!
//! The other shading looks for each line's nearest neighbours, which come and go at once. Here every
//! point of a line has a weight, and the paper is shared out among the points near it by their
//! weights. A few rounds of Lloyd's relaxation move each line to the middle of its part.

use super::smooth::{Bounds, STRIDE};
use super::{Streamline, Streamlines};
use crate::flow::grid::SampleGrid;
use crate::math::{Point, Wrap};
use crate::parallel::InParallel;

/// The side of a cell of the grid, in spacings. A line is felt about three cells away.
const CELL: f32 = 0.4;
const MAX_CELLS: f32 = 2048.0;
/// The cells beyond each edge of the canvas, where a tile has the lines of its opposite side.
const BORDER: f32 = 8.0;
const ROUNDS: usize = 3;
/// How many cells a point moves in a round if all the room is on one side of it.
const PULL: f32 = 2.5;
/// How many spacings a line reaches past its end. The gap between two ends would glint in a dark tone.
const OVERLAP: f32 = 2.0;
/// How much wider the lines of a solid tone are, to make up for the ink that falls on other ink.
const DOUBLED_INK: f32 = 0.15;
/// Paper with less than this share of the usual weight stays partly bare, so that a line is born thin.
const LEAST_WEIGHT: f32 = 0.02;

/// The lines' widths are their weights when they come.
pub(super) fn shade(
    lines: &mut [Streamline],
    rules: &Streamlines,
    bounds: &Bounds,
    cover: &(dyn Fn(Point) -> f32 + Sync),
) {
    let Streamlines { canvas, wrap, .. } = *rules;
    let spacing = rules.spacing.max(0.5).min(canvas.length());
    let cell = (CELL * spacing).max(STRIDE / 2.0).max(canvas.x.max(canvas.y) / MAX_CELLS);
    let origin = Point::new(BORDER, BORDER) * cell;
    let inside = |place: Point| (bounds.clearance(place, cell) / cell + 0.5).clamp(0.0, 1.0);
    let paper = SampleGrid::from_fn(canvas + origin * 2.0, cell, &|at| [inside(at - origin)]);
    let reach = ((OVERLAP * spacing / STRIDE) as usize).max(1);
    lines.iter_mut().in_parallel().for_each(|line| {
        lengthen(line, reach);
        line.widths.iter_mut().zip(&line.points).for_each(|(weight, &at)| *weight *= inside(at));
    });
    for round in 0..=ROUNDS {
        let room = room(lines, wrap, &paper, origin);
        let room_at = |place: Point| room.at(wrap.point(place) + origin)[0];
        lines.iter_mut().in_parallel().for_each(|line| {
            // A weight becomes the width of the point's part of the paper.
            line.widths
                .iter_mut()
                .zip(&line.points)
                .for_each(|(weight, &at)| *weight *= room_at(at));
            if round < ROUNDS {
                return relax(&mut line.points, reach, cell, &room_at);
            }
            for (width, &at) in line.widths.iter_mut().zip(&line.points) {
                let share = cover(wrap.point(at));
                let share = if share > 0.0 { share.min(1.0) } else { 0.0 };
                *width *=
                    share * (1.0 + DOUBLED_INK * (share * share) * (share * share)) * inside(at);
            }
            line.width = line.widths.iter().copied().fold(0.0, f32::max);
        });
    }
}

/// How much paper there is around each place for each unit of weight. `paper` is 1 where lines may
/// be, and `origin` is where the canvas's origin lies on it.
fn room(lines: &[Streamline], wrap: Wrap, paper: &SampleGrid<1>, origin: Point) -> SampleGrid<1> {
    let mut weights = paper.map(|_, _| [0.0]);
    let (cell, columns, rows) = (weights.cell, weights.columns, weights.rows());
    let mut add = |place: Point, weight: f32| {
        let at = (place + origin) / cell;
        let (x, y) = ((at.x as usize).min(columns - 2), (at.y as usize).min(rows - 2));
        let [u, v] = [at.x - x as f32, at.y - y as f32].map(|part| part.clamp(0.0, 1.0));
        for (row, share) in [(y, 1.0 - v), (y + 1, v)] {
            weights.values[row * columns + x][0] += weight * share * (1.0 - u);
            weights.values[row * columns + x + 1][0] += weight * share * u;
        }
    };
    for (&place, width) in lines.iter().flat_map(|line| line.points.iter().zip(&line.widths)) {
        let weight = width * STRIDE / (cell * cell);
        match wrap.tile() {
            Some(_) => wrap.images(place, origin.x).for_each(|image| add(image, weight)),
            None => add(place, weight),
        }
    }
    let weights = weights.blur(1);
    paper.map(|x, y| [paper.get(x, y)[0] / (weights.get(x, y)[0] + LEAST_WEIGHT)]).blur(1)
}

/// Adds points straight on from both ends, and spreads the widths out over them.
fn lengthen(line: &mut Streamline, points: usize) {
    for _ in 0..2 {
        if let [.., before, end] = line.points[..] {
            line.points.extend((1..=points).map(|step| end + (end - before) * step as f32));
            line.widths.resize(line.points.len(), 0.0);
        }
        line.points.reverse();
        line.widths.reverse();
    }
    line.widths = blurred(&line.widths, points);
}

/// Moves each point across its line, toward the side that has more room.
fn relax(points: &mut [Point], reach: usize, cell: f32, room_at: &impl Fn(Point) -> f32) {
    let last = points.len() - 1;
    let aside = |i: usize| {
        (points[(i + 1).min(last)] - points[i.max(1) - 1]).normalize().perpendicular() * cell
    };
    let asides: Vec<Point> = (0..=last).map(aside).collect();
    let pull = |(&at, &aside): (&Point, &Point)| {
        let [one, other] = [at + aside, at - aside].map(room_at);
        PULL * (one - other) / (one + other + 1e-6)
    };
    let pulls = blurred(&points.iter().zip(&asides).map(pull).collect::<Vec<_>>(), reach);
    points.iter_mut().zip(asides).zip(pulls).for_each(|((at, aside), pull)| *at += aside * pull);
}

/// With weights that fall straight to nothing just past `radius` places. Beyond the ends all is 0.
fn blurred(values: &[f32], radius: usize) -> Vec<f32> {
    let mean = |i: usize| {
        let near = i.saturating_sub(radius)..values.len().min(i + radius + 1);
        let sum: f32 = near.map(|j| values[j] * (radius + 1 - i.abs_diff(j)) as f32).sum();
        sum / (radius + 1).pow(2) as f32
    };
    (0..values.len()).map(mean).collect()
}
