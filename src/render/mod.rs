//! Frames from a player: in bands when they are large, and on several threads.

mod frame;
mod page;
mod pipeline;
mod pool;
mod progress;
mod queue;
mod shutter;
pub(crate) mod thumbnail;

pub(crate) use frame::{Band, FrameRenderer, Rows};
pub(crate) use page::{MILLIMETRES_PER_INCH, PRINT_DPI, Page, PaperLayout, paper_of};
pub(crate) use pool::{in_background, in_parallel};
pub(crate) use progress::{Progress, seek};
pub(crate) use queue::FrameQueue;
