//! The versions of the piece format. Each earlier one is brought up to the next by one function here,
//! which gives a piece the values that it was drawn with.

use std::path::Path;

use super::{Event, Nib, Origin, Piece, Value};

/// The version that is written. A file that names none was typed, and is read as this one.
pub(super) const FORMAT: u32 = 3;

/// What a migration needs to know of the text that a piece was read from.
pub(super) struct Saved<'a> {
    pub format: u32,
    pub path: &'a Path,
    /// The positions of the parameters under `[params]`.
    pub given: Vec<usize>,
    /// Whether it is a frame that names its take, which has been migrated by itself.
    pub is_frame: bool,
}

impl Piece {
    pub(super) fn migrate(&mut self, saved: &Saved) {
        if saved.format < 2 && !saved.is_frame {
            self.migrate_from_1();
        }
        if saved.format < 3 && !saved.is_frame {
            self.migrate_from_2(saved);
        }
    }

    fn is_bundled(&self, names: &[&str]) -> bool {
        matches!(self.sketch.origin, Origin::Bundled(_)) && names.contains(&self.sketch.name)
    }

    /// Two sketches ignored the pointer, which the window recorded all the same.
    fn migrate_from_1(&mut self) {
        if self.is_bundled(&["streamlines", "ribbons"]) {
            self.events.iter_mut().for_each(|event| event.pointer = None);
        }
    }

    fn migrate_from_2(&mut self, saved: &Saved) {
        for place in 0..self.events.len() {
            let mut event = self.events[place].clone();
            // Keyframes counted from the sketch's last start.
            event.rewind = !self.keyframes.is_empty() && event.restarts(&self.sketch);
            // An event was written with the values that its seed drew, beside its own.
            let pinned = std::mem::take(&mut event.pinned);
            let own = event.set.iter().filter(|change| !self.is_drawn_by(&event, change));
            let own = own.map(|change| change.0).filter(|index| pinned.contains(index));
            self.events[place] = Event { pinned: own.collect(), ..event };
        }
        // A plot with no nib had the raw lines. A piece for pixels was not drawn with those.
        let is_text = |ending: &str| {
            saved.path.extension().is_some_and(|own| own.eq_ignore_ascii_case(ending))
        };
        let may_be_plot = self.output.size.is_none() && (is_text("svg") || is_text("toml"));
        if self.output.nib == Nib::Unset && may_be_plot {
            self.output.nib = Nib::Raw;
        }
        // Lines were smooth only if that was asked for, and it was left out of a piece otherwise.
        if self.is_bundled(&["streamlines", "ribbons"])
            && let Ok(smooth) = self.sketch.index_of("smooth")
            && !saved.given.contains(&smooth)
        {
            self.values[smooth] = Value::Choice("false");
        }
    }
}
