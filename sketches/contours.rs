//! A topographic map of the noise.

use flowfield::prelude::*;

params! {
    pub struct Params {
        noise: NoiseParams {
            /// Smaller values give broader hills.
            scale = 0.004;
            drift = 0.0008;
            falloff = 0.4;
        };
        /// How many heights get a line.
        levels: u32 = 21, 1..=100;
        /// The height of the middle line, and so of the only one when there is one level.
        threshold: f32 = 0.5, 0.0..=1.0;
        /// The width of a line, in canvas units. Every fifth is bolder.
        width: f32 = 0.8, 0.05..=20.0, log;
        /// The colour of the lines.
        color: Color = "#4a3426";
        /// Tints the ground by its height. Without it the ground is the background.
        tint: bool = true;
        /// The tints, from low ground to high.
        palette: Palette = "atlas", when("tint");
        /// Tints each level flat, and lets it cast a shadow this long, as if it were cut from card.
        terrace: f32 = 0.0, 0.0..=40.0, when("tint");
        /// The colour of untinted ground.
        background: Color = "#f4efe2";
    }
}

pub struct Contours;

impl Sketch for Contours {
    const NAME: &str = "contours";
    const DESCRIPTION: &str = "A topographic map of the noise";
    type Params = Params;

    fn new(_: &Context, _: &Params) -> Self {
        Self
    }

    fn draw(&self, cx: &Context, p: &Params, canvas: &mut Canvas) {
        let noise = p.noise.drifting(cx);
        canvas.background(p.background);
        let from_middle = |level: usize| level as i32 - p.levels as i32 / 2;
        let height = |level| p.threshold + from_middle(level) as f32 * 0.6 / p.levels as f32;
        let heights: Vec<f32> = (0..p.levels as usize).map(height).collect();
        if p.tint && p.terrace > 0.0 {
            canvas.shade(|patch| terraces(patch, p, &noise, heights[0]));
        } else if p.tint {
            canvas.shade(|patch| {
                let mut heights = patch.noise(&noise, p.noise.scale);
                heights.iter_mut().for_each(|n| *n = 0.5 + (*n - p.threshold) * 2.0);
                patch.paint(&p.palette, &heights);
            });
        }
        let contours = Relief::of_noise(cx, &noise, p.noise.scale).contours(&heights);
        // Apart from the shading, the lines stay vector in a PDF.
        canvas.overlay(|canvas| {
            for contour in &contours {
                let weight = if from_middle(contour.level) % 5 == 0 { 2.0 } else { 1.0 };
                canvas.path(&contour.points, Stroke::new(p.width * weight, p.color));
            }
        });
    }

    fn memory(_: &Params) -> Memory {
        Memory::NONE
    }

    fn tiling(_: &Params, _: Point) -> Tiling {
        Tiling::Pattern
    }
}

/// Paints each level flat, and shades it where a higher one stands between it and the light.
fn terraces(patch: &mut flowfield::Patch, p: &Params, noise: &Noise, lowest: f32) {
    let (count, scale) = (p.levels as f32, p.noise.scale);
    let (levels_per_unit, level_share) = (count / 0.6, 1.0 / count);
    let level = |n: f32| (n - lowest) * levels_per_unit;
    let mut here = patch.noise(noise, scale);
    let mut light = patch.noise_beside(noise, scale, Point::new(-0.6, -0.8) * p.terrace);
    for (here, light) in here.iter_mut().zip(&mut light) {
        let (own, beside) = (level(*here), level(*light));
        let floor = nearest(own + 0.5).clamp(0.0, count);
        // The share of the way toward the light that lies under the next level.
        let is_under = (beside > floor) & (floor < count);
        let under = if is_under { (beside - floor) / (beside - own) } else { 0.0 };
        (*here, *light) = (floor * level_share, 1.0 - 0.6 * under * under);
    }
    patch.paint(&p.palette, &here);
    patch.light(&light);
}

/// Rounds a small number. Unlike `round`, it lets the compiler work on several pixels at once.
fn nearest(number: f32) -> f32 {
    // A sum this large has no room for a fraction.
    number + 12_582_912.0 - 12_582_912.0
}
