//! Transforms, clips and symmetry.

use std::f64::consts::PI;

use flowfield::prelude::*;

use crate::scratch::*;
use crate::support::*;

/// One of each call, none of them symmetric.
fn everything(cx: &Context, c: &mut Canvas) {
    let (noise, palette) = (cx.noise(), "ember".parse().unwrap());
    let at = Point::new;
    c.shade(|patch| patch.paint(&palette, &patch.noise(&noise, 0.02)));
    c.shade(|patch| patch.pixels(|_, at| WHITE.with_alpha(at.x / 900.0)));
    let mut particles = Particles::scatter(cx, 200);
    particles.set_speed(6.0).advance(cx, &AngleField::new(cx.noise()));
    c.trails(&particles, Stroke::new(1.0, WHITE));
    c.trails(&particles, Stroke::new(5.0, BLACK).opacity(0.3));
    c.segments([Segment::new(at(20.0, 30.0), at(60.0, 35.0), 6.0, BLACK)]);
    c.path(&[at(110.0, 20.0), at(180.0, 30.0), at(150.0, 80.0)], Stroke::new(7.0, &palette));
    c.circle(at(40.0, 150.0), 18.0, WHITE);
    c.circle(at(90.0, 150.0), 18.0, Fill::radial(at(85.0, 145.0), 25.0, &palette));
    c.rect(
        at(120.0, 100.0),
        at(60.0, 30.0),
        Fill::linear(at(120.0, 0.0), at(180.0, 0.0), &palette),
    );
    let image = Image::from_fn([16, 16], |at| Color::rgb8(9, at.x as u8 * 16, at.y as u8 * 9));
    c.image(&image, at(130.0, 140.0), at(50.0, 40.0));
    c.overlay(|c| c.write(&Text::new("R"), at(60.0, 100.0), WHITE));
}

fn mean_error(a: &Picture, b: impl Fn(usize, usize) -> [u8; 4]) -> f64 {
    let other: Vec<u8> = (0..40_000).flat_map(|i| b(i % 200, i / 200)).collect();
    mean_change(&a.bytes, &other)
}

#[test]
fn a_transform_moves_every_call_as_it_would_move_the_picture() {
    let plain = drawn(0, everything);
    let turned =
        drawn(0, |cx, c| c.with(Transform::rotate(0.25).about(cx.center()), |c| everything(cx, c)));
    assert!(mean_error(&turned, |x, y| plain.at(y, 199 - x)) < 0.1);
    let flipped = drawn(0, |cx, c| {
        c.with(Transform::stretch(Point::new(-1.0, 1.0)).about(cx.center()), |c| everything(cx, c))
    });
    assert!(mean_error(&flipped, |x, y| plain.at(199 - x, y)) < 0.1);
    let large = shown(&piece(everything), [400, 400], 0);
    let doubled = drawn(0, |cx, c| {
        c.with(Transform::translate(Point::new(-100.0, -150.0)), |c| {
            c.with(Transform::scale(2.0), |c| everything(cx, c))
        })
    });
    assert!(mean_error(&doubled, |x, y| large.at(x + 100, y + 150)) < 0.1);
}

#[test]
fn a_stretch_makes_an_ellipse_and_a_flat_transform_draws_nothing() {
    assert_ink(PI * 60.0 * 10.0, |cx, c| {
        c.with(Transform::stretch(Point::new(3.0, 0.5)).about(cx.center()), |c| {
            c.circle(cx.center(), 20.0, WHITE)
        });
        for factor in [0.0, f32::NAN, f32::INFINITY] {
            c.with(Transform::scale(factor), |c| {
                c.circle(cx.center(), 50.0, WHITE);
                c.ring(cx.center(), 50.0, Stroke::new(9.0, WHITE));
                c.rect(Point::ZERO, cx.size(), WHITE);
                c.clip(&Shape::rect(Point::ZERO, cx.size()), |c| everything(cx, c));
            });
        }
    });
}

#[test]
fn a_clip_leaves_every_call_alone_inside_and_stops_it_outside() {
    let plain = drawn(0, everything);
    let clipped = drawn(0, |cx, c| {
        let ring = Shape::circle(cx.center(), 90.0).cut(&Shape::circle(cx.center(), 20.0));
        c.clip(&ring, |c| c.clip(&Shape::rect([0.0, 0.0], [150.0, 200.0]), |c| everything(cx, c)));
        c.circle(Point::new(195.0, 5.0), 3.0, WHITE);
    });
    assert_eq!(clipped.at(195, 5), [255; 4]);
    for (x, y) in (0..190).flat_map(|x| (0..200).map(move |y| (x, y))) {
        let radius = Point::new(x as f32 - 99.5, y as f32 - 99.5).length();
        if x >= 150 || !(19.0..91.0).contains(&radius) {
            assert_eq!(clipped.at(x, y), [0, 0, 0, 255]);
        } else if (21.0..89.0).contains(&radius) {
            assert_eq!(clipped.at(x, y), plain.at(x, y));
        }
    }
    assert_ink(PI * 100.0, |cx, c| {
        c.with(Transform::scale(2.0), |c| {
            c.clip(&Shape::circle([30.0, 30.0], 5.0), |c| c.rect(Point::ZERO, cx.size(), WHITE))
        })
    });
}

#[test]
fn a_clip_that_moves_is_followed() {
    let picture = drawn(3, |cx, c| {
        c.clear();
        let window = Shape::rect([50.0 * cx.step() as f32, 0.0], [50.0, 200.0]);
        c.clip(&window, |c| c.circle(cx.center(), 900.0, WHITE));
    });
    assert_eq!([25, 75, 125, 175].map(|x| picture.at(x, 9)[0]), [0, 0, 0, 255]);
}

#[test]
fn a_pen_lifts_at_the_edge_of_a_clip() {
    let lines = plotted(39, |cx, c| {
        let ring = Shape::circle(cx.center(), 80.0).cut(&Shape::circle(cx.center(), 30.0));
        c.clip(&ring, |c| {
            let x = 5.0 * cx.step() as f32;
            c.segments([Segment::new(
                Point::new(x, 100.0),
                Point::new(x + 5.0, 100.0),
                1.0,
                WHITE,
            )]);
            let down: Vec<_> = (0..=20).map(|i| Point::new(100.0, 10.0 * i as f32 + 1.0)).collect();
            c.overlay(|c| {
                c.clip(&Shape::rect([0.0, 0.0], [200.0, 150.0]), |c| {
                    c.path(&down, Stroke::new(1.0, WHITE))
                })
            });
        });
    });
    assert!(lines.len() == 4 && (length(&lines) - 170.0).abs() < 0.1, "{lines:?}");
}

#[test]
fn each_copy_of_a_call_comes_before_the_next_call() {
    let draw: Draw = |cx, c| {
        c.symmetry(Symmetry::mirrored(4), |c| {
            c.circle(cx.center() + Point::new(8.0, -30.0), 50.0, Color::hex(0x404040));
            c.circle(cx.center() + Point::new(10.0, -40.0), 6.0, WHITE);
        })
    };
    let picture = drawn(0, draw);
    assert_eq!(picture.at(110, 60), [255; 4]);
    assert!(mean_error(&picture, |x, y| picture.at(y, 199 - x)) < 0.02);
    assert!(mean_error(&picture, |x, y| picture.at(199 - x, y)) < 0.02);
    assert_eq!(plotted(0, draw).len(), 16);
}

#[test]
fn wedges_cover_every_pixel_once() {
    fn wash(c: &mut Canvas, symmetry: Symmetry) {
        c.symmetry(symmetry.wedges(), |c| {
            c.shade(|patch| patch.pixels(|_, _| WHITE.with_alpha(0.5)))
        });
    }
    let drawings: [Draw; 5] = [
        |_, c| wash(c, Symmetry::mirrored(1)),
        |_, c| wash(c, Symmetry::mirrored(4)),
        |_, c| wash(c, Symmetry::rotated(7).about(Point::new(-40.0, 30.5))),
        |_, c| wash(c, Symmetry::mirrored(24)),
        |_, c| {
            c.with(Transform::scale(0.1).then(Transform::rotate(0.1)), |c| {
                wash(c, Symmetry::rotated(3))
            })
        },
    ];
    for (index, draw) in drawings.into_iter().enumerate() {
        for side in [200, 201] {
            let picture = shown(&piece(draw), [side, side], 0);
            let wrong = picture.pixels().iter().filter(|pixel| pixel[0] != 188).count();
            assert_eq!(wrong, 0, "drawing {index} at {side}");
        }
    }
    let picture =
        drawn(0, |cx, c| c.symmetry(Symmetry::mirrored(2).wedges(), |c| everything(cx, c)));
    let plain = drawn(0, everything);
    assert!(mean_error(&picture, |x, y| plain.at(x.max(199 - x), y.min(199 - y))) < 0.1);
}

#[test]
fn a_symmetric_field_turns_and_mirrors_with_its_points() {
    let cx = Context::new(3, [200, 200], 0);
    let field = Symmetry::mirrored(5).field(&cx, CurlField::new(cx.noise()).scale(0.02));
    let mut random = cx.random(0);
    for offset in (0..50).map(|_| random.point(cx.size()) - cx.center()) {
        let flow = |offset| field.at(cx.center() + offset);
        let (here, flip) = (flow(offset), |p: Point| Point::new(-p.x, p.y));
        assert!(
            here.vector.length() > 0.01 && (here.value - flow(flip(offset)).value).abs() < 0.01
        );
        assert!(flow(offset.rotate(0.2)).vector.distance(here.vector.rotate(0.2)) < 0.01);
        assert!(flow(flip(offset)).vector.distance(flip(here.vector)) < 0.01);
    }
}
