//! Playing a piece's sound. The picture leads: the sound runs on by itself, and jumps back into step
//! when the two have come apart.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::error::Result;
use crate::sound::Frame;
use crate::timeline::{Sound, seconds};
use crate::warning::warn;

/// How far apart they may be, in seconds. Both move in bursts, so any less would make it jump all the time.
const SLACK: f64 = 0.06;

/// Opens a device that plays from a deck until it is dropped.
type Speaker = fn(Deck) -> Result<Box<dyn Device>>;

pub(crate) trait Device: Send {
    /// Says whether there is anything to play, so that a device can rest while there is not.
    fn set_running(&mut self, _is_running: bool) {}
}

#[derive(Default)]
struct Tape {
    /// Counts the sounds, so that a decoder can tell when its own is no longer wanted.
    number: u64,
    /// As far as they have been decoded.
    frames: Vec<[i16; 2]>,
    rate: f64,
    /// Where it is being read, in seconds.
    head: Option<f64>,
    /// The seconds from reading a frame to hearing it.
    latency: f64,
}

/// What a device plays from.
#[derive(Clone, Default)]
pub(crate) struct Deck(Arc<Mutex<Tape>>);

impl Deck {
    fn tape(&self) -> MutexGuard<'_, Tape> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn set_latency(&self, seconds: f64) {
        self.tape().latency = seconds;
    }

    /// Fills `out` with the next frames, at a device's rate.
    pub fn play(&self, rate: u32, out: &mut [Frame]) {
        out.fill([0.0; 2]);
        let tape = &mut *self.tape();
        let Some(head) = &mut tape.head else { return };
        for frame in out {
            let place = *head * tape.rate;
            if let Some([before, after, ..]) = tape.frames.get(place as usize..) {
                let between = |side: usize| {
                    crate::lerp(before[side].into(), after[side].into(), place.fract() as f32)
                };
                *frame = [0, 1].map(|side| between(side) / 32_768.0);
            }
            *head += 1.0 / f64::from(rate);
        }
    }

    /// Starts to decode a sound in place of the last.
    fn load(&self, sound: Option<Sound>) {
        let mut tape = self.tape();
        let number = tape.number + 1;
        *tape = Tape { number, latency: tape.latency, ..Tape::default() };
        drop(tape);
        let (Some(sound), deck) = (sound, self.clone()) else { return };
        let add = move |rate: u32, frames: &[Frame]| {
            let mut tape = deck.tape();
            if tape.number == number {
                tape.rate = rate.into();
                let to_whole = |frame: &Frame| frame.map(|sample| (sample * 32_768.0) as i16);
                tape.frames.extend(frames.iter().map(to_whole));
            }
            Ok(tape.number == number)
        };
        std::thread::spawn(move || {
            sound.file().and_then(|file| file.decode(add)).unwrap_or_else(unheard)
        });
    }
}

pub(super) fn unheard(why: crate::Error) {
    warn(format!("the sound is not played: {why}"));
}

#[derive(Default)]
pub(crate) struct Speakers {
    pub deck: Deck,
    /// It is called when there is first a sound.
    speaker: Option<Speaker>,
    device: Option<Box<dyn Device>>,
    loaded: Option<Sound>,
}

impl Speakers {
    pub fn through(speaker: Speaker) -> Self {
        Self { speaker: Some(speaker), ..Self::default() }
    }

    /// Plays a piece's sound from one of the piece's steps, or with none rests.
    pub fn follow(&mut self, sound: Option<&Sound>, step: Option<u32>) {
        let sound = sound.filter(|sound| sound.path.is_some() && !sound.is_missing);
        if let Some(speaker) = self.speaker.take_if(|_| sound.is_some()) {
            self.device = speaker(self.deck.clone()).map_err(unheard).ok();
        }
        let Some(device) = &mut self.device else { return };
        let [old, new] = [self.loaded.as_ref(), sound]
            .map(|sound| sound.map(|sound| (&sound.path, sound.checksum)));
        if old != new {
            self.loaded = sound.cloned();
            self.deck.load(sound.cloned());
        }
        let mut tape = self.deck.tape();
        let due = sound.zip(step).map(|(sound, step)| seconds(sound.start + step) + tape.latency);
        let head =
            due.map(|due| tape.head.filter(|head| (head - due).abs() <= SLACK).unwrap_or(due));
        let was_running = std::mem::replace(&mut tape.head, head).is_some();
        drop(tape);
        if was_running != head.is_some() {
            device.set_running(head.is_some());
        }
    }
}
