//! The picture of a live piece, at the size that there is room for. When that size changes, a second
//! renderer catches up at the new size while the first keeps playing.

use super::renderer::{Picture, RenderState, Renderer};
use crate::error::Result;
use crate::piece::{Output, Piece};
use crate::sketch::Past;
use crate::timeline::Event;
use crate::units::reshape;

/// The most pixels along a side that every graphics driver can show as one texture.
pub(crate) const MAX_SIDE: u32 = 8192;

pub(crate) struct Preview {
    renderer: Box<dyn Renderer>,
    resizing: Option<PendingRenderer>,
    shown: Option<Shown>,
    /// The pixels that the picture has room for.
    pub room: [u32; 2],
    /// Whether an audience is watching.
    pub is_on_stage: bool,
    size: [u32; 2],
    /// Whether the renderer has yet to reach the current step.
    is_behind: bool,
}

/// The latest picture that was finished.
struct Shown {
    picture: Picture,
    step: u32,
    /// The piece that it is of, if another piece has been loaded since.
    earlier: Option<Piece>,
}

struct PendingRenderer {
    renderer: Box<dyn Renderer>,
    /// The steps that it is behind, once it has said.
    left: Option<u64>,
    /// What `left` must come down to before the piece moves on.
    due: u64,
}

impl PendingRenderer {
    /// The piece has moved on by some steps. The renderer has to gain as many again before the next,
    /// or it would never catch up with a sketch that has no time to spare.
    fn fall_behind(&mut self, steps: u32) {
        if let Some(left) = &mut self.left {
            self.due = left.saturating_sub(steps.into());
            *left += u64::from(steps);
        }
    }

    fn approach(&mut self, step: u32) -> Result<RenderState> {
        let state = self.renderer.approach(step)?;
        if let RenderState::Left(left) = state {
            self.left = Some(left);
        }
        Ok(state)
    }
}

impl Preview {
    pub fn new(renderer: Box<dyn Renderer>, room: [u32; 2]) -> Self {
        let (resizing, shown) = (None, None);
        Self { renderer, resizing, shown, room, is_on_stage: false, size: [1, 1], is_behind: true }
    }

    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    pub fn is_behind(&self) -> bool {
        self.is_behind
    }

    pub fn is_resizing(&self) -> bool {
        self.resizing.is_some()
    }

    /// Whether the new size must gain some ground before the next step.
    pub fn owes_time(&self) -> bool {
        self.resizing.as_ref().is_some_and(|new| new.left.is_some_and(|left| left > new.due))
    }

    pub fn picture(&self) -> Option<&Picture> {
        Some(&self.shown.as_ref()?.picture)
    }

    /// The picture that is on screen, and its piece at that moment, which may not be `current`.
    pub fn shown(&self, current: &Piece) -> Option<(Piece, &Picture)> {
        let Shown { picture, step, earlier } = self.shown.as_ref()?;
        Some((earlier.as_ref().unwrap_or(current).paused_at(*step), picture))
    }

    /// The size of the picture on screen, if that is of the current piece.
    pub fn shown_size(&self) -> Option<[u32; 2]> {
        self.shown.as_ref().filter(|shown| shown.earlier.is_none()).map(|shown| shown.picture.size)
    }

    /// An empty renderer for the same sketches.
    pub fn another_renderer(&self) -> Box<dyn Renderer> {
        self.renderer.another()
    }

    fn size_for(&self, piece: &Piece) -> [u32; 2] {
        let room = self.room.map(|side| side.min(MAX_SIDE));
        Output::size_to_show(room, piece.canvas, self.is_on_stage)
    }

    /// Starts on a piece, unless it cannot be played. Given a new renderer to do that with, it
    /// returns the old one.
    pub fn load(
        &mut self,
        piece: &Piece,
        mut new: Option<Box<dyn Renderer>>,
    ) -> Result<Option<Box<dyn Renderer>>> {
        let size = self.size_for(piece);
        new.as_mut().unwrap_or(&mut self.renderer).load(piece, size)?;
        (self.size, self.resizing, self.is_behind) = (size, None, true);
        Ok(new.map(|new| std::mem::replace(&mut self.renderer, new)))
    }

    /// Notes that the picture on screen is of a piece which has just been replaced.
    pub fn keep_shown_piece(&mut self, old: Piece) {
        if let Some(shown) = &mut self.shown {
            shown.earlier.get_or_insert(old);
        }
    }

    pub fn perform(&mut self, event: &Event) {
        self.renderer.perform(event);
        self.resizing.iter_mut().for_each(|resizing| resizing.renderer.perform(event));
    }

    /// Asks for a new picture, this many steps after the last.
    pub fn fall_behind(&mut self, steps: u32) {
        self.resizing.iter_mut().filter(|_| steps > 0).for_each(|new| new.fall_behind(steps));
        self.is_behind = true;
    }

    /// Does a little of the work toward a step.
    pub fn approach(&mut self, step: u32) -> Result<RenderState> {
        let state = self.renderer.approach(step);
        self.is_behind = !matches!(state, Ok(RenderState::Done(_)) | Err(_));
        if let Ok(RenderState::Done(picture)) = &state {
            self.shown = Some(Shown { picture: picture.clone(), step, earlier: None });
        }
        state
    }

    /// Starts on the size that there is room for, in the background if the piece is playing. It
    /// returns whether the piece has to be loaded again instead.
    pub fn refit(&mut self, piece: &Piece, is_playing: bool) -> Result<bool> {
        let size = self.size_for(piece);
        if size == self.size {
            return Ok(false);
        }
        // The checkpoints of live code are in its first renderer's process, where a second cannot reach them.
        let is_playing =
            is_playing && self.picture().is_none_or(|own| own.past != Past::Checkpointed);
        let goes_on = |&old: &[u32; 2]| is_playing && (self.is_resizing() || old == self.size);
        let Some(playing_size) = self.shown_size().filter(goes_on) else { return Ok(true) };
        let spare = self.resizing.take().map(|old| old.renderer);
        self.size = playing_size;
        if size != playing_size {
            let mut renderer = spare.unwrap_or_else(|| self.renderer.another());
            renderer.load(piece, size)?;
            self.resizing = Some(PendingRenderer { renderer, left: None, due: u64::MAX });
            self.size = size;
        }
        Ok(false)
    }

    /// Gives up the picture at the old size, and waits for the new one.
    pub fn wait_for_size(&mut self) {
        if let Some(resizing) = self.resizing.take() {
            (self.renderer, self.is_behind) = (resizing.renderer, true);
        }
    }

    /// Does a little of the work toward the new size, and returns its picture once it has caught up.
    pub fn catch_up(&mut self, step: u32) -> Option<Picture> {
        match self.resizing.as_mut()?.approach(step) {
            Ok(RenderState::Left(_) | RenderState::Busy) => None,
            Ok(RenderState::Done(picture)) => {
                self.renderer = self.resizing.take()?.renderer;
                self.shown = Some(Shown { picture: picture.clone(), step, earlier: None });
                Some(picture)
            }
            // The main renderer then meets the same error, and reports it.
            Err(_) => {
                self.wait_for_size();
                None
            }
        }
    }

    /// If the current piece fills a stage, this gives the next piece that shape too.
    pub fn keep_stage_filled(&self, current: &Piece, next: &mut Piece) -> Result<()> {
        let ([width, height], fills) = (self.room, |canvas| Output::fits(self.room, canvas));
        if self.is_on_stage && fills(current.canvas) && !fills(next.canvas) {
            next.set_canvas(reshape(next.canvas, &format!("{width}:{height}"))?)?;
        }
        Ok(())
    }
}
