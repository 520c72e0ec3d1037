//! The sketch `slime`, and drawing a grid.

use flowfield::prelude::*;
use flowfield::{Piece, Player};

use crate::support::*;

const SIDE: usize = 200;
const MIDDLE: Point = Point::new(100.0, 100.0);

/// The mould in grey on black, with more lines of a piece.
fn grown(desk: &Desk, more: &str) -> Picture {
    let params = "{ size = 0.5, palette = 'gray', background = 'black' }";
    let head = format!("sketch = 'slime'\nseed = 3\ncanvas = [{SIDE}, {SIDE}]\nparams = {params}");
    desk.write("mould.toml", format!("{head}\n{more}"));
    desk.still("mould.toml --frame 100")
}

fn level_at(picture: &Picture, at: Point) -> f64 {
    picture.at(at.x as usize, at.y as usize)[0].into()
}

/// The middles of the pixels within a distance of the canvas's middle.
fn within(radius: f32) -> impl Iterator<Item = Point> {
    let all =
        (0..SIDE * SIDE).map(|i| Point::new((i % SIDE) as f32 + 0.5, (i / SIDE) as f32 + 0.5));
    all.filter(move |at| at.distance(MIDDLE) < radius)
}

/// How much more the picture changes across a flow than along it, near the middle.
fn alignment(picture: &Picture, flow: impl Fn(Point) -> Point) -> f64 {
    let change = |at: Point, way: Point| {
        (level_at(picture, at + way.normalize() * 3.0) - level_at(picture, at)).abs()
    };
    mean(within(45.0).map(|at| change(at, flow(at).perpendicular())))
        / mean(within(45.0).map(|at| change(at, flow(at))))
}

#[test]
fn veins_lie_along_guides_and_stirring_and_keep_out_of_obstacles() {
    let desk = Desk::new();
    let guided = |lines: &str| grown(&desk, &format!("[[guides]]\n{lines}"));
    let (plain, outward) = (grown(&desk, ""), |at: Point| at - MIDDLE);
    let round = |at: Point| outward(at).perpendicular();
    let cases: [(Picture, &dyn Fn(Point) -> Point); 4] = [
        (guided("kind = 'curve'\npoints = [[0, 100], [200, 100]]"), &|_| Point::new(1.0, 0.0)),
        (guided("kind = 'vortex'"), &round),
        (guided("kind = 'attractor'"), &outward),
        (grown(&desk, "[[events]]\nstep = 0\npointer = [100, 100]"), &round),
    ];
    for (case, (picture, flow)) in cases.iter().enumerate() {
        let [with, without] = [picture, &plain].map(|picture| alignment(picture, flow));
        assert!(with > 1.3 * without, "{case}: {with}, {without}");
    }
    let picture =
        guided("kind = 'obstacle'\npoints = [[60, 60], [140, 60], [140, 140], [60, 140]]");
    assert!(within(40.0).all(|at| level_at(&picture, at) == 0.0));
    assert!(mean(within(90.0).map(|at| level_at(&picture, at))) > 10.0);
}

#[test]
fn it_grows_on_a_mask_and_is_clear_elsewhere() {
    let desk = Desk::new();
    let level = |x, y| u8::from(Point::new(x as f32, y as f32).distance(MIDDLE) < 30.0) * 255;
    let disc = image::GrayImage::from_fn(200, 200, |x, y| [level(x, y)].into());
    disc.save(desk.path("disc.png")).unwrap();
    let picture =
        desk.still("slime --seed 1 --canvas 200x200 --frame 60 --set mask=disc.png --transparent");
    let alpha =
        |picture: &Picture, at: Point| f64::from(picture.at(at.x as usize, at.y as usize)[3]);
    let [near, all] = [25.0, 100.0].map(|far| mean(within(far).map(|at| alpha(&picture, at))));
    assert!(near > 4.0 * all && picture.at(0, 0)[3] == 0, "{near}, {all}");
}

#[test]
fn the_bits_are_the_same_on_every_level_and_thread_count() {
    let desk = Desk::new();
    let render = |variables: String| {
        let flags = "--seed 2 --canvas 333x290 --size 400 --frame 40 --set swirl=0.4";
        desk.sh(&format!("{variables} flowfield render slime {flags} -o a.png"));
        desk.picture("a.png")
    };
    let first = render("RAYON_NUM_THREADS=1".into());
    for level in levels() {
        assert!(render(format!("RAYON_NUM_THREADS=3 FLOWFIELD_SIMD={level}")) == first, "{level}");
    }
}

params! {
    pub struct Params {
        turn: f32 = 0.0, 0.0..=1.0;
    }
}

struct Wave;

/// It repeats every 60 units both ways.
fn wave(at: Point) -> f32 {
    0.5 + 0.2 * Point::from_turns(at.x / 60.0).y + 0.2 * Point::from_turns(at.y / 60.0).x
}

impl Sketch for Wave {
    const NAME: &str = "wave";
    const CANVAS: [u32; 2] = [60, 60];
    type Params = Params;

    fn new(_: &Context, _: &Params) -> Self {
        Self
    }

    fn draw(&self, cx: &Context, p: &Params, canvas: &mut Canvas) {
        let (grid, gray) = (Grid::from_fn(cx, 3.0, wave).wrapping(), "gray".parse().unwrap());
        canvas.with(Transform::rotate(p.turn), |canvas| canvas.grid(&grid, &gray));
    }

    fn memory(_: &Params) -> Memory {
        Memory::NONE
    }
}

#[test]
fn a_grid_is_drawn_without_its_cells_at_any_size_and_turn() {
    for (side, turn) in [(60, 0.0), (250, 0.0), (250, 0.5), (250, 0.1)] {
        let mut piece = Piece::new::<Wave>(0);
        piece.set("turn", &turn.to_string()).unwrap();
        let mut player = Player::new(&piece, [side, side]).unwrap();
        player.seek(0).unwrap();
        for (i, pixel) in (0..).zip(player.pixels().chunks(4)) {
            let at = Point::new((i % side) as f32 + 0.5, (i / side) as f32 + 0.5);
            let wanted = 255.0 * wave(Transform::rotate(-turn).apply(at * 60.0 / side as f32));
            assert!((f32::from(pixel[0]) - wanted).abs() < 1.5, "{side}, {turn}, {at:?}");
        }
    }
}
