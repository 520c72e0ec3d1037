//! A video's running decoders and its latest frames, shared by all that play it.
//!
//! An export's workers ask for neighbouring frames in any order. One decoder runs ahead for them
//! all, and those that lag find their frames in the cache. Where frames are too large for that, a
//! worker that lags starts a decoder of its own, which then goes on serving it.

use std::collections::VecDeque;

use super::decoder::{Decoder, Pixels, damaged};
use super::probe::Video;
use crate::error::Result;

const MAX_CACHE_BYTES: usize = 256 << 20;
/// How many frames apart each further reader may spread the requests.
const FRAMES_PER_READER: usize = 8;
/// Starting a process takes about as long as passing over this many frames.
const FRAMES_PER_START: usize = 16;
/// The last packets of a stream may hold no frame of their own, such as a second field.
const MAX_EMPTY_PACKETS: usize = 2;

#[derive(Default)]
pub(super) struct DecoderPool {
    /// The one that was used last is last. There is at most one for each reader.
    decoders: Vec<Decoder>,
    /// By their numbers, with the oldest first.
    cache: VecDeque<(usize, Pixels)>,
}

impl DecoderPool {
    pub fn read(&mut self, video: &Video, frame: usize, readers: usize) -> Result<Pixels> {
        if let Some((_, pixels)) = self.cache.iter().find(|cached| cached.0 == frame) {
            return Ok(pixels.clone());
        }
        let spread = FRAMES_PER_READER * (readers - 1);
        let mut decoder = match self.take_decoder_near(video, frame, spread) {
            Some(decoder) => decoder,
            None => {
                self.decoders.drain(..(self.decoders.len() + 1).saturating_sub(readers));
                Decoder::start(video, frame)?
            }
        };
        let room = spread.min(MAX_CACHE_BYTES / video.frame_bytes());
        loop {
            let number = decoder.next;
            let Some(pixels) = decoder.read(video)? else {
                return match frame > 0 && frame + MAX_EMPTY_PACKETS >= video.times.len() {
                    true => self.read(video, frame - 1, readers),
                    false => Err(damaged(video, number)),
                };
            };
            self.cache.push_back((number, pixels.clone()));
            self.cache.drain(..self.cache.len().saturating_sub(room));
            if number == frame {
                self.decoders.extend((decoder.next < video.times.len()).then_some(decoder));
                return Ok(pixels);
            }
        }
    }

    /// The decoder that is least far behind a frame, unless a seek would be quicker.
    fn take_decoder_near(&mut self, video: &Video, frame: usize, spread: usize) -> Option<Decoder> {
        let behind = self.decoders.iter().enumerate().filter(|(_, decoder)| decoder.next <= frame);
        let (place, nearest) = behind.max_by_key(|(_, decoder)| decoder.next)?;
        let keyframe = video.keyframes[video.keyframe_before(frame)];
        // A seek decodes from the keyframe, but converts and sends none of those frames.
        let unsent = frame - video.times.partition_point(|&time| time < keyframe);
        let is_near = frame - nearest.next <= FRAMES_PER_START + spread + unsent / 4;
        is_near.then(|| self.decoders.remove(place))
    }
}
