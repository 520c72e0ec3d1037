//! Reading a piece from TOML, with the file and line in every error.

use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::literal::{Node, as_color, as_colors, as_pair, as_text};
use super::migrate::{FORMAT, Saved};
use super::paths::locate;
use crate::error::{Error, Result, find_name};
use crate::flow::STEPS_PER_SECOND;
use crate::import::{self, Checksum, is_page, place};
use crate::limits;
use crate::math::Point;
use crate::piece::Piece;
use crate::piece::output::Output;
use crate::sketch::{Catalog, CodeName, Kind, Origin, Spec, Value, other_code};
use crate::sound::{BANDS, Heard};
use crate::timeline::{Changes, Ease, Event, Keyframe, Sound};
use crate::units::{parse_glide, parse_loop, parse_number, parse_pair, parse_switch, parse_whole};

const KEYS: [&str; 18] = [
    "format",
    "sketch",
    "code",
    "seed",
    "canvas",
    "step",
    "steps",
    "loop",
    "take",
    "params",
    "vary",
    "origin",
    "drive",
    "sound",
    "output",
    "events",
    "keyframes",
    "looks",
];

impl Piece {
    /// Reads a piece file. Files that it names are not read yet.
    pub(crate) fn read(path: &Path, catalog: &Catalog) -> Result<Self> {
        Self::parse(&read_text(path)?, path, catalog)
    }

    /// Reads the text of a piece that was found in the file `path`.
    pub(crate) fn parse(text: &str, path: &Path, catalog: &Catalog) -> Result<Self> {
        Reader { text, path, catalog, in_take: false }.piece()
    }

    /// The error for a piece that is longer than the limit.
    pub(crate) fn too_long(path: &Path) -> Error {
        Error::usage(format!(
            "the piece is longer than the limit of {} MiB",
            limits::PIECE_BYTES >> 20
        ))
        .at(path.display())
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

#[derive(Clone, Copy)]
pub(super) struct Reader<'a> {
    pub text: &'a str,
    pub path: &'a Path,
    pub catalog: &'a Catalog,
    /// Whether a frame named this file as its take.
    pub in_take: bool,
}

impl Reader<'_> {
    fn piece(self) -> Result<Piece> {
        if self.text.len() > limits::PIECE_BYTES {
            return Err(Piece::too_long(self.path));
        }
        let root = DeTable::parse(self.text).map_err(|error| self.syntax(&error))?;
        let root = Spanned::new(root.span(), DeValue::Table(root.into_inner()));
        self.check_format(&root)?;
        let fields = self.fields(&root, KEYS)?;
        let [_, sketch, Some(code), ..] = fields else { return self.body(fields) };
        let code = self.code(code)?;
        let running = self.check_code(&code, sketch)?;
        let piece = self.body(fields).map_err(|error| match running {
            Some(running) if code.checksum.is_some() && code.checksum != running.checksum => {
                error.because(other_code(&code, &running))
            }
            _ => error,
        })?;
        Ok(Piece { code: Some(code), ..piece })
    }

    fn code(self, node: &Node) -> Result<CodeName> {
        let (path, checksum, _) = self.file(node, "code")?;
        let path = self.scalar(path, "code", |text| {
            let path = self.folder().join(locate(self.folder(), text, |_| false));
            dunce::canonicalize(&path).or_else(|_| place(&path)).map_err(Error::usage)
        })?;
        Ok(CodeName { path, checksum })
    }

    /// Fails unless the user has named some code, which it returns, or is running a program of
    /// their own that has the sketch.
    fn check_code(self, code: &CodeName, sketch: Option<&Node>) -> Result<Option<CodeName>> {
        let named = self.optional(sketch, "", |name| self.catalog.find(name)).unwrap_or_default();
        let running = self.catalog.sketches.first().and_then(|entry| entry.origin.code());
        if running.is_some() || named.is_some_and(|entry| matches!(entry.origin, Origin::Program)) {
            return Ok(running);
        }
        let missing = if code.path.exists() { "" } else { ", which is missing" };
        let code = code.typed();
        Err(Error::failure(format!(
            "{} needs the code in {code}{missing}. Opening a piece never runs code; \
             to run it, add --code {code}",
            self.path.display()
        )))
    }

    /// A file's path, its checksum and whether it says `bright`, from a table of them or from the path alone.
    fn file<'n, 't>(
        self,
        node: &'n Node<'t>,
        key: &str,
    ) -> Result<(&'n Node<'t>, Option<u32>, bool)> {
        if !node.get_ref().is_table() {
            return Ok((node, None, false));
        }
        let [path, checksum, bright] = self.fields(node, ["path", "checksum", "bright"])?;
        let path =
            path.ok_or_else(|| self.wrong(node.span().start, format!("{key} needs a path")))?;
        let is_bright = self.optional(bright, "bright", parse_switch)? == Some(true);
        Ok((path, self.optional(checksum, "checksum", parse_seed)?, is_bright))
    }

    fn body(self, fields: [Option<&Node>; KEYS.len()]) -> Result<Piece> {
        let [
            format,
            sketch,
            _,
            seed,
            canvas,
            step,
            steps,
            looped,
            take,
            params,
            vary,
            origin,
            drive,
            sound,
            output,
            events,
            keyframes,
            looks,
        ] = fields;
        let mut piece = match (take, sketch) {
            (Some(take), _) => self.take(take)?,
            (None, Some(sketch)) => {
                Piece::of(self.scalar(sketch, "", |name| self.catalog.find(name))?, 0)
            }
            (None, None) => {
                let example = self.catalog.sketches.first().map_or("name", |entry| entry.name);
                return Err(self.wrong(
                    0,
                    format!("the piece names no sketch; add a line such as sketch = \"{example}\""),
                ));
            }
        };
        let moment = |text: &str| parse_number(text, 0.0..=limits::STEPS.into());
        piece.seed = self.optional(seed, "seed", parse_seed)?.unwrap_or(piece.seed);
        piece.canvas = self
            .optional(canvas, "canvas", |text| parse_pair(&as_pair(text, canvas)))?
            .unwrap_or(piece.canvas);
        piece.step = self.optional(step, "step", moment)?;
        piece.loop_steps = self.optional(looped, "loop", parse_loop)?.or(piece.loop_steps);
        piece.steps = steps.map(|steps| self.range(steps)).transpose()?.or(piece.steps);
        let given = self.changes(&piece, params)?;
        given.iter().for_each(|(index, value)| piece.layer_mut().values[*index] = value.clone());
        if let Some(vary) = vary {
            piece.traits = self.traits(&piece, vary)?;
            self.mention_unused(&piece, &given);
        }
        let specs = piece.sketch().clone();
        let drifts: Vec<_> =
            (0..specs.specs.len()).filter(|&i| specs.specs[i].kind == Kind::Drift).collect();
        let names: Vec<_> = drifts.iter().map(|&i| specs.specs[i].name).collect();
        for (found, node) in self.entries(origin, "drift parameter", &names)? {
            piece.layer_mut().origins[drifts[found]] =
                self.scalar(node, names[found], |text| parse_number(text, -1e15..=1e15))? as f32;
        }
        let names: Vec<_> = specs.specs.iter().map(|spec| spec.name).collect();
        for (index, node) in self.entries(drive, "parameter", &names)? {
            piece.drive(index, self.scalar(node, "", |text| specs.specs[index].parse_drive(text))?);
        }
        piece.sound = sound.map(|sound| self.sound(sound)).transpose()?.or(piece.sound);
        for (found, node) in self.entries(output, "output setting", &Output::KEYS)? {
            let key = Output::KEYS[found];
            self.scalar(node, key, |text| {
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
                piece.output.set(key, &text, self.folder())?;
                piece.output.size.map_or(Ok(()), |size| Output::check_fit(size, piece.canvas))
            })?;
        }
        if let Some(looped) = looped.filter(|_| !piece.events.is_empty()) {
            return Err(self.wrong(
                looped.span().start,
                "a loop cannot have the events of a take; remove `loop`, and give --loop instead",
            ));
        }
        for node in self.list(events, "events")? {
            if piece.loop_steps.is_some() {
                return Err(self.wrong(
                    node.span().start,
                    "a loop cannot have events; use keyframes, or remove `loop`",
                ));
            }
            piece.events.push(self.event(&piece, node)?);
        }
        for node in self.list(keyframes, "keyframes")? {
            piece.keyframes.push(self.keyframe(&piece, node)?);
        }
        piece.events.sort_by_key(|event| event.step);
        piece.keyframes.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
        piece.draw_traits();
        if let Some(looks) = looks {
            piece.looks = self.looks(&piece, looks)?;
        }
        piece.migrate(&Saved {
            format: self.optional(format, "format", parse_seed)?.unwrap_or(FORMAT),
            path: self.path,
            given: given.iter().map(|change| change.0).collect(),
            is_frame: take.is_some(),
        });
        Ok(piece)
    }

    /// Comes before all else, since a later format may have keys that this one lacks.
    fn check_format(self, root: &Node) -> Result<()> {
        let mut entries = root.get_ref().as_table().into_iter().flatten();
        let format = entries.find(|(key, _)| key.get_ref().eq_ignore_ascii_case("format"));
        self.optional(format.map(|entry| entry.1), "format", |text| match parse_whole(text, 1..=u32::MAX)? {
            later if later > FORMAT => Err(Error::usage(format!(
                "{later} is from a later release; this one reads formats up to {FORMAT}, so update flowfield"
            ))),
            _ => Ok(()),
        })
        .map(drop)
    }

    fn take(self, name: &Node) -> Result<Piece> {
        let (path, text) = self.scalar(name, "take", |name| {
            if self.in_take {
                return Err(Error::usage("a take cannot name another take"));
            }
            let path = self.folder().join(name);
            let text = read_text(&path).map_err(|error| {
                Error::failure(format!(
                    "{error}; this frame needs the take that was saved beside it"
                ))
            })?;
            Ok((path, text))
        })?;
        let take = Reader { text: &text, path: &path, in_take: true, ..self }.piece()?;
        Ok(Piece { output: Output::default(), take: Some(path), ..take })
    }

    fn range(self, node: &Node) -> Result<[f64; 2]> {
        let range = self.two(node, "steps", 0.0..=f64::from(limits::STEPS))?;
        if range[0] >= range[1] {
            return Err(
                self.wrong(node.span().start, "steps: the second number must be the larger")
            );
        }
        Ok(range)
    }

    fn event(self, piece: &Piece, node: &Node) -> Result<Event> {
        let keys = [
            "step", "set", "seed", "pointer", "clear", "sound", "black", "glide", "dissolve",
            "rewind",
        ];
        let [step, set, seed, pointer, clear, heard, black, glide, dissolve, rewind] =
            self.fields(node, keys)?;
        let step = step.ok_or_else(|| {
            self.wrong(node.span().start, "an event needs a step, such as step = 120")
        })?;
        let place = |node: &Node| match node.get_ref() {
            DeValue::Boolean(false) => Ok(None),
            _ => self
                .two(node, "pointer", -1e6..=1e6)
                .map(|[x, y]| Some(Point::new(x as f32, y as f32))),
        };
        let set = self.changes(piece, set)?;
        let is_pinned = |&index: &usize| seed.is_some() && piece.trait_of(index).is_some();
        Ok(Event {
            pinned: set.iter().map(|change| change.0).filter(is_pinned).collect(),
            rewind: self.optional(rewind, "rewind", parse_switch)?.unwrap_or(false),
            step: self.scalar(step, "step", |text| parse_whole(text, 0..=limits::STEPS))?,
            set,
            seed: self.optional(seed, "seed", parse_seed)?,
            pointer: pointer.map(place).transpose()?,
            clear: self.optional(clear, "clear", parse_switch)?.unwrap_or(false),
            heard: self.optional(heard, "sound", parse_heard)?,
            black: self.optional(black, "black", parse_switch)?,
            glide: self.optional(glide, "glide", parse_glide)?.unwrap_or(0),
            dissolve: self.optional(dissolve, "dissolve", parse_switch)?.unwrap_or(false),
        })
    }

    /// A table, or a file's path alone.
    fn sound(self, node: &Node) -> Result<Sound> {
        let [level, bass, mid, treble, beat] = BANDS;
        let [file, start, bands @ ..] = match node.get_ref().is_table() {
            true => self.fields(node, ["file", "start", level, bass, mid, treble, beat])?,
            false => [Some(node), None, None, None, None, None, None],
        };
        let start = self.optional(start, "start", |text| parse_whole(text, 0..=limits::STEPS))?;
        let mut sound = Sound { start: start.unwrap_or(0), ..Sound::default() };
        if let Some((path, checksum, _)) = file.map(|file| self.file(file, "file")).transpose()? {
            let place = |text: &str| {
                place(self.files_folder().join(self.locate(text, checksum))).map_err(Error::usage)
            };
            (sound.path, sound.checksum) = (Some(self.scalar(path, "sound", place)?), checksum);
        }
        for (band, node) in bands.into_iter().enumerate() {
            self.optional(node, BANDS[band], |text| sound.read_band(band, text))?;
        }
        if sound.path.is_none() && sound.steps.is_empty() {
            return Err(
                self.wrong(node.span().start, "the sound needs a file, as in file = \"song.mp3\"")
            );
        }
        Ok(sound)
    }

    fn keyframe(self, piece: &Piece, node: &Node) -> Result<Keyframe> {
        let [Some(at), Some(set), ease] = self.fields(node, ["at", "set", "ease"])? else {
            return Err(self.wrong(
                node.span().start,
                "a keyframe needs a time and values, such as at = 3.0 and set = { speed = 4.0 }",
            ));
        };
        let changes = self.changes(piece, Some(set))?;
        for spec in changes.iter().map(|change| piece.spec(change.0)) {
            if !spec.eases() {
                let why = if spec.restart {
                    "it restarts the sketch"
                } else {
                    "only numbers, colours and palettes do"
                };
                return Err(self.wrong(
                    set.span().start,
                    format!("{} cannot ease, as {why}; change it with an event", spec.name),
                ));
            }
        }
        let ease =
            self.optional(ease, "", |name| find_name("ease", name, Ease::ALL.map(Ease::name)))?;
        Ok(Keyframe {
            seconds: self.scalar(at, "at", |text| {
                parse_number(text, 0.0..=(limits::STEPS / STEPS_PER_SECOND).into())
            })?,
            set: changes,
            ease: Ease::ALL[ease.unwrap_or(0)],
        })
    }

    pub(super) fn changes(self, piece: &Piece, table: Option<&Node>) -> Result<Changes> {
        let specs = &piece.sketch().specs;
        let names: Vec<_> = specs.iter().map(|spec| spec.name).collect();
        let entries = self.entries(table, "parameter", &names)?.into_iter();
        entries.map(|(index, node)| Ok((index, self.value(&specs[index], node)?))).collect()
    }

    pub(super) fn value(self, spec: &Spec, node: &Node) -> Result<Value> {
        if matches!(spec.kind, Kind::Color | Kind::Palette) {
            let as_text = if spec.kind == Kind::Color { as_color } else { as_colors };
            let text = as_text(node.get_ref()).map_err(|error| error.at(spec.name));
            let value = text.and_then(|text| spec.parse(&text, self.files_folder()));
            return value.map_err(|error| error.at(self.place(node.span().start)));
        }
        if node.get_ref().is_array() {
            let quoted = if spec.kind == Kind::Formula { " in quotes" } else { "" };
            return Err(self.wrong(
                node.span().start,
                format!("{}: a list is not allowed; use {}{quoted}", spec.name, spec.allowed()),
            ));
        }
        if !matches!(spec.kind, Kind::File(_)) {
            return self.scalar(node, "", |text| spec.parse_setting(text, self.files_folder()));
        }
        let (path, checksum, is_bright) = self.file(node, spec.name)?;
        let mut value = self.scalar(path, "", |text| {
            spec.parse(&self.locate(text, checksum), self.files_folder())
        })?;
        if let Value::File(Some(file)) = &mut value {
            let file = Arc::make_mut(file);
            (file.checksum, file.takes_bright) = (checksum, is_bright);
        }
        Ok(value)
    }

    /// A table's values, by the positions of their keys in `names`.
    pub(super) fn entries<'n, 't>(
        self,
        table: Option<&'n Node<'t>>,
        what: &str,
        names: &[&str],
    ) -> Result<Vec<(usize, &'n Node<'t>)>> {
        let Some(node) = table else {
            return Ok(Vec::new());
        };
        let table = node.get_ref().as_table().ok_or_else(|| {
            self.wrong(
                node.span().start,
                format!(
                    "expected a table with a {what} on the left of each =, not a {}",
                    node.get_ref().type_str()
                ),
            )
        })?;
        let mut entries: Vec<(usize, _)> = Vec::new();
        for (key, start, value) in flattened(table, names) {
            let wrong = |problem: &dyn std::fmt::Display| self.wrong(start, problem);
            let index = find_name(what, &key, names.iter().copied()).map_err(|error| {
                self.misplaced(&key, names).map_or(wrong(&error), |advice| wrong(&advice))
            })?;
            if entries.iter().any(|entry| entry.0 == index) {
                return Err(wrong(&format!("{} is given twice; keep one", names[index])));
            }
            entries.push((index, value));
        }
        Ok(entries)
    }

    /// Where a key goes that is not among `names`, if it is known elsewhere.
    pub(super) fn misplaced(self, key: &str, names: &[&str]) -> Option<String> {
        let sketches = || self.catalog.sketches.iter();
        let mut parameters = sketches().flat_map(|entry| &entry.specs).map(|spec| spec.name);
        if names != KEYS && KEYS.contains(&key) {
            Some(format!("{key} does not belong here; move it above the first [table]"))
        } else if names == KEYS && sketches().any(|entry| entry.index_of(key).is_ok()) {
            Some(format!("{key} is a parameter; put it under a line that says [params]"))
        } else {
            let member = parameters.find(|name| is_member(name, key))?;
            Some(format!(
                "{key} is a set of parameters; write each under a line that says [params], as in {member} = 0.5"
            ))
        }
    }

    pub(super) fn fields<'n, 't, const N: usize>(
        self,
        table: &'n Node<'t>,
        names: [&str; N],
    ) -> Result<[Option<&'n Node<'t>>; N]> {
        let mut fields = [None; N];
        for (index, node) in self.entries(Some(table), "key", &names)? {
            fields[index] = Some(node);
        }
        Ok(fields)
    }

    fn list<'n, 't>(self, node: Option<&'n Node<'t>>, key: &str) -> Result<&'n [Node<'t>]> {
        node.map_or(Ok(&[]), |node| match node.get_ref() {
            DeValue::Array(items) => Ok(items),
            _ => Err(self.wrong(
                node.span().start,
                format!("start each of the {key} with [[{key}]], in double brackets"),
            )),
        })
    }

    fn two(self, node: &Node, key: &str, range: std::ops::RangeInclusive<f64>) -> Result<[f64; 2]> {
        let number = |item| self.scalar(item, key, |text| parse_number(text, range.clone()));
        match node.get_ref().as_array().map(|items| &items[..]) {
            Some([first, second]) => Ok([number(first)?, number(second)?]),
            _ => Err(self
                .wrong(node.span().start, format!("{key}: expected two numbers, as in [0, 600]"))),
        }
    }

    /// Hands a value to the same reader of text that the command line uses.
    pub(super) fn scalar<T>(
        self,
        node: &Node,
        key: &str,
        read: impl FnOnce(&str) -> Result<T>,
    ) -> Result<T> {
        let text = as_text(node.get_ref())
            .ok_or_else(|| Error::usage("expected a single value, not a table"));
        let value = text.and_then(|text| read(&text));
        value.map_err(|error| {
            if key.is_empty() { error } else { error.at(key) }.at(self.place(node.span().start))
        })
    }

    fn optional<T>(
        self,
        node: Option<&Node>,
        key: &str,
        read: impl FnOnce(&str) -> Result<T>,
    ) -> Result<Option<T>> {
        node.map(|node| self.scalar(node, key, read)).transpose()
    }

    pub(super) fn syntax(self, error: &toml::de::Error) -> Error {
        let offset = error.span().map_or(0, |span| span.start);
        let line = self.text.lines().nth(self.line(offset) - 1).unwrap_or("");
        let value = line.split_once('=').map_or("", |parts| parts.1.trim());
        let decimal_comma =
            |w: &[u8]| w[0].is_ascii_digit() && w[1] == b',' && w[2].is_ascii_digit();
        let advice = if line.contains(['“', '”', '‘', '’']) {
            "; use straight quotes (\"), not curly ones"
        } else if line.contains(|c: char| c.is_whitespace() && !c.is_ascii()) {
            "; the line has a no-break or other special space, so type its spaces again"
        } else if line.starts_with("```") {
            "; remove the ``` lines"
        } else if value.contains(['(', '*', '^']) && !value.contains(['"', '\''])
            || value.starts_with("[-")
        {
            "; put a formula or a colour in quotes"
        } else if value.as_bytes().windows(3).any(decimal_comma) {
            "; write decimals with a point and no separators, as in 0.004 or 1200"
        } else if value.starts_with(|c: char| c == '#' || c.is_alphabetic()) {
            "; put names and colours in quotes, and write true and false in lower case"
        } else if value.contains('\\') {
            "; write paths with / in place of \\"
        } else {
            ""
        };
        self.wrong(offset, format!("{}{advice}", error.message()))
    }

    fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(Path::new(""))
    }

    /// Where the files that it names are. A page has them inside.
    fn files_folder(&self) -> &Path {
        if is_page(self.path) { self.path } else { self.folder() }
    }

    fn locate(self, way: &str, checksum: Option<u32>) -> String {
        let is_meant = |path: &Path| {
            checksum.zip(Checksum::of(path)).is_some_and(|(saved, own)| own.accepts(saved))
        };
        locate(self.files_folder(), way, is_meant)
    }

    fn line(self, offset: usize) -> usize {
        1 + self.text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
    }

    fn place(self, offset: usize) -> String {
        format!("{}:{}", self.path.display(), self.line(offset))
    }

    pub(super) fn wrong(self, offset: usize, problem: impl std::fmt::Display) -> Error {
        Error::usage(problem).at(self.place(offset))
    }
}

/// Whether a name is that of a key, a dot and more.
fn is_member(name: &str, key: &str) -> bool {
    name.split_once('.').is_some_and(|(first, _)| first.eq_ignore_ascii_case(key.trim()))
}

/// A table's keys, where they stand, and their values. To TOML `finish.bloom` is a key in a table
/// named `finish`, so such a table gives its own keys under their whole names.
pub(super) fn flattened<'n, 't>(
    table: &'n DeTable<'t>,
    names: &[&str],
) -> Vec<(String, usize, &'n Node<'t>)> {
    let mut entries = Vec::new();
    for (key, value) in table {
        // A sketch may have a file parameter of that name too.
        let is_file = |inner: &DeTable| inner.keys().any(|key| key.get_ref() == "path");
        let is_set = |inner: &&DeTable| {
            names.iter().any(|name| is_member(name, key.get_ref())) && !is_file(inner)
        };
        match value.get_ref().as_table().filter(is_set) {
            Some(inner) => entries.extend(inner.iter().map(|(last, value)| {
                (format!("{}.{}", key.get_ref(), last.get_ref()), last.span().start, value)
            })),
            None => entries.push((key.get_ref().to_string(), key.span().start, value)),
        }
    }
    entries
}

fn parse_heard(text: &str) -> Result<Heard> {
    let bytes = text.split(',').map(|byte| parse_whole(byte, 0..=255).map(|byte| byte as u8));
    let bytes = bytes.collect::<Result<Vec<_>>>()?;
    bytes
        .try_into()
        .map_err(|_| Error::usage(format!("expected a number for each of {}", BANDS.join(", "))))
}

pub(super) fn parse_seed(text: &str) -> Result<u32> {
    parse_whole(text, 0..=u32::MAX)
}
