use super::{Blend, Color, Image, Paint, Palette};
use crate::math::{Point, Transform};

/// How an area is painted: a [`Color`] converts to one, or make a gradient or an image.
#[derive(Debug, Clone)]
#[must_use]
pub struct Fill {
    pub(super) paint: Paint,
    pub(super) mapping: Mapping,
    /// From the canvas to the points that the mapping was given in.
    pub(super) from_canvas: Transform,
    pub(super) opacity: f32,
    pub(super) blend: Blend,
}

/// Where on its paint each point of a fill lies.
#[derive(Debug, Clone)]
pub(super) enum Mapping {
    /// One colour all over.
    Flat,
    /// From one point to another.
    Linear(Point, Point),
    /// From a centre out to a radius.
    Radial(Point, f32),
    /// An image, which takes the paint's place.
    Picture { image: Image, corner: Point, size: Point },
}

impl Fill {
    fn new(paint: Paint, mapping: Mapping) -> Self {
        Self { paint, mapping, from_canvas: Transform::IDENTITY, opacity: 1.0, blend: Blend::Over }
    }

    /// A gradient that runs through a palette between two points of the canvas.
    pub fn linear(from: impl Into<Point>, to: impl Into<Point>, palette: &Palette) -> Self {
        Self::new(palette.into(), Mapping::Linear(from.into(), to.into()))
    }

    /// A gradient that runs through a palette from a centre outward.
    pub fn radial(center: impl Into<Point>, radius: f32, palette: &Palette) -> Self {
        Self::new(palette.into(), Mapping::Radial(center.into(), radius))
    }

    /// An image, stretched over a rectangle with this top left corner and size. Past its edges it
    /// goes on as it is at them. A pen leaves it out.
    pub fn image(image: &Image, corner: impl Into<Point>, size: impl Into<Point>) -> Self {
        let (corner, size) = (corner.into(), size.into());
        Self::new(Color::WHITE.into(), Mapping::Picture { image: image.clone(), corner, size })
    }

    /// Multiplies the opacity.
    pub fn opacity(self, opacity: f32) -> Self {
        Self { opacity, ..self }
    }

    /// Sets how the area meets the ink below.
    pub fn blend(self, blend: Blend) -> Self {
        Self { blend, ..self }
    }

    /// How far along its paint a point of the canvas lies.
    pub(crate) fn share_at(&self, point: Point) -> f32 {
        let mut share = [0.0];
        self.shares(|_| point, &mut share);
        share[0]
    }

    /// The same for the points with the numbers from 0 on.
    #[inline]
    pub(super) fn shares(&self, point: impl Fn(i32) -> Point, out: &mut [f32]) {
        let points = out
            .iter_mut()
            .enumerate()
            .map(|(i, out)| (self.from_canvas.apply(point(i as i32)), out));
        match self.mapping {
            Mapping::Linear(from, to) => points.for_each(|(point, out)| {
                *out = (point - from).dot(to - from) / (to - from).dot(to - from);
            }),
            Mapping::Radial(center, radius) => {
                points.for_each(|(point, out)| *out = point.distance(center) / radius)
            }
            Mapping::Flat | Mapping::Picture { .. } => out.fill(0.0),
        }
    }

    /// Whether it is a gradient that has one colour all along a row.
    pub(super) fn is_level(&self) -> bool {
        let across = self.from_canvas.vector(Point::new(1.0, 0.0));
        matches!(self.mapping, Mapping::Linear(from, to) if across.dot(to - from) == 0.0)
    }

    /// The colours of a gradient at `count` even shares from 0 to 1, or the one colour of any other.
    pub(crate) fn colors(&self, count: usize) -> Vec<Color> {
        let count = if matches!(self.mapping, Mapping::Flat) { 1 } else { count };
        (0..count).map(|i| self.paint.at(i as f32 / (count - 1).max(1) as f32)).collect()
    }
}

impl From<Color> for Fill {
    fn from(color: Color) -> Self {
        Self::new(color.into(), Mapping::Flat)
    }
}
