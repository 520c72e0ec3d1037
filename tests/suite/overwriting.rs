//! What is there already stays: other people's files, inputs, other series and the rows of a list.

use crate::support::*;

const SMALL: &str = "warp --canvas 16x12";

#[test]
fn only_an_export_is_replaced_without_force() {
    let desk = Desk::new();
    image::RgbImage::new(4, 4).save(desk.path("photo.png")).unwrap();
    desk.write("notes.toml", "# For the hall.\nsketch = 'warp'");
    desk.write("logo.svg", "<svg/>");
    desk.write("site.html", "<p>Mine</p>");
    desk.sh("ffmpeg -v error -i photo.png film.mp4 film.gif");
    desk.run("render warp -o annotated.toml");
    desk.edit("annotated.toml", "\ncanvas", " # the best\ncanvas");
    for file in desk.list("") {
        let before = desk.read(&file);
        desk.fails(&format!("render {SMALL} -o {file}"), 1, &[&file, "--force"]);
        assert!(desk.read(&file) == before, "{file}");
    }
    desk.fails(&format!("sheet {SMALL} -o photo.png"), 1, &["--force"]);
    for file in ["photo.png", "notes.toml", "film.gif", "film.mp4"] {
        desk.run(&format!("render {SMALL} --frame 0 --seed 1 --force -o {file}"));
        desk.run(&format!("render ridged --canvas 16x12 --frame 0 --seed 2 -o {file}"));
        assert_eq!(desk.piece(file)["seed"], 2.into());
    }
}

#[test]
fn an_input_is_never_replaced() {
    let desk = Desk::new();
    for name in ["one", "two"] {
        desk.run(&format!("render {SMALL} -o {name}.png"));
    }
    image::RgbImage::new(4, 4).save(desk.path("swatch.png")).unwrap();
    for line in [
        "sheet portrait --sweep image=one.png,two.png -o two.png",
        "render --set palette=swatch.png -o ./swatch.png",
    ] {
        desk.fails(&format!("{line} --force"), 2, &["which the piece reads"]);
    }
}

#[test]
fn a_list_of_traits_keeps_its_rows_and_the_artists_columns() {
    let desk = Desk::new();
    desk.write("a.toml", "sketch = 'warp'\ncanvas = [8, 6]\n[vary]\npalette = ['ember']");
    desk.run("render a.toml --seeds 0..2 -o 'set/{seed}.png' --traits t.csv");
    // As a spreadsheet saves it in much of Europe.
    desk.write(
        "t.csv",
        b"Buyer;seed;palette;file\r\nZo\xeb;0;ember;set/0.png\r\nsold;1;ember;set/1.png\r\n",
    );
    desk.run("render a.toml --seeds 1..3 -o './set/{seed}.png' --traits t.csv");
    let expected = b"Buyer;seed;palette;file\nZo\xeb;0;ember;set/0.png\nsold;1;ember;./set/1.png\n;2;ember;./set/2.png\n";
    assert!(desk.read("t.csv") == expected, "{}", text(&desk.read("t.csv")));
}

#[test]
fn of_two_series_in_one_folder_only_one_succeeds() {
    let desk = Desk::new();
    let start = |sketch: &str, seeds: &str| {
        desk.spawn(&format!("render {sketch} --size 200 --seeds {seeds} -o 'set/{{seed}}.png'"))
    };
    let succeeded = |jobs: [std::process::Child; 2]| {
        jobs.map(|job| job.wait_with_output().unwrap().status.success())
    };
    let outcomes = succeeded([start("warp", "0..8"), start("ridged", "0..8")]);
    assert_ne!(outcomes[0], outcomes[1]);
    let [winner, loser] = if outcomes[0] { ["warp", "ridged"] } else { ["ridged", "warp"] };
    assert_eq!(succeeded([start(winner, "8..10"), start(winner, "10..12")]), [true; 2]);
    desk.fails(
        &format!("render {loser} --size 200 --seeds 20..22 -o 'set/{{seed}}.png'"),
        1,
        &["another piece"],
    );
    let files = desk.list("set");
    assert!(
        files.len() == 12
            && files
                .iter()
                .all(|file| desk.piece(&format!("set/{file}"))["sketch"] == winner.into())
    );
}

#[test]
fn a_logo_is_the_same_with_other_line_ends_and_is_checked_under_vary() {
    let desk = Desk::new();
    let logo = |side: u32| {
        format!("<svg viewBox='0 0 9 9'>\n<rect x='1' y='1' width='{side}' height='3'/>\n</svg>\n")
    };
    desk.write("a.svg", logo(3));
    desk.write("b.svg", logo(4));
    desk.write(
        "a.toml",
        "sketch = 'flowfield'\ncanvas = [30, 30]\nstep = 5\n[vary]\nmask = ['a.svg', 'b.svg']",
    );
    desk.run("render a.toml --seeds 0..6 -o '{seed}.png'");
    let drawing = |file: &str| {
        (0..6).find(|seed| {
            desk.piece(&format!("{seed}.png"))["params"]["mask"]["path"] == file.into()
        })
    };
    let [first, second] = ["a.svg", "b.svg"].map(|file| drawing(file).unwrap());
    desk.write("a.svg", logo(3).replace('\n', "\r\n"));
    assert!(desk.still(&format!("{first}.png")) == desk.picture(&format!("{first}.png")));
    desk.write("b.svg", logo(5));
    desk.fails(
        &format!("render {first}.png --seed {second} -o next.png"),
        1,
        &["b.svg has changed"],
    );
}
