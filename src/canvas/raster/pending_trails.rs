//! The latest thin trails, held back until something else is drawn. Drawing them and encoding the
//! picture would each fetch all the ink from memory, which takes longer than the arithmetic. So
//! trails that end a step are drawn on a tile by its first reader, or else by the next step.

use std::sync::{Mutex, MutexGuard, PoisonError};

use super::bins::Bins;
use super::hairline::{Hairline, HairlineBlitter};
use super::ink::Ink;
use super::tile::Tile;
use crate::canvas::Stroke;
use crate::flow::Particles;

#[derive(Default)]
pub(super) struct PendingTrails {
    bins: Bins<Hairline>,
    /// `Some` while hairlines are pending.
    blitter: Option<HairlineBlitter>,
    /// Between steps, the tiles that the hairlines reach, taken from the ink.
    loans: Vec<Option<Mutex<Loan>>>,
}

pub(super) struct Loan {
    pub tile: Tile,
    is_drawn: bool,
}

impl PendingTrails {
    /// Sorts the hairlines of these particles. They join those that this step has pending if the
    /// stroke is the same, as it is for the copies of a symmetry.
    pub fn defer(&mut self, ink: &mut Ink, stroke: &Stroke, particles: &Particles) {
        if !(self.loans.is_empty() && self.blitter.as_ref().is_some_and(|own| own.draws(stroke))) {
            self.flush(ink);
        }
        let blitter =
            &*self.blitter.get_or_insert_with(|| HairlineBlitter::new(ink.space(), stroke));
        let make = |items, out: &mut _| blitter.make(particles, items, out);
        self.bins.sort(ink, blitter, particles.iter().len(), make);
    }

    /// Lends the tiles out to readers, who cannot change the ink itself.
    pub fn end_step(&mut self, ink: &mut Ink) {
        if self.blitter.is_some() && self.loans.is_empty() {
            self.loans.extend(ink.tiles.iter_mut().enumerate().map(|(index, tile)| {
                let loan = || Mutex::new(Loan { tile: std::mem::take(tile), is_drawn: false });
                self.bins.reaches(index).then(loan)
            }));
        }
    }

    /// Draws the hairlines on the tiles that no reader has drawn.
    #[inline]
    pub fn flush(&mut self, ink: &mut Ink) {
        if let Some(blitter) = self.blitter.take() {
            let done = self.give_back(ink);
            self.bins.draw(ink, &blitter, &done);
        }
    }

    pub fn forget(&mut self, ink: &mut Ink) {
        self.blitter = None;
        self.give_back(ink);
        self.bins.forget();
    }

    /// Returns the tiles to the ink, and says of each whether it has all its hairlines.
    fn give_back(&mut self, ink: &mut Ink) -> Vec<bool> {
        let give = |(loan, place): (Option<Mutex<Loan>>, &mut Tile)| {
            let Some(loan) = loan else { return true };
            let loan = loan.into_inner().unwrap_or_else(PoisonError::into_inner);
            *place = loan.tile;
            loan.is_drawn
        };
        self.loans.drain(..).zip(&mut ink.tiles).map(give).collect()
    }

    /// A lent tile, with its hairlines drawn on it.
    pub fn drawn(&self, ink: &Ink, index: usize) -> Option<MutexGuard<'_, Loan>> {
        let (blitter, loan) = (self.blitter.as_ref()?, self.loans.get(index)?.as_ref()?);
        let mut loan = loan.lock().unwrap_or_else(PoisonError::into_inner);
        if !std::mem::replace(&mut loan.is_drawn, true) {
            let (clip, at) = (ink.clip.as_deref(), ink.position(index));
            self.bins.draw_on(blitter, clip, at, &mut loan.tile, &[]);
        }
        Some(loan)
    }

    /// A lent tile as it is, unless another reader has it.
    pub fn idle(&self, index: usize) -> Option<MutexGuard<'_, Loan>> {
        self.loans.get(index)?.as_ref()?.try_lock().ok()
    }
}
