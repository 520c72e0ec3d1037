//! The CSS that usvg does not read: custom properties, and the colour functions of CSS Color 4.

use std::cell::Cell;
use std::collections::HashMap;

use usvg::roxmltree::{Document, Node};

use crate::warning::warn;

/// The colour functions that usvg does not read at all.
const NEWER_COLORS: [&str; 8] =
    ["color", "color-mix", "hwb", "lab", "lch", "oklab", "oklch", "light-dark"];
/// The colour functions that usvg reads only in their older syntax.
const OLDER_COLORS: [&str; 4] = ["rgb", "rgba", "hsl", "hsla"];
/// The most bytes that may be gone through, since variables can multiply a small file without end.
const MAX_WORK: usize = 64 << 20;
const DEEPEST: usize = 16;

/// Whether a file may have anything that needs resolving.
pub(super) fn is_needed(text: &str) -> bool {
    calls(text).any(|(name, open)| {
        let arguments = text[open..].split(')').next().unwrap_or_default();
        name == "var" || is_newer_color(&name, arguments)
    })
}

/// The name of each function that is called, in lower case, and the place after its bracket.
fn calls(text: &str) -> impl Iterator<Item = (String, usize)> {
    text.match_indices('(').map(|(open, _)| {
        let ends_name = |letter: char| !letter.is_ascii_alphabetic() && letter != '-';
        let name = text[..open].rsplit(ends_name).next();
        (name.unwrap_or_default().to_ascii_lowercase(), open + 1)
    })
}

fn is_newer_color(name: &str, arguments: &str) -> bool {
    NEWER_COLORS.contains(&name)
        || OLDER_COLORS.contains(&name) && arguments.contains(['/', 'd', 't', '('])
}

/// A style sheet's plain rules, as selectors and bodies. Those under an `@`, such as a dark theme's, are left out.
pub(super) fn rules(sheet: &str) -> Vec<(String, String)> {
    let mut parts = sheet.split("/*");
    let first = parts.next().into_iter();
    let sheet: String =
        first.chain(parts.filter_map(|part| Some(part.split_once("*/")?.1))).collect();
    let (mut rules, mut depth, mut start) = (Vec::new(), 0usize, 0);
    for (place, mark) in sheet.match_indices(['{', '}', ';']) {
        depth = (depth + usize::from(mark == "{")).saturating_sub(usize::from(mark == "}"));
        if depth == 0 {
            let rule =
                sheet[start..place].split_once('{').filter(|rule| !rule.0.trim().starts_with('@'));
            rules.extend(rule.map(|(selectors, body)| (selectors.trim().into(), body.into())));
            start = place + 1;
        }
    }
    rules
}

pub(super) fn declarations(body: &str) -> impl DoubleEndedIterator<Item = (&str, &str)> {
    let pairs = body.split(';').filter_map(|one| one.split_once(':'));
    pairs.map(|(name, value)| (name.trim(), value.trim()))
}

/// A document's custom properties.
pub(super) struct Variables {
    /// By name: each selector that sets it, and the value, in the order of the sheets.
    defined: HashMap<String, Vec<(String, String)>>,
    work: Cell<usize>,
}

impl Variables {
    pub fn of(document: &Document) -> Self {
        let mut defined = HashMap::<_, Vec<_>>::new();
        let sheets = document.descendants().filter(|node| node.has_tag_name("style"));
        for (selectors, body) in sheets.flat_map(|sheet| rules(&text_in(sheet))) {
            for (name, value) in declarations(&body).filter(|one| one.0.starts_with("--")) {
                let each =
                    selectors.split(',').map(|selector| (selector.trim().into(), value.into()));
                defined.entry(name.into()).or_default().extend(each);
            }
        }
        Self { defined, work: Cell::new(0) }
    }

    /// A variable's value at an element. For a style sheet, any rule that sets it will do as a last resort.
    fn value<'a>(&'a self, name: &str, at: Node<'a, 'a>) -> Option<&'a str> {
        let rules = self.defined.get(name).map_or(&[][..], Vec::as_slice);
        let own = |node: Node<'a, 'a>| {
            let style = node.attribute("style").unwrap_or_default();
            self.work.set(self.work.get() + style.len() + rules.len());
            let inline = declarations(style).rfind(|one| one.0 == name).map(|one| one.1);
            inline.or_else(|| Some(&rules.iter().rfind(|rule| selects(&rule.0, node))?.1))
        };
        let any = rules.first().filter(|_| at.has_tag_name("style")).map(|rule| rule.1.as_str());
        at.ancestors().filter(Node::is_element).find_map(own).or(any)
    }

    /// Declarations with their values resolved, and without those that only set a variable.
    pub fn plain_style(&self, body: &str, at: Node) -> Result<String, String> {
        let others = body.split(';').filter(|one| !one.trim_start().starts_with("--"));
        self.plain(&others.collect::<Vec<_>>().join(";"), at, 0)
    }

    pub fn plain(&self, text: &str, at: Node, depth: usize) -> Result<String, String> {
        self.work.set(self.work.get() + text.len() + 1);
        if self.work.get() > MAX_WORK || depth > DEEPEST {
            return Err("its CSS variables go round in a circle, or expand past the limit".into());
        }
        let (mut plain, mut done) = (String::new(), 0);
        let is_color = |name: &str| NEWER_COLORS.contains(&name) || OLDER_COLORS.contains(&name);
        for (name, open) in calls(text).filter(|(name, _)| name == "var" || is_color(name)) {
            let after = text.get(open..).filter(|_| open > done);
            let Some(arguments) = after.and_then(until_closed) else { continue };
            let (first, rest) = split_first(arguments);
            let resolved = match &*name {
                "var" => {
                    let value = self.value(first.trim(), at).or(rest).unwrap_or("inherit");
                    self.plain(value, at, depth + 1)?
                }
                "light-dark" => self.plain(first, at, depth + 1)?,
                _ if is_newer_color(&name, arguments) => {
                    plain_color(format!("{name}({})", self.plain(arguments, at, depth + 1)?))
                }
                _ => continue,
            };
            plain.extend([&text[done..open - 1 - name.len()], resolved.trim()]);
            done = open + arguments.len() + 1;
        }
        Ok(plain + &text[done..])
    }
}

pub(super) fn text_in(node: Node) -> String {
    node.children().filter(Node::is_text).filter_map(|text| text.text()).collect()
}

fn selects(selector: &str, node: Node) -> bool {
    let words = |attribute: &str| node.attribute(attribute).unwrap_or_default().split_whitespace();
    match selector.split_at_checked(1) {
        Some((".", class)) => words("class").any(|own| own == class),
        Some(("#", id)) => words("id").any(|own| own == id),
        Some((":", "root" | "host")) => node.parent_element().is_none(),
        _ => selector == "*" || node.has_tag_name(selector),
    }
}

/// The first place of a mark that is in no brackets.
fn find_outside(text: &str, mark: char) -> Option<usize> {
    let mut depth = 0;
    text.find(|letter| {
        let is_found = depth == 0 && letter == mark;
        depth += i32::from(letter == '(') - i32::from(letter == ')');
        is_found
    })
}

fn until_closed(text: &str) -> Option<&str> {
    find_outside(text, ')').map(|end| &text[..end])
}

fn split_first(arguments: &str) -> (&str, Option<&str>) {
    find_outside(arguments, ',')
        .map_or((arguments, None), |comma| (&arguments[..comma], Some(&arguments[comma + 1..])))
}

/// A colour in sRGB, clipped as a browser clips it.
fn plain_color(color: String) -> String {
    let Ok(read) = csscolorparser::parse(&color) else {
        warn(format_args!("the colour {color} is not read; write it in hex"));
        return color;
    };
    let [red, green, blue, alpha] = read.clamp().to_rgba8();
    format!("#{red:02x}{green:02x}{blue:02x}{alpha:02x}")
}
