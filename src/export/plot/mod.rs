//! The lines that a pen draws.

pub(super) mod pens;
pub(super) mod polyline;
