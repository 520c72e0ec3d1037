//! Masks as artists have them.

use flowfield::prelude::*;
use image::{Rgba, RgbaImage};

use crate::support::*;

const BLACK: [u8; 4] = [0, 0, 0, 255];

/// The brightness of the ground, the middle of a square and a dot in its corner.
fn brightness(side: u32, [ground, square, dot]: [[u8; 4]; 3], margin: u32) -> [f32; 3] {
    let pixel = |x: u32, y: u32| match [x, y].map(|at| at * 100 / side) {
        [30..33, 30..33] => Rgba(dot),
        place if place.iter().all(|at| (margin..100 - margin).contains(at)) => Rgba(square),
        _ => Rgba(ground),
    };
    let desk = Desk::new();
    RgbaImage::from_fn(side, side, pixel).save(desk.path("m.png")).unwrap();
    let (mask, cx) = (Mask::open(desk.path("m.png")).unwrap(), Context::new(0, [100, 100], 0));
    [0.5, 50.0, 31.5].map(|at| (mask.brightness(&cx, Point::new(at, at)) * 100.0).round())
}

#[test]
fn a_black_logo_on_a_clear_ground_counts_whole() {
    for (side, colors) in [
        (2100, [[255, 255, 255, 0], BLACK, BLACK]),
        (200, [[0; 4], BLACK, [220, 30, 30, 255]]),
        (200, [[0; 4], BLACK, [1, 1, 1, 255]]),
        (200, [[0; 4], [1, 1, 1, 255], [255; 4]]),
    ] {
        assert_eq!(brightness(side, colors, 20), [0.0, 100.0, 100.0], "{colors:?}");
    }
    // A white dot on a black card is still a white dot, and a grey shape is still grey.
    assert_eq!(brightness(200, [[0; 4], BLACK, [255; 4]], 1), [0.0, 0.0, 100.0]);
    assert_eq!(brightness(200, [[0; 4], [51, 51, 51, 255], [255; 4]], 20), [0.0, 20.0, 100.0]);
}

#[test]
fn every_format_gives_the_same_mask_and_none_may_be_cut_short() {
    let desk = Desk::new();
    let blocks =
        |x: u32, y: u32| Rgba([if (x / 8 * 7 + y / 8).is_multiple_of(3) { 255 } else { 0 }; 4]);
    let image = image::DynamicImage::from(RgbaImage::from_fn(160, 120, blocks)).into_rgb8();
    let render = |name: &str| format!("--seed 1 --size 80 --frame 9 --set mask={name}");
    image.save(desk.path("m.png")).unwrap();
    let clean = desk.still(&render("m.png"));
    for name in ["m.png", "m.webp", "m.gif", "m.tiff", "m.jpg"] {
        image.save(desk.path(name)).unwrap();
        assert!(desk.still(&render(name)) == clean, "{name}");
        let bytes = desk.read(name);
        desk.write(name, &bytes[..bytes.len() * 3 / 4]);
        desk.fails(&format!("render {} -o a.png", render(name)), 1, &[name, "cut short"]);
    }
    // A thumbnail's end is not the picture's, and a phone puts a clip after the picture's.
    let jpeg = std::fs::read(project("tests/masks/progressive.jpg")).unwrap();
    let with_thumbnail = [&jpeg[..2], b"\xff\xe5\0\x04\xff\xd9", &jpeg[2..]].concat();
    desk.write("m.jpg", [&with_thumbnail[..], b"ftypmp42"].concat());
    desk.still(&render("m.jpg"));
    desk.write("m.jpg", &with_thumbnail[..jpeg.len() - 20]);
    desk.fails(&format!("render {} -o a.png", render("m.jpg")), 1, &["cut short"]);
}

#[test]
fn info_names_a_mask_from_the_file_that_it_is_sent_to() {
    let desk = Desk::new();
    desk.write("m.png", std::fs::read(project("tests/masks/gray.png")).unwrap());
    desk.sh(
        "mkdir -p out/deep; flowfield render --size 80 --frame 9 --set mask=m.png -o out/a.png",
    );
    for file in ["a.toml", "out/a.toml", "out/deep/a.toml"] {
        desk.run(&format!("info out/a.png > {file}"));
        assert!(desk.still(file) == desk.picture("out/a.png"), "{file}");
    }
}
