//! Live code in the real window.

use crate::screen::*;
use crate::support::*;

const DRAW: &str = "canvas.fade(p.fade);";

/// Opens the scaffold. The first build on a machine is slow, so that is not left to the window.
fn open(screen: &mut Screen, environment: &str, arguments: &str) {
    screen.desk.sh("flowfield new wind.rs; flowfield list wind.rs");
    screen.open(&format!("MARK=$PWD {environment}"), arguments);
}

/// The command lines of the processes that the window has started, itself included.
fn processes(screen: &Screen) -> Vec<String> {
    let mark = format!("MARK={}\0", screen.desk.path("").components().as_path().display());
    let read = |entry: std::fs::DirEntry| {
        let [environment, line] =
            ["environ", "cmdline"].map(|name| std::fs::read(entry.path().join(name)));
        text(&environment.ok()?).contains(&mark).then_some(text(&line.ok()?))
    };
    std::fs::read_dir("/proc").unwrap().flatten().filter_map(read).collect()
}

fn edit(screen: &Screen, answer: &str, old: &str, new: &str) -> String {
    screen.hear(answer, || screen.desk.edit("wind.rs", old, new))
}

#[test]
fn a_good_edit_a_mistake_an_endless_loop_and_a_good_edit_again() {
    let mut screen = Screen::new();
    open(&mut screen, "", "wind.rs --seed 7 --frame 120");
    let desk = &screen.desk;
    screen.key("Up");
    let first = screen.save();
    screen.assert_shows(&first);

    edit(&screen, "built ", "WHITE", "Color::hex(0xff8800)");
    let second = screen.save();
    screen.assert_shows(&second);
    assert!(desk.picture(&second) != desk.picture(&first));
    assert!(desk.picture(&second) == desk.still("wind.rs --seed 7 --frame 120 --set scale=0.005"));

    let mistake = edit(&screen, "error: ", DRAW, "canvas.fade(p.fdae);");
    assert!(
        mistake.starts_with("wind.rs:28: no field `fdae`")
            && screen.log().contains("--> wind.rs:28:")
    );
    screen.assert_shows(&second);
    wait_for("the mistake on screen", || screen.shows_trouble().then_some(()));

    let stuck = edit(&screen, "error: ", "canvas.fade(p.fdae);", "while p.fade < 2.0 {}");
    assert!(stuck.contains("endless loop"));
    assert!(desk.picture(&screen.save()) == desk.picture(&second));

    edit(
        &screen,
        "built ",
        "while p.fade < 2.0 {}",
        "println!(\"fading\"); canvas.fade(2.0 * p.fade);",
    );
    let last = screen.save();
    screen.assert_shows(&last);
    assert!(desk.picture(&last) == desk.still("wind.rs --seed 7 --frame 120 --set scale=0.005"));
    assert!(!screen.shows_trouble() && text(&desk.read("printed")).starts_with("fading\nfading\n"));
    screen.title(|title| title == "wind, seed 7, paused");

    // The first picture has outlived four edits.
    desk.fails(&format!("render {first} -o a.png"), 1, &["--code out/wind-0001.rs"]);
    desk.run(&format!("render {first} --code out/wind-0001.rs -o out/again.png"));
    assert!(desk.read("out/again.png") == desk.read(&first));
    screen.key("ctrl+q");
    assert_eq!(screen.ended(), Some(0));
    assert_eq!(processes(&screen), [""; 0]);
}

#[test]
fn a_crash_or_a_runaway_leaves_the_piece_and_a_playable_recording() {
    let mut screen = Screen::new();
    open(&mut screen, "FLOWFIELD_MEMORY_MB=300", "wind.rs --seed 7");
    let desk = &screen.desk;
    let faults = r#"match std::fs::read_to_string("fault").as_deref() {
        Ok("panic") => panic!("on purpose"),
        Ok("abort") => std::process::abort(),
        Ok("runaway") => loop { std::hint::black_box(vec![1_u8; 1 << 20].leak()); },
        _ => canvas.fade(p.fade),
    }"#;
    edit(&screen, "built ", DRAW, faults);
    screen.key("Up");
    for (fault, cause) in
        [("panic", "on purpose (at wind.rs:29:"), ("abort", "SIGABRT"), ("runaway", "300 MB")]
    {
        let video = screen.hear("recording to ", || screen.key("r"));
        let recorded = screen.hear("recorded ", || {
            let error = screen.hear("error: ", || desk.write("fault", fault));
            assert!(error.contains(cause), "{error}");
        });
        assert!(recorded.starts_with(&format!("{} frames", desk.count_frames(&video))));
        screen.title(|title| title == "wind, seed 7, paused");
        desk.write("fault", "");
        edit(&screen, "built ", "fn main", "\nfn main");
        screen.title(|title| title == "wind, seed 7");
    }
    let take = desk.piece("out/wind-0003.mp4 --code out/wind-0003.rs");
    assert_eq!(take["code"]["path"].as_str(), Some("out/wind-0003.rs"));
    assert_eq!(take["events"][0]["set"]["scale"].as_float(), Some(0.005));
}

#[test]
fn quick_saves_build_only_the_last_and_a_killed_window_leaves_nothing_running() {
    let mut screen = Screen::new();
    open(&mut screen, "", "wind.rs --seed 7");
    let desk = &screen.desk;
    let is_compiling =
        || processes(&screen).iter().any(|line| line.contains("--crate-name")).then_some(());
    // It keeps the compiler busy for as long as the test likes.
    let slow = "#[allow(long_running_const_eval)] const _: () = loop {};\nfn main";
    desk.edit("wind.rs", "fn main", slow);
    wait_for("the compiler", is_compiling);
    desk.edit("wind.rs", "\"wind\"", "\"gale\"");
    edit(&screen, "built ", slow, "fn main");
    screen.title(|title| title == "gale, seed 7");
    assert_eq!(screen.log(), "built wind.rs\n");

    edit(&screen, "error: ", DRAW, "while p.fade < 2.0 {}");
    desk.edit("wind.rs", "fn main", slow);
    wait_for("the compiler", is_compiling);
    assert!(processes(&screen).iter().any(|line| line.contains("--renderer")));
    signal(&screen.program.as_ref().unwrap().0, "KILL");
    wait_for("every child to end", || processes(&screen).is_empty().then_some(()));
}

#[test]
fn a_crate_that_starts_broken_opens_and_is_saved_whole() {
    let mut screen = Screen::new();
    screen.desk.sh("flowfield new gale; flowfield list gale");
    screen.desk.edit("gale/src/main.rs", "1200", "crowd::COUNT");
    screen.desk.edit("gale/src/main.rs", "params! {", "mod crowd;\nparams! {");
    screen.open("", "gale --seed 5 --frame 30");
    let desk = &screen.desk;
    assert!(screen.log().contains("error: gale/src/main.rs:3: file not found"));
    screen.hear("built ", || desk.write("gale/src/crowd.rs", "pub const COUNT: u32 = 500;"));
    let saved = screen.save();
    screen.hear("built ", || desk.edit("gale/src/crowd.rs", "500", "50"));
    assert!(desk.picture(&screen.save()) != desk.picture(&saved));
    desk.sh("rm -r gale");
    let again =
        desk.sh(&format!("flowfield render {saved} --code out/gale-0001.code -o out/again.png"));
    assert!(
        desk.read("out/again.png") == desk.read(&saved) && !text(&again.stderr).contains("differ")
    );
}

#[test]
fn a_simulation_is_recoloured_stepped_back_and_exported_with_no_replay() {
    let mut screen = Screen::new();
    let walk = r#"use flowfield::prelude::*;
        params! { pub struct Params {} draw { scale: f32 = 20.0, 1.0..=90.0; } }
        #[derive(Clone)]
        struct Walk(Point);
        impl Sketch for Walk {
            const NAME: &str = "walk";
            type Params = Params;
            fn new(cx: &Context, _: &Params) -> Self { Self(cx.center()) }
            fn update(&mut self, cx: &Context, _: &Params) {
                println!("update");
                self.0 += Point::from_turns(cx.step_random(0).unit()) * 5.0;
            }
            fn draw(&self, _: &Context, p: &DrawParams<Params>, canvas: &mut Canvas) {
                // So slow that the next key finds it busy.
                std::thread::sleep(std::time::Duration::from_millis(500));
                canvas.circle(self.0, p.scale, WHITE);
            }
            fn memory(_: &DrawParams<Params>) -> Memory { Memory::checkpoints::<Self>() }
        }
        fn main() -> ExitCode { App::new().sketch::<Walk>().run() }"#;
    screen.desk.write("walk.rs", walk);
    let expected = screen.desk.still("walk.rs --seed 7 --frame 1000 --set scale=31.25 --size 160");
    screen.open("", "walk.rs --seed 7 --frame 1001");
    let updates = || text(&screen.desk.read("printed")).lines().count();
    screen.desk.run("render walk.rs --seed 7 --frame 1001 -o first.png");
    screen.assert_shows("first.png");
    assert_eq!(updates(), 1002);
    ["Up", "Up", "comma"].into_iter().for_each(|key| screen.key(key));
    assert!(screen.desk.picture(&screen.export(false)) == expected);
    // The step back, the export and its preview each start from the checkpoint of 990 steps, at worst.
    assert!(updates() <= 1002 + 4 * 11, "{}", updates());
}
