use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use flowfield::{Player, prelude::*};

use crate::scratch::*;
use crate::support::*;

fn cover(c: &mut Canvas, light: f32, alpha: f32) {
    c.rect(Point::ZERO, Point::new(200.0, 200.0), gray(light, alpha));
}

fn assert_light(expected: f64, step: u32, draw: Draw) {
    let found = green(&drawn(step, draw), 100, 100);
    assert!((level(found) - level(expected)).abs() < 1.0, "{found} for {expected}");
}

fn gray(light: f32, alpha: f32) -> Color {
    Color::from([light, light, light, alpha])
}

/// Draws over ink that has faded to half, in the left half of the canvas. Each row of the picture
/// gets one kind of call, and the clip leaves out the last 20 columns.
fn blend_every_call(cx: &Context, c: &mut Canvas, blend: Blend) {
    let (color, at) = (gray(0.4, 0.8), Point::new);
    c.background(gray(0.3, 1.0));
    if cx.step() == 0 {
        c.rect(Point::ZERO, at(100.0, 200.0), gray(0.6, 1.0));
        c.fade(0.5);
    }
    c.clip(&Shape::rect(Point::ZERO, at(180.0, 200.0)), |c| {
        // A trail that is joined from step to step, in the middle of a pixel.
        let [from, to] = [0, 1].map(|end| 50.5 * (cx.step() + end) as f32);
        c.segments([Segment::new(at(from, 20.0), at(to, 20.0), 10.0, color).blend(blend)]);
        if cx.step() == 3 {
            let stroke = Stroke::new(10.0, color).blend(blend);
            c.path(&[at(0.0, 64.0), at(70.5, 64.0), at(200.0, 64.0)], stroke.clone());
            c.path(&[at(0.0, 90.0), at(70.0, 90.0), at(70.0, 91.0), at(200.0, 91.0)], stroke);
            c.rect(at(0.0, 120.0), at(200.0, 20.0), Fill::from(color).blend(blend));
            c.circle(at(90.0, 1160.0), 1010.0, Fill::from(color).blend(blend));
        }
    });
}

#[test]
fn a_line_or_a_fill_multiplies_or_screens_the_ink_of_its_own_layer() {
    let multiply: Draw = |cx, c| blend_every_call(cx, c, Blend::Multiply);
    let screen: Draw = |cx, c| blend_every_call(cx, c, Blend::Screen);
    for (draw, mixed) in [(multiply, 0.6 * 0.4), (screen, 0.6 + 0.4 - 0.6 * 0.4)] {
        // The W3C's general formula, over the background, for ink of this alpha.
        let expected = |under: f64| {
            let light = 0.8 * (1.0 - under) * 0.4 + 0.8 * under * mixed + 0.2 * under * 0.6;
            light + 0.2 * (1.0 - under) * 0.3
        };
        let picture = drawn(3, draw);
        for (x, y) in (0..200).flat_map(|x| [20, 64, 90, 130, 180].map(|y| (x, y))) {
            let expected = if x >= 180 { 0.3 } else { expected(if x < 100 { 0.5 } else { 0.0 }) };
            let found = green(&picture, x, y);
            assert!((level(found) - level(expected)).abs() < 1.0, "{found} at {x}, {y}");
        }
    }
}

#[test]
fn trails_that_multiply_darken_the_ink_under_them_and_white_ones_leave_it() {
    fn trails(cx: &Context, c: &mut Canvas, color: Color) {
        let mut particles = Particles::scatter(cx, 500);
        particles.advance(cx, &|_| Point::new(2.0, 1.0));
        cover(c, 0.5, 1.0);
        c.trails(&particles, Stroke::new(1.5, color).blend(Blend::Multiply));
    }
    let plain = drawn(0, |_, c| cover(c, 0.5, 1.0)).bytes;
    assert_eq!(largest_change(&drawn(0, |cx, c| trails(cx, c, WHITE)).bytes, &plain), 0);
    assert!(largest_change(&drawn(0, |cx, c| trails(cx, c, BLACK)).bytes, &plain) > 100);
}

#[test]
fn each_blend_meets_the_background_by_its_formula() {
    fn blended(c: &mut Canvas, blend: Blend) {
        c.background(Color::from([0.5, 0.5, 0.5, 1.0]));
        c.layer("top", |c| {
            c.blend(blend);
            c.opacity(0.5);
            cover(c, 0.4, 0.5);
        });
    }
    let mixed = |full: f64| 0.75 * 0.5 + 0.25 * full;
    assert_light(mixed(0.4), 0, |_, c| blended(c, Blend::Over));
    assert_light(mixed(0.9), 0, |_, c| blended(c, Blend::Add));
    assert_light(mixed(0.2), 0, |_, c| blended(c, Blend::Multiply));
    assert_light(mixed(0.7), 0, |_, c| blended(c, Blend::Screen));
}

#[test]
fn layers_lie_in_their_order_whatever_the_order_of_the_calls() {
    let picture = drawn(3, |cx, c| {
        let bar = |c: &mut Canvas, from: f32, level: u8| {
            c.rect(
                Point::new(from, 0.0),
                Point::new(200.0, 200.0),
                Color::rgb8(level, level, level),
            )
        };
        c.overlay(|c| bar(c, 160.0, 250));
        // This one is the younger, and still lies under the other.
        if cx.step() > 1 {
            c.layer("lower", |c| bar(c, 80.0, 150));
        }
        c.layer("upper", |c| bar(c, 120.0, 200));
        bar(c, 40.0, 100);
        c.backdrop(|c| bar(c, 0.0, 50));
    });
    assert_eq!([20, 60, 100, 140, 180].map(|x| picture.at(x, 9)[0]), [50, 100, 150, 200, 250]);
}

#[test]
fn each_layer_fades_alone_and_lasts_while_it_is_named() {
    let draw: Draw = |cx, c| {
        let dot = |c: &mut Canvas, x: f32, fade: f32| match cx.step() {
            0 => c.circle(Point::new(x, 100.0), 9.0, WHITE),
            _ => c.fade(fade),
        };
        dot(c, 50.0, 0.1);
        c.layer("quick", |c| dot(c, 100.0, 0.5));
        if cx.step() != 3 {
            c.layer("dropped", |c| dot(c, 150.0, 0.0));
        }
    };
    for (step, expected) in [(2, [0.81, 0.25, 1.0]), (4, [0.656, 0.0625, 0.0])] {
        let found = [50, 100, 150].map(|x| green(&drawn(step, draw), x, 100));
        assert!(found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 0.006), "{found:?}");
    }
}

#[test]
fn a_backdrop_and_an_overlay_are_drawn_afresh_and_only_when_shown() {
    static CALLS: AtomicU32 = AtomicU32::new(0);
    let piece = piece(|_, c| {
        c.backdrop(|c| cover(c, 0.4, 0.5));
        c.overlay(|c| {
            CALLS.fetch_add(1, Relaxed);
            cover(c, 0.8, 0.5);
        });
    });
    let mut player = Player::new(&piece, [200, 200]).unwrap();
    for step in [50, 51, 52, 20] {
        player.seek(step).unwrap();
        assert!((light(player.pixels()[1]) - 0.5).abs() < 0.006);
    }
    assert_eq!(CALLS.load(Relaxed), 4);
}

#[test]
fn a_transparent_picture_keeps_its_layers_and_loses_only_the_background() {
    let mut piece = piece(|cx, c| {
        c.background(WHITE);
        c.layer("ink", |c| {
            c.blend(Blend::Multiply);
            c.opacity(0.5);
            c.circle(cx.center(), 30.0, Color::hex(0x804020));
        });
    });
    let desk = Desk::new();
    piece.set_output("transparent", "linear").unwrap();
    piece.save(desk.path("a.png")).unwrap();
    let picture = desk.picture("a.png");
    assert_eq!([picture.at(100, 100), picture.at(9, 9)], [[0x80, 0x40, 0x20, 128], [0; 4]]);
}

#[test]
fn a_frame_between_two_steps_is_the_mean_of_both_with_their_overlays() {
    let mut piece = piece(|cx, c| c.overlay(|c| cover(c, cx.step() as f32 / 4.0, 1.0)));
    let desk = Desk::new();
    piece.set_output("fps", "24").unwrap();
    piece.set_steps(0..5).unwrap();
    piece.save(desk.path("frames/")).unwrap();
    assert!((green(&desk.picture("frames/00001.png"), 9, 9) - 2.5 / 4.0).abs() < 0.006);
}

#[test]
fn a_pen_draws_every_layer_that_shows() {
    let lines = plotted(40, |cx, c| {
        let line = |c: &mut Canvas, y: f32| {
            c.line(Point::new(9.0, y), Point::new(99.0, y), Stroke::new(1.0, WHITE))
        };
        c.backdrop(|c| line(c, 10.0));
        c.overlay(|c| line(c, 20.0));
        for (y, fade, opacity) in [(30.0, 0.0, 0.5), (40.0, 0.5, 1.0), (50.0, 0.0, 0.0)] {
            c.layer(&y.to_string(), |c| {
                c.opacity(opacity);
                if cx.step() == 0 { line(c, y) } else { c.fade(fade) }
            });
        }
    });
    let mut heights: Vec<_> = lines.iter().map(|line| line[0].y.round() as u32).collect();
    heights.sort();
    assert_eq!(heights, [10, 20, 30]);
}

#[test]
fn a_misplaced_layer_and_too_many_are_named() {
    let error =
        |draw: Draw| Player::new(&piece(draw), [9, 9]).unwrap().seek(0).unwrap_err().to_string();
    assert!(error(|_, c| c.overlay(|c| c.layer("a", |_| ()))).contains("open that one outside it"));
    assert!(
        error(|_, c| (0..99).for_each(|i| c.layer(&i.to_string(), |_| ()))).contains("at most 64")
    );
}
