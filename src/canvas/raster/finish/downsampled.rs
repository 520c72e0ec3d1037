//! The whole picture, small: enough for a glow or a wide blur, and the same for every band. Its
//! cells belong to the canvas, and each pixel takes their mean over its own area, so every size
//! agrees.

use std::ops::Range;

use rayon::prelude::*;

use super::super::planes::as_planes;
use super::super::source::Source;
use super::super::stack::LayerStack;
use super::super::tile::{ROW, TILE, Tile, add};
use super::weights::{
    Direction, EnlargeBuffers, Enlarged, Tiling, Weights, bell, tiling, transpose, weigh,
};
use crate::math::Point;
use crate::math::simd::*;

/// How much of a glow is spread over one cell, two, four and so on.
const HALOS: [f32; 7] = [0.2, 0.22, 0.2, 0.16, 0.11, 0.07, 0.04];

/// Rows of cells of premultiplied light.
struct LightBuffer {
    size: [usize; 2],
    light: Vec<f32>,
}

pub(super) struct Downsampled {
    buffer: LightBuffer,
    /// Canvas units to a cell.
    pitch: Point,
    to_cells: Tiling,
    to_pixels: Tiling,
}

impl Downsampled {
    /// An empty image with cells about this many canvas units wide, for a picture of `size` pixels.
    pub fn new(canvas: Point, pitch: f32, size: [usize; 2]) -> Self {
        let cells = [canvas.x, canvas.y].map(|side| ((side / pitch).ceil() as usize).max(1));
        Self {
            buffer: LightBuffer::new(cells),
            pitch: Point::new(canvas.x / cells[0] as f32, canvas.y / cells[1] as f32),
            to_cells: tiling(cells, size, Weights::to_cells),
            to_pixels: tiling(cells, size, Weights::to_pixels),
        }
    }

    /// Adds these rows of tiles. The sums are made in one order, however the picture is cut up.
    pub fn gather(&mut self, stack: &LayerStack, strips: Range<usize>, transparent: bool) {
        let ([across, down], stride) = (&self.to_cells, 4 * self.buffer.size[0]);
        let gather = |(tiles, planes): &mut ([Tile; 2], Tile), strip: usize| {
            let (down, planes) = (&down[strip], planes.overwrite());
            let mut sums = vec![0.0; stride * down.outputs.len()];
            // Each row of cells has four lines, one for each channel.
            let height = 4 * down.outputs.len();
            let ([mut lines, mut columns], mut cells) =
                ([(); 2].map(|()| vec![0.0; TILE * height]), vec![0.0; height]);
            for (column, across) in across.iter().enumerate() {
                let mut flat = None;
                stack.read(stack.index(column, strip), transparent, tiles, &mut |source| {
                    match source {
                        Source::Flat(color) => flat = Some(color),
                        _ => source.read(0, as_planes(planes)),
                    }
                });
                let sums = sums.as_chunks_mut::<4>().0;
                let places = |x| (across.outputs.start + x..).step_by(stride / 4);
                if let Some(color) = flat {
                    for (x, width) in across.totals.iter().enumerate() {
                        places(x)
                            .zip(&down.totals)
                            .for_each(|(i, height)| add(&mut sums[i], &color, width * height));
                    }
                    continue;
                }
                vectorized!(simd => {
                    for (row, lines) in lines.chunks_exact_mut(ROW).enumerate() {
                        down.down(simd, row, planes, ROW, lines);
                    }
                    transpose(simd, &lines, TILE, &mut columns);
                    for x in 0..across.outputs.len() {
                        across.down(simd, x, &columns, height, &mut cells);
                        places(x).zip(cells.as_chunks::<4>().0).for_each(|(i, cell)| add(&mut sums[i], cell, 1.0));
                    }
                });
            }
            (down.outputs.start, sums)
        };
        let parts: Vec<_> = strips.into_par_iter().map_init(Default::default, gather).collect();
        for (first, sums) in parts {
            add(&mut self.buffer.light[first * stride..], &sums, 1.0);
        }
    }

    /// Blurs it by a Gaussian of this many canvas units.
    pub fn blur(&mut self, radius: f32) {
        // Gathering and spreading each blur by a quarter of a cell squared.
        let variance = |pitch: f32| (radius / pitch) * (radius / pitch) - 0.5;
        let [width, height] = self.buffer.size;
        self.buffer
            .blur([bell(variance(self.pitch.x), width), bell(variance(self.pitch.y), height)]);
    }

    /// Keeps the light that is brighter than the picture's mean, and spreads it near and far. A
    /// fixed threshold would either miss thin trails or set white paper alight.
    pub fn make_glow(&mut self, strength: f32) {
        let cells = self.buffer.light.as_chunks_mut::<4>().0;
        let peak = |cell: &[f32; 4]| cell[0].max(cell[1]).max(cell[2]);
        let mean = cells.iter().map(|cell| f64::from(peak(cell))).sum::<f64>() / cells.len() as f64;
        // A bright picture has less room for more light.
        let strength = strength / (1.0 + 16.0 * mean.min(1.0) as f32);
        for cell in cells {
            let share = strength * (peak(cell) - mean as f32).max(0.0) / (peak(cell) + 1e-9);
            *cell = [cell[0] * share, cell[1] * share, cell[2] * share, 0.0];
        }
        self.buffer.spread(&HALOS);
    }

    /// Its light for the tile in this column and row, as planes.
    pub fn enlarge<'a>(
        &'a self,
        [column, strip]: [usize; 2],
        buffers: &'a mut EnlargeBuffers,
    ) -> Enlarged<'a> {
        let (across, down) = (&self.to_pixels[0][column], &self.to_pixels[1][strip]);
        let mut columns = Vec::with_capacity(across.inputs.len() * down.inputs.len());
        for x in across.inputs.clone() {
            columns.extend(down.inputs.clone().map(|y| self.buffer.row(y).as_chunks::<4>().0[x]));
        }
        across.enlarge(columns.as_flattened(), 4 * down.inputs.len(), buffers);
        Enlarged { down, lines: &buffers.lines, stride: ROW }
    }
}

impl LightBuffer {
    fn new(size: [usize; 2]) -> Self {
        Self { size, light: vec![0.0; 4 * size[0] * size[1]] }
    }

    fn row(&self, y: usize) -> &[f32] {
        &self.light[4 * self.size[0] * y..][..4 * self.size[0]]
    }

    fn rows_mut(&mut self) -> impl IndexedParallelIterator<Item = (usize, &mut [f32])> {
        self.light.par_chunks_mut(4 * self.size[0]).enumerate().with_min_len(32)
    }

    /// Replaces it with a sum of itself and ever smaller copies, by these weights.
    fn spread(&mut self, weights: &[f32]) {
        let [own, rest @ ..] = weights else { return };
        let mut half = Self::new(self.size.map(|side| side.div_ceil(2)));
        let tables = |make: Direction| {
            [0, 1].map(|axis| make(half.size[axis], self.size[axis], 0..self.size[axis]))
        };
        let (shrink, enlarge) = (tables(Weights::to_cells), tables(Weights::to_pixels));
        if !rest.is_empty() {
            half.resample(self, &shrink, 0.0);
            half.spread(rest);
        }
        self.resample(&half, &enlarge, *own);
    }

    /// Keeps a share of its light, and adds that of a grid of another size.
    fn resample(&mut self, other: &Self, [across, down]: &[Weights; 2], kept: f32) {
        let (stride, width) = (4 * other.size[0], 4 * self.size[0]);
        let buffers = || (vec![0.0; stride], vec![0.0; width]);
        self.rows_mut().for_each_init(buffers, |(line, new), (y, row)| {
            vectorized!(simd => {
                down.down(simd, y, &other.light, stride, line);
                across.across(simd, line, new);
                row.iter_mut().zip(&*new).for_each(|(old, new)| *old = *old * kept + new);
            });
        });
    }

    /// Past its edges it goes on as it is at them.
    fn blur(&mut self, [across, down]: [Vec<f32>; 2]) {
        let ([width, height], mut blurred) = (self.size, Self::new(self.size));
        let padded = || vec![0.0; 4 * (width + across.len() - 1)];
        blurred.rows_mut().for_each_init(padded, |padded, (y, out)| {
            vectorized!(simd => {
                for (tap, &weight) in down.iter().enumerate() {
                    add(out, self.row((y + tap).saturating_sub(down.len() / 2).min(height - 1)), weight);
                }
                for (x, cell) in padded.chunks_exact_mut(4).enumerate() {
                    let x = x.saturating_sub(across.len() / 2).min(width - 1);
                    cell.copy_from_slice(&out[4 * x..][..4]);
                }
                weigh(simd, &across, padded, 4, out);
            });
        });
        *self = blurred;
    }
}
