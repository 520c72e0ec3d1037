//! Lines and dots in space, and the camera that sees them. What comes out is a [`Projection`], which
//! `raster/depth/` draws and a plot traces.

mod camera;
mod frustum;
mod marks;
mod projection;
mod resample;
mod vertex;

pub use camera::Camera;
pub use frustum::Projected;
pub use marks::Canvas3;
pub(super) use projection::{ProjectedLine, Projection};
pub(super) use vertex::ProjectedVertex;
