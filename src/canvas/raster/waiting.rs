//! Paths, dots and fills wait here, so that many small calls are still drawn in parallel, and each
//! tile is fetched once for them all.

use std::ops::Range;

use super::bins::Bins;
use super::fill::Area;
use super::ink::Ink;
use super::knot::{Knot, Passes};
use super::scan::Scanner;
use super::span::{Span, Spans};
use super::stamp::{Bounds, Brush, Lens, between};
use super::tile::{TILE, Tile};
use crate::canvas::path::{self, Fold, Stretch};
use crate::canvas::{Color, Stroke};
use crate::math::Point;
use crate::math::simd::*;

/// About how many marks may wait before they are drawn.
const MOST: usize = 1 << 19;
/// The pixels that waiting images may have, for a sketch that makes a new one for each call.
const MOST_PIXELS: usize = 1 << 24;
/// So many of an outline's points take about the memory of a mark.
const POINTS_TO_A_MARK: usize = 8;

enum Figure {
    Stretch(Stretch),
    Path { points: Range<usize>, after: Option<(Point, Color)>, stroke: Stroke },
    Area(Area, Bounds),
}

/// A mark of a batch that has more than plain spans.
#[derive(Clone, Copy)]
enum Mark {
    Line(Knot),
    /// The figure with this number.
    Area(u32, Bounds),
}

#[derive(Default)]
pub(super) struct Waiting {
    /// Each has the weight of those before it.
    figures: Vec<(usize, Figure)>,
    /// The points of the paths.
    points: Vec<Point>,
    /// About how many marks they will all make.
    weight: usize,
    image_pixels: usize,
    /// Whether one is a fill, or a translucent path.
    is_mixed: bool,
    /// Whether they are in the bins, where no more can join them.
    is_sorted: bool,
    spans: Bins<Span>,
    marks: Bins<Mark>,
}

impl Waiting {
    #[inline]
    pub fn stretch(&mut self, ink: &mut Ink, stretch: Stretch) {
        self.make_room(ink, false);
        self.push(Figure::Stretch(stretch), 1);
    }

    pub fn path(
        &mut self,
        ink: &mut Ink,
        points: &[Point],
        after: Option<(Point, Color)>,
        stroke: Stroke,
    ) {
        self.make_room(ink, false);
        let (first, weight) = (self.points.len(), path::most_stretches(points, &stroke));
        self.points.extend_from_slice(points);
        self.is_mixed |= stroke.shows_through();
        self.push(Figure::Path { points: first..self.points.len(), after, stroke }, weight);
    }

    pub fn area(&mut self, ink: &mut Ink, area: Area) {
        self.make_room(ink, true);
        let ([left, top, right, bottom], own) = (ink.lens().clip, area.outline.extent);
        let column = |x| between(x, left, right - 1.0) as u16;
        let row = |y| between(y, top, bottom - 1.0) as u16;
        if own[0] < right && own[1] < bottom && own[2] > left && own[3] > top {
            let bounds = [column(own[0]), row(own[1]), column(own[2]), row(own[3])];
            let [left, top, right, bottom] = bounds.map(|edge| usize::from(edge) / TILE);
            let tiles = (right + 1 - left) * (bottom + 1 - top);
            let weight = tiles + area.outline.len() / POINTS_TO_A_MARK;
            self.is_mixed = true;
            self.image_pixels += area.image_pixels();
            self.push(Figure::Area(area, bounds), weight);
        }
    }

    /// Draws those that wait, unless another can join them. Lines go through the soft edge of a clip
    /// together and fills one by one, so there they cannot share a batch.
    #[inline]
    fn make_room(&mut self, ink: &mut Ink, for_area: bool) {
        let changes_kind = || ends_in_area(&self.figures) != for_area;
        let is_full = self.weight >= MOST || self.image_pixels >= MOST_PIXELS;
        if self.is_sorted || is_full || ink.clip.is_some() && changes_kind() {
            self.draw(ink);
        }
    }

    #[inline]
    fn push(&mut self, figure: Figure, weight: usize) {
        self.figures.push((self.weight, figure));
        self.weight += weight;
    }

    /// Cuts the figures into marks, and leaves them in the bins as far as there is room.
    pub fn sort(&mut self, ink: &mut Ink) {
        if std::mem::replace(&mut self.is_sorted, true) {
            return;
        }
        let (brush, points) = (Mixed { figures: &self.figures, lens: ink.lens() }, &self.points);
        if self.is_mixed {
            self.marks.hold(ink, &brush, self.weight, |weights, out| {
                brush.each_mark(
                    points,
                    weights,
                    #[inline(always)]
                    |mark| out.push(mark),
                )
            });
        } else {
            self.spans.hold(ink, &Spans, self.weight, |weights, out| {
                brush.each_mark(
                    points,
                    weights,
                    #[inline(always)]
                    |mark| {
                        if let Mark::Line(knot) = mark {
                            out.push(knot.span);
                        }
                    },
                )
            });
        }
    }

    pub fn draw(&mut self, ink: &mut Ink) {
        if !self.figures.is_empty() {
            self.sort(ink);
            self.marks.lay(ink, &Mixed { figures: &self.figures, lens: ink.lens() }, &[]);
            self.spans.lay(ink, &Spans, &[]);
        }
        self.forget();
    }

    pub fn forget(&mut self) {
        self.figures.clear();
        self.points.clear();
        self.spans.forget();
        self.marks.forget();
        (self.weight, self.image_pixels, self.is_mixed, self.is_sorted) = (0, 0, false, false);
    }

    /// Whether marks in the bins are still to be drawn on the tile with this number.
    pub fn reaches(&self, index: usize) -> bool {
        self.spans.reaches(index) || self.marks.reaches(index)
    }

    /// Draws those marks on a copy of that tile.
    pub fn draw_on(&self, ink: &Ink, index: usize, copy: &mut Tile) {
        let brush = Mixed { figures: &self.figures, lens: ink.lens() };
        let site = ink.site(index);
        copy.copy(&ink.tiles[index]);
        self.marks.lay_on(&brush, ink.clip.as_deref(), site, copy, &[]);
        self.spans.lay_on(&Spans, ink.clip.as_deref(), site, copy, &[]);
    }
}

fn ends_in_area(figures: &[(usize, Figure)]) -> bool {
    matches!(figures.last(), Some((_, Figure::Area(..))))
}

/// Cuts figures up, and draws marks of any kind.
struct Mixed<'a> {
    figures: &'a [(usize, Figure)],
    lens: Lens,
}

impl Mixed<'_> {
    /// Calls `visit` for the figures that start within these weights.
    #[inline(always)]
    fn each_mark(&self, points: &[Point], weights: Range<usize>, mut visit: impl FnMut(Mark)) {
        let [first, end] = [weights.start, weights.end]
            .map(|weight| self.figures.partition_point(|(before, _)| *before < weight));
        let zoom = self.lens.zoom.x;
        for (number, (_, figure)) in (first as u32..).zip(&self.figures[first..end]) {
            let mut line = |stretch: Stretch, fold: Option<Fold>| {
                if let Some(span) = Span::new(&self.lens, &stretch) {
                    visit(Mark::Line(Knot { span, fold: fold.map(|fold| (number, fold)) }));
                }
            };
            match figure {
                Figure::Stretch(stretch) => line(*stretch, None),
                Figure::Path { points: own, after, stroke } => {
                    path::each_stretch(&points[own.clone()], *after, stroke, zoom, line);
                }
                Figure::Area(_, bounds) => visit(Mark::Area(number, *bounds)),
            }
        }
    }
}

impl Brush for Mixed<'_> {
    type Mark = Mark;
    type Notes = (Passes, Option<Box<Scanner>>);

    #[inline(always)]
    fn bounds(mark: &Mark) -> Bounds {
        match mark {
            Mark::Line(knot) => Spans::bounds(&knot.span),
            Mark::Area(_, bounds) => *bounds,
        }
    }

    fn is_clipped_singly(&self) -> bool {
        ends_in_area(self.figures)
    }

    #[inline(always)]
    fn expect(&self, marks: &[Mark]) {
        for mark in marks {
            if let Mark::Area(number, _) = mark {
                prefetch(&self.figures[*number as usize..], 3);
            }
        }
    }

    #[inline(always)]
    fn draw<S: Simd>(
        &self,
        simd: S,
        mark: &Mark,
        origin: [u32; 2],
        pixels: &mut [f32],
        (passes, scanner): &mut Self::Notes,
    ) {
        match mark {
            Mark::Line(knot) => {
                knot.draw(simd, 1.0 / self.lens.length(1.0), origin, pixels, passes)
            }
            Mark::Area(number, _) => {
                if let (_, Figure::Area(area, _)) = &self.figures[*number as usize] {
                    area.draw(simd, &self.lens, origin, pixels, scanner.get_or_insert_default());
                }
            }
        }
    }
}
