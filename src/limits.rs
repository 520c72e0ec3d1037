//! The limits that every input is held to before anything is allocated for it.

use crate::error::{Error, Result};
use crate::flow::STEPS_PER_SECOND;

/// Pixels, or canvas units, along one side.
pub const SIDE: u32 = 32_768;
/// Steps in a piece: 24 hours.
pub const STEPS: u32 = 24 * 60 * 60 * STEPS_PER_SECOND;
/// Layers in a piece.
pub const LAYERS: usize = 32;
/// Guides in a piece.
pub const GUIDES: usize = 64;
/// Points in one guide's curve or outline.
pub const GUIDE_POINTS: usize = 1000;
/// The longest that one change may take.
pub const GLIDE_SECONDS: u32 = 600;
/// Bytes in the text of a piece.
pub const PIECE_BYTES: usize = 64 << 20;
/// Steps that may be run to warm up a loop: half an hour.
pub const WARM_UP: u64 = 30 * 60 * STEPS_PER_SECOND as u64;
/// The cache in which live code is built.
pub const CACHE_MEGABYTES: u32 = 2048;
/// The memory of live code that is drawing for a window.
pub const MEMORY_MEGABYTES: u32 = 4096;

/// The memory of all the checkpoints of simulations. A browser may be a phone's.
pub const CHECKPOINT_MEGABYTES: u32 = if cfg!(target_family = "wasm") { 128 } else { 512 };
/// The environment variable that changes it.
pub const CHECKPOINT_VARIABLE: &str = "FLOWFIELD_CHECKPOINT_MB";

/// A limit that an environment variable can change.
pub fn from_variable(variable: &str, default: u32) -> Result<u64> {
    let given = std::env::var(variable).ok().filter(|text| !text.is_empty());
    let limit = given.map_or(Ok(default), |text| {
        let number = text.trim().parse().ok().filter(|&number| number > 0);
        number.ok_or_else(|| Error::usage(format!("{text:?} is not a whole number above 0")))
    });
    limit.map(u64::from).map_err(|error| error.at(variable))
}

/// The seconds that a sketch may run unseen before a cut. They are all run within one step.
pub(crate) const PREROLL_SECONDS: f64 = 10.0;
/// The most pictures that a shutter may be asked to blend into a frame.
pub(crate) const SAMPLES: u32 = 1024;
