//! Changing size: a second easel catches up at the new one, while the first keeps playing.

use super::{Session, Shown};
use crate::error::Result;
use crate::live::easel::{Easel, Progress};
use crate::live::status::Picture;
use crate::piece::{Output, Piece};
use crate::units::reshape;

pub(super) struct Understudy {
    pub easel: Box<dyn Easel>,
    /// The steps that it is behind, once it has said.
    left: Option<u64>,
    /// What that must come down to before the piece moves on.
    due: u64,
}

impl Understudy {
    pub fn new(easel: Box<dyn Easel>) -> Self {
        Self { easel, left: None, due: u64::MAX }
    }

    /// Hears that the piece has moved on. It has to gain as many steps as that took, or a sketch
    /// with no time to spare would never be caught.
    pub fn fall_behind(&mut self, steps: u32) {
        if let Some(left) = &mut self.left {
            self.due = left.saturating_sub(steps.into());
            *left += u64::from(steps);
        }
    }

    pub fn is_owed_time(&self) -> bool {
        self.left.is_some_and(|left| left > self.due)
    }

    pub fn approach(&mut self, step: u32) -> Result<Progress> {
        let progress = self.easel.approach(step)?;
        if let Progress::Left(left) = progress {
            self.left = Some(left);
        }
        Ok(progress)
    }
}

impl Session {
    pub fn resize(&mut self, room: [u32; 2]) -> Result<()> {
        self.room = room;
        self.refit()
    }

    /// Replays at the size that there is room for, if that is another. What is playing goes on at
    /// its old size meanwhile.
    pub fn refit(&mut self) -> Result<()> {
        let size = self.size_for(self.piece());
        if size == self.size || self.recording {
            return Ok(());
        }
        let on_screen = self.shown.as_ref().filter(|shown| shown.earlier.is_none() && self.playing);
        let playing_size = on_screen.map(|shown| shown.picture.size);
        let Some(playing_size) =
            playing_size.filter(|&old| self.understudy.is_some() || old == self.size)
        else {
            let now = self.snapshot(Vec::new());
            return self.load(&now.piece, now.step);
        };
        let spare = self.understudy.take().map(|old| old.easel);
        self.size = playing_size;
        if size != playing_size {
            let mut easel = spare.unwrap_or_else(|| self.easel.another());
            easel.load(self.piece(), size)?;
            (self.understudy, self.size) = (Some(Understudy::new(easel)), size);
        }
        Ok(())
    }

    /// If the picture fills a stage, this gives the next piece that shape too.
    pub(super) fn keep_stage_filled(&self, next: &mut Piece) -> Result<()> {
        let ([width, height], fills) = (self.room, |canvas| Output::fits(self.room, canvas));
        if self.is_on_stage && fills(self.piece().canvas) && !fills(next.canvas) {
            next.set_canvas(reshape(next.canvas, &format!("{width}:{height}"))?)?;
        }
        Ok(())
    }

    /// Gives up the picture at the old size, and waits for the new one.
    pub fn wait_for_size(&mut self) {
        if let Some(understudy) = self.understudy.take() {
            (self.easel, self.behind) = (understudy.easel, true);
        }
    }

    pub fn is_resizing(&self) -> bool {
        self.understudy.is_some()
    }

    /// Whether the new size must gain some ground before the next step.
    pub fn owes_time(&self) -> bool {
        self.understudy.as_ref().is_some_and(Understudy::is_owed_time)
    }

    /// Does a little of the work toward the new size, and returns its picture once it has caught up.
    pub fn catch_up(&mut self) -> Option<Picture> {
        match self.understudy.as_mut()?.approach(self.step) {
            Ok(Progress::Left(_) | Progress::Busy) => None,
            Ok(Progress::Done(picture)) => {
                self.easel = self.understudy.take()?.easel;
                self.shown =
                    Some(Shown { picture: picture.clone(), step: self.step, earlier: None });
                Some(picture)
            }
            // It fails again in plain view.
            Err(_) => {
                self.wait_for_size();
                None
            }
        }
    }
}
