//! Reading `[[guides]]`.

use std::sync::Arc;

use super::literal::Node;
use super::reader::{Reader, Within};
use crate::error::{Error, Result, find_name};
use crate::limits;
use crate::piece::Piece;
use crate::sketch::{Entry, GuideEntry, GuideKind, Value, check_guide_name, free_layer_name};

/// A guide's table, as far as it can be read before all the guides are known.
struct Table<'n, 't> {
    node: &'n Node<'t>,
    kind: GuideKind,
    /// Each with its key.
    entries: Vec<(&'static str, &'n Node<'t>)>,
}

impl<'n, 't> Table<'n, 't> {
    fn get(&self, key: &str) -> Option<&'n Node<'t>> {
        self.entries.iter().find(|entry| entry.0 == key).map(|entry| entry.1)
    }
}

/// The guides of a piece. They are named before any value is read, since a layer's formula may use them.
pub(super) struct GuideTables<'n, 't>(Vec<Table<'n, 't>>);

impl<'n, 't> GuideTables<'n, 't> {
    pub fn read(reader: Reader, node: Option<&'n Node<'t>>) -> Result<Self> {
        if node.is_some() && reader.within == Some(Within::Layer) {
            return Err(Error::usage(
                "it has guides, so it cannot be a layer; copy its values from `info`",
            ));
        }
        let nodes = reader.list(node, "guides")?.iter().take(limits::GUIDES + 1);
        nodes.map(|node| read_table(reader, node)).collect::<Result<_>>().map(Self)
    }

    /// A sketch or a stack with these guides.
    pub fn add_to(&self, reader: Reader, sketch: &Arc<Entry>) -> Result<Arc<Entry>> {
        let name = |table: &Table| {
            reader.optional(table.get("name"), "name", |text| Ok(text.trim().to_owned()))
        };
        let typed = self.0.iter().map(name).collect::<Result<Vec<_>>>()?;
        let mut names: Vec<String> = Vec::new();
        for (table, own) in self.0.iter().zip(&typed) {
            let layers = sketch.layers.iter().map(|layer| layer.name);
            let taken: Vec<_> = layers.chain(names.iter().map(String::as_str)).collect();
            let later = typed.iter().flatten().map(String::as_str);
            let usual = || {
                free_layer_name(
                    table.kind.name(),
                    &Vec::from_iter(later.chain(taken.iter().copied())),
                )
            };
            let name = own.clone().unwrap_or_else(usual);
            let checked = check_guide_name(&name, &taken, names.len());
            checked
                .map_err(|error| reader.refuse(table.get("name").unwrap_or(table.node), error))?;
            names.push(name);
        }
        let named = names.iter().zip(&self.0).map(|(name, table)| (&**name, table.kind));
        Ok(sketch.with_guides(&Vec::from_iter(named)))
    }

    /// Gives their values to a piece whose sketch has them.
    pub fn fill(&self, reader: Reader, piece: &mut Piece) -> Result<()> {
        let sketch = piece.sketch.clone();
        self.0
            .iter()
            .zip(&sketch.guides)
            .try_for_each(|(table, guide)| read_values(reader, table, guide, piece))
    }
}

fn read_table<'n, 't>(reader: Reader, node: &'n Node<'t>) -> Result<Table<'n, 't>> {
    let mut entries = node.get_ref().as_table().into_iter().flatten();
    let kind = entries.find(|(key, _)| key.get_ref().eq_ignore_ascii_case("kind")).ok_or_else(|| {
        reader.refuse(node, "a guide needs a kind: curve, vortex, attractor or obstacle, as in kind = \"curve\"")
    })?;
    let names = GuideKind::ALL.map(GuideKind::name);
    let kind = GuideKind::ALL
        [reader.scalar(kind.1, "", |text| find_name("kind of guide", text, names))?];
    let own = kind.declared().iter().map(|spec| spec.name);
    let layer = (kind == GuideKind::Obstacle).then_some("layer");
    let keys: Vec<_> = ["name", "kind"].into_iter().chain(own).chain(layer).collect();
    let entries = reader.entries(Some(node), &format!("key of {}", kind.name()), &keys)?;
    let table = Table {
        node,
        kind,
        entries: entries.into_iter().map(|(key, node)| (keys[key], node)).collect(),
    };
    let has = |key| table.get(key).is_some();
    let problem = match kind {
        GuideKind::Curve if !has("points") => {
            "a curve needs points, as in points = [[100, 500], [400, 100], [700, 500]]"
        }
        GuideKind::Obstacle if has("layer") && has("file") => {
            "an obstacle has a layer or a file, not both; give each its own [[guides]]"
        }
        GuideKind::Obstacle if !["points", "layer", "file"].into_iter().any(has) => {
            "an obstacle needs points, or a layer as in layer = \"title\", or an SVG as in file = \"logo.svg\""
        }
        _ => return Ok(table),
    };
    Err(reader.refuse(node, problem))
}

fn read_values(reader: Reader, table: &Table, guide: &GuideEntry, piece: &mut Piece) -> Result<()> {
    for &(key, node) in &table.entries {
        let Some(index) = guide.setting(if key == "layer" { "file" } else { key }) else {
            continue;
        };
        let layer = |name: &str| match piece.sketch.has_layers() {
            true => Ok(Value::Layer(piece.sketch.layers[piece.sketch.layer_named(name)?].name)),
            false => Err(Error::usage("the piece has one sketch and no [[layers]]")),
        };
        piece.values[index] = match key {
            "layer" => reader.scalar(node, key, layer)?,
            _ => reader.value(piece.spec(index), node)?,
        };
    }
    Ok(())
}
