//! What changes from step to step in the place of a file: a frame of footage, or a layer as another
//! layer's mask, image, shape or graphic.
//!
//! A layer is drawn apart for this, on pixels that depend only on the piece. So it must be a whole
//! picture at each step, with no memory. What is made of it is kept for as long as it stays the same.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::guides::{self, changes_ink};
use super::tiling;
use crate::canvas::{Graphic, Image};
use crate::error::{Error, Result};
use crate::flow::guides::Guides;
use crate::flow::{Context, Mask};
use crate::import::footage::{Footage, Playhead};
use crate::limits;
use crate::math::{Point, Transform};
use crate::piece::{Output, TimedPiece};
use crate::sketch::{Contents, FileKind, Kind, Layer, Memory, NamedFile, Value};

/// The most pixels along the longer side of a layer that moves, and so is drawn again at each step.
const MOVING_SIDE: f64 = 512.0;
/// Ink that fills this share of the box around it is taken for a photograph.
const SOLID: f32 = 0.95;

#[derive(Default)]
pub(super) struct Sources {
    /// By the position of the parameter that names the layer.
    known: BTreeMap<usize, Made>,
    /// By the position of the parameter that names the footage.
    playing: BTreeMap<usize, Playing>,
    /// How many have been made. It stands for a checksum, which tells each from the one before.
    count: u32,
    depth: usize,
    /// Whether an obstacle is being drawn. What that is drawn from cannot wait for any obstacle.
    is_in_obstacle: bool,
}

struct Made {
    from: Inputs,
    /// The step that it shows, if the sketch asked for that.
    clock: Option<u32>,
    /// The same for the fraction of the step.
    fraction: Option<f32>,
    /// Its guides, if the sketch asked for those.
    guides: Option<Option<Arc<Guides>>>,
    value: Value,
}

struct Playing {
    playhead: Playhead,
    frame: usize,
    value: Value,
}

#[derive(PartialEq)]
struct Inputs {
    layer: usize,
    seed: u32,
    values: Vec<Value>,
    animated: Vec<&'static str>,
    /// From its canvas to that of the layer that uses it.
    placement: Transform,
}

impl Sources {
    /// Replaces each layer's name among a layer's values with what that layer draws, and footage with its
    /// frame. It returns whether the sketch has to be set up again, since something that only `new` reads
    /// has changed. A sketch can be only if it `repaints`. Any other gets such a layer as it is at the scene's start.
    pub fn fill_in(
        &mut self,
        timed: &TimedPiece,
        user: &Layer,
        values: &mut [Value],
        step: i64,
        repaints: bool,
    ) -> Result<bool> {
        let mut restarts = false;
        for (index, value) in user.params.clone().zip(values) {
            let (spec, count) = (timed.piece.spec(index), self.count);
            let Kind::File(kind) = spec.kind else { continue };
            let start = timed.timeline.scene_start(step.max(0) as u32).into();
            let step = if spec.restart && !repaints { start } else { step };
            let made = if let Some(footage) = value.file().and_then(NamedFile::footage) {
                self.play(footage, (index, kind), timed.timeline.key_clock(step))
            } else if let Value::Layer(name) = *value {
                self.depth += 1;
                let made = self.make(timed, user, (index, kind), name, step);
                self.depth -= 1;
                made
            } else {
                self.playing.remove(&index);
                continue;
            };
            *value = made.map_err(|error| error.at(spec.name))?;
            restarts |= spec.restart && repaints && self.count != count;
        }
        Ok(restarts)
    }

    /// The guides of a layer, if it has any. If one of them moves, that is added to `animated`.
    pub fn guides(
        &mut self,
        timed: &TimedPiece,
        layer: &Layer,
        step: i64,
        is_tile: bool,
        animated: &mut Vec<&'static str>,
    ) -> Result<Option<Arc<Guides>>> {
        let fill_in = &mut |user: &_, values: &mut _| {
            if std::mem::replace(&mut self.is_in_obstacle, true) {
                return Ok(());
            }
            let filled = self.fill_in(timed, user, values, step, true);
            self.is_in_obstacle = false;
            filled.map(drop)
        };
        guides::of_layer(timed, layer, step, is_tile, animated, fill_in)
    }

    fn play(
        &mut self,
        footage: &Footage,
        (index, kind): (usize, FileKind),
        clock: u32,
    ) -> Result<Value> {
        let frame = footage.frame_at(clock);
        let known = self.playing.get(&index).filter(|known| known.playhead.is_in(footage));
        if let Some(known) = known.filter(|known| known.frame == frame) {
            return Ok(known.value.clone());
        }
        let known = self.playing.remove(&index).filter(|known| known.playhead.is_in(footage));
        let playhead = known.map_or_else(|| footage.playhead(), |known| known.playhead);
        let value = self.value_of(kind, "", Contents::of_frame(kind, playhead.read(frame)?));
        self.playing.insert(index, Playing { playhead, frame, value: value.clone() });
        Ok(value)
    }

    /// A value that differs from all before it.
    fn value_of(&mut self, kind: FileKind, name: &str, contents: Contents) -> Value {
        self.count = self.count.wrapping_add(1);
        Value::File(Some(NamedFile::made(kind, name.as_ref(), self.count, contents).into()))
    }

    fn make(
        &mut self,
        timed: &TimedPiece,
        user: &Layer,
        (index, kind): (usize, FileKind),
        name: &str,
        step: i64,
    ) -> Result<Value> {
        let TimedPiece { piece, timeline } = timed;
        if self.depth > limits::LAYERS {
            return Err(Error::usage("the layers make a circle; take one away"));
        }
        let layer = piece.sketch.layer_named(name)?;
        let source = &timeline.layers[layer];
        let (functions, clock) = (source.sketch.functions()?, timeline.clock(step));
        let (mut values, mut animated) = timeline.values_as_file(source, kind, step);
        if (functions.memory)(&values) != Memory::NONE {
            return Err(Error::usage(format!(
                "{name} builds its picture up over time, so it can be a matte but cannot stand for a file; \
                 name a layer of type, a picture, lines or shading"
            )));
        }
        let repeats = tiling::must_repeat(timed, source, &values, step)?;
        self.fill_in(timed, source, &mut values, step, true)?;
        let [own, users] = [source, user]
            .map(|layer| timeline.layer_settings(layer, step).placement(piece.canvas));
        let seed = timeline.layer_seed(source, step);
        let guides = self.guides(timed, source, step, repeats, &mut animated)?;
        let from = Inputs { layer, seed, values, animated, placement: own.then(users.inverse()) };
        let serves = |made: &&Made| {
            made.from == from
                && made.clock.is_none_or(|own| own == clock)
                && made.fraction.is_none_or(|own| own == timeline.fraction())
                && made.guides.as_ref().is_none_or(|own| *own == guides)
        };
        if let Some(made) = self.known.get(&index).filter(serves) {
            return Ok(made.value.clone());
        }
        let cx = Context::at(seed, piece.canvas, clock, piece.loop_steps, None)
            .later_by(timeline.fraction());
        let cx = Arc::new(
            cx.animating(from.animated.clone()).tiled(repeats).directed(guides.clone(), None),
        );
        let (context, values, placement) = (cx.clone(), from.values.clone(), from.placement);
        let mut graphic = Graphic::new(cx.size(), move |canvas| {
            let mut sketch = (functions.start)(&context, &values);
            canvas.with(placement, |canvas| _ = sketch.step(&context, &values, Some(canvas)));
        });
        graphic.is_layer = true;
        // Only drawing it shows whether it follows the clock.
        let drawn = |graphic: &Graphic, size| drawn(graphic, size, piece.tile);
        drawn(&graphic, [1, 1]);
        let is_seen = |name: &&str| changes_ink(name) && (*name != guides::NAME || cx.was_guided());
        let moves = cx.was_timed() || from.animated.iter().any(is_seen);
        let finest = Mask::size_for(cx.size()).map(|side| side as u32);
        let size = if moves {
            finest.min(Output::size_within([MOVING_SIDE; 2], piece.canvas))
        } else {
            finest
        };
        let contents = match kind {
            FileKind::Mask => Contents::Mask(mask_of(&drawn(&graphic, size))),
            FileKind::Shape => Contents::Shape(mask_of(&drawn(&graphic, size)).shape(&cx)),
            FileKind::Image => Contents::Image(drawn(&graphic, size)),
            FileKind::Graphic | FileKind::Font | FileKind::Field => Contents::Graphic(graphic),
        };
        let value = self.value_of(kind, name, contents);
        let (clock, guides) = (cx.was_timed().then_some(clock), cx.was_guided().then_some(guides));
        let fraction = cx.was_fraction_read().then_some(timeline.fraction());
        self.known.insert(index, Made { from, clock, fraction, guides, value: value.clone() });
        Ok(value)
    }
}

fn drawn(graphic: &Graphic, size: [u32; 2], is_tile: bool) -> Image {
    Image::drawn(size, |canvas| {
        canvas.place(Transform::IDENTITY, is_tile);
        canvas.graphic(graphic, Point::ZERO, size.map(|side| side as f32));
    })
}

/// A mask that is bright where an image has ink, or for a photograph where that is light.
fn mask_of(image: &Image) -> Mask {
    let (size, pixels) = (image.size().map(|side| side as usize), image.pixels());
    let (mut least, mut most, mut inked) = (size, [0; 2], 0);
    for (index, _) in pixels.iter().enumerate().filter(|(_, pixel)| pixel[3] > u16::MAX / 2) {
        let [x, y] = [index % size[0], index / size[0]];
        (least, most) =
            ([least[0].min(x), least[1].min(y)], [most[0].max(x + 1), most[1].max(y + 1)]);
        inked += 1;
    }
    let around = most[0].saturating_sub(least[0]) * most[1].saturating_sub(least[1]);
    let is_photograph = inked > 0 && inked as f32 >= SOLID * around as f32;
    let lit = is_photograph.then(|| image.brightness());
    lit.filter(|mask| !mask.is_black()).unwrap_or_else(|| image.coverage())
}
