//! Moving about in time, and the edits that are for the whole of a piece and not from a step on.

use std::path::PathBuf;
use std::sync::Arc;

use super::Session;
use crate::error::{Error, Result};
use crate::formula::Program;
use crate::limits;
use crate::live::history::Snapshot;
use crate::piece::{KeyEdit, Piece, Trait};
use crate::sketch::Value;

#[derive(Clone)]
pub(crate) enum Amendment {
    /// For the parameter at this position.
    Drive(usize, Option<Arc<Program>>),
    /// Lets the seed draw it: between two values, or as it did before or might well.
    Vary(usize, Option<[Value; 2]>),
    /// Keeps it at its value, whatever the seed.
    Lock(usize),
    /// Gives it this value for all time, in place of its keyframes.
    Assign(usize, Value),
    /// `at` is a step as keyframes count them.
    Key { index: usize, at: u32, edit: KeyEdit },
    /// The first step of a clip, and the one after its last.
    Range(Option<[u32; 2]>),
    /// An empty path is none.
    Sound(PathBuf),
    /// Drops the events, and keeps the seed and values that they end on, where there are no keyframes.
    Settle,
}

impl Session {
    fn refuse_in_a_take(&self, what: &str) -> Result<()> {
        match self.recording {
            true => Err(Error::usage(format!("a take cannot {what}; stop recording first"))),
            false => Ok(()),
        }
    }

    /// Where the moment lies in the whole piece.
    pub fn position(&self) -> u32 {
        self.timed.timeline.position(self.step.into())
    }

    /// Makes any step the one to show.
    pub fn seek(&mut self, step: u32) -> Result<()> {
        self.refuse_in_a_take("jump in time")?;
        self.wait_for_size();
        self.perform_pending();
        (self.step, self.behind) = (step.min(limits::STEPS - 1), true);
        Ok(())
    }

    /// Amendments with the same `gesture` are undone together.
    pub fn amend(&mut self, amendment: Amendment, gesture: Option<u64>) -> Result<()> {
        self.refuse_in_a_take("change its drives, traits, keyframes, range or sound")?;
        let Snapshot { mut piece, mut step, .. } = self.snapshot(Vec::new());
        match amendment {
            Amendment::Drive(index, drive) => piece.drive(index, drive),
            Amendment::Vary(index, None) => piece.vary(self.trait_for(index)?),
            Amendment::Vary(index, Some(ends)) => {
                piece.vary(Trait::between(piece.spec(index), index, ends)?)
            }
            Amendment::Assign(index, value) => piece.assign(index, value),
            Amendment::Lock(index) => piece.lock(index),
            Amendment::Key { index, at, edit } => piece.edit_key(index, at, edit, step)?,
            Amendment::Range(range) => {
                let range = range.map(|range| range.map(|end| f64::from(end.min(limits::STEPS))));
                if range.is_some_and(|[first, end]| first >= end) {
                    return Err(Error::usage("the range must end after it starts"));
                }
                // It has no part in the picture, so there is nothing to replay.
                return self.undoably(Vec::new(), gesture, |session| {
                    session.timed.piece.steps = range;
                    session.replan();
                    Ok(())
                });
            }
            Amendment::Sound(path) => {
                piece.set_sound(path)?;
                step = if piece.sound.is_some() { 0 } else { step };
            }
            Amendment::Settle => {
                let mut settled = Piece { steps: piece.steps, ..piece.as_left_at(u32::MAX) };
                let keyed = piece.parameters().filter(|&index| !piece.keys(index).is_empty());
                keyed.for_each(|index| settled.ease_as(index, &piece));
                piece = settled;
            }
        }
        self.undoably(Vec::new(), gesture, |session| session.load(&piece, step))
    }

    /// The piece to export. A clip with a range is that stretch of the timeline. Any other starts
    /// from the seed and values as they stand, since what led to them was only trying things out.
    pub fn for_export(&self, moves: bool) -> Piece {
        let Snapshot { piece, step, .. } = self.snapshot(Vec::new());
        match piece.steps {
            _ if !moves => piece.still(step.into()),
            Some(_) => Piece { step: None, ..piece },
            None => piece.as_left_at(step),
        }
    }
}
