//! A bicubic B-spline. Its slope and its curvature have no jumps, so a grid's cells never show.

use std::array::from_fn;

use super::nodes::Nodes;
use crate::math::Point;

/// `N` numbers at every place, which is measured in cells from the first node.
pub(super) struct Spline<const N: usize> {
    /// One for each node, and a ring more around them.
    pub controls: Nodes<[f32; N]>,
}

/// The sixteen controls that decide a place: the first of them, and the weights across and down.
pub(super) struct Footprint {
    pub first: [usize; 2],
    pub weights: [[f32; 4]; 2],
}

impl<const N: usize> Spline<N> {
    /// Zero everywhere, on a grid of at least two nodes each way.
    pub fn zero(nodes: [usize; 2]) -> Self {
        Self { controls: Nodes::filled(nodes.map(|count| count + 2), [0.0; N]) }
    }

    /// The natural spline that has these values at its nodes.
    pub fn through(nodes: &Nodes<[f32; N]>) -> Self {
        let mut spline = Self::zero(nodes.size());
        let Nodes { columns, values, .. } = &mut spline.controls;
        let inner = values.chunks_mut(*columns).skip(1);
        let pivots = pivots(nodes.columns.max(nodes.rows));
        for (row, given) in inner.zip(nodes.values.chunks(nodes.columns)) {
            row[1..=nodes.columns].copy_from_slice(given);
            solve(row.as_flattened_mut(), N, &pivots);
        }
        solve(values.as_flattened_mut(), N * *columns, &pivots);
        spline
    }

    /// A place off the grid counts as the nearest on it.
    #[inline]
    pub fn footprint(&self, place: Point) -> Footprint {
        let along = |at: f32, controls: usize| {
            let at = at.max(0.0).min((controls - 3) as f32);
            let cell = (at as u32 as usize).min(controls - 4);
            let (t, s) = (at - cell as f32, (cell + 1) as f32 - at);
            let inner = |t: f32| 2.0 / 3.0 - t * t * (1.0 - 0.5 * t);
            (cell, [s * s * s * (1.0 / 6.0), inner(t), inner(s), t * t * t * (1.0 / 6.0)])
        };
        let (x, across) = along(place.x, self.controls.columns);
        let (y, down) = along(place.y, self.controls.rows);
        Footprint { first: [x, y], weights: [across, down] }
    }

    #[inline]
    pub fn over(
        &self,
        &Footprint { first: [x, y], weights: [across, down] }: &Footprint,
    ) -> [f32; N] {
        let mut columns = [[0.0; N]; 4];
        for (row, weight) in down.into_iter().enumerate() {
            let controls = &self.controls.values[(y + row) * self.controls.columns + x..][..4];
            for (sum, control) in columns.as_flattened_mut().iter_mut().zip(controls.as_flattened())
            {
                *sum += control * weight;
            }
        }
        from_fn(|part| {
            let [a, b, c, d] = from_fn(|column| columns[column][part] * across[column]);
            (a + c) + (b + d)
        })
    }

    #[inline]
    pub fn at(&self, place: Point) -> [f32; N] {
        self.over(&self.footprint(place))
    }
}

/// The reciprocals of the pivots in the Thomas algorithm, for rows of 1, 4, 1 after a row of 1.
fn pivots(count: usize) -> Vec<f32> {
    std::iter::successors(Some(0.0), |before| Some(1.0 / (4.0 - before))).take(count).collect()
}

/// Turns values into controls along a line, whose items are each `width` numbers. The first and
/// the last item are the ring, and come out in a straight line with the two beside them.
fn solve(line: &mut [f32], width: usize, pivots: &[f32]) {
    let last = line.len() / width - 2;
    for item in 2..last {
        let (before, own) = line[(item - 1) * width..][..2 * width].split_at_mut(width);
        for (own, before) in own.iter_mut().zip(before) {
            *own = (6.0 * *own - *before) * pivots[item - 1];
        }
    }
    for item in (2..last).rev() {
        let (own, after) = line[item * width..][..2 * width].split_at_mut(width);
        own.iter_mut().zip(after).for_each(|(own, after)| *own -= *after * pivots[item - 1]);
    }
    for [ring, end, inner] in [[0, 1, 2], [last + 1, last, last - 1]] {
        for part in 0..width {
            line[ring * width + part] = 2.0 * line[end * width + part] - line[inner * width + part];
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::Random;

    #[test]
    fn it_goes_through_every_node_of_a_grid_of_any_size() {
        let mut random = Random::new(1, 0);
        for size in [[2, 2], [2, 7], [3, 3], [4, 2], [19, 11]] {
            let mut nodes = Nodes::filled(size, [0.0; 2]);
            nodes.values.fill_with(|| [random.unit(), random.gaussian()]);
            let spline = Spline::through(&nodes);
            for [x, y] in nodes.places() {
                let found = Point::from(spline.at(Point::new(x as f32, y as f32)));
                assert!(found.distance(nodes[[x, y]].into()) < 1e-5, "{x}, {y} of {size:?}");
            }
        }
    }

    #[test]
    fn it_keeps_a_plane_flat() {
        let plane = |at: Point| 0.3 * at.x - 0.7 * at.y + 1.0;
        let mut nodes = Nodes::filled([6, 5], [0.0]);
        for [x, y] in nodes.places() {
            nodes[[x, y]] = [plane(Point::new(x as f32, y as f32))];
        }
        let (spline, mut random) = (Spline::through(&nodes), Random::new(2, 0));
        for place in (0..200).map(|_| random.point([5.0, 4.0])) {
            assert!((spline.at(place)[0] - plane(place)).abs() < 1e-5, "{place:?}");
        }
    }
}
