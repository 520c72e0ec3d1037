//! How much of each spot ink makes a colour.
//!
//! Inks are taken to be transparent, and to mix as halftone dots do, by Neugebauer's equations in linear
//! light. The canvas blends in linear light too. So a tint of one ink, or the soft edge of a line in it, needs
//! none of any other.

use super::least_squares::{Quadratic, Vector};
use crate::canvas::{Color, encode};
use crate::piece::{Inks, MAX_INKS};

/// How much of the paper each ink covers, from 0 to 255.
pub(super) type Coverage = [u8; MAX_INKS];

/// How much an error in red, green and blue counts.
const WEIGHTS: [f64; 3] = [0.3, 0.5, 0.2];
/// Errors are measured between the square roots of light, which are about even to the eye. This much is
/// added to the light first, since a root is infinitely steep at black.
const FLARE: f64 = 0.004;
/// An ink is left out unless it mends an error of this size, which is about one level.
const THRIFT: f64 = 0.004;
/// No press holds a lighter tint than this, or keeps so small a gap open.
const FAINTEST: f32 = 0.02;

pub(super) struct Separation {
    pub inks: Inks,
    pub paper: Color,
    /// The share of the paper's light that each ink leaves.
    filters: Vec<[f64; 3]>,
    /// Each ink's sRGB levels alone, and multiplied by the paper's in each of the two usual ways.
    solids: Vec<[[u8; 3]; 3]>,
}

fn times(one: [u8; 3], other: [u8; 3]) -> [u8; 3] {
    [0, 1, 2].map(|i| ((u32::from(one[i]) * u32::from(other[i]) + 127) / 255) as u8)
}

impl Separation {
    pub fn new(inks: Inks, paper: Color) -> Self {
        let colors = || inks.all.iter().map(|ink| ink.color);
        let filter = |ink: Color| [0, 1, 2].map(|i| f64::from(ink.rgb[i] / paper.rgb[i].max(1e-3)));
        let solid = |ink: Color| {
            let multiplied = Color::linear([0, 1, 2].map(|i| ink.rgb[i] * paper.rgb[i]));
            [ink.to_rgb8(), multiplied.to_rgb8(), times(ink.to_rgb8(), paper.to_rgb8())]
        };
        let (filters, solids) = (colors().map(filter).collect(), colors().map(solid).collect());
        Self { inks, paper, filters, solids }
    }

    /// The plates' share of an sRGB colour.
    pub fn separate(&self, levels @ [red, green, blue]: [u8; 3]) -> Coverage {
        let mut coverage = [0; MAX_INKS];
        let is_paper = levels == self.paper.to_rgb8();
        let exact = self.solids.iter().position(|solid| solid[0] == levels);
        let on_paper = || self.solids.iter().position(|solid| solid.contains(&levels) && !is_paper);
        if let Some(ink) = exact.or_else(on_paper) {
            coverage[ink] = u8::MAX;
            return coverage;
        }
        let areas = self.areas(Color::rgb8(red, green, blue).rgb.map(f64::from));
        for (ink, level) in coverage.iter_mut().enumerate().filter(|own| areas[own.0] > 0.0) {
            let tint = (self.tint(ink, areas[ink] as f32) - FAINTEST) / (1.0 - 2.0 * FAINTEST);
            *level = (255.0 * tint + 0.5) as u8;
        }
        coverage
    }

    /// The print as an image editor would show it: each plate is tinted with its ink, and their sRGB levels
    /// are multiplied with the paper's.
    pub fn overprint(&self, coverage: Coverage) -> [u8; 3] {
        let mut levels = self.paper.to_rgb8().map(f32::from);
        for (solid, covered) in self.solids.iter().zip(coverage) {
            for (level, ink) in levels.iter_mut().zip(solid[0]) {
                *level *= 1.0 - f32::from(covered) * f32::from(255 - ink) / 65_025.0;
            }
        }
        levels.map(|level| (level + 0.5) as u8)
    }

    /// The area of each ink's dots that comes nearest to some light, by the Gauss–Newton method. Of equally
    /// near mixtures it takes the one with the fewest inks, by a penalty on each ink's effect.
    fn areas(&self, wanted: [f64; 3]) -> Vector {
        let (count, mut areas) = (self.filters.len(), [0.0; MAX_INKS]);
        let wanted = wanted.map(|light| (light + FLARE).sqrt());
        for round in 0..24 {
            let mut problem =
                Quadratic { matrix: Default::default(), target: Default::default(), count };
            for channel in 0..3 {
                let light = |without: Option<usize>| {
                    let others = (0..count).filter(|&ink| Some(ink) != without);
                    let left =
                        others.map(|ink| 1.0 + areas[ink] * (self.filters[ink][channel] - 1.0));
                    f64::from(self.paper.rgb[channel].max(1e-3)) * left.product::<f64>()
                };
                let (root, mut slopes) = ((light(None) + FLARE).sqrt(), [0.0; MAX_INKS]);
                let mut aim = wanted[channel] - root;
                for (ink, filter) in self.filters.iter().enumerate() {
                    slopes[ink] = light(Some(ink)) * (filter[channel] - 1.0) / (2.0 * root);
                    aim += slopes[ink] * areas[ink];
                }
                for ink in 0..count {
                    let slope = WEIGHTS[channel] * slopes[ink];
                    problem.target[ink] += slope * aim;
                    (0..count)
                        .for_each(|other| problem.matrix[ink][other] += slope * slopes[other]);
                }
            }
            for ink in 0..count {
                problem.target[ink] -= THRIFT * problem.matrix[ink][ink].sqrt();
                problem.matrix[ink][ink] += 1e-5;
            }
            // Whole steps could go back and forth for a colour that the inks are far from.
            let (next, pace) = (problem.minimum(areas), if round < 6 { 1.0 } else { 0.4 });
            if (0..count).all(|ink| (next[ink] - areas[ink]).abs() < 5e-4) {
                return next;
            }
            (0..count).for_each(|ink| areas[ink] += pace * (next[ink] - areas[ink]));
        }
        areas
    }

    /// The share of the way from the paper's sRGB levels to an ink's that looks as dots of this area do.
    fn tint(&self, ink: usize, area: f32) -> f32 {
        let (mut done, mut whole) = (1e-6 * area, 1e-6);
        for (channel, weight) in WEIGHTS.into_iter().enumerate() {
            let (paper, ink) = (self.paper.rgb[channel], self.inks.all[ink].color.rgb[channel]);
            let [from, now, to] = [paper, paper + area * (ink - paper), ink].map(encode);
            done += weight as f32 * (now - from) * (to - from);
            whole += weight as f32 * (to - from) * (to - from);
        }
        done / whole
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn riso(paper: u32) -> Separation {
        let inks = "blue=#0078bf, pink=#ff48b0, yellow=#ffe800, black=#000";
        Separation::new(Inks::parse(inks).unwrap(), Color::hex(paper))
    }

    #[test]
    fn every_tint_of_an_ink_is_on_that_plate_alone_and_grows_with_it() {
        for separation in [riso(0xffffff), riso(0xf5f0e1)] {
            for (ink, own) in separation.inks.all.iter().enumerate() {
                let mut before = 0;
                for area in (0..=40).map(|step| step as f32 / 40.0) {
                    let light =
                        |i: usize| crate::lerp(separation.paper.rgb[i], own.color.rgb[i], area);
                    let mut coverage =
                        separation.separate(Color::linear([0, 1, 2].map(light)).to_rgb8());
                    let level = std::mem::take(&mut coverage[ink]);
                    assert!(
                        level >= before && coverage == [0; MAX_INKS],
                        "{own:?} {area}: {coverage:?}"
                    );
                    before = level;
                }
                assert_eq!(before, 255);
            }
        }
    }

    #[test]
    fn an_overprint_of_two_solids_separates_into_them() {
        let separation = riso(0xffffff);
        for pair in [[0, 1], [0, 2], [1, 2]] {
            let mut solids = [0; MAX_INKS];
            pair.iter().for_each(|&ink| solids[ink] = 255);
            let color = separation.overprint(solids);
            let coverage = separation.separate(color);
            assert!(pair.iter().all(|&ink| coverage[ink] > 230), "{pair:?}: {coverage:?}");
            let again = separation.overprint(coverage);
            assert!((0..3).all(|i| again[i].abs_diff(color[i]) < 20), "{color:?} {again:?}");
        }
    }

    #[test]
    fn a_gradient_has_no_jump_on_any_plate() {
        let (separation, mut random) = (riso(0xffffff), crate::Random::new(3, 0));
        for _ in 0..3000 {
            let color = [(); 3].map(|()| 1 + random.index(253) as u8);
            let mut next = color;
            next[random.index(3)] += 1;
            let [one, other] = [color, next].map(|color| separation.separate(color));
            assert!((0..4).all(|i| one[i].abs_diff(other[i]) < 24), "{color:?}: {one:?} {other:?}");
        }
    }
}
