//! TOML's values as the text that the command line's readers take.

use toml::Spanned;
use toml::de::DeValue;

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
