//! OSC on a real socket, and all of MIDI, the microphone and playback but the devices.

use std::net::UdpSocket;
use std::time::Duration;

use rosc::{OscBundle, OscMessage, OscPacket, OscType};

use super::bench::*;
use crate::live::command::Command;
use crate::live::control::{Controllers, Deck, Device, Learning, MidiDecoder, Speakers};
use crate::prelude::*;
use crate::sound::Listener;
use crate::test_support::{stateless_sketch, wait_for};
use crate::timeline::Sound;

params! {
    #[expect(dead_code, reason = "they are there to be set")]
    pub struct Desk {
        size: f32 = 1.0, 0.01..=100.0, log;
        count: u32 = 1, 0..=10;
        glow: bool = false;
        edge: Edge = Edge::Respawn;
        paper: Color = "black";
        palette: Palette = "dusk";
        mask: Option<Mask> = None;
        mark: u32 = 0;
    }
}

stateless_sketch! { Mixer { name: "mixer", canvas: [8, 6], params: Desk, memory: Memory::UNKNOWN } }

fn message(address: &str, args: Vec<OscType>) -> OscPacket {
    let addr =
        if address.starts_with('/') { address.into() } else { format!("/flowfield/{address}") };
    OscPacket::Message(OscMessage { addr, args })
}

fn encoded(address: &str, args: Vec<OscType>) -> Vec<u8> {
    rosc::encoder::encode(&message(address, args)).unwrap()
}

/// Hands MIDI messages to the engine, and plays one step.
fn play_midi(bench: &mut Bench, decoder: &mut MidiDecoder, messages: &[&[u8]]) {
    let signals = messages.iter().filter_map(|message| decoder.signal(message));
    signals.for_each(|signal| bench.engine.controllers.inbox.post(signal));
    bench.play(1);
}

struct Stage {
    bench: Bench,
    socket: UdpSocket,
}

impl Stage {
    fn new(knobs: Option<std::path::PathBuf>) -> Self {
        let mut controllers = Controllers::new(knobs);
        let socket = UdpSocket::bind("127.0.0.1:0").unwrap();
        socket.connect(controllers.open_osc("0").unwrap()).unwrap();
        let bench = Bench::new(catalog::<Mixer>(), |setup| setup.controllers = controllers);
        Self { bench, socket }
    }

    /// Sends bytes, and ticks within one step until they have been heard.
    fn send_bytes(&mut self, bytes: &[u8]) {
        let mark = self.bench.setting("mark").parse::<i32>().unwrap() + 1;
        self.socket.send(bytes).unwrap();
        self.socket.send(&encoded("mark", vec![mark.into()])).unwrap();
        wait_for("the message", || {
            self.bench.send([]);
            self.bench.setting("mark") == mark.to_string()
        });
    }

    fn send(&mut self, address: &str, args: Vec<OscType>) {
        self.send_bytes(&encoded(address, args));
    }
}

#[test]
fn each_kind_of_parameter_takes_its_messages() {
    let mut stage = Stage::new(None);
    for (address, args, expected) in [
        ("size", vec![2.5_f32.into()], "2.5"),
        ("size", vec![1e9_f64.into()], "100"),
        ("size/fader", vec![0.25_f32.into()], "0.1"),
        ("size", vec!["7".into()], "7"),
        ("count/fader", vec![0.52_f32.into()], "5"),
        ("count", vec![(-3).into()], "0"),
        ("glow", vec![true.into()], "true"),
        ("edge", vec!["wrap".into()], "wrap"),
        ("edge/fader", vec![1.into()], "bounce"),
        ("paper", vec![1.0_f32.into(), 0.0_f32.into(), 0.2_f32.into()], "#ff0033"),
        ("palette", vec!["#111, #c33".into()], "#111111,#cc3333"),
    ] {
        stage.send(address, args);
        assert_eq!(stage.bench.setting(address.trim_end_matches("/fader")), expected);
    }
    stage.send("clear", vec![1.0_f32.into()]);
    stage.send("clear", vec![0.0_f32.into()]);
    stage.bench.play(1);
    let events = &stage.bench.engine.session.piece().events;
    assert!(events.len() == 1 && events[0].clear && events[0].set.len() == 7);
    assert!(stage.bench.said.is_empty());
    stage.bench.send([Command::Undo]);
    assert!(stage.bench.setting("size") == "1" && stage.bench.setting("edge") == "respawn");
    stage.send("seed", vec![12.into()]);
    assert_eq!(stage.bench.status.seed, 12);
}

#[test]
fn a_wrong_message_changes_nothing_names_no_file_and_is_mentioned() {
    let mut stage = Stage::new(None);
    let file = stage.bench.path("a.hex");
    std::fs::write(&file, "112233\n445566\n").unwrap();
    let (file, before) = (file.to_str().unwrap(), stage.bench.status.settings[..7].to_vec());
    for (address, args, said) in [
        ("mask", vec![file.into()], "cannot name a file"),
        ("palette", vec![file.into()], "/flowfield/palette: "),
        ("sise", vec![2.into()], "did you mean \"size\""),
        ("size", vec![f32::NAN.into()], "expected one number"),
        ("size", vec![], "expected 0.01 to 100"),
        ("paper/fader", vec![1.into()], "has a fader"),
        ("seed", vec![(-1).into()], "out of range"),
        ("/1/fader1", vec![1.into()], "Learn"),
    ] {
        stage.bench.wait(Duration::from_secs(3));
        stage.send(address, args.clone());
        stage.send(address, args);
        assert!(stage.bench.said.pop().unwrap().contains(said), "{address}");
        assert!(stage.bench.said.is_empty(), "{address}");
    }
    let mut nested = b"/a\0\0,\0\0\0".to_vec();
    while nested.len() < 65_000 {
        let length = (nested.len() as u32).to_be_bytes();
        nested = [b"#bundle\0\0\0\0\0\0\0\0\x01", &length[..], &nested].concat();
    }
    stage.send_bytes(&nested);
    stage.send_bytes(&[&b"/a\0\0,"[..], &[b'['; 32_000], &[b']'; 32_000], b"\0\0\0"].concat());
    let content = vec![message("/a", vec![1.into(), "text".into(), vec![7_u8; 9].into()]); 2];
    let bundle = OscPacket::Bundle(OscBundle { timetag: (0, 1).into(), content });
    let whole = rosc::encoder::encode(&bundle).unwrap();
    let mut random = Random::new(1, 0);
    for _ in 0..300 {
        let mut bytes = whole[..whole.len() - random.index(3) * random.index(40)].to_vec();
        let at = random.index(bytes.len());
        bytes[at] = *random.pick(b"\0\x01\xff[]sbTm/#");
        stage.send_bytes(&bytes);
    }
    assert_eq!(stage.bench.status.settings[..7], before);
}

#[test]
fn a_knob_is_learnt_after_a_slider_and_remembered() {
    let folder = tempfile::tempdir().unwrap();
    let open = || Stage::new(Some(folder.path().join("state/knobs.toml")));
    let mut decoder = MidiDecoder::default();
    let mut turn = |stage: &mut Stage, bytes: &[u8]| {
        play_midi(&mut stage.bench, &mut decoder, &[bytes]);
        stage.bench.setting("count")
    };
    let mut stage = open();
    stage.bench.send([Command::Learn(true)]);
    assert_eq!(turn(&mut stage, &[0xb0, 1, 127]), "1");
    stage.bench.set("count", "2");
    assert!(stage.bench.status.learning == Some(Learning::Knob("count")));
    assert_eq!([turn(&mut stage, &[0xf8]), turn(&mut stage, &[0xb2, 74, 126])], ["2", "10"]);
    assert_eq!(stage.bench.said, ["MIDI channel 3 control 74 now moves count"]);
    let mut stage = open();
    assert_eq!([turn(&mut stage, &[0xb0, 74, 64]), turn(&mut stage, &[0xb2, 74, 64])], ["1", "5"]);
    stage.bench.send([Command::Learn(true)]);
    stage.bench.set("count", "2");
    stage.send("/1/fader1", vec![0.7_f32.into()]);
    assert_eq!(turn(&mut stage, &[0xb2, 74, 0]), "7");
}

#[test]
fn an_endless_knob_moves_its_parameter_from_where_it_is() {
    for [right, left] in [[1, 127], [65, 63], [1, 65]] {
        let (mut stage, mut decoder) = (Stage::new(None), MidiDecoder::default());
        stage.bench.send([Command::Learn(true)]);
        stage.bench.set("count", "4");
        let mut turn = |value: u8, clicks: usize| {
            play_midi(&mut stage.bench, &mut decoder, &vec![&[0xb0, 9, value][..]; clicks]);
            stage.bench.setting("count").parse::<u32>().unwrap()
        };
        assert_eq!([turn(right, 1), turn(right, 45)], [4, 7]);
        assert_eq!((0..38).map(|_| turn(left, 1)).last(), Some(4), "{left}");
    }
}

#[test]
fn a_message_to_localhost_arrives_by_each_of_its_addresses() {
    let mut controllers = Controllers::new(None);
    let port = controllers.open_osc("0").unwrap().port();
    let mut bench = Bench::new(catalog::<Mixer>(), |setup| setup.controllers = controllers);
    // A computer may have no IPv6.
    let sockets = ["127.0.0.1:0", "[::1]:0"].into_iter().flat_map(UdpSocket::bind);
    for (socket, count) in sockets.zip(2..) {
        let bytes = encoded("count", vec![count.into()]);
        socket.send_to(&bytes, (socket.local_addr().unwrap().ip(), port)).unwrap();
        wait_for("the message", || {
            bench.send([]);
            bench.setting("count") == i32::to_string(&count)
        });
    }
    assert_ne!(bench.setting("count"), "1");
}

/// A step of a low tone at 48 kHz.
fn hum(loudness: f32) -> Vec<[f32; 2]> {
    (0..800).map(|at| [loudness * Point::from_turns(at as f32 / 800.0).y; 2]).collect()
}

#[test]
fn what_a_microphone_hears_is_in_the_take() {
    let mut bench = Bench::new(catalog::<Specks>(), |setup| {
        setup.piece.set_drive("count", "1 + 99*bass").unwrap()
    });
    let (mut listener, mut counts) = (Listener::new(48_000), Vec::new());
    bench.send([Command::Record]);
    for step in 1..30 {
        let frames = hum(if (10..13).contains(&step) { 0.3 } else { 0.001 });
        listener.hear(&frames, |heard| bench.engine.controllers.inbox.hear(heard));
        if step == 15 {
            bench.send([Command::Seed(Some(2))]);
        }
        bench.play(1);
        counts.push(bench.status.driven[1].number().unwrap());
    }
    assert!(counts[8] < 20.0 && counts[9] == 100.0 && counts[28] < 30.0, "{counts:?}");
    bench.send([Command::Record, Command::SavePicture]);
    bench.assert_take("out/specks-0001", &catalog::<Specks>(), 0..30);
    let still = bench.open("out/specks-0002.png", &catalog::<Specks>());
    assert!(drawn(&still, still.moment() as u32) == bench.pixels());
}

#[test]
fn playback_runs_on_rests_and_jumps_to_where_the_picture_is() {
    // Two seconds at 8 kHz, in which each sample is the time in 1/8000 second.
    let samples: Vec<u8> = (0..16_000_i16).flat_map(i16::to_le_bytes).collect();
    let head = b"RIFF\x24\x7d\0\0WAVEfmt \x10\0\0\0\x01\0\x01\0\x40\x1f\0\0\x80\x3e\0\0\x02\0\x10\0data\0\x7d\0\0";
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, [&head[..], &samples].concat()).unwrap();
    let sound = Sound { start: 30, ..Sound::open(file.path()).unwrap() };
    struct Silent;
    impl Device for Silent {}
    let mut speakers = Speakers::through(|_: Deck| Ok(Box::new(Silent)));
    // Plays a step at 48 kHz, and gives the sound's time at its start, in steps.
    let mut play = |step| {
        let mut frames = [[1.0; 2]; 800];
        speakers.follow(Some(&sound), step);
        speakers.deck.play(48_000, &mut frames);
        (frames[0][1] * 32_768.0 / 8000.0 * 60.0).round()
    };
    wait_for("the sound", || play(None) == 0.0 && play(Some(85)) == 115.0);
    let heard = [Some(0), Some(1), Some(1), Some(5), Some(60), None, Some(61), Some(500)].map(play);
    assert_eq!(heard, [30.0, 31.0, 32.0, 33.0, 90.0, 0.0, 91.0, 0.0]);

    // What is read now is heard a tenth of a second later, when the picture has come that far.
    speakers.deck.set_latency(0.1);
    let mut frames = [[1.0; 2]; 8];
    speakers.follow(Some(&sound), Some(10));
    speakers.deck.play(48_000, &mut frames);
    assert_eq!((frames[0][1] * 32_768.0 / 8000.0 * 60.0).round(), 46.0);
}

#[test]
fn looks_and_the_blackout_take_osc_and_midi() {
    let mut stage = Stage::new(None);
    // Each look holds the mark that the bench counts its messages by, so the bytes go without one.
    let mut send = |address: &str, args: Vec<OscType>, holds: &dyn Fn(&Bench) -> bool| {
        stage.socket.send(&encoded(address, args)).unwrap();
        wait_for("the message", || {
            stage.bench.send([]);
            holds(&stage.bench)
        });
    };
    send("store", vec![2.into()], &|bench| bench.status.plan.looks[1].is_some());
    send("seed", vec![5.into()], &|bench| bench.status.seed == 5);
    send("store/3", vec![1.0_f32.into()], &|bench| bench.status.plan.looks[2].is_some());
    send("glide", vec![0.5_f32.into()], &|bench| bench.status.staging.timing.glide == 30);
    send("look", vec![2.0_f32.into()], &|bench| bench.status.seed == 1);
    send("look/3", vec![], &|bench| bench.status.seed == 5);
    send("blackout", vec![1.into()], &|bench| bench.status.staging.is_black);
    send("look", vec![12.into()], &|bench| bench.said.last().unwrap().contains("1 to 9"));

    let bench = &mut stage.bench;
    let mut decoder = MidiDecoder::default();
    let mut play = |bench: &mut Bench, messages: &[&[u8]]| {
        let signals = messages.iter().map(|message| decoder.signal(message).unwrap());
        signals.for_each(|signal| bench.engine.controllers.inbox.post(signal));
        bench.play(1);
    };
    play(bench, &[&[0xc0, 1]]);
    assert_eq!(bench.status.seed, 1);
    // A pad that is let go before the next step has still been pressed.
    let tap: [&[u8]; 2] = [&[0x99, 36, 20], &[0x89, 36, 0]];
    bench.send([Command::Learn(true), Command::Make(crate::live::Move::Recall(2))]);
    play(bench, &tap);
    assert_eq!(bench.status.seed, 1);
    play(bench, &tap);
    assert_eq!(bench.status.seed, 5);

    // The first tap only teaches it the pad.
    bench.send([Command::Learn(true), Command::Make(crate::live::Move::Blackout(None))]);
    for is_black in [true, false, true] {
        play(bench, &[&[0x99, 37, 20], &[0x89, 37, 0]]);
        assert_eq!(bench.status.staging.is_black, is_black);
    }
}
