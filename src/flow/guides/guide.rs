//! One guide, as it is at one step.

use crate::math::{Bounds, Point, Shape, smoothstep};

/// All its lengths are in canvas units.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Guide {
    pub form: Form,
    /// How far from it the field is the sketch's own again.
    pub reach: f32,
    /// Up to 1 it is how fully the guide takes over, and above that its speed. A negative one reverses it.
    pub strength: f32,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Form {
    /// The flow runs along a smooth curve through these points.
    Curve(Vec<Point>),
    /// It turns clockwise.
    Vortex(Point),
    Attractor(Point),
    Obstacle(Solid),
}

/// What an obstacle keeps the flow out of.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Solid {
    pub shape: Shape,
    /// It is kept clear round the shape.
    pub margin: f32,
    /// Gaps that are narrower than this, even so, are closed.
    pub gap: f32,
}

impl Guide {
    /// The box outside which it has no effect.
    pub fn bounds(&self) -> Bounds {
        let (own, reach) = match &self.form {
            Form::Curve(points) => (Shape::curve(points).bounds(), self.reach),
            &(Form::Vortex(corner) | Form::Attractor(corner)) => {
                (Bounds { corner, size: Point::ZERO }, self.reach)
            }
            Form::Obstacle(Solid { shape, margin, .. }) => (shape.bounds(), self.reach + margin),
        };
        let reach = Point::new(reach, reach);
        Bounds { corner: own.corner - reach, size: own.size + reach * 2.0 }
    }

    /// How much of its effect is left at a distance, from 1 down to 0. It stays near 1 for a third of the
    /// reach, so that a band of the flow follows a curve, and not one line alone.
    pub(super) fn falloff(&self, distance: f32) -> f32 {
        let share = distance.max(0.0) / self.reach;
        1.0 - smoothstep(share * share)
    }

    /// The share of the field that it replaces at a distance, and what it multiplies its own direction by.
    pub(super) fn weight_and_speed(&self, distance: f32) -> (f32, f32) {
        let size = self.strength.abs();
        (self.falloff(distance) * size.min(1.0), size.max(1.0).copysign(self.strength))
    }
}
