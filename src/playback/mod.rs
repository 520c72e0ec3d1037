//! Playing a piece and changing it live. The window and the page follow these rules.

mod cross_fade;
mod history;
mod preview;
mod renderer;
mod session;
mod transport;

pub(crate) use cross_fade::mix;
#[cfg(target_family = "wasm")]
pub(crate) use preview::MAX_SIDE;
pub(crate) use preview::Preview;
pub(crate) use renderer::{LocalRenderer, Picture, RenderState, Renderer, Sketches};
pub(crate) use session::{Cue, Outcome, Outgoing, Revision, Session};
pub(crate) use transport::Transport;
