//! The canvas's pixel surface: it turns lines and fills into marks and hands them to the bins in batches.

mod bins;
mod encoding;
mod fill;
mod finish;
mod ink;
mod knot;
mod levels;
mod outline;
mod patch;
mod resolve;
mod scan;
mod span;
mod stack;
mod stamp;
mod stencil;
mod surface;
mod swatch;
mod tile;
mod trailing;
mod trails;
mod waiting;

pub(crate) use encoding::{Alpha, Encoding, dither_at};
pub(crate) use finish::{Finish, Finisher};
pub(crate) use ink::{FADE_CYCLE, Ink};
pub use patch::Patch;
pub(crate) use stack::{Mean, Sheet, Stack};
pub(super) use stencil::Stencil;
pub(super) use surface::Raster;
pub(crate) use tile::TILE;
