use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use flowfield::{Player, drawing::*, prelude::*};

use crate::scratch::*;
use crate::support::*;

fn cover(c: &mut Canvas, light: f32, alpha: f32) {
    c.rect(Point::ZERO, Point::new(200.0, 200.0), Color::from([light, light, light, alpha]));
}

fn assert_light(expected: f64, step: u32, draw: Draw) {
    let found = green(&drawn(step, draw), 100, 100);
    assert!((level(found) - level(expected)).abs() < 1.0, "{found} for {expected}");
}

#[test]
fn each_blend_meets_the_background_by_its_formula() {
    fn blended(c: &mut Canvas, blend: LayerBlend) {
        c.background(Color::from([0.5, 0.5, 0.5, 1.0]));
        c.layer("top", |c| {
            c.blend(blend);
            c.opacity(0.5);
            cover(c, 0.4, 0.5);
        });
    }
    let mixed = |full: f64| 0.75 * 0.5 + 0.25 * full;
    assert_light(mixed(0.4), 0, |_, c| blended(c, LayerBlend::Normal));
    assert_light(mixed(0.9), 0, |_, c| blended(c, LayerBlend::Add));
    assert_light(mixed(0.2), 0, |_, c| blended(c, LayerBlend::Multiply));
    assert_light(mixed(0.7), 0, |_, c| blended(c, LayerBlend::Screen));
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
            c.blend(LayerBlend::Multiply);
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
