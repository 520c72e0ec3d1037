//! The shapes that our side and the peers fill, on a canvas of `WIDTH` × `HEIGHT`.

use std::f32::consts::TAU;

use crate::timing::{HEIGHT, WIDTH, uniform};

pub const GROUND: [u8; 3] = [12, 14, 20];
/// Every shape is translucent, so that none can be left out as hidden.
pub const ALPHA: u8 = 128;
/// A square's side.
pub const SIDE: f32 = 14.0;

pub struct Figure {
    /// A square has only its top left one, and a lens its two tips with a control point after each.
    pub corners: Vec<[f32; 2]>,
    pub color: [u8; 3],
}

/// This many `squares`, `triangles`, `lenses` or `outlines`, at places that are not whole pixels.
pub fn figures(kind: &str, count: u32) -> Vec<Figure> {
    let mut next = uniform(3);
    let figure = |_| {
        let [x, y] = [WIDTH, HEIGHT].map(|side| next() * side as f32);
        let corners = match kind {
            "squares" => vec![[x, y]],
            "triangles" => {
                let turn = next();
                let corner = |i| (TAU * (turn + i as f32 / 3.0)).sin_cos();
                (0..3).map(corner).map(|(sin, cos)| [x + 10.0 * cos, y + 10.0 * sin]).collect()
            }
            "lenses" => {
                let (sin, cos) = (TAU * next()).sin_cos();
                let arms = [[cos, sin], [-sin, cos], [-cos, -sin], [sin, -cos]];
                arms.map(|[across, down]| [x + 10.0 * across, y + 10.0 * down]).into()
            }
            "outlines" => {
                // Wavy rings of 2000 corners, 600 pixels across and wholly on the canvas.
                let inside = |at: f32, side: usize| 300.0 + at * (1.0 - 600.0 / side as f32);
                let (x, y, phase) = (inside(x, WIDTH), inside(y, HEIGHT), TAU * next());
                let corner = |i| {
                    let angle = TAU * i as f32 / 2000.0;
                    let waves = 22.0 * (7.0 * angle + phase).sin() + 8.0 * (41.0 * angle).sin();
                    [x + (270.0 + waves) * angle.cos(), y + (270.0 + waves) * angle.sin()]
                };
                (0..2000).map(corner).collect()
            }
            other => panic!("unknown shapes {other}"),
        };
        Figure { corners, color: [(); 3].map(|()| (next() * 255.0) as u8) }
    };
    (0..count).map(figure).collect()
}
