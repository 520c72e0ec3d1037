//! Lays translucent pigment, which darkens what is under it in each channel by the Beer–Lambert law.
//!
//! A pigment of *absorbance* `a` at *density* `d` lets `(1 − a·d)⁸` of the light through. That is
//! close to `colour^d`, is exactly the colour at a density of 1, and needs no logarithm or
//! exponential.

use super::pixels::{TileTarget, rows};
use super::spine::Vertex;
use crate::canvas::Color;
use crate::canvas::brush::PaperStock;
use crate::canvas::raster::blit::DARKEST;
use crate::canvas::raster::tile::ROW;
use crate::math::simd::*;
use crate::math::{clamp_up_to, lerp, smoothstep};

/// How much pigment scatters light on black paper, where it covers as gouache does. On light paper it
/// scatters none.
const SCATTERING: f32 = 4.0;

/// The absorbance of the pigment that stains white paper this colour.
pub(super) fn absorbance(light: [f32; 3]) -> [f32; 3] {
    let [red, green, blue] = light.map(|light| clamp_up_to(light, 1.0));
    // No real pigment stops all of a channel, and every blue passes some green. Without that, a thin
    // wash of a primary would not be pale, and yellow over blue would be black.
    let least = 0.007 + 0.012 * red.max(green).max(blue);
    [red, green.max(0.08 * (blue - red)), blue]
        .map(|light| 1.0 - light.max(least).sqrt().sqrt().sqrt())
}

/// How pigment lies on one paper.
#[derive(Clone, Copy)]
pub(super) struct Glaze {
    paper: [f32; 3],
    scattering: f32,
}

impl Glaze {
    pub fn new(paper: &PaperStock) -> Self {
        let Color { rgb, alpha } = paper.color;
        let paper = rgb.map(|light| lerp(1.0, light, alpha));
        let lightness = (0.25 * paper[0] + 0.65 * paper[1] + 0.1 * paper[2]).max(0.0).sqrt();
        let darkness = smoothstep((0.88 - lightness) / 0.73);
        Self { paper, scattering: SCATTERING * darkness * darkness }
    }

    /// Lays pigment on a share, from 0 to 1, of each pixel of a block. No density may be negative.
    #[inline(always)]
    pub fn lay<S: Simd>(
        &self,
        target: &mut TileTarget,
        index: usize,
        absorbance: [Wide<S>; 3],
        density: Wide<S>,
        shares: Wide<S>,
    ) {
        let (simd, unfade) = (shares.simd, target.space.unfade);
        let (untouched, mut clear) = (-shares + 1.0, shares);
        let mut scattered = [Wide::splat(simd, DARKEST * unfade) * shares; 3];
        if self.scattering > 0.0 {
            // The square keeps thin paint faint on dark paper, where the eye makes much of a little
            // light.
            clear = shares / (squared(density) * self.scattering + 1.0);
            for channel in 0..3 {
                scattered[channel] +=
                    (shares - clear) * unfade * eighth_power(-absorbance[channel] + 1.0);
            }
        }
        let mut passed = absorbance;
        for channel in &mut passed {
            *channel =
                untouched + clear * eighth_power((-(*channel * density) + 1.0).at_least(0.3));
        }

        let pixels = target.block(index);
        let mut planes = [shares; 4];
        for y in 0..4 {
            planes[y] = Wide::from_slice(simd, &pixels[y * ROW..][..16]);
        }
        let mut planes = rows(planes);
        // One alpha can darken the paper only evenly, so the ink takes on the paper's own light in
        // the channels that pass more than the least.
        let (least, bare) = (passed[0].at_most(passed[1]).at_most(passed[2]), -planes[3] + unfade);
        for channel in 0..3 {
            let through = (passed[channel] - least) * bare * self.paper[channel];

            planes[channel] = planes[channel] * passed[channel] + through + scattered[channel];
        }
        planes[3] += (-least + 1.0) * bare;
        let planes = rows(planes);
        for y in 0..4 {
            planes[y].store_slice(&mut pixels[y * ROW..][..16]);
        }
    }
}

#[inline(always)]
pub(super) fn squared<S: Simd>(value: Wide<S>) -> Wide<S> {
    value * value
}

#[inline(always)]
fn eighth_power<S: Simd>(value: Wide<S>) -> Wide<S> {
    squared(squared(squared(value)))
}

/// Turns the colours of a spine into absorbances, which mix as pigments do when they are interpolated.
pub(super) fn stain(vertices: &mut [Vertex]) {
    let mut latest = ([f32::NAN; 3], [0.0; 3]);
    for vertex in vertices {
        let [light @ .., _] = &mut vertex.color;
        if *light != latest.0 {
            latest = (*light, absorbance(*light));
        }
        *light = latest.1;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::canvas::raster::blit::PixelSpace;
    use crate::canvas::raster::tile::TILE;
    use crate::math::{Point, Wrap};

    /// The light of a paper after some glazes, each with its density, on ink that has faded to a quarter.
    fn glazed(paper: [f32; 3], glazes: &[([f32; 3], f32)]) -> [f32; 3] {
        let color = Color { rgb: paper, alpha: 1.0 };
        let glaze = Glaze::new(&PaperStock { tooth: 0.5, color, wrap: Wrap::default() });
        let space = PixelSpace { zoom: Point::new(1.0, 1.0), unfade: 4.0, ..PixelSpace::default() };
        let mut pixels = vec![0.0; TILE * ROW];
        let target = &mut TileTarget::new(&space, [0, 0], &mut pixels);
        for &(light, density) in glazes {
            vectorized!(simd => {
                let splat = |value| Wide::splat(simd, value);
                glaze.lay(target, 0, absorbance(light).map(splat), splat(density), splat(1.0))
            });
        }
        assert!(pixels.iter().all(|stored| (0.0..=4.0).contains(stored)));
        [0, 1, 2].map(|channel| pixels[channel] / 4.0 + (1.0 - pixels[3] / 4.0) * paper[channel])
    }

    #[test]
    fn glazes_multiply_the_paper_by_their_colours() {
        let (paper, first, second) = ([0.95, 0.9, 0.8], [0.1, 0.3, 0.7], [0.9, 0.6, 0.05]);
        let both = glazed(paper, &[(first, 1.0), (second, 1.0)]);
        let thin = glazed(paper, &[(first, 0.5)]);
        for channel in 0..3 {
            assert!(
                (both[channel] - paper[channel] * first[channel] * second[channel]).abs() < 1e-5
            );
            assert!((thin[channel] - paper[channel] * first[channel].sqrt()).abs() < 0.03);
        }
    }

    #[test]
    fn pure_colours_thin_to_tints_and_mix_as_paints_do() {
        let [red, green, blue] =
            glazed([1.0; 3], &[([0.0, 0.0, 1.0], 0.7), ([1.0, 1.0, 0.0], 0.7)]);
        assert!(green > 2.0 * red.max(blue));
        assert!(glazed([1.0; 3], &[([0.0; 3], 0.1)])[0] > 0.6);
        assert!(glazed([1.0; 3], &[([0.0; 3], 1.0)])[0] < 0.01);
    }

    #[test]
    fn a_light_colour_covers_dark_paper() {
        let [red, green, blue] = glazed([0.01; 3], &[([0.9, 0.6, 0.1], 1.0)]);
        assert!(red > 0.65 && green > 0.4 && blue < 0.1);
    }
}
