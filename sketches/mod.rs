//! The bundled sketches. They are part of the library, so that any program can have them as layers, but
//! they use only its public API. `src/bundled.rs` lists them.

pub mod clouds;
pub mod contours;
mod emblem;
#[path = "flowfield.rs"]
pub mod flow;
pub mod fluid;
pub mod gather;
pub mod growth;
pub mod lettering;
pub mod lic;
pub mod picture;
pub mod portrait;
pub mod ribbons;
pub mod ridged;
pub mod ridgelines;
pub mod shape;
pub mod slime;
pub mod streamlines;
pub mod tendrils;
pub mod terrain;
pub mod text;
pub mod warp;
mod wind;
