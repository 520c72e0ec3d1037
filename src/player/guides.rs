//! The guides that act on a layer at a step.

use std::sync::Arc;

use crate::error::{Error, Result};
use crate::flow::guides::{Guide, Guides};
use crate::math::{Point, Wrap};
use crate::piece::TimedPiece;
use crate::sketch::{FileKind, GuideEntry, GuideSettings, Layer, Value};

/// What [`Context::is_animated`](crate::Context::is_animated) calls them.
pub(super) const NAME: &str = "guides";
/// The most copies of one guide that may reach onto a tile.
const MAX_COPIES: usize = 100;

/// Replaces the name of a layer among some values with what that layer draws, as the given layer would see it.
pub(super) type FillIn<'a> = dyn FnMut(&Layer, &mut [Value]) -> Result<()> + 'a;

/// The guides of a layer, if it has any. If one of them moves, that is added to `animated`.
pub(super) fn of_layer(
    timed: &TimedPiece,
    layer: &Layer,
    step: i64,
    is_tile: bool,
    animated: &mut Vec<&'static str>,
    fill_in: &mut FillIn,
) -> Result<Option<Arc<Guides>>> {
    let TimedPiece { piece, timeline } = timed;
    if piece.sketch.guides.is_empty() {
        return Ok(None);
    }
    let to_layer = timeline.layer_settings(layer, step).placement(piece.canvas).inverse();
    let canvas = Point::from(piece.canvas.map(|side| side as f32));
    let (wrap, mut list, mut moves) = (Wrap::new(canvas, is_tile), Vec::new(), false);
    for entry in &piece.sketch.guides {
        let mut values = timeline.values(entry.params.clone(), step);
        let settings = GuideSettings::of(entry.kind, &values, piece.canvas);
        if !settings.acts_on(layer.name) {
            continue;
        }
        let mut ink = None;
        if let Some(source) = source_of(timed, &values) {
            let presence = timeline.layer_settings(source, step).presence(timeline.key_clock(step));
            // Two titles would otherwise each need the other drawn first.
            if presence.is_none() || is_obstacle(timed, layer, step) {
                continue;
            }
            fill_in(&Layer { params: entry.params.clone(), ..layer.clone() }, &mut values)?;
            ink = GuideSettings::of(entry.kind, &values, piece.canvas).file;
            moves |= timeline
                .values_as_file(source, FileKind::Shape, step)
                .1
                .into_iter()
                .any(changes_ink);
        }
        moves |= entry.params.clone().any(|index| timeline.is_set_moving(index, step));
        let guide = settings.guide(entry.kind, piece.canvas, to_layer, ink);
        list.push(fitting(guide, entry, wrap)?);
    }
    animated.extend(moves.then_some(NAME));
    Ok((!list.is_empty()).then(|| Guides::new(list, canvas, wrap).into()))
}

/// Whether a layer's parameter, by its short name, decides where the layer has ink.
pub(super) fn changes_ink(name: &str) -> bool {
    !name.contains('.') || ["layer.at", "layer.size", "layer.turn"].contains(&name)
}

/// The layer that a guide with these values goes round.
fn source_of<'a>(timed: &'a TimedPiece, values: &[Value]) -> Option<&'a Layer> {
    timed.piece.sketch.layers.iter().find(|layer| values.contains(&Value::Layer(layer.name)))
}

fn is_obstacle(timed: &TimedPiece, layer: &Layer, step: i64) -> bool {
    let files = timed.piece.sketch.guides.iter().filter_map(|guide| guide.setting("file"));
    files
        .into_iter()
        .any(|index| timed.timeline.values(index..index + 1, step) == [Value::Layer(layer.name)])
}

fn fitting(guide: Guide, entry: &GuideEntry, wrap: Wrap) -> Result<Guide> {
    let bounds = guide.bounds();
    match wrap.laps(bounds.corner, bounds.corner + bounds.size).nth(MAX_COPIES) {
        None => Ok(guide),
        Some(_) => Err(Error::usage(format!(
            "the guide {:?} reaches over more than {MAX_COPIES} tiles; make it smaller, or give it less reach",
            entry.name
        ))),
    }
}
