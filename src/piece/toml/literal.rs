//! TOML's values as the text that the command line's readers take.

use toml::Spanned;
use toml::de::DeValue;

use crate::canvas::Color;
use crate::error::{Error, Result};

pub(super) type Node<'a> = Spanned<DeValue<'a>>;

/// A value as it would be typed after `--set`. A list has commas between its items.
pub(super) fn as_text(value: &DeValue) -> Option<String> {
    Some(match value {
        DeValue::String(text) => text.to_string(),
        DeValue::Integer(number) => match i64::from_str_radix(number.as_str(), number.radix()) {
            Ok(number) => number.to_string(),
            Err(_) => number.to_string(),
        },
        DeValue::Float(number) => number.as_str().to_owned(),
        DeValue::Boolean(on) => on.to_string(),
        DeValue::Datetime(date) => date.to_string(),
        DeValue::Array(items) => {
            items.iter().map(|item| as_text(item.get_ref())).collect::<Option<Vec<_>>>()?.join(",")
        }
        DeValue::Table(_) => return None,
    })
}

/// `[800, 600]` as `800x600`.
pub(super) fn as_pair(text: &str, node: Option<&Node>) -> String {
    match node.and_then(|node| node.get_ref().as_array()) {
        Some(items) if items.len() == 2 => text.replacen(',', "x", 1),
        _ => text.to_owned(),
    }
}

/// A colour as text. A number is never hex digits, since `255` and `111111` could each mean two things.
pub(super) fn as_color(value: &DeValue) -> Result<String> {
    match value {
        DeValue::String(text) => Ok(text.to_string()),
        DeValue::Integer(number) if number.radix() == 16 && number.as_str().len() == 6 => {
            Ok(format!("#{}", number.as_str()))
        }
        DeValue::Array(items) => as_triple(items).map(|color| color.to_string()),
        DeValue::Integer(_) | DeValue::Float(_) => Err(Error::usage(spelling_for(value))),
        _ => Err(Error::usage("expected a colour in quotes, as in \"#508cff\"")),
    }
}

/// A colour, a name or a list of colours as text.
pub(super) fn as_colors(value: &DeValue) -> Result<String> {
    let DeValue::Array(items) = value else { return as_color(value) };
    if let Ok(one) = as_triple(items) {
        return Err(Error::usage(format!(
            "three numbers could be one colour or three; write [\"{one}\"], or each colour in quotes"
        )));
    }
    let colors = items.iter().map(|item| match item.get_ref() {
        DeValue::Array(inner) if inner.iter().all(|item| item.get_ref().is_str()) => {
            as_colors(item.get_ref())
        }
        color => as_color(color),
    });
    Ok(colors.collect::<Result<Vec<_>>>()?.join(","))
}

/// A decimal number from 0 to 255.
fn as_level(value: &DeValue) -> Option<u8> {
    value.as_integer().filter(|number| number.radix() == 10)?.as_str().parse().ok()
}

fn as_triple(items: &[Node]) -> Result<Color> {
    let levels: Option<Vec<u8>> = items.iter().map(|item| as_level(item.get_ref())).collect();
    match levels.as_deref() {
        Some(levels @ &[_, _, _]) if levels.iter().max() == Some(&1) => Err(Error::usage(format!(
            "{levels:?} could be out of 1 or out of 255; write the colour as in \"#ff0000\""
        ))),
        Some(&[red, green, blue]) => Ok(Color::rgb8(red, green, blue)),
        _ => Err(Error::usage(
            "a list for a colour is three whole numbers from 0 to 255, with no opacity; \
             or write it as in \"#508cff\"",
        )),
    }
}

/// What to write in place of a number, for each thing that it may have meant.
fn spelling_for(number: &DeValue) -> String {
    let (typed, digits) = match number {
        DeValue::Integer(number) => (number.to_string(), number.as_str()),
        DeValue::Float(number) => (number.to_string(), number.as_str()),
        _ => (String::new(), ""),
    };
    let grey = as_level(number)
        .map(|level| format!("\"{}\" for that grey", Color::rgb8(level, level, level)));
    let hex = digits.parse::<Color>().ok().map(|color| format!("\"{color}\" for those hex digits"));
    let spellings: Vec<_> = grey.into_iter().chain(hex).collect();
    let some = spellings.join(", or ");
    let advice = if some.is_empty() { "one as in \"#508cff\"" } else { &some };
    format!("the number {typed} is not a colour; write {advice}")
}
