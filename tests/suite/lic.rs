//! Line integral convolution: streaks that lie along the field, move with it, and stop at its barriers.

use std::f32::consts::TAU;

use flowfield::prelude::*;

use crate::measured::{csv, cylinder, grid};
use crate::support::*;

/// The texture alone, as grey levels.
const PLAIN: &str = "lic --seed 2 --set palette=gray --set mix=1 --set contrast=0 --set stretch=0";

/// The correlation of two pictures' red, with the second read some pixels further on.
fn correlation(a: &Picture, b: &Picture, [across, down]: [isize; 2]) -> f64 {
    let [columns, rows] = a.size.map(|side| 20..side - 20);
    let pair = |x: usize, y: usize| {
        let other = b.at(x.wrapping_add_signed(across), y.wrapping_add_signed(down));
        [a.at(x, y)[0], other[0]].map(f64::from)
    };
    let pairs = Vec::from_iter(rows.flat_map(|y| columns.clone().map(move |x| pair(x, y))));
    let means = [0, 1].map(|side| mean(pairs.iter().map(|pair| pair[side])));
    let product =
        |i: usize, j: usize| mean(pairs.iter().map(|p| (p[i] - means[i]) * (p[j] - means[j])));
    product(0, 1) / (product(0, 0) * product(1, 1)).sqrt()
}

fn uniform(desk: &Desk, vector: &str, flags: &str) -> Picture {
    desk.still(&format!("{PLAIN} --canvas 240x240 --set 'formula=color = 0.5; {vector}' {flags}"))
}

#[test]
fn streaks_lie_along_the_field_with_the_same_contrast_in_any_direction() {
    let desk = Desk::new();
    for [x, y] in [[8, 0], [6, 6], [-3, 7]] {
        let picture = uniform(&desk, &format!("[{x}, {y}]"), "--set speed=0 --set length=80");
        let [along, across] = [[x, y], [y, -x]].map(|step| correlation(&picture, &picture, step));
        let levels = || picture.pixels().iter().map(|pixel| f64::from(pixel[0]) / 255.0 - 0.5);
        let (bias, deviation) = (mean(levels()), mean(levels().map(|level| level * level)).sqrt());
        assert!(along > 0.85 && across.abs() < 0.15, "{x}, {y}: {along}, {across}");
        assert!(bias.abs() < 0.03 && (0.125..0.175).contains(&deviation), "{bias}, {deviation}");
    }
}

#[test]
fn streaks_follow_a_bend() {
    let flags = "--canvas 240x240 --size 480 --set speed=0 --set grain=2 --set length=100";
    let picture =
        Desk::new().still(&format!("{PLAIN} {flags} --set 'formula=color = 0.5; [-v, u]'"));
    let level = |radius: f32, turns: f32| {
        let at = Point::new(240.0, 240.0) + Point::from_turns(turns) * radius;
        f64::from(picture.at(at.x as usize, at.y as usize)[0])
    };
    // Thirty pixels round a circle, against six across it.
    let places =
        || (40..120).flat_map(|radius| (0..20).map(move |i| (radius as f32, i as f32 / 20.0)));
    let round = mean(places().map(|(r, t)| (level(r, t) - level(r, t + 30.0 / TAU / r)).abs()));
    let across = mean(places().map(|(r, t)| (level(r, t) - level(r + 6.0, t)).abs()));
    assert!(round < 0.6 * across, "{round}, {across}");
}

#[test]
fn streaks_move_downstream_at_their_speed_and_loop() {
    let desk = Desk::new();
    let frame = |flags: &str| uniform(&desk, "[0, 1]", &format!("--set length=60 {flags}"));
    let [before, after] = [0, 3].map(|step| frame(&format!("--set speed=2 --frame {step}")));
    let likeness = |down: &isize| (1e6 * correlation(&before, &after, [0, *down])) as i64;
    let moved = (-12..=12).max_by_key(likeness).unwrap();
    assert!((5..=7).contains(&moved), "{moved}");
    assert!(frame("--set speed=0 --frame 0") == frame("--set speed=0 --frame 50"));

    let frames = desk.run(&format!("render {PLAIN} --canvas 64x64 --loop 0.7 --frames 0..43 -o -"));
    let frames = Vec::from_iter(frames.chunks(64 * 64 * 4));
    let [first, seam] = [0, 41].map(|step| mean_change(frames[step], frames[step + 1]));
    assert!(frames[0] == frames[42] && first > 0.5 && seam < 1.3 * first, "{first}, {seam}");
}

#[test]
fn a_hole_shows_the_background_through_a_smooth_edge() {
    let desk = Desk::new();
    desk.write("a.csv", csv(&grid(20), cylinder));
    let flags =
        "--set data=a.csv --set palette=#f00 --set contrast=0 --set background=#00f --size 400";
    let picture = desk.still(&format!("lic --seed 1 {flags}"));
    let count =
        |is: fn(u8) -> bool| picture.pixels().iter().filter(|pixel| is(pixel[2])).count() as f64;
    let (hole, edge) = (count(|blue| blue == 255), count(|blue| (9..250).contains(&blue)));
    let radius = (hole / std::f64::consts::PI).sqrt();
    assert!((radius - 50.0).abs() < 2.0 && (250.0..500.0).contains(&edge), "{radius}, {edge}");
    assert_eq!([picture.at(200, 150), picture.at(0, 0)], [[0, 0, 255, 255], [255, 0, 0, 255]]);
}

#[test]
fn a_tile_has_no_seam() {
    let tile = Desk::new().still("lic --seed 4 --canvas 250x190 --size 500 --tile");
    let [width, height] = tile.size;
    let column = |x| Vec::from_iter((0..height).flat_map(|y| tile.at(x, y)));
    let row = |y| Vec::from_iter((0..width).flat_map(|x| tile.at(x, y)));
    for (line, count) in [(&column as &dyn Fn(usize) -> Vec<u8>, width), (&row, height)] {
        let change = |a, b| mean_change(&line(a), &line(b));
        let (seam, beside) = (change(count - 1, 0), change(0, 1).max(change(count - 2, count - 1)));
        assert!(seam < 1.25 * beside, "{seam}, {beside}");
    }
}
