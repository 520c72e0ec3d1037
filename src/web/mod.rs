//! The web: a piece as one HTML file, the player inside it, and the links to what it shows.

// Only a browser changes a visit, or writes its address.
#[cfg_attr(not(target_family = "wasm"), allow(dead_code))]
mod address;
#[cfg_attr(not(target_family = "wasm"), allow(dead_code))]
mod budget;
#[cfg(not(target_family = "wasm"))]
mod html;
#[cfg(not(target_family = "wasm"))]
mod link;
#[cfg(target_family = "wasm")]
pub(crate) mod player;
#[cfg_attr(not(target_family = "wasm"), allow(dead_code))]
mod url_state;

#[cfg(not(target_family = "wasm"))]
pub(crate) use html::Publication;
#[cfg(not(target_family = "wasm"))]
pub(crate) use link::Link;
