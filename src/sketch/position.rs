//! The value of a point parameter, which may be measured against the canvas.

use std::fmt::{self, Display};
use std::str::FromStr;

use crate::error::{Error, Result};
use crate::math::Point;
use crate::units::parse_number;

/// The farthest that a point may be, in canvas units or in percent.
const FARTHEST: f64 = 1e6;

/// A share of each side of the canvas, and some canvas units more. It is typed as `450, 760`, as
/// `50%, 80%`, or as `50%, 100%-40`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Position {
    percent: Point,
    pub units: Point,
}

impl Position {
    /// Where it lies on a canvas.
    pub fn on(self, canvas: [u32; 2]) -> Point {
        let [width, height] = canvas.map(|side| side as f32);
        Point::new(self.percent.x * width, self.percent.y * height) / 100.0 + self.units
    }

    pub fn lerp(self, other: Self, t: f32) -> Self {
        Self {
            percent: self.percent.lerp(other.percent, t),
            units: self.units.lerp(other.units, t),
        }
    }

    /// Moved by some canvas units. A coordinate that is only a share of the canvas stays one.
    #[cfg(any(feature = "window", feature = "light"))]
    pub fn moved(self, by: Point, canvas: [u32; 2]) -> Self {
        let [mut percent, mut units, by] = [self.percent, self.units, by].map(<[f32; 2]>::from);
        for axis in 0..2 {
            match percent[axis] != 0.0 && units[axis] == 0.0 {
                true => percent[axis] += 100.0 * by[axis] / canvas[axis] as f32,
                false => units[axis] += by[axis],
            }
        }
        Self { percent: percent.into(), units: units.into() }.rounded()
    }

    /// To a tenth of a unit and a hundredth of a percent, so that it reads well.
    pub fn rounded(self) -> Self {
        let round = |point: Point, parts: f32| {
            Point::from([point.x, point.y].map(|number| (number * parts).round() / parts))
        };
        Self { percent: round(self.percent, 100.0), units: round(self.units, 10.0) }
    }
}

impl From<Point> for Position {
    fn from(point: Point) -> Self {
        let held = |number: f32| number.clamp(-FARTHEST as f32, FARTHEST as f32);
        Self { percent: Point::ZERO, units: Point::new(held(point.x), held(point.y)) }
    }
}

/// The percent and the units of one coordinate.
fn parse_coordinate(text: &str) -> Result<[f32; 2]> {
    let number = |text: &str| parse_number(text, -FARTHEST..=FARTHEST).map(|number| number as f32);
    let Some((percent, rest)) = text.split_once('%') else { return Ok([0.0, number(text)?]) };
    let units: String = rest.split_whitespace().collect();
    Ok([number(percent)?, if units.is_empty() { 0.0 } else { number(&units)? }])
}

impl FromStr for Position {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let bare = text.trim().trim_start_matches(['[', '(']).trim_end_matches([']', ')']);
        let parts: Vec<_> = match bare.contains(',') {
            true => bare.split(',').collect(),
            false => bare.split_whitespace().collect(),
        };
        let [x, y] = parts[..] else {
            return Err(Error::usage(format!(
                "{text:?} is not a point; give two numbers, as in 450,760 or 50%,80%"
            )));
        };
        let [x, y] = [parse_coordinate(x)?, parse_coordinate(y)?];
        Ok(Self { percent: Point::new(x[0], y[0]), units: Point::new(x[1], y[1]) })
    }
}

impl Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let coordinate = |percent: f32, units: f32| match (percent, units) {
            (0.0, _) => units.to_string(),
            (_, 0.0) => format!("{percent}%"),
            _ => format!("{percent}%{units:+}"),
        };
        let Self { percent, units } = self;
        write!(f, "{},{}", coordinate(percent.x, units.x), coordinate(percent.y, units.y))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_spelling_gives_its_place_and_reads_back() {
        for (text, place) in [
            ("450,760", [450.0, 760.0]),
            ("[ -4.5, 7 ]", [-4.5, 7.0]),
            ("(1 2)", [1.0, 2.0]),
            ("50%, 100 % - 40", [400.0, 560.0]),
            ("25%+0.5,0%", [200.5, 0.0]),
        ] {
            let position: Position = text.parse().unwrap();
            assert_eq!(position.on([800, 600]), place.into(), "{text}");
            assert_eq!(position.to_string().parse::<Position>().unwrap(), position);
        }
        for text in ["", "4", "1,5,2,5", "a,b", "nan,1", "1e9,0", "5%%,1"] {
            assert!(text.parse::<Position>().is_err(), "{text}");
        }
    }
}
