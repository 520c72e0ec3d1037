//! Live code draws in a child process, so that whatever it does, the piece, the history and a
//! recording are safe in this one. The child holds nothing else, so it can be killed and started again
//! at any time. An export from the window gets a child of its own, unless the piece has a simulation, whose
//! checkpoints are in the child that draws it. A command with no window uses
//! none: it hands its whole command line to the built program.

mod describe;
mod exports;
mod process;
mod remote;
mod serve;
mod wire;

pub(crate) use serve::serve;

use crate::error::Result;
use crate::limits;

/// The flag that makes a program draw for a window.
pub(crate) const FLAG: &str = "renderer";
/// The status with which a child ends itself for taking too much memory.
const OUT_OF_MEMORY: i32 = 86;

fn memory_limit() -> Result<u64> {
    limits::from_variable("FLOWFIELD_MEMORY_MB", limits::MEMORY_MEGABYTES)
}
