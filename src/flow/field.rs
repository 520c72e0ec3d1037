use super::barrier::Barrier;
use crate::math::{Point, Wrap};

/// How many points a field works on at once, in buffers on the stack.
pub(super) const BATCH: usize = 512;

/// What a [`Field`] gives at one point.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Flow {
    /// Where things are carried. Its length is about 1, and particles multiply it by their speed.
    pub vector: Point,
    /// A number from 0 to 1 to colour by.
    pub value: f32,
}

impl Flow {
    /// A vector and a value to colour by.
    pub fn new(vector: impl Into<Point>, value: f32) -> Self {
        Self { vector: vector.into(), value }
    }
}

/// A flow with the middle value.
impl From<Point> for Flow {
    fn from(vector: Point) -> Self {
        Self::new(vector, 0.5)
    }
}

/// Where [`Field::fill`] puts its results: one place in each slice for each point.
#[derive(Debug)]
#[non_exhaustive]
pub struct Flows<'a> {
    /// The vectors' x parts.
    pub dx: &'a mut [f32],
    /// The vectors' y parts.
    pub dy: &'a mut [f32],
    /// The values to colour by.
    pub value: &'a mut [f32],
}

impl<'a> Flows<'a> {
    /// Three slices of the same length.
    pub fn new(dx: &'a mut [f32], dy: &'a mut [f32], value: &'a mut [f32]) -> Self {
        Self { dx, dy, value }
    }

    /// Calls `fill` on runs of at most [`BATCH`] points.
    pub(super) fn in_batches(
        self,
        xs: &[f32],
        ys: &[f32],
        mut fill: impl FnMut(&[f32], &[f32], Flows),
    ) {
        for start in (0..xs.len()).step_by(BATCH) {
            let run = start..xs.len().min(start + BATCH);
            let (dx, dy) = (&mut self.dx[run.clone()], &mut self.dy[run.clone()]);
            let out = Flows::new(dx, dy, &mut self.value[run.clone()]);
            fill(&xs[run.clone()], &ys[run], out);
        }
    }
}

/// A circle that particles and streamlines keep out of.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Obstacle {
    /// In canvas units.
    pub center: Point,
    /// In canvas units.
    pub radius: f32,
}

impl Obstacle {
    /// A circle in canvas units.
    pub fn new(center: impl Into<Point>, radius: f32) -> Self {
        Self { center: center.into(), radius }
    }
}

/// A direction at every point of the canvas. A closure from a [`Point`] to a `Point` or a
/// [`Flow`] is one, and so is an `Option` of a field, where `None` is still air.
///
/// ```
/// use flowfield::prelude::*;
///
/// let wind = |_: Point| Point::new(1.0, 0.0);
/// let gravity = |_: Point| Point::new(0.0, 1.0);
/// let both = wind.plus(gravity.times(0.5));
/// assert_eq!(both.at(Point::ZERO).vector, Point::new(1.0, 0.5));
/// ```
///
/// A [`Sketch`](crate::Sketch) is `Send`, so it keeps a field of any type as `Box<dyn Field + Send>`:
///
/// ```
/// # use flowfield::prelude::*;
/// # let cx = Context::new(0, [80, 60], 0);
/// let field: Box<dyn Field + Send> = Box::new(CurlField::new(cx.noise()).times(2.0));
/// let field: Box<dyn Field + Send> = Box::new(field.plus(|_| Point::new(1.0, 0.0)));
/// std::thread::spawn(move || Particles::scatter(&cx, 9).advance(&cx, &field)).join().unwrap();
/// ```
pub trait Field: Sync {
    /// The flow at one point.
    fn at(&self, point: Point) -> Flow;

    /// The flow at many points: the same as [`at`](Self::at), and worth overriding for speed.
    fn fill(&self, xs: &[f32], ys: &[f32], out: Flows<'_>) {
        for (i, (&x, &y)) in xs.iter().zip(ys).enumerate() {
            let flow = self.at(Point::new(x, y));
            (out.dx[i], out.dy[i], out.value[i]) = (flow.vector.x, flow.vector.y, flow.value);
        }
    }

    /// The circles where nothing may be born or go.
    fn obstacles(&self) -> Vec<Obstacle> {
        Vec::new()
    }

    /// The regions of any other shape where nothing may be born or go.
    fn barriers(&self) -> Vec<Barrier> {
        Vec::new()
    }

    /// Whether a vector and its opposite mean the same, as along an edge. Particles and streamlines
    /// then go on the way that they were going. The sum of two fields never is.
    fn is_two_way(&self) -> bool {
        false
    }

    /// The sum of two fields, with the values of the first and the obstacles and barriers of both.
    fn plus(self, other: impl Field) -> impl Field
    where
        Self: Sized,
    {
        Sum(self, other)
    }

    /// This field with its vectors multiplied.
    fn times(self, factor: f32) -> impl Field
    where
        Self: Sized,
    {
        Scaled(self, factor)
    }
}

/// All that a field keeps out of: its barriers, and then its circles, which reach round the edges of a tile.
pub(crate) fn barriers_and_obstacles(field: &dyn Field, wrap: Wrap) -> Vec<Barrier> {
    let circle =
        |own: Obstacle| Barrier::new(move |point| wrap.distance(point, own.center) - own.radius);
    field.barriers().into_iter().chain(field.obstacles().into_iter().map(circle)).collect()
}

/// [`Field::at`] for a field whose real work is in [`Field::fill`].
pub(super) fn batch_of_one(field: &impl Field, point: Point) -> Flow {
    let [mut dx, mut dy, mut value] = [[0.0]; 3];
    field.fill(&[point.x], &[point.y], Flows::new(&mut dx, &mut dy, &mut value));
    Flow::new(Point::new(dx[0], dy[0]), value[0])
}

impl<F: Fn(Point) -> R + Sync, R: Into<Flow>> Field for F {
    fn at(&self, point: Point) -> Flow {
        self(point).into()
    }
}

// `Send` cannot be asked of every field, since a closure that is only `Sync` is one.
macro_rules! boxed {
    ($($field:ty),*) => {$(
        impl Field for Box<$field> {
            fn at(&self, point: Point) -> Flow {
                (**self).at(point)
            }

            fn fill(&self, xs: &[f32], ys: &[f32], out: Flows<'_>) {
                (**self).fill(xs, ys, out);
            }

            fn obstacles(&self) -> Vec<Obstacle> {
                (**self).obstacles()
            }

            fn barriers(&self) -> Vec<Barrier> {
                (**self).barriers()
            }

            fn is_two_way(&self) -> bool {
                (**self).is_two_way()
            }
        }
    )*};
}

boxed!(dyn Field + '_, dyn Field + Send + '_, dyn Field + Send + Sync + '_);

impl<F: Field> Field for Option<F> {
    fn at(&self, point: Point) -> Flow {
        batch_of_one(self, point)
    }

    fn fill(&self, xs: &[f32], ys: &[f32], out: Flows<'_>) {
        match self {
            Some(field) => field.fill(xs, ys, out),
            None => {
                out.dx.fill(0.0);
                out.dy.fill(0.0);
                out.value.fill(0.5);
            }
        }
    }

    fn obstacles(&self) -> Vec<Obstacle> {
        self.iter().flat_map(Field::obstacles).collect()
    }

    fn barriers(&self) -> Vec<Barrier> {
        self.iter().flat_map(Field::barriers).collect()
    }

    fn is_two_way(&self) -> bool {
        self.iter().any(Field::is_two_way)
    }
}

struct Sum<A, B>(A, B);

impl<A: Field, B: Field> Field for Sum<A, B> {
    fn at(&self, point: Point) -> Flow {
        let first = self.0.at(point);
        Flow::new(first.vector + self.1.at(point).vector, first.value)
    }

    fn fill(&self, xs: &[f32], ys: &[f32], out: Flows<'_>) {
        let [mut dx, mut dy] = [[0.0; BATCH]; 2];
        out.in_batches(xs, ys, |xs, ys, out| {
            let (dx, dy) = (&mut dx[..xs.len()], &mut dy[..xs.len()]);
            self.1.fill(xs, ys, Flows::new(dx, dy, out.value));
            self.0.fill(xs, ys, Flows::new(out.dx, out.dy, out.value));
            for (sum, more) in [(out.dx, dx), (out.dy, dy)] {
                sum.iter_mut().zip(more).for_each(|(sum, more)| *sum += *more);
            }
        });
    }

    fn obstacles(&self) -> Vec<Obstacle> {
        [self.0.obstacles(), self.1.obstacles()].concat()
    }

    fn barriers(&self) -> Vec<Barrier> {
        [self.0.barriers(), self.1.barriers()].concat()
    }
}

struct Scaled<F>(F, f32);

impl<F: Field> Field for Scaled<F> {
    fn at(&self, point: Point) -> Flow {
        batch_of_one(self, point)
    }

    fn fill(&self, xs: &[f32], ys: &[f32], out: Flows<'_>) {
        self.0.fill(xs, ys, Flows::new(out.dx, out.dy, out.value));
        out.dx.iter_mut().chain(out.dy).for_each(|part| *part *= self.1);
    }

    fn obstacles(&self) -> Vec<Obstacle> {
        self.0.obstacles()
    }

    fn barriers(&self) -> Vec<Barrier> {
        self.0.barriers()
    }

    fn is_two_way(&self) -> bool {
        self.0.is_two_way()
    }
}
