//! Capsules that are narrow one way: the parts of a thin line, and the slices of a ribbon. Blocks of
//! 4 × 4 pixels would be mostly empty, so they are drawn as Wu drew lines. Each pixel along the longer
//! axis gets a span across it, of the few pixels that the capsule can reach.

use fearless_simd::{f32x4, f32x8};

use super::blit::{between, coverage, has_alpha, unit};
use super::capsule::{Capsule, Slab, WIDEST};
use super::tile::TILE;
use crate::math::Point;
use crate::math::simd::*;

/// For each pixel along the axis: where in the tile its span starts, and the coverage of each pixel there.
#[repr(align(32))]
pub(super) struct Spans {
    firsts: [f32; TILE],
    shares: [[f32; TILE]; WIDEST],
}

impl Default for Spans {
    fn default() -> Self {
        Self { firsts: [0.0; _], shares: [[0.0; _]; _] }
    }
}

impl Spans {
    /// Draws on the tile whose first pixel is `origin`.
    #[inline(never)]
    pub fn draw(&mut self, capsule: &Capsule, slab: Slab, origin: [u32; 2], pixels: &mut [f32]) {
        let (heading, pixels) = (capsule.heading, pixels.as_chunks_mut().0);
        let axis = usize::from((heading.y.abs() > heading.x.abs()) != slab.is_slice);
        let edge = |side: usize| i32::from(capsule.bounds[side + axis]) - origin[axis] as i32;
        let (first, last) = (edge(0).max(0), edge(2).min(TILE as i32 - 1));
        let count = ((last + 1 - first).max(0) as usize).min(TILE);
        vectorized!(simd => {
            let places = (axis, first, count);
            match slab.pixels {
                2 => self.draw_spans::<_, 2>(simd, capsule, slab, origin, places, pixels),
                3 => self.draw_spans::<_, 3>(simd, capsule, slab, origin, places, pixels),
                4 => self.draw_spans::<_, 4>(simd, capsule, slab, origin, places, pixels),
                _ => self.draw_spans::<_, WIDEST>(simd, capsule, slab, origin, places, pixels),
            }
        });
    }

    /// Draws `count` spans of `N` pixels, from the tile's pixel `first` along an axis.
    #[inline(always)]
    fn draw_spans<S: Simd, const N: usize>(
        &mut self,
        simd: S,
        capsule: &Capsule,
        slab: Slab,
        origin: [u32; 2],
        (axis, first, count): (usize, i32, usize),
        pixels: &mut [[f32; 4]],
    ) {
        // From here on, x is along the axis.
        let turned = |at: Point| Point::new([at.x, at.y][axis], [at.y, at.x][axis]);
        let (heading, plane) = (turned(capsule.heading), turned(capsule.plane.0));
        let corner =
            turned(Point::new(origin[0] as f32 + 0.5, origin[1] as f32 + 0.5) - capsule.start);
        let normal = if slab.is_slice { heading } else { heading.perpendicular() };
        let (slope, level) =
            (-normal.x / normal.y, slab.offset / normal.y - corner.y - 0.5 * (N - 1) as f32);
        let strides = turned(Point::new(1.0, TILE as f32));
        let mut column = f32x8::load_array(simd, [0., 1., 2., 3., 4., 5., 6., 7.]) + first as f32;
        for index in 0..count.div_ceil(8) {
            let x = column + corner.x;
            let row =
                (x * slope + level).at_least(0.0).at_most((TILE - N) as f32) + ROUNDER - ROUNDER;
            (column * strides.x + row * strides.y + ROUNDER)
                .store_array(&mut self.firsts.as_chunks_mut().0[index]);
            let y = row + corner.y;
            let (mut along, mut aside) =
                (x * heading.x + y * heading.y, x * heading.y - y * heading.x);
            let mut behind = -(x * plane.x + y * plane.y) + capsule.plane.1;
            for shares in &mut self.shares[..N] {
                coverage_at(capsule, along, aside, behind)
                    .store_array(&mut shares.as_chunks_mut().0[index]);
                (along, aside, behind) = (along + heading.y, aside - heading.x, behind - plane.y);
            }
            column += 8.0;
        }
        let color = f32x4::load_array_ref(simd, &capsule.color);
        match (axis, has_alpha(&capsule.color)) {
            (0, true) => self.blend::<S, N, TILE, true>(color, count, pixels),
            (0, false) => self.blend::<S, N, TILE, false>(color, count, pixels),
            (_, true) => self.blend::<S, N, 1, true>(color, count, pixels),
            (_, false) => self.blend::<S, N, 1, false>(color, count, pixels),
        }
    }

    /// The pixels of a span lie `STRIDE` apart.
    #[inline(always)]
    fn blend<S: Simd, const N: usize, const STRIDE: usize, const HIDES: bool>(
        &self,
        color: f32x4<S>,
        count: usize,
        pixels: &mut [[f32; 4]],
    ) {
        for (i, first) in self.firsts[..count].iter().enumerate() {
            let first = usize::from(first.to_bits() as u16);
            let span = &mut pixels[first..first + (N - 1) * STRIDE + 1];
            for (across, shares) in self.shares[..N].iter().enumerate() {
                let pixel = &mut span[across * STRIDE];
                let old = f32x4::load_array_ref(color.simd, pixel);
                (old + if HIDES { color - old } else { color } * shares[i]).store_array(pixel);
            }
        }
    }
}

/// As [`Capsule::coverage`], without the steps that this capsule has no need of. `behind` is how far
/// a pixel reaches behind the start.
#[inline(always)]
fn coverage_at<S: Simd>(
    capsule: &Capsule,
    along: f32x8<S>,
    aside: f32x8<S>,
    behind: f32x8<S>,
) -> f32x8<S> {
    let [radius, taper] = capsule.radius;
    let distance = if capsule.is_rounded { capsule.distance(along, aside) } else { aside.abs() };
    let across = if taper == 0.0 {
        (-distance + (radius + 0.5)).at_most(between(2.0 * radius, 0.0, 1.0))
    } else {
        let radius = along.at_least(0.0).at_most(capsule.length) * taper + radius;
        (radius - distance + 0.5).at_most((radius + radius).at_most(1.0))
    };
    let (across, before) = (across.at_least(0.0) * capsule.opacity, unit(behind));
    let until = (-along + (capsule.end + 0.5)).at_most(1.0).at_least(before);
    if capsule.joined == 0.0 {
        across * (until - before)
    } else {
        coverage(across, before, until, 1.0)
    }
}
