//! Why a window has closed, or could not open.

use std::sync::{Arc, OnceLock};

use crate::error::Result;

/// Why a host could not open its window, or keep it open.
pub(super) enum Lack {
    Display,
    /// With the Debian package of a driver that needs no GPU.
    Driver(&'static str),
    Other(String),
}

/// Why the window closed, since a host has no way to return it. The first reason holds.
pub(super) type Ending = Arc<OnceLock<Result<()>>>;
