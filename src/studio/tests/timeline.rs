use egui::{Key, Pos2};

use super::bench::*;

/// A step on the ruler, while that shows ten seconds.
fn at(step: f32, y: f32) -> Pos2 {
    Pos2::new(86.0 + step * 700.0 / 600.0, y)
}

#[test]
fn a_drag_seeks_and_the_range_has_handles_buttons_and_keys() {
    let mut bench = Bench::new();
    bench.slowly(key(Key::T));
    bench.slowly([drag(at(100.0, 480.0), at(240.0, 480.0)), key(Key::Comma)].concat());
    assert_eq!(bench.status().position, 239);
    bench.slowly(click(bench.find("]").unwrap()));
    bench.slowly(drag(at(0.0, 492.0), at(60.0, 492.0)));
    assert_eq!((bench.status().plan.steps, bench.status().position), (Some([60.0, 240.0]), 239));
    bench.slowly([enter(bench.find("0:01.00").unwrap(), "0:02.5"), key(Key::Home)].concat());
    assert_eq!(bench.status().position, 150);
    bench.slowly(click(bench.find("No range").unwrap()));
    assert!(bench.status().plan.steps.is_none() && bench.status().seed == 1);
}

#[test]
fn colours_and_palettes_get_keys_as_numbers_do() {
    let mut bench = Bench::new();
    bench.slowly(key(Key::T));
    let diamonds = ["palette", "paper"].map(|name| click(bench.row(name, -12.0))).concat();
    bench.slowly([diamonds, click(at(60.0, 480.0))].concat());
    bench.slowly([enter(bench.row("paper", 150.0), "white"), click(at(30.0, 480.0))].concat());
    assert_eq!([4, 5].map(|index| bench.status().plan.keys(index).len()), [1, 2]);
    assert_eq!(bench.setting("paper"), "#bdbdbd");
}

#[test]
fn changing_a_parameter_that_has_keys_pauses_and_adds_one() {
    let mut bench = Bench::new();
    bench.slowly(key(Key::T));
    let diamond = bench.row("size", -12.0);
    bench.slowly([click(diamond), click(at(60.0, 480.0)), key(Key::Space)].concat());
    bench.slowly(enter(bench.row("size", 150.0), "70"));
    let (status, keys) = (bench.status(), bench.status().plan.keys(0));
    assert!(!status.playing && status.performed.is_none() && bench.setting("size") == "70");
    assert!(keys.len() == 2 && keys[1].step() == status.step);
}

#[test]
fn a_window_too_narrow_for_the_timeline_keeps_its_keys() {
    let mut bench = Bench::new();
    bench.slowly(key(Key::T));
    bench.slowly(click(bench.row("size", -12.0)));
    for size in [[340.0, 200.0], [50.0, 30.0]] {
        bench.window.inner_rect = Some(egui::Rect::from_min_size(Pos2::ZERO, size.into()));
        bench.slowly(key(Key::Period));
    }
    assert_eq!((bench.status().position, bench.status().plan.keys(0).len()), (2, 1));
}

#[test]
fn a_click_in_the_frame_that_opens_it_is_not_on_the_picture() {
    let mut bench = Bench::new();
    bench.quickly([key(Key::T), click(at(60.0, 480.0))].concat());
    assert_eq!((bench.status().position, bench.status().seed), (60, 1));
}
