//! A clip as pixels, worked out for each tile when something is first drawn there.

use std::sync::{Arc, OnceLock};

use super::ink::Ink;
use super::outline::Outline;
use super::tile::{Site, TILE, Tile};
use crate::canvas::clip::Clip;
use crate::math::Point;

pub(in crate::canvas) struct Stencil {
    outline: Option<Outline>,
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

/// A clip whose stencil is there.
#[derive(Clone)]
pub(super) struct Stenciled(Arc<Clip>);

impl Stenciled {
    pub fn new(clip: &Arc<Clip>, ink: &Ink) -> Self {
        for clip in std::iter::successors(Some(clip), |clip| clip.cut.outer.as_ref()) {
            clip.stencil.get_or_init(|| Stencil {
                outline: Outline::new(clip.outline.path(), ink.zoom),
                zoom: ink.zoom,
                tiles: ink.tiles.iter().map(|_| OnceLock::new()).collect(),
            });
        }
        Self(clip.clone())
    }

    pub fn has_edge_in(&self, site: Site) -> bool {
        matches!(opening(&self.0, site), Opening::Partly(_))
    }
}

/// Lets `draw` draw on a tile, as far as a clip allows.
#[inline]
pub(super) fn draw_through(
    clip: Option<&Stenciled>,
    site: Site,
    tile: &mut Tile,
    draw: impl FnOnce(&mut Tile),
) {
    let before = match clip.map_or(&Opening::Open, |clip| opening(&clip.0, site)) {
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

fn opening(clip: &Clip, site @ Site { index, origin }: Site) -> &Opening {
    let stencil = clip.stencil.get().expect("`Stenciled::new` has made it");
    stencil.tiles[index].get_or_init(|| {
        let outer = clip.cut.outer.as_ref().map(|outer| opening(outer, site));
        let outline = stencil.outline.as_ref().filter(|_| !matches!(outer, Some(Opening::Shut)));
        let Some(mut covers) = outline.and_then(|outline| outline.covers(origin)) else {
            return Opening::Shut;
        };
        let is_edge = covers.iter().any(|&cover| cover < 255);
        for (i, cover) in covers.iter_mut().enumerate().take_while(|_| is_edge && clip.cut.is_hard)
        {
            let [x, y] = [origin[0] + (i % TILE) as u32, origin[1] + (i / TILE) as u32];
            let middle = [(x as f32 + 0.5) / stencil.zoom.x, (y as f32 + 0.5) / stencil.zoom.y];
            *cover = if clip.outline.contains(middle) { 255 } else { 0 };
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
