//! Entering and leaving full screen.

use egui::ViewportCommand::Fullscreen;
use egui::{Key, Pos2, Rect, ViewportCommand};

use super::bench::*;

/// Changes the window as its system would. `admitted` is whether the host is told why.
fn fill(bench: &mut Bench, full: bool, admitted: bool) {
    let size = if full { bench.window.monitor_size.unwrap() } else { [1100.0, 600.0].into() };
    bench.window.inner_rect = Some(Rect::from_min_size(Pos2::ZERO, size));
    bench.window.fullscreen = if admitted { Some(full) } else { bench.window.fullscreen };
    bench.slowly([]);
}

fn press(bench: &mut Bench, pressed: Key) -> Vec<ViewportCommand> {
    bench.slowly(key(pressed));
    std::mem::take(&mut bench.asked)
}

#[test]
fn escape_closes_the_help_then_leaves_full_screen_and_never_quits() {
    let mut bench = Bench::new();
    assert_eq!(press(&mut bench, Key::F), [Fullscreen(true)]);
    fill(&mut bench, true, true);
    bench.slowly(text("?"));
    assert_eq!(press(&mut bench, Key::Escape), []);
    assert_eq!(press(&mut bench, Key::Escape), [Fullscreen(false)]);
    fill(&mut bench, false, true);
    assert_eq!(press(&mut bench, Key::Escape), []);
    assert!(bench.status().message.as_ref().unwrap().text.contains("Ctrl+Q quits"));
}

#[test]
fn the_keys_follow_what_the_system_has_done_to_the_window() {
    for admitted in [true, false] {
        for leave in [Key::Escape, Key::F] {
            let mut bench = Bench::new();
            fill(&mut bench, true, admitted);
            assert_eq!(press(&mut bench, leave).last(), Some(&Fullscreen(false)));
            // A window that stays as large as the screen has left it all the same.
            assert_eq!(press(&mut bench, Key::Escape), []);
        }
        let mut bench = Bench::new();
        press(&mut bench, Key::F);
        fill(&mut bench, true, true);
        fill(&mut bench, false, admitted);
        assert_eq!(press(&mut bench, Key::F).last(), Some(&Fullscreen(true)));
    }
}
