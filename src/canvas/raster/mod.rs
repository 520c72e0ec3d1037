//! The canvas's pixel surface: it turns lines and fills into marks and hands them to the bins in batches.

mod batch;
mod bins;
mod blended;
mod blit;
mod capsule;
mod clip_mask;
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
mod queue;
mod resolve;
mod scan;
mod stack;
mod surface;
mod tile;

pub(super) use clip_mask::ClipMask;
pub(crate) use encoding::{Alpha, Encoding, dither_at};
pub(crate) use finish::{Finish, Finisher};
pub(crate) use ink::{FADE_CYCLE, Ink};
pub use patch::Patch;
pub(crate) use stack::{Mean, Stack, StackLayer};
pub(super) use surface::Raster;
pub(crate) use tile::TILE;
