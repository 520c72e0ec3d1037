//! Whether a layer can be part of a tile.

use crate::error::{Error, Result};
use crate::flow::Context;
use crate::piece::TimedPiece;
use crate::sketch::{Layer, Tiling, Value};
use crate::warning::warn;

/// Whether a layer's sketch has to repeat at a step, where it has these values. It fails if the
/// piece is a tile, and the layer would leave a seam.
pub(super) fn must_repeat(
    TimedPiece { piece, timeline }: &TimedPiece,
    layer: &Layer,
    values: &[Value],
    step: i64,
) -> Result<bool> {
    if !piece.tile {
        return Ok(false);
    }
    let refuse = |cause: &str| {
        let (name, what) = (layer.name, if piece.sketch.has_layers() { "layer" } else { "sketch" });
        Err(Error::usage(format!("the {what} {name:?} cannot make a tile: {cause}")))
    };
    let cx = Context::new(timeline.layer_seed(layer, step), piece.canvas, 0).tiled(true);
    match (layer.sketch.functions()?.tiling)(values, cx.size()) {
        Tiling::Never(cause) => return refuse(cause),
        Tiling::Motif => return Ok(false),
        Tiling::Pattern => {}
    }
    let settings = timeline.layer_settings(layer, step);
    if settings.size != 1.0
        || !cx.wrap().repeats_through(settings.placement(piece.canvas), cx.wrap())
    {
        return refuse(
            "its pattern is scaled or turned, so it no longer repeats with the canvas; \
             leave its size at 1 and its turn at 0, and change its scale instead",
        );
    }
    for (spec, value) in layer.sketch.specs.iter().zip(values) {
        if let Value::Formula(formula) = value
            && formula.field(cx.noise()).is_some_and(|field| !field.flow_repeats())
        {
            return refuse(&format!(
                "its parameter {:?} differs at opposite edges; use x and y only as in \
                 noise(x*scale, y*scale), or in whole waves such as sin(tau*x/{})",
                spec.name, piece.canvas[0]
            ));
        }
    }
    if timeline.animated(layer, step).contains(&"scale") {
        warn(
            "a tile holds a whole number of the noise's cells, so a scale that moves changes it in jumps",
        );
    }
    Ok(true)
}

/// Fails at once for a layer that would fail on the way. Every step is checked as it runs, but by
/// then an export may have written its first frames.
pub(super) fn check_ahead(timed: &TimedPiece, layer: &Layer) -> Result<()> {
    /// The most steps that are tried.
    const TRIED: u32 = 64;
    let TimedPiece { piece, timeline } = timed;
    if !piece.tile {
        return Ok(());
    }
    let end = piece.steps.map(|[_, end]| end.ceil() as u32).or(piece.loop_steps);
    let last = end.map_or(piece.moment() as u32, |end| end.saturating_sub(1));
    let spread = (0..last).step_by((last / TRIED) as usize | 1);
    let events = piece.events.iter().filter(|event| !event.set.is_empty()).map(|event| event.step);
    let events = events.filter(|&step| step < last).take(16 * TRIED as usize);
    for step in spread.chain(events).chain([last]).map(i64::from) {
        let settings = timeline.layer_settings(layer, step);
        if !settings.hidden && settings.presence(timeline.key_clock(step)).is_some() {
            must_repeat(timed, layer, &timeline.values(layer.params.clone(), step), step)?;
        }
    }
    Ok(())
}
