//! Which parameters have no effect with the present values. The panel dims them.

use super::words;
use crate::live::Status;
use crate::sketch::{Layer, LayerSettings, Value};

/// Whether it is type, a picture or a shape, which is laid out and not performed.
pub(super) fn is_artwork(layer: &Layer) -> bool {
    ["text", "picture", "shape"].contains(&layer.sketch.name)
}

/// A sentence on why a parameter has no effect now, if it has none.
pub(super) fn why(status: &Status, index: usize) -> Option<String> {
    let Status { sketch, settings, plan, .. } = status;
    let (position, layer) =
        sketch.stack().into_iter().enumerate().find(|(_, layer)| layer.all().contains(&index))?;
    let formulas = settings.iter().filter_map(|value| {
        if let Value::Formula(formula) = value { formula.program() } else { None }
    });
    if plan
        .drives
        .values()
        .chain(formulas)
        .any(|program| program.parameters().any(|read| read == index))
    {
        return None;
    }
    let (own, specs) = match layer.params.contains(&index) {
        true => (layer.params.clone(), &layer.sketch.specs[..layer.params.len()]),
        false => (layer.settings.clone(), LayerSettings::declared()),
    };
    let spec = &specs[index - own.start];
    if spec.name == "background" && position > 0 && is_artwork(&layer) && is_covered(status, &layer)
    {
        return Some("It has no effect while a layer under this one gives the background.".into());
    }
    let varies = |other: usize| {
        let other = own.start + other;
        plan.drives.contains_key(&other)
            || plan.trait_of(other).is_some()
            || !plan.keys(other).is_empty()
    };
    let other = own.start + spec.blocked_by(specs, &settings[own.clone()], &varies)?;
    let state = match &settings[other] {
        Value::Formula(_) | Value::File(_) | Value::Layer(_) | Value::Times(_) => {
            if settings[other].to_string().is_empty() { "empty" } else { "set" }.into()
        }
        value => words::words(&value.to_string()),
    };
    Some(format!("It has no effect while {} is {state}.", words::label(&sketch.specs[other])))
}

/// Whether the lowest layer is always there to give the background, in the place of this one.
fn is_covered(status: &Status, layer: &Layer) -> bool {
    let [lowest, own] = [&status.sketch.layers[0], layer]
        .map(|layer| LayerSettings::of(&status.settings[layer.settings.clone()], status.canvas));
    lowest.show.seconds().is_empty() && !lowest.hidden && !own.opaque && !own.solo
}
