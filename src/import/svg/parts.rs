//! From usvg's tree to a list of painted areas, with every stroke, clip and mask worked out.

use std::cell::OnceCell;
use std::rc::Rc;

use kurbo::{Affine, PathEl};
use usvg::tiny_skia_path::{self, Path, PathSegment};
use usvg::{FillRule, Group, MaskType, Node, Paint, PaintOrder, Transform};

use super::limits::{MAX_POINTS, too_many_points};
use crate::math::{Bounds, Point, Random, Shape};

const MAX_CROSSINGS: f64 = 500_000.0;
/// The most pairs of edges whose boxes overlap, each of which has to be tried for a crossing.
const MAX_PAIRS: f64 = 100e6;
/// The most points that clipping may go through, all told.
const MAX_CLIPPED: usize = 2_000_000;

pub(super) struct Artwork {
    pub page: Bounds,
    /// From the bottom up. None is empty, and all are on the page.
    pub parts: Vec<Part>,
}

/// One fill or one stroke.
pub(super) struct Part {
    pub area: Shape,
    pub paint: Paint,
    /// From the paint's coordinates to the page's.
    pub transform: Transform,
    pub opacity: f32,
}

/// A part whose area is still the outline as it was drawn.
struct Unclipped {
    part: Part,
    rule: FillRule,
    masks: Vec<Rc<ClipMask>>,
}

/// A clip or a mask. Either lets a place through wholly or not at all.
struct ClipMask {
    contents: Vec<Unclipped>,
    kind: MaskType,
    area: OnceCell<Shape>,
}

/// What a group hands down to everything in it.
#[derive(Clone)]
struct Setting {
    transform: Transform,
    opacity: f32,
    masks: Vec<Rc<ClipMask>>,
}

impl Artwork {
    /// A file with no page gets one that just holds what it draws.
    pub fn new(tree: &usvg::Tree, has_page: bool) -> Result<Self, String> {
        let size = Point::new(tree.size().width(), tree.size().height());
        let mut gatherer = Gatherer::default();
        let whole = Setting { transform: Transform::identity(), opacity: 1.0, masks: Vec::new() };
        let contents = gatherer.gather(tree.root(), &whole)?;
        let all: Shape = gatherer.outlines.into_iter().collect();
        let page = if has_page { Bounds { corner: Point::ZERO, size } } else { all.bounds() };
        let extent = |size: Point| size.x.max(size.y);
        let finest = 5e-6 * extent(all.bounds().size).min(extent(page.size));
        let tolerance = finest.max(all.tolerance_for(MAX_POINTS));
        check_crossings(&all.lines(tolerance))?;

        let mut clipper = Clipper { tolerance, points: 0 };
        let (frame, mut parts) = (Shape::rect(page.corner, page.size), Vec::new());
        for raw in &contents {
            let area = clipper.area(raw)?;
            let area = clipper.clip(area, &frame)?;
            if !area.is_empty() {
                parts.push(Part { area, paint: raw.part.paint.clone(), ..raw.part });
            }
        }
        Ok(Self { page, parts })
    }

    /// Itself, unless it is empty.
    pub fn drawn(self) -> Option<Self> {
        (!self.parts.is_empty()).then_some(self)
    }
}

impl Part {
    /// Its red, green and blue, and its alpha, from 0 to 1. A gradient's are the means of its stops'.
    pub fn color(&self) -> ([f32; 3], f32) {
        let share = |level: u8| f32::from(level) / 255.0;
        let levels = |usvg::Color { red, green, blue }| [red, green, blue].map(share);
        let stops = match &self.paint {
            Paint::Color(color) => return (levels(*color), self.opacity),
            Paint::LinearGradient(gradient) => gradient.stops(),
            Paint::RadialGradient(gradient) => gradient.stops(),
            Paint::Pattern(_) => &[],
        };
        let alpha: f32 = stops.iter().map(|stop| stop.opacity().get()).sum();
        let weighted = |stop: &usvg::Stop, i: usize| levels(stop.color())[i] * stop.opacity().get();
        let sum = |i: usize| stops.iter().map(|stop| weighted(stop, i)).sum::<f32>();
        let mean = [0, 1, 2].map(|i| sum(i) / alpha.max(1e-6));
        (mean, self.opacity * alpha / stops.len().max(1) as f32)
    }

    /// Its lightness and its alpha.
    pub fn tone(&self) -> (f32, f32) {
        let ([red, green, blue], alpha) = self.color();
        (0.2126 * red + 0.7152 * green + 0.0722 * blue, alpha)
    }
}

#[derive(Default)]
struct Gatherer {
    /// The outlines of every part, including the parts of clips and masks.
    outlines: Vec<Shape>,
    points: usize,
    dashes: f32,
}

impl Gatherer {
    fn gather(&mut self, group: &Group, around: &Setting) -> Result<Vec<Unclipped>, String> {
        let transform = around.transform.pre_concat(group.transform());
        let mut masks = around.masks.clone();
        for clip in std::iter::successors(group.clip_path(), |clip| clip.clip_path()) {
            let transform = transform.pre_concat(clip.transform());
            masks.push(self.mask(clip.root(), transform, MaskType::Alpha, None)?);
        }
        for mask in std::iter::successors(group.mask(), |mask| mask.mask()) {
            masks.push(self.mask(mask.root(), transform, mask.kind(), Some(mask.rect()))?);
        }
        let opacity = around.opacity * group.opacity().get();
        let (setting, mut parts) = (Setting { transform, opacity, masks }, Vec::new());
        for node in group.children() {
            match node {
                Node::Group(group) => parts.extend(self.gather(group, &setting)?),
                Node::Path(path) if path.is_visible() => parts.extend(self.path(path, &setting)?),
                _ => {}
            }
        }
        Ok(parts)
    }

    fn mask(
        &mut self,
        root: &Group,
        transform: Transform,
        kind: MaskType,
        frame: Option<usvg::NonZeroRect>,
    ) -> Result<Rc<ClipMask>, String> {
        let frame = frame.map(|frame| {
            let path = tiny_skia_path::PathBuilder::from_rect(frame.to_rect());
            let area = OnceCell::from(outline(&path, transform));
            Rc::new(ClipMask { contents: Vec::new(), kind, area })
        });
        let inside = Setting { transform, opacity: 1.0, masks: frame.into_iter().collect() };
        Ok(Rc::new(ClipMask { contents: self.gather(root, &inside)?, kind, area: OnceCell::new() }))
    }

    fn path(&mut self, path: &usvg::Path, setting: &Setting) -> Result<Vec<Unclipped>, String> {
        let fill = path.fill().map(|f| (path.data().clone(), f.paint(), f.opacity(), f.rule()));
        let stroke = match path.stroke() {
            Some(stroke) => (self.widen(path.data(), stroke)?)
                .map(|wide| (wide, stroke.paint(), stroke.opacity(), FillRule::NonZero)),
            None => None,
        };
        let is_fill_first = path.paint_order() == PaintOrder::FillAndStroke;
        let both = if is_fill_first { [fill, stroke] } else { [stroke, fill] };
        let mut contents = Vec::new();
        for (data, paint, opacity, rule) in both.into_iter().flatten() {
            // A stroke has several times the points of its line.
            self.points += data.points().len();
            if self.points > 4 * MAX_POINTS {
                return Err(too_many_points());
            }
            let (transform, opacity) = (setting.transform, setting.opacity * opacity.get());
            let part =
                Part { area: outline(&data, transform), paint: paint.clone(), transform, opacity };
            if part.tone().1 > 0.0 {
                self.outlines.push(part.area.clone());
                contents.push(Unclipped { part, rule, masks: setting.masks.clone() });
            }
        }
        Ok(contents)
    }

    fn widen(&mut self, path: &Path, stroke: &usvg::Stroke) -> Result<Option<Path>, String> {
        let style = stroke.to_tiny_skia();
        // The stroker is right to a quarter of a pixel, as if the path were this many across. Far
        // from the origin an `f32` is too coarse for that.
        let bounds = path.bounds();
        let far = [bounds.left(), bounds.top(), bounds.right(), bounds.bottom()].map(f32::abs);
        let extent = (bounds.width().max(bounds.height()) + style.width)
            .max(far.into_iter().fold(0.0, f32::max) / 16.0);
        let zoom = 8192.0 / extent;
        let (Some(dash), Some(lengths)) = (&style.dash, stroke.dasharray()) else {
            return Ok(path.stroke(&style, zoom));
        };
        // With the way back that closing it may add, which is no longer than the way there.
        let length: f32 = path.points().windows(2).map(|pair| pair[0].distance(pair[1])).sum();
        self.dashes += 2.0 * length / lengths.iter().sum::<f32>() * (lengths.len() / 2) as f32;
        if self.dashes > MAX_POINTS as f32 / 2.0 {
            return Err(too_many_points());
        }
        Ok(path.dash(dash, zoom).and_then(|dashes| dashes.stroke(&style, zoom)))
    }
}

fn outline(path: &Path, transform: Transform) -> Shape {
    let Transform { sx, ky, kx, sy, tx, ty } = transform;
    let affine = Affine::new([sx, ky, kx, sy, tx, ty].map(f64::from));
    let at =
        |point: tiny_skia_path::Point| affine * kurbo::Point::new(point.x.into(), point.y.into());
    Shape::from_path(path.segments().map(|segment| match segment {
        PathSegment::MoveTo(a) => PathEl::MoveTo(at(a)),
        PathSegment::LineTo(a) => PathEl::LineTo(at(a)),
        PathSegment::QuadTo(a, b) => PathEl::QuadTo(at(a), at(b)),
        PathSegment::CubicTo(a, b, c) => PathEl::CurveTo(at(a), at(b), at(c)),
        PathSegment::Close => PathEl::ClosePath,
    }))
}

/// Refuses a scribble, whose crossings go by the square of its edges. So would counting them, so
/// this tries a sample of the pairs.
fn check_crossings(lines: &[Vec<Point>]) -> Result<(), String> {
    let edges: Vec<[Point; 2]> = (lines.iter())
        .flat_map(|line| line.array_windows().copied().chain([[line[line.len() - 1], line[0]]]))
        .collect();
    let pairs = edges.len() as f64 * edges.len() as f64 / 2.0;
    if pairs < MAX_CROSSINGS {
        return Ok(());
    }
    let tries = (20.0 * pairs / MAX_CROSSINGS).clamp(1e4, 4e6);
    let (mut random, mut overlaps, mut crossings) = (Random::new(0, 0), 0.0, 0.0);
    for _ in 0..tries as u32 {
        let [[a, b], [c, d]] = [(); 2].map(|()| edges[random.index(edges.len())]);
        let meet = |a: f32, b: f32, c: f32, d: f32| a.min(b) < c.max(d) && c.min(d) < a.max(b);
        let parts = |a: Point, b: Point, c: Point, d: Point| {
            let across = (b - a).perpendicular();
            across.dot(c - a) * across.dot(d - a) < 0.0
        };
        if meet(a.x, b.x, c.x, d.x) && meet(a.y, b.y, c.y, d.y) {
            overlaps += pairs / tries;
            crossings += if parts(a, b, c, d) && parts(c, d, a, b) { pairs / tries } else { 0.0 };
        }
    }
    if crossings > MAX_CROSSINGS || overlaps > MAX_PAIRS {
        return Err(format!(
            "its lines are tangled past the limit of {MAX_CROSSINGS} crossings; simplify it"
        ));
    }
    Ok(())
}

struct Clipper {
    tolerance: f32,
    points: usize,
}

impl Clipper {
    fn area(&mut self, raw: &Unclipped) -> Result<Shape, String> {
        let mut area = raw.part.area.untangle(self.tolerance, raw.rule == FillRule::EvenOdd);
        for mask in &raw.masks {
            let opening = self.opening(mask)?;
            area = self.clip(area, &opening)?;
        }
        Ok(area)
    }

    fn opening(&mut self, mask: &ClipMask) -> Result<Shape, String> {
        if let Some(area) = mask.area.get() {
            return Ok(area.clone());
        }
        let mut layers = Vec::new();
        for raw in &mask.contents {
            let (light, alpha) = raw.part.tone();
            if alpha >= 0.5 {
                layers.push((self.area(raw)?, mask.kind == MaskType::Alpha || light >= 0.5));
            }
        }
        Ok(mask.area.get_or_init(|| stack(&layers)).clone())
    }

    fn clip(&mut self, area: Shape, opening: &Shape) -> Result<Shape, String> {
        // The usual clip is a frame around everything, and takes nothing away.
        let is_frame = opening.path().elements().len() == 5 && is_box(opening);
        if area.is_empty() || is_frame && opening.bounds().holds(area.bounds()) {
            return Ok(area);
        }
        self.points += area.path().elements().len() + opening.path().elements().len();
        if self.points > MAX_CLIPPED {
            return Err(format!(
                "its clips and masks go through more than {MAX_CLIPPED} points; flatten them"
            ));
        }
        Ok(area.intersect(opening))
    }
}

fn is_box(shape: &Shape) -> bool {
    let mut sides = shape.outlines().iter().flat_map(|line| line.array_windows());
    sides.all(|[from, to]| from.x == to.x || from.y == to.y)
}

/// What is left when untangled areas are laid on one another, and each adds (`true`) or takes away.
pub(super) fn stack(layers: &[(Shape, bool)]) -> Shape {
    let runs: Vec<(Shape, bool)> = (layers.chunk_by(|one, next| one.1 == next.1))
        .map(|run| (run.iter().map(|layer| layer.0.clone()).collect(), run[0].1))
        .collect();
    halve(&runs).join(&Shape::new())
}

/// One layer at a time would go through the growing result again for each.
fn halve(runs: &[(Shape, bool)]) -> Shape {
    match runs {
        [] | [(_, false)] => Shape::new(),
        [(area, true)] => area.clone(),
        _ => {
            // What the upper half takes away and then adds again is in its own result.
            let (lower, upper) = runs.split_at(runs.len() / 2);
            let taken: Shape = upper.iter().filter(|run| !run.1).map(|run| run.0.clone()).collect();
            [halve(lower).cut(&taken), halve(upper)].into_iter().collect()
        }
    }
}
