//! `list` and `params`.

use serde_json::json;

use crate::canvas::Palette;
use crate::error::Result;
use crate::piece::Piece;
use crate::sketch::{Catalog, Entry, Kind, Preset, Spec};

/// Rows with their columns lined up.
fn table<const N: usize>(rows: Vec<[String; N]>) -> String {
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
    let rows = catalog.sketches.iter().map(|entry| [entry.name, entry.description]);
    table(rows.map(|row| row.map(String::from)).collect())
}

pub fn presets(catalog: &Catalog) -> Result<String> {
    let row = |&preset: &Preset| {
        let sketch = preset.piece(catalog)?.sketch().name;
        Ok([preset.name, sketch, preset.description()].map(String::from))
    };
    Ok(table(catalog.presets.iter().map(row).collect::<Result<_>>()?))
}

pub fn params(Piece { sketch, traits, .. }: &Piece) -> String {
    let row = |spec: &Spec| {
        let restart = if spec.restart { " A change restarts the sketch." } else { "" };
        let draw = if spec.draw { " It only draws." } else { "" };
        let effect = format!("{}{restart}{draw}", spec.doc);
        [spec.name.into(), spec.default.to_string(), spec.allowed(), effect]
    };
    let header = ["NAME", "DEFAULT", "VALUES", "EFFECT"].map(String::from);
    let named = traits.iter().filter_map(|known| {
        let options = known.variants().iter().map(|variant| variant.name.as_deref());
        let options = options.collect::<Option<Vec<_>>>().filter(|options| !options.is_empty())?;
        Some([
            known.name.clone(),
            String::new(),
            options.join(", "),
            "A trait, which the seed chooses.".into(),
        ])
    });
    let rows = sketch.specs.iter().map(row).chain(named);
    let mut text = table(std::iter::once(header).chain(rows).collect());
    if sketch.specs.iter().any(|spec| spec.kind == Kind::Palette) {
        text += &format!("\nPalettes: {}\n", Palette::names().join(", "));
    }
    text
}

pub fn params_json(sketch: &Entry) -> String {
    let params: Vec<_> = sketch.specs.iter().map(Spec::to_json).collect();
    let all = json!({ "sketch": sketch.name, "description": sketch.description, "canvas": sketch.canvas, "params": params });
    format!("{all:#}\n")
}
