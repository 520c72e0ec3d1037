//! Drawing in space.

use super::Canvas;
use super::extent::Extent;
use crate::canvas::depth::{Camera, Canvas3, ProjectedVertex};

impl Canvas {
    /// Draws lines and dots in space, as a camera sees them. The picture is one mark: it lies over
    /// earlier ink, and transforms, clips and symmetry act on it as a whole.
    ///
    /// A PDF has it as pixels. A pen draws each line whole and sharp, in its mean colour, from the
    /// farthest to the nearest, and lifts where the fog hides it.
    ///
    /// ```
    /// # use flowfield::prelude::*;
    /// # fn draw(cx: &Context, canvas: &mut Canvas) {
    /// let camera = Camera::orbit(3.2, cx.phase_or(12.0)).focus(2.9).aperture(13.0);
    /// let line = Curl3::new(cx.noise()).trace(Point3::ZERO, 70);
    /// canvas.camera(&camera, |c| {
    ///     c.path(&line, Stroke::new(3.0, WHITE).taper(0.0, 0.5));
    ///     c.dot(line[0], 5.0, WHITE);
    /// });
    /// # }
    /// ```
    pub fn camera(&mut self, camera: &Camera, draw: impl FnOnce(&mut Canvas3)) {
        let mut marks = Canvas3::new();
        draw(&mut marks);
        let camera = if self.is_plot { camera.aperture(0.0) } else { *camera };
        let projection = marks.project(&camera, self.size);
        let extent = |line: &[ProjectedVertex]| {
            let reach = line.iter().map(|own| own.radius + own.blur.abs()).fold(0.0, f32::max);
            Extent::of(line.iter().map(|own| own.point), reach)
        };
        let extents = || projection.each_line().filter_map(extent).collect();
        self.each_mark(extents, |layer, _, view| {
            layer.surface.projection(&projection, view.transform());
        });
    }
}
