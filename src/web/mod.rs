//! The web: a piece as one HTML file, the player inside it, and the links to what it shows.
//!
//! A page's player is the sketch's own program, built for WebAssembly, where `App::run` only keeps the
//! catalog. The page has the clock, and its worker calls the player with JSON both ways
//! (`page/protocol.d.ts`). A panic cannot unwind there, so the page starts another worker.
//!
//! To keep pages small, a bundled sketch gets a program of its own, and the readers of images, SVG and
//! fonts are linked only if they are needed. There is no LTO, so that an edit relinks in seconds.
//! The scripts are ES modules, typed in JSDoc, which `html.rs` joins into one.

// Only a browser changes a `UrlState`, or writes its address.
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
