//! A display of its own for a test, with the window on it.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::sync::{Mutex, MutexGuard};

use crate::support::*;

/// A process that ends with the test, whether that passes or not.
pub struct Running(pub Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

pub struct Screen {
    pub program: Option<Running>,
    pub window: String,
    display: String,
    _server: Running,
    pub desk: Desk,
    /// Software rendering takes every core, so one window is open at a time.
    _turn: MutexGuard<'static, ()>,
}

impl Screen {
    pub fn new() -> Self {
        Self::of_size("2300x1400")
    }

    pub fn of_size(size: &str) -> Self {
        static TURN: Mutex<()> = Mutex::new(());
        let _turn = TURN.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
        let mut server = Command::new("Xvfb");
        server
            .args(format!("-displayfd 1 -noreset -nolisten tcp -screen 0 {size}x24").split(' '))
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

    pub fn line(&self, line: &str) -> String {
        format!("export DISPLAY={} XDG_RUNTIME_DIR=$PWD; {line}", self.display)
    }

    /// Starts a window manager, in which Alt+F4 closes a window and F11 makes it full screen.
    pub fn manage(&self) -> Running {
        let bind =
            |key, action| format!("<keybind key='{key}'><action name='{action}'/></keybind>");
        let keys = bind("A-F4", "Close") + &bind("F11", "ToggleFullscreen");
        let settings = format!(
            "<openbox_config xmlns='http://openbox.org/3.4/rc'><keyboard>{keys}</keyboard></openbox_config>"
        );
        self.desk.write("openbox.xml", &settings);
        let line = "HOME=$PWD exec openbox --config-file openbox.xml --startup 'touch managed' 2> /dev/null";
        let manager = Running(self.desk.shell(&self.line(line)).spawn().unwrap());
        wait_for("the window manager", || self.desk.path("managed").metadata().ok());
        manager
    }

    pub fn open(&mut self, environment: &str, arguments: &str) {
        self.start(&format!("{environment} exec '{PROGRAM}' {arguments}"), ", seed ");
    }

    /// Runs a shell line, and waits for a window with this in its title.
    pub fn start(&mut self, line: &str, title: &str) {
        let line = self.line(&format!("{line} > printed 2> log"));
        self.program = Some(Running(self.desk.shell(&line).spawn().unwrap()));
        let search = self.line(&format!("xdotool search --onlyvisible --name '{title}' || true"));
        self.window = wait_for("the window", || {
            Some(text(&self.desk.sh(&search).stdout).trim().to_owned()).filter(|id| !id.is_empty())
        });
        self.x(&format!("windowfocus --sync {} mousemove 400 300", self.window));
    }

    pub fn x(&self, arguments: &str) -> String {
        text(&self.desk.sh(&self.line(&format!("xdotool {arguments}"))).stdout)
    }

    /// The window takes its input in order, however quickly that comes, so there is no pause here.
    /// A test waits for what the input should lead to.
    pub fn key(&self, keys: &str) {
        self.x(&format!("key {keys}"));
    }

    pub fn click(&self, place: &str) {
        self.x(&format!("mousemove {place} click 1"));
    }

    /// Drags 32 pixels to the right, in four moves. `between` is called before each, and after the last.
    pub fn drag(&self, button: u32, from: &str, between: impl Fn()) {
        self.x(&format!("mousemove {from} mousedown {button}"));
        for _ in 0..4 {
            between();
            self.x("mousemove_relative 8 0");
        }
        between();
        self.x(&format!("mouseup {button}"));
    }

    /// Waits until a folder that is being recorded to has this many more frames.
    pub fn record_on(&self, folder: &str, frames: usize) {
        let count = || self.desk.list(folder).iter().filter(|name| name.ends_with(".png")).count();
        let wanted = count() + frames;
        wait_for("more frames", || (count() >= wanted).then_some(()));
    }

    /// Waits until the engine has done all that was asked of it, by having it save a copy of the piece.
    pub fn catch_up(&self) -> String {
        self.hear("saved ", || self.key("ctrl+alt+s"))
    }

    /// Steps a paused recording on, and waits for each frame.
    pub fn step(&self, steps: usize) {
        for _ in 0..steps {
            self.key("period");
            self.catch_up();
        }
    }

    pub fn title(&self, holds: impl Fn(&str) -> bool) -> String {
        wait_for("a title", || {
            Some(self.x(&format!("getwindowname {}", self.window)).trim().to_owned())
                .filter(|title| holds(title) && !title.contains("replaying"))
        })
    }

    /// The window's width and height, in pixels.
    pub fn size(&self) -> [u32; 2] {
        let geometry = self.x(&format!("getwindowgeometry --shell {}", self.window));
        ["WIDTH=", "HEIGHT="].map(|name| {
            geometry.lines().find_map(|line| line.strip_prefix(name)?.parse().ok()).unwrap()
        })
    }

    pub fn log(&self) -> String {
        without_waiting(&self.desk.read("log"))
    }

    /// Does something, and returns the rest of the next message that starts with `start`.
    pub fn hear(&self, start: &str, action: impl FnOnce()) -> String {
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

    pub fn save(&self) -> String {
        self.hear("saved ", || self.key("s"))
    }

    pub fn scale(&self) -> f64 {
        let saved = self.catch_up();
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
    pub fn assert_shows(&self, file: &str) {
        let saved = self.desk.picture(file);
        let [width, height] = saved.size;
        let middle = 4 * width * (height / 8)..4 * width * (height * 7 / 8);
        wait_for("the picture on screen", || {
            (self.grab(saved.size)[middle.clone()] == saved.bytes[middle.clone()]).then_some(())
        });
    }

    /// Whether there is red writing at the top of the picture.
    pub fn shows_trouble(&self) -> bool {
        let is_red = |&&[red, green, blue, _]: &&[u8; 4]| red > 180 && green < 145 && blue > 80;
        self.grab([600, 30]).as_chunks().0.iter().filter(is_red).count() > 50
    }

    /// The top left of the screen, as RGBA.
    pub fn grab(&self, size: [usize; 2]) -> Vec<u8> {
        self.grab_at([0, 0], size)
    }

    pub fn grab_at(&self, [left, top]: [usize; 2], [width, height]: [usize; 2]) -> Vec<u8> {
        let grab = format!(
            "ffmpeg -v error -f x11grab -draw_mouse 0 -video_size {width}x{height} -i {}+{left},{top} -frames:v 1 -f rawvideo -pix_fmt rgba -",
            self.display
        );
        self.desk.sh(&grab).stdout
    }

    pub fn ended(&mut self) -> Option<i32> {
        let program = &mut self.program.as_mut().unwrap().0;
        wait_for("the end", || program.try_wait().unwrap()).code()
    }

    /// Checks that a folder has no gaps and that its take renders to the very same frames.
    pub fn assert_take_replays(&self, folder: &str) {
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
