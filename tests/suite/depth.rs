//! Lines and dots in space: their order, their blur, the fog, the curl field and the plot.

use std::f64::consts::PI;

use flowfield::prelude::*;

use crate::scratch::*;
use crate::support::*;

/// On the canvas of 200 units, a unit of space at the target is 80 across.
fn camera() -> Camera {
    Camera::orbit(3.0, 0.0)
}

fn ink(picture: &Picture) -> f64 {
    picture.pixels().iter().map(|pixel| light(pixel[1])).sum()
}

fn colors() -> [Color; 3] {
    [0xff0000, 0x00ff00, 0x0000ff].map(Color::hex)
}

/// A straight line in many uneven parts.
fn sliced(from: [f32; 3], to: [f32; 3], parts: u64) -> Vec<Point3> {
    let share = |i| {
        (i as f32 + Random::new(1, i).range(0.0..0.6) * f32::from(i % parts != 0)) / parts as f32
    };
    (0..=parts).map(|i| Point3::from(from).lerp(to.into(), share(i))).collect()
}

#[test]
fn of_two_lines_that_wind_round_each_other_the_nearer_is_on_top_at_each_crossing() {
    fn helices(c: &mut Canvas, order: [usize; 2]) {
        c.camera(&camera(), |c| {
            for strand in order {
                let point = |i: u32| {
                    let x = i as f32 / 50.0 - 1.0;
                    let around = Point::from_turns(x + 0.5 * strand as f32) * 0.15;
                    Point3::new(x, around.y, around.x)
                };
                c.path(&Vec::from_iter((0..=100).map(point)), Stroke::new(8.0, colors()[strand]));
            }
        });
    }
    let picture = drawn(0, |_, c| helices(c, [0, 1]));
    assert_eq!(
        [60, 100, 140].map(|x| picture.at(x, 100)),
        [[0, 255, 0, 255], [255, 0, 0, 255], [0, 255, 0, 255]]
    );
    assert!(largest_change(&picture.bytes, &drawn(0, |_, c| helices(c, [1, 0])).bytes) <= 1);
}

#[test]
fn a_line_has_no_beads_at_any_blur_or_opacity() {
    // Each step has another blur, from none through about the line's radius to far more.
    let piece = piece(|cx, c| {
        let aperture = [0.0, 6.0, 15.0, 21.0, 60.0][cx.step() as usize];
        c.clear();
        c.background(WHITE);
        c.camera(&camera().focus(2.0).aperture(aperture), |c| {
            for (y, opacity) in [(0.5, 1.0), (-0.5, 0.5)] {
                let stroke = Stroke::new(8.0, BLACK).opacity(opacity);
                // Parts of two colours that look alike are not merged into one.
                let colors =
                    (0..=150).map(|i| Color::from([(i % 2) as f32 * 0.005, 0.0, 0.0, 1.0]));
                c.path(&sliced([-2.0, y, 0.0], [2.0, y, 0.0], 150), stroke.colors(colors));
            }
        });
    });
    for step in 0..5 {
        let picture = shown(&piece, [200, 200], step);
        assert!(picture.at(100, 60)[1] < 240 && picture.at(100, 140)[1] < 250);
        for (x, y) in (0..200).flat_map(|x| (0..200).map(move |y| (x, y))) {
            assert!(
                (green(&picture, x, y) - green(&picture, 0, y)).abs() < 0.012,
                "{step}: {x}, {y}"
            );
        }
    }
}

#[test]
fn blurred_lines_side_by_side_do_not_take_turns_on_top() {
    let picture = drawn(0, |_, c| {
        c.camera(&camera().aperture(20.0).focus(2.4), |c| {
            for (index, color) in (0..).zip(colors()) {
                let (y, z) = (0.04 * index as f32, 0.03 * index as f32);
                let line = sliced([-2.0, y, z - 0.3], [2.0, y, z + 0.3], 17 + 6 * index);
                c.path(&line, Stroke::new(9.0, color));
            }
        })
    });
    for (x, y) in (1..200).flat_map(|x| (94..100).map(move |y| (x, y))) {
        assert!(largest_change(&picture.at(x, y), &picture.at(x - 1, y)) <= 4, "{x}, {y}");
    }
}

#[test]
fn blur_keeps_the_light_and_a_dot_becomes_an_even_disc() {
    let ring = piece(|cx, c| {
        let around = (0..=60).map(|i| Point::from_turns(i as f32 / 60.0) * 0.7);
        let ring: Vec<_> = around.map(|at| Point3::new(at.x, at.y, 0.0)).collect();
        c.clear();
        let camera = camera().focus(2.0).aperture([0.0, 3.0, 6.0, 45.0][cx.step() as usize]);
        c.camera(&camera, |c| c.path(&ring, Stroke::new(2.0, WHITE)));
    });
    for step in 0..4 {
        let share = ink(&shown(&ring, [200, 200], step)) / (2.0 * PI * 56.0 * 2.0);
        assert!((share - 1.0).abs() < 0.03, "{step}: {share}");
    }
    let dot = drawn(0, |_, c| {
        c.camera(&camera().focus(2.0).aperture(60.0), |c| c.dot(Point3::ZERO, 4.0, WHITE))
    });
    assert!((ink(&dot) / (PI * 16.0) - 1.0).abs() < 0.03);
    assert!([100, 108, 115].iter().all(|&x| (green(&dot, x, 100) - 0.04).abs() < 0.002));
    assert_eq!(dot.at(125, 100)[1], 0);
}

#[test]
fn a_blurred_curve_is_the_sharp_curve_averaged_over_a_disc() {
    fn wave() -> impl Iterator<Item = Point> {
        (0..=80)
            .map(|i| Point::new(i as f32 / 40.0 - 1.0, 0.2 * Point::from_turns(i as f32 / 50.0).y))
    }
    const BLURS: [i32; 4] = [0, 2, 4, 12];
    let piece = piece(|cx, c| {
        let line: Vec<_> = wave().map(|at| Point3::new(at.x, at.y, 0.0)).collect();
        c.clear();
        let camera = camera().focus(1.5).aperture(2.0 * BLURS[cx.step() as usize] as f32);
        c.camera(&camera, |c| c.path(&line, Stroke::new(4.0, WHITE)));
    });
    let sharp = shown(&piece, [800, 800], 0);
    for (step, reach) in (0..).zip(BLURS.map(|blur| 4 * blur)).skip(1) {
        let blurred = shown(&piece, [800, 800], step);
        let square = (-reach..=reach).flat_map(|x| (-reach..=reach).map(move |y| (x, y)));
        let disc: Vec<_> = square.filter(|(x, y)| x * x + y * y <= reach * reach).collect();
        for (x, y) in
            (60..740).step_by(53).flat_map(|x| (300..500).step_by(11).map(move |y| (x, y)))
        {
            let expected =
                mean(disc.iter().map(|at| green(&sharp, (x + at.0) as usize, (y + at.1) as usize)));
            let found = green(&blurred, x as usize, y as usize);
            assert!((found - expected).abs() < 0.04, "{reach}: {found} for {expected} at {x}, {y}");
        }
    }
}

#[test]
fn what_is_in_focus_is_sharp_and_a_blurred_near_line_veils_it() {
    let picture = drawn(0, |_, c| {
        c.camera(&camera().aperture(10.0), |c| {
            c.line([0.0, -1.0, 1.5], [0.0, 1.0, 1.5], Stroke::new(2.0, BLACK));
            c.line([-1.0, 0.0, 0.0], [1.0, 0.0, 0.0], Stroke::new(10.0, WHITE));
        })
    });
    assert!(green(&picture, 50, 104) > 0.95 && green(&picture, 50, 105) < 0.05);
    // Twice as near, it is 4 wide, and spread over a disc of radius 10.
    let veil = 4.0 * 20.0 / (PI * 100.0);
    assert!((green(&picture, 100, 100) - (1.0 - veil)).abs() < 0.015);
}

#[test]
fn added_light_is_hidden_by_what_is_in_front_and_hides_nothing() {
    let picture = drawn(0, |_, c| {
        let [red, green, _] = colors();
        c.camera(&camera(), |c| {
            c.line(
                [-1.0, 0.0, 1.0],
                [1.0, 0.0, -1.0],
                Stroke::new(10.0, green.with_alpha(0.5)).blend(Blend::Add),
            );
            c.line([-1.0, 0.0, 0.0], [1.0, 0.0, 0.0], Stroke::new(20.0, red));
        })
    });
    assert!((green(&picture, 60, 100) - 0.5).abs() < 0.02 && picture.at(60, 100)[0] == 255);
    assert_eq!(picture.at(140, 100), [255, 0, 0, 255]);
}

#[test]
fn marks_land_where_the_camera_projects_them_and_grow_as_they_come_near() {
    const AT: [f32; 3] = [0.4, 0.3, 0.5];
    fn view() -> Camera {
        Camera::new([1.0, 1.0, 2.0], [0.2, 0.0, 0.0]).roll(0.1).zoom(1.3)
    }
    let seen = view().project([200.0, 200.0], AT).unwrap();
    let picture = drawn(0, |_, c| c.camera(&view(), |c| c.dot(AT, 10.0, WHITE)));
    assert_eq!(picture.at(seen.point.x as usize, seen.point.y as usize), [255; 4]);
    assert!(
        seen.scale > 1.2
            && (ink(&picture) / (PI * f64::from(10.0 * seen.scale).powi(2)) - 1.0).abs() < 0.01
    );

    let place =
        |camera: Camera, at: [f32; 3]| camera.project([200.0, 200.0], at).map(|seen| seen.point);
    let is_at = |camera, at, x, y| place(camera, at).unwrap().distance(Point::new(x, y)) < 0.01;
    assert!(is_at(camera(), [0.5, 0.25, 1.5], 180.0, 60.0));
    assert!(is_at(Camera::orbit(3.0, 0.25), [0.0, 0.0, 1.0], 20.0, 100.0));
    assert!(is_at(camera().tilt(0.25), [0.0, 0.0, 1.0], 100.0, 180.0));
    assert!(is_at(camera().roll(0.25), [1.0, 0.0, 0.0], 100.0, 180.0));
    assert!(is_at(view(), [0.6, 0.5, 1.0], 100.0, 100.0));
    assert_eq!(place(camera(), [0.0, 0.0, 3.0]).or(place(camera(), [0.0, 0.0, 4.0])), None);
}

#[test]
fn fog_fades_a_line_into_the_ink_beneath_and_it_still_hides_farther_lines() {
    let picture = drawn(0, |_, c| {
        let [red, green, blue] = colors();
        c.rect([0.0, 0.0], [200.0, 200.0], blue);
        c.camera(&camera().fog(2.0..4.0), |c| {
            c.dot(Point3::ZERO, 20.0, green);
            c.dot([0.0, 0.0, -0.3], 20.0, red);
            c.dot([0.5, 0.0, 1.0], 5.0, green);
            c.dot([-1.0, 0.0, -1.0], 5.0, green);
        })
    });
    let [red, green, blue, _] = picture.at(100, 100).map(light);
    assert!(red == 0.0 && (green - 0.25).abs() < 0.01 && (blue - 0.75).abs() < 0.01);
    assert_eq!([picture.at(160, 100), picture.at(40, 100)], [[0, 255, 0, 255], [0, 0, 255, 255]]);
}

#[test]
fn transforms_clips_and_fades_act_on_the_whole_picture() {
    fn disc(c: &mut Canvas) {
        c.camera(&camera().focus(2.0).aperture(9.0), |c| c.dot([0.5, 0.0, 0.0], 15.0, WHITE));
    }
    const AREA: f64 = PI * 225.0;
    assert_ink(AREA / 4.0, |_, c| c.with(Transform::scale(0.5), disc));
    assert_ink(AREA * 3.0, |_, c| c.symmetry(Symmetry::rotated(3), disc));
    assert_ink(AREA / 2.0, |_, c| c.clip(&Shape::rect([0.0, 0.0], [200.0, 100.0]), disc));
    assert_ink(AREA * 1.5, |_, c| {
        disc(c);
        c.fade(0.5);
        c.with(Transform::translate([-80.0, 0.0]), disc);
    });
}

#[test]
fn the_curl_has_no_divergence_and_its_lines_follow_it() {
    let (curl, mut random) = (Curl3::new(Noise::new(4).octaves(1)).scale(1.5), Random::new(2, 0));
    let points: Vec<_> = (0..200).map(|_| random.on_sphere() * random.range(0.0..4.0)).collect();
    let slopes = |at: Point3| {
        [Point3::X, Point3::Y, Point3::Z]
            .map(|way| f64::from((curl.at(at + way * 0.01) - curl.at(at - way * 0.01)).dot(way)))
    };
    let divergence = mean(points.iter().map(|&at| slopes(at).iter().sum::<f64>().abs()));
    assert!(divergence < 0.02 * mean(points.iter().map(|&at| slopes(at)[0].abs())), "{divergence}");
    let speed = mean(points.iter().map(|&at| curl.at(at).length().into()));
    assert!((0.8..1.2).contains(&speed), "{speed}");

    let lines = curl.trace_all(&points[..40], 20);
    assert!(lines.iter().zip(&points).all(|(line, &root)| *line == curl.trace(root, 20)));
    let fine = curl.clone().step(0.0015).trace_all(&points[..40], 200);
    assert!(lines.iter().zip(fine).all(|(line, fine)| line[20].distance(fine[200]) < 0.01));
    let at = |phase| curl.clone().drift(Drift::at(0.3).looping(2.0, phase)).at(points[0]);
    assert!(at(0.0) == at(1.0) && at(0.0) != at(0.5));
}

#[test]
fn bad_points_and_cameras_draw_something_sensible_or_nothing() {
    const BAD: [f32; 8] = [f32::NAN, f32::INFINITY, f32::MIN, f32::MAX, 1e12, -1.0, 0.0, 1e-30];
    let piece = piece(|cx, c| {
        let bad = BAD[cx.step() as usize];
        let cameras = [
            camera(),
            Camera::orbit(bad, 0.0),
            Camera::orbit(3.0, bad).tilt(bad),
            Camera::new([bad; 3], [bad; 3]),
            camera().zoom(bad),
            camera().aperture(bad).focus(1.0),
            camera().aperture(9.0).focus(bad).fog(bad..bad),
        ];
        c.clear();
        for camera in cameras {
            c.camera(&camera, |c| {
                c.path(&[], Stroke::new(1.0, WHITE));
                c.path(&[Point3::X; 3], Stroke::new(bad, WHITE).taper(bad, bad));
                c.line([bad, 0.0, 0.0], [0.0, bad, bad], Stroke::new(2.0, WHITE));
                c.line([0.0, 0.0, 9.0], [0.0, 0.0, -9.0], Stroke::new(2.0, WHITE).opacity(bad));
                c.line(Point3::X, Point3::Y, Stroke::new(bad, Color::from([bad; 4])));
                c.dot([0.0, 0.0, 3.0], bad, WHITE);
                c.dot(Point3::ZERO, bad, WHITE);
            });
        }
        // A pixel that was not a number would stay one.
        c.camera(&camera(), |c| c.dot(Point3::ZERO, 1e30, Color::hex(0x00ff00)));
    });
    for step in 0..8 {
        let picture = shown(&piece, [12, 12], step);
        assert!(picture.pixels().iter().all(|pixel| pixel[1] == 255), "{}", BAD[step as usize]);
    }
    // A line from behind the eye keeps the part that is in front.
    let passing = drawn(0, |_, c| {
        c.camera(&camera(), |c| {
            c.line([0.0, -0.2, 50.0], [0.0, -0.2, 0.0], Stroke::new(2.0, WHITE))
        })
    });
    assert_eq!(
        [20, 110, 120, 199].map(|y| passing.at(100, y)[1] > 200),
        [false, false, true, true]
    );
}

#[test]
fn a_pen_draws_each_line_whole_from_the_farthest_to_the_nearest() {
    let lines = plotted(0, |_, c| {
        let palette: Palette = "ember".parse().unwrap();
        c.camera(&camera().aperture(30.0).fog(4.0..5.0), |c| {
            c.path(
                &sliced([-0.5, 0.5, 1.0], [0.5, 0.5, 0.0], 40),
                Stroke::new(3.0, &palette).taper(0.5, 0.5),
            );
            c.line([-1.0, 0.0, -1.0], [1.0, 0.0, -1.0], Stroke::new(1.0, WHITE));
            c.line([-1.0, 0.0, -3.0], [1.0, 0.0, -3.0], Stroke::new(1.0, WHITE));
        })
    });
    assert_eq!(lines.len(), 2);
    let expected = 120.0 + Point::new(40.0, 40.0).distance(Point::new(140.0, 60.0));
    assert!((length(&lines) - expected).abs() < 0.5, "{}", length(&lines));
}

#[test]
fn tendrils_is_the_same_at_two_sizes_closes_its_loop_and_exports() {
    const SMALL: &str = "tendrils --seed 2 --canvas 160x160 --set lines=24 --set width=2";
    let desk = Desk::new();
    let [small, large] =
        [1, 4].map(|factor| desk.still(&format!("{SMALL} --size {}", 160 * factor)).shrunk(factor));
    let error = mean(small.iter().zip(&large).map(|(&a, &b)| (level(a) - level(b)).abs()));
    assert!(error < 0.5, "{error}");

    let frame = |step: u32| {
        desk.still(&format!("{SMALL} --set dash=0.5 --set laps=1 --loop 4 --frame {step}")).bytes
    };
    let [first, second, last] = [0, 1, 239].map(frame);
    let (inside, seam) = (mean_change(&first, &second), mean_change(&last, &first));
    assert!(inside > 0.0 && seam < 1.3 * inside, "{seam} and {inside}");

    desk.run(&format!("render {SMALL} -o a.pdf"));
    assert!(text(&desk.read("a.pdf")).contains("/Image"));
    desk.run(&format!("render {SMALL} --set beads=0 --set fog=0 --nib none -o a.svg"));
    assert_eq!(text(&desk.read("a.svg")).matches("<polyline").count(), 24);
}
