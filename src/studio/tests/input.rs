//! Input that arrives faster than frames.

use egui::{Event, Key, Pos2, Vec2};

use super::bench::*;

const PICTURE: Pos2 = Pos2::new(300.0, 300.0);
/// How far along a row its box for typing is.
const BOX: f32 = 150.0;

/// Checks that events change something, and that one frame of them all changes just the same.
fn assert_speed_is_nothing(script: impl Fn(&Bench) -> Vec<Vec<Event>>) {
    let state = |bench: &Bench| {
        let status = bench.status();
        (status.settings.clone(), status.seed == 1, status.playing, status.handled)
    };
    let (mut slow, mut quick) = (Bench::new(), Bench::new());
    let (before, events) = (state(&slow), script(&slow).concat());
    slow.slowly(events.clone());
    quick.quickly(events);
    assert_ne!(state(&slow), before);
    assert_eq!(state(&quick), state(&slow));
    assert_eq!(quick.asked, slow.asked);
}

fn leave() -> Vec<Event> {
    vec![Event::PointerMoved(Pos2::new(1090.0, 590.0))]
}

#[test]
fn a_quick_click_moves_a_slider() {
    assert_speed_is_nothing(|bench| vec![click(bench.row("size", 80.0))]);
}

#[test]
fn a_move_after_a_drag_is_no_part_of_it() {
    let mut bench = Bench::new();
    let mut events = drag(bench.row("size", 30.0), bench.row("size", 60.0));
    let release = events.pop().unwrap();
    bench.slowly(events);
    let (dragged, sent) = (bench.setting("size"), bench.status().handled);
    bench.quickly([vec![release], leave()].concat());
    assert_ne!(dragged, "10");
    assert_eq!((bench.setting("size"), bench.status().handled), (dragged, sent));
}

#[test]
fn quick_drags_each_move_their_own_slider() {
    assert_speed_is_nothing(|bench| {
        let along = |name| drag(bench.row(name, 30.0), bench.row(name, 90.0));
        vec![along("size"), along("count"), leave()]
    });
}

#[test]
fn quick_clicks_all_count_where_they_were_made() {
    assert_speed_is_nothing(|_| vec![click(PICTURE), click(PICTURE), leave()]);
    assert_speed_is_nothing(|bench| vec![click(bench.find("Play").unwrap()), leave()]);
    assert_speed_is_nothing(|bench| vec![click(bench.row("filled", 5.0)); 3]);
}

#[test]
fn a_list_or_a_picker_can_be_used_in_the_frame_that_opens_it() {
    let (below, beside) = (Vec2::new(0.0, 45.0), Vec2::new(-60.0, 120.0));
    for (name, away) in [("edge", below), ("palette", below), ("paper", beside)] {
        assert_speed_is_nothing(|bench| {
            let opener = bench.row(name, 30.0);
            vec![click(opener), click(opener + away), leave()]
        });
    }
}

#[test]
fn quick_keys_go_to_whatever_has_them_by_then() {
    for end in [key(Key::Enter), key(Key::Escape), click(PICTURE)] {
        assert_speed_is_nothing(|bench| {
            let typing = [key(Key::Backspace), text("42")].concat();
            vec![click(bench.row("size", BOX)), typing, end.clone(), key(Key::Space)]
        });
    }
    assert_speed_is_nothing(|bench| vec![key(Key::Tab), click(bench.row("size", 80.0))]);
}

#[test]
fn a_swatch_takes_a_typed_colour_and_refuses_what_is_none() {
    let mut bench = Bench::new();
    bench.slowly(click(bench.row("paper", 20.0)));
    bench.linger();
    let field = bench.places(&bench.setting("paper")).last().unwrap();
    bench.slowly(enter(field, "navy"));
    assert_eq!(bench.setting("paper"), "#000080");

    bench.slowly(enter(field, "nvay"));
    bench.linger();
    let complaint = "nvay".parse::<crate::Color>().unwrap_err().to_string();
    assert!(bench.setting("paper") == "#000080" && bench.find(&complaint).is_some());

    // A click elsewhere confirms it too.
    let field = bench.places("#000080").last().unwrap();
    bench.slowly([click(field), text("f80"), click(bench.find("Aspect").unwrap())].concat());
    bench.linger();
    assert_eq!(bench.setting("paper"), "#ff8800");
}
