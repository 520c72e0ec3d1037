//! Fields around a point.

use super::Context;
use super::field::{Field, Flow};
use crate::math::{Point, Wrap, smoothstep};

/// A pull toward a point: none at the centre, 1 at the radius, and fading beyond.
/// Use [`Field::times`] for another strength, or a negative one to push.
#[derive(Debug, Clone, Copy)]
pub struct Attractor {
    center: Point,
    radius: f32,
}

impl Attractor {
    /// An attractor at `center` that pulls hardest `radius` canvas units away.
    pub fn new(center: impl Into<Point>, radius: f32) -> Self {
        Self { center: center.into(), radius }
    }
}

impl Field for Attractor {
    fn at(&self, point: Point) -> Flow {
        let inward = (self.center - point) / self.radius;
        let nearness = 4.0 / (3.0 + inward.dot(inward) * inward.dot(inward));
        Flow::new(inward * nearness, 0.75 * nearness)
    }
}

/// A clockwise swirl around a point: none at the centre, 1 at the radius, and fading beyond.
/// Use [`Field::times`] for another strength, or a negative one to reverse it.
#[derive(Debug, Clone, Copy)]
pub struct Vortex(Attractor);

impl Vortex {
    /// A vortex at `center` that turns fastest `radius` canvas units away.
    pub fn new(center: impl Into<Point>, radius: f32) -> Self {
        Self(Attractor::new(center, radius))
    }

    /// The swirl that the bundled sketches add to their fields while the pointer is held.
    pub fn stirring(cx: &Context) -> Option<impl Field + use<>> {
        let vortex = Self::new(cx.pointer()?, cx.size().length() / 16.0);
        Some(Stirring { vortex, wrap: cx.wrap() }.times(4.0))
    }
}

/// A vortex that reaches round the edges of a tile. It dies away before it meets itself.
struct Stirring {
    vortex: Vortex,
    wrap: Wrap,
}

impl Field for Stirring {
    fn at(&self, point: Point) -> Flow {
        let Some(size) = self.wrap.tile() else { return self.vortex.at(point) };
        let center = self.vortex.0.center;
        let offset = self.wrap.shortest(point - center);
        let share = smoothstep(2.0 - 4.0 * offset.length() / size.x.min(size.y));
        let flow = self.vortex.at(center + offset);
        Flow::new(flow.vector * share, flow.value * share)
    }
}

impl Field for Vortex {
    fn at(&self, point: Point) -> Flow {
        let pull = self.0.at(point);
        Flow::new(-pull.vector.perpendicular(), pull.value)
    }
}
