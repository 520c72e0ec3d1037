//! flowfield's noise, fields and particles in a plain nannou app, drawn with nannou's own `Draw`.
//! Move the mouse to stir, and click for a new seed.
//!
//! `cargo run --example plain_nannou`. In a crate of your own, depend on nannou, and on flowfield
//! with `default-features = false`.

use flowfield::{Context, CurlField, Drift, Field, Noise, Palette, Particles, Point, Vortex};
use nannou::prelude::*;

const SIZE: [u32; 2] = [800, 600];
/// How many steps of its path a particle's streak stands for.
const STREAK: f32 = 9.0;

struct Model {
    seed: u32,
    step: u32,
    particles: Particles,
    palette: Palette,
}

fn main() {
    nannou::app(model).update(update).run();
}

fn model(app: &App) -> Model {
    app.new_window::<Model>()
        .title("flowfield in nannou")
        .size(SIZE[0], SIZE[1])
        .mouse_pressed(|_, model, _| *model = start(model.seed + 1))
        .view(view)
        .build();
    start(7)
}

fn start(seed: u32) -> Model {
    let particles = Particles::scatter(&Context::new(seed, SIZE, 0), 1200).lifetime(240);
    Model { seed, step: 0, particles, palette: "aurora".parse().expect("a named palette") }
}

/// flowfield counts from the top left with y down, and nannou from the middle with y up.
fn to_nannou(point: Point) -> Vec2 {
    vec2(point.x - SIZE[0] as f32 / 2.0, SIZE[1] as f32 / 2.0 - point.y)
}

fn from_nannou(point: Vec2) -> Point {
    Point::new(point.x + SIZE[0] as f32 / 2.0, SIZE[1] as f32 / 2.0 - point.y)
}

fn update(app: &App, model: &mut Model) {
    // A context is only a seed, a size and a step, so make one for each frame.
    let cx = Context::new(model.seed, SIZE, model.step);
    let drift = Drift::at(0.002 * model.step as f32);
    let current = CurlField::new(cx.noise().octaves(2)).scale(0.004).drift(drift);
    let stir = Vortex::new(from_nannou(app.mouse()), 70.0);
    model.particles.set_speed(2.0).advance(&cx, &current.plus(stir));
    model.step += 1;
}

fn view(app: &App, model: &Model) {
    let (draw, noise) = (app.draw(), Noise::new(model.seed + 1000));
    draw.background().color(Srgba::rgb_u8(6, 14, 24));
    for particle in model.particles.iter() {
        let head = particle.position;
        let [red, green, blue] = model.palette.at(particle.value).to_rgb8();
        draw.line()
            .points(to_nannou(head - particle.velocity * STREAK), to_nannou(head))
            .weight(4.0 * noise.get([0.005 * head.x, 0.005 * head.y]))
            .color(Srgba::rgb_u8(red, green, blue));
    }
}
