//! Documents in the real window.

use crate::screen::*;
use crate::support::*;

const TYPED: &str =
    "# Mine.\nsketch = 'flowfield'\nseed = 1\nstep = 30\n\n[params]\nscale = 0.004 # wide\n";

/// The button, in the default window.
const RESTORE: &str = "265 536";

#[test]
fn closing_asks_about_unsaved_work_and_saving_keeps_the_comments() {
    let mut screen = Screen::new();
    let _manager = screen.manage();
    screen.desk.write("a.toml", TYPED);
    screen.open("", "a.toml");
    screen.key("Up");
    screen.title(|title| title == "a.toml*, seed 1, paused");
    // A question dims the window.
    let brightness = || mean(screen.grab([2300, 1400]).into_iter().map(f64::from));
    let before = brightness();
    screen.key("alt+F4");
    wait_for("the question", || (brightness() < before - 0.3).then_some(()));
    screen.hear("saved ", || screen.key("Return"));
    assert_eq!(screen.ended(), Some(0));
    assert_eq!(text(&screen.desk.read("a.toml")), TYPED.replace("0.004", "0.005"));
}

#[test]
fn work_is_offered_back_after_the_program_is_killed() {
    let mut screen = Screen::new();
    screen.desk.write("a.toml", TYPED);
    screen.open("", "a.toml");
    screen.key("Up");
    wait_for("the note of unsaved work", || {
        screen.desk.sh("cat state/flowfield/*.unsaved 2> /dev/null || true").stdout.pop()
    });
    screen.program = None;

    screen.open("", "--frame 0");
    screen.catch_up();
    screen.click(RESTORE);
    screen.title(|title| title == "a.toml*, seed 1, paused");
    screen.hear("saved ", || screen.key("ctrl+s"));
    assert_eq!(text(&screen.desk.read("a.toml")), TYPED.replace("0.004", "0.005"));
}
