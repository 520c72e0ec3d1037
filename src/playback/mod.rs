//! Playing a piece and changing it live. The window and the page follow these rules.

mod history;
mod renderer;
mod session;

pub(crate) use renderer::{LocalRenderer, Picture, RenderState, Renderer, Sketches};
pub(crate) use session::{Cue, Retired, Session};
