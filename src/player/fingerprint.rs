//! A hash of all that a simulation has been given since it started.
//!
//! Two runs with one fingerprint have one state, whichever pieces they are of. So a checkpoint still serves after
//! a change to a palette, to another layer or to a later moment, and in an export's own copy of the piece.
//! It is worked out from the timeline alone: no sketch runs, and no layer or footage is drawn.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;

use super::tiling;
use crate::error::Result;
use crate::math::Point;
use crate::piece::TimedPiece;
use crate::sketch::{Kind, Layer, Spec, Value};

#[derive(Clone)]
pub(super) struct Fingerprint {
    hasher: DefaultHasher,
    /// The values of the last step. Only those that differ from them are hashed, which is slow.
    last: Vec<Value>,
    /// How many steps it covers.
    pub steps: u32,
}

impl Fingerprint {
    /// That of no steps, for a sketch whose clock starts at `clock`.
    pub fn new(timed: &TimedPiece, layer: &Layer, clock: u32) -> Result<Self> {
        let mut hasher = DefaultHasher::new();
        (layer.sketch.functions()?.type_id, timed.piece.canvas, clock).hash(&mut hasher);
        let mut new = Self { hasher, last: Vec::new(), steps: 0 };
        // A loop's run starts before step 0, but `new` gets a layer or footage as it is at that step.
        let is_fixed_file = |spec: &Spec| spec.restart && matches!(spec.kind, Kind::File(_));
        if timed.piece.loop_steps.is_some() && layer.sketch.specs.iter().any(is_fixed_file) {
            new.push(timed, layer, 0)?;
        }
        Ok(Self { steps: 0, ..new })
    }

    pub fn key(&self) -> u64 {
        self.hasher.finish()
    }

    /// Adds a step that is run with what the timeline gives at `step`.
    pub fn push(&mut self, timed: &TimedPiece, layer: &Layer, step: i64) -> Result<()> {
        let (TimedPiece { piece, timeline }, hasher) = (timed, &mut self.hasher);
        let numbered = |range: Range<usize>| range.clone().zip(timeline.values(range, step));
        let mut values: Vec<_> = numbered(layer.update_params()).collect();
        let pointer = timeline.pointer(step);
        (timeline.layer_seed(layer, step), pointer.map(bits)).hash(hasher);
        let animated = timeline.animated(layer, step);
        animated.iter().filter(|name| layer.is_update_param(name)).for_each(|own| own.hash(hasher));
        if piece.tile {
            let all = timeline.values(layer.params.clone(), step);
            tiling::must_repeat(timed, layer, &all, step)?.hash(hasher);
        }
        for guide in &piece.sketch.guides {
            let moves = guide.params.clone().any(|index| timeline.is_set_moving(index, step));
            (layer.name, guide.kind, moves).hash(hasher);
            values.extend(numbered(guide.params.clone()));
        }
        let has_sources = add_sources(timed, step, &mut values, hasher)?;
        if has_sources || pointer.is_some() || !piece.sketch.guides.is_empty() {
            hash_placement(timed, layer, step, hasher);
        }
        // A value goes by its place in this list, which other layers do not shift.
        let values: Vec<_> = values.into_iter().map(|(_, value)| value).collect();
        for (index, value) in values.iter().enumerate() {
            if self.last.get(index) != Some(value) {
                (index, exact_text(value)).hash(hasher);
            }
            if let Some(footage) = value.file().and_then(|file| file.footage()) {
                footage.frame_at(timeline.key_clock(step)).hash(hasher);
            }
        }
        (values.len(), self.steps).hash(hasher);
        (self.last, self.steps) = (values, self.steps + 1);
        Ok(())
    }
}

/// Adds the values of the layers that stand for files among these, and of theirs in turn, and hashes
/// whatever else they are drawn from. It returns whether there are any.
fn add_sources(
    timed: &TimedPiece,
    step: i64,
    values: &mut Vec<(usize, Value)>,
    hasher: &mut DefaultHasher,
) -> Result<bool> {
    let (TimedPiece { piece, timeline }, mut seen, mut next) = (timed, Vec::new(), 0);
    while let Some((index, value)) = values.get(next) {
        if let (&Value::Layer(name), Kind::File(kind)) = (value, piece.spec(*index).kind)
            && !seen.contains(&(name, kind))
        {
            let source = &timeline.layers[piece.sketch.layer_named(name)?];
            let presence = timeline.layer_settings(source, step).presence(timeline.key_clock(step));
            let (own, animated) = timeline.values_as_file(source, kind, step);
            (source.sketch.functions()?.type_id, presence.is_some(), animated).hash(hasher);
            (timeline.layer_seed(source, step), timeline.clock(step)).hash(hasher);
            (piece.loop_steps, piece.tile).hash(hasher);
            hash_placement(timed, source, step, hasher);
            values.extend(source.params.clone().zip(own));
            seen.push((name, kind));
        }
        next += 1;
    }
    Ok(!seen.is_empty())
}

fn hash_placement(timed: &TimedPiece, layer: &Layer, step: i64, hasher: &mut DefaultHasher) {
    let placement = timed.timeline.layer_settings(layer, step).placement(timed.piece.canvas);
    placement.to_kurbo().as_coeffs().map(f64::to_bits).hash(hasher);
}

fn bits(point: Point) -> [u32; 2] {
    [point.x, point.y].map(f32::to_bits)
}

/// Text that differs for any two values that a sketch could tell apart. A piece's text rounds colours.
pub(super) fn exact_text(value: &Value) -> String {
    match value {
        Value::Palette(palette) => format!("{palette} {:?}", palette.colors()),
        Value::File(Some(file)) => format!(
            "{:?}",
            (&file.path, file.checksum, file.takes_bright, file.timing, file.is_missing())
        ),
        _ => format!("{value:?}"),
    }
}
