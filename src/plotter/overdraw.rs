//! How often the pen has been over each spot, so that it lifts before the paper tears.

use kurbo::{Point, Rect};

use super::polyline;
use crate::error::Result;
use crate::memory_check;

/// The most passes that a cell takes. One short of the 8 that are promised, since a hairpin within a
/// cell's reach counts once here, and could be taken for two.
const MAX_PASSES: u32 = 7;
/// In nibs: the side of a cell and the step along a line.
const PITCH: f64 = 0.5;
/// A pass counts for each cell whose middle is this many nibs away or less. That takes in every
/// cell that the nib touches anywhere.
const REACH: f64 = 0.95;
/// The steps in which a straight line crosses a whole reach. A pen that stays longer counts again.
const CROSSING: u32 = 5;
/// The shortest part that is worth drawing of a line that had to be cut, in nibs.
const SCRAP: f64 = 6.0;
/// The low bits of a cell hold its passes, and the rest the step at which it got the last.
const COUNT_BITS: u32 = 3;

pub(super) struct Overdraw {
    nib: f64,
    /// The middle of the first cell. There is a border, so that no reach needs checking.
    origin: Point,
    columns: usize,
    cells: Vec<u32>,
    /// Counts steps, and wraps round.
    clock: u32,
    /// What the run so far has changed, in case it turns out too short.
    undo: Vec<(usize, u32)>,
}

impl Overdraw {
    pub fn new(area: Rect, nib: f64) -> Result<Self> {
        let area = area.inflate(2.0 * nib, 2.0 * nib);
        let [columns, rows] =
            [area.width(), area.height()].map(|side| (side / nib / PITCH) as usize + 2);
        let bytes = columns.saturating_mul(rows).saturating_mul(4);
        memory_check::check(bytes, "a plan for this nib and page")
            .map_err(|error| error.and("use a wider --nib or a smaller --paper"))?;
        let cells = vec![0; columns * rows];
        Ok(Self { nib, origin: area.origin(), columns, cells, clock: 0, undo: Vec::new() })
    }

    /// Puts the pen on a spot, unless that would be once too often.
    fn touch(&mut self, spot: Point) -> bool {
        let (at, reach) = ((spot - self.origin) / (self.nib * PITCH), REACH / PITCH);
        let (now, kept) = (self.clock << COUNT_BITS, self.undo.len());
        self.clock = self.clock.wrapping_add(1);
        for row in (at.y - reach) as usize + 1..=(at.y + reach) as usize {
            let half = (reach * reach - (row as f64 - at.y).powi(2)).max(0.0).sqrt();
            let first = row * self.columns;
            for index in first + (at.x - half) as usize + 1..=first + (at.x + half) as usize {
                let (old, count) = (self.cells[index], self.cells[index] % (1 << COUNT_BITS));
                if count > 0 && now.wrapping_sub(old - count) >> COUNT_BITS < CROSSING {
                    continue;
                }
                if count == MAX_PASSES {
                    self.forget(kept);
                    return false;
                }
                self.undo.push((index, old));
                self.cells[index] = now | (count + 1);
            }
        }
        true
    }

    fn forget(&mut self, kept: usize) {
        self.undo.drain(kept..).rev().for_each(|(index, old)| self.cells[index] = old);
    }

    /// Draws what the paper can take of a line that lies in the area, and hands over those parts.
    pub fn draw(&mut self, line: &[Point], mut take: impl FnMut(Vec<Point>)) {
        let (step, mut run, mut is_cut) = (self.nib * PITCH, Vec::new(), false);
        let mut end = |overdraw: &mut Self, run: &mut Vec<Point>, is_cut: bool| {
            // A little more than the nib, for the rounding of coordinates.
            let least = overdraw.nib * if is_cut { SCRAP } else { 1.0 } + 0.01;
            match polyline::length(run) >= least {
                true => take(std::mem::take(run)),
                false => overdraw.forget(0),
            }
            run.clear();
            overdraw.undo.clear();
            overdraw.clock = overdraw.clock.wrapping_add(CROSSING);
        };
        // Steps are even along the whole line, however short its sides are.
        let (mut ahead, mut last) = (0.0, None);
        for (side, &[from, to]) in line.array_windows().enumerate() {
            let length = from.distance(to);
            while ahead <= length {
                let spot = from.lerp(to, ahead / length.max(1e-12));
                ahead += step;
                if self.touch(spot) {
                    let since = last.replace((side, spot)).map_or(side, |(before, _)| before);
                    run.extend(run.is_empty().then_some(spot));
                    run.extend(&line[since + 1..side + 1]);
                } else {
                    is_cut = true;
                    if let Some((_, spot)) = last.take() {
                        run.push(spot);
                        end(self, &mut run, true);
                    }
                }
            }
            ahead -= length;
        }
        if let Some((side, spot)) = last {
            match self.touch(line[line.len() - 1]) {
                true => run.extend(&line[side + 1..]),
                false => run.push(spot),
            }
            end(self, &mut run, is_cut);
        }
    }
}
