//! The rasteriser: the surface of pixels.
//!
//! Ink is premultiplied linear light in `f32`, in tiles of 64 × 64, and is laid over the background
//! last. Lines and fills are cut into primitives, which are sorted by tile. Tiles are drawn in
//! parallel, each in the order of the calls, so the number of threads changes no pixel.
//!
//! At 1080p the ink is 33 MB, and fetching it takes longer than most of what is done to it. So a
//! step's last batch is only sorted, and a tile gets its primitives when it is read: see
//! `pending_trails` and `queue`. `Canvas::flush` draws them for good, for a picture that is held
//! or that its finish reads more than once.

mod areas;
mod batch;
mod bins;
mod blended;
mod blit;
mod brush;
mod capsule;
mod capsule_blitter;
mod clip_mask;
mod composite;
mod depth;
mod encoder;
mod encoding;
mod fill;
mod finish;
mod hairline;
mod ink;
mod levels;
mod outline;
mod overlap;
mod palette_table;
mod patch;
mod pending_trails;
mod planes;
mod queue;
mod quick;
mod resolve;
mod sampled;
mod scan;
mod shading;
mod source;
mod spans;
mod srgb_mix;
mod stack;
mod surface;
mod tile;

pub(super) use clip_mask::ClipMask;
pub(crate) use composite::{MatteMode, StackLayer};
pub(crate) use encoding::{Alpha, Encoding, dither_at};
pub(crate) use finish::{Finish, Finisher};
pub(crate) use ink::{FADE_CYCLE, Ink};
pub use patch::Patch;
pub(crate) use stack::{FrameMean, LayerStack};
pub(super) use surface::Raster;
pub(crate) use tile::TILE;
