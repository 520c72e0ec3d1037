//! An SVG's page as pixels: its coats painted by tiny-skia, or its layers by resvg.

use image::RgbaImage;
use tiny_skia::{
    Color, FillRule, GradientStop, LinearGradient, Paint, PathBuilder, Pixmap, RadialGradient,
    Shader, SpreadMode, Transform,
};
use usvg::{Group, Node};

use super::coats::{Artwork, Coat};
use crate::math::Bounds;

/// The boxes of all the coats may cover the page this many times.
const MOST_COVER: f32 = 500.0;

fn check_cover(cover: f32) -> Result<(), String> {
    match cover > MOST_COVER {
        true => Err(format!("it paints its page over more than {MOST_COVER} times; export a PNG")),
        false => Ok(()),
    }
}

/// The pixels of a page, and the way to them from its coordinates. There must be room for `copies` of them.
fn blank(page: Bounds, longest: u32, copies: usize) -> Result<(Pixmap, Transform), String> {
    let size = page.size * (longest as f32 / page.size.x.max(page.size.y));
    let [width, height] = [size.x, size.y].map(|side| (side.round() as u32).max(1));
    crate::room::check(
        4 * copies * width as usize * height as usize,
        format_args!("its {width}x{height} pixels"),
    )
    .map_err(|error| error.to_string())?;
    let view = Transform::from_scale(width as f32 / page.size.x, height as f32 / page.size.y)
        .pre_translate(-page.corner.x, -page.corner.y);
    Ok((Pixmap::new(width, height).ok_or("its page is too large")?, view))
}

fn to_image(pixmap: Pixmap) -> RgbaImage {
    RgbaImage::from_raw(pixmap.width(), pixmap.height(), pixmap.take_demultiplied())
        .expect("the sizes agree")
}

fn groups(group: &Group) -> impl Iterator<Item = &Group> {
    group.children().iter().filter_map(|node| match node {
        Node::Group(group) => Some(&**group),
        _ => None,
    })
}

/// Every fill and stroke in a group, with its opacity there.
fn paints(group: &Group) -> Vec<(&usvg::Paint, f32)> {
    let own = group.children().iter().flat_map(|node| match node {
        Node::Group(group) => paints(group),
        Node::Path(path) => {
            let fill = path.fill().map(|fill| (fill.paint(), fill.opacity().get()));
            fill.into_iter()
                .chain(path.stroke().map(|stroke| (stroke.paint(), stroke.opacity().get())))
                .collect()
        }
        _ => Vec::new(),
    });
    own.map(|(paint, opacity)| (paint, opacity * group.opacity().get())).collect()
}

/// Whether coats cannot stand for it: a group is translucent or blended as a whole, or has a soft mask.
pub(super) fn needs_layers(group: &Group) -> bool {
    let is_hard = |&(paint, opacity): &(&usvg::Paint, f32)| {
        let ends = [usvg::Color::black(), usvg::Color::white()];
        opacity == 1.0 && matches!(paint, usvg::Paint::Color(color) if ends.contains(color))
    };
    group.opacity().get() < 1.0 && paints(group).len() > 1
        || group.blend_mode() != usvg::BlendMode::Normal
        || group.mask().is_some_and(|mask| !paints(mask.root()).iter().all(is_hard))
        || groups(group).any(needs_layers)
}

/// About how many times resvg paints over the page for a group, and the most pages that it holds at once.
fn cost(group: &Group, page: Bounds) -> (f32, usize) {
    let share = |area: Option<usvg::Rect>| {
        let Some(area) = area else { return 0.0 };
        (area.width() / page.size.x).min(5.0) * (area.height() / page.size.y).min(5.0)
    };
    let stencils = group
        .mask()
        .map(usvg::Mask::root)
        .into_iter()
        .chain(group.clip_path().map(usvg::ClipPath::root));
    let passes: usize = stencils.map(|root| 2 + paints(root).len()).sum::<usize>() + 2;
    let layer = if group.should_isolate() { share(group.abs_stroke_bounding_box()) } else { 0.0 };
    let (cover, held) = group.children().iter().fold((0.0, 0), |(cover, held), node| match node {
        Node::Group(inner) => {
            let inner = cost(inner, page);
            (cover + inner.0, held.max(inner.1))
        }
        _ => (cover + share(node.abs_stroke_bounding_box()).min(1.0), held),
    });
    (cover + layer * passes as f32, held + (2.0 * layer).ceil() as usize)
}

/// A tree that [needs layers](needs_layers).
pub(super) fn composite(
    tree: &usvg::Tree,
    page: Bounds,
    longest: u32,
) -> Result<RgbaImage, String> {
    let (cover, held) = cost(tree.root(), page);
    check_cover(cover)?;
    let (mut pixmap, view) = blank(page, longest, 1 + held)?;
    resvg::render(tree, view, &mut pixmap.as_mut());
    Ok(to_image(pixmap))
}

pub(super) fn paint(Artwork { page, coats }: Artwork, longest: u32) -> Result<RgbaImage, String> {
    let share = |size: crate::Point| (size.x / page.size.x) * (size.y / page.size.y);
    check_cover(coats.iter().map(|coat| share(coat.area.bounds().size)).sum())?;
    let (mut pixmap, view) = blank(page, longest, 1)?;
    for coat in &coats {
        let mut path = PathBuilder::new();
        for line in coat.area.outlines() {
            path.move_to(line[0].x, line[0].y);
            line[1..].iter().for_each(|point| path.line_to(point.x, point.y));
        }
        // Its own coordinates may be too small for tiny-skia to think them worth drawing.
        let path = path.finish().and_then(|path| path.transform(view));
        if let (Some(path), Some(shader)) = (path, shader(coat, view)) {
            let paint = Paint { shader, ..Paint::default() };
            pixmap.fill_path(&path, &paint, FillRule::Winding, Transform::identity(), None);
        }
    }
    Ok(to_image(pixmap))
}

fn shader(coat: &Coat, view: Transform) -> Option<Shader<'static>> {
    let color = |usvg::Color { red, green, blue }, opacity: f32| {
        Color::from_rgba8(red, green, blue, (255.0 * opacity * coat.opacity).round() as u8)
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
        let place = view.pre_concat(coat.transform).pre_concat(gradient.transform());
        (gradient.stops().iter().map(stop).collect(), spread, place)
    };
    match &coat.paint {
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
