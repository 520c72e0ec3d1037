//! Curves, vortices, attractors and obstacles that direct the flow.

use std::cell::RefCell;

use flowfield::prelude::*;
use flowfield::{Piece, Player, Streamline};

use crate::support::*;

thread_local! {
    static LINES: RefCell<Vec<Streamline>> = const { RefCell::new(Vec::new()) };
    static PLACES: RefCell<Vec<Point>> = const { RefCell::new(Vec::new()) };
}

/// A level stream, whose lines and particles the test can read.
struct Stream(Particles);

impl Sketch for Stream {
    const NAME: &str = "stream";
    type Params = ();

    fn new(cx: &Context, (): &()) -> Self {
        Self(Particles::scatter(cx, 3000).lifetime(20))
    }

    fn update(&mut self, cx: &Context, (): &()) {
        let field = cx.guided(|_| Point::new(1.0, 0.0));
        self.0.set_speed(6.0).set_inertia(0.8).advance(cx, &field);
        PLACES.with_borrow_mut(|all| all.extend(self.0.iter().map(|own| own.position)));
        if cx.step() == 0 {
            LINES.set(Streamlines::new(cx).spacing(6.0).trace(&field));
        }
    }

    fn draw(&self, _: &Context, (): &(), _: &mut Canvas) {}

    fn memory((): &()) -> Memory {
        Memory::UNKNOWN
    }

    fn tiling((): &(), _: Point) -> Tiling {
        Tiling::Pattern
    }
}

const MIDDLE: Point = Point::new(400.0, 300.0);
const DISC: &str =
    "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 9 9'><circle cx='4' cy='4' r='3'/></svg>";

/// The lines at the first step, and every place where a particle was in half a second.
fn follow(piece: &str) -> (Vec<Vec<Point>>, Vec<Point>) {
    let desk = Desk::new();
    desk.write("disc.svg", DISC);
    desk.write("a.toml", piece);
    let piece = Piece::open::<Stream>(desk.path("a.toml")).unwrap();
    Player::new(&piece, [8, 6]).unwrap().seek(30).unwrap();
    (LINES.take().into_iter().map(|line| line.points).collect(), PLACES.take())
}

fn with_guide(guide: &str) -> (Vec<Vec<Point>>, Vec<Point>) {
    follow(&format!("sketch = 'stream'\n[[guides]]\n{guide}"))
}

/// The middle and the direction of each part of the lines.
fn headings(lines: &[Vec<Point>]) -> impl Iterator<Item = (Point, Point)> {
    let parts = lines.iter().flat_map(|line| line.array_windows());
    parts.map(|&[from, to]| (from.lerp(to, 0.5), (to - from).normalize()))
}

#[test]
fn lines_round_a_disc_are_those_of_water_round_a_cylinder() {
    let (lines, places) =
        with_guide("kind = 'obstacle'\nfile = 'disc.svg'\nwidth = 160\nmargin = 0\nreach = 10000");
    let stream_function =
        |at: Point| (at.y - MIDDLE.y) * (1.0 - 6400.0 / (at - MIDDLE).dot(at - MIDDLE));
    let speed = |at: Point| {
        let slope = |by: Point| stream_function(at + by) - stream_function(at - by);
        Point::new(slope(Point::new(0.5, 0.0)), slope(Point::new(0.0, 0.5))).length()
    };
    let mut worst = 0.0_f32;
    for line in &lines {
        let own = stream_function(line[line.len() / 2]);
        // Where the water stands still, a line has no one place to be.
        let moving = line.iter().filter(|&&at| speed(at) > 0.25);
        worst =
            moving.map(|&at| (stream_function(at) - own).abs() / speed(at)).fold(worst, f32::max);
    }
    println!("the worst point is {worst} from its true line");
    assert!(worst < 0.5 && lines.len() > 50, "{worst}");
    let nearest =
        |points: &[Point]| points.iter().map(|at| at.distance(MIDDLE)).fold(f32::MAX, f32::min);
    assert!((79.9..84.0).contains(&nearest(&lines.concat())), "{}", nearest(&lines.concat()));
    assert!((79.9..81.0).contains(&nearest(&places)), "{}", nearest(&places));
}

#[test]
fn lines_circle_a_vortex_and_run_into_an_attractor_and_a_negative_strength_reverses_both() {
    for (kind, strength, turns) in
        [("vortex", 1, 0.25), ("vortex", -1, 0.75), ("attractor", 1, 0.5), ("attractor", -2, 0.0)]
    {
        let (lines, _) = with_guide(&format!(
            "kind = '{kind}'\nat = [400, 300]\nreach = 2000\nstrength = {strength}"
        ));
        let near: Vec<_> = headings(&lines)
            .filter(|own| (20.0..150.0).contains(&own.0.distance(MIDDLE)))
            .collect();
        assert!(near.len() > 1000);
        for (at, heading) in near {
            let wanted = Point::from_turns((at - MIDDLE).to_turns() + turns);
            assert!(heading.distance(wanted) < 0.01, "{kind} {strength} at {at:?}");
        }
        let inner = lines
            .iter()
            .filter(|line| kind == "vortex" && (20.0..150.0).contains(&line[0].distance(MIDDLE)));
        for line in inner {
            assert!(
                line.iter().all(|at| (at.distance(MIDDLE) - line[0].distance(MIDDLE)).abs() < 0.5)
            );
        }
    }
}

#[test]
fn the_flow_follows_a_curve_and_is_its_own_beyond_the_reach() {
    let points = [[100.0, 500.0], [400.0, 150.0], [700.0, 500.0]].map(Point::from);
    let (lines, _) =
        with_guide("kind = 'curve'\npoints = [[100, 500], ['50%', '25%'], '700,500']\nreach = 90");
    let curve = Shape::curve(&points);
    let course: Vec<_> = (0..=1000)
        .map(|i| i as f32 / 1000.0)
        .map(|share| (curve.point_at(share), curve.heading_at(share)))
        .collect();
    let (mut on, mut off) = (0, 0);
    for (at, heading) in headings(&lines).step_by(5) {
        let (nearest, turns) =
            course.iter().min_by(|a, b| a.0.distance(at).total_cmp(&b.0.distance(at))).unwrap();
        if nearest.distance(at) < 5.0 {
            on += 1;
            assert!(heading.distance(Point::from_turns(*turns)) < 0.08, "{at:?}");
        } else if nearest.distance(at) > 97.0 {
            off += 1;
            assert_eq!(heading, Point::new(1.0, 0.0), "{at:?}");
        }
    }
    assert!(on > 50 && off > 1000, "{on} {off}");
}

#[test]
fn on_a_tile_a_guide_reaches_round_the_edges() {
    let guide = "[[guides]]\nkind = 'obstacle'\npoints = [[-40, -40], [40, -40], [40, 40], [-40, 40]]\nmargin = 0";
    let in_far_corner = |tile: bool| {
        let (_, places) = follow(&format!("sketch = 'stream'\ntile = {tile}\n{guide}"));
        places.iter().filter(|at| at.x > 762.0 && at.y > 562.0).count()
    };
    assert!(in_far_corner(false) > 50);
    assert_eq!(in_far_corner(true), 0);
}

#[test]
fn a_guide_keeps_its_place_on_the_picture_when_its_layer_is_moved() {
    let layer = "[[layers]]\nsketch = 'stream'\nat = [500, 300]\nsize = 2";
    let (_, places) = follow(&format!(
        "{layer}\n[[guides]]\nkind = 'obstacle'\nfile = 'disc.svg'\nwidth = 160\nmargin = 20"
    ));
    let nearest =
        places.iter().map(|at| at.distance(Point::new(350.0, 300.0))).fold(f32::MAX, f32::min);
    assert!((49.9..51.0).contains(&nearest), "{nearest}");
}

const SWEEP: &str =
    "[[guides]]\nkind = 'curve'\npoints = [[0, 150], [100, 40], [240, 150]]\nreach = 60\n";
const SWIRL: &str = "[[guides]]\nname = 'swirl'\nkind = 'vortex'\nat = [60, 60]\nreach = 50\n";
const TITLED: &str = "canvas = [240, 180]\nseed = 2\n\
    [[layers]]\nname = 'flow'\nsketch = 'flowfield'\nparams = { particles = 1500, lifetime = 20, fade = 0.2, opacity = 1 }\n\
    [[layers]]\nname = 'title'\nsketch = 'shape'\nhidden = true\nparams = { width = 80, height = 80 }\n\
    [[guides]]\nname = 'round'\nkind = 'obstacle'\nlayer = 'title'\nreach = 30\n";

fn small(sketch: &str, guides: &str) -> String {
    format!("sketch = '{sketch}'\ncanvas = [240, 180]\nseed = 2\nstep = 40\n{guides}")
}

#[test]
fn every_sketch_with_a_field_is_guided_and_any_other_says_that_it_is_not() {
    let desk = Desk::new();
    for sketch in
        ["flowfield", "streamlines", "ribbons", "lic", "lettering", "gather", "portrait", "clouds"]
    {
        desk.write("free.toml", small(sketch, ""));
        desk.write("guided.toml", small(sketch, SWEEP));
        let said = text(&desk.sh("flowfield render guided.toml -o guided.png").stderr);
        let guided = desk.picture("guided.png");
        assert_eq!(guided == desk.still("free.toml"), sketch == "clouds", "{sketch}");
        assert_eq!(said.contains("has no field that guides act on"), sketch == "clouds", "{said}");
        assert!(
            desk.still("guided.toml --set curve.enabled=false") == desk.still("free.toml"),
            "{sketch}"
        );
    }
}

#[test]
fn a_layer_is_an_obstacle_where_and_while_it_shows_for_the_layers_that_are_named() {
    let desk = Desk::new();
    desk.write("a.toml", TITLED);
    let is_clear = |flags: &str, x: usize| {
        let picture = desk.still(&format!("a.toml --frame 200 {flags}"));
        (x - 20..x + 20).all(|x| (70..110).all(|y| picture.at(x, y) == BACKGROUND))
    };
    assert!(is_clear("", 120) && !is_clear("", 40));
    assert!(is_clear("--set title.at=40,90", 40) && !is_clear("--set title.at=40,90", 120));
    assert!(is_clear("--set round.on=flow", 120) && !is_clear("--set round.on=title", 120));
    assert!(!is_clear("--set title.layer.show=0,1", 120));
    // A layer that stands for a file is guided as it is when it shows.
    desk.write("b.toml", format!("canvas = [240, 180]\n[[layers]]\nsketch = 'streamlines'\nhidden = true\n[[layers]]\nsketch = 'picture'\nparams.image = 'streamlines'\n{SWEEP}"));
    assert!(desk.still("b.toml") != desk.still("b.toml --set curve.enabled=false"));
}

#[test]
fn its_values_take_keyframes_and_drives_and_a_loop_closes() {
    let desk = Desk::new();
    let keys = "[[keyframes]]\nat = 1\nset = { swirl.strength = -1, curve.points = [[0, 20], [240, 20]] }\n";
    desk.write(
        "still.toml",
        small("streamlines", &format!("params.smooth = true\n{SWEEP}{SWIRL}")),
    );
    desk.write("keyed.toml", small("streamlines", &format!("{SWEEP}{SWIRL}{keys}")));
    // Lines that move are smooth ones, without being asked.
    assert!(desk.still("keyed.toml --frame 0") == desk.still("still.toml"));
    let end = desk.still("still.toml --set swirl.strength=-1 --set 'curve.points=0,20; 240,20'");
    assert!(
        desk.still("keyed.toml --frame 60") == end && desk.still("keyed.toml --frame 30") != end
    );
    assert!(
        desk.still("still.toml --frame 30 --drive 'swirl.at=[60 + 120*t, 60]'")
            == desk.still("still.toml --set swirl.at=120,60")
    );
    desk.fails("render keyed.toml --loop 2 -o a.gif", 2, &["keyframes of curve.points"]);

    desk.write("a.toml", format!("{TITLED}{SWIRL}[drive]\nswirl.strength = 'sin(tau*phase)'"));
    assert!(
        desk.still("a.toml --loop 0.5 --frame 3") == desk.still("a.toml --loop 0.5 --frame 33")
    );
}

#[test]
fn every_export_reopens_and_the_bits_do_not_depend_on_threads_or_simd() {
    let desk = Desk::new();
    desk.write("disc.svg", DISC);
    let logo = "[[guides]]\nkind = 'obstacle'\nfile = 'disc.svg'\nat = ['80%', 40]\nwidth = 30\non = ['flow']\n";
    let lines = TITLED.replace(
        "'flowfield'\nparams = { particles = 1500, lifetime = 20, fade = 0.2, opacity = 1 }",
        "'streamlines'",
    );
    for (piece, endings) in
        [(TITLED, &["png", "gif", "mp4"][..]), (&lines, &["svg", "pdf", "tif", "jpg", "toml"])]
    {
        desk.write("a.toml", format!("{piece}{SWEEP}{SWIRL}{logo}"));
        let picture = desk.still("a.toml --frame 40");
        for ending in endings {
            let range = if ["gif", "mp4"].contains(ending) { "--frames 0..2" } else { "" };
            desk.run(&format!("render a.toml {range} -o b.{ending}"));
            assert!(
                desk.still(&format!("b.{ending} --frame 40 --fps 60 --size 240")) == picture,
                "{ending}"
            );
        }
        for (level, threads) in levels().into_iter().zip([1, 3, 2, 5, 1]) {
            desk.sh(&format!("FLOWFIELD_SIMD={level} RAYON_NUM_THREADS={threads} flowfield render a.toml --frame 40 -o c.png"));
            assert!(desk.picture("c.png") == picture, "{level}");
        }
    }
}

#[test]
fn a_wrong_guide_is_refused_with_its_line_and_its_cause() {
    let desk = Desk::new();
    let many = format!("kind = 'curve'\npoints = [{}]", "[1, 2],".repeat(1001));
    let crowd = format!("kind = 'vortex'\n{}", "[[guides]]\nkind = 'vortex'\n".repeat(64));
    for (guide, line, cause) in [
        ("reach = 9", 2, "needs a kind"),
        ("kind = 'vortx'", 3, "did you mean \"vortex\""),
        ("kind = 'curve'", 2, "a curve needs points"),
        ("kind = 'curve'\npoints = [[1, 2]]", 4, "needs 2 points or more"),
        ("kind = 'curve'\npoints = [[1, 2, 3], [4]]", 4, "is not a point"),
        ("kind = 'curve'\npoints = [[1, nan], [3, 4]]", 4, "curve.points"),
        ("kind = 'vortex'\nreach = 0", 4, "vortex.reach"),
        ("kind = 'vortex'\nraech = 9", 4, "did you mean \"reach\""),
        ("kind = 'vortex'\non = ['flow']", 4, "no layers"),
        ("kind = 'vortex'\nname = 'finish'", 4, "means something else"),
        (
            "kind = 'vortex'\nname = 'a'\n[[guides]]\nkind = 'vortex'\nname = 'A'",
            7,
            "are named \"A\"",
        ),
        ("kind = 'obstacle'", 2, "needs points, or a layer"),
        ("kind = 'obstacle'\npoints = [[1, 2], [3, 4]]", 4, "needs 3 points or more"),
        ("kind = 'obstacle'\nlayer = 'title'", 4, "no [[layers]]"),
        (&many, 4, "limit of 1000"),
        (&crowd, 130, "at most 64 guides"),
    ] {
        desk.write("a.toml", format!("sketch = 'flowfield'\n[[guides]]\n{guide}"));
        desk.fails("render a.toml -o a.png", 2, &[&format!("a.toml:{line}:"), cause]);
    }
    desk.write("a.toml", TITLED.replace("layer = 'title'", "layer = 'titel'"));
    desk.fails("render a.toml -o a.png", 2, &["did you mean \"title\""]);
    desk.write("a.toml", TITLED);
    desk.fails("render a.toml --set round.raech=9 -o a.png", 2, &["did you mean \"round.reach\""]);
    desk.fails("render a.toml --tile --set round.reach=9000 -o a.png", 2, &["round", "less reach"]);
}

#[test]
fn guides_of_no_size_or_of_a_huge_one_draw_something() {
    let desk = Desk::new();
    for guide in [
        "kind = 'curve'\npoints = [[5, 5], [5, 5]]",
        "kind = 'curve'\npoints = [[-1e6, -1e6], [1e6, 1e6], [0, 9]]\nreach = 10000",
        "kind = 'vortex'\nreach = 1\nstrength = -4",
        "kind = 'obstacle'\npoints = []",
        "kind = 'obstacle'\npoints = [[5, 5], [5, 5], [5, 5]]\nmargin = 0",
        "kind = 'obstacle'\npoints = [[0, 90], [120, 90], [240, 90]]\nmargin = 0\ngap = 0",
        "kind = 'obstacle'\npoints = [[1e6, 1e6], [1e6, 999999.9], [999999.9, 1e6]]\nmargin = 0",
        "kind = 'obstacle'\npoints = [[-1e6, 5e4], [1e6, 5e4], [0, 1e6]]\nreach = 10000",
    ] {
        desk.write("a.toml", small("streamlines", &format!("[[guides]]\n{guide}")));
        let picture = desk.still("a.toml");
        assert!(
            picture.pixels().iter().filter(|pixel| **pixel != picture.at(0, 0)).count() > 5000,
            "{guide}"
        );
    }
}

#[test]
fn the_manuals_pieces_draw() {
    let (desk, blocks) = (Desk::new(), code_blocks("docs/guides.md", "toml"));
    assert!(blocks.len() > 1);
    for block in blocks {
        desk.write("a.toml", &block);
        assert_eq!(
            text(&desk.sh("flowfield render a.toml --size 80 -o a.png").stderr),
            "wrote a.png\n"
        );
    }
}
