//! How a dry medium is left on a rough surface: on its peaks first, and further out from the line there too.

use super::coordinates::StrokePixels;
use super::pixels::TileTarget;
use super::spine::Spine;
use super::texture::soft_step;
use crate::canvas::Blend;
use crate::canvas::raster::blit::blend_block;
use crate::math::simd::*;

/// How far an edge may be moved outwards, in units of [`Deposit::raggedness`].
const FURTHEST: f32 = 2.4;

/// One block of a stroke. Its mean is the same however much of the relief is hidden, and so at every size.
pub(super) struct Deposit<S: Simd> {
    /// How readily each pixel takes the medium: a sum of the paper's grain and the tool's own texture.
    /// With its hidden part, its variance is 1.
    pub relief: Wide<S>,
    /// The variance of the part of the relief that is finer than a pixel.
    pub hidden: Wide<S>,
    /// How far below the relief's mean the medium gets.
    pub depth: Wide<S>,
    /// The range of relief over which it goes from faint to full.
    pub softness: f32,
    /// From the middle line, in canvas units.
    pub distance: Wide<S>,
    pub radius: Wide<S>,
    /// How far a unit of relief moves the edge, in canvas units.
    pub raggedness: Wide<S>,
}

impl<S: Simd> Deposit<S> {
    /// For pixels of this size: the share of each that is covered, and the mean relief of that share.
    #[inline(always)]
    pub fn shares(&self, pixel: f32) -> [Wide<S>; 2] {
        let Self { relief, hidden, depth, softness, distance, radius, raggedness } = *self;
        let per_deviation = Wide::splat(relief.simd, 1.0) / (hidden + softness * softness).sqrt();
        let caught = soft_step((relief + depth) * per_deviation);
        // The parts of a pixel that caught the medium are its higher ones (the inverse Mills ratio).
        let height = relief + (-caught + 1.0) * (hidden * per_deviation * 1.6);
        // A box as wide as this has the variance by which the edge wanders within a pixel.
        let spread = (hidden * 12.0 + 3.0 * softness * softness).sqrt();
        let edge = radius + raggedness * height.at_most(spread * -0.5 + FURTHEST);
        let width = (raggedness * raggedness * (spread * spread) + pixel * pixel).sqrt();
        let half = width * 0.5;
        let inside = (edge - distance).at_most(half) + (edge + distance).at_most(half);
        [caught * inside.at_least(0.0) / width, height]
    }
}

/// Covers blocks with a stroke's colour. Most strokes have only one, which is quicker.
pub(super) struct Coat {
    /// The colour as it is stored, if it is the same all along.
    even: Option<[f32; 4]>,
    /// The least light in each channel.
    darkest: f32,
}

impl Coat {
    pub fn new(spine: &Spine, darkest: f32, target: &TileTarget) -> Self {
        let stored = |[red, green, blue, _]: [f32; 4]| {
            target.space.stored([red, green, blue].map(|light| light.max(darkest)), Blend::Over)
        };
        Self { even: spine.color.map(stored), darkest }
    }

    /// The shares leave out the stroke's opacity.
    #[inline(always)]
    pub fn lay<S: Simd>(
        &self,
        target: &mut TileTarget,
        index: usize,
        at: &StrokePixels<S>,
        shares: Wide<S>,
    ) {
        let ([red, green, blue, opacity], least) = (at.color, self.darkest);
        let shares = shares.clamped(1.0) * opacity;
        match &self.even {
            Some(color) => blend_block(shares.simd, shares, color, target.block(index)),
            None => {
                let color = [red.at_least(least), green.at_least(least), blue.at_least(least)];
                target.cover(index, color, shares)
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::Brushwork;
    use crate::canvas::brush::{BrushMark, MarkForm, PaperStock};
    use crate::canvas::raster::blit::PixelSpace;
    use crate::canvas::raster::tile::{ROW, TILE};
    use crate::canvas::{Brush, Color, Medium, Stroke};
    use crate::math::{Point, Wrap};

    const MEDIA: [Medium; 3] = [Medium::Pencil, Medium::Charcoal, Medium::Dry];

    fn brush(medium: Medium, width: f32) -> Brush {
        Brush::new(medium, Stroke::new(width, Color::WHITE))
    }

    /// The place and the alpha of each pixel that a stroke marks on a canvas 256 units square.
    fn marked(points: &[[f32; 2]], brush: Brush, seed: u64, zoom: f32) -> Vec<(Point, f32)> {
        let paper = PaperStock { tooth: 0.5, color: Color::WHITE, wrap: Wrap::default() };
        let form = MarkForm::Line(points.iter().map(|&at| at.into()).collect());
        let work = Brushwork::new(BrushMark { form, brush, seed, origin: Point::ZERO, paper });
        let (clip, mut marked) = ([0.0, 0.0, 256.0 * zoom, 256.0 * zoom], Vec::new());
        let space = PixelSpace { zoom: Point::new(zoom, zoom), clip, unfade: 1.0, is_data: false };
        work.each_part(&space, &mut |part| {
            let (origin, mut pixels) = ([part.bounds[0], part.bounds[1]], vec![0.0; TILE * ROW]);
            work.draw(&part, &space, origin.map(u32::from), &mut pixels);
            for (x, y) in (0..TILE * TILE).map(|index| (index % TILE, index / TILE)) {
                let place = Point::new(origin[0] as f32 + x as f32, origin[1] as f32 + y as f32);
                marked.push(((place + Point::new(0.5, 0.5)) / zoom, pixels[y * ROW + 4 * x + 3]));
            }
        });
        marked.retain(|&(_, alpha)| alpha != 0.0);
        marked
    }

    /// The area that a few slanting strokes cover between two values of x.
    fn ink(brush: &Brush, zoom: f32, between: std::ops::Range<f32>) -> f32 {
        let line = [[20.0, 90.0], [236.0, 121.0]];
        let pixels = (0..4).flat_map(|seed| marked(&line, brush.clone(), seed, zoom));
        pixels.filter(|(at, _)| between.contains(&at.x)).map(|pixel| pixel.1).sum::<f32>()
            / (zoom * zoom)
    }

    #[test]
    fn a_stroke_has_as_much_ink_in_a_thumbnail_as_in_a_print() {
        for (medium, width) in
            MEDIA.into_iter().flat_map(|own| [0.5, 2.4, 20.0].map(|width| (own, width)))
        {
            let [small, large] =
                [0.5, 5.0].map(|zoom| ink(&brush(medium, width), zoom, 0.0..256.0));
            assert!((small / large - 1.0).abs() < 0.07, "{medium:?} {width}: {small} {large}");
        }
    }

    #[test]
    fn more_pressure_leaves_more_ink_and_none_leaves_none() {
        for medium in MEDIA {
            let [none, light, hard] = [0.0, 0.3, 1.0]
                .map(|own| ink(&brush(medium, 6.0).pressure([own]), 1.0, 0.0..256.0));
            assert!(none == 0.0 && 0.0 < light && light < 0.6 * hard, "{medium:?}: {light} {hard}");
        }
    }

    #[test]
    fn a_dry_brush_runs_out() {
        let [early, late] =
            [30.0..70.0, 180.0..220.0].map(|part| ink(&brush(Medium::Dry, 12.0), 1.0, part));
        assert!(early > 0.75 * 4.0 * 40.0 * 12.0 && late < 0.7 * early, "{early} {late}");
    }

    #[test]
    fn no_size_of_stroke_gives_an_alpha_out_of_range() {
        let lines: [&[[f32; 2]]; 3] = [
            &[[9.0; 2]],
            &[[-1e30, 5.0], [f32::NAN; 2], [1e30, 9.0]],
            &[[5.0; 2], [60.0; 2], [5.0; 2]],
        ];
        for (medium, line) in MEDIA.into_iter().flat_map(|own| lines.map(|line| (own, line))) {
            for (width, zoom) in [(1e-20, 0.25), (3.0, 0.004), (1e4, 0.25), (f32::MAX, 0.25)] {
                let pixels = marked(line, brush(medium, width).taper(0.5, 0.0), 1, zoom);
                assert!(
                    pixels.iter().all(|pixel| (0.0..=1.0).contains(&pixel.1)),
                    "{medium:?} {width}"
                );
            }
        }
    }
}
