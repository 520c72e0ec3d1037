//! Whether translucent paths lie on each other so often that a PDF would show another picture.
//!
//! Paint can be stored to look right on one backdrop, but not also on itself: faint light lines that pile up would
//! burn out to white. So both ways of blending are tried at a grid of points.

use kurbo::{PathEl, Rect};
use tiny_skia::{FillRule, Mask, PathBuilder, Transform};

use super::opacity::Blending;
use crate::canvas::{Blend, Color, PaintedPath, encode};
use crate::math::lerp;

/// The points along each side of the canvas.
const GRID: usize = 96;
/// A point is wrong if a channel is out by this many levels.
const WRONG_LEVELS: f32 = 16.0;
/// The share of the points that may be wrong.
const TOLERATED: f32 = 0.02;

pub(super) fn piles_up(paths: &[PaintedPath], canvas: [u32; 2], backdrop: Color) -> bool {
    if paths.iter().filter(|path| path.opacity < 1.0).count() < 2 {
        return false;
    }
    let blending = Blending { backdrop, blend: Blend::Over };
    let mut points = vec![(backdrop.rgb, backdrop.to_rgb8().map(f32::from)); GRID * GRID];
    for path in paths {
        let color = path.colors[path.colors.len() / 2];
        let stored = blending.opacity(color, path.opacity);
        let paint = blending.color(color, path.opacity, stored);
        for index in covered(path, canvas).unwrap_or_default() {
            let (light, levels) = &mut points[index];
            *light = [0, 1, 2].map(|i| lerp(light[i], color.rgb[i], path.opacity));
            *levels = [0, 1, 2].map(|i| lerp(levels[i], paint[i].into(), stored));
        }
    }
    let is_wrong = |(light, levels): &&([f32; 3], [f32; 3])| {
        (0..3).any(|i| (255.0 * encode(light[i]) - levels[i]).abs() > WRONG_LEVELS)
    };
    points.iter().filter(is_wrong).count() as f32 > TOLERATED * points.len() as f32
}

/// The numbers of the points that a path covers, whatever its clips.
fn covered(painted: &PaintedPath, canvas: [u32; 2]) -> Option<Vec<usize>> {
    let mut builder = PathBuilder::new();
    kurbo::flatten(&painted.path, 0.2, |element| match element {
        PathEl::MoveTo(to) => builder.move_to(to.x as f32, to.y as f32),
        PathEl::LineTo(to) => builder.line_to(to.x as f32, to.y as f32),
        _ => builder.close(),
    });
    let mut path = builder.finish()?;
    if let Some((width, _)) = painted.stroke {
        let line_join = tiny_skia::LineJoin::Bevel;
        path = path.stroke(&tiny_skia::Stroke { width, line_join, ..Default::default() }, 1.0)?;
    }
    let [across, down] = canvas.map(|side| GRID as f32 / side as f32);
    let path = path.transform(Transform::from_scale(across, down))?;
    let [left, top, right, bottom] = {
        let bounds = path.bounds();
        [bounds.left(), bounds.top(), bounds.right(), bounds.bottom()].map(f64::from)
    };
    let area = Rect::new(left, top, right, bottom).expand().intersect(Rect::new(
        0.0,
        0.0,
        GRID as f64,
        GRID as f64,
    ));
    let (mut mask, width) =
        (Mask::new(area.width() as u32, area.height() as u32)?, area.width() as usize);
    mask.fill_path(
        &path,
        FillRule::Winding,
        false,
        Transform::from_translate(-area.x0 as f32, -area.y0 as f32),
    );
    let inside = mask.data().iter().enumerate().filter(|(_, level)| **level > 0);
    Some(
        inside
            .map(|(i, _)| (area.y0 as usize + i / width) * GRID + area.x0 as usize + i % width)
            .collect(),
    )
}
