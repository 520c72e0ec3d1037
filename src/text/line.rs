//! From one line of characters to glyphs in their places. Lengths here are in ems.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use harfrust::{
    Direction, Feature, GlyphBuffer, ShapePlan, ShapePlanKey, Shaper, ShaperInstance, Tag,
    UnicodeBuffer,
};
use kurbo::{BezPath, Vec2};
use unicode_bidi::ParagraphBidiInfo;
use unicode_script::{Script, UnicodeScript};

use super::face::Face;

/// Room between their letters would break the stroke that joins them.
const JOINED: [Script; 7] = {
    use Script::*;
    [Arabic, Syriac, Nko, Mongolian, Devanagari, Bengali, Gurmukhi]
};

/// What decides the glyphs, besides the text and the font.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Style {
    pub weight: u16,
    pub ligatures: bool,
}

pub(super) struct Line {
    /// From left to right.
    pub clusters: Vec<Cluster>,
}

/// The glyphs that make one letter. A space has none.
pub(super) struct Cluster {
    pub glyphs: Vec<Glyph>,
    pub advance: f64,
    /// Whether no tracking may follow it.
    pub is_tied: bool,
}

pub(super) struct Glyph {
    pub outline: Arc<BezPath>,
    pub offset: Vec2,
}

/// Most text is the same from step to step, and so are its glyphs when it is not.
#[derive(Default)]
pub(super) struct ShapingCache {
    pub lines: BTreeMap<Style, BTreeMap<String, Arc<Line>>>,
    pub bytes: usize,
    outlines: BTreeMap<(u32, Style), Arc<BezPath>>,
    plans: Vec<ShapePlan>,
}

/// A part of a line that has one script and one direction.
struct Run {
    bytes: Range<usize>,
    script: Script,
    direction: Direction,
}

impl Line {
    pub fn new(face: &Face, cache: &mut ShapingCache, text: &str, style: Style) -> Self {
        let text = text.replace('\t', "    ").replace(char::is_control, "");
        let tables = face.tables();
        let instance =
            ShaperInstance::from_variations(&tables, [("wght", f32::from(style.weight))]);
        let shaper = face.shaping.shaper(&tables).instance(Some(&instance)).build();
        let has_table = |tag| tables.table_data(Tag::new(tag)).is_some();
        let is_in_colour = || [b"COLR", b"sbix", b"SVG "].into_iter().any(has_table);
        let mut clusters: Vec<Cluster> = Vec::new();
        for run in runs(&text) {
            let shaped = shape(&shaper, &instance, &mut cache.plans, &text, &run, style);
            let mut last = None;
            for (info, place) in shaped.glyph_infos().iter().zip(shaped.glyph_positions()) {
                let source = &text[run.bytes.start + info.cluster as usize..];
                let character = source.chars().next().unwrap_or(' ');
                let is_space = character.is_whitespace();
                if last.replace(info.cluster) != Some(info.cluster) {
                    let is_tied = JOINED.contains(&run.script) && !is_space;
                    clusters.push(Cluster { glyphs: Vec::new(), advance: 0.0, is_tied });
                }
                let outline = cache.outlines.entry((info.glyph_id, style)).or_insert_with(|| {
                    let outline = face.outline(info.glyph_id, instance.coords());
                    Arc::new(outline.unwrap_or_else(|| {
                        face.warn("is damaged at", character);
                        BezPath::new()
                    }))
                });
                let is_blank = outline.is_empty() || info.glyph_id == 0 && is_space;
                if info.glyph_id == 0 && !is_space {
                    // It may be an accent, and not the letter under it, that is missing.
                    let lacks = |c: &char| skrifa::charmap::Charmap::new(&tables).map(*c).is_none();
                    face.warn("has no", source.chars().find(lacks).unwrap_or(character));
                } else if is_blank && place.x_advance > 0 && !is_space && is_in_colour() {
                    face.warn("has only a colour picture, and no outline, for", character);
                }
                let cluster = clusters.last_mut().expect("the first glyph starts one");
                let offset = Vec2::new(place.x_offset.into(), -f64::from(place.y_offset)) / face.em;
                if !is_blank {
                    let offset = offset + Vec2::new(cluster.advance, 0.0);
                    cluster.glyphs.push(Glyph { outline: outline.clone(), offset });
                }
                cluster.advance += f64::from(place.x_advance) / face.em;
            }
        }
        clusters.retain(|cluster| cluster.advance != 0.0 || !cluster.glyphs.is_empty());
        Self { clusters }
    }

    pub fn width(&self, tracking: f64) -> f64 {
        let gaps = self.clusters.iter().rev().skip(1).filter(|cluster| !cluster.is_tied).count();
        self.clusters.iter().map(|cluster| cluster.advance).sum::<f64>() + gaps as f64 * tracking
    }
}

/// A line's runs from left to right, by the Unicode bidirectional algorithm.
fn runs(text: &str) -> Vec<Run> {
    let mut runs = Vec::new();
    if text.is_empty() {
        return runs;
    }
    let (levels, spans) = ParagraphBidiInfo::new(text, None).visual_runs(0..text.len());
    for span in spans {
        let (first, is_backward) = (runs.len(), levels[span.start].is_rtl());
        let direction = if is_backward { Direction::RightToLeft } else { Direction::LeftToRight };
        runs.push(Run { bytes: span.clone(), script: Script::Common, direction });
        for (at, character) in text[span.clone()].char_indices() {
            let (run, at) = (runs.last_mut().expect("one was pushed"), span.start + at);
            match character.script() {
                // Spaces, digits, punctuation and accents go with what is around them.
                Script::Common | Script::Inherited | Script::Unknown => {}
                script if [Script::Common, script].contains(&run.script) => run.script = script,
                script => {
                    run.bytes.end = at;
                    runs.push(Run { bytes: at..span.end, script, direction });
                }
            }
        }
        if is_backward {
            runs[first..].reverse();
        }
    }
    runs
}

fn shape(
    shaper: &Shaper,
    instance: &ShaperInstance,
    plans: &mut Vec<ShapePlan>,
    text: &str,
    run: &Run,
    style: Style,
) -> GlyphBuffer {
    let mut buffer = UnicodeBuffer::new();
    buffer.push_str(&text[run.bytes.clone()]);
    buffer.set_direction(run.direction);
    let script = harfrust::Script::from_iso15924_tag(Tag::from_u32(run.script.as_iso15924_tag()));
    script.into_iter().for_each(|script| buffer.set_script(script));
    let apart = [b"liga", b"clig"].map(|tag| Feature::new(Tag::new(tag), 0, ..));
    let features = if style.ligatures || JOINED.contains(&run.script) { &[][..] } else { &apart };
    let key = ShapePlanKey::new(script, run.direction).instance(Some(instance)).features(features);
    let known = plans.iter().position(|plan| key.matches(plan)).unwrap_or_else(|| {
        plans.push(ShapePlan::new(shaper, run.direction, script, None, features));
        plans.len() - 1
    });
    shaper.shape_with_plan(&plans[known], buffer, features)
}
