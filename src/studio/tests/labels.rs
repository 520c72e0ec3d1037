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
        for (button, key) in [("Save piece", "S"), ("Undo", "Z"), ("Redo", "Shift+Z")] {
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
    assert!(bench.find("new seed").is_some() && bench.find("hold to stir").is_none());
}
