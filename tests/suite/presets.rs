use std::collections::HashSet;

use crate::support::*;

#[test]
fn the_presets_cover_every_sketch_vary_and_draw_something() {
    let desk = Desk::new();
    let list = text(&desk.run("list --presets"));
    let rows: Vec<Vec<&str>> = list.lines().map(|line| line.split_whitespace().collect()).collect();
    assert!(rows.len() >= 16 && rows.iter().all(|row| row.len() > 4));
    assert!(
        SKETCHES.iter().chain(&SIMULATIONS).all(|sketch| rows.iter().any(|row| row[1] == *sketch))
    );
    let page = std::fs::read_to_string(project("docs/presets.md")).unwrap();
    for row in &rows {
        assert!(
            desk.piece(row[0]).contains_key("vary") && page.contains(&format!("`{}`", row[0])),
            "{}",
            row[0]
        );
    }
    for file in project("sketches/presets").read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        let name = file.file_stem().unwrap().to_str().unwrap();
        let source = match rows.iter().any(|row| row[0] == name) {
            true => name.into(),
            false if file.is_file() => format!("'{}'", file.display()),
            false => continue,
        };
        let said =
            desk.sh(&format!("flowfield render {source} --frame 40 --size 160 -o a.png")).stderr;
        assert!(!text(&said).contains("not used"), "{}", text(&said));
        let picture = desk.picture("a.png");
        assert!(picture.pixels().iter().collect::<HashSet<_>>().len() > 50, "{name}");
    }
}

#[test]
fn a_preset_opens_by_name_beside_a_folder_of_that_name_but_not_a_file() {
    let desk = Desk::new();
    desk.run("render tondo --seeds 0..1 --size 60 -o 'tondo/{seed}.png'");
    desk.sh("flowfield info tondo > mine.toml");
    assert!(desk.still("Tondo --size 60") == desk.still("mine.toml --size 60"));
    assert!(text(&desk.run("params tondo")).contains("spacing"));
    desk.write("haze", "sketch = 'warp'");
    assert_eq!(desk.piece("haze")["sketch"].as_str(), Some("warp"));
    desk.fails("render tonod -o a.png", 2, &["did you mean \"tondo\""]);
}

#[test]
fn silk_is_the_picture_that_its_file_was_released_with() {
    // Commit 49210a4 drew it from its `sketches/presets/silk.toml`, with `--size 240`.
    let released = Picture::open(&project("tests/compatibility/silk.png"));
    assert!(largest_change(&Desk::new().still("silk --size 240").bytes, &released.bytes) <= 1);
}

#[test]
fn a_layout_fills_the_share_of_the_canvas_that_it_is_asked_to() {
    let desk = Desk::new();
    for layout in ["islands", "bloom", "disc", "ring", "band", "shore"] {
        for cover in [0.15, 0.6] {
            let flags = format!("--set layout={layout} --set cover={cover} --set feather=0.01");
            let picture = desk.still(&format!("clouds --seed 4 --size 200 {flags}"));
            let busy = mean(picture.pixels().iter().map(|pixel| f64::from(pixel[0] > 20)));
            assert!((busy - cover).abs() < 0.03, "{flags}: {busy}");
        }
    }
}
