//! What a viewer shows so far, and the least that a frame must hold to bring that up to date.

use std::ops::Range;

use super::color_table::{CLEAR, ColorTable, Rgb, background_of, distance, rgb, some_of};
use crate::canvas::dither_at;

/// How many pixels a frame's table is chosen and judged by.
const SAMPLE: usize = 30_000;
/// A table serves until it is this many times worse than a new one. Each change of table shimmers a little.
const TOLERATED: f64 = 2.0;
/// The error, summed over a frame, that is not worth the 768 bytes of a table.
const PRICE: f64 = 60_000.0;
/// A mean error that nobody sees: under a level in every channel.
const UNSEEN: f64 = 6.0;

pub(super) struct DeltaEncoder {
    width: usize,
    dither: bool,
    /// The clip's table, which a frame does not have to carry.
    shared: ColorTable,
    /// The latest table that was made for one frame.
    local: Option<ColorTable>,
    /// The last frame's true colours, and those that stand for them. Both are empty at first.
    wanted: Vec<Rgb>,
    shown: Vec<Rgb>,
}

impl DeltaEncoder {
    pub fn new(width: usize, shared: ColorTable, dither: bool) -> Self {
        Self { width, dither, shared, local: None, wanted: Vec::new(), shown: Vec::new() }
    }

    /// The next frame, with its entries compressed.
    pub fn encode(&mut self, pixels: &[[u8; 4]]) -> gif::Frame<'static> {
        let (is_first, is_local) = (self.wanted.is_empty(), self.choose_table(pixels));
        let table = self.local.as_mut().filter(|_| is_local).unwrap_or(&mut self.shared);
        self.wanted.resize(pixels.len(), [0; 3]);
        self.shown.resize(pixels.len(), [0; 3]);
        let mut entries = vec![CLEAR; pixels.len()];
        for (place, color) in pixels.iter().map(rgb).enumerate() {
            // What has not changed keeps its colour whatever the table, so that it cannot flicker.
            if std::mem::replace(&mut self.wanted[place], color) == color && !is_first {
                continue;
            }
            let found = table.find(color, self.dither);
            let takes_other = found.share > 0
                && f32::from(found.share)
                    > 255.0 * dither_at(place % self.width, place / self.width);
            let entry = if takes_other { found.other } else { found.nearest };
            let (old, new) = (self.shown[place], table.colors[usize::from(entry)]);
            let is_better =
                if self.dither { new != old } else { distance(color, new) < distance(color, old) };
            if is_better || is_first {
                (entries[place], self.shown[place]) = (entry, new);
            }
        }
        let (columns, rows) = bounds(&entries, self.width);
        let places = rows.clone().flat_map(|y| columns.clone().map(move |x| (x, y)));
        let places = places.map(|(x, y)| y * self.width + x);
        let sparse: Vec<u8> = places.clone().map(|place| entries[place]).collect();
        // Scattered changes break up runs. Then it is shorter to paint a pixel's colour on it again.
        let mut last = CLEAR;
        let run_on = |place: usize| {
            if entries[place] != CLEAR || table.colors[usize::from(last)] != self.shown[place] {
                last = entries[place];
            }
            last
        };
        let smooth = places.map(run_on).collect();
        let frame = |entries: Vec<u8>| {
            let mut frame = gif::Frame {
                left: columns.start as u16,
                top: rows.start as u16,
                width: columns.len() as u16,
                height: rows.len() as u16,
                transparent: (!is_first).then_some(CLEAR),
                palette: is_local.then(|| table.colors.concat()),
                buffer: entries.into(),
                ..Default::default()
            };
            frame.make_lzw_pre_encoded();
            frame
        };
        let (sparse, smooth) = rayon::join(|| frame(sparse), || frame(smooth));
        if smooth.buffer.len() < sparse.buffer.len() { smooth } else { sparse }
    }

    /// Says whether the frame needs `local`, and makes that afresh if it has to.
    fn choose_table(&mut self, pixels: &[[u8; 4]]) -> bool {
        let background = background_of(&mut some_of(pixels, SAMPLE).map(rgb).collect::<Vec<_>>());
        let is_new = |&(place, color): &(usize, Rgb)| self.wanted.get(place) != Some(&color);
        let changed = pixels.iter().map(rgb).enumerate().filter(is_new);
        let changed: Vec<Rgb> = changed.map(|change| change.1).collect();
        if changed.is_empty() {
            return false;
        }
        let sample: Vec<Rgb> = some_of(&changed, SAMPLE).copied().collect();
        let (dither, allowance) = (self.dither, UNSEEN.max(PRICE / changed.len() as f64));
        let serves = |table: &mut ColorTable, most: f64| {
            background.is_none_or(|background| table.colors.contains(&background))
                && table.error(&sample, dither) <= most
        };
        if serves(&mut self.shared, allowance) {
            return false;
        }
        let mut fresh = ColorTable::of(sample.clone(), background);
        let most = TOLERATED * fresh.error(&sample, dither) + allowance;
        if serves(&mut self.shared, most) {
            return false;
        }
        if !self.local.as_mut().is_some_and(|local| serves(local, most)) {
            self.local = Some(fresh);
        }
        true
    }
}

/// The columns and rows that hold every change. With none it is one pixel, since a frame must have one.
fn bounds(entries: &[u8], width: usize) -> (Range<usize>, Range<usize>) {
    let is_change = |&entry: &u8| entry != CLEAR;
    let spans = entries.chunks(width).enumerate().filter_map(|(y, row)| {
        Some((row.iter().position(is_change)?..row.iter().rposition(is_change)? + 1, y..y + 1))
    });
    let join = |all: (Range<usize>, Range<usize>), (columns, row): (Range<usize>, Range<usize>)| {
        (all.0.start.min(columns.start)..all.0.end.max(columns.end), all.1.start..row.end)
    };
    spans.reduce(join).unwrap_or((0..1, 0..1))
}
