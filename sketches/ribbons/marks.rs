//! The ways to draw a ribbon in many strokes.

use flowfield::{Streamline, prelude::*};

/// Draws one stroke of a ribbon.
type Draw<'a> = &'a mut dyn FnMut(&[Point], Stroke);

/// From a ribbon's middle to its left edge, at one of its points.
fn aside(ribbon: &Streamline, i: usize) -> Point {
    let points = &ribbon.points;
    let way = points[(i + 1).min(points.len() - 1)] - points[i.saturating_sub(1)];
    way.normalize().perpendicular() * ribbon.widths[i] / 2.0
}

/// Draws a ribbon as hairs side by side, which end raggedly.
pub fn comb(draw: Draw, ribbon: &Streamline, color: Color, mut random: Random) {
    let (hairs, count) = ((ribbon.width / 2.1).ceil(), ribbon.points.len());
    for hair in 0..hairs as u32 {
        let offset = (2 * hair + 1) as f32 / hairs - 1.0;
        let [first, last] = [(); 2].map(|()| random.index(count / 8 + 1));
        let points: Vec<_> =
            (first..count - last).map(|i| ribbon.points[i] + aside(ribbon, i) * offset).collect();
        draw(&points, Stroke::new(1.3, color).taper(0.15, 0.15));
    }
}

/// Draws a ribbon as rungs, which grow heavier along it.
pub fn bar(draw: Draw, ribbon: &Streamline, color: Color) {
    let (pitch, mut ahead) = (3.0 + 0.05 * ribbon.width, 0.0);
    for (i, &[from, to]) in ribbon.points.array_windows().enumerate() {
        let (length, weight) =
            (from.distance(to), lerp(0.2, 0.8, i as f32 / ribbon.points.len() as f32));
        while ahead < length {
            let share = ahead / length;
            let (middle, aside) =
                (from.lerp(to, share), aside(ribbon, i).lerp(aside(ribbon, i + 1), share));
            draw(
                &[middle - aside, middle + aside],
                Stroke::new(weight * pitch, color).cap(Cap::Butt),
            );
            ahead += pitch;
        }
        ahead -= length;
    }
}
