//! Reading `[vary]`.

use std::collections::BTreeSet;
use std::path::Path;

use toml::de::DeValue;

use super::literal::Node;
use super::reader::{Reader, flattened};
use crate::error::Result;
use crate::piece::Piece;
use crate::piece::traits::{Spread, Trait, Variant};
use crate::sketch::Catalog;
use crate::timeline::{Changes, value_in};
use crate::units::parse_number;

const FORMS: &str = "a list, as in [1, 2]; a range, as in { from = 1, to = 2 }; \
                     or a list with weights, as in { of = [1, 2], weights = [9, 1] }";

/// The trait that `name = text` stands for. `path` is for messages.
pub(crate) fn parse_trait(piece: &Piece, name: &str, text: &str, path: &Path) -> Result<Trait> {
    let reader = Reader { text, path, catalog: &Catalog::default(), within: None };
    let node = DeValue::parse(text).map_err(|error| reader.syntax(&error))?;
    read_trait(reader, piece, name, 0, &node)
}

pub(super) fn read_traits(reader: Reader, piece: &Piece, node: &Node) -> Result<Vec<Trait>> {
    let advice = "write [vary] on a line of its own, and each parameter under it";
    let table = node.get_ref().as_table().ok_or_else(|| reader.refuse(node, advice))?;
    let names = piece.sketch().names();
    let mut traits: Vec<Trait> = Vec::new();
    for (key, start, node) in flattened(table, &names) {
        let new = read_trait(reader, piece, &key, start, node)?;
        let taken: Vec<_> = traits.iter().flat_map(Trait::parameters).collect();
        let twice = new.parameters().into_iter().find(|index| taken.contains(index));
        let namesake = traits.iter().any(|old| old.name == new.name).then_some(&*new.name);
        if let Some(name) = twice.map(|index| names[index]).or(namesake) {
            return Err(reader.wrong(start, format!("{name} is varied twice; keep one")));
        }
        traits.push(new);
    }
    Ok(traits)
}

/// Warns of values under `[params]` that a draw replaces. Every export lists them, and they look
/// as if they could be edited.
pub(super) fn warn_of_unused(reader: Reader, piece: &Piece, given: &Changes) {
    let is_default = |known: &Trait, change| {
        let mut variants = known.variants().iter();
        variants.any(|variant| variant.name.is_some() && variant.set.contains(change))
    };
    let varied = given
        .iter()
        .filter(|change| piece.trait_of(change.0).is_some_and(|known| !is_default(known, *change)));
    let (used, unused): (Vec<_>, Vec<_>) =
        varied.partition(|(index, value)| piece.draws(piece.seed, *index, value));
    // When they are all out of date, it is the seed that was edited.
    for (index, _) in unused.iter().filter(|_| unused.len() == 1 || !used.is_empty()) {
        let (file, name) = (reader.path.display(), piece.spec(*index).name);
        crate::warning::warn(format!(
            "{file}: the seed draws {name}, so its value under [params] is not used; take it out of [vary], or give --set"
        ));
    }
}

fn read_trait(
    reader: Reader,
    piece: &Piece,
    key: &str,
    start: usize,
    node: &Node,
) -> Result<Trait> {
    let [from, to, of, weights, draw_key] = match node.get_ref().is_table() {
        true => reader.fields(node, ["from", "to", "of", "weights", "key"])?,
        false => [None, None, Some(node), None, None],
    };
    let draw_key = reader.optional(draw_key, "key", |text| Ok(text.to_owned()))?;
    let keyed = |found: Trait| Trait { key: draw_key.unwrap_or(found.key), ..found };
    let parameter = || {
        let index = piece.sketch.index_of(key).map_err(|error| {
            reader.wrong(start, reader.misplaced(key, &[]).unwrap_or(error.to_string()))
        });
        index.map(|index| (index, piece.spec(index)))
    };
    let mut found = match (from, to, of.map(Node::get_ref)) {
        (Some(from), Some(to), None) if weights.is_none() => {
            let (index, spec) = parameter()?;
            let ends = [reader.value(spec, from)?, reader.value(spec, to)?];
            return Trait::between(spec, index, ends)
                .map(keyed)
                .map_err(|error| reader.wrong(start, error));
        }
        (None, None, Some(DeValue::Array(items))) => {
            let (index, spec) = parameter()?;
            let values = items.iter().map(|item| reader.value(spec, item));
            Trait::among(spec, index, values.collect::<Result<Vec<_>>>()?)
        }
        (None, None, Some(DeValue::Table(options))) => {
            let named = options.iter().map(|(name, set)| {
                let name = Some(name.get_ref().to_string());
                Ok(Variant { name, weight: 1.0, set: reader.changes(piece, Some(set))? })
            });
            let variants = completed(named.collect::<Result<_>>()?, piece);
            Trait::new(key, Spread::Among(variants))
        }
        _ => {
            parameter()?;
            return Err(reader.wrong(start, format!("{key}: expected {FORMS}")));
        }
    };
    if found.variants().first().is_none_or(|first| first.set.is_empty()) {
        return Err(reader.wrong(start, format!("{key} has no values to choose from")));
    }
    if let (Some(weights), Spread::Among(variants)) = (weights, &mut found.spread) {
        read_weights(reader, key, weights, variants)?;
    }
    Ok(keyed(found))
}

fn read_weights(reader: Reader, key: &str, node: &Node, variants: &mut [Variant]) -> Result<()> {
    let (items, count) = (node.get_ref().as_array(), variants.len());
    let wrong = |problem: String| reader.refuse(node, format!("{key}: {problem}"));
    let items = items.ok_or_else(|| wrong("weights are a list, as in [9, 1]".into()))?;
    if items.len() != count {
        let given = items.len();
        return Err(wrong(format!(
            "the values number {count} and the weights {given}; give each value one weight"
        )));
    }
    for (variant, item) in variants.iter_mut().zip(items) {
        let place = format!("{key}: weights");
        variant.weight = reader.scalar(item, &place, |text| parse_number(text, 0.0..=1e9))? as f32;
    }
    match variants.iter().any(|variant| variant.weight > 0.0) {
        true => Ok(()),
        false => Err(wrong("every weight is 0, so nothing can be drawn".into())),
    }
}

/// Each option with the piece's own value for whatever only others set.
fn completed(variants: Vec<Variant>, piece: &Piece) -> Vec<Variant> {
    let changes = variants.iter().flat_map(|variant| &variant.set);
    let all: BTreeSet<_> = changes.map(|change| change.0).collect();
    let complete = |variant: Variant| {
        let own = |index| value_in(&variant.set, index).unwrap_or(piece.value(index)).clone();
        Variant { set: all.iter().map(|&index| (index, own(index))).collect(), ..variant }
    };
    variants.into_iter().map(complete).collect()
}
