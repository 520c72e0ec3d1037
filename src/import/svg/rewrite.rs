//! An SVG written out again: with plain colours, and perhaps with nothing but what is drawn.

use std::collections::HashSet;

use quick_xml::escape::escape;
use usvg::roxmltree::{Document, Node};

use super::css::{Variables, rules, text_in};

const SVG: &str = "http://www.w3.org/2000/svg";
const XLINK: &str = "http://www.w3.org/1999/xlink";
/// Elements that have no part in the shapes.
const UNDRAWN: [&str; 8] =
    ["metadata", "title", "desc", "text", "flowRoot", "image", "script", "foreignObject"];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Keep {
    All,
    /// No words, hidden layers, names of layers or pictures.
    OnlyDrawn,
}

struct Writer<'a> {
    out: String,
    keep: Keep,
    variables: Variables,
    /// The names that follow a `#` anywhere in the file.
    linked: HashSet<&'a str>,
    selects_attributes: bool,
}

/// The document must have passed the survey, which bounds its depth. Comments and other programs'
/// elements and attributes are always left out.
pub(super) fn rewrite(document: &Document, keep: Keep) -> Result<String, String> {
    let source = document.input_text();
    let name = |rest: &'_ str| {
        rest.find(|letter: char| "\"'(){},;<>".contains(letter) || letter.is_whitespace())
    };
    let linked =
        source.split('#').skip(1).map(|rest| &rest[..name(rest).unwrap_or(rest.len())]).collect();
    let mut sheets = document.descendants().filter(|node| node.has_tag_name("style"));
    let selects_attributes = sheets.any(|sheet| text_in(sheet).contains('['));
    let mut writer = Writer {
        out: String::new(),
        keep,
        variables: Variables::of(document),
        linked,
        selects_attributes,
    };
    writer.element(document.root_element()).map(|()| writer.out)
}

impl Writer<'_> {
    fn is_left_out(&self, node: Node) -> bool {
        let style = node.attribute("style").unwrap_or_default().replace(' ', "");
        let is_hidden = style.split(';').any(|one| one == "display:none")
            || node.attribute("display") == Some("none") && !style.contains("display");
        let is_linked =
            |inner: Node| inner.attribute("id").is_some_and(|id| self.linked.contains(id));
        let is_needed = |inner: Node| is_linked(inner) || inner.has_tag_name("style");
        let is_undrawn = || {
            UNDRAWN.contains(&node.tag_name().name())
                || is_hidden && !node.descendants().any(is_needed)
        };
        node.tag_name().namespace().is_some_and(|space| space != SVG)
            || self.keep == Keep::OnlyDrawn && is_undrawn()
    }

    fn element(&mut self, node: Node) -> Result<(), String> {
        let name = node.tag_name().name();
        self.out += &format!("<{name}");
        if node.parent_element().is_none() {
            self.out += &format!(r#" xmlns="{SVG}" xmlns:xlink="{XLINK}""#);
        }
        for attribute in node.attributes() {
            let (key, value) = (attribute.name(), attribute.value());
            let is_label = key == "id" && !self.linked.contains(value)
                || key.starts_with("data-")
                || key.starts_with("aria-");
            let prefix = match attribute.namespace() {
                _ if is_label && self.keep == Keep::OnlyDrawn && !self.selects_attributes => {
                    continue;
                }
                None => "",
                Some(XLINK) => "xlink:",
                Some(_) => continue,
            };
            let value = match key {
                "style" => self.variables.plain_style(value, node)?,
                "d" | "points" | "href" => value.into(),
                _ => self.variables.plain(value, node, 0)?,
            };
            self.out += &format!(r#" {prefix}{key}="{}""#, escape(value));
        }
        self.out.push('>');
        if name == "style" {
            for (selectors, body) in rules(&text_in(node)) {
                self.out +=
                    &escape(format!("{selectors}{{{}}}", self.variables.plain_style(&body, node)?));
            }
        } else if self.keep == Keep::All {
            self.out += &escape(text_in(node));
        }
        for child in node.children().filter(Node::is_element) {
            if !self.is_left_out(child) {
                self.element(child)?;
            }
        }
        self.out += &format!("</{name}>");
        Ok(())
    }
}
