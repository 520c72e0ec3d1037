//! The frames of a clip, in order.
//!
//! A small picture is too little work to share among many cores, and a sketch's own code runs on
//! one. So where a sketch has no memory and its picture moves, each core gets a renderer, and they
//! take the frames in turn. A sketch with a memory has one renderer: any other would have to run
//! all the steps too, or hold hundreds of frames until their turn.

use std::collections::BTreeMap;
use std::sync::mpsc::channel;

use super::frame::FrameRenderer;
use super::pool::{Pool, Worker};
use super::progress::Progress;
use super::queue::FrameQueue;
use crate::error::Result;
use crate::memory_check;

/// The memory that the renderers may have between them: enough for 19 at 800 × 600, or four at 1080p.
const MAX_BYTES: usize = 256 << 20;
/// And the memory that their frames of footage may have: enough for 18 at 1080p, or four at 4K.
const MAX_FOOTAGE_BYTES: usize = 1 << 30;
/// Each renderer's frame buffers: it draws on one, while the other waits to be written.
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
        let mut render = || {
            while let Some(frame) = frames.next() {
                send(frame, &mut |pixels| self.render_frame(frame, progress, pixels))?;
                // Only drawing shows whether the picture moves.
                if let count @ 2.. = self.worker_count().min(frames.len()) {
                    let rest: Vec<_> = frames.by_ref().collect();
                    return self.render_in_parallel(count, &rest, progress, &mut send);
                }
            }
            Ok(())
        };
        let rendered = render();
        queue.finish().and(rendered)
    }

    fn worker_count(&self) -> usize {
        let (each, footage) = (self.bytes(BUFFERS), self.footage_bytes());
        let most = (MAX_BYTES / each).min(MAX_FOOTAGE_BYTES / footage.max(1));
        let count = rayon::current_num_threads().min(most);
        let fits = || memory_check::check(count * (each + footage), "renderers").is_ok();
        if self.has_independent_frames() && fits() { count } else { 1 }
    }

    fn render_in_parallel(
        &mut self,
        count: usize,
        frames: &[u32],
        progress: &dyn Progress,
        mut send: impl FnMut(u32, Fill) -> Result<()>,
    ) -> Result<()> {
        let mut others = (1..count).map(|_| self.another()).collect::<Result<Vec<_>>>()?;
        // A worker draws only on the buffers that come back to it, which bounds the memory.
        let (returns, buffers): (Vec<_>, Vec<_>) = (0..count).map(|_| channel()).unzip();
        returns.iter().cycle().take(count * BUFFERS).for_each(|to| _ = to.send(Vec::new()));
        let renderers = [self].into_iter().chain(&mut others).zip(buffers).enumerate();
        let jobs = renderers.map(|(first, (renderer, buffers))| {
            move |worker: &Worker<(usize, Result<Vec<u8>>)>| {
                for (index, mut pixels) in (first..frames.len()).step_by(count).zip(buffers) {
                    renderer.skip_to(frames[index]);
                    let drawn = renderer.render_frame(frames[index], worker, &mut pixels);
                    // A failure waits for its turn, so that the frames before it are still written.
                    let has_failed = drawn.is_err();
                    worker.send((index, drawn.map(|()| pixels)));
                    if has_failed {
                        break;
                    }
                }
                Ok(())
            }
        });
        // `returns` moves in, so that a worker that waits for a buffer ends when this does.
        Pool::scoped(jobs, move |pool| {
            let mut early = BTreeMap::<usize, Result<_>>::new();
            frames.iter().enumerate().try_for_each(|(index, &frame)| {
                send(frame, &mut |pixels| {
                    let drawn = loop {
                        match early.remove(&index) {
                            Some(drawn) => break drawn?,
                            None => early.extend(pool.poll(progress)?),
                        }
                    };
                    _ = returns[index % count].send(std::mem::replace(pixels, drawn));
                    Ok(())
                })
            })
        })
    }
}
