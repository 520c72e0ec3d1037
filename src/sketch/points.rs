//! The value of a parameter that is a list of points: a guide's curve or outline.

use std::fmt::{self, Display};
use std::str::FromStr;
use std::sync::Arc;

use super::position::Position;
use crate::error::{Error, Result};
use crate::limits;
use crate::math::Point;

/// It is typed as `100,500; 400,100`, with or without the semicolons, or with brackets as in a piece file.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Points(pub Arc<[Position]>);

impl Points {
    /// Fails if there are too many.
    pub fn check_count(count: usize) -> Result<()> {
        let (most, advice) =
            (limits::GUIDE_POINTS, "keep fewer, or for an obstacle name an SVG file");
        match count > most {
            true => {
                Err(Error::usage(format!("{count} points is past the limit of {most}; {advice}")))
            }
            false => Ok(()),
        }
    }

    /// Where they lie on a canvas.
    pub fn on(&self, canvas: [u32; 2]) -> Vec<Point> {
        self.0.iter().map(|position| position.on(canvas)).collect()
    }

    /// The shorter list has some of its points twice, so that each point of the longer has one to move to.
    pub fn lerp(&self, other: &Self, t: f32) -> Self {
        let count = self.0.len().max(other.0.len());
        if t == 0.0 || self.0.is_empty() || other.0.is_empty() {
            return self.clone();
        }
        let nth = |Self(own): &Self, i: usize| own[(2 * i + 1) * own.len() / (2 * count)];
        Self((0..count).map(|i| nth(self, i).lerp(nth(other, i), t)).collect())
    }
}

impl FromStr for Points {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let parts: Vec<_> = match text.contains(';') {
            true => {
                text.split(';').filter(|part| !part.trim().is_empty()).map(String::from).collect()
            }
            false => {
                let numbers = text.split(|c: char| c.is_whitespace() || ",[]()".contains(c));
                let numbers: Vec<_> = numbers.filter(|number| !number.is_empty()).collect();
                numbers.chunks(2).map(|pair| pair.join(",")).collect()
            }
        };
        Self::check_count(parts.len())?;
        parts.iter().map(|part| part.trim().parse()).collect::<Result<_>>().map(Self)
    }
}

impl Display for Points {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0.iter().map(ToString::to_string).collect::<Vec<_>>().join("; "))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_spelling_gives_the_same_points_and_reads_back() {
        for text in ["1,2; 50%,4;", "1,2 50%,4", "[[1, 2], [50%, 4]]", "(1 2); (50 %, 4)"] {
            let points: Points = text.parse().unwrap();
            assert_eq!(points.on([6, 6]), [Point::new(1.0, 2.0), Point::new(3.0, 4.0)], "{text}");
            assert_eq!(points.to_string().parse::<Points>().unwrap(), points);
        }
        for text in ["1,2 3", "1,2,3; 4", "1,5,2,5; 3,4", "a,b"] {
            assert!(text.parse::<Points>().is_err(), "{text}");
        }
    }

    #[test]
    fn lists_of_two_lengths_keep_their_ends_on_the_way() {
        let [short, long] =
            ["0,0; 10,0", "0,8; 5,8; 7,8; 10,8"].map(|text| text.parse::<Points>().unwrap());
        let half = short.lerp(&long, 0.5).on([1, 1]);
        assert_eq!(
            (half.len(), half[0], half[3]),
            (4, Point::new(0.0, 4.0), Point::new(10.0, 4.0))
        );
    }
}
