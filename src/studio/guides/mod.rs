//! Drawing and changing guides: their part of the panel, and their lines and handles on the picture.

pub(super) mod arrows;
mod figure;
mod freehand;
pub(super) mod list;
pub(super) mod overlay;
mod selection;

pub(super) use selection::Guiding;
