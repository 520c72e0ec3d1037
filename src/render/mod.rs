//! Frames from a player: in bands when they are large, and on several threads.

mod frame;
mod page;
mod pipeline;
mod pool;
mod progress;
mod queue;
pub(crate) mod thumbnail;

pub(crate) use frame::{Camera, Rows};
pub(crate) use page::{MILLIMETRES_PER_INCH, Page, paper_of};
pub(crate) use pool::share;
pub(crate) use progress::{Progress, attend, wind};
pub(crate) use queue::Queue;
