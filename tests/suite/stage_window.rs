//! The stage and the projector, in real windows under Xvfb.

use crate::screen::*;
use crate::support::*;

const SCALE_HANDLE: &str = "975 166";

impl Screen {
    fn projector(&self) -> String {
        let search = self.line("xdotool search --onlyvisible --name 'flowfield projector' || true");
        text(&self.desk.sh(&search).stdout).trim().into()
    }

    /// Checks that the screen comes to show all of a picture, with its corner there.
    fn assert_shows_at(&self, corner: [usize; 2], picture: &Picture) {
        wait_for("the picture on screen", || {
            (self.grab_at(corner, picture.size) == picture.bytes).then_some(())
        });
    }
}

#[test]
fn a_slider_in_one_window_changes_the_other_whose_pixels_are_renders() {
    let mut screen = Screen::new();
    screen.open("PATH=", "--seed 7 --frame 200 --projector");
    let projector =
        wait_for("the projector", || Some(screen.projector()).filter(|id| !id.is_empty()));
    screen
        .x(&format!("windowmove --sync {projector} 1200 0 windowsize --sync {projector} 1000 750"));
    let render =
        |flags: &str| screen.desk.still(&format!("--seed 7 --frame 200 --size 1000 {flags}"));
    screen.assert_shows_at([1200, 0], &render(""));

    screen.x(&format!("windowfocus --sync {}", screen.window));
    screen.drag(1, SCALE_HANDLE, || ());
    let dragged = screen.scale();
    assert!(dragged > 0.008);
    let changed = render(&format!("--set scale={dragged}"));
    screen.assert_shows_at([1200, 0], &changed);

    screen.click("400 300");
    screen.x(&format!("windowfocus --sync {projector}"));
    screen.click("1600 300");
    screen.hear("look 4 is empty", || screen.key("Escape 4"));
    screen.assert_shows_at([1200, 0], &changed);

    let folder = screen.hear("recording to ", || screen.key("r"));
    screen.step(3);
    screen.hear("the projector is closed", || screen.key("shift+Escape"));
    wait_for("its end", || screen.projector().is_empty().then_some(()));
    screen.x(&format!("windowfocus --sync {} mousemove 400 300", screen.window));
    screen.step(3);
    screen.hear("recorded 7 frames", || screen.key("r"));
    screen.assert_take_replays(&folder);
}

#[test]
fn closing_the_projector_leaves_the_panel_and_its_recording() {
    let mut screen = Screen::new();
    let _manager = screen.manage();
    screen.open("PATH=", "terrain --frame 0 --projector");
    let projector =
        wait_for("the projector", || Some(screen.projector()).filter(|id| !id.is_empty()));
    screen.x(&format!("windowactivate --sync {projector}"));
    wait_for("the projector to take keys", || {
        screen.key("ctrl+s");
        screen.log().contains("saved ").then_some(())
    });
    screen.hear("recording to ", || screen.key("r"));
    screen.hear("the projector is closed", || screen.key("alt+F4"));
    screen.x(&format!("windowactivate --sync {}", screen.window));
    screen.step(1);
    screen.hear("recorded 2 frames", || screen.key("r"));
    screen.key("ctrl+q");
    assert_eq!(screen.ended(), Some(0));
}

#[test]
fn the_stage_fills_its_screen_with_the_picture_whatever_goes_wrong() {
    let mut screen = Screen::of_size("960x540");
    screen.desk.write("set.toml", "sketch = 'contours'\nstep = 9\n[looks.2]\nseed = 2");
    // Nothing can be saved there.
    screen.desk.write("out", "");
    screen.open("", "set.toml --frame 9 --stage --fullscreen --monitor 1 --aspect screen");
    let render =
        |seed| screen.desk.still(&format!("set.toml --aspect 16:9 --size 960x540 --seed {seed}"));
    screen.assert_shows_at([0, 0], &render(0));
    screen.desk.sh(&screen.line("xset s noblank s 3; sleep 5"));
    screen.assert_shows_at([0, 0], &render(0));
    screen.click("400 300");
    screen.hear("error: ", || screen.key("Escape Escape Tab s"));
    screen.hear("error: set.toml:5", || {
        screen.desk.edit("set.toml", "seed = 2", "seed = 2\nscale = 7")
    });
    screen.desk.edit("set.toml", "\nscale = 7", "");
    screen.assert_shows_at([0, 0], &render(0));
    screen.key("2");
    screen.assert_shows_at([0, 0], &render(2));
    screen.key("b");
    screen.assert_shows_at(
        [0, 0],
        &Picture { size: [960, 540], bytes: [0, 0, 0, 255].repeat(960 * 540) },
    );
    screen.key("ctrl+q");
    assert_eq!(screen.ended(), Some(0));

    let line = screen.line("flowfield --stage --monitor 2");
    screen.desk.sh_fails(&line, 2, &["no monitor 2", "only 1 (", "960x540"]);
}

#[test]
fn a_saved_set_plays_on_from_its_moment_for_an_audience() {
    for flag in ["--stage", "--projector"] {
        let mut screen = Screen::new();
        screen.desk.write("set.toml", "sketch = 'terrain'\nstep = 900\ncanvas = [200, 150]");
        screen.open("", &format!("set.toml {flag}"));
        wait_for("a later step", || {
            let saved = screen.catch_up();
            let step = screen.desk.piece(&saved)["step"].as_integer().unwrap();
            assert!(step >= 900);
            (step > 900).then_some(())
        });
    }
}

#[test]
fn the_projector_fills_the_other_monitor_and_goes_when_that_is_unplugged() {
    let mut screen = Screen::of_size("1840x720");
    let plug = "xrandr --setmonitor beamer 640/1x360/1+1200+0 none";
    screen
        .desk
        .sh(&screen.line(&format!("xrandr --setmonitor '*desk' 1200/1x720/1+0+0 screen; {plug}")));
    screen.open("PATH=", "contours --seed 1 --frame 9 --projector --aspect screen");
    let picture = screen.desk.still("contours --seed 1 --frame 9 --aspect 16:9 --size 640x360");
    screen.assert_shows_at([1200, 0], &picture);
    screen.hear("recording to ", || screen.key("r"));
    screen.hear("beamer was unplugged", || {
        _ = screen.desk.sh(&screen.line("xrandr --delmonitor beamer"))
    });
    wait_for("its end", || screen.projector().is_empty().then_some(()));
    screen.hear("beamer is back", || _ = screen.desk.sh(&screen.line(plug)));
    screen.assert_shows_at([1200, 0], &picture);
    screen.step(1);
    screen.hear("recorded 2 frames", || screen.key("r"));
}
