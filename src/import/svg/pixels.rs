//! An SVG's page as pixels: its parts painted by tiny-skia, or its layers by resvg.

use image::RgbaImage;
use tiny_skia::{
    Color, FillRule, GradientStop, LinearGradient, Paint, PathBuilder, Pixmap, RadialGradient,
    Shader, SpreadMode, Transform,
};
use usvg::{Group, Node};

use super::limits::Filters;
use super::parts::{Artwork, Part};
use crate::math::Bounds;
use crate::memory_check;

/// The boxes of all the parts may cover the page this many times.
const MAX_COVER: f32 = 500.0;

fn check_cover(cover: f32) -> Result<(), String> {
    let problem = || format!("it paints its page over more than {MAX_COVER} times; export a PNG");
    if cover > MAX_COVER { Err(problem()) } else { Ok(()) }
}

/// The pixels of a page, and the way to them from its coordinates.
fn blank(page: Bounds, longest: u32) -> Result<(Pixmap, Transform), String> {
    let size = page.size * (longest as f32 / page.size.x.max(page.size.y));
    let [width, height] = [size.x, size.y].map(|side| (side.round() as u32).max(1));
    let bytes = 4 * width as usize * height as usize;
    memory_check::check(bytes, format_args!("its {width}x{height} pixels"))
        .map_err(|error| error.to_string())?;
    let view = Transform::from_scale(width as f32 / page.size.x, height as f32 / page.size.y)
        .pre_translate(-page.corner.x, -page.corner.y);
    Ok((Pixmap::new(width, height).ok_or("its page is too large")?, view))
}

fn to_image(pixmap: Pixmap) -> RgbaImage {
    RgbaImage::from_raw(pixmap.width(), pixmap.height(), pixmap.take_demultiplied())
        .expect("the sizes agree")
}

/// A path's fill and stroke, each with its opacity. Other nodes have none.
fn own_paints(node: &Node) -> impl Iterator<Item = (&usvg::Paint, f32)> {
    let path = if let Node::Path(path) = node { Some(path) } else { None };
    let fill = path.and_then(|path| path.fill()).map(|fill| (fill.paint(), fill.opacity().get()));
    let stroke = path.and_then(|path| path.stroke()).map(|one| (one.paint(), one.opacity().get()));
    fill.into_iter().chain(stroke)
}

/// Every fill and stroke in a group, with its opacity there.
fn paints(group: &Group) -> Vec<(&usvg::Paint, f32)> {
    let all = group.children().iter().flat_map(|node| match node {
        Node::Group(group) => paints(group),
        _ => own_paints(node).collect(),
    });
    all.map(|(paint, opacity)| (paint, opacity * group.opacity().get())).collect()
}

/// Whether parts cannot stand for it: it has a filter, a pattern, a picture or a soft mask, or a
/// group that is translucent or blended as a whole.
pub(super) fn needs_layers(group: &Group) -> bool {
    let is_extra = |node: &Node| match node {
        Node::Image(_) => true,
        Node::Group(inner) => needs_layers(inner),
        _ => patterns(node).count() > 0,
    };
    let is_hard = |&(paint, opacity): &(&usvg::Paint, f32)| {
        let ends = [usvg::Color::black(), usvg::Color::white()];
        opacity == 1.0 && matches!(paint, usvg::Paint::Color(color) if ends.contains(color))
    };
    group.opacity().get() < 1.0 && paints(group).len() > 1
        || !group.filters().is_empty()
        || group.children().iter().any(is_extra)
        || group.blend_mode() != usvg::BlendMode::Normal
        || group.mask().is_some_and(|mask| !paints(mask.root()).iter().all(is_hard))
}

fn patterns(node: &Node) -> impl Iterator<Item = &usvg::Pattern> {
    own_paints(node).filter_map(|(paint, _)| match paint {
        usvg::Paint::Pattern(pattern) => Some(&**pattern),
        _ => None,
    })
}

/// What resvg needs for something, in pages: about how many it paints, and the most that it holds at once.
#[derive(Clone, Copy, Default)]
struct Cost {
    cover: f32,
    held: f32,
}

impl Cost {
    fn then(self, next: Self) -> Self {
        Self { cover: self.cover + next.cover, held: self.held.max(next.held) }
    }

    /// The same inside a layer of this size, which is gone over so many times.
    fn in_layer(self, size: f32, passes: f32) -> Self {
        Self { cover: self.cover + size * passes, held: self.held + 2.0 * size }
    }
}

/// `view` leads from a group's surroundings to the page's pixels, of which there are `pixels`.
fn cost(group: &Group, view: Transform, pixels: f32, filters: Filters) -> Cost {
    let view = view.pre_concat(group.transform());
    let share = |area: Option<usvg::Rect>, view: Transform| {
        let Some(area) = area else { return 0.0 };
        let (across, down) = view.get_scale();
        area.width() * across * area.height() * down / pixels
    };
    let each = |node: &Node| match node {
        Node::Group(inner) => cost(inner, view, pixels, filters),
        Node::Image(image) => {
            let size = image.size();
            Cost { cover: 1.0, held: 0.0 }.in_layer(size.width() * size.height() / pixels, 4.0)
        }
        _ => {
            let own = Cost { cover: share(node.stroke_bounding_box(), view).min(1.0), held: 0.0 };
            patterns(node).fold(own, |own, pattern| {
                let view = view.pre_concat(pattern.transform());
                let tile = share(Some(pattern.rect().to_rect()), view);
                own.then(cost(pattern.root(), view, pixels, filters).in_layer(tile, 2.0))
            })
        }
    };
    let masks = std::iter::successors(group.mask(), |mask| mask.mask()).map(usvg::Mask::root);
    let masks = masks.chain(group.clip_path().map(usvg::ClipPath::root));
    let masks: Vec<_> = masks.map(|root| cost(root, view, pixels, filters)).collect();
    let passes = 2.0 + 2.0 * masks.len() as f32;
    let inside = group.children().iter().map(each).chain(masks).fold(Cost::default(), Cost::then);
    if !group.should_isolate() {
        return inside;
    }
    // resvg cuts a layer to five pages each way.
    let layer = share(group.layer_bounding_box().map(|area| area.to_rect()), view).min(25.0);
    let (across, down) = view.get_scale();
    let filter = |_| filters.passes + filters.spread * across * down;
    inside.in_layer(layer, passes + group.filters().iter().map(filter).sum::<f32>())
}

/// A tree that [needs layers](needs_layers).
pub(super) fn composite(
    tree: &usvg::Tree,
    filters: Filters,
    page: Bounds,
    longest: u32,
) -> Result<RgbaImage, String> {
    let (mut pixmap, view) = blank(page, longest)?;
    let pixels = (pixmap.width() * pixmap.height()) as f32;
    let Cost { cover, held } = cost(tree.root(), view, pixels, filters);
    check_cover(cover)?;
    memory_check::check((4.0 * held * pixels) as usize, format_args!("its layers"))
        .map_err(|error| error.to_string())?;
    resvg::render(tree, view, &mut pixmap.as_mut());
    Ok(to_image(pixmap))
}

/// Fails if the parts would take too long to paint.
pub(super) fn check_parts(Artwork { page, parts }: &Artwork) -> Result<(), String> {
    let share = |size: crate::Point| (size.x / page.size.x) * (size.y / page.size.y);
    check_cover(parts.iter().map(|part| share(part.area.bounds().size)).sum())
}

pub(super) fn paint(artwork: Artwork, longest: u32) -> Result<RgbaImage, String> {
    check_parts(&artwork)?;
    let Artwork { page, parts } = artwork;
    let (mut pixmap, view) = blank(page, longest)?;
    for part in &parts {
        let mut path = PathBuilder::new();
        for line in part.area.outlines() {
            path.move_to(line[0].x, line[0].y);
            line[1..].iter().for_each(|point| path.line_to(point.x, point.y));
        }
        // Its own coordinates may be too small for tiny-skia to think them worth drawing.
        let path = path.finish().and_then(|path| path.transform(view));
        if let (Some(path), Some(shader)) = (path, shader(part, view)) {
            let paint = Paint { shader, ..Paint::default() };
            pixmap.fill_path(&path, &paint, FillRule::Winding, Transform::identity(), None);
        }
    }
    Ok(to_image(pixmap))
}

fn shader(part: &Part, view: Transform) -> Option<Shader<'static>> {
    let color = |usvg::Color { red, green, blue }, opacity: f32| {
        Color::from_rgba8(red, green, blue, (255.0 * opacity * part.opacity).round() as u8)
    };
    let parts = |gradient: &usvg::BaseGradient| {
        let stop = |stop: &usvg::Stop| {
            GradientStop::new(stop.offset().get(), color(stop.color(), stop.opacity().get()))
        };
        let spread = match gradient.spread_method() {
            usvg::SpreadMethod::Pad => SpreadMode::Pad,
            usvg::SpreadMethod::Reflect => SpreadMode::Reflect,
            usvg::SpreadMethod::Repeat => SpreadMode::Repeat,
        };
        let place = view.pre_concat(part.transform).pre_concat(gradient.transform());
        (gradient.stops().iter().map(stop).collect(), spread, place)
    };
    match &part.paint {
        usvg::Paint::Color(plain) => Some(Shader::SolidColor(color(*plain, 1.0))),
        usvg::Paint::LinearGradient(line) => {
            let (stops, spread, place) = parts(line);
            let (from, to) = ((line.x1(), line.y1()), (line.x2(), line.y2()));
            LinearGradient::new(from.into(), to.into(), stops, spread, place)
        }
        usvg::Paint::RadialGradient(round) => {
            let (stops, spread, place) = parts(round);
            let (focus, center) =
                ((round.fx(), round.fy()).into(), (round.cx(), round.cy()).into());
            let (inner, outer) = (round.fr().get(), round.r().get());
            RadialGradient::new(focus, inner, center, outer, stops, spread, place)
        }
        usvg::Paint::Pattern(_) => None,
    }
}
