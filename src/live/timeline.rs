//! The timeline's commands that need more than the window knows: new seeds, the looks' values, and what was copied.

use std::sync::Arc;

use crate::error::{Error, Result};
use crate::piece::{Clipping, Edit, Item, ItemEdit, LOOKS, Piece};
use crate::playback::Session;
use crate::timeline::Event;

/// The steps of pre-roll that a cut gets in the window. Trails are fully grown by then.
pub(crate) const PREROLL: u32 = 120;

/// A cut is made at the current step. An `i64` is a number of steps.
#[derive(Clone)]
pub(crate) enum TimelineCommand {
    /// With the same seed.
    Cut,
    CutToNewSeed,
    CutToLook(usize),
    /// To a new seed on every so many beats of the range.
    CutOnBeats(usize),
    Copy(Vec<Item>),
    /// What was copied, so much later than it was.
    Paste(i64),
    Duplicate(Vec<Item>, i64),
}

#[derive(Default)]
pub(super) struct Clipboard(Option<Arc<Clipping>>);

impl Clipboard {
    pub fn handle(&mut self, command: TimelineCommand, session: &mut Session) -> Result<()> {
        let (piece, now) = (session.piece(), session.step);
        let cut =
            |step, seed| Event { step, seed: Some(seed), preroll: PREROLL, ..Event::default() };
        let edit = match command {
            TimelineCommand::Cut => ItemEdit::AddCuts(vec![cut(now, session.seed())]),
            TimelineCommand::CutToNewSeed => {
                ItemEdit::AddCuts(vec![cut(now, Piece::random_seed())])
            }
            TimelineCommand::CutToLook(slot) => {
                let empty =
                    || Error::usage(format!("look {} is empty; Ctrl+{0} stores one", LOOKS[slot]));
                let look = piece.looks[slot].as_ref().ok_or_else(empty)?;
                ItemEdit::AddCuts(vec![Event { preroll: PREROLL, ..piece.cut_to_look(look, now) }])
            }
            TimelineCommand::CutOnBeats(every) => {
                let [first, end] = piece.whole_range();
                let beats = piece
                    .sound
                    .iter()
                    .flat_map(|sound| sound.beats())
                    .filter(|beat| (first..end).contains(beat));
                // The first beat belongs to the opening shot.
                let mut starts: Vec<_> = beats.step_by(every).collect();
                // A last shot of under half a length would only be a flash.
                if let [.., before, last] = starts[..]
                    && 2 * (end - last) < last - before
                {
                    starts.pop();
                }
                let cuts: Vec<_> =
                    starts.iter().skip(1).map(|&beat| cut(beat, Piece::random_seed())).collect();
                if cuts.is_empty() {
                    return Err(Error::usage(
                        "the range has too few beats to cut on; choose a song, or a longer range",
                    ));
                }
                // The opening shot starts drawn, as the others do.
                let opening = (first == 0 && piece.events.iter().all(|event| event.step > 0))
                    .then(|| cut(0, piece.seed));
                ItemEdit::AddCuts(opening.into_iter().chain(cuts).collect())
            }
            TimelineCommand::Copy(items) => {
                self.0 = Some(piece.copy_items(&items).into());
                return Ok(());
            }
            TimelineCommand::Paste(by) => ItemEdit::Paste(
                self.0
                    .clone()
                    .ok_or_else(|| Error::usage("nothing has been copied from the timeline"))?,
                by,
            ),
            TimelineCommand::Duplicate(items, by) => {
                ItemEdit::Paste(piece.copy_items(&items).into(), by)
            }
        };
        session.edit(Edit::Items(edit), None)
    }
}
