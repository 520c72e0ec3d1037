use super::field::{Field, Flow, Flows, batch_of_one};
use crate::math::Point;
use crate::math::simd::*;
use crate::math::trig::sin_cos_lanes;
use crate::noise::{Drift, Noise};

/// Where most of the noise lies.
pub(crate) const USUAL_SPAN: [f32; 2] = [0.3, 0.7];

/// The textbook flow field: the noise at a point is a heading.
///
/// Noise mostly lies between 0.3 and 0.7, so that span is stretched over the
/// [`turns`](Self::turns). The flow's value is the noise.
///
/// ```
/// use flowfield::prelude::*;
///
/// let field = AngleField::new(Noise::new(7)).scale(0.004).turns(1.0).even();
/// assert!((field.at(Point::new(100.0, 50.0)).vector.length() - 1.0).abs() < 1e-5);
/// ```
#[derive(Debug, Clone)]
#[must_use]
pub struct AngleField {
    noise: Noise,
    scale: f32,
    turns: f32,
    /// The noise values that give no turn, and all the turns.
    span: [f32; 2],
    directions: u32,
}

impl AngleField {
    /// Headings from this noise, at scale 0.004 and over two turns.
    pub fn new(noise: Noise) -> Self {
        Self { noise, scale: 0.0, turns: 2.0, span: USUAL_SPAN, directions: 0 }.scale(0.004)
    }

    /// Sets the noise cells to a canvas unit. Smaller values give wider swirls.
    pub fn scale(self, scale: f32) -> Self {
        let (noise, scale) = self.noise.repeating(scale);
        Self { noise, scale, ..self }
    }

    /// Lets the field change over time.
    pub fn drift(self, drift: Drift) -> Self {
        Self { noise: self.noise.drift(drift), ..self }
    }

    /// Sets how many full turns the heading makes between low and high noise.
    pub fn turns(self, turns: f32) -> Self {
        Self { turns, ..self }
    }

    /// Makes every heading equally likely, given a whole number of turns, so that the flow has no
    /// favourite direction. The flow's value is then spread evenly too.
    pub fn even(self) -> Self {
        Self { noise: self.noise.equalized(), span: [0.0, 1.0], ..self }
    }

    /// Rounds each heading to the nearest of this many directions. 0 leaves headings smooth.
    pub fn snap(self, directions: u32) -> Self {
        Self { directions, ..self }
    }
}

impl Field for AngleField {
    fn at(&self, point: Point) -> Flow {
        batch_of_one(self, point)
    }

    fn fill(&self, xs: &[f32], ys: &[f32], out: Flows<'_>) {
        // The vectors' slices hold the noise coordinates until the headings replace them.
        for (scaled, given) in [(&mut *out.dx, xs), (&mut *out.dy, ys)] {
            scaled.iter_mut().zip(given).for_each(|(scaled, given)| *scaled = given * self.scale);
        }
        self.noise.fill([out.dx, out.dy], out.value);
        let (start, rate) = (self.span[0], self.turns / (self.span[1] - self.span[0]));
        let directions = self.directions as f32;
        vectorized!(simd => head(simd, out, start, rate, directions));
    }
}

#[inline(always)]
fn head<S: Simd>(simd: S, out: Flows<'_>, start: f32, rate: f32, directions: f32) {
    sweep(
        simd,
        [&*out.value],
        [out.dx, out.dy],
        #[inline(always)]
        |[n], _| {
            let mut turns = (n - start) * rate;
            if directions > 0.0 {
                turns = (turns * directions + ROUNDER - ROUNDER) / directions;
            }
            let (sin, cos) = sin_cos_lanes::<S>(turns);
            [cos, sin]
        },
    );
}
