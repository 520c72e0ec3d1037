//! Reading `[[events]]`, `[[keyframes]]` and `[sound]`.

use toml::de::DeValue;

use super::literal::Node;
use super::reader::{Reader, parse_seed};
use crate::error::{Error, Result, find_name};
use crate::flow::STEPS_PER_SECOND;
use crate::import::place;
use crate::limits;
use crate::math::Point;
use crate::piece::Piece;
use crate::sound::{BANDS, Heard};
use crate::timeline::{Ease, Event, Keyframe, Sound};
use crate::units::{parse_glide, parse_number, parse_switch, parse_whole};

pub(super) fn read_event(reader: Reader, piece: &Piece, node: &Node) -> Result<Event> {
    let keys = [
        "step", "set", "seed", "pointer", "clear", "sound", "black", "glide", "dissolve", "rewind",
        "preroll",
    ];
    let [step, set, seed, pointer, clear, heard, black, glide, dissolve, rewind, preroll] =
        reader.fields(node, keys)?;
    let step =
        step.ok_or_else(|| reader.refuse(node, "an event needs a step, such as step = 120"))?;
    let point = |x: f64, y: f64| Point::new(x as f32, y as f32);
    let place = |node: &Node| match node.get_ref() {
        DeValue::Boolean(false) => Ok(None),
        _ => reader.two(node, "pointer", -1e6..=1e6).map(|[x, y]| Some(point(x, y))),
    };
    let set = reader.changes(piece, set)?;
    let is_pinned = |&index: &usize| seed.is_some() && piece.trait_of(index).is_some();
    Ok(Event {
        pinned: set.iter().map(|change| change.0).filter(is_pinned).collect(),
        rewind: reader.optional(rewind, "rewind", parse_switch)?.unwrap_or(false),
        preroll: reader
            .optional(preroll, "preroll", |text| parse_number(text, 0.0..=limits::PREROLL_SECONDS))?
            .map_or(0, |seconds| (seconds * f64::from(STEPS_PER_SECOND)).round() as u32),
        step: reader.scalar(step, "step", |text| parse_whole(text, 0..=limits::STEPS))?,
        set,
        seed: reader.optional(seed, "seed", parse_seed)?,
        pointer: pointer.map(place).transpose()?,
        clear: reader.optional(clear, "clear", parse_switch)?.unwrap_or(false),
        heard: reader.optional(heard, "sound", parse_heard)?,
        black: reader.optional(black, "black", parse_switch)?,
        glide: reader.optional(glide, "glide", parse_glide)?.unwrap_or(0),
        dissolve: reader.optional(dissolve, "dissolve", parse_switch)?.unwrap_or(false),
    })
}

pub(super) fn read_keyframe(reader: Reader, piece: &Piece, node: &Node) -> Result<Keyframe> {
    let [Some(at), Some(set), ease] = reader.fields(node, ["at", "set", "ease"])? else {
        let problem =
            "a keyframe needs a time and values, such as at = 3.0 and set = { speed = 4.0 }";
        return Err(reader.refuse(node, problem));
    };
    let changes = reader.changes(piece, Some(set))?;
    if let Some(spec) = changes.iter().map(|change| piece.spec(change.0)).find(|spec| !spec.eases())
    {
        let why = match spec.restart {
            true => "it restarts the sketch",
            false => "only numbers, points, colours and palettes do",
        };
        let problem = format!("{} cannot ease, as {why}; change it with an event", spec.name);
        return Err(reader.refuse(set, problem));
    }
    let ease =
        reader.optional(ease, "", |name| find_name("ease", name, Ease::ALL.map(Ease::name)))?;
    let latest = f64::from(limits::STEPS / STEPS_PER_SECOND);
    let seconds = reader.scalar(at, "at", |text| parse_number(text, 0.0..=latest))?;
    Ok(Keyframe { seconds, set: changes, ease: Ease::ALL[ease.unwrap_or(0)] })
}

/// A table, or a file's path alone.
pub(super) fn read_sound(reader: Reader, node: &Node) -> Result<Sound> {
    let [level, bass, mid, treble, beat] = BANDS;
    let [file, start, bands @ ..] = match node.get_ref().is_table() {
        true => reader.fields(node, ["file", "start", level, bass, mid, treble, beat])?,
        false => [Some(node), None, None, None, None, None, None],
    };
    let start = reader.optional(start, "start", |text| parse_whole(text, 0..=limits::STEPS))?;
    let mut sound = Sound { start: start.unwrap_or(0), ..Sound::default() };
    if let Some((path, checksum, _)) = file.map(|file| reader.file(file, "file")).transpose()? {
        let place = |text: &str| {
            place(reader.files_folder().join(reader.locate(text, checksum))).map_err(Error::usage)
        };
        (sound.path, sound.checksum) = (Some(reader.scalar(path, "sound", place)?), checksum);
    }
    for (band, node) in bands.into_iter().enumerate() {
        reader.optional(node, BANDS[band], |text| sound.read_band(band, text))?;
    }
    if sound.path.is_none() && sound.steps.is_empty() {
        return Err(reader.refuse(node, "the sound needs a file, as in file = \"song.mp3\""));
    }
    Ok(sound)
}

fn parse_heard(text: &str) -> Result<Heard> {
    let bytes = text.split(',').map(|byte| parse_whole(byte, 0..=255).map(|byte| byte as u8));
    let bytes = bytes.collect::<Result<Vec<_>>>()?;
    let wrong = |_| Error::usage(format!("expected a number for each of {}", BANDS.join(", ")));
    bytes.try_into().map_err(wrong)
}
