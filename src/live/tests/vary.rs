//! Values that vary with the seed, and the grids of thumbnails.

use std::path::Path;
use std::time::{Duration, Instant};

use super::bench::*;
use crate::live::browse::{Choice, Collection, ThumbnailPage};
use crate::live::command::Command;
use crate::math::Random;
use crate::piece::{Edit, Piece, Trait};
use crate::sketch::{Catalog, Preset, Value};

const SERIES: &str = "# Sparse or dense.\nsketch = 'specks'\nseed = 1\n\
                      [vary]\ncount = { from = 10, to = 90 }\nkey = [0, 1, 2, 3]\n\
                      pace.of = { slow = { fade = 0.2, drift = 0 }, fast = { fade = 0.6 } }\n";
const COUNT: usize = 1;

fn parse(text: &str) -> Piece {
    Piece::parse(text, Path::new("a.toml"), &catalog::<Specks>()).unwrap()
}

fn series() -> Bench {
    let presets =
        vec![Preset { name: "dense", text: "sketch = 'specks'\nseed = 8\n[params]\ncount = 99" }];
    Bench::new(Catalog { presets, ..catalog::<Specks>() }, |setup| setup.piece = parse(SERIES))
}

fn count_for(seed: u32) -> String {
    parse(&SERIES.replace("seed = 1", &format!("seed = {seed}"))).value(COUNT).to_string()
}

/// The grid, once all of it is drawn.
fn finished(bench: &mut Bench) -> ThumbnailPage {
    let start = Instant::now();
    loop {
        bench.wait(Duration::from_millis(50));
        let grid = bench.status.grid.as_deref().unwrap();
        if grid.cells.iter().all(|cell| cell.picture.is_some() && !cell.is_stale) {
            return grid.clone();
        }
        assert!(start.elapsed() < Duration::from_secs(60), "gave up waiting for the thumbnails");
        std::thread::sleep(Duration::from_millis(2));
    }
}

#[test]
fn a_new_seed_draws_new_values_until_one_is_set_or_locked() {
    let mut bench = series();
    assert!(count_for(2) != count_for(3) && count_for(3) != count_for(4));
    bench.send([Command::Seed(Some(2))]);
    assert_eq!(bench.setting("count"), count_for(2));
    bench.play(3);
    bench.set("count", "5");
    bench.play(3);
    bench.send([Command::Seed(Some(3))]);
    assert_eq!(bench.setting("count"), "5");
    bench.send([Command::Undo, Command::Undo]);
    bench.play(3);
    bench.send([Command::Seed(Some(3))]);
    assert_eq!(bench.setting("count"), count_for(3));

    bench.edit(Edit::Lock(COUNT));
    bench.send([Command::Seed(Some(4))]);
    assert_eq!(bench.setting("count"), count_for(3));
    bench.edit(Edit::VaryAround(COUNT));
    assert_eq!(bench.setting("count"), count_for(4));
    let ends = [Value::Integer(2), Value::Integer(2)];
    bench.edit(Edit::Vary(Trait::between(bench.status.plan.spec(COUNT), COUNT, ends).unwrap()));
    assert_eq!(bench.setting("count"), "2");
    bench.send([Command::Reset]);
    assert!(bench.status.plan.traits.is_empty());
}

#[test]
fn a_take_with_new_seeds_renders_again() {
    let mut bench = series();
    bench.send([Command::Record]);
    for seed in [2, 3] {
        bench.play(2);
        bench.send([Command::Seed(Some(seed))]);
        bench.play(2);
        assert_eq!(bench.setting("count"), count_for(seed));
    }
    bench.set("count", "5");
    bench.play(2);
    bench.send([Command::Record]);
    bench.assert_take("out/specks-0001", &catalog::<Specks>(), 0..11);
}

#[test]
fn whatever_is_done_the_saved_piece_draws_what_is_shown() {
    for round in 0..30 {
        let (mut bench, mut random) = (series(), Random::new(round, 0));
        for turn in 0..40 {
            let index = random.index(5);
            match random.index(12) {
                0 | 1 => bench.send([Command::Seed(Some(random.index(9) as u32))]),
                2 => {
                    bench.set(["count", "key"][random.index(2)], &(1 + random.index(3)).to_string())
                }
                3 => bench.set("fade", "0.5"),
                4 => bench.edit(Edit::Lock(index)),
                5 => bench.edit(Edit::VaryAround(index)),
                6 | 7 => bench
                    .send([random.pick(&[Command::Undo, Command::Undo, Command::Redo]).clone()]),
                8 => bench.send([Command::Pause]),
                9 => bench.send([Command::Record]),
                10 => bench.send([Command::Restart]),
                _ => bench.send([Command::Seek(random.index(9) as u32)]),
            }
            bench.play(random.index(3) as u32);
            let session = &bench.engine.session;
            let whole = Piece { step: Some(session.step.into()), ..session.piece().clone() };
            for piece in [session.still(), whole] {
                let saved = parse(&piece.to_string());
                let pixels = drawn(&saved, saved.moment() as u32);
                assert!(pixels == bench.pixels(), "{round}, {turn}\n{piece}");
            }
        }
        bench.engine.finish();
    }
}

#[test]
fn an_edit_to_the_table_keeps_the_seed_and_what_was_locked() {
    let mut bench = series();
    let path = bench.path("a.toml");
    std::fs::write(&path, SERIES).unwrap();
    bench.send([Command::Open(path), Command::Seed(Some(4))]);
    bench.set("key", "2");
    bench.play(1);
    bench.engine.session.reload(parse(&SERIES.replace("10, to = 90", "7, to = 7"))).unwrap();
    bench.send([]);
    assert_eq!((bench.status.seed, bench.setting("count")), (4, "7".into()));
    let names: Vec<_> = bench.status.plan.traits.iter().map(|known| &*known.name).collect();
    assert_eq!((names, bench.setting("key")), (vec!["count", "pace"], "2".into()));
}

#[test]
fn a_seeds_thumbnail_is_what_choosing_it_shows() {
    let mut bench = series();
    bench.send([Command::Resize([320, 240])]);
    bench.play(30);
    bench.send([Command::Pause, Command::Browse(Some(Collection::Seeds))]);
    let pixels =
        |grid: &ThumbnailPage| grid.cells[2].picture.clone().unwrap().unwrap().pixels.to_vec();
    let before = finished(&mut bench);
    bench.set("lifetime", "9");
    assert!(before.cells[2].choice == Choice::Seed(4));
    assert!(pixels(&finished(&mut bench)) != pixels(&before));
    bench.send([Command::Walk { forward: true }]);
    let grid = finished(&mut bench);
    bench.send([Command::Choose(grid.cells[2].choice)]);
    assert!(bench.status.seed == 16 && bench.status.grid.is_none() && !bench.status.playing);
    assert!(bench.pixels() == pixels(&grid));
}

#[test]
fn a_grid_rests_the_piece_and_a_preset_can_be_undone() {
    let mut bench = series();
    std::fs::write(bench.path("a.toml"), SERIES).unwrap();
    bench.send([Command::Open(bench.path("a.toml"))]);
    bench.play(3);
    bench.send([Collection::Seeds, Collection::Presets].map(|all| Command::Browse(Some(all))));
    let grid = finished(&mut bench);
    assert!(!bench.status.playing && bench.status.position < 6);
    bench.send([Command::Choose(grid.cells[0].choice)]);
    assert!(bench.status.playing && bench.status.seed == 8 && bench.setting("count") == "99");
    bench.send([Command::Undo]);
    assert_eq!((bench.status.seed, bench.setting("count")), (1, count_for(1)));
    std::fs::write(bench.path("a.toml"), format!("{SERIES}[params]\nlifetime = 4")).unwrap();
    bench.play(12);
    assert_eq!(bench.setting("lifetime"), "4");
}

#[test]
fn a_palettes_die_offers_those_that_show_on_the_background() {
    let offered = |background: &str| {
        let text = format!(
            "sketch = 'flowfield'\nparams = {{ background = '{background}', palette = 'ember' }}"
        );
        let mut piece = Piece::parse(&text, Path::new("a"), &crate::bundled::catalog()).unwrap();
        let index = piece.sketch.index_of("palette").unwrap();
        piece.apply(Edit::VaryAround(index), 0).unwrap();
        let names: Vec<_> =
            piece.traits[0].values().iter().map(|value| value.1.to_string()).collect();
        ["ember", "dusk", "ink"].map(|name| names.contains(&name.into()))
    };
    assert_eq!(["#0c0e14", "#f4efe2"].map(offered), [[true, true, false], [true, false, true]]);
}
