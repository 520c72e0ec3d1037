//! The rows for brushes, against the clean stroke and against p5.brush, and those for the shutter.

use std::path::Path;
use std::process::Command;

use flowfield::prelude::*;

use crate::commands::{PROGRAM, command, peak_megabytes, wall_seconds};
use crate::timing::uniform;
use crate::{print_pair, printed_seconds, take_turns, worker};

const CANVAS: [u32; 2] = [1200, 900];
const MEDIA: [&str; 5] = ["pencil", "charcoal", "dry", "marker", "watercolor"];
/// Widths in canvas units, each with a number of strokes that covers the canvas about once.
const WIDTHS: [(f32, u32); 3] = [(2.4, 2000), (12.0, 400), (40.0, 120)];
/// Our medium, a width, p5.brush's nearest brush, and how wide that is before it is scaled.
/// It has no dry brush, and its watercolour only fills.
const PEERS: [(&str, usize, &str, f32); 5] = [
    ("pencil", 0, "HB", 1.2),
    ("charcoal", 1, "charcoal", 3.0),
    ("dry", 2, "crayon", 3.6),
    ("marker", 1, "marker", 2.0),
    ("watercolor", 2, "wash", 40.0),
];

params! {
    pub struct Params {
        /// What draws.
        brush: Medium = Medium::Clean;
        /// How wide.
        width: f32 = 12.0, 0.1..=1000.0;
        /// How many.
        count: u32 = 400, 0..=1_000_000, restart;
        /// Fills each arc, and does not follow it.
        fill: bool = false;
    }
}

/// Arcs 240 units long, with a point every 4.
fn arcs(count: u32) -> Vec<Vec<Point>> {
    let mut next = uniform(3);
    let arc = |_| {
        let mut at = Point::new(next() * CANVAS[0] as f32, next() * CANVAS[1] as f32);
        let (heading, bend) = (next(), 0.012 * (next() - 0.5));
        let point = |i: u32| {
            at += Point::from_turns(heading + bend * i as f32) * 4.0;
            at
        };
        (0..=60).map(point).collect()
    };
    (0..count).map(arc).collect()
}

pub struct Strokes(Vec<Vec<Point>>);

impl Sketch for Strokes {
    const NAME: &str = "strokes";
    type Params = Params;

    fn new(_: &Context, p: &Params) -> Self {
        Self(arcs(p.count))
    }

    fn draw(&self, cx: &Context, p: &Params, canvas: &mut Canvas) {
        // A sketch that never asks for the time would be drawn only once.
        std::hint::black_box(cx.step());
        canvas.background(Color::hex(0xf4efe2));
        for arc in &self.0 {
            let brush = Brush::new(p.brush, Stroke::new(p.width, Color::hex(0x2a6fb0)));
            if p.fill {
                canvas.brush_fill(&Shape::polygon(arc), brush)
            } else {
                canvas.brush(arc, brush)
            }
        }
    }

    fn memory(_: &Params) -> Memory {
        Memory::NONE
    }
}

fn ours(medium: &str, (width, count): (f32, u32), more: &str) -> Command {
    let [across, down] = CANVAS;
    worker(&format!("strokes {across} {down} brush={medium} width={width} count={count} {more}"), 2)
}

pub fn run(wanted: &dyn Fn(&str) -> bool) {
    let folder = tempfile::tempdir().expect("a temporary folder");
    for medium in MEDIA {
        for (strokes, zoom) in [1, 3].into_iter().flat_map(|zoom| WIDTHS.map(|own| (own, zoom))) {
            let name = format!("brushes: {medium} / clean, {} wide, {zoom} to a unit", strokes.0);
            if wanted(&name) {
                let sides = [(medium, strokes), ("clean", strokes), ("clean", (1.0, 0))];
                let sides = sides
                    .map(|(own, strokes)| ours(own, strokes, &format!("pixels-per-unit={zoom}")));
                let [brush, clean, blank] = take_turns(sides, printed_seconds);
                print_pair(&name, [brush - blank, clean - blank]);
            }
        }
    }
    for (medium, index, brush, unscaled) in PEERS {
        let name = format!("p5.brush: its {brush} / our {medium}");
        if wanted(&name) {
            let strokes @ (width, count) = WIDTHS[index];
            let theirs = p5_brush(folder.path(), brush, width / unscaled, count);
            let sides = [theirs, ours(medium, strokes, &format!("fill={}", brush == "wash"))];
            print_pair(&name, take_turns(sides, printed_seconds));
        }
    }
    shutter(folder.path(), wanted);
}

/// It needs `npm install` and Chromium.
fn p5_brush(folder: &Path, brush: &str, scale: f32, count: u32) -> Command {
    let pairs = |arc: Vec<Point>| arc.into_iter().map(<[f32; 2]>::from).collect::<Vec<_>>();
    let lines: Vec<_> = arcs(count).into_iter().map(pairs).collect();
    let work = format!(
        r#"{{"size": {CANVAS:?}, "brush": {brush:?}, "scale": {scale}, "lines": {lines:?}}}"#
    );
    let path = folder.join("work.json");
    std::fs::write(&path, work).expect("the folder is writable");
    let mut command = Command::new("node");
    command.arg(Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/web/brush.js")).arg(path);
    command
}

fn shutter(folder: &Path, wanted: &dyn Fn(&str) -> bool) {
    let render = |arguments: String| {
        let clip = "--size 1920x1080 --fps 30 --quiet --threads 2 -o -";
        command(folder, PROGRAM, &format!("render {arguments} {clip}"))
    };
    let name = "shutter: peak memory with 1024 samples / with 4, in MB";
    if wanted(name) {
        let blurred =
            |samples| render(format!("ridged --shutter 180 --samples {samples} --frames 0..1"));
        let [many, few] = [1024, 4].map(|samples| peak_megabytes(folder, &blurred(samples)));
        print_pair(name, [many / 1e3, few / 1e3]);
    }
    for sketch in ["flowfield", "tendrils"] {
        let name = format!("shutter: 180 / none, 30 frames of {sketch}");
        if wanted(&name) {
            let sides =
                [180, 0].map(|angle| render(format!("{sketch} --shutter {angle} --frames 0..30")));
            print_pair(&name, take_turns(sides, wall_seconds));
        }
    }
}
