//! The whole picture, small: enough for a glow or a wide blur, and the same for every band. Its
//! cells belong to the canvas, and each pixel takes their mean over its own area, so every size
//! agrees.

use std::ops::Range;

use fearless_simd::{f32x4, f32x8};

use super::super::Alpha;
use super::super::source::InkSource;
use super::super::stack::LayerStack;
use super::super::tile::{ROW, TILE, Tile, add};
use super::weights::{Direction, EnlargeBuffers, Enlarged, Tiling, Weights, bell, tiling, weigh};
use crate::math::Point;
use crate::math::simd::*;
use crate::parallel::{InParallel, Parallel};

/// How much of a glow is spread over one cell, two, four and so on.
const HALOS: [f32; 7] = [0.2, 0.22, 0.2, 0.16, 0.11, 0.07, 0.04];

/// Rows of cells of premultiplied light.
struct LightBuffer {
    size: [usize; 2],
    light: Vec<f32>,
}

pub(super) struct Downsampled {
    /// It has a border if the picture repeats.
    buffer: LightBuffer,
    repeats: bool,
    /// Canvas units to a cell.
    pitch: Point,
    /// Whether `to_cells` is for the means of 2 × 2 pixels, which is a quarter of the work.
    is_halved: bool,
    to_cells: Tiling,
    to_pixels: Tiling,
}

impl Downsampled {
    /// An empty image with cells about this many canvas units wide, for a picture of `size` pixels.
    pub fn new(canvas: Point, pitch: f32, size: [usize; 2], repeats: bool) -> Self {
        let cells = [canvas.x, canvas.y].map(|side| ((side / pitch).ceil() as usize).max(1));
        let is_halved = [0, 1]
            .iter()
            .all(|&axis| size[axis].is_multiple_of(2) && size[axis] >= 3 * cells[axis]);
        let step = 1 + usize::from(is_halved);
        Self {
            buffer: LightBuffer::new(cells.map(|count| count + 2 * usize::from(repeats))),
            repeats,
            pitch: Point::new(canvas.x / cells[0] as f32, canvas.y / cells[1] as f32),
            is_halved,
            to_cells: tiling(
                cells,
                size.map(|side| side / step),
                TILE / step,
                Direction::ToCells,
                repeats,
            ),
            to_pixels: tiling(cells, size, TILE, Direction::ToPixels, repeats),
        }
    }

    /// Adds these rows of tiles. The sums are made in one order, however the picture is cut up.
    pub fn gather(&mut self, stack: &LayerStack, strips: Range<usize>, alpha: Alpha) {
        let ([across, down], stride) = (&*self.to_cells, 4 * self.buffer.size[0]);
        let gather = |(tiles, [spare, half]): &mut ([Tile; 2], [Tile; 2]), strip: usize| {
            let mut sums = vec![0.0; stride * down[strip].outputs.len()];
            for (column, across) in across.iter().enumerate() {
                let rows =
                    sums.chunks_exact_mut(stride).map(|row| &mut row[4 * across.outputs.start..]);
                let mut rows: Vec<_> = rows.collect();
                stack.read(stack.index(column, strip), alpha, tiles, &mut |source| {
                    let mut ink = source.into_ink(spare);
                    if self.is_halved && !ink.pixels.is_empty() {
                        ink = halved(ink, half.overwrite());
                    }
                    add_tile(ink, [across, &down[strip]], &mut rows);
                });
            }
            (down[strip].outputs.start, sums)
        };
        let parts = strips.into_iter().in_parallel().map_init(Default::default, gather);
        for (first, sums) in parts {
            add(&mut self.buffer.light[first * stride..], &sums, 1.0);
        }
    }

    /// Once every row is gathered: blurs it by `radius` canvas units, and makes a glow of it if that
    /// has a strength.
    pub fn complete(&mut self, radius: f32, glow: Option<f32>) {
        if self.repeats {
            self.buffer = self.buffer.folded();
        }
        if radius > 0.0 {
            self.blur(radius);
        }
        if let Some(strength) = glow {
            self.make_glow(strength);
        }
        if self.repeats {
            self.buffer = self.buffer.bordered();
        }
    }

    /// Blurs it by a Gaussian of this many canvas units.
    fn blur(&mut self, radius: f32) {
        // Gathering and spreading each blur by a quarter of a cell squared.
        let variance = |pitch: f32| (radius / pitch) * (radius / pitch) - 0.5;
        let [width, height] = self.buffer.size;
        self.buffer.blur(
            [bell(variance(self.pitch.x), width), bell(variance(self.pitch.y), height)],
            self.repeats,
        );
    }

    /// Keeps the light that is brighter than the picture's mean, and spreads it near and far. A
    /// fixed threshold would either miss thin trails or set white paper alight.
    fn make_glow(&mut self, strength: f32) {
        let cells = self.buffer.light.as_chunks_mut::<4>().0;
        let peak = |cell: &[f32; 4]| cell[0].max(cell[1]).max(cell[2]);
        let mean = cells.iter().map(|cell| f64::from(peak(cell))).sum::<f64>() / cells.len() as f64;
        // A bright picture has less room for more light.
        let strength = strength / (1.0 + 16.0 * mean.min(1.0) as f32);
        for cell in cells {
            let share = strength * (peak(cell) - mean as f32).max(0.0) / (peak(cell) + 1e-9);
            *cell = [cell[0] * share, cell[1] * share, cell[2] * share, 0.0];
        }
        self.buffer.spread(&HALOS, self.repeats);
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

/// The means of 2 × 2 pixels, in the top left quarter of `out`.
fn halved<'a>(ink: InkSource<'a>, out: &'a mut [f32]) -> InkSource<'a> {
    vectorized!(simd => for (y, out) in out.chunks_exact_mut(ROW).take(TILE / 2).enumerate() {
        let [upper, lower] = [2 * y, 2 * y + 1].map(#[inline(always)] |y| ink.row(y).as_flattened());
        for ((upper, lower), out) in upper.as_chunks().0.iter().zip(lower.as_chunks().0).zip(out.as_chunks_mut().0) {
            let (left, right) = (f32x8::load_array_ref(simd, upper) + f32x8::load_array_ref(simd, lower)).split();
            (left + right).store_array(out);
        }
    });
    InkSource { pixels: out, fade_factor: ink.fade_factor / 4.0, ..ink }
}

/// Adds a tile's light to rows of cells. Laying ink over a ground is linear, so it is done to the sums.
fn add_tile(ink: InkSource, [across, down]: [&Weights; 2], rows: &mut [&mut [f32]]) {
    let (Aligned(line), mut cells) =
        (&mut Aligned([0.0; ROW]), vec![0.0; 4 * across.outputs.len()]);
    let line = &mut line[..4 * across.inputs.len()];
    vectorized!(simd => for (y, (sums, height)) in rows.iter_mut().zip(&down.totals).enumerate() {
        if !ink.pixels.is_empty() {
            down.down(simd, y, ink.pixels, ROW, line);
            across.across(simd, line, &mut cells);
        }
        for ((sum, cell), width) in sums.chunks_exact_mut(4).zip(cells.as_chunks().0).zip(&across.totals) {
            let bare = width * height - cell[3] * ink.fade_factor;
            let light = f32x4::load_array_ref(simd, cell) * ink.fade_factor + f32x4::load_array(simd, ink.ground) * bare;
            (f32x4::from_slice(simd, sum) + light).store_slice(sum);
        }
    });
}

impl LightBuffer {
    fn new(size: [usize; 2]) -> Self {
        Self { size, light: vec![0.0; 4 * size[0] * size[1]] }
    }

    fn row(&self, y: usize) -> &[f32] {
        &self.light[4 * self.size[0] * y..][..4 * self.size[0]]
    }

    fn rows_mut(&mut self) -> Parallel<(usize, &mut [f32])> {
        self.light.chunks_mut(4 * self.size[0]).enumerate().in_parallel().with_min_len(32)
    }

    /// The cell that a cell of the same buffer with a border stands for.
    fn within_border([width, height]: [usize; 2], index: usize) -> usize {
        let (x, y) = (index % (width + 2), index / (width + 2));
        (y + height - 1) % height * width + (x + width - 1) % width
    }

    /// With a border of one cell, which has the light of the opposite edge.
    fn bordered(&self) -> Self {
        let (size, cells) = (self.size.map(|side| side + 2), self.light.as_chunks::<4>().0);
        let light = (0..size[0] * size[1]).flat_map(|i| cells[Self::within_border(self.size, i)]);
        Self { size, light: light.collect() }
    }

    /// Without its border, whose light is added at the opposite edge.
    fn folded(&self) -> Self {
        let mut inner = Self::new(self.size.map(|side| side - 2));
        for (i, cell) in self.light.chunks_exact(4).enumerate() {
            let sums = &mut inner.light[4 * Self::within_border(inner.size, i)..];
            sums.iter_mut().zip(cell).for_each(|(sum, light)| *sum += light);
        }
        inner
    }

    /// Replaces it with a sum of itself and ever smaller copies, by these weights.
    fn spread(&mut self, weights: &[f32], repeats: bool) {
        let [own, rest @ ..] = weights else { return };
        let cells = self.size.map(|side| side.div_ceil(2));
        let mut half = Self::new(cells.map(|count| count + 2 * usize::from(repeats)));
        let tables = |direction| {
            [0, 1].map(|axis| {
                Weights::between(
                    cells[axis],
                    self.size[axis],
                    0..self.size[axis],
                    direction,
                    repeats,
                )
            })
        };
        let (shrink, enlarge) = (tables(Direction::ToCells), tables(Direction::ToPixels));
        if !rest.is_empty() {
            half.resample(self, &shrink, 0.0);
            half = if repeats { half.folded() } else { half };
            half.spread(rest, repeats);
            half = if repeats { half.bordered() } else { half };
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

    /// Past its edges it goes on as it is at them, unless it `repeats`.
    fn blur(&mut self, [across, down]: [Vec<f32>; 2], repeats: bool) {
        let back = |place: usize, by: usize, side: usize| match repeats {
            true => (place + side * by - by) % side,
            false => place.saturating_sub(by).min(side - 1),
        };
        let ([width, height], mut blurred) = (self.size, Self::new(self.size));
        let padded = || vec![0.0; 4 * (width + across.len() - 1)];
        blurred.rows_mut().for_each_init(padded, |padded, (y, out)| {
            vectorized!(simd => {
                for (tap, &weight) in down.iter().enumerate() {
                    add(out, self.row(back(y + tap, down.len() / 2, height)), weight);
                }
                for (x, cell) in padded.chunks_exact_mut(4).enumerate() {
                    let x = back(x, across.len() / 2, width);
                    cell.copy_from_slice(&out[4 * x..][..4]);
                }
                weigh(simd, &across, padded, 4, out);
            });
        });
        *self = blurred;
    }
}
