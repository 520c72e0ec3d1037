//! Ctrl-C and other signals.

use crate::support::*;

#[test]
fn ctrl_c_keeps_a_playable_clip_and_the_older_file() {
    for (file, partial) in [("a.mp4", "a-partial.mp4"), ("a.gif", "a-partial.gif")] {
        let desk = Desk::new();
        desk.write(file, "older");
        let render = desk.spawn(&format!("render --size 200 --frames 0..1000000 -o {file}"));
        wait_for("some frames", || {
            desk.list("")
                .into_iter()
                .find(|name| name.starts_with('.') && desk.read(name).len() > 30_000)
        });
        signal(&render, "INT");
        let output = render.wait_with_output().unwrap();
        assert!(
            output.status.code() == Some(130) && text(&output.stderr).contains(partial),
            "{}",
            text(&output.stderr)
        );
        assert!(desk.read(file) == b"older" && desk.list("") == [partial, file]);

        assert!(
            text(&output.stderr)
                .contains(&format!("the first {} frames", desk.count_frames(partial)))
        );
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
