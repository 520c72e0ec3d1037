//! The noises that a puddle of watercolour is drawn from. Each mark has its own.

use super::pixels::TileTarget;
use super::texture::{key, noise_2d, visibility};
use crate::canvas::brush::BrushMark;
use crate::canvas::raster::blit::block;
use crate::math::simd::*;
use crate::math::{Point, unit};

/// Each slow noise's cell as a share of a pool's width, and its direction. The directions differ so
/// that the square lattices do not show.
const SLOW: [(f32, Point); 4] = [
    (1.0, Point::new(0.94, 0.34)),
    (0.8, Point::new(0.6, 0.8)),
    (0.9, Point::new(-0.26, 0.97)),
    (0.27, Point::new(0.82, -0.57)),
];
/// The same for each fine noise, whose cell also has a least size in canvas units.
const FINE: [(f32, Point, f32); 2] =
    [(0.05, Point::new(0.4, 0.92), 3.0), (0.014, Point::new(0.88, 0.47), 1.4)];

/// The noises on one block, from the coarsest to the finest. Each has a mean of 0 and a variance of
/// at most 1.
#[derive(Clone, Copy)]
pub(super) struct NoiseValues<S: Simd> {
    /// Where pigment gathers.
    pub pool: Wide<S>,
    /// Where water runs back and makes a bloom.
    pub flood: Wide<S>,
    /// Where the paper is damp, so that an edge bleeds.
    pub damp: Wide<S>,
    pub cloud: Wide<S>,
    pub frill: Wide<S>,
    pub fibre: Wide<S>,
}

/// Each slow noise at each corner of a block.
pub(super) type Corners = [f32; 16];

pub(super) struct PuddleNoise {
    origin: Point,
    keys: [u32; 3],
    strength: f32,
    /// For each slow noise at each corner of a block: its frequency along x and y, and its two
    /// offsets in cells.
    slow: [[f32; 16]; 4],
    /// Each fine noise's frequency, and how much of it a pixel shows.
    fine: [(Point, f32); 2],
}

impl PuddleNoise {
    /// Every noise is multiplied by `strength`.
    pub fn new(mark: &BrushMark, pool_width: f32, strength: f32, target: &TileTarget) -> Self {
        let keys = [0, 1, 2].map(|number| key(mark.seed, number));
        let mut slow = [[0.0; 16]; 4];
        for (noise, (cell, way)) in SLOW.into_iter().enumerate() {
            let frequency = way / (cell * pool_width);
            // The slow noises have one key, so they must lie far apart.
            let offsets = [97.3 * noise as f32 + unit(keys[1]), unit(keys[2])];
            for (plane, value) in
                slow.iter_mut().zip([frequency.x, frequency.y, offsets[0], offsets[1]])
            {
                plane[4 * noise..][..4].fill(value);
            }
        }
        let fine = FINE.map(|(share, way, least)| {
            let cell = least + share * pool_width;
            (way / cell, strength * visibility(target.pixel() / cell))
        });
        Self { origin: mark.origin, keys, strength, slow, fine }
    }

    /// The slow noises at the corners of a block. One vector holds all four.
    #[inline(always)]
    pub fn corners<S: Simd>(&self, simd: S, index: usize, target: &TileTarget) -> Corners {
        const RIGHT: [f32; 16] = [0., 3., 0., 3., 0., 3., 0., 3., 0., 3., 0., 3., 0., 3., 0., 3.];
        const DOWN: [f32; 16] = [0., 0., 3., 3., 0., 0., 3., 3., 0., 0., 3., 3., 0., 0., 3., 3.];
        let [x, y] = target.places(simd, index);
        let x = Wide::load_array(simd, RIGHT) * target.pitch.x + (x[0] - self.origin.x);
        let y = Wide::load_array(simd, DOWN) * target.pitch.y + (y[0] - self.origin.y);
        let mut planes = [x; 4];
        for (plane, values) in planes.iter_mut().zip(&self.slow) {
            *plane = Wide::load_array_ref(simd, values);
        }
        let [cos, sin, right, down] = planes;
        let noise = noise_2d(self.keys[0], x * cos + y * sin + right, y * cos - x * sin + down);
        (noise * self.strength).into()
    }

    /// The slow noises between a block's corners, with the fine ones at 0.
    #[inline(always)]
    pub fn slow<S: Simd>(simd: S, corners: &Corners) -> NoiseValues<S> {
        let (right, down) = block(simd, Point::ZERO);
        let mut planes = [right; 4];
        let (right, down) = (right * (1.0 / 3.0), down * (1.0 / 3.0));
        let (left, up) = (-right + 1.0, -down + 1.0);
        for (plane, at) in planes.iter_mut().zip(corners.chunks_exact(4)) {
            *plane =
                left * up * at[0] + right * up * at[1] + left * down * at[2] + right * down * at[3];
        }
        let ([pool, damp, flood, cloud], zero) = (planes, Wide::splat(simd, 0.0));
        NoiseValues { pool, flood, damp, cloud, frill: zero, fibre: zero }
    }

    /// Works out the fine noises at each pixel.
    #[inline(always)]
    pub fn add_fine<S: Simd>(
        &self,
        values: &mut NoiseValues<S>,
        index: usize,
        target: &TileTarget,
    ) {
        let [x, y] = target.places(values.pool.simd, index);
        let places = [x - self.origin.x, y - self.origin.y];
        (values.frill, values.fibre) = (self.fine(0, places), self.fine(1, places));
    }

    /// A sum whose contours are round lobes with sharp creases between them, as a cauliflower has.
    #[inline(always)]
    pub fn lobes<S: Simd>(&self, values: &NoiseValues<S>) -> Wide<S> {
        let [frill, fibre] = [0.11, 0.065];
        // The size of a noise has a mean of about 0.8, which must stay when the noise is too fine to
        // show.
        let hidden =
            frill * (self.strength - self.fine[0].1) + fibre * (self.strength - self.fine[1].1);
        values.cloud.abs() * 0.17
            + values.frill.abs() * frill
            + values.fibre.abs() * fibre
            + 0.8 * hidden
    }

    #[inline(always)]
    fn fine<S: Simd>(&self, number: usize, [x, y]: [Wide<S>; 2]) -> Wide<S> {
        let (way, seen) = self.fine[number];
        noise_2d(self.keys[1 + number], x * way.x + y * way.y, y * way.x - x * way.y) * seen
    }
}
