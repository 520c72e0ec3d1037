//! The real window, under Xvfb.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::sync::{Mutex, MutexGuard};

use crate::support::*;

/// Places in the default window, in points.
const SKETCH_PICKER: &str = "980 17";
const MP4_SWITCH: &str = "1033 138";
const SCALE_HANDLE: &str = "945 192";
const SCALE_BOX: &str = "1050 192";
const EMPTY_PANEL: &str = "1096 40";

/// A process that ends with the test, whether that passes or not.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

struct Screen {
    program: Option<Running>,
    window: String,
    display: String,
    _server: Running,
    desk: Desk,
    /// Software rendering takes every core, so one window is open at a time.
    _turn: MutexGuard<'static, ()>,
}

impl Screen {
    fn new() -> Self {
        static TURN: Mutex<()> = Mutex::new(());
        let _turn = TURN.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
        let mut server = Command::new("Xvfb");
        server
            .args("-displayfd 1 -noreset -nolisten tcp -screen 0 2300x1300x24".split(' '))
            .stdout(Stdio::piped())
            .stderr(Stdio::null());
        let mut server = Running(server.spawn().expect("Xvfb; run scripts/test"));
        let number =
            BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Self {
            program: None,
            window: String::new(),
            display: format!(":{number}"),
            _server: server,
            desk: Desk::new(),
            _turn,
        }
    }

    fn line(&self, line: &str) -> String {
        format!("export DISPLAY={} XDG_RUNTIME_DIR=$PWD; {line}", self.display)
    }

    fn open(&mut self, environment: &str, arguments: &str) {
        let line = self.line(&format!("{environment} exec '{PROGRAM}' {arguments} 2> log"));
        self.program = Some(Running(self.desk.shell(&line).spawn().unwrap()));
        let search = self.line("xdotool search --onlyvisible --name ', seed ' || true");
        self.window = wait_for("the window", || {
            Some(text(&self.desk.sh(&search).stdout).trim().to_owned()).filter(|id| !id.is_empty())
        });
        self.x(&format!("windowfocus --sync {} mousemove 400 300 sleep 0.5", self.window));
    }

    fn x(&self, arguments: &str) -> String {
        text(&self.desk.sh(&self.line(&format!("xdotool {arguments}"))).stdout)
    }

    /// The pauses let the window draw a frame between one input and the next, as it would for a person.
    fn key(&self, keys: &str) {
        keys.split(' ').for_each(|key| _ = self.x(&format!("key {key} sleep 0.3")));
    }

    fn click(&self, place: &str) {
        self.x(&format!("mousemove {place} sleep 0.4 click 1 sleep 0.4"));
    }

    fn drag(&self, button: u32, from: &str) {
        self.x(&format!(
            "mousemove {from} sleep 0.4 mousedown {button} {} sleep 0.3 mouseup {button} sleep 0.3",
            "sleep 0.2 mousemove_relative 8 0 ".repeat(4)
        ));
    }

    fn title(&self, holds: impl Fn(&str) -> bool) -> String {
        wait_for("a title", || {
            Some(self.x(&format!("getwindowname {}", self.window)).trim().to_owned())
                .filter(|title| holds(title) && !title.contains("replaying"))
        })
    }

    fn log(&self) -> String {
        text(&self.desk.read("log"))
    }

    /// Does something, and returns the rest of the next message that starts with `start`.
    fn hear(&self, start: &str, action: impl FnOnce()) -> String {
        let messages = || {
            self.log()
                .lines()
                .filter_map(|line| line.strip_prefix(start).map(String::from))
                .collect::<Vec<_>>()
        };
        let before = messages().len();
        action();
        wait_for(start, || messages().get(before).cloned())
    }

    fn save(&self) -> String {
        self.hear("saved ", || self.key("s"))
    }

    fn scale(&self) -> f64 {
        let saved = self.hear("saved ", || self.key("ctrl+s"));
        assert!(saved.ends_with(".toml"));
        let piece = self.desk.piece(&saved);
        let events = piece.get("events").and_then(|events| events.as_array()).into_iter().flatten();
        events
            .rev()
            .find_map(|event| event.get("set")?.get("scale"))
            .unwrap_or(&piece["params"]["scale"])
            .as_float()
            .unwrap()
    }

    /// Checks that the screen comes to show this file pixel for pixel, away from the labels.
    fn assert_shows(&self, file: &str) {
        let saved = self.desk.picture(file);
        let [width, height] = saved.size;
        let grab = format!(
            "ffmpeg -v error -f x11grab -draw_mouse 0 -video_size {width}x{height} -i {} -frames:v 1 -f rawvideo -pix_fmt rgba -",
            self.display
        );
        let middle = 4 * width * (height / 8)..4 * width * (height * 7 / 8);
        wait_for("the picture on screen", || {
            (self.desk.sh(&grab).stdout[middle.clone()] == saved.bytes[middle.clone()])
                .then_some(())
        });
    }

    fn ended(&mut self) -> Option<i32> {
        let program = &mut self.program.as_mut().unwrap().0;
        wait_for("the end", || program.try_wait().unwrap()).code()
    }

    /// Checks that a folder has no gaps and that its take renders to the very same frames.
    fn assert_take_replays(&self, folder: &str) {
        let mut frames = self.desk.list(folder);
        assert_eq!(frames.pop().unwrap(), "take.toml");
        let first: usize = frames[0][..5].parse().unwrap();
        assert!(
            frames.len() > 5
                && frames
                    .iter()
                    .zip(first..)
                    .all(|(name, number)| *name == format!("{number:05}.png"))
        );
        self.desk.run(&format!("render {folder}/take.toml -o again/"));
        assert_eq!(
            self.desk.list("again").iter().filter(|name| name.ends_with(".png")).count(),
            frames.len()
        );
        assert!(frames.iter().all(|name| self.desk.picture(&format!("again/{name}"))
            == self.desk.picture(&format!("{folder}/{name}"))));
    }
}

#[test]
fn clicks_and_keys_do_what_the_manual_says() {
    let mut screen = Screen::new();
    screen.desk.write("out/flowfield-0001.png", "older");
    // Without ffmpeg, R records frames.
    screen.open("PATH=", "--seed 7");
    screen.click("400 300");
    let reseeded = screen.title(|title| title != "flowfield, seed 7");
    screen.key("Up");
    assert_eq!(screen.scale(), 0.005);
    screen.key("Down Down");
    assert_eq!(screen.scale(), 0.0032);
    screen.x("key --repeat 14 --delay 60 Up sleep 0.3");
    assert_eq!(screen.scale(), 0.05);
    screen.x("key --repeat 24 --delay 60 Down sleep 0.3");
    assert_eq!(screen.scale(), 0.0005);

    let folder = screen.hear("recording to ", || _ = screen.x("keydown r sleep 1.2 keyup r"));
    screen.hear("recorded ", || screen.key("r"));
    screen.assert_take_replays(&folder);

    screen.key("space");
    let saved = screen.save();
    assert_eq!(reseeded, format!("flowfield, seed {}", screen.desk.piece(&saved)["seed"]));
    screen.assert_shows(&saved);
    assert!(
        screen.desk.picture(&saved).pixels().iter().filter(|pixel| **pixel == BACKGROUND).count()
            > 100_000
    );
    assert!(screen.desk.still(&saved) == screen.desk.picture(&saved));

    screen.key("BackSpace period period");
    assert_eq!(screen.desk.piece(&screen.save())["step"].as_integer(), Some(2));
    screen.key("Left");
    screen.title(|title| title == "flowfield, seed 7, paused");
    screen.key("Right");
    screen.title(|title| title.starts_with(&reseeded));
    screen.key("Escape");
    assert!(screen.ended() == Some(0) && screen.desk.read("out/flowfield-0001.png") == b"older");
}

#[test]
fn the_panel_drags_undoes_types_and_switches_sketch() {
    let mut screen = Screen::new();
    screen.open("", "--seed 7 --frame 200");
    let first = screen.save();
    screen.click(EMPTY_PANEL);
    screen.drag(1, SCALE_HANDLE);
    let (dragged, saved) = (screen.scale(), screen.save());
    assert!(dragged > 0.008);
    assert!(
        screen.desk.picture(&saved)
            == screen.desk.still(&format!("--seed 7 --frame 200 --set scale={dragged}"))
    );
    screen.key("ctrl+z");
    screen.assert_shows(&first);
    screen.key("ctrl+shift+z");
    screen.assert_shows(&saved);

    let typing = |text: &str| {
        screen.click(SCALE_BOX);

        screen.x(&format!("type --delay 80 '{text}'"));
        screen.key("Return");
    };
    assert!(screen.hear("error: ", || typing("r s")).contains("not a number"));
    typing("0.01");
    assert!(screen.scale() == 0.01 && !screen.log().contains("recording"));

    screen.click(SKETCH_PICKER);
    screen.click("980 60");
    screen.title(|title| title == "warp, seed 7, paused");
    screen.assert_shows(&screen.save());
    screen.key("ctrl+z Tab");
    screen.title(|title| title == "flowfield, seed 7, paused");
    screen.x(&format!("windowsize --sync {} 1200 1000 sleep 1", screen.window));
    let resized = screen.desk.picture(&screen.save());
    assert!(resized == screen.desk.still("--seed 7 --frame 200 --set scale=0.01 --size 1200"));
}

#[test]
fn a_take_renders_again_to_the_frames_that_were_recorded() {
    let mut screen = Screen::new();
    screen.open("", "--seed 7");
    screen.click(MP4_SWITCH);
    let folder = screen.hear("recording to ", || screen.key("Up r"));
    screen.click("400 300");
    screen.key("Down");
    screen.drag(1, SCALE_HANDLE);
    screen.drag(3, "300 300");
    screen.hear("recorded ", || screen.key("r"));
    screen.key("Escape");
    let take = text(&screen.desk.read(&format!("{folder}/take.toml")));
    assert!(
        take.matches("seed = ").count() == 2
            && take.matches("clear = true").count() == 2
            && take.matches("{ scale").count() > 3,
        "{take}"
    );
    assert!(take.contains("pointer = [3") && take.contains("pointer = false"));
    screen.assert_take_replays(&folder);
    assert!(
        screen.desk.still(&format!("{folder}/take.toml"))
            != screen.desk.still(&format!("{folder}/take.toml --set scale=0.004"))
    );
}

#[test]
fn a_watched_file_is_followed_and_a_broken_one_is_survived() {
    let mut screen = Screen::new();
    screen.desk.write("piece.toml", "sketch = 'flowfield'\nseed = 1");
    screen.open("", "piece.toml");
    screen.hear("recording to ", || screen.key("r"));
    screen.hear("recorded ", || {
        screen.desk.write("piece.toml", "sketch = 'flowfield'\nseed = 2\n[params]\nscale = 0.02")
    });
    screen.title(|title| title == "flowfield, seed 2");
    let error = screen.hear("error: ", || {
        screen.desk.write("piece.toml", "sketch = 'flowfield'\nseed = 3\n[params]\nscael = 0.01")
    });
    assert!(error.starts_with("piece.toml:4:") && screen.scale() == 0.02);
    screen.title(|title| title == "flowfield, seed 2");
    screen.desk.write("piece.new", "sketch = 'terrain'\nseed = 4");
    screen.desk.sh("mv piece.new piece.toml");
    screen.title(|title| title == "terrain, seed 4");
}

#[test]
fn leaving_while_recording_keeps_the_video_and_last_brings_the_piece_back() {
    let mut screen = Screen::new();
    screen.desk.sh_fails(&screen.line("flowfield --last"), 1, &["no earlier piece"]);
    for interrupt in [false, true] {
        screen.open("", "--seed 31");
        let video = screen.hear("recording to ", || screen.key("r Up"));
        if interrupt {
            signal(&screen.program.as_ref().unwrap().0, "INT")
        } else {
            screen.key("Escape")
        }
        assert_eq!(screen.ended(), Some(if interrupt { 130 } else { 0 }));

        assert!(
            screen.log().contains(&format!("recorded {} frames", screen.desk.count_frames(&video)))
        );
        assert_eq!(screen.desk.piece(&video), screen.desk.piece(&video.replace("mp4", "toml")));
    }
    screen.open("", "--last");
    screen.title(|title| title == "flowfield, seed 31, paused");
    assert_eq!(screen.scale(), 0.005);
    screen.key("Up");
    wait_for("the latest piece", || {
        text(&screen.desk.read("state/flowfield/flowfield.toml")).contains("0.00625").then_some(())
    });
}

#[test]
fn an_export_reopens_sharp_on_a_hidpi_screen() {
    let mut screen = Screen::new();
    screen.desk.run("render --seed 5 --frame 900 --size 1600 -o a.png");
    screen.open("WINIT_X11_SCALE_FACTOR=2", "a.png");
    screen.assert_shows("a.png");
    assert!(screen.desk.read(&screen.save()) == screen.desk.read("a.png"));
}

#[test]
fn no_display_or_driver_points_to_render() {
    let screen = Screen::new();
    screen.desk.fails("", 1, &["no display", "render"]);
    let without_driver =
        screen.line("VK_ICD_FILENAMES=none VK_DRIVER_FILES=none WGPU_BACKEND=vulkan flowfield");
    screen.desk.sh_fails(&without_driver, 1, &["no graphics driver", "render"]);
    assert!(screen.desk.list("state").is_empty());
}

#[test]
fn under_a_window_manager_it_fills_the_screen_and_closing_keeps_the_video() {
    let mut screen = Screen::new();
    let _manager = Running(
        screen
            .desk
            .shell(&screen.line("HOME=$PWD exec openbox --startup 'touch managed' 2> /dev/null"))
            .spawn()
            .unwrap(),
    );
    wait_for("the window manager", || screen.desk.path("managed").metadata().ok());
    screen.open("", "terrain");
    for size in ["2300x1300", "900x600"] {
        screen.key("f");
        wait_for(size, || {
            screen.x(&format!("getwindowgeometry {}", screen.window)).contains(size).then_some(())
        });
    }
    let video = screen.hear("recording to ", || screen.key("r"));
    screen.key("alt+F4");
    assert_eq!(screen.ended(), Some(0));
    let video = video.split(' ').next().unwrap();
    assert!(screen.log().contains(&format!("recorded {} frames", screen.desk.count_frames(video))));
}
