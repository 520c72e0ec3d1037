//! Pictures that have to be right with no option given.

use flowfield::{Piece, Player, prelude::*};

use crate::support::*;

fn pixels_at<S: Sketch>(piece: &str, steps: impl IntoIterator<Item = u32>) -> Vec<u8> {
    let piece = Piece::from_toml::<S>(&format!("sketch = '{}'\n{piece}", S::NAME)).unwrap();
    let mut player = Player::new(&piece, S::CANVAS).unwrap();
    steps.into_iter().for_each(|step| player.seek(step).unwrap());
    player.pixels()
}

/// White and then red, meeting at a slant.
struct Slices<const AS_SEGMENTS: bool>;

impl<const AS_SEGMENTS: bool> Sketch for Slices<AS_SEGMENTS> {
    const NAME: &str = "slices";
    const CANVAS: [u32; 2] = [80, 80];
    type Params = ();

    fn new(_: &Context, _: &()) -> Self {
        Self
    }

    fn draw(&self, _: &Context, _: &(), canvas: &mut Canvas) {
        let at = |i: f32| Point::new(40.0 + 30.0 * i, 40.0 + 4.0 * i);
        let slices = [(-1.0, WHITE), (0.0, Color::hex(0xff0000))];
        if AS_SEGMENTS {
            return canvas
                .segments(slices.map(|(i, color)| Segment::new(at(i), at(i + 1.0), 60.0, color)));
        }
        for (i, color) in slices {
            canvas.line(at(i), at(i + 1.0), Stroke::new(60.0, color).cap(Cap::Butt));
        }
    }

    fn memory(_: &()) -> Memory {
        Memory::UNKNOWN
    }
}

#[test]
fn the_edge_between_slices_of_two_colours_is_smooth() {
    for bytes in [pixels_at::<Slices<false>>("", [0]), pixels_at::<Slices<true>>("", [0])] {
        let picture = Picture { size: [80, 80], bytes };
        let is_blended = |y: &usize| (30..50).any(|x| (30..225).contains(&picture.at(x, *y)[1]));
        assert!((20..60).filter(is_blended).count() > 28);
    }
}

params! {
    struct Habits {
        lifetime: u32 = 10;
        fade: f32 = 0.9;
    }
}

/// Whatever it does, it declares short lives and a quick fade.
struct Forgetful(Particles);

impl Sketch for Forgetful {
    const NAME: &str = "forgetful";
    const CANVAS: [u32; 2] = [60, 40];
    type Params = Habits;

    fn new(cx: &Context, p: &Habits) -> Self {
        Self(Particles::scatter(cx, 20).lifetime(p.lifetime))
    }

    fn update(&mut self, cx: &Context, _: &Habits) {
        self.0.set_edge(Edge::Wrap).advance(cx, &CurlField::new(cx.noise()).scale(0.05));
    }

    fn draw(&self, _: &Context, p: &Habits, canvas: &mut Canvas) {
        canvas.fade(p.fade);
        canvas.trails(&self.0, Stroke::new(1.0, WHITE).opacity(0.05));
    }

    fn memory(_: &Habits) -> Memory {
        Memory::trails(10, 0.9)
    }
}

#[test]
fn a_memory_that_is_declared_too_short_is_corrected() {
    for habit in ["lifetime = 200", "lifetime = 0", "fade = 0.02", "fade = 0"] {
        let piece = format!("params.{habit}");
        assert!(
            pixels_at::<Forgetful>(&piece, [2580]) == pixels_at::<Forgetful>(&piece, 0..=2580),
            "{habit}"
        );
    }
    let looped = "loop = 1\nparams.fade = 0.02";
    assert!(
        largest_change(
            &pixels_at::<Forgetful>(looped, [0]),
            &pixels_at::<Forgetful>(looped, 0..=1200)
        ) <= 1
    );
}

#[test]
fn a_loop_that_would_jump_is_refused_unless_it_means_to() {
    let desk = Desk::new();
    let small = "--seed 1 --size 40 --loop 1 -o a.png";
    desk.fails(
        &format!("render warp --drive 'scale=0.01+0.02*phase' {small}"),
        2,
        &["scale uses phase"],
    );
    desk.fails(
        &format!("render --set 'formula=color = t/4; [-v, u]' {small}"),
        2,
        &["formula uses t"],
    );
    for fine in [
        "warp --drive 'scale=0.01+0.02*fract(phase)'",
        "ridged --drive sun=phase",
        "--set formula=phase",
    ] {
        desk.run(&format!("render {fine} {small}"));
    }
}

#[test]
fn any_work_of_a_series_gives_any_other() {
    let desk = Desk::new();
    let vary = "sketch = 'warp'\nseed = 7\ncanvas = [24, 16]\n[vary]\npalette = ['ember', 'lagoon']\n\
                'finish.exposure' = { from = -1, to = 1 }\n[[events]]\nstep = 5\nseed = 7\n";
    for event in ["glide = 0.5", "set.palette = 'gray'", "set.palette = 'ember'"] {
        desk.write("a.toml", format!("{vary}{event}"));
        assert!(desk.still("a.toml --seed 7") == desk.still("a.toml"), "{event}");
        for (other, out) in [(3, "work.png"), (5, "work.png"), (3, "work.toml"), (5, "work.toml")] {
            desk.run(&format!("render a.toml --seed {other} -o {out}"));
            assert!(
                desk.still(&format!("{out} --seed 4")) == desk.still("a.toml --seed 4"),
                "{event}: {out}"
            );
        }
    }
}

#[test]
fn keyframes_go_on_through_a_cut() {
    let desk = Desk::new();
    let keyed = "[[keyframes]]\nat = 1\nease = 'hold'\nset.finish.exposure = -1";
    desk.write(
        "a.toml",
        format!("sketch = 'warp'\ncanvas = [24, 16]\n[[events]]\nstep = 50\nseed = 4\n{keyed}"),
    );
    let expected = desk.still("warp --canvas 24x16 --seed 4 --frame 20 --set finish.exposure=-1");
    assert!(desk.still("a.toml --frame 70") == expected && desk.still("still.png") == expected);
}

#[test]
fn a_typed_piece_is_of_the_newest_format() {
    let desk = Desk::new();
    let stirred = |format: &str| {
        let piece =
            "sketch = 'streamlines'\ncanvas = [160, 120]\n[[events]]\nstep = 0\npointer = [80, 60]";
        desk.write("a.toml", format!("{format}\n{piece}"));
        desk.still("a.toml")
    };
    assert!(stirred("") == stirred("format = 3") && stirred("") != stirred("format = 1"));
}

#[test]
fn a_frame_is_one_moment_in_every_command() {
    let desk = Desk::new();
    desk.write("a.toml", "sketch = 'warp'\ncanvas = [24, 16]\noutput.fps = 30");
    desk.run("sheet a.toml --frame 20 --seeds 0..1 -o sheet.png");
    desk.run("render a.toml --frame 20 -o a.png");
    assert_eq!(
        ["sheet.png", "a.png"].map(|file| desk.piece(file)["step"].clone()),
        [40.into(), 40.into()]
    );
}

#[test]
fn lines_are_smooth_when_their_field_moves_and_only_then() {
    let desk = Desk::new();
    for sketch in ["streamlines", "ribbons"] {
        let drawn = |flags: &str| {
            desk.still(&format!("{sketch} --seed 1 --canvas 200x160 --frame 9 {flags}"))
        };
        for moving in ["--set drift=0.002", "--drive 'turns=1+wave(9)'", "--set formula=u+t"] {
            assert!(
                drawn(moving) == drawn(&format!("{moving} --set smooth=on")),
                "{sketch} {moving}"
            );
        }
        let pulsing = "--drive 'finish.exposure=wave(9)'";
        assert!(drawn(pulsing) == drawn(&format!("{pulsing} --set smooth=false")), "{sketch}");
    }
}

#[test]
fn a_plot_is_planned_for_a_fineliner_unless_it_asks_for_raw_lines() {
    let desk = Desk::new();
    let lines = |flags: &str| {
        desk.run(&format!("render --seed 1 --canvas 200x150 {flags} -o a.svg"));
        text(&desk.read("a.svg")).split_once("</metadata>").unwrap().1.to_owned()
    };
    assert!(lines("") == lines("--nib 0.4mm") && lines("") != lines("--nib none"));
    desk.run("render a.svg -o b.svg");
    assert!(desk.read("a.svg") == desk.read("b.svg"));
    lines("");
    assert!(desk.still("a.svg") == desk.still("--seed 1 --canvas 200x150"));
}

#[test]
fn a_field_that_its_symmetry_would_cancel_is_drawn() {
    let desk = Desk::new();
    for flags in
        ["--set mirror=true --set 'formula=[-v, u]'", "--set symmetry=3 --set 'formula=[1, 0]'"]
    {
        let picture = desk.still(&format!("--seed 1 --canvas 100x100 --frame 30 {flags}"));
        assert!(
            picture.pixels().iter().filter(|&&pixel| pixel != BACKGROUND).count() > 5000,
            "{flags}"
        );
    }
}

#[test]
fn a_shaded_print_has_a_white_margin_and_says_why_it_is_not_transparent() {
    let desk = Desk::new();
    let page = "--seed 1 --frame 0 --paper A6 --margin 10mm --dpi 20";
    assert_eq!(desk.still(&format!("ridged {page}")).at(0, 0), [255; 4]);
    assert_eq!(desk.still(&format!("flowfield {page}")).at(0, 0), BACKGROUND);
    let said = |sketch: &str| {
        text(
            &desk.sh(&format!("flowfield render {sketch} --size 40 --transparent -o a.png")).stderr,
        )
    };
    assert!(said("warp").contains("shades every pixel") && !said("flowfield").contains("opaque"));
}

#[test]
fn a_usual_aspect_has_its_exact_size() {
    let desk = Desk::new();
    for (aspect, size) in [
        ("9:16", [1080, 1920]),
        ("16:9", [1920, 1080]),
        ("4:5", [1080, 1350]),
        ("3:2", [3000, 2000]),
    ] {
        desk.run(&format!("render --aspect {aspect} -o a.toml"));
        desk.run(&format!("render a.toml --size {} -o b.toml", size[0]));
        assert_eq!(
            desk.piece("b.toml")["output"]["size"],
            toml::Value::from(size.to_vec()),
            "{aspect}"
        );
    }
}

#[test]
fn a_mask_and_a_layout_both_apply() {
    let cx = Context::new(1, [100, 100], 0);
    let desk = Desk::new();
    image::GrayImage::from_fn(100, 100, |x, _| image::Luma([if x < 50 { 200 } else { 0 }]))
        .save(desk.path("a.png"))
        .unwrap();
    let flags = "--set mask=a.png --set layout=disc --set cover=0.3 --set feather=0.05 --set speed=0.2 --set lifetime=5";
    let picture = desk.still(&format!("--seed 1 --canvas 100x100 --frame 20 {flags}"));
    let inked =
        (0..100 * 100).map(|i| [i % 100, i / 100]).filter(|&[x, y]| picture.at(x, y) != BACKGROUND);
    let inked: Vec<_> = inked.map(|[x, y]| Point::new(x as f32, y as f32)).collect();
    assert!(
        inked.len() > 1000 && inked.iter().all(|at| at.x < 54.0 && at.distance(cx.center()) < 36.0)
    );
}

#[test]
fn a_dark_logo_on_white_is_the_same_mask_as_a_picture_and_as_an_svg() {
    let (desk, cx) = (Desk::new(), Context::new(1, [100, 100], 0));
    let svg = r##"<svg viewBox="0 0 100 100"><rect width="100" height="100" fill="#fff"/><rect x="30" y="30" width="40" height="40" fill="#123"/></svg>"##;
    desk.write("a.svg", svg);
    let pixel = |x, y| {
        image::Rgb(if [x, y].iter().all(|i| (30..70).contains(i)) {
            [17_u8, 34, 51]
        } else {
            [255; 3]
        })
    };
    for name in ["a.png", "a.jpg"] {
        image::RgbImage::from_fn(100, 100, pixel).save(desk.path(name)).unwrap();
    }
    for name in ["a.svg", "a.png", "a.jpg"] {
        let mask = Mask::open(desk.path(name)).unwrap();
        assert_eq!(
            [cx.center(), Point::new(9.0, 9.0)].map(|at| mask.brightness(&cx, at)),
            [1.0, 0.0],
            "{name}"
        );
    }
}

#[test]
fn a_text_that_there_is_no_memory_for_is_refused() {
    let desk = Desk::new();
    desk.write(
        "a.toml",
        format!("sketch = 'lettering'\nparams.text = '{}'", "goes on and on 89\\n".repeat(1600)),
    );
    desk.sh_fails(
        "ulimit -v 2097152; flowfield render a.toml --threads 2 -o a.png",
        1,
        &["memory", "shorter text"],
    );
}
