//! What an author writes against: the trait, its parameters, and the catalog of a program's sketches.

mod catalog;
mod composition;
mod condition;
mod entry;
mod files;
mod finish;
mod guide_settings;
mod guides;
mod json;
mod layer_settings;
mod layers;
mod memory;
mod names;
mod noise_params;
mod origin;
mod params;
mod points;
mod position;
mod spec;
mod tiling;
mod times;
mod value;

pub(crate) use catalog::{Catalog, Preset};
pub use composition::{Composition, Density, Layout};
pub(crate) use entry::{Entry, Functions, Layer, Running};
pub use files::link_readers;
pub(crate) use files::{Contents, FileKind, NamedFile};
pub(crate) use finish::finish_of;
pub(crate) use guide_settings::{GuideEntry, GuideKind, GuideSettings};
pub(crate) use layer_settings::{LayerSettings, Matte};
pub(crate) use layers::{check_guide_name, check_layer_name, free_layer_name};
pub use memory::Memory;
pub(crate) use memory::{Copier, Past, Snapshot};
pub use noise_params::NoiseParams;
pub(crate) use origin::{CodeName, Origin, Sources, other_code};
pub use params::{
    DrawParams, Modifier, Param, Params, Source, declare, declare_group, log, redeclare, restart,
    when,
};
pub(crate) use points::Points;
pub(crate) use position::Position;
pub(crate) use spec::Group;
pub use spec::Spec;
pub use tiling::Tiling;
pub(crate) use times::{Times, steps_in};
pub(crate) use value::{Kind, Value, is_same};

use crate::canvas::Canvas;
use crate::flow::Context;
use crate::math::Point;

/// A picture that changes step by step, 60 steps to the second.
///
/// Everything a sketch does must follow from its [`Context`] and its parameters: no clock, no
/// files, no unseeded randomness. That is what lets any moment be drawn again, at any size.
///
/// ```
/// use flowfield::prelude::*;
///
/// params! {
///     pub struct Params {
///         /// How big the dot is.
///         radius: f32 = 40.0, 1.0..=200.0;
///     }
/// }
///
/// struct Dot;
///
/// impl Sketch for Dot {
///     const NAME: &str = "dot";
///     type Params = Params;
///
///     fn new(_: &Context, _: &Params) -> Self {
///         Dot
///     }
///
///     fn draw(&self, cx: &Context, p: &Params, canvas: &mut Canvas) {
///         canvas.circle(cx.center(), p.radius, Color::WHITE);
///     }
///
///     fn memory(_: &Params) -> Memory {
///         Memory::NONE
///     }
/// }
///
/// let mut player = flowfield::Player::new(&flowfield::Piece::new::<Dot>(7), [80, 60])?;
/// player.seek(0)?;
/// assert_eq!(player.pixels()[(30 * 80 + 40) * 4..][..4], [255; 4]);
/// # Ok::<(), flowfield::Error>(())
/// ```
pub trait Sketch: Sized + Send + 'static {
    /// What the command line and pieces call it.
    const NAME: &str;
    /// One line for `list` and the sketch picker.
    const DESCRIPTION: &str = "";
    /// The default canvas, in canvas units.
    const CANVAS: [u32; 2] = [800, 600];

    /// A struct declared with [`params!`](crate::params), or `()`.
    type Params: Params;

    /// Sets the sketch up. The player calls it again for a new seed, and when it seeks.
    fn new(cx: &Context, params: &Self::Params) -> Self;

    /// Moves one step on. It runs before each `draw`, the first included.
    fn update(&mut self, cx: &Context, params: &Self::Params) {
        let _ = (cx, params);
    }

    /// Draws this step over what earlier steps left. Its parameters are `Self::Params`, and any of a `draw` block.
    fn draw(&self, cx: &Context, params: &DrawParams<Self::Params>, canvas: &mut Canvas);

    /// After how many steps the past stops mattering: [`Memory::NONE`] if each step is a whole
    /// picture, or [`Memory::trails`] for particles on a fading canvas. The sketch can then be looped,
    /// and any step is reached in bounded time. A simulation, whose past always matters, says
    /// [`Memory::checkpoints`]. With [`Memory::UNKNOWN`] it replays from the start.
    ///
    /// If the particles turn out to live longer than this says, or the ink to fade more slowly, the
    /// player goes by what it has seen.
    fn memory(params: &DrawParams<Self::Params>) -> Memory;

    /// Whether it can make a tile of this size with these parameters, and how. A piece that asks for a
    /// tile fails unless the sketch says that it can.
    fn tiling(params: &DrawParams<Self::Params>, size: Point) -> Tiling {
        let _ = (params, size);
        Tiling::Never(
            "its code does not say how; give it a `tiling` method that returns Tiling::Pattern or Tiling::Motif",
        )
    }
}
