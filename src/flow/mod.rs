//! Geometry that follows noise: fields, masks, particles, streamlines and contours. No pixels.

mod angle;
mod barrier;
mod context;
mod contours;
mod curl;
mod distance;
mod field;
mod forces;
mod grid;
pub(crate) mod guides;
mod image_field;
mod mask;
mod measured;
mod particles;
mod stitch;
mod streamlines;
mod symmetric;
mod target;

pub use angle::AngleField;
pub(crate) use angle::USUAL_SPAN;
pub use barrier::Barrier;
pub use context::Context;
pub(crate) use context::{Call, STEPS_PER_SECOND};
pub use contours::{Contour, Relief};
pub use curl::CurlField;
pub(crate) use field::barriers_and_obstacles;
pub use field::{Field, Flow, Flows, Obstacle};
pub use forces::{Attractor, Vortex};
pub use image_field::ImageField;
pub use mask::{Mask, MaskField};
pub(crate) use measured::Sample;
pub use measured::{FieldData, MeasuredField};
pub(crate) use particles::{Block, looped_lifetime};
pub use particles::{Edge, Particle, Particles};
pub use streamlines::{Streamline, Streamlines};
pub(crate) use symmetric::SymmetricField;
