//! A text, dealt out to the ribbons in runs of words.

use flowfield::{Streamline, prelude::*};

/// Thinner ribbons stay lines, since nobody could read them.
const THINNEST: f32 = 5.0;
/// The most that letters are spread to reach the ends of their ribbon, as a share of their size.
const LOOSEST: f32 = 0.25;

pub struct Words<'a> {
    font: &'a Font,
    /// Each with its width at a size of 1.
    all: Vec<(&'a str, f32)>,
    space: f32,
}

impl<'a> Words<'a> {
    pub fn new(text: &'a str, font: &'a Font) -> Self {
        let width = |text: &str| Text::new(text).font(font).size(1.0).tracking(1e-6).width();
        let all: Vec<_> = text.split_whitespace().map(|word| (word, width(word))).collect();
        Self { font, space: if all.is_empty() { 0.0 } else { width(" ").max(0.05) }, all }
    }

    /// As many whole words as fit along a ribbon, from a random place in the text, unless it is to stay a line.
    pub fn along(&self, ribbon: &Streamline, mut random: Random) -> Option<Shape> {
        let size = ribbon.widths[ribbon.widths.len() / 2];
        if self.all.is_empty() || size < THINNEST {
            return None;
        }
        let mut points = ribbon.points.clone();
        if points[0].x > points[points.len() - 1].x {
            points.reverse();
        }
        // The last word needs no space after it.
        let mut room = Shape::polyline(&points).length() / size + self.space;
        let fits = |&&(_, width): &&(&str, f32)| {
            let is_in = width + self.space <= room;
            room -= f32::from(is_in) * (width + self.space);
            is_in
        };
        let onward = self.all.iter().cycle().skip(random.index(self.all.len()));
        let run = onward.take_while(fits).map(|word| word.0).collect::<Vec<_>>().join(" ");
        let text = Text::new(run).font(self.font).size(size);
        // An accent may be a character of its own, so the gaps between letters are measured and not counted.
        let [tight, loose] = [1.0, 2.0].map(|tracking| text.clone().tracking(tracking).width());
        let gaps = ((loose - tight) / size).round().max(1.0);
        let text = text.tracking((0.9 * room / gaps).min(LOOSEST));
        Some(text.align(Align::Center).anchor(Anchor::Middle).along(&points))
    }
}
