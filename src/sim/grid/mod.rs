//! Numbers at a fixed resolution over the canvas.

mod axis;
mod blur;
mod deposit;
mod resample;
mod sort;
#[cfg(test)]
mod tests;
mod values;

pub(super) use deposit::RUN;
pub use values::Grid;
