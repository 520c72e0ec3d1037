//! How much work an SVG would be, and what it has that is not read, before any of that is done.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use usvg::roxmltree::{Document, Node};

use super::css::declarations;

/// These count each copy that a `<use>`, a clip or a mask makes.
pub(super) const MAX_ELEMENTS: usize = 20_000;
pub(super) const MAX_POINTS: usize = 200_000;
const MAX_DEPTH: usize = 64;
/// The most bytes that entities, or copies of attributes, may come to.
const MAX_COPIED: usize = 16 << 20;
/// The most times that a CSS selector may be tried on an element.
const MAX_TRIES: f64 = 4e6;
/// A group hands its paint down to every shape in it, and usvg reads or copies it for each.
const MAX_STOPS: usize = 1000;
const LONGEST_STYLE: usize = 4096;

/// The most elements and numbers that markers and patterns may be copied to.
const MAX_REPEATED: usize = 1_000_000;

/// What a file has beyond plain shapes.
pub(super) struct Extras {
    pub found: BTreeSet<Omission>,
    /// Whether its markers and patterns are sure to stay within bounds.
    pub is_light: bool,
    pub filters: Filters,
}

/// The most work that any of a file's filters is, which usvg's tree does not tell.
#[derive(Clone, Copy, Default)]
pub(super) struct Filters {
    /// About how many times it goes over its pixels.
    pub passes: f32,
    /// The area that it searches around each pixel, in the units of what it filters.
    pub spread: f32,
}

impl Filters {
    fn note(&mut self, filter: Node) {
        let (mut passes, mut spread) = (0.0, 0.0);
        for step in filter.children().filter(Node::is_element) {
            let number = |name| {
                let words = step.attribute(name).unwrap_or("1").split([' ', ',']);
                words.filter_map(|word| word.parse().ok()).fold(1.0, f32::max)
            };
            let is_relative = filter.attribute("primitiveUnits") == Some("objectBoundingBox");
            passes += match step.tag_name().name() {
                "feImage" => f32::INFINITY,
                "feMorphology" if is_relative => f32::INFINITY,
                "feMorphology" => {
                    spread += number("radius") * number("radius");
                    4.0
                }
                "feConvolveMatrix" => 9.0 + number("order") * number("order"),
                "feTurbulence" => 20.0 * number("numOctaves"),
                "feDiffuseLighting" | "feSpecularLighting" => 40.0,
                "feGaussianBlur" | "feDropShadow" => 20.0,
                _ => 4.0,
            };
        }
        (self.passes, self.spread) = (self.passes.max(passes), self.spread.max(spread));
    }
}

/// Something that a file shows and that may be left out.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Omission {
    Text,
    Picture,
    Link,
    Pattern,
    Marker,
    Filter,
}

impl fmt::Display for Omission {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Text => "live text, which is not read; convert it to outlines",
            Self::Picture => "a picture inside it, which is not read; trace it into paths",
            Self::Link => "a link to another file, which is not followed; copy that part in",
            Self::Pattern => "a pattern fill, which is not read; expand it into paths",
            Self::Marker => {
                "arrowheads or other markers, which are not read; expand them into paths"
            }
            Self::Filter => "shadows or other filters, which are too much work; export a PNG",
        })
    }
}

pub(super) fn too_many_elements() -> String {
    format!("it is past the limit of {MAX_ELEMENTS} elements, counting copies; simplify it")
}

pub(super) fn too_many_points() -> String {
    format!(
        "it is past the limit of {MAX_POINTS} points, counting copies and both sides of strokes; simplify it"
    )
}

/// Refuses what would hold up the XML parser itself.
pub(super) fn check_text(text: &str) -> Result<(), String> {
    let (mut entities, mut longest) = (0, 0);
    for declaration in text.split("<!ENTITY").skip(1) {
        let quoted = declaration.trim_start_matches(|c| c != '"' && c != '\'');
        let value = quoted.chars().next().and_then(|quote| quoted[1..].split_once(quote));
        let is_plain =
            |name: &str| ["#", "amp;", "quot;", "apos;"].iter().any(|p| name.starts_with(p));
        match value {
            Some((value, _)) if value.split('&').skip(1).all(is_plain) => {
                (entities, longest) = (entities + 1, longest.max(value.len()));
            }
            _ => return Err("it has entities within entities; save it as plain SVG".into()),
        }
    }
    if text.matches('&').count().saturating_mul(entities + longest) > MAX_COPIED {
        return Err("its entities expand past the limit of 16 MiB; save it as plain SVG".into());
    }
    // The parser compares each attribute of an element with every other.
    let quotes = |tag: &str| tag.bytes().filter(|byte| matches!(byte, b'"' | b'\'')).count() as u64;
    if text.split('<').map(|tag| (quotes(tag) / 2).pow(2)).sum::<u64>() > 50_000_000 {
        return Err("its elements have thousands of attributes; save it as plain SVG".into());
    }
    Ok(())
}

pub(super) fn check(document: &Document) -> Result<Extras, String> {
    let root = document.root_element();
    if root.tag_name().name() != "svg" {
        return Err(format!("it is not an SVG file: it starts with <{}>", root.tag_name().name()));
    }
    let mut estimate = Estimate { tries_at_depth: vec![0.0; MAX_DEPTH + 1], ..Estimate::default() };
    for node in document.descendants() {
        if let Some(id) = node.attribute("id") {
            estimate.ids.entry(id).or_insert(node);
        }
        if node.is_text() && node.parent().is_some_and(|parent| parent.has_tag_name("style")) {
            estimate.learn(node.text().unwrap_or_default())?;
        }
    }
    estimate.visit(root, true)?;
    let repeated = estimate.heaviest.saturating_mul(estimate.weight());
    let is_light = repeated <= MAX_REPEATED;
    Ok(Extras { found: estimate.omissions, is_light, filters: estimate.filters })
}

#[derive(Default)]
struct Estimate<'a> {
    ids: BTreeMap<&'a str, Node<'a, 'a>>,
    /// The bodies of CSS rules, by the last class, id or tag in their selectors, or else by "".
    /// So an element gets at least those that apply to it.
    rules: BTreeMap<&'a str, Vec<&'a str>>,
    tries_at_depth: Vec<f64>,
    /// The elements that lead to the one being visited.
    way: Vec<Node<'a, 'a>>,
    elements: usize,
    numbers: usize,
    bytes: usize,
    tries: f64,
    /// The weight of the largest marker or pattern, or the greatest number if one may hold another.
    heaviest: usize,
    filters: Filters,
    omissions: BTreeSet<Omission>,
}

impl<'a> Estimate<'a> {
    fn learn(&mut self, sheet: &'a str) -> Result<(), String> {
        for (selectors, body) in sheet.split('}').filter_map(|rule| rule.rsplit_once('{')) {
            for selector in selectors.rsplit("*/").next().unwrap_or_default().split(',') {
                let last = selector.trim().rsplit([' ', '\n', '\t', '>', '+', '.', '#']).next();
                let name = last.filter(|name| !name.contains(['*', '[', ']', ':']));
                self.rules.entry(name.unwrap_or_default()).or_default().push(body);
                // Each further part may be tried on each ancestor that is left.
                let parts = selector.split_whitespace().count().clamp(1, MAX_DEPTH);
                for (depth, tries) in self.tries_at_depth.iter_mut().enumerate() {
                    let mut ways = 1.0;
                    for part in 0..parts.min(depth + 1) {
                        *tries += ways;
                        ways *= (depth - part) as f64 / (part + 1) as f64;
                    }
                }
                self.bytes += body.len();
                if self.tries_at_depth[0] > MAX_ELEMENTS as f64 || self.bytes > MAX_COPIED {
                    return Err(too_much_style());
                }
            }
        }
        Ok(())
    }

    fn weight(&self) -> usize {
        self.elements / 10 + self.numbers
    }

    /// Everything that may style an element: its attributes, and the rules for it.
    fn styles(&self, node: Node<'a, 'a>) -> impl Iterator<Item = &'a str> {
        node.attributes().map(|attribute| attribute.value()).chain(self.rules_for(node))
    }

    fn rules_for(&self, node: Node<'a, 'a>) -> impl Iterator<Item = &'a str> {
        let classes = node.attribute("class").unwrap_or_default().split_whitespace();
        let names = classes.chain(node.attribute("id")).chain([node.tag_name().name(), ""]);
        names.filter_map(|name| self.rules.get(name)).flatten().copied()
    }

    fn visit(&mut self, node: Node<'a, 'a>, is_shown: bool) -> Result<(), String> {
        // usvg passes over other programs' elements, and over a link that leads back to itself.
        let space = node.tag_name().namespace();
        if space.is_some_and(|space| space != "http://www.w3.org/2000/svg") {
            return Ok(());
        }
        self.count(node)?;
        if self.way.contains(&node) {
            return Ok(());
        }
        let name = node.tag_name().name();
        let hides = |style| declarations(style).any(|one| one == ("display", "none"));
        let is_shown = is_shown
            && node.attribute("display") != Some("none")
            && !(name != "image" && self.styles(node).any(hides));
        let href = node.attributes().find(|attribute| attribute.name() == "href");
        let href = href.map(|href| href.value().trim()).filter(|_| name != "a");
        let is_words = |part: Node| part.is_text() && !part.text().unwrap_or("").trim().is_empty();
        let omission = match (name, href) {
            _ if !is_shown => None,
            ("text" | "flowRoot", _) if node.descendants().any(is_words) => Some(Omission::Text),
            ("image", Some(href)) if href.starts_with("data:") => Some(Omission::Picture),
            ("image" | "use", Some(href)) if !href.starts_with('#') => Some(Omission::Link),
            ("pattern", _) => Some(Omission::Pattern),
            ("marker", _) => Some(Omission::Marker),
            ("filter", _) => Some(Omission::Filter),
            _ => None,
        };
        if omission == Some(Omission::Filter) {
            self.filters.note(node);
        }
        self.omissions.extend(omission);

        let urls = self.styles(node).flat_map(|style| style.split("url(").skip(1));
        let links =
            urls.filter_map(|url| Some(url.split_once(')')?.0.trim_matches([' ', '"', '\''])));
        let target = |link: &str| self.ids.get(link.strip_prefix('#')?).copied();
        let linked: Vec<_> = links.chain(href).filter_map(target).collect();
        let is_repeated = |node: &Node| node.has_tag_name("marker") || node.has_tag_name("pattern");
        if is_repeated(&node) {
            // One pattern may name another as its template, and that is no nesting.
            let is_nested =
                self.way.iter().rev().skip_while(|one| is_repeated(one)).any(is_repeated);
            let links = |above| self.styles(above).any(|style| style.contains("url("));
            if is_nested || node.ancestors().any(links) {
                self.heaviest = usize::MAX;
            }
        }
        let before = self.weight();
        self.way.push(node);
        for child in node.children().filter(Node::is_element) {
            // These show only where something refers to them.
            let waits = ["defs", "symbol", "pattern", "marker", "clipPath", "mask", "filter"];
            self.visit(child, is_shown && !waits.contains(&child.tag_name().name()))?;
        }
        linked.into_iter().try_for_each(|other| self.visit(other, is_shown))?;
        self.way.pop();
        if is_repeated(&node) {
            self.heaviest = self.heaviest.max(self.weight() - before);
        }
        Ok(())
    }

    fn count(&mut self, node: Node<'a, 'a>) -> Result<(), String> {
        if self.way.len() >= MAX_DEPTH {
            return Err(format!("it is nested past the limit of {MAX_DEPTH} levels; ungroup it"));
        }
        // A gradient's stops are cheap, and are met again at every shape that it fills.
        self.elements += if node.has_tag_name("stop") { 1 } else { 10 };
        self.tries += self.tries_at_depth[node.ancestors().take(MAX_DEPTH + 1).count() - 1];
        let room = MAX_COPIED.saturating_sub(self.bytes);
        let add = |sum: usize, style: &str| Some(sum + style.len() + 1).filter(|&sum| sum <= room);
        let is_picture = node.has_tag_name("image");
        let bytes = if is_picture { Some(0) } else { self.styles(node).try_fold(0, add) };
        self.bytes += bytes.unwrap_or(MAX_COPIED + 1);
        for data in ["d", "points"].iter().filter_map(|name| node.attribute(*name)) {
            self.numbers += numbers(data);
        }
        let is_paint = |name: &str| ["fill", "stroke", "style"].iter().any(|s| name.starts_with(s));
        let paints = node.attributes().filter(|one| is_paint(one.name())).map(|one| one.value());
        let is_long = |style: &str| style.len() > LONGEST_STYLE;
        if node.children().filter(|child| child.has_tag_name("stop")).count() > MAX_STOPS {
            Err(format!("a gradient in it is past the limit of {MAX_STOPS} stops; simplify it"))
        } else if paints.chain(self.rules_for(node)).any(is_long) {
            Err(format!("a style in it is past the limit of {LONGEST_STYLE} bytes; simplify it"))
        } else if self.elements > 10 * MAX_ELEMENTS {
            Err(too_many_elements())
        } else if self.numbers > 2 * MAX_POINTS {
            Err(too_many_points())
        } else if self.tries > MAX_TRIES || self.bytes > MAX_COPIED {
            Err(too_much_style())
        } else {
            Ok(())
        }
    }
}

fn too_much_style() -> String {
    "its styles are past the limit; save it with presentation attributes in place of CSS".into()
}

/// How many numbers a path has. `1.5.5` is two.
fn numbers(data: &str) -> usize {
    let runs = data.as_bytes().split(|byte| !(byte.is_ascii_digit() || *byte == b'.'));
    let dots = |run: &[u8]| run.iter().filter(|&&byte| byte == b'.').count();
    runs.filter(|run| !run.is_empty()).map(|run| dots(run).max(1)).sum()
}
