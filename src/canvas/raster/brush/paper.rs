//! The grain of the paper, worked out once for each block of a tile that a mark touches.
//!
//! It is three octaves of blurred white noise, which has no lattice and no direction. Each is read from a
//! table that repeats, at a scale of its own, so that their sum does not. A rougher paper has more of the coarse ones.

use fearless_simd::u32x16;

use super::pixels::{BLOCKS, TileTarget};
use super::texture::{signed, visibility};
use crate::canvas::brush::PaperStock;
use crate::math::simd::*;
use crate::math::{Point, hash, lerp, unit};

/// Each octave's texel in canvas units, and its weight on the smoothest and on the roughest paper.
/// A bump is about four texels across.
const OCTAVES: [(f32, [f32; 2]); 3] =
    [(0.47, [0.05, 0.66]), (0.193, [0.3, 0.64]), (0.089, [0.95, 0.4])];
/// The most texels along a side of a table.
const SIDE: usize = 256;
/// The steps of a stored height in one standard deviation.
const STEPS: f32 = 36.0;

pub(super) struct PaperGrain {
    /// The paper, the tile's first pixel and the size of a pixel that the heights are for.
    key: Option<(PaperStock, [u32; 2], Point)>,
    /// Those that are coarse enough to show.
    octaves: Vec<GrainOctave>,
    /// A plane needs one, and a canvas that repeats needs one for each octave.
    tables: Vec<HeightTable>,
    hidden_variance: f32,
    heights: Vec<Aligned<[f32; 16]>>,
    is_known: [bool; BLOCKS],
}

struct GrainOctave {
    table: usize,
    /// Texels in a canvas unit.
    frequency: Point,
    weight: f32,
}

impl Default for PaperGrain {
    fn default() -> Self {
        Self {
            key: None,
            octaves: Vec::new(),
            tables: Vec::new(),
            hidden_variance: 1.0,
            heights: vec![Aligned([0.0; 16]); BLOCKS],
            is_known: [false; BLOCKS],
        }
    }
}

impl PaperGrain {
    pub fn move_to(&mut self, paper: &PaperStock, target: &TileTarget) {
        let key = Some((*paper, target.origin, target.pitch));
        if key == self.key {
            return;
        }
        (self.key, self.is_known, self.hidden_variance) = (key, [false; BLOCKS], 0.0);
        self.octaves.clear();
        if self.tables.len() > 2 * OCTAVES.len() {
            self.tables.clear();
        }
        let weights = OCTAVES.map(|(_, [smooth, rough])| lerp(smooth, rough, paper.tooth));
        let total = weights.iter().map(|weight| weight * weight).sum::<f32>().sqrt();
        for ((texel, _), weight) in OCTAVES.into_iter().zip(weights) {
            let (weight, seen) = (weight / total, visibility(0.31 * target.pixel() / texel));
            self.hidden_variance += weight * weight * (1.0 - seen * seen);
            if seen > 0.0 {
                let sides =
                    paper.wrap.tile().map_or([None; 2], |size| [Some(size.x), Some(size.y)]);
                let [(columns, across), (rows, down)] = sides.map(|side| fit(texel, side));
                let table = self.table_of([columns, rows]);
                let frequency = Point::new(across, down);
                self.octaves.push(GrainOctave { table, frequency, weight: weight * seen });
            }
        }
    }

    /// The heights of a block's pixels, with a mean of 0. With the grain that is finer than a pixel,
    /// which they leave out, their variance would be 1.
    #[inline(always)]
    pub fn heights<S: Simd>(&mut self, simd: S, index: usize, target: &TileTarget) -> Wide<S> {
        if !self.is_known[index] {
            self.work_out(&[index as u8], target);
        }
        Wide::load_array_ref(simd, &self.heights[index].0)
    }

    /// The variance of the grain that is finer than a pixel, from 0 to 1.
    pub fn hidden_variance(&self) -> f32 {
        self.hidden_variance
    }

    fn table_of(&mut self, size: [usize; 2]) -> usize {
        self.tables.iter().position(|table| table.size == size).unwrap_or_else(|| {
            self.tables.push(HeightTable::new(size));
            self.tables.len() - 1
        })
    }

    /// Makes sure that these blocks are known. Many at once are quicker, since their loads overlap.
    #[inline(never)]
    pub fn work_out(&mut self, blocks: &[u8], target: &TileTarget) {
        let (mut unknown, mut count) = ([0; BLOCKS], 0);
        for &index in blocks {
            unknown[count] = index;
            count += usize::from(!std::mem::replace(&mut self.is_known[usize::from(index)], true));
        }
        vectorized!(simd => for &index in &unknown[..count] {
            let index = usize::from(index);
            let ([x, y], mut sum) = (target.places(simd, index), Wide::splat(simd, 0.0));
            for &GrainOctave { table, frequency, weight } in &self.octaves {
                sum += self.tables[table].at(x * frequency.x, y * frequency.y) * weight;
            }
            sum.store_array(&mut self.heights[index].0);
        })
    }
}

/// The texels along one side of a table, and how many lie in a canvas unit. If the canvas repeats after
/// a length, then a whole number of tables fit in that.
fn fit(texel: f32, length: Option<f32>) -> (usize, f32) {
    let Some(length) = length else { return (SIDE, 1.0 / texel) };
    let repeats = (length / (texel * SIDE as f32)).ceil().max(1.0);
    let texels = (length / (texel * repeats)).round().clamp(1.0, SIDE as f32);
    (texels as usize, texels * repeats / length)
}

/// Noise that repeats both ways, with a mean of 0 and a variance of 1.
struct HeightTable {
    size: [usize; 2],
    /// Each has the heights at its four corners as signed bytes, so that a pixel needs one load.
    texels: Box<[u32; SIDE * SIDE]>,
}

impl HeightTable {
    fn new(size @ [columns, rows]: [usize; 2]) -> Self {
        let white = (0..columns * rows).map(|index| unit(hash(0, index as u64) as u32)).collect();
        let fine = blurred(white, columns, 3);
        // Without its slow swells the table has no feature by which the eye could see it repeat.
        let broad = blurred(fine.clone(), columns, 12);
        let heights: Vec<f32> = fine.iter().zip(broad).map(|(fine, broad)| fine - broad).collect();
        let variance = heights.iter().map(|own| own * own).sum::<f32>() / heights.len() as f32;
        // Interpolation takes away a little.
        let scale = 1.06 * STEPS / variance.sqrt().max(1e-6);
        let bytes: Vec<u8> = heights.iter().map(|own| (own * scale + 128.5) as u8 ^ 128).collect();
        let mut texels: Box<[u32; SIDE * SIDE]> =
            vec![0; SIDE * SIDE].try_into().expect("the lengths are the same");
        for row in 0..rows {
            let [upper, lower] = [row, (row + 1) % rows].map(|row| &bytes[row * columns..]);
            for (left, right) in (0..columns).zip((1..columns).chain([0])) {
                texels[row * SIDE + left] =
                    u32::from_be_bytes([upper[left], upper[right], lower[left], lower[right]]);
            }
        }
        Self { size, texels }
    }

    /// At places in texels.
    #[inline(always)]
    fn at<S: Simd>(&self, x: Wide<S>, y: Wide<S>) -> Wide<S> {
        let (column, row) = (x.floor(), y.floor());
        let (across, down) = (x - column, y - row);
        let index = wrapped(row, self.size[1]) * SIDE as f32 + wrapped(column, self.size[0]);
        let mut corners: u32x16<S> = (index + ROUNDER).bitcast();
        for lane in corners.as_mut_slice() {
            *lane = self.texels[*lane as usize % (SIDE * SIDE)];
        }
        // The bytes below the one that is wanted add less than a step.
        let (a, b) = (signed(corners), signed(corners << 8));
        let (c, d) = (signed(corners << 16), signed(corners << 24));
        let (upper, lower) = (a + (b - a) * across, c + (d - c) * across);
        (upper + (lower - upper) * down) * (1.0 / (STEPS * (1 << 24) as f32))
    }
}

/// The remainders of whole numbers.
#[inline(always)]
fn wrapped<S: Simd>(numbers: Wide<S>, period: usize) -> Wide<S> {
    let period = period as i32 as f32;
    numbers - ((numbers + 0.5) * (1.0 / period)).floor() * period
}

/// Rows of values that repeat both ways, after some passes of a binomial filter.
fn blurred(mut values: Vec<f32>, columns: usize, passes: usize) -> Vec<f32> {
    let mut moved = values.clone();
    let average = |values: &mut [f32], moved: &[f32]| {
        values.iter_mut().zip(moved).for_each(|(value, other)| *value = 0.5 * (*value + other))
    };
    // Each pass averages with the neighbours on one side and then on the other, so nothing drifts.
    for [across, down] in [[1, columns], [columns - 1, values.len() - columns]].repeat(passes) {
        moved.copy_from_slice(&values);
        moved.chunks_mut(columns).for_each(|row| row.rotate_left(across));
        average(&mut values, &moved);
        moved.copy_from_slice(&values);
        moved.rotate_left(down);
        average(&mut values, &moved);
    }
    values
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::canvas::Color;
    use crate::canvas::raster::blit::PixelSpace;
    use crate::math::Wrap;

    /// The heights of a tile, and the variance that they leave out.
    fn tile(tooth: f32, wrap: Wrap, zoom: f32, origin: [u32; 2]) -> (Vec<f32>, f32) {
        let space = PixelSpace { zoom: Point::new(zoom, zoom), ..Default::default() };
        let (target, mut grain) = (TileTarget::new(&space, origin, &mut []), PaperGrain::default());
        grain.move_to(&PaperStock { tooth, color: Color::WHITE, wrap }, &target);
        grain.work_out(&Vec::from_iter(0..=u8::MAX), &target);
        (grain.heights.iter().flat_map(|block| block.0).collect(), grain.hidden_variance())
    }

    #[test]
    fn what_shows_and_what_is_hidden_have_a_variance_of_one_at_any_size_and_place() {
        for (tooth, zoom, first) in
            [(0.0, 4.0, 0), (1.0, 1.0, 0), (0.5, 0.3, 0), (1.0, 3.0, 98_000)]
        {
            let (heights, hidden) = tile(tooth, Wrap::default(), zoom, [first; 2]);
            let mean = heights.iter().sum::<f32>() / 4096.0;
            let variance = heights.iter().map(|own| own * own).sum::<f32>() / 4096.0 + hidden;
            assert!(
                mean.abs() < 0.08 && (variance - 1.0).abs() < 0.15,
                "{zoom}: {mean} {variance}"
            );
        }
    }

    #[test]
    fn the_grain_repeats_with_the_canvas() {
        for size in [[1, 1], [7, 333], [800, 500]] {
            let wrap = Wrap::new(Point::new(size[0] as f32, size[1] as f32), true);
            let [here, there] =
                [[0; 2], size.map(|side| 4 * side)].map(|at| tile(0.5, wrap, 4.0, at).0);
            assert!(here.iter().zip(there).all(|(a, b)| (a - b).abs() < 0.01), "{size:?}");
        }
    }
}
