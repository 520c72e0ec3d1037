//! Noise for whole images.

use super::Basis;
use super::fractal::{Layer, Range};
use super::lattice::{CHUNK, Octave};
use super::perlin::GAIN;
use super::settings::{Fractal, Motion, Noise};
use super::strip::{Band, OctaveSum, STRIP, Strip};

impl Noise {
    /// The noise at every crossing of the columns `xs` and the rows `ys`, row by row. For a slice
    /// of 3D noise, set a [`drift`](Self::drift).
    ///
    /// Untiled Perlin noise shares the work between neighbours, and agrees with
    /// [`get`](Self::get) to rounding. A value never depends on which others are asked for.
    ///
    /// ```
    /// use flowfield::{Drift, Noise};
    ///
    /// let mut image = [0.0; 6];
    /// Noise::new(7).drift(Drift::at(0.5)).grid(&[0.0, 0.1, 0.2], &[1.0, 1.1], &mut image);
    /// assert!((image[4] - Noise::new(7).get([0.1, 1.1, 0.5])).abs() < 1e-6);
    /// ```
    ///
    /// # Panics
    ///
    /// If `out` does not have one place for each crossing.
    pub fn grid(&self, xs: &[f32], ys: &[f32], out: &mut [f32]) {
        assert_eq!(xs.len() * ys.len(), out.len(), "Noise::grid needs a result for each crossing");
        if out.is_empty() {
            return;
        }
        if self.shape.basis != Basis::Perlin || self.is_tiled() {
            let (columns, rows) = crossings(xs, ys);
            return self.fill([&columns, &rows], out);
        }
        let slid: Vec<f32>;
        let (xs, z) = match self.motion {
            Motion::Still => (xs, None),
            Motion::Drift(drift) => (xs, Some(drift.z())),
            Motion::Slide(drift) => {
                slid = xs.iter().map(|x| x + drift.z()).collect();
                (&slid[..], None)
            }
        };
        let dimensions = 2 + usize::from(z.is_some());
        if self.warp.1 == 0 {
            self.shared(self.main_layer(), xs, ys, z, out, Range::Unit);
        } else {
            // Only the first push is sampled on the grid: it moves the points off it.
            let mut down = vec![0.0; out.len()];
            self.shared(Layer::push(0, 0), xs, ys, z, out, Range::Signed);
            self.shared(Layer::push(0, 1), xs, ys, z, &mut down, Range::Signed);
            let (columns, rows) = crossings(xs, ys);
            let depth = [z.unwrap_or(0.0); CHUNK];
            let mut pushes = [[0.0; CHUNK]; 2];
            for (index, out) in out.chunks_mut(CHUNK).enumerate() {
                let (len, span) = (out.len(), index * CHUNK..index * CHUNK + out.len());
                pushes[0][..len].copy_from_slice(out);
                pushes[1][..len].copy_from_slice(&down[span.clone()]);
                let axes = [&columns[span.clone()], &rows[span], &depth[..len]];
                self.warped(&axes[..dimensions], &mut pushes, 1, out, Range::Unit);
            }
        }
        self.equalize(dimensions, Range::Unit, out);
    }

    fn shared(
        &self,
        layer: Layer,
        xs: &[f32],
        ys: &[f32],
        z: Option<f32>,
        out: &mut [f32],
        range: Range,
    ) {
        let gain = GAIN[2 + usize::from(z.is_some())];
        let band = |index, frequency: f32, weight: f32| {
            let twin = |twin| Octave::new(self.seed, layer.number + twin, index, frequency);
            let shares = Basis::Perlin.twin_weights(self.turn() * frequency);
            Band::new([0, 1].map(twin), shares.map(|share| share * gain * weight))
        };
        let (octaves, fold) = (self.shape.series().enumerate(), layer.fractal != Fractal::Smooth);
        let mut stacks: Vec<OctaveSum> = if fold {
            let stack = |(index, (frequency, weight)): (_, (_, f32))| {
                OctaveSum::new(vec![band(index, frequency, 1.0)], layer.fractal.sign() * weight)
            };
            octaves.map(stack).collect()
        } else {
            let bands = octaves.map(|(index, (frequency, weight))| band(index, frequency, weight));
            vec![OctaveSum::new(bands.collect(), 1.0)]
        };
        for (index, columns) in xs.chunks(STRIP).enumerate() {
            let rows = out
                .chunks_exact_mut(xs.len())
                .map(|row| &mut row[index * STRIP..][..columns.len()]);
            Strip { columns, ys, z, range }.fill(&mut stacks, fold, rows);
        }
    }
}

/// The coordinates of every crossing, row by row.
pub(super) fn crossings(xs: &[f32], ys: &[f32]) -> (Vec<f32>, Vec<f32>) {
    let mut rows = Vec::with_capacity(xs.len() * ys.len());
    ys.iter().for_each(|&y| rows.resize(rows.len() + xs.len(), y));
    (xs.repeat(ys.len()), rows)
}
