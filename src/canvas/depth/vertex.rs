//! A point of a line with its width and colour: in space, and once it is projected.

use super::frustum::Frustum;
use crate::canvas::path::{between, number_between, shades, tapered_width, varies};
use crate::canvas::{Color, Stroke};
use crate::math::{Point, Point3, clamp_up_to, lerp};

/// The greatest radius of a line or a dot, in longer sides of the canvas.
const MAX_RADIUS: f32 = 4.0;
/// A line whose style goes by the share of its length is styled at about this many places or more.
const PARTS: f32 = 48.0;
/// The brightest paint.
const MAX_LIGHT: f32 = 1e6;

/// A point along the camera's axes.
#[derive(Clone, Copy)]
pub(super) struct StyledVertex {
    pub seen: Point3,
    /// In canvas units at the target's depth.
    pub radius: f32,
    /// Linear light, and the opacity.
    pub color: [f32; 4],
}

/// A point of a line, or a dot, on the canvas. Between two, each value changes evenly.
#[derive(Clone, Copy)]
pub(in crate::canvas) struct ProjectedVertex {
    pub point: Point,
    pub radius: f32,
    /// The radius of the circle of confusion. It is negative in front of the focus.
    pub blur: f32,
    /// The target's depth over its own. Unlike a depth, this changes evenly across the canvas.
    pub nearness: f32,
    /// Linear light and alpha, both times what the fog lets through.
    pub color: [f32; 4],
    /// How much it hides of what is behind, whatever the fog.
    pub opacity: f32,
}

fn mix(from: [f32; 4], to: [f32; 4], t: f32) -> [f32; 4] {
    std::array::from_fn(|i| lerp(from[i], to[i], t))
}

impl StyledVertex {
    pub fn new(seen: Point3, radius: f32, color: Color, opacity: f32) -> Self {
        let [red, green, blue] = color.rgb.map(|light| clamp_up_to(light, MAX_LIGHT));
        let color = [red, green, blue, clamp_up_to(color.alpha * opacity, 1.0)];
        Self { seen, radius: clamp_up_to(radius, 1e9), color }
    }

    pub fn lerp(self, other: Self, t: f32) -> Self {
        Self {
            seen: self.seen.lerp(other.seen, t),
            radius: lerp(self.radius, other.radius, t),
            color: mix(self.color, other.color, t),
        }
    }

    #[inline]
    pub fn project(&self, frustum: &Frustum) -> ProjectedVertex {
        let (projected, [red, green, blue, alpha]) = (frustum.project(self.seen), self.color);
        let (widest, clear) = (frustum.size.x.max(frustum.size.y), projected.visibility);
        ProjectedVertex {
            point: projected.point,
            radius: (self.radius * projected.scale).min(MAX_RADIUS * widest),
            blur: projected.blur.copysign(projected.depth - frustum.focus),
            nearness: projected.scale,
            color: [red * clear, green * clear, blue * clear, clear],
            opacity: alpha * frustum.near_fade(projected.depth),
        }
    }
}

impl ProjectedVertex {
    pub(super) fn lerp(&self, other: &Self, t: f32) -> Self {
        Self {
            point: self.point.lerp(other.point, t),
            radius: lerp(self.radius, other.radius, t),
            blur: lerp(self.blur, other.blur, t),
            nearness: lerp(self.nearness, other.nearness, t),
            color: mix(self.color, other.color, t),
            opacity: lerp(self.opacity, other.opacity, t),
        }
    }
}

/// The points of a path with their style. Shares of its length are measured in space, so that a
/// colour stays on its part of the line as the camera moves.
pub(super) fn style(points: &[Point3], stroke: &Stroke, frustum: &Frustum) -> Vec<StyledVertex> {
    let seen = points.iter().map(|&point| frustum.seen(point)).enumerate();
    let seen: Vec<_> = seen.filter(|(_, at)| Frustum::is_in_range(*at)).collect();
    let (given, (factors, colors)) = (points.len(), stroke.lists());
    let styled = |at: Point3, side: [usize; 2], share: f32, t: f32| {
        let factor = number_between(factors, given, side, share, t).unwrap_or(1.0);
        let width = tapered_width(stroke, t) * factor;
        let color = match between(colors, given, side, share, t) {
            None => stroke.paint.at(t),
            Some(([a, b], t)) if t > 0.0 && shades(a, b) > 8.0 => a.mix(b, t),
            Some(([a, b], t)) => mix(a.into(), b.into(), t).into(),
        };
        StyledVertex::new(at, width / 2.0, color, stroke.opacity)
    };
    let total: f32 = seen.windows(2).map(|pair| pair[0].1.distance(pair[1].1)).sum();
    let Some(&(last, end)) = seen.last().filter(|_| seen.len() > 1) else { return Vec::new() };
    if total == 0.0 {
        return vec![styled(end, [last; 2], 0.0, 0.5)];
    }
    let varies = varies(stroke, given) || colors.len() > 1;
    let (mut all, mut done) = (Vec::with_capacity(seen.len()), 0.0);
    for &[(first, from), (second, to)] in seen.array_windows() {
        let length = from.distance(to);
        let parts = if varies { (PARTS * length / total).round().max(1.0) } else { 1.0 };
        for share in (0..parts as u32).map(|part| part as f32 / parts) {
            let t = (done + share * length) / total;
            all.push(styled(from.lerp(to, share), [first, second], share, t));
        }
        done += length;
    }
    all.push(styled(end, [last; 2], 0.0, 1.0));
    all
}
