//! Compares our noise with the `noise` crate's, and draws the rule of thumb for step sizes.
//!
//! `cargo run --no-default-features --example compare_noise -- FOLDER` prints a table of ranges and
//! spreads, and writes `noise-comparison.png` and `noise-steps.png`.

use std::error::Error;
use std::path::PathBuf;

use flowfield::prelude::*;
use flowfield::{Piece, Player};
use noise::{Fbm, MultiFractal, NoiseFn};

/// The side of a panel, and the distance from one to the next, in pixels.
const SIDE: f32 = 220.0;
const PITCH: f32 = 232.0;
const INK: u32 = 0x22252b;

type Sample = Box<dyn Fn([f32; 3]) -> f32 + Sync>;

/// Four octaves of each, from 0 to 1.
fn contenders() -> [(&'static str, Sample); 4] {
    let ours = |basis| -> Sample { Box::new(move |point| Noise::new(7).basis(basis).get(point)) };
    fn theirs<T: Default + noise::Seedable + NoiseFn<f64, 3> + Sync + 'static>() -> Sample {
        let fbm = Fbm::<T>::new(7).set_octaves(4).set_persistence(0.5).set_lacunarity(2.0);
        Box::new(move |point| 0.5 + 0.5 * fbm.get(point.map(f64::from)) as f32)
    }
    [
        ("flowfield Perlin", ours(Basis::Perlin)),
        ("noise Perlin", theirs::<noise::Perlin>()),
        ("flowfield simplex", ours(Basis::Simplex)),
        ("noise Simplex", theirs::<noise::Simplex>()),
    ]
}

/// A million values at scattered points, in rising order.
fn survey(sample: &Sample) -> Vec<f32> {
    let mut random = Random::new(1, 0);
    let mut values: Vec<f32> =
        (0..1_000_000).map(|_| sample([(); 3].map(|()| random.range(-100.0..100.0)))).collect();
    values.sort_by(f32::total_cmp);
    values
}

/// Draws a titled square whose grey levels `value` gives, by pixel. It returns the square's corner.
fn panel(
    canvas: &mut Canvas,
    column: usize,
    title: &str,
    value: impl Fn(Point) -> f32 + Sync,
) -> Point {
    let (corner, gray) = (
        Point::new(12.0 + column as f32 * PITCH, 30.0),
        "gray".parse::<Palette>().expect("a named palette"),
    );
    canvas.background(WHITE);
    canvas.write(&Text::new(title).size(14.0), corner - Point::new(0.0, 9.0), Color::hex(INK));
    canvas.shade(|patch| {
        patch.pixels(|_, at| {
            let inside = (0.0..SIDE).contains(&(at.x - corner.x))
                && (0.0..SIDE).contains(&(at.y - corner.y));
            if inside {
                gray.at(value(at - corner - Point::new(0.5, 0.5)))
            } else {
                WHITE.with_alpha(0.0)
            }
        });
    });
    corner
}

struct Figure<const STEPS: bool>;

impl<const STEPS: bool> Sketch for Figure<STEPS> {
    const NAME: &str = "figure";
    const CANVAS: [u32; 2] = [940, 350];
    type Params = ();

    fn new(_: &Context, (): &()) -> Self {
        Self
    }

    fn draw(&self, _: &Context, (): &(), canvas: &mut Canvas) {
        if STEPS { steps(canvas) } else { comparison(canvas) }
    }

    fn memory(_: &()) -> Memory {
        Memory::UNKNOWN
    }
}

fn comparison(canvas: &mut Canvas) {
    for (column, (name, sample)) in contenders().into_iter().enumerate() {
        let floor = panel(canvas, column, name, |at| sample([at.x / 40.0, at.y / 40.0, 0.5]))
            + Point::new(0.0, SIDE + 90.0);
        let mut counts = [0.0; 55];
        survey(&sample)
            .into_iter()
            .for_each(|value| counts[((value * 55.0) as usize).min(54)] += 1.0);
        for (bin, count) in counts.into_iter().enumerate() {
            canvas.rect(
                floor + Point::new(4.0 * bin as f32, 1.0),
                Point::new(3.0, -1.0 - count / 1250.0),
                Color::hex(INK),
            );
        }
    }
}

fn steps(canvas: &mut Canvas) {
    let noise = Noise::new(7);
    for (column, step) in [1.0, 0.1, 0.01, 0.001].into_iter().enumerate() {
        let corner = panel(canvas, column, &format!("step {step}"), |at| {
            noise.get([at.x * step, at.y * step])
        });
        let curve = (0..SIDE as u32).map(|x| {
            corner + Point::new(x as f32, SIDE + 50.0 - 70.0 * noise.signed([x as f32 * step]))
        });
        canvas.path(&curve.collect::<Vec<_>>(), Stroke::new(1.5, Color::hex(INK)));
    }
}

fn save<S: Sketch>(path: PathBuf) -> Result<(), Box<dyn Error>> {
    let mut player = Player::new(&Piece::new::<S>(0), S::CANVAS)?;
    player.seek(0)?;
    let picture = image::RgbaImage::from_raw(S::CANVAS[0], S::CANVAS[1], player.pixels())
        .ok_or("the size is the canvas's")?;
    Ok(image::DynamicImage::from(picture).into_luma8().save(path)?)
}

fn main() -> Result<(), Box<dyn Error>> {
    let folder = PathBuf::from(std::env::args_os().nth(1).unwrap_or(".".into()));
    save::<Figure<false>>(folder.join("noise-comparison.png"))?;
    save::<Figure<true>>(folder.join("noise-steps.png"))?;
    println!(
        "| noise | least | greatest | middle 98% | mean | standard deviation |\n|---|--:|--:|--:|--:|--:|"
    );
    for (name, sample) in contenders() {
        let values = survey(&sample);
        let average = |of: &dyn Fn(f64) -> f64| {
            values.iter().map(|&value| of(value.into())).sum::<f64>() / values.len() as f64
        };
        let mean = average(&|value| value);
        let deviation = average(&|value| (value - mean).powi(2)).sqrt();
        let [least, low, high, greatest] = [0, 10_000, 990_000, 999_999].map(|rank| values[rank]);
        println!(
            "| {name} | {least:.3} | {greatest:.3} | {low:.2} to {high:.2} | {mean:.3} | {deviation:.3} |"
        );
    }
    Ok(())
}
