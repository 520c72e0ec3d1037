//! An SVG's parts as the canvas's own fills, which are sharp at any size.

use usvg::{BaseGradient, Paint, SpreadMethod};

use super::parts::{Artwork, Part};
use crate::canvas::{Color, Fill, Graphic, MAX_COLORS, Palette};
use crate::math::{Point, Shape, Transform};

/// A part's area in the coordinates of its paint, the way from those to the page, and the paint.
type Painted = (Shape, Transform, Fill);

/// `None` unless the canvas can paint every part as a browser would. A browser mixes translucent parts
/// by their sRGB levels, and the canvas by their light.
pub(super) fn graphic(Artwork { page, parts }: &Artwork) -> Option<Graphic> {
    let painted: Vec<Painted> = parts.iter().map(painted).collect::<Option<_>>()?;
    let to_corner = Transform::translate(-page.corner);
    Some(Graphic::new(page.size, move |canvas| {
        for (area, to_page, fill) in &painted {
            canvas.with(to_page.then(to_corner), |canvas| canvas.fill(area, fill.clone()));
        }
    }))
}

fn painted(part: &Part) -> Option<Painted> {
    let (gradient, fill): (&BaseGradient, _) = match &part.paint {
        _ if part.opacity < 1.0 => return None,
        &Paint::Color(usvg::Color { red, green, blue }) => {
            return Some((
                part.area.clone(),
                Transform::IDENTITY,
                Color::rgb8(red, green, blue).into(),
            ));
        }
        Paint::LinearGradient(line) => {
            let (from, to) = (Point::new(line.x1(), line.y1()), Point::new(line.x2(), line.y2()));
            (line, Fill::linear(from, to, &palette(line).filter(|_| from != to)?))
        }
        Paint::RadialGradient(round) => {
            let center = Point::new(round.cx(), round.cy());
            let is_even = center == Point::new(round.fx(), round.fy()) && round.fr().get() == 0.0;
            (round, Fill::radial(center, round.r().get(), &palette(round).filter(|_| is_even)?))
        }
        Paint::Pattern(_) => return None,
    };
    let usvg::Transform { sx, ky, kx, sy, tx, ty } =
        part.transform.pre_concat(gradient.transform());
    let to_page = Transform::from_columns([[sx, ky], [kx, sy], [tx, ty]]);
    Some((part.area.transform(to_page.inverse()), to_page, fill))
}

/// A gradient's colours at even steps, unless it repeats, is translucent, or changes too suddenly for those.
fn palette(gradient: &BaseGradient) -> Option<Palette> {
    let (stops, pitch) = (gradient.stops(), 1.0 / (MAX_COLORS - 1) as f32);
    let is_sudden = |[a, b]: &[usvg::Stop; 2]| {
        a.color() != b.color() && b.offset().get() - a.offset().get() < 8.0 * pitch
    };
    if gradient.spread_method() != SpreadMethod::Pad
        || stops.iter().any(|stop| stop.opacity().get() < 1.0)
        || stops.array_windows().any(is_sudden)
    {
        return None;
    }
    let color = |step: usize| {
        let at = step as f32 * pitch;
        let next = stops.partition_point(|stop| stop.offset().get() < at);
        let [a, b] = [next.saturating_sub(1), next.min(stops.len() - 1)].map(|index| stops[index]);
        let t = ((at - a.offset().get()) / (b.offset().get() - a.offset().get()).max(1e-6))
            .clamp(0.0, 1.0);
        let level = |a: u8, b: u8| crate::math::lerp(a.into(), b.into(), t).round() as u8;
        let [a, b] = [a.color(), b.color()];
        Color::rgb8(level(a.red, b.red), level(a.green, b.green), level(a.blue, b.blue))
    };
    Some(Palette::new((0..MAX_COLORS).map(color)))
}
