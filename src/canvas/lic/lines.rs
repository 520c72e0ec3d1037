//! Short streamlines through many points at once.

use crate::flow::{Field, Flows};
use crate::math::simd::*;
use crate::math::{Point, Wrap};

/// The longest step along a line, in grains and in canvas units.
const STRIDE_GRAINS: f32 = 4.0;
const STRIDE: f32 = 4.0;
/// The most steps each way.
const MAX_STEPS: f32 = 250.0;

pub(super) struct Tracer<'a> {
    field: &'a dyn Field,
    wrap: Wrap,
    /// The length of a whole line, in canvas units.
    pub length: f32,
    /// The steps from its middle to each end.
    pub steps: usize,
    stretch: f32,
}

/// Lines that all have as many vertices, from upstream to downstream.
pub(super) struct Lines {
    count: usize,
    /// The first vertex of every line, then the second, and so on.
    xs: Vec<f32>,
    ys: Vec<f32>,
}

/// The share of a whole step that a line takes where the flow has this speed.
#[inline(always)]
pub(super) fn pace<S: Simd, V: Bounded<S>>(speed: V, stretch: f32) -> V {
    (speed.clamped(1.0) - 1.0) * stretch + 1.0
}

impl<'a> Tracer<'a> {
    pub fn new(field: &'a dyn Field, wrap: Wrap, length: f32, grain: f32, stretch: f32) -> Self {
        let steps = (length / 2.0 / STRIDE.min(STRIDE_GRAINS * grain)).ceil().min(MAX_STEPS);
        Self { field, wrap, length, steps: steps as usize, stretch }
    }

    pub fn vertices(&self) -> usize {
        2 * self.steps + 1
    }

    /// The field at some points, which may be past the edges of a tile.
    pub fn flows(&self, xs: &[f32], ys: &[f32], out: Flows) {
        if self.wrap.tile().is_none() {
            return self.field.fill(xs, ys, out);
        }
        let points = xs.iter().zip(ys).map(|(&x, &y)| self.wrap.point(Point::new(x, y)));
        let (xs, ys): (Vec<_>, Vec<_>) = points.map(|point| (point.x, point.y)).unzip();
        self.field.fill(&xs, &ys, out);
    }

    /// Follows the field both ways by the midpoint rule. The last move says where the next midpoint is, so a
    /// step reads the field once.
    pub fn trace(&self, starts: &[Point]) -> Lines {
        let count = starts.len();
        let [mut xs, mut ys] = [(); 2].map(|()| vec![0.0; count * self.vertices()]);
        let (start_x, start_y): (Vec<_>, Vec<_>) = starts.iter().map(|at| (at.x, at.y)).unzip();
        xs[self.steps * count..][..count].copy_from_slice(&start_x);
        ys[self.steps * count..][..count].copy_from_slice(&start_y);
        let [mut dx, mut dy, mut values, mut first_x, mut first_y] =
            [(); 5].map(|()| vec![0.0; count]);
        self.flows(&start_x, &start_y, Flows::new(&mut dx, &mut dy, &mut values));
        self.steer([&dx, &dy], [&mut first_x, &mut first_y]);
        for way in [1, -1] {
            let stride = way as f32 * self.length / (2 * self.steps) as f32;
            let [mut x, mut y, mut move_x, mut move_y] =
                [&start_x, &start_y, &first_x, &first_y].map(Vec::clone);
            let (mut middle_x, mut middle_y) = (x.clone(), y.clone());
            for step in 1..=self.steps as isize {
                for (middles, ends, moves) in
                    [(&mut middle_x, &x, &move_x), (&mut middle_y, &y, &move_y)]
                {
                    for ((middle, end), along) in middles.iter_mut().zip(ends).zip(moves) {
                        *middle = end + along * (stride / 2.0);
                    }
                }
                self.flows(&middle_x, &middle_y, Flows::new(&mut dx, &mut dy, &mut values));
                self.steer([&dx, &dy], [&mut move_x, &mut move_y]);
                let first = self.steps.wrapping_add_signed(way * step) * count;
                for (all, ends, moves) in [(&mut xs, &mut x, &move_x), (&mut ys, &mut y, &move_y)] {
                    ends.iter_mut().zip(moves).for_each(|(end, along)| *end += along * stride);
                    all[first..][..count].copy_from_slice(ends);
                }
            }
        }
        Lines { count, xs, ys }
    }

    /// Turns each move along its vector. Where the flow stops or turns back, a line goes straight on:
    /// lines that all stayed in a sink would make a blot of it.
    fn steer(&self, vectors: [&[f32]; 2], moves: [&mut [f32]; 2]) {
        let (stretch, is_two_way) = (self.stretch, self.field.is_two_way());
        vectorized!(simd => sweep(simd, vectors, moves, #[inline(always)] |[dx, dy], [x, y]| {
            let speed = (dx * dx + dy * dy).sqrt();
            let (factor, is_onward) = (pace(speed, stretch) / speed, (dx * x + dy * y).simd_ge(0.0));
            let flows = speed.simd_gt(0.0) & speed.simd_le(f32::MAX);
            let (factor, turns) = match is_two_way {
                true => (is_onward.select(factor, -factor), flows),
                false => (factor, flows & is_onward),
            };
            [turns.select(dx * factor, x), turns.select(dy * factor, y)]
        }));
    }
}

impl Lines {
    /// The x of every line, and the y, at each vertex in turn.
    #[inline(always)]
    pub fn each_vertex(&self) -> impl Iterator<Item = [&[f32]; 2]> {
        self.xs.chunks_exact(self.count).zip(self.ys.chunks_exact(self.count)).map(Into::into)
    }

    /// About how far, in canvas units, a blend of the lines from a block's corners strays from a true line.
    /// It is judged half way to each end, since the ends count for less.
    pub fn blending_error(&self, corners: [usize; 4]) -> f32 {
        let middle = self.xs.len() / self.count / 2;
        let point = |at: usize| Point::new(self.xs[at], self.ys[at]);
        let error = |vertex: usize| {
            let [a, b, c, d] = corners
                .map(|line| point(vertex * self.count + line) - point(middle * self.count + line));
            // A move that turns from one corner to the next is blended along the chord of that turn.
            let turn = (a - d).dot(a - d).max((b - c).dot(b - c));
            let sag = turn / (2.0 * (a + b + c + d).length() + f32::MIN_POSITIVE);
            sag.max((a - b - c + d).length() / 4.0)
        };
        error(middle / 2).max(error(2 * middle - middle / 2))
    }
}
