//! Line integral convolution: Cabral and Leedom, "Imaging Vector Fields Using Line Integral Convolution" (1993).
//!
//! The noise is a hash of the place in canvas units, and the lines follow the field itself, so nothing is
//! stored and a pixel depends on no other. Lines are traced only from the corners of blocks of 4 × 4
//! pixels. A pixel's line is a blend of the four around it, unless they part too sharply for that.

mod kernel;
mod lines;

use std::fmt;

use self::kernel::{BLOCK, Kernel, Vertices};
use self::lines::{Lines, Tracer};
use super::raster::{Patch, TILE};
use crate::flow::{Barrier, Context, Field, Flows, barriers_and_obstacles};
use crate::math::simd::*;
use crate::math::{Point, smoothstep};

/// The blocks along a side of a patch.
const BLOCKS: usize = TILE / BLOCK;
/// The most grains in a streak's length.
const MAX_GRAINS: f32 = 2000.0;

/// Line integral convolution: noise that is smeared along a field, so that every pixel shows the flow.
///
/// ```
/// # use flowfield::prelude::*;
/// # fn draw(cx: &Context, palette: &Palette, canvas: &mut Canvas) {
/// let field = CurlField::new(cx.noise());
/// let lic = Lic::new(cx, &field).length(80.0).speed(1.0);
/// canvas.shade(|patch| {
///     let streaks = lic.streaks(patch);
///     patch.paint(palette, &streaks.texture);
///     patch.opacity(&streaks.opacity);
/// });
/// # }
/// ```
#[must_use]
pub struct Lic<'a> {
    cx: &'a Context,
    field: &'a dyn Field,
    barriers: Vec<Barrier>,
    grain: f32,
    length: f32,
    stretch: f32,
    speed: f32,
}

/// What [`Lic`] gives for a [`Patch`]. Each list has one number for each pixel.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Streaks {
    /// The smeared noise. Its mean is 0.5, and it seldom leaves 0 to 1. It is level where nothing flows.
    pub texture: Vec<f32>,
    /// The field's values.
    pub values: Vec<f32>,
    /// How much of the pixel is clear of the field's barriers and obstacles, from 0 to 1.
    pub opacity: Vec<f32>,
}

impl<'a> Lic<'a> {
    /// Streaks that are 1 canvas unit wide and 60 long, and stand still.
    pub fn new(cx: &'a Context, field: &'a impl Field) -> Self {
        let barriers = barriers_and_obstacles(field, cx.wrap());
        Self { cx, field, barriers, grain: 1.0, length: 60.0, stretch: 0.0, speed: 0.0 }
    }

    /// Sets the width of a streak in canvas units, from 0.1 up. Streaks gather in strands three times as
    /// wide, and split into fibres a third as wide. Those that are much finer than a pixel are left out.
    pub fn grain(self, grain: f32) -> Self {
        Self { grain: grain.max(0.1), ..self }
    }

    /// Sets the canvas units over which the noise is smeared, from 2 to 2,000 grains. The time taken
    /// grows with the number of grains.
    pub fn length(self, length: f32) -> Self {
        Self { length, ..self }
    }

    /// Sets how far the streaks' length and speed follow the flow, where its vectors are shorter than 1.
    /// At 0 they are the same everywhere, and at 1 they are in proportion.
    pub fn stretch(self, stretch: f32) -> Self {
        Self { stretch: stretch.clamp(0.0, 1.0), ..self }
    }

    /// Sets the canvas units that the streaks move along the field in a step. They come round again each
    /// time that they have moved two thirds of their length, and a loop takes the nearest speed that fits it.
    pub fn speed(self, speed: f32) -> Self {
        Self { speed, ..self }
    }

    /// The streaks at each pixel of a patch.
    pub fn streaks(&self, patch: &Patch) -> Streaks {
        let (xs, ys): (Vec<_>, Vec<_>) = patch.points().map(|point| (point.x, point.y)).unzip();
        let [mut dx, mut dy, mut values] = [(); 3].map(|()| vec![0.0; xs.len()]);
        let point = |pixel: usize| Point::new(xs[pixel], ys[pixel]);
        let sides = [1, TILE].map(|next| (point(next * (TILE - 1)) - point(0)) / (TILE - 1) as f32);
        let pixel = sides[0].length().max(sides[1].length());
        let corners = (0..(BLOCKS + 1) * (BLOCKS + 1)).map(|corner| {
            let steps = [corner % (BLOCKS + 1), corner / (BLOCKS + 1)];
            let [across, down] = steps.map(|blocks| (blocks * BLOCK) as f32 - 0.5);
            point(0) + sides[0] * across + sides[1] * down
        });
        let corners: Vec<_> = corners.collect();
        let opacity = self.opacity(patch, &corners, pixel);
        let mut texture = vec![0.0; xs.len()];
        if opacity.iter().any(|&share| share > 0.0) {
            let length = self.length.max(2.0 * self.grain).min(MAX_GRAINS * self.grain);
            let tracer = Tracer::new(self.field, self.cx.wrap(), length, self.grain, self.stretch);
            let kernel = Kernel::new(self.cx, &tracer, self.grain, pixel, self.phase(length));
            tracer.flows(&xs, &ys, Flows::new(&mut dx, &mut dy, &mut values));
            convolve(&tracer, &kernel, &corners, &point, &mut texture);
        }
        // Short steps read the same noise more than once, which would raise the contrast.
        vectorized!(simd => sweep(simd, [&dx, &dy], [&mut texture], #[inline(always)] |[dx, dy], [sum]| {
            let speed = (dx * dx + dy * dy).sqrt();
            let level = sum * lines::pace(speed, self.stretch).sqrt() + 0.5;
            [speed.simd_gt(0.0).select(level, sum * 0.0 + 0.5)]
        }));
        Streaks { texture, values, opacity }
    }

    /// How far the kernel's ripple has moved, in its own lengths. Streaks that stand still have no ripple.
    fn phase(&self, length: f32) -> Option<f32> {
        if self.speed == 0.0 {
            return None;
        }
        let mut rate = f64::from(self.speed * kernel::RIPPLES / length);
        if let Some(steps) = self.cx.loop_steps().map(f64::from) {
            rate = (rate * steps).abs().round().max(1.0).copysign(rate) / steps;
        }
        let steps = f64::from(self.cx.step()) + f64::from(self.cx.fraction());
        Some((rate * steps).rem_euclid(1.0) as f32)
    }

    /// A barrier's edge is a pixel and a half wide, and lies outside it, where there is still a flow to show.
    fn opacity(&self, patch: &Patch, corners: &[Point], pixel: f32) -> Vec<f32> {
        let (mut opacity, far) = (vec![1.0; TILE * TILE], 2.0 * BLOCK as f32 * pixel);
        for barrier in &self.barriers {
            let distance = |&point: &Point| barrier.distance(self.cx.wrap().point(point));
            if corners.iter().all(|corner| distance(corner) < -far) {
                opacity.fill(0.0);
            } else if corners.iter().any(|corner| distance(corner) < far) {
                for (share, point) in opacity.iter_mut().zip(patch.points()) {
                    let here = distance(&point);
                    if here < 1.5 * pixel {
                        // A distance that is only roughly one would blur the edge where it rises slowly.
                        let rise = |step: [f32; 2]| distance(&(point + step.into())) - here;
                        let slope = Point::new(rise([pixel, 0.0]), rise([0.0, pixel])).length();
                        *share *= smoothstep(here / (1.5 * slope.clamp(1e-6, pixel.max(1e-6))));
                    }
                }
            }
        }
        opacity
    }
}

/// Writes the kernel's sum along the line through each pixel.
fn convolve(
    tracer: &Tracer,
    kernel: &Kernel,
    corners: &[Point],
    point: &dyn Fn(usize) -> Point,
    sums: &mut [f32],
) {
    let pixels = |block: usize| {
        let first = block / BLOCKS * BLOCK * TILE + block % BLOCKS * BLOCK;
        (0..BLOCK * BLOCK).map(move |pixel| first + pixel / BLOCK * TILE + pixel % BLOCK)
    };
    let around = |block: usize| {
        let first = block + block / BLOCKS;
        [first, first + 1, first + BLOCKS + 1, first + BLOCKS + 2]
    };
    let mut vertices = Vertices::new(tracer.vertices());
    let mut write = |block: usize, vertices: &Vertices| {
        pixels(block).zip(kernel.sum(vertices)).for_each(|(pixel, sum)| sums[pixel] = sum);
    };
    let lines: Lines = tracer.trace(corners);
    let (blended, parting): (Vec<_>, Vec<_>) = (0..BLOCKS * BLOCKS)
        .partition(|&block| lines.blending_error(around(block)) <= kernel.tolerance);
    for block in blended {
        vertices.blend(&lines, around(block));
        write(block, &vertices);
    }
    for blocks in parting.chunks(BLOCKS) {
        let starts: Vec<_> = blocks.iter().flat_map(|&block| pixels(block)).map(point).collect();
        let lines = tracer.trace(&starts);
        for (index, &block) in blocks.iter().enumerate() {
            vertices.copy(&lines, index * BLOCK * BLOCK, kernel.apart);
            write(block, &vertices);
        }
    }
}

impl fmt::Debug for Lic<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut shown = f.debug_struct("Lic");
        shown.field("grain", &self.grain).field("length", &self.length).finish_non_exhaustive()
    }
}
