//! An ffmpeg that warns, lies, hangs or lacks an encoder.

use crate::support::*;

const RENDER: &str = "PATH=bin:$PATH exec flowfield render --size 32 --force -o a.mp4";

/// A desk with an older `a.mp4`, and an ffmpeg that runs this script. `$REAL` is the true one, and
/// `$last` the last argument.
fn desk_with_ffmpeg(script: &str) -> Desk {
    let desk = Desk::new();
    let real = text(&desk.sh("command -v ffmpeg").stdout);
    desk.write("bin/ffmpeg", format!("#!/bin/bash\nREAL={real}last=${{@: -1}}\n{script}\n"));
    desk.sh("chmod +x bin/ffmpeg");
    desk.write("a.mp4", "older");
    desk
}

fn assert_untouched(desk: &Desk) {
    assert!(desk.read("a.mp4") == b"older" && desk.list("") == ["a.mp4", "bin"]);
}

fn wait_for_its_end(desk: &Desk) {
    let status = format!("/proc/{}/stat", text(&desk.read("bin/pid")).trim());
    let is_gone = || std::fs::read_to_string(&status).map_or(true, |stat| stat.contains(") Z "));
    wait_for("ffmpeg to end", || is_gone().then_some(()));
}

#[test]
fn ffmpeg_gets_names_as_names_and_its_failures_are_shown() {
    let desk = Desk::new();
    for name in ["-y.mp4", "pipe:1.mp4", "%d é;.webm"] {
        desk.run(&format!("render --size 32 --frame 1 -o '{name}'"));
        assert_eq!(desk.piece(&format!("'{name}'"))["sketch"].as_str(), Some("flowfield"));
    }
    desk.write("old.mp4", "older");
    desk.sh_fails(
        &format!("PATH= '{PROGRAM}' render --force -o old.mp4"),
        1,
        &["ffmpeg", "install"],
    );
    desk.write("bin/ffmpeg", "#!/bin/sh\necho Unknown encoder >&2\nexit 1\n");
    desk.sh_fails(
        "chmod +x bin/ffmpeg; PATH=bin:$PATH flowfield render --force -o old.mp4",
        1,
        &["Unknown encoder"],
    );
    assert!(
        desk.read("old.mp4") == b"older" && desk.list("").iter().all(|name| !name.starts_with('.'))
    );
}

#[test]
fn a_warning_is_passed_on_and_fails_nothing() {
    let desk = desk_with_ffmpeg("echo no version information >&2; exec $REAL \"$@\"");
    assert!(text(&desk.sh(RENDER).stderr).contains("no version information"));
    assert_eq!(desk.count_frames("a.mp4"), 600);
}

#[test]
fn success_without_the_whole_video_replaces_nothing() {
    for (script, part) in [
        ("cat > /dev/null", "wrote nothing"),
        (r#"[[ $* == *ffmetadata* ]] || exec $REAL "$@""#, "wrote nothing"),
        (r#"head -c 307200 | $REAL "$@"; cat > /dev/null"#, "100 of the 600 frames"),
        (
            r#"$REAL "$@" || exit; [[ $* != *ffmetadata* ]] || truncate -s -900 ${last#file:}"#,
            "ffmpeg",
        ),
    ] {
        let desk = desk_with_ffmpeg(script);
        desk.sh_fails(RENDER, 1, &[part]);
        assert_untouched(&desk);
    }
}

#[test]
fn one_that_hangs_is_stopped_and_what_it_wrote_is_kept() {
    let hang = "echo $$ > bin/pid; exec sleep 1000";
    for script in [hang.into(), format!("cat > /dev/null; {hang}")] {
        let desk = desk_with_ffmpeg(&script);
        desk.sh_fails(&format!("FLOWFIELD_FFMPEG_SECONDS=3 {RENDER}"), 1, &["did nothing for 3"]);
        assert_untouched(&desk);
        wait_for_its_end(&desk);
    }
    let desk = desk_with_ffmpeg(&format!(
        r#"[[ $* == *pipe:0* ]] || exec $REAL "$@"; head -c 307200 | $REAL "$@"; {hang}"#
    ));
    desk.sh_fails(
        &format!("FLOWFIELD_FFMPEG_SECONDS=5 {RENDER}"),
        1,
        &["first 9", "a-partial.mp4"],
    );
    assert!(desk.count_frames("a-partial.mp4") >= 90 && desk.read("a.mp4") == b"older");
}

#[test]
fn it_never_outlives_the_render() {
    for (name, status) in [("INT", Some(130)), ("KILL", None)] {
        let desk = desk_with_ffmpeg(
            "trap '' INT TERM; echo $$ > bin/new; mv bin/new bin/pid; exec sleep 1000",
        );
        let mut render =
            desk.shell(&format!("FLOWFIELD_FFMPEG_SECONDS=900 {RENDER} -q 2> /dev/null"));
        let mut render = render.spawn().unwrap();
        wait_for("ffmpeg", || desk.path("bin/pid").metadata().ok());
        signal(&render, name);
        assert_eq!(wait_for("the end", || render.try_wait().unwrap()).code(), status);
        wait_for_its_end(&desk);
    }
}

#[test]
fn one_without_the_encoder_gets_a_hint() {
    let desk =
        desk_with_ffmpeg(r#"set -- "${@/libx264/absent}"; exec $REAL "${@/#-crf/-unheard}""#);
    desk.sh_fails(RENDER, 1, &["built without libx264", "frames/"]);
    assert_untouched(&desk);
}

#[test]
fn a_level_that_hardware_refuses_is_named_with_a_size_that_plays() {
    let desk = Desk::new();
    let render = |width: u32| {
        let line = format!("flowfield render --size {width} --frames 0..1 -o a.mp4");
        let said = text(&desk.sh(&line).stderr);
        let level = desk.sh("ffprobe -v error -show_entries stream=level -of csv=p=0 a.mp4").stdout;
        (text(&level).trim().parse::<u32>().unwrap(), said)
    };
    let (level, said) = render(3840);
    assert!(level == 60 && said.contains("level 5.2") && said.contains("--size 3424"), "{said}");
    let (level, said) = render(3424);
    assert!(level == 52 && !said.contains("level"), "{said}");
}

#[test]
fn the_frames_are_kept_when_the_sound_cannot_be_added() {
    let desk = desk_with_ffmpeg("[[ $* == *-c:a* ]] && exit 1; exec $REAL \"$@\"");
    desk.sh("ffmpeg -v error -f lavfi -i sine=d=0.2 bin/song.wav");
    desk.sh_fails(&format!("{RENDER} --sound bin/song.wav"), 1, &["a-silent.mp4"]);
    assert!(desk.count_frames("a-silent.mp4") == 12 && desk.read("a.mp4") == b"older");
}
