use super::{Event, Piece, Timeline};

/// A piece that is being performed, and its timeline. An event goes into both.
pub(crate) struct Score {
    pub piece: Piece,
    pub timeline: Timeline,
}

impl Score {
    pub fn new(piece: Piece) -> Self {
        Self { timeline: Timeline::new(&piece), piece }
    }

    /// Adds an event, in place of any later ones.
    pub fn perform(&mut self, event: Event) {
        if self.piece.events.last().is_some_and(|last| last.step > event.step) {
            self.piece.events.retain(|old| old.step <= event.step);
            self.timeline = Timeline::new(&self.piece);
        }
        self.timeline.push(&event);
        self.piece.events.push(event);
    }
}
