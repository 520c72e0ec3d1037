//! Times one piece of work done by other crates, and prints the seconds.

#[path = "../../speed/scenes.rs"]
mod scenes;
mod shapes;
#[path = "../../speed/timing.rs"]
mod timing;

use std::hint::black_box;

use fastnoise_lite::{FastNoiseLite, FractalType, NoiseType};
use noise::{Fbm, MultiFractal, NoiseFn, Perlin, RidgedMulti};
use quick_noise::simd::{SimdSliceIterExt, StaticArch};
use timing::{HEIGHT, POINTS, SCALE, WIDTH, median_seconds, scattered, uniform};
use tiny_skia::{Color, Paint, PathBuilder, Pixmap, Rect, Stroke, Transform};

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let number = |index: usize| arguments[index].parse().expect("a whole number");
    let seconds = match arguments[0].as_str() {
        "noise" => {
            let ([xs, ys, zs], noise, mut out) = (scattered(), fbm(0, 4, 0.5), vec![0.0; POINTS]);
            median_seconds(|| {
                for (i, out) in black_box(&mut out).iter_mut().enumerate() {
                    *out = noise.get([xs[i], ys[i], zs[i]].map(f64::from));
                }
            })
        }
        "fastnoise" => {
            let ([xs, ys, zs], mut out) = (scattered(), vec![0.0; POINTS]);
            let mut noise = FastNoiseLite::with_seed(0);
            noise.set_noise_type(Some(NoiseType::Perlin));
            noise.set_fractal_type(Some(FractalType::FBm));
            noise.set_fractal_octaves(Some(4));
            noise.set_frequency(Some(1.0));
            median_seconds(|| {
                for (i, out) in black_box(&mut out).iter_mut().enumerate() {
                    *out = noise.get_noise_3d(xs[i], ys[i], zs[i]);
                }
            })
        }
        "tiny-skia" => shapes::tiny_skia(&scenes::figures(&arguments[1], number(2))),
        "vello" => shapes::vello(&scenes::figures(&arguments[1], number(2))),
        "quick-scattered" => {
            let ([xs, ys, zs], mut out) = (scattered(), vec![0.0; POINTS]);
            median_seconds(|| {
                type Batch = quick_noise::BatchNoise<3, quick_noise::Fbm, quick_noise::Perlin>;
                Batch::builder(
                    xs.simd_iter::<StaticArch>(),
                    ys.simd_iter::<StaticArch>(),
                    zs.simd_iter::<StaticArch>(),
                )
                .octaves(4)
                .frequency(1.0)
                .fill(black_box(&mut out[..]));
            })
        }
        // The slice can lie in any of three planes, and the peer gets its fastest.
        "quick-slice" => [(WIDTH, HEIGHT, 1), (WIDTH, 1, HEIGHT), (HEIGHT, WIDTH, 1)]
            .map(quick_slice)
            .into_iter()
            .fold(f64::MAX, f64::min),
        "baseline" => baseline(number(1), number(2), number(3)),
        sketch => per_pixel(sketch),
    };
    println!("{seconds}");
}

fn quick_slice((x, y, z): (usize, usize, usize)) -> f64 {
    let (grid, mut out) = (quick_noise::Grid::<3>::new(x, y, z), vec![0.0; WIDTH * HEIGHT]);
    median_seconds(|| {
        grid.builder::<quick_noise::Fbm, quick_noise::Perlin>()
            .octaves(4)
            .frequency(SCALE)
            .fill(black_box(&mut out[..]))
    })
}

fn fbm(seed: u32, octaves: usize, falloff: f64) -> Fbm<Perlin> {
    Fbm::new(seed).set_octaves(octaves).set_persistence(falloff).set_lacunarity(2.0)
}

/// One frame of the textbook sketch: `noise`, a tiny-skia fade and a stroked path for each particle.
fn baseline(count: u32, width: u32, height: u32) -> f64 {
    let (noise, mut next, mut z) = (fbm(0, 4, 0.25), uniform(2), 0.0);
    let mut pixmap = Pixmap::new(width, height).expect("a size above zero");
    pixmap.fill(Color::from_rgba8(12, 14, 20, 255));
    let whole = Rect::from_xywh(0.0, 0.0, width as f32, height as f32).expect("a size above zero");
    let mut place = || (next() * whole.width(), next() * whole.height());
    let mut particles: Vec<_> = (0..count).map(|_| place()).collect();
    let (mut paint, stroke) = (Paint::default(), Stroke { width: 1.2, ..Stroke::default() });
    median_seconds(|| {
        paint.set_color_rgba8(12, 14, 20, 12);
        pixmap.fill_rect(whole, &paint, Transform::identity(), None);
        for (x, y) in &mut particles {
            let n = 0.5 + 0.5 * noise.get([f64::from(*x * SCALE), f64::from(*y * SCALE), z]) as f32;
            let (sin, cos) = ((n - 0.3) / 0.4 * 2.0 * std::f32::consts::TAU).sin_cos();
            let mut path = PathBuilder::new();
            path.move_to(*x, *y);
            (*x, *y) = (*x + 1.5 * cos, *y + 1.5 * sin);
            path.line_to(*x, *y);
            paint.set_color_rgba8((80.0 + 175.0 * n) as u8, (140.0 + 70.0 * n) as u8, 255, 90);
            pixmap.stroke_path(
                &path.finish().expect("a line"),
                &paint,
                &stroke,
                Transform::identity(),
                None,
            );
            if !(0.0..whole.width()).contains(x) || !(0.0..whole.height()).contains(y) {
                (*x, *y) = place();
            }
        }
        z += 0.002;
        black_box(pixmap.data());
    })
}

/// A raster sketch with its default settings, one pixel at a time. Colour comes from a table, and
/// slopes from the pixel before, which are the cheapest ways to get them.
fn per_pixel(sketch: &str) -> f64 {
    let table: Vec<[f64; 3]> = (0..256).map(|i| [i, 255 - i, i / 2].map(f64::from)).collect();
    let color = |t: f64, light: f64| {
        table[(t.clamp(0.0, 1.0) * 255.0) as usize].map(|level| (level * light) as u8)
    };
    let mut above = vec![0.0; WIDTH];
    match sketch {
        "clouds" => {
            let noise = fbm(0, 4, 0.5);
            image(0.0125, |_, x, y| [(127.5 + 127.5 * noise.get([x, y])) as u8; 3])
        }
        "warp" => {
            let layers = [0, 10, 20, 30, 40].map(|seed| fbm(seed, 4, 0.42));
            image(0.003, |_, x, y| {
                let push = |first: usize, at: [f64; 3]| {
                    [x + 2.8 * layers[first].get(at), y + 2.8 * layers[first + 1].get(at), 0.3]
                };
                color(0.45 + 1.15 * layers[4].get(push(2, push(0, [x, y, 0.3]))), 1.0)
            })
        }
        "ridged" => {
            let noise = RidgedMulti::<Perlin>::new(0)
                .set_octaves(7)
                .set_persistence(0.48)
                .set_lacunarity(2.0);
            image(0.003, |column, x, y| {
                let height = (0.5 + 0.5 * noise.get([x, y, 0.3])).powi(3);
                let facing = 130.0 * (height - std::mem::replace(&mut above[column], height));
                color(height, 1.0 + 0.8 * facing / (1.0 + facing * facing).sqrt())
            })
        }
        "contours" => {
            let noise = fbm(0, 4, 0.4);
            image(0.004, |column, x, y| {
                let n = noise.get([x, y, 0.3]);
                let band = (n * 17.5).floor();
                let on_line = band != above[column.saturating_sub(1)] || band != above[column];
                above[column] = band;
                color(0.5 + n, if on_line { 0.3 } else { 1.0 })
            })
        }
        other => panic!("unknown work {other}"),
    }
}

fn image(scale: f64, mut pixel: impl FnMut(usize, f64, f64) -> [u8; 3]) -> f64 {
    let mut pixels = vec![[0; 4]; WIDTH * HEIGHT];
    median_seconds(|| {
        for (row, line) in black_box(&mut pixels).chunks_mut(WIDTH).enumerate() {
            for (column, out) in line.iter_mut().enumerate() {
                let [red, green, blue] = pixel(column, column as f64 * scale, row as f64 * scale);
                *out = [red, green, blue, 255];
            }
        }
    })
}
