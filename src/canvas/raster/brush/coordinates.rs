//! Where each pixel of a tile lies in a stroke: how far along it, and how far across.
//!
//! A pixel belongs to the side that is nearest for its radius. A side leaves alone the pixels that lie
//! beside its neighbours, so each pixel of a wide stroke is tried against only one or two sides.

use fearless_simd::mask32x16;

use super::pixels::{ACROSS, BLOCKS, TileTarget};
use super::spine::{Side, Spine};
use crate::canvas::raster::blit::{between, block};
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
    /// The first is empty, and the rest are in the order of `touched`, so a thin stroke stays in the first cache.
    blocks: Vec<Block>,
    /// The first `count` are the numbers of the blocks that the pass comes near.
    touched: [u8; BLOCKS + 1],
    count: usize,
    /// Where each block of the tile is in `blocks`.
    slots: [u16; BLOCKS],
}

impl Default for Coordinates {
    fn default() -> Self {
        let mut empty = [[0.0; 16]; PLANES];
        (empty[SCORE], empty[SQUARE]) = ([f32::MAX; 16], [OUTSIDE * OUTSIDE; 16]);
        let blocks = vec![Aligned(empty); BLOCKS + 1];
        Self { blocks, touched: [0; BLOCKS + 1], count: 0, slots: [0; BLOCKS] }
    }
}

impl Coordinates {
    /// Works them out for a pass, of which the sides from `first` to `last` come near the tile.
    pub fn find(&mut self, spine: &Spine, pass: u32, [first, last]: [u32; 2], target: &TileTarget) {
        (self.slots, self.count) = ([0; BLOCKS], 0);
        let (own, [first, last]) = (&spine.passes[pass as usize], [first as usize, last as usize]);
        // Along a bend, the next side of another pass takes its pixels from this one, so that the two meet exactly.
        let is_joined = |side: usize, end: usize| spine.sides[side].neighbours[end] != Point::ZERO;
        let first = first - usize::from(first == own.start && is_joined(first, 0));
        let last = last + usize::from(last + 1 == own.end && is_joined(last, 1));
        let mut near = [0; BLOCKS];
        vectorized!(simd => for number in first..last + 1 {
            let side = &spine.sides[number];
            let count = blocks_near(simd, side, target, &mut near);
            self.add(simd, side, &near[..count], own.contains(&number), spine.color.is_none(), target);
        })
    }

    /// The numbers of the blocks that the pass comes near.
    pub fn touched(&self) -> &[u8] {
        &self.touched[..self.count]
    }

    /// Gives a side those pixels of some blocks to which it is the nearest so far.
    #[inline(always)]
    fn add<S: Simd>(
        &mut self,
        simd: S,
        side: &Side,
        near: &[u8],
        is_own: bool,
        has_colors: bool,
        target: &TileTarget,
    ) {
        let Side { ends: [from, to], way, length, neighbours: [before, after], .. } = *side;
        let (normal, per_length) = (way.perpendicular(), 1.0 / length);
        let open = |neighbour: Point| if neighbour == Point::ZERO { OUTSIDE } else { 0.0 };
        let (least_along, most_along) = (-open(before), length + open(after));
        let least_square = if is_own { 0.0 } else { OUTSIDE * OUTSIDE };
        for &index in near {
            let [x, y] = target.places(simd, index.into());
            let (x, y) = (x - from.place.x, y - from.place.y);
            let (ahead, aside) = (x * way.x + y * way.y, x * normal.x + y * normal.y);
            let inside = ahead.at_least(0.0).at_most(length);
            let share = inside * per_length;
            let extended = ahead.at_least(least_along).at_most(most_along);
            let (wedge, beyond) = (ahead - extended, extended - inside);
            let square = wedge * wedge + aside * aside;
            let radius = mix(from.radius, to.radius, share);
            let is_before = ahead.simd_lt(0.0) & (x * before.x + y * before.y).simd_lt(0.0);
            let is_after = ahead.simd_gt(length)
                & (x * after.x + y * after.y).simd_gt(length * way.dot(after));
            let score = (square + beyond * beyond) / ((radius + 0.05) * (radius + 0.05));

            // Whether a block is new is hard to predict, so nothing here branches on it.
            let old = usize::from(self.slots[usize::from(index)]);
            self.touched[self.count] = index;
            self.count += usize::from(old == 0);
            let new = std::hint::select_unpredictable(old == 0, self.count, old);
            self.slots[usize::from(index)] = new as u16;
            let is_nearer =
                score.simd_lt(load(simd, &self.blocks[old].0[SCORE])) & !(is_before | is_after);
            let mut update = Update { blocks: &mut self.blocks, old, new, lanes: is_nearer };
            update.set(SCORE, score);
            update.set(SQUARE, square.at_least(least_square).copysign(aside));
            update.set(ALONG, mix(from.along, to.along, share) + beyond);
            update.set(BEYOND, beyond);
            update.set(RADIUS, radius);
            update.set(PRESSURE, mix(from.pressure, to.pressure, share));
            if has_colors {
                for channel in 0..4 {
                    update.set(COLOR + channel, mix(from.color[channel], to.color[channel], share));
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
        for (&index, Aligned(block)) in self.touched().iter().zip(&self.blocks[1..]) {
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

#[inline(always)]
fn mix<S: Simd>(from: f32, to: f32, shares: Wide<S>) -> Wide<S> {
    shares * (to - from) + from
}

/// Copies a block's planes to a slot, which may be the same, with new values in some lanes.
struct Update<'a, S: Simd> {
    blocks: &'a mut [Block],
    old: usize,
    new: usize,
    lanes: mask32x16<S>,
}

impl<S: Simd> Update<'_, S> {
    #[inline(always)]
    fn set(&mut self, plane: usize, values: Wide<S>) {
        let old = load(values.simd, &self.blocks[self.old].0[plane]);
        self.lanes.select(values, old).store_array(&mut self.blocks[self.new].0[plane]);
    }
}

/// Lists the blocks of the tile in which a side may have pixels, and returns how many there are.
/// It tries 4 × 4 blocks at a time.
#[inline(always)]
fn blocks_near<S: Simd>(
    simd: S,
    side: &Side,
    target: &TileTarget,
    near: &mut [u8; BLOCKS],
) -> usize {
    let Side { ends: [from, to], way, length, neighbours: [before, after], reach } = *side;
    let (pitch, normal) = (target.pitch, way.perpendicular());
    // A soft edge goes half a pixel beyond the reach, and a block's pixels are 1.5 from its middle each way.
    let (most, half) = (reach + 0.6 * pitch.x.max(pitch.y), pitch * 1.51);
    let margin = |way: Point| half.x * way.x.abs() + half.y * way.y.abs();
    let (lengthwise, sideways) = (margin(way), margin(normal));
    let first = target.origin.map(|pixel| pixel as i32 as f32);
    let span = |from: f32, to: f32, zoom: f32, first: f32| {
        let block = |place: f32| between(0.25 * (place * zoom - first), 0.0, ACROSS as f32) as i32;
        let (least, greatest) = if from < to { (from, to) } else { (to, from) };
        block(least - most)..block(greatest + most + 2.4 * half.x.max(half.y))
    };
    let columns = span(from.place.x, to.place.x, target.space.zoom.x, first[0]);
    let rows = span(from.place.y, to.place.y, target.space.zoom.y, first[1]);
    let mut count = 0;
    for top in rows.clone().step_by(4) {
        for left in columns.clone().step_by(4) {
            let (column, row) = block(simd, Point::new(left as f32, top as f32));
            let x = (column * 4.0 + (first[0] + 2.0)) * pitch.x - from.place.x;
            let y = (row * 4.0 + (first[1] + 2.0)) * pitch.y - from.place.y;
            let (ahead, aside) = (x * way.x + y * way.y, x * normal.x + y * normal.y);
            let (early, late) = (-ahead - lengthwise, ahead - (length + lengthwise));
            let (past, off) =
                (early.at_least(late).at_least(0.0), (aside.abs() - sideways).at_least(0.0));
            let is_before =
                early.simd_gt(0.0) & (x * before.x + y * before.y).simd_lt(-margin(before));
            let is_after = late.simd_gt(0.0)
                & (x * after.x + y * after.y).simd_gt(length * way.dot(after) + margin(after));
            let is_near = (past * past + off * off).simd_le(most * most)
                & column.simd_lt(columns.end as f32)
                & row.simd_lt(rows.end as f32);
            let mut lanes = (is_near & !(is_before | is_after)).to_bitmask();
            while lanes != 0 {
                let lane = lanes.trailing_zeros() as i32;
                near[count] = ((top + lane % 4) * ACROSS as i32 + left + lane / 4) as u8;
                (count, lanes) = (count + 1, lanes & (lanes - 1));
            }
        }
    }
    count
}

impl<S: Simd> StrokePixels<S> {
    /// The distance from the middle line, for a stroke with round ends.
    #[inline(always)]
    pub fn distance(&self) -> Wide<S> {
        (self.across * self.across + self.beyond * self.beyond).sqrt()
    }
}

#[cfg(test)]
mod tests {
    use super::super::spine::vertices;
    use super::*;
    use crate::canvas::raster::blit::PixelSpace;
    use crate::canvas::{Brush, Color};

    #[test]
    fn each_pixel_within_reach_has_its_distance_from_the_line() {
        let space = PixelSpace {
            zoom: Point::new(2.0, 2.0),
            clip: [0.0, 0.0, 64.0, 64.0],
            ..Default::default()
        };
        let arc = |i: u8| Point::new(15.0, 17.0) + Point::from_turns(0.02 * f32::from(i)) * 11.0;
        let points = Vec::from_iter((0..18).map(arc));
        for width in [0.4, 3.0, 14.0] {
            let brush = Brush::pencil(width, Color::WHITE);
            let spine = Spine::new(&vertices(&points, &brush), &brush, false);
            let (target, mut found) =
                (TileTarget::new(&space, [0; 2], &mut []), Coordinates::default());
            found.find(&spine, 0, [0, spine.sides.len() as u32 - 1], &target);
            let mut distances = [[OUTSIDE; 16]; BLOCKS];
            vectorized!(simd => found.each_block(simd, &spine, |index, at| at.distance().store_array(&mut distances[index])));
            for (index, lane) in (0..16 * BLOCKS).map(|pixel| (pixel / 16, pixel % 16)) {
                let [x, y] = [4 * (index % ACROSS) + lane / 4, 4 * (index / ACROSS) + lane % 4];
                let place = Point::new(x as f32 + 0.5, y as f32 + 0.5) / 2.0;
                let away = |side: &Side| {
                    place.distance(place.nearest_on(side.ends[0].place, side.ends[1].place))
                };
                let plain = spine.sides.iter().map(away).fold(f32::MAX, f32::min);
                let is_far = plain > brush.reach(0.5 * width) + 0.25;
                assert!(
                    is_far || (distances[index][lane] - plain).abs() < 1e-3,
                    "{width}: {x} {y}"
                );
            }
        }
    }
}
