//! Playback on Linux, through the socket of PulseAudio or PipeWire. It needs no library of the system's.

use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::time::Duration;

use futures_executor::block_on;
use pulseaudio::protocol::stream::{BufferAttr, StreamFlags};
use pulseaudio::protocol::{
    ChannelMap, DEFAULT_SINK, PlaybackStreamParams, SampleFormat, SampleSpec,
};
use pulseaudio::{AsPlaybackSource, Client, ClientError};

use super::speakers::{Deck, Device, unheard};
use crate::error::{Error, Result};

const RATE: u32 = 48_000;
/// Two samples of `f32`.
const FRAME_BYTES: u32 = 8;
/// The seconds of sound that the server is asked to hold.
const BUFFER: f64 = 0.05;
/// How often it asks for the latency, and how long silence plays before the stream is stopped.
const WHILE: Duration = Duration::from_millis(300);

struct Stream(Sender<bool>);

impl Device for Stream {
    fn set_running(&mut self, is_running: bool) {
        // If the server has gone, that has been said.
        _ = self.0.send(is_running);
    }
}

/// The server is spoken to on a thread of its own, so one that does not answer holds nothing up.
pub fn speaker(deck: Deck) -> Result<Box<dyn Device>> {
    pulseaudio::socket_path_from_env()
        .ok_or_else(|| Error::failure("neither PipeWire nor PulseAudio is running"))?;
    let (sender, orders) = channel();
    deck.set_latency(BUFFER);
    std::thread::spawn(move || {
        play(&deck, &orders).unwrap_or_else(|cause| unheard(Error::failure(cause)))
    });
    Ok(Box::new(Stream(sender)))
}

fn play(deck: &Deck, orders: &Receiver<bool>) -> Result<(), ClientError> {
    let (source, mut frames) = (deck.clone(), Vec::new());
    let fill = move |bytes: &mut [u8]| {
        frames.resize(bytes.len() / FRAME_BYTES as usize, [0.0; 2]);
        source.play(RATE, &mut frames);
        for (bytes, sample) in bytes.chunks_exact_mut(4).zip(frames.as_flattened()) {
            bytes.copy_from_slice(&sample.to_le_bytes());
        }
        frames.len() * FRAME_BYTES as usize
    };
    let bytes_a_second = f64::from(RATE * FRAME_BYTES);
    let settings = PlaybackStreamParams {
        sample_spec: SampleSpec { format: SampleFormat::Float32Le, channels: 2, sample_rate: RATE },
        channel_map: ChannelMap::stereo(),
        sink_name: Some(DEFAULT_SINK.to_owned()),
        buffer_attr: BufferAttr {
            target_length: (BUFFER * bytes_a_second) as u32,
            ..BufferAttr::default()
        },
        flags: StreamFlags { adjust_latency: true, ..StreamFlags::default() },
        ..PlaybackStreamParams::default()
    };
    let client = Client::from_env(c"flowfield")?;
    let stream = block_on(client.create_playback_stream(settings, fill.as_playback_source()))?;
    let mut is_running = false;
    loop {
        match orders.recv_timeout(WHILE) {
            Ok(wanted) => is_running = wanted,
            Err(RecvTimeoutError::Disconnected) => return Ok(()),
            Err(RecvTimeoutError::Timeout) if is_running => {
                let timing = block_on(stream.timing_info())?;
                let held =
                    (timing.write_offset - timing.read_offset).max(0) as f64 / bytes_a_second;
                deck.set_latency(held + timing.sink_usec as f64 / 1e6);
            }
            Err(RecvTimeoutError::Timeout) => {
                block_on(stream.cork())?;
                let Ok(wanted) = orders.recv() else { return Ok(()) };
                is_running = wanted;
                block_on(stream.uncork())?;
            }
        }
    }
}
