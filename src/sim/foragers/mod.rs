//! The agents of a slime mould.

mod batch;
mod instinct;
mod surroundings;
mod swarm;
#[cfg(test)]
mod tests;

pub use instinct::{Habit, Instinct};
pub use swarm::Foragers;
