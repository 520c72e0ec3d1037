//! Commands that are given a sketch's file or crate.

use crate::support::*;

const SMALL: &str = "--seed 3 --frame 40 --size 200";

fn with_wind() -> Desk {
    let desk = Desk::new();
    desk.run("new wind.rs");
    desk
}

#[test]
fn one_file_takes_every_command_and_its_pictures_need_it_by_name() {
    let desk = with_wind();
    assert_eq!(text(&desk.run("list wind.rs")), "wind\n");
    assert!(text(&desk.run("params wind.rs --json")).contains("wider swirls"));
    assert_eq!(desk.run("params wind --code=wind.rs"), desk.run("params wind.rs"));
    desk.run("sheet wind.rs --seeds 0..2 --size 60 -o sheet.png");
    desk.run(&format!("render {SMALL} wind.rs --set fade=0.1 -o a.png"));
    let copy = format!("wind-{:08x}.rs", crc32fast::hash(&desk.read("wind.rs")));
    assert_eq!(desk.list(""), ["a.png", "sheet.png", &copy, "wind.rs"]);
    let piece = desk.piece("a.png --code wind.rs");
    assert_eq!(piece["format"].as_integer(), Some(3));
    assert_eq!(piece["code"]["path"].as_str(), Some(&*copy));
    let again = desk.sh("flowfield render a.png --code wind.rs -o b.png");
    assert_eq!(without_waiting(&again.stderr), "wrote b.png\n");
    assert!(!text(&again.stderr).contains("crates"), "the library was built again");
    assert!(desk.read("a.png") == desk.read("b.png"));

    desk.edit(
        "wind.rs",
        "    App::new()",
        "    std::fs::write(\"ran\", \"\").unwrap();\n    App::new()",
    );
    for line in ["render a.png -o c.png", "info a.png", "sheet a.png"] {
        desk.fails(line, 1, &["a.png needs the code in wind-", &format!("--code {copy}")]);
    }
    desk.write("typed.toml", "sketch = 'flowfield'\ncode = 'wind.rs'");
    desk.fails("render typed.toml -o c.png", 1, &["--code wind.rs"]);
    desk.fails("info wind.rs", 2, &["not a piece"]);
    assert!(!desk.path("ran").exists());
    let edited = desk.sh("flowfield render a.png --code wind.rs -o c.png");
    assert!(text(&edited.stderr).contains("the picture may differ") && desk.path("ran").exists());
    desk.edit("wind.rs", "fade: f32", "wipe: f32");
    desk.edit("wind.rs", "p.fade", "p.wipe");
    desk.fails("render a.png --code wind.rs -o c.png", 2, &["\"fade\"", &copy]);
}

#[test]
fn a_picture_gets_the_copy_of_its_code_though_another_sketch_is_built_meanwhile() {
    let desk = with_wind();
    desk.run("new other.rs");
    let build = r#"assert!(std::process::Command::new("flowfield").args(["list", "other.rs"]).status().unwrap().success());"#;
    desk.edit("wind.rs", "    App::new()", &format!("    {build}\n    App::new()"));
    desk.sh(&format!("flowfield render {SMALL} wind.rs -o a.png"));
    let copy = format!("wind-{:08x}.rs", crc32fast::hash(&desk.read("wind.rs")));
    assert_eq!(desk.list(""), ["a.png", "other.rs", &copy, "wind.rs"]);
}

#[test]
fn a_piece_of_a_bundled_sketch_names_no_code() {
    let desk = Desk::new();
    desk.run("render --seed 1 -o a.toml");
    assert!(text(&desk.read("a.toml")).starts_with("format = 3\nsketch = \"flowfield\"\nseed"));
}

#[test]
fn the_picture_is_of_the_file_as_it_is_however_it_was_saved() {
    let desk = with_wind();
    let (clean, first) = (text(&desk.read("wind.rs")), desk.still(&format!("wind.rs {SMALL}")));
    desk.sh("cp wind.rs old.rs; touch -d 2001-01-01 old.rs");
    desk.edit("wind.rs", "1200", "300");
    assert!(desk.still(&format!("wind.rs {SMALL}")) != first);
    desk.sh("mv old.rs wind.rs");
    assert!(desk.still(&format!("wind.rs {SMALL}")) == first);
    desk.write("my \"é\" #1/2 Wind.RS", format!("\u{feff}{}", clean.replace('\n', "\r\n")));
    assert!(desk.still(&format!("'my \"é\" #1/2 Wind.RS' {SMALL}")) == first);
    desk.edit("my \"é\" #1/2 Wind.RS", "1200", "300");
    assert!(desk.still(&format!("'my \"é\" #1/2 Wind.RS' {SMALL}")) != first);
}

#[test]
fn what_a_sketch_prints_stays_out_of_raw_frames() {
    let desk = with_wind();
    let line = "flowfield render wind.rs --seed 1 --frames 0..3 --size 40 -o -";
    let silent = desk.sh(line).stdout;
    desk.edit("wind.rs", "canvas.fade(", "println!(\"hello\");\ncanvas.fade(");
    let output = desk.sh(line);
    assert!(output.stdout == silent && silent.len() == 3 * 40 * 30 * 4);
    assert_eq!(text(&output.stderr).matches("hello\n").count(), 3);
}

#[test]
fn mistakes_name_their_cause() {
    let desk = with_wind();
    let clean = text(&desk.read("wind.rs"));
    let said = |old: &str, new: &str| {
        desk.write("wind.rs", clean.replace(old, new));
        let output = desk.shell("flowfield render wind.rs -o a.png").output().unwrap();
        assert!(output.status.code() == Some(1) && !desk.path("a.png").exists());
        text(&output.stderr)
    };
    for (old, new, parts) in [
        (
            "fade(p.fade)",
            "fade(p.fdae)",
            &["--> wind.rs:28:", "error: wind.rs:28: no field `fdae`"][..],
        ),
        ("scale: f32", "scale: f64", &["error: wind.rs:6: "]),
        ("use flowfield", "use glam::Vec2;\nuse flowfield", &["`flowfield new FOLDER`"]),
        ("canvas.fade(p.fade)", "panic!(\"no\")", &["failed: no (at ", "wind.rs:28:"]),
    ] {
        let said = said(old, new);
        assert!(parts.iter().all(|part| said.contains(part)), "{said}");
    }
    desk.sh_fails(
        &format!("PATH= '{PROGRAM}' list wind.rs"),
        1,
        &["needs Rust", "not on the PATH", "sh.rustup.rs"],
    );
    desk.fails("render gone.rs -o a.png", 1, &["gone.rs", "flowfield new gone.rs"]);
    desk.fails("render wind.rs --code wind.rs -o a.png", 2, &["both code"]);
    desk.fails("list .", 2, &["not code"]);
}

#[test]
fn a_crate_stands_alone_and_is_never_mixed_up_with_another_of_its_name() {
    let desk = Desk::new();
    for (folder, count) in [("a", 1200), ("b", 300)] {
        desk.run(&format!("new {folder}/wind"));
        let file = |name: &str| format!("{folder}/wind/{name}");
        desk.write(&file("crowd/Cargo.toml"), "[package]\nname = 'crowd'\nedition = '2024'");
        desk.write(&file("crowd/src/lib.rs"), format!("pub const COUNT: u32 = {count};"));
        desk.edit(&file("Cargo.toml"), "[dependencies]", "[dependencies]\ncrowd.path = 'crowd'");
        desk.edit(&file("src/main.rs"), "1200", "crowd::COUNT");
    }
    assert!(!text(&desk.read("a/wind/Cargo.toml")).contains(env!("CARGO_MANIFEST_DIR")));
    let [a, b] = ["a/wind", "b/wind/Cargo.toml"].map(|code| desk.still(&format!("{code} {SMALL}")));
    desk.run("new wind.rs");
    assert!(a != b && a == desk.still(&format!("wind.rs {SMALL}")));
    assert!(a == desk.still(&format!("a/wind {SMALL}")));
    desk.fails("info still.png", 1, &["--code wind-", ".code"]);
}

#[test]
fn builds_at_the_same_time_share_the_cache() {
    let desk = with_wind();
    desk.sh("flowfield new other.rs; flowfield new first.rs; flowfield list first.rs");
    let both =
        desk.sh("flowfield list wind.rs > 1 & flowfield list other.rs > 2; wait $!; cat 1 2");
    assert_eq!(text(&both.stdout), "wind\nother\n");
    assert!(!text(&both.stderr).contains("crates"), "the library was built again");
}

#[test]
fn a_cache_past_its_limit_is_emptied() {
    let desk = with_wind();
    desk.write("cache/live/target/old", vec![0; 3 << 20]);
    desk.write("cache/mine", "not ours");
    for (limit, kept) in [(8, true), (2, false)] {
        desk.write("cache/live/trash/left-by-an-interruption", "");
        // Without cargo it stops before the long build.
        let line = format!(
            "FLOWFIELD_CACHE=cache FLOWFIELD_CACHE_MB={limit} PATH= '{PROGRAM}' list wind.rs"
        );
        desk.sh_fails(&line, 1, if kept { &[] } else { &["past its limit of 2 MB"] });
        assert!(
            desk.path("cache/live/target/old").exists() == kept && desk.path("cache/mine").exists()
        );
        assert!(!desk.path("cache/live/trash").exists());
    }
}

#[test]
fn a_new_cache_starts_with_crates_from_the_programs_own_build() {
    let desk = with_wind();
    // Without cargo it stops before the long build.
    desk.sh_fails(&format!("FLOWFIELD_CACHE=cache PATH= '{PROGRAM}' list wind.rs"), 1, &["cargo"]);
    // The second has a build script. The last two fit only while `Cargo.toml` evens out the features beneath them.
    let said = desk.sh(
        "cd cache/live/sketches/*; cargo build -p clap_builder -p libm -p heic-decoder -p toml \
         --config config.toml --target-dir ../../target --message-format json \
         | jq -sc 'map(.fresh | booleans) | unique'",
    );
    assert_eq!(text(&said.stdout), "[true]\n", "this needs the tests to be in the dev profile");
}

#[test]
fn the_editors_setting_names_a_crate_whose_program_is_the_file() {
    let desk = with_wind();
    let manifest = "$(flowfield wind.rs --editor | jq -r '.\"rust-analyzer.linkedProjects\"[0]')";
    let file = desk.sh(&format!(
        "cargo metadata --no-deps --format-version 1 --manifest-path \"{manifest}\" | jq -r '.packages[0].targets[0].src_path'"
    ));
    assert_eq!(
        text(&file.stdout).trim(),
        desk.path("wind.rs").canonicalize().unwrap().to_str().unwrap()
    );
}

#[test]
fn an_export_can_be_made_again_after_its_code_is_edited() {
    let desk = with_wind();
    desk.run(&format!("render wind.rs {SMALL} -o a.png"));
    desk.run("render wind.rs --size 20 --seeds 0..2 -o 'set/{seed}.png'");
    desk.edit("wind.rs", "1200", "300");
    let copy = desk.list("").into_iter().find(|name| name.starts_with("wind-")).unwrap();
    assert_eq!(desk.list("set"), ["0.png", "1.png", &copy]);
    desk.fails("render a.png -o b.png", 1, &[&format!("--code {copy}")]);
    desk.run(&format!("render a.png --code {copy} -o b.png"));
    assert!(desk.read("a.png") == desk.read("b.png"));
}

#[test]
fn cargos_own_build_folder_is_not_used() {
    let desk = with_wind();
    desk.sh(&format!(
        "CARGO_BUILD_BUILD_DIR=\"$PWD/elsewhere\" flowfield render wind.rs {SMALL} -o a.png"
    ));
    assert!(!desk.path("elsewhere").exists());
}
