//! Raw frames on standard output.

use std::io::{self, Write};
use std::path::Path;

use crate::error::{Error, Result};
use crate::piece::Piece;
use crate::render::{FrameQueue, FrameRenderer, Progress, in_background};

pub(super) fn render(piece: Piece, progress: &dyn Progress) -> Result<()> {
    let failed = |cause| Error::writing(Path::new("to standard output"), cause);
    let mut out = take_standard_output().map_err(failed)?;
    let write =
        move |_, pixels: &[u8]| out.write_all(pixels).and_then(|()| out.flush()).map_err(failed);
    let (frames, queue) = (piece.frames(), FrameQueue::new([write]));
    in_background(progress, move |progress| {
        FrameRenderer::new(&piece, 2)?.render_clip(frames, queue, progress)
    })
}

/// From now on whatever the sketch prints goes to standard error, and not between the frames.
#[cfg(unix)]
fn take_standard_output() -> io::Result<std::fs::File> {
    let out = std::os::fd::AsFd::as_fd(&io::stdout()).try_clone_to_owned()?;
    rustix::stdio::dup2_stdout(io::stderr())?;
    Ok(out.into())
}

#[cfg(not(unix))]
fn take_standard_output() -> io::Result<io::Stdout> {
    Ok(io::stdout())
}
