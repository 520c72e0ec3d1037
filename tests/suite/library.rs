//! Rendering from a program, against the command line.

use flowfield::{App, Error, Piece};

use crate::support::*;

#[path = "../../sketches/flowfield.rs"]
mod flow;
#[path = "../../sketches/warp.rs"]
mod warp;

use flow::FlowField;

const FLAGS: &str = "flowfield --seed 7 --canvas 96x64 --set particles=40";

fn small() -> Result<Piece, Error> {
    let mut piece = Piece::new::<FlowField>(1);
    piece.set_seed(7);
    piece.set_canvas([96, 64])?;
    piece.set("particles", "40")?;
    Ok(piece)
}

#[test]
fn a_program_writes_the_bytes_that_the_command_line_does() -> Result<(), Error> {
    type Change = fn(&mut Piece) -> Result<(), Error>;
    let desk = Desk::new();
    let clip: Change = |piece| piece.set_steps(12..24);
    let cases: [(&str, &str, Change); _] = [
        ("png", "", |_| Ok(())),
        ("png", "--frame 20 --size 192 --depth 16 --transparent", |piece| {
            piece.set_step(20)?;
            piece.set_output("paper", "A4")?;
            piece.set_output("size", "192")?;
            piece.set_output("depth", "16")?;
            piece.set_output("transparent", "true")
        }),
        ("png", "--paper A6 --margin 9mm --dpi 30", |piece| {
            piece.set_output("size", "48x32")?;
            piece.set_output("paper", "A6")?;
            piece.set_output("margin", "9mm")?;
            piece.set_output("dpi", "30")
        }),
        ("svg", "--pens 2", |piece| {
            piece.set_output("pens", "2").and(piece.set_output("size", "9"))
        }),
        ("toml", "--loop 2 --frame 5", |piece| piece.set_loop(2.0).and(piece.set_step(5))),
        ("gif", "--loop 0.4", |piece| piece.set_loop(0.4)),
        ("gif", "--frames 5..10", clip),
        ("mp4", "--frames 12..24", clip),
        ("webm", "--frames 12..24", clip),
        ("mov", "--fps 30 --frames 6..12", |piece| {
            piece.set_steps(12..24).and(piece.set_output("fps", "30"))
        }),
    ];
    for (kind, flags, change) in cases {
        let (mut piece, ours, theirs) = (small()?, format!("a.{kind}"), format!("b.{kind}"));
        change(&mut piece)?;
        let notes = piece.save(desk.path(&ours))?;
        let said = desk.sh(&format!("flowfield render {FLAGS} {flags} -o {theirs}")).stderr;
        assert!(
            text(&said).lines().eq(notes.iter().chain([&format!("wrote {theirs}")])),
            "{notes:?}"
        );
        assert!(desk.read(&ours) == desk.read(&theirs), "{kind} {flags}");
        let opened = Piece::open::<FlowField>(desk.path(&theirs))?;
        assert_eq!(opened.to_string(), text(&desk.run(&format!("info {theirs}"))));
    }
    Ok(())
}

#[test]
fn a_take_from_text_gives_the_same_frames_and_opens_from_them() -> Result<(), Error> {
    let desk = Desk::new();
    let take = "sketch = 'warp'\nsteps = [0, 3]\noutput.size = [40, 30]\n\
                events = [{ step = 1, set = { warp = 1, finish.exposure = 1 } }]";
    desk.write("take.toml", take);
    desk.run("render take.toml -o theirs/");
    let piece = Piece::from_toml::<warp::Warp>(take)?;
    piece.save(desk.path("ours/"))?;
    assert_eq!(desk.list("ours"), ["00000.png", "00001.png", "00002.png", "take.toml"]);
    desk.sh("diff -r ours theirs");
    let app = App::new().sketch::<FlowField>().sketch::<warp::Warp>();
    assert_eq!(app.open(desk.path("ours"))?.to_string(), text(&desk.run("info theirs")));
    Ok(())
}

#[test]
fn a_program_is_refused_what_the_command_line_is() -> Result<(), Error> {
    let (desk, mut piece) = (Desk::new(), small()?);
    desk.write("mask.png", std::fs::read(project("tests/masks/gray.png")).unwrap());
    piece.set("mask", desk.path("mask.png").to_str().unwrap())?;
    piece.set_loop(0.1)?;
    let before = piece.to_string();
    for (outcome, part) in [
        (piece.save(desk.path("a.jpg")).map(drop), "end it with .png"),
        (piece.save(desk.path("mask.png")).map(drop), "which the piece reads"),
        (piece.save(desk.path("a.gif")).map(drop), "not a whole number of frames"),
        (piece.save("-").map(drop), "Player::pixels"),
        (piece.set_loop(f64::NAN), "loop: "),
        (piece.set_step(u32::MAX), "24 hours"),
        (piece.set_steps(5..5), "empty"),
        (piece.set_output("szie", "9"), "did you mean \"size\""),
        (piece.set_output("size", "50x50"), "[50, 33] fits"),
        (piece.set_output("fps", "61"), "fps: "),
        (Piece::open::<FlowField>(desk.path("mask.png")).map(drop), "no piece inside"),
        (Piece::from_toml::<FlowField>("\nsketch = 'warp'").map(drop), ":2: unknown sketch"),
    ] {
        let said = outcome.unwrap_err().to_string();
        assert!(said.contains(part), "{said}");
    }
    assert_eq!((piece.to_string(), desk.list("")), (before, vec!["mask.png".into()]));
    Ok(())
}
