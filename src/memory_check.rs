//! Asking for memory before a job takes it, since running out ends the process with no message.

use std::fmt::Display;

use crate::error::{Error, Result};

/// Less than this is not worth asking about.
const LITTLE: usize = 32 << 20;
/// For what the job needs besides.
const SPARE: usize = if cfg!(target_family = "wasm") { LITTLE } else { 256 << 20 };

/// Fails unless the system would grant this many more bytes. Nothing is written to them, so it
/// takes no time. A limit of our own would refuse pieces that a larger machine can draw.
pub(crate) fn check(bytes: usize, what: impl Display) -> Result<()> {
    let mut trial = Vec::<u8>::new();
    if bytes < LITTLE || trial.try_reserve_exact(bytes.saturating_add(SPARE)).is_ok() {
        std::hint::black_box(trial);
        return Ok(());
    }
    let gigabytes = (bytes.saturating_add(SPARE) as f64 / 1e8).ceil() / 10.0;
    Err(Error::failure(format!(
        "{what} would need another {gigabytes} GB of memory, which is more than can be had"
    )))
}

/// The bytes that the process holds, or 0 where the system does not say.
pub(crate) fn in_use() -> usize {
    cfg_select! {
        target_family = "wasm" => std::arch::wasm32::memory_size(0) << 16,
        _ => memory_stats::memory_stats().map_or(0, |used| used.physical_mem),
    }
}
