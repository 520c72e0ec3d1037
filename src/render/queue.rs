//! Frames on their way to threads that write them. Only a few buffers exist, so when the writers
//! fall behind the sender waits: nothing is dropped and nothing piles up.

use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;

use crate::error::{Error, Result};

pub(crate) struct FrameQueue {
    frames: Option<Sender<(u32, Vec<u8>)>>,
    /// Buffers that are free again, or why writing failed.
    free: Receiver<Result<Vec<u8>>>,
    writers: Vec<JoinHandle<()>>,
}

impl FrameQueue {
    /// Each writer gets a thread. With one, frames are written in order.
    pub(crate) fn new(
        writers: impl IntoIterator<Item = impl FnMut(u32, &[u8]) -> Result<()> + Send + 'static>,
    ) -> Self {
        let ((frames, waiting), (returned, free)) = (channel::<(u32, Vec<u8>)>(), channel());
        let waiting = Arc::new(Mutex::new(waiting));
        let writers: Vec<_> = (writers.into_iter())
            .map(|mut write| {
                let (waiting, returned) = (waiting.clone(), returned.clone());
                let next = move || waiting.lock().ok()?.recv().ok();
                std::thread::spawn(move || {
                    while let Some((frame, pixels)) = next()
                        && returned.send(write(frame, &pixels).map(|()| pixels)).is_ok()
                    {
                    }
                })
            })
            .collect();
        for _ in 0..=writers.len() {
            returned.send(Ok(Vec::new())).expect("the receiver is still here");
        }
        Self { frames: Some(frames), free, writers }
    }

    /// Waits for a free buffer, lets `fill` put a frame in it, and passes it on.
    pub fn send(
        &mut self,
        frame: u32,
        fill: impl FnOnce(&mut Vec<u8>) -> Result<()>,
    ) -> Result<()> {
        let mut pixels = self.free.recv().map_err(|_| stopped())??;
        fill(&mut pixels)?;
        let Some(frames) = &self.frames else { return Ok(()) };
        frames.send((frame, pixels)).map_err(|_| stopped())
    }

    /// Waits until every frame is written.
    pub fn finish(mut self) -> Result<()> {
        self.frames = None;
        self.writers.drain(..).try_for_each(|writer| writer.join().map_err(|_| stopped()))?;
        self.free.try_iter().try_for_each(|result| result.map(drop))
    }
}

fn stopped() -> Error {
    Error::failure("the thread that writes frames stopped")
}
