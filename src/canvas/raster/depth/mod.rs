//! Lines and dots in space, drawn from the farthest segment to the nearest.
//!
//! `splat` turns each segment into pixels' units, `coverage` says how much of a pixel it covers once
//! it is blurred, and `buffer` lays that over or under what a tile has so far. They do not go through
//! the bins, because a tile's splats make one picture, which is laid over its ink at the end.

mod buffer;
mod coverage;
mod splat;

use rayon::prelude::*;

use self::buffer::DepthBuffer;
use self::splat::Splat;
use super::blit::Bounds;
use super::clip_mask::draw_through;
use super::ink::Ink;
use super::tile::{TILE, TilePosition};
use crate::canvas::depth::Projection;
use crate::math::Transform;
use crate::math::simd::*;

/// How many splats ahead the next are fetched from memory.
const AHEAD: usize = 4;

pub(super) fn draw(ink: &mut Ink, projection: &Projection, transform: Transform) {
    let (space, clip) = (ink.space(), ink.clip.clone());
    let splats = Splat::all(projection, transform, &space);
    // Positive floats are in the order of their bits. The number breaks a tie.
    let entry = |(splat, number): (&Splat, u32)| {
        Some((u64::from(splat.farthest().to_bits()) << 32 | u64::from(number), splat.bounds?))
    };
    let mut order: Vec<(u64, Bounds)> = splats.iter().zip(0..).filter_map(entry).collect();
    order.sort_unstable_by_key(|entry| entry.0);

    // Each row and each tile picks out its own splats, so a huge splat takes no more memory than a small one.
    let reaches = |first: u16, last: u16, origin: u32| {
        (u32::from(last) >= origin) & (u32::from(first) < origin + TILE as u32)
    };
    let (columns, top) = (ink.columns(), ink.rows.start);
    ink.tiles.par_chunks_mut(columns).enumerate().for_each(|(row, tiles)| {
        let y = top + (row * TILE) as u32;
        let in_row = order.iter().filter(|(_, own)| reaches(own[1], own[3], y));
        let in_row: Vec<_> = in_row.map(|&(key, own)| (key as u32, own[0], own[2])).collect();
        let tiles = tiles.par_iter_mut().enumerate().with_min_len(2);
        tiles.for_each_init(DepthBuffer::default, |buffer, (column, tile)| {
            let at = TilePosition::new(row * columns + column, columns, top);
            let own = in_row.iter().filter(|own| reaches(own.1, own.2, at.origin[0]));
            let own: Vec<_> = own.map(|own| own.0 as usize).collect();
            if !own.is_empty() {
                draw_through(clip.as_deref(), at, tile, |tile| {
                    buffer.clear();
                    vectorized!(simd => draw_tile(simd, &splats, &own, at.origin, buffer));
                    buffer.lay_over(tile.open(), space.unfade);
                });
            }
        });
    });
}

#[inline(always)]
fn draw_tile<S: Simd>(
    simd: S,
    splats: &[Splat],
    numbers: &[usize],
    origin: [u32; 2],
    buffer: &mut DepthBuffer,
) {
    for (index, &number) in numbers.iter().enumerate() {
        if let Some(&ahead) = numbers.get(index + AHEAD) {
            prefetch(&splats[ahead..], 3);
        }
        let splat = &splats[number];
        splat.each_block(
            origin,
            #[inline(always)]
            |block, corner| {
                if let Some(fragment) = coverage::fragment(simd, splat, splats, corner) {
                    buffer.blend(simd, block, splat, &fragment);
                }
            },
        );
    }
}
