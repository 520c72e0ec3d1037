//! Ctrl-C and other signals.

use crate::support::*;

#[test]
fn ctrl_c_keeps_a_playable_clip_and_the_older_file() {
    for (file, partial) in
        [("a.mp4", "a-partial.mp4"), ("a.webm", "a-partial.webm"), ("a.gif", "a-partial.gif")]
    {
        let desk = Desk::new();
        desk.write(file, "older");
        let render =
            desk.spawn(&format!("render --size 200 --frames 0..1000000 --force -o {file}"));
        wait_for("some frames", || {
            desk.list("")
                .into_iter()
                .find(|name| name.starts_with('.') && desk.read(name).len() > 60_000)
        });
        signal(&render, "INT");
        let output = render.wait_with_output().unwrap();
        assert!(
            output.status.code() == Some(130) && text(&output.stderr).contains(partial),
            "{}",
            text(&output.stderr)
        );
        assert!(desk.read(file) == b"older" && desk.list("") == [partial, file]);
        let frames = desk.count_frames(partial);
        assert!(text(&output.stderr).contains(&format!("the first {frames} frames")));
        let again = desk.run(&format!("render {partial} -o -"));
        let decode = format!("ffmpeg -v error -i {partial} -f rawvideo -pix_fmt rgba -");
        assert!(mean_change(&again, &desk.sh(&decode).stdout) < 3.0, "{file}");
    }
}

#[test]
fn a_signal_that_was_ignored_at_the_start_stays_ignored() {
    for (ignored, heeded) in [("HUP", "TERM"), ("INT", "HUP"), ("TERM", "INT")] {
        let desk = Desk::new();
        let line = format!(
            "trap '' {ignored}; exec flowfield render --size 8 --frames 0..5000000 -o frames/"
        );
        let mut render = desk.shell(&line).stderr(std::process::Stdio::null()).spawn().unwrap();
        wait_for("a frame", || desk.path("frames/00000.png").metadata().ok());
        signal(&render, ignored);
        let later = format!("frames/{:05}.png", desk.list("frames").len() + 500);
        wait_for("many more", || {
            assert!(render.try_wait().unwrap().is_none(), "{ignored} ended it");
            desk.path(&later).metadata().ok()
        });
        signal(&render, heeded);
        assert_eq!(render.wait().unwrap().code(), Some(130));
        assert!(desk.list("frames").iter().all(|name| !name.starts_with('.')));
    }
}

const ENDLESS: &str = r#"use flowfield::prelude::*;
struct Endless;
impl Sketch for Endless {
    const NAME: &str = "endless";
    type Params = ();
    fn new(_: &Context, _: &()) -> Self { Self }
    fn draw(&self, _: &Context, _: &(), _: &mut Canvas) {
        std::fs::write("drawing", "").unwrap();
        loop { std::thread::park() }
    }

    fn memory(_: &()) -> Memory {
        Memory::UNKNOWN
    }
}
fn main() -> ExitCode { App::new().sketch::<Endless>().run() }
"#;

#[test]
fn ctrl_c_ends_a_step_that_never_would_and_leaves_no_draft() {
    let desk = Desk::new();
    desk.write("endless.rs", ENDLESS);
    desk.run("list endless.rs");
    for (command, file) in [
        ("render", "a.png"),
        ("render", "a.svg"),
        ("render", "a.gif"),
        ("render", "a.mp4"),
        ("sheet", "a.png"),
        ("render --size 8000", ""),
    ] {
        desk.sh("rm -rf out drawing; mkdir out");
        let older = if file.is_empty() { "notes" } else { file };
        desk.write(&format!("out/{older}"), "older");
        let mut render = desk.spawn(&format!("{command} endless.rs --force -o out/{file}"));
        wait_for("the step", || desk.path("drawing").metadata().ok());
        signal(&render, "INT");
        assert_eq!(wait_for("the end", || render.try_wait().unwrap()).code(), Some(130));
        let left: Vec<_> =
            desk.list("out").into_iter().filter(|name| !name.ends_with(".rs")).collect();
        assert!(left == [older] && desk.read(&format!("out/{older}")) == b"older");
    }
}
