use super::coordinates::Coordinates;
use super::paper::PaperGrain;
use super::pixels::TileTarget;
use super::spine::{Spine, Vertex};
use crate::canvas::brush::BrushMark;

/// What a medium does with a stroke.
pub(super) struct Kernel {
    /// Gives the spine what a hand would: a waver, or changes of pressure.
    pub shape: fn(&BrushMark, &mut [Vertex]),
    /// Whether a stroke that crosses itself runs together. If not, each pass lays more ink.
    pub merges: bool,
    pub shade: fn(&BrushMark, &Spine, &Coordinates, &mut PaperGrain, &mut TileTarget),
}
