//! Winds over a made-up ocean, which need no file. Saved pieces show them, so they never change.

use std::sync::LazyLock;

use super::FieldData;
use crate::flow::{CurlField, Field};
use crate::math::{Point, smoothstep};
use crate::noise::Noise;

/// The nodes across and down. Places are measured in the map's height.
const GRID: [usize; 2] = [193, 121];
/// The middle of each low and high, the radius of its strongest wind, and that wind. A positive one turns
/// anticlockwise, as a low does north of the equator.
const SYSTEMS: [([f32; 2], f32, f32); 8] = [
    ([0.52, 0.24], 0.085, 0.8),
    ([1.10, 0.19], 0.11, 0.7),
    ([0.60, 0.73], 0.028, 1.25),
    ([1.02, 0.62], 0.24, -0.42),
    ([0.20, 0.55], 0.16, -0.25),
    ([0.82, 0.02], 0.12, -0.3),
    ([1.22, 0.90], 0.04, 0.45),
    ([1.48, 0.44], 0.06, 0.4),
];

impl FieldData {
    /// A built-in sample: storms, a jet and trade winds over a made-up ocean, with land as holes. It is
    /// 8 wide to 5 high, and is the same for every seed.
    pub fn weather() -> Self {
        static WINDS: LazyLock<FieldData> = LazyLock::new(winds);
        WINDS.clone()
    }
}

fn winds() -> FieldData {
    let [columns, rows] = GRID;
    let eddies = CurlField::new(Noise::new(5).octaves(3).falloff(0.35)).scale(5.0);
    let shore = Noise::new(12).octaves(5).falloff(0.55);
    let wind = |node: usize| {
        let at = Point::new((node % columns) as f32, (node / columns) as f32) / (rows - 1) as f32;
        let inland = bell((at - Point::new(-0.1, 0.12)).length() / 0.42)
            + bell((at - Point::new(1.72, 0.85)).length() / 0.3)
            + 1.1 * (shore.get([4.0 * at.x, 4.0 * at.y]) - 0.5);
        if inland > 0.5 {
            return Point::new(f32::NAN, f32::NAN);
        }
        let systems = SYSTEMS.iter().fold(Point::ZERO, |sum, system| sum + swirl(at, system));
        let trades = Point::new(-0.3, 0.06) * bell((at.y - 0.92) / 0.2);
        let shelter = 1.0 - 0.6 * smoothstep(2.0 * inland);
        (jet(at) + systems + trades + eddies.at(at).vector * 0.07) * shelter
    };
    FieldData::from_grid(columns, (0..columns * rows).map(wind)).expect("some of it is sea")
}

/// A westerly that meanders.
fn jet(at: Point) -> Point {
    let wave = Point::from_turns(at.x * 1.5 - 0.55);
    let along = Point::new(1.0, 0.05 * 1.5 * std::f32::consts::TAU * wave.x - 0.06).normalize();
    along * (0.5 * bell((at.y - 0.41 + 0.06 * at.x - 0.05 * wave.y) / 0.09))
}

/// A low draws the air in as it turns, and a high lets it out.
fn swirl(at: Point, &(middle, radius, strength): &([f32; 2], f32, f32)) -> Point {
    let out = (at - middle.into()) / radius;
    let speed = strength * 2.0 / (1.0 + out.dot(out)) * bell(out.length() / 7.0);
    (Point::new(out.y, -out.x) - out * 0.22) * speed
}

/// 1 at 0, and next to nothing past 2.
fn bell(x: f32) -> f32 {
    let wide = 1.0 / (1.0 + x * x / 4.0);
    wide * wide * wide * wide
}
