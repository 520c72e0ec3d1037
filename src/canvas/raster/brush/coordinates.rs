//! Where each pixel of a tile lies in a stroke: how far along it, and how far across.
//!
//! A pixel belongs to the side that is nearest for its radius. A side leaves alone the pixels that lie
//! beside its neighbours, so each pixel of a wide stroke is tried against only one or two sides.

use fearless_simd::mask32x16;

use super::pixels::{ACROSS, BLOCKS, Target};
use super::spine::{Side, Spine};
use crate::canvas::raster::tile::TILE;
use crate::math::Point;
use crate::math::simd::*;

/// How far across a pixel is said to lie if it is not in the pass, in canvas units.
const OUTSIDE: f32 = 1e7;

/// The pixels of one block, as a medium sees them. Distances are in canvas units.
#[derive(Clone, Copy)]
pub(super) struct StrokePixels<S: Simd> {
    /// From the start of the stroke. It goes on past the ends.
    pub along: Wide<S>,
    /// From the middle line, with a sign for the side. A medium must lay no ink beyond its brush's reach.
    pub across: Wide<S>,
    /// How far past an end or a corner: negative before a start, positive after an end, and otherwise 0.
    pub beyond: Wide<S>,
    pub radius: Wide<S>,
    pub pressure: Wide<S>,
    /// Linear light and opacity.
    pub color: [Wide<S>; 4],
}

/// The planes of a [`Block`].
const SCORE: usize = 0;
/// The square of the distance across, with its sign.
const SQUARE: usize = 1;
const ALONG: usize = 2;
const BEYOND: usize = 3;
const RADIUS: usize = 4;
const PRESSURE: usize = 5;
const COLOR: usize = 6;
const PLANES: usize = COLOR + 4;

type Block = Aligned<[[f32; 16]; PLANES]>;

/// One pass of a stroke on one tile.
pub(super) struct Coordinates {
    blocks: Vec<Block>,
    /// The numbers of the blocks that the pass comes near.
    touched: Vec<u8>,
    is_touched: [bool; BLOCKS],
}

impl Default for Coordinates {
    fn default() -> Self {
        let blocks = vec![Aligned([[0.0; 16]; PLANES]); BLOCKS];
        Self { blocks, touched: Vec::new(), is_touched: [false; BLOCKS] }
    }
}

impl Coordinates {
    /// Works them out for a pass, of which the sides from `first` to `last` come near the tile.
    pub fn find(&mut self, spine: &Spine, pass: u32, [first, last]: [u32; 2], target: &Target) {
        self.touched.drain(..).for_each(|index| self.is_touched[usize::from(index)] = false);
        let (own, [first, last]) = (&spine.passes[pass as usize], [first as usize, last as usize]);
        // Along a bend, the next side of another pass takes its pixels from this one, so that the two meet exactly.
        let is_joined = |side: usize, end: usize| spine.sides[side].neighbours[end] != Point::ZERO;
        let first = first - usize::from(first == own.start && is_joined(first, 0));
        let last = last + usize::from(last + 1 == own.end && is_joined(last, 1));
        vectorized!(simd => for number in first..=last {
            self.add(simd, &spine.sides[number], own.contains(&number), spine.color.is_none(), target);
        })
    }

    #[inline(always)]
    fn add<S: Simd>(
        &mut self,
        simd: S,
        side: &Side,
        is_own: bool,
        has_colors: bool,
        target: &Target,
    ) {
        let Some(bounds) = side.bounds(target.space) else { return };
        let span = |axis: usize| {
            let [first, last] =
                [0, 2].map(|end| i32::from(bounds[axis + end]) - target.origin[axis] as i32);
            (first.max(0) / 4) as usize..((last.min(TILE as i32 - 1) + 4).max(0) / 4) as usize
        };
        let Side { ends: [from, to], way, length, neighbours: [before, after], .. } = *side;
        let pitch = target.pitch;
        // From the middle of a block to the centre of its furthest pixel, and half a pixel more.
        let margin = 2.7 * pitch.x.max(pitch.y);
        let (most, per_length) = (side.reach + margin, 1.0 / length);
        let open = |neighbour: Point| if neighbour == Point::ZERO { OUTSIDE } else { 0.0 };
        let (least_along, most_along) = (-open(before), length + open(after));
        for row in span(1) {
            for column in span(0) {
                let middle = |axis: usize, count: usize| {
                    (target.origin[axis] as i32 + 4 * count as i32 + 2) as f32
                };
                let offset =
                    Point::new(middle(0, column) * pitch.x, middle(1, row) * pitch.y) - from.place;
                let (ahead, aside) = (offset.dot(way), offset.dot(way.perpendicular()));
                let excess = (-ahead).max(ahead - length).max(0.0);
                if (excess * excess + aside * aside > most * most)
                    | (ahead < -margin) & (offset.dot(before) < -margin)
                    | (ahead > length + margin) & ((offset - way * length).dot(after) > margin)
                {
                    continue;
                }
                let index = row * ACROSS + column;
                let [x, y] = target.places(simd, index);
                let (x, y) = (x - from.place.x, y - from.place.y);
                let normal = way.perpendicular();
                let (ahead, aside) = (x * way.x + y * way.y, x * normal.x + y * normal.y);
                let inside = ahead.at_least(0.0).at_most(length);
                let share = inside * per_length;
                let extended = ahead.at_least(least_along).at_most(most_along);
                let (wedge, beyond) = (ahead - extended, extended - inside);
                let square = wedge * wedge + aside * aside;
                let radius = share * (to.radius - from.radius) + from.radius;
                let is_before = ahead.simd_lt(0.0) & (x * before.x + y * before.y).simd_lt(0.0);
                let is_after = ahead.simd_gt(length)
                    & (x * after.x + y * after.y).simd_gt(length * way.dot(after));
                let score = (square + beyond * beyond) / ((radius + 0.05) * (radius + 0.05));
                let score = (is_before | is_after).select(Wide::splat(simd, f32::MAX), score);

                let Aligned(block) = &mut self.blocks[index];
                if !std::mem::replace(&mut self.is_touched[index], true) {
                    self.touched.push(index as u8);
                    (block[SCORE], block[SQUARE]) = ([f32::MAX; 16], [OUTSIDE * OUTSIDE; 16]);
                    block[ALONG..if has_colors { PLANES } else { COLOR }].fill([0.0; 16]);
                }
                let is_nearer = score.simd_lt(load(simd, &block[SCORE]));
                keep(&mut block[SCORE], is_nearer, score);
                keep(
                    &mut block[SQUARE],
                    is_nearer,
                    if is_own {
                        square.copysign(aside)
                    } else {
                        Wide::splat(simd, OUTSIDE * OUTSIDE)
                    },
                );
                keep(
                    &mut block[ALONG],
                    is_nearer,
                    share * (to.along - from.along) + from.along + beyond,
                );
                keep(&mut block[BEYOND], is_nearer, beyond);
                keep(&mut block[RADIUS], is_nearer, radius);
                keep(
                    &mut block[PRESSURE],
                    is_nearer,
                    share * (to.pressure - from.pressure) + from.pressure,
                );
                for channel in 0..if has_colors { 4 } else { 0 } {
                    keep(
                        &mut block[COLOR + channel],
                        is_nearer,
                        share * (to.color[channel] - from.color[channel]) + from.color[channel],
                    );
                }
            }
        }
    }

    /// Calls `shade` with the number of each block that the pass comes near, and with its pixels.
    #[inline(always)]
    pub fn each_block<S: Simd>(
        &self,
        simd: S,
        spine: &Spine,
        mut shade: impl FnMut(usize, StrokePixels<S>),
    ) {
        for &index in &self.touched {
            let Aligned(block) = &self.blocks[usize::from(index)];
            let color = match spine.color {
                Some([red, green, blue, opacity]) => [
                    Wide::splat(simd, red),
                    Wide::splat(simd, green),
                    Wide::splat(simd, blue),
                    Wide::splat(simd, opacity),
                ],
                None => [
                    load(simd, &block[COLOR]),
                    load(simd, &block[COLOR + 1]),
                    load(simd, &block[COLOR + 2]),
                    load(simd, &block[COLOR + 3]),
                ],
            };
            let pixels = StrokePixels {
                along: load(simd, &block[ALONG]),
                across: load(simd, &block[SQUARE])
                    .abs()
                    .sqrt()
                    .copysign(load(simd, &block[SQUARE])),
                beyond: load(simd, &block[BEYOND]),
                radius: load(simd, &block[RADIUS]),
                pressure: load(simd, &block[PRESSURE]),
                color,
            };
            shade(index.into(), pixels);
        }
    }
}

#[inline(always)]
fn load<S: Simd>(simd: S, plane: &[f32; 16]) -> Wide<S> {
    Wide::load_array_ref(simd, plane)
}

/// Sets some lanes of a plane.
#[inline(always)]
fn keep<S: Simd>(plane: &mut [f32; 16], lanes: mask32x16<S>, new: Wide<S>) {
    lanes.select(new, load(new.simd, plane)).store_array(plane);
}

impl<S: Simd> StrokePixels<S> {
    /// The distance from the middle line, for a stroke with round ends.
    #[inline(always)]
    pub fn distance(&self) -> Wide<S> {
        (self.across * self.across + self.beyond * self.beyond).sqrt()
    }
}

/// The share of a pixel that a line of this radius covers, at this distance from its middle.
#[inline(always)]
pub(super) fn coverage<S: Simd>(distance: Wide<S>, radius: Wide<S>, pixel: f32) -> Wide<S> {
    let half = 0.5 * pixel;
    (((radius - distance).at_most(half) + (radius + distance).at_most(half)) * (1.0 / pixel))
        .at_least(0.0)
}
