//! The player's side of a canvas: making one, running steps on it, and reading what it holds.

use std::any::Any;
use std::ops::Range;

use super::brush::PaperStock;
use super::clip::Clips;
use super::image::{check, premultiplied, srgb_lights};
use super::layer::{Layer, Layers, Place};
use super::raster::{Ink, LayerStack, Raster, StackLayer};
use super::surface::Surface;
use super::vector::{DisplayList, Figure, LayerEffect, Line, PathLayer, Recorder};
use super::view::View;
use super::{Alpha, Blend, Canvas, Color, Encoding, Finisher, Image};
use crate::error::{Error, Result};
use crate::math::{Point, Shape, Transform, Wrap};

fn surface_of<S: Surface>(layer: &Layer) -> &S {
    let surface: &dyn Any = &*layer.surface;
    surface.downcast_ref().expect("a canvas is read as the kind that it was made as")
}

fn points(canvas: [u32; 2]) -> Point {
    canvas.map(|side| side as f32).into()
}

impl Canvas {
    /// A canvas that keeps these rows of a picture of `size` pixels.
    pub(crate) fn raster(canvas: [u32; 2], size: [u32; 2], rows: Range<u32>) -> Self {
        Self::on(points(canvas), Box::new(Raster::new(Ink::new(canvas, size, rows))))
    }

    /// A canvas that records lines, or figures for a nib.
    pub(crate) fn vector(canvas: [u32; 2], for_nib: bool) -> Self {
        Self { is_plot: true, ..Self::on(points(canvas), Box::new(Recorder::new(for_nib))) }
    }

    /// A canvas that keeps its lines and fills as paths.
    pub(crate) fn display_lists(canvas: [u32; 2]) -> Self {
        Self::on(points(canvas), Box::new(DisplayList::default()))
    }

    /// An empty canvas of the same kind and size.
    pub(crate) fn another(&self) -> Self {
        let own = self.layers.opened().next().expect("the canvas's own is always open");
        let canvas = Self { is_plot: self.is_plot, ..Self::on(self.size, own.surface.another()) };
        canvas.with_room_for(self.layers.allowed)
    }

    fn on(size: Point, surface: Box<dyn Surface>) -> Self {
        Self {
            size,
            wrap: Wrap::default(),
            is_plot: false,
            layers: Layers::new(surface),
            views: vec![View::default()],
            clips: Clips::default(),
            background: Color::BLACK,
            has_background: false,
            tooth: PaperStock::USUAL_TOOTH,
            is_shaded: false,
            step: 0,
            segments: Vec::new(),
        }
    }

    /// Makes a step fail that opens more layers than this, before they take any memory. An export
    /// learns the number of layers from that step, and starts its band again with fewer rows.
    pub(crate) fn with_room_for(mut self, layers: usize) -> Self {
        self.set_room(layers);
        self
    }

    pub(crate) fn set_room(&mut self, layers: usize) {
        self.layers.allowed = layers;
    }

    /// How many layers there is room for, if that is limited.
    pub(crate) fn room(&self) -> Option<usize> {
        Some(self.layers.allowed).filter(|&layers| layers < usize::MAX)
    }

    /// The slowest fade of the step that has ended. It is 0 if trails were drawn where nothing takes
    /// them away.
    pub(crate) fn slowest_fade(&self) -> Option<f32> {
        let counts = |layer: &&Layer| layer.kept < 1.0 || layer.batches > 0 && !layer.is_painted;
        let lasting = self.layers.opened().filter(|layer| layer.accumulates()).filter(counts);
        lasting.map(|layer| 1.0 - layer.kept).reduce(f32::min)
    }

    /// Whether the step that has ended cleared every layer, and drew no trails for the next to join.
    pub(crate) fn is_repainted(&self) -> bool {
        let mut lasting = self.layers.opened().filter(|layer| layer.accumulates());
        lasting.all(|layer| layer.kept == 0.0 && layer.batches == 0)
    }

    pub(crate) fn layer_count(&self) -> usize {
        self.layers.all.len()
    }

    /// How many layers the sketch wants, if there is no room for them.
    pub(crate) fn excess_layers(&self) -> Option<usize> {
        Some(self.layers.all.len()).filter(|&count| count > self.layers.allowed)
    }

    /// Forgets everything that was drawn.
    pub(crate) fn reset(&mut self) {
        self.layers.all.iter_mut().for_each(Layer::reset);
        (self.background, self.has_background, self.is_shaded) = (Color::BLACK, false, false);
    }

    /// Removes the ink of every layer.
    pub(crate) fn clear_layers(&mut self) {
        self.layers.surfaces().for_each(Surface::clear);
    }

    pub(crate) fn begin_step(&mut self, step: i64, is_shown: bool) {
        (self.step, self.tooth) = (step, PaperStock::USUAL_TOOTH);
        // A sketch that panicked may have left others.
        self.views.clear();
        self.views.push(View::default());
        self.clips.begin_step();
        self.layers.begin_step(step, is_shown);
    }

    /// Has all that this step draws land somewhere else, cut off at the edges of its own canvas.
    /// A tile has no edges, so there nothing is cut off.
    pub(crate) fn place(&mut self, placement: Transform, is_tile: bool) {
        self.wrap = Wrap::new(self.size, is_tile);
        if is_tile {
            self.views[0] = View::default().after(placement);
        } else if placement != Transform::IDENTITY {
            let moved = View::default().after(placement);
            let edges = moved.clip_key(Shape::rect(Point::ZERO, self.size), false);
            self.views[0] = View { clip: Some(self.clips.get(edges)), ..moved };
        }
    }

    /// Paints the background under all the ink, as ink of its own.
    pub(crate) fn paint_background(&mut self) {
        let (size, color) = (self.size, self.background);
        // The copies of a moved background would meet, and leave a hairline between them.
        if self.wrap.tile().is_some()
            && self.wrap.repeats_through(self.views[0].transform(), self.wrap)
        {
            self.views[0] = View::default();
        }
        self.on_layer(Place::Background, "", |canvas| canvas.rect(Point::ZERO, size, color));
    }

    pub(crate) fn background_color(&self) -> Color {
        self.background
    }

    pub(crate) fn end_step(&mut self) {
        self.layers.end_step();
    }

    /// Does the drawing that was put off, for a picture that will be read more than once.
    pub(crate) fn flush(&mut self) {
        self.layers.surfaces().for_each(Surface::flush);
    }

    /// Whether the last step, which was not to be shown, lacks its backdrop or its overlay.
    pub(crate) fn is_partial(&self) -> bool {
        self.layers.is_partial
    }

    pub(crate) fn is_shaded(&self) -> bool {
        self.is_shaded
    }

    /// Whether the picture is shaded, and the sketch has said nothing of what lies around it.
    pub(crate) fn lies_on_bare_paper(&self) -> bool {
        self.is_shaded && !self.has_background
    }

    /// Fails if something had to be left out.
    pub(crate) fn check(&self) -> Result<()> {
        match self.excess_layers() {
            Some(count) => Err(Error::failure(format!("there is no room for {count} layers"))),
            None => self.layers.opened().try_for_each(|layer| layer.surface.check()),
        }
    }

    /// The pixels of a step that has ended.
    pub(crate) fn stack<'a>(&'a self) -> LayerStack<'a> {
        let ink = |layer: &'a Layer| match layer.is_srgb {
            true => StackLayer::srgb_ink(surface_of(layer), layer.opacity, layer.blend),
            false => StackLayer::ink(surface_of(layer), layer.opacity, layer.blend),
        };
        let layers = self.layers.opened().map(ink).collect();
        LayerStack::new(surface_of(&self.layers.all[0]), layers, self.background)
    }

    /// The paths of a step that has ended, in the same layers as its [`stack`](Self::stack) would have.
    pub(crate) fn path_layers(&self) -> impl Iterator<Item = PathLayer<'_>> {
        let own = |layer| PathLayer {
            list: surface_of(layer),
            opacity: layer.opacity,
            blend: layer.blend,
        };
        self.layers.opened().map(own)
    }

    /// The lines of a step that has ended.
    pub(crate) fn lines(&self) -> impl Iterator<Item = Line> {
        let visible = self.layers.opened().filter(|layer| layer.opacity > 0.0);
        visible.flat_map(|layer| surface_of::<Recorder>(layer).lines())
    }

    /// The figures of a step that has ended, for planning a pen. The canvas is the piece's layer at
    /// `place`, with that opacity and blend.
    pub(crate) fn figures(
        &self,
        place: usize,
        opacity: f32,
        blend: Blend,
    ) -> impl Iterator<Item = Figure> {
        let visible = self.layers.opened().filter(|layer| layer.opacity > 0.0);
        visible.zip(0..).flat_map(move |(layer, number)| {
            let (opacity, hides) =
                (opacity * layer.opacity, [blend, layer.blend] == [Blend::Over; 2]);
            surface_of::<Recorder>(layer).figures(LayerEffect { place, number, opacity, hides })
        })
    }
}

impl Image {
    /// What `draw` puts on a canvas of `size` units, at one pixel to a unit. It is transparent
    /// where there is no ink: the background is left out.
    ///
    /// # Panics
    ///
    /// If a side is 0 or more than 6,144.
    pub fn drawn(size: [u32; 2], draw: impl FnOnce(&mut Canvas)) -> Self {
        check(size);
        let mut ink = Ink::new(size, size, 0..size[1]);
        ink.is_data = true;
        let mut canvas = Canvas::on(points(size), Box::new(Raster::new(ink)));
        canvas.begin_step(0, true);
        draw(&mut canvas);
        canvas.end_step();
        Self::of(&canvas.stack())
    }

    /// A whole picture without its background.
    pub(crate) fn of(stack: &LayerStack) -> Self {
        let (size, mut bytes) = (stack.size(), Vec::new());
        let encoding = Encoding { deep: true, alpha: Alpha::Linear, dither: false };
        stack.resolve(Finisher::default(), encoding, &mut bytes);
        let lights = srgb_lights(u16::MAX);
        let pixels = bytes.as_chunks::<2>().0.as_chunks::<4>().0;
        Self::from_rows(size, &|y, row| {
            for (pixel, bytes) in row.iter_mut().zip(&pixels[y * size[0] as usize..]) {
                let [rgb @ .., alpha] = bytes.map(u16::from_be_bytes);
                let rgb = rgb.map(|level| lights[usize::from(level)]);
                *pixel = premultiplied(rgb, f32::from(alpha) / 65_535.0);
            }
        })
    }
}
