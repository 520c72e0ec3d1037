//! Every integration test, in one binary, because each binary has to link the window.

mod authoring;
mod canvas;
mod code;
mod compatibility;
mod exports;
mod farm;
mod faults;
mod ffmpeg;
mod flow;
mod groups;
mod images;
mod input;
mod interrupts;
mod library;
#[cfg(any(feature = "window", feature = "light"))]
mod live_code;
mod logos;
mod masks;
mod noise;
mod pictures;
mod plots;
#[cfg(any(feature = "window", feature = "light"))]
mod screen;
mod shapes;
mod support;
mod text;
mod time;
#[cfg(any(feature = "window", feature = "light"))]
mod window;
