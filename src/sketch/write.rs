//! Writing a piece as TOML. Every parameter is written, so a later default cannot change it.

use std::path::{Component, Path};

use super::piece::Changes;
use super::{Pens, Piece, Value};
use crate::flow::STEPS_PER_SECOND;

/// The latest version of the piece format. A piece is written in the lowest that holds it.
pub(super) const FORMAT: u32 = 2;

impl Piece {
    /// The text of this piece for a file in `folder`, from which its images and code are named.
    pub(crate) fn to_toml(&self, folder: &Path) -> String {
        let mut lines = self.head(folder);
        lines.push(format!("seed = {}", self.seed));
        lines.push(format!("canvas = {:?}", self.canvas));
        lines.extend(self.step.map(|step| format!("step = {step}")));
        lines.extend(self.steps.map(|[first, end]| format!("steps = [{first}, {end}]")));
        lines.extend(
            self.loop_steps.map(|steps| {
                format!("loop = {:?}", f64::from(steps) / f64::from(STEPS_PER_SECOND))
            }),
        );
        let specs = &self.sketch.specs;
        let assignment = |index: usize, value: &Value| {
            format!("{} = {}", key(specs[index].name), literal(value, folder))
        };
        let set = |changes: &Changes| {
            let changes: Vec<_> =
                changes.iter().map(|(index, value)| assignment(*index, value)).collect();
            (!changes.is_empty()).then(|| format!("set = {{ {} }}", changes.join(", ")))
        };
        table(
            &mut lines,
            "[params]",
            self.values.iter().enumerate().map(|(i, value)| Some(assignment(i, value))),
        );
        let origin =
            |(index, &z): (usize, &f32)| (z != 0.0).then(|| assignment(index, &Value::Number(z)));
        table(&mut lines, "[origin]", self.origins.iter().enumerate().map(origin));
        self.write_output(&mut lines);
        for event in &self.events {
            table(
                &mut lines,
                "[[events]]",
                [
                    Some(format!("step = {}", event.step)),
                    event.seed.map(|seed| format!("seed = {seed}")),
                    set(&event.set),
                    event.pointer.map(|place| match place {
                        Some(point) => format!("pointer = [{:?}, {:?}]", point.x, point.y),
                        None => "pointer = false".into(),
                    }),
                    event.clear.then(|| "clear = true".into()),
                ],
            );
        }
        for keyframe in &self.keyframes {
            table(
                &mut lines,
                "[[keyframes]]",
                [
                    Some(format!("at = {:?}", keyframe.seconds)),
                    set(&keyframe.set).or(Some("set = {}".into())),
                    Some(format!("ease = {}", quoted(keyframe.ease.name()))),
                ],
            );
        }
        lines.join("\n") + "\n"
    }

    /// The text for one frame of a take, which names the take's file instead of repeating it.
    pub(crate) fn to_frame_toml(&self, folder: &Path, take: &str, step: f64) -> String {
        let mut lines = self.head(folder);
        lines.push(format!("take = {}", quoted(take)));
        lines.push(format!("step = {step}"));
        self.write_output(&mut lines);
        lines.join("\n") + "\n"
    }

    fn head(&self, folder: &Path) -> Vec<String> {
        let format = if self.code.is_some() { 2 } else { 1 };
        let mut lines =
            vec![format!("format = {format}"), format!("sketch = {}", quoted(self.sketch.name))];
        if let Some(code) = &self.code {
            lines.push(format!("code = {}", file(&code.path, code.checksum, folder)));
        }
        lines
    }

    fn write_output(&self, lines: &mut Vec<String>) {
        let output = &self.output;
        table(
            lines,
            "[output]",
            [
                output.size.map(|size| format!("size = {size:?}")),
                output.fps.map(|fps| format!("fps = {fps}")),
                output.deep.then(|| "depth = 16".into()),
                output.transparent.then(|| "transparent = true".into()),
                output.paper.map(|paper| format!("paper = \"{paper}\"")),
                output.margin.map(|margin| format!("margin = \"{margin}mm\"")),
                output.dpi.map(|dpi| format!("dpi = {dpi}")),
                output.pens.as_ref().map(|pens| match pens {
                    Pens::Count(count) => format!("pens = {count}"),
                    Pens::Colors(colors) => format!(
                        "pens = {:?}",
                        colors.iter().map(ToString::to_string).collect::<Vec<_>>()
                    ),
                }),
            ],
        );
    }
}

/// Adds a table, unless it has no entries.
fn table(lines: &mut Vec<String>, header: &str, entries: impl IntoIterator<Item = Option<String>>) {
    let mut entries = entries.into_iter().flatten().peekable();
    if entries.peek().is_some() {
        lines.push(format!("\n{header}"));
        lines.extend(entries);
    }
}

fn key(name: &str) -> String {
    if name.is_ascii() { name.to_owned() } else { quoted(name) }
}

/// A string on one line, of characters that XML and every metadata field can also hold.
fn quoted(text: &str) -> String {
    let escaped = text.chars().map(|c| match c {
        '"' | '\\' => format!("\\{c}"),
        _ if c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}') => {
            format!("\\u{:04x}", u32::from(c))
        }
        _ => c.to_string(),
    });
    format!("\"{}\"", escaped.collect::<String>())
}

fn literal(value: &Value, folder: &Path) -> String {
    match value {
        Value::Number(number) => format!("{number:?}"),
        Value::Integer(_) | Value::Switch(_) => value.to_string(),
        Value::Image(Some(image)) => file(&image.path, image.checksum, folder),
        _ => quoted(&value.to_string()),
    }
}

fn file(path: &Path, checksum: Option<u32>, folder: &Path) -> String {
    let path = quoted(&relative(path, folder));
    match checksum {
        Some(checksum) => format!("{{ path = {path}, checksum = {checksum:#010x} }}"),
        None => path,
    }
}

/// The way from `folder` to `file`, with forward slashes on every system.
pub(super) fn relative(file: &Path, folder: &Path) -> String {
    let folder = Path::new(".").join(folder);
    let folder = folder.canonicalize().or_else(|_| std::path::absolute(&folder)).unwrap_or(folder);
    // Only the folder is resolved, since the file itself may be missing.
    let resolved =
        file.parent().and_then(|parent| Some(parent.canonicalize().ok()?.join(file.file_name()?)));
    let file = resolved.as_deref().unwrap_or(file);
    let shared = folder.components().zip(file.components()).take_while(|(a, b)| a == b).count();
    let up = folder.components().skip(shared).map(|_| Component::ParentDir);
    let parts = up.chain(file.components().skip(shared));
    let parts: Vec<_> = parts.map(|part| part.as_os_str().to_string_lossy()).collect();
    if parts.is_empty() { ".".into() } else { parts.join("/") }
}
