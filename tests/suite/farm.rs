use crate::support::*;

fn assert_same_files(desk: &Desk, a: &str, b: &str) {
    assert_eq!(desk.list(a), desk.list(b));
    assert!(
        desk.list(a)
            .iter()
            .all(|name| desk.read(&format!("{a}/{name}")) == desk.read(&format!("{b}/{name}")))
    );
}

fn desk_with_a_take() -> Desk {
    let desk = Desk::new();
    desk.write(
        "piece.toml",
        "sketch = 'flowfield'\ncanvas = [160, 120]\n[[events]]\nstep = 200\nseed = 9",
    );
    desk.run("render piece.toml -o whole/");
    assert_eq!(desk.list("whole").len(), 601);
    desk
}

#[test]
fn the_manuals_recipes_give_the_files_of_one_run_and_join_them() {
    let desk = desk_with_a_take();
    let recipes = code_blocks("docs/farms.md", "sh");
    desk.sh(&recipes[0]);
    assert_same_files(&desk, "whole", "frames");
    desk.sh(&recipes[1]);

    assert_eq!(desk.count_frames("joined.mp4"), 600);
}

#[test]
fn a_killed_render_resumes_to_the_same_files() {
    let desk = desk_with_a_take();
    desk.write("frames/.00599.png.part", "half a frame");
    let mut render = desk.spawn("render piece.toml -o frames/");
    wait_for("a frame", || desk.path("frames/00003.png").metadata().ok());
    render.kill().unwrap();
    render.wait().unwrap();
    let written = || desk.path("frames/00003.png").metadata().unwrap().modified().unwrap();
    let before = written();
    desk.run("render piece.toml --resume -o frames/");
    assert_eq!(written(), before);
    assert_same_files(&desk, "whole", "frames");
}

#[test]
fn a_folder_of_other_frames_is_refused_without_force() {
    let desk = desk_with_a_take();
    desk.write("other.toml", text(&desk.read("piece.toml")).replace("seed = 9", "seed = 8"));
    desk.run("render clouds --seed 1 --size 40 --frames 0..3 -o plain/");
    for other in [
        "other.toml -o whole",
        "piece.toml --size 80 -o whole",
        "piece.toml --fps 30 --resume -o whole",
        "clouds --seed 2 --size 40 -o plain",
    ] {
        desk.fails(&format!("render {other} --frames 700..701"), 1, &["another piece", "--force"]);
    }
    desk.run("render other.toml --frames 0..1 --force -o whole/");
    desk.fails("render other.toml --resume -o whole/", 1, &["00001.png", "another piece"]);
    desk.run("render clouds --seed 2 --size 40 --frames 0..3 --force -o plain/");
    assert_eq!(desk.piece("plain/00002.png")["seed"].as_integer(), Some(2));
}
