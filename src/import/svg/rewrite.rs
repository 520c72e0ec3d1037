//! An SVG written out again: with plain colours, and perhaps with nothing but what is drawn.

use std::collections::HashSet;

use base64::{Engine, engine::general_purpose::STANDARD};
use quick_xml::escape::escape;
use usvg::roxmltree::{Document, Node};

use super::css::{Variables, rules, text_in};

const SVG: &str = "http://www.w3.org/2000/svg";
const XLINK: &str = "http://www.w3.org/1999/xlink";
/// Elements that have no part in the shapes.
const UNDRAWN: [&str; 7] =
    ["metadata", "title", "desc", "text", "flowRoot", "script", "foreignObject"];

pub(super) type StripPicture<'a> = &'a dyn Fn(&[u8]) -> Option<Vec<u8>>;

#[derive(Clone, Copy)]
pub(super) enum Keep<'a> {
    All,
    /// No words, links, hidden layers or names of layers, and of a picture what this gives.
    OnlyDrawn(StripPicture<'a>),
}

struct Writer<'a> {
    out: String,
    keep: Keep<'a>,
    variables: Variables,
    /// The names that follow a `#` anywhere in the file.
    linked: HashSet<&'a str>,
    selects_attributes: bool,
}

/// The document must have passed the check of its limits, which bounds its depth. Comments and other programs'
/// elements and attributes are always left out.
pub(super) fn rewrite(document: &Document, keep: Keep) -> Result<String, String> {
    let source = document.input_text();
    let ends_name = |letter: char| "\"'(){},;<>".contains(letter) || letter.is_whitespace();
    let linked =
        source.split('#').skip(1).filter_map(|rest| rest.split(ends_name).next()).collect();
    let mut sheets = document.descendants().filter(|node| node.has_tag_name("style"));
    let selects_attributes = sheets.any(|sheet| text_in(sheet).contains('['));
    let variables = Variables::of(document);
    let mut writer = Writer { out: String::new(), keep, variables, linked, selects_attributes };
    writer.element(document.root_element()).map(|()| writer.out)
}

impl Writer<'_> {
    fn keeps_all(&self) -> bool {
        matches!(self.keep, Keep::All)
    }

    fn link(&self, href: &str) -> String {
        let Keep::OnlyDrawn(keep) = self.keep else { return href.into() };
        if href.trim().starts_with('#') {
            return href.into();
        }
        let data = href.split_once(";base64,").map_or("", |parts| parts.1);
        let bytes = STANDARD.decode(data.split_whitespace().collect::<String>()).ok();
        let Some(kept) = bytes.and_then(|bytes| keep(&bytes)) else { return String::new() };
        format!("data:image/png;base64,{}", STANDARD.encode(kept))
    }

    fn is_left_out(&self, node: Node) -> bool {
        let style = node.attribute("style").unwrap_or_default().replace(' ', "");
        let is_hidden = style.split(';').any(|one| one == "display:none")
            || node.attribute("display") == Some("none") && !style.contains("display");
        let is_linked =
            |inner: Node| inner.attribute("id").is_some_and(|id| self.linked.contains(id));
        let is_needed = |inner: Node| is_linked(inner) || inner.has_tag_name("style");
        let is_unseen = || is_hidden && !node.descendants().any(is_needed);
        node.tag_name().namespace().is_some_and(|space| space != SVG)
            || !self.keeps_all() && (UNDRAWN.contains(&node.tag_name().name()) || is_unseen())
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
                _ if is_label && !self.keeps_all() && !self.selects_attributes => continue,
                None => "",
                Some(XLINK) => "xlink:",
                Some(_) => continue,
            };
            let value = match key {
                "style" => self.variables.plain_style(value, node)?,
                "d" | "points" => value.into(),
                "href" => self.link(value),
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
        } else if self.keeps_all() {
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
