//! What a sketch draws on. The same calls go to pixels or to a record of lines.

mod color;
mod image;
mod image_sampler;
mod layer;
mod palette;
mod path;
mod plot;
mod raster;
mod steps;
mod style;
mod surface;
mod text;

use kurbo::BezPath;

pub use self::image::Image;
pub(crate) use self::image::{premultiplied, srgb_lights};
pub use self::palette::Palette;
pub use color::Color;
pub(crate) use color::{MOST_COLORS, parse_colors};
pub use image_sampler::Sampler;
pub use layer::LayerBlend;
pub(crate) use plot::Line;
pub use raster::Patch;
pub(crate) use raster::{Encoding, FADE_CYCLE, Mean, Stack, TILE};
pub use style::{Blend, Cap, Fill, Paint, Segment, Stroke};

use crate::flow::Particles;
use crate::math::Point;
use layer::Layers;
use style::Spread;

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
    layers: Layers,
    background: Color,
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
        self.background =
            Color::linear(color.rgb.map(|light| if light > 0.0 { light.min(1.0) } else { 0.0 }));
    }

    /// Removes all the layer's ink.
    pub fn clear(&mut self) {
        self.layers.current().surface.clear();
    }

    /// Removes this share of the layer's ink, from 0 to 1. It costs almost nothing, and leaves no ghosts.
    pub fn fade(&mut self, amount: f32) {
        if amount >= 1.0 {
            self.clear();
        } else if amount > 0.0 {
            self.layers.current().surface.fade(1.0 - amount, self.step);
        }
    }

    /// Draws each particle's last move, joined to the one before.
    pub fn trails(&mut self, particles: &Particles, stroke: Stroke) {
        let batch = self.layers.current().next_batch();
        self.layers.current().surface.trails(batch, particles, &stroke);
    }

    /// Draws one step of many trails, each with its own width and colour: for particles of your
    /// own, or to style [`Particles`] one by one. Give them in the same order at every step, and
    /// each is joined to the segment that ended where it starts: in the step before, or just before
    /// it in the list.
    pub fn segments(&mut self, segments: impl IntoIterator<Item = Segment>) {
        let batch = self.layers.current().next_batch();
        self.segments.clear();
        self.segments.extend(segments);
        self.layers.current().surface.segments(batch, &self.segments);
    }

    /// Draws many discs of one radius and colour.
    pub fn dots(
        &mut self,
        centers: impl IntoIterator<Item = Point>,
        radius: f32,
        fill: impl Into<Fill>,
    ) {
        let fill = fill.into();
        centers.into_iter().for_each(|center| self.circle(center, radius, fill.clone()));
    }

    /// Draws a straight line.
    pub fn line(&mut self, from: Point, to: Point, stroke: Stroke) {
        self.path(&[from, to], stroke);
    }

    /// Draws a line through points, with round joins. It is closed if the last point is the first.
    ///
    /// A translucent line blends once at its corners, and twice where it crosses itself. With
    /// [`Cap::Butt`] it is joined to a path just before it that ends flat where it starts, so a
    /// ribbon can be drawn in slices.
    pub fn path(&mut self, points: &[Point], stroke: Stroke) {
        self.layers.current().surface.path(points, stroke);
    }

    /// Draws the outline of a circle.
    pub fn ring(&mut self, center: Point, radius: f32, stroke: Stroke) {
        self.path(&circle_points(center, radius), stroke);
    }

    /// Fills a circle.
    pub fn circle(&mut self, center: Point, radius: f32, fill: impl Into<Fill>) {
        let fill = fill.into();
        match fill.spread {
            Spread::Flat => self.layers.current().surface.dot(center, radius, &fill),
            _ => self.polygon(&circle_points(center, radius), fill),
        }
    }

    /// Fills a rectangle, given its top left corner and its size.
    pub fn rect(&mut self, corner: Point, size: Point, fill: impl Into<Fill>) {
        let (across, down) = (Point::new(size.x, 0.0), Point::new(0.0, size.y));
        self.polygon(&[corner, corner + across, corner + size, corner + down], fill);
    }

    /// Fills the shape inside these points.
    pub fn polygon(&mut self, points: &[Point], fill: impl Into<Fill>) {
        self.layers.current().surface.fill(&polygon_outline(points), &fill.into());
    }

    /// Writes text in a built-in monospaced font. `start` is the left end of its baseline.
    pub fn text(&mut self, text: &str, start: Point, size: f32, fill: impl Into<Fill>) {
        self.layers.current().surface.fill(&text::outline(text, start, size), &fill.into());
    }

    /// How wide [`text`](Self::text) draws the longest line of this text.
    pub fn text_width(&self, text: &str, size: f32) -> f32 {
        text.lines().map(|line| line.chars().count()).max().unwrap_or(0) as f32
            * text::ADVANCE
            * size
    }

    /// Colours every pixel, at the output's own resolution: `paint` is called in parallel for
    /// one [`Patch`] after another. A pen cannot draw this, so SVG leaves it out.
    pub fn shade(&mut self, paint: impl Fn(&mut Patch) + Sync) {
        self.layers.current().surface.shade(&paint);
    }
}

fn polygon_outline(points: &[Point]) -> BezPath {
    let mut outline = BezPath::new();
    if let [first, rest @ ..] = points {
        outline.move_to(to_kurbo(*first));
        rest.iter().for_each(|&point| outline.line_to(to_kurbo(point)));
        outline.close_path();
    }
    outline
}

/// A closed polygon that strays from the circle by less than a hundredth of a unit.
fn circle_points(center: Point, radius: f32) -> Vec<Point> {
    let sides = (23.0 * radius.max(0.0).sqrt()).clamp(12.0, 4096.0) as u32;
    (0..=sides).map(|i| center + Point::from_turns(i as f32 / sides as f32) * radius).collect()
}

fn to_kurbo(point: Point) -> kurbo::Point {
    kurbo::Point::new(point.x.into(), point.y.into())
}
