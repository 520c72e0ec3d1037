//! Carrying a piece over to a sketch whose declarations may have changed.

use std::path::Path;
use std::sync::Arc;

use super::{Look, Output, Piece};
use crate::sketch::{Entry, Kind, Spec, Value};
use crate::timeline::{Changes, Event, Keyframe};

/// One parameter, before and after.
struct Pair<'a> {
    old: &'a Spec,
    new: &'a Spec,
}

impl Pair<'_> {
    /// The value that stands for an old one, if the parameter still allows it. A default follows
    /// the code, so that editing it changes the picture.
    fn carry(&self, value: &Value) -> Option<Value> {
        if *value == self.old.default { Some(self.new.default.clone()) } else { self.keep(value) }
    }

    /// The same value, if the parameter still allows it.
    fn keep(&self, value: &Value) -> Option<Value> {
        let Self { old, new } = self;
        let numbers = old.default.number().is_some() && new.default.number().is_some();
        let alike =
            numbers || std::mem::discriminant(&old.kind) == std::mem::discriminant(&new.kind);
        match new.kind {
            _ if !alike => None,
            Kind::File(_) => (old.kind == new.kind).then(|| value.clone()),
            _ => new.parse(&value.to_string(), Path::new("")).ok(),
        }
    }
}

/// A piece for another sketch, with parameters matched by name, and a line about each one
/// that is lost or that ignores a new default. Values that cannot be kept are judged as they
/// stand at `step`.
pub(crate) fn carry(source: &Piece, sketch: &Arc<Entry>, step: u32) -> (Piece, Vec<String>) {
    let (mut piece, mut notes) = (Piece::of(sketch, source.seed), Vec::new());
    let settings = source.timeline().settings(step.into());
    // For each old parameter whose changes over time are kept: where it is now.
    let mut kept: Vec<Option<(usize, Pair)>> = Vec::new();
    for (index, old) in source.sketch().specs.iter().enumerate() {
        let (name, now) = (old.name, &settings[index]);
        kept.push(None);
        let Some(place) = sketch.position(name) else {
            notes.push(format!("{name} is gone, so its value {now} is dropped"));
            continue;
        };
        let new = &sketch.specs[place];
        let pair = Pair { old, new };
        if new.kind == Kind::Drift {
            piece.origins[place] = source.origins[index];
        }
        match source.drives.get(&index).map(|drive| new.parse_drive(&drive.text)) {
            Some(Ok(drive)) => piece.drive(place, drive),
            Some(Err(error)) => notes.push(format!("a drive is dropped: {error}")),
            None => {}
        }
        let default = &new.default;
        let Some(current) = pair.carry(now) else {
            let allowed = new.allowed();
            notes.push(format!("{name} takes {allowed} now, so {now} gives way to {default}"));
            continue;
        };
        if *default != old.default && current != *default {
            notes
                .push(format!("{name} stays at {now} as you set it; its new default is {default}"));
        }
        match pair.carry(source.value(index)).filter(|_| changes_fit(source, index, &pair)) {
            Some(first) => (piece.values[place], kept[index]) = (first, Some((place, pair))),
            None => {
                notes.push(format!("{name} keeps {current}, but not its other values over time"));
                piece.values[place] = current;
            }
        }
    }
    let carry_changes = |changes: &Changes| -> Changes {
        let one = |(index, value): &(usize, Value)| {
            let (place, pair) = kept[*index].as_ref()?;
            Some((*place, pair.carry(value)?))
        };
        changes.iter().filter_map(one).collect()
    };
    piece.events = (source.events.iter())
        .map(|event| {
            let pinned = event.pinned.iter().filter_map(|&index| Some(kept[index].as_ref()?.0));
            Event { set: carry_changes(&event.set), pinned: pinned.collect(), ..event.clone() }
        })
        .filter(|event| *event != Event { step: event.step, ..Event::default() })
        .collect();
    piece.keyframes = (source.keyframes.iter())
        .map(|keyframe| Keyframe { set: carry_changes(&keyframe.set), ..*keyframe })
        .filter(|keyframe| !keyframe.set.is_empty())
        .collect();
    for old in &source.traits {
        let one = |index: usize, value: &Value| {
            let (place, pair) = kept[index].as_ref()?;
            Some((*place, pair.keep(value)?))
        };
        match old.carried(sketch, one) {
            Some(new) => piece.traits.push(new),
            None => notes.push(format!("{} no longer varies, as its values do not fit", old.name)),
        }
    }
    piece.draw_traits();
    let carry_look = |look: &Arc<Look>| {
        let one = |(index, value): &(usize, Value)| {
            let old = source.spec(*index);
            let place = sketch.position(old.name)?;
            Some((place, Pair { old, new: &sketch.specs[place] }.carry(value)?))
        };
        piece.complete(look.seed, look.values.iter().filter_map(one).collect())
    };
    piece.looks = source.looks.each_ref().map(|look| look.as_ref().map(carry_look));
    if source.canvas != source.sketch().canvas {
        piece.canvas = source.canvas;
    }
    let size = source.output.size.filter(|&size| Output::fits(size, piece.canvas));
    piece.output = Output { size, ..source.output.clone() };
    (piece.step, piece.steps, piece.loop_steps) = (source.step, source.steps, source.loop_steps);
    (piece.warm_up, piece.tile) = (source.warm_up, source.tile);
    piece.sound = source.sound.clone();
    piece.exports = source.exports.clone();
    (piece, notes)
}

/// Whether all of a parameter's events and keyframes are still allowed.
fn changes_fit(source: &Piece, index: usize, pair: &Pair) -> bool {
    let events = source.events.iter().flat_map(|event| &event.set);
    let keyframes = source.keyframes.iter().flat_map(|keyframe| &keyframe.set);
    let fits = |(of, value): &(usize, Value)| *of != index || pair.carry(value).is_some();
    (pair.new.eases() || keyframes.clone().all(|change| change.0 != index))
        && events.chain(keyframes).all(fits)
}
