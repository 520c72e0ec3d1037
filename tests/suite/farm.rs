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
    let tags = "stream=color_range,color_space,color_transfer,color_primaries";
    let tags = desk.sh(&format!("ffprobe -v error -show_entries {tags} -of csv=p=0 joined.mp4"));
    assert_eq!(text(&tags.stdout).trim(), "tv,bt709,iec61966-2-1,bt709");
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

/// Starts these renders into `frames/` at once, and says which of them succeed.
fn race(desk: &Desk, sources: &[String]) -> Vec<bool> {
    desk.sh("rm -rf frames");
    let start = |source| desk.spawn(&format!("render {source} --resume -o frames/"));
    let succeeds = |render: std::process::Child| {
        let output = render.wait_with_output().unwrap();
        let said = text(&output.stderr);
        assert!(output.status.success() || said.contains("another piece"), "{said}");
        output.status.success()
    };
    sources.iter().map(start).collect::<Vec<_>>().into_iter().map(succeeds).collect()
}

#[test]
fn overlapping_jobs_of_one_piece_all_succeed_and_of_several_just_one() {
    let desk = Desk::new();
    let plain = [1, 2, 3].map(|seed| format!("ridged --seed {seed} --size 300 --frames 0..8"));
    let takes = [1, 2, 3].map(|seed| {
        let event = format!("[[events]]\nstep = 2\nseed = {seed}");
        desk.write(&format!("{seed}.toml"), format!("sketch = 'ridged'\n{event}"));
        format!("{seed}.toml --size 300 --frames 0..8")
    });
    for (kind, sources) in [plain, takes].iter().enumerate() {
        for (index, source) in sources.iter().enumerate() {
            desk.run(&format!("render {source} -o alone{kind}{index}/"));
        }
        for _ in 0..4 {
            assert_eq!(race(&desk, &vec![sources[0].clone(); 3]), [true; 3]);
            assert_same_files(&desk, &format!("alone{kind}0"), "frames");
            let ended = race(&desk, sources);
            assert_eq!(ended.iter().filter(|&&well| well).count(), 1);
            let winner = ended.iter().position(|&well| well).unwrap();
            assert_same_files(&desk, &format!("alone{kind}{winner}"), "frames");
        }
    }
}

#[test]
fn a_frame_that_is_cut_short_is_rendered_again() {
    let desk = Desk::new();
    let render = "render clouds --seed 1 --size 99 --frames 0..4 --resume -o";
    desk.sh(&format!("flowfield {render} whole/; cp -r whole frames"));
    desk.sh("cd frames; truncate -s -900 00001.png; truncate -s 70 00002.png; : > 00003.png");
    desk.run(&format!("{render} frames/"));
    assert_same_files(&desk, "whole", "frames");
}

/// Rewrites the piece inside a frame.
fn reword(desk: &Desk, file: &str, change: impl Fn(String) -> String) {
    let reader = png::Decoder::new(std::io::Cursor::new(desk.read(file))).read_info().unwrap();
    let (piece, mut bytes) = (reader.info().utf8_text[0].get_text().unwrap(), Vec::new());
    let mut encoder = png::Encoder::new(&mut bytes, 1, 1);
    encoder.add_itxt_chunk("flowfield".into(), change(piece)).unwrap();
    encoder.write_header().unwrap().write_image_data(&[0]).unwrap();
    desk.write(file, bytes);
}

#[test]
fn resuming_goes_by_what_a_piece_means_and_not_by_its_words() {
    let desk = Desk::new();
    // As if the sketch had had a parameter less.
    let older = |piece: String| piece.replace("inertia = 0.0\n", "");
    let missing = |source: &str, folder: &str| {
        let line =
            format!("flowfield render {source} --size 8 --frames 0..3 --resume -o {folder}/");
        text(&desk.sh(&line).stderr)[..6].to_owned()
    };
    desk.write("m.png", std::fs::read(project("tests/masks/gray.png")).unwrap());
    missing("--seed 1 --set mask=m.png", "plain");
    reword(&desk, "plain/00001.png", older);
    desk.sh("mv m.png moved.png");
    assert_eq!(missing("--seed 1 --set mask=moved.png", "plain"), "0 of 3");

    desk.write("a.toml", "sketch = 'flowfield'\n[[events]]\nstep = 1\nseed = 9");
    missing("a.toml", "take");
    let take = text(&desk.read("take/take.toml"));
    desk.write("take/take.toml", older(take.clone()));
    let [new, old] = [take.clone(), older(take)].map(|text| crc32fast::hash(text.as_bytes()));
    reword(&desk, "take/00001.png", |piece| {
        piece.replace(&format!("{new:08x}"), &format!("{old:08x}"))
    });
    assert_eq!((missing("a.toml", "take").as_str(), new == old), ("0 of 3", false));
}
