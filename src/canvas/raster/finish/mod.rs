//! What is done to the whole picture after its layers, in linear light: blur, bloom, exposure,
//! vignette and grain, in that order.

mod blur;
mod downsampled;
mod grade;
mod grain;
mod weights;

use std::ops::Range;

use super::Alpha;
use super::planes::as_planes;
use super::source::Source;
use super::stack::LayerStack;
use super::tile::{ROW, TILE, Tile};
use crate::math::{Point, lerp};
use blur::{Blur, BlurBuffers};
use downsampled::Downsampled;
pub(super) use grade::Grade;
use grain::{Grain, GrainBuffers};
use weights::EnlargeBuffers;

/// The cells of the glow along the side of a square canvas.
const GLOW_CELLS: f32 = 280.0;
/// What a setting of 1 comes to.
const FULL_BLOOM: f32 = 6.0;
const FULL_GRAIN: f32 = 0.5;
const FULL_VIGNETTE: f32 = 2.2;

/// The settings of one step.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) struct Finish {
    pub bloom: f32,
    pub grain: f32,
    pub vignette: f32,
    /// The Gaussian's standard deviation, in canvas units.
    pub blur: f32,
    /// In stops.
    pub exposure: f32,
    /// The share of the light, and of the alpha, that a blackout takes.
    pub dimming: f32,
    /// What the grain is drawn from.
    pub key: u32,
    /// Whether the picture goes on past each edge as it is at the opposite edge.
    pub is_tile: bool,
}

impl Finish {
    /// Whether a pixel depends on others, so that the ink is read more than once.
    pub fn looks_around(&self) -> bool {
        self.bloom > 0.0 || self.blur > 0.0
    }

    /// Whether both finishes make the same picture of any ink.
    pub fn looks_like(self, other: Self) -> bool {
        self == other || self.grain == 0.0 && Self { key: other.key, ..self } == other
    }

    /// The settings `t` of the way to the next step's, with this one's grain.
    pub fn toward(self, next: Self, t: f32) -> Self {
        Self {
            bloom: lerp(self.bloom, next.bloom, t),
            grain: lerp(self.grain, next.grain, t),
            vignette: lerp(self.vignette, next.vignette, t),
            blur: lerp(self.blur, next.blur, t),
            exposure: lerp(self.exposure, next.exposure, t),
            dimming: lerp(self.dimming, next.dimming, t),
            ..self
        }
    }
}

/// Finishes one picture. A glow, a wide blur and any blur of a tile must [`downsample`](Self::downsample) all of it first.
#[derive(Default)]
pub(crate) struct Finisher {
    finish: Finish,
    size: [usize; 2],
    narrow: Option<Blur>,
    wide: Option<Downsampled>,
    glow: Option<Downsampled>,
    grain: Option<Grain>,
    has_downsampled: bool,
}

/// Buffers that serve from tile to tile.
#[derive(Default)]
pub(super) struct FinishBuffers {
    tiles: [Tile; 2],
    glow: EnlargeBuffers,
    between: EnlargeBuffers,
    around: BlurBuffers,
    specks: GrainBuffers,
}

impl Finisher {
    pub fn new(finish: Finish, canvas: [u32; 2], size: [u32; 2]) -> Self {
        let (canvas, size) =
            (Point::from(canvas.map(|side| side as f32)), size.map(|side| side as usize));
        let radius = Point::new(size[0] as f32 / canvas.x, size[1] as f32 / canvas.y) * finish.blur;
        let is_wide = radius.x.min(radius.y) > blur::WIDEST;
        let (glow_pitch, is_tile) = ((canvas.x * canvas.y).sqrt() / GLOW_CELLS, finish.is_tile);
        Self {
            finish,
            size,
            narrow: (finish.blur > 0.0 && !is_wide).then(|| Blur::new(radius, size, is_tile)),
            wide: is_wide.then(|| Downsampled::new(canvas, 0.8 * finish.blur, size, is_tile)),
            glow: (finish.bloom > 0.0).then(|| Downsampled::new(canvas, glow_pitch, size, is_tile)),
            grain: (finish.grain > 0.0).then(|| Grain::new(canvas, size, finish.key, is_tile)),
            has_downsampled: false,
        }
    }

    /// How many rows above and below a band it has to see.
    pub fn margin(&self) -> u32 {
        if self.narrow.is_some() { TILE as u32 } else { 0 }
    }

    pub fn is_ready(&self) -> bool {
        let wraps = self.narrow.is_some() && self.finish.is_tile;
        self.has_downsampled || self.wide.is_none() && self.glow.is_none() && !wraps
    }

    /// Takes in the next rows, from the top down. After the last it is ready.
    pub fn downsample(&mut self, stack: &LayerStack, rows: Range<u32>, alpha: Alpha) {
        let strips = rows.start as usize / TILE..(rows.end as usize).div_ceil(TILE);
        self.has_downsampled = rows.end as usize == self.size[1];
        if let Some(blur) = &mut self.narrow {
            blur.keep_edges(stack, strips.clone(), alpha);
        }
        let glow = Some(FULL_BLOOM * self.finish.bloom);
        for (small, glow) in [(&mut self.wide, None), (&mut self.glow, glow)] {
            let Some(small) = small else { continue };
            small.gather(stack, strips.clone(), alpha);
            if self.has_downsampled {
                small.complete(self.finish.blur, glow);
            }
        }
    }

    /// Calls `read` with the light of the tile in this column and row of the picture's, and with what
    /// is still to be done to it.
    pub(super) fn read(
        &self,
        stack: &LayerStack,
        tile @ [column, strip]: [usize; 2],
        alpha: Alpha,
        FinishBuffers { tiles, glow, between, around, specks }: &mut FinishBuffers,
        read: &mut dyn FnMut(Source, Option<&Grade>),
    ) {
        let Finish { bloom, grain, vignette, exposure, dimming, .. } = self.finish;
        let grade = ([bloom, grain, vignette, exposure, dimming] != [0.0; 5]).then(|| Grade {
            glow: self.glow.as_ref().map(|small| small.enlarge(tile, glow)),
            specks: self.grain.as_ref().map(|grain| grain.specks(tile, specks)),
            grain: FULL_GRAIN * grain,
            vignette: FULL_VIGNETTE * vignette,
            squares: [0, 1].map(|axis| Grade::squares(tile[axis], self.size[axis])),
            exposure: libm::exp2f(exposure),
            kept: 1.0 - dimming,
        });
        let mut read = |source: Source| read(source, grade.as_ref());
        if let Some(wide) = &self.wide {
            let (enlarged, light) = (wide.enlarge(tile, between), tiles[0].overwrite());
            enlarged.fill(light.chunks_exact_mut(ROW));
            read(Source::Planes(as_planes(light)));
        } else if let Some(blur) = &self.narrow {
            let [spare, light] = tiles;
            blur.show(stack, tile, alpha, (spare, around), light.overwrite());
            read(Source::pixels(light.stored()));
        } else {
            stack.read(stack.index(column, strip), alpha, tiles, &mut read);
        }
    }
}
