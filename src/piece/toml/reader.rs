//! Reading TOML's tables and values, with the file and line in every error.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::path::Path;
use std::sync::Arc;

use toml::de::DeTable;

use super::literal::{Node, as_color, as_colors, as_text};
use super::paths::locate;
use crate::error::{Error, Result, find_name};
use crate::import::footage::FrameTiming;
use crate::import::{Checksum, is_page};
use crate::piece::{Output, Piece};
use crate::sketch::{Catalog, Entry, Kind, Points, Spec, Value};
use crate::timeline::Changes;
use crate::units::{Rate, parse_number, parse_switch, parse_whole};

pub(super) const KEYS: [&str; 23] = [
    "format",
    "sketch",
    "code",
    "seed",
    "canvas",
    "step",
    "steps",
    "loop",
    "warm_up",
    "tile",
    "take",
    "layers",
    "guides",
    "params",
    "vary",
    "origin",
    "drive",
    "sound",
    "output",
    "export",
    "events",
    "keyframes",
    "looks",
];

#[derive(Clone, Copy)]
pub(super) struct Reader<'a> {
    pub text: &'a str,
    pub path: &'a Path,
    pub catalog: &'a Catalog,
    /// How another piece named this one, if one did.
    pub within: Option<Within>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Within {
    /// As the take that it is a frame of.
    Frame,
    /// As the preset of a layer.
    Layer,
}

impl Reader<'_> {
    /// A file's path, its checksum and how it is to be read, from a table of them or from the path alone.
    pub fn file<'n, 't>(
        self,
        node: &'n Node<'t>,
        key: &str,
    ) -> Result<(&'n Node<'t>, Option<u32>, (bool, FrameTiming))> {
        if !node.get_ref().is_table() {
            return Ok((node, None, (false, FrameTiming::Own)));
        }
        let [path, checksum, bright, still, fps] =
            self.fields(node, ["path", "checksum", "bright", "still", "fps"])?;
        let path = path.ok_or_else(|| self.refuse(node, format!("{key} needs a path")))?;
        let is_bright = self.optional(bright, "bright", parse_switch)? == Some(true);
        let rate = self.optional(fps, "fps", Rate::parse)?;
        let timing = match self.optional(still, "still", parse_switch)? {
            Some(true) => FrameTiming::Still,
            _ => rate.map_or(FrameTiming::Own, FrameTiming::Rate),
        };
        Ok((path, self.optional(checksum, "checksum", parse_seed)?, (is_bright, timing)))
    }

    pub fn changes(self, piece: &Piece, table: Option<&Node>) -> Result<Changes> {
        let entries = self.parameters(table, &piece.sketch, &[])?.into_iter();
        entries.map(|(index, node)| Ok((index, self.value(piece.spec(index), node)?))).collect()
    }

    pub fn value(self, spec: &Spec, node: &Node) -> Result<Value> {
        if matches!(spec.kind, Kind::Color | Kind::Palette) {
            let as_text = if spec.kind == Kind::Color { as_color } else { as_colors };
            let text = as_text(node.get_ref()).map_err(|error| error.at(spec.name));
            let value = text.and_then(|text| spec.parse(&text, self.files_folder()));
            return value.map_err(|error| error.at(self.place(node.span().start)));
        }
        if let Some(items) = node.get_ref().as_array().filter(|_| spec.kind == Kind::Points) {
            let wrong = |error: Error| self.refuse(node, error.at(spec.name));
            Points::check_count(items.len()).map_err(wrong)?;
            let points = items.iter().map(|item| self.scalar(item, spec.name, str::parse));
            return spec.points(Points(points.collect::<Result<_>>()?)).map_err(wrong);
        }
        if node.get_ref().as_array().is_some_and(|items| items.is_empty())
            && spec.kind == Kind::Layers
        {
            return Ok(Value::Layers(Some(&[])));
        }
        if node.get_ref().is_array()
            && !matches!(spec.kind, Kind::Point | Kind::Times | Kind::Layers)
        {
            let quoted = if spec.kind == Kind::Formula { " in quotes" } else { "" };
            let (name, allowed) = (spec.name, spec.allowed());
            let problem = format!("{name}: a list is not allowed; use {allowed}{quoted}");
            return Err(self.refuse(node, problem));
        }
        if !matches!(spec.kind, Kind::File(_)) {
            return self.scalar(node, "", |text| spec.parse_setting(text, self.files_folder()));
        }
        let (path, checksum, (is_bright, timing)) = self.file(node, spec.name)?;
        let mut value = self.scalar(path, "", |text| {
            // A path in a table is never a layer's name.
            let layers = if node.get_ref().is_table() { &[] } else { spec.layers };
            Spec { layers, ..spec.clone() }.parse(&self.locate(text, checksum), self.files_folder())
        })?;
        if let Value::File(Some(file)) = &mut value {
            let file = Arc::make_mut(file);
            (file.checksum, file.takes_bright, file.timing) = (checksum, is_bright, timing);
        }
        Ok(value)
    }

    /// A table's values, by the positions of their keys in `names`.
    pub fn entries<'n, 't>(
        self,
        table: Option<&'n Node<'t>>,
        what: &str,
        names: &[&str],
    ) -> Result<Vec<(usize, &'n Node<'t>)>> {
        self.entries_by(table, what, names, &|key| find_name(what, key, names.iter().copied()))
    }

    /// The same for a table of parameters. The positions of its `own` keys come before theirs.
    pub fn parameters<'n, 't>(
        self,
        table: Option<&'n Node<'t>>,
        sketch: &Entry,
        own: &[&str],
    ) -> Result<Vec<(usize, &'n Node<'t>)>> {
        let names = [own, &sketch.names()].concat();
        self.entries_by(table, "parameter", &names, &|key| match find_name(
            "parameter",
            key,
            names.iter().copied(),
        ) {
            Err(_) if sketch.has_layers() => sketch.index_of(key).map(|index| own.len() + index),
            found => found,
        })
    }

    fn entries_by<'n, 't>(
        self,
        table: Option<&'n Node<'t>>,
        what: &str,
        names: &[&str],
        find: &dyn Fn(&str) -> Result<usize>,
    ) -> Result<Vec<(usize, &'n Node<'t>)>> {
        let Some(node) = table else { return Ok(Vec::new()) };
        let table = node.get_ref().as_table().ok_or_else(|| {
            let found = node.get_ref().type_str();
            let wanted = format!("a table with a {what} on the left of each =");
            self.refuse(node, format!("expected {wanted}, not a {found}"))
        })?;
        let mut entries: Vec<(usize, _)> = Vec::new();
        for (key, start, value) in flattened(table, names) {
            let wrong = |problem: &dyn Display| self.wrong(start, problem);
            let index = find(&key).map_err(|error| {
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
    pub fn misplaced(self, key: &str, names: &[&str]) -> Option<String> {
        let sketches = || self.catalog.sketches.iter();
        let mut parameters = sketches().flat_map(|entry| &entry.specs).map(|spec| spec.name);
        if names != KEYS && KEYS.contains(&key) {
            Some(format!("{key} does not belong here; move it above the first [table]"))
        } else if names == KEYS && Output::KEYS.contains(&key) {
            Some(format!(
                "{key} is a setting of the export; put it under a line that says [output]"
            ))
        } else if names == KEYS && sketches().any(|entry| entry.index_of(key).is_ok()) {
            Some(format!("{key} is a parameter; put it under a line that says [params]"))
        } else {
            let member = parameters.find(|name| is_member(name, key))?;
            Some(format!(
                "{key} is a set of parameters; write each under a line that says [params], as in {member} = 0.5"
            ))
        }
    }

    pub fn fields<'n, 't, const N: usize>(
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

    pub fn list<'n, 't>(self, node: Option<&'n Node<'t>>, key: &str) -> Result<&'n [Node<'t>]> {
        let Some(node) = node else { return Ok(&[]) };
        let advice = || format!("start each of the {key} with [[{key}]], in double brackets");
        node.get_ref().as_array().map(|items| &items[..]).ok_or_else(|| self.refuse(node, advice()))
    }

    pub fn two(self, node: &Node, key: &str, range: RangeInclusive<f64>) -> Result<[f64; 2]> {
        let number = |item| self.scalar(item, key, |text| parse_number(text, range.clone()));
        match node.get_ref().as_array().map(|items| &items[..]) {
            Some([first, second]) => Ok([number(first)?, number(second)?]),
            _ => Err(self.refuse(node, format!("{key}: expected two numbers, as in [0, 600]"))),
        }
    }

    /// Hands a value to the same reader of text that the command line uses.
    pub fn scalar<T>(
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

    pub fn optional<T>(
        self,
        node: Option<&Node>,
        key: &str,
        read: impl FnOnce(&str) -> Result<T>,
    ) -> Result<Option<T>> {
        node.map(|node| self.scalar(node, key, read)).transpose()
    }

    pub fn syntax(self, error: &toml::de::Error) -> Error {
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

    pub fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(Path::new(""))
    }

    /// Where the files that it names are. A page has them inside.
    pub fn files_folder(&self) -> &Path {
        if is_page(self.path) { self.path } else { self.folder() }
    }

    pub fn locate(self, way: &str, checksum: Option<u32>) -> String {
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

    /// An error at a value's line.
    pub fn refuse(self, node: &Node, problem: impl Display) -> Error {
        self.wrong(node.span().start, problem)
    }

    /// An error at the line of a byte in the text.
    pub fn wrong(self, offset: usize, problem: impl Display) -> Error {
        Error::usage(problem).at(self.place(offset))
    }
}

/// Whether a name is that of a key, a dot and more.
fn is_member(name: &str, key: &str) -> bool {
    let first = name.split_at_checked(key.trim().len()).filter(|(_, rest)| rest.starts_with('.'));
    first.is_some_and(|(first, _)| first.eq_ignore_ascii_case(key.trim()))
}

/// A table's keys, where they stand, and their values. To TOML `finish.bloom` is a key in a table
/// named `finish`, so such a table gives its own keys under their whole names.
pub(super) fn flattened<'n, 't>(
    table: &'n DeTable<'t>,
    names: &[&str],
) -> Vec<(String, usize, &'n Node<'t>)> {
    flattened_under("", table, names)
}

fn flattened_under<'n, 't>(
    prefix: &str,
    table: &'n DeTable<'t>,
    names: &[&str],
) -> Vec<(String, usize, &'n Node<'t>)> {
    let mut entries = Vec::new();
    for (key, value) in table {
        let whole = format!("{prefix}{}", key.get_ref());
        // A sketch may have a file parameter of that name too.
        let is_file = |inner: &DeTable| {
            inner.keys().any(|key| key.get_ref() == "path") && names.contains(&&*whole)
        };
        let is_set =
            |inner: &&DeTable| names.iter().any(|name| is_member(name, &whole)) && !is_file(inner);
        match value.get_ref().as_table().filter(is_set) {
            Some(inner) => entries.extend(flattened_under(&format!("{whole}."), inner, names)),
            None => entries.push((whole, key.span().start, value)),
        }
    }
    entries
}

pub(super) fn parse_seed(text: &str) -> Result<u32> {
    parse_whole(text, 0..=u32::MAX)
}
