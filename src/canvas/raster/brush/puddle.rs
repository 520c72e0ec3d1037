//! How a puddle of watercolour dries. Strokes and washes both shade with it, from each pixel's depth inside their edge.
//!
//! The effects are those of Curtis and others, "Computer-generated watercolor" (1997): a dark rim, blooms,
//! granulation, and edges that bleed. They are drawn from noise here, and not simulated. The noise goes by the
//! place on the canvas and not by the place in a stroke, so it has no seam where a stroke crosses itself.

use super::paper::PaperGrain;
use super::pigment::{Glaze, squared};
use super::pixels::Target;
use super::texture::{key, noise_2d, visibility};
use crate::canvas::brush::BrushMark;
use crate::canvas::raster::blit::{block, unit};
use crate::math::Point;
use crate::math::simd::*;

/// Each noise is turned by an angle of its own, so that the square lattices do not show.
const TURNS: [Point; 6] = [
    Point::new(0.94, 0.34),
    Point::new(0.6, 0.8),
    Point::new(-0.26, 0.97),
    Point::new(0.82, -0.57),
    Point::new(0.4, 0.92),
    Point::new(0.88, 0.47),
];

/// What is the same all over one mark.
pub(super) struct Puddle {
    glaze: Glaze,
    origin: Point,
    keys: [u32; 3],
    /// For each slow noise in turn, four times over: its frequency times the cosine and the sine of its angle.
    slow: [[f32; 16]; 2],
    /// The same for each fine noise, and how much of that noise a pixel shows.
    fine: [(Point, f32); 2],
    /// The width of a pool of pigment, in canvas units.
    pool: f32,
    /// From 0 for a thin line to 1 for a mark with room for blooms.
    breadth: f32,
    bleed: f32,
    tooth: f32,
    /// How far ink may lie outside the edge: this share of the looseness, and this many canvas units.
    reach: [f32; 2],
    pixel: f32,
}

/// The pixels of one block, as a puddle sees them. Distances are in canvas units.
pub(super) struct PuddlePixels<S: Simd> {
    /// The distance inside the edge, which is negative outside.
    pub depth: Wide<S>,
    /// How much less than that the rim is to take it as, so that it levels off towards the middle.
    pub levelling: Wide<S>,
    /// The distance inside the opposite edge, which matters if the mark is thinner than a pixel.
    pub far_depth: Wide<S>,
    /// The radius of the brush, by which the edge wanders and bleeds.
    pub looseness: Wide<S>,
}

impl Puddle {
    /// `radius` is about half the mark's width.
    pub fn new(mark: &BrushMark, radius: f32, target: &Target) -> Self {
        let (pool, pixel) = (30.0 + 3.0 * radius.min(150.0), target.pixel());
        let cells = [pool, 0.8 * pool, 0.9 * pool, 0.27 * pool];
        let slow: [Point; 4] = std::array::from_fn(|noise| TURNS[noise] / cells[noise]);
        let breadth = ((radius - 1.5) / 6.0).clamp(0.0, 1.0);
        let fine = [(4, 3.0 + 0.05 * pool), (5, 1.4 + 0.014 * pool)];
        let least_reach = mark.brush.reach(0.0);
        Self {
            glaze: Glaze::new(&mark.paper),
            origin: mark.origin,
            keys: [0, 1, 2].map(|number| key(mark.seed, number)),
            slow: [
                std::array::from_fn(|lane| slow[lane / 4].x),
                std::array::from_fn(|lane| slow[lane / 4].y),
            ],
            fine: fine.map(|(noise, cell)| {
                (TURNS[noise] / cell, visibility(pixel / cell) * (3.0 * breadth).min(1.0))
            }),
            pool,
            breadth,
            bleed: mark.brush.bleed,
            tooth: mark.paper.tooth,
            reach: [mark.brush.reach(1.0) - least_reach - 1.0, least_reach],
            pixel,
        }
    }

    /// The four slow noises on a block. One vector holds them all at the block's corners, and they are interpolated from there.
    #[inline(always)]
    fn slow_noises<S: Simd>(&self, simd: S, first: Point, pitch: Point) -> [Wide<S>; 4] {
        const RIGHT: [f32; 16] = [0., 3., 0., 3., 0., 3., 0., 3., 0., 3., 0., 3., 0., 3., 0., 3.];
        const DOWN: [f32; 16] = [0., 0., 3., 3., 0., 0., 3., 3., 0., 0., 3., 3., 0., 0., 3., 3.];
        const APART: [f32; 16] = [
            0.3, 0.3, 0.3, 0.3, 97.6, 97.6, 97.6, 97.6, 211.1, 211.1, 211.1, 211.1, 331.8, 331.8,
            331.8, 331.8,
        ];
        let x = Wide::load_array(simd, RIGHT) * pitch.x + first.x;
        let y = Wide::load_array(simd, DOWN) * pitch.y + first.y;
        let (cos, sin) =
            (Wide::load_array(simd, self.slow[0]), Wide::load_array(simd, self.slow[1]));
        let apart = Wide::load_array(simd, APART) + crate::math::unit(self.keys[1]);
        let corners = noise_2d(
            self.keys[0],
            x * cos + y * sin + apart,
            y * cos - x * sin + crate::math::unit(self.keys[2]),
        );
        let (across, down) = block(simd, Point::ZERO);
        let (across, down) = (across * (1.0 / 3.0), down * (1.0 / 3.0));
        let mut noises = [corners; 4];
        for noise in 0..4 {
            let corner = |number: usize| corners[4 * noise + number];
            let upper = across * (corner(1) - corner(0)) + corner(0);
            let lower = across * (corner(3) - corner(2)) + corner(2);
            noises[noise] = upper + (lower - upper) * down;
        }
        noises
    }

    /// Shades a block. `pigment` gives the absorbance and the amount of pigment there, from a noise with a frilled outline that has a variance of about 1.
    #[inline(always)]
    pub fn shade<S: Simd>(
        &self,
        index: usize,
        at: PuddlePixels<S>,
        pigment: impl FnOnce(Wide<S>) -> [Wide<S>; 4],
        paper: &mut PaperGrain,
        target: &mut Target,
    ) {
        let (simd, half, bleed) = (at.depth.simd, 0.5 * self.pixel, self.bleed);
        let reach = at.looseness * self.reach[0] + self.reach[1];
        if (at.depth + reach).simd_lt(-half).all_true() {
            return;
        }
        let [x, y] = target.places(simd, index);
        let (x, y) = (x - self.origin.x, y - self.origin.y);
        let [pool, damp, flood, cloud] =
            self.slow_noises(simd, Point::new(x[0], y[0]), target.pitch);

        // Where the paper was damp, the edge spreads over twice `blur`. Elsewhere it is hard.
        let wet = unit((damp + cloud * 0.25) * 0.6 + (1.9 * bleed - 0.3)) * (8.0 * bleed).min(1.0);
        let blur = squared(wet) * at.looseness * (0.16 + 0.42 * bleed);
        let wander = at.looseness * (cloud * 0.045 + pool * 0.03) + blur;
        let fraying = at.looseness * 0.014 + blur * 0.1;
        // The fine noises and the paper cost the most, and add no more than this to the edge.
        let most = (wander + fraying * 3.5 + 0.8).at_most(reach);
        if (at.depth + most).simd_lt(-half).all_true() {
            return;
        }
        let mut fine = [Wide::splat(simd, 0.0); 2];
        for noise in 0..2 {
            let (way, seen) = self.fine[noise];
            if seen > 0.0 {
                let (x, y) = (x * way.x + y * way.y, y * way.x - x * way.y);
                fine[noise] = noise_2d(self.keys[1 + noise], x, y) * seen;
            }
        }
        let ([frill, fibre], heights) = (fine, paper.heights(simd, index, target));

        let snag =
            (at.looseness * 0.07).at_most(0.26) * (0.15 + self.tooth) * unit(damp * -0.35 + 0.4);
        let shift = wander + fraying * (frill + fibre * 0.65) - heights * (snag + blur * 0.05);
        let shift = shift.at_most(most);
        let depth = at.depth + shift;
        let shares =
            unit((depth.at_most(half) + (at.far_depth + shift).at_most(half)) * (1.0 / self.pixel));
        let step = 0.15 + 0.5 * half;
        let ramp = unit((depth.at_least(0.0) + step) / (blur * 2.4 + step));
        let fade = squared(ramp) * (ramp * -2.0 + 3.0);

        // Pigment drifts to a hard edge as it dries. This is the mean of 1 / (1 + depth / width)² over the pixel.
        let level = depth - at.levelling;
        let width = (at.looseness * 0.035 + 0.4).at_most(1.6) * (unit(cloud * 0.3 + 0.5) + 0.5);
        let (near, far) = ((level - half).at_least(0.0), (level + half).at_least(0.0));
        let rim = squared(width) / ((width + near) * (width + far));
        let shoulder = squared(unit(-level / (at.looseness * 0.55 + 0.1) + 1.0));
        let edge = (rim * (0.6 + 0.3 * self.breadth) + shoulder * (0.24 * self.breadth))
            * (-wet + 1.0)
            * (pool * 0.2 + 0.9);

        let mut body = squared(
            pool * (0.08 + 0.04 * self.breadth)
                + cloud * 0.04
                + frill * 0.014
                + (0.86 - 0.07 * self.breadth),
        );
        let frills =
            cloud.abs() * 0.17 + frill.abs() * 0.11 + fibre.abs() * 0.065 + heights * 0.014;
        if self.breadth > 0.0 {
            // A bleed dries in steps too, as if it were thin layers that reach less and less far.
            let spreading = unit((-ramp + 1.0) * 3.0) * unit(blur * 0.3);
            let water = pool * 0.8 + cloud * 0.28 + frill * 0.06 + fibre * 0.028
                - heights * 0.008
                - ramp * 1.5 * unit(blur * 0.3);
            let steepness = spreading / (blur + 0.1) + 3.5 / self.pool;
            let strength = unit(flood * -0.4 + cloud * 0.2 + 0.5) * (spreading * 0.3 + 0.22);
            let marks =
                self.bloom(flood + frills, pool, damp) + self.tide(water, steepness, strength);
            body *= marks * self.breadth + 1.0;
        }
        let settling = (flood * -0.25 + 1.0) * (0.025 + 0.13 * self.tooth);
        let [red, green, blue, load] = pigment(flood + cloud * 0.2 + frills - 0.3);
        let density = (body + edge) * fade * load * (-(heights * settling) + 1.0);

        // A paint is a blend of pigments, which part a little as they flow.
        let parting = (damp + cloud * 0.3) * 0.055;
        let parted = [
            red + (green - red) * parting * 0.6,
            green + (blue - red) * parting,
            blue + (green - blue) * parting * -0.6,
        ];
        let parted = [unit(parted[0]), unit(parted[1]), unit(parted[2])];
        self.glaze.lay(target, index, parted, density.at_least(0.0), shares);
    }

    /// The change in density from blooms. Water that runs back into a drying wash pushes the pigment
    /// ahead of it, and leaves a pale patch with a dark, frilled front.
    #[inline(always)]
    fn bloom<S: Simd>(&self, flood: Wide<S>, pool: Wide<S>, damp: Wide<S>) -> Wide<S> {
        // About the distance inside the front, in canvas units.
        let inside = (flood - 1.1) * (0.22 * self.pool);
        let strength = unit(pool * 0.3 - damp * 0.35 + 0.6);
        let inside = inside + 0.5 * self.pixel;
        let softness = (-strength + 1.35) * (0.024 * self.pool) + 0.5 * self.pixel;
        let behind = inside.at_least(0.0) / (inside.at_least(0.0) + softness);
        let width = 0.6 + 0.018 * self.pool;
        let front = Wide::splat(flood.simd, 0.7 * width)
            / ((-inside).at_least(0.0) + (width + 0.5 * self.pixel));
        (front - (front + 0.58) * behind) * strength
    }

    /// The change in density from tide lines, which the water leaves at contours of its depth as it dries.
    #[inline(always)]
    fn tide<S: Simd>(&self, water: Wide<S>, steepness: Wide<S>, strength: Wide<S>) -> Wide<S> {
        let rise = water - water.floor();
        let fall = (-rise + 1.0) / (steepness * (0.3 + self.pixel));
        ((squared(rise) * rise).at_most(fall) - 0.25) * strength
    }
}
