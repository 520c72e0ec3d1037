//! What a fluid has to go round, and how much of each of the dye's cells that leaves open.

use super::layout::{Layout, RATIO};
use crate::flow::{Barrier, Context, Field, Mask, Obstacle};
use crate::math::Point;
use crate::parallel::InParallel;

/// The openness of a cell that no obstacle touches.
pub(crate) const OPEN: u8 = u8::MAX;
/// The samples along a side of a cell that a mask's edge crosses.
const SAMPLES: u8 = 5;

#[derive(Clone, Default)]
pub(super) struct Obstacles {
    pub masks: Vec<Mask>,
    pub barriers: Vec<Barrier>,
    pub circles: Vec<Obstacle>,
}

impl PartialEq for Obstacles {
    fn eq(&self, other: &Self) -> bool {
        (&self.masks, &self.circles) == (&other.masks, &other.circles)
            && self.barriers.len() == other.barriers.len()
            && self.barriers.iter().zip(&other.barriers).all(|(ours, theirs)| ours.is(theirs))
    }
}

impl Obstacles {
    /// Adds what a field keeps out of. A field that is used twice counts once.
    pub fn add_those_of(&mut self, field: &dyn Field) {
        for barrier in field.barriers() {
            if !self.barriers.iter().any(|known| known.is(&barrier)) {
                self.barriers.push(barrier);
            }
        }
        self.circles.extend(field.obstacles());
    }

    /// How much of each cell is open, from 0 to [`OPEN`]. Beyond the canvas, all is as at its edge.
    pub fn openness(&self, cx: &Context, layout: Layout) -> Vec<u8> {
        let mut openness = vec![OPEN; layout.count()];
        let bands = openness.chunks_mut(RATIO * layout.columns).enumerate();
        bands.in_parallel().for_each(|(band, cells)| {
            let mut band = Band { cx, layout, top: RATIO * band, cells };
            self.masks.iter().for_each(|mask| band.add_mask(mask));
            self.barriers.iter().for_each(|barrier| band.add(&|point| barrier.distance(point)));
            for circle in &self.circles {
                band.add(&|point| point.distance(circle.center) - circle.radius);
            }
        });
        openness
    }
}

/// The fine rows in one row of the water's cells.
struct Band<'a> {
    cx: &'a Context,
    layout: Layout,
    top: usize,
    cells: &'a mut [u8],
}

impl Band<'_> {
    /// The point of the canvas that is this share of a cell from the middle of one.
    #[inline]
    fn point(&self, x: usize, y: usize, aside: [f32; 2]) -> Point {
        let point = self.layout.center(x, self.top + y) + Point::from(aside) * self.layout.cell;
        let far = self.cx.size() - Point::new(0.01, 0.01);
        Point::new(point.x.min(far.x).max(0.01), point.y.min(far.y).max(0.01))
    }

    fn narrow(&mut self, x: usize, y: usize, open: f32) {
        let cell = &mut self.cells[y * self.layout.columns + x];
        // A distance that is NaN closes nothing.
        *cell = (*cell).min((open.min(1.0) * f32::from(OPEN) + 0.5) as u8);
    }

    /// Adds the region where a distance is negative.
    fn add(&mut self, distance: &dyn Fn(Point) -> f32) {
        let cell = self.layout.cell;
        for left in (0..self.layout.columns).step_by(RATIO) {
            if distance(self.point(left, 0, [1.5, 1.5])) < RATIO as f32 * cell {
                for (x, y) in (0..RATIO * RATIO).map(|i| (left + i % RATIO, i / RATIO)) {
                    self.narrow(x, y, 0.5 + distance(self.point(x, y, [0.0, 0.0])) / cell);
                }
            }
        }
    }

    /// Adds a mask's inside. Only the cells whose corners differ are looked at closely.
    fn add_mask(&mut self, mask: &Mask) {
        let corners = |band: &Self, y: usize| -> Vec<bool> {
            let is_inside = |x| mask.contains(band.cx, band.point(x, y, [-0.5, -0.5]));
            (0..=band.layout.columns).map(is_inside).collect()
        };
        let aside = |sample: u8| (f32::from(sample) + 0.5) / f32::from(SAMPLES) - 0.5;
        let mut upper = corners(self, 0);
        for y in 0..RATIO {
            let lower = corners(self, y + 1);
            for x in 0..self.layout.columns {
                match [upper[x], upper[x + 1], lower[x], lower[x + 1]] {
                    [false, false, false, false] => {}
                    [true, true, true, true] => self.narrow(x, y, 0.0),
                    _ => {
                        let samples = (0..SAMPLES * SAMPLES)
                            .map(|i| self.point(x, y, [aside(i % SAMPLES), aside(i / SAMPLES)]));
                        let open = samples.filter(|&point| !mask.contains(self.cx, point)).count();
                        self.narrow(x, y, open as f32 / f32::from(SAMPLES * SAMPLES));
                    }
                }
            }
            upper = lower;
        }
    }
}
