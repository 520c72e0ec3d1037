//! Groups of parameters, the finish among them, and the format that a piece is written in.

use flowfield::{Piece, Player, prelude::*};

use crate::support::*;

params! {
    struct Bar {
        length: u32 = 3, 0..=20;
        color: Color = "red";
    }
}

params! {
    struct Pair {
        bar: Bar { length = 5; };
        gap: u32 = 1, 0..=9;
    }
}

params! {
    struct Nested {
        lead: u32 = 2, 0..=9;
        pair: Pair {
            bar.color = "#00f";
            gap = 12, 10..=15;
        };
        noise: NoiseParams { octaves = 2; };
    }
}

/// A row of pixels that shows its parameters.
struct Gauge;

impl Sketch for Gauge {
    const NAME: &str = "gauge";
    const CANVAS: [u32; 2] = [64, 1];
    type Params = Nested;

    fn new(_: &Context, _: &Nested) -> Self {
        Self
    }

    fn draw(&self, _: &Context, p: &Nested, canvas: &mut Canvas) {
        let Pair { bar, gap } = &p.pair;
        let mut mark = |start: u32, length: u32, color| {
            canvas.rect(Point::new(start as f32, 0.0), Point::new(length as f32, 1.0), color);
        };
        mark(0, 64, BLACK);
        mark(p.lead, bar.length, bar.color);
        mark(p.lead + bar.length + gap, p.noise.octaves, WHITE);
    }

    fn memory(_: &Nested) -> Memory {
        Memory::UNKNOWN
    }
}

fn gauge(settings: &[(&str, &str)]) -> Result<String, flowfield::Error> {
    let mut piece = Piece::new::<Gauge>(0);
    settings.iter().try_for_each(|(name, value)| piece.set(name, value))?;
    let mut player = Player::new(&piece, Gauge::CANVAS)?;
    player.seek(0)?;
    let letter = |pixel: &[u8]| match pixel[..3] {
        [0, 0, 0] => '.',
        [255, 0, 0] => 'r',
        [0, 0, 255] => 'b',
        [255, 255, 255] => 'w',
        _ => '?',
    };
    Ok(player.pixels().chunks(4).map(letter).collect::<String>().trim_end_matches('.').into())
}

#[test]
fn a_group_lends_its_parameters_with_the_defaults_and_ranges_that_are_asked_for() {
    assert_eq!(gauge(&[]).unwrap(), "..bbbbb............ww");
    let settings = [("length", "1"), ("color", "red"), ("gap", "10"), ("octaves", "3")];
    assert_eq!(gauge(&settings).unwrap(), "..r..........www");
    for (name, value, range) in [("gap", "9", "10 to 15"), ("length", "21", "0 to 20")] {
        assert!(gauge(&[(name, value)]).unwrap_err().to_string().contains(range));
    }
}

#[test]
fn two_parameters_of_one_name_are_refused() {
    params! {
        #[allow(dead_code)]
        struct Twice {
            pair: Pair;
            length: f32 = 1.0;
        }
    }
    struct Clash;
    impl Sketch for Clash {
        const NAME: &str = "clash";
        type Params = Twice;
        fn new(_: &Context, _: &Twice) -> Self {
            Self
        }
        fn draw(&self, _: &Context, _: &Twice, _: &mut Canvas) {}

        fn memory(_: &Twice) -> Memory {
            Memory::UNKNOWN
        }
    }
    let said = Player::new(&Piece::new::<Clash>(0), [8, 6]).unwrap_err().to_string();
    assert!(said.contains("two parameters named \"length\""), "{said}");
    assert!(said.contains("pair.bar.length and length"), "{said}");
}

#[test]
fn every_sketch_ends_with_the_finish() {
    let desk = Desk::new();
    for sketch in SKETCHES {
        let table: serde_json::Value =
            serde_json::from_slice(&desk.run(&format!("params {sketch} --json"))).unwrap();
        let last = table["params"].as_array().unwrap().last_chunk::<5>().unwrap();
        for (param, name) in last.iter().zip(["bloom", "grain", "vignette", "blur", "exposure"]) {
            assert!(param["name"] == format!("finish.{name}") && param["default"] == 0);
            assert_eq!(param["group"], "finish");
        }
    }
}

#[test]
fn the_finish_is_read_however_toml_spells_it() {
    let desk = Desk::new();
    let info = |piece: String| {
        desk.write("a.toml", format!("sketch = 'warp'\n{piece}"));
        text(&desk.run("info a.toml"))
    };
    let places =
        ["[params]\n@", "[[events]]\nstep = 3\nset = { @ }", "[[keyframes]]\nat = 1\nset = { @ }"];
    for place in places {
        let clean = info(place.replace('@', "'finish.bloom' = 0.5"));
        assert!(clean.contains("\"finish.bloom\" = 0.5"), "{clean}");
        for spelling in ["finish.bloom = 0.5", "Finish . Bloom = 0.5", "finish = { bloom = 0.5 }"] {
            assert_eq!(info(place.replace('@', spelling)), clean);
        }
    }
    assert_eq!(
        info("[params]\nwarp = 1\n[params.finish]\nblur = 2\ngrain = 1".into()),
        info("[params]\nfinish.grain = 1\nwarp = 1\nfinish.blur = 2".into())
    );
    for (wrong, parts) in [
        ("[finish]\nbloom = 0.5", &[":2:", "[params]", "finish.bloom = 0.5"][..]),
        ("'finish.bloom' = 0.5", &[":2:", "[params]"]),
        ("[params]\nfinish = 0.5", &[":3:", "finish.bloom = 0.5"]),
        ("[params]\nbloom = 0.5", &[":3:", "did you mean \"finish.bloom\""]),
        ("[params.finish]\n\nblom = 0.5", &[":4:", "did you mean \"finish.bloom\""]),
        ("[params.finish]\nexposure = 6", &[":3:", "finish.exposure", "-5 to 5"]),
        ("[params]\nfinish.blur = 1\n'finish.blur' = 2", &[":4:", "twice"]),
    ] {
        desk.write("a.toml", format!("sketch = 'warp'\n{wrong}"));
        desk.fails("info a.toml", 2, parts);
    }
}

#[test]
fn a_piece_is_written_in_the_newest_format_with_every_value() {
    let desk = Desk::new();
    let listed: serde_json::Value = serde_json::from_slice(&desk.run("params --json")).unwrap();
    for format in ["", "format = 1", "format = 2", "format = 3"] {
        desk.write("a.toml", format!("{format}\nsketch = 'flowfield'"));
        let written = desk.piece("a.toml");
        assert_eq!(written["format"].as_integer(), Some(3));
        let count = listed["params"].as_array().unwrap().len();
        assert_eq!(written["params"].as_table().unwrap().len(), count);
    }
}

#[test]
fn the_trails_of_flowfield_are_mirrored_and_turned() {
    let desk = Desk::new();
    let unlikeness = |flags: &str, twin: fn(usize, usize) -> [usize; 2]| {
        let picture = desk.still(&format!("--seed 7 --canvas 160x160 --frame 20 {flags}"));
        let twins = (0..160 * 160).map(|i| twin(i % 160, i / 160));
        let moved: Vec<_> = twins.flat_map(|[x, y]| picture.at(x, y)).collect();
        mean_change(&picture.bytes, &moved)
    };
    let (mirror, quarter) = (|x, y| [159 - x, y], |x, y| [159 - y, x]);
    let few = "--set particles=60";
    assert!(unlikeness(few, mirror) > 3.0 && unlikeness(few, quarter) > 3.0);
    assert!(unlikeness(&format!("{few} --set mirror=true"), mirror) < 0.3);
    assert!(unlikeness(&format!("{few} --set symmetry=4"), quarter) < 0.3);
    assert!(unlikeness(&format!("{few} --set symmetry=4"), mirror) > 3.0);
    assert!(unlikeness("--set symmetry=4 --set mirror=true", mirror) < 0.3);
}
