//! Reading `[looks]`.

use super::literal::Node;
use super::reader::{Reader, parse_seed};
use crate::error::Result;
use crate::piece::Piece;
use crate::piece::looks::{LOOKS, Looks, OWN_KEYS};

/// The rest of the piece must have been read, since a look has whatever it leaves out from there.
pub(super) fn read_looks(reader: Reader, piece: &Piece, node: &Node) -> Result<Looks> {
    let table = node.get_ref().as_table();
    if !table.is_some_and(|table| table.values().all(|look| look.get_ref().is_table())) {
        let advice =
            "start each look with its number, from [looks.1] to [looks.9], on a line of its own";
        return Err(reader.refuse(node, advice));
    }
    let specs = &piece.sketch().specs;
    let mut looks = piece.looks.clone();
    for (slot, table) in reader.entries(Some(node), "look", &LOOKS)? {
        let (mut seed, mut given) = (None, Vec::new());
        for (key, node) in reader.parameters(Some(table), &piece.sketch, &OWN_KEYS)? {
            let more = match key.checked_sub(OWN_KEYS.len()) {
                Some(index) => vec![(index, reader.value(&specs[index], node)?)],
                None if OWN_KEYS[key] == "seed" => {
                    seed = Some(reader.scalar(node, "seed", parse_seed)?);
                    continue;
                }
                None => reader.changes(piece, Some(node))?,
            };
            for (index, value) in more {
                if given.iter().any(|(known, _)| *known == index) {
                    let twice = format!("{} is given twice; keep one", specs[index].name);
                    return Err(reader.refuse(node, twice));
                }
                given.push((index, value));
            }
        }
        looks[slot] = Some(piece.complete(seed, given));
    }
    Ok(looks)
}
