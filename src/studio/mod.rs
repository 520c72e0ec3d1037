//! The window. It shows the engine's latest picture and sends it commands, so a slow sketch never
//! holds up the controls.

mod controls;
mod keys;
mod panel;
mod stage;
mod window;

pub(crate) use window::run;
