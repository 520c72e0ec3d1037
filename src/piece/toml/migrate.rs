//! The versions of the piece format. Each earlier one is brought up to the next by one function here,
//! which gives a piece the values that it was drawn with.

use std::path::Path;
use std::sync::Arc;

use crate::flow::STEPS_PER_SECOND;
use crate::formula::Input;
use crate::piece::Piece;
use crate::piece::output::Nib;
use crate::sketch::{FileKind, Origin, Value};
use crate::timeline::{Event, Jump};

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
        matches!(self.sketch().origin, Origin::Bundled(_)) && names.contains(&self.sketch().name)
    }

    /// Two sketches ignored the pointer, which the window recorded all the same.
    fn migrate_from_1(&mut self) {
        if self.is_bundled(&["streamlines", "ribbons"]) {
            self.events.iter_mut().for_each(|event| event.pointer = None);
        }
    }

    /// A loop could jump with `phase`, or with `t` in a formula's colour. Such formulas now say that
    /// they mean to, which changes none of their values.
    fn keep_jumps(&mut self) {
        let Some(length) = self.loop_steps else { return };
        for Jump { index, cause, .. } in self.timeline().jumps(length) {
            let wrapping = match cause {
                Input::Phase => "phase = fract(phase); ".into(),
                _ => format!("t = mod(t, {}); ", length as f32 / STEPS_PER_SECOND as f32),
            };
            let spec = self.spec(index);
            match self.layer().drives.get(&index) {
                Some(drive) if cause == Input::Phase => {
                    let drive = spec.parse_drive(&(wrapping + &drive.text));
                    drive.into_iter().for_each(|drive| self.drive(index, drive));
                }
                Some(_) => {}
                None => {
                    let formula = spec
                        .parse(&format!("{wrapping}{}", self.layer().values[index]), Path::new(""));
                    if let Ok(formula) = formula {
                        self.move_looks(index, &formula);
                        self.layer_mut().values[index] = formula;
                    }
                }
            }
        }
    }

    fn migrate_from_2(&mut self, saved: &Saved) {
        for place in 0..self.events.len() {
            let mut event = self.events[place].clone();
            // Keyframes counted from the sketch's last start.
            event.rewind = !self.keyframes.is_empty() && event.restarts(self.sketch());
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
        self.keep_jumps();
        // Of any picture, a mask took the bright parts.
        for value in self.all_values_mut() {
            if let Value::File(Some(file)) = value
                && file.kind == FileKind::Mask
            {
                Arc::make_mut(file).takes_bright = true;
            }
        }
        // A mask switched the layout off.
        if self.is_bundled(&["flowfield"])
            && let [Ok(mask), Ok(layout)] =
                ["mask", "layout"].map(|name| self.sketch().index_of(name))
            && self.value(mask).file().is_some()
            && self.changes().all(|change| change.0 != mask || change.1.file().is_some())
        {
            self.move_looks(layout, &Value::Choice("whole"));
            self.assign(layout, Value::Choice("whole"));
        }
        // Lines were smooth only if that was asked for, and it was left out of a piece otherwise.
        if self.is_bundled(&["streamlines", "ribbons"])
            && let Ok(smooth) = self.sketch().index_of("smooth")
            && !saved.given.contains(&smooth)
        {
            self.move_looks(smooth, &Value::Choice("false"));
            self.layer_mut().values[smooth] = Value::Choice("false");
        }
        self.draw_traits();
    }
}
