//! Seeded property tests of the readers: what is written reads back the same, and no input panics.

use std::path::Path;

use crate::export::{self, Existing, Format};
use crate::piece::{Output, Piece};
use crate::prelude::*;
use crate::sketch::{Catalog, Entry};
use crate::test_support::{catalog, stateless_sketch};
use crate::units::{parse_pair, parse_range, reshape};

params! {
    struct Params {
        scale: f32 = 0.004, -1000.0..=1000.0;
        drift: Drift = 0.002, 0.0..=0.05;
        größe: u32 = 3, 0..=100_000;
        glow: bool = true;
        basis: Basis = Basis::Perlin;
        ground: Color = "navy";
        palette: Palette = "ember";
        title: String = "";
        wind: crate::drawing::Formula = "";
    }
}

stateless_sketch! {
    Any { name: "any", params: Params, memory: Memory::NONE }

    fn draw(cx, p, canvas) {
        let _ = (p.scale, p.drift, p.größe, p.glow, p.basis, p.ground, &p.title, &p.wind);
        canvas.line(Point::ZERO, cx.size(), Stroke::new(1.0, &p.palette));
    }
}

/// What readers look for, and what they may trip over.
const WORDS: &str = "0|1|9|255|.|..|.000|-|+|e|e999|nan|inf|0x|#|fff|,|;|x|×|*|:|/|px|mm|in|\"|'|\\|(|)|rgb(|hsl(|\
    oklch(|from |%|[|]|[[|{|}|=| |\t|\n|\r|\0|é|İ|−|\u{a0}|\u{feff}|\u{fffe}|\u{85}|🌀|<|&|]]>|A4|true|https://|\
    4294967296|step|seed|loop = 1\n|take = 'a'\n|[params]\n|[[events]]\n|.gpl";

fn babble(random: &mut Random) -> String {
    let words: Vec<_> = WORDS.split('|').collect();
    (0..random.index(7)).map(|_| *random.pick(&words)).collect()
}

fn color(random: &mut Random) -> Color {
    Color::hex(random.index(1 << 24) as u32)
}

fn assignments(random: &mut Random, count: usize) -> Vec<String> {
    let colors: Vec<_> = (0..=random.index(64)).map(|_| color(random).to_string()).collect();
    let mut all = vec![
        format!("scale = {:e}", random.range(-1.0..1.0) * *random.pick(&[1e-30, 1e-3, 1e3])),
        format!("drift = {}", random.range(0.0..0.049)),
        format!("'größe' = {}", random.index(100_001)),
        format!("ground = '{}'", color(random)),
        format!("glow = {}", random.index(2) == 0),
        format!("basis = '{}'", *random.pick(&["simplex", "p5"])),
        format!("palette = {colors:?}"),
        format!("title = {}", toml::Value::from(babble(random))),
        format!("wind = '[größe < {0},\t-v * scale]'", random.unit()),
    ];
    all.truncate(count);
    all.retain(|_| random.index(3) > 0);
    all
}

fn any_piece(random: &mut Random, catalog: &Catalog) -> Piece {
    let (seed, first) = (random.index(u32::MAX as usize), random.range(0.0..9.0));
    let mut lines = vec![format!(
        "sketch = 'any'\nseed = {seed}\ncanvas = [8, 6]\nstep = {first}\nsteps = [{first}, 12]"
    )];
    let loops = random.index(4) == 0;
    lines.extend(loops.then(|| format!("loop = {}", (1 + random.index(9999)) as f64 / 60.0)));
    lines.push(format!("origin.drift = {}\n[params]", random.range(-1e6..1e6)));
    lines.extend(assignments(random, 9));
    if random.chance(0.5) {
        let depth = random.unit();
        lines.push(format!("[drive]\nscale = 'scale + {depth}*bass'\nfinish.blur = 'beat'"));
        lines.push(format!("[sound]\nstart = {}\nbass = '+/8A'\nbeat = 'AQ=='", random.index(3)));
    }
    if random.chance(0.5) {
        let (title, name) = [(); 2].map(|()| toml::Value::from(babble(random))).into();
        let [from, to] = [random.range(0.0..0.02), random.range(0.02..0.049)];
        lines.push(format!(
            "[vary]\ndrift = {{ from = {from}, to = {to} }}\nfinish.blur = [0, 1.5]\n\
             ground = {{ from = '{}', to = '#fff' }}\ntitle = {{ of = ['a', {title}], weights = [0.5, 3] }}\n\
             'a mood'.of = {{ {} = {{ glow = true }}, 'the other' = {{ palette = 'ink', 'größe' = 4 }} }}",
            color(random),
            serde_json::Value::from(name.as_str().unwrap().replace('\u{7f}', "")),
        ));
    }
    for _ in 0..random.index(2) {
        lines.push(format!("[looks.{}]\nseed = {}", 1 + random.index(9), random.index(99)));
        lines.extend(assignments(random, 9));
    }
    for _ in 0..if loops { 0 } else { random.index(5) } {
        let (step, set) = (random.index(12), assignments(random, 9).join(","));
        let pointer = format!("pointer = [{}, 1e-9]", random.range(-99.0..99.0));
        let sound = "sound = [0, 9, 255, 1, 2]";
        let more =
            *random.pick(&["seed = 5", "clear = true", "pointer = false", sound, &pointer, ""]);
        lines.push(format!("[[events]]\nstep = {step}\nset = {{ {set} }}\n{more}"));
    }
    for _ in 0..if loops { 0 } else { random.index(4) } {
        let (at, set) = (random.range(0.0..9.0), assignments(random, 4).join(","));
        let ease = *random.pick(&["smooth", "linear", "in", "out", "hold"]);
        lines.push(format!("[[keyframes]]\nat = {at}\nset = {{ {set} }}\nease = '{ease}'"));
    }
    Piece::parse(&lines.join("\n"), Path::new("a"), catalog).unwrap()
}

fn any_output(random: &mut Random) -> Output {
    let (mut output, length) = (Output::default(), random.range(1.0..900.0));
    for (key, text) in [
        ("size", "800x600".into()),
        ("fps", format!("{:.3}", random.range(1.0..60.0))),
        ("fps", "29.97".into()),
        ("shutter", format!("{}°", length / 2.5)),
        ("samples", (2 + random.index(1000)).to_string()),
        ("depth", "16".into()),
        ("transparent", "on".into()),
        ("transparent", "linear".into()),
        ("dither", "on".into()),
        ("paper", format!("{length}x8.3in")),
        ("paper", "letter".into()),
        ("margin", format!("{length}cm")),
        ("dpi", (1 + random.index(9999)).to_string()),
        ("pens", format!("{} {}", color(random), color(random))),
        ("pens", format!("a <\"pen\">={}, {}", color(random), color(random))),
        ("nib", format!("{}in", length / 1000.0 + 0.01)),
        ("bleed", format!("{}in", length / 1000.0)),
        ("marks", "on".into()),
        ("inks", format!("é 1={}, paper={}", color(random), color(random))),
        ("pens", (1 + random.index(64)).to_string()),
    ] {
        if random.index(2) == 0 {
            output.set(key, &text, Path::new("")).unwrap();
        }
    }
    output
}

/// The same with a few bytes changed, put in or left out.
fn damage(random: &mut Random, mut bytes: Vec<u8>) -> Vec<u8> {
    for _ in 0..=random.index(3) {
        let start = random.index(bytes.len() + 1);
        let end = bytes.len().min(start + *random.pick(&[0, 1, 1, 5, 40, 1 << 20]));
        let new = [babble(random).into_bytes(), vec![random.index(256) as u8]];
        bytes.splice(start..end, new[random.index(2)].clone());
    }
    bytes
}

fn assert_same(a: &Piece, b: &Piece) {
    let text = a.to_toml(Path::new(""));
    assert!(a.draws_as(b) && (a.step, a.steps) == (b.step, b.steps), "{text}");
    assert_eq!(text, b.to_toml(Path::new("")));
}

#[test]
fn a_piece_reads_back_as_it_was_written() {
    let (mut random, catalog, here) = (Random::new(1, 0), catalog::<Any>(), Path::new(""));
    for _ in 0..400 {
        let piece = Piece { output: any_output(&mut random), ..any_piece(&mut random, &catalog) };
        for text in [piece.to_toml(here), piece.to_toml_in_few_lines(here)] {
            let read = Piece::parse(&text, here, &catalog).unwrap();
            assert_same(&piece, &read);
            assert!(piece.traits == read.traits && piece.looks == read.looks, "{text}");
        }
    }
}

#[test]
fn a_damaged_piece_is_refused_or_can_be_written_and_read_again() {
    let (mut random, catalog, here) = (Random::new(2, 0), catalog::<Any>(), Path::new(""));
    let mut accepted = 0;
    for _ in 0..260 {
        let piece = Piece { output: any_output(&mut random), ..any_piece(&mut random, &catalog) };
        let text = piece.to_toml(here);
        for _ in 0..30 {
            let damaged = damage(&mut random, text.clone().into());
            let Ok(read) = Piece::parse(&String::from_utf8_lossy(&damaged), here, &catalog) else {
                continue;
            };
            assert_same(&read, &Piece::parse(&read.to_toml(here), here, &catalog).unwrap());
            read.still(read.moment());
            accepted += 1;
        }
    }
    assert!((100..5900).contains(&accepted), "{accepted}");
}

#[test]
fn any_text_is_refused_or_is_a_value_that_reads_back() {
    let (mut random, entry, here) = (Random::new(3, 0), Entry::of::<Any>(), Path::new(""));
    let mut accepted = 0;
    for _ in 0..20_000 {
        let text = babble(&mut random);
        for spec in &entry.specs {
            let Ok(value) = spec.parse(&text, here) else { continue };
            assert_eq!(spec.parse(&value.to_string(), here).unwrap(), value, "{text:?}");
            accepted += usize::from(spec.name != "title");
        }
        Output::KEYS.iter().for_each(|key| _ = Output::default().set(key, &text, here));
        let sides = parse_pair(&text).into_iter().chain(reshape([800, 600], &text)).flatten();
        assert!(sides.into_iter().all(|side| (1..=32_768).contains(&side)), "{text:?}");
        let range = parse_range(&text, 99);
        assert!(range.map_or(true, |range| range.start < range.end && range.end < 100));
    }
    assert!(accepted > 500, "{accepted}");
}

#[test]
fn palette_files_give_their_colours_and_damaged_ones_do_not_panic() {
    let (mut random, folder) = (Random::new(4, 0), tempfile::tempdir().unwrap());
    for _ in 0..300 {
        let colors: Vec<_> = (0..=random.index(64)).map(|_| color(&mut random)).collect();
        let end = *random.pick(&["\n", "\r\n", "\r", " \n\n"]);
        let levels = |[r, g, b]: [u8; 3]| format!("{r:3} {g}\t{b} 7 up{end}");
        let gimp: String = colors.iter().map(|color| levels(color.to_rgb8())).collect();
        let hex: String =
            colors.iter().map(|color| color.to_string()[1..].to_owned() + end).collect();
        for (name, text) in [("a.gpl", format!("GIMP Palette{end}{gimp}")), ("a.hex", hex)] {
            let read = |bytes: Vec<u8>| {
                std::fs::write(folder.path().join(name), bytes).unwrap();
                crate::import::palette_file(name, folder.path()).unwrap()
            };
            assert_eq!(read(text.clone().into()).unwrap(), colors);
            let _ = read(damage(&mut random, text.into()));
        }
    }
}

#[test]
fn an_export_gives_its_piece_back_and_a_damaged_one_does_not_panic() {
    let (mut random, catalog, folder) =
        (Random::new(5, 0), catalog::<Any>(), tempfile::tempdir().unwrap());
    for name in ["a.png", "a.svg", "a.gif"].repeat(12) {
        let (path, mut piece) = (folder.path().join(name), any_piece(&mut random, &catalog));
        let format = Format::of(&path).unwrap();
        piece.set_frames(2..4);
        let piece = if format.moves() { piece } else { piece.still(piece.moment()) };
        export::render(&piece, format, &path, Existing::default(), &()).unwrap();
        assert_same(&piece, &export::open(&path, &catalog).unwrap());
        let whole = std::fs::read(&path).unwrap();
        for _ in 0..60 {
            std::fs::write(&path, damage(&mut random, whole.clone())).unwrap();
            let _ = (export::open(&path, &catalog), Mask::open(&path));
        }
        std::fs::remove_file(&path).unwrap();
    }
}

#[test]
fn a_jpeg_is_refused_wherever_it_is_cut() {
    let (mut random, folder) = (Random::new(6, 0), tempfile::tempdir().unwrap());
    let path = folder.path().join("a.jpg");
    image::GrayImage::from_fn(24, 16, |x, y| [(x * y) as u8].into()).save(&path).unwrap();
    let (whole, _) = (std::fs::read(&path).unwrap(), Mask::open(&path).unwrap());
    for end in 0..whole.len() {
        std::fs::write(&path, &whole[..end]).unwrap();
        assert!(Mask::open(&path).is_err(), "{end}");
        std::fs::write(&path, damage(&mut random, whole.clone())).unwrap();
        let _ = Mask::open(&path);
    }
}
