//! A clip as pixels, worked out for each tile when something is first drawn there.

use std::sync::{Arc, OnceLock};

use super::blit::PixelSpace;
use super::outline::Outline;
use super::tile::{TILE, Tile, TilePosition};
use crate::math::{Point, Shape};

pub(in crate::canvas) struct ClipMask {
    outline: Option<Outline>,
    /// For a clip with a hard edge, the shape that decides which pixels are inside.
    hard: Option<Shape>,
    outer: Option<Arc<Self>>,
    zoom: Point,
    tiles: Vec<OnceLock<TileMask>>,
}

/// How much of a tile may be drawn on.
enum TileMask {
    Empty,
    Full,
    /// From 0 to 255 for each pixel.
    Partial(Vec<u8>),
}

impl ClipMask {
    /// `shape` is in canvas units, for ink of `tiles` tiles.
    pub(super) fn new(
        shape: &Shape,
        is_hard: bool,
        outer: Option<Arc<Self>>,
        space: &PixelSpace,
        tiles: usize,
    ) -> Self {
        let (outline, hard) = (Outline::new(shape.path(), space), is_hard.then(|| shape.clone()));
        Self {
            outline,
            hard,
            outer,
            zoom: space.zoom,
            tiles: (0..tiles).map(|_| OnceLock::new()).collect(),
        }
    }

    pub(super) fn has_edge_in(&self, at: TilePosition) -> bool {
        matches!(self.tile_mask(at), TileMask::Partial(_))
    }

    fn tile_mask(&self, at @ TilePosition { index, origin }: TilePosition) -> &TileMask {
        self.tiles[index].get_or_init(|| {
            let outer = self.outer.as_ref().map(|outer| outer.tile_mask(at));
            let outline = self.outline.as_ref().filter(|_| !matches!(outer, Some(TileMask::Empty)));
            let Some(mut coverages) = outline.and_then(|outline| outline.coverages(origin)) else {
                return TileMask::Empty;
            };
            let is_edge = coverages.iter().any(|&coverage| coverage < 255);
            if let Some(shape) = self.hard.as_ref().filter(|_| is_edge) {
                for (i, coverage) in coverages.iter_mut().enumerate() {
                    let [x, y] = [origin[0] + (i % TILE) as u32, origin[1] + (i / TILE) as u32];
                    let middle = [(x as f32 + 0.5) / self.zoom.x, (y as f32 + 0.5) / self.zoom.y];
                    *coverage = if shape.contains(middle) { 255 } else { 0 };
                }
            }
            if let Some(TileMask::Partial(outer)) = outer {
                coverages.iter_mut().zip(outer).for_each(|(own, outer)| *own = *outer.min(own));
            }
            let is_full = coverages.iter().all(|&coverage| coverage == 255);
            if is_full { TileMask::Full } else { TileMask::Partial(coverages) }
        })
    }
}

/// Lets `draw` draw on a tile, as far as a clip allows.
#[inline]
pub(super) fn draw_through(
    clip: Option<&ClipMask>,
    at: TilePosition,
    tile: &mut Tile,
    draw: impl FnOnce(&mut Tile),
) {
    let before = match clip.map_or(&TileMask::Full, |clip| clip.tile_mask(at)) {
        TileMask::Empty => return,
        TileMask::Full => None,
        TileMask::Partial(coverages) => Some((coverages, tile.open().to_vec())),
    };
    draw(tile);
    if let Some((coverages, before)) = before {
        let pixels = tile.open().as_chunks_mut::<4>().0.iter_mut();
        for ((new, old), &coverage) in pixels.zip(before.as_chunks::<4>().0).zip(coverages) {
            let share = f32::from(coverage) / 255.0;
            *new = std::array::from_fn(|i| old[i] * (1.0 - share) + new[i] * share);
        }
    }
}
