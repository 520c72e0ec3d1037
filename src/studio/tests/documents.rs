//! Saving, and what is asked before work could be lost.

use egui::{Key, Modifiers, ViewportCommand, ViewportEvent};

use super::bench::*;
use crate::live::{Command, FileCommand};

impl Bench {
    /// Saved as `a.toml`, and changed since.
    fn with_unsaved_work() -> Self {
        let mut bench = Self::new();
        bench
            .interface
            .link
            .send(Command::File(FileCommand::SaveAs(bench.folder.path().join("a.toml"))));
        bench.slowly(enter(bench.row("count", 150.0), "7"));
        bench
    }

    fn saved(&self) -> String {
        std::fs::read_to_string(self.folder.path().join("a.toml")).unwrap()
    }

    fn ctrl(&mut self, key: Key) {
        self.slowly(chord(key, None, Modifiers::COMMAND));
        self.linger();
    }

    fn has_closed(&self) -> bool {
        self.asked.contains(&ViewportCommand::Close)
    }
}

#[test]
fn closing_with_unsaved_work_asks_and_each_answer_does_what_it_says() {
    for (answer, closes, saves) in
        [("Cancel", false, false), ("Don't save", true, false), ("Save", true, true)]
    {
        let mut bench = Bench::with_unsaved_work();
        bench.window.events.push(ViewportEvent::Close);
        bench.frame(vec![]);
        bench.window.events.clear();
        bench.linger();
        assert!(bench.asked.contains(&ViewportCommand::CancelClose) && !bench.has_closed());
        bench.press(answer);
        assert_eq!(
            (bench.has_closed(), bench.saved().contains("count = 7")),
            (closes, saves),
            "{answer}"
        );
    }
}

#[test]
fn a_save_over_another_programs_change_asks_and_the_window_stays_until_it_is_answered() {
    let mut bench = Bench::with_unsaved_work();
    std::fs::write(bench.folder.path().join("a.toml"), "half of an edit").unwrap();
    bench.ctrl(Key::Q);
    bench.press("Save");
    assert_eq!((bench.has_closed(), &*bench.saved()), (false, "half of an edit"));
    bench.press("Replace");
    assert!(bench.has_closed() && bench.saved().contains("count = 7"));
}

#[test]
fn save_as_adds_the_ending_and_keys_that_are_typed_there_do_nothing_else() {
    let mut bench = Bench::with_unsaved_work();
    bench.slowly(chord(Key::S, None, Modifiers::COMMAND | Modifiers::SHIFT));
    bench.linger();
    bench.slowly(
        [chord(Key::A, None, Modifiers::COMMAND), key(Key::R), text("other"), key(Key::Enter)]
            .concat(),
    );
    bench.linger();
    bench.slowly([]);
    assert_eq!(
        bench.status().document.path,
        Some(bench.folder.path().canonicalize().unwrap().join("other.toml"))
    );
    assert!(bench.status().recorded.is_none() && !bench.saved().contains("count = 7"));
}
