//! What a sketch draws on. The same calls go to pixels or to a record of lines.

mod brush;
mod clip;
mod color;
mod depth;
mod draw;
mod dye;
mod fill;
mod graphic;
mod grid;
mod image;
mod image_sampler;
mod layer;
mod lic;
mod paint;
mod palette;
mod path;
mod raster;
mod steps;
mod stroke;
mod surface;
mod symmetry;
mod vector;
mod view;

pub use self::image::Image;
pub(crate) use self::image::{premultiplied, srgb_lights};
pub use self::palette::Palette;
pub use brush::{Brush, Medium};
pub(crate) use clip::split_line;
pub use color::Color;
pub(crate) use color::{MAX_COLORS, encode, parse_colors};
pub use depth::{Camera, Canvas3, Projected};
pub use draw::Canvas;
pub use dye::DyeStyle;
pub use fill::Fill;
pub use graphic::Graphic;
pub use image_sampler::Sampler;
pub use lic::{Lic, Streaks};
pub use paint::{Blend, Paint};
pub use raster::Patch;
pub(crate) use raster::{
    Alpha, Encoding, FADE_CYCLE, Finish, Finisher, FrameMean, LayerStack, MatteMode, StackLayer,
    TILE, dither_at,
};
pub use stroke::{Cap, Segment, Stroke};
pub use symmetry::Symmetry;
pub(crate) use vector::{
    Figure, Form, Gradient, Line, LinePoint, PaintPass, PaintedPath, PathLayer,
};
