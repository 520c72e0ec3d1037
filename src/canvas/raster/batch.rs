//! The calls of one batch, and how they are cut into primitives and drawn.

use std::ops::Range;

use super::blit::{Blitter, Bounds, PixelSpace};
use super::brush::{Brushwork, MarkPart};
use super::capsule::Capsule;
use super::capsule_blitter::CapsuleBlitter;
use super::fill::Area;
use super::overlap::{Passes, PathCapsule};
use super::scan::LentScanner;
use super::spans::Spans;
use crate::canvas::path::{self, Overlap, PathSegment};
use crate::canvas::{Color, Stroke};
use crate::math::Point;
use crate::math::simd::*;

pub(super) enum Call {
    Segment(PathSegment),
    Path { points: Range<usize>, after: Option<(Point, Color)>, stroke: Stroke },
    Area(Area, Bounds),
    Brush(Box<Brushwork>),
}

/// A primitive of a batch that has fills, brushes or translucent paths.
#[derive(Clone, Copy)]
pub(super) enum Primitive {
    Line(PathCapsule),
    /// The call with this number.
    Area(u32, Bounds),
    /// A part of the call with this number.
    Brush(u32, MarkPart),
}

/// Calls that are drawn together.
#[derive(Default)]
pub(super) struct Batch {
    /// Each call has the weight of all the calls before it.
    pub calls: Vec<(usize, Call)>,
    /// The points of the paths.
    pub points: Vec<Point>,
    /// Set when the batch is sorted.
    pub space: PixelSpace,
}

impl Batch {
    pub fn ends_in_area(&self) -> bool {
        matches!(self.calls.last(), Some((_, Call::Area(..))))
    }

    /// Calls `visit` with the primitives of the calls that start within these weights.
    #[inline(always)]
    pub fn each_primitive(&self, weights: Range<usize>, mut visit: impl FnMut(Primitive)) {
        let [first, end] = [weights.start, weights.end]
            .map(|weight| self.calls.partition_point(|(before, _)| *before < weight));
        let (points, space) = (&self.points[..], &self.space);
        for (number, (_, call)) in (first as u32..).zip(&self.calls[first..end]) {
            let mut line = |segment: PathSegment, overlap: Option<Overlap>| {
                if let Some(capsule) = Capsule::new(space, &segment) {
                    let overlap = overlap.map(|overlap| (number, overlap));
                    visit(Primitive::Line(PathCapsule { capsule, overlap }));
                }
            };
            match call {
                Call::Segment(segment) => line(*segment, None),
                Call::Path { points: own, after, stroke } => {
                    path::each_segment(&points[own.clone()], *after, stroke, space.zoom.x, line);
                }
                Call::Area(_, bounds) => visit(Primitive::Area(number, *bounds)),
                Call::Brush(work) => {
                    work.each_part(space, &mut |part| visit(Primitive::Brush(number, part)))
                }
            }
        }
    }
}

impl Blitter for Batch {
    type Primitive = Primitive;
    type Scratch = ((Passes, Spans), LentScanner);

    #[inline(always)]
    fn bounds(primitive: &Primitive) -> Bounds {
        match primitive {
            Primitive::Line(line) => CapsuleBlitter::bounds(&line.capsule),
            Primitive::Area(_, bounds) => *bounds,
            Primitive::Brush(_, part) => part.bounds,
        }
    }

    fn is_clipped_singly(&self) -> bool {
        self.ends_in_area()
    }

    #[inline(always)]
    fn prefetch(&self, primitives: &[Primitive]) {
        for primitive in primitives {
            if let Primitive::Area(number, _) = primitive {
                prefetch(&self.calls[*number as usize..], 3);
            }
        }
        for primitive in primitives {
            if let Primitive::Area(number, _) = primitive
                && let (_, Call::Area(area, _)) = &self.calls[*number as usize]
            {
                area.outline.prefetch();
            }
        }
    }

    #[inline(always)]
    fn draw<S: Simd>(
        &self,
        simd: S,
        primitive: &Primitive,
        origin: [u32; 2],
        pixels: &mut [f32],
        (lines, scanner): &mut Self::Scratch,
    ) {
        match primitive {
            Primitive::Line(line) => {
                line.draw(simd, 1.0 / self.space.length(1.0), origin, pixels, lines)
            }
            Primitive::Area(number, _) => {
                if let (_, Call::Area(area, _)) = &self.calls[*number as usize] {
                    area.draw(simd, &self.space, origin, pixels, scanner.get());
                }
            }
            Primitive::Brush(number, part) => {
                if let (_, Call::Brush(work)) = &self.calls[*number as usize] {
                    work.draw(part, &self.space, origin, pixels);
                }
            }
        }
    }
}
