//! Where a picture is busy and where it rests. Saved pieces depend on every figure here.

use crate::canvas::Patch;
use crate::flow::{Context, Mask};
use crate::math::{Point, lerp, smoothstep};
use crate::noise::Noise;

/// The points along each side at which a layout is worked out.
const SIDE: usize = 97;
/// The key of its random stream.
const KEY: u64 = u64::MAX;

crate::choice! {
    /// The form of a [`Composition`]'s busy part.
    #[non_exhaustive]
    pub enum Layout {
        /// All of the canvas.
        Whole = "whole",
        /// A few masses.
        Islands = "islands",
        /// One ragged mass, off the middle.
        Bloom = "bloom",
        /// A circle in the middle.
        Disc = "disc",
        /// The same with a quiet middle.
        Ring = "ring",
        /// A winding strip from one edge to another.
        Band = "band",
        /// What rises from the bottom edge.
        Shore = "shore",
    }
}

crate::params! {
    /// A layout that the seed places, as a group for [`params!`](crate::params).
    ///
    /// ```
    /// use flowfield::{drawing::*, prelude::*};
    ///
    /// params! {
    ///     pub struct Params {
    ///         composition: Composition;
    ///     }
    /// }
    ///
    /// fn draw(cx: &Context, p: &Params, canvas: &mut Canvas) {
    ///     let (density, mut random) = (p.composition.density(cx), cx.random(0));
    ///     for _ in 0..2000 {
    ///         let place = random.point(cx.size());
    ///         canvas.circle(place, 6.0 * density.at(place), WHITE);
    ///     }
    /// }
    /// ```
    #[derive(Debug, Clone, Copy, PartialEq)]
    #[non_exhaustive]
    pub struct Composition {
        /// Where the picture is busy. A bloom is one ragged mass, a band crosses the canvas, and a
        /// shore rises from the bottom. The rest is left quiet.
        layout: Layout = Layout::Whole;
        /// The share of the canvas that the layout fills.
        cover: f32 = 0.5, 0.01..=1.0;
        /// How gradually it gives way to the quiet part.
        feather: f32 = 0.5, 0.01..=2.0;
    }
}

/// A [`Composition`] as it lies on a canvas.
#[derive(Debug, Clone)]
pub struct Density {
    size: Point,
    /// For each point, how far inside the layout it is: 0 at the quiet part, and 1 in the busy one.
    /// There are none for the whole canvas.
    depths: Vec<f32>,
}

impl Composition {
    /// How busy each place is, for this seed and canvas. It stays the same from step to step.
    pub fn density(&self, cx: &Context) -> Density {
        let (size, mut random) = (cx.size(), cx.random(KEY));
        if self.layout == Layout::Whole {
            return Density { size, depths: Vec::new() };
        }
        let noise = Noise::new(random.index(1 << 30) as u32).octaves(2);
        let aside = Point::from_turns(random.unit()) * random.range(0.04..0.16);
        let (slant, tilt) = (Point::from_turns(random.range(0.08..0.42)), random.range(-0.5..0.5));
        let distance = |point: Point| {
            let at = (point - size / 2.0) / size.x.min(size.y);
            // The same, reaching a half at every edge.
            let fit = Point::new(point.x / size.x - 0.5, point.y / size.y - 0.5);
            let wobble = |cells: f32| noise.get([at.x * cells + 0.3, at.y * cells + 0.6]) - 0.5;
            match self.layout {
                Layout::Whole | Layout::Disc => at.length(),
                Layout::Islands => wobble(2.2) + 0.6 * fit.dot(fit),
                Layout::Bloom => fit.distance(aside) + 0.5 * wobble(2.0),
                Layout::Ring => (at.length() - 0.29).abs(),
                Layout::Band => ((at - aside).dot(slant) + 0.7 * wobble(1.1)).abs(),
                Layout::Shore => tilt * fit.x - fit.y + 0.6 * wobble(1.4),
            }
        };
        let point = |i: usize| {
            Point::new((i % SIDE) as f32 * size.x, (i / SIDE) as f32 * size.y) / (SIDE - 1) as f32
        };
        let distances: Vec<f32> = (0..SIDE * SIDE).map(point).map(distance).collect();
        let mut sorted = distances.clone();
        sorted.sort_by(f32::total_cmp);
        let edge = sorted[(self.cover.clamp(0.0, 1.0) * (sorted.len() - 1) as f32) as usize];
        let fringe = self.feather * (edge - sorted[0]).max(1e-6);
        Density { size, depths: distances.iter().map(|far| 0.5 + (edge - far) / fringe).collect() }
    }

    /// The same as a mask for particles to be born in, or None for the whole canvas. Keep it, since
    /// it takes many milliseconds to make.
    pub fn mask(&self, cx: &Context) -> Option<Mask> {
        let density = self.density(cx);
        (self.layout != Layout::Whole).then(|| Mask::from_fn(cx, |point| density.at(point)))
    }
}

impl Density {
    /// From 0 where the picture rests to 1 where it is busy.
    pub fn at(&self, point: Point) -> f32 {
        if self.depths.is_empty() {
            return 1.0;
        }
        let cell = |share: f32| {
            let place = share.clamp(0.0, 1.0) * (SIDE - 1) as f32;
            let first = (place as usize).min(SIDE - 2);
            (first, place - first as f32)
        };
        let ((column, across), (row, down)) =
            (cell(point.x / self.size.x), cell(point.y / self.size.y));
        let line = |row: usize| {
            lerp(self.depths[row * SIDE + column], self.depths[row * SIDE + column + 1], across)
        };
        smoothstep(lerp(line(row), line(row + 1), down))
    }

    /// Multiplies a value for each pixel of a patch by the density there.
    pub fn lower(&self, patch: &Patch, values: &mut [f32]) {
        if !self.depths.is_empty() {
            values
                .iter_mut()
                .zip(patch.points())
                .for_each(|(value, point)| *value *= self.at(point));
        }
    }
}
