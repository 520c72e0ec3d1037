//! Measuring along a shape's outlines, one after another.

use kurbo::PathEl;

use super::course::Course;
use super::{MAX_POINTS, Shape};
use crate::math::{Point, widen};

impl Shape {
    pub(super) fn course(&self) -> &Course {
        self.0.course.get_or_init(|| Course::new(self.lines(self.tolerance())))
    }

    /// The length of all its outlines.
    pub fn length(&self) -> f32 {
        self.course().length as f32
    }

    /// The point that lies this share of the way along its outlines, taken one after another.
    /// Shares below 0 or above 1 go round again. An empty shape gives [`Point::ZERO`].
    pub fn point_at(&self, share: f32) -> Point {
        self.course().at(share.into()).map_or(Point::ZERO, |(point, _)| point)
    }

    /// The way that the outline runs at [`point_at`](Self::point_at), in turns.
    pub fn heading_at(&self, share: f32) -> f32 {
        self.course().at(share.into()).map_or(0.0, |(_, way)| way.to_turns())
    }

    /// This many points, up to two million, at equal distances along its outlines. The first is at
    /// the start, and the last at the end if that is open.
    pub fn points_along(&self, count: usize) -> Vec<Point> {
        let (course, count) = (self.course(), count.min(MAX_POINTS));
        let is_open = course.lines.last().is_some_and(|line| line.first() != line.last());
        let gaps = count.saturating_sub(is_open.into()).max(1) as f64;
        (0..count).filter_map(|i| Some(course.at(i as f64 / gaps)?.0)).collect()
    }

    /// Its outlines cut into dashes, to be stroked. `offset` moves them forward, so one that grows
    /// makes them march. A pattern so fine that it would make two million dashes is enlarged.
    #[must_use]
    pub fn dash(&self, length: f32, gap: f32, offset: f32) -> Self {
        let course = self.course();
        let [length, gap] = [length, gap].map(|part| f64::from(part.min(f32::MAX)));
        if length <= 0.0 {
            return Self::new();
        } else if gap <= 0.0 {
            return self.clone();
        }
        let zoom = (course.length / MAX_POINTS as f64 / (length + gap)).max(1.0);
        let (length, period) = (length * zoom, (length + gap) * zoom);
        let offset = f64::from(offset).rem_euclid(period).max(0.0);
        let mut path = Vec::new();
        for (line, distances) in course.distances.iter().enumerate() {
            let (start, end) = (distances[0], distances[distances.len() - 1]);
            for dash in -1..=((end - start) / period) as i32 {
                let from = start + (offset + f64::from(dash) * period);
                let (from, to) = (from.max(start), (from + length).min(end));
                if from < to {
                    let [(first, next), (last, stop)] = [from, to].map(|d| course.on_line(line, d));
                    let rest = course.lines[line][next..stop].iter().chain([&last]);
                    path.push(PathEl::MoveTo(widen(first)));
                    path.extend(rest.map(|&point| PathEl::LineTo(widen(point))));
                }
            }
        }
        Self::from_path(path)
    }
}
