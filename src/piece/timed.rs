use super::Piece;
use crate::timeline::{Event, Timeline};

/// A piece that is being performed, and its timeline. An event goes into both.
pub(crate) struct TimedPiece {
    pub piece: Piece,
    pub timeline: Timeline,
}

impl TimedPiece {
    pub fn new(piece: Piece) -> Self {
        Self { timeline: piece.timeline(), piece }
    }

    /// The piece as it would be with one more event.
    pub fn with(&self, event: Option<&Event>) -> Piece {
        let mut piece = self.piece.clone();
        event.into_iter().for_each(|event| piece.insert(event.clone()));
        piece
    }

    /// Adds an event, as [`Piece::insert`] does.
    pub fn perform(&mut self, event: Event) {
        if self.piece.has_events_after(event.step) {
            self.piece.insert(event);
            self.timeline = self.piece.timeline();
        } else {
            self.timeline.push(&event);
            self.piece.events.push(event);
        }
    }
}
