//! Type along a path.

use super::{Align, Letter, Text};
use crate::math::{Point, Shape, Transform};

impl Text {
    /// The text set along a line through some points, as one shape. Each letter keeps its own shape, and turns with the line.
    ///
    /// The [`Align`] puts it at the line's start, middle or end, and the [`Anchor`](super::Anchor) says which height lies on
    /// the line. Letters that run past an end are left out. It reads from the first point, so on a line that runs to the
    /// left it is upside down. Round a bend, letters are spaced by their middles, so they do not crowd on the inside.
    ///
    /// ```
    /// use flowfield::prelude::*;
    ///
    /// let wave: Vec<_> = (0..100).map(|i| Point::new(6.0 * i as f32, 40.0 * Point::from_turns(i as f32 / 50.0).y)).collect();
    /// let words = Text::new("slow water").size(60.0).align(Align::Center).along(&wave);
    /// assert!((words.bounds().center().x - 300.0).abs() < 20.0);
    /// ```
    pub fn along(&self, points: &[Point]) -> Shape {
        let mut points: Vec<_> = points.iter().copied().filter(|point| point.is_finite()).collect();
        points.dedup();
        let letters = self.letters();
        let rows = letters.chunk_by(|a, b| a.line == b.line);
        rows.flat_map(|row| self.row_along(row, &points)).collect()
    }

    fn row_along(&self, row: &[Letter], points: &[Point]) -> Vec<Shape> {
        // From a letter's own origin down to the middle of its capitals.
        let to_middle = (self.drop(1) - self.font.face.capitals / 2.0) as f32 * self.size;
        let middle = Shape::polyline(&parallel(points, row[0].place.y + to_middle));
        let length = middle.length();
        let start = match self.align {
            Align::Left => 0.0,
            Align::Center => length / 2.0,
            Align::Right => length,
        };
        let at = |distance: f32| middle.point_at((distance / length).clamp(0.0, 1.0));
        let placed = |letter: &Letter| {
            let (distance, half) = (start + letter.place.x, letter.shape.bounds().size.x / 2.0);
            // A chord of the letter's own size turns smoothly where the line has corners.
            let way = at(distance + 0.3 * self.size) - at(distance - 0.3 * self.size);
            let transform = Transform::translate([0.0, -to_middle])
                .then(Transform::rotate(way.to_turns()))
                .then(Transform::translate(at(distance)));
            let fits = distance >= 0.5 * half && distance + 0.5 * half <= length && length > 0.0;
            fits.then(|| letter.shape.transform(transform))
        };
        row.iter().filter_map(placed).collect()
    }
}

/// The line that runs this far to the right of another. A sharp corner's mitre is cut short.
fn parallel(points: &[Point], offset: f32) -> Vec<Point> {
    let moved = |(i, &point): (usize, &Point)| {
        let before = (point - points[i.saturating_sub(1)]).normalize();
        let after = (points[(i + 1).min(points.len() - 1)] - point).normalize();
        let way = (before + after).normalize();
        point + way.perpendicular() * (offset / way.dot(before).max(way.dot(after)).max(0.5))
    };
    points.iter().enumerate().map(moved).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::Anchor;

    #[test]
    fn on_a_straight_line_it_is_the_plain_text_turned() {
        let (from, turns) = (Point::new(30.0, -70.0), 0.1);
        let line = [0.0, 400.0, 1000.0].map(|far| from + Point::from_turns(turns) * far);
        for (align, shift) in [(Align::Left, 0.0), (Align::Center, 500.0), (Align::Right, 1000.0)] {
            for anchor in [Anchor::Baseline, Anchor::Top, Anchor::Middle, Anchor::Bottom] {
                let text = Text::new("Slow\nwäter").align(align).anchor(anchor);
                let place = Transform::translate([shift, 0.0])
                    .then(Transform::rotate(turns))
                    .then(Transform::translate(from));
                let [plain, along] =
                    [text.shape().transform(place), text.along(&line)].map(|own| own.bounds());
                assert!(
                    plain.corner.distance(along.corner) < 0.01
                        && plain.size.distance(along.size) < 0.01
                );
            }
        }
    }

    #[test]
    fn round_a_circle_letters_stand_on_it_and_those_past_the_end_are_left_out() {
        let arc: Vec<_> = (0..=100).map(|i| Point::from_turns(i as f32 / 200.0) * 200.0).collect();
        let [long, longer] = [40, 400].map(|count| Text::new("H".repeat(count)).along(&arc));
        assert_eq!(long, longer);
        let radii = || long.outlines().iter().flatten().map(|point| point.length());
        assert!(
            radii().all(|radius| (199.9..240.0).contains(&radius))
                && radii().any(|radius| radius < 201.0)
        );
        assert!(long.bounds().size.x > 400.0 && long.bounds().corner.y > -10.0);
    }

    #[test]
    fn a_line_of_no_length_has_no_letters() {
        let (here, nowhere) = (Point::new(3.0, 4.0), Point::new(f32::NAN, f32::INFINITY));
        for line in [&[][..], &[here], &[here, here], &[nowhere, here]] {
            assert!(Text::new("word").along(line).is_empty());
        }
    }
}
