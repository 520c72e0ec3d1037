//! Times one piece of work done by flowfield, through its public API.

#[path = "../../sketches/clouds.rs"]
mod clouds;
#[path = "../../sketches/contours.rs"]
mod contours;
#[path = "../../sketches/flowfield.rs"]
mod flow;
#[path = "../../sketches/lic.rs"]
mod lic;
#[path = "../../sketches/ridged.rs"]
mod ridged;
#[path = "../../sketches/warp.rs"]
mod warp;

use std::hint::black_box;
use std::path::Path;

use flowfield::prelude::*;
use flowfield::{Error, Piece, Player};

use crate::timing::{HEIGHT, POINTS, SCALE, WIDTH, median_seconds, scattered};

/// The seconds that the work takes. A sketch's name is followed by its canvas and `NAME=VALUE`s.
pub fn time(words: &[String]) -> Result<f64, Error> {
    match words[0].as_str() {
        "scattered" => {
            let ([xs, ys, zs], mut out) = (scattered(), vec![0.0; POINTS]);
            Ok(median_seconds(|| Noise::new(0).fill([&xs, &ys, &zs], black_box(&mut out))))
        }
        single @ ("get" | "get-p5") => {
            let ([xs, ys, zs], mut out) = (scattered(), vec![0.0; POINTS]);
            let noise =
                Noise::new(0).basis(if single == "get" { Basis::Perlin } else { Basis::P5 });
            Ok(median_seconds(|| {
                for (i, out) in black_box(&mut out).iter_mut().enumerate() {
                    *out = noise.get([xs[i], ys[i], zs[i]]);
                }
            }))
        }
        "fluid-step" => Ok(crate::fluid::step_seconds()),
        "slime" => crate::slime::time(&words[1]),
        "serial" => serial_share(&words[1..]),
        "table" => Ok(median_seconds(|| drop(FieldData::open(&words[1]).expect("it is read")))),
        "slice" => {
            let (axis, mut out): (Vec<f32>, _) =
                ((0..WIDTH).map(|i| i as f32 * SCALE).collect(), vec![0.0; WIDTH * HEIGHT]);
            let noise = Noise::new(0).drift(Drift::at(0.3));
            Ok(median_seconds(|| noise.grid(&axis, &axis[..HEIGHT], black_box(&mut out))))
        }
        _ => Ok(median_seconds(frames(words)?)),
    }
}

/// The share of a frame's processor time that the calling thread spends outside the pool of
/// threads, by Linux's count. No number of cores makes that part shorter.
fn serial_share(words: &[String]) -> Result<f64, Error> {
    let busy = |thread: &Path| -> f64 {
        let counts = std::fs::read_to_string(thread.join("schedstat")).expect("Linux has it");
        counts.split(' ').next().and_then(|first| first.parse().ok()).expect("nanoseconds")
    };
    let clocks = || {
        let threads = Path::new("/proc/self/task").read_dir().expect("Linux has it").flatten();
        [busy("/proc/thread-self".as_ref()), threads.map(|thread| busy(&thread.path())).sum()]
    };
    let (frame, before) = (frames(words)?, clocks());
    median_seconds(frame);
    let after = clocks();
    Ok((after[0] - before[0]) / (after[1] - before[1]))
}

/// What draws a sketch's next frame, through to RGBA8.
fn frames(words: &[String]) -> Result<impl FnMut(), Error> {
    let mut piece = match words[0].as_str() {
        "shapes" => Piece::new::<crate::shapes::Shapes>(7),
        "strokes" => Piece::new::<crate::brushes::Strokes>(7),
        "flowfield" => Piece::new::<flow::FlowField>(7),
        "guided" => Piece::from_toml::<flow::FlowField>(crate::guides::TEN)?,
        "sink" => Piece::new::<Sink>(7),
        "lic" => Piece::new::<lic::Combed>(7),
        "warp" => Piece::new::<warp::Warp>(7),
        "ridged" => Piece::new::<ridged::Ridged>(7),
        "contours" => Piece::new::<contours::Contours>(7),
        "clouds" => Piece::new::<clouds::Clouds>(7),
        other => panic!("unknown work {other}"),
    };
    let size = [1, 2].map(|index| words[index].parse().expect("a whole number"));
    piece.set_canvas(size)?;
    let mut zoom = 1;
    for setting in words[3..].iter().filter_map(|word| word.split_once('=')) {
        match setting {
            ("pixels-per-unit", value) => zoom = value.parse().expect("a whole number"),
            (name, value) => piece.set(name, value)?,
        }
    }
    let size = size.map(|side| side * zoom);
    // By now every particle has had a whole life, and the trails have gathered.
    let (mut player, mut step, mut pixels) = (Player::new(&piece, size)?, 100, Vec::new());
    player.seek(step)?;
    Ok(move || {
        step += 1;
        player.seek(step).expect("the sketch runs");
        player.read_pixels(black_box(&mut pixels));
    })
}

/// Saves a print of 16000 × 12000 in which every layer covers every pixel.
pub fn print_layers() -> Result<(), Error> {
    let mut piece = Piece::new::<Layered>(7);
    for setting in ["bloom", "grain", "vignette", "blur"] {
        piece.set(&format!("finish.{setting}"), "0.3")?;
    }
    piece.set_output("size", "16000x12000")?;
    piece.save("layered.png").map(drop)
}

struct Layered;

impl Sketch for Layered {
    const NAME: &str = "layered";
    type Params = ();

    fn new(_: &Context, (): &()) -> Self {
        Self
    }

    fn draw(&self, cx: &Context, (): &(), canvas: &mut Canvas) {
        let cover = |c: &mut Canvas, color| {
            c.rect(Point::ZERO, cx.size(), Color::hex(color).with_alpha(0.5))
        };
        cover(canvas, 0x203080);
        canvas.layer("first", |c| cover(c, 0x803020));
        canvas.layer("second", |c| cover(c, 0x308020));
    }

    fn memory((): &()) -> Memory {
        Memory::NONE
    }
}

/// The worst case for the tiles: 100,000 particles that all circle one pixel.
struct Sink(Particles);

impl Sketch for Sink {
    const NAME: &str = "sink";
    type Params = ();

    fn new(cx: &Context, (): &()) -> Self {
        Self(Particles::scatter(cx, 100_000))
    }

    fn update(&mut self, cx: &Context, (): &()) {
        let inward = |point: Point| (Point::new(100.0, 100.0) - point) * 0.2;
        self.0.advance(
            cx,
            &AngleField::new(cx.noise())
                .plus(|point: Point| inward(point) + inward(point).normalize() * 2.0),
        );
    }

    fn draw(&self, _: &Context, (): &(), canvas: &mut Canvas) {
        canvas.fade(0.047);
        canvas.trails(&self.0, Stroke::new(1.2, WHITE).opacity(0.353));
    }

    fn memory(_: &()) -> Memory {
        Memory::UNKNOWN
    }
}
