//! Where a picture is busy and where it rests. Saved pieces depend on every figure here.

use std::array::from_fn;
use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;

use fearless_simd::{f32x16, i32x16, u32x16};

use crate::canvas::{Patch, TILE};
use crate::flow::{Context, Mask};
use crate::math::simd::*;
use crate::math::{Point, Wrap, lerp, smoothstep};
use crate::noise::Noise;
use crate::warning::warn;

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
        /// A circle with a quiet middle.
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
    /// use flowfield::prelude::*;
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
        cover: f32 = 0.5, 0.01..=1.0, when("layout!=whole");
        /// How gradually it gives way to the quiet part.
        feather: f32 = 0.5, 0.01..=2.0, when("layout!=whole");
    }
}

/// A [`Composition`] as it lies on a canvas.
#[derive(Debug, Clone)]
pub struct Density {
    size: Point,
    wrap: Wrap,
    /// For each point, how far inside the layout it is: 0 at the quiet part, and 1 in the busy one.
    /// There are none for the whole canvas.
    depths: Vec<f32>,
}

/// How far each point is from the heart of a layout, whatever its cover and its feather.
struct Distances {
    of: (Layout, u32, Point, bool),
    all: Vec<f32>,
    sorted: Vec<f32>,
}

thread_local! {
    /// Most sketches ask for the same at every step.
    static LATEST: RefCell<Option<Rc<Distances>>> = const { RefCell::new(None) };
}

impl Distances {
    fn of(layout: Layout, cx: &Context) -> Rc<Self> {
        let known =
            LATEST.take().filter(|known| known.of == (layout, cx.seed(), cx.size(), cx.is_tile()));
        let distances = known.unwrap_or_else(|| Self::measure(layout, cx).into());
        LATEST.set(Some(distances.clone()));
        distances
    }

    fn measure(layout: Layout, cx: &Context) -> Self {
        let (size, mut random) = (cx.size(), cx.random(KEY));
        let noise = Noise::new(random.index(1 << 30) as u32).octaves(2);
        let aside = Point::from_turns(random.unit()) * random.range(0.04..0.16);
        let (slant, tilt) = (Point::from_turns(random.range(0.08..0.42)), random.range(-0.5..0.5));
        let distance = |point: Point| {
            if cx.is_tile() {
                return distance_on_tile(layout, point, size, &noise, aside, tilt);
            }
            let at = (point - size / 2.0) / size.x.min(size.y);
            // A distance that reaches a half at every edge.
            let fit = Point::new(point.x / size.x - 0.5, point.y / size.y - 0.5);
            let wobble = |cells: f32| noise.get([at.x * cells + 0.3, at.y * cells + 0.6]) - 0.5;
            match layout {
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
        let all: Vec<f32> = (0..SIDE * SIDE).map(point).map(distance).collect();
        let mut sorted = all.clone();
        sorted.sort_by(f32::total_cmp);
        Self { of: (layout, cx.seed(), size, cx.is_tile()), all, sorted }
    }
}

/// The layouts in forms that repeat. A band runs from corner to corner, and a shore along the
/// bottom edge and on at the top.
fn distance_on_tile(
    layout: Layout,
    point: Point,
    size: Point,
    noise: &Noise,
    aside: Point,
    tilt: f32,
) -> f32 {
    // How far a share of a side is from the nearest whole number. It levels off toward a half, where
    // it would otherwise leave a crease.
    let off = |share: f32| {
        let near = share - (share + 0.5).floor();
        let square = 4.0 * near * near;
        near.abs() * (1.0 - square * square * square / 7.0)
    };
    let (fit, sides) =
        (Point::new(point.x / size.x - 0.5, point.y / size.y - 0.5), size / size.x.min(size.y));
    let wobble = |cells: f32| {
        let periods = sides * cells;
        noise.clone().periodic(periods.into()).get([fit.x * periods.x, fit.y * periods.y]) - 0.5
    };
    let from_middle = Point::new(off(fit.x) * sides.x, off(fit.y) * sides.y).length();
    match layout {
        Layout::Whole | Layout::Disc => from_middle,
        Layout::Islands => wobble(2.2),
        Layout::Bloom => {
            Point::new(off(fit.x - aside.x), off(fit.y - aside.y)).length() + 0.5 * wobble(2.0)
        }
        Layout::Ring => (from_middle - 0.29).abs(),
        Layout::Band => off(fit.y + fit.x * 1.0_f32.copysign(tilt) + aside.x + 0.5 * wobble(2.0)),
        Layout::Shore => off(fit.y - 0.4 + 0.4 * wobble(2.0)),
    }
}

impl Composition {
    /// How busy each place is, for this seed and canvas. It stays the same from step to step.
    pub fn density(&self, cx: &Context) -> Density {
        let (size, wrap) = (cx.size(), cx.wrap());
        if self.layout == Layout::Whole {
            return Density { size, wrap, depths: Vec::new() };
        }
        let Distances { all, sorted, .. } = &*Distances::of(self.layout, cx);
        let edge = sorted[(self.cover.clamp(0.0, 1.0) * (sorted.len() - 1) as f32) as usize];
        let fringe = self.feather * (edge - sorted[0]).max(1e-6);
        Density { size, wrap, depths: all.iter().map(|far| 0.5 + (edge - far) / fringe).collect() }
    }

    /// The density as a mask for particles to be born in, or None for the whole canvas. Keep it while
    /// the composition stays the same, since it takes as long to make as a few steps do.
    pub fn mask(&self, cx: &Context) -> Option<Mask> {
        self.within(cx, None)
    }

    /// As [`mask`](Self::mask), for the part of the layout that lies in another mask. If they do not
    /// meet, it is that other mask, with a warning.
    pub fn within(&self, cx: &Context, other: Option<&Mask>) -> Option<Mask> {
        if self.layout == Layout::Whole {
            return other.cloned();
        }
        let size = other.map_or(Mask::size_for(cx.size()), Mask::size);
        let rows = MaskRows::new(self.density(cx), size, other.cloned());
        let mask = Mask::lazy(size, Box::new(move |range, take| rows.each(range, take)));
        if mask.is_black() && other.is_some() {
            warn("the layout lies outside the mask, so only the mask is used");
            return other.cloned();
        }
        Some(mask)
    }
}

/// The first of the two points that a share of the canvas's side lies between, and how far it is past that.
fn cell(share: f32) -> (usize, f32) {
    let place = share.clamp(0.0, 1.0) * (SIDE - 1) as f32;
    let first = (place as usize).min(SIDE - 2);
    (first, place - first as f32)
}

/// A density on the pixels of a mask. It gives the bits that [`Density::at`] does.
struct MaskRows {
    density: Density,
    columns: Vec<(usize, f32)>,
    rows: Vec<(usize, f32)>,
    /// A mask with those pixels, that it is multiplied by.
    other: Option<Mask>,
}

impl MaskRows {
    fn new(density: Density, size: [usize; 2], other: Option<Mask>) -> Self {
        let [xs, ys] = Mask::centers(size, density.size);
        let columns = xs.iter().map(|x| cell(x / density.size.x)).collect();
        let rows = ys.iter().map(|y| cell(y / density.size.y)).collect();
        Self { density, columns, rows, other }
    }

    /// The depths along one row of the density's points, made up to whole vectors.
    fn line(&self, row: usize) -> Vec<f32> {
        let mut line = Vec::with_capacity(self.columns.len().next_multiple_of(16));
        line.extend(self.columns.iter().map(|&column| self.density.along(row, column)));
        line.resize(line.len().next_multiple_of(16), 0.0);
        line
    }

    fn each(&self, rows: Range<usize>, take: &mut dyn FnMut(&[u32])) {
        let mut first = self.rows[rows.start].0;
        let (mut above, mut below) = (self.line(first), self.line(first + 1));
        let mut levels = vec![0; above.len()];
        for y in rows {
            let (row, down) = self.rows[y];
            while first < row {
                first += 1;
                above = std::mem::replace(&mut below, self.line(first + 1));
            }
            vectorized!(simd => blend_lines(simd, &above, &below, down, &mut levels));
            let levels = &mut levels[..self.columns.len()];
            if let Some(sums) = self.other.as_ref().map(|other| other.across(y)) {
                let own = std::iter::once(sums[0]).chain(sums.array_windows().map(|[a, b]| b - a));
                levels.iter_mut().zip(own).for_each(|(level, own)| *level = *level * own / 65_535);
            }
            take(levels);
        }
    }
}

#[inline(always)]
fn blend_lines<S: Simd>(simd: S, above: &[f32], below: &[f32], down: f32, levels: &mut [u32]) {
    let lines = above.chunks_exact(16).zip(below.chunks_exact(16));
    for ((above, below), levels) in lines.zip(levels.chunks_exact_mut(16)) {
        let (above, below) = (f32x16::from_slice(simd, above), f32x16::from_slice(simd, below));
        let level = blended(above, below, down) * 65_535.0 + 0.5;
        level.to_int::<i32x16<S>>().bitcast::<u32x16<S>>().store_slice(levels);
    }
}

/// The density between two lines of depths.
#[inline(always)]
fn blended<S: Simd>(above: Wide<S>, below: Wide<S>, down: f32) -> Wide<S> {
    let t = (above + (below - above) * down).at_least(0.0).at_most(1.0);
    t * t * (-(t * 2.0) + 3.0)
}

impl Density {
    /// From 0 where the picture rests to 1 where it is busy.
    pub fn at(&self, point: impl Into<Point>) -> f32 {
        let point = self.wrap.point(point.into());
        if self.depths.is_empty() {
            return 1.0;
        }
        let (column, (row, down)) = (cell(point.x / self.size.x), cell(point.y / self.size.y));
        smoothstep(lerp(self.along(row, column), self.along(row + 1, column), down))
    }

    #[inline(always)]
    fn along(&self, row: usize, (column, across): (usize, f32)) -> f32 {
        lerp(self.depths[row * SIDE + column], self.depths[row * SIDE + column + 1], across)
    }

    /// Multiplies a value for each pixel of a patch by the density there.
    pub fn lower(&self, patch: &Patch, values: &mut [f32]) {
        self.lower_beside(patch, Point::ZERO, values);
    }

    /// As [`lower`](Self::lower), with the density `offset` canvas units from each pixel: for the
    /// values of [`Patch::noise_beside`].
    pub fn lower_beside(&self, patch: &Patch, offset: impl Into<Point>, values: &mut [f32]) {
        let offset = offset.into();
        if self.depths.is_empty() {
            return;
        }
        if patch.is_turned() || !values.len().is_multiple_of(TILE) {
            let pixels = values.iter_mut().zip(patch.points());
            return pixels.for_each(|(value, point)| *value *= self.at(point + offset));
        }
        let place = |x: f32, y: f32| self.wrap.point(Point::new(x, y) + offset);
        let columns: [_; TILE] = from_fn(|i| cell(place(patch.xs()[i], 0.0).x / self.size.x));
        let line = |row| Aligned(columns.map(|column| self.along(row, column)));
        let (mut first, mut lines) = (None, [Aligned([0.0; TILE]); 2]);
        for (y, values) in patch.ys().iter().zip(values.chunks_exact_mut(TILE)) {
            let (row, down) = cell(place(0.0, *y).y / self.size.y);
            match first.replace(row) {
                Some(known) if known == row => {}
                Some(known) if known + 1 == row => lines = [lines[1], line(row + 1)],
                _ => lines = [line(row), line(row + 1)],
            }
            vectorized!(simd => sweep_wide(simd, [&lines[0].0, &lines[1].0], [values], #[inline(always)] |[above, below], [value]| {
                [value * blended(above, below, down)]
            }));
        }
    }

    /// Whether the density is 0 all over a patch, so that there is nothing to work out there.
    pub fn is_quiet(&self, patch: &Patch) -> bool {
        if self.depths.is_empty() || patch.is_turned() {
            return false;
        }
        let corner = |i: usize| Point::new(patch.xs()[i], patch.ys()[i]);
        if [0, TILE - 1].into_iter().any(|i| self.wrap.point(corner(i)) != corner(i)) {
            return false;
        }
        let [columns, rows] =
            [(patch.xs(), self.size.x), (patch.ys(), self.size.y)].map(|(places, side)| {
                cell(places[0] / side).0..cell(places[places.len() - 1] / side).0 + 2
            });
        let depths = |row: usize| &self.depths[row * SIDE..][columns.clone()];
        rows.flat_map(depths).all(|&depth| depth <= 0.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::canvas::Image;
    use crate::math::Transform;

    #[test]
    fn the_mask_has_the_density_at_each_pixel() {
        let cx = Context::new(7, [123, 77], 0);
        for layout in [Layout::Shore, Layout::Ring] {
            let composition = Composition { layout, cover: 0.3, feather: 0.7 };
            let density = composition.density(&cx);
            assert!(composition.mask(&cx) == Some(Mask::from_fn(&cx, |point| density.at(point))));
        }
    }

    #[test]
    fn a_patch_is_lowered_by_the_density_at_each_pixel_and_is_quiet_only_where_that_is_0() {
        let density = Composition { layout: Layout::Bloom, cover: 0.1, feather: 0.5 }
            .density(&Context::new(7, [300, 200], 0));
        let (offset, quiet) = (Point::new(-3.5, 20.25), std::sync::atomic::AtomicUsize::new(0));
        let check = |patch: &mut Patch| {
            let mut values = vec![0.5; patch.points().len()];
            density.lower_beside(patch, offset, &mut values);
            assert!(patch.points().map(|point| 0.5 * density.at(point + offset)).eq(values));
            if density.is_quiet(patch) {
                assert!(patch.points().all(|point| density.at(point) == 0.0));
                quiet.fetch_add(1, std::sync::atomic::Ordering::Relaxed);
            }
        };
        for transform in [Transform::scale(1.3), Transform::rotate(0.02)] {
            Image::drawn([390, 260], |canvas| canvas.with(transform, |canvas| canvas.shade(check)));
        }
        assert!((10..34).contains(&quiet.into_inner()));
    }
}
