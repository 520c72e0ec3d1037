//! Lines and dots in space, drawn a block of 4 × 4 pixels at a time, from the nearest segment back.
//!
//! `splat` turns each segment into pixels' units, and `coverage` says how much of a pixel it covers
//! once it is blurred. The segments of a line that are at about one depth make a `fragment`, and
//! `compositor` puts those in order. They do not go through the bins, because all of a block's splats
//! make one colour, which is then laid over its ink.

mod compositor;
mod coverage;
mod fragment;
mod splat;

use std::cmp::Reverse;
use std::ops::Range;

use self::compositor::Compositor;
use self::coverage::coverage;
use self::fragment::Fragment;
use self::splat::{BLOCKS, Splat};
use super::blit::{BLOCK, Bounds};
use super::clip_mask::draw_through;
use super::ink::Ink;
use super::tile::{ROW, TILE, TilePosition};
use crate::canvas::depth::Projection;
use crate::math::simd::*;
use crate::math::{Point, Transform};
use crate::parallel::InParallel;

/// The splats of one call.
struct Splats {
    all: Vec<Splat>,
    /// Whether any of them hides what is behind it. If not, their order does not matter.
    hides: bool,
    /// Undoes the ink's fade factor.
    unfade: f32,
}

/// A splat's number and its bounds.
type SplatBounds = (u32, Bounds);

/// The entries that reach into `count` pixels from `first`, across for axis 0 and down for axis 1.
fn within(entries: &[SplatBounds], axis: usize, first: u32, count: u32) -> Vec<SplatBounds> {
    let reaches = |(_, bounds): &&SplatBounds| {
        (u32::from(bounds[axis + 2]) >= first) & (u32::from(bounds[axis]) < first + count)
    };
    entries.iter().filter(reaches).copied().collect()
}

pub(super) fn draw(ink: &mut Ink, projection: &Projection, transform: Transform) {
    let (space, clip) = (ink.space(), ink.clip.clone());
    let splats = Splats {
        all: Splat::all(projection, transform, &space),
        hides: projection.lines.iter().any(|line| !line.adds),
        unfade: space.unfade,
    };
    let entry = |(splat, number): (&Splat, u32)| Some((number, splat.bounds?));
    let entries: Vec<_> = splats.all.iter().zip(0..).filter_map(entry).collect();
    // Each row and each tile picks out its own splats, so a huge splat takes no more memory than a small one.
    let (columns, top) = (ink.columns(), ink.rows.start);
    ink.tiles.chunks_mut(columns).enumerate().in_parallel().for_each(|(row, tiles)| {
        let in_row = within(&entries, 1, top + (row * TILE) as u32, TILE as u32);
        tiles.iter_mut().enumerate().in_parallel().for_each(|(column, tile)| {
            let at = TilePosition::new(row * columns + column, columns, top);
            let own = within(&in_row, 0, at.origin[0], TILE as u32);
            if !own.is_empty() {
                draw_through(clip.as_deref(), at, tile, |tile| {
                    let pixels = tile.open();
                    vectorized!(simd => splats.draw_tile(simd, &own, at.origin, pixels));
                });
            }
        });
    });
}

impl Splats {
    /// Lists the sections of a block's splats, each with the nearness of its near end there: from the
    /// nearest to the farthest, if that matters.
    fn order(&self, list: &[&Splat], sections: &mut Vec<(f32, Range<usize>)>) {
        let mut first = 0;
        for section in list.chunk_by(|one, next| one.section == next.section) {
            let front = section.iter().map(|splat| splat.front).fold(0.0, f32::max);
            sections.push((front, first..first + section.len()));
            first += section.len();
        }
        if self.hides {
            // Positive floats are in the order of their bits.
            sections.sort_by_key(|section| Reverse(section.0.to_bits()));
        }
    }

    #[inline(always)]
    fn draw_tile<S: Simd>(
        &self,
        simd: S,
        entries: &[SplatBounds],
        origin: [u32; 2],
        pixels: &mut [f32],
    ) {
        let mut compositor = Compositor::new(simd);
        let mut lists: [Vec<&Splat>; BLOCKS] = Default::default();
        let mut sections = Vec::new();
        for row in 0..BLOCKS {
            let top = origin[1] + 4 * row as u32;
            let first = Point::new(origin[0] as f32 + 0.5, top as f32 + 0.5);
            for (number, _) in within(entries, 1, top, 4) {
                let splat = &self.all[number as usize];
                lists[splat.columns(first)].iter_mut().for_each(|list| list.push(splat));
            }
            for (column, list) in lists.iter_mut().enumerate().filter(|(_, list)| !list.is_empty())
            {
                let corner = first + Point::new(4.0 * column as f32, 0.0);
                self.order(list, &mut sections);
                for (front, section) in sections.drain(..) {
                    if !compositor.reach(front) {
                        break;
                    }
                    let mut fragment = Fragment::new(simd);
                    for splat in &list[section] {
                        if let Some((coverage, t)) = coverage(simd, splat, &self.all, corner) {
                            fragment.add(splat, coverage, t);
                        }
                    }
                    if self.hides { compositor.push(fragment) } else { compositor.add(fragment) }
                }
                let block = &mut pixels[4 * (row * ROW + 4 * column)..][..BLOCK];
                self.lay_over(compositor.take(), block);
                list.clear();
            }
        }
    }

    #[inline(always)]
    fn lay_over<S: Simd>(&self, color: [Wide<S>; 4], block: &mut [f32]) {
        for lane in 0..16 {
            let through = (1.0 - color[3][lane]).max(0.0);
            let pixel = &mut block[lane % 4 * ROW + lane / 4 * 4..][..4];
            for (value, plane) in pixel.iter_mut().zip(&color) {
                *value = *value * through + plane[lane] * self.unfade;
            }
        }
    }
}
