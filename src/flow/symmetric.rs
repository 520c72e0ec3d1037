//! A field that is blended from turned and mirrored copies of another.

use super::field::{BATCH, Field, Flow, Flows, Obstacle, batch_of_one};
use crate::math::{Point, Transform};

/// The share of a field's speed below which a blend of its copies is only rounding.
const CANCELLED: f32 = 1e-3;

pub(crate) struct SymmetricField<F> {
    field: F,
    /// Where each copy lies. The first is the field itself.
    copies: Vec<Transform>,
}

impl<F: Field> SymmetricField<F> {
    /// A field whose copies cancel all over the canvas, as a circle and its mirror image do, is left as it is.
    pub fn new(field: F, copies: Vec<Transform>, canvas: Point) -> Self {
        let mut symmetric = Self { field, copies };
        if symmetric.copies.len() > 1
            && mean_speed(&symmetric, canvas) < CANCELLED * mean_speed(&symmetric.field, canvas)
        {
            symmetric.copies.truncate(1);
        }
        symmetric
    }
}

/// Over a few points that no symmetry relates.
fn mean_speed(field: &dyn Field, canvas: Point) -> f32 {
    const COUNT: usize = 16;
    let [xs, ys] = [(0.754_877_7, canvas.x), (0.569_840_3, canvas.y)].map(|(stride, side)| {
        std::array::from_fn::<_, COUNT, _>(|i| (stride * (i + 1) as f32).fract() * side)
    });
    let [mut dx, mut dy, mut value] = [[0.0; COUNT]; 3];
    field.fill(&xs, &ys, Flows::new(&mut dx, &mut dy, &mut value));
    dx.iter().zip(dy).map(|(&dx, dy)| Point::new(dx, dy).length()).sum::<f32>() / COUNT as f32
}

impl<F: Field> Field for SymmetricField<F> {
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
