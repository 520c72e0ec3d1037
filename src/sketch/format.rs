//! The versions of the piece format, and which of them a piece needs.

use super::{Event, FileKind, Kind, Origin, Pens, Piece, Spec, Value};
use crate::canvas::Alpha;

/// The latest version.
pub(super) const FORMAT: u32 = 2;

/// The bundled sketches that every reader of format 1 has.
const FIRST_SKETCHES: [&str; 8] =
    ["flowfield", "warp", "ridged", "contours", "clouds", "terrain", "streamlines", "ribbons"];

/// Those of them that ignored the pointer in the first release, whose window recorded it all the same.
const ONCE_UNSTIRRED: [&str; 2] = ["streamlines", "ribbons"];

impl Piece {
    fn was_once_unstirred(&self) -> bool {
        matches!(self.sketch.origin, Origin::Bundled(_))
            && ONCE_UNSTIRRED.contains(&self.sketch.name)
    }

    /// Makes an event that was written in this version mean what it meant then.
    pub(super) fn migrate(&self, format: u32, event: Event) -> Event {
        let is_ignored = format == 1 && self.was_once_unstirred();
        Event { pointer: event.pointer.filter(|_| !is_ignored), ..event }
    }

    /// The lowest version that holds it.
    pub(crate) fn format(&self) -> u32 {
        let sketch = &self.sketch;
        let is_later_sketch =
            matches!(sketch.origin, Origin::Bundled(_)) && !FIRST_SKETCHES.contains(&sketch.name);
        let is_later_parameter = |(index, spec): (usize, &Spec)| {
            let is_later_kind = spec.kind == Kind::Formula
                || matches!(spec.kind, Kind::File(kind) if kind != FileKind::Mask);
            (spec.added || is_later_kind) && self.mentions(index)
        };
        let has_later_parameter = sketch.specs.iter().enumerate().any(is_later_parameter);
        let mut values = self.values.iter().chain(self.changes().map(|change| &change.1));
        let mut eased = self.keyframes.iter().flat_map(|keyframe| &keyframe.set);
        let has_later_motion = eased.any(|change| matches!(change.1, Value::Palette(_)))
            || self.events.iter().any(is_staged)
            || self.was_once_unstirred() && self.events.iter().any(|event| event.pointer.is_some())
            || !self.drives.is_empty()
            || self.sound.is_some()
            || self.has_listened();
        let is_later = self.code.is_some()
            || has_later_motion
            || !self.traits.is_empty()
            || self.looks.iter().any(Option::is_some)
            || self.output.dither
            || self.output.nib.is_some()
            || self.output.pens.as_ref().is_some_and(Pens::has_names)
            || self.output.alpha == Alpha::Linear
            || is_later_sketch
            || has_later_parameter
            || values.any(is_vector);
        if is_later { 2 } else { 1 }
    }

    /// Whether its text has a parameter. One that was `added` is left out until it is used.
    pub(super) fn mentions(&self, index: usize) -> bool {
        let spec = &self.sketch.specs[index];
        !spec.added
            || self.values[index] != spec.default
            || self.origins[index] != 0.0
            || self.changes().any(|change| change.0 == index)
    }
}

fn is_staged(event: &Event) -> bool {
    event.glide > 0 || event.dissolve || event.black.is_some()
}

/// Whether a value names an SVG. It goes by the name, since a piece can be written without its files.
fn is_vector(value: &Value) -> bool {
    let extension = value.file().and_then(|file| file.path.extension()).unwrap_or_default();
    ["svg", "svgz"].iter().any(|known| extension.eq_ignore_ascii_case(known))
}
