//! Typed fields, through the program.

use flowfield::{Piece, Player, prelude::*};

use crate::support::*;

const SMALL: &str = "--seed 7 --canvas 200x150";

#[test]
fn the_textbook_formula_draws_the_built_in_picture() {
    let (desk, typed) = (Desk::new(), "--set 'formula=noise(x*scale, y*scale) * turns'");
    for settings in
        ["", "--loop 2 --frame 50 --set basis=simplex --set octaves=2", "--set symmetry=3"]
    {
        let built_in = desk.still(&format!("{SMALL} {settings}"));
        assert!(desk.still(&format!("{SMALL} {settings} {typed}")) == built_in, "{settings}");
    }
    for sketch in ["streamlines", "ribbons"] {
        let built_in = desk.still(&format!("{sketch} {SMALL} --set turns=1"));
        assert!(desk.still(&format!("{sketch} {SMALL} --set turns=1 {typed}")) == built_in);
        assert!(desk.still(&format!("{sketch} {SMALL} --set 'formula=[-v, u]'")) != built_in);
    }
}

#[test]
fn a_formula_has_the_same_bits_everywhere_and_reopens() {
    let desk = Desk::new();
    let formula = "r = length(u, v)^0.7;\nif(r < 0.5 && u > v, curl(u, v), heading(turn(u, v) + \
        tanh(r) * wave(2 + r))) * exp(-r) + [tan(t) / u, floor(3*v) % 2] * min(r, 0.1)";
    desk.write(
        "a.toml",
        format!("sketch = 'flowfield'\nparams.formula = '{0}{0}{formula}{0}{0}'", "'"),
    );
    let first = desk.still(&format!("a.toml {SMALL} --frame 40"));
    assert!(first.pixels().iter().filter(|pixel| **pixel != BACKGROUND).count() > 5000);
    for (level, threads) in levels().into_iter().zip(1..) {
        desk.sh(&format!(
            "FLOWFIELD_SIMD={level} flowfield render still.png --threads {threads} -o b.png"
        ));
        assert!(desk.picture("b.png") == first, "{level}");
    }
    desk.run("render still.png -o a.svg");
    let piece = desk.piece("a.svg");
    assert!(piece["params"]["formula"].as_str() == Some(formula));
}

#[test]
fn nothing_that_is_not_a_number_reaches_the_ink() {
    let desk = Desk::new();
    let still =
        |formula: &str| desk.still(&format!("{SMALL} --frame 20 --set 'formula={formula}'"));
    assert!(still("[1, 0]") != still("[0, 1]"));
    assert!(still("[sqrt(-x) + 1, y/0 + log(0)]") == still("[1, 0]"));
    assert!(still("color = 9; [x^14/1e20, 0] + [1e9, 0]") == still("color = 1; [50, 0]"));
}

#[test]
fn a_wrong_formula_is_refused_with_its_place() {
    let desk = Desk::new();
    let parts = ["formula: column 3", "did you mean \"noise\""];
    desk.fails("render --set 'formula=2*nosie(x, y)' -o a.png", 2, &parts);
    desk.fails(
        &format!("render --set 'formula={}' -o a.png", "(".repeat(100_000)),
        2,
        &["1000 characters"],
    );
    desk.fails("render --set 'formula=u + t/3' --loop 2 -o a.gif", 2, &["formula uses t", "wave("]);
    desk.run("render --set 'formula=u + t/2' --loop 2 -o a.toml");
    for (line, part) in [
        ("formula = 'x * palette'", "a.toml:3: formula: column 5: unknown name"),
        ("formula = [-v, u]", "in quotes"),
        ("formula = noise(x, y)", "in quotes"),
        ("formula = [1, 0]", "in quotes"),
    ] {
        desk.write("a.toml", format!("sketch = 'flowfield'\n[params]\n{line}"));
        desk.fails("render a.toml -o a.png", 2, &[part]);
    }
}

params! {
    struct Params {
        gain: f32 = 2.0, 0.0..=9.0;
        radius: Formula = "gain * (x + t) / 10";
    }
}

struct Dot;

impl Sketch for Dot {
    const NAME: &str = "dot";
    const CANVAS: [u32; 2] = [100, 100];
    type Params = Params;

    fn new(_: &Context, _: &Params) -> Self {
        Self
    }

    fn draw(&self, cx: &Context, p: &Params, canvas: &mut Canvas) {
        let radius = p.radius.field(cx.noise()).map_or(p.gain, |radius| radius.number(cx.center()));
        canvas.circle(cx.center(), radius, WHITE);
    }

    fn memory(_: &Params) -> Memory {
        Memory::NONE
    }
}

#[test]
fn a_sketch_declares_its_own_and_is_drawn_again_when_the_time_matters() {
    let mut piece = Piece::new::<Dot>(0);
    let radii = |piece: &Piece| {
        let mut player = Player::new(piece, [100, 100]).unwrap();
        [0, 3000].map(|step| {
            player.seek(step).unwrap();
            let area = player.pixels().iter().step_by(4).filter(|&&red| red > 187).count();
            (area as f32 / std::f32::consts::PI).sqrt().round()
        })
    };
    assert_eq!(radii(&piece), [10.0, 20.0]);
    piece.set_drive("gain", "2 * gain").unwrap();
    assert_eq!(radii(&piece), [20.0, 40.0]);
    piece.set("radius", " ").unwrap();
    assert_eq!(radii(&piece), [4.0, 4.0]);
}

#[test]
fn the_manual_s_commands_run() {
    let desk = Desk::new();
    let blocks = code_blocks("docs/formulas.md", "sh");
    assert!(!blocks.is_empty());
    blocks.iter().for_each(|block| _ = desk.sh(block));
    for block in code_blocks("docs/formulas.md", "toml") {
        desk.write("a.toml", block);
        desk.still("a.toml --frame 5");
    }
}
