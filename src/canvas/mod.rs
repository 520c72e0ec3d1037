//! What a sketch draws on. The same calls go to pixels or to a record of lines.

mod clip;
mod color;
mod fill;
mod image;
mod image_sampler;
mod layer;
mod paint;
mod palette;
mod path;
mod plot;
mod raster;
mod steps;
mod stroke;
mod surface;
mod symmetry;
mod view;

use kurbo::{BezPath, PathEl};

pub(crate) use self::color::encode;
pub use self::image::Image;
pub(crate) use self::image::{premultiplied, srgb_lights};
pub use self::palette::Palette;
pub use color::Color;
pub(crate) use color::{MOST_COLORS, parse_colors};
pub use fill::Fill;
pub use image_sampler::Sampler;
pub use layer::LayerBlend;
pub use paint::{Blend, Paint};
pub(crate) use plot::{Coat, Figure, Form, Line, Spot};
pub use raster::Patch;
pub(crate) use raster::{
    Alpha, Encoding, FADE_CYCLE, Finish, Finisher, Mean, Stack, TILE, dither_at,
};
pub use stroke::{Cap, Segment, Stroke};
pub use symmetry::Symmetry;

use crate::flow::Particles;
use crate::math::{Point, Shape, Transform};
use crate::text::{Text, plain};
use clip::Clips;
use fill::Spread;
use layer::Layers;
use view::View;

/// The surface that a sketch draws on, in canvas units: origin top left, y down.
///
/// Ink stays from step to step until it is faded or cleared, and is laid over the background
/// last. The same calls draw at any size in pixels, and to SVG, where fills become outlines.
/// Anything with a coordinate that is not finite is left out.
///
/// ```
/// # use flowfield::prelude::*;
/// # fn draw(cx: &Context, particles: &Particles, canvas: &mut Canvas) {
/// canvas.background(Color::hex(0x0c0e14));
/// canvas.fade(0.05);
/// canvas.trails(particles, Stroke::new(1.2, WHITE).opacity(0.4));
/// canvas.circle(cx.center(), 20.0, BLACK);
/// # }
/// ```
pub struct Canvas {
    /// In canvas units.
    size: Point,
    layers: Layers,
    /// Never empty.
    views: Vec<View>,
    clips: Clips,
    background: Color,
    has_background: bool,
    /// Whether any step has called `shade`.
    is_shaded: bool,
    step: i64,
    /// Holds the segments of one call.
    segments: Vec<Segment>,
}

impl std::fmt::Debug for Canvas {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("Canvas").finish_non_exhaustive()
    }
}

impl Canvas {
    /// Sets the colour under the ink, which starts as black. It hides nothing, unlike in p5.js,
    /// and its opacity is not used.
    pub fn background(&mut self, color: Color) {
        self.has_background = true;
        self.background =
            Color::linear(color.rgb.map(|light| if light > 0.0 { light.min(1.0) } else { 0.0 }));
    }

    /// Removes all the layer's ink.
    pub fn clear(&mut self) {
        let layer = self.layers.current();
        layer.kept = 0.0;
        layer.surface.clear();
    }

    /// Removes this share of the layer's ink, from 0 to 1. It costs almost nothing, and leaves no ghosts.
    pub fn fade(&mut self, amount: f32) {
        if amount >= 1.0 {
            self.clear();
        } else if amount > 0.0 {
            let layer = self.layers.current();
            layer.kept *= 1.0 - amount;
            layer.surface.fade(1.0 - amount, self.step);
        }
    }

    /// Draws each particle's last move, joined to the one before.
    pub fn trails(&mut self, particles: &Particles, stroke: Stroke) {
        self.each_view(|layer, _, view| {
            let batch = layer.next_batch();
            layer.surface.trails(batch, &view.particles(particles), &view.stroke(&stroke));
        });
    }

    /// Draws one step of many trails, each with its own width and colour: for particles of your
    /// own, or to style [`Particles`] one by one. Give them in the same order at every step, and
    /// each is joined to the segment that ended where it starts: in the step before, or just before
    /// it in the list.
    pub fn segments(&mut self, segments: impl IntoIterator<Item = Segment>) {
        let mut all = std::mem::take(&mut self.segments);
        all.clear();
        all.extend(segments);
        self.each_view(|layer, _, view| {
            let batch = layer.next_batch();
            layer.surface.segments(batch, &view.segments(&all));
        });
        self.segments = all;
    }

    /// Draws many discs of one radius and colour.
    pub fn dots(
        &mut self,
        centers: impl IntoIterator<Item = Point>,
        radius: f32,
        fill: impl Into<Fill>,
    ) {
        self.discs(&centers.into_iter().collect::<Vec<_>>(), radius, &fill.into());
    }

    /// Draws a straight line. One of no length is a dot, unless its ends are [`Cap::Butt`].
    pub fn line(&mut self, from: Point, to: Point, stroke: Stroke) {
        self.path(&[from, to], stroke);
    }

    /// Draws a line through points, with round joins. It is closed if the last point is the first.
    ///
    /// A translucent line blends once at its corners, and twice where it crosses itself. With
    /// [`Cap::Butt`] it is joined to a path just before it that ends flat where it starts, so a
    /// ribbon can be drawn in slices.
    pub fn path(&mut self, points: &[Point], stroke: Stroke) {
        let speck = path::speck(points).filter(|_| stroke.cap != Cap::Butt);
        let points = speck.as_ref().map_or(points, |speck| speck);
        self.each_view(|layer, copy, view| {
            layer.surface.path(copy, &view.points(points), view.stroke(&stroke));
        });
    }

    /// Draws each outline of a shape as a [`path`](Self::path). For dashes and hatching, stroke what
    /// [`Shape::dash`] and [`Shape::hatch`] give.
    pub fn stroke(&mut self, shape: &Shape, stroke: Stroke) {
        self.each_view(|layer, copy, view| {
            for points in shape.outlines() {
                layer.surface.path(copy, &view.points(points), view.stroke(&stroke));
            }
        });
    }

    /// Draws the outline of a circle.
    pub fn ring(&mut self, center: Point, radius: f32, stroke: Stroke) {
        self.path(&circle_points(center, radius, self.views[0].transform().zoom()), stroke);
    }

    /// Fills a circle.
    pub fn circle(&mut self, center: Point, radius: f32, fill: impl Into<Fill>) {
        self.discs(&[center], radius, &fill.into());
    }

    /// Fills a rectangle, given its top left corner and its size.
    pub fn rect(&mut self, corner: Point, size: Point, fill: impl Into<Fill>) {
        let (across, down) = (Point::new(size.x, 0.0), Point::new(0.0, size.y));
        self.polygon(&[corner, corner + across, corner + size, corner + down], fill);
    }

    /// Fills the shape inside these points.
    pub fn polygon(&mut self, points: &[Point], fill: impl Into<Fill>) {
        self.area(&polygon_outline(points), &fill.into());
    }

    /// Fills a shape.
    pub fn fill(&mut self, shape: &Shape, fill: impl Into<Fill>) {
        self.area(shape.path(), &fill.into());
    }

    /// Draws an image, given its top left corner and its size. For an opacity, a blend or another
    /// outline, use [`Fill::image`]. A pen leaves it out.
    pub fn image(&mut self, image: &Image, corner: Point, size: Point) {
        self.rect(corner, size, Fill::image(image, corner, size));
    }

    /// Writes text in any font, with its origin at a point.
    pub fn write(&mut self, text: &Text, origin: Point, fill: impl Into<Fill>) {
        self.fill(&text.shape().transform(Transform::translate(origin)), fill);
    }

    /// Writes text in a built-in monospaced font. `start` is the left end of its baseline.
    pub fn text(&mut self, text: &str, start: Point, size: f32, fill: impl Into<Fill>) {
        self.area(&plain::outline(text, start, size), &fill.into());
    }

    /// How wide [`text`](Self::text) draws the longest line of this text.
    pub fn text_width(&self, text: &str, size: f32) -> f32 {
        plain::width(text, size)
    }

    /// Colours every pixel, at the output's own resolution: `paint` is called in parallel for
    /// one [`Patch`] after another. A pen cannot draw this, so SVG leaves it out.
    pub fn shade(&mut self, paint: impl Fn(&mut Patch) + Sync) {
        (self.is_shaded, self.layers.current().is_painted) = (true, true);
        self.each_view(|layer, _, view| layer.surface.shade(view.transform().inverse(), &paint));
    }

    fn area(&mut self, outline: &BezPath, fill: &Fill) {
        self.layers.current().is_painted = true;
        self.each_view(|layer, _, view| {
            layer.surface.fill(&view.outline(outline), &view.fill(fill))
        });
    }

    fn discs(&mut self, centers: &[Point], radius: f32, fill: &Fill) {
        self.each_view(|layer, _, view| {
            for &center in centers {
                match (view.disc(center, radius), &fill.spread) {
                    (Some((center, radius)), Spread::Flat) => {
                        layer.surface.dot(center, radius, fill)
                    }
                    _ => {
                        let outline = polygon_outline(&circle_points(
                            center,
                            radius,
                            view.transform().zoom(),
                        ));
                        layer.surface.fill(&view.outline(&outline), &view.fill(fill));
                    }
                }
            }
        });
    }
}

fn polygon_outline(points: &[Point]) -> BezPath {
    let Some((first, rest)) = points.split_first() else { return BezPath::new() };
    let sides = rest.iter().map(|&point| PathEl::LineTo(to_kurbo(point)));
    let elements = [PathEl::MoveTo(to_kurbo(*first))].into_iter().chain(sides);
    BezPath::from_vec(elements.chain([PathEl::ClosePath]).collect())
}

/// A closed polygon that strays from the circle by less than a hundredth of a unit, once it is
/// enlarged by `zoom`.
fn circle_points(center: Point, radius: f32, zoom: f32) -> Vec<Point> {
    let sides = (23.0 * (radius * zoom).max(0.0).sqrt()).clamp(12.0, 4096.0) as u32;
    (0..=sides).map(|i| center + Point::from_turns(i as f32 / sides as f32) * radius).collect()
}

fn to_kurbo(point: Point) -> kurbo::Point {
    kurbo::Point::new(point.x.into(), point.y.into())
}
