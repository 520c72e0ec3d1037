//! Looks, glides, blackouts and stirring in a piece's file.

use crate::support::*;

fn piece(sketch: &str, rest: &str) -> String {
    format!("format = 2\nsketch = '{sketch}'\nseed = 1\n{rest}")
}

#[test]
fn a_look_is_typed_in_any_of_its_ways_and_comes_back_out_of_a_picture() {
    let desk = Desk::new();
    for look in [
        "[looks.3]\nseed = 9\nscale = 0.01\nfinish.bloom = 0.5",
        "[Looks.3]\nSeed = 9\nset = { scale = 0.01, finish.bloom = 0.5 }\nspeed = 3",
        "[looks.3]\nseed = 9\n[looks.3.params]\nscale = 0.01\n'finish.bloom' = 0.5",
    ] {
        desk.write("set.toml", format!("sketch = 'flowfield'\n[params]\nspeed = 3\n{look}"));
        desk.run("render set.toml --set speed=2 --frame 1 --size 80 -o a.png");
        let saved = desk.piece("a.png");
        let expected: toml::Table =
            "[3]\nseed = 9\nscale = 0.01\n'finish.bloom' = 0.5".parse().unwrap();
        assert_eq!(
            (saved["looks"].as_table(), saved["format"].as_integer()),
            (Some(&expected), Some(3))
        );
    }
}

#[test]
fn a_wrong_look_or_glide_is_refused_with_its_line() {
    let desk = Desk::new();
    for (rest, parts) in [
        ("[looks.1]\nscale = 9", &["set.toml:5", "scale", "0.05"][..]),
        ("[looks.1]\nscael = 0.01", &["set.toml:5", "scale"]),
        ("[looks.1]\nseed = -1", &["set.toml:5", "seed"]),
        ("[looks.1]\nscale = 0.01\nset.scale = 0.02", &["set.toml:6", "twice"]),
        ("[looks.10]\nseed = 1", &["set.toml:4", "10"]),
        ("[[looks]]\nseed = 1", &["set.toml:4", "[looks.1]"]),
        ("[looks]\nseed = 1", &["set.toml:4", "[looks.1]"]),
        ("[[events]]\nstep = 1\nglide = -2", &["set.toml:6", "glide", "600"]),
    ] {
        desk.write("set.toml", piece("flowfield", rest));
        desk.fails("render set.toml -o a.png", 2, parts);
    }
    desk.fails("--glide soon", 2, &["--glide", "soon"]);
    desk.fails("--cycle -1", 2, &["--cycle"]);
    desk.fails("render --aspect screen -o a.png", 2, &["--aspect", "16:9"]);
}

#[test]
fn half_way_through_a_cross_fade_each_picture_has_half_of_the_light() {
    let desk = Desk::new();
    let event = "[[events]]\nstep = 10\nglide = 1\nset = { field = 'curl', background = '#fff' }\ndissolve = true";
    desk.write("fade.toml", piece("streamlines", event));
    let [mixed, old, new] =
        ["fade.toml", "streamlines", "streamlines --set field=curl --set background=#fff"]
            .map(|source| desk.still(&format!("{source} --seed 1 --frame 40 --size 200")).bytes);
    let half = |(a, b): (&u8, &u8)| level((light(*a) + light(*b)) / 2.0).round() as u8;
    let expected: Vec<u8> = old.iter().zip(&new).map(half).collect();
    assert!(largest_change(&mixed, &expected) <= 1 && mean_change(&old, &new) > 10.0);
}

#[test]
fn a_blackout_leaves_black_or_with_no_background_nothing() {
    let desk = Desk::new();
    desk.write("out.toml", piece("ribbons", "[[events]]\nstep = 10\nglide = 0.5\nblack = true"));
    for (flags, expected) in [("", [0, 0, 0, 255]), ("--transparent", [0; 4])] {
        let picture = desk.still(&format!("out.toml --frame 40 --size 64 {flags}"));
        assert!(
            picture
                .pixels()
                .iter()
                .all(|pixel| pixel[3] == expected[3] && (pixel[3] == 0 || *pixel == expected))
        );
    }
}

#[test]
fn every_sketch_with_a_field_is_stirred() {
    let desk = Desk::new();
    let stir = "[[events]]\nstep = 0\npointer = [200, 200]";
    for sketch in ["flowfield", "streamlines", "ribbons", "portrait", "lettering"] {
        desk.write("stirred.toml", piece(sketch, stir));
        let [plain, stirred] = [sketch, "stirred.toml"]
            .map(|source| desk.still(&format!("{source} --seed 1 --frame 100 --size 200")));
        assert!(mean_change(&plain.bytes, &stirred.bytes) > 0.2, "{sketch}");
        desk.run("render stirred.toml --frame 100 --size 200 -o saved.png");
        assert!(desk.still("saved.png") == stirred, "{sketch}");
    }
}
