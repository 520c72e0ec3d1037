//! An image as it lies on the canvas.

use super::{Color, Image};
use crate::flow::{Context, Mask};
use crate::math::Point;

/// An [`Image`] laid on the canvas, to read its colour and lightness at any point. Make one with
/// [`Image::fit`], [`Image::cover`] or [`Image::place`]. It can be used in a field and in `shade`.
///
/// ```
/// use flowfield::prelude::*;
///
/// let dot = Image::drawn([100, 100], |c| c.circle(Point::new(50.0, 50.0), 30.0, BLACK));
/// let cx = Context::new(7, [800, 600], 0);
/// let photo = dot.fit(&cx).over(WHITE).soften(4.0);
/// assert_eq!((photo.corner(), photo.size()), (Point::new(100.0, 0.0), Point::new(600.0, 600.0)));
/// assert_eq!(photo.color(Point::ZERO), WHITE);
/// assert_eq!(photo.lightness(cx.center()), 0.0);
/// ```
#[derive(Debug, Clone)]
#[must_use]
pub struct Sampler {
    image: Image,
    corner: Point,
    size: Point,
    /// The image's pixels to a canvas unit, across and down.
    density: Point,
    radius: f32,
    ground: Color,
    /// The square roots of the lights that become black and white.
    levels: Option<[f32; 2]>,
}

impl Image {
    /// The picture as large as fits inside the canvas, and centred, as a mask is.
    pub fn fit(&self, cx: &Context) -> Sampler {
        self.centered(cx, f32::min)
    }

    /// The picture as small as covers the canvas, and centred.
    pub fn cover(&self, cx: &Context) -> Sampler {
        self.centered(cx, f32::max)
    }

    /// The picture stretched over a rectangle, given its top left corner and its size.
    pub fn place(&self, corner: impl Into<Point>, size: impl Into<Point>) -> Sampler {
        let (corner, size) = (corner.into(), size.into());
        let [width, height] = self.size().map(|side| side as f32);
        let density = Point::new(width / size.x, height / size.y);
        let (image, ground) = (self.clone(), Color::BLACK.with_alpha(0.0));
        Sampler { image, corner, size, density, radius: 0.0, ground, levels: None }
    }

    fn centered(&self, cx: &Context, choose: fn(f32, f32) -> f32) -> Sampler {
        let pixels = Point::from(self.size().map(|side| side as f32));
        let size = pixels * choose(cx.size().x / pixels.x, cx.size().y / pixels.y);
        self.place((cx.size() - size) / 2.0, size)
    }
}

impl Sampler {
    /// Blurs it over this many canvas units each way, which takes no longer for a wide blur than
    /// for a narrow one. Sample about as softly as your lines are far apart, or grain will show.
    pub fn soften(self, radius: f32) -> Self {
        Self { radius, ..self }
    }

    /// Sets the colour that lies around the picture and shows through it. At first there is none.
    pub fn over(self, ground: Color) -> Self {
        Self { ground, ..self }
    }

    /// Stretches its contrast, so that the darkest hundredth of what is on the canvas is black and
    /// the lightest hundredth white. A faint or dim photograph then serves as a good one does.
    pub fn normalized(self, cx: &Context) -> Self {
        const SIDE: u16 = 96;
        let plain = Self { levels: None, ..self };
        let share = |i: u16| (f32::from(i) + 0.5) / f32::from(SIDE);
        let points = (0..SIDE * SIDE)
            .map(|i| Point::new(share(i % SIDE) * cx.size().x, share(i / SIDE) * cx.size().y));
        let soft = plain.clone().soften(cx.size().length() / 400.0);
        let level = |[red, green, blue, alpha]: [f32; 4]| {
            (alpha > 0.5).then(|| ((0.2126 * red + 0.7152 * green + 0.0722 * blue) / alpha).sqrt())
        };
        let mut levels: Vec<f32> = points.filter_map(|point| level(soft.light(point))).collect();
        levels.sort_by(f32::total_cmp);
        let levels = match levels[levels.len() / 100..levels.len() - levels.len() / 100] {
            // With less between them it is one colour, and some grain.
            [black, .., white] if white - black > 0.03 => Some([black, white]),
            _ => None,
        };
        Self { levels, ..plain }
    }

    /// The picture's top left corner on the canvas.
    pub fn corner(&self) -> Point {
        self.corner
    }

    /// The picture's width and height in canvas units.
    pub fn size(&self) -> Point {
        self.size
    }

    /// The colour at a point of the canvas, with its opacity.
    pub fn color(&self, point: impl Into<Point>) -> Color {
        match self.light(point.into()) {
            [.., 0.0] => self.ground,
            // Rounding must not make an opaque picture a translucent paint.
            [red, green, blue, alpha] => Color {
                rgb: [red, green, blue].map(|light| (light / alpha).min(1.0)),
                alpha: if alpha > 0.9999 { 1.0 } else { alpha },
            },
        }
    }

    /// The [lightness](Color::lightness) at a point of the canvas. What is still transparent counts
    /// as black.
    pub fn lightness(&self, point: impl Into<Point>) -> f32 {
        let [red, green, blue, _] = self.light(point.into());
        Color::linear([red, green, blue]).lightness()
    }

    /// A mask that is bright where the picture is light, and black where it is transparent.
    pub fn light_parts(&self, cx: &Context) -> Mask {
        self.parts(cx, |lightness| lightness)
    }

    /// A mask that is bright where the picture is dark, and black where it is transparent.
    pub fn dark_parts(&self, cx: &Context) -> Mask {
        self.parts(cx, |lightness| 1.0 - lightness)
    }

    fn parts(&self, cx: &Context, brightness: fn(f32) -> f32) -> Mask {
        // A mask has two pixels to a unit, and a photograph may have many more.
        let soft = self.clone().soften(self.radius.max(0.5));
        Mask::from_fn(cx, |point| {
            let color = soft.color(point);
            color.alpha * brightness(color.lightness())
        })
    }

    /// Premultiplied, and over the ground.
    fn light(&self, point: Point) -> [f32; 4] {
        let offset = point - self.corner;
        let share = Point::new(offset.x / self.size.x, offset.y / self.size.y);
        let place = Point::new(offset.x * self.density.x, offset.y * self.density.y);
        let radius = self.radius * (self.density.x * self.density.y).abs().sqrt();
        let mut light = if !((0.0..=1.0).contains(&share.x) && (0.0..=1.0).contains(&share.y)) {
            [0.0; 4]
        } else if radius > 1.0 {
            self.image.blurred(place, radius)
        } else {
            self.image.sample(place, 1.0)
        };
        let Color { rgb: [red, green, blue], alpha } = self.ground;
        let through = (1.0 - light[3]) * alpha;
        for (light, ground) in light.iter_mut().zip([red, green, blue, 1.0]) {
            *light += ground * through;
        }
        if let (Some([black, white]), alpha @ 1e-6..) = (self.levels, light[3]) {
            for light in &mut light[..3] {
                let level = (((*light / alpha).sqrt() - black) / (white - black)).clamp(0.0, 1.0);
                *light = level * level * alpha;
            }
        }
        light
    }
}
