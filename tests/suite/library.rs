//! Rendering from a program, against the command line.

use flowfield::{Error, Piece, prelude::*};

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
        (piece.save(desk.path("a.bmp")).map(drop), "end it with .png"),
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

params! {
    struct Files {
        photo: Option<Image> = None;
        logo: Option<Shape> = None;
        font: Font = None;
    }
}

/// A bar for each file, as long as something that it holds.
struct Dossier;

impl Sketch for Dossier {
    const NAME: &str = "dossier";
    const CANVAS: [u32; 2] = [100, 3];
    type Params = Files;

    fn new(_: &Context, _: &Files) -> Self {
        Self
    }

    fn draw(&self, _: &Context, p: &Files, canvas: &mut Canvas) {
        let lengths = [
            p.photo.as_ref().map_or(0.0, |photo| photo.size()[0] as f32),
            p.logo.as_ref().map_or(0.0, |logo| logo.bounds().size.x),
            if p.font == Font::default() { 0.0 } else { 5.0 },
        ];
        for (row, length) in lengths.into_iter().enumerate() {
            canvas.rect(Point::new(0.0, row as f32), Point::new(length, 1.0), WHITE);
        }
    }

    fn memory(_: &Files) -> Memory {
        Memory::UNKNOWN
    }
}

#[test]
fn each_kind_of_file_is_found_from_its_piece_spared_and_missed_when_it_changes() -> Result<(), Error>
{
    let desk = Desk::new();
    let files = [
        ("photo", "photo.png", std::fs::read(project("tests/masks/gray.png")).unwrap()),
        (
            "logo",
            "logo.svg",
            b"<svg xmlns='http://www.w3.org/2000/svg'><path d='M2 2h9v4z'/></svg>".into(),
        ),
        ("font", "font.ttf", epaint_default_fonts::UBUNTU_LIGHT.into()),
    ];
    let mut piece = "sketch = 'dossier'\nstep = 0\n[params]\n".to_owned();
    for (name, file, bytes) in &files {
        desk.write(&format!("art/files/{file}"), bytes);
        piece += &format!("{name} = 'files/{file}'\n");
    }
    desk.write("art/piece.toml", piece);
    let render = |from, to: &str| Piece::open::<Dossier>(desk.path(from))?.save(desk.path(to));
    render("art/piece.toml", "a.png")?;
    render("a.png", "b.png")?;
    let bar = |y| (0..100).filter(|&x| desk.picture("b.png").at(x, y) == [255; 4]).count();
    assert_eq!([0, 1, 2].map(bar), [64, 9, 5]);
    for (name, file, bytes) in &files {
        let (path, checksum) = (format!("art/files/{file}"), crc32fast::hash(bytes));
        let line = format!("/{file}\", checksum = {checksum:#010x} }}");
        assert!(text(&desk.read("b.png")).contains(&line), "{line}");
        let refusal = |to| render("a.png", to).unwrap_err().to_string();
        assert!(*name == "font" || refusal(&path).contains("which the piece reads"));
        desk.write(&path, [bytes, &b" "[..]].concat());
        assert!(refusal("b.png").contains(&format!("{file} has changed")));
        desk.sh(&format!("rm {path}"));
        assert!(refusal("b.png").starts_with(&format!("{name}: cannot read")));
        desk.write(&path, bytes);
    }
    assert!(Piece::new::<Dossier>(0).to_string().starts_with("format = 3\n"));
    Ok(())
}
