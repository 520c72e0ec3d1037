//! What the drawing calls land on.

use std::any::Any;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::Arc;

use kurbo::BezPath;

use super::brush::BrushMark;
use super::clip::Clip;
use super::depth::Projection;
use super::{Fill, Patch, Segment, Stroke};
use crate::error::Result;
use crate::flow::Particles;
use crate::math::{Point, Transform};

/// Pixels, or a record of lines. Everything is in canvas units.
pub(super) trait Surface: Any + Send + Sync + UnwindSafe + RefUnwindSafe {
    /// An empty surface of the same kind and size, for a layer.
    fn another(&self) -> Box<dyn Surface>;
    fn begin_step(&mut self, _step: i64) {}
    fn end_step(&mut self) {}
    /// Does any drawing that the end of the step put off.
    fn flush(&mut self) {}
    /// Forgets everything, and what the next trails would have joined.
    fn reset(&mut self) {
        self.clear();
    }
    fn clear(&mut self);
    /// Keeps this share of what was drawn, which is above 0 and at most 1.
    fn fade(&mut self, kept: f32, step: i64);
    /// Keeps all that is drawn from now on inside a clip, or frees it.
    fn clip(&mut self, clip: Option<&Arc<Clip>>);

    /// `batch` counts the calls of this method and of [`Self::segments`] within the step.
    fn trails(&mut self, batch: usize, particles: &Particles, stroke: &Stroke);
    fn segments(&mut self, batch: usize, segments: &[Segment]);
    /// `copy` tells apart the copies of a symmetry.
    fn path(&mut self, copy: usize, points: &[Point], stroke: Stroke);
    fn brush(&mut self, mark: BrushMark);
    /// A disc of one colour.
    fn dot(&mut self, center: Point, radius: f32, fill: &Fill);
    fn fill(&mut self, outline: &BezPath, fill: &Fill);
    /// What a camera sees, moved by `transform`.
    fn projection(&mut self, projection: &Projection, transform: Transform);
    /// `from_canvas` leads to the points that `paint` is to see.
    fn shade(&mut self, from_canvas: Transform, paint: &(dyn Fn(&mut Patch) + Sync));

    /// Fails if something had to be left out.
    fn check(&self) -> Result<()> {
        Ok(())
    }
}
