//! A wash of watercolour that fills a shape.

use super::paper::PaperGrain;
use super::pixels::Target;
use super::spine::pixel_bounds;
use crate::canvas::brush::BrushMark;
use crate::canvas::raster::blit::{Bounds, PixelSpace};
use crate::math::Shape;

pub(super) struct Wash {
    shape: Shape,
    reach: f32,
}

impl Wash {
    pub fn new(shape: &Shape, mark: &BrushMark) -> Self {
        Self { shape: shape.clone(), reach: mark.brush.reach(mark.brush.radius()) }
    }

    /// The pixels that it may reach, if any are in the picture.
    pub fn bounds(&self, space: &PixelSpace) -> Option<Bounds> {
        let bounds = self.shape.bounds();
        pixel_bounds(space, bounds.corner, bounds.corner + bounds.size, self.reach)
    }

    pub fn draw(&self, _: &BrushMark, _: &mut PaperGrain, _: &mut Target) {}
}
