use super::field::{BATCH, Field, Flow, Flows, Obstacle, batch_of_one};
use crate::math::Point;
use crate::noise::{Drift, Noise};

/// A flow along the contours of noise. Like water it has no sinks, so particles never pile up.
///
/// After Bridson, Hourihan and Nordenstam, "Curl-Noise for Procedural Fluid Flow" (2007).
/// Vectors have a length of about 1 on average, and the flow's value is the noise.
#[derive(Debug, Clone)]
#[must_use]
pub struct CurlField {
    noise: Noise,
    scale: f32,
    obstacles: Vec<Obstacle>,
}

impl CurlField {
    /// The curl of this noise, at scale 0.004.
    pub fn new(noise: Noise) -> Self {
        Self { noise, scale: 0.0, obstacles: Vec::new() }.scale(0.004)
    }

    /// Sets the noise cells to a canvas unit. Smaller values give wider eddies.
    pub fn scale(self, scale: f32) -> Self {
        let (noise, scale) = self.noise.repeating(scale);
        Self { noise, scale, ..self }
    }

    /// Lets the field change over time.
    pub fn drift(self, drift: Drift) -> Self {
        Self { noise: self.noise.drift(drift), ..self }
    }

    /// Adds a circle for the flow to go around.
    pub fn obstacle(mut self, center: impl Into<Point>, radius: f32) -> Self {
        self.obstacles.push(Obstacle::new(center, radius));
        self
    }

    /// How much of the noise is left at a point, and the gradient of that. It is nothing on the
    /// rim of an obstacle, which makes the rim a contour, and all of it a third of a cell away.
    fn clearance(&self, point: Point) -> (f32, Point) {
        let reach = 1.0 / (3.0 * self.scale.abs());
        self.obstacles.iter().fold((1.0, Point::ZERO), |(share, gradient), obstacle| {
            let outward = self.noise.wrap().shortest(point - obstacle.center);
            let r = (outward.length() - obstacle.radius) / reach;
            let rest = 1.0 - r * r;
            let (ramp, slope) = match r {
                ..0.0 => (0.0, 0.0),
                ..1.0 => (r * (15.0 - r * r * (10.0 - 3.0 * r * r)) / 8.0, 1.875 * rest * rest),
                _ => (1.0, 0.0),
            };
            (share * ramp, gradient * ramp + outward.normalize() * (share * slope / reach))
        })
    }
}

impl Field for CurlField {
    fn at(&self, point: Point) -> Flow {
        batch_of_one(self, point)
    }

    fn fill(&self, xs: &[f32], ys: &[f32], out: Flows<'_>) {
        const RUN: usize = BATCH / 4;
        let step = self.noise.gradient_step();
        let gain = 1.0 / self.noise.steepness();
        let around = [[step, 0.0], [-step, 0.0], [0.0, step], [0.0, -step]];
        let [mut us, mut vs, mut ns] = [[0.0; BATCH]; 3];
        for (run, (xs, ys)) in xs.chunks(RUN).zip(ys.chunks(RUN)).enumerate() {
            let len = xs.len();
            for (side, [du, dv]) in around.into_iter().enumerate() {
                us[side * len..].iter_mut().zip(xs).for_each(|(u, x)| *u = x * self.scale + du);
                vs[side * len..].iter_mut().zip(ys).for_each(|(v, y)| *v = y * self.scale + dv);
            }
            self.noise.fill([&us[..4 * len], &vs[..4 * len]], &mut ns[..4 * len]);
            for i in 0..len {
                let [right, left, below, above] = [0, 1, 2, 3].map(|side| ns[side * len + i]);
                let value = 0.25 * ((right + left) + (below + above));
                let mut gradient = Point::new(right - left, below - above) * (0.5 / step);
                if !self.obstacles.is_empty() {
                    let (share, rise) = self.clearance(Point::new(xs[i], ys[i]));
                    gradient = gradient * share + rise * ((value - 0.5) / self.scale);
                }
                let at = run * RUN + i;
                (out.dx[at], out.dy[at], out.value[at]) =
                    (gradient.y * gain, -gradient.x * gain, value);
            }
        }
    }

    fn obstacles(&self) -> Vec<Obstacle> {
        self.obstacles.clone()
    }
}
