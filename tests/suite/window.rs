//! The real window, under Xvfb.

use crate::screen::*;
use crate::support::*;

/// Places in the default window, in points.
const SKETCH_PICKER: &str = "980 45";
const SCALE_HANDLE: &str = "975 166";
const SCALE_BOX: &str = "1075 166";
const EMPTY_PANEL: &str = "1126 66";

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
    screen.x("key --repeat 14 --delay 20 Up");
    assert_eq!(screen.scale(), 0.05);
    screen.x("key --repeat 24 --delay 20 Down");
    assert_eq!(screen.scale(), 0.0005);

    // The key is held for long enough to repeat, which must not end the recording.
    let folder = screen.hear("recording to ", || _ = screen.x("keydown r sleep 1.2 keyup r"));
    screen.record_on(&folder, 6);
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
    screen.key("ctrl+q");
    assert!(screen.ended() == Some(0) && screen.desk.read("out/flowfield-0001.png") == b"older");
}

#[test]
fn an_ffmpeg_without_libx264_is_not_what_records() {
    let mut screen = Screen::new();
    let script = "#!/bin/bash\nPATH=${PATH#bin:} exec ffmpeg \"${@/libx264/absent}\"";
    screen.desk.write("bin/ffmpeg", script);
    screen.open("chmod +x bin/ffmpeg; PATH=bin:$PATH", "terrain");
    assert_eq!(screen.hear("recording to ", || screen.key("r")), "out/terrain-0001/");
}

#[test]
fn the_panel_drags_undoes_types_and_switches_sketch() {
    let mut screen = Screen::new();
    screen.open("", "--seed 7 --frame 200");
    let first = screen.save();
    screen.click(EMPTY_PANEL);
    screen.drag(1, SCALE_HANDLE, || ());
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
        // Two quick clicks in one place would be a double click.
        screen.click(EMPTY_PANEL);
        screen.click(SCALE_BOX);
        screen.x(&format!("type '{text}'"));
        screen.key("Return");
    };
    assert!(screen.hear("error: ", || typing("r s")).contains("not a number"));
    typing("0.01");
    assert!(screen.scale() == 0.01 && !screen.log().contains("recording"));

    screen.click(SKETCH_PICKER);
    screen.click("980 88");
    screen.title(|title| title == "warp, seed 7, paused");
    screen.assert_shows(&screen.save());
    screen.key("ctrl+z Tab");
    screen.title(|title| title == "flowfield, seed 7, paused");
    screen.x(&format!("windowsize --sync {} 1200 1000", screen.window));
    let resized = wait_for("a picture of the new size", || {
        Some(screen.desk.picture(&screen.save())).filter(|picture| picture.size[0] == 1200)
    });
    assert!(resized == screen.desk.still("--seed 7 --frame 200 --set scale=0.01 --size 1200"));
}

#[test]
fn a_take_renders_again_to_the_frames_that_were_recorded() {
    let mut screen = Screen::new();
    // Without ffmpeg, R records frames.
    screen.open("PATH=", "--seed 7");
    // A change before the first step would be no event.
    wait_for("a step", || {
        screen.desk.piece(&screen.catch_up())["step"].as_integer().filter(|&step| step > 0)
    });
    let folder = screen.hear("recording to ", || screen.key("Up r"));
    let record_on = || screen.record_on(&folder, 3);
    record_on();
    screen.click("400 300");
    record_on();
    screen.key("Down");
    // Each move gets a step of its own, and so an event.
    let next_step = || {
        screen.catch_up();
        screen.record_on(&folder, 1);
    };
    screen.drag(1, SCALE_HANDLE, next_step);
    screen.drag(3, "300 300", next_step);
    next_step();
    screen.hear("recorded ", || screen.key("r"));
    screen.key("ctrl+q");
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
    screen.desk.write("piece.toml", "sketch = 'flowfield'\nseed = 2\n[params]\nscale = 0.02");
    screen.title(|title| title == "piece.toml, seed 2, recording");
    screen.hear("recorded ", || screen.key("r"));
    let error = screen.hear("error: ", || {
        screen.desk.write("piece.toml", "sketch = 'flowfield'\nseed = 3\n[params]\nscael = 0.01")
    });
    assert!(error.starts_with("piece.toml:4:") && screen.scale() == 0.02);
    screen.title(|title| title == "piece.toml, seed 2");
    screen.desk.write("piece.new", "sketch = 'terrain'\nseed = 4");
    screen.desk.sh("mv piece.new piece.toml");
    screen.title(|title| title == "piece.toml, seed 4");
}

#[test]
fn leaving_while_recording_keeps_the_video_and_last_brings_the_piece_back() {
    let mut screen = Screen::new();
    screen.desk.sh_fails(&screen.line("flowfield --last"), 1, &["no earlier piece"]);
    for interrupt in [false, true] {
        screen.open("", "--seed 31");
        let video = screen.hear("recording to ", || screen.key("r Up"));
        screen.catch_up();
        if interrupt {
            signal(&screen.program.as_ref().unwrap().0, "INT")
        } else {
            screen.key("ctrl+q")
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
        let kept = screen.desk.sh("cat state/flowfield/flowfield.*.toml || true").stdout;
        text(&kept).contains("0.00625").then_some(())
    });
}

#[test]
fn an_export_reopens_sharp_on_a_hidpi_screen() {
    let mut screen = Screen::of_size("2400x1400");
    screen.desk.run("render --seed 5 --frame 900 --size 1600 -o a.png");
    screen.open("WINIT_X11_SCALE_FACTOR=2", "a.png");
    screen.assert_shows("a.png");
    assert!(screen.desk.read(&screen.save()) == screen.desk.read("a.png"));
}

#[test]
fn no_display_or_driver_points_to_render() {
    let screen = Screen::new();
    screen.desk.fails("", 1, &["no display", "render"]);
    // Mesa reports an error of its own.
    let without_driver = screen.line(
        "VK_ICD_FILENAMES=none VK_DRIVER_FILES=none WGPU_BACKEND=vulkan \
         LIBGL_DRIVERS_PATH=none GALLIUM_DRIVER=none __EGL_VENDOR_LIBRARY_FILENAMES=none \
         flowfield 2>&1 | grep -v ^libGL >&2",
    );
    screen.desk.sh_fails(&without_driver, 1, &["no graphics driver", "render"]);
    assert!(screen.desk.list("state").is_empty());
}

/// `scripts/test` runs these tests once for each host, which shows nothing unless the hosts differ.
#[test]
fn the_host_is_the_one_that_is_asked_for() {
    let mut screen = Screen::new();
    let hosts = [("nannou", cfg!(feature = "window")), ("light", cfg!(feature = "light"))];
    for (host, is_built) in hosts {
        let choice = format!("FLOWFIELD_WINDOW={host}");
        if is_built {
            screen.open(&choice, "--frame 0");
            let id = screen.program.as_ref().unwrap().0.id();
            let libraries = std::fs::read_to_string(format!("/proc/{id}/maps")).unwrap();
            assert_eq!(libraries.contains("libvulkan.so"), host == "nannou");
            screen.key("ctrl+q");
            assert_eq!(screen.ended(), Some(0));
        } else {
            screen.desk.sh_fails(&screen.line(&format!("{choice} flowfield")), 2, &[host]);
        }
    }
}

#[test]
fn under_a_window_manager_it_fills_the_screen_and_closing_keeps_the_video() {
    let mut screen = Screen::new();
    let _manager = screen.manage();
    screen.open("", "terrain");
    // F11 is the window manager's own key.
    for keys in [["f", "f"], ["f", "Escape"], ["F11", "Escape"], ["f", "F11"], ["f", "Escape"]] {
        for (key, size) in keys.into_iter().zip([[2300, 1400], [930, 600]]) {
            screen.key(key);
            wait_for(key, || (screen.size() == size).then_some(()));
            screen.catch_up();
        }
    }
    let video = screen.hear("recording to ", || screen.key("r"));
    screen.key("alt+F4");
    assert_eq!(screen.ended(), Some(0));
    let video = video.split(' ').next().unwrap();
    assert!(screen.log().contains(&format!("recorded {} frames", screen.desk.count_frames(video))));
}

#[test]
fn input_counts_in_order_however_much_of_it_one_frame_gets() {
    let mut screen = Screen::new();
    screen.open("", "--seed 7 --frame 10");
    screen.click("1010 166");
    let clicked = screen.scale();
    screen.key("ctrl+z");
    assert_eq!(screen.scale(), 0.004);
    let at_once = |input: &str| {
        let program = &screen.program.as_ref().unwrap().0;
        signal(program, "STOP");
        screen.x(input);
        signal(program, "CONT");
    };
    at_once("mousemove 1010 166 click 1 mousemove 400 300");
    assert!(clicked != 0.004 && screen.scale() == clicked);
    screen.x(&format!("mousemove {SCALE_HANDLE} mousedown 1"));
    screen.catch_up();
    at_once("mousemove 1010 166 mouseup 1 mousemove 400 300");
    assert_eq!(screen.scale(), clicked);
    let saved = screen.hear("saved ", || {
        at_once(&format!("mousemove {SCALE_BOX} click 1 key 0 period 0 2 Return ctrl+alt+s"))
    });
    assert_eq!(screen.desk.piece(&saved)["params"]["scale"].as_float(), Some(0.02));
}

#[test]
fn it_opens_no_larger_than_the_screen() {
    let mut screen = Screen::of_size("1280x720");
    for (environment, canvas) in [("", "1200x720"), ("WINIT_X11_SCALE_FACTOR=1.5", "800x600")] {
        screen.open(environment, &format!("--frame 10 --canvas {canvas}"));
        screen.save();
        wait_for("a window that fits", || {
            let [width, height] = screen.size();
            ((1000..1280).contains(&width) && (500..660).contains(&height)).then_some(())
        });
        screen.key("ctrl+q");
        assert_eq!(screen.ended(), Some(0));
    }
}

#[test]
fn writing_can_be_read_on_a_white_picture() {
    let mut screen = Screen::new();
    screen.open("", "--frame 1 --set background=white --set opacity=0");
    screen.assert_shows(&screen.save());
    screen.click(SCALE_BOX);
    screen.hear("error: ", || screen.key("x Return"));
    // Luminance and contrast are as WCAG 2 defines them, and 7 is its stricter bar.
    let linear = |value: u8| ((f64::from(value) / 255.0 + 0.055) / 1.055).powf(2.4);
    let luminance = |&[red, green, blue, _]: &[u8; 4]| {
        0.2126 * linear(red) + 0.7152 * linear(green) + 0.0722 * linear(blue)
    };
    wait_for("the error on screen", || screen.shows_trouble().then_some(()));
    let pixels = screen.grab([100, 600]);
    for (what, rows) in [("error", 11..25), ("label", 575..589)] {
        let inside = rows.flat_map(|row| &pixels.as_chunks().0[100 * row + 12..100 * (row + 1)]);
        let (dark, light) = (inside.map(luminance))
            .fold((1.0, 0.0), |(dark, light), next| (next.min(dark), next.max(light)));
        let contrast = (light + 0.05) / (dark + 0.05);
        assert!(contrast > 7.0, "the {what} has a contrast of {contrast:.1}");
    }
}

/// Breaks a window that is recording, checks how the program ends, and returns its error.
fn fail_while_recording(command: &str, arguments: &str) -> String {
    let mut screen = Screen::new();
    screen.open("", "");
    let video = screen.hear("recording to ", || screen.key("r"));
    screen.x(&format!("{command} {} {arguments}", screen.window));
    assert_eq!(screen.ended(), Some(1));
    let log = screen.log();
    assert!(log.contains(&format!("recorded {} frames", screen.desk.count_frames(&video))));
    assert_eq!(screen.desk.piece(&video), screen.desk.piece(&video.replace("mp4", "toml")));
    log.lines().last().unwrap().into()
}

/// OpenGL draws what it can of such a window, and carries on.
#[cfg(feature = "window")]
#[test]
fn in_nannou_a_gpu_error_is_named_and_leaves_the_files_whole() {
    let error = fail_while_recording("windowsize", "17000 320");
    assert!(error.contains("the GPU reported") && error.contains("texture size"), "{error}");
}

#[test]
fn losing_the_window_is_an_error_and_leaves_the_files_whole() {
    let error = fail_while_recording("windowclose", "");
    assert!(error.starts_with("error: the window failed: "), "{error}");
}

#[test]
fn paused_or_minimised_it_still_follows_files_ends_notes_and_hears_ctrl_c() {
    let mut screen = Screen::new();
    let piece = |seed| format!("sketch = 'flowfield'\nseed = {seed}\nstep = 30");
    screen.desk.write("piece.toml", piece(1));
    screen.open("", "piece.toml");
    screen.hear("reloaded ", || screen.desk.write("piece.toml", piece(2)));
    screen.title(|title| title == "piece.toml, seed 2, paused");
    let top = screen.desk.still("piece.toml").bytes[..4 * 800 * 40].to_vec();
    wait_for("the note to go", || (screen.grab([800, 40]) == top).then_some(()));

    let _manager = screen.manage();
    screen.x(&format!("windowactivate --sync {}", screen.window));
    let video = screen.hear("recording to ", || screen.key("r"));
    screen.step(1);
    screen.x(&format!("windowminimize --sync {} sleep 1", screen.window));
    // Another moment makes another piece, which ends the take.
    screen.hear("recorded 2 frames", || screen.desk.write("piece.toml", piece(3) + "0"));
    assert_eq!(screen.desk.count_frames(&video), 2);
    screen.x(&format!("windowactivate --sync {}", screen.window));
    screen.title(|title| title == "piece.toml, seed 3, paused");
    screen.x(&format!("windowminimize --sync {} sleep 1", screen.window));
    signal(&screen.program.as_ref().unwrap().0, "INT");
    assert_eq!(screen.ended(), Some(130));
}

#[cfg(feature = "window")]
#[test]
fn in_nannou_the_plain_example_draws_particles_that_move() {
    let example = std::path::Path::new(PROGRAM).with_file_name("examples/plain_nannou");
    assert!(example.exists(), "`cargo test` builds it, unless it is given one target");
    let mut screen = Screen::new();
    screen.start(&format!("exec '{}'", example.display()), "in nannou");
    let streaks = || {
        let pixels = screen.grab([800, 600]);
        let lit = pixels.as_chunks::<4>().0.iter().filter(|pixel| pixel[1] > 80).count();
        (5_000..200_000).contains(&lit).then_some(pixels)
    };
    let first = wait_for("streaks", streaks);
    wait_for("them to move", || streaks().filter(|later| *later != first));
}

#[test]
fn a_preset_and_then_one_of_its_seeds_are_chosen_from_thumbnails() {
    let mut screen = Screen::new();
    screen.open("", "terrain --aspect 4:3 --seed 7");
    screen.desk.run("sheet loom --seeds 5..6 --size 16 -o loom.png");
    let paper = screen.desk.picture("loom.png").at(12, 12);
    screen.key("p");
    wait_for("the first thumbnail", || {
        let pixels = screen.grab([150, 200]);
        let papers = pixels.chunks(4).filter(|pixel| largest_change(&pixel[..3], &paper[..3]) < 6);
        (papers.count() > 1000).then_some(())
    });
    screen.click("75 120");
    screen.title(|title| title.starts_with("ribbons, seed 5"));
    screen.key("g");
    screen.title(|title| title.ends_with("paused"));
    screen.click("170 130");
    screen.title(|title| title == "ribbons, seed 6");
    screen.key("space");
    let saved = screen.save();
    // The grain moves with the step.
    let (picture, step) = (screen.desk.picture(&saved), &screen.desk.piece(&saved)["step"]);
    let again = format!("loom --aspect 4:3 --seed 6 --size {} --frame {step}", picture.size[0]);
    assert!(screen.desk.still(&again) == picture);
}
