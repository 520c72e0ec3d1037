//! Widths that make a tone, however unevenly the lines happen to lie.

use super::Streamline;
use super::taken::Taken;
use crate::math::{Point, Wrap, smoothstep};
use crate::parallel::InParallel;

/// A neighbour is looked for this many times as far away as it is expected.
const SEARCH: f32 = 2.0;
/// A line tapers over this many spacings at each end, or over a third of its length.
const TAPER: f32 = 4.0;

/// The lines as they were laid.
pub(super) struct Hatching<'a> {
    pub taken: &'a Taken,
    /// The spacing that was asked for at each point of each line.
    pub spacings: &'a [Vec<f32>],
    pub stride: f32,
}

/// An end of a line. Line `n` starts at end `2n`, and stops at end `2n + 1`.
struct End {
    /// Its index among the spots.
    spot: usize,
    /// The end that it meets head on, and is joined to.
    partner: Option<usize>,
    tapers: bool,
    /// Over how many points it tapers, or bends toward its partner.
    ease: usize,
}

impl Hatching<'_> {
    /// Moves each line to the middle of the strip that its neighbours leave it, and makes it cover
    /// a share of that. Where a line tapers off, its neighbours close in as gradually.
    pub fn shade(&self, lines: &mut [Streamline], cover: &(dyn Fn(Point) -> f32 + Sync)) {
        let ends = self.ends(lines);
        let is_tip = self.tips(&ends);
        let each = lines.iter_mut().zip(self.spacings).zip(ends.chunks(2));
        each.in_parallel().for_each(|((line, spacings), ends)| {
            let (points, last, ease) = (&line.points, line.points.len() - 1, ends[0].ease);
            let way = |i: usize| (points[(i + 1).min(last)] - points[i.max(1) - 1]).normalize();
            let around = |i| self.neighbours(&is_tip, points[i], way(i), spacings[i]);
            let sides: Vec<Point> = (0..=last).map(around).collect();
            let sides = smooth(&smooth(&sides, ease / 2), ease / 4);
            let grown = |end: &End, points: usize| {
                if end.tapers { ((points as f32 + 0.5) / ease as f32).min(1.0) } else { 1.0 }
            };
            let shaded = sides.into_iter().enumerate().map(|(i, Point { x: left, y: right })| {
                let middle = points[i] + way(i).perpendicular() * ((right - left) / 4.0);
                let share = cover(self.taken.wrap.point(middle));
                let share = if share > 0.0 { share.min(1.0) } else { 0.0 };
                let grown = grown(&ends[0], i) * grown(&ends[1], last - i);
                (middle, (left + right) / 2.0 * share * grown)
            });
            (line.points, line.widths) = shaded.unzip();
            line.width = line.widths.iter().copied().fold(0.0, f32::max);
        });
        join(lines, &ends, self.taken.wrap);
    }

    fn ends(&self, lines: &[Streamline]) -> Vec<End> {
        let (spots, mut first, mut ends) = (&self.taken.spots, 0, Vec::new());
        let mut end_at = vec![None; spots.len()];
        for spacings in self.spacings {
            let count = spacings.len();
            let ease = ((TAPER * spacings[count / 2] / self.stride) as usize).min(count / 3);
            // A line's spots follow each other, but in the order in which its two arms grew.
            let along = |&a: &usize, &b: &usize| spots[a].along.total_cmp(&spots[b].along);
            let own = first..first + count;
            for spot in own.clone().min_by(along).into_iter().chain(own.max_by(along)) {
                end_at[spot] = Some(ends.len() as u32);
                ends.push(End { spot, partner: None, tapers: true, ease });
            }
            first += count;
        }
        // The nearest end ahead of this one, and whether it may taper.
        let look_ahead = |end: usize| {
            let (points, at) = (&lines[end / 2].points, |i| inward(&lines[end / 2], end, i));
            let (place, spacing) = (points[at(0)], self.spacings[end / 2][at(0)]);
            let (way, reach) = ((place - points[at(1)]).normalize(), 1.5 * spacing);
            let (mut least, mut nearest, mut is_blocked, mut is_alone) = (reach, None, false, true);
            self.taken.any_within(place, reach, |index, other| {
                let offset = other.place - place;
                let other = end_at[index].map(|other| other as usize);
                let aside = offset.dot(way.perpendicular()).abs();
                let is_ahead = offset.dot(way) > 0.0 && aside < 0.7 * spacing;
                if offset.length() < reach {
                    is_blocked |= is_ahead && aside < 0.6 * self.stride;
                    is_alone &= other.is_none_or(|other| other / 2 == end / 2);
                }
                if is_ahead && other.is_some() && offset.length() < least {
                    (least, nearest) = (offset.length(), other);
                }
                false
            });
            // Where a row of lines runs into another, none is left to close in on the rest.
            (nearest, is_alone || !is_blocked)
        };
        for (index, end) in ends.iter_mut().enumerate() {
            let (ahead, may_taper) = look_ahead(index);
            end.partner = ahead.filter(|&other| look_ahead(other).0 == Some(index));
            end.tapers = may_taper && end.partner.is_none();
        }
        ends
    }

    /// Whether each spot is in the thinner half of a taper, where it is no longer a neighbour.
    fn tips(&self, ends: &[End]) -> Vec<bool> {
        let (spots, mut is_tip) = (&self.taken.spots, Vec::with_capacity(self.taken.spots.len()));
        for (ends, spacings) in ends.chunks(2).zip(self.spacings) {
            let is_near = |end: &End, along: f32| {
                let points = (spots[end.spot].along - along).abs() / self.stride;
                end.tapers && points + 0.5 < (end.ease / 2) as f32
            };
            let own = &spots[is_tip.len()..][..spacings.len()];
            is_tip.extend(own.iter().map(|spot| ends.iter().any(|end| is_near(end, spot.along))));
        }
        is_tip
    }

    /// How far it is to the nearest lines on the left and on the right, as `x` and `y`.
    fn neighbours(&self, is_tip: &[bool], place: Point, way: Point, spacing: f32) -> Point {
        let reach = SEARCH * spacing;
        let mut sides = [reach; 2];
        self.taken.any_within(place, reach, |index, other| {
            let offset = other.place - place;
            let (along, aside) = (offset.dot(way).abs(), offset.dot(way.perpendicular()));
            // The line's own points lie ahead and behind.
            if along < aside.abs().max(0.6 * self.stride) && aside != 0.0 && !is_tip[index] {
                let side = &mut sides[usize::from(aside > 0.0)];
                *side = side.min(aside.abs());
            }
            false
        });
        // Beside a margin or a mask's edge there is no neighbour, and no gap to close either.
        sides.map(|side| if side < reach { side } else { spacing }).into()
    }
}

/// Bends ends that meet head on until they touch. The gap between them would glint in a dark tone.
fn join(lines: &mut [Streamline], ends: &[End], wrap: Wrap) {
    let tip = |end: usize| lines[end / 2].points[inward(&lines[end / 2], end, 0)];
    let halfway =
        |(index, end): (usize, &End)| Some(wrap.shortest(tip(end.partner?) - tip(index)) / 2.0);
    let moves: Vec<Option<Point>> = ends.iter().enumerate().map(halfway).collect();
    for (index, shift) in moves.into_iter().enumerate() {
        let (Some(shift), line) = (shift, &mut lines[index / 2]) else { continue };
        let ease = ends[index].ease.max(1);
        for i in 0..ease {
            let at = inward(line, index, i);
            line.points[at] += shift * smoothstep(1.0 - i as f32 / ease as f32);
        }
    }
}

/// The index of the point that lies `points` in from an end of its line.
fn inward(line: &Streamline, end: usize, points: usize) -> usize {
    if end.is_multiple_of(2) { points } else { line.points.len() - 1 - points }
}

/// The mean of each with up to `radius` others on either side.
fn smooth(values: &[Point], radius: usize) -> Vec<Point> {
    let mean = |i: usize| {
        let run = &values[i.saturating_sub(radius)..values.len().min(i + radius + 1)];
        run.iter().fold(Point::ZERO, |sum, &value| sum + value) / run.len() as f32
    };
    (0..values.len()).map(mean).collect()
}
