//! Filled outlines, with their coverage from tiny-skia.

use kurbo::{BezPath, PathEl};
use tiny_skia::{FillRule, Mask, PathBuilder, Transform};

use super::ink::Ink;
use super::patch::Cover;
use super::tile::TILE;
use crate::canvas::Fill;

impl Ink {
    /// Fills an outline given in canvas units, by the non-zero rule.
    pub(super) fn fill(&mut self, outline: &BezPath, fill: &Fill) {
        let mut builder = PathBuilder::new();
        let (x, y) = (
            |p: kurbo::Point| p.x as f32 * self.zoom.x,
            |p: kurbo::Point| p.y as f32 * self.zoom.y,
        );
        for element in outline {
            match element {
                PathEl::MoveTo(p) => builder.move_to(x(p), y(p)),
                PathEl::LineTo(p) => builder.line_to(x(p), y(p)),
                PathEl::QuadTo(a, p) => builder.quad_to(x(a), y(a), x(p), y(p)),
                PathEl::CurveTo(a, b, p) => builder.cubic_to(x(a), y(a), x(b), y(b), x(p), y(p)),
                PathEl::ClosePath => builder.close(),
            }
        }
        // An outline that is empty or not finite has nothing to draw.
        let Some(path) = builder.finish() else { return };
        let area = path.bounds();
        self.shade(
            [area.left(), area.top(), area.right(), area.bottom()],
            fill.blend,
            &|patch, [left, top]| {
                let Some(mut mask) = Mask::new(TILE as u32, TILE as u32) else { return };
                mask.fill_path(
                    &path,
                    FillRule::Winding,
                    true,
                    Transform::from_translate(-(left as f32), -(top as f32)),
                );
                if mask.data().iter().all(|&cover| cover == 0) {
                    return;
                }
                let places: Vec<f32> = patch.points().map(|point| fill.spread.at(point)).collect();
                let opacity = fill.opacity
                    * fill.paint.fill(&places, patch.light.each_mut().map(|plane| &mut plane[..]));
                for (alpha, &cover) in patch.alpha.iter_mut().zip(mask.data()) {
                    *alpha = opacity * (f32::from(cover) / 255.0);
                }
                patch.cover = Cover::ByAlpha;
            },
        );
    }
}
