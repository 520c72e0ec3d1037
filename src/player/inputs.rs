//! What a layer's sketch is given at a step.

use std::sync::Arc;

use super::sources::Sources;
use crate::error::Result;
use crate::flow::Context;
use crate::flow::guides::{Guides, Probe};
use crate::math::{Point, Transform};
use crate::piece::TimedPiece;
use crate::sketch::{Layer, Value};

pub(super) struct Inputs {
    pub seed: u32,
    /// The share of a step by which they are later than their step.
    pub fraction: f32,
    pub values: Vec<Value>,
    pub animated: Vec<&'static str>,
    /// On the layer's own canvas.
    pub pointer: Option<Point>,
    pub guides: Option<Arc<Guides>>,
    pub placement: Transform,
    pub is_opaque: bool,
    /// Whether the sketch has to repeat, as a tile does.
    pub repeats: bool,
    /// Whether the sketch has to be set up again, since something that only `new` reads has changed.
    pub restarts: bool,
}

impl Inputs {
    pub fn context(
        &self,
        canvas: [u32; 2],
        clock: u32,
        loop_steps: Option<u32>,
        probe: Option<&Arc<Probe>>,
    ) -> Context {
        Context::at(self.seed, canvas, clock, loop_steps, self.pointer)
            .later_by(self.fraction)
            .animating(self.animated.clone())
            .tiled(self.repeats)
            .directed(self.guides.clone(), probe.cloned())
    }
}

/// It keeps what is slow to work out, for as long as that stays the same.
#[derive(Default)]
pub(super) struct InputReader {
    sources: Sources,
    guides: Option<Arc<Guides>>,
}

impl InputReader {
    /// The inputs of a layer that has these values, or the first of them. Only a sketch that `repaints` ever restarts.
    pub fn read(
        &mut self,
        timed: &TimedPiece,
        layer: &Layer,
        step: i64,
        mut values: Vec<Value>,
        repeats: bool,
        repaints: bool,
    ) -> Result<Inputs> {
        let TimedPiece { piece, timeline } = timed;
        let restarts = self.sources.fill_in(timed, layer, &mut values, step, repaints)?;
        let settings = timeline.layer_settings(layer, step);
        let (placement, is_opaque) = (settings.placement(piece.canvas), settings.opaque);
        let pointer = timeline.pointer(step).map(|place| match placement {
            Transform::IDENTITY => place,
            _ => placement.inverse().apply(place),
        });
        let mut animated = timeline.animated(layer, step);
        let guides = self.sources.guides(timed, layer, step, repeats, &mut animated)?;
        if guides != self.guides {
            self.guides = guides;
        }
        let (seed, guides) = (timeline.layer_seed(layer, step), self.guides.clone());
        Ok(Inputs {
            seed,
            fraction: timeline.fraction(),
            values,
            animated,
            pointer,
            guides,
            placement,
            is_opaque,
            repeats,
            restarts,
        })
    }
}
