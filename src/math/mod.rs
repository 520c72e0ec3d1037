//! Points, random streams and SIMD dispatch. Everything here gives the same bits on every machine.

mod point;
mod point3;
mod random;
mod scalar;
mod shape;
pub(crate) mod simd;
mod transform;
pub(crate) mod trig;
mod wrap;

pub use point::Point;
pub(crate) use point::{narrow, widen};
pub use point3::Point3;
pub use random::Random;
pub(crate) use random::{hash, unit};
pub(crate) use scalar::clamp_up_to;
pub use scalar::{lerp, pow, smoothstep};
pub use shape::{Bounds, Shape};
pub use transform::Transform;
pub(crate) use wrap::Wrap;
