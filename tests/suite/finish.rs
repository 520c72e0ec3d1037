use flowfield::prelude::*;

use crate::scratch::*;
use crate::support::*;

fn finished(setting: &str, value: f32, side: u32, step: u32, draw: Draw) -> Picture {
    let mut piece = piece(draw);
    piece.set(&format!("finish.{setting}"), &value.to_string()).unwrap();
    shown(&piece, [side, side], step)
}

fn grey(_: &Context, c: &mut Canvas) {
    c.background(Color::from([0.2, 0.2, 0.2, 1.0]));
}

#[test]
fn a_stop_of_exposure_doubles_the_light() {
    for (stops, expected) in [(1.0, 0.4), (-2.0, 0.05)] {
        assert!(
            (green(&finished("exposure", stops, 200, 0, grey), 9, 9) / expected - 1.0).abs() < 0.02
        );
    }
}

#[test]
fn a_blur_is_a_gaussian_of_its_radius_however_it_is_worked_out() {
    // In pixels these lie on both sides of where the small copy takes over.
    for (radius, side) in [(0.5, 200), (2.0, 200), (7.9, 200), (8.1, 200), (2.0, 1000), (15.0, 200)]
    {
        let picture = finished("blur", radius, side, 0, |_, c| {
            c.rect(Point::new(90.0, 0.0), Point::new(20.0, 200.0), WHITE);
        });
        let zoom = f64::from(side) / 200.0;
        for y in [0, picture.size[1] / 2] {
            let profile = || {
                (0..picture.size[0])
                    .map(|x| ((x as f64 + 0.5) / zoom - 100.0, green(&picture, x, y)))
            };
            let total: f64 = profile().map(|(_, light)| light).sum();
            let variance = profile().map(|(x, light)| x * x * light).sum::<f64>() / total;
            let sharp = (400.0 - 1.0 / (zoom * zoom)) / 12.0;
            let found = (variance - sharp).sqrt() / f64::from(radius);
            assert!(
                (total / zoom / 20.0 - 1.0).abs() < 0.01 && (found - 1.0).abs() < 0.05,
                "{radius}: {found}"
            );
        }
    }
}

#[test]
fn bloom_spills_a_bright_thing_s_colour_evenly_and_leaves_a_flat_picture_alone() {
    let picture =
        finished("bloom", 0.5, 200, 0, |cx, c| c.circle(cx.center(), 6.0, Color::hex(0x00ff00)));
    let falling = [9, 14, 24, 40].map(|away| picture.at(100 + away, 100)[1]);
    assert!(falling.is_sorted_by(|a, b| a > b) && falling[3] > 0 && falling[0] > 60, "{falling:?}");
    for other in [picture.at(85, 100), picture.at(100, 114), picture.at(100, 85)] {
        assert!(other[1].abs_diff(falling[1]) <= 1 && other[0] == 0);
    }
    assert!(
        largest_change(&finished("bloom", 1.0, 200, 0, grey).bytes, &drawn(0, grey).bytes) <= 1
    );
}

#[test]
fn a_vignette_darkens_outward_from_an_untouched_middle() {
    let picture = finished("vignette", 0.5, 200, 0, grey);
    assert_eq!(picture.at(100, 100), drawn(0, grey).at(100, 100));
    assert!([100, 60, 30, 0].map(|i| picture.at(i, i)[1]).is_sorted_by(|a, b| a > b));
    assert_eq!(picture.at(20, 50), picture.at(179, 149));
}

#[test]
fn grain_keeps_the_mean_and_is_new_at_each_step_even_of_a_still_sketch() {
    let [first, second] = [0, 1].map(|step| finished("grain", 0.5, 800, step, grey));
    let off = |picture: &Picture, i: usize| green(picture, i % 800, i / 800) - 0.2;
    let product = |a, b, shift: usize| mean((0..500_000).map(|i| off(a, i) * off(b, i + shift)));
    let variance = product(&first, &first, 0);
    assert!(mean((0..640_000).map(|i| off(&first, i))).abs() < 0.001 && variance.sqrt() > 0.01);
    // It repeats neither in time nor from tile to tile.
    for alike in [
        product(&first, &second, 0),
        product(&first, &first, 64),
        product(&first, &first, 64 * 800),
    ] {
        assert!(alike.abs() < 0.02 * variance);
    }
    let frames = Desk::new()
        .run("render ribbons --seed 1 --size 64 --set finish.grain=1 --frames 0..2 -o -");
    assert!(frames[..frames.len() / 2] != frames[frames.len() / 2..]);
}

#[test]
fn a_finish_follows_its_keyframes_and_events() {
    let desk = Desk::new();
    let head = "sketch = 'clouds'\ncanvas = [40, 30]\nparams.drift = 0\n";
    desk.write("a.toml", format!("{head}[[keyframes]]\nat = 2\nease = 'linear'\nset = {{ finish.exposure = -2 }}\n[[events]]\nstep = 90\nset = {{ finish.blur = 3 }}"));
    desk.write("b.toml", head);
    // The sketch itself is still, so only the finish is done again from frame to frame.
    assert!(
        desk.run("render a.toml --frames 58..61 -o -")
            .ends_with(&desk.still("a.toml --frame 60").bytes)
    );
    assert!(desk.still("a.toml --frame 60") == desk.still("b.toml --set finish.exposure=-1"));
    assert!(
        desk.still("a.toml --frame 120")
            == desk.still("b.toml --set finish.exposure=-2 --set finish.blur=3")
    );
}
