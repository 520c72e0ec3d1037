//! Shapes as geometry, against formulas and against slow, plain ways to the same answers.

use std::f32::consts::{PI, TAU};

use flowfield::prelude::*;

const CENTER: Point = Point::new(400.0, 300.0);

fn ring() -> Shape {
    Shape::circle(CENTER, 200.0).cut(&Shape::circle(CENTER, 120.0))
}

fn scribble(random: &mut Random, corners: usize) -> Shape {
    Shape::polygon(&(0..corners).map(|_| random.point(CENTER * 2.0)).collect::<Vec<_>>())
}

fn is_near(value: f32, expected: f32, share: f32) -> bool {
    (value - expected).abs() <= share * expected.abs()
}

/// How often the outlines go round a point, by adding up the angles that their sides span.
fn winding(shape: &Shape, point: Point) -> i32 {
    let sides = shape.outlines().iter().flat_map(|line| line.windows(2));
    let angle = |side: &[Point]| {
        let (from, to) = (side[0] - point, side[1] - point);
        from.perpendicular().dot(to).atan2(from.dot(to))
    };
    (sides.map(angle).sum::<f32>() / TAU).round() as i32
}

fn closest_pair(points: &[Point]) -> f32 {
    let pairs = (0..points.len()).flat_map(|i| (0..i).map(move |j| points[i].distance(points[j])));
    pairs.fold(f32::MAX, f32::min)
}

#[test]
fn a_circle_is_round_enough_for_the_largest_print() {
    // The small one is cut up first, and enlarged afterwards.
    let small = Shape::circle(Point::ZERO, 1.0).join(&Shape::new());
    for circle in [Shape::circle(Point::ZERO, 8000.0), small.transform(Transform::scale(8000.0))] {
        let sides = circle.outlines()[0].windows(2);
        let points = sides.flat_map(|side| [side[0], side[0].lerp(side[1], 0.5)]);
        let stray = points.map(|point| (point.length() - 8000.0).abs()).fold(0.0, f32::max);
        assert!(stray < 0.2, "{stray}");
        assert!(is_near(circle.length(), TAU * 8000.0, 1e-4));
        assert!(is_near(circle.area(), PI * 64e6, 1e-4));
    }
}

#[test]
fn the_inside_is_where_the_outlines_wind() {
    let mut random = Random::new(1, 0);
    for corners in [3, 4, 7, 30, 300] {
        let shape: Shape = [scribble(&mut random, corners), ring()].into_iter().collect();
        for _ in 0..1000 {
            let point = random.point(CENTER * 2.2) - CENTER * 0.1;
            assert_eq!(shape.contains(point), winding(&shape, point) != 0, "{corners} {point:?}");
        }
    }
    let backward = Shape::rect([30.0, 10.0], [-20.0, 20.0]);
    let frame: Shape = [Shape::rect([0.0, 0.0], [40.0, 40.0]), backward].into_iter().collect();
    assert!(frame.contains([5.0, 20.0]) && !frame.contains([20.0, 20.0]));
    assert_eq!(frame.area(), 1200.0);
}

#[test]
fn joining_cutting_and_intersecting_are_or_and_not_and_and() {
    let mut random = Random::new(2, 0);
    for _ in 0..10 {
        let (one, other) = (scribble(&mut random, 12), scribble(&mut random, 9));
        let (either, only, both) = (one.join(&other), one.cut(&other), one.intersect(&other));
        for _ in 0..300 {
            let point = random.point(CENTER * 2.0);
            let (a, b) = (one.contains(point), other.contains(point));
            let found = [&either, &only, &both].map(|shape| shape.contains(point));
            assert_eq!(found, [a || b, a && !b, a && b]);
        }
        assert!(is_near(either.area() + both.area(), one.area() + other.area(), 1e-4));
    }
}

#[test]
fn a_widened_line_is_what_a_round_pen_covers() {
    let line = Shape::polyline(&[Point::ZERO, Point::new(300.0, 400.0)]);
    assert!(is_near(line.widen(20.0).area(), 500.0 * 20.0 + PI * 100.0, 1e-3));
    assert!(is_near(Shape::circle(CENTER, 160.0).widen(80.0).area(), ring().area(), 1e-3));
    let square = Shape::rect([0.0, 0.0], [100.0, 100.0]);
    assert!(is_near(square.cut(&square.widen(20.0)).area(), 6400.0, 1e-4));
    assert!(is_near(square.join(&square.widen(20.0)).area(), 14_000.0 + PI * 100.0, 1e-3));
}

#[test]
fn a_curve_goes_through_its_points_with_no_corner() {
    let mut points = [[0.0, 0.0], [200.0, 20.0], [230.0, 60.0], [150.0, 300.0], [-40.0, 120.0]]
        .map(Point::from)
        .to_vec();
    for is_closed in [false, true] {
        points.extend(is_closed.then_some(points[0]));
        let curve = Shape::curve(&points);
        let [line] = curve.outlines() else { panic!("there is one outline") };
        assert!(points.iter().all(|point| line.contains(point)));
        assert_eq!(line.first() == line.last(), is_closed);
        let way = |i: u32| Point::from_turns(curve.heading_at(i as f32 / 2000.0));
        assert!((0..2000 + u32::from(is_closed)).all(|i| way(i).dot(way(i + 1)) > 0.99));
    }
}

#[test]
fn places_along_an_outline_go_by_length() {
    let corner = Shape::new().move_to([0.0, 0.0]).line_to([30.0, 0.0]).line_to([30.0, 10.0]);
    let expected = [[0.0, 0.0], [10.0, 0.0], [20.0, 0.0], [30.0, 0.0], [30.0, 10.0]];
    let points = corner.points_along(5);
    assert_eq!(points.len(), 5);
    assert!(points.iter().zip(expected).all(|(point, at)| point.distance(at.into()) < 1e-4));
    assert_eq!([0.5, 0.9].map(|share| corner.heading_at(share)), [0.0, 0.25]);
    assert_eq!([1.5, -0.5].map(|share| corner.point_at(share)), [Point::new(20.0, 0.0); 2]);
    // The jump from one outline to the next has no length.
    let two = corner.move_to([500.0, 0.0]).line_to([500.0, 40.0]);
    assert_eq!((two.length(), two.point_at(0.75)), (80.0, Point::new(500.0, 20.0)));

    let hours = Shape::circle(CENTER, 100.0).points_along(12);
    assert_eq!(hours.len(), 12);
    for (i, point) in hours.into_iter().enumerate() {
        assert!(point.distance(CENTER + Point::from_turns(i as f32 / 12.0) * 100.0) < 0.01);
    }
}

#[test]
fn points_inside_neither_clump_nor_leave_gaps() {
    let scatter = |seed| ring().points_inside(2000, &mut Random::new(seed, 0));
    let (shape, points) = (ring(), scatter(1));
    assert!(points.len() == 2000 && points.iter().all(|&point| shape.contains(point)));
    assert!(points == scatter(1) && points != scatter(2));
    let spacing = (shape.area() / 2000.0).sqrt();
    assert!(closest_pair(&points) > 0.65 * spacing);
    for probe in shape.points_inside(500, &mut Random::new(3, 0)) {
        assert!(points.iter().any(|point| point.distance(probe) < 1.5 * spacing));
    }
    // A sliver fills next to nothing of its box.
    let sliver = Shape::polyline(&[Point::ZERO, Point::new(9000.0, 7000.0)]).widen(0.1);
    let points = sliver.points_inside(1000, &mut Random::new(1, 0));
    assert!(points.len() == 1000 && points.iter().all(|&point| sliver.contains(point)));
}

#[test]
fn dashes_follow_the_outline_and_march() {
    let line = Shape::polyline(&[Point::ZERO, Point::new(20.0, 0.0), Point::new(20.0, 20.0)]);
    let dashes = |offset| -> Vec<Vec<[f32; 2]>> {
        let round = |point: &Point| [point.x.round(), point.y.round()];
        let dashed = line.dash(10.0, 5.0, offset);
        dashed.outlines().iter().map(|dash| dash.iter().map(round).collect()).collect()
    };
    let bent = vec![[15.0, 0.0], [20.0, 0.0], [20.0, 5.0]];
    assert_eq!(
        dashes(0.0),
        [vec![[0.0, 0.0], [10.0, 0.0]], bent, vec![[20.0, 10.0], [20.0, 20.0]]]
    );
    assert_eq!(dashes(8.0)[0], [[0.0, 0.0], [3.0, 0.0]]);
    assert_eq!(dashes(8.0), dashes(-7.0));
    assert!(is_near(ring().dash(3.0, 1.0, 0.0).length(), 0.75 * ring().length(), 0.005));
}

#[test]
fn a_hatch_covers_the_inside_and_no_hole() {
    let shape = ring();
    for turns in [0.0, 0.1, 0.25, -0.4] {
        let hatch = shape.hatch(2.0, turns);
        assert!(is_near(hatch.length() * 2.0, shape.area(), 0.002), "{turns}");
        for line in hatch.outlines() {
            assert!((line[1] - line[0]).normalize().dot(Point::from_turns(turns)) > 0.9999);
            assert!([0.02, 0.5, 0.98].iter().all(|&t| shape.contains(line[0].lerp(line[1], t))));
        }
        assert!(!hatch.contains(hatch.point_at(0.3)));
    }
    assert_eq!(Shape::rect([0.0, 0.0], [50.0, 100.0]).hatch(10.0, 0.0).length(), 500.0);
}

#[test]
fn fitting_keeps_the_proportions() {
    let fitted = Shape::ellipse([7.0, -3.0], [2.0, 1.0]).fit([100.0, 100.0], [400.0, 400.0]);
    let Bounds { corner, size } = fitted.bounds();
    assert_eq!([corner, size], [Point::new(100.0, 200.0), Point::new(400.0, 200.0)]);
    let level = Shape::polyline(&[Point::ZERO, Point::new(1.0, 0.0)]).fit([0.0, 0.0], [10.0, 4.0]);
    assert_eq!(level.outlines(), [[Point::new(0.0, 2.0), Point::new(10.0, 2.0)]]);
}

#[test]
fn building_on_a_clone_leaves_the_original_alone() {
    let open = Shape::new().line_to([0.0, 0.0]).line_to([30.0, 0.0]).line_to([30.0, 40.0]);
    assert_eq!(open.length(), 70.0);
    let closed = open.clone().close();
    assert_eq!((open.length(), closed.length()), (70.0, 120.0));
    assert_eq!(closed.line_to([0.0, 5.0]).length(), 125.0);
}

#[test]
fn no_number_hangs_or_panics() {
    let odd = [0.0, -0.0, -3.0, 1e-40, 1e-20, 50.0, 1e9, 1e14, 1e30, f32::INFINITY, f32::NAN];
    let mut random = Random::new(4, 0);
    let mut number = || odd[random.index(odd.len())];
    for round in 0..200 {
        let [a, b, c, d] = [(); 4].map(|()| Point::new(number(), number()));
        let shape = match round % 5 {
            0 => Shape::curve(&[a, b, c, d, a]),
            1 => Shape::new().close().move_to(a).curve_to(b, c, d).close().quad_to(a, b),
            2 => Shape::ellipse(a, b),
            3 => Shape::rect(a, b).transform(Transform::rotate(c.x).then(Transform::stretch(d))),
            _ => Shape::polygon(&[a, b, c]).fit(c, d),
        };
        let (x, long) = (number(), shape.length() / 50.0);
        let made = [
            shape.cut(&ring()),
            shape.widen(x),
            shape.hatch(x.max(long), number()),
            shape.dash(x, number().max(long), number()),
        ];
        let mut points = shape.points_inside(20, &mut Random::new(0, 0));
        points.extend(shape.points_along(5).into_iter().chain([shape.point_at(x)]));
        points.extend(made.iter().flat_map(|made| made.outlines().concat()));
        assert!(points.iter().all(|p| p.x.is_finite() && p.y.is_finite()), "{round} {shape:?}");
        assert!(shape.heading_at(x).is_finite() && shape.area() >= 0.0, "{round}");
        assert!(!shape.contains([f32::NAN, x]));
    }
}

#[test]
fn a_pattern_that_is_too_fine_is_coarsened() {
    let shape = ring();
    for spacing in [0.0, 1e-30, -1.0] {
        assert!((20_000..=40_000).contains(&shape.hatch(spacing, 0.1).outlines().len()));
    }
    let dashes = shape.dash(1e-30, 1e-30, 0.0);
    assert!((1_000_000..=2_000_010).contains(&dashes.outlines().len()));
}
