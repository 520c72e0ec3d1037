//! A grid at another resolution, for drawing it. The filter is the cubic of Mitchell and Netravali
//! ("Reconstruction Filters in Computer Graphics", 1988), widened where a sample covers several cells.

use super::axis::Axis;
use super::values::Grid;
use crate::math::Point;
use crate::math::simd::vectorized;

/// The most cells from one sample to the next that the filter widens for.
const MAX_SPACING: f32 = 16.0;
/// The most cells from the origin at which a float still tells them apart.
const MAX_PLACE: f32 = 1e6;

impl Grid {
    /// The number at a point, blended from the sixteen cells round it.
    pub(crate) fn bicubic(&self, point: Point) -> f32 {
        let taps = |axis: Axis, at: f32| {
            let place = axis.confine(at) * axis.density + 0.5;
            let next = place as isize;
            [-2, -1, 0, 1].map(|by| (axis.cell(next + by), cubic((next + by + 1) as f32 - place)))
        };
        let (columns, rows) = (taps(self.across, point.x), taps(self.down, point.y));
        let along =
            |cells: &[f32]| columns.iter().map(|&(x, weight)| cells[x] * weight).sum::<f32>();
        rows.iter().map(|&(y, weight)| along(self.row(y)) * weight).sum()
    }

    /// The numbers where evenly spaced columns and rows cross, row by row.
    pub(crate) fn resample(&self, xs: &[f32], ys: &[f32]) -> Vec<f32> {
        let (Some(across), Some(down)) = (Taps::new(self.across, xs), Taps::new(self.down, ys))
        else {
            let points = ys.iter().flat_map(|&y| xs.iter().map(move |&x| Point::new(x, y)));
            return points.map(|point| self.bicubic(point)).collect();
        };
        // The cells are turned on their side, so that both passes blend whole lines.
        let (mut block, height) =
            (vec![0.0; across.cells.len() * down.cells.len()], down.cells.len());
        for (y, &row) in down.cells.iter().enumerate() {
            let row = self.row(row);
            for (line, &column) in block.chunks_exact_mut(height).zip(&across.cells) {
                line[y] = row[column];
            }
        }
        let columns = across.blend(&block, height);
        block.resize(columns.len(), 0.0);
        for (y, row) in block.chunks_exact_mut(xs.len()).enumerate() {
            row.iter_mut().zip(columns.chunks_exact(height)).for_each(|(out, line)| *out = line[y]);
        }
        down.blend(&block, xs.len())
    }
}

/// Which cells along one axis each sample is blended from, and by how much.
struct Taps {
    /// All the cells that any sample needs, in a run that may go round an edge.
    cells: Vec<usize>,
    /// For each sample, where in `cells` its own start.
    starts: Vec<usize>,
    /// For each sample, as many weights as any has, in fours.
    weights: Vec<[f32; 4]>,
}

impl Taps {
    /// `None` if the samples are too far apart, or too far off.
    fn new(axis: Axis, samples: &[f32]) -> Option<Self> {
        let places: Vec<_> = samples.iter().map(|at| at * axis.density - 0.5).collect();
        let spacing = (places.last()? - places[0]).abs() / (places.len().max(2) - 1) as f32;
        if !(spacing <= MAX_SPACING && places.iter().all(|place| place.abs() < MAX_PLACE)) {
            return None;
        }
        // Rounded, so that every patch of a picture gets the same filter.
        let width = ((spacing * 16.0 + 0.4).floor() / 16.0).max(1.0);
        let (count, mut weights) = (4 * width.ceil() as usize, Vec::new());
        let firsts =
            Vec::from_iter(places.iter().map(|at| (at - 2.0 * width).floor() as isize + 1));
        for (place, &first) in places.iter().zip(&firsts) {
            let start = weights.len();
            weights.extend((first..).take(count).map(|cell| cubic((cell as f32 - place) / width)));
            let share = 1.0 / weights[start..].iter().sum::<f32>();
            weights[start..].iter_mut().for_each(|weight| *weight *= share);
        }
        let (least, most) = (*firsts.iter().min()?, *firsts.iter().max()?);
        Some(Self {
            cells: (least..most + count as isize).map(|cell| axis.cell(cell)).collect(),
            starts: firsts.iter().map(|first| (first - least) as usize).collect(),
            weights: weights.as_chunks().0.to_vec(),
        })
    }

    /// From a line of `length` numbers for each cell, to one for each sample.
    fn blend(&self, lines: &[f32], length: usize) -> Vec<f32> {
        let mut blended = vec![0.0; self.starts.len() * length];
        let weights = self.weights.chunks_exact(self.weights.len() / self.starts.len());
        let samples = blended.chunks_exact_mut(length).zip(&self.starts).zip(weights);
        vectorized!(_simd => for ((out, start), weights) in samples {
            for (lines, &weights) in lines[start * length..].chunks(4 * length).zip(weights) {
                add_four(lines, weights, out);
            }
        });
        blended
    }
}

#[inline(always)]
fn add_four(lines: &[f32], weights: [f32; 4], out: &mut [f32]) {
    let count = out.len();
    let (a, b) = (&lines[..count], &lines[count..][..count]);
    let (c, d) = (&lines[2 * count..][..count], &lines[3 * count..][..count]);
    for i in 0..count {
        out[i] += (a[i] * weights[0] + b[i] * weights[1]) + (c[i] * weights[2] + d[i] * weights[3]);
    }
}

/// The filter at a distance in cells, with B = C = 1/3.
fn cubic(distance: f32) -> f32 {
    let x = distance.abs();
    match x {
        ..1.0 => ((21.0 * x - 36.0) * x * x + 16.0) / 18.0,
        ..2.0 => (((-7.0 * x + 36.0) * x - 60.0) * x + 32.0) / 18.0,
        _ => 0.0,
    }
}
