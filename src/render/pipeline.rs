//! The frames of a clip, in order. A small picture is too little work to share among many cores,
//! and a sketch's own code runs on one. So where no frame depends on those before it, several
//! renderers take turns.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, Sender, channel};

use super::frame::FrameRenderer;
use super::progress::{Progress, STACK};
use super::queue::FrameQueue;
use crate::error::{Error, Result};
use crate::memory_check;

/// The memory that the renderers may have between them: enough for 19 at 800 × 600, or four at 1080p.
const BYTES: usize = 256 << 20;
/// The frames that each has: one to draw on, while another waits for its turn.
const BUFFERS: usize = 2;

/// Replaces a buffer's pixels with a frame's.
type Fill<'a> = &'a mut dyn FnMut(&mut Vec<u8>) -> Result<()>;

impl FrameRenderer {
    /// Sends frames through a queue, until they end or something stops them.
    pub fn render_clip(
        &mut self,
        mut frames: impl ExactSizeIterator<Item = u32>,
        mut queue: FrameQueue,
        progress: &dyn Progress,
    ) -> Result<()> {
        let (mut done, total) = (0, frames.len() as u64);
        let mut send = |frame, fill: Fill| {
            progress.report("frames", done, total)?;
            done += 1;
            queue.send(frame, fill)
        };
        let mut render_clip = || {
            while let Some(frame) = frames.next() {
                send(frame, &mut |pixels| self.render_frame(frame, progress, pixels))?;
                // Only drawing shows whether the picture moves.
                if let count @ 2.. = self.worker_count().min(frames.len()) {
                    return self.render_in_parallel(
                        count,
                        &frames.by_ref().collect::<Vec<_>>(),
                        &mut send,
                    );
                }
            }
            Ok(())
        };
        let rendered = render_clip();
        queue.finish().and(rendered)
    }

    fn worker_count(&self) -> usize {
        let count = rayon::current_num_threads().min(BYTES / self.bytes(BUFFERS));
        let fits =
            || memory_check::check(count * self.bytes(BUFFERS), format_args!("renderers")).is_ok();
        if self.has_independent_frames() && fits() { count } else { 1 }
    }

    fn render_in_parallel(
        &mut self,
        count: usize,
        frames: &[u32],
        mut send: impl FnMut(u32, Fill) -> Result<()>,
    ) -> Result<()> {
        let mut others = (1..count).map(|_| self.another()).collect::<Result<Vec<_>>>()?;
        let halt = &Halt::default();
        std::thread::scope(|scope| {
            let start = |(turn, renderer): (usize, _)| {
                let ((give, given), (hand_in, handed)) = (channel(), channel());
                (0..BUFFERS).for_each(|_| _ = give.send(Vec::new()));
                let own = frames[turn..].iter().copied().step_by(count);
                (std::thread::Builder::new().stack_size(STACK))
                    .spawn_scoped(scope, move || operate(renderer, own, given, hand_in, halt))
                    .map(|_| (give, handed))
                    .map_err(|cause| Error::failure(format!("cannot start a thread: {cause}")))
            };
            let crew = [self].into_iter().chain(&mut others).enumerate().map(start);
            let outcome = crew.collect::<Result<Vec<_>>>().and_then(|crew| {
                frames.iter().zip(crew.iter().cycle()).try_for_each(|(&frame, (give, handed))| {
                    send(frame, &mut |pixels| {
                        let drawn = handed.recv().map_err(|_| stopped())??;
                        _ = give.send(std::mem::replace(pixels, drawn));
                        Ok(())
                    })
                })
            });
            halt.0.store(true, Ordering::Relaxed);
            outcome
        })
    }
}

/// Draws each frame on the next buffer that it is given, and hands that in.
fn operate(
    renderer: &mut FrameRenderer,
    frames: impl Iterator<Item = u32>,
    given: Receiver<Vec<u8>>,
    hand_in: Sender<Result<Vec<u8>>>,
    halt: &Halt,
) {
    for (frame, mut pixels) in frames.zip(given) {
        renderer.skip_to(frame);
        let drawn = renderer.render_frame(frame, halt, &mut pixels).map(|()| pixels);
        let has_failed = drawn.is_err();
        if hand_in.send(drawn).is_err() || has_failed {
            return;
        }
    }
}

/// Tells the renderers that nobody wants their frames any more.
#[derive(Default)]
struct Halt(AtomicBool);

impl Progress for Halt {
    fn check(&self) -> Result<()> {
        if self.0.load(Ordering::Relaxed) { Err(stopped()) } else { Ok(()) }
    }

    fn report(&self, _: &'static str, _: u64, _: u64) -> Result<()> {
        self.check()
    }

    fn note(&self, _: &str) {}
}

fn stopped() -> Error {
    Error::failure("a thread that draws frames stopped")
}
