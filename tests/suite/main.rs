//! Every integration test, in one binary, because each binary has to link the window.

mod authoring;
mod canvas;
mod compatibility;
mod exports;
mod farm;
mod faults;
mod flow;
mod input;
mod noise;
mod pictures;
mod plots;
mod support;
mod time;
#[cfg(feature = "window")]
mod window;
