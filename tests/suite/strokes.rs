//! Paths whose width and colour change from point to point, and lines of no length.

use std::f64::consts::PI;

use flowfield::prelude::*;

use crate::scratch::*;
use crate::support::*;

/// A wave that bends more tightly than it is wide, or with `sharp` a zigzag, and its widths.
fn wave(sharp: bool) -> (Vec<Point>, Vec<f32>) {
    let point = |i: u32| match sharp {
        true => Point::new(25.0 + 30.0 * i as f32, [60.0, 140.0][i as usize % 2]),
        false => {
            Point::new(25.0 + i as f32 / 2.0, 100.0 + 22.0 * Point::from_turns(i as f32 / 110.0).y)
        }
    };
    let points: Vec<_> = (0..if sharp { 6 } else { 300 }).map(point).collect();
    let widths = points.iter().map(|at| 16.0 + 10.0 * Point::from_turns(at.x / 77.0).x).collect();
    (points, widths)
}

#[test]
fn a_swelling_translucent_line_has_one_even_coat() {
    fn draw(c: &mut Canvas, sharp: bool) {
        let (points, widths) = wave(sharp);
        let colors = points.iter().map(|at| Color::from([at.x / 200.0, 1.0, 0.0, 0.5]));
        c.path(&points, Stroke::new(1.0, BLACK).widths(widths).colors(colors));
    }
    for (sharp, draw) in [(false, (|_, c| draw(c, false)) as Draw), (true, |_, c| draw(c, true))] {
        let (picture, (points, widths)) = (shown(&piece(draw), [600, 600], 0), wave(sharp));
        let (mut inside, mut wrong) = (0, Vec::new());
        for (x, y) in (0..600).flat_map(|x| (0..600).map(move |y| (x, y))) {
            let at = Point::new(x as f32 + 0.5, y as f32 + 0.5) / 3.0;
            // How far it is outside the nearest side, by plain geometry.
            let outside = (points.windows(2).zip(widths.windows(2)))
                .map(|(ends, widths)| {
                    let way = ends[1] - ends[0];
                    let t = ((at - ends[0]).dot(way) / way.dot(way)).clamp(0.0, 1.0);
                    at.distance(ends[0] + way * t) - lerp(widths[0], widths[1], t) / 2.0
                })
                .fold(f32::MAX, f32::min);
            let expected = if outside < -1.0 { 0.5 } else { 0.0 };
            inside += u32::from(outside < -1.0);
            if outside.abs() > 1.0 && (green(&picture, x, y) - expected).abs() > 0.03 {
                wrong.push((x, y, green(&picture, x, y)));
            }
        }
        assert!(
            inside > 20_000 && wrong.is_empty(),
            "{sharp}: {} {:?}",
            wrong.len(),
            wrong.first()
        );
    }
}

#[test]
fn colours_run_smoothly_from_point_to_point_or_along_the_length() {
    const ENDS: [Point; 3] =
        [Point::new(0.0, 100.0), Point::new(20.0, 100.0), Point::new(200.0, 100.0)];
    let by_point =
        drawn(0, |_, c| c.path(&ENDS, Stroke::new(9.0, WHITE).colors([BLACK, BLACK, WHITE])));
    let by_length = drawn(0, |_, c| c.path(&ENDS, Stroke::new(9.0, WHITE).colors([BLACK, WHITE])));
    for x in 20..190 {
        let mixed = |t: f32| BLACK.mix(WHITE, t).to_rgb8()[1];
        assert!(by_point.at(x, 100)[1].abs_diff(mixed((x as f32 - 19.5) / 180.0)) <= 2, "{x}");
        assert!(by_length.at(x, 100)[1].abs_diff(mixed((x as f32 + 0.5) / 200.0)) <= 2, "{x}");
    }
}

#[test]
fn widths_stay_with_their_points_when_some_are_left_out() {
    assert_ink(100.0 * 20.0 + 50.0 * 15.0, |_, c| {
        let points = [20.0, 20.0, f32::NAN, 120.0, 170.0].map(|x| Point::new(x, 100.0));
        c.path(
            &points,
            Stroke::new(2.0, WHITE).cap(Cap::Butt).widths([5.0, 5.0, 99.0, 15.0, f32::NAN]),
        );
    });
}

#[test]
fn a_pen_changes_with_the_colour_and_lifts_where_there_is_no_width() {
    let lines = plotted(0, |_, c| {
        let points: Vec<_> = (0..=180).map(|x| Point::new(10.0 + x as f32, 100.0)).collect();
        let widths = points.iter().map(|at| if (50.0..=70.0).contains(&at.x) { 0.0 } else { 2.0 });
        c.path(&points, Stroke::new(1.0, WHITE).widths(widths));
        let colors =
            points.iter().map(|at| if at.x < 100.0 { WHITE } else { Color::hex(0xff0000) });
        let lower: Vec<_> = points.iter().map(|&at| at + Point::new(0.0, 50.0)).collect();
        c.path(&lower, Stroke::new(1.0, WHITE).colors(colors));
    });
    let (upper, lower): (Vec<_>, Vec<_>) = lines.into_iter().partition(|line| line[0].y < 120.0);
    assert!((length(&upper) - 160.0).abs() < 0.1 && (length(&lower) - 180.0).abs() < 0.1);
    assert!(lower.len() > 1);
}

#[test]
fn a_line_of_no_length_is_a_dot_unless_it_ends_flat() {
    const AT: Point = Point::new(100.3, 90.6);
    let round: [Draw; 2] = [
        |_, c| c.line(AT, AT, Stroke::new(20.0, WHITE)),
        |_, c| c.segments([Segment::new(AT, AT, 20.0, WHITE).cap(Cap::Round)]),
    ];
    for draw in round {
        assert_ink(100.0 * PI, draw);
        assert_eq!(plotted(0, draw).len(), 1);
    }
    assert_ink(400.0, |_, c| c.segments([Segment::new(AT, AT, 20.0, WHITE).cap(Cap::Square)]));
    let flat = drawn(0, |_, c| {
        c.line(AT, AT, Stroke::new(20.0, WHITE).cap(Cap::Butt));
        c.segments([Segment::new(AT, AT, 20.0, WHITE)]);
    });
    assert!(mean(flat.pixels().iter().map(|pixel| pixel[1].into())) == 0.0);
}
