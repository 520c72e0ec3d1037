//! The middle line of a stroke, cut into sides and passes.
//!
//! A *pass* is a run of sides that turns too little to cross itself. Each pass is shaded by itself, so ink
//! builds up where two of them cross. Two passes meet without a seam along a bend, and overlap at a corner.

use std::ops::Range;

use crate::canvas::Brush;
use crate::canvas::path::{CORNER, between, number_between, tapered_width};
use crate::canvas::raster::blit::{self, Bounds, PixelSpace};
use crate::canvas::raster::tile::TILE;
use crate::math::{Point, lerp};

/// No coordinate or radius is larger, in canvas units. The largest canvas is 32,768 across.
const FURTHEST: f32 = 1e6;
/// The shortest side, as a share of the stroke's radius. It bounds the sides that reach any one pixel.
const SHORTEST: f32 = 0.14;
/// The longest side in canvas units, unless the stroke is wide, so that a medium can vary along it.
const LONGEST: f32 = 6.0;
/// The most vertices that are put in between a line's own points.
const MAX_ADDED: f32 = 8192.0;
/// The length of a dab.
const DAB: f32 = 0.01;

#[derive(Clone, Copy)]
pub(super) struct Vertex {
    pub place: Point,
    /// The distance from the start of the stroke.
    pub along: f32,
    pub radius: f32,
    /// From 0 to 1.
    pub pressure: f32,
    /// Linear light, and an opacity that includes the brush's.
    pub color: [f32; 4],
}

/// The vertices of a stroke through some points: none, or at least two.
pub(super) fn vertices(points: &[Point], brush: &Brush) -> Vec<Vertex> {
    let radius = brush.radius().min(FURTHEST);
    let kept = thinned(points, (SHORTEST * radius).max(DAB));
    let Some(&(.., total)) = kept.last() else { return Vec::new() };
    let (stroke, pressures) = (&brush.stroke, brush.pressures.as_deref().unwrap_or_default());
    let (widths, colors) = stroke.lists();
    let vertex = |place: Point, along: f32, side: [usize; 2], share: f32| {
        let t = along / total;
        let number = |list: &[f32]| number_between(list, points.len(), side, share, t);
        let color = match between(colors, points.len(), side, share, t) {
            Some(([a, b], t)) if t > 0.0 && a != b => a.mix(b, t),
            Some(([a, _], _)) => a,
            None => stroke.paint.at(t),
        };
        let width = tapered_width(stroke, t) * number(widths).unwrap_or(1.0);
        let [red, green, blue] = color.rgb.map(|light| blit::between(light, 0.0, 1e6));
        Vertex {
            place,
            along,
            radius: blit::between(0.5 * width, 0.0, FURTHEST),
            pressure: number(pressures).unwrap_or(Brush::USUAL_PRESSURE),
            color: [red, green, blue, blit::between(color.alpha * stroke.opacity, 0.0, 1.0)],
        }
    };
    let longest =
        LONGEST.max(0.5 * radius).min(total / 8.0).max(SHORTEST * radius).max(total / MAX_ADDED);
    let mut vertices = Vec::with_capacity(kept.len().max((total / longest) as usize + 2));
    for &[(first, from, start), (next, to, end)] in kept.array_windows() {
        let parts = ((end - start) / longest).ceil().max(1.0);
        for part in 0..parts as u32 {
            let share = part as f32 / parts;
            vertices.push(vertex(
                from.lerp(to, share),
                lerp(start, end, share),
                [first, next],
                share,
            ));
        }
    }
    let (last, place, _) = kept[kept.len() - 1];
    vertices.push(vertex(place, total, [last; 2], 0.0));
    vertices
}

/// About how many vertices a stroke through some points can have. A long side gets many.
pub(super) fn most_vertices(points: &[Point]) -> usize {
    let travel = |&[from, to]: &[Point; 2]| (to.x - from.x).abs().max((to.y - from.y).abs());
    let length: f32 = points.array_windows().map(travel).sum();
    points.len().max((length / LONGEST).min(MAX_ADDED) as usize)
}

/// The points that are at least `gap` apart, each with its index and its distance along the line. Both ends stay.
fn thinned(points: &[Point], gap: f32) -> Vec<(usize, Point, f32)> {
    let near =
        |at: Point| Point::new(at.x.clamp(-FURTHEST, FURTHEST), at.y.clamp(-FURTHEST, FURTHEST));
    let mut all =
        points.iter().enumerate().filter(|(_, at)| at.is_finite()).map(|(i, &at)| (i, near(at)));
    let Some((index, first)) = all.next() else { return Vec::new() };
    let (mut kept, mut latest) = (Vec::with_capacity(points.len() + 1), (index, first, 0.0));
    kept.push(latest);
    for (index, place) in all {
        latest = (index, place, latest.2 + place.distance(latest.1));
        let away = place - kept[kept.len() - 1].1;
        if away.dot(away) >= gap * gap {
            kept.push(latest);
        }
    }
    match &mut kept[..] {
        [_, .., end] => *end = latest,
        _ if latest.1.distance(first) >= DAB => kept.push(latest),
        _ => kept.push((latest.0, first + Point::new(DAB, 0.0), DAB)),
    }
    kept
}

/// A straight part of a spine.
pub(super) struct Side {
    pub ends: [Vertex; 2],
    /// A unit vector from its start to its end.
    pub way: Point,
    pub length: f32,
    /// The ways of the sides before and after it. Each is zero at an end or a corner.
    pub neighbours: [Point; 2],
    /// How far from it ink may lie.
    pub reach: f32,
}

pub(super) struct Spine {
    pub sides: Vec<Side>,
    pub passes: Vec<Range<usize>>,
    /// The length of the whole stroke.
    pub length: f32,
    /// Half of the brush's greatest width.
    pub radius: f32,
    /// The stroke's colour and opacity, if they are the same all along.
    pub color: Option<[f32; 4]>,
}

impl Spine {
    /// If the stroke `merges` where it crosses itself, it is one pass and has no corners.
    pub fn new(vertices: &[Vertex], brush: &Brush, merges: bool) -> Self {
        let mut sides: Vec<Side> = Vec::with_capacity(vertices.len());
        let (mut passes, mut first, mut turned) = (Vec::new(), 0, 0.0);
        for &ends @ [from, to] in vertices.array_windows() {
            let length = from.place.distance(to.place);
            if length < 0.1 * DAB {
                continue;
            }
            let (way, count) = ((to.place - from.place) * (1.0 / length), sides.len());
            let mut before = Point::ZERO;
            if let Some(last) = sides.last_mut() {
                let is_corner = last.way.dot(way) <= CORNER;
                if merges || !is_corner {
                    (last.neighbours[1], before) = (way, last.way);
                }
                // For a bend this is about its angle in radians.
                turned += last.way.distance(way);
                if !merges && (is_corner || turned > 2.5) {
                    passes.push(first..count);
                    (first, turned) = (count, 0.0);
                }
            }
            let reach = brush.reach(from.radius.max(to.radius));
            sides.push(Side { ends, way, length, neighbours: [before, Point::ZERO], reach });
        }
        passes.push(first..sides.len());
        let color = vertices.first().map(|first| first.color);
        let color = color.filter(|color| vertices.iter().all(|vertex| vertex.color == *color));
        let length = vertices.last().map_or(0.0, |last| last.along);
        Self { sides, passes, length, radius: brush.radius().clamp(1e-3, FURTHEST), color }
    }

    /// Calls `visit` for each tile that each pass comes near, with a pixel of the tile, the number of
    /// the pass, and the first and last of its sides that come near.
    pub fn each_part(&self, space: &PixelSpace, visit: &mut dyn FnMut(Bounds, u32, [u32; 2])) {
        let (mut boxes, mut grid) = (Vec::new(), Vec::new());
        for (pass, number) in self.passes.iter().zip(0..) {
            boxes.clear();
            boxes.extend(pass.clone().filter_map(|side| {
                let bounds = self.sides[side].bounds(space)?;
                Some((side as u32, bounds.map(|edge| usize::from(edge) / TILE)))
            }));
            let around = |[a, b, c, d]: [usize; 4], [e, f, g, h]: [usize; 4]| {
                [a.min(e), b.min(f), c.max(g), d.max(h)]
            };
            let Some([left, top, right, bottom]) = boxes.iter().map(|both| both.1).reduce(around)
            else {
                continue;
            };
            let columns = right + 1 - left;
            grid.clear();
            grid.resize(columns * (bottom + 1 - top), [u32::MAX, 0]);
            for &(side, own) in &boxes {
                for row in own[1]..=own[3] {
                    for sides in &mut grid[(row - top) * columns..][own[0] - left..=own[2] - left] {
                        *sides = [sides[0].min(side), side];
                    }
                }
            }
            for (index, &sides) in grid.iter().enumerate().filter(|(_, sides)| sides[0] != u32::MAX)
            {
                let [x, y] = [left + index % columns, top + index / columns]
                    .map(|tile| (tile * TILE) as u16);
                visit([x, y, x, y], number, sides);
            }
        }
    }
}

impl Side {
    /// The pixels that its ink may reach, if any are in the picture.
    #[inline]
    pub fn bounds(&self, space: &PixelSpace) -> Option<Bounds> {
        let [from, to] = [self.ends[0].place, self.ends[1].place];
        let least = Point::new(from.x.min(to.x), from.y.min(to.y));
        pixel_bounds(space, least, Point::new(from.x.max(to.x), from.y.max(to.y)), self.reach)
    }
}

/// The pixels of the picture within `reach` of a box, and one more for a soft edge.
#[inline]
pub(super) fn pixel_bounds(
    space: &PixelSpace,
    least: Point,
    most: Point,
    reach: f32,
) -> Option<Bounds> {
    let (reach, [left, top, right, bottom]) = (Point::new(reach, reach), space.clip);
    let (least, most) = (space.point(least - reach), space.point(most + reach));
    let [x0, y0, x1, y1] = [least.x - 0.5, least.y - 0.5, most.x + 0.5, most.y + 0.5];
    let column = |x| blit::between(x, left, right - 1.0) as u16;
    let row = |y| blit::between(y, top, bottom - 1.0) as u16;
    (x0 < right && y0 < bottom && x1 > left && y1 > top)
        .then(|| [column(x0), row(y0), column(x1), row(y1)])
}
