//! The logo that stands in until the artist names their own: a sun that sets in three waves.

use std::sync::LazyLock;

use flowfield::prelude::*;

const SIDE: f32 = 200.0;
/// From the top down: where each band starts and ends, and its colour.
const BANDS: [(f32, f32, u32); 4] = [
    (-40.0, 92.0, 0xffb547),
    (100.0, 124.0, 0xff6a4d),
    (132.0, 156.0, 0xe2408f),
    (164.0, 240.0, 0x6a5cff),
];

pub static EMBLEM: LazyLock<Graphic> = LazyLock::new(|| {
    let disc = Shape::circle([SIDE / 2.0; 2], SIDE / 2.0);
    let bands = BANDS.map(|(top, bottom, color)| {
        let outline: Vec<_> = wave(top).chain(wave(bottom).rev()).collect();
        (Shape::polygon(&outline).intersect(&disc), Color::hex(color))
    });
    Graphic::new([SIDE; 2], move |canvas| {
        bands.iter().for_each(|(band, color)| canvas.fill(band, *color))
    })
});

fn wave(level: f32) -> impl DoubleEndedIterator<Item = Point> {
    (-2..=402).map(move |step| {
        let share = step as f32 / 400.0;
        Point::new(share * SIDE, level + 11.0 * Point::from_turns(share).y)
    })
}
