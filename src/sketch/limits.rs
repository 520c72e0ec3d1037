//! The limits that every input is held to before anything is allocated for it.

use crate::flow::STEPS_PER_SECOND;

/// Pixels, or canvas units, along one side.
pub const SIDE: u32 = 32_768;
/// Steps in a piece: 24 hours.
pub const STEPS: u32 = 24 * 60 * 60 * STEPS_PER_SECOND;
/// Bytes in the text of a piece.
pub const PIECE_BYTES: usize = 64 << 20;
/// Steps that may be run to warm up a loop: half an hour.
pub const WARM_UP: u64 = 30 * 60 * STEPS_PER_SECOND as u64;
