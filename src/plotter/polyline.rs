//! Making lines fit for a plotter: clipped and simplified.

use kurbo::{ParamCurveNearest, Point, Rect};

/// The shares of a segment between which it lies inside a rectangle, by Liang and Barsky (1984).
pub(super) fn inside(from: Point, to: Point, area: Rect) -> Option<[f64; 2]> {
    let (way, mut enter, mut leave) = (to - from, 0.0, 1.0);
    for (toward, room) in [
        (-way.x, from.x - area.x0),
        (way.x, area.x1 - from.x),
        (-way.y, from.y - area.y0),
        (way.y, area.y1 - from.y),
    ] {
        if toward > 0.0 {
            leave = f64::min(leave, room / toward);
        } else if toward < 0.0 {
            enter = f64::max(enter, room / toward);
        } else if room <= 0.0 {
            leave = 0.0;
        }
    }
    (enter < leave).then_some([enter, leave])
}

/// The parts of a line that lie inside a rectangle. What only runs along its border is left out,
/// so that a pen never traces the edge of the canvas.
pub(super) fn clip(points: &[Point], area: Rect) -> Vec<Vec<Point>> {
    let mut parts: Vec<Vec<Point>> = Vec::new();
    for &[from, to] in points.array_windows() {
        let Some([enter, leave]) = inside(from, to, area) else { continue };
        let way = to - from;
        let (start, end) = (from + way * enter, if leave == 1.0 { to } else { from + way * leave });
        match parts.last_mut().filter(|part| part.last() == Some(&start)) {
            Some(part) => part.push(end),
            None => parts.push(vec![start, end]),
        }
    }
    parts
}

/// The fewest points that stay within `tolerance` of the line, by Douglas and Peucker (1973).
pub(super) fn simplify(points: &[Point], tolerance: f64) -> Vec<Point> {
    let mut kept = vec![points[0]];
    let mut spans = vec![(0, points.len() - 1)];
    while let Some((first, last)) = spans.pop() {
        let chord = kurbo::Line::new(points[first], points[last]);
        let strays = (first + 1..last).map(|i| (i, chord.nearest(points[i], 0.0).distance_sq));
        let worst = strays.max_by(|a, b| a.1.total_cmp(&b.1));
        match worst.filter(|worst| worst.1 > tolerance * tolerance) {
            Some((worst, _)) => spans.extend([(worst, last), (first, worst)]),
            None => kept.push(points[last]),
        }
    }
    kept
}

pub(super) fn length(points: &[Point]) -> f64 {
    points.windows(2).map(|pair| pair[0].distance(pair[1])).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn line(points: &[(f64, f64)]) -> Vec<Point> {
        points.iter().copied().map(Point::from).collect()
    }

    #[test]
    fn a_line_that_leaves_and_returns_is_two() {
        let area = Rect::new(0.0, 0.0, 10.0, 10.0);
        let parts =
            clip(&line(&[(2.0, 2.0), (5.0, 2.0), (15.0, 2.0), (15.0, 6.0), (5.0, 6.0)]), area);
        assert_eq!(
            parts,
            [line(&[(2.0, 2.0), (5.0, 2.0), (10.0, 2.0)]), line(&[(10.0, 6.0), (5.0, 6.0)])]
        );
        assert!(
            clip(&line(&[(0.0, 0.0), (10.0, 0.0), (10.0, 10.0), (0.0, 10.0), (0.0, 0.0)]), area)
                .is_empty()
        );
    }

    #[test]
    fn a_simplified_ring_stays_within_the_tolerance() {
        let ring: Vec<_> = (0..=1000)
            .map(|i| {
                (kurbo::Vec2::from_angle(f64::from(i) * std::f64::consts::TAU / 1000.0) * 20.0)
                    .to_point()
            })
            .collect();
        let fewer = simplify(&ring, 0.05);
        assert!(fewer.len() < 80);
        for point in ring {
            let near = |pair: &[Point]| {
                kurbo::Line::new(pair[0], pair[1]).nearest(point, 0.0).distance_sq <= 0.05 * 0.05
            };
            assert!(fewer.windows(2).any(near));
        }
    }
}
