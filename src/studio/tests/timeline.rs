use egui::{Event, Key, Modifiers, Pos2, Vec2};

use super::bench::*;
use crate::piece::Lane;

/// A step on the ruler, while that shows ten seconds.
fn at(step: f32, y: f32) -> Pos2 {
    Pos2::new(112.0 + step * 670.0 / 600.0, y)
}

impl Bench {
    fn cuts(&self) -> Vec<u32> {
        self.status()
            .items
            .all
            .iter()
            .filter(|item| item.lane == Lane::Cuts)
            .map(|item| item.steps[0])
            .collect()
    }

    /// A step in the lane that has this name.
    fn in_lane(&self, name: &str, step: f32) -> Pos2 {
        at(step, self.places(name).last().unwrap().y)
    }
}

#[test]
fn a_drag_seeks_and_the_range_has_handles_buttons_and_keys() {
    let mut bench = Bench::new();
    bench.slowly(key(Key::T));
    bench.slowly(
        [drag(at(100.0, 480.0), at(240.0, 480.0)), key(Key::Period), key(Key::Comma)].concat(),
    );
    assert_eq!(bench.status().position, 240);
    bench.slowly(click(bench.find("]").unwrap()));
    bench.slowly(drag(at(0.0, 492.0), at(60.0, 492.0)));
    assert_eq!((bench.status().plan.steps, bench.status().position), (Some([60.0, 240.0]), 240));
    bench.slowly([enter(bench.find("0:01.00").unwrap(), "0:02.5"), key(Key::Home)].concat());
    assert_eq!(bench.status().position, 150);
    bench.slowly(click(Pos2::new(950.0, 14.0)));
    bench.press("Remove the range");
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
    assert!(keys.len() == 2 && keys[1].step() == status.position);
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

#[test]
fn cuts_are_added_selected_by_a_band_moved_copied_and_deleted() {
    let mut bench = Bench::new();
    bench.slowly(key(Key::T));
    for step in [60.0, 120.0, 400.0] {
        bench.slowly(click(at(step, 480.0)));
        bench.slowly(key(Key::C));
    }
    let [from, to] = [30.0, 150.0].map(|step| bench.in_lane("Cuts", step));
    bench.slowly(drag(from + Vec2::DOWN * 30.0, to));
    bench.slowly(drag(bench.in_lane("Cuts", 60.0), bench.in_lane("Cuts", 90.0)));
    assert_eq!(bench.cuts(), [90, 150, 400]);

    bench.slowly([vec![Event::Copy], click(at(240.0, 480.0))].concat());
    bench.slowly([Event::Paste("anything".into())]);
    assert_eq!(bench.cuts(), [90, 150, 240, 300, 400]);
    bench.slowly(key(Key::Delete));
    assert_eq!(bench.cuts(), [90, 150, 400]);
    bench.slowly([chord(Key::A, None, Modifiers::COMMAND), key(Key::Delete)].concat());
    assert!(bench.cuts().is_empty());
}

#[test]
fn a_layers_bar_is_trimmed_to_a_cut_that_it_snaps_to() {
    let mut bench = Bench::new();
    ["Layers", "Add", "shape", "Layers", "Timeline"].into_iter().for_each(|text| bench.press(text));
    bench.slowly(click(at(120.0, 480.0)));
    bench.slowly(key(Key::C));
    bench.slowly(key(Key::Home));
    bench.slowly(drag(bench.in_lane("shape", 1.0), bench.in_lane("shape", 123.0)));
    assert_eq!(bench.setting("shape.layer.show"), "2");
    bench.slowly(drag(bench.in_lane("shape", 599.0), bench.in_lane("shape", 300.0)));
    bench.slowly(drag(bench.in_lane("shape", 200.0), bench.in_lane("shape", 260.0)));
    assert_eq!(bench.setting("shape.layer.show"), "3,6");
}

#[test]
fn a_right_click_offers_the_commands_for_the_item_under_it() {
    let mut bench = Bench::new();
    bench.slowly(key(Key::T));
    for step in [60.0, 120.0] {
        bench.slowly([click(at(step, 480.0)), key(Key::C)].concat());
    }
    let pos = bench.in_lane("Cuts", 60.0);
    let (button, modifiers) = (egui::PointerButton::Secondary, Modifiers::NONE);
    bench.slowly([Event::PointerMoved(pos)]);
    bench.slowly([true, false].map(|pressed| Event::PointerButton {
        pos,
        button,
        pressed,
        modifiers,
    }));
    bench.linger();
    let in_menu = bench.places("Delete").last().unwrap();
    assert!(in_menu.y > bench.find("Duplicate").unwrap().y);
    bench.slowly(click(in_menu));
    assert_eq!(bench.cuts(), [120]);
}

#[test]
fn the_status_line_counts_steps_through_a_cut() {
    let mut bench = Bench::new();
    bench.slowly(key(Key::T));
    bench.slowly(
        [click(at(60.0, 480.0)), chord(Key::C, None, Modifiers::SHIFT), key(Key::Period)].concat(),
    );
    bench.linger();
    assert!(bench.cuts() == [60] && bench.find("seed 1   paused at step 61").is_some());
}
