//! What the keys are called.

use egui::Event;
use egui::os::OperatingSystem;

use super::bench::*;

#[test]
fn the_command_key_has_the_name_that_is_printed_on_it() {
    for (system, name) in [(OperatingSystem::Mac, "Cmd"), (OperatingSystem::Windows, "Ctrl")] {
        let mut bench = Bench::new();
        bench.context.set_os(system);
        bench.slowly([click(bench.row("size", 30.0)), click(bench.row("count", 90.0))].concat());
        bench.slowly(click(bench.find("Undo").unwrap()));
        for (button, key) in [("Export", "E"), ("Undo", "Z"), ("Redo", "Shift+Z")] {
            bench.slowly([Event::PointerMoved(bench.find(button).unwrap())]);
            bench.linger();
            assert!(bench.find(&format!("{name}+{key}")).is_some(), "{name}, {button}");
        }
        bench.slowly([vec![Event::PointerGone], text("?")].concat());
        assert!(["S", "Z"].iter().all(|key| bench.find(&format!("{name}+{key}")).is_some()));
    }
}

#[test]
fn stirring_is_not_offered_for_a_sketch_that_ignores_it() {
    let mut bench = Bench::new();
    bench.slowly(text("?"));
    assert!(
        bench.find("New seed, on the picture").is_some() && bench.find("Hold to stir").is_none()
    );
}

#[test]
fn no_two_commands_share_a_key_and_a_menu_shows_each() {
    let all = crate::studio::commands::shortcuts();
    assert!(all.iter().all(|own| all.iter().filter(|other| other.1 == own.1).count() == 1));
    let mut bench = Bench::new();
    bench.press("File");
    assert!(bench.find("Save as…").is_some() && bench.find("Ctrl+Shift+S").is_some());
}
