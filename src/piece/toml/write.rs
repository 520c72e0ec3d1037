//! Writing a piece as TOML. Every parameter is written, so a later default cannot change it.

use std::path::Path;
use std::sync::Arc;

use toml_writer::{ToTomlKey, ToTomlValue, TomlStringBuilder};

use super::migrate::FORMAT;
use super::paths::{Base, NamesShown};
use crate::canvas::Alpha;
use crate::formula::Program;
use crate::import::footage::FrameTiming;
use crate::math::Point;
use crate::piece::looks::{LOOKS, OWN_KEYS};
use crate::piece::{ExportKind, Nib, Pens, Piece, STILL_STEP, Spread, Trait};
use crate::sketch::{GuideEntry, GuideKind, Layer, LayerSettings, Position, Value, is_same};
use crate::sound::BANDS;
use crate::timeline::{Changes, Event, Keyframe, Sound, seconds};

#[derive(Clone, Copy, PartialEq)]
enum Lists {
    AsTables,
    OnOneLine,
}

impl std::fmt::Display for Piece {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(&self.to_toml(Path::new(".")))
    }
}

impl Piece {
    /// The format that pieces are written in.
    #[cfg(not(target_family = "wasm"))]
    pub(crate) const FORMAT: u32 = FORMAT;

    /// The text of this piece as it is read in `folder`, with every path spelt out. It is for the artist's own eyes.
    pub(crate) fn to_toml(&self, folder: &Path) -> String {
        self.write(Base { folder, shown: NamesShown::All }, Lists::AsTables)
    }

    /// The text for a piece file in `folder`. It hides the names of all folders outside that.
    pub(crate) fn to_file_toml(&self, folder: &Path) -> String {
        self.write(Base { folder, shown: NamesShown::Inside }, Lists::AsTables)
    }

    /// The text for the inside of an export. It hides the name of every folder.
    pub(crate) fn to_export_toml(&self, folder: &Path) -> String {
        self.write(Base { folder, shown: NamesShown::None }, Lists::AsTables)
    }

    /// The text for an export, with all events on one line and all keyframes on another.
    pub(crate) fn to_toml_in_few_lines(&self, folder: &Path) -> String {
        self.write(Base { folder, shown: NamesShown::None }, Lists::OnOneLine)
    }

    fn write(&self, base: Base, layout: Lists) -> String {
        let mut lines = self.head(base);
        lines.push(format!("seed = {}", self.seed));
        lines.push(format!("canvas = {:?}", self.canvas));
        lines.extend(self.step.map(|step| format!("step = {step}")));
        lines.extend(self.steps.map(|[first, end]| format!("steps = [{first}, {end}]")));
        lines.extend(self.loop_steps.map(|steps| format!("loop = {:?}", seconds(steps))));
        let warm_up = Some(self.warm_up).filter(|&steps| steps != STILL_STEP);
        lines.extend(warm_up.map(|steps| format!("warm_up = {:?}", seconds(steps))));
        lines.extend(self.tile.then(|| "tile = true".into()));
        let specs = &self.sketch().specs;
        let assignment = |index: usize, value: &Value| {
            format!("{} = {}", specs[index].name.to_toml_key(), literal(value, base))
        };
        let set = |changes: &Changes| {
            let changes: Vec<_> =
                changes.iter().map(|(index, value)| assignment(*index, value)).collect();
            (!changes.is_empty()).then(|| format!("set = {{ {} }}", changes.join(", ")))
        };
        let event = |event: &Event| {
            let pointer = |place: Option<Point>| match place {
                Some(point) => format!("pointer = [{:?}, {:?}]", point.x, point.y),
                None => "pointer = false".into(),
            };
            // Reading draws the others again, with whatever the seed is by then.
            let own = event.set.iter().filter(|change| !self.is_drawn_by(event, change));
            vec![
                Some(format!("step = {}", event.step)),
                event.seed.map(|seed| format!("seed = {seed}")),
                event.rewind.then(|| "rewind = true".into()),
                (event.preroll > 0).then(|| format!("preroll = {:?}", seconds(event.preroll))),
                set(&own.cloned().collect()),
                event.pointer.map(pointer),
                event.clear.then(|| "clear = true".into()),
                event.heard.map(|heard| format!("sound = {heard:?}")),
                event.black.map(|is_black| format!("black = {is_black}")),
                (event.glide > 0).then(|| format!("glide = {:?}", seconds(event.glide))),
                event.dissolve.then(|| "dissolve = true".into()),
            ]
        };
        let keyframe = |keyframe: &Keyframe| {
            vec![
                Some(format!("at = {:?}", keyframe.seconds)),
                set(&keyframe.set).or(Some("set = {}".into())),
                Some(format!("ease = {}", quoted(keyframe.ease.name()))),
            ]
        };
        // A key must come before the first table, and tables may come last.
        let mut tables = Vec::new();
        let place = if layout == Lists::OnOneLine { &mut lines } else { &mut tables };
        list(place, "events", self.events.iter().map(event), layout);
        list(place, "keyframes", self.keyframes.iter().map(keyframe), layout);
        let param = |(index, value)| Some(assignment(index, value));
        let own = if self.sketch.has_layers() { 0 } else { self.sketch.unguided().finish().start };
        let params = (0..own).chain(self.sketch.finish()).map(|index| (index, self.value(index)));
        table(&mut lines, "[params]", params.map(param));
        self.sketch.layers.iter().for_each(|layer| self.write_layer(layer, base, &mut lines));
        self.sketch.guides.iter().for_each(|guide| self.write_guide(guide, base, &mut lines));
        let entries = |known| trait_entries(known, &assignment, base);
        table(&mut lines, "[vary]", self.traits.iter().flat_map(entries).map(Some));
        let origin =
            |(index, &z): (usize, &f32)| (z != 0.0).then(|| assignment(index, &Value::Number(z)));
        table(&mut lines, "[origin]", self.origins.iter().enumerate().map(origin));
        let drive = |(index, drive): (&usize, &Arc<Program>)| {
            Some(assignment(*index, &Value::Text(drive.text.as_str().into())))
        };
        table(&mut lines, "[drive]", self.drives.iter().map(drive));
        self.write_output(base, &mut lines);
        for kind in ExportKind::ALL.into_iter().filter(|_| base.shown != NamesShown::None) {
            let line = |&key| {
                let text = self.exports.get(kind, key)?;
                let is_path = key == "profile" && Path::new(text).is_absolute();
                let text = if is_path { &base.name(Path::new(text)) } else { text };
                Some(format!("{key} = {}", quoted(text)))
            };
            table(&mut lines, &format!("[export.{}]", kind.name()), kind.keys().iter().map(line));
        }
        for (number, look) in LOOKS.iter().zip(&self.looks) {
            let Some(look) = look else { continue };
            lines.push(format!("\n[looks.{number}]"));
            lines.extend(look.seed.map(|seed| format!("seed = {seed}")));
            for (index, value) in &look.values {
                let is_taken =
                    OWN_KEYS.iter().any(|key| key.eq_ignore_ascii_case(specs[*index].name));
                if !self.implied(*index).is_some_and(|own| is_same(own, value)) {
                    let prefix = if is_taken { "set." } else { "" };
                    lines.push(format!("{prefix}{}", assignment(*index, value)));
                }
            }
        }
        lines.append(&mut tables);
        // Its lines are long, so they come after all that a person would read.
        let sound = self.sound.iter().flat_map(|sound| sound_entries(sound, base));
        table(&mut lines, "[sound]", sound);
        lines.join("\n") + "\n"
    }

    /// The settings that have their defaults are left out.
    fn write_layer(&self, layer: &Layer, base: Base, lines: &mut Vec<String>) {
        let line = |index: usize, name: &str| {
            format!("{} = {}", name.to_toml_key(), literal(self.value(index), base))
        };
        let names = [("name", layer.name), ("sketch", layer.sketch.name)];
        let names = names.map(|(key, name)| Some(format!("{key} = {}", quoted(name))));
        let settings = layer.settings.clone().zip(LayerSettings::declared());
        let settings = settings.map(|(index, spec)| {
            (*self.value(index) != spec.default).then(|| line(index, spec.name))
        });
        table(lines, "[[layers]]", names.into_iter().chain(settings));
        let params = layer.params.clone().zip(&layer.sketch.specs);
        table(lines, "[layers.params]", params.map(|(index, spec)| Some(line(index, spec.name))));
    }

    /// It always has its place, its reach and its strength. The rest is left out if it has its default.
    fn write_guide(&self, guide: &GuideEntry, base: Base, lines: &mut Vec<String>) {
        let names = [("name", guide.name), ("kind", guide.kind.name())];
        let names = names.map(|(key, name)| Some(format!("{key} = {}", quoted(name))));
        let has_file =
            guide.setting("file").is_some_and(|index| *self.value(index) != Value::File(None));
        let settings = guide.params.clone().zip(guide.kind.declared()).map(|(index, spec)| {
            let is_needed = match spec.name {
                "points" => !has_file,
                "at" => guide.kind != GuideKind::Obstacle,
                name => ["reach", "strength"].contains(&name),
            };
            let value = self.value(index);
            let key = if matches!(value, Value::Layer(_)) { "layer" } else { spec.name };
            (is_needed || *value != spec.default)
                .then(|| format!("{key} = {}", literal(value, base)))
        });
        table(lines, "[[guides]]", names.into_iter().chain(settings));
    }

    /// The text for one frame of a take, which names the take's file instead of repeating it.
    pub(crate) fn to_frame_toml(&self, folder: &Path, take: &str, step: f64) -> String {
        let base = Base { folder, shown: NamesShown::None };
        let mut lines = self.head(base);
        lines.push(format!("take = {}", quoted(take)));
        lines.push(format!("step = {step}"));
        self.write_output(base, &mut lines);
        lines.join("\n") + "\n"
    }

    fn head(&self, base: Base) -> Vec<String> {
        let mut lines = vec![format!("format = {FORMAT}")];
        lines.extend(
            (!self.sketch.has_layers()).then(|| format!("sketch = {}", quoted(self.sketch.name))),
        );
        if let Some(code) = &self.code {
            lines.push(format!("code = {}", file(&code.path, code.checksum, "", base)));
        }
        lines
    }

    fn write_output(&self, base: Base, lines: &mut Vec<String>) {
        let output = &self.output;
        let entries = [
            output.size.map(|size| format!("size = {size:?}")),
            output.fps.map(|fps| format!("fps = {fps}")),
            output.shutter.map(|degrees| format!("shutter = {degrees}")),
            output.samples.map(|samples| format!("samples = {samples}")),
            output.deep.then(|| "depth = 16".into()),
            match output.alpha {
                Alpha::Opaque => None,
                Alpha::Srgb => Some("transparent = true".into()),
                Alpha::Linear => Some("transparent = \"linear\"".into()),
            },
            output.dither.then(|| "dither = true".into()),
            output.paper.map(|paper| format!("paper = \"{paper}\"")),
            output.margin.map(|margin| format!("margin = \"{margin}mm\"")),
            output.dpi.map(|dpi| format!("dpi = {dpi}")),
            output.pens.as_ref().map(|pens| match pens {
                Pens::Count(count) => format!("pens = {count}"),
                Pens::Owned(pens) => {
                    let texts: Vec<_> = pens.iter().map(|pen| quoted(&pen.text())).collect();
                    format!("pens = [{}]", texts.join(", "))
                }
            }),
            match output.nib {
                Nib::Unset => None,
                Nib::Raw => Some("nib = \"none\"".into()),
                Nib::Width(width) => Some(format!("nib = \"{width}mm\"")),
            },
            output.bleed.map(|bleed| format!("bleed = \"{bleed}mm\"")),
            output.marks.then(|| "marks = true".into()),
            output.inks.as_ref().map(|inks| {
                let texts: Vec<_> = inks.items().map(|ink| quoted(&ink)).collect();
                format!("inks = [{}]", texts.join(", "))
            }),
            (output.profile.as_ref())
                .map(|own| format!("profile = {}", file(&own.path, own.checksum, "", base))),
        ];
        table(lines, "[output]", entries);
    }
}

fn trait_entries(
    known: &Trait,
    assignment: &dyn Fn(usize, &Value) -> String,
    base: Base,
) -> Vec<String> {
    let (key, variants) = (quoted_key(&known.name), known.variants());
    let weights: Vec<_> = variants.iter().map(|variant| variant.weight).collect();
    let more = [
        weights.iter().any(|&weight| weight != 1.0).then(|| format!("weights = {weights:?}")),
        (known.key != known.name).then(|| format!("key = {}", quoted(&known.key))),
    ];
    let rest: String = more.iter().flatten().map(|entry| format!(", {entry}")).collect();
    if let Spread::Between(_, ends) = &known.spread {
        let [from, to] = ends.each_ref().map(|end| literal(end, base));
        return vec![format!("{key} = {{ from = {from}, to = {to}{rest} }}")];
    }
    if variants[0].name.is_none() {
        let values = variants.iter().map(|variant| literal(&variant.set[0].1, base));
        let list = format!("[{}]", values.collect::<Vec<_>>().join(", "));
        return vec![match rest.is_empty() {
            true => format!("{key} = {list}"),
            false => format!("{key} = {{ of = {list}{rest} }}"),
        }];
    }
    let options = variants.iter().map(|variant| {
        let set: Vec<_> =
            variant.set.iter().map(|(index, value)| assignment(*index, value)).collect();
        let name = quoted_key(variant.name.as_deref().unwrap_or_default());
        format!("{key}.of.{name} = {{ {} }}", set.join(", "))
    });
    options.chain(more.iter().flatten().map(|entry| format!("{key}.{entry}"))).collect()
}

/// A key that the user chose, in quotes if it needs them.
fn quoted_key(key: &str) -> String {
    if key.to_toml_key() == key { key.into() } else { quoted(key) }
}

fn sound_entries(sound: &Sound, base: Base) -> Vec<Option<String>> {
    let path = sound.path.as_ref().map(|path| file(path, sound.checksum, "", base));
    let start = (sound.start > 0).then(|| format!("start = {}", sound.start));
    let mut entries = vec![path.map(|path| format!("file = {path}")), start];
    let band = |(band, name)| Some(format!("{name} = \"{}\"", sound.write_band(band)));
    entries.extend(BANDS.iter().enumerate().filter(|_| !sound.steps.is_empty()).map(band));
    entries
}

/// Adds a table, unless it has no entries.
fn table(lines: &mut Vec<String>, header: &str, entries: impl IntoIterator<Item = Option<String>>) {
    let mut entries = entries.into_iter().flatten().peekable();
    if entries.peek().is_some() {
        lines.push(format!("\n{header}"));
        lines.extend(entries);
    }
}

/// Adds a list of tables, unless it is empty.
fn list(
    lines: &mut Vec<String>,
    name: &str,
    items: impl ExactSizeIterator<Item = Vec<Option<String>>>,
    layout: Lists,
) {
    if layout == Lists::AsTables || items.len() == 0 {
        return items.for_each(|entries| table(lines, &format!("[[{name}]]"), entries));
    }
    let inline = |entries: Vec<_>| {
        format!("{{{}}}", entries.into_iter().flatten().collect::<Vec<String>>().join(","))
    };
    lines.push(format!("{name} = [{}]", items.map(inline).collect::<Vec<_>>().join(",")));
}

/// A string on one line, without the two characters that TOML allows and XML does not.
fn quoted(text: &str) -> String {
    let quoted = TomlStringBuilder::new(text).as_basic().to_toml_value();
    quoted.replace('\u{fffe}', "\\ufffe").replace('\u{ffff}', "\\uffff")
}

fn literal(value: &Value, base: Base) -> String {
    match value {
        Value::Number(number) => format!("{number:?}"),
        Value::Integer(_) | Value::Switch(_) | Value::Seed(Some(_)) => value.to_string(),
        Value::Times(times) => format!("{:?}", times.seconds()),
        Value::Points(points) => {
            let point = |position: &Position| literal(&Value::Point(*position), base);
            format!("[{}]", points.0.iter().map(point).collect::<Vec<_>>().join(", "))
        }
        Value::Layers(Some(names)) => {
            format!("[{}]", names.iter().map(|name| quoted(name)).collect::<Vec<_>>().join(", "))
        }
        Value::Point(position) if *position == position.units.into() => {
            format!("{:?}", <[f32; 2]>::from(position.units))
        }
        Value::File(Some(named)) => {
            let bright = if named.takes_bright { ", bright = true" } else { "" };
            let options = match named.timing {
                FrameTiming::Own => bright.into(),
                FrameTiming::Rate(rate) => format!("{bright}, fps = {rate}"),
                FrameTiming::Still => format!("{bright}, still = true"),
            };
            file(&named.path, named.checksum, &options, base)
        }
        _ => quoted(&value.to_string()),
    }
}

/// `options` are further keys, each after a comma.
fn file(path: &Path, checksum: Option<u32>, options: &str, base: Base) -> String {
    let path = quoted(&base.name(path));
    let checksum =
        checksum.map_or(String::new(), |checksum| format!(", checksum = {checksum:#010x}"));
    match checksum + options {
        more if more.is_empty() => path,
        more => format!("{{ path = {path}{more} }}"),
    }
}
