//! A canvas's layers: which there are, in what order, and which one is being drawn on.

use std::sync::Arc;

use super::clip::{self, Clip};
use super::surface::Surface;
use super::{Blend, Segment};
use crate::sort;

/// Each layer costs as much memory as the picture does.
const MAX_LAYERS: usize = 64;

/// In order, from the bottom up.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Place {
    /// The background of a piece's layer that is opaque.
    Background,
    Backdrop,
    Base,
    Named,
    Overlay,
}

pub(super) struct Layer {
    place: Place,
    name: String,
    /// How many others this step had opened before it, if this step has opened it.
    order: Option<usize>,
    pub surface: Box<dyn Surface>,
    pub opacity: f32,
    pub blend: Blend,
    /// Whether it mixes with what is under it by sRGB levels in this step.
    pub is_srgb: bool,
    /// How many batches of trails this step has drawn on it.
    pub batches: usize,
    /// How many marks of a brush with no seed this step has drawn on it.
    pub unseeded_marks: u64,
    /// On a tile, the latest segments of each batch, for the next step's to join across an edge.
    pub latest: Vec<Vec<Segment>>,
    /// The share of its ink that this step's fades have kept.
    pub kept: f32,
    /// Whether this step has filled or shaded on it, which may cover its trails as a fade would.
    pub is_painted: bool,
    /// The clip that the surface was last given.
    clip: Option<Arc<Clip>>,
}

impl Layer {
    fn new(place: Place, name: &str, surface: Box<dyn Surface>) -> Self {
        Self {
            place,
            name: name.into(),
            order: None,
            surface,
            opacity: 1.0,
            blend: Blend::Over,
            is_srgb: false,
            batches: 0,
            unseeded_marks: 0,
            latest: Vec::new(),
            kept: 1.0,
            is_painted: false,
            clip: None,
        }
    }

    /// Forgets everything, and what the next trails would have joined.
    pub fn reset(&mut self) {
        self.latest.clear();
        self.surface.reset();
    }

    pub fn accumulates(&self) -> bool {
        matches!(self.place, Place::Base | Place::Named)
    }

    #[inline]
    pub fn clip_to(&mut self, clip: Option<&Arc<Clip>>) {
        if !clip::is_same(self.clip.as_ref(), clip) {
            self.clip = clip.cloned();
            self.surface.clip(clip);
        }
    }
}

pub(super) struct Layers {
    /// From the bottom up, once a step has ended.
    pub all: Vec<Layer>,
    pub current: usize,
    /// Whether anyone will look at this step.
    is_shown: bool,
    /// Whether this step left out a backdrop or an overlay.
    pub is_partial: bool,
    /// How many layers there is memory for. Nothing is drawn on any further layer.
    pub allowed: usize,
}

impl Layers {
    pub fn new(surface: Box<dyn Surface>) -> Self {
        let all = vec![Layer { order: Some(0), ..Layer::new(Place::Base, "", surface) }];
        Self { all, current: 0, is_shown: true, is_partial: false, allowed: usize::MAX }
    }

    #[inline]
    pub fn current(&mut self) -> &mut Layer {
        &mut self.all[self.current]
    }

    /// The layers that this step has opened, from the bottom up. The canvas's own is always open.
    pub fn opened(&self) -> impl Iterator<Item = &Layer> {
        self.all.iter().filter(|layer| layer.order.is_some())
    }

    pub fn surfaces(&mut self) -> impl Iterator<Item = &mut dyn Surface> {
        self.all.iter_mut().map(|layer| &mut *layer.surface)
    }

    pub fn begin_step(&mut self, step: i64, is_shown: bool) {
        (self.is_shown, self.is_partial) = (is_shown, false);
        for (index, layer) in self.all.iter_mut().enumerate() {
            (layer.opacity, layer.blend, layer.batches) = (1.0, Blend::Over, 0);
            (layer.kept, layer.is_painted, layer.is_srgb) = (1.0, false, false);
            layer.unseeded_marks = 0;
            layer.order = (layer.place == Place::Base).then_some(0);
            if layer.place == Place::Base {
                self.current = index;
            }
            if !layer.accumulates() {
                layer.reset();
            }
            layer.surface.begin_step(step);
        }
    }

    pub fn end_step(&mut self) {
        self.all.retain(|layer| layer.order.is_some() || !layer.accumulates());
        sort::by_key(&mut self.all, |layer| (layer.place, layer.order));
        self.current = self.all.partition_point(|layer| layer.place < Place::Base);
        self.surfaces().for_each(Surface::end_step);
    }

    /// The position of a layer, if it is to be drawn on in this step.
    pub fn open(&mut self, place: Place, name: &str) -> Option<usize> {
        assert!(
            self.current().accumulates() || self.current().place == place,
            "a backdrop or an overlay cannot hold another layer; open that one outside it"
        );
        let known = self.all.iter().position(|layer| layer.place == place && layer.name == name);
        let (index, order) = (known.unwrap_or(self.all.len()), self.opened().count());
        if known.is_none() {
            self.all.push(Layer::new(place, name, self.all[0].surface.another()));
        }
        self.all[index].order.get_or_insert(order);
        assert!(self.opened().count() <= MAX_LAYERS, "a canvas has at most {MAX_LAYERS} layers");
        let is_wanted = self.is_shown || self.all[index].accumulates();
        self.is_partial |= !is_wanted;
        (is_wanted && self.all.len() <= self.allowed).then_some(index)
    }
}
