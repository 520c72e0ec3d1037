//! A thumbnail for each look.

use std::sync::Arc;

use crate::live::thumbnails::Thumbnails;
use crate::piece::{LOOKS, Piece};
use crate::playback::{Picture, Session};

/// The pixels along a thumbnail's longer side.
const SIDE: f64 = 112.0;

#[derive(Default)]
pub(super) struct Gallery {
    pub pictures: Arc<[Option<Picture>; LOOKS.len()]>,
    /// What they are of.
    subject: Option<Arc<Piece>>,
    is_due: [bool; LOOKS.len()],
    work: Option<Thumbnails>,
}

impl Gallery {
    /// Keeps the pictures up with the piece.
    pub fn update(&mut self, session: &Session) {
        let (plan, old) = (session.plan(), self.subject.replace(session.plan().clone()));
        let is_stale = |slot: &usize| match &old {
            Some(old) if Arc::ptr_eq(old, plan) => false,
            Some(old) if Arc::ptr_eq(old.sketch(), plan.sketch()) && old.canvas == plan.canvas => {
                old.looks[*slot] != plan.looks[*slot]
            }
            _ => true,
        };
        let stale: Vec<_> = (0..LOOKS.len()).filter(is_stale).collect();
        for &slot in &stale {
            Arc::make_mut(&mut self.pictures)[slot] = None;
            self.is_due[slot] = plan.looks[slot].is_some();
        }
        if !stale.is_empty() {
            let due = (0..LOOKS.len()).filter(|&slot| self.is_due[slot]);
            let piece = |slot: usize| Some((slot, Ok(plan.in_look(plan.looks[slot].as_ref()?))));
            let pieces: Vec<_> = due.filter_map(piece).collect();
            self.work = (!pieces.is_empty())
                .then(|| Thumbnails::start(pieces, SIDE, session.preview.another_renderer()));
        }
        // If one cannot be drawn, recalling it says why.
        for (slot, picture) in self.work.iter().flat_map(Thumbnails::news) {
            (Arc::make_mut(&mut self.pictures)[slot], self.is_due[slot]) = (picture.ok(), false);
        }
    }
}
