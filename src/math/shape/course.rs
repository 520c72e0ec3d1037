use crate::math::{Point, widen};

/// The outlines as lines, with the distance from the very start to each point.
pub(super) struct Course {
    pub lines: Vec<Vec<Point>>,
    pub distances: Vec<Vec<f64>>,
    pub length: f64,
}

impl Course {
    pub fn new(lines: Vec<Vec<Point>>) -> Self {
        let mut length = 0.0;
        let measure = |line: &Vec<Point>| {
            let mut before = widen(line[0]);
            let reach = |&point: &Point| {
                length += std::mem::replace(&mut before, widen(point)).distance(widen(point));
                length
            };
            line.iter().map(reach).collect()
        };
        let distances = lines.iter().map(measure).collect();
        Self { lines, distances, length }
    }

    /// The point at a distance on one line, and the index of the point that ends its side.
    pub fn on_line(&self, line: usize, distance: f64) -> (Point, usize) {
        let (points, distances) = (&self.lines[line], &self.distances[line]);
        let end = distances.partition_point(|&far| far <= distance).clamp(1, points.len() - 1);
        let side = (distances[end] - distances[end - 1]).max(f64::MIN_POSITIVE);
        let share = ((distance - distances[end - 1]) / side).clamp(0.0, 1.0);
        (points[end - 1].lerp(points[end], share as f32), end)
    }

    /// The point at a share of the length, and the way that its side runs.
    pub fn at(&self, share: f64) -> Option<(Point, Point)> {
        let share = if share == 1.0 { 1.0 } else { share.rem_euclid(1.0).max(0.0) };
        let distance = share * self.length;
        let line = self.distances.partition_point(|line| line[0] <= distance).checked_sub(1)?;
        let (point, end) = self.on_line(line, distance);
        Some((point, self.lines[line][end] - self.lines[line][end - 1]))
    }
}
