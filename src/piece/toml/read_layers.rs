//! Reading `[[layers]]`.

use std::path::Path;
use std::sync::Arc;

use super::literal::Node;
use super::read_guides::GuideTables;
use super::reader::{Reader, Within};
use crate::error::{Error, Result, find_name, nearest_name};
use crate::piece::{Edit, Piece};
use crate::sketch::{Catalog, Entry, LayerSettings, Matte, check_layer_name, free_layer_name};
use crate::timeline::Changes;

/// The keys of a layer's table that are not its settings.
const OWN_KEYS: [&str; 4] = ["name", "sketch", "preset", "params"];

/// Reads the text of a preset. It is handed in, since it is what reads the layers.
pub(super) type ReadPiece = fn(Reader) -> Result<Piece>;

/// A layer's table, as far as it can be read before all the layers are known.
struct Table<'n, 't> {
    name: String,
    /// The sketch with its defaults, or the preset.
    source: Piece,
    params: Option<&'n Node<'t>>,
    /// By their positions among a layer's settings.
    settings: Vec<(usize, &'n Node<'t>)>,
}

/// A piece with these layers and guides, and the values that the layers give its parameters.
pub(super) fn read_layers(
    reader: Reader,
    node: &Node,
    guides: &GuideTables,
    read_piece: ReadPiece,
) -> Result<(Piece, Changes)> {
    if reader.within == Some(Within::Layer) {
        return Err(Error::usage(
            "it has layers of its own, so it cannot be one; copy those from `info`",
        ));
    }
    let mut tables: Vec<Table> = Vec::new();
    for node in reader.list(Some(node), "layers")? {
        let taken: Vec<_> = tables.iter().map(|table| &*table.name).collect();
        tables.push(read_table(reader, node, &taken, read_piece)?);
    }
    let Some(lowest) = tables.first() else {
        return Err(reader.refuse(node, "there are no layers; start each with [[layers]]"));
    };
    let stack: Vec<_> =
        tables.iter().map(|table| (&*table.name, table.source.sketch.clone())).collect();
    let sketch = guides.add_to(reader, &Entry::layered(&stack))?;
    let (mut piece, mut given) =
        (Piece { canvas: lowest.source.canvas, ..Piece::of(&sketch, 0) }, Vec::new());
    for (place, (table, layer)) in tables.iter().zip(&sketch.layers).enumerate() {
        // The finish is the whole picture's, so it would suit only a layer that is always there.
        let has_times = table
            .settings
            .iter()
            .any(|setting| LayerSettings::declared()[setting.0].name == "show");
        piece.fill_layer(place, &table.source, place == 0 && !has_times);
        let own = &layer.sketch.names()[..layer.params.len()];
        // An option of a preset's trait is picked as `--set` picks one.
        let traits =
            table.source.traits.iter().map(|known| &*known.name).filter(|name| !own.contains(name));
        let names: Vec<_> = own.iter().copied().chain(traits).collect();
        let mut nodes = Vec::new();
        for (found, node) in reader.entries(table.params, "parameter", &names)? {
            if found < own.len() {
                nodes.push((layer.params.start + found, node));
                continue;
            }
            let name = format!("{}.{}", layer.name, names[found]);
            let option = |text: &str| {
                Edit::parse(&piece, &name, text, |spec| spec.parse(text, Path::new("")))
            };
            piece.apply(reader.scalar(node, "", option)?, 0)?;
        }
        nodes.extend(
            table.settings.iter().map(|&(found, node)| (layer.settings.start + found, node)),
        );
        for (index, node) in nodes {
            if sketch.is_matte(index) {
                reader.scalar(node, "matte", |text| check_matte(text, &sketch, place))?;
            }
            // Such as `size`, which a layer and its type both have.
            let namesake = layer
                .short(sketch.specs[index].name)
                .strip_prefix("layer.")
                .filter(|name| own.contains(name));
            let value =
                reader.value(&sketch.specs[index], node).map_err(|error| match namesake {
                    Some(name) => error
                        .and(format_args!("for the sketch's own, write params = {{ {name} = … }}")),
                    None => error,
                })?;
            piece.apply(Edit::Set(index, value.clone()), 0)?;
            sketch.check_links(&piece.values).map_err(|(_, error)| reader.refuse(node, error))?;
            given.push((index, value));
        }
    }
    Ok((piece, given))
}

/// Says more of a wrong matte than its list of choices would.
fn check_matte(text: &str, sketch: &Entry, own: usize) -> Result<()> {
    let name = text.trim().trim_start_matches('!');
    if !name.eq_ignore_ascii_case(Matte::NONE) && sketch.layer_named(name)? == own {
        return Err(Error::usage(format!("{name} cannot be its own matte; name another layer")));
    }
    Ok(())
}

fn read_table<'n, 't>(
    reader: Reader,
    node: &'n Node<'t>,
    taken: &[&str],
    read_piece: ReadPiece,
) -> Result<Table<'n, 't>> {
    let settings = LayerSettings::declared().iter().map(|spec| spec.name);
    let keys: Vec<_> = OWN_KEYS.into_iter().chain(settings).collect();
    let (mut own, mut settings) = ([None; OWN_KEYS.len()], Vec::new());
    check_placing(reader, node, &keys)?;
    for (found, node) in reader.entries(Some(node), "key", &keys)? {
        match found.checked_sub(OWN_KEYS.len()) {
            Some(setting) => settings.push((setting, node)),
            None => own[found] = Some(node),
        }
    }
    let [name, sketch, preset, params] = own;
    let all = reader.catalog.for_layers();
    let (source, usual_name) = match (sketch, preset) {
        (Some(sketch), None) => reader.scalar(sketch, "", |name| {
            let sketch = all.find(name).map_err(|error| advise(error, name, &all))?;
            Ok((Piece::of(sketch, 0), sketch.name))
        })?,
        (None, Some(preset)) => reader.scalar(preset, "", |name| {
            if let Ok(Entry { name, .. }) = all.find(name).map(Arc::as_ref) {
                return Err(Error::usage(format!("{name} is a sketch; write sketch = \"{name}\"")));
            }
            let preset = all.presets
                [find_name("preset", name, all.presets.iter().map(|preset| preset.name))?];
            let (path, catalog) = (Path::new(preset.name), reader.catalog.home_of(preset));
            let piece = read_piece(Reader {
                text: preset.text,
                path,
                catalog,
                within: Some(Within::Layer),
            });
            Ok((piece.map_err(|error| error.at(preset.name))?, preset.name))
        })?,
        _ => {
            return Err(reader.refuse(
                node,
                "a layer needs either a sketch or a preset, as in sketch = \"text\"",
            ));
        }
    };
    let typed = reader.optional(name, "name", |text| Ok(text.trim().to_owned()))?;
    let chosen = typed.unwrap_or_else(|| free_layer_name(usual_name, taken));
    check_layer_name(&chosen, taken, taken.len())
        .map_err(|error| reader.refuse(name.unwrap_or(node), error))?;
    Ok(Table { name: chosen, source, params, settings })
}

fn advise(error: Error, name: &str, all: &Catalog) -> Error {
    match all.preset(name) {
        Some(preset) => {
            Error::usage(format!("{0} is a preset; write preset = \"{0}\"", preset.name))
        }
        None if nearest_name(name, all.sketches.iter().map(|entry| entry.name)).is_some() => error,
        None => error.and("for a sketch of your own, add --code FILE"),
    }
}

/// Fails for a key that is known, but not in a layer's table.
fn check_placing(reader: Reader, table: &Node, keys: &[&str]) -> Result<()> {
    let all = reader.catalog.for_layers();
    for (key, _) in table.get_ref().as_table().into_iter().flatten() {
        let name: &str = key.get_ref();
        let advice = match name {
            _ if keys.contains(&name) => continue,
            "drive" | "vary" | "origin" => {
                format!("it belongs to the piece; write [{name}], and under it LAYER.NAME = …")
            }
            _ if all.sketches.iter().any(|entry| entry.position(name).is_some()) => {
                format!("it is a parameter; write params = {{ {name} = … }}")
            }
            _ => continue,
        };
        return Err(
            reader.wrong(key.span().start, format!("a layer has no key {name}, as {advice}"))
        );
    }
    Ok(())
}
