//! Carrying the changes to a piece into the text that it was read from, so that the comments, the order and the spelling
//! of all the rest stay as they were typed.

use std::collections::{HashMap, VecDeque};

use toml_edit::{ArrayOfTables, DocumentMut, Item, Table, TableLike, Value};
use toml_parser::lexer::TokenKind;

/// `typed` with what differs between `old` and `new`, which are pieces as we write them. With no `old`, it gets all that
/// `new` says, and keeps nothing else. A comment whose line has gone is put at the end.
pub(super) fn rewritten(typed: &str, old: Option<&str>, new: &str) -> Option<String> {
    let text = typed.replace("\r\n", "\n");
    // What stands above the first key is about the whole file.
    let is_remark = |line: &&str| line.trim().is_empty() || line.trim().starts_with('#');
    let (head, body) =
        text.split_at(text.split_inclusive('\n').take_while(is_remark).map(str::len).sum());
    let (mut document, new): (DocumentMut, DocumentMut) = (body.parse().ok()?, new.parse().ok()?);
    let old = match old {
        Some(old) => old.parse().ok()?,
        None => {
            move_into_layer(&mut document, &new).or_else(|| move_out_of_layer(&mut document, &new));
            document.clone()
        }
    };
    patch(document.as_table_mut(), Some(old.as_table()), new.as_table());

    let mut result = format!("{head}{document}");
    let mut kept = comments(&result);
    let lost = comments(&text).into_iter().filter(|comment| {
        kept.iter().position(|own| own == comment).map(|found| kept.swap_remove(found)).is_none()
    });
    let lost: String = lost.map(|comment| comment + "\n").collect();
    if !lost.is_empty() {
        result = format!("{}\n\n{lost}", result.trim_end());
    }
    Some(if typed.contains("\r\n") { result.replace('\n', "\r\n") } else { result })
}

fn comments(text: &str) -> Vec<String> {
    let tokens =
        toml_parser::Source::new(text).lex().filter(|token| token.kind() == TokenKind::Comment);
    tokens.map(|token| text[token.span().start()..token.span().end()].into()).collect()
}

/// When a piece of one sketch has become a stack, its parameters go under its layer, with their comments.
fn move_into_layer(typed: &mut Table, new: &Table) -> Option<()> {
    new.get("layers")?;
    let mut layer = Table::new();
    let sketch = typed.remove(&spelt(typed, "sketch")?)?;
    layer.insert("sketch", sketch);
    if let Some(Item::Table(mut params)) = spelt(typed, "params").and_then(|key| typed.remove(&key))
    {
        let mut finish = params.clone();
        finish.retain(|key, _| key.starts_with("finish"));
        finish.decor_mut().clear();
        params.retain(|key, _| !key.starts_with("finish"));
        layer.set_position(params.position());
        layer.insert("params", Item::Table(params));
        typed.insert("params", Item::Table(finish));
    }
    typed.insert("layers", Item::ArrayOfTables([layer].into_iter().collect()));
    Some(())
}

/// The reverse, when one layer is left.
fn move_out_of_layer(typed: &mut Table, new: &Table) -> Option<()> {
    let sketch = new.get("sketch").map(meaning)?;
    let layers = typed.get("layers")?.as_array_of_tables()?;
    let layer =
        layers.iter().find(|layer| layer.get("sketch").map(meaning).as_ref() == Some(&sketch))?;
    let mut params = layer.get("params")?.as_table()?.clone();
    if let Some(Item::Table(finish)) = typed.remove("params") {
        params.extend(finish);
    }
    typed.insert("params", Item::Table(params));
    Some(())
}

/// What an item means, whatever its spelling.
fn meaning(item: &Item) -> String {
    match item {
        Item::Value(value) => value_meaning(value),
        Item::Table(table) => table_meaning(table),
        Item::ArrayOfTables(tables) => {
            tables.iter().map(|table| table_meaning(table) + ",").collect()
        }
        Item::None => String::new(),
    }
}

fn table_meaning(table: &dyn TableLike) -> String {
    table.iter().map(|(key, item)| format!("{key:?}=({})", meaning(item))).collect()
}

fn value_meaning(value: &Value) -> String {
    match value {
        Value::String(text) => format!("{:?}", text.value()),
        Value::Integer(number) => number.value().to_string(),
        Value::Float(number) => number.value().to_string(),
        Value::Boolean(on) => on.value().to_string(),
        Value::Datetime(time) => time.value().to_string(),
        Value::Array(values) => values.iter().map(|value| value_meaning(value) + ",").collect(),
        Value::InlineTable(table) => table_meaning(table),
    }
}

/// A key as it is spelt in a table, which may be in another letter case.
fn spelt(table: &dyn TableLike, key: &str) -> Option<String> {
    let other = || table.iter().map(|entry| entry.0).find(|own| own.eq_ignore_ascii_case(key));
    table.contains_key(key).then_some(key).or_else(other).map(String::from)
}

/// The table that holds a key, and the key there. `"finish.bloom"` may have been typed without its quotes.
fn locate<'a>(table: &'a mut dyn TableLike, key: &str) -> (&'a mut dyn TableLike, String) {
    let own = spelt(table, key);
    let inner = key.split_once('.').and_then(|(first, rest)| Some((spelt(table, first)?, rest)));
    match inner
        .filter(|(first, _)| own.is_none() && table.get(first).is_some_and(Item::is_table_like))
    {
        Some((first, rest)) => locate(
            table.get_mut(&first).and_then(Item::as_table_like_mut).expect("it is a table"),
            rest,
        ),
        None => (table, own.unwrap_or(key.into())),
    }
}

fn patch(typed: &mut dyn TableLike, old: Option<&dyn TableLike>, new: &dyn TableLike) {
    let is_wanted = |key: &str| {
        spelt(new, key).is_some()
            || new
                .iter()
                .any(|(own, _)| own.strip_prefix(key).is_some_and(|rest| rest.starts_with('.')))
    };
    for (key, _) in old.into_iter().flat_map(TableLike::iter).filter(|entry| !is_wanted(entry.0)) {
        let (table, key) = locate(typed, key);
        table.remove(&key);
    }
    for (key, wanted) in new.iter() {
        let before = old.and_then(|old| old.get(&spelt(old, key)?));
        if before.is_some_and(|before| meaning(before) == meaning(wanted)) {
            continue;
        }
        let (table, key) = locate(typed, key);
        if !table.contains_key(&key) && wanted.is_table() {
            let mut empty = Table::new();
            empty.set_implicit(true);
            table.insert(&key, Item::Table(empty));
        }
        match (table.get_mut(&key), wanted) {
            (Some(own), Item::Table(wanted)) if own.is_table_like() => patch(
                own.as_table_like_mut().expect("it is a table"),
                before.and_then(Item::as_table_like),
                wanted,
            ),
            (Some(Item::ArrayOfTables(own)), Item::ArrayOfTables(wanted)) => {
                patch_list(own, before.and_then(Item::as_array_of_tables), wanted)
            }
            (Some(Item::Value(own)), Item::Value(wanted)) => {
                let comments = own.decor().clone();
                *own = wanted.clone();
                *own.decor_mut() = comments;
            }
            _ => {
                let mut fresh = wanted.clone();
                unplace(&mut fresh);
                table.remove(&key);
                table.insert(&key, fresh);
            }
        }
    }
}

/// Layers, events and keyframes. Each new table takes the place of the typed one that is most like it.
fn patch_list(typed: &mut ArrayOfTables, old: Option<&ArrayOfTables>, new: &ArrayOfTables) {
    let old: Vec<&Table> =
        old.filter(|old| old.len() == typed.len()).into_iter().flatten().collect();
    let (mut sources, mut is_taken) = (vec![None; new.len()], vec![false; old.len()]);
    for key in ["", "name", "step", "at", "set", "sketch"] {
        let trait_of = |table: &Table| {
            if key.is_empty() { Some(table_meaning(table)) } else { table.get(key).map(meaning) }
        };
        let mut free = HashMap::<Option<String>, VecDeque<usize>>::new();
        (0..old.len())
            .filter(|&own| !is_taken[own])
            .for_each(|own| free.entry(trait_of(old[own])).or_default().push_back(own));
        free.remove(&None);
        for (source, wanted) in sources.iter_mut().zip(new).filter(|pair| pair.0.is_none()) {
            *source = free.get_mut(&trait_of(wanted)).and_then(VecDeque::pop_front);
            source.inspect(|&own| is_taken[own] = true);
        }
    }
    let (is_in_order, first) =
        (sources.iter().flatten().is_sorted(), typed.get(0).and_then(Table::position));
    let table = |(source, wanted): (&Option<usize>, &Table)| {
        let mut table = source.and_then(|own| typed.get(own)).unwrap_or(wanted).clone();
        source.inspect(|&own| patch(&mut table, Some(old[own]), wanted));
        if source.is_none() || !is_in_order {
            unplace_table(&mut table);
        }
        table
    };
    *typed = sources.iter().zip(new).map(table).collect();
    typed.get_mut(0).into_iter().for_each(|table| table.set_position(first));
}

/// A table with no position of its own is written after the one before it.
fn unplace(item: &mut Item) {
    match item {
        Item::Table(table) => unplace_table(table),
        Item::ArrayOfTables(tables) => tables.iter_mut().for_each(unplace_table),
        Item::Value(_) | Item::None => {}
    }
}

fn unplace_table(table: &mut Table) {
    table.set_position(None);
    table.iter_mut().for_each(|(_, item)| unplace(item));
}
