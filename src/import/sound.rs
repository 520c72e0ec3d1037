//! From a sound file to its frames. Analysis, playback and video all get them here, so they agree on
//! where the sound starts.

use std::io::ErrorKind;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};

use symphonia::core::codecs::audio::AudioDecoderOptions;
use symphonia::core::errors::Error as Flaw;
use symphonia::core::formats::probe::Hint;
use symphonia::core::formats::{FormatReader, TrackType};
use symphonia::core::io::MediaSourceStream;
use symphonia::core::units::TimeBase;

use super::sound_delay::mp4_delay;
use super::{Checksum, parcel};
use crate::error::{Error, Result};
use crate::sound::{Frame, Heard, Meter, envelopes, to_frame};
use crate::warning::warn;

/// The longest sound.
pub(crate) const SOUND_HOURS: u32 = 2;
const MOST_BYTES: u64 = 16 << 30;
/// Frames a second. Past these, a header is damaged.
const RATES: std::ops::RangeInclusive<u32> = 100..=1_536_000;
const CONVERT: &str = "convert it with `ffmpeg -i FILE song.flac`";

/// A file that may hold a sound, and is no device or pipe.
pub(crate) struct SoundFile {
    path: PathBuf,
    pub checksum: u32,
}

impl SoundFile {
    pub fn open(path: &Path) -> Result<Self> {
        let failed = |cause| Error::reading(path, cause);
        // Opening a pipe would wait for ever.
        if path.metadata().is_ok_and(|found| !found.is_file()) {
            return Err(Error::reading(path, "it is not a file"));
        }
        let problem = match parcel::open(path).map_err(failed)? {
            (_, 0) => "it is empty".into(),
            (_, length) if length > MOST_BYTES => {
                format!("it is past the limit of {} GiB", MOST_BYTES >> 30)
            }
            _ => match Checksum::of(path) {
                Some(own) => return Ok(Self { path: path.into(), checksum: own.value }),
                None => "it cannot be read to its end".into(),
            },
        };
        Err(Error::reading(path, problem))
    }

    /// Its envelopes, of which there is at least one step.
    pub fn analyse(&self) -> Result<Vec<Heard>> {
        let (mut meter, mut steps) = (None, Vec::new());
        self.decode(|rate, frames| {
            meter.get_or_insert_with(|| Meter::new(rate)).hear(frames, |step| steps.push(step));
            Ok(true)
        })?;
        steps.extend(meter.and_then(|mut meter| meter.take()));
        let heard = envelopes(&steps);
        if heard.iter().all(|step| step[0] < 16) {
            warn(format!("{} is silent, so it moves nothing", self.path.display()));
        }
        Ok(heard)
    }

    /// Hands over the frames a second and some frames, again and again, until `hear` returns false.
    /// What is damaged becomes silence, so the rest keeps its time.
    pub fn decode(&self, mut hear: impl FnMut(u32, &[Frame]) -> Result<bool>) -> Result<()> {
        catch_unwind(AssertUnwindSafe(|| self.read_packets(&mut hear)))
            .unwrap_or_else(|_| Err(self.unfit("it is damaged")))
    }

    fn unfit(&self, why: impl std::fmt::Display) -> Error {
        Error::reading(&self.path, why)
    }

    fn reader(&self) -> Result<Box<dyn FormatReader>> {
        let (file, _) = parcel::open(&self.path).map_err(|cause| self.unfit(cause))?;
        let stream = MediaSourceStream::new(Box::new(file), Default::default());
        let found = symphonia::default::get_probe().probe(
            &Hint::new(),
            stream,
            Default::default(),
            Default::default(),
        );
        found.map_err(|flaw| {
            self.unfit(format!(
                "it is damaged, or is not a WAV, AIFF, MP3, FLAC, Ogg Vorbis or M4A file ({flaw})"
            ))
        })
    }

    fn read_packets(&self, hear: &mut dyn FnMut(u32, &[Frame]) -> Result<bool>) -> Result<()> {
        let mut reader = self.reader()?;
        let track = reader.default_track(TrackType::Audio).cloned();
        let track = track.ok_or_else(|| self.unfit("it has no sound track"))?;
        let codec = track.codec_params.as_ref().and_then(|codec| codec.audio());
        let decoder = codec.and_then(|codec| {
            symphonia::default::get_codecs()
                .make_audio_decoder(codec, &AudioDecoderOptions::default())
                .ok()
        });
        let mut decoder = decoder.ok_or_else(|| {
            self.unfit(format!(
                "its sound is Opus, or of another kind that cannot be read here; {CONVERT}"
            ))
        })?;
        let tick = track.time_base.map_or(0.0, |TimeBase { numer, denom, .. }| {
            f64::from(numer.get()) / f64::from(denom.get())
        });
        let mut delay = mp4_delay(&self.path, track.id, &mut *reader);
        let (mut samples, mut frames) = (Vec::<f32>::new(), Vec::<Frame>::new());
        // In seconds: what has been handed over, and what is lost and still to be made up for.
        let (mut rate, mut length, mut lost, mut is_damaged) = (None, 0.0, 0.0, false);
        let mut due = None;
        loop {
            let packet = match reader.next_packet() {
                Ok(Some(packet)) if packet.track_id == track.id => packet,
                Ok(Some(_)) => continue,
                Ok(None) => break,
                Err(flaw) => {
                    // A WAV that was written to a pipe does not know its length.
                    is_damaged |= !matches!(flaw, Flaw::IoError(cause) if cause.kind() == ErrorKind::UnexpectedEof);
                    break;
                }
            };
            // A reader passes over what fails its checksum, and only the times show it.
            let (begins, ticks) = (packet.pts.get() as f64 * tick, packet.block_dur().get());
            let gap = begins - due.unwrap_or(begins);
            // Matroska's packets need not say how long they are.
            due = (ticks > 0).then_some(begins + ticks as f64 * tick);
            if gap > 0.005 {
                (lost, is_damaged) = (lost + gap, true);
            }
            // What a packet says to trim, the decoder trims.
            let early = if packet.trim_start.get() == 0 { -begins } else { 0.0 };
            let delay = delay.get_or_insert(early.max(0.0));
            let decoded = decoder.decode(&packet).ok().filter(|decoded| {
                let own = decoded.spec().rate();
                RATES.contains(&own) && *rate.get_or_insert(own) == own && decoded.num_planes() > 0
            });
            let Some(decoded) = decoded else {
                (lost, is_damaged) = (lost + (packet.dur.get() as f64 * tick).min(1.0), true);
                continue;
            };
            let per_second = f64::from(decoded.spec().rate());
            frames.clear();
            frames.resize((std::mem::take(&mut lost).min(60.0) * per_second) as usize, [0.0; 2]);
            decoded.copy_to_vec_interleaved(&mut samples);
            frames.extend(samples.chunks(decoded.num_planes()).map(to_frame));
            let skipped = frames.len().min((*delay * per_second).round() as usize);
            *delay -= skipped as f64 / per_second;
            length += (frames.len() - skipped) as f64 / per_second;
            if length > f64::from(SOUND_HOURS * 3600) + 0.001 {
                return Err(self.unfit(format!(
                    "it is longer than the limit of {SOUND_HOURS} hours; cut a part from it"
                )));
            }
            if !hear(decoded.spec().rate(), &frames[skipped..])? {
                return Ok(());
            }
        }
        if length == 0.0 {
            return Err(self.unfit("it is damaged, or its sound has no length"));
        }
        let promised = track.duration.map_or(0.0, |ticks| ticks.get() as f64 * tick);
        if is_damaged || (length + 0.5..f64::from(SOUND_HOURS * 3600)).contains(&promised) {
            let path = self.path.display();
            warn(format!(
                "{path} is damaged or cut short; using the {length:.1} seconds that could be read"
            ));
        }
        Ok(())
    }
}
