//! A catalog's declarations as JSON, and back.

use std::sync::Arc;

use serde_json::{Value as Json, json};

use super::wire::pair;
use crate::sketch::{Catalog, Entry, FileKind, Group, Kind, Origin, Preset, Spec, Value};

/// A kind goes by its position here, or as its list of choices. New ones go last.
const KINDS: [Kind; 12] = [
    Kind::Number,
    Kind::Drift,
    Kind::Integer,
    Kind::Switch,
    Kind::Color,
    Kind::Palette,
    Kind::Text,
    Kind::File(FileKind::Mask),
    Kind::File(FileKind::Image),
    Kind::File(FileKind::Shape),
    Kind::File(FileKind::Font),
    Kind::Formula,
];

pub(super) fn write(catalog: &Catalog) -> Json {
    let spec = |spec: &Spec| {
        let kind = match spec.kind {
            Kind::Choice(names) => json!(names),
            plain => json!(KINDS.iter().position(|&kind| kind == plain)),
        };
        // As text, because JSON has no infinity, and its reader may miss the last bit.
        let range = spec.range.map(|end| end.to_string());
        json!({
            "name": spec.name, "doc": spec.doc, "kind": kind, "default": spec.default.to_string(),
            "range": range, "log": spec.log, "restart": spec.restart,
            "groups": spec.groups.iter().map(|group| json!([group.name, group.doc])).collect::<Json>(),
        })
    };
    let entry = |entry: &Arc<Entry>| {
        json!({
            "name": entry.name, "description": entry.description, "canvas": entry.canvas,
            "params": entry.specs.iter().map(spec).collect::<Json>(),
        })
    };
    let mut all: Json = catalog.sketches.iter().map(entry).collect();
    all[0]["presets"] =
        catalog.presets.iter().map(|preset| json!([preset.name, preset.text])).collect();
    all
}

/// Names last as long as the program, which costs a few hundred bytes a build.
fn name(json: &Json) -> Option<&'static str> {
    Some(json.as_str()?.to_owned().leak())
}

pub(super) fn read(json: &Json, origin: &Origin) -> Option<Catalog> {
    let entry = |json: &Json| {
        let specs = json["params"].as_array()?.iter().map(read_spec).collect::<Option<_>>()?;
        let specs = Spec::with_scope(specs).into_iter().map(|spec| spec.checked().ok());
        let specs = specs.collect::<Option<_>>()?;
        let (called, description) = (name(&json["name"])?, name(&json["description"])?);
        Some(
            Entry::elsewhere(called, description, pair(&json["canvas"])?, specs, origin.clone())
                .into(),
        )
    };
    let entries: Vec<_> = json.as_array()?.iter().map(entry).collect::<Option<_>>()?;
    let preset = |json: &Json| Some(Preset { name: name(&json[0])?, text: name(&json[1])? });
    let presets =
        json[0]["presets"].as_array().into_iter().flatten().map(preset).collect::<Option<_>>()?;
    (!entries.is_empty()).then_some(Catalog { sketches: entries, presets, source: &[] })
}

/// Its default is still text.
fn read_spec(json: &Json) -> Option<Spec> {
    let kind = match json["kind"].as_array() {
        Some(names) => Kind::Choice(names.iter().map(name).collect::<Option<Vec<_>>>()?.leak()),
        None => *KINDS.get(json["kind"].as_u64()? as usize)?,
    };
    let end = |index: usize| json["range"][index].as_str()?.parse().ok();
    let group = |json: &Json| Some(Group { name: name(&json[0])?, doc: json[1].as_str()?.into() });
    Some(Spec {
        name: name(&json["name"])?,
        doc: json["doc"].as_str()?.into(),
        kind,
        default: Value::Text(json["default"].as_str()?.into()),
        scope: Default::default(),
        range: [end(0)?, end(1)?],
        log: json["log"].as_bool()?,
        restart: json["restart"].as_bool()?,
        groups: json["groups"].as_array()?.iter().map(group).collect::<Option<_>>()?,
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{drawing::*, prelude::*};

    params! {
        #[allow(dead_code)]
        struct Pen {
            width: f32 = 1.0;
        }
    }

    params! {
        #[allow(dead_code)]
        struct Every {
            /// With "quotes".
            number: f32 = 0.1, 0.1..=f64::INFINITY, log;
            drift: Drift = 0.002, 0.0..=0.05;
            whole: u32 = 3, 1..=9, restart;
            on: bool = true;
            basis: Basis = Basis::Simplex;
            color: Color = "#0c0e14";
            palette: Palette = "#111, #c33";
            text: String = " two\nlines ";
            wind: Formula = "whole * width";
            mask: Option<Mask> = None;
            image: Option<Image> = None;
            logo: Option<Shape> = None;
            font: Font = None;
            /// A group.
            pen: Pen { width = 2.0; };
        }
    }

    struct All;

    impl Sketch for All {
        const NAME: &str = "all";
        type Params = Every;

        fn new(_: &Context, _: &Every) -> Self {
            Self
        }

        fn draw(&self, _: &Context, _: &Every, _: &mut Canvas) {}
    }

    #[test]
    fn every_kind_of_parameter_arrives_as_it_was_declared() {
        let presets = vec![Preset { name: "calm", text: "sketch = \"all\"\n" }];
        let sent = Catalog { presets, ..Catalog::of([Entry::of::<All>()]) };
        let arrived = read(&write(&sent).to_string().parse().unwrap(), &Origin::Program).unwrap();
        assert_eq!((arrived.sketches[0].specs.len(), &arrived.presets), (19, &sent.presets));
        assert_eq!(
            format!("{:?}", arrived.sketches[0].specs),
            format!("{:?}", sent.sketches[0].specs)
        );
    }
}
