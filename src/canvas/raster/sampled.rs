//! An outline as tiny-skia covers it, with 4 × 4 samples to a pixel, for [`Image::drawn`].
//!
//! Such an image is data: a sketch may lay lines out by it, and a layout follows the last bit of every
//! pixel. So its anti-aliasing is part of the piece format, and cannot improve.
//!
//! [`Image::drawn`]: crate::Image::drawn

use kurbo::{BezPath, PathEl};
use tiny_skia::{FillRule, Mask, Path, PathBuilder, Transform};

use super::tile::TILE;
use crate::math::Point;

pub(super) struct SampledOutline {
    /// Left, top, right and bottom.
    pub extent: [f32; 4],
    rings: Vec<Path>,
}

impl SampledOutline {
    /// None if it is empty or not finite. Such an image has one pixel to a unit.
    pub fn new(path: &BezPath) -> Option<Self> {
        let place = crate::math::narrow;
        let build = |ring: &[PathEl]| {
            let mut builder = PathBuilder::new();
            for element in ring {
                match *element {
                    PathEl::MoveTo(p) => builder.move_to(place(p).x, place(p).y),
                    PathEl::LineTo(p) => builder.line_to(place(p).x, place(p).y),
                    PathEl::QuadTo(a, p) => {
                        let [a, p] = [a, p].map(&place);
                        builder.quad_to(a.x, a.y, p.x, p.y);
                    }
                    PathEl::CurveTo(a, b, p) => {
                        let [a, b, p] = [a, b, p].map(&place);
                        builder.cubic_to(a.x, a.y, b.x, b.y, p.x, p.y);
                    }
                    PathEl::ClosePath => builder.close(),
                }
            }
            builder.finish()
        };
        let rings = path.elements().chunk_by(|_, next| !matches!(next, PathEl::MoveTo(_)));
        let rings: Vec<Path> =
            rings.filter(|ring| ring.len() > 1).map(build).collect::<Option<_>>()?;
        let extents =
            rings.iter().map(Path::bounds).map(|b| [b.left(), b.top(), b.right(), b.bottom()]);
        let extent = extents
            .reduce(|a, b| [a[0].min(b[0]), a[1].min(b[1]), a[2].max(b[2]), a[3].max(b[3])])?;
        Some(Self { extent, rings })
    }

    /// How much it covers of each pixel of a tile, from 0 to 255, unless no ring is near.
    pub fn levels(&self, origin: [u32; 2]) -> Option<Vec<u8>> {
        let (origin, side) = (Point::from(origin.map(|edge| edge as f32)), TILE as f32);
        let mut near = PathBuilder::new();
        for ring in &self.rings {
            let b = ring.bounds();
            let (is_across, is_down) = (
                b.right() > origin.x && b.left() < origin.x + side,
                b.bottom() > origin.y && b.top() < origin.y + side,
            );
            if is_across && is_down {
                near.push_path(ring);
            }
        }
        if near.is_empty() {
            return None;
        }
        // Two specks keep the bounds of the whole, since what fits in a tile is cut up differently.
        for &[x, y] in self.extent.as_chunks().0 {
            near.move_to(x, y);
            near.line_to(x, y);
        }
        let path = near.finish()?.transform(Transform::from_translate(-origin.x, -origin.y))?;
        let mut mask = Mask::new(TILE as u32, TILE as u32)?;
        mask.fill_path(&path, FillRule::Winding, true, Transform::identity());
        Some(mask.take())
    }
}
