//! A clip as pixels, worked out for each tile when something is first drawn there.

use std::sync::{Arc, OnceLock};

use super::outline::Outline;
use super::tile::{Site, TILE, Tile};
use crate::math::{Point, Shape};

pub(in crate::canvas) struct Stencil {
    outline: Option<Outline>,
    /// For a clip with a hard edge, the shape that decides which pixels are inside.
    hard: Option<Shape>,
    outer: Option<Arc<Self>>,
    zoom: Point,
    tiles: Vec<OnceLock<Opening>>,
}

/// How much of a tile may be drawn on.
enum Opening {
    Shut,
    Open,
    /// From 0 to 255 for each pixel.
    Partly(Vec<u8>),
}

impl Stencil {
    /// `shape` is in canvas units, for ink of `tiles` tiles at `zoom` pixels to a unit.
    pub(super) fn new(
        shape: &Shape,
        is_hard: bool,
        outer: Option<Arc<Self>>,
        zoom: Point,
        tiles: usize,
    ) -> Self {
        let (outline, hard) = (Outline::new(shape.path(), zoom), is_hard.then(|| shape.clone()));
        Self { outline, hard, outer, zoom, tiles: (0..tiles).map(|_| OnceLock::new()).collect() }
    }

    pub(super) fn has_edge_in(&self, site: Site) -> bool {
        matches!(self.opening(site), Opening::Partly(_))
    }

    fn opening(&self, site @ Site { index, origin }: Site) -> &Opening {
        self.tiles[index].get_or_init(|| {
            let outer = self.outer.as_ref().map(|outer| outer.opening(site));
            let outline = self.outline.as_ref().filter(|_| !matches!(outer, Some(Opening::Shut)));
            let Some(mut covers) = outline.and_then(|outline| outline.covers(origin)) else {
                return Opening::Shut;
            };
            let is_edge = covers.iter().any(|&cover| cover < 255);
            if let Some(shape) = self.hard.as_ref().filter(|_| is_edge) {
                for (i, cover) in covers.iter_mut().enumerate() {
                    let [x, y] = [origin[0] + (i % TILE) as u32, origin[1] + (i / TILE) as u32];
                    let middle = [(x as f32 + 0.5) / self.zoom.x, (y as f32 + 0.5) / self.zoom.y];
                    *cover = if shape.contains(middle) { 255 } else { 0 };
                }
            }
            if let Some(Opening::Partly(outer)) = outer {
                covers.iter_mut().zip(outer).for_each(|(cover, outer)| *cover = *outer.min(cover));
            }
            if covers.iter().all(|&cover| cover == 255) {
                Opening::Open
            } else {
                Opening::Partly(covers)
            }
        })
    }
}

/// Lets `draw` draw on a tile, as far as a clip allows.
#[inline]
pub(super) fn draw_through(
    clip: Option<&Stencil>,
    site: Site,
    tile: &mut Tile,
    draw: impl FnOnce(&mut Tile),
) {
    let before = match clip.map_or(&Opening::Open, |clip| clip.opening(site)) {
        Opening::Shut => return,
        Opening::Open => None,
        Opening::Partly(covers) => Some((covers, tile.open().to_vec())),
    };
    draw(tile);
    if let Some((covers, before)) = before {
        let pixels = tile.open().as_chunks_mut::<4>().0.iter_mut();
        for ((new, old), &cover) in pixels.zip(before.as_chunks::<4>().0).zip(covers) {
            let share = f32::from(cover) / 255.0;
            *new = std::array::from_fn(|i| old[i] * (1.0 - share) + new[i] * share);
        }
    }
}
