//! What the drawing calls land on.

use std::any::Any;
use std::panic::{RefUnwindSafe, UnwindSafe};

use kurbo::BezPath;

use super::{Fill, Patch, Segment, Stroke};
use crate::error::Result;
use crate::flow::Particles;
use crate::math::Point;

/// Pixels, or a record of lines. Everything is in canvas units.
pub(super) trait Surface: Any + Send + Sync + UnwindSafe + RefUnwindSafe {
    /// An empty one of the same kind and size, for a layer.
    fn another(&self) -> Box<dyn Surface>;
    fn begin_step(&mut self, _step: i64) {}
    fn end_step(&mut self) {}
    /// Forgets everything, and what the next trails would have joined.
    fn reset(&mut self);
    fn clear(&mut self);
    /// Keeps this share of what was drawn, which is above 0 and at most 1.
    fn fade(&mut self, kept: f32, step: i64);

    /// `batch` counts the calls of this and of [`Self::segments`] within the step.
    fn trails(&mut self, batch: usize, particles: &Particles, stroke: &Stroke);
    fn segments(&mut self, batch: usize, segments: &[Segment]);
    fn path(&mut self, points: &[Point], stroke: Stroke);
    /// A disc of one colour.
    fn dot(&mut self, center: Point, radius: f32, fill: &Fill);
    fn fill(&mut self, outline: &BezPath, fill: &Fill);
    fn shade(&mut self, paint: &(dyn Fn(&mut Patch) + Sync));

    /// Fails if something had to be left out.
    fn check(&self) -> Result<()> {
        Ok(())
    }
}
