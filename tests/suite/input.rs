//! Input as people type it.

use crate::support::*;

const CLEAN: &str = "format = 1\nsketch = \"flowfield\"\nseed = 7\ncanvas = [120, 90]\nstep = 30\n\n[params]\nparticles = 1200\nturns = 2.0\nfield = \"even\"\nbackground = \"#ffffff\"\npalette = \"#112233,#cc3333\"\n";

#[test]
fn untidy_piece_files_give_the_clean_picture() {
    let desk = Desk::new();
    desk.write("clean.toml", CLEAN);
    let clean = desk.still("clean.toml");
    let gimp =
        b"GIMP Palette\nName: two\nColumns: 2\n# 1 2 3\n 17  34  51\tBleu fonc\xe9\n\n204 51 51";
    desk.write("colors/two.GPL", gimp);
    desk.write("colors/two.hex", "\u{feff}112233\r\n#CC3333 \r\n\r\n");
    let swaps = [
        ("format", "\u{feff}format"),
        ("\n", "\r\n"),
        ("\n", " # a comment\n"),
        (" = ", "="),
        ("2.0", "2"),
        ("1200", "1200.0"),
        ("1200", "1_200"),
        ("seed = 7", "Seed = 7.0"),
        ("flowfield", "FlowField"),
        ("[params]", "[PARAMS]"),
        ("field = \"even\"", "Field = 'EVEN'"),
        ("format = 1\n", ""),
        ("particles = 1200\n", ""),
        ("#ffffff", "#FFF"),
        ("#ffffff", "ffffff"),
        ("#ffffff", "White"),
        ("[120, 90]", "'120×90'"),
        ("\"#112233,#cc3333\"", "['#123', 'C33']"),
        (",#", " #"),
        ("\"#ffffff\"", "0xFFffff"),
        ("\"#ffffff\"", "[255, 255, 255]"),
        ("#ffffff", "RGB(100% 100% 100% / 1)"),
        ("#ffffff", "hsl(-20deg, 0%, 100%)"),
        ("#ffffff", "oklch(1 0 0)"),
        ("\"#112233,#cc3333\"", "[[17, 34, 51], 0xcc3333]"),
        ("#112233,#cc3333", "rgb(17,\u{a0}34, 51), rgba(204,51,51,1)"),
        ("\"#112233,#cc3333\"", "[['#123', '#c33']]"),
        ("#112233,#cc3333", "112233-cc3333"),
        ("#112233,#cc3333", "https://example.com/palette/112233-cc3333"),
        ("#112233,#cc3333", "['#112233ff', '0xcc3333']"),
        ("#112233,#cc3333", "colors/two.GPL"),
        ("#112233,#cc3333", "colors/two.hex"),
        ("turns = 2.0", "turns = 2.000\noctaves = 4.000"),
        ("[120, 90]", "'120px x 90PX'"),
    ];
    for (tidy, untidy) in swaps {
        desk.write("my pièce.TOML", CLEAN.replace(tidy, untidy));
        assert!(desk.still("'my pièce.TOML'") == clean, "{untidy:?}");
    }
    desk.run("render clean.toml --set palette=colors/two.hex --size 120px -o held.png");
    desk.sh("rm -r colors");
    assert!(desk.still("held.png") == clean);
    desk.write("-dash.toml", CLEAN);
    desk.run("render -dash.toml -o -out.PNG");
    assert!(desk.picture("-out.PNG") == clean && desk.still("-out.PNG") == clean);
    for canvas in ["120X90", "120×90", "'120 x 90'"] {
        assert!(desk.still(&format!("FLOWFIELD --seed 7 --frame 30 --canvas {canvas} --set 'Field = Even' --set background=WHITE --set palette=123,c33")) == clean);
    }
}

#[test]
fn wrong_piece_files_get_the_line_the_cause_and_a_cure() {
    let desk = Desk::new();
    let cases: [(&str, &str, &[&str]); _] = [
        ("turns = 2.0", "scale = 0,004", &[":9:", "with a point"]),
        ("turns = 2.0", "scale = '0,004'", &[":9:", "with a point"]),
        ("turns", "scael", &[":9:", "unknown parameter \"scael\"; did you mean \"scale\"?"]),
        ("seed = 7", "seed\u{a0}= 7", &[":3:", "no-break"]),
        ("2.0", "9", &[":9:", "turns", "0 to 8"]),
        ("2.0", "nan", &[":9:", "not a number"]),
        ("2.0", "[1, 2]", &[":9:", "0 to 8"]),
        ("1200", "1200.5", &[":8:", "whole number"]),
        ("\"even\"", "even", &[":10:", "quotes"]),
        ("\"even\"", "“even”", &[":10:", "straight quotes"]),
        ("#ffffff", "#ffffff80", &[":11:", "opacity"]),
        ("\"#ffffff\"", "255", &[":11:", "\"#ffffff\" for that grey", "\"#225555\""]),
        ("\"#ffffff\"", "112233", &[":11:", "write \"#112233\""]),
        ("\"#ffffff\"", "1e5", &[":11:", "number 1e5"]),
        ("\"#ffffff\"", "0xfff", &[":11:", "write \"#ffffff\""]),
        ("\"#ffffff\"", "[1, 0, 0]", &[":11:", "out of 1 or out of 255"]),
        ("\"#ffffff\"", "[0.1, 0.2, 0.3]", &[":11:", "0 to 255"]),
        ("#ffffff", "rgb(300, 0, 0)", &[":11:", "0 to 255"]),
        ("#ffffff", "rgba(1, 2, 3, 0.5)", &[":11:", "opacity"]),
        ("\"#112233,#cc3333\"", "[255, 200, 100]", &[":12:", "#ffc864"]),
        ("\"#112233,#cc3333\"", "[111, 222]", &[":12:", "number 111"]),
        ("#112233,#cc3333", "[[255, 200, 100]]", &[":12:", "rgb(11, 57, 84)"]),
        ("#112233,#cc3333", "rgb(1, 2), red", &[":12:", "\"rgb(1, 2)\" is not"]),
        ("[params]", "[output]\npens = [111, 222]\n[params]", &[":8:", "number 111"]),
        ("1200", "10.000", &[":8:", "10000 or 10"]),
        ("1200", "1.200", &[":8:", "write 1200"]),
        ("format = 1", "format = 4\nlayers = 3", &[":1:", "later release"]),
        ("seed = 7", "sede = 7", &[":3:", "did you mean \"seed\""]),
        ("seed = 7", "seed = 7\nSEED = 8", &[":4:", "twice"]),
        ("seed = 7", "scale = 0.01", &[":3:", "[params]"]),
        ("sketch = \"flowfield\"\n", "", &["names no sketch"]),
        (
            "[params]",
            "[[keyframes]]\nat = 1\nset = { field = 'curl' }\n[params]",
            &[":9:", "cannot ease"],
        ),
        ("[params]", "[output]\nsize = [100, 100]\n[params]", &[":8:", "[100, 75]"]),
    ];
    for (right, wrong, parts) in cases {
        desk.write("piece.toml", CLEAN.replace(right, wrong));
        desk.fails("render piece.toml -o a.png", 2, &[&["piece.toml:"], parts].concat());
    }
    assert_eq!(desk.list(""), ["piece.toml"]);
}

#[test]
fn wrong_flags_get_one_message() {
    let desk = Desk::new();
    desk.write("clean.toml", CLEAN);
    desk.write("wrong.gpl", "GIMP Palette\n1 2 3\n1 2 300");
    desk.write("long.hex", "123\n".repeat(65));
    for (flags, part) in [
        ("flowfeld", "did you mean \"flowfield\""),
        ("--set scael=1", "did you mean \"scale\""),
        ("--set scale=1", "0.0005 to 0.05"),
        ("--set scale", "NAME=VALUE"),
        ("--set palette=embr", "\"ember\""),
        ("--seed -1", "0 to 4294967295"),
        ("--threads 0", "1 to"),
        ("--size 0", "1 to 32768"),
        ("--canvas 800", "1920x1080"),
        ("--frames 0..9", "--frame N"),
        ("--depth 12", "8 or 16"),
        ("--pens 2", "only for SVG"),
        ("--margin 5mm", "--paper"),
        ("--paper 8.5x11", "8.5x11in"),
        ("--paper 40x50", "40x50cm"),
        ("--size 1.920", "write 1920"),
        ("--set palette=wrong.gpl", "wrong.gpl:3: expected three levels"),
        ("--set palette=long.hex", "65 colours"),
        ("--paper A4 --margin 20cm", "no room"),
        ("--resume", "folder"),
        ("clean.toml --size 400x400", "400x300 fits, or add --aspect"),
    ] {
        desk.fails(&format!("render {flags} -o a.png"), 2, &[part]);
    }
    desk.fails("render -o a.bmp", 2, &[".png"]);
    desk.fails("render --frames 9..9 -o a/", 2, &["empty"]);
    desk.fails("render missing.toml -o a.png", 1, &["missing.toml"]);
    desk.fails("render -o no/such/a.png", 1, &["no/such/a.png"]);
    desk.fails("render -o clean.toml/frames/", 1, &["cannot write clean.toml/frames"]);
    desk.sh_fails("FLOWFIELD_SIMD=avx9 flowfield list", 2, &["avx2"]);
    desk.fails("", 1, &["render"]);
    assert_eq!(desk.list(""), ["clean.toml", "long.hex", "wrong.gpl"]);
}

#[test]
fn shapes_keep_the_area() {
    let desk = Desk::new();
    assert_eq!(desk.still("--frame 0 --aspect 9:16").size, [520, 924]);
    assert_eq!(desk.still("still.png --size 1080x1920").size, [1080, 1920]);
    desk.still("--frame 0 --size 192x108");
    assert_eq!(desk.piece("still.png")["canvas"].to_string(), "[924, 520]");
}

#[test]
fn a_mask_is_found_from_its_piece_and_missed_when_it_changes() {
    let desk = Desk::new();
    let mask = |name: &str| std::fs::read(project("tests/masks").join(name)).unwrap();
    desk.write("art/masks/m.png", mask("gray.png"));
    desk.write("art/piece.toml", "sketch = 'flowfield'\nstep = 1\n[params]\nmask = 'masks/m.png'");
    let picture = desk.still("art/piece.toml");
    assert!(
        (0..600).all(|y| picture.at(420, y) == BACKGROUND)
            && picture.pixels().iter().any(|pixel| *pixel != BACKGROUND)
    );
    assert_eq!(desk.piece("still.png")["params"]["mask"]["path"].as_str(), Some("art/masks/m.png"));
    desk.sh("mkdir elsewhere; cd elsewhere; flowfield render ../still.png -o again.png");
    assert!(desk.still("elsewhere/again.png") == picture);
    desk.write("art/masks/m.png", mask("rotated.jpg"));
    desk.fails("render still.png -o b.png", 1, &["m.png has changed", "--set mask="]);
    desk.run("render still.png --set mask=art/masks/m.png -o b.png");
    desk.sh("rm art/masks/m.png");
    desk.fails("render still.png -o b.png", 1, &["mask", "m.png"]);
}

#[test]
fn a_file_with_no_piece_says_so() {
    let desk = Desk::new();
    desk.write("a.svg", "<svg xmlns='http://www.w3.org/2000/svg'/>");
    desk.sh("for kind in png gif mp4 webm mov jpg; do ffmpeg -v error -f lavfi -i color=s=16x16 -frames:v 1 a.$kind; done");
    for file in desk.list("") {
        desk.fails(&format!("info {file}"), 1, &[&format!("{file} has no piece inside")]);
    }
}

#[test]
fn data_goes_to_standard_output_and_quiet_says_nothing_else() {
    let desk = Desk::new();
    assert!(
        text(&desk.run("list"))
            .lines()
            .map(|line| line.split(' ').next().unwrap())
            .eq(SKETCHES.into_iter().chain(SIMULATIONS).chain(LAYER_SKETCHES))
    );
    assert!(text(&desk.run("params flowfield")).contains("Smaller values give wider swirls."));
    assert!(
        text(&desk.run("completions bash")).contains("--frames")
            && text(&desk.run("render --help")).contains("Examples:")
    );
    let loud = desk.sh("flowfield render --size 8 -o a.png");
    assert!(
        loud.stdout.is_empty()
            && text(&loud.stderr).contains(&format!("seed {}", desk.piece("a.png")["seed"]))
    );
    assert!(desk.sh("flowfield render --size 8 --quiet -o a.png").stderr.is_empty());
}

#[test]
fn long_work_shows_a_progress_bar_on_a_terminal() {
    let desk = Desk::new();
    for (flags, count) in [
        ("--size 50 --frames 0..5000000 -o - > /dev/null", "/5000000 frames"),
        ("warp --size 20000 -o a.png", "/15000 rows"),
    ] {
        let line = format!("exec script -qfc 'flowfield render {flags}' screen > /dev/null");
        let mut terminal = desk.shell(&line).env("TERM", "xterm").spawn().unwrap();
        wait_for("the bar", || {
            std::fs::read(desk.path("screen")).ok().filter(|shown| text(shown).contains(count))
        });
        signal(&terminal, "TERM");
        terminal.wait().unwrap();
    }
}

#[test]
fn a_small_number_of_pens_is_a_count_and_six_hex_digits_are_a_colour() {
    let desk = Desk::new();
    let write = |pens| desk.write("a.toml", format!("sketch = 'ribbons'\noutput.pens = {pens}"));
    for (pens, read) in [("[2]", "2"), ("0x10", "16"), ("0x000010", "[\"#000010\"]")] {
        write(pens);
        assert_eq!(desk.piece("a.toml")["output"]["pens"].to_string(), read);
    }
    write("100");
    desk.fails("info a.toml", 2, &["1 to 64"]);
}
