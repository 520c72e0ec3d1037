//! The calls that a sketch draws with.

mod brushes;
mod camera;
mod copies;
mod extent;

use kurbo::{BezPath, Shape as _};

use self::copies::Copier;
use self::extent::Extent;
use super::clip::Clips;
use super::fill::Mapping;
use super::layer::{Layer, Layers, Place};
use super::path::{self, circle_points, polygon_outline};
use super::view::View;
use super::{Blend, Cap, Color, Fill, Image, Patch, Segment, Stroke, Symmetry};
use crate::flow::Particles;
use crate::math::{Point, Shape, Transform, Wrap, clamp_up_to, narrow};
use crate::text::Text;

/// The most copies that symmetries within symmetries may come to.
const MAX_VIEWS: usize = 10_000;

/// The surface that a sketch draws on, in canvas units: origin top left, y down.
///
/// Ink stays from step to step until it is faded or cleared, and is laid over the background
/// last. The same calls draw at any size in pixels, and to SVG, where fills become outlines.
/// Anything with a coordinate that is not finite is left out. If the piece is a tile, what
/// reaches past an edge comes back in at the opposite edge.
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
    pub(super) size: Point,
    pub(super) wrap: Wrap,
    /// Whether it records lines for a pen. Those of a tile are not wrapped until they are planned.
    pub(super) is_plot: bool,
    pub(super) layers: Layers,
    /// Never empty.
    pub(super) views: Vec<View>,
    pub(super) clips: Clips,
    pub(super) background: Color,
    pub(super) has_background: bool,
    /// The roughness of the paper in this step.
    pub(super) tooth: f32,
    /// Whether any step has called `shade`.
    pub(super) is_shaded: bool,
    pub(super) step: i64,
    /// Holds the segments of one call.
    pub(super) segments: Vec<Segment>,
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
        self.background = Color::linear(color.rgb.map(|light| clamp_up_to(light, 1.0)));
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
        if self.wrap.tile().is_some() {
            return self.copier().trails(particles, &stroke);
        }
        self.each_view(|layer, _, view| {
            layer.surface.trails(layer.batches, &view.particles(particles), &view.stroke(&stroke));
            layer.batches += 1;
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
        if self.wrap.tile().is_some() {
            self.copier().segments(&all);
        } else {
            self.each_view(|layer, _, view| {
                layer.surface.segments(layer.batches, &view.segments(&all));
                layer.batches += 1;
            });
        }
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
    pub fn line(&mut self, from: impl Into<Point>, to: impl Into<Point>, stroke: Stroke) {
        self.path(&[from.into(), to.into()], stroke);
    }

    /// Draws a line through points, with round joins. It is closed if the last point is the first.
    ///
    /// A translucent line blends once at its corners, and twice where it crosses itself. With
    /// [`Cap::Butt`] it is joined to a path just before it that ends flat where it starts, so a
    /// ribbon can be drawn in slices.
    pub fn path(&mut self, points: &[Point], stroke: Stroke) {
        let dot_line = path::dot_line(points).filter(|_| stroke.cap != Cap::Butt);
        let points = dot_line.as_ref().map_or(points, |dot_line| dot_line);
        let extents = || Extent::along(points, &stroke);
        self.each_mark(extents, |layer, copy, view| {
            layer.surface.path(copy, &view.points(points), view.stroke(&stroke));
        });
    }

    /// Draws each outline of a shape as a [`path`](Self::path). For dashes and hatching, stroke what
    /// [`Shape::dash`] and [`Shape::hatch`] give.
    pub fn stroke(&mut self, shape: &Shape, stroke: Stroke) {
        let extents =
            || shape.outlines().iter().flat_map(|points| Extent::along(points, &stroke)).collect();
        self.each_mark(extents, |layer, copy, view| {
            for points in shape.outlines() {
                layer.surface.path(copy, &view.points(points), view.stroke(&stroke));
            }
        });
    }

    /// Draws the outline of a circle.
    pub fn ring(&mut self, center: impl Into<Point>, radius: f32, stroke: Stroke) {
        self.path(&circle_points(center.into(), radius, self.views[0].transform().zoom()), stroke);
    }

    /// Fills a circle.
    pub fn circle(&mut self, center: impl Into<Point>, radius: f32, fill: impl Into<Fill>) {
        self.discs(&[center.into()], radius, &fill.into());
    }

    /// Fills a rectangle, given its top left corner and its size.
    pub fn rect(
        &mut self,
        corner: impl Into<Point>,
        size: impl Into<Point>,
        fill: impl Into<Fill>,
    ) {
        let (corner, size) = (corner.into(), size.into());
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
    pub fn image(&mut self, image: &Image, corner: impl Into<Point>, size: impl Into<Point>) {
        let (corner, size) = (corner.into(), size.into());
        self.rect(corner, size, Fill::image(image, corner, size));
    }

    /// Writes text in any font, with its origin at a point.
    #[doc(alias = "text")]
    pub fn write(&mut self, text: &Text, origin: impl Into<Point>, fill: impl Into<Fill>) {
        self.fill(&text.shape().transform(Transform::translate(origin)), fill);
    }

    /// Colours every pixel, at the output's own resolution: `paint` is called in parallel for
    /// one [`Patch`] after another. A pen cannot draw this, so SVG leaves it out.
    pub fn shade(&mut self, paint: impl Fn(&mut Patch) + Sync) {
        (self.is_shaded, self.layers.current().is_painted) = (true, true);
        let mut shade = |layer: &mut Layer, _, view: &View| {
            layer.surface.shade(view.transform().inverse(), &paint)
        };
        let size = self.size;
        if self.copies_marks() {
            self.copier().shading(size, &mut shade)
        } else {
            self.each_view(shade)
        }
    }

    fn area(&mut self, outline: &BezPath, fill: &Fill) {
        self.layers.current().is_painted = true;
        let extents = || {
            let kurbo::Rect { x0, y0, x1, y1 } = outline.bounding_box();
            let corners = [(x0, y0), (x1, y1)].map(|corner| narrow(corner.into()));
            Vec::from_iter(Extent::of(corners, 0.0))
        };
        self.each_mark(extents, |layer, _, view| {
            layer.surface.fill(&view.outline(outline), &view.fill(fill))
        });
    }

    fn discs(&mut self, centers: &[Point], radius: f32, fill: &Fill) {
        // Each disc has copies of its own. A clip is too slow to change for each.
        if centers.len() > 1 && self.copies_marks() && self.views[0].clip.is_none() {
            return centers.chunks(1).for_each(|center| self.discs(center, radius, fill));
        }
        let extents =
            || centers.iter().filter_map(|&center| Extent::of([center], radius)).collect();
        self.each_mark(extents, |layer, _, view| {
            for &center in centers {
                match (view.disc(center, radius), &fill.mapping) {
                    (Some((at, radius)), Mapping::Flat) => layer.surface.dot(at, radius, fill),
                    _ => {
                        let points = circle_points(center, radius, view.transform().zoom());
                        let outline = polygon_outline(&points);
                        layer.surface.fill(&view.outline(&outline), &view.fill(fill));
                    }
                }
            }
        });
    }
}

/// Layers. From the bottom up, a picture is the background, the backdrop, the canvas's own ink,
/// the named layers and the overlay.
impl Canvas {
    /// Draws on a layer with ink of its own, above the canvas's and above the layers that this step
    /// has named before. Inside, [`fade`](Self::fade), [`clear`](Self::clear),
    /// [`opacity`](Self::opacity) and [`blend`](Self::blend) act on it alone.
    ///
    /// Its ink stays for as long as every step names it. The slowest fade of all the layers is the
    /// one to give to [`Memory::trails`](crate::Memory::trails).
    ///
    /// ```
    /// # use flowfield::prelude::*;
    /// # fn draw(sparks: &Particles, canvas: &mut Canvas) {
    /// canvas.layer("sparks", |c| {
    ///     c.blend(Blend::Screen);
    ///     c.fade(0.2);
    ///     c.trails(sparks, Stroke::new(2.0, WHITE));
    /// });
    /// # }
    /// ```
    ///
    /// # Panics
    ///
    /// Inside a backdrop or an overlay, and with more than 64 layers.
    pub fn layer(&mut self, name: &str, draw: impl FnOnce(&mut Canvas)) {
        self.on_layer(Place::Named, name, draw);
    }

    /// Draws under everything but the background. It starts empty at every step, and `draw` runs
    /// only for a step that is shown.
    ///
    /// # Panics
    ///
    /// Inside an overlay.
    pub fn backdrop(&mut self, draw: impl Fn(&mut Canvas)) {
        self.on_layer(Place::Backdrop, "", draw);
    }

    /// Draws over everything. It starts empty at every step, and `draw` runs only for a step that
    /// is shown.
    ///
    /// # Panics
    ///
    /// Inside a backdrop.
    pub fn overlay(&mut self, draw: impl Fn(&mut Canvas)) {
        self.on_layer(Place::Overlay, "", draw);
    }

    /// Sets how strongly the whole layer shows in this step, from 0 to 1. Its ink does not change.
    pub fn opacity(&mut self, opacity: f32) {
        self.layers.current().opacity = clamp_up_to(opacity, 1.0);
    }

    /// Sets how the whole layer meets what is under it in this step.
    pub fn blend(&mut self, blend: Blend) {
        self.layers.current().blend = blend;
    }

    /// Has the layer's translucent ink mix with what is under the layer by sRGB levels in this step, as a
    /// logo does in a browser. Half-opaque black over white then gives 128, where linear light gives 188.
    /// It acts only under [`Blend::Over`], and the layer's [`opacity`](Self::opacity) stays in linear light.
    pub fn mix_in_srgb(&mut self) {
        self.layers.current().is_srgb = true;
    }

    pub(super) fn on_layer(&mut self, place: Place, name: &str, draw: impl FnOnce(&mut Canvas)) {
        if let Some(index) = self.layers.open(place, name) {
            let outer = std::mem::replace(&mut self.layers.current, index);
            draw(self);
            self.layers.current = outer;
        }
    }
}

/// Transforms, clips and symmetry. Each lasts for one closure, and they nest. They act on every
/// call that draws, on any layer, and not on the ink that is already there.
impl Canvas {
    /// Moves, turns or scales what `draw` draws. Widths scale too; under a stretch, a line stays
    /// even, and its width grows by the mean of the two factors.
    ///
    /// ```
    /// # use flowfield::prelude::*;
    /// # fn draw(cx: &Context, canvas: &mut Canvas) {
    /// canvas.with(Transform::rotate(0.125).about(cx.center()), |c| {
    ///     c.rect(cx.center(), Point::new(200.0, 20.0), WHITE);
    /// });
    /// # }
    /// ```
    pub fn with(&mut self, transform: Transform, draw: impl FnOnce(&mut Canvas)) {
        let views = self.views.iter().map(|view| view.after(transform)).collect();
        self.through(views, draw);
    }

    /// Keeps what `draw` draws inside a shape. A pen lifts at its edge.
    pub fn clip(&mut self, shape: &Shape, draw: impl FnOnce(&mut Canvas)) {
        let clipped = |view: &View| View {
            transform: view.transform,
            clip: Some(self.clips.get(view.clip_key(shape.clone(), false))),
        };
        let views = self.views.iter().map(clipped).collect();
        self.through(views, draw);
    }

    /// Repeats each call of `draw` around a centre, before the next call.
    ///
    /// # Panics
    ///
    /// If symmetries within symmetries come to more than 10,000 copies.
    pub fn symmetry(&mut self, symmetry: Symmetry, draw: impl FnOnce(&mut Canvas)) {
        let mut views = Vec::new();
        for view in &self.views {
            for replica in symmetry.replicas(self.size, view.transform()) {
                let moved = view.after(replica.transform);
                let wedge = replica.wedge.map(|wedge| self.clips.get(view.clip_key(wedge, true)));
                views.push(View { clip: wedge.or(moved.clip), ..moved });
            }
            assert!(views.len() <= MAX_VIEWS, "symmetries may make at most {MAX_VIEWS} copies");
        }
        self.through(views, draw);
    }

    fn through(&mut self, views: Vec<View>, draw: impl FnOnce(&mut Canvas)) {
        let outer = std::mem::replace(&mut self.views, views);
        draw(self);
        self.views = outer;
    }

    #[inline]
    fn copies_marks(&self) -> bool {
        self.wrap.tile().is_some() && !self.is_plot
    }

    fn copier(&mut self) -> Copier<'_> {
        let Self { wrap, is_plot, views, clips, layers, .. } = self;
        Copier { wrap: *wrap, is_plot: *is_plot, views, clips, layer: layers.current() }
    }

    /// As [`each_view`](Self::each_view), and on a tile for each copy of a mark in the boxes that `extents` gives.
    #[inline]
    fn each_mark(
        &mut self,
        extents: impl FnOnce() -> Vec<Extent>,
        mut draw: impl FnMut(&mut Layer, usize, &View),
    ) {
        if self.copies_marks() {
            self.copier().mark(&extents(), &mut draw)
        } else {
            self.each_view(draw)
        }
    }

    /// Calls `draw` for each view, with its number, and the layer made ready for it.
    #[inline]
    fn each_view(&mut self, mut draw: impl FnMut(&mut Layer, usize, &View)) {
        let layer = self.layers.current();
        for (number, view) in self.views.iter().enumerate() {
            layer.clip_to(view.clip.as_ref());
            draw(layer, number, view);
        }
    }
}
