//! Noise for one tile of a picture. Its pixels lie in few cells, even when they are warped. Most of an
//! octave's work is hashing the gradients at a cell's corners, and here that is done once for each
//! corner. That agrees with [`Noise::get`] to rounding. Beyond that, see `coarse`.

mod coarse;
mod corners;
mod regular;
mod scattered;

use std::cell::Cell;
use std::ops::Range as Span;

use super::Basis;
use super::fractal::{Layer, Range};
use super::grid::crossings;
use super::lattice::{CHUNK, Term};
use super::settings::{Fractal, MAX_OCTAVES, Motion, Noise};
use crate::math::simd::vectorized;
use corners::{Corners, SIDE};
use regular::GridBuffers;
use scattered::{CellTable, RUN};

/// The x and the y of each point, row by row, made up to whole runs.
type Points = [Vec<f32>; 2];

const ALL: Span<usize> = 0..MAX_OCTAVES as usize;

thread_local! {
    /// Buffers that serve from tile to tile.
    static SPARE: Cell<(Corners, CellTable, Option<Box<GridBuffers>>)> = Cell::default();
}

impl Noise {
    /// As [`grid`](Self::grid), for columns and rows that are evenly spaced. `out` must hold zeros.
    pub(crate) fn tile_grid(&self, [mut xs, ys]: [[f32; SIDE]; 2], out: &mut [f32]) {
        let z = if let Motion::Drift(drift) = self.motion { Some(drift.z()) } else { None };
        let basis = self.shape.basis;
        // A slice through 3D simplex noise has no regular cells, and periodic simplex noise is a slice.
        let is_flat = z.is_none() && self.repeat.is_none();
        if !(basis == Basis::Perlin || basis == Basis::Simplex && is_flat)
            || self.periods != [0.0; 4]
        {
            return self.grid(&xs, &ys, out);
        }
        let pitch = (xs[1] - xs[0]).abs().max((ys[1] - ys[0]).abs());
        if let Motion::Slide(drift) = self.motion {
            xs = xs.map(|x| x + drift.z());
        }
        let ((corners, table, buffers), layer) = (SPARE.take(), self.main_layer());
        let mut tile = Sampler {
            noise: self,
            z,
            grid: [xs, ys],
            size: [SIDE; 2],
            points: None,
            corners,
            table,
            buffers: buffers.unwrap_or_default(),
        };
        let done = self.coarse_octaves(pitch).filter(|&count| tile.sample_coarsely(count, out));
        if done.is_none() {
            tile.warp();
        }
        tile.add(layer, done.unwrap_or(0)..ALL.end, out);
        SPARE.set((tile.corners, tile.table, Some(tile.buffers)));
        self.shape.finish(layer.fractal, Range::Unit, out);
        self.equalize(2 + usize::from(z.is_some()), Range::Unit, out);
    }
}

/// Samples octaves at the crossings of a grid, or wherever a warp has pushed those.
struct Sampler<'a> {
    noise: &'a Noise,
    z: Option<f32>,
    grid: [[f32; SIDE]; 2],
    /// How many of the grid's columns and rows count.
    size: [usize; 2],
    /// `None` while they are the crossings, on a square lattice. A row of values then has room for
    /// all the columns.
    points: Option<Points>,
    corners: Corners,
    table: CellTable,
    buffers: Box<GridBuffers>,
}

impl Sampler<'_> {
    fn len(&self) -> usize {
        self.points.as_ref().map_or(SIDE * self.size[1], |[xs, _]| xs.len())
    }

    fn unmoved(&self) -> Points {
        let points = crossings(&self.grid[0][..self.size[0]], &self.grid[1][..self.size[1]]);
        Points::from(points).map(|mut places| {
            places.resize(places.len().next_multiple_of(RUN), places[0]);
            places
        })
    }

    fn move_to(&mut self, points: Option<Points>) {
        let places =
            points.as_ref().map_or([&self.grid[0][..], &self.grid[1]], |[xs, ys]| [xs, ys]);
        self.corners.start(self.noise.shape.basis == Basis::Simplex, places, self.z);
        self.points = points;
    }

    /// Goes to the points at which the noise itself is sampled.
    fn warp(&mut self) {
        let Noise { warp: (amount, levels), shape, .. } = *self.noise;
        self.move_to((shape.basis == Basis::Simplex).then(|| self.unmoved()));
        for level in 0..levels {
            let (mut pushed, columns) = (self.unmoved(), self.size[0]);
            let stride = if self.points.is_some() { columns } else { SIDE };
            for (axis, places) in pushed.iter_mut().enumerate() {
                let (layer, mut pushes) = (Layer::push(level, axis), vec![0.0; self.len()]);
                self.add(layer, ALL, &mut pushes);
                shape.finish(layer.fractal, Range::Signed, &mut pushes);
                for (places, pushes) in places.chunks_mut(columns).zip(pushes.chunks(stride)) {
                    places.iter_mut().zip(pushes).for_each(|(place, push)| *place += amount * push);
                }
                let (own, rest) = places.split_at_mut(columns * self.size[1]);
                rest.fill(own[0]);
            }
            self.move_to(Some(pushed));
        }
    }

    /// Sets `out` to this many octaves, and goes to the points for the rest, unless too much would be lost.
    fn sample_coarsely(&mut self, count: usize, out: &mut [f32]) -> bool {
        let (noise, grid) = (self.noise, self.grid);
        (self.grid, self.size) = (grid.map(coarse::axis), coarse::SIZE);
        self.warp();
        let mut sum = vec![0.0; self.len()];
        self.add(noise.main_layer(), 0..count, &mut sum);
        (self.grid, self.size) = (grid, [SIDE; 2]);
        let has_rest = count < noise.shape.octaves as usize;
        let pushed = self.points.take().filter(|_| has_rest && noise.warp.1 > 0);
        // The sum is signed. Folding doubles the slope, and equalizing about triples every difference.
        let allowed = coarse::TOLERANCE / if noise.equalized { 3.0 } else { 1.0 };
        let slope =
            noise.steepness() * if noise.shape.fractal == Fractal::Smooth { 2.0 } else { 4.0 };
        let is_close = coarse::is_close(&sum, 2.0 * allowed)
            && pushed.iter().flatten().all(|places| coarse::is_close(places, allowed / slope));
        if is_close {
            coarse::enlarge(&sum, out);
        }
        if is_close && has_rest {
            let enlarged = |places: Vec<f32>| {
                let mut all = vec![0.0; SIDE * SIDE];
                coarse::enlarge(&places, &mut all);
                all
            };
            self.move_to(Some(
                pushed.map_or_else(|| self.unmoved(), |points| points.map(enlarged)),
            ));
        }
        is_close
    }

    fn add(&mut self, layer: Layer, octaves: Span<usize>, sum: &mut [f32]) {
        let (noise, is_folded) = (self.noise, layer.fractal != Fractal::Smooth);
        // A folded octave is twice its size, less 1. Those ones are taken off together.
        let mut excess = 0.0;
        for (index, (frequency, weight)) in
            noise.shape.series().enumerate().take(octaves.end).skip(octaves.start)
        {
            let twins = noise.twins(layer, index, frequency, if is_folded { 1.0 } else { weight });
            let twins: Vec<Term> = twins.collect();
            let has_corners = self.corners.set(&twins, noise.lattice(frequency));
            if has_corners && self.points.is_none() {
                let folded = is_folded.then_some(layer.fractal.sign() * weight);
                regular::add(
                    &self.corners,
                    &self.grid,
                    folded.map(|weight| 2.0 * weight),
                    &mut self.buffers,
                    sum,
                );
                excess += folded.unwrap_or(0.0);
            } else if is_folded {
                let mut octave = vec![0.0; sum.len()];
                self.add_scattered(&twins, has_corners, &mut octave);
                noise.shape.add_folded(layer.fractal, &octave, weight, sum);
            } else {
                self.add_scattered(&twins, has_corners, sum);
            }
        }
        if excess != 0.0 {
            vectorized!(_ => sum.iter_mut().for_each(|sum| *sum -= excess));
        }
    }

    fn add_scattered(&mut self, twins: &[Term], has_corners: bool, sum: &mut [f32]) {
        let unmoved = self.points.is_none().then(|| crossings(&self.grid[0], &self.grid[1]).into());
        let Some([xs, ys]) = self.points.as_ref().or(unmoved.as_ref()) else { return };
        if has_corners {
            return self.table.add(&self.corners, [xs, ys], sum);
        }
        let depth = [self.z.unwrap_or(0.0); CHUNK];
        for ((xs, ys), sum) in xs.chunks(CHUNK).zip(ys.chunks(CHUNK)).zip(sum.chunks_mut(CHUNK)) {
            let axes = [xs, ys, &depth].map(|axis| &axis[..sum.len()]);
            self.noise.add_terms(
                twins.iter().copied(),
                &axes[..2 + usize::from(self.z.is_some())],
                &[],
                sum,
            );
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Drift, Random};

    /// From cells that are larger than the tile to ones that are too many for a table.
    #[test]
    fn a_tile_has_the_noise_of_its_points() {
        let (mut random, mut coarse) = (Random::new(3, 0), 0);
        for _ in 0..120 {
            let drift = Drift::at(random.unit()).looping(3.0, *random.pick(&[0.0, 0.3]));
            let noise = Noise::new(random.index(9) as u32)
                .basis(*random.pick(&[Basis::Perlin, Basis::Simplex]))
                .fractal(*random.pick(&[Fractal::Smooth, Fractal::Ridged]))
                .octaves(3)
                .lacunarity(*random.pick(&[2.0, -1.7]))
                .warp(*random.pick(&[0.7, 0.7, 6.0]), random.index(3) as u32);
            let noise = random
                .pick(&[noise.clone().drift(drift), noise.clone().slide(drift), noise])
                .clone();
            let noise = noise.periodic(*random.pick(&[[0.0; 2], [0.0; 2], [3.2, 2.0]]));
            let pitch = *random.pick(&[0.002, 0.004, 0.008, 0.04, 0.3]);
            let [mut xs, ys]: [[f32; SIDE]; 2] = [(); 2].map(|()| {
                let first = random.range(-5.0..5.0);
                std::array::from_fn(|i| first + i as f32 * pitch)
            });
            xs[0] = *random.pick(&[xs[0], xs[0], xs[0], f32::NAN, 1e30]);
            let mut tile = [0.0; SIDE * SIDE];
            noise.tile_grid([xs, ys], &mut tile);
            let is_coarse = noise.coarse_octaves(pitch).is_some();
            coarse += usize::from(is_coarse);
            let allowed = if is_coarse { 5e-3 } else { 5e-4 };
            for (i, value) in tile.into_iter().enumerate().step_by(7).filter(|(i, _)| i % SIDE > 0)
            {
                let plain = noise.get([xs[i % SIDE], ys[i / SIDE]]);
                assert!((value - plain).abs() < allowed, "{noise:?} at {i}: {value}, {plain}");
            }
        }
        assert!((15..100).contains(&coarse), "{coarse}");
    }
}
