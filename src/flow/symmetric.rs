//! A field that is blended from turned and mirrored copies of another.

use super::barrier::Barrier;
use super::field::{Field, Flow, Flows, Obstacle, batch_of_one};
use crate::math::{Point, Transform};
use crate::parallel::InParallel;

/// The share of a field's speed below which a blend of its copies is only rounding.
const CANCELLED: f32 = 1e-3;

/// Fewer points than this are not worth handing to another thread.
const POINTS_PER_JOB: usize = 1024;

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

    /// The two parts of one copy's vectors at some points, and its values.
    fn copied(&self, copy: &Transform, xs: &[f32], ys: &[f32]) -> [Vec<f32>; 3] {
        let (back, [mut xs, mut ys]) = (copy.inverse(), [xs, ys].map(<[f32]>::to_vec));
        for (x, y) in xs.iter_mut().zip(&mut ys) {
            [*x, *y] = back.apply([*x, *y]).into();
        }
        let [mut dx, mut dy, mut value] = [(); 3].map(|()| vec![0.0; xs.len()]);
        self.field.fill(&xs, &ys, Flows::new(&mut dx, &mut dy, &mut value));
        for (x, y) in dx.iter_mut().zip(&mut dy) {
            [*x, *y] = copy.vector(Point::new(*x, *y)).into();
        }
        [dx, dy, value]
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
        out.in_batches(xs, ys, |xs, ys, out| {
            // The copies may be most of a step's work, for too few particles to share among threads.
            let copies = self.copies.iter().in_parallel().with_min_len(POINTS_PER_JOB / xs.len());
            let copies = copies.map(|copy| self.copied(copy, xs, ys));
            out.dx.fill(0.0);
            out.dy.fill(0.0);
            out.value.fill(0.5);
            for [dx, dy, value] in copies {
                for (sums, more, middle) in
                    [(&mut *out.dx, dx, 0.0), (out.dy, dy, 0.0), (out.value, value, 0.5)]
                {
                    sums.iter_mut()
                        .zip(more)
                        .for_each(|(sum, more)| *sum += (more - middle) * share);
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

    fn barriers(&self) -> Vec<Barrier> {
        let own = self.field.barriers();
        let copied = |copy: &Transform| {
            let (back, own) = (copy.inverse(), own.clone());
            own.into_iter().map(move |own| Barrier::new(move |at| own.distance(back.apply(at))))
        };
        own.iter().cloned().chain(self.copies.iter().skip(1).flat_map(copied)).collect()
    }
}
