//! The medium `watercolor`, for lines. `puddle` does the shading.

use super::coordinates::Coordinates;
use super::kernel::Kernel;
use super::paper::PaperGrain;
use super::pigment::stain;
use super::pixels::TileTarget;
use super::puddle::{Puddle, PuddlePixels, room_for_pools};
use super::spine::{Spine, Vertex};
use super::texture::{key, waver};
use crate::canvas::Brush;
use crate::canvas::brush::BrushMark;
use crate::math::simd::*;
use crate::math::{lerp, smoothstep, unit};

pub(super) const KERNEL: Kernel = Kernel { shape, merges: true, shade };

/// In a thinner stroke, by its radius in canvas units, no seam shows where it crosses itself.
const THINNEST_MIXED: f32 = 1.5;
/// The most pairs of vertices that are compared, to find where a stroke crosses itself.
const MAX_COMPARED: usize = 1 << 24;

/// The amount of pigment that a pressure leaves.
pub(super) fn load(pressure: f32) -> f32 {
    lerp(0.15, 1.0, pressure / Brush::USUAL_PRESSURE)
}

/// Afterwards a vertex's colour is an absorbance, and its pressure is the amount of pigment.
fn shape(mark: &BrushMark, vertices: &mut [Vertex]) {
    let (radius, length) = (mark.brush.radius(), vertices.last().map_or(0.0, |last| last.along));
    let [swell, landing, lifting, charge, beads] =
        [10, 11, 12, 13, 14].map(|number| key(mark.seed, number));
    let (per_swell, per_end) = (1.0 / (25.0 + 5.0 * radius), 1.0 / (3.0 + 3.0 * radius));
    // A dab keeps its size, and a short stroke most of it.
    let tapering = smoothstep(length * per_end * 0.4);
    let tapers = [0.3 * unit(landing), 0.15 + 0.5 * unit(lifting)].map(|taper| taper * tapering);
    let (charge, per_length) = (0.85 + 0.3 * unit(charge), 1.0 / (length + 20.0 * radius));
    // A thin brush shows more of the hand's pressure, and its pigment can pool only along it.
    let beading = 0.11 * (1.0 - room_for_pools(radius));
    let unsteadiness = 0.05 + 0.06 / (1.0 + 0.5 * radius);
    for vertex in vertices.iter_mut() {
        let near = |distance: f32| smoothstep(0.5 - 0.5 * distance * per_end) * 2.0;
        let (start, end) = (near(vertex.along), near(0.6 * (length - vertex.along)));
        let hand = waver(swell, vertex.along * per_swell) * unsteadiness;
        let spread = lerp(0.65, 1.0, vertex.pressure / Brush::USUAL_PRESSURE).min(1.1);
        vertex.radius *=
            (spread * (1.0 + hand) * (1.0 - tapers[0] * start - tapers[1] * end)).clamp(0.0, 1.15);
        let pooled =
            1.1 - 0.3 * vertex.along * per_length + tapering * (0.3 * start + 0.5 * end * end);
        let beaded = 1.0 + hand + beading * waver(beads, vertex.along * (1.0 / 36.0));
        vertex.pressure = load(vertex.pressure) * charge * pooled * beaded;
    }
    stain(vertices);
    if radius > THINNEST_MIXED {
        mix_crossings(vertices, radius);
    }
}

/// Where a stroke meets itself, gives both parts the mean of their paints, so that they run together.
fn mix_crossings(vertices: &mut [Vertex], radius: f32) {
    let [first, .., last] = *vertices else { return };
    let chord = last.place - first.place;
    if vertices.array_windows().all(|[from, to]| (to.place - from.place).dot(chord) > 0.0) {
        return;
    }
    let stride = (vertices.len() as f32 * 0.5 * radius / last.along) as usize;
    let stride = stride.max(vertices.len().div_ceil((MAX_COMPARED / vertices.len()).max(1)));
    let others: Vec<Vertex> = vertices.iter().step_by(stride).copied().collect();
    let paint = |Vertex { color: [red, green, blue, opacity], pressure, .. }: &Vertex| {
        [*red, *green, *blue, *opacity, *pressure]
    };
    for vertex in vertices {
        let (own, mut differences, mut total, mut most) = (paint(vertex), [0.0; 5], 0.0, 0.0f32);
        for other in &others {
            let away = (other.place - vertex.place) / radius;
            if away.dot(away) < 16.0 {
                let detour = (other.along - vertex.along).abs() / radius - 1.5 * away.length();
                let weight =
                    smoothstep((4.0 - away.length()) / 2.6) * smoothstep(0.5 * detour - 0.5);
                for (part, value) in paint(other).into_iter().enumerate() {
                    differences[part] += weight * (value - own[part]);
                }
                (total, most) = (total + weight, most.max(weight));
            }
        }
        if total > 0.0 {
            let share = most / (1.0 + most) / total;
            let [color @ .., pressure]: [f32; 5] =
                std::array::from_fn(|part| own[part] + differences[part] * share);
            (vertex.color, vertex.pressure) = (color, pressure);
        }
    }
}

fn shade(
    mark: &BrushMark,
    spine: &Spine,
    coordinates: &Coordinates,
    paper: &mut PaperGrain,
    target: &mut TileTarget,
) {
    let (mut puddle, mut number) = (Puddle::new(mark, mark.brush.radius(), target), 0);
    vectorized!(simd => puddle.prepare(simd, coordinates.touched(), target));
    vectorized!(simd => coordinates.each_block(simd, spine, #[inline(always)] |index, at| {
        let ([red, green, blue, opacity], distance) = (at.color, at.distance());
        let pixels = PuddlePixels {
            depth: at.radius - distance,
            far_depth: at.radius + distance,
            deepest: at.radius,
            looseness: at.radius,
        };
        let paint = [red, green, blue, at.pressure * opacity];
        puddle.shade((number, index), pixels, #[inline(always)] |_| paint, paper, target);
        number += 1;
    }))
}
