//! An SVG's coats painted by tiny-skia.

use image::RgbaImage;
use tiny_skia::{
    Color, FillRule, GradientStop, LinearGradient, Paint, PathBuilder, Pixmap, RadialGradient,
    Shader, SpreadMode, Transform,
};

use super::coats::{Artwork, Coat};

/// The boxes of all the coats may cover the page this many times.
const MOST_COVER: f32 = 500.0;

pub(super) fn paint(Artwork { page, coats }: Artwork, longest: u32) -> Result<RgbaImage, String> {
    let share = |size: crate::Point| (size.x / page.size.x) * (size.y / page.size.y);
    if coats.iter().map(|coat| share(coat.area.bounds().size)).sum::<f32>() > MOST_COVER {
        return Err(format!("it paints its page over more than {MOST_COVER} times; export a PNG"));
    }
    let size = page.size * (longest as f32 / page.size.x.max(page.size.y));
    let [width, height] = [size.x, size.y].map(|side| (side.round() as u32).max(1));
    crate::room::check(
        4 * width as usize * height as usize,
        format_args!("its {width}x{height} pixels"),
    )
    .map_err(|error| error.to_string())?;
    let mut pixmap = Pixmap::new(width, height).ok_or("its page is too large")?;
    let view = Transform::from_scale(width as f32 / page.size.x, height as f32 / page.size.y)
        .pre_translate(-page.corner.x, -page.corner.y);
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
    Ok(RgbaImage::from_raw(width, height, pixmap.take_demultiplied()).expect("the sizes agree"))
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
