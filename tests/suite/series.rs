//! `[vary]`, `--seeds`, `--traits` and sheets.

use std::collections::HashSet;

use crate::support::*;

const SERIES: &str = "sketch = 'flowfield'\nstep = 20\n[output]\nsize = [80, 60]\n[vary]\n\
                      palette = { of = ['ember', 'lagoon', 'orchid'], weights = [6, 3, 1] }\n\
                      scale = { from = 0.001, to = 0.008 }\n";

fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("series.toml", SERIES);
    desk
}

/// The columns of a series' traits, each with its name first.
fn traits(desk: &Desk, seeds: &str) -> Vec<Vec<String>> {
    desk.run(&format!(
        "render series.toml --seeds {seeds} --force -o 'all/{{seed}}.toml' --traits t.csv"
    ));
    let bytes = desk.read("t.csv");
    let mut reader = csv::ReaderBuilder::new().has_headers(false).from_reader(&bytes[..]);
    let rows: Vec<_> = reader.records().map(Result::unwrap).collect();
    (0..rows[0].len())
        .map(|column| rows.iter().map(|row| row[column].to_owned()).collect())
        .collect()
}

#[test]
fn a_picture_of_a_series_is_that_seed_alone_and_reopens() {
    let desk = desk();
    desk.write("series.toml", format!("{SERIES}drift = {{ from = 0, to = 0.01 }}"));
    for (flags, kind) in [("", "png"), ("--loop 0.2 --set fade=0.4", "gif"), ("--nib 1mm", "svg")] {
        desk.run(&format!(
            "render series.toml {flags} --seeds 15..19 -o '{kind}/{{seed:03}}.{kind}'"
        ));
        desk.run(&format!("render series.toml {flags} --seed 17 -o alone.{kind}"));
        desk.run(&format!("render {kind}/017.{kind} -o again.{kind}"));
        desk.run(&format!("render {kind}/016.{kind} --seed 17 -o other.{kind}"));
        let [own, alone, again, other] = [&format!("{kind}/017"), "alone", "again", "other"]
            .map(|name| desk.read(&format!("{name}.{kind}")));
        assert!(own == alone && own == again && desk.list(kind).len() == 4, "{kind}");
        // A loop keeps the field that it started from.
        assert!(kind == "gif" || own == other, "{kind}");
        let said = desk.sh(&format!(
            "flowfield render series.toml {flags} --seeds 17,19 -o '{kind}/{{seed:03}}.{kind}'"
        ));
        assert!(text(&said.stderr).contains("kept 1 that"), "{kind}");
    }
    let (piece, columns) = (desk.piece("png/017.png"), traits(&desk, "17..18"));
    assert!(piece["vary"].as_table().unwrap().len() == 3);
    assert_eq!(piece["params"]["scale"].to_string(), columns[2][1]);
    desk.still("png/017.png --set scale=0.02");
    let piece = desk.piece("still.png");
    assert!(
        piece["params"]["scale"].as_float() == Some(0.02) && piece["vary"].get("scale").is_none()
    );
}

#[test]
fn draws_follow_their_weights_and_sliders_and_no_trait_changes_another() {
    let desk = desk();
    let before = traits(&desk, "0..600");
    let share = |column: &[String], holds: &dyn Fn(&str) -> bool| {
        mean(column[1..].iter().map(|cell| f64::from(holds(cell))))
    };
    for (name, wanted) in [("ember", 0.6), ("lagoon", 0.3), ("orchid", 0.1)] {
        assert!((share(&before[1], &|cell| cell == name) - wanted).abs() < 0.05, "{name}");
    }
    let below = |limit: f64| share(&before[2], &|cell| cell.parse::<f64>().unwrap() < limit);
    assert!(
        below(0.001) == 0.0 && (below(0.002) - 1.0 / 3.0).abs() < 0.06 && below(0.00801) == 1.0
    );

    let more = "[vary]\noctaves = { from = 1, to = 3 }\nfinish.bloom = [0, 0.5]\n\
                mood.of = { day = { background = 'white', width = 3 }, night = {} }\n";
    desk.write("series.toml", SERIES.replace("[vary]\n", more));
    desk.sh("rm -r all t.csv");
    let after = traits(&desk, "0..600");
    assert!(after[4..6] == before[1..3]);
    assert!(
        ["1", "2", "3"]
            .iter()
            .all(|whole| (share(&after[1], &|cell| cell == *whole) - 1.0 / 3.0).abs() < 0.06)
    );
    for seed in 0..8 {
        let params = desk.piece(&format!("all/{seed}.toml"))["params"].clone();
        let wanted = if after[3][seed + 1] == "day" { ("#ffffff", 3.0) } else { ("#0c0e14", 1.2) };
        assert_eq!(
            (params["background"].as_str().unwrap(), params["width"].as_float().unwrap()),
            wanted
        );
    }
    desk.run("render series.toml --set mood=day -o a.toml");
    assert!(desk.piece("a.toml")["params"]["width"].as_float() == Some(3.0));
}

#[test]
fn text_in_the_traits_stays_text() {
    let desk = Desk::new();
    let texts =
        ["=1+1", "+a", "-a", "@a", "007", "1/2", "1e5", "May 3", "TRUE", "a, \"b\"\nc", "né 2"];
    let list = toml::Value::from(texts.to_vec());
    desk.write(
        "series.toml",
        format!(
            "sketch = 'lettering'\n[params]\nparticles = 1\n[vary]\ntext = {list}\nwind = [-0.25]"
        ),
    );
    let columns = traits(&desk, "0..80");
    let wanted =
        texts.iter().enumerate().map(|(i, text)| format!("{}{text}", if i < 9 { "'" } else { "" }));
    assert_eq!(columns[1][1..].iter().cloned().collect::<HashSet<_>>(), wanted.collect());
    assert!(
        columns[2][1] == "-0.25"
            && desk.read("t.csv").starts_with("\u{feff}seed,text,wind,file".as_bytes())
    );
}

#[test]
fn a_stopped_series_keeps_its_pictures_goes_on_and_spares_other_files() {
    let desk = desk();
    let render = desk.spawn("render series.toml --seeds 0..100000 -o 'set/{seed}.png'");
    wait_for("some pictures", || desk.path("set/4.png").exists().then_some(()));
    signal(&render, "INT");
    let (output, done) = (render.wait_with_output().unwrap(), desk.list("set"));
    assert!(
        output.status.code() == Some(130)
            && text(&output.stderr).contains(&format!("{} of the 100000", done.len()))
    );
    assert!(done.iter().all(|name| desk.picture(&format!("set/{name}")).size == [80, 60]));

    let again = "render series.toml --seeds 0..3 -o 'set/{seed}.png'";
    desk.run(again);
    let (whole, age) =
        (desk.read("set/1.png"), || desk.path("set/0.png").metadata().unwrap().modified().unwrap());
    let before = age();
    desk.write("set/1.png", &whole[..whole.len() / 2]);
    desk.run(again);
    assert!(desk.read("set/1.png") == whole && age() == before);
    desk.fails(&format!("{again} --set width=5"), 1, &["another piece", "--force"]);
    assert!(age() == before);
    desk.run(&format!("{again} --set width=5 --force"));
    assert!(desk.read("set/1.png") != whole);
}

#[test]
fn batches_share_their_traits_and_an_edit_that_a_draw_replaces_is_mentioned() {
    let desk = desk();
    traits(&desk, "0..3");
    assert_eq!(traits(&desk, "2..4")[0], ["seed", "0", "1", "2", "3"]);
    desk.write("notes.csv", "mine,too");
    desk.fails(
        "render series.toml --seeds 0..1 -o 'all/{seed}.toml' --traits notes.csv",
        1,
        &["--force"],
    );
    assert_eq!(desk.read("notes.csv"), b"mine,too");

    let said = || text(&desk.sh("flowfield render all/1.toml -o a.toml").stderr);
    assert!(!said().contains("not used"));
    desk.edit(
        "all/1.toml",
        &format!("scale = {}", desk.piece("a.toml")["params"]["scale"]),
        "scale = 0.02",
    );
    assert!(said().contains("the seed draws scale"));
}

#[test]
fn the_traits_name_no_folder_above_their_own_and_keep_a_row_for_each_work() {
    let desk = desk();
    for name in ["a", "b", "a"] {
        desk.run(&format!("render series.toml --seeds 0..1 --force -o $PWD/set/{name}{{seed}}.toml --traits $PWD/set/t.csv"));
    }
    let list = text(&desk.read("set/t.csv"));
    let files: Vec<_> = list.lines().filter_map(|row| row.rsplit(',').next()).collect();
    assert_eq!(files, ["file", "a0.toml", "b0.toml"]);
}

#[test]
fn a_program_varies_a_parameter_as_a_piece_file_does() {
    let mut piece = crate::scratch::piece(|_, _| ());
    piece.set_vary("finish.blur", "{ of = [3, 7], weights = [0, 1] }").unwrap();
    assert!(piece.to_string().contains("\"finish.blur\" = 7.0"));
    assert!(
        piece.set_vary("finish.bloom", "[0, 2]").unwrap_err().to_string().contains("out of range")
    );
}

#[test]
fn a_wrong_series_or_sweep_is_refused_before_any_work() {
    let desk = desk();
    for (flags, part) in [
        ("--seeds 5..5 -o 'set/{seed}.png'", "empty"),
        ("--seeds 9..2 -o 'set/{seed}.png'", "larger"),
        ("--seeds 12 -o 'set/{seed}.png'", "not a range"),
        ("--seeds 0..1,000 -o 'set/{seed}.png'", "thousands"),
        ("--seeds 0..4000000000 -o 'set/{seed}.png'", "limit"),
        ("--seeds 0..2 -o set/a.png", "{seed}"),
        ("--seeds 0..2 -o 'set/{seed}-{palette}.png'", "only {seed}"),
        ("--seeds 0..2 -o 'set/{seed}.png' --traits series.toml", ".csv"),
        ("-o a.png --traits t.csv", "--seeds"),
    ] {
        desk.fails(&format!("render series.toml {flags}"), 2, &[part]);
    }
    for (line, part) in [
        ("turns = { from = 1, to = 9 }", "out of range"),
        ("turns = [1, 99]", "out of range"),
        ("turns = { from = 2, to = 1 }", "backward"),
        ("turns = { of = [1, 2], weights = [1] }", "one weight"),
        ("turns = { of = [1, 2], weights = [0, 0] }", "every weight"),
        ("turns = { of = [1, 2], weights = [1, -1] }", "out of range"),
        ("turns = []", "no values"),
        ("turns = 2", "a list"),
        ("turns = { from = 2 }", "a range"),
        ("field = { from = 'angle', to = 'curl' }", "list its values"),
        ("trns = [1]", "\"turns\""),
        ("mood.of.a = { scale = 0.01 }", "scale is varied twice"),
    ] {
        desk.write("bad.toml", format!("{SERIES}{line}"));
        desk.fails("render bad.toml --seeds 0..2 -o 'set/{seed}.png'", 2, &["bad.toml:8", part]);
    }
    for (flags, part) in [
        ("--sweep scale=0.001..0.01:21 --seeds 0..20", "limit of 400"),
        ("--sweep scale=0.001,9", "out of range"),
        ("--sweep scale=0.001..0.01", ":5"),
        ("--sweep turns=1 --sweep TURNS=2", "twice"),
        ("--sweep turns=1 --sweep speed=2 --seeds 0..2", "two directions"),
    ] {
        desk.fails(&format!("sheet {flags}"), 2, &[part]);
    }
    assert_eq!(desk.list(""), ["bad.toml", "series.toml"]);
}

fn cell(sheet: &Picture, [left, top]: [usize; 2], [width, height]: [usize; 2]) -> Vec<u8> {
    (0..width * height).flat_map(|i| sheet.at(left + i % width, top + i / width)).collect()
}

#[test]
fn a_sheet_holds_each_seeds_picture_as_a_viewer_shrinks_it_over_its_label() {
    let desk = Desk::new();
    desk.run("sheet --seeds 5..9 --size 100 --frame 90 -o sheet.png");
    let (sheet, full) = (desk.picture("sheet.png"), desk.still("sheet.png --seed 8"));
    let (left, top) = (sheet.size[0] - 112, sheet.size[1] - 105);
    let block = |i: usize| (0..64).map(move |j| [i / 4 % 100 * 8 + j % 8, i / 400 * 8 + j / 8]);
    let shrunk: Vec<u8> = (0..30_000)
        .map(|i| mean(block(i).map(|[x, y]| full.at(x, y)[i % 4].into())).round() as u8)
        .collect();
    let (shown, small) =
        (cell(&sheet, [left, top], [100, 75]), desk.still("sheet.png --seed 8 --size 100"));
    let level = |pixels: &[u8]| mean(pixels.chunks(4).map(|pixel| f64::from(pixel[2]) - 20.0));
    assert!(
        (level(&shown) / level(&shrunk) - 1.0).abs() < 0.05
            && level(&small.bytes) / level(&shrunk) > 1.2
    );
    assert!(mean_change(&shown, &shrunk) < 2.5);
    let label = |left: usize| cell(&sheet, [left, top + 75], [30, 30]);
    assert!(label(left).chunks(4).any(|pixel| pixel[0] > 180) && label(left) != label(left - 112));
}

#[test]
fn a_sweep_runs_across_and_then_down() {
    let desk = Desk::new();
    let flags = "--seed 1 --canvas 240x60 --size 240 --frame 20";
    desk.run(&format!(
        "sheet {flags} --sweep scale=0.002..0.008:3 --sweep 'palette=ember,[#00f,#0ff]' -o a.png"
    ));
    let sheet = desk.picture("a.png");
    assert_eq!(sheet.size, [12 + 3 * 252, 12 + 2 * 108]);
    let mut labels = HashSet::new();
    for (row, palette) in ["ember", "#00f,#0ff"].iter().enumerate() {
        for (column, scale) in [0.002, 0.004, 0.008].iter().enumerate() {
            let ([left, top], set) = (
                [12 + 252 * column, 12 + 108 * row],
                format!("--set scale={scale} --set palette={palette}"),
            );
            assert!(
                cell(&sheet, [left, top], [240, 60]) == desk.still(&format!("{flags} {set}")).bytes,
                "{set}"
            );
            labels.insert(cell(&sheet, [left, top + 60], [240, 48]));
        }
    }
    assert_eq!(labels.len(), 6);
}

#[test]
fn the_manuals_pieces_and_commands_work() {
    let desk = Desk::new();
    for piece in code_blocks("docs/series.md", "toml").iter().rev() {
        desk.write("series.toml", piece);
        desk.run("render series.toml -o a.toml");
    }
    let blocks = ["docs/series.md", "docs/plots.md"].map(|page| code_blocks(page, "sh")).concat();
    blocks.iter().for_each(|block| _ = desk.sh(block));
    assert!(
        blocks.len() == 3 && desk.list("set").len() == 20 && desk.path("print-0017.png").exists()
    );
}
