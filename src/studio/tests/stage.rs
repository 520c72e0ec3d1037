//! The stage, the projector and the looks' keys.

use egui::{Key, Modifiers, Pos2, Shape, Vec2, ViewportCommand};

use super::bench::*;
use crate::live::{Command, Venue};
use crate::studio::monitor::Monitor;
use crate::studio::monitors::Monitors;
use crate::studio::stage::Stage;

fn monitors(names: &[&str]) -> Monitors {
    let monitor = |(name, place): (&&str, u8)| Monitor {
        name: name.to_string(),
        is_known: true,
        corner: Pos2::new(f32::from(place) * 1920.0, 0.0),
        size: Vec2::new(1920.0, 1080.0 + 120.0 * f32::from(place)),
    };
    let all: Vec<_> = names.iter().zip(0..).map(monitor).collect();
    Monitors { own: all.first().cloned(), all }
}

#[test]
fn the_stage_has_no_writing_and_no_stray_key_or_click_disturbs_it() {
    let mut bench = Bench::new();
    bench.slowly(click(bench.find("Stage").unwrap()));
    bench.interface.link.send(Command::Complain(crate::Error::usage("wrong")));
    bench.slowly(click(Pos2::new(500.0, 300.0)));
    bench.slowly([Key::Escape, Key::Escape, Key::Tab, Key::T, Key::G, Key::Q].map(key).concat());
    bench.slowly(text("?"));
    let status = bench.status();
    assert!(status.seed == 1 && status.grid.is_none() && status.message.as_ref().unwrap().is_error);
    assert!(bench.output.shapes.iter().all(|clipped| matches!(clipped.shape, Shape::Rect(_))));
    assert_eq!(bench.asked, [ViewportCommand::CursorVisible(false)]);

    bench.slowly(chord(Key::Escape, None, Modifiers::SHIFT));
    assert!(bench.find("Stage").is_some() && bench.find("wrong").is_some());
    bench.slowly(chord(Key::Q, None, Modifiers::COMMAND));
    assert_eq!(bench.asked[1..3], [ViewportCommand::CursorVisible(true), ViewportCommand::Close]);
}

#[test]
fn the_list_of_keys_leaves_out_what_the_projector_turns_off() {
    let mut bench = Bench::new();
    let lines = ["New seed, on the picture", "Recall a look"];
    bench.slowly(text("?"));
    assert_eq!(lines.map(|line| bench.find(line).is_some()), [true; 2]);
    bench.slowly(click(bench.find("Projector").unwrap()));
    assert_eq!(lines.map(|line| bench.find(line).is_some()), [false, true]);
}

#[test]
fn a_look_goes_by_the_place_of_its_key() {
    let mut bench = Bench::new();
    // On a French keyboard the key for 6 gives a minus, and its digit with Shift.
    bench.slowly(chord(Key::Minus, Some(Key::Num6), Modifiers::COMMAND));
    assert!(bench.status().plan.looks[5].is_some() && bench.find("Store").is_some());
    for (sign, modifiers) in [(Key::Minus, Modifiers::NONE), (Key::Num6, Modifiers::SHIFT)] {
        bench.slowly(click(Pos2::new(300.0, 300.0)));
        assert_ne!(bench.status().seed, 1);
        bench.slowly(chord(sign, Some(Key::Num6), modifiers));
        assert_eq!(bench.status().seed, 1);
    }
}

#[test]
fn the_panel_stores_and_recalls_and_sets_the_glide() {
    let mut bench = Bench::new();
    bench.slowly(click(bench.find("Looks").unwrap()));
    bench.slowly(click(bench.find("7").unwrap()));
    assert!(bench.find("look 7 is empty; Ctrl+7 stores one").is_some());
    bench.slowly([click(bench.find("Store").unwrap()), click(bench.find("7").unwrap())].concat());
    bench.slowly(click(Pos2::new(300.0, 300.0)));
    bench.slowly(click(bench.find("7").unwrap()));
    assert_eq!(bench.status().seed, 1);
    bench.slowly(enter(bench.row("glide", 150.0), "2.5"));
    assert_eq!(bench.status().staging.timing.glide, 150);
}

#[test]
fn a_monitor_that_is_not_there_is_named_with_those_that_are() {
    let mut stage = Stage::new(Venue { monitor: Some(3), ..Venue::default() }, [800, 600]);
    assert_eq!(
        stage.see(monitors(&["eDP-1", "HDMI-1"])).unwrap_err().to_string(),
        "--monitor: there is no monitor 3; there are 1 (eDP-1, 1920x1080), 2 (HDMI-1, 1920x1200)"
    );
}

#[test]
fn the_projector_goes_with_its_monitor_and_comes_back_with_it() {
    let mut bench = Bench::new();
    bench.interface.see(monitors(&["eDP-1", "HDMI-1"]));
    bench.slowly([click(bench.find("Projector").unwrap()), key(Key::R), key(Key::Escape)].concat());
    assert_eq!(bench.interface.stage.aspect(&bench.context).unwrap(), "1920:1200");
    for (names, is_open) in [(&["eDP-1"][..], false), (&["eDP-1", "HDMI-1"], true)] {
        bench.interface.see(monitors(names));
        bench.slowly([]);
        assert_eq!(bench.interface.projector_size().is_some(), is_open);
        assert!(bench.status().recorded.is_some() && bench.asked.is_empty());
    }
}
