//! Filled outlines, with their coverage from tiny-skia.

use kurbo::{BezPath, PathEl};
use tiny_skia::{FillRule, Mask, Path, PathBuilder, Transform};

use super::ink::Ink;
use super::patch::{Cover, Patch};
use super::tile::TILE;
use crate::canvas::Fill;
use crate::canvas::fill::Spread;
use crate::math::Point;

/// An outline in pixels.
pub(super) struct Outline(Path);

impl Outline {
    /// None if it is empty or not finite.
    pub fn new(outline: &BezPath, zoom: Point) -> Option<Self> {
        let mut builder = PathBuilder::new();
        let (x, y) = (|p: kurbo::Point| p.x as f32 * zoom.x, |p: kurbo::Point| p.y as f32 * zoom.y);
        for element in outline {
            match element {
                PathEl::MoveTo(p) => builder.move_to(x(p), y(p)),
                PathEl::LineTo(p) => builder.line_to(x(p), y(p)),
                PathEl::QuadTo(a, p) => builder.quad_to(x(a), y(a), x(p), y(p)),
                PathEl::CurveTo(a, b, p) => builder.cubic_to(x(a), y(a), x(b), y(b), x(p), y(p)),
                PathEl::ClosePath => builder.close(),
            }
        }
        builder.finish().map(Self)
    }

    /// How much it covers of each pixel of a tile, from 0 to 255 by the non-zero rule, if of any.
    pub fn covers(&self, [left, top]: [u32; 2]) -> Option<Vec<u8>> {
        let mut mask = Mask::new(TILE as u32, TILE as u32)?;
        let shift = Transform::from_translate(-(left as f32), -(top as f32));
        mask.fill_path(&self.0, FillRule::Winding, true, shift);
        Some(mask.take()).filter(|covers| covers.iter().any(|&cover| cover != 0))
    }
}

impl Ink {
    /// Fills an outline given in canvas units.
    pub(super) fn fill(&mut self, outline: &BezPath, fill: &Fill) {
        let Some(outline) = Outline::new(outline, self.zoom) else { return };
        let (area, pitch) = (outline.0.bounds(), 2.0 / (self.zoom.x + self.zoom.y));
        let area = [area.left(), area.top(), area.right(), area.bottom()];
        self.shade(area, fill.blend, &|patch, origin| {
            let Some(covers) = outline.covers(origin) else { return };
            paint(patch, fill, &covers, pitch);
            for (alpha, &cover) in patch.alpha.iter_mut().zip(&covers) {
                *alpha *= f32::from(cover) / 255.0;
            }
            patch.cover = Cover::ByAlpha;
        });
    }
}

/// Gives the covered pixels their light and opacity. `pitch` is the canvas units to a pixel.
fn paint(patch: &mut Patch, fill: &Fill, covers: &[u8], pitch: f32) {
    let points = patch.points().map(|point| fill.from_canvas.apply(point));
    let places: Vec<f32> = match fill.spread {
        Spread::Flat => vec![0.0; covers.len()],
        Spread::Linear(..) | Spread::Radial(..) => {
            patch.points().map(|point| fill.share_at(point)).collect()
        }
        Spread::Picture { ref image, corner, size } => {
            let [width, height] = image.size().map(|side| side as f32);
            let zoom = Point::new(width / size.x, height / size.y);
            let footprint = pitch * fill.from_canvas.zoom() * (zoom.x * zoom.y).abs().sqrt();
            for (i, point) in points.enumerate().filter(|&(i, _)| covers[i] != 0) {
                let place = Point::new((point - corner).x * zoom.x, (point - corner).y * zoom.y);
                let [light @ .., alpha] = image.sample(place, footprint);
                [patch.light[0][i], patch.light[1][i], patch.light[2][i]] =
                    light.map(|light| light / alpha);
                patch.alpha[i] = alpha * fill.opacity;
            }
            return;
        }
    };
    let planes = patch.light.each_mut().map(|plane| &mut plane[..]);
    let opacity = fill.opacity * fill.paint.fill(&places, planes);
    patch.alpha.fill(opacity);
}
