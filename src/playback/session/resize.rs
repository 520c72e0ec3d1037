//! Changing size: a second renderer catches up at the new one, while the first keeps playing.

use super::{Session, Shown};
use crate::error::Result;
use crate::piece::{Output, Piece};
use crate::playback::renderer::{Picture, RenderState, Renderer};
use crate::units::reshape;

pub(crate) struct PendingRenderer {
    pub renderer: Box<dyn Renderer>,
    /// The steps that it is behind, once it has said.
    left: Option<u64>,
    /// What that must come down to before the piece moves on.
    due: u64,
}

impl PendingRenderer {
    pub fn new(renderer: Box<dyn Renderer>) -> Self {
        Self { renderer, left: None, due: u64::MAX }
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

    pub fn approach(&mut self, step: u32) -> Result<RenderState> {
        let state = self.renderer.approach(step)?;
        if let RenderState::Left(left) = state {
            self.left = Some(left);
        }
        Ok(state)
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
            playing_size.filter(|&old| self.resizing.is_some() || old == self.size)
        else {
            let now = self.snapshot(Vec::new());
            return self.load(&now.piece, now.step);
        };
        let spare = self.resizing.take().map(|old| old.renderer);
        self.size = playing_size;
        if size != playing_size {
            let mut renderer = spare.unwrap_or_else(|| self.renderer.another());
            renderer.load(self.piece(), size)?;
            (self.resizing, self.size) = (Some(PendingRenderer::new(renderer)), size);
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
        if let Some(resizing) = self.resizing.take() {
            (self.renderer, self.behind) = (resizing.renderer, true);
        }
    }

    pub fn is_resizing(&self) -> bool {
        self.resizing.is_some()
    }

    /// Whether the new size must gain some ground before the next step.
    pub fn owes_time(&self) -> bool {
        self.resizing.as_ref().is_some_and(PendingRenderer::is_owed_time)
    }

    /// Does a little of the work toward the new size, and returns its picture once it has caught up.
    pub fn catch_up(&mut self) -> Option<Picture> {
        match self.resizing.as_mut()?.approach(self.step) {
            Ok(RenderState::Left(_) | RenderState::Busy) => None,
            Ok(RenderState::Done(picture)) => {
                self.renderer = self.resizing.take()?.renderer;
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
