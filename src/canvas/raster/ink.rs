//! A layer's pixels, in tiles that exist only where drawn on. A fade changes one factor and no
//! pixel. The factor is folded into the pixels at steps that depend only on the step number and the
//! fade.

use std::ops::Range;
use std::sync::Arc;

use super::blit::PixelSpace;
use super::clip_mask::ClipMask;
use super::tile::{TILE, Tile, TilePosition};
use crate::math::Point;
use crate::parallel::{InParallel, Parallel};

/// The fade factor is folded into the pixels at every multiple of this step, and oftener for a fast
/// fade.
pub(crate) const FADE_CYCLE: i64 = 256;
/// Ink this faint is dropped, long before it could become a slow subnormal number.
const FAINT: f32 = 1e-17;

/// A picture, or a band of its rows.
#[derive(Default)]
pub(crate) struct Ink {
    pub(super) width: u32,
    pub(super) rows: Range<u32>,
    /// Pixels to a canvas unit, across and down.
    pub(super) zoom: Point,
    pub(super) tiles: Vec<Tile>,
    /// What the stored values are multiplied by. Fading changes this alone.
    pub(super) fade_factor: f32,
    /// See [`PixelSpace::is_data`].
    pub(in crate::canvas) is_data: bool,
    /// What new ink is kept inside.
    pub(super) clip: Option<Arc<ClipMask>>,
}

impl Ink {
    /// `rows` must start on a tile.
    pub(in crate::canvas) fn new(canvas: [u32; 2], size: [u32; 2], rows: Range<u32>) -> Self {
        let count = (size[0] as usize).div_ceil(TILE) * rows.len().div_ceil(TILE);
        Self {
            width: size[0],
            rows,
            zoom: Point::new(size[0] as f32 / canvas[0] as f32, size[1] as f32 / canvas[1] as f32),
            tiles: std::iter::repeat_with(Tile::default).take(count).collect(),
            fade_factor: 1.0,
            is_data: false,
            clip: None,
        }
    }

    /// Empty ink of the same size.
    pub(super) fn another(&self) -> Self {
        let tiles = self.tiles.iter().map(|_| Tile::default()).collect();
        Self { rows: self.rows.clone(), tiles, fade_factor: 1.0, clip: None, ..*self }
    }

    pub(super) fn space(&self) -> PixelSpace {
        let clip = [0.0, self.rows.start as f32, self.width as f32, self.rows.end as f32];
        PixelSpace { zoom: self.zoom, clip, unfade: 1.0 / self.fade_factor, is_data: self.is_data }
    }

    pub(super) fn columns(&self) -> usize {
        (self.width as usize).div_ceil(TILE)
    }

    pub(super) fn position(&self, index: usize) -> TilePosition {
        TilePosition::new(index, self.columns(), self.rows.start)
    }

    pub(super) fn tiles_mut(&mut self) -> Parallel<(TilePosition, &mut Tile)> {
        let (columns, top) = (self.columns(), self.rows.start);
        let tiles = self.tiles.iter_mut().enumerate();
        tiles.map(move |(index, tile)| (TilePosition::new(index, columns, top), tile)).in_parallel()
    }

    pub(super) fn clear(&mut self) {
        self.tiles.iter_mut().for_each(Tile::clear);
        self.fade_factor = 1.0;
    }

    /// Keeps this share of the ink, which is above 0 and at most 1.
    pub(super) fn fade(&mut self, kept: f32, step: i64) {
        let (mut cycle, mut loss) = (1, kept);
        while cycle < FADE_CYCLE && loss * loss > 1e-12 {
            (cycle, loss) = (2 * cycle, loss * loss);
        }
        // The second test only matters when the fade differs from step to step.
        if step % cycle == 0 || self.fade_factor < 1e-20 {
            self.settle();
        }
        self.fade_factor *= kept;
    }

    /// Folds the fade factor into the pixels, and lets go of what has faded away.
    pub(super) fn settle(&mut self) {
        let fade_factor = std::mem::replace(&mut self.fade_factor, 1.0);
        if fade_factor == 1.0 {
            return;
        }
        self.tiles.iter_mut().filter(|tile| !tile.is_blank()).in_parallel().for_each(|tile| {
            let mut any = 0;
            for value in tile.open() {
                *value = if *value * fade_factor > FAINT { *value * fade_factor } else { 0.0 };
                any |= value.to_bits();
            }
            if any == 0 {
                tile.clear();
            }
        });
    }
}
