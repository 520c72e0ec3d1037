//! Widths that make a tone, however unevenly the lines happen to lie.

use rayon::prelude::*;

use super::Streamline;
use super::taken::Taken;
use crate::math::Point;

/// A neighbour is looked for this many times as far away as it is expected.
const SEARCH: f32 = 1.7;

/// Makes each line cover a share of the strip that is nearer to it than to its neighbours.
/// `spacings` has the spacing that was asked for at each point.
pub(super) fn shade(
    lines: &mut [Streamline],
    spacings: &[Vec<f32>],
    taken: &Taken,
    stride: f32,
    cover: &(dyn Fn(Point) -> f32 + Sync),
) {
    lines.par_iter_mut().zip(spacings).for_each(|(line, spacings)| {
        let points = &line.points;
        let last = points.len() - 1;
        let strip = |i: usize| {
            let way = (points[(i + 1).min(last)] - points[i.saturating_sub(1)]).normalize();
            strip(taken, points[i], way, spacings[i], stride)
        };
        let mut strips: Vec<f32> = (0..=last).map(strip).collect();
        // Where a line ends, its neighbours swell to close the gap, as gradually as it tapers.
        let ease = (1.5 * spacings[last / 2] / stride) as usize + 1;
        for _ in 0..2 {
            let mean = |i: usize| {
                let run = &strips[i.saturating_sub(ease)..=(i + ease).min(last)];
                run.iter().sum::<f32>() / run.len() as f32
            };
            strips = (0..=last).map(mean).collect();
        }
        let width = |(point, strip): (&Point, f32)| match cover(*point) {
            share if share > 0.0 => strip * share.min(1.0),
            _ => 0.0,
        };
        line.widths = points.iter().zip(strips).map(width).collect();
        line.width = line.widths.iter().copied().fold(0.0, f32::max);
    });
}

/// Half the distance between the nearest lines to the left and to the right.
fn strip(taken: &Taken, place: Point, way: Point, spacing: f32, stride: f32) -> f32 {
    let reach = SEARCH * spacing;
    let mut sides = [reach; 2];
    taken.any_within(place, reach, |_, other| {
        let offset = other.place - place;
        let (along, aside) = (offset.dot(way).abs(), offset.dot(way.perpendicular()));
        // The line's own points lie ahead and behind.
        if along < aside.abs().max(0.6 * stride) && aside != 0.0 {
            let side = &mut sides[usize::from(aside > 0.0)];
            *side = side.min(aside.abs());
        }
        false
    });
    // Beside a margin or a mask's edge there is no neighbour, and no gap to close either.
    sides.map(|side| if side < reach { side } else { spacing }).iter().sum::<f32>() / 2.0
}
