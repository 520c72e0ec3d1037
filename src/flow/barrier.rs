//! Regions of any shape that particles and streamlines keep out of.

use std::fmt;
use std::sync::Arc;

use crate::math::Point;

/// A region where nothing may be born or go, such as a title or a hole in a measured field. A
/// [`Field`](super::Field) names its own in [`barriers`](super::Field::barriers). Cloning one is cheap.
///
/// ```
/// use flowfield::{Barrier, prelude::*};
///
/// let floor = Barrier::new(|point: Point| 500.0 - point.y);
/// assert!(floor.contains(Point::new(0.0, 520.0)));
/// assert_eq!(floor.distance(Point::new(0.0, 470.0)), 30.0);
/// ```
#[derive(Clone)]
pub struct Barrier(pub(super) Arc<dyn Region>);

/// What a barrier asks of its region.
pub(super) trait Region: Send + Sync {
    fn distance(&self, point: Point) -> f32;

    fn contains(&self, point: Point) -> bool {
        self.distance(point) < 0.0
    }

    /// Calls `found` with the index of each point that is inside.
    fn each_inside(&self, xs: &[f32], ys: &[f32], found: &mut dyn FnMut(usize)) {
        let inside = |&i: &usize| self.contains(Point::new(xs[i], ys[i]));
        (0..xs.len()).filter(inside).for_each(found);
    }
}

impl<F: Fn(Point) -> f32 + Send + Sync> Region for F {
    fn distance(&self, point: Point) -> f32 {
        self(point)
    }
}

impl Barrier {
    /// The region where `distance` is negative. Outside, it gives the canvas units to the region's edge,
    /// so that a wide line can keep clear with all of its width.
    pub fn new(distance: impl Fn(Point) -> f32 + Send + Sync + 'static) -> Self {
        Self(Arc::new(distance))
    }

    /// The canvas units from a point to its edge, negative inside.
    pub fn distance(&self, point: impl Into<Point>) -> f32 {
        self.0.distance(point.into())
    }

    /// Whether a point is inside.
    pub fn contains(&self, point: impl Into<Point>) -> bool {
        self.0.contains(point.into())
    }

    /// Calls `found` with the index of each point that is inside.
    pub(crate) fn each_inside(&self, xs: &[f32], ys: &[f32], found: &mut dyn FnMut(usize)) {
        self.0.each_inside(xs, ys, found);
    }

    /// Whether both are the very same region, so that what was worked out from one holds for the other.
    pub(crate) fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl fmt::Debug for Barrier {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Barrier").finish_non_exhaustive()
    }
}
