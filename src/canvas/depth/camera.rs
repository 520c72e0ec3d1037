use std::ops::Range;

use super::frustum::{Frustum, Projected};
use crate::math::{Point, Point3};

/// The focal length at a zoom of 1, in shorter sides of the canvas.
const FOCAL_LENGTH: f32 = 1.2;
const MAX_ZOOM: f32 = 1000.0;
/// The greatest radius of blur, in longer sides of the canvas. It bounds the time that a line takes.
const MAX_BLUR: f32 = 1.0 / 8.0;

/// A view of space, with perspective, depth of field and fog, for [`Canvas::camera`](crate::Canvas::camera).
///
/// Its target is in the middle of the canvas. A *depth* is a distance from the eye along the line of
/// sight. What is nearer than a fiftieth of the way to the target is cut off, and so is what lands
/// more than 8 canvases from the middle. A camera whose eye is at its target sees nothing.
///
/// ```
/// use flowfield::{Camera, Point};
///
/// let camera = Camera::orbit(3.2, 0.25).tilt(0.05).focus(2.9).aperture(13.0).fog(3.0..5.0);
/// let middle = camera.project([800.0, 600.0], [0.0, 0.0, 0.0]).unwrap();
/// assert_eq!((middle.point, middle.depth), (Point::new(400.0, 300.0), 3.2));
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
#[must_use]
pub struct Camera {
    target: Point3,
    distance: f32,
    longitude: f32,
    tilt: f32,
    roll: f32,
    zoom: f32,
    focus: Option<f32>,
    aperture: f32,
    fog: Option<[f32; 2]>,
}

impl Camera {
    /// Looks at the origin from this distance, `turns` of the way round the y axis. With
    /// [`Context::phase_or`](crate::Context::phase_or) it goes round once in a loop. From 3.2, a ball of
    /// radius 1 spans four fifths of the canvas's shorter side.
    pub fn orbit(distance: f32, turns: f32) -> Self {
        Self {
            target: Point3::ZERO,
            distance,
            longitude: turns,
            tilt: 0.0,
            roll: 0.0,
            zoom: 1.0,
            focus: None,
            aperture: 0.0,
            fog: None,
        }
    }

    /// Looks from one point at another, with y up.
    pub fn new(eye: impl Into<Point3>, target: impl Into<Point3>) -> Self {
        let target = target.into();
        let back = eye.into() - target;
        let level = Point::new(back.z, back.x);
        let tilt = Point::new(level.length(), back.y).to_turns();
        Self::orbit(back.length(), level.to_turns()).tilt(tilt).target(target)
    }

    /// Looks at this point, from the same direction and distance.
    pub fn target(self, target: impl Into<Point3>) -> Self {
        Self { target: target.into(), ..self }
    }

    /// Sets how far above the target the eye is, in turns: 0.25 looks straight down.
    pub fn tilt(self, turns: f32) -> Self {
        Self { tilt: turns, ..self }
    }

    /// Turns the picture clockwise about its middle, in turns.
    pub fn roll(self, turns: f32) -> Self {
        Self { roll: turns, ..self }
    }

    /// Sets the lens, up to 1000. At 1 the canvas's shorter side spans 45 degrees, and at 2 things are
    /// twice as far apart. A short lens from close by gives the strongest perspective.
    pub fn zoom(self, zoom: f32) -> Self {
        Self { zoom, ..self }
    }

    /// Sets the depth that is sharp. It starts as the target's.
    pub fn focus(self, depth: f32) -> Self {
        Self { focus: Some(depth), ..self }
    }

    /// Sets the radius, in canvas units, of the disc that a very distant point is blurred into. At any
    /// depth the radius is `aperture * |depth - focus| / depth`, up to an eighth of the canvas's longer
    /// side. It starts as 0, where all is sharp.
    pub fn aperture(self, aperture: f32) -> Self {
        Self { aperture, ..self }
    }

    /// Fades things into whatever is behind the camera's picture, from clear at the first depth to
    /// gone at the second. A line in fog still hides the lines behind it.
    pub fn fog(self, depths: Range<f32>) -> Self {
        Self { fog: Some([depths.start, depths.end]), ..self }
    }

    /// Where a point lands on a canvas of this size, to put flat marks there. None if it is cut off.
    pub fn project(&self, size: impl Into<Point>, point: impl Into<Point3>) -> Option<Projected> {
        let frustum = self.frustum(size.into())?;
        let seen = frustum.seen(point.into());
        frustum.contains(seen).then(|| frustum.project(seen))
    }

    /// None if it sees nothing.
    pub(super) fn frustum(&self, size: Point) -> Option<Frustum> {
        let back = Point3::from_turns(self.longitude, self.tilt);
        let level = Point3::from_turns(self.longitude + 0.25, 0.0);
        let (upright, roll) = (back.cross(level), Point::from_turns(self.roll));
        let finite_or = |value: f32, other: f32| if value.is_finite() { value } else { other };
        let frustum = Frustum {
            target: self.target,
            axes: [level * roll.x + upright * roll.y, level * roll.y - upright * roll.x, -back],
            distance: self.distance,
            focal_length: FOCAL_LENGTH * size.x.min(size.y) * self.zoom.clamp(0.0, MAX_ZOOM),
            size,
            focus: self.focus.map_or(self.distance, |depth| finite_or(depth, self.distance)),
            aperture: finite_or(self.aperture, 0.0).max(0.0),
            max_blur: MAX_BLUR * size.x.max(size.y),
            fog: self.fog.filter(|depths| depths.iter().all(|depth| depth.is_finite())),
        };
        (self.distance.is_normal() && self.distance > 0.0 && frustum.focal_length > 0.0)
            .then_some(frustum)
    }
}
