//! What a hand adds to a stroke: it wavers, its pressure comes and goes, and it lands and lifts.

use super::spine::Vertex;
use super::texture::{key, waver};
use crate::canvas::brush::BrushMark;
use crate::math::{Point, lerp, smoothstep, unit};

/// How a medium is held.
pub(super) struct Hand {
    /// How far the line strays, in canvas units. A thin line strays by less than its width.
    pub waver: f32,
    /// How much the pressure varies, as a share of itself.
    pub unevenness: f32,
    /// The share of the pressure that is left at the start and at the end.
    pub ends: [f32; 2],
    /// The share of the width that is lost with no pressure.
    pub thinning: f32,
}

impl Hand {
    /// No vertex gets wider, or moves by more than 1.2 times the stroke's radius.
    pub fn shape(&self, mark: &BrushMark, vertices: &mut [Vertex]) {
        let Some(&Vertex { along: length, .. }) = vertices.last() else { return };
        let [sway, rise, slow, quick, landing, lifting] =
            [0, 1, 2, 3, 4, 5].map(|number| key(mark.seed, 100 + number));
        let radius = mark.brush.radius();
        let (stray, per_unit) = (self.waver.min(0.4 * radius), 1.0 / (22.0 + 2.0 * radius));
        // A hand lands sooner than it lifts.
        let per_run = |key: u32, run: f32, share: f32| {
            1.0 / ((run + 2.0 * radius) * (0.6 + 0.8 * unit(key))).min(share * length)
        };
        let (per_landing, per_lifting) = (per_run(landing, 5.0, 0.15), per_run(lifting, 20.0, 0.4));
        // A dab is pressed straight down.
        let travel = smoothstep(length / (3.0 * radius + 2.0));
        let [start, end] = self.ends.map(|left| lerp(1.0, left, travel));
        for vertex in vertices {
            let (along, place) = (vertex.along, vertex.along * per_unit);
            let change = 0.85 * waver(slow, 0.3 * place) + 0.5 * waver(quick, 1.4 * place);
            let contact = lerp(start, 1.0, smoothstep(along * per_landing))
                * lerp(end, 1.0, smoothstep((length - along) * per_lifting));
            vertex.place += Point::new(waver(sway, place), waver(rise, place)) * stray;
            vertex.pressure =
                (vertex.pressure * contact * (1.0 + self.unevenness * change)).clamp(0.0, 1.0);
            // The width is whole under a firm hand.
            let slack = (1.0 - vertex.pressure / 0.85).max(0.0);
            vertex.radius *= 1.0 - self.thinning * slack * (0.5 + 0.5 * slack);
        }
    }
}
