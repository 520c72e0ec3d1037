//! Small pictures of many pieces, drawn one after another in the background.

use std::sync::mpsc::{Receiver, channel};
use std::sync::{Arc, Weak};

use crate::error::Result;
use crate::piece::{Output, Piece};
use crate::playback::{Picture, RenderState, Renderer};
use crate::render::thumbnail;

/// Dropping it stops the work.
pub(super) struct Thumbnails {
    done: Receiver<(usize, Result<Picture>)>,
    _wanted: Arc<()>,
}

impl Thumbnails {
    /// Each piece comes with a number, by which its picture is known. That has `side` pixels along its longer side.
    pub fn start(
        pieces: Vec<(usize, Result<Piece>)>,
        side: f64,
        mut renderer: Box<dyn Renderer>,
    ) -> Self {
        let ((send, done), wanted) = (channel(), Arc::new(()));
        let watched = Arc::downgrade(&wanted);
        std::thread::spawn(move || {
            pieces.into_iter().try_for_each(|(number, piece)| {
                let picture = piece.and_then(|piece| draw(piece, side, &mut *renderer, &watched));
                send.send((number, picture.transpose()?)).ok()
            })
        });
        Self { done, _wanted: wanted }
    }

    /// The thumbnails that were finished since it was last asked.
    pub fn news(&self) -> impl Iterator<Item = (usize, Result<Picture>)> {
        self.done.try_iter()
    }
}

/// A piece at its moment, unless that is no longer wanted.
fn draw(
    mut piece: Piece,
    side: f64,
    renderer: &mut dyn Renderer,
    wanted: &Weak<()>,
) -> Result<Option<Picture>> {
    let size = Output::size_within([side; 2], piece.canvas);
    piece.load_files()?;
    renderer.load(&piece, thumbnail::drawn_size(size, piece.canvas))?;
    while wanted.strong_count() > 0 {
        if let RenderState::Done(large) = renderer.approach(piece.moment() as u32)? {
            let pixels = thumbnail::shrink(&large.pixels, large.size, size).into();
            return Ok(Some(Picture { size, pixels, ..large }));
        }
    }
    Ok(None)
}
