//! The timeline, exports and controllers in the real window.

use std::net::UdpSocket;

use rosc::{OscMessage, OscPacket, OscType};

use crate::screen::*;
use crate::support::wait_for;

/// Places in the default window, in points, while the timeline is open.
const SCALE_KEY: &str = "910 166";
const SCALE_BOX: &str = "1075 166";
const RANGE_END: &str = "315 440";
const EASES: [&str; 2] = ["440 463", "440 509"];
/// And while the export panel is.
const FRAMES: &str = "925 190";
const SIZE_BOX: &str = "1070 217";
/// For a picture, and for frames.
const EXPORT: [&str; 2] = ["880 419", "880 441"];

/// A moment on the ruler while it shows ten seconds, or on a lane.
fn at(seconds: f32, y: u32) -> String {
    format!("{} {y}", 112.0 + 67.0 * seconds)
}

impl Screen {
    fn enter(&self, place: &str, text: &str) {
        self.click(place);
        self.x(&format!("type '{text}'"));
        self.key("Return");
    }

    /// Exports 160 pixels wide, as frames or else as a PNG, and returns where to.
    pub fn export(&self, as_frames: bool) -> String {
        self.key("ctrl+e");
        as_frames.then(|| self.click(FRAMES));
        self.enter(SIZE_BOX, "160");
        self.catch_up();
        self.click(EXPORT[usize::from(as_frames)]);
        // The dialog takes a few frames to offer its name.
        wait_for("the export", || {
            self.key("Return");
            self.log().lines().find_map(|line| line.strip_prefix("exported ").map(String::from))
        })
    }
}

#[test]
fn a_keyframed_animation_is_made_and_exported_in_the_window_alone() {
    let mut screen = Screen::new();
    screen.open("", "--seed 7 --frame 0");
    screen.key("t");
    // The timeline shows what the engine has done, so each edit waits for the one before.
    let click = |place: &str| {
        screen.click(place);
        screen.catch_up();
    };
    click(&at(0.5, 484));
    click(SCALE_KEY);
    click(&at(2.0, 484));
    screen.enter(SCALE_BOX, "0.02");
    let (from, to) = (at(2.0, 527), at(1.0, 527));
    for input in
        [&format!("mousemove {from}"), "mousedown 1", &format!("mousemove {to}"), "mouseup 1"]
    {
        screen.x(input);
        screen.catch_up();
    }
    screen.click(EASES[0]);
    click(EASES[1]);
    screen.key("Delete ctrl+z");
    screen.catch_up();
    screen.enter(RANGE_END, "1.2");
    screen.catch_up();
    let folder = screen.export(true);

    let keys = "[[keyframes]]\nat = 0.5\nset.scale = 0.004\n[[keyframes]]\nat = 1\nset.scale = 0.02\nease = 'linear'";
    screen.desk.write("typed.toml", format!("sketch = 'flowfield'\nseed = 7\n{keys}"));
    let frames = screen.desk.run("render typed.toml --size 160 --frames 0..72 -o -");
    let exported = screen
        .desk
        .list(&folder)
        .into_iter()
        .map(|name| screen.desk.picture(&format!("{folder}/{name}")).bytes);
    assert!(exported.collect::<Vec<_>>().concat() == frames, "{}", screen.desk.piece(&folder));
}

#[test]
fn live_code_is_exported_from_the_window() {
    let mut screen = Screen::new();
    screen.desk.sh("flowfield new wind.rs; flowfield list wind.rs");
    screen.open("", "wind.rs --seed 7 --frame 40 --drive fade=0.2*t");
    let file = screen.export(false);
    let again = screen.desk.still(&format!("{file} --code wind-????????.rs"));
    assert!(again == screen.desk.picture(&file) && again.size == [160, 120]);
    assert!(
        again == screen.desk.still("wind.rs --seed 7 --frame 40 --drive fade=0.2*t --size 160")
    );
}

#[test]
fn a_take_that_is_performed_over_osc_renders_again_to_what_the_window_showed() {
    let mut screen = Screen::new();
    // Without ffmpeg, R records frames.
    screen.open("PATH=", "--seed 7 --osc 0 --set particles=300");
    let log = screen.log();
    let address = log.lines().find_map(|line| line.strip_prefix("listening for OSC at ")).unwrap();
    let (port, socket) =
        (address.strip_prefix("127.0.0.1:").unwrap(), UdpSocket::bind("127.0.0.1:0").unwrap());
    screen.desk.fails(&format!("--osc {port}"), 1, &[&format!("port {port} is in use")]);
    let send = |name: &str, argument: OscType| {
        let message = OscMessage { addr: format!("/flowfield/{name}"), args: vec![argument] };
        socket
            .send_to(&rosc::encoder::encode(&OscPacket::Message(message)).unwrap(), address)
            .unwrap();
    };
    let folder = screen.hear("recording to ", || screen.key("r"));
    for count in 0..5000_u16 {
        send("width/fader", (f32::from(count) / 7000.0).into());
        socket.send_to(&count.to_le_bytes(), address).unwrap();
        if count % 10 == 0 {
            std::thread::sleep(std::time::Duration::from_millis(1));
        }
    }
    screen.title(|title| {
        send("formula", "[-v, u]".into());
        send("palette", "ember".into());
        send("seed", 9.into());
        title.contains("seed 9")
    });
    screen.key("space");
    screen.hear("recorded ", || screen.key("r"));
    screen.assert_shows(&format!(
        "{folder}{}",
        screen.desk.list(&folder).iter().nth_back(1).unwrap()
    ));
    screen.assert_take_replays(&folder);
    let take = screen.desk.piece(&format!("{folder}take.toml"));
    let events = take["events"].as_array().unwrap();
    assert!(events.len() > 2 && take.to_string().contains("[-v, u]"));
    assert!(
        events.windows(2).all(|pair| pair[0]["step"].as_integer() < pair[1]["step"].as_integer())
    );
}

#[test]
fn the_song_is_heard_from_where_the_picture_is_and_not_while_that_is_paused() {
    let mut screen = Screen::new();
    // A low tone for a minute, and then a high one.
    screen.desk.sh("ffmpeg -v error -f lavfi -i \"aevalsrc='0.5*sin(2*PI*t*if(lt(t,60),200,1000))':d=120:s=8000\" song.wav");
    let server = "HOME=$PWD exec pulseaudio -n --exit-idle-time=-1 -L module-null-sink -L module-native-protocol-unix 2> /dev/null";
    let _server = Running(screen.desk.shell(&screen.line(server)).spawn().unwrap());
    wait_for("the sound server", || screen.desk.path("pulse/native").metadata().ok());
    screen.open("HOME=$PWD", "terrain --sound song.wav --frame 0");
    let hear = |hertz: usize| {
        let listen = "HOME=$PWD parec --device=null.monitor --format=s16le --rate=8000 --channels=1 --latency-msec=20 | head -c 1600 || true";
        wait_for(&format!("{hertz} Hz"), || {
            let bytes = screen.desk.sh(&screen.line(listen)).stdout;
            let is_high: Vec<_> = bytes
                .as_chunks()
                .0
                .iter()
                .map(|&sample| i16::from_le_bytes(sample) > 1000)
                .collect();
            let waves = is_high.windows(2).filter(|pair| *pair == [false, true]).count();
            (bytes.len() == 1600 && (10 * waves).abs_diff(hertz) <= 10).then_some(())
        })
    };
    screen.key("space");
    hear(200);
    screen.click(&at(6.0, 484));
    hear(1000);
    screen.key("space");
    hear(0);
    screen.key("Home space");
    hear(200);
}
