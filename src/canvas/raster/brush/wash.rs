//! A wash of watercolour that fills a shape. `outline` gives each pixel's depth in it, and `puddle`
//! does the shading.

use super::outline::{TileOutline, WashOutline};
use super::paper::PaperGrain;
use super::pigment::{absorbance, squared};
use super::pixels::{BLOCKS, TileTarget};
use super::puddle::{Puddle, PuddlePixels};
use super::spine::pixel_bounds;
use super::texture::key;
use super::watercolor::load;
use crate::canvas::Brush;
use crate::canvas::brush::BrushMark;
use crate::canvas::paint::PaintKind;
use crate::canvas::raster::blit::{self, Bounds, PixelSpace, unit};
use crate::math::simd::*;
use crate::math::{self, Point, Shape};

/// The most colours in one wash. Of a longer list, this many are taken at even steps.
const MAX_COLORS: usize = 8;
/// The largest radius of a brush that loosens the edge any further, in canvas units.
const MAX_LOOSENESS: f32 = 200.0;

pub(super) struct Wash {
    outline: WashOutline,
    /// The width of the shape if it is a strip, and its radius if it is a disc.
    thickness: f32,
    looseness: f32,
    /// The absorbance and the amount of each pigment. There is at least one.
    paints: Vec<[f32; 4]>,
    /// The shape's middle, and the way in which the paints follow each other, which has a length of 1
    /// over the shape's.
    ramp: [Point; 2],
}

/// How much less green than their mean a mixture of two paints absorbs, times four. Blue and yellow
/// pigments overlap in the spectrum more than three channels can say, so their plain mean is too
/// dull.
#[inline(always)]
fn greening(from: &[f32; 4], to: &[f32; 4]) -> f32 {
    let opposed = (from[0] - from[2]) * (to[2] - to[0]);
    (0.5 * opposed.max(0.0).sqrt()).min(from[1] + to[1])
}

impl Wash {
    pub fn new(shape: &Shape, mark: &BrushMark) -> Self {
        let (outline, Brush { stroke, pressures, .. }) = (WashOutline::new(shape), &mark.brush);
        let thickness = 2.0 * outline.area / outline.perimeter.max(1e-6);
        // A wide brush must not wash away small type.
        let looseness = mark.brush.radius().min(thickness).min(MAX_LOOSENESS);

        let pressure = match pressures.as_deref() {
            None | Some([]) => Brush::USUAL_PRESSURE,
            Some(all) => all.iter().sum::<f32>() / all.len() as f32,
        };
        let colors = match (stroke.lists().1, &stroke.paint.0) {
            ([], PaintKind::Solid(color)) => std::slice::from_ref(color),
            ([], PaintKind::Gradient(palette)) => palette.colors(),
            (colors, _) => colors,
        };
        let count = colors.len().min(MAX_COLORS);
        let paints = (0..count).map(|number| {
            let color = colors[number * (colors.len() - 1) / (count - 1).max(1)];
            let [red, green, blue] = absorbance(color.rgb);
            [
                red,
                green,
                blue,
                load(pressure) * blit::between(color.alpha * stroke.opacity, 0.0, 1.0),
            ]
        });

        let ([least, most], way) =
            (outline.corners(), Point::from_turns(math::unit(key(mark.seed, 10))));
        let (size, middle) = (most - least, least.lerp(most, 0.5));
        let span = Point::new(size.x * way.x, size.y * way.y).length().max(1e-3);
        Self { outline, thickness, looseness, paints: paints.collect(), ramp: [middle, way / span] }
    }

    /// The pixels that it may reach, if any are in the picture.
    pub fn bounds(&self, mark: &BrushMark, space: &PixelSpace) -> Option<Bounds> {
        let ([least, most], reach) = (self.outline.corners(), mark.brush.reach(self.looseness));
        pixel_bounds(space, least, most, reach - self.looseness).filter(|_| self.thickness > 0.0)
    }

    pub fn draw(&self, mark: &BrushMark, paper: &mut PaperGrain, target: &mut TileTarget) {
        let radius = (0.6 * self.thickness).max(0.08 * self.outline.area.sqrt());
        let puddle = Puddle::new(mark, radius, target);
        // The depth levels off at this, which is past the rim, the widest bleed and a pixel's own reach.
        let range = 2.0 * self.looseness + 6.0 + target.pixel();
        let outline = TileOutline::new(&self.outline, range, target);
        vectorized!(simd => for index in 0..BLOCKS {
            let depth = outline.depths(simd, index, target);
            let pixels = PuddlePixels {
                depth,
                deepest: Wide::splat(simd, range),
                far_depth: (-depth + self.thickness).at_least(0.5 * self.thickness).at_least(depth),
                looseness: Wide::splat(simd, self.looseness),
            };
            let places = target.places(simd, index);
            puddle.shade((index, index), pixels, #[inline(always)] |noise| self.paint(places, noise), paper, target);
        })
    }

    /// The paints lie side by side across the shape, and `noise` runs them into each other.
    #[inline(always)]
    fn paint<S: Simd>(&self, [x, y]: [Wide<S>; 2], noise: Wide<S>) -> [Wide<S>; 4] {
        let ([middle, way], mut paint) = (self.ramp, [noise; 4]);
        for (part, first) in paint.iter_mut().zip(self.paints[0]) {
            *part = Wide::splat(noise.simd, first);
        }
        let share = (x - middle.x) * way.x + (y - middle.y) * way.y + noise * 0.17 + 0.5;
        let mut place = share * self.paints.len() as f32 - 0.5;
        for [from, to] in self.paints.array_windows() {
            let share = unit(place);
            let eased = squared(share) * (share * -2.0 + 3.0);
            for part in 0..4 {
                paint[part] += eased * (to[part] - from[part]);
            }
            paint[1] -= eased * (-eased + 1.0) * greening(from, to);
            place -= 1.0;
        }
        paint
    }
}
