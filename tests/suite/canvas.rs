use std::f64::consts::PI;

use flowfield::prelude::*;
use flowfield::{Patch, Player};

use crate::scratch::*;
use crate::support::{Picture, light};

const A: Point = Point::new(30.3, 40.7);
const B: Point = Point::new(150.3, 130.7);

#[test]
fn ink_equals_area() {
    assert_ink(150.0 * 0.2, |_, c| c.line(A, B, Stroke::new(0.2, WHITE).cap(Cap::Butt)));
    assert_ink(150.0 * 0.2, |_, c| c.segments([Segment::new(A, B, 0.2, WHITE)]));
    assert_ink(150.0 * 20.0, |_, c| c.line(A, B, Stroke::new(20.0, WHITE).cap(Cap::Butt)));
    assert_ink(150.0 * 20.0 + 100.0 * PI, |_, c| c.line(A, B, Stroke::new(20.0, WHITE)));
    assert_ink(170.0 * 20.0, |_, c| c.line(A, B, Stroke::new(20.0, WHITE).cap(Cap::Square)));
    assert_ink(150.0 * 12.0 * 2.0 / 3.0, |_, c| {
        c.line(A, B, Stroke::new(12.0, WHITE).taper(0.5, 0.5))
    });
    assert_ink(900.0 * PI, |cx, c| c.circle(cx.center(), 30.0, WHITE));
    assert_ink(400.0 * 0.09 * PI, |_, c| {
        c.dots(
            (0..400)
                .map(|i| Point::new(5.0 + (i % 20) as f32 * 7.05, 5.0 + (i / 20) as f32 * 7.05)),
            0.3,
            WHITE,
        )
    });
    assert_ink(120.0 * PI * 3.0, |cx, c| c.ring(cx.center(), 60.0, Stroke::new(3.0, WHITE)));
    assert_ink(100.5 * 80.0, |_, c| c.rect(A, Point::new(100.5, 80.0), WHITE));
    assert_ink(120.0 * 90.0 / 2.0, |_, c| c.polygon(&[A, B, Point::new(A.x, B.y)], WHITE));
}

#[test]
fn trails_join_without_beads_or_gaps() {
    let straight = drawn(99, |cx, canvas| {
        let at = |step: u32, y| Point::new(10.2 + 1.37 * step as f32, y);
        let segment = |y, width, alpha| {
            Segment::new(at(cx.step(), y), at(cx.step() + 1, y), width, WHITE.with_alpha(alpha))
        };
        canvas.segments([segment(20.5, 1.0, 1.0), segment(40.2, 1.2, 0.35)]);
        canvas.segments([segment(63.5, 9.0, 0.8)]);
    });
    for y in [20, 39, 40, 59, 63, 64] {
        let first = straight.at(15, y)[0];
        assert!(
            first > 50 && (15..140).all(|x| straight.at(x, y)[0].abs_diff(first) <= 1),
            "row {y}"
        );
    }
    let bend = drawn(59, |cx, canvas| {
        let at = |step: u32| cx.center() + Point::from_turns(step as f32 / 80.0) * 50.0;
        canvas.segments([Segment::new(
            at(cx.step()),
            at(cx.step() + 1),
            40.0,
            WHITE.with_alpha(0.5),
        )]);
    });
    for (radius, i) in
        [33.0, 50.0, 67.0].into_iter().flat_map(|radius| (10..290).map(move |i| (radius, i)))
    {
        let p = Point::new(100.0, 100.0) + Point::from_turns(i as f32 / 400.0) * radius;
        assert!(bend.at(p.x as usize, p.y as usize)[0].abs_diff(188) <= 1, "{p:?}");
    }
}

fn brightest(picture: &Picture) -> u8 {
    picture.pixels().iter().map(|pixel| pixel[0]).max().unwrap()
}

#[test]
fn a_translucent_path_has_one_coat_at_its_corners_and_two_where_it_crosses() {
    const SQUARE: [[f32; 2]; 5] =
        [[40.3, 40.], [160., 40.3], [160., 160.], [40., 160.], [40.3, 40.]];
    const ZIGZAG: [[f32; 2]; 7] =
        [[20., 20.], [40., 180.], [55., 20.], [120., 99.], [126., 92.], [131., 99.], [180., 30.]];
    fn half(width: f32) -> Stroke {
        Stroke::new(width, WHITE).opacity(0.5)
    }
    let draws: [Draw; 5] = [
        |_, c| c.path(&SQUARE.map(Point::from), half(24.0)),
        |_, c| c.path(&ZIGZAG.map(Point::from), half(20.0).cap(Cap::Square)),
        |_, c| c.path(&ZIGZAG.map(Point::from), half(20.0).taper(0.1, 0.3)),
        |_, c| {
            c.path(
                &SQUARE.map(Point::from),
                Stroke::new(2.0, Color::from([0.5, 0.5, 0.5, 1.0])).blend(Blend::Add),
            )
        },
        |_, c| {
            let curl =
                |i| Point::new(30.0 + i as f32, 100.0) + Point::from_turns(i as f32 / 60.0) * 16.0;
            c.path(&(0..140).map(curl).collect::<Vec<_>>(), half(24.0));
        },
    ];
    for (index, draw) in draws.into_iter().enumerate() {
        assert_eq!(brightest(&drawn(0, draw)), 188, "{index}");
    }
    assert_ink(0.5 * (4.0 * 119.85 * 24.0 - 576.0 + 144.0 * PI), draws[0]);
    let crossed = drawn(0, |_, c| {
        c.path(&[[20., 20.], [180., 180.], [180., 20.], [20., 180.]].map(Point::from), half(9.0))
    });
    assert_eq!([crossed.at(100, 100)[0], crossed.at(178, 175)[0]], [225, 188]);
}

#[test]
fn the_slices_of_a_ribbon_join_without_cracks() {
    fn at(i: usize) -> Point {
        Point::new(100.0, 100.0) + Point::from_turns(i as f32 / 80.0) * 60.0
    }
    let draws: [Draw; 3] = [
        |_, c| {
            c.segments(
                (0..60).map(|i| Segment::new(at(i), at(i + 1), 30.0 + 0.3 * i as f32, WHITE)),
            )
        },
        |_, c| {
            (0..60).for_each(|i| c.line(at(i), at(i + 1), Stroke::new(30.0, WHITE).cap(Cap::Butt)))
        },
        |_, c| {
            for first in (0..60).step_by(6) {
                let slice: Vec<_> = (first..=first + 6).map(at).collect();
                c.path(&slice, Stroke::new(30.0, WHITE).cap(Cap::Butt));
            }
        },
    ];
    for (index, picture) in draws.map(|draw| drawn(0, draw)).iter().enumerate() {
        for (radius, i) in (48..73).flat_map(|radius| (10..740).map(move |i| (radius, i))) {
            let p = Point::new(100.0, 100.0) + Point::from_turns(i as f32 / 1000.0) * radius as f32;
            assert!(picture.at(p.x as usize, p.y as usize)[0] >= 254, "{index} {p:?}");
        }
    }
}

#[test]
fn ink_fades_to_exactly_nothing() {
    let draw: Draw = |cx, canvas| {
        canvas.background(Color::hex(0x0c0e14));
        canvas.fade(0.02);
        if cx.step() == 0 {
            canvas.circle(cx.center(), 50.0, WHITE);
        }
    };
    let expected = 0.98f64.powi(30) + (1.0 - 0.98f64.powi(30)) * light(0x0c);
    assert!((light(drawn(30, draw).at(100, 100)[0]) - expected).abs() < 0.005);
    assert!(drawn(600, draw).pixels().iter().all(|pixel| *pixel == [0x0c, 0x0e, 0x14, 255]));
}

#[test]
fn added_light_rolls_off_to_white() {
    let glow = |step| {
        drawn(step, |cx, canvas| {
            canvas.circle(
                cx.center(),
                9.0,
                Fill::from(Color::from([0.25, 0.0, 0.0, 1.0])).blend(Blend::Add),
            )
        })
        .at(100, 100)
    };
    assert_eq!(glow(1), [188, 0, 0, 255]);
    assert!(glow(7)[0] == 255 && glow(7)[1] > 100 && glow(400)[1] > 250);
}

#[test]
fn gradients_text_and_shading_land_where_they_are_put() {
    let picture = drawn(0, |cx, canvas| {
        let gray = "gray".parse().unwrap();
        canvas.rect(
            Point::ZERO,
            cx.size(),
            Fill::linear(Point::ZERO, Point::new(255.0, 0.0), &gray),
        );
        canvas.shade(|patch| {
            patch.pixels(|_, at| {
                Color::hex(0xff0000).with_alpha(if at.y > 150.0 { 1.0 } else { 0.0 })
            })
        });
        canvas.write(&Text::new("H").size(100.0), Point::new(0.0, 120.0), Color::hex(0x00ff00));
        assert!((Text::new("ab\nc").size(100.0).width() - 120.4).abs() < 0.1);
    });
    assert!((0..200).all(|x| picture.at(x, 5)[0].abs_diff(x as u8) <= 1));
    assert_eq!(
        [picture.at(100, 150), picture.at(11, 100), picture.at(30, 110)].map(|pixel| pixel[1] / 30),
        [0, 8, 1]
    );
}

#[test]
fn painting_a_patch_equals_colouring_its_pixels() {
    fn scene(cx: &Context, canvas: &mut Canvas, paint: fn(&mut Patch, &Palette, &[f32])) {
        let palette = "ember".parse().unwrap();
        if !cx.step().is_multiple_of(256) {
            canvas.fade(0.2);
        }
        // Shaded on fresh ink, on faded ink, and again after the fade has been folded in.
        if [0, 3, 256].contains(&cx.step()) {
            canvas.shade(|patch| paint(patch, &palette, &patch.noise(&cx.noise(), 0.03)));
            canvas.line(A, B, Stroke::new(3.0, WHITE).opacity(0.5));
        }
    }
    for step in [0, 2, 4, 256, 257] {
        let painted =
            drawn(step, |cx, c| scene(cx, c, |patch, palette, n| patch.paint(palette, n)));
        let colored = drawn(step, |cx, c| {
            scene(cx, c, |patch, palette, n| patch.pixels(|i, _| palette.at(n[i])))
        });
        let close = painted.bytes.iter().zip(&colored.bytes).all(|(a, b)| a.abs_diff(*b) <= 1);
        assert!(painted.at(5, 190)[0] > 50 && close, "step {step}");
    }
}

#[test]
fn paths_of_any_length_keep_their_order_among_dots() {
    fn scene(canvas: &mut Canvas, points: u32) {
        let along = |i| A.lerp(B, i as f32 / (points - 1) as f32);
        canvas.circle(A, 9.0, Color::hex(0xff0000));
        canvas.path(&(0..points).map(along).collect::<Vec<_>>(), Stroke::new(6.0, WHITE));
        canvas.circle(B, 9.0, Color::hex(0xff0000));
    }
    let draws: [Draw; 3] = [|_, c| scene(c, 2), |_, c| scene(c, 9000), |_, c| scene(c, 40_000)];
    for picture in draws.map(|draw| drawn(0, draw)) {
        let green = [(25, 36), (30, 40), (90, 85), (150, 130)].map(|(x, y)| picture.at(x, y)[1]);
        assert_eq!(green, [0, 255, 255, 0]);
    }
}

#[test]
fn wild_numbers_draw_nothing_and_panics_are_errors() {
    let picture = drawn(2, |_, canvas| {
        for wild in [f32::NAN, f32::INFINITY, f32::MAX, -1e20] {
            let far = Point::new(wild, wild);
            canvas.line(far, far * 0.5, Stroke::new(1.0, WHITE));
            canvas.segments([
                Segment::new(far, far * 0.5, 1.0, WHITE),
                Segment::new(A, B, f32::NAN, WHITE),
            ]);
            canvas.circle(far, 3.0, WHITE);
            canvas.rect(far, A, WHITE);
            canvas.write(&Text::new("a").size(9.0), far, WHITE);
        }
    });
    assert!(picture.pixels().iter().all(|pixel| *pixel == [0, 0, 0, 255]));
    let faded = drawn(0, |_, canvas| {
        canvas.circle(A, 9.0, WHITE);
        canvas.fade(f32::INFINITY);
        canvas.circle(B, 9.0, WHITE.with_alpha(0.5));
        [f32::NAN, -1e20].into_iter().for_each(|wild| canvas.fade(wild));
    });
    assert_eq!([faded.at(30, 40)[0], faded.at(150, 130)[0]], [0, 188]);
    let piece = piece(|_, _| panic!("out of ideas"));
    let error = Player::new(&piece, [9, 9]).unwrap().seek(0).unwrap_err().to_string();
    assert!(error.contains("\"scratch\"") && error.contains("out of ideas"));
}
