//! From the pointer's path to a few points that are easy to drag.

use super::figure::distance_to;
use crate::math::{Point, Shape};

const MAX_POINTS: usize = 40;
/// How many places of the path are compared with the curve.
const SAMPLES: usize = 200;

/// Points of a path whose smooth curve stays within `tolerance` of it, so that a trembling hand leaves no trace.
/// Each new one is where the curve strays most. A closed path does not repeat its first point.
pub(super) fn fit(path: &[Point], is_closed: bool, tolerance: f32) -> Vec<Point> {
    let whole = if is_closed { Shape::polygon(path) } else { Shape::polyline(path) };
    let samples = whole.points_along(SAMPLES);
    if samples.len() < SAMPLES {
        return Vec::new();
    }
    let mut chosen =
        if is_closed { vec![0, SAMPLES / 3, 2 * SAMPLES / 3] } else { vec![0, SAMPLES - 1] };
    loop {
        let points: Vec<_> = chosen.iter().map(|&i| samples[i]).collect();
        let line = Shape::curve(&[&points[..], &points[..is_closed.into()]].concat())
            .lines(0.1 * tolerance);
        // A path that ends where it starts has no curve at first.
        let strays = |i: usize| {
            line.first()
                .map_or(samples[i].distance(points[0]), |line| distance_to(line, samples[i]))
        };
        let worst = (0..SAMPLES).map(|i| (i, strays(i))).max_by(|a, b| a.1.total_cmp(&b.1));
        match worst.filter(|worst| worst.1 > tolerance && chosen.len() < MAX_POINTS) {
            Some((i, _)) => chosen.insert(chosen.partition_point(|&own| own < i), i),
            None => return points,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::Random;

    #[test]
    fn a_trembling_wave_and_a_ring_become_a_few_points_on_them() {
        let mut random = Random::new(1, 0);
        let wave = |t: f32| Point::new(700.0 * t, 150.0 * Point::from_turns(t).y);
        let ring = |t: f32| Point::from_turns(t) * 200.0;
        for (form, is_closed) in [(&wave as &dyn Fn(f32) -> Point, false), (&ring, true)] {
            let path: Vec<_> =
                (0..=90).map(|i| form(i as f32 / 90.0) + random.point([3.0, 3.0])).collect();
            let points = fit(&path, is_closed, 6.0);
            assert!((4..=12).contains(&points.len()), "{}", points.len());
            let line = Shape::curve(&[&points[..], &points[..is_closed.into()]].concat());
            assert!(path.iter().all(|&point| distance_to(&line.outlines()[0], point) < 8.0));
        }
        assert!(fit(&[Point::ZERO; 3], false, 6.0).is_empty());
    }
}
