//! The only code that names `cpal` and `midir`. It moves samples and bytes, and decides nothing.

use std::any::Any;

use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use cpal::{Device, ErrorKind, FromSample, SampleFormat, SizedSample, Stream, StreamConfig};

use super::inbox::Inbox;
use super::speakers::Deck;
use crate::error::{Error, Result};
use crate::sound::{Listener, to_frame};

type Open = Box<dyn Any + Send>;

/// Calls a function for the type of a device's samples, and starts the stream that it returns.
macro_rules! start {
    ($function:ident($device:ident, $settings:ident, $with:ident)) => {
        match $settings.sample_format() {
            SampleFormat::I16 => $function::<i16>(&$device, $settings.into(), $with),
            SampleFormat::I24 => $function::<cpal::I24>(&$device, $settings.into(), $with),
            SampleFormat::I32 => $function::<i32>(&$device, $settings.into(), $with),
            SampleFormat::U16 => $function::<u16>(&$device, $settings.into(), $with),
            _ => $function::<f32>(&$device, $settings.into(), $with),
        }
        .and_then(|stream| stream.play().map(|()| Box::new(stream) as Open))
    };
}

pub fn speaker(deck: Deck) -> Result<Open> {
    let failed = |cause| Error::failure(format!("cannot open the speakers: {cause}"));
    let device = cpal::default_host().default_output_device();
    let device = device.ok_or_else(|| Error::failure("there are no speakers"))?;
    let settings = device.default_output_config().map_err(failed)?;
    start!(play(device, settings, deck)).map_err(failed)
}

fn play<T: SizedSample + FromSample<f32>>(
    device: &Device,
    settings: StreamConfig,
    deck: Deck,
) -> Result<Stream, cpal::Error> {
    let (channels, rate, mut frames) =
        (usize::from(settings.channels), settings.sample_rate, Vec::new());
    let fill = move |samples: &mut [T], _: &_| {
        frames.resize(samples.len() / channels, [0.0; 2]);
        deck.play(rate, &mut frames);
        for (samples, &[left, right]) in samples.chunks_mut(channels).zip(&frames) {
            let sides = if channels == 1 { [(left + right) / 2.0, 0.0] } else { [left, right] };
            let all = sides.into_iter().chain(std::iter::repeat(0.0));
            samples.iter_mut().zip(all).for_each(|(sample, side)| *sample = T::from_sample(side));
        }
    };
    device.build_output_stream(settings, fill, |cause| mention("the speakers", &cause), None)
}

pub fn microphone(inbox: Inbox) -> Result<Open> {
    let failed = |cause| Error::failure(format!("cannot open the microphone: {cause}"));
    let device = cpal::default_host().default_input_device();
    let device = device.ok_or_else(|| Error::failure("there is no microphone"))?;
    let settings = device.default_input_config().map_err(failed)?;
    start!(listen(device, settings, inbox)).map_err(failed)
}

fn listen<T: SizedSample>(
    device: &Device,
    settings: StreamConfig,
    inbox: Inbox,
) -> Result<Stream, cpal::Error>
where
    f32: FromSample<T>,
{
    let (channels, mut listener) =
        (usize::from(settings.channels), Listener::new(settings.sample_rate));
    let hear = move |samples: &[T], _: &_| {
        let samples: Vec<f32> = samples.iter().map(|sample| sample.to_sample()).collect();
        let frames: Vec<_> = samples.chunks(channels).map(to_frame).collect();
        listener.hear(&frames, |heard| inbox.hear(heard));
    };
    device.build_input_stream(settings, hear, |cause| mention("the microphone", &cause), None)
}

fn mention(device: &str, cause: &cpal::Error) {
    let harmless = [ErrorKind::Xrun, ErrorKind::RealtimeDenied, ErrorKind::DeviceChanged];
    if !harmless.contains(&cause.kind()) {
        crate::warning::warn(format!("{device}: {cause}"));
    }
}

/// Every input, with its name.
pub fn midi(inbox: &Inbox) -> Result<Vec<(String, Open)>> {
    let failed =
        |cause: &dyn std::fmt::Display| Error::failure(format!("cannot open MIDI: {cause}"));
    let client = || midir::MidiInput::new("flowfield").map_err(|cause| failed(&cause));
    let mut inputs = Vec::new();
    for port in client()?.ports() {
        let (client, inbox) = (client()?, inbox.clone());
        let name = client.port_name(&port).unwrap_or_default();
        let mut decoder = super::midi::Decoder::default();
        let post = move |_, bytes: &[u8], (): &mut ()| {
            decoder.signal(bytes).into_iter().for_each(|signal| inbox.post(signal))
        };
        match client.connect(&port, "flowfield", post, ()) {
            Ok(connection) => inputs.push((name, Box::new(connection) as Open)),
            Err(cause) => crate::warning::warn(failed(&cause).at(name)),
        }
    }
    if inputs.is_empty() {
        return Err(Error::failure("there is no MIDI input; plug one in first"));
    }
    Ok(inputs)
}
