//! A sketch that draws whatever a test hands it.

use std::sync::Mutex;

use flowfield::prelude::*;
use flowfield::{Piece, Player};

use crate::support::{Desk, Picture, light, text};

pub type Draw = fn(&Context, &mut Canvas);

/// A piece names its drawing by its place here, since exports draw on a thread of their own.
static DRAWINGS: Mutex<Vec<Draw>> = Mutex::new(Vec::new());

params! {
    pub struct Params {
        drawing: u32 = 0;
    }
}

struct Scratch;

impl Sketch for Scratch {
    const NAME: &str = "scratch";
    const CANVAS: [u32; 2] = [200, 200];
    type Params = Params;

    fn new(_: &Context, _: &Params) -> Self {
        Self
    }

    fn draw(&self, cx: &Context, p: &Params, canvas: &mut Canvas) {
        let draw = DRAWINGS.lock().unwrap()[p.drawing as usize];
        draw(cx, canvas);
    }

    fn memory(_: &Params) -> Memory {
        Memory::UNKNOWN
    }
}

pub fn piece(draw: Draw) -> Piece {
    let (mut piece, mut drawings) = (Piece::new::<Scratch>(0), DRAWINGS.lock().unwrap());
    piece.set("drawing", &drawings.len().to_string()).unwrap();
    drawings.push(draw);
    piece
}

pub fn shown(piece: &Piece, size: [u32; 2], step: u32) -> Picture {
    let mut player = Player::new(piece, size).unwrap();
    player.seek(step).unwrap();
    Picture { size: size.map(|side| side as usize), bytes: player.pixels() }
}

pub fn drawn(step: u32, draw: Draw) -> Picture {
    shown(&piece(draw), [200, 200], step)
}

/// The green light of a pixel.
pub fn green(picture: &Picture, x: usize, y: usize) -> f64 {
    light(picture.at(x, y)[1])
}

pub fn assert_ink(area: f64, draw: Draw) {
    let ink: f64 = drawn(0, draw).pixels().iter().map(|pixel| light(pixel[1])).sum();
    assert!((ink / area - 1.0).abs() < 0.02, "{ink} of ink for an area of {area}");
}

/// The lines of the SVG, in canvas units.
pub fn plotted(step: u32, draw: Draw) -> Vec<Vec<Point>> {
    let (mut piece, desk) = (piece(draw), Desk::new());
    piece.set_step(step).unwrap();
    piece.set_output("nib", "none").unwrap();
    piece.save(desk.path("a.svg")).unwrap();
    let point = |pair: &str| {
        let millimetres = <[&str; 2]>::from(pair.split_once(',').unwrap());
        Point::from(millimetres.map(|n| n.parse::<f32>().unwrap() * 96.0 / 25.4))
    };
    let line = |rest: &str| rest.split('"').next().unwrap().split(' ').map(point).collect();
    text(&desk.read("a.svg")).split("points=\"").skip(1).map(line).collect()
}

pub fn length(lines: &[Vec<Point>]) -> f32 {
    lines.iter().flat_map(|line| line.windows(2)).map(|pair| pair[0].distance(pair[1])).sum()
}
