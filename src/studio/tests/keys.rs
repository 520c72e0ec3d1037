//! Who gets a key.

use egui::{Key, Vec2};

use super::bench::*;

#[test]
fn picking_or_typing_a_palette_closes_its_list() {
    let mut bench = Bench::new();
    bench.slowly(click(bench.row("palette", 30.0)));
    bench.slowly(click(bench.find("ember").unwrap()));
    assert_eq!((bench.setting("palette").as_str(), bench.find("lagoon")), ("ember", None));

    bench.slowly(click(bench.row("palette", 30.0)));
    bench.slowly(click(bench.find("gray").unwrap() + Vec2::DOWN * 30.0));
    assert!(bench.find("lagoon").is_some());
    bench.slowly([text("#111111, #cc3333"), key(Key::Enter)].concat());
    assert!(bench.setting("palette").contains("#cc3333") && bench.find("lagoon").is_none());
}

#[test]
fn an_open_list_or_picker_keeps_only_escape() {
    for name in ["sketch", "edge", "palette", "paper"] {
        let mut bench = Bench::new();
        bench.slowly(click(bench.row(name, 30.0)));
        bench.slowly(key(Key::Space));
        assert!(egui::Popup::is_any_open(&bench.context) && bench.status().playing, "{name}");
        bench.slowly(key(Key::Escape));
        assert!(!egui::Popup::is_any_open(&bench.context) && bench.asked.is_empty(), "{name}");
        bench.slowly(key(Key::Escape));
        assert!(bench.asked.is_empty(), "Esc never quits");
    }
}

#[test]
fn after_tab_has_left_a_box_a_key_does_one_thing() {
    let mut bench = Bench::new();
    // The next widget is the button for the seed before.
    bench.slowly([click(bench.row("seed", 30.0)), text("5"), key(Key::Tab)].concat());
    bench.slowly(key(Key::Space));
    assert_eq!((bench.status().seed, bench.status().playing), (5, true));
}

#[test]
fn escape_during_a_drag_ends_only_that() {
    let mut bench = Bench::new();
    let mut events = drag(bench.row("size", 30.0), bench.row("size", 60.0));
    events.pop();
    bench.slowly([events, key(Key::Escape)].concat());
    assert_eq!((bench.context.dragged_id(), bench.asked), (None, vec![]));
}

#[test]
fn end_goes_to_the_last_step_of_the_range() {
    let mut bench = Bench::new();
    bench.slowly([key(Key::T), key(Key::End)].concat());
    assert_eq!(bench.status().position, 599, "with no range, ten seconds");
    bench.slowly(key(Key::Comma));
    bench.slowly(click(bench.find("]").unwrap()));
    bench.slowly(key(Key::Home));
    assert_eq!((bench.status().plan.steps, bench.status().position), (Some([0.0, 598.0]), 0));
    bench.slowly(key(Key::End));
    assert_eq!(bench.status().position, 597);
}
