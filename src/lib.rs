//! A creative-coding framework for sketches driven by noise.
//!
//! A picture is a pure function of a small saved [`Piece`], so whatever you see in the window can
//! be rendered again at any size, with no display and no GPU. This is a whole program, with a
//! window, a panel for its parameters, and every export:
//!
//! ```no_run
#![doc = include_str!("cli/template.rs")]
//! ```
//!
//! - [`Sketch`], [`params!`] and [`App`] make a program.
//! - [`Noise`] is the noise. [`Field`], [`Particles`], [`Streamlines`] and [`Relief`] follow it.
//! - [`Grid`], [`Neighbours`] and [`Fluid`] are for simulations, which [`Memory::checkpoints`] lets you seek.
//! - [`Canvas`] draws.
//! - [`Piece`] opens and exports from code, and [`Player`] gives the pixels.

#![deny(unsafe_code)]
#![warn(missing_docs, missing_debug_implementations)]
// A page's player uses only a part of the library. The other builds find what nothing uses.
#![cfg_attr(target_family = "wasm", allow(dead_code, unused_imports, clippy::drop_non_drop))]

// The bundled sketches are written as anyone else's are.
extern crate self as flowfield;

// Each of these uses only the ones before it, which a test checks. Blank lines keep rustfmt from sorting them.
mod child_guard;
mod error;
// Each build, and each system, can lack other things.
#[allow(dead_code)]
mod install;
mod memory_check;
mod parallel;
mod paths;
mod sort;
mod warning;

mod math;

mod noise;

mod flow;

mod limits;

mod sim;

mod units;

mod sound;

mod formula;

mod text;

mod canvas;

mod ffmpeg;

mod import;

mod sketch;

mod bundled;

mod timeline;

mod piece;

mod player;

mod render;

mod plotter;

mod print;

mod export;

#[cfg_attr(not(any(feature = "window", feature = "light")), allow(dead_code, unused_imports))]
mod playback;

#[cfg(not(target_family = "wasm"))]
mod code;

mod web;

// Without a window only the tests drive the engine, but live code still draws through it.
#[cfg_attr(not(any(feature = "window", feature = "light")), allow(dead_code, unused_imports))]
#[cfg(not(target_family = "wasm"))]
mod live;

#[cfg(any(feature = "window", feature = "light"))]
mod studio;

#[cfg(not(target_family = "wasm"))]
mod cli;

mod app;

#[cfg(test)]
mod properties;
#[cfg(test)]
mod test_support;

pub use app::App;
pub use canvas::{
    Blend, Brush, Canvas, Cap, Color, DyeStyle, Fill, Medium, Paint, Palette, Patch, Segment,
    Stroke,
};
pub use canvas::{Camera, Canvas3, Projected};
pub use error::Error;
pub use flow::{
    AngleField, Attractor, Barrier, Context, Contour, CurlField, Edge, Field, Flow, Flows, Mask,
    MaskField, Obstacle, Particle, Particles, Relief, Streamline, Streamlines, Vortex,
};
pub use flow::{Curl3, FieldData, MeasuredField};
pub use math::{Point, Point3, Random, lerp, pow, smoothstep};
pub use noise::{Basis, Drift, Fractal, Noise};
pub use piece::Piece;
pub use player::Player;
pub use sim::{Behaviour, Dye, Fluid, Foragers, Grid, Located, Movement, Neighbour, Neighbours};
pub use sketch::{DrawParams, Memory, Params, Sketch, Tiling};

/// What a sketch needs: `use flowfield::prelude::*`.
pub mod prelude {
    pub use std::process::ExitCode;

    pub use crate::drawing::*;
    pub use crate::{
        AngleField, App, Attractor, Basis, Behaviour, Blend, Brush, Canvas, Cap, Color, Context,
        CurlField, DrawParams, Drift, Dye, DyeStyle, Edge, Field, Fill, Flow, Fluid, Foragers,
        Fractal, Grid, Located, Mask, MaskField, Medium, Memory, Movement, Neighbour, Neighbours,
        Noise, Palette, Particles, Patch, Point, Random, Relief, Segment, Sketch, Streamlines,
        Stroke, Tiling, Vortex, choice, lerp, params, pow, smoothstep,
    };
    pub use crate::{Camera, Canvas3, Curl3, Point3};

    /// [`Color::WHITE`].
    pub const WHITE: Color = Color::WHITE;
    /// [`Color::BLACK`].
    pub const BLACK: Color = Color::BLACK;
}

/// Shapes, type, images, measured fields, transforms and formulas. The [`prelude`] has them all.
pub mod drawing {
    pub use crate::canvas::{Graphic, Image, Lic, Sampler, Streaks, Symmetry};
    pub use crate::flow::{FieldData, ImageField};
    pub use crate::formula::{Formula, FormulaField};
    pub use crate::math::{Bounds, Shape, Transform};
    pub use crate::sketch::{Composition, Density, Layout, NoiseParams};
    pub use crate::text::{Align, Anchor, Font, Letter, Text};
}

/// What the macros expand to. It is not part of the API, and may change in any release.
#[doc(hidden)]
pub mod __private {
    pub use crate::app::{bundled_app, page_app};
    pub use crate::bundled::each as sketches;
    #[cfg(not(target_family = "wasm"))]
    pub use crate::code::carry_players;
    pub use crate::sketch::{
        Modifier, Param, Source, Spec, declare, declare_group, link_readers, log, redeclare,
        restart, when,
    };
}
