//! Reading a piece from TOML.

use std::io::Read;
use std::path::{Path, PathBuf};

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::literal::{Node, as_color, as_colors, as_pair};
use super::migrate::{FORMAT, Saved, migrate};
use super::paths::locate;
use super::read_events::{read_event, read_keyframe, read_sound};
use super::read_guides::GuideTables;
use super::read_layers::read_layers;
use super::read_looks::read_looks;
use super::read_traits::{read_traits, warn_of_unused};
use super::reader::{KEYS, Reader, Within, parse_seed};
use crate::error::{Error, Result};
use crate::import::{self, Checksum, place};
use crate::limits;
use crate::piece::{Edit, ExportKind, Output, Piece, ProfileFile, Trait};
use crate::sketch::{Catalog, CodeName, Kind, Origin, Value, other_code, steps_in};
use crate::sort;
use crate::timeline::seconds;
use crate::units::{is_none, parse_loop, parse_number, parse_pair, parse_switch, parse_whole};

impl Piece {
    /// Reads a piece file. Files that it names are not read yet.
    pub(crate) fn read(path: &Path, catalog: &Catalog) -> Result<Self> {
        Self::parse(&read_text(path)?, path, catalog)
    }

    /// Reads the text of a piece that was found in the file `path`.
    pub(crate) fn parse(text: &str, path: &Path, catalog: &Catalog) -> Result<Self> {
        read_piece(Reader { text, path, catalog, within: None })
    }

    /// The error for a piece that is longer than the limit.
    pub(crate) fn too_long(path: &Path) -> Error {
        let most = limits::PIECE_BYTES >> 20;
        Error::usage(format!("the piece is longer than the limit of {most} MiB")).at(path.display())
    }
}

fn read_text(path: &Path) -> Result<String> {
    let (failed, mut bytes) = (|cause| Error::reading(path, cause), Vec::new());
    let file = std::fs::File::open(path).map_err(failed)?;
    if file.metadata().map_err(failed)?.len() > limits::PIECE_BYTES as u64 {
        return Err(Piece::too_long(path));
    }
    file.take(limits::PIECE_BYTES as u64 + 1).read_to_end(&mut bytes).map_err(failed)?;
    match import::decode_text(&bytes) {
        (text, false) if !text.contains('\0') || bytes.len() > limits::PIECE_BYTES => {
            Ok(text.into())
        }
        _ => Err(Error::reading(path, "it is not UTF-8 text; save it as UTF-8")),
    }
}

fn read_piece(reader: Reader) -> Result<Piece> {
    if reader.text.len() > limits::PIECE_BYTES {
        return Err(Piece::too_long(reader.path));
    }
    let root = DeTable::parse(reader.text).map_err(|error| reader.syntax(&error))?;
    let root = Spanned::new(root.span(), DeValue::Table(root.into_inner()));
    check_format(reader, &root)?;
    let fields = reader.fields(&root, KEYS)?;
    let [_, sketch, Some(code), ..] = fields else { return read_body(reader, fields) };
    let code = read_code(reader, code)?;
    let running = check_code(reader, &code, sketch)?;
    let piece = read_body(reader, fields).map_err(|error| match running {
        Some(running) if code.checksum.is_some() && code.checksum != running.checksum => {
            error.because(other_code(&code, &running))
        }
        _ => error,
    })?;
    Ok(Piece { code: Some(code), ..piece })
}

fn read_code(reader: Reader, node: &Node) -> Result<CodeName> {
    let (path, checksum, _) = reader.file(node, "code")?;
    let path = reader.scalar(path, "code", |text| {
        let path = reader.folder().join(locate(reader.folder(), text, |_| false));
        dunce::canonicalize(&path).or_else(|_| place(&path)).map_err(Error::usage)
    })?;
    Ok(CodeName { path, checksum })
}

/// Fails unless the user has named some code, which it returns, or is running a program of
/// their own that has the sketch.
fn check_code(reader: Reader, code: &CodeName, sketch: Option<&Node>) -> Result<Option<CodeName>> {
    let named = reader.optional(sketch, "", |name| reader.catalog.find(name)).unwrap_or_default();
    let first = reader.catalog.sketches.first();
    // A piece with layers names no sketch here.
    let named = if sketch.is_some() { named } else { first };
    let running = first.and_then(|entry| entry.origin.code());
    if running.is_some() || named.is_some_and(|entry| matches!(entry.origin, Origin::Program)) {
        return Ok(running);
    }
    let missing = if code.path.exists() { "" } else { ", which is missing" };
    let code = code.typed();
    Err(Error::failure(format!(
        "{} needs the code in {code}{missing}. Opening a piece never runs code; \
         to run it, add --code {code}",
        reader.path.display()
    )))
}

fn read_body(reader: Reader, fields: [Option<&Node>; KEYS.len()]) -> Result<Piece> {
    let [format, sketch, _, seed, canvas, step, steps, looped, warm_up, tile, rest @ ..] = fields;
    let [take, layers, guides, params, vary, origin, drive, sound, output, export, rest @ ..] =
        rest;
    let [events, keyframes, looks] = rest;
    let guide_tables = GuideTables::read(reader, guides)?;
    let (mut piece, mut given) = match (take, sketch, layers) {
        (Some(_), ..) if let Some(guides) = guides => {
            return Err(
                reader.refuse(guides, "a frame has the guides of its take; add these there")
            );
        }
        (Some(take), ..) => (read_take(reader, take)?, Vec::new()),
        (None, Some(sketch), Some(_)) => {
            let problem = "a piece has either a sketch or layers; move this line under a [[layers]] of its own";
            return Err(reader.refuse(sketch, problem));
        }
        (None, None, Some(layers)) => read_layers(reader, layers, &guide_tables, read_piece)?,
        (None, Some(sketch), None) => {
            let sketch = reader.scalar(sketch, "", |name| reader.catalog.find(name))?;
            (Piece::of(&guide_tables.add_to(reader, sketch)?, 0), Vec::new())
        }
        (None, None, None) => {
            let example = reader.catalog.sketches.first().map_or("name", |entry| entry.name);
            let problem =
                format!("the piece names no sketch; add a line such as sketch = \"{example}\"");
            return Err(reader.wrong(0, problem));
        }
    };
    guide_tables.fill(reader, &mut piece)?;
    let moment = |text: &str| parse_number(text, 0.0..=limits::STEPS.into());
    piece.seed = reader.optional(seed, "seed", parse_seed)?.unwrap_or(piece.seed);
    let sides = |text: &str| parse_pair(&as_pair(text, canvas));
    piece.canvas = reader.optional(canvas, "canvas", sides)?.unwrap_or(piece.canvas);
    piece.step = reader.optional(step, "step", moment)?;
    piece.loop_steps = reader.optional(looped, "loop", parse_loop)?.or(piece.loop_steps);
    let early = |text: &str| parse_number(text, 0.0..=seconds(limits::WARM_UP as u32));
    let warm_up = reader.optional(warm_up, "warm_up", early)?;
    piece.warm_up = warm_up.map_or(piece.warm_up, |seconds| steps_in(seconds).round() as u32);
    piece.tile = reader.optional(tile, "tile", parse_switch)?.unwrap_or(piece.tile);
    piece.steps = steps.map(|steps| read_range(reader, steps)).transpose()?.or(piece.steps);
    for (index, node) in reader.parameters(params, &piece.sketch, &[])? {
        let value = reader.value(piece.spec(index), node)?;
        // It takes the place of what a layer's preset says.
        if layers.is_some() {
            piece.apply(Edit::Set(index, value.clone()), 0)?;
        }
        piece.values[index] = value.clone();
        piece.sketch.check_links(&piece.values).map_err(|(_, error)| reader.refuse(node, error))?;
        given.push((index, value));
    }
    if let Some(vary) = vary {
        let traits = read_traits(reader, &piece, vary)?;
        traits.iter().flat_map(Trait::parameters).for_each(|index| piece.lock(index));
        piece.traits.retain(|old| traits.iter().all(|new| new.name != old.name));
        piece.traits.extend(traits);
        warn_of_unused(reader, &piece, &given);
    }
    let sketch = piece.sketch().clone();
    let drifts: Vec<_> =
        piece.parameters().filter(|&i| sketch.specs[i].kind == Kind::Drift).collect();
    let names: Vec<_> = drifts.iter().map(|&i| sketch.specs[i].name).collect();
    for (found, node) in reader.entries(origin, "drift parameter", &names)? {
        piece.origins[drifts[found]] =
            reader.scalar(node, names[found], |text| parse_number(text, -1e15..=1e15))? as f32;
    }
    for (index, node) in reader.parameters(drive, &sketch, &[])? {
        piece.drive(index, reader.scalar(node, "", |text| sketch.specs[index].parse_drive(text))?);
    }
    piece.sound = sound.map(|sound| read_sound(reader, sound)).transpose()?.or(piece.sound);
    read_output(reader, output, &mut piece)?;
    read_export(reader, export, &mut piece)?;
    if let Some(looped) = looped.filter(|_| !piece.events.is_empty()) {
        let problem =
            "a loop cannot have the events of a take; remove `loop`, and give --loop instead";
        return Err(reader.refuse(looped, problem));
    }
    let mut latest = piece.values.clone();
    for node in reader.list(events, "events")? {
        if piece.loop_steps.is_some() {
            let problem = "a loop cannot have events; use keyframes, or remove `loop`";
            return Err(reader.refuse(node, problem));
        }
        let event = read_event(reader, &piece, node)?;
        event.set.iter().for_each(|(index, value)| latest[*index] = value.clone());
        if event
            .set
            .iter()
            .any(|(index, value)| matches!(value, Value::Layer(_)) || sketch.is_matte(*index))
        {
            sketch.check_links(&latest).map_err(|(_, error)| reader.refuse(node, error))?;
        }
        piece.events.push(event);
    }
    for node in reader.list(keyframes, "keyframes")? {
        piece.keyframes.push(read_keyframe(reader, &piece, node)?);
    }
    sort::by_key(&mut piece.events, |event| event.step);
    sort::by(&mut piece.keyframes, |a, b| a.seconds.total_cmp(&b.seconds));
    piece.draw_traits();
    if let Some(looks) = looks {
        piece.looks = read_looks(reader, &piece, looks)?;
    }
    let format = reader.optional(format, "format", parse_seed)?.unwrap_or(FORMAT);
    let given = given.iter().map(|change| change.0).collect();
    migrate(&mut piece, &Saved { format, path: reader.path, given, is_frame: take.is_some() });
    Ok(piece)
}

/// Comes before all else, since a later format may have keys that this one lacks.
fn check_format(reader: Reader, root: &Node) -> Result<()> {
    let mut entries = root.get_ref().as_table().into_iter().flatten();
    let format = entries.find(|(key, _)| key.get_ref().eq_ignore_ascii_case("format"));
    reader.optional(format.map(|entry| entry.1), "format", |text| match parse_whole(text, 1..=u32::MAX)? {
        later if later > FORMAT => Err(Error::usage(format!(
            "{later} is from a later release; this one reads formats up to {FORMAT}, so update flowfield"
        ))),
        _ => Ok(()),
    })
    .map(drop)
}

fn read_take(reader: Reader, name: &Node) -> Result<Piece> {
    let (path, text) = reader.scalar(name, "take", |name| {
        if reader.within == Some(Within::Frame) {
            return Err(Error::usage("a take cannot name another take"));
        }
        let path = reader.folder().join(name);
        let text = read_text(&path).map_err(|error| {
            Error::failure(format!("{error}; this frame needs the take that was saved beside it"))
        })?;
        Ok((path, text))
    })?;
    let take =
        read_piece(Reader { text: &text, path: &path, within: Some(Within::Frame), ..reader })?;
    Ok(Piece { output: Output::default(), take: Some(path), ..take })
}

fn read_range(reader: Reader, node: &Node) -> Result<[f64; 2]> {
    let range = reader.two(node, "steps", 0.0..=f64::from(limits::STEPS))?;
    if range[0] >= range[1] {
        return Err(reader.refuse(node, "steps: the second number must be the larger"));
    }
    Ok(range)
}

fn read_output(reader: Reader, table: Option<&Node>, piece: &mut Piece) -> Result<()> {
    let Piece { output, canvas, .. } = piece;
    for (found, node) in reader.entries(table, "output setting", &Output::KEYS)? {
        let key = Output::KEYS[found];
        if key == "profile" {
            output.profile = read_profile(reader, node)?;
            continue;
        }
        if let ("inks", DeValue::Table(inks)) = (key, node.get_ref()) {
            let item = |(name, color): (&Spanned<_>, &Node)| {
                Ok(format!("{name}={}", as_color(color.get_ref())?))
            };
            let text =
                inks.iter().map(item).collect::<Result<Vec<_>>>().map(|items| items.join(", "));
            let set = text.and_then(|text| output.set(key, &text, reader.folder()));
            set.map_err(|error| reader.refuse(node, error.at(key)))?;
            continue;
        }
        reader.scalar(node, key, |text| {
            let text = match (key, node.get_ref()) {
                ("size", _) => as_pair(text, Some(node)),
                // A small number is a count, in a list too.
                ("pens", DeValue::Array(_)) if text.parse::<u8>().is_err() => {
                    as_colors(node.get_ref())?
                }
                ("pens", DeValue::Integer(number)) if number.radix() == 16 => {
                    as_color(node.get_ref()).unwrap_or(text.into())
                }
                _ => text.into(),
            };
            output.set(key, &text, reader.folder())?;
            output.size.map_or(Ok(()), |size| Output::check_fit(size, *canvas))
        })?;
    }
    Ok(())
}

/// Where a profile is, unless the text names none.
fn profile_path(reader: Reader, text: &str, checksum: Option<u32>) -> Option<PathBuf> {
    let is_meant = |path: &Path| checksum == Checksum::of(path).map(|own| own.value);
    let way = (!text.trim().is_empty() && !is_none(text))
        .then(|| locate(reader.folder(), text, is_meant));
    place(reader.folder().join(way?)).ok()
}

fn read_profile(reader: Reader, node: &Node) -> Result<Option<ProfileFile>> {
    let (path, saved, _) = reader.file(node, "profile")?;
    let path = reader.scalar(path, "profile", |text| Ok(profile_path(reader, text, saved)))?;
    let checksum = |path: &Path| saved.or_else(|| Some(Checksum::of(path)?.value));
    Ok(path.map(|path| ProfileFile { checksum: checksum(&path), path }))
}

/// The panel checks each value when it is used, so one that no longer suits cannot keep a piece from opening.
fn read_export(reader: Reader, table: Option<&Node>, piece: &mut Piece) -> Result<()> {
    for (found, settings) in reader.entries(table, "kind of export", &ExportKind::NAMES)? {
        let kind = ExportKind::ALL[found];
        for (found, node) in reader.entries(Some(settings), "setting", kind.keys())? {
            let key = kind.keys()[found];
            reader.scalar(node, key, |text| {
                let file = profile_path(reader, text, None).filter(|_| key == "profile");
                piece.exports.set(
                    kind,
                    key,
                    &file.map_or(text.into(), |path| path.display().to_string()),
                );
                Ok(())
            })?;
        }
    }
    Ok(())
}
