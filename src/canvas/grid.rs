//! Drawing a [`Grid`].

use super::{Canvas, Palette, Patch};
use crate::sim::Grid;

impl Canvas {
    /// Colours every pixel by a grid: 0 is the palette's first colour, and 1 its last. It is smooth at
    /// any size. For a tone curve, light or opacity of your own, call [`Patch::grid`] in
    /// [`shade`](Self::shade). A pen cannot draw this, so SVG leaves it out.
    ///
    /// Where a transform shows what lies beyond the grid, that repeats if the grid wraps, and is
    /// otherwise as at its edge. [`clip`](Self::clip) cuts it off.
    pub fn grid(&mut self, grid: &Grid, palette: &Palette) {
        self.shade(|patch| patch.paint(palette, &patch.grid(grid)));
    }
}

impl Patch {
    /// A grid's number at each pixel. The blend is bicubic, so beside a sharp step it may overshoot by a
    /// few hundredths of that step. Where the picture is upright, a pixel that covers up to 16 × 16 cells
    /// gets their mean.
    ///
    /// ```
    /// # use flowfield::prelude::*;
    /// # fn draw(trail: &Grid, palette: &Palette, canvas: &mut Canvas) {
    /// canvas.shade(|patch| {
    ///     let tones: Vec<f32> = patch.grid(trail).iter().map(|v| v / (v.abs() + 4.0)).collect();
    ///     patch.paint(palette, &tones);
    ///     patch.opacity(&tones);
    /// });
    /// # }
    /// ```
    pub fn grid(&self, grid: &Grid) -> Vec<f32> {
        match self.is_turned() {
            true => self.points().map(|point| grid.bicubic(point)).collect(),
            false => grid.resample(self.xs(), self.ys()),
        }
    }
}
