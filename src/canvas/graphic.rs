//! A drawing that can be made again at any size.

use std::sync::Arc;

use super::{Canvas, Image};
use crate::math::{Point, Transform};

/// A logo in its own colours, a photograph, or another layer of the piece. [`Canvas::graphic`] draws
/// it, as sharply as the output allows. Cloning it is cheap, and only clones are equal.
///
/// Declare a parameter `logo: Option<Graphic> = None` and the player loads the file.
///
/// ```
/// use flowfield::prelude::*;
///
/// let dot = Graphic::new([2.0, 2.0], |c| c.circle([1.0, 1.0], 1.0, WHITE));
/// let image = Image::drawn([80, 60], |c| c.graphic(&dot, [10.0, 0.0], [60.0, 60.0]));
/// let drawn = image.place(Point::ZERO, [80.0, 60.0]);
/// assert_eq!((drawn.color([40.0, 30.0]).alpha(), drawn.color([12.0, 2.0]).alpha()), (1.0, 0.0));
/// ```
#[derive(Clone)]
pub struct Graphic {
    size: Point,
    pub(crate) is_layer: bool,
    is_translucent: bool,
    draw: Arc<dyn Fn(&mut Canvas) + Send + Sync>,
}

impl Graphic {
    /// What `draw` draws on a page of this size, whose top left corner is the origin.
    pub fn new(size: impl Into<Point>, draw: impl Fn(&mut Canvas) + Send + Sync + 'static) -> Self {
        Self { size: size.into(), is_layer: false, is_translucent: false, draw: Arc::new(draw) }
    }

    /// The width and the height of its page.
    pub fn size(&self) -> Point {
        self.size
    }

    /// Whether it is a layer of the piece. Its page is then the canvas, and it is in its place already.
    pub fn is_layer(&self) -> bool {
        self.is_layer
    }

    /// Whether it is made of pixels, of which some are not opaque. To show such a graphic as a browser
    /// does, draw it on a layer of its own and call [`Canvas::mix_in_srgb`] there.
    pub fn is_translucent(&self) -> bool {
        self.is_translucent
    }

    /// The largest size that it can have inside another.
    pub fn size_within(&self, room: impl Into<Point>) -> Point {
        let room = room.into();
        self.size * (room.x / self.size.x).min(room.y / self.size.y)
    }
}

impl From<Image> for Graphic {
    fn from(image: Image) -> Self {
        let size = Point::from(image.size().map(|side| side as f32));
        let is_translucent = image.is_translucent();
        Self {
            is_translucent,
            ..Self::new(size, move |canvas| canvas.image(&image, Point::ZERO, size))
        }
    }
}

impl PartialEq for Graphic {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.draw, &other.draw)
    }
}

impl std::fmt::Debug for Graphic {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_tuple("Graphic").field(&self.size).finish()
    }
}

impl Canvas {
    /// Draws a graphic, given the top left corner and the size of its page.
    pub fn graphic(&mut self, graphic: &Graphic, corner: impl Into<Point>, size: impl Into<Point>) {
        let (size, own) = (size.into(), graphic.size);
        let zoom = Transform::stretch([size.x / own.x, size.y / own.y]);
        // A layer's sketch sets a background, and measures its symmetries by its own canvas.
        let outer = (self.background, self.has_background, std::mem::replace(&mut self.size, own));
        self.with(zoom.then(Transform::translate(corner)), |canvas| (graphic.draw)(canvas));
        (self.background, self.has_background, self.size) = outer;
    }
}
