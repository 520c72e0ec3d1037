//! The versions of the piece format. Each earlier one is brought up to the next by one function here,
//! which gives a piece the values that it was drawn with.

use std::path::Path;
use std::sync::Arc;

use crate::flow::STEPS_PER_SECOND;
use crate::formula::Input;
use crate::import::footage::{FrameTiming, is_gif};
use crate::piece::{Nib, Piece};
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

pub(super) fn migrate(piece: &mut Piece, saved: &Saved) {
    if saved.format < 2 && !saved.is_frame {
        migrate_from_1(piece);
    }
    if saved.format < 3 && !saved.is_frame {
        migrate_from_2(piece, saved);
    }
}

fn is_bundled(piece: &Piece, names: &[&str]) -> bool {
    matches!(piece.sketch().origin, Origin::Bundled) && names.contains(&piece.sketch().name)
}

/// Two sketches ignored the pointer, which the window recorded all the same.
fn migrate_from_1(piece: &mut Piece) {
    if is_bundled(piece, &["streamlines", "ribbons"]) {
        piece.events.iter_mut().for_each(|event| event.pointer = None);
    }
}

/// A loop could jump with `phase`, or with `t` in a formula's colour. Such formulas now say that
/// they mean to, which changes none of their values.
fn keep_jumps(piece: &mut Piece) {
    let Some(length) = piece.loop_steps else { return };
    for Jump { index, cause, .. } in piece.timeline().jumps(length) {
        let wrapping = match cause {
            Input::Phase => "phase = fract(phase); ".into(),
            _ => format!("t = mod(t, {}); ", length as f32 / STEPS_PER_SECOND as f32),
        };
        let spec = piece.spec(index);
        match piece.drives.get(&index) {
            Some(drive) if cause == Input::Phase => {
                let drive = spec.parse_drive(&(wrapping + &drive.text));
                drive.into_iter().for_each(|drive| piece.drive(index, drive));
            }
            Some(_) => {}
            None => {
                let text = format!("{wrapping}{}", piece.value(index));
                if let Ok(formula) = spec.parse(&text, Path::new("")) {
                    piece.move_looks(index, &formula);
                    piece.values[index] = formula;
                }
            }
        }
    }
}

fn migrate_from_2(piece: &mut Piece, saved: &Saved) {
    for place in 0..piece.events.len() {
        let mut event = piece.events[place].clone();
        // Keyframes counted from the sketch's last start.
        event.rewind = !piece.keyframes.is_empty() && event.restarts(piece.sketch());
        // An event was written with the values that its seed drew, beside its own.
        let pinned = std::mem::take(&mut event.pinned);
        let own = event.set.iter().filter(|change| !piece.is_drawn_by(&event, change));
        let own = own.map(|change| change.0).filter(|index| pinned.contains(index));
        piece.events[place] = Event { pinned: own.collect(), ..event };
    }
    // A plot with no nib had the raw lines. A piece with a size in pixels is no plot.
    let is_text =
        |ending: &str| saved.path.extension().is_some_and(|own| own.eq_ignore_ascii_case(ending));
    let may_be_plot = piece.output.size.is_none() && (is_text("svg") || is_text("toml"));
    if piece.output.nib == Nib::Unset && may_be_plot {
        piece.output.nib = Nib::Raw;
    }
    keep_jumps(piece);
    for value in piece.all_values_mut() {
        let Value::File(Some(file)) = value else { continue };
        let file = Arc::make_mut(file);
        // Of any picture, a mask took the bright parts.
        file.takes_bright |= file.kind == FileKind::Mask;
        // Of an animated GIF, only the first frame was read.
        if is_gif(&file.path) {
            file.timing = FrameTiming::Still;
        }
    }
    // A mask switched the layout off.
    if is_bundled(piece, &["flowfield"])
        && let [Ok(mask), Ok(layout)] = ["mask", "layout"].map(|name| piece.sketch().index_of(name))
        && piece.value(mask).file().is_some()
        && piece.changes().all(|change| change.0 != mask || change.1.file().is_some())
    {
        piece.move_looks(layout, &Value::Choice("whole"));
        piece.assign(layout, Value::Choice("whole"));
    }
    // Lines were smooth only if that was asked for, and it was left out of a piece otherwise.
    if is_bundled(piece, &["streamlines", "ribbons"])
        && let Ok(smooth) = piece.sketch().index_of("smooth")
        && !saved.given.contains(&smooth)
    {
        piece.move_looks(smooth, &Value::Choice("false"));
        piece.values[smooth] = Value::Choice("false");
    }
    piece.draw_traits();
}
