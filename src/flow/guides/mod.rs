//! Guides: curves, vortices, attractors and obstacles that direct a sketch's field from outside the sketch.
//!
//! All of them act on a field linearly, so together they are one matrix and one vector at each place.
//! `steering.rs` works those out once on a grid, and a point then costs the same for any number of guides.

mod arrows;
mod bake;
mod body;
mod guide;
mod guided;
mod outline_distance;
mod poisson;
mod potential;
mod steering;

pub(crate) use arrows::{Arrows, Probe};
pub(crate) use guide::{Form, Guide, Solid};
pub(crate) use steering::Guides;
