//! Noise for whole images.
//!
//! Along one lattice line, Perlin noise at a column is `level + slope · dy`. Those two numbers
//! serve every row of the cells above and below, which leaves four multiplications for a pixel.

use super::fractal::{Layer, Range};
use super::lattice::{Octave, STRIDES, corner, gradient};
use super::perlin::{Axis, GAIN};
use super::{Basis, CHUNK, Fractal, Motion, Noise};
use crate::math::simd::*;

/// Columns that are worked together, so that every octave's lines stay in the first cache.
const STRIP: usize = 384;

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
        if self.shape.basis != Basis::Perlin || self.periods != [0.0; 4] {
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
        let width = xs.len().min(STRIP);
        let smooth = layer.fractal == Fractal::Smooth;
        let gain = GAIN[2 + usize::from(z.is_some())];
        let mut bands: Vec<Band> = (self.shape.series().enumerate())
            .map(|(index, (frequency, weight))| Band {
                twins: [0, 1]
                    .map(|twin| Octave::new(self.seed, layer.number + twin, index, frequency)),
                shares: Basis::Perlin
                    .twin_weights(self.turn() * frequency)
                    .map(|share| share * gain),
                weight,
                cell: None,
                lines: [(); 2].map(|()| vec![0.0; 2 * width]),
            })
            .collect();
        let mut octave = vec![0.0; if smooth { 0 } else { width }];
        for (strip, columns) in xs.chunks(STRIP).enumerate() {
            bands.iter_mut().for_each(|band| band.cell = None);
            for (&y, row) in ys.iter().zip(out.chunks_exact_mut(xs.len())) {
                let row = &mut row[strip * STRIP..][..columns.len()];
                row.fill(0.0);
                for band in &mut bands {
                    if smooth {
                        band.add(columns, y, z, band.weight, row);
                    } else {
                        let octave = &mut octave[..row.len()];
                        octave.fill(0.0);
                        band.add(columns, y, z, 1.0, octave);
                        self.shape.add_folded(layer.fractal, octave, band.weight, row);
                    }
                }
            }
        }
        self.shape.finish(layer.fractal, range, out);
    }
}

/// The coordinates of every crossing, row by row.
fn crossings(xs: &[f32], ys: &[f32]) -> (Vec<f32>, Vec<f32>) {
    let mut rows = Vec::with_capacity(xs.len() * ys.len());
    ys.iter().for_each(|&y| rows.resize(rows.len() + xs.len(), y));
    (xs.repeat(ys.len()), rows)
}

/// One octave's current row of cells.
struct Band {
    twins: [Octave; 2],
    shares: [f32; 2],
    weight: f32,
    cell: Option<u32>,
    /// For the lattice lines above and below: every column's level, then every column's slope.
    lines: [Vec<f32>; 2],
}

impl Band {
    fn add(&mut self, xs: &[f32], y: f32, z: Option<f32>, weight: f32, sum: &mut [f32]) {
        let position = y * self.twins[0].frequency + self.twins[0].shift[1];
        let rounded = position + ROUNDER;
        let (cell, t) = (rounded.to_bits(), position - (rounded - ROUNDER));
        if self.cell != Some(cell) {
            if self.cell == Some(cell.wrapping_sub(1)) {
                self.lines.swap(0, 1);
            } else {
                self.trace(0, cell, xs, z);
            }
            self.trace(1, cell.wrapping_add(1), xs, z);
            self.cell = Some(cell);
        }
        let fade = t * ((t * t * 6.0 - 5.0) * (t * t) + 1.875);
        let (upper, lower) = (weight * (0.5 - fade), weight * (0.5 + fade));
        let k = [upper, upper * (t + 0.5), lower, lower * (t - 0.5)];
        let [above, below] = self.lines.each_ref().map(|line| line.split_at(xs.len()));
        let lines = [above.0, above.1, below.0, below.1];
        vectorized!(simd => sweep(simd, lines, [sum], #[inline(always)] |[a, b, c, d], [sum]| {
            [sum + ((a * k[0] + b * k[1]) + (c * k[2] + d * k[3]))]
        }));
    }

    /// Works out the lattice line with this number.
    fn trace(&mut self, side: usize, line: u32, xs: &[f32], z: Option<f32>) {
        self.lines[side].fill(0.0);
        for (octave, share) in self.twins.iter().zip(self.shares).filter(|twin| twin.1 != 0.0) {
            let hash = line.wrapping_mul(STRIDES[1]).wrapping_add(octave.key[1]);
            let (levels, slopes) = self.lines[side][..2 * xs.len()].split_at_mut(xs.len());
            vectorized!(simd => add_line(simd, octave, hash, xs, z, share, [levels, slopes]));
        }
    }
}

#[inline(always)]
fn add_line<S: Simd>(
    simd: S,
    octave: &Octave,
    line: u32,
    xs: &[f32],
    z: Option<f32>,
    share: f32,
    out: [&mut [f32]; 2],
) {
    let zero = Floats::<S>::splat(simd, 0.0);
    let depth = Axis::<S>::new(octave, 2, zero + z.unwrap_or(0.0));
    sweep(
        simd,
        [xs],
        out,
        #[inline(always)]
        |[x], [levels, slopes]| {
            let x = Axis::<S>::new(octave, 0, x);
            let (level, slope);
            if z.is_some() {
                level = depth.blend(
                    #[inline(always)]
                    |hz, dz| {
                        x.blend(
                            #[inline(always)]
                            |hx, dx| {
                                let [gx, _, gz] = gradient::<S>(hx ^ hz ^ line);
                                gx * dx + gz * dz
                            },
                        )
                    },
                );
                slope = depth.blend(
                    #[inline(always)]
                    |hz, _| {
                        x.blend(
                            #[inline(always)]
                            |hx, _| gradient::<S>(hx ^ hz ^ line)[1],
                        )
                    },
                );
            } else {
                level = x.blend(
                    #[inline(always)]
                    |hx, dx| corner::<S, 2>(hx ^ line, [dx, zero]),
                );
                slope = x.blend(
                    #[inline(always)]
                    |hx, _| corner::<S, 2>(hx ^ line, [zero, zero + 1.0]),
                );
            }
            [levels + level * share, slopes + slope * share]
        },
    );
}
