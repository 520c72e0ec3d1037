//! A camera set up for one canvas: the part of space that it sees, and where that lands.

use crate::math::{Point, Point3, smoothstep};

/// The depth of the near plane, as a share of the target's.
const NEAR: f32 = 0.02;
/// How far from the middle a point may land, in canvases. Beyond, `f32` would misplace a line.
const GUARD_BAND: f32 = 8.0;
/// Points farther than this along any axis are left out, so that no square overflows.
const FAR: f32 = 1e15;

/// A point in space as a [`Camera`](crate::Camera) sees it.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Projected {
    /// Its place on the canvas.
    pub point: Point,
    /// Its distance from the eye, along the line of sight.
    pub depth: f32,
    /// What widths are multiplied by there: 1 at the target's depth, and 2 halfway to it.
    pub scale: f32,
    /// The radius of its blur, in canvas units.
    pub blur: f32,
    /// How much of it the fog lets through, from 0 to 1.
    pub visibility: f32,
}

pub(super) struct Frustum {
    pub target: Point3,
    /// The canvas's right and down, and the line of sight.
    pub axes: [Point3; 3],
    /// The depth of the target.
    pub distance: f32,
    /// In canvas units, as are the size, the aperture and the blur.
    pub focal_length: f32,
    pub size: Point,
    pub focus: f32,
    pub aperture: f32,
    pub max_blur: f32,
    pub fog: Option<[f32; 2]>,
}

impl Frustum {
    /// A point along the camera's own axes, so that z is its depth. The other methods take these.
    #[inline]
    pub fn seen(&self, point: Point3) -> Point3 {
        let ([right, down, ahead], point) = (self.axes, point - self.target);
        Point3::new(point.dot(right), point.dot(down), point.dot(ahead) + self.distance)
    }

    pub fn is_in_range(seen: Point3) -> bool {
        seen.x.abs() < FAR && seen.y.abs() < FAR && seen.z.abs() < FAR
    }

    /// How far inside the near plane and each of the four sides a point is.
    #[inline]
    fn margins(&self, Point3 { x, y, z }: Point3) -> [f32; 5] {
        let reach = self.size * (GUARD_BAND * z);
        let (x, y) = (x * self.focal_length, y * self.focal_length);
        [z - NEAR * self.distance, reach.x - x, reach.x + x, reach.y - y, reach.y + y]
    }

    #[inline]
    pub fn contains(&self, seen: Point3) -> bool {
        Self::is_in_range(seen) && self.margins(seen).iter().all(|&margin| margin >= 0.0)
    }

    /// The shares of a segment between which it is inside, after Liang and Barsky.
    pub fn clip(&self, from: Point3, to: Point3) -> Option<[f32; 2]> {
        let [mut first, mut last] = [0f32, 1f32];
        for (start, end) in self.margins(from).into_iter().zip(self.margins(to)) {
            match (start >= 0.0, end >= 0.0) {
                (true, true) => {}
                (true, false) => last = last.min(start / (start - end)),
                (false, true) => first = first.max(start / (start - end)),
                (false, false) => return None,
            }
        }
        (first < last).then_some([first, last])
    }

    /// For a point that is inside. One that rounding has left outside is brought back.
    #[inline]
    pub fn project(&self, seen: Point3) -> Projected {
        let near = NEAR * self.distance;
        let (depth, reach) = (seen.z.max(near), self.size * GUARD_BAND);
        let Point { x, y } = Point::new(seen.x, seen.y) / depth * self.focal_length;
        let offset = Point::new(x.max(-reach.x).min(reach.x), y.max(-reach.y).min(reach.y));
        let clear = self.fog.map_or(1.0, |[start, end]| {
            1.0 - smoothstep((depth - start) / (end - start).max(f32::MIN_POSITIVE))
        });
        Projected {
            point: self.size / 2.0 + offset,
            depth,
            scale: self.distance / depth,
            blur: (self.aperture * (depth - self.focus).abs() / depth).min(self.max_blur),
            // Squared, because a little light looks like much.
            visibility: clear * clear,
        }
    }

    /// From 0 at the near plane to 1 at twice its depth, so that nothing pops as the eye passes it.
    #[inline]
    pub fn near_fade(&self, depth: f32) -> f32 {
        smoothstep(depth / (NEAR * self.distance) - 1.0)
    }
}
