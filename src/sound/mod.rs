//! From samples to how loud each band is at each step. No files and no devices.

mod follower;
mod frame;
#[cfg(any(test, feature = "devices", windows, target_os = "macos"))]
mod listener;
mod meter;

pub(crate) use follower::envelopes;
pub(crate) use frame::{BANDS, Frame, Heard, to_frame};
#[cfg(any(test, feature = "devices", windows, target_os = "macos"))]
pub(crate) use listener::Listener;
pub(crate) use meter::Meter;
