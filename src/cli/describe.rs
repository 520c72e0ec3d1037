//! `list` and `params`.

use serde_json::json;

use crate::canvas::Palette;
use crate::error::Result;
use crate::sketch::{Catalog, Entry, FileKind, Kind, Preset, Spec, Value};

/// Rows with their columns lined up.
fn table<const N: usize>(rows: &[[String; N]]) -> String {
    let widths: [usize; N] =
        std::array::from_fn(|i| rows.iter().map(|row| row[i].chars().count()).max().unwrap_or(0));
    let line = |row: &[String; N]| {
        let cells: Vec<_> =
            row.iter().zip(widths).map(|(cell, width)| format!("{cell:width$}")).collect();
        format!("{}\n", cells.join("  ").trim_end())
    };
    rows.iter().map(line).collect()
}

pub fn list(catalog: &Catalog) -> String {
    table(
        &catalog
            .sketches
            .iter()
            .map(|entry| [entry.name, entry.description].map(String::from))
            .collect::<Vec<_>>(),
    )
}

pub fn presets(catalog: &Catalog) -> Result<String> {
    let row = |&preset: &Preset| {
        Ok([preset.name, preset.piece(catalog)?.sketch.name, preset.description()]
            .map(String::from))
    };
    Ok(table(&catalog.presets.iter().map(row).collect::<Result<Vec<_>>>()?))
}

pub fn params(sketch: &Entry) -> String {
    let row = |spec: &Spec| {
        let restart = if spec.restart { " A change restarts the sketch." } else { "" };
        [
            spec.name.into(),
            spec.default.to_string(),
            spec.allowed(),
            format!("{}{restart}", spec.doc),
        ]
    };
    let header = ["NAME", "DEFAULT", "VALUES", "EFFECT"].map(String::from);
    let mut text =
        table(&std::iter::once(header).chain(sketch.specs.iter().map(row)).collect::<Vec<_>>());
    if sketch.specs.iter().any(|spec| spec.kind == Kind::Palette) {
        text += &format!("\nPalettes: {}\n", palettes().join(", "));
    }
    text
}

fn palettes() -> Vec<String> {
    Palette::named().map(|palette| palette.to_string()).collect()
}

pub fn params_json(sketch: &Entry) -> String {
    let describe = |spec: &Spec| {
        let (kind, choices) = match spec.kind {
            Kind::Number | Kind::Drift => ("number", None),
            Kind::Integer => ("integer", None),
            Kind::Switch => ("switch", None),
            Kind::Choice(names) => ("choice", Some(json!(names))),
            Kind::Color => ("color", None),
            Kind::Palette => ("palette", Some(json!(palettes()))),
            Kind::Text => ("text", None),
            Kind::Formula => ("formula", None),
            // Masks had the name "image" first.
            Kind::File(FileKind::Mask) => ("image", None),
            Kind::File(FileKind::Image) => ("picture", None),
            Kind::File(FileKind::Shape) => ("shape", None),
            Kind::File(FileKind::Font) => ("font", None),
        };
        let text = spec.default.to_string();
        let default = match spec.default {
            Value::Number(_) | Value::Integer(_) | Value::Switch(_) => {
                text.parse().unwrap_or_default()
            }
            _ => json!(text),
        };
        let mut entry = json!({ "name": spec.name, "kind": kind, "default": default, "doc": spec.doc, "restart": spec.restart });
        if spec.default.number().is_some() {
            let [min, max] = spec
                .range
                .map(|end| if spec.kind == Kind::Integer { json!(end as u32) } else { json!(end) });
            (entry["min"], entry["max"], entry["log"]) = (min, max, json!(spec.log));
        }
        if let Some(group) = spec.groups.first() {
            entry["group"] = json!(group.name);
        }
        if let Some(choices) = choices {
            entry["choices"] = choices;
        }
        entry
    };
    let params: Vec<_> = sketch.specs.iter().map(describe).collect();
    format!(
        "{:#}\n",
        json!({ "sketch": sketch.name, "description": sketch.description, "canvas": sketch.canvas, "params": params })
    )
}
