//! A field that is blended from turned and mirrored copies of another.

use super::field::{BATCH, Field, Flow, Flows, Obstacle, batch_of_one};
use crate::math::{Point, Transform};

pub(crate) struct Woven<F> {
    field: F,
    /// Where each copy lies. The first is the field itself.
    copies: Vec<Transform>,
}

impl<F> Woven<F> {
    pub fn new(field: F, copies: Vec<Transform>) -> Self {
        Self { field, copies }
    }
}

impl<F: Field> Field for Woven<F> {
    fn at(&self, point: Point) -> Flow {
        batch_of_one(self, point)
    }

    fn fill(&self, xs: &[f32], ys: &[f32], out: Flows<'_>) {
        if self.copies.len() == 1 {
            return self.field.fill(xs, ys, out);
        }
        // Unrelated copies add up as a random walk does, so this keeps the speed and the contrast.
        let share = 1.0 / (self.copies.len() as f32).sqrt();
        let [mut there_x, mut there_y, mut dx, mut dy, mut value] = [[0.0; BATCH]; 5];
        out.in_batches(xs, ys, |xs, ys, out| {
            let count = xs.len();
            out.dx.fill(0.0);
            out.dy.fill(0.0);
            out.value.fill(0.5);
            for copy in &self.copies {
                let back = copy.inverse();
                for i in 0..count {
                    [there_x[i], there_y[i]] = back.apply(Point::new(xs[i], ys[i])).into();
                }
                let flows = Flows::new(&mut dx[..count], &mut dy[..count], &mut value[..count]);
                self.field.fill(&there_x[..count], &there_y[..count], flows);
                for i in 0..count {
                    let vector = copy.vector(Point::new(dx[i], dy[i])) * share;
                    out.dx[i] += vector.x;
                    out.dy[i] += vector.y;
                    out.value[i] += (value[i] - 0.5) * share;
                }
            }
            out.value.iter_mut().for_each(|value| *value = value.clamp(0.0, 1.0));
        });
    }

    fn is_two_way(&self) -> bool {
        self.copies.len() == 1 && self.field.is_two_way()
    }

    fn obstacles(&self) -> Vec<Obstacle> {
        let copied = |Obstacle { center, radius }| {
            self.copies.iter().map(move |copy| Obstacle::new(copy.apply(center), radius))
        };
        self.field.obstacles().into_iter().flat_map(copied).collect()
    }
}
