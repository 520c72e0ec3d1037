//! Perlin noise for a strip of an image, with the work shared between its rows.
//!
//! Along one lattice line, the noise at a column is `level + slope · dy`. Between two lines it is
//! `p + q·t + w·(r + s·t)`, where `t` is the row's place in the cell and `w` its fade. The four
//! coefficients serve every row of the cell. And as each octave's `t` is a linear function of the
//! finest one's, all their `p` and `q` add up to one pair. That leaves two multiplications for
//! each octave and pixel.

use super::fractal::{Range, folded, usual, within};
use super::lattice::{Octave, STRIDES, corner, gradient};
use super::perlin::Axis;
use crate::math::simd::*;

/// Columns that are worked together, so that their terms stay in the first cache.
pub(super) const STRIP: usize = 8 * GROUP;
/// Four of the widest vectors.
const GROUP: usize = 64;

/// One number for each column of a group.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Group([f32; GROUP]);

const ZEROS: Group = Group([0.0; GROUP]);

pub(super) struct Strip<'a> {
    pub columns: &'a [f32],
    pub ys: &'a [f32],
    pub z: Option<f32>,
    pub range: Range,
}

/// One octave's current row of cells.
pub(super) struct Band {
    twins: [Octave; 2],
    /// The weights of the two twins.
    shares: [f32; 2],
    /// The number of the row of cells, as `ROUNDER` leaves it.
    cell: Option<u32>,
    /// For each group, on the even and on the odd lattice line: the levels, then the slopes.
    lines: Vec<[[Group; 2]; 2]>,
}

/// Octaves that are added up before anything else is done to them.
pub(super) struct OctaveSum {
    bands: Vec<Band>,
    /// What the sum is multiplied by after it is folded.
    weight: f32,
    /// The band with the highest frequency.
    finest: usize,
    /// For each group in turn: the summed `p` and `q`, then each band's `r` and `s`.
    terms: Vec<[Group; 2]>,
    /// What the current row multiplies each pair of terms by.
    factors: Vec<[f32; 2]>,
}

impl Strip<'_> {
    /// Writes the total of the octave sums to `rows`, after folding each sum if `fold` is set.
    pub fn fill<'a>(
        &self,
        stacks: &mut [OctaveSum],
        fold: bool,
        rows: impl Iterator<Item = &'a mut [f32]>,
    ) {
        let groups = self.columns.len().div_ceil(GROUP);
        for stack in &mut *stacks {
            stack.terms.resize(groups * stack.factors.len(), [ZEROS; 2]);
            for band in &mut stack.bands {
                band.cell = None;
                band.lines.resize(groups, [[ZEROS; 2]; 2]);
            }
        }
        if fold {
            vectorized!(simd => self.fill_rows::<_, true>(simd, stacks, rows));
        } else {
            vectorized!(simd => self.fill_rows::<_, false>(simd, stacks, rows));
        }
    }

    #[inline(always)]
    fn fill_rows<'a, S: Simd, const FOLD: bool>(
        &self,
        simd: S,
        stacks: &mut [OctaveSum],
        rows: impl Iterator<Item = &'a mut [f32]>,
    ) {
        let (lanes, (scale, offset)) = (Floats::<S>::LEN, self.range.mapping());
        let mut spare = [0.0; GROUP];
        for (&y, row) in self.ys.iter().zip(rows) {
            for stack in &mut *stacks {
                stack.enter(self, y);
            }
            for (group, out) in row.chunks_mut(GROUP).enumerate() {
                let whole = out.len() == GROUP;
                let values = if whole { &mut out[..GROUP] } else { &mut spare[..] };
                // Four vectors at a time stay in registers through all the octaves.
                for (quad, values) in values.chunks_exact_mut(4 * lanes).enumerate() {
                    let mut sums = [Floats::<S>::splat(simd, 0.0); 4];
                    if FOLD {
                        for stack in &*stacks {
                            for (sum, value) in sums.iter_mut().zip(stack.quad(simd, group, quad)) {
                                *sum += folded(simd, value, true) * stack.weight;
                            }
                        }
                    } else {
                        sums = stacks[0].quad(simd, group, quad);
                    }
                    // Peaks are rare, so one branch serves all four.
                    let [a, b, c, d] = sums;
                    if !(usual::<S>(a) & usual::<S>(b) & usual::<S>(c) & usual::<S>(d)).all_true() {
                        for sum in &mut sums {
                            *sum = within(simd, *sum, !FOLD, 1.0);
                        }
                    }
                    for (sum, values) in sums.into_iter().zip(values.chunks_exact_mut(lanes)) {
                        (sum * scale + offset).store_slice(values);
                    }
                }
                if !whole {
                    out.copy_from_slice(&spare[..out.len()]);
                }
            }
        }
    }
}

impl OctaveSum {
    pub fn new(bands: Vec<Band>, weight: f32) -> Self {
        let fineness = |index: &usize| bands[*index].twins[0].frequency.abs().to_bits();
        let finest = (0..bands.len()).max_by_key(fineness).unwrap_or(0);
        Self { weight, finest, terms: Vec::new(), factors: vec![[0.0; 2]; 1 + bands.len()], bands }
    }

    /// Gets ready for a row.
    #[inline(always)]
    fn enter(&mut self, strip: &Strip, y: f32) {
        let mut moved = false;
        for (index, band) in self.bands.iter_mut().enumerate() {
            let position = y * band.twins[0].frequency + band.twins[0].shift[1];
            let rounded = position + ROUNDER;
            let t = position - (rounded - ROUNDER);
            if band.cell != Some(rounded.to_bits()) {
                band.enter(strip, rounded.to_bits());
                moved = true;
            }
            let fade = t * ((t * t * 6.0 - 5.0) * (t * t) + 1.875);
            self.factors[1 + index] = [fade, fade * t];
            if index == self.finest {
                self.factors[0][1] = t;
            }
        }
        if moved {
            self.gather();
        }
    }

    /// Works the terms out again from the bands' lines.
    #[inline(never)]
    fn gather(&mut self) {
        let (stride, finest) = (self.factors.len(), self.bands[self.finest].place());
        self.terms.iter_mut().step_by(stride).for_each(|sums| *sums = [ZEROS; 2]);
        for (index, band) in self.bands.iter().enumerate() {
            // This band's t is `start + rate · t` of the finest.
            let ((frequency, corner), upper) = (band.place(), band.cell.unwrap_or(0) as usize % 2);
            let (start, rate) =
                ((finest.1 * frequency / finest.0 - corner) as f32, (frequency / finest.0) as f32);
            vectorized!(simd => for (lines, terms) in band.lines.iter().zip(self.terms.chunks_exact_mut(stride)) {
                let ([[p, q], rest @ ..], [a, b], [c, d]) = (terms, &lines[upper], &lines[1 - upper]) else { return };
                let [r, s] = &mut rest[index];
                sweep(simd, [&a.0, &b.0, &c.0, &d.0], [&mut p.0, &mut q.0, &mut r.0, &mut s.0], #[inline(always)] |[a, b, c, d], [p, q, ..]| {
                    let (above, below, slope) = (a + b * 0.5, c - d * 0.5, (b + d) * 0.5);
                    [p + (above + below) * 0.5 + slope * start, q + slope * rate, below - above, d - b]
                });
            });
        }
    }

    /// The current row's values for four vectors of a group.
    #[inline(always)]
    fn quad<S: Simd>(&self, simd: S, group: usize, quad: usize) -> [Floats<S>; 4] {
        let terms = &self.terms[group * self.factors.len()..][..self.factors.len()];
        let mut sums = [Floats::<S>::splat(simd, 0.0); 4];
        for (sum, i) in sums.iter_mut().zip(4 * quad..) {
            *sum = nth(simd, &terms[0][0].0, i) + nth(simd, &terms[0][1].0, i) * self.factors[0][1];
        }
        for ([r, s], factors) in terms[1..].iter().zip(&self.factors[1..]) {
            for (sum, i) in sums.iter_mut().zip(4 * quad..) {
                *sum += nth(simd, &r.0, i) * factors[0] + nth(simd, &s.0, i) * factors[1];
            }
        }
        sums
    }
}

impl Band {
    pub fn new(twins: [Octave; 2], shares: [f32; 2]) -> Self {
        Self { twins, shares, cell: None, lines: Vec::new() }
    }

    /// Its frequency, and the `y · frequency` at the middle of its cell.
    fn place(&self) -> (f64, f64) {
        let cell = f32::from_bits(self.cell.unwrap_or(0)) - ROUNDER;
        (self.twins[0].frequency.into(), f64::from(cell) - f64::from(self.twins[0].shift[1]))
    }

    /// Moves to another row of cells, and works out the lattice lines that it does not have.
    #[inline(never)]
    fn enter(&mut self, strip: &Strip, cell: u32) {
        let known = self.cell.replace(cell) == Some(cell.wrapping_sub(1));
        for line in [cell, cell.wrapping_add(1)].into_iter().skip(known.into()) {
            let side = line as usize % 2;
            self.lines.iter_mut().for_each(|lines| lines[side] = [ZEROS; 2]);
            for (octave, share) in self.twins.iter().zip(self.shares).filter(|twin| twin.1 != 0.0) {
                let hash = line.wrapping_mul(STRIDES[1]).wrapping_add(octave.key[1]);
                let groups = self.lines.iter_mut().map(|lines| &mut lines[side]);
                vectorized!(simd => add_line(simd, octave, hash, strip, share, groups));
            }
        }
    }
}

#[inline(always)]
fn add_line<'a, S: Simd>(
    simd: S,
    octave: &Octave,
    line: u32,
    strip: &Strip,
    share: f32,
    groups: impl Iterator<Item = &'a mut [Group; 2]>,
) {
    let (zero, z) = (Floats::<S>::splat(simd, 0.0), strip.z);
    let octave = &octave.lanes(simd);
    let depth = Axis::<S>::new(octave, 2, zero + z.unwrap_or(0.0));
    for (xs, [levels, slopes]) in strip.columns.chunks(GROUP).zip(groups) {
        sweep(
            simd,
            [xs],
            [&mut levels.0[..xs.len()], &mut slopes.0[..xs.len()]],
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
                                    let [gx, _, gz] = gradient::<S>(octave.mixer, hx ^ hz ^ line);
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
                                |hx, _| gradient::<S>(octave.mixer, hx ^ hz ^ line)[1],
                            )
                        },
                    );
                } else {
                    level = x.blend(
                        #[inline(always)]
                        |hx, dx| corner::<S, 2>(octave.mixer, hx ^ line, [dx, zero]),
                    );
                    slope = x.blend(
                        #[inline(always)]
                        |hx, _| corner::<S, 2>(octave.mixer, hx ^ line, [zero, zero + 1.0]),
                    );
                }
                [levels + level * share, slopes + slope * share]
            },
        );
    }
}
