//! Pieces with layers: how they lie on each other, in space and in time, and what reaches them by name.

use crate::support::*;

const RED: [u8; 4] = [255, 0, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];
const BLACK: [u8; 4] = [0, 0, 0, 255];

/// A layer's table. `params` are those of a `shape`.
fn shape(name: &str, settings: &str, params: &str) -> String {
    format!("[[layers]]\nname = '{name}'\nsketch = 'shape'\n{settings}\nparams = {{ {params} }}\n")
}

/// On a canvas of 100 × 100: a red left half on black, under a blue top half with these settings.
fn halves(desk: &Desk, settings: &str) {
    let left = shape("left", "", "at = [0, 50], width = 100, color = 'red', background = 'black'");
    let top =
        shape("top", settings, "at = [50, 0], height = 100, color = 'blue', background = 'lime'");
    desk.write("a.toml", format!("canvas = [100, 100]\n{left}{top}"));
}

/// Top left, top right, bottom left and bottom right.
fn corners(picture: &Picture) -> [[u8; 4]; 4] {
    [(10, 10), (90, 10), (10, 90), (90, 90)].map(|(x, y)| picture.at(x, y))
}

const EVERYTHING: &str = include_str!("../data/layers.toml");

#[test]
fn blends_opacity_and_mattes_give_the_colours_of_their_formulas() {
    let (desk, half) = (Desk::new(), level(0.5).round() as u8);
    for (settings, expected) in [
        ("", [BLUE, BLUE, RED, BLACK]),
        ("opacity = 0.5", [[half, 0, half, 255], [0, 0, half, 255], RED, BLACK]),
        ("blend = 'multiply'", [BLACK, BLACK, RED, BLACK]),
        ("blend = 'add'", [[255, 0, 255, 255], BLUE, RED, BLACK]),
        ("blend = 'screen'", [[255, 0, 255, 255], BLUE, RED, BLACK]),
        ("matte = 'left'", [BLUE, BLACK, RED, BLACK]),
        ("matte = '!left'", [RED, BLUE, RED, BLACK]),
        ("matte = 'left'\nopaque = true", [BLUE, BLACK, [0, 255, 0, 255], BLACK]),
        ("matte = 'left'\nluma = true", [[229, 0, 127, 255], BLACK, RED, BLACK]),
        ("hidden = true", [RED, BLACK, RED, BLACK]),
        ("solo = true", [BLUE, BLUE, [0, 255, 0, 255], [0, 255, 0, 255]]),
        ("turn = 0.25", [RED, BLUE, RED, BLUE]),
        ("size = 0.5\nat = ['75%', 100]", [RED, BLACK, RED, BLUE]),
    ] {
        halves(&desk, settings);
        assert_eq!(corners(&desk.still("a.toml")), expected, "{settings}");
    }
    halves(&desk, "matte = 'left'");
    let clear = corners(&desk.still("a.toml --set left.layer.hidden=true --transparent"));
    assert_eq!((clear[0], clear.map(|pixel| pixel[3])), (BLUE, [255, 0, 0, 0]));
}

#[test]
fn a_preset_is_the_same_picture_as_a_layer_and_its_export_holds_its_values() {
    let desk = Desk::new();
    for (preset, frame) in [("loom", 0), ("corona", 30)] {
        let alone = desk.still(&format!("{preset} --seed 8 --frame {frame} --size 200"));
        let hidden = shape("other", "hidden = true", "");
        desk.write(
            "a.toml",
            format!("seed = 1\n[[layers]]\nname = 'art'\npreset = '{preset}'\nseed = 8\n{hidden}"),
        );
        let flags = format!("--frame {frame} --size 200 --set finish.grain=0");
        let plain = desk.still(&format!("{preset} --seed 8 {flags}"));
        assert!(desk.still(&format!("a.toml {flags}")) == plain, "{preset}");
        assert!(desk.still(&format!("a.toml --seed 8 --frame {frame} --size 200")) == alone);
        assert!(!text(&desk.run("info still.png")).contains("preset"));
    }
}

#[test]
fn one_layer_is_exported_as_a_piece_of_one_sketch() {
    let desk = Desk::new();
    desk.write("a.toml", "seed = 4\n[[layers]]\nname = 'sky'\nsketch = 'clouds'");
    desk.run("render a.toml --set sky.scale=0.02 -o a.png");
    desk.run("render clouds --seed 4 --set scale=0.02 -o b.png");
    assert!(desk.read("a.png") == desk.read("b.png"));
    desk.run("render a.toml --set sky.layer.size=0.5 -o a.png");
    assert!(desk.piece("a.png").contains_key("layers"));
}

#[test]
fn layers_come_and_go_on_the_pieces_clock_through_a_cut() {
    let desk = Desk::new();
    halves(&desk, "show = [[1, 2], [3, 5]]\nfade = 0.5");
    desk.write("a.toml", text(&desk.read("a.toml")) + "[[events]]\nstep = 200\nseed = 2\n");
    let blue = |frame: u32| desk.still(&format!("a.toml --frame {frame}")).at(90, 10)[2];
    let half = level(0.5).round() as u8;
    assert_eq!(
        [59, 60, 75, 90, 105, 120, 179, 285, 240].map(blue),
        [0, 0, half, 255, half, 0, 0, half, 255]
    );
    assert!(desk.still("still.png").at(90, 10) == BLUE);
    let blue = |flags: &str| {
        desk.still(&format!("a.toml --set top.layer.fades=out {flags}")).at(90, 10)[2]
    };
    assert_eq!(["--frame 60", "--frame 105"].map(blue), [255, half]);
    let said = desk.sh("flowfield render a.toml --loop 0.5 --fps 10 -o a.gif").stderr;
    assert!(text(&said).contains("top first shows at 1 seconds"), "{}", text(&said));
    // The background is that of the lowest layer that shows, and fades with it.
    let ground = |frame: u32| {
        desk.still(&format!(
            "a.toml --set left.layer.show=0,4 --set left.layer.fade=1 --frame {frame}"
        ))
        .at(90, 90)
    };
    assert_eq!(
        [100, 210, 240, 300].map(ground),
        [BLACK, [0, half, 0, 255], [0, 255, 0, 255], BLACK]
    );
}

#[test]
fn a_layer_that_is_cut_to_is_already_fully_drawn() {
    let desk = Desk::new();
    let layers = "{ sketch = 'warp', show = [0, 2] }, { sketch = 'flowfield', show = [2] }";
    desk.write("a.toml", format!("seed = 3\ncanvas = [160, 120]\nlayers = [{layers}]"));
    let frames = |source: &str, range: &str| {
        desk.run(&format!("render {source} --seed 3 --canvas 160x120 --frames {range} -o -"))
    };
    assert!(
        frames("a.toml", "118..122")
            == [frames("warp", "118..120"), frames("flowfield", "120..122")].concat()
    );
}

#[test]
fn a_layer_over_the_finish_stays_sharp_and_still_in_a_glowing_loop() {
    let desk = Desk::new();
    let flags = "--size 300 --set flow.particles=1500 --set title.fit=0 --set title.size=150 --set title.bold=0.1 --set finish.grain=0.5";
    let [first, between, again] =
        [0, 7, 144].map(|frame| desk.still(&format!("nocturne {flags} --fps 24 --frame {frame}")));
    let ink = [0xf7, 0xf1, 0xe6, 255];
    let letters =
        |picture: &Picture| picture.pixels().iter().map(|&pixel| pixel == ink).collect::<Vec<_>>();
    assert!(letters(&first).iter().filter(|&&is_ink| is_ink).count() > 3000);
    assert!(letters(&first) == letters(&between) && first != between);
    assert!(largest_change(&first.bytes, &again.bytes) <= 1);
    let under = desk.still(&format!("nocturne {flags} --set title.layer.finish=true"));
    assert!(letters(&under).iter().filter(|&&is_ink| is_ink).count() < 100);
}

#[test]
fn the_bits_are_the_same_by_any_route_and_after_reopening() {
    let desk = Desk::new();
    desk.write("a.toml", EVERYTHING);
    let frames = |level: &str, flags: &str| {
        desk.sh(&format!("FLOWFIELD_SIMD={level} flowfield render {flags} --fps 9 -o -")).stdout
    };
    let whole = frames("", "a.toml --frames 0..14 --threads 2");
    let size = whole.len() / 14;
    assert!(frames("", "a.toml --frames 8..14 --threads 1") == whole[8 * size..]);
    assert!(frames("", "a.toml --frames 10..12 --threads 7") == whole[10 * size..12 * size]);
    for level in levels() {
        assert!(frames(level, "a.toml --frames 9..11") == whole[9 * size..11 * size], "{level}");
    }
    for out in ["b.png", "b.toml", "b.gif", "b.mp4", "b/", "b.svg"] {
        let moment = if out.ends_with(['f', '4', '/']) { "--frames 0..2" } else { "--frame 70" };
        desk.run(&format!("render a.toml {moment} -o {out}"));
        assert!(
            frames("", &format!("{out} --size 320 --frames 9..10")) == whole[9 * size..10 * size],
            "{out}"
        );
    }
    desk.sh("flowfield info a.toml > c.toml; flowfield info c.toml | cmp - c.toml");
}

#[test]
fn a_large_print_in_bands_shows_the_same_composition() {
    let desk = Desk::new();
    desk.write("a.toml", EVERYTHING);
    let flags = "a.toml --frame 40 --set finish.grain=0 --set finish.bloom=0";
    let [small, large] = [(1, 1120), (4, 4480)]
        .map(|(factor, width)| desk.still(&format!("{flags} --size {width}")).shrunk(factor));
    assert!(mean(small.iter().zip(&large).map(|(&a, &b)| (level(a) - level(b)).abs())) < 1.0);
}

#[test]
fn keyframes_drives_traits_looks_and_sheets_reach_a_layer_by_its_name() {
    let desk = Desk::new();
    let with = |more: &str, flags: &str| {
        halves(&desk, "");
        desk.write("a.toml", text(&desk.read("a.toml")) + more);
        corners(&desk.still(&format!("a.toml {flags}")))
    };
    let lowered = [RED, BLACK, BLUE, BLUE];
    assert_eq!(with("", "--set TOP.at=50%,100%"), lowered);
    assert_eq!(with("[params]\ntop.at = '50, 100'", ""), lowered);
    assert_eq!(
        with("[[keyframes]]\nat = 2\nset.top.at = [50, '200%']\nease = 'linear'", "--frame 60"),
        lowered
    );
    assert_eq!(with("", "--drive 'top.at=at + [0, t*left.width]' --frame 60"), lowered);
    assert_eq!(with("[vary]\ntop.at = [[50, 100]]", ""), lowered);
    assert_eq!(
        with("[vary]\nside.of.up = {}\nside.of.down.top.at = [50, 100]", "--set side=down"),
        lowered
    );
    with("[looks.1]\ntop.layer.opacity = 0.25", "");
    assert_eq!(desk.piece("still.png")["looks"]["1"]["top.layer.opacity"].as_float(), Some(0.25));
    desk.run("sheet a.toml --sweep top.layer.opacity=0,1 --size 100 -o sheet.png");
    let sheet = desk.picture("sheet.png");
    assert_eq!(
        (sheet.at(22, 22), sheet.pixels().iter().filter(|&&pixel| pixel == BLUE).count()),
        (RED, 5000)
    );
    desk.run("render poster --seeds 0..2 --size 40 --traits traits.csv -o '{seed}.png'");
    assert!(
        text(&desk.read("traits.csv"))
            .starts_with("seed,art.scale,art.turns,art.width,art.length,scheme,file")
    );
}

#[test]
fn a_plot_has_a_pen_for_each_layer_and_lifts_it_outside_a_matte() {
    let desk = Desk::new();
    let lines = "{ name = 'lines', sketch = 'streamlines', matte = 'window', params = { background = 'white', palette = '#000,#f00' } }";
    let window = "{ name = 'window', sketch = 'shape', hidden = true, params = { at = [0, 300], width = 800, height = 900 } }";
    let title = "{ name = 'my title', sketch = 'text', params = { text = '</g>&', at = [600, 300], color = 'navy' } }";
    desk.write("a.toml", format!("layers = [{lines}, {window}, {title}]"));
    for flags in ["", "--nib none", "--pens 'lines=#00f,My Title=#000'"] {
        desk.run(&format!("render a.toml {flags} -o a.svg"));
        let svg = text(&desk.read("a.svg"));
        let document = usvg::roxmltree::Document::parse(&svg).unwrap();
        let pens: Vec<_> = document.descendants().filter(|node| node.has_tag_name("g")).collect();
        let label = |pen: &usvg::roxmltree::Node| {
            pen.attributes().find(|own| own.name() == "label").unwrap().value().to_lowercase()
        };
        assert_eq!(
            pens.iter().map(label).collect::<Vec<_>>(),
            ["1 lines", "2 my title"],
            "{flags}"
        );
        let xs = |pen: usize| -> Vec<f64> {
            let points = pens[pen]
                .children()
                .filter_map(|line| line.attribute("points"))
                .flat_map(|points| points.split(' '));
            points
                .map(|point| point.split(',').next().unwrap().parse::<f64>().unwrap() * 96.0 / 25.4)
                .collect()
        };
        assert!((399.0..401.0).contains(&xs(0).into_iter().fold(0.0, f64::max)), "{flags}");
        assert!(xs(1).len() > 50 && xs(1).iter().all(|&x| x > 420.0), "{flags}");
        assert_eq!(desk.piece("a.svg")["layers"][2]["params"]["text"].as_str(), Some("</g>&"));
    }
}

#[test]
fn one_pen_leaves_a_logos_pale_parts_bare_and_a_layer_with_no_lines_is_named() {
    let desk = Desk::new();
    let parts = "<path d='M0 0h9v9h-9z' fill='navy'/><path d='M3 3h3v3h-3z' fill='#ffe9a0'/>";
    desk.write(
        "logo.svg",
        format!("<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 9 9'>{parts}</svg>"),
    );
    desk.write("a.toml", "canvas = [90, 90]\nlayers = [{ sketch = 'warp' }, { sketch = 'picture', params.image = 'logo.svg' }]");
    let said = text(&desk.sh("flowfield render a.toml --nib 0.4mm -o a.png").stderr);
    assert!(said.contains("the layer warp is left out"), "{said}");
    let preview = desk.picture("a.png");
    assert!(preview.at(45, 45) == [255; 4] && preview.at(15, 45)[0] < 200);
}

#[test]
fn a_sketch_of_ones_own_lies_among_bundled_layers() {
    let desk = Desk::new();
    desk.run("new wind.rs");
    let layers = "{ preset = 'nimbus' }, { sketch = 'wind', matte = '!text' }, { sketch = 'text', hidden = true }";
    desk.write("a.toml", format!("canvas = [200, 150]\nlayers = [{layers}]"));
    desk.fails("render a.toml -o a.png", 2, &["a.toml:2", "wind", "--code"]);
    let mixed = desk.still("a.toml --code wind.rs --set wind.fade=0.2");
    desk.sh("mv still.png a.png");
    desk.fails("render a.png -o b.png", 1, &["never runs code"]);
    assert!(desk.still("a.png --code wind.rs") == mixed);
    let sky = desk.still("a.png --code wind.rs --set wind.layer.hidden=true");
    assert!(sky != mixed && sky == desk.still("nimbus --seed 0 --canvas 200x150"));
}

#[test]
fn the_manuals_pieces_render() {
    let desk = Desk::new();
    desk.write("font.ttf", epaint_default_fonts::UBUNTU_LIGHT);
    std::fs::copy(project("sketches/presets/files/gale.svg"), desk.path("logo.svg")).unwrap();
    desk.sh("ffmpeg -v error -f lavfi -i sine=d=1 song.mp3");
    let pieces: Vec<_> = code_blocks("docs/composing.md", "toml")
        .into_iter()
        .filter(|block| block.starts_with("canvas"))
        .collect();
    assert!(pieces.len() >= 4);
    for piece in pieces {
        desk.write("a.toml", &piece);
        let picture = desk.still("a.toml --size 120");
        assert!(picture.pixels().iter().any(|pixel| *pixel != picture.at(0, 0)), "{piece}");
    }
}
